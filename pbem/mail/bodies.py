"""The parts of an outgoing mail, each as the bytes of its headers and its encoded body.

`email.generator` copies a body line by line at every level of nesting, which for a report takes longer than its page.
"""

import base64
import binascii
from collections.abc import Mapping, Sequence
from email.utils import encode_rfc2231, quote
from functools import lru_cache
from pathlib import PurePosixPath

_LINE_LENGTH = 76
_QUOTED = "quoted-printable"
_TEXT_FILES = {".html": 'text/html; charset="utf-8"', ".json": "application/json"}


def text(words: str, subtype: str) -> bytes:
    lines = b"".join(line + b"\n" for line in words.encode(errors="replace").splitlines())
    return _part({"Content-Type": f'text/{subtype}; charset="utf-8"'}, _QUOTED, _quoted(lines, exact=False))


def picture(name: str, png: bytes, content_id: str) -> bytes:
    headers = {"Content-Type": "image/png", "Content-Disposition": f"inline; {_filename(name)}"}
    return _base64(headers | {"Content-ID": f"<{content_id}>"}, png)


def attachment(name: str, data: bytes) -> bytes:
    """Text goes as quoted-printable, which is a fifth smaller than base64. The bytes come back exactly in both."""
    kind = _TEXT_FILES.get(PurePosixPath(name).suffix)
    headers = {
        "Content-Type": kind or "application/octet-stream",
        "Content-Disposition": f"attachment; {_filename(name)}",
    }
    if not kind:
        return _base64(headers, data)
    start, mark, scripts = data.rpartition(b"<script>")
    if not mark:
        return _part(headers, _QUOTED, _quoted(data, exact=True))
    with_room_for_a_break = _quoted(start + b"x", exact=True)[:-1]
    return _part(headers, _QUOTED, with_room_for_a_break, _quoted_ending(mark + scripts))


def multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    """None of the parts may hold another of the same subtype."""
    boundary = f"=_pbem-{subtype}"  # neither encoding can hold "=_", so the bodies need no search for it
    head = header_lines({"Content-Type": f'multipart/{subtype}; boundary="{boundary}"'})
    return f"\r\n--{boundary}\r\n".encode().join([head, *parts]) + f"\r\n--{boundary}--\r\n".encode()


def header_lines(headers: Mapping[str, str]) -> bytes:
    """For values that need neither encoding nor folding."""
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items()).encode("ascii")


def _filename(name: str) -> str:
    if name.isascii() and name.isprintable():
        return f'filename="{quote(name)}"'
    return f"filename*={encode_rfc2231(name, 'utf-8')}"


def _quoted(data: bytes, *, exact: bool) -> bytes:
    """`exact` encodes the line ends too, so that no mail program changes them."""
    encoded = b"\n" + binascii.b2a_qp(data, istext=not exact).replace(b"\r", b"")
    return encoded.replace(b"\nFrom ", b"\n=46=\nrom ")[1:].replace(b"\n", b"\r\n")  # an mbox adds a ">"


@lru_cache(maxsize=4)
def _quoted_ending(scripts: bytes) -> bytes:
    """From a soft line break on. Most of a page is the scripts at its end, which are the same in every report."""
    return b"=\r\n" + _quoted(scripts, exact=True)


def _base64(headers: Mapping[str, str], data: bytes) -> bytes:
    letters = base64.b64encode(data)
    lines = [letters[start : start + _LINE_LENGTH] for start in range(0, len(letters), _LINE_LENGTH)]
    return _part(headers, "base64", b"\r\n".join([*lines, b""]))


def _part(headers: Mapping[str, str], encoding: str, *body: bytes) -> bytes:
    return b"".join([header_lines({**headers, "Content-Transfer-Encoding": encoding}), b"\r\n", *body])
