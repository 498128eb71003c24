"""The holidays that put off the end of a round: those of the players who have yet to finish it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pbem.club import games
from pbem.club.club import Club
from pbem.club.competition import Competition, Fixture
from pbem.club.events import tell_of_a_later_end
from pbem.club.timers import round_ends
from pbem.errors import Refusal
from pbem.host.deadlines.clocks import SeatClocks, merged
from pbem.host.deadlines.state import DeadlineState

Spans = Sequence[Sequence[int]]
"""Each from and until."""


def wait_for_holidays(
    club: Club, event: Competition, fingerprints: Mapping[str, str], outages: list[list[int]], now: int
) -> None:
    """A round waits for one allowance of holiday in all, and its end never moves back.

    `fingerprints` are those of the running games, by id. A game is opened only if it has changed.
    """
    if not (event.open_fixtures and event.rules.round_length):
        return
    key, spans = f"holidays/{event.name}", list[Sequence[int]]()
    with club.store.reading():
        kept = club.store.state(key, {"spans": [], "seen": {}})
    for fixture in (each for each in event.open_fixtures if not each.rulings):
        with suppress(Refusal):  # the director reports a game that cannot be opened
            if fixture.game is None:
                spans += [club.member(name).away for name in fixture.pair]
            elif fixture.game in fingerprints and fingerprints[fixture.game] != kept["seen"].get(fixture.game):
                spans += _granted_in_game(club, fixture)
                kept["seen"][fixture.game] = fingerprints[fixture.game]
    allowance = club.host.schedule(event.name, event.rules.clock).holidays
    kept["spans"] = _cut_to(allowance, merged([*kept["spans"], *spans], event.rounds[-1].paired))
    with club.operation(now):
        before = round_ends(club, event, outages)
        club.store.set_state(key, kept)
        if round_ends(club, event, outages) != before:
            tell_of_a_later_end(club, event, "holiday", outages)


def _granted_in_game(club: Club, fixture: Fixture) -> Spans:
    """Whether they were asked of the club or of the game itself."""
    with games.game_of(club, fixture, "peek") as game:
        away_until, clocks = DeadlineState.of(game).away_until, SeatClocks.of(game, club.host.schedule_of(game))
    return [(since, until) for since, until, seat in clocks.stoppages if until == away_until.get(seat)]


def _cut_to(seconds: int, spans: Spans) -> list[list[int]]:
    kept = []
    for since, until in spans:
        if length := min(until - since, seconds):
            kept.append([since, since + length])
            seconds -= length
    return kept
