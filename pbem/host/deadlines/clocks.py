"""The time that each seat has used, and what is left in its bank. It is kept in the game's own store.

A seat's clock runs from when its report really went until its orders arrived, less every stoppage.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.host.deadlines.schedule import HOUR, Schedule
from pbem.judge.events import SeatReplaced
from pbem.judge.game import Game

LEAST_BANK = HOUR
"""No turn begins with less: mail takes time too."""


@dataclass
class SeatClocks:
    turn: int = 0
    used: dict[str, int] = field(default_factory=dict)
    """In earlier turns. All spans are in seconds."""
    banks: dict[str, int] = field(default_factory=dict)
    """As this turn began. A seat that is not here has its first."""
    started: dict[str, int] = field(default_factory=dict)
    stopped: dict[str, int] = field(default_factory=dict)
    """When the seat's orders arrived."""
    spent: dict[str, int] = field(default_factory=dict)
    """In this turn, as of `checked`."""
    stoppages: list[list[Any]] = field(default_factory=list)
    """From, until, and the seat whose clock stood; None for all."""
    waiting_since: int | None = None
    """The start of a stoppage that has not ended."""
    checked: int = 0
    last_event: int = 0

    @classmethod
    def of(cls, game: Game, schedule: Schedule) -> "SeatClocks":
        """The stored clocks, carried over to the open turn."""
        store = game.store
        with store.reading():
            clocks, last = cls(**store.state("clocks", {})), game.position().last
            events = store.events.after(clocks.last_event, (SeatReplaced,))
            clocks.last_event = store.events.last_id()
        if clocks.turn != last.turn + 1:
            clocks._carry_over(schedule, last.turn + 1, last.time)
        for event in events:
            if isinstance(event, SeatReplaced) and event.new_holder:
                for by_seat in (clocks.used, clocks.banks, clocks.started, clocks.stopped, clocks.spent):
                    by_seat.pop(event.seat, None)
                clocks.end_holiday(event.seat, event.entry["time"])
        return clocks

    def save(self, game: Game) -> None:
        game.store.set_folded_state("clocks", vars(self))

    def total(self, seat: str) -> int:
        return self.used.get(seat, 0) + self.spent.get(seat, 0)

    def left(self, seat: str, schedule: Schedule) -> int | None:
        """None if the game has no bank."""
        return schedule.bank and max(0, self.banks.get(seat, schedule.bank) - self.spent.get(seat, 0))

    def stand_still(self, since: int, until: int, seat: str | None = None) -> None:
        if since < until and [since, until, seat] not in self.stoppages:
            self.stoppages.append([since, until, seat])

    def end_holiday(self, seat: str, now: int) -> None:
        self.stoppages = [[since, min(until, now) if of == seat else until, of] for since, until, of in self.stoppages]

    def count(self, seat: str, now: int) -> None:
        since, until = self.started.get(seat, now), min(self.stopped.get(seat, now), self.waiting_since or now)
        stood = sum(max(0, min(end, until) - start) for start, end in merged(self._stoppages_of(seat), since))
        self.spent[seat] = max(0, until - since - stood)

    def runs_out(self, seat: str, bank: int, now: int) -> int:
        """When its bank will be empty. If its clock has not started, as if it did now."""
        return due_after(self.started.get(seat, now), self.banks.get(seat, bank), self._stoppages_of(seat))

    def _stoppages_of(self, seat: str) -> list[Sequence[int]]:
        return [(since, until) for since, until, of in self.stoppages if of in (None, seat)]

    def _carry_over(self, schedule: Schedule, turn: int, opened: int) -> None:
        for seat, spent in self.spent.items():
            if (left := self.left(seat, schedule)) is not None:
                topped_up = left + schedule.increment
                self.banks[seat] = max(LEAST_BANK, min(topped_up, schedule.bank_cap or topped_up))
            self.used[seat] = self.used.get(seat, 0) + spent
        self.turn, self.started, self.stopped, self.spent, self.waiting_since = turn, {}, {}, {}, None
        self.stoppages = [each for each in self.stoppages if each[1] > opened]


def due_after(start: int, span: int, stoppages: Iterable[Sequence[int]]) -> int:
    """When so much time will have run since `start`, not counting the stoppages."""
    due = start + span
    for since, until in merged(stoppages, start):
        due += until - since if since < due else 0
    return due


def merged(stoppages: Iterable[Sequence[int]], start: int) -> list[tuple[int, int]]:
    """In order, from `start` on, and with no overlap."""
    result = []
    for since, until in sorted(map(tuple, stoppages)):
        if until > (since := max(since, start)):
            result.append((since, start := until))
    return result
