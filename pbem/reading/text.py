"""Bytes to text, whichever way an editor saved them."""

import codecs
import re

from pbem.errors import Malformed

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_FENCE = re.compile(r"^ *```\w* *$", re.M)
"""What a forum or a chat puts around pasted code."""


def encoding_of(start: bytes) -> str:
    """The encoding of a file that begins with these bytes and with an ASCII character."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if start[1:2] == b"\0":
        return "utf-16-le"
    if start[:1] == b"\0":
        return "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    """Text with plain line ends. Legacy code pages are refused: a guess could misread a name."""
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise Malformed(f"line {line} is not UTF-8 or UTF-16 text; save the file as UTF-8") from None
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text
