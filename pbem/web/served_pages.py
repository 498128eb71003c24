"""A served page is the mailed one, with its policy moved into a header, the server's data, and two parts added."""

import html
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from flask import Response

from pbem.judge.report_files import report_path
from pbem.protocol.canon import Document
from pbem.protocol.reports import open_report
from pbem.reports.pages import Pages
from pbem.reports.rendering import embedded
from pbem.web.answers import policy
from pbem.web.seat_facts import SeatFacts

SERVER_DATA = "pbem-server/1"
CACHED_PAGES = 128

_POLICY = re.compile(rb'<meta http-equiv="Content-Security-Policy" content="([^"]*)">')
_STARTED = time.time()
_SLOT = re.compile(rb"<!--served:(top|end)-->")


@dataclass(frozen=True, slots=True)
class _Signed:
    """A report, known by its signature."""

    signature: str
    resigned: tuple[str, ...]
    document: list[Document] = field(compare=False)
    """Drawing takes it out, so that the cache keeps only the page."""


def report_page(facts: SeatFacts, turn: int, data: dict[str, object], top: str, end: str) -> Response:
    document = report_of(facts, turn)
    signature = document["signature"]
    page = _filed(report_path(facts.game.folder, turn, facts.seat), signature)
    page = page or _drawn(_Signed(signature, tuple(facts.game.resigned_by(turn)), [document]))
    return served(page, data, top, end)


def report_of(facts: SeatFacts, turn: int) -> Document:
    if turn == facts.status.turn:
        return facts.report
    with facts.game.store.reading():
        return facts.game.store.report(turn, facts.seat)


def served(page: bytes, data: dict[str, object] | None, top: str = "", end: str = "") -> Response:
    """Every `<` of a user's is escaped, so only the page's own template can hold what is looked for here."""
    head, own_policy, rest = _POLICY.split(page, maxsplit=1)
    scripts = re.search(r"script-src ([^;]+)", html.unescape(own_policy.decode()))
    if data is not None:
        element = (
            f'<script type="application/json" id="pbem-server">{embedded({"format": SERVER_DATA} | data)}</script>'
        )
        head += element.encode()
    parts = {b"top": top.encode(), b"end": end.encode()}
    response = Response(head + _SLOT.sub(lambda slot: parts[slot[1]], rest), mimetype="text/html")
    response.headers["Content-Security-Policy"] = policy(scripts[1]) if scripts else policy()
    return response


def _filed(path: Path, signature: str) -> bytes | None:
    """The page of that very report, if a run has drawn it. One from before this process may be an older release's."""
    with suppress(OSError):
        if path.stat().st_mtime >= _STARTED and signature.encode() in (page := path.read_bytes()):
            return page if _POLICY.search(page) and _SLOT.search(page) else None
    return None


@lru_cache(maxsize=CACHED_PAGES)
def _drawn(report: _Signed) -> bytes:
    return Pages(open_report(report.document.pop(), own=True), report.resigned).html_file
