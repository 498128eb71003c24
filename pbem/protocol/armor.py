"""The armoured form of a file, which survives the body of a mail."""

import base64
import re

from pbem.errors import Malformed

BEGIN = "-----BEGIN PBEM-----"
END = "-----END PBEM-----"


def armor(data: bytes) -> bytes:
    return BEGIN.encode() + b"\n" + base64.encodebytes(data) + END.encode() + b"\n"


def blocks_in(text: str) -> list[str]:
    """What follows each opening line, so that one broken block spoils no other."""
    return text.split(BEGIN)[1:]


def unarmor(block: str) -> bytes:
    letters, end, _ = block.partition(END)
    if not end:
        raise Malformed(f"an armoured block is cut short: it has no {END} line")
    try:
        return base64.b64decode(re.sub(r"[\s>]", "", letters), validate=True)
    except ValueError:
        raise Malformed("an armoured block is damaged: it is not whole base64") from None
