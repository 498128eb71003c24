"""Bot games through the referee: real rules, dice and views, with no signatures or commitments."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from pbem.errors import Refusal
from pbem.lab.chance import QuickRandom
from pbem.lab.counts import Counts
from pbem.parallel.processes import ParallelMap
from pbem.protocol.dice import TurnDice
from pbem.reading.names import find_name, nearest_names
from pbem.referee.turn import Referee
from pbem.rules.interface import TIME_LIMIT, Bot, Outcome, Scenario, Toll, Tolled
from pbem.rules.registry import find_ruleset
from pbem.rules.styles import USUAL_STYLE, style_named

MOST_BATCHES = 500
"""Enough to keep a cluster busy and a progress bar moving, and few enough to cost nothing to hand out."""


@dataclass(frozen=True, slots=True)
class Trial:
    """All that a worker needs, even on another machine."""

    ruleset: str
    version: int
    scenario: Scenario
    styles: dict[str, str]
    """By seat."""
    seed: int

    @classmethod
    def of(cls, referee: Referee, bots: Iterable[tuple[str, str]], seed: int) -> "Trial":
        return cls(referee.ruleset.name, referee.ruleset.version, referee.scenario, _styles(referee, bots), seed)

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(seat["side"] for seat in self.scenario["seats"]))


def simulate(
    trial: Trial, games: int, parallel_map: ParallelMap, on_played: Callable[[int], None] = lambda games: None
) -> Counts:
    """A game depends on the seed and its own number alone, so it does not matter who plays it, or when."""
    size = -(-games // MOST_BATCHES)
    counts = Counts()
    for batch in parallel_map(
        partial(play, trial), [range(games)[start : start + size] for start in range(0, games, size)]
    ):
        counts.add(batch)
        on_played(batch.games)
    return counts


def play(trial: Trial, numbers: range) -> Counts:
    referee, counts = Referee(find_ruleset(trial.ruleset, trial.version), trial.scenario), Counts()
    bots = {seat: referee.ruleset.bots[style] for seat, style in trial.styles.items()}
    for number in numbers:
        try:
            counts.add_game(*play_out(referee, bots, f"{trial.seed}/{number}"), trial.sides)
        except Exception as fault:
            game = f"game {number + 1} of seed {trial.seed}"
            raise Refusal(f"the {trial.ruleset} rules or their bots failed in {game}: {fault!r}") from fault
    return counts


def play_out(referee: Referee, bots: Mapping[str, Bot], seed: str) -> tuple[Outcome, list[Toll]]:
    """One game, with a bot for each seat."""
    ruleset = referee.ruleset
    turn_stats = ruleset.toll if isinstance(ruleset, Tolled) else None
    chances = {seat: QuickRandom(f"{seed}/{seat}") for seat in bots}
    table, stats = referee.set_up(), list[Toll]()
    while table.outcome is None and len(stats) < referee.scenario["max_turns"]:
        files = {seat: {"orders": bots[seat](table.views[seat], chances[seat])} for seat in table.awaiting}
        keys = hashlib.sha512(f"{seed}/{len(stats) + 1}".encode()).digest()
        before, table = table, referee.play(table, files, TurnDice(keys[:32], keys[32:]))
        stats.append(turn_stats(before.state, table.events, table.state) if turn_stats else Toll(len(files)))
    return table.outcome or {"winners": [], "reason": TIME_LIMIT}, stats


def seats_named(typed: str, referee: Referee) -> list[str]:
    """A side's name stands for all its seats."""
    side_of = referee.side_of
    names = [*side_of, *side_of.values()]
    name = find_name(typed, names)
    if name is None:
        raise Refusal(f"there is no seat {typed!r}; try {', '.join(nearest_names(typed, names))}")
    return [name] if name in side_of else [seat for seat, side in side_of.items() if side == name]


def _styles(referee: Referee, bots: Iterable[tuple[str, str]]) -> dict[str, str]:
    styles = dict.fromkeys(referee.side_of, style_named(USUAL_STYLE, referee.ruleset))
    for typed, wanted in bots:
        styles |= dict.fromkeys(seats_named(typed, referee), style_named(wanted, referee.ruleset))
    return styles
