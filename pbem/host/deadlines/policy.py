"""When a turn falls due, when it must wait, who is reminded, and when the game next needs a run."""

from pbem.host.deadlines.clocks import SeatClocks
from pbem.host.deadlines.schedule import MINUTE
from pbem.host.deadlines.state import BY_SILENCE, BY_THE_GM, SILENT_TURNS
from pbem.host.deadlines.timing import update_clocks
from pbem.host.deadlines.turn import TurnState, turn_state
from pbem.host.index import AT_ONCE
from pbem.host.ledger import Ledger
from pbem.host.outbox.pending import request_mail
from pbem.host.run import Run
from pbem.judge.game import Game
from pbem.judge.operation import operation
from pbem.protocol import beacon

MAIL_TIME = 10 * MINUTE
"""What a run may take from setting a deadline to sending it, and not be short of notice."""


class DeadlinePolicy:
    def __init__(self, game: Game, run: Run, ledger: Ledger) -> None:
        self._game, self._run, self._ledger = game, run, ledger
        self.schedule = run.host.schedule_of(game)

    def update_deadline(self) -> TurnState:
        """Gives the open turn the deadline that it should have by now. It is idempotent."""
        game = self._game
        with operation(game, self._run.now) as op:
            with self._ledger.reading():
                turn = turn_state(game, self._ledger, self._run.latest, self.schedule.notice)
            if not turn.is_open:
                return turn
            state = turn.state
            self._act_on_silence(turn)
            settings = (self.schedule.time_zone, self._run.host.file.address)
            settings_changed = (state.time_zone, state.reply_to) != settings
            state.time_zone, state.reply_to = settings
            state.notice = self.schedule.notice
            clocks = update_clocks(game, turn, self.schedule, self._ledger, self._run.now)
            deadline, cause, seats = self._deadline(turn, clocks)
            clocks.save(game)
            state.voided = []
            state.held = turn.held_by if deadline == state.deadline and self.is_blocked(turn) else None
            state.announced = deadline or state.announced
            if deadline != state.deadline:
                state.excused += seats if cause == "late" else []
                state.move(op, deadline, cause, seats, only_to=turn.status.missing if cause == "bank" else None)
                if cause == "down":
                    self._tell_gm(
                        f"the host was down, its clock jumped or the game was held, so {', '.join(seats)} got no "
                        f"default orders for turn {state.turn}. The seats are told that the deadline is now "
                        f"{state.in_words}."
                    )
            elif settings_changed:
                state.publish(game)
            else:
                state.save(game)
        return turn

    def cutoff(self, turn: TurnState) -> int | None:
        """Mail that arrived after this is late."""
        return None if turn.state.deadline is None else turn.state.deadline + self.schedule.grace

    def is_due(self, turn: TurnState) -> bool:
        return (cutoff := self.cutoff(turn)) is not None and self._run.now >= cutoff

    def may_close(self, turn: TurnState) -> bool:
        if not (self._run.fetched and turn.is_open) or turn.state.deadline is None:
            return False
        if turn.status.missing:
            return self.is_due(turn) and not turn.is_held
        return (self.is_due(turn) or not turn.waits_for_deadline) and not turn.unread

    def must_pay(self, turn: TurnState) -> list[str]:
        """The seats whose silence now costs them more than default orders."""
        schedule, state = self.schedule, turn.state
        if schedule.cost == "defaults" or state.deadline is None or not self.may_close(turn):
            return []
        if not schedule.bank:
            return [seat for seat in turn.notices if state.missed.get(seat, 0) + 1 >= schedule.silent_turns]
        clocks, last = SeatClocks.of(self._game, schedule), state.deadline + MAIL_TIME
        return [seat for seat in turn.notices if clocks.runs_out(seat, schedule.bank, self._run.latest) <= last]

    def is_blocked(self, turn: TurnState) -> bool:
        """Whether it would close now, if nothing held it."""
        if turn.status.missing:
            return self.is_due(turn) and turn.is_held
        return turn.is_open and bool(turn.unread)

    def remind(self, turn: TurnState) -> None:
        """Of the reminders that have fallen due since a seat had its report, only the latest is sent."""
        state, now = turn.state, self._run.now
        if not (self._run.fetched and turn.is_open) or state.deadline is None or now >= state.deadline:
            return
        due = max((at for span in self.schedule.reminders if (at := state.deadline - span) <= now), default=0)
        for seat, notice in turn.notices.items():
            if notice.reported_at is not None and due > max(notice.reported_at, state.set_at):
                key = f"{state.turn}/{due}"
                request_mail(self._game, "reminder", seat, key, turn=state.turn, deadline=state.in_words)

    def next_run(self, turn: TurnState) -> int | None:
        """The earliest time at which anything here could change, if no mail comes and no command is run."""
        position, deadline = turn.status.position, turn.state.deadline
        if position.outcome:
            return None
        if position.close:
            return beacon.due(position.close.beacon_round or 0)
        if not self._run.fetched or turn.unread or self.may_close(turn):
            return AT_ONCE
        if deadline is None:
            return None
        times = [at for span in self.schedule.reminders if (at := deadline - span) > self._run.now]
        if self._ledger.outbox.queued(self._game.id) and not self.schedule.bank:
            times.append(self._last_time_for_mail(deadline))
        return min([deadline + self.schedule.grace, *times])

    def _act_on_silence(self, turn: TurnState) -> None:
        state = turn.state
        if state.silent_turns >= SILENT_TURNS and any(not turn.holders[seat].bot for seat in turn.status.files):
            state.silent_turns = 0
        if state.paused != BY_THE_GM:
            is_deserted = state.silent_turns >= SILENT_TURNS and self.schedule.cost == "defaults"
            state.paused = BY_SILENCE if is_deserted else None
        if state.absent and state.paused != BY_SILENCE:
            self._tell_gm(
                f"{', '.join(state.absent)} missed {SILENT_TURNS} turns in a row. "
                "`pbem replace` gives a seat to another player (--invite) or to the house (--bot)."
            )
        state.absent = []

    def _deadline(self, turn: TurnState, clocks: SeatClocks) -> tuple[int | None, str, list[str]]:
        """The deadline, its cause, and the seats for whose sake it is. Here it only ever moves later."""
        state, schedule, now, status = turn.state, self.schedule, self._run.now, turn.status
        if state.paused or status.position.invited:
            return None, "paused" if state.paused else "invited", status.position.invited
        if schedule.bank:
            return self._bank_deadline(turn, clocks, schedule.bank)
        fresh = schedule.with_notice_from(self._run.latest)
        claims: list[tuple[int, str, list[str]]] = [(state.deadline or max(fresh, state.promised), "set", [])]
        if state.deadline:  # an extension that was taken back is mailed only now
            claims.append((state.with_notice(state.deadline, self._run.latest - MAIL_TIME), "corrected", []))
        for seat, notice in turn.notices.items():
            if seat in state.voided and self._run.latest > self._last_time_for_mail(claims[0][0]):
                claims.append((fresh, "voided", [seat]))
            if (until := state.away_until.get(seat, 0)) > claims[0][0]:
                claims.append((schedule.first_from(until), "away", [seat]))
            if state.deadline and notice.last_needed_at > max(state.set_at, self._last_time_for_mail(state.deadline)):
                claims.append((schedule.with_notice_from(notice.last_needed_at), "late", [seat]))
        if state.deadline and status.missing and self._run.fetched:
            overdue = now - state.deadline - schedule.grace > self._run.host.file.down_after
            looming = self._run.after_a_gap and now > state.deadline - schedule.notice // 2
            if (overdue or looming) and not turn.is_held:
                claims.append((fresh, "down", status.missing))
        deadline, cause, _ = max(claims, key=lambda claim: claim[0])
        return deadline, cause, [seat for claim in claims if claim[:2] == (deadline, cause) for seat in claim[2]]

    def _bank_deadline(self, turn: TurnState, clocks: SeatClocks, bank: int) -> tuple[int, str, list[str]]:
        """When the first bank runs out; or the last, if that only costs default orders."""
        state, run = turn.state, self._run
        if state.deadline and (turn.is_held or not turn.notices):
            return state.deadline, "set", []

        def due() -> int:
            each = [clocks.runs_out(seat, bank, run.latest) for seat in turn.notices] or [run.latest + bank]
            return (max if self.schedule.cost == "defaults" else min)(each)

        if state.deadline and run.now - max(due(), state.deadline) - self.schedule.grace > run.host.file.down_after:
            # The host ran, but this game could not be run.
            clocks.stand_still(SeatClocks.of(self._game, self.schedule).checked, run.now)
        deadline = -(-due() // MINUTE) * MINUTE
        if state.deadline is None:
            return max(deadline, 0 if state.unextended is None else state.promised), "set", []
        return deadline if deadline > state.deadline + MAIL_TIME else state.deadline, "bank", []

    def _last_time_for_mail(self, deadline: int) -> int:
        """Mail that is sent after this leaves a seat less than its notice."""
        return deadline - self.schedule.notice + MAIL_TIME

    def _tell_gm(self, text: str) -> None:
        request_mail(self._game, "gm", text=text)
