"""An export as a stream of documents, one a line."""

import io
from collections.abc import Iterator
from typing import Any

from pbem.errors import Malformed, OverLimit
from pbem.reading.json_text import parse
from pbem.reading.text import encoding_of

MAX_LINE_BYTES = 16 * 1024 * 1024


class Lines:
    def __init__(self, stream: io.BufferedReader) -> None:
        self._text = io.TextIOWrapper(stream, encoding=encoding_of(stream.peek(4)))
        self.number = 0
        """Of the line last read."""

    def __iter__(self) -> Iterator[Any]:
        while line := self._next_line():
            if line.strip():
                yield self._document(line)

    def release(self) -> None:
        """Leaves the stream open for whoever opened it."""
        self._text.detach()

    def _next_line(self) -> str:
        try:
            line = self._text.readline(MAX_LINE_BYTES + 1)
        except UnicodeError:
            raise Malformed("this is not an export: it is not UTF-8 or UTF-16 text") from None
        self.number += bool(line)
        if len(line) > MAX_LINE_BYTES:
            raise OverLimit(f"a line of an export may be at most {MAX_LINE_BYTES // 2**20} MiB")
        return line

    def _document(self, line: str) -> Any:
        try:
            return parse(line.strip())
        except Malformed as fault:
            if self.number == 1:
                raise Malformed(
                    "this is not an export, which has a JSON document a line; a report is for `pbem verify`"
                ) from None
            raise Malformed(str(fault).replace(" at line 1,", " at").replace(" at line 1", "")) from None
