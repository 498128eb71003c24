"""A document as a page embeds it when the page would otherwise be too large: its JSON gzipped, in base64."""

import base64
import zlib

from pbem.errors import Malformed, OverLimit
from pbem.protocol.canon import Document
from pbem.protocol.documents import ascii_json

MAX_UNPACKED_BYTES = 64 * 1024 * 1024

GZIP = 16 + zlib.MAX_WBITS
"""As zlib's `wbits`."""


def packed(document: Document) -> str:
    return base64.b64encode(zlib.compress(ascii_json(document).encode(), wbits=GZIP)).decode()


def unpacked(letters: str) -> bytes:
    stream = zlib.decompressobj(GZIP)
    try:
        data = stream.decompress(base64.b64decode(letters), MAX_UNPACKED_BYTES)
    except (ValueError, zlib.error):
        data = b""
    if len(data) == MAX_UNPACKED_BYTES:
        raise OverLimit(f"a page's report may unpack to at most {MAX_UNPACKED_BYTES >> 20} MiB")
    if not (data and stream.eof):
        raise Malformed("the report in this page is damaged; use the .html or .json file as it was sent")
    return data
