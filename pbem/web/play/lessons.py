"""The lessons of a first game. Each is given once, with the first report that shows what it is about."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from pbem.protocol.canon import Document
from pbem.reports.presenters import TEMPLATES

MOST_A_TURN = 2


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    text: str
    turn: int = 0
    """The first with whose report it may be given."""
    version: int = 1
    """The first version of the rules of which it is true."""
    ships: int = 0
    """The fewest that the seat's view must have."""
    event: str | None = None
    """The code of an event that the view must have."""
    phase: str | None = None
    """The phase in which the view must be. Such a lesson waits for a turn that takes the seat's orders."""

    def fits(self, turn: int, view: Document, awaited: bool) -> bool:
        has_event = self.event is None or any(event.get("code") == self.event for event in view["events"])
        in_phase = self.phase is None or (awaited and view.get("phase") == self.phase)
        return turn >= self.turn and has_event and in_phase and (not self.ships or len(view["ships"]) >= self.ships)


def lessons_after(reports: Iterable[Document], ruleset: str, version: int) -> list[Lesson]:
    """For the last of a seat's reports, which are given from the first on."""
    written = _catalogue()
    left = [each for each in written.get(ruleset, written["other"]) if each.version <= version]
    given: list[Lesson] = []
    for report in reports:
        awaited = any(report["seat"] in entry.get("awaiting", ()) for entry in report["log"])
        given = [each for each in left if each.fits(report["turn"], report["view"], awaited)][:MOST_A_TURN]
        left = [each for each in left if each not in given]
    return given


@cache
def _catalogue() -> dict[str, list[Lesson]]:
    tables = tomllib.loads((TEMPLATES / "web" / "lessons.toml").read_text("utf-8"))
    return {ruleset: [Lesson(**each) for each in lessons] for ruleset, lessons in tables.items()}
