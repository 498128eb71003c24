"""The club's part in a run of the host: its mail, its members' chores, and its events."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from pbem.club import chores, inbox, members, openings
from pbem.club.club import SEEN, Club, open_club
from pbem.club.director import Director
from pbem.club.outbox import send_task
from pbem.errors import Refusal
from pbem.host.alerts import Alert
from pbem.host.deadlines.schedule import DAY, HOUR
from pbem.host.inbox.queue import Request
from pbem.host.ledger import Ledger
from pbem.host.run import ClubStep, Run, cause_of
from pbem.mail.parts import Mail
from pbem.storage.database import fingerprint

BACKED_UP = "club backup"


class ClubRun:
    """The `host.run.ClubPart` of one run."""

    def __init__(self, run: Run, ledger: Ledger, log: Callable[[str], None], stack: ExitStack) -> None:
        self._run, self._ledger, self._stack = run, ledger, stack
        self._log = (lambda line: log(line.replace(": ", ": would ", 1))) if run.dry else log
        self._opened: Club | None = None

    def requests_in(self, mail: Mail, base: Request) -> list[Request]:
        found = inbox.documents_in(mail, base)
        with suppress(Refusal, OSError):  # a store that cannot be opened is reported by `step`
            return found or inbox.commands_in(self._club(), mail, base)
        return found

    def step(self, run: Run, *, games_have_run: bool) -> ClubStep:
        alerts: list[Alert] = []
        try:
            club = self._club()
            inbox.handle_requests(club, run, self._ledger, self._log)
            director = Director(club, run, self._ledger, self._log, games_have_run=games_have_run)
            director.adopt_games()
            touched = self._do_chores(club, run, [])  # one that fails is tried again below, and reported then
            director.move_on()
            touched |= self._do_chores(club, run, alerts)
            with club.operation(run.now):
                members.forget_lapsed(club, run.now)
                openings.forget_expired(club, run.now)
                club.store.forget_acts(run.now - 366 * DAY)
            self._back_up(club, run)
            self._send(club, run, alerts)
        except Exception as fault:  # noqa: BLE001 - the games go on without the club, and its mail is kept
            return ClubStep(
                [Alert("club", f"The club is stopped, and its games go on: {cause_of(fault)}", failure=True)], False
            )
        return ClubStep(alerts + director.alerts, touched or director.touched_games)

    def _club(self) -> Club:
        if self._opened is None:
            run = self._run
            self._opened = self._stack.enter_context(open_club(run.host, "rehearse" if run.dry else "write", run.now))
        return self._opened

    def _do_chores(self, club: Club, run: Run, alerts: list[Alert]) -> bool:
        """Returns whether it did any. A member's are done in order."""
        done, stuck = False, set()
        for id_, task in () if run.dry else club.store.tasks():
            if task.kind in chores.KINDS and (task.member not in stuck or task.kind == "erase"):
                stuck.add(task.member)
                with _reported(
                    alerts,
                    f"club/chore/{id_}",
                    f"A change ({task.kind}) for {task.member} has yet to reach all his games",
                ):
                    chores.do_chore(club, self._ledger, task, run.now)
                    club.store.finish_task(id_)
                    stuck.discard(task.member)
                    done = True
        return done

    def _back_up(self, club: Club, run: Run) -> None:
        """Before any mail tells of a change."""
        path, backups = run.host.club_store, run.host.backups
        if (
            backups
            and not run.dry
            and (self._ledger.recall(BACKED_UP) != (now := fingerprint(path)) or not (backups / path.name).exists())
        ):
            backups.mkdir(parents=True, exist_ok=True)
            club.store.copy_to(backups / path.name)
            self._ledger.remember(BACKED_UP, now)
        if self._ledger.recall(SEEN) != club.history.head:
            self._ledger.remember(SEEN, club.history.head)

    def _send(self, club: Club, run: Run, alerts: list[Alert]) -> None:
        with club.operation(run.now):  # which also reads whatever the server has just added to the record
            tasks = club.store.tasks()
        for id_, task in tasks:
            if task.kind not in chores.KINDS:
                with _reported(
                    alerts, f"club/mail/{id_}", f"The club's mail to {task.member or 'a stranger'} cannot be written"
                ):
                    send_task(club, run, self._ledger, task)
                    club.store.finish_task(id_)


@contextmanager
def _reported(alerts: list[Alert], key: str, text: str) -> Iterator[None]:
    """The task is kept, and every run tries it again."""
    try:
        yield
    except Exception as fault:  # noqa: BLE001 - one task must not hold up the rest
        alerts.append(Alert(key, f"{text}: {cause_of(fault)}", HOUR if isinstance(fault, Refusal) else 0))
