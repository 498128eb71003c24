"""One game's share of a run. Games are run in parallel, and a fault in one stops no other."""

import time
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from pbem.errors import Refusal
from pbem.host import relay
from pbem.host.alerts import Alert, not_running
from pbem.host.backups import announce_losses, back_up_if_wanted, newer_backup
from pbem.host.clock import latest_time
from pbem.host.deadlines.alerts import turn_alerts
from pbem.host.deadlines.policy import DeadlinePolicy
from pbem.host.deadlines.schedule import HOUR
from pbem.host.deadlines.silence import pay_for_silence
from pbem.host.guard import stop_if_stale
from pbem.host.inbox.handle import RequestHandler
from pbem.host.inbox.queue import Request
from pbem.host.inbox.route import record_failure
from pbem.host.inbox.unread import UnreadMail
from pbem.host.index import AT_ONCE, IndexEntry, Role
from pbem.host.ledger import Ledger
from pbem.host.outbox.enqueue import enqueue_pending
from pbem.host.outbox.pending import has_unread_events, mention_lack_of_deputy
from pbem.host.run import Run, cause_of
from pbem.host.survey import entry_for
from pbem.judge.archive import archive
from pbem.judge.game import Game, open_game
from pbem.judge.house import give_orders
from pbem.judge.resolution import close_turn, resolve_with_beacon
from pbem.judge.status import Status, game_status
from pbem.judge.stopping import impose_stop
from pbem.judge.stops import PARKED, Stop, current_stop
from pbem.protocol import beacon
from pbem.storage.database import StoreError

REQUESTS_A_COMMIT = 20
"""A commit costs as much as a request, but the game is locked until it is made."""


@dataclass(slots=True)
class GameResult:
    log: list[str] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    """The ongoing ones."""


def run_game(run: Run, entry: IndexEntry, opened: Ledger | None = None) -> GameResult:
    """`opened` is the run's ledger, unless this is another process."""
    folder, result = run.host.games / entry.name, GameResult()
    try:
        with (
            nullcontext(opened) if opened else closing(Ledger(run.ledger)) as ledger,
            open_game(folder, "rehearse" if run.dry else "write") as game,
        ):
            with game.store.reading():
                logged = game.store.head()["time"]
            if logged > run.latest:
                run = replace(run, latest=latest_time(ledger, run.now, logged))
            _GameRun(game, entry, run, ledger, result).run()
    except Exception as fault:  # noqa: BLE001 - its index entry is unchanged, so the next run tries again
        result.alerts.append(not_running(folder, cause_of(fault)))
    return result


class _GameRun:
    def __init__(self, game: Game, entry: IndexEntry, run: Run, ledger: Ledger, result: GameResult) -> None:
        self._game, self._entry, self._run, self._ledger, self._result = game, entry, run, ledger, result
        self._policy = DeadlinePolicy(game, run, ledger)
        self._cutoff: int | None = None

    def run(self) -> None:
        game, run, ledger, policy = self._game, self._run, self._ledger, self._policy
        if game.id != self._entry.game:
            raise Refusal("another game took its place during the run")
        if stop := self._stop():
            self._report_stop(stop)
            return
        _ = game.vault  # if it is lost, the GM hears now and not at the next turn
        announce_losses(game, ledger)
        if run.host.file.deputy:
            mention_lack_of_deputy(game)
        if has_unread_events(game):
            back_up_if_wanted(game, run)  # a game that cannot be backed up does not play on
        give_orders(game, run.now)
        self._resolve_with_beacon()
        self._play()
        with game.store.writing():
            turn = policy.update_deadline()
            policy.remind(turn)
        self._result.alerts += turn_alerts(game, turn, run)
        enqueue_pending(game, run, ledger)
        archive_at = self._archive_if_due()
        with game.store.reading():
            self._save_entry("running", AT_ONCE if has_unread_events(game) else archive_at or policy.next_run(turn))

    def _archive_if_due(self) -> int | None:
        """Returns when it will be due, if that is later. A game that the GM took out of the archive stays out."""
        game, run, after = self._game, self._run, self._run.host.file.archive_after
        with game.store.reading():
            if after is None or game.position().outcome is None or game.store.state("archived") is not None:
                return None
            due: int = game.store.head()["time"] + after
        if run.now < due:
            return due
        if not run.dry:
            archive(game, run.now)
        self._log("archive the game")
        return None

    def _stop(self) -> Stop | None:
        game, now = self._game, self._run.now
        with game.store.writing():
            if current_stop(game.store) is None:
                if self._entry.role == "parked":
                    impose_stop(game, PARKED, now)
                else:
                    stop_if_stale(game, self._ledger, now)
            return current_stop(game.store)

    def _report_stop(self, stop: Stop) -> None:
        """A parked game is no failure, and a finished one is mentioned only once."""
        parked = stop.kind == PARKED
        newer = None if parked else newer_backup(self._game, self._run.host)
        cause = stop.cause + (f". There is a newer one: {newer}" if newer else "")
        alert = not_running(self._game.folder, cause, failure=not parked)
        if parked and self._entry.finished:
            self._ledger.alerts.add(Alert(f"{self._game.folder}/parked", alert.text), self._run.now)
        else:
            self._result.alerts.append(alert)
        with self._game.store.reading():
            self._save_entry("held" if parked else "running", None if current_stop(self._game.store) else AT_ONCE)

    def _save_entry(self, role: Role, due_at: int | None) -> None:
        entry = entry_for(self._entry.name, self._game, role, due_at)._replace(alerts=self._result.alerts)
        if entry != self._entry:
            self._ledger.index.save(entry)

    def _play(self) -> None:
        """A turn that is due is closed after the mail that came in time, and before the mail that came late."""
        self._handle_requests(in_time_only=True)
        self._charge_for_silence()
        closed = self._close_turn(may_force=True)
        more_mail = self._handle_requests(in_time_only=False)
        if self._run.dry:  # it closes no turn, so it can foresee only one
            if more_mail and not closed:
                self._close_turn(may_force=False)
        elif closed or more_mail:
            while self._close_turn(may_force=False):
                pass  # such as a turn that awaits only the house

    def _charge_for_silence(self) -> None:
        policy = self._policy
        if policy.schedule.cost != "defaults" and (seats := policy.must_pay(policy.update_deadline())):
            self._log(pay_for_silence(self._game, seats, policy.schedule, self._run.now))

    def _handle_requests(self, *, in_time_only: bool) -> bool:
        """Returns whether there were any."""
        game, ledger, any_handled = self._game, self._ledger, False
        with game.store.reading():
            tokens = {seat: holder.token for seat, holder in game.store.roster.holders().items()}
        requests = ledger.inbox.for_game(game.id, tokens.values())
        if in_time_only:
            requests = takewhile(lambda request: not self._is_late(request), requests)
        while True:
            with game.store.writing():
                handled = {each.key: self._handle(each, tokens) for each in islice(requests, REQUESTS_A_COMMIT)}
            if not handled:
                return any_handled
            with ledger.writing():
                for key, outcome in handled.items():
                    self._settle(key, outcome)
            any_handled = True

    def _handle(self, request: Request, tokens: dict[str, str]) -> str | UnreadMail | None:
        """What was done, or what went wrong; None if an earlier run has dealt with it."""
        game = self._game
        _ = game.ruleset  # if it is missing, the game fails here and the request is kept
        try:
            with game.store.writing(), game.store.savepoint():
                is_new = game.store.first_time(f"read/{request.key}")
                return RequestHandler(game, self._run, request).handle() if is_new else None
        except (StoreError, OSError):
            raise
        except Exception as fault:  # noqa: BLE001 - one bad mail must not block the rest
            token = tokens.get(str((request.document or {}).get("seat")), request.token)
            about = (request.place, cause_of(fault), request.sender, token, self._run.latest)
            return UnreadMail(request.key, "failed", *about)

    def _settle(self, key: str, outcome: str | UnreadMail | None) -> None:
        if isinstance(outcome, UnreadMail):
            record_failure(self._ledger, outcome)
            self._ledger.inbox.remove(key, None)
            return
        if outcome:
            self._log(outcome)
        self._ledger.inbox.remove(key, outcome or "deal with it, in a run that was cut off")

    def _is_late(self, request: Request) -> bool:
        """A run only ever moves a deadline later, so mail that meets the last one that it saw is in time."""
        if self._cutoff is None or request.arrived > self._cutoff:
            self._cutoff = self._policy.cutoff(self._policy.update_deadline())
        return self._cutoff is not None and request.arrived > self._cutoff

    def _close_turn(self, *, may_force: bool) -> bool:
        """Returns whether it closed one."""
        game, policy = self._game, self._policy
        closing_with: list[Status] = []

        def is_ready() -> bool:
            turn = policy.update_deadline()
            if policy.may_close(turn) and (may_force or not turn.status.missing) and not policy.must_pay(turn):
                closing_with.append(turn.status)
            return bool(closing_with)

        if self._run.dry:  # it must roll no dice, or the GM could preview them
            is_ready()
        else:
            # Not the run's own time: a beacon round must be ten minutes after the real close.
            close_turn(game, game_status(game).turn + 1, int(time.time()), force=True, only_if=is_ready)
        for status in closing_with:
            defaults = f", with defaults for {', '.join(status.missing)}" if status.missing else ""
            verb = "close" if game.genesis.beacon else "resolve"
            self._log(f"{verb} turn {status.turn + 1}{defaults}, and mail every seat")
        return bool(closing_with)

    def _resolve_with_beacon(self) -> None:
        game, run = self._game, self._run
        close = game_status(game).position.close if game.genesis.beacon else None
        if close is None or close.beacon_round is None or run.now < beacon.due(close.beacon_round):
            return
        if not run.dry:
            try:
                signature = relay.fetch(close.beacon_round, run.host.relays)
            except Refusal as refusal:
                text = f"{game.folder}: {refusal}"
                self._result.alerts.append(Alert(f"{game.folder}/beacon", text, HOUR, failure=True))
                return
            resolve_with_beacon(game, close.turn, signature, int(time.time()))
        self._log(f"resolve turn {close.turn} with the beacon")

    def _log(self, action: str) -> None:
        self._result.log.append(f"{self._game.folder}: {'would ' if self._run.dry else ''}{action}")
