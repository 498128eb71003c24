"""A game's deadline, pause, holidays and count of missed turns. They are kept in the game's own store."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import time, timedelta

from pbem.errors import Refusal
from pbem.host.deadlines.events import DeadlineMoved
from pbem.host.deadlines.schedule import DAY, HOUR, Schedule, day_of, instant_of, read_coming_date
from pbem.judge.events import AddressChanged, GameEvent, SeatReplaced, TurnClosed
from pbem.judge.game import Game
from pbem.judge.operation import Operation
from pbem.judge.recording import reissue_reports
from pbem.reports.times import in_words
from pbem.reports.words import counted

BY_THE_GM, BY_SILENCE = "gm", "silence"
SILENT_TURNS = 3
"""After so many in a row with no orders from anyone, the game pauses. After so many from one seat, the GM is told."""


@dataclass
class DeadlineState:
    turn: int = 0
    """The turn whose orders the deadline is for."""
    deadline: int | None = None
    set_at: int = 0
    promised: int = 0
    """The latest deadline that was set for this turn. It still holds after a pause."""
    announced: int = 0
    """The deadline that a run has had mailed. It differs from `promised` while a command's change is not yet told."""
    unextended: int | None = None
    """If the GM has extended this turn's deadline, what it was before; 0 if there was none."""
    held: str | None = None
    """Why the last run did not close the turn when it would otherwise have."""
    notice: int = 0
    """The schedule's, as of the last run."""
    voided: list[str] = field(default_factory=list)
    """The seats whose orders a change of key has voided, and which are yet to be given fresh notice."""
    excused: list[str] = field(default_factory=list)
    """The seats for whose slow mail this turn's deadline has already moved."""
    superseded: dict[str, str] = field(default_factory=dict)
    """By seat, the digest of orders that stand only because newer ones were lost with a backup."""
    time_zone: str = "UTC"
    reply_to: str | None = None
    paused: str | None = None
    """`BY_THE_GM` or `BY_SILENCE`."""
    silent_turns: int = 0
    """Turns in a row in which no person gave orders."""
    missed: dict[str, int] = field(default_factory=dict)
    """Turns in a row that each seat has missed."""
    absent: list[str] = field(default_factory=list)
    """The seats that have missed `SILENT_TURNS`, of which the GM has yet to be told."""
    away_until: dict[str, int] = field(default_factory=dict)
    paid_until: dict[str, int] = field(default_factory=dict)
    """The end of the last day of holiday that has been charged, even if the seat came back sooner."""
    holiday_taken: dict[str, int] = field(default_factory=dict)
    """In days."""
    last_event: int = 0
    """The id of the last event that has been applied."""

    @classmethod
    def of(cls, game: Game) -> "DeadlineState":
        """The stored state, brought up to date with whatever any command has done since."""
        store = game.store
        with store.reading():
            state, position = cls(**store.state("deadline", {})), game.position()
            for event in store.events.after(state.last_event, (TurnClosed, SeatReplaced, AddressChanged)):
                state._apply(event)
            state.last_event = store.events.last_id()
        if state.turn != position.last.turn + 1 or position.outcome:
            state.turn, state.deadline, state.reply_to = position.last.turn + 1, None, None
            state.promised, state.announced, state.unextended, state.held = 0, 0, None, None
            state.excused, state.voided, state.superseded = [], [], {}
        return state

    def save(self, game: Game) -> None:
        game.store.set_folded_state("deadline", vars(self))

    def publish(self, game: Game) -> None:
        """Saves, and signs the last reports again with this deadline, time zone and address."""
        fields = {"deadline": self.deadline, "time_zone": self.time_zone, "reply_to": self.reply_to}
        reissue_reports(game, self.turn - 1, fields)
        self.save(game)

    def move(
        self,
        op: Operation,
        deadline: int | None,
        cause: str,
        because_of: Sequence[str] = (),
        only_to: Sequence[str] | None = None,
    ) -> None:
        if self.set_at > op.now + HOUR:  # a promise made while the system clock ran ahead is void
            self.promised = self.announced = 0
        self.deadline, self.set_at, self.promised = deadline, op.now, max(self.promised, deadline or 0)
        self.held = None
        self.publish(op.game)
        seated = [name for name, seat in op.game.position().seats.items() if seat.key]
        seated = [name for name in seated if only_to is None or name in only_to]
        key = secrets.token_hex(8)
        op.record(DeadlineMoved(self.turn, deadline, self.time_zone, cause, list(because_of), seated, op.now, key))

    @property
    def in_words(self) -> str | None:
        return None if self.deadline is None else in_words(self.deadline, self.time_zone)

    def with_notice(self, deadline: int, now: int) -> int:
        """Where that is earlier than the seats were told, they get their full notice, up to the next whole hour."""
        if deadline >= min(self.announced, now + self.notice):
            return deadline
        return min(self.announced, -(-(now + self.notice) // HOUR) * HOUR)

    def take_holiday(self, seat: str, last_day: str, schedule: Schedule, now: int) -> None:
        """The days are used up at once, and are not given back if the holiday is cut short. None is charged twice."""
        today = day_of(now, schedule.time_zone)
        day = read_coming_date(last_day, today)
        if day < today:
            raise Refusal(f"{day} is past")
        paid = max(self.away_until.get(seat, 0), self.paid_until.get(seat, 0))
        covered = max(today, day_of(paid, schedule.time_zone))
        asked, left = max(0, (day - covered).days + 1), self.holiday_left(seat, schedule)
        if asked > left:
            raise Refusal(f"that takes {counted(asked, 'day')}, and you have {left} left; the GM can extend a deadline")
        self.away_until[seat] = instant_of(day + timedelta(1), time(), schedule.time_zone)
        self.paid_until[seat] = max(paid, self.away_until[seat])
        self.holiday_taken[seat] = self.holiday_taken.get(seat, 0) + asked

    def holiday_left(self, seat: str, schedule: Schedule) -> int:
        return max(0, schedule.holidays // DAY - self.holiday_taken.get(seat, 0))

    def _apply(self, event: GameEvent) -> None:
        match event:
            case TurnClosed(ordered=ordered, defaulted=defaulted):
                self.silent_turns = 0 if ordered else self.silent_turns + bool(defaulted)
                self.missed |= dict.fromkeys(ordered, 0) | {seat: self.missed.get(seat, 0) + 1 for seat in defaulted}
                self.absent += [seat for seat in defaulted if self.missed[seat] == SILENT_TURNS]
            case SeatReplaced(seat=seat, new_holder=new_holder, voided=voided):
                personal = (self.missed, self.away_until, self.paid_until, self.holiday_taken)
                for by_seat in personal if new_holder else ():
                    by_seat.pop(seat, None)
                self.voided += [seat] if voided else []
                self.excused = [each for each in self.excused if each != seat]
            case AddressChanged(seat=seat):
                self.excused = [each for each in self.excused if each != seat]
        self.absent = [seat for seat in self.absent if self.missed.get(seat)]
