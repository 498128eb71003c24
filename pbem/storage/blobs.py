"""JSON documents as they are kept in a BLOB column: compressed, behind a checksum."""

import json
import zlib
from typing import Any

from pydantic_core import from_json, to_json


class Damage(Exception):
    """A stored record is missing or corrupt. The enclosing transaction adds the file's name and the remedy."""


def pack(document: object) -> bytes:
    """pydantic's JSON is the faster. Only Python's takes a lone surrogate, as a file name or a mail may have."""
    try:
        text = to_json(document)
    except ValueError:
        text = json.dumps(document, separators=(",", ":")).encode()
    compressed = zlib.compress(text)
    return zlib.crc32(compressed).to_bytes(4) + compressed


def unpack(packed: bytes) -> Any:
    text = zlib.decompress(verified(packed))
    try:
        return from_json(text)
    except ValueError:
        return json.loads(text)


def verified(packed: object) -> bytes:
    """The compressed part, if its checksum holds."""
    if not isinstance(packed, bytes) or not packed[4:] or zlib.crc32(packed[4:]).to_bytes(4) != packed[:4]:
        raise Damage("a record fails its checksum")
    return packed[4:]
