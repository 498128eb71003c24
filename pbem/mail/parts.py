"""A mail taken apart, however its writer's program put it together."""

import re
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses, mktime_tz, parsedate_tz
from functools import cached_property

from pbem.mail.mime import MAX_HEADER, MAX_MAIL_BYTES, parts_of
from pbem.mail.text import MAX_TAGS, header_text, html_text, part_text
from pbem.reading.addresses import plain_address
from pbem.reading.text import without_wrapping

HEAD_BYTES = 128 * 1024
MAX_BODY_CHARACTERS = 1024 * 1024
"""So much of the plain text is searched, and as much of the HTML."""

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:[0-9]{1,10} *\n)?\s{0,100}")
"""A byte-order mark, the length with which Apple Mail begins an .emlx file, and empty lines."""
_HEADER = re.compile(rb"From |[A-Za-z][\w-]*:")
_MAIL_HEADER = re.compile(rb"^(content-type|mime-version|from|subject|message-id|received):", re.I | re.M)
_ADDRESSEES = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To", "Resent-To")

_QUOTED = re.compile(r"^[ \t]*>.*$", re.M)
# Outlook marks no line as quoted. It puts a rule or a block of headers above the older mail.
_OLDER = re.compile(
    r"^(?:-{4,9} ?\w+ (?!PBEM)\w+ ?-{4,9}|_{20,}|[^\s:]{2,12} ?: [^\n]{1,300}\n(?:[^\s:]{2,12} ?: [^\n]{1,300}\n){3})",
    re.M,
)
_OLDER_IN_HTML = re.compile(r"<blockquote|<div[^<>]{0,200}(?:gmail_quote|divRplyFwdMsg|appendonsend)", re.I)


def is_mail(data: bytes) -> bool:
    head = _bare(data[:HEAD_BYTES])
    return bool(_HEADER.match(head) and _MAIL_HEADER.search(head))


class Mail:
    """The headers are read at once. The body is read only if it is asked for, and may then be refused."""

    def __init__(self, data: bytes, limit: int = MAX_MAIL_BYTES) -> None:
        self._data, self._limit = _bare(data), limit
        self.headers = BytesHeaderParser().parsebytes(self._data[:HEAD_BYTES])

    def header(self, name: str) -> str:
        """On one line, and empty if there is none."""
        raw = next((value for key, value in self.headers.raw_items() if key.lower() == name.lower()), "")
        return " ".join(header_text(raw[:MAX_HEADER]).split())

    @cached_property
    def sender(self) -> str | None:
        """As the mail claims, which proves nothing."""
        return next(iter(self.named_in("From")), None)

    @property
    def addressees(self) -> list[str]:
        return [each for name in _ADDRESSEES for each in self.named_in(name)]

    @property
    def message_id(self) -> str | None:
        found = re.search(r"<[!-;=?-~]{1,250}>", str(self.headers.get("Message-ID", ""))[:MAX_HEADER])
        return found[0] if found and "=?" not in found[0] else None

    @property
    def arrived(self) -> int | None:
        """When the reader's own server took it in: the top `Received` header, which the sender did not write."""
        _, semicolon, date = self.header("Received").rpartition(";")
        try:
            stamp = parsedate_tz(date.strip()) if semicolon else None
            return mktime_tz(stamp) if stamp else None
        except (OverflowError, ValueError):
            return None

    @cached_property
    def parts(self) -> list[Message]:
        return parts_of(self._data, self._limit)

    @cached_property
    def attachments(self) -> list[tuple[str, str]]:
        """The name and text of each that could be text."""
        leaves = (part for part in self.parts if not part.is_multipart() and not _is_body(part))
        wanted = (part for part in leaves if part.get_content_maintype() not in ("image", "audio", "video"))
        return [(name_of(part), _text(part)) for part in wanted]

    @cached_property
    def _bodies(self) -> tuple[str, str]:
        bodies = [part for part in self.parts if _is_body(part)]
        plain = "\n".join(_unflowed(part) for part in bodies if part.get_content_subtype() != "html")
        page = "\n".join(_text(part) for part in bodies if part.get_content_subtype() == "html")
        return plain[:MAX_BODY_CHARACTERS], page[:MAX_BODY_CHARACTERS]

    @property
    def is_too_long_to_search(self) -> bool:
        return MAX_BODY_CHARACTERS in map(len, self._bodies) or self._bodies[1].count("<") > MAX_TAGS

    @cached_property
    def written(self) -> list[str]:
        """What the sender wrote himself, without the older mail that he answers: as plain text, and from HTML."""
        plain, page = self._bodies
        texts = (plain, html_text(_OLDER_IN_HTML.split(page, maxsplit=1)[0]))
        return [_QUOTED.sub("", _OLDER.split(text, maxsplit=1)[0]) for text in texts]

    @cached_property
    def whole(self) -> list[str]:
        """The same two, with all that is quoted or forwarded."""
        plain, page = self._bodies
        return [re.sub(r"(?m)^[> \t]*>", "", text) for text in (plain, html_text(page))]

    def named_in(self, name: str) -> list[str]:
        values = [str(value)[:MAX_HEADER] for value in self.headers.get_all(name, [])[:20]]
        try:
            return [address for _, typed in getaddresses(values) if (address := plain_address(typed))]
        except RecursionError:
            return []


def _bare(data: bytes) -> bytes:
    found = _PREAMBLE.match(data)
    return data[found.end() :] if found else data


def _is_body(part: Message) -> bool:
    return part.get_content_maintype() == "text" and not name_of(part)


def name_of(part: Message) -> str:
    try:
        return part.get_filename() or ""
    except ValueError:
        return "unnamed"


def _text(part: Message) -> str:
    payload, charset = part.get_payload(decode=True), part.get_param("charset")
    text = part_text(payload if isinstance(payload, bytes) else b"", charset if isinstance(charset, str) else "ascii")
    return without_wrapping(text)


def _unflowed(part: Message) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, unless only one of them is quoted."""
    text = _text(part)[: 2 * MAX_BODY_CHARACTERS]
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    joined = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n])", lambda line: line[1] + space, text)
    return re.sub(r"(?m)^ ", "", joined)
