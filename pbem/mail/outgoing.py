"""A letter put into MIME. Nothing in its words can add a header or a recipient."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email import message_from_bytes
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from html import escape
from typing import Any

from pbem.mail import bodies

MAX_SUBJECT = 300
PICTURE_ID = "chart@pbem"

_MAX_LINE = 998
_POLICY = SMTP.clone(cte_type="7bit", max_line_length=_MAX_LINE)


@dataclass(frozen=True, slots=True)
class Letter:
    subject: str
    text: str
    html: str | None = None
    picture: bytes | None = None
    """A PNG, which the HTML shows as `cid:PICTURE_ID`."""
    attachments: Sequence[tuple[str, bytes]] = ()


@dataclass(frozen=True, slots=True)
class Envelope:
    name: str
    sender: str
    recipient: str
    message_id: str
    time: int
    answers: str | None = None
    """The Message-ID of the mail that this one replies to."""


def to_mime(envelope: Envelope, letter: Letter) -> bytes:
    headers: dict[str, str | Address] = {
        "From": Address(_line(envelope.name), *envelope.sender.rsplit("@", 1)),
        "Reply-To": Address("", *envelope.sender.rsplit("@", 1)),  # Gmail may take the +part out of From
        "To": Address("", *envelope.recipient.rsplit("@", 1)),
        "Subject": _line(letter.subject),
        "Message-ID": envelope.message_id,
        **({"In-Reply-To": envelope.answers, "References": envelope.answers} if envelope.answers else {}),
        "Date": formatdate(envelope.time),
        "Auto-Submitted": "auto-replied" if envelope.answers else "auto-generated",  # RFC 3834
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "MIME-Version": "1.0",
    }
    return b"".join(_header(name, value) for name, value in headers.items()) + _body_of(letter)


def _header(name: str, value: str | Address) -> bytes:
    """The library is slow, so it gets only what needs encoding or folding."""
    text = str(value)
    if text.isascii() and text.isprintable() and len(f"{name}: {text}") <= _MAX_LINE:
        return bodies.header_lines({name: text})
    return _POLICY.fold_binary(*_POLICY.header_store_parse(name, value))


def without_page(data: bytes, note: str, *, and_picture: bool) -> bytes | None:
    """A mail of `to_mime`'s with the note in place of its HTML attachment. None if it has none.

    The HTML body speaks of that attachment, so the note heads it too, or else it goes with the picture.
    """
    mail = message_from_bytes(data, EmailMessage, policy=_POLICY)
    parts = list(mail.iter_parts())
    kept = [part for part in parts if not (part.is_attachment() and part.get_content_type() == "text/html")]
    if kept == parts:
        return None
    for body in [part for part in kept[0].walk() if part.get_content_maintype() == "text"]:
        text, subtype = body.get_content(), body.get_content_subtype()
        if subtype == "html":
            text = re.sub("<body[^>]*>", lambda tag: f"{tag[0]}<p><b>{escape(note)}</b></p>", text, count=1)
        body.policy = _POLICY.clone(max_line_length=76)
        body.set_content(text if subtype == "html" else f"{note}\n{text}", subtype, cte="quoted-printable")
        if and_picture and subtype == "plain":
            kept[0] = body
    mail.set_payload(list[Any](kept))
    return mail.as_bytes()


def _body_of(letter: Letter) -> bytes:
    body = bodies.text(letter.text, "plain")
    if letter.html is not None:
        page = bodies.text(letter.html, "html")
        if letter.picture is not None:
            page = bodies.multipart("related", [page, bodies.picture("chart.png", letter.picture, PICTURE_ID)])
        body = bodies.multipart("alternative", [body, page])
    files = [bodies.attachment(name, data) for name, data in letter.attachments]
    return bodies.multipart("mixed", [body, *files]) if files else body


def _line(text: str) -> str:
    """`=?` would begin an encoded word, which could hide a line end."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.replace("=?", "= ?").split())[:MAX_SUBJECT]
