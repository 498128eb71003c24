"""Signed documents: JSON objects with a `format` and a `signature` over all the rest."""

import codecs
import hashlib
import json
from collections.abc import Callable

from pydantic_core import to_json

from pbem.errors import BadSignature, Malformed
from pbem.protocol.canon import Document, canon
from pbem.protocol.keys import PrivateKey, PublicKey
from pbem.protocol.sshsig import claimed_signer, sign_digest, verify_digest

ORDERS = "pbem-orders/1"
RECEIPT = "pbem-receipt/1"
REPORT = "pbem-report/1"
CONSENT = "pbem-consent/1"
INVITATION = "pbem-invitation/1"
JOIN = "pbem-join/1"
LOG = "pbem-log/1"
REVEAL = "pbem-reveal/1"
CLUB_RECORD = "pbem-club/1"
EVENT = "pbem-event/1"
MEMBERSHIP = "pbem-membership/1"
ENROLMENT = "pbem-enrolment/1"
AUCTION = "pbem-auction/1"
BID = "pbem-bid/1"
WARRANT = "pbem-warrant/1"
ESCROW = "pbem-escrow/1"

_JSON_ESCAPES = "pbem-json-escapes"
_CALLED = {
    ORDERS: "an order file",
    RECEIPT: "a receipt",
    REPORT: "a report",
    CONSENT: "a consent",
    INVITATION: "an invitation",
    JOIN: "a join file",
    LOG: "a log entry",
    REVEAL: "a reveal",
    CLUB_RECORD: "an entry of a club's record",
    EVENT: "an event's summary",
    MEMBERSHIP: "an invitation to a club",
    ENROLMENT: "an answer to a club's invitation",
    AUCTION: "a call for a bid",
    BID: "a bid",
    WARRANT: "a warrant for a new GM",
    ESCROW: "an escrow",
}


def body(document: Document, encode: Callable[[object], bytes] = canon) -> bytes:
    return encode({key: value for key, value in document.items() if key != "signature"})


def digest(document: Document, encode: Callable[[object], bytes] = canon) -> str:
    return hashlib.sha256(body(document, encode)).hexdigest()


def sign(document: Document, key: PrivateKey, encode: Callable[[object], bytes] = canon) -> Document:
    """`encode` may be `canon_again` if every part of the document has already been signed or committed to."""
    return {**document, "signature": sign_digest(key, document["format"], digest(document, encode))}


def verify(document: Document, key: PublicKey) -> str:
    """Checks the signature, and returns the digest that it covers."""
    signature = document.get("signature")
    if not isinstance(signature, str):
        raise BadSignature("it is not signed")
    covered = digest(document)
    verify_digest(key, document["format"], covered, signature)
    return covered


def names_signer(document: Document, key: str | None) -> bool:
    """Whether its signature claims to be by that key. It may be false all the same."""
    try:
        return key is not None and claimed_signer(str(document.get("signature"))) == PublicKey.parse(key)
    except BadSignature:
        return False


def of_format(value: object, wanted: str) -> Document:
    """The value, if it is a document of that format; otherwise a refusal that says what it is."""
    found = value.get("format") if isinstance(value, dict) else None
    if not isinstance(value, dict) or not isinstance(found, str):
        raise Malformed(f'this is not {_CALLED[wanted]}: it lacks "format": "{wanted}"')
    if found in _CALLED and found != wanted:
        raise Malformed(f"this is {_CALLED[found]}, not {_CALLED[wanted]}")
    if found != wanted:
        raise Malformed(f"the format {found[:40]!r} is unknown to this release of pbem, which reads {wanted}")
    return value


def as_file(document: Document) -> bytes:
    return ascii_json(document, indent=2).encode() + b"\n"


def ascii_json(value: object, indent: int | None = None) -> str:
    """As `json.dumps` writes it, compact unless indented, but several times faster."""
    return escaped(to_json(value, indent=indent).decode())


def escaped(text: str) -> str:
    """JSON text with every character beyond ASCII written as `\\uXXXX`."""
    return text.encode("ascii", _JSON_ESCAPES).decode().replace("\x7f", "\\u007f")


def _escape(fault: UnicodeError) -> tuple[str, int]:
    assert isinstance(fault, UnicodeEncodeError)
    return json.dumps(fault.object[fault.start : fault.end])[1:-1], fault.end


codecs.register_error(_JSON_ESCAPES, _escape)  # a codec finds them many times faster than a regular expression


def as_line(document: Document) -> bytes:
    return ascii_json(document).encode() + b"\n"
