"""A whole game as a folder of pages: an index, and each turn with the fog lifted and through each seat's eyes."""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from pbem.protocol.canon import Document
from pbem.protocol.records import Close, Entry, Genesis, LoggedOutcome, ReportFields, Rewind, Turn
from pbem.protocol.reports import OpenReport
from pbem.reports.interventions import interventions_in
from pbem.reports.pages import Pages
from pbem.reports.presenters import TEMPLATES, presenter_for
from pbem.reports.rendering import render_within
from pbem.reports.words import listing, words_for
from pbem.rules.interface import AnyRuleset

INDEX = "index.html"
_FRAME = TEMPLATES / "replay"


@dataclass(frozen=True, slots=True)
class Scene:
    entry: Turn
    close: Close | None
    views: dict[str, Document]
    lifted: dict[str, Document]
    """With the fog lifted, for one seat of each side. Empty if the ruleset cannot lift it."""
    files: dict[str, Document]
    """The order files that were used, by seat."""


@dataclass(frozen=True, slots=True)
class Story:
    game: str
    genesis: Genesis
    ruleset: AnyRuleset
    log: list[Entry]
    outcome: LoggedOutcome | None
    scenes: list[Scene]
    """One for each turn, from 0."""
    audit: list[str]
    """The verdict, line by line."""


@dataclass(frozen=True, slots=True)
class Eyes:
    seat: str
    lifted: bool
    name: str

    def page(self, turn: int) -> str:
        return f"{turn:04}-{self.seat}{'.lifted' if self.lifted else ''}.html"


@dataclass(frozen=True, slots=True)
class ShownPress:
    sender: str
    to: str
    text: str


@dataclass(frozen=True, slots=True)
class Given:
    """One seat's orders for a turn."""

    name: str
    lines: list[str]
    silent: bool
    resigned: bool


@dataclass(frozen=True, slots=True)
class Chapter:
    turn: int
    headlines: list[str]
    interventions: list[str]
    letters: list[ShownPress]
    undone_in: int | None


@dataclass(frozen=True, slots=True)
class WayOut:
    """A link on every page, to the site that the replay is part of."""

    label: str
    path: str
    """From the replay's folder."""


class Book:
    def __init__(self, story: Story, way_out: WayOut | None = None) -> None:
        self._story, self._seats, self._last = story, story.genesis.seats, len(story.scenes) - 1
        self.mark = f'<meta name="pbem-replay" content="{story.game}">'
        """Near the top of every page."""
        self._sides = story.genesis.side_names(next(iter(story.scenes[0].views.values())))
        self._eyes = [Eyes(seat, True, self._side_name(seat)) for seat in sorted(story.scenes[0].lifted)]
        self._eyes += [Eyes(seat, False, holder.name) for seat, holder in sorted(self._seats.items())]
        self._undone = _undone(story.scenes)
        script = "\n".join((_FRAME / name).read_text("utf-8") for name in ("keys.js", "place.js"))
        self._shared = {
            "mark": Markup(self.mark),
            "all_eyes": self._eyes,
            "last_turn": self._last,
            "way_out": way_out,
            "script": Markup(script),
            "script_digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }

    @property
    def names(self) -> list[str]:
        return [INDEX, *(f"turns/{eyes.page(turn)}" for turn in range(self._last + 1) for eyes in self._eyes)]

    def pages(self) -> Iterator[tuple[str, str]]:
        """Each page's name and text. The index comes last, so a replay that has one is whole."""
        story, chapters = self._story, []
        interventions = interventions_in(story.log, story.genesis, self._sides)
        for turn, scene in enumerate(story.scenes):
            orders, log = self._orders(scene), self._log_of(scene)
            told = [interventions[entry.index] for entry in log if entry.index in interventions]
            for eyes in self._eyes:
                pages = _TurnPages(self._report(scene, eyes, log))
                side = self._seats[eyes.seat].side
                page = pages.framed(
                    **self._shared,
                    eyes=eyes,
                    undone_in=self._undone.get(turn),
                    interventions=told,
                    letters=self._letters(scene, None if eyes.lifted else eyes.seat),
                    given=[each for seat, each in orders.items() if eyes.lifted or self._seats[seat].side == side],
                )
                yield f"turns/{eyes.page(turn)}", page
                if eyes is self._eyes[0]:
                    chapters.append(Chapter(turn, pages.headlines, told, self._letters(scene), self._undone.get(turn)))
        result = story.outcome and words_for(story.genesis.rules_id).outcome(story.outcome, self._sides)
        yield INDEX, render_within(_FRAME, None, INDEX, **self._shared, story=story, chapters=chapters, result=result)

    def _side_name(self, seat: str) -> str:
        side = self._seats[seat].side
        alone = sum(each.side == side for each in self._seats.values()) == 1
        return self._seats[seat].name if alone else self._sides[side]

    def _log_of(self, scene: Scene) -> list[Entry]:
        """The entries since the turn before. Any that follow the last turn go with it."""
        log, turn = self._story.log, scene.entry.turn
        first = self._story.scenes[turn - 1].entry.index + 1 if turn else 1
        return log[first:] if turn == self._last else log[first : scene.entry.index + 1]

    def _report(self, scene: Scene, eyes: Eyes, log: list[Entry]) -> OpenReport:
        """Much as the seat had it, but unsigned, and asking for no orders."""
        story, view = self._story, (scene.lifted if eyes.lifted else scene.views)[eyes.seat]
        entries = [story.genesis, *log]
        fields = ReportFields.model_construct(
            game=story.game,
            turn=scene.entry.turn,
            seat=eyes.seat,
            view=view,
            press=[],
            salt="",
            log=[entry.model_dump() for entry in entries],
        )
        return OpenReport({}, fields, story.genesis, scene.entry.model_copy(update={"awaiting": []}), entries)

    def _letters(self, scene: Scene, seat: str | None = None) -> list[ShownPress]:
        """All of them, or those that one seat sent or was sent."""
        return [
            ShownPress(self._seats[sender].name, listing([self._seats[to].name for to in letter["to"]]), letter["text"])
            for sender, file in sorted(scene.files.items())
            for letter in file.get("press", [])
            if seat in (None, sender, *letter["to"])
        ]

    def _orders(self, scene: Scene) -> dict[str, Given]:
        story, given = self._story, {}
        read_back = presenter_for(story.genesis.rules_id).read_back
        for seat in sorted(scene.close.orders) if scene.close else ():
            view, file = story.scenes[scene.entry.turn - 1].views[seat], scene.files.get(seat, {})
            orders = file["orders"] if file else story.ruleset.default_orders(view)
            if read_back:
                lines = read_back(view, story.ruleset.orders_model.model_validate(orders))
            else:
                lines = [json.dumps(orders, ensure_ascii=False)]
            given[seat] = Given(self._seats[seat].name, lines, not file, bool(file.get("resign")))
        return given


class _TurnPages(Pages):
    def framed(self, **more: object) -> str:
        """The ruleset's own page, in the replay's frame."""
        return render_within(_FRAME, self.report.genesis.rules_id, "page.html", **self._values | more)


def _undone(scenes: list[Scene]) -> dict[int, int]:
    """Each turn that is no part of the game as it now stands, and the rewind that took it back."""
    undone: dict[int, int] = {}
    turn = len(scenes) - 1
    while turn > 0:
        entry = scenes[turn].entry
        before = entry.to if isinstance(entry, Rewind) else turn - 1
        undone |= dict.fromkeys(range(before + 1, turn), turn)
        turn = before
    return undone
