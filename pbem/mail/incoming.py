"""Finding signed documents in a saved mail."""

import html
import re
from email import message_from_bytes
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from functools import partial

from pbem.errors import Malformed
from pbem.protocol.armor import BEGIN
from pbem.protocol.finding import EMBEDDED_ID, Reader, armoured_in, documents_in
from pbem.reading.json_text import parse_loose
from pbem.reading.text import decode

MAX_MAIL_BYTES = 10 * 1024 * 1024

_HEADER = re.compile(rb"(\xef\xbb\xbf)?(From |[A-Za-z][\w-]*:)")
_MAIL_HEADER = re.compile(rb"^(content-type|mime-version|from|subject|message-id|received):", re.I | re.M)
_QUOTED = re.compile(r"^\s*>.*$", re.M)
ORDERS_MARK = "pbem-orders/"
ANY_MARK = "pbem-"


def is_mail(data: bytes) -> bool:
    return bool(_HEADER.match(data) and _MAIL_HEADER.search(data[:65536]))


def arrival_time(data: bytes) -> int | None:
    """When the reader's own server took a mail in: the top `Received` header, which the sender did not write."""
    received = str(_message(data).get("Received", "")) if is_mail(data) else ""
    stamp = parsedate_tz(received.rpartition(";")[2].strip()) if ";" in received else None
    try:
        return mktime_tz(stamp) if stamp else None
    except (OverflowError, ValueError):
        return None


def _message(data: bytes) -> Message:
    try:
        return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise Malformed("this mail's parts are nested too deeply to read") from None


def documents_in_file(data: bytes, mark: str = ORDERS_MARK) -> list[Reader]:
    """In signed JSON, armoured text, a report's page or a whole mail. Attachments without the mark are passed over."""
    if not is_mail(data):
        return documents_in(decode(data))
    parts = list(_message(data).walk())
    attached = [reader for part in parts if part.get_filename() for reader in _in_attachment(part, mark)]
    bodies = [part for part in parts if part.get_content_maintype() == "text" and not part.get_filename()]
    plain = "\n".join(_text(part) for part in bodies if part.get_content_subtype() != "html")
    pages = "\n".join(_text(part) for part in bodies if part.get_content_subtype() == "html")
    # A reply may quote older orders. They count only in a mail that has no others.
    fresh = _in_body(_QUOTED.sub("", plain)) or _in_body(_untagged(pages.partition("<blockquote")[0]))
    if found := attached + fresh or _in_body(plain) or _in_body(_untagged(pages)):
        return found
    if any((part.get_filename() or "").lower() == "winmail.dat" for part in parts):
        raise Malformed("Outlook packed the attachment into winmail.dat; ask for the armoured block instead")
    raise Malformed(f"this mail has neither a signed file attached nor a {BEGIN} block")


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: Message) -> str:
    try:
        return decode(_payload(part))
    except Malformed:
        try:
            return _payload(part).decode(part.get_content_charset() or "latin-1", "replace")
        except (LookupError, ValueError):
            return _payload(part).decode("latin-1")


def _in_attachment(part: Message, mark: str) -> list[Reader]:
    text = _text(part)
    is_page = text.lstrip().startswith("<")
    if f'"{mark}' in text and (not is_page or EMBEDDED_ID in text):
        return documents_in(text)
    return [] if is_page else armoured_in(text)


def _untagged(page: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", " ", page))


def _in_body(text: str) -> list[Reader]:
    if blocks := armoured_in(text):
        return blocks
    if ORDERS_MARK in text and "{" in text:
        return [partial(parse_loose, text[text.index("{") : text.rfind("}") + 1 or None])]
    return []
