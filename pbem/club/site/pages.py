"""Each public page by its path. The links between them are relative, so they can be served or be files."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial

from pbem.club import games, overview, words
from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.club.export import record_lines
from pbem.club.formats.knockout import bracket
from pbem.club.site.plots import rating_plot
from pbem.errors import Refusal
from pbem.host.deadlines.state import DeadlineState
from pbem.judge.status import game_status
from pbem.protocol.reports import OpenReport, open_report
from pbem.reports.rendering import render
from pbem.reports.spectator import WatchedPages, watched_report
from pbem.reports.times import briefly

INDEX, RECORD = "index.html", "record.jsonl"
RECENT_GAMES = 20


def game_folder(fixture: Fixture) -> str:
    return f"games/{fixture.name}"


def is_published(fixture: Fixture) -> bool:
    """Whether it has a replay, an export and a verdict. Only a game that is over gives up its secrets."""
    return fixture.head is not None


class PublicPages:
    def __init__(self, club: Club, now: int, *, served: bool = False) -> None:
        self._club, self._history, self._now, self._served = club, club.history, now, served

    def paths(self) -> Iterator[str]:
        """All but a finished game's own files. `page` gives None for a spectator's page that a game cannot have."""
        yield from (INDEX, RECORD)
        yield from (f"events/{event.name}.html" for event in self._events)
        yield from (f"members/{name}.html" for name in self._history.members)
        for fixture in self._games:
            yield from (f"{game_folder(fixture)}/{name}" for name in (INDEX, "watch.html"))

    def page(self, path: str) -> bytes | None:
        history = self._history
        match path.removesuffix(".html").split("/") if path.endswith(".html") else [path, None]:
            case ["index"]:
                return self._index()
            case ["record.jsonl", None]:
                return b"".join(record_lines(self._club))
            case ["events", str(name)] if name in history.events and not history.events[name].is_single_game:
                return self._event(history.events[name])
            case ["members", str(name)] if name in history.members:
                return self._member(name)
            case ["games", event, table, "index" | "watch" as which] if fixture := self.game_at(f"{event}/{table}"):
                return self._game(fixture) if which == "index" else self._watch(fixture)
        return None

    def game_at(self, name: str) -> Fixture | None:
        event = self._history.events.get(name.partition("/")[0])
        return next((each for each in event.fixtures if each.name == name and each.game), None) if event else None

    @cached_property
    def _events(self) -> list[Competition]:
        """The newest first."""
        return [event for event in reversed(self._history.events.values()) if not event.is_single_game]

    @cached_property
    def _games(self) -> list[Fixture]:
        """The newest first."""
        begun = (each for each in self._history.fixtures if each.game)
        return sorted(begun, key=lambda fixture: -fixture.begun)

    def _render(self, template: str, depth: int, /, **values: object) -> bytes:
        club = self._club
        shared = {"root": "../" * depth, "host": club.host.file, "history": self._history, "served": self._served}
        shared |= {"words": words, "state": overview.state_in_words, "about": partial(overview.event_in_words, club)}
        zone = club.host.schedule("").time_zone
        shared |= {"when": partial(briefly, time_zone=zone), "time_zone": zone, "now": self._now}
        return render(None, f"club/{template}.html", **shared, **values).encode(errors="replace")

    def _index(self) -> bytes:
        history = self._history
        members = {name: each for name, each in history.members.items() if not each.left}
        rulesets = sorted({ruleset for each in members.values() for ruleset in each.ratings})
        return self._render(
            "index",
            0,
            **overview.on_offer(self._club, None, self._now),
            events=self._events,
            rulesets=rulesets,
            members=sorted(
                members,
                key=lambda name: (
                    -max((history.rating(name, each) for each in members[name].ratings), default=0),
                    name,
                ),
            ),
            running=[each for each in self._games if not each.played],
            finished=[each for each in self._games if each.played][:RECENT_GAMES],
        )

    def _event(self, event: Competition) -> bytes:
        is_bracket = event.rules.format == "knockout" and event.started
        return self._render("event", 1, event=event, bracket=bracket(event.tournament) if is_bracket else [])

    def _member(self, name: str) -> bytes:
        member = self._history.members[name]
        plots = {ruleset: rating_plot(points) for ruleset, points in sorted(member.ratings.items())}
        played = [each for each in self._games if name in each.everyone]
        return self._render("member", 1, name=name, member=member, plots=plots, games=played)

    def _game(self, fixture: Fixture) -> bytes:
        """Of a running game, only what the log and every seat's report have."""
        facts = None
        with suppress(Refusal), games.game_of(self._club, fixture, "peek") as game, game.store.reading():
            position, state = game_status(game).position, DeadlineState.of(game)
            awaited = dict.fromkeys(fixture.holders[position.seats[seat].side] for seat in position.awaiting)
            facts = {"turn": position.last.turn, "awaited": list(awaited), "over": position.outcome is not None}
            facts |= {"deadline": state.in_words, "paused": bool(state.paused)}
        event = self._history.events[fixture.event]
        values: dict[str, object] = {
            "facts": facts,
            "title": games.title_of(event, fixture),
            "published": is_published(fixture),
        }
        values |= {"terms": words.rules_in_words(event.rules, self._club.host.schedule(""))}
        return self._render("game", 3, event=event, fixture=fixture, can_watch=bool(self._watched(fixture)), **values)

    def _watched(self, fixture: Fixture) -> OpenReport | None:
        if fixture.played is None:
            with suppress(Refusal), games.game_of(self._club, fixture, "peek") as game, game.store.reading():
                return watched_report(
                    open_report(game.store.report(game.position().last.turn, min(game.genesis.seats)), own=True)
                )
        return None

    def _watch(self, fixture: Fixture) -> bytes | None:
        report = self._watched(fixture)
        return WatchedPages(report).page().encode(errors="replace") if report else None
