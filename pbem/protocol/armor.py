"""The armoured form of a file, which survives the body of a mail."""

import base64
import re

from pbem.errors import Malformed

BEGIN = "-----BEGIN PBEM-----"
END = "-----END PBEM-----"

# A mail program may break the line, or join the hyphens into dashes.
_DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2015"
_DASH = f"[{_DASHES}]"
_BEGIN = re.compile(rf"{_DASH}BEGIN[\s>]{{1,20}}PBEM{_DASH}+")
_END = re.compile(rf"{_DASH}{{1,5}}END[\s>]{{1,20}}PBEM")
_PADDING = dict.fromkeys(
    [*b"\t\n\v\f\r >\x85\xa0\xad", *range(0x2000, 0x2010), 0x2028, 0x2029, 0x202F, 0x205F, 0x2060, 0x3000, 0xFEFF]
)
"""What mail programs add: spaces of all kinds, quote marks and invisible characters."""


def armor(data: bytes) -> bytes:
    return BEGIN.encode() + b"\n" + base64.encodebytes(data) + END.encode() + b"\n"


def blocks_in(text: str, most: int) -> list[str]:
    """What follows each opening line, so that one broken block spoils no other."""
    return _BEGIN.split(text, maxsplit=most)[1:]


def without_blocks(text: str) -> str:
    """The text around them. A block that is cut short runs to the end."""
    before, *blocks = _BEGIN.split(text)
    after = ("".join(_END.split(block, maxsplit=1)[1:]) for block in blocks)
    return "\n".join(piece.strip(_DASHES) for piece in (before, *after))


def unarmor(block: str) -> bytes:
    letters, *rest = _END.split(block, maxsplit=1)
    if not rest:
        raise Malformed(f"an armoured block is cut short: it has no {END} line")
    try:
        return base64.b64decode(letters.translate(_PADDING), validate=True)
    except ValueError:
        raise Malformed("an armoured block is damaged: it is not whole base64") from None
