"""A run of the host: fetch mail, run the games that need it, send mail, and tell the GM what needs him.

Each step is durable and idempotent: it commits its output before its input is deleted, and ignores duplicates. So a
run can be killed at any instant. The worst that follows is one mail sent twice, under one Message-ID.
"""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from pbem.errors import Refusal
from pbem.host.alerts import Alert, not_running
from pbem.host.clock import latest_time, record_outage, report_a_step_back
from pbem.host.deadlines.schedule import DAY, HOUR
from pbem.host.inbox.route import EXPOSED, Router
from pbem.host.inbox.strays import answer_strays
from pbem.host.inbox.unread import FETCH_HELD
from pbem.host.ledger import Ledger, scratch_ledger
from pbem.host.outbox.compose import plain_letter
from pbem.host.outbox.enqueue import enqueue
from pbem.host.outbox.queue import QueuedMail
from pbem.host.outbox.send import send
from pbem.host.ownership import claim_games
from pbem.host.run import ClubPart, Run, cause_of
from pbem.host.run_game import run_game
from pbem.host.settings import Host
from pbem.host.survey import FoundGames, update_index
from pbem.mail.accounts import MailError
from pbem.parallel.processes import parallel_map
from pbem.reports.times import in_words

REPEAT_ALERTS_AFTER = 7 * DAY

ClubMaker = Callable[[Run, Ledger, Callable[[str], None], ExitStack], ClubPart]


class Busy(Refusal):
    """Another run is at work, and will do all that this one would."""


@dataclass(slots=True)
class RunResult:
    ongoing: list[Alert] = field(default_factory=list)
    """All the ongoing alerts, whether or not the GM knows of them."""
    news: list[Alert] = field(default_factory=list)
    """The alerts that the GM is due to hear of."""
    mailed: bool = False
    """Whether the news has gone to him in a digest."""


def nightly(
    host: Host,
    log: Callable[[str], None],
    *,
    dry: bool = False,
    jobs: int | None = None,
    patience: int = 0,
    club: ClubMaker | None = None,
) -> RunResult:
    """`log` is called with each thing that is done. A dry run works on a copy of the ledger."""
    claim_games(host, dry=dry)
    with (
        scratch_ledger(host.ledger) if dry else locked(host, patience) as path,
        closing(Ledger(path)) as ledger,
        ExitStack() as stack,
    ):
        ledger.migrate()
        now = int(time.time())
        facts = Run(host, path, now, dry, latest_time(ledger, now), has_club=club is not None)
        run = _HostRun(facts, ledger, log, club(facts, ledger, log, stack) if club else None)
        run.fetch()
        run.run_club_and_games(jobs)
        return run.send()


@contextmanager
def locked(host: Host, patience: int = 0) -> Iterator[Path]:
    """Holds the host's lock, waiting so many seconds for it, and gives the ledger's path."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(host.lock, timeout=patience))
        except Timeout:
            raise Busy(f"another run of {host.path} is at work") from None
        yield host.ledger


class _HostRun:
    def __init__(self, run: Run, ledger: Ledger, log: Callable[[str], None], club: ClubPart | None) -> None:
        self._run, self._ledger, self._log, self._club = run, ledger, log, club
        self._alerts: list[Alert] = []

    def fetch(self) -> None:
        run, ledger = self._run, self._ledger
        last, router = ledger.recall("run"), Router(run, ledger, self._club)
        gap = None if last is None else run.now - int(last)
        failed_at = int(ledger.recall(FETCH_HELD) or 0)
        try:
            run.host.source().fetch(router, touch=not run.dry)
        except MailError as fault:
            text = f"Mail cannot be fetched, so no turn is closed: {fault}"
            self._alerts.append(Alert("host/fetch", text, HOUR if gap is not None and gap < HOUR else 0, True))
            ledger.remember(FETCH_HELD, str(run.now))
        else:
            if last and (run.now - int(last) > run.host.file.down_after or failed_at > int(last)):
                record_outage(ledger, int(last), run.now)
            if ledger.unread.keep_only([mail.id for mail in router.missed]):
                ledger.remember(FETCH_HELD, str(run.now))
            report_a_step_back(run.host, ledger, int(last or 0), run.now)
            run = replace(run, fetched=True, after_a_gap=gap is None or gap > run.host.file.down_after)
        self._alerts += ledger.unread.alerts()
        latest = latest_time(ledger, run.now, router.newest_arrival)
        self._run = replace(run, latest=latest, exposed_keys=frozenset(ledger.recall_all(EXPOSED)))

    def run_club_and_games(self, jobs: int | None) -> None:
        """Games that the club makes from the results of the first pass get their first reports in the same run."""
        if self._club is None:
            self.run_games(jobs)
            return
        earlier = list(self._alerts)
        self._club.step(self._run, games_have_run=False)
        self.run_games(jobs)
        step = self._club.step(self._run, games_have_run=True)
        if step.touched_games and not self._run.dry:
            self._alerts, self._run = earlier, replace(self._run, after_a_gap=False)
            self.run_games(jobs)
        self._alerts += step.alerts

    def run_games(self, jobs: int | None) -> None:
        """Opens a game only if it has mail, is due, or its files have changed."""
        run, ledger = self._run, self._ledger
        try:
            self._wake_all_if_needed()
            survey = update_index(run.host, ledger, run.now)
            # Strays come first, because the refusal of a player's mail can hold his turn.
            self._alerts += [*self._alerts_of(survey), *answer_strays(run, ledger, survey)]
            addressees, due = ledger.inbox.addressees(), []
            for entry in survey.games:
                has_mail = entry.game in addressees or not addressees.isdisjoint(entry.tokens)
                if has_mail or (entry.due_at is not None and entry.due_at <= run.now):
                    due.append(entry)
                else:
                    self._alerts += entry.alerts
            work = partial(run_game, run, opened=ledger if 1 in (jobs, len(due)) else None)
            for entry, result in zip(due, parallel_map(work, due, jobs), strict=True):
                for line in result.log:
                    self._log(line)
                self._alerts += result.alerts
                queued = ledger.outbox.queued(entry.game)
                if any(mail.kind == "closing" for mail in queued):
                    send(run, ledger, queued, self._log)  # it cannot wait. A failure recurs, and is reported, later
        except (Refusal, OSError) as fault:
            self._alerts.append(Alert("host/games", f"The games cannot be run: {cause_of(fault)}", failure=True))
            return
        if run.fetched:
            ledger.remember("run", str(run.now))

    def send(self) -> RunResult:
        ledger, gm = self._ledger, self._run.host.file.gm
        run = replace(self._run, latest=latest_time(ledger, self._run.now))
        self._alerts += send(run, ledger, ledger.outbox.queued(), self._log)
        waiting = {mail.game for mail in ledger.outbox.queued()}  # None is among them if an answer names no game
        self._alerts = [each for each in self._alerts if not each.until_sent or waiting & {each.until_sent, None}]
        with ledger.writing():
            ledger.alerts.set_ongoing(self._alerts, run.now)
            result = RunResult(self._alerts, ledger.alerts.take_due(run.now, REPEAT_ALERTS_AFTER))
            if not (result.news and gm):
                return result
            known, digest = {alert.key for alert in self._alerts}, QueuedMail(secrets.token_hex(12), gm, "digest")
            enqueue(
                run,
                ledger,
                digest,
                partial(
                    plain_letter,
                    run.host,
                    "digest",
                    alerts=result.news,
                    time=in_words(run.now, run.host.schedule("").time_zone),
                ),
            )
        result.ongoing += [each for each in send(run, ledger, [digest], self._log) if each.key not in known]
        result.mailed = ledger.outbox.was_sent(digest)
        return result

    def _wake_all_if_needed(self) -> None:
        """An outage may affect any deadline. So may a change to the host file, which may also mend a refusal."""
        host, ledger = self._run.host, self._ledger
        settings = hashlib.sha256(ascii((str(host.games), host.file)).encode()).hexdigest()
        with ledger.writing():
            if ledger.recall("settings") != settings:
                ledger.index.wake_all(finished_too=host.file.archive_after is not None)
                ledger.outbox.retry_all()
                ledger.remember("settings", settings)
            elif self._run.after_a_gap:
                ledger.index.wake_all()

    def _alerts_of(self, survey: FoundGames) -> Iterator[Alert]:
        host = self._run.host
        for name, cause in survey.unusable.items():
            yield not_running(host.games / name, cause)
        for name, original in survey.copies.items():
            if original not in survey.unusable:
                copy = host.games / name
                text = f"{copy} holds the same game as {host.games / original}, and is not run."
                yield Alert(f"{copy}/copy", f"{text} Move it out of the games folder.")
        for table in sorted(host.unmatched_tables(survey.names)):
            text = f"{host.path} has deadlines for [game.{table}], and there is no game folder of that name."
            yield Alert(f"host/table/{table}", text)
