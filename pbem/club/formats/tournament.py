"""What every format works from, and what it gives."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pbem.club.entries import Decision, Scoring


class Meeting(NamedTuple):
    first: str
    """Who played the scenario's first side."""
    second: str
    decision: Decision | None
    """None until there is a result."""

    @property
    def winner(self) -> str | None:
        return self.decision.winner if self.decision else None


class PlayedRound(NamedTuple):
    meetings: list[Meeting]
    byes: list[str]


class Pairings(NamedTuple):
    tables: list[tuple[str, str]]
    """Unless they bid, the first of a pair plays the scenario's first side."""
    byes: list[str]


class Placing(NamedTuple):
    member: str
    points: int
    tie_break: int | None = None


@dataclass(frozen=True)
class Tournament:
    seeds: list[str]
    """Every entrant, the best first."""
    withdrawn: Set[str]
    rounds: list[PlayedRound]
    scoring: Scoring
    length: int
    """The rounds of a Swiss or a ladder; the cycles of a round robin."""
    alternates: bool = True
    """False if the players bid for sides."""

    @cached_property
    def active(self) -> list[str]:
        return [name for name in self.seeds if name not in self.withdrawn]

    @cached_property
    def byes(self) -> Counter[str]:
        return Counter(name for played in self.rounds for name in played.byes)

    @cached_property
    def points(self) -> dict[str, int]:
        points = {name: self.byes[name] * self.scoring.bye for name in self.seeds}
        for name, _, decision in self.results():
            points[name] += self.scoring.points_for(name, decision)
        return points

    def results(self) -> Iterator[tuple[str, str, Decision]]:
        """Each twice: a player, his opponent, and the decision."""
        for played in self.rounds:
            for first, second, decision in played.meetings:
                if decision:
                    yield from ((first, second, decision), (second, first, decision))

    @cached_property
    def owed_first_side(self) -> dict[str, int]:
        """Above 0 for a player who is due the first side: he has had it less often or, failing that, less lately."""
        balance, last = dict.fromkeys(self.seeds, 0), dict.fromkeys(self.seeds, 0)
        for played in self.rounds if self.alternates else ():
            for first, second, _ in played.meetings:
                balance[first], balance[second] = balance[first] - 2, balance[second] + 2
                last[first], last[second] = -1, 1
        return {name: balance[name] + last[name] for name in self.seeds}

    def with_sides(self, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Where neither is owed it more, the first side goes to the higher of the pair at odd tables."""
        owed = self.owed_first_side
        return [
            (high, low) if (owed[high] - owed[low] or (-1 if index % 2 else 1)) > 0 else (low, high)
            for index, (high, low) in enumerate(pairs)
        ]

    def ranked(self, tie_breaks: dict[str, int]) -> list[Placing]:
        """By points, then the tie-break, then seed."""
        placings = (Placing(name, self.points[name], tie_breaks[name]) for name in self.seeds)
        return sorted(placings, key=lambda each: (-each.points, -tie_breaks[each.member]))
