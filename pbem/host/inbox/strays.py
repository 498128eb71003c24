"""Requests that are for no game in the games folder: kept if their game has gone missing, and otherwise refused."""

from functools import partial

from pbem.host import tokens
from pbem.host.alerts import Alert
from pbem.host.deadlines.schedule import DAY
from pbem.host.inbox.queue import FOR_THE_CLUB, Request
from pbem.host.ledger import Ledger
from pbem.host.outbox.compose import plain_letter
from pbem.host.outbox.enqueue import enqueue
from pbem.host.outbox.queue import QueuedMail
from pbem.host.run import Run
from pbem.host.survey import FINISHED, FoundGames

KEPT_FOR = 30 * DAY
"""How long mail waits for a game that has gone missing."""


def answer_strays(run: Run, ledger: Ledger, found: FoundGames) -> list[Alert]:
    """Requests for a stopped or broken game are kept for it. Returns an alert for each missing game that has mail."""
    here = {name for entry in found.entries.values() for name in (entry.game, *entry.tokens)}
    alerts: dict[str, Alert] = {}
    for request in ledger.inbox.all():
        addressee = request.game or request.token
        if addressee and ((addressee == FOR_THE_CLUB and run.has_club) or addressee in here or found.unusable):
            continue
        with ledger.writing():
            known = ledger.outbox.last_of_game(request.game, request.token)
            gone = known if known and known.game and known.game not in here else None
            if gone and ledger.recall(f"{FINISHED}{gone.game}") is not None:
                _refuse(run, ledger, request, "that game is over, and is no longer kept here")
            elif gone and run.now - request.arrived < KEPT_FOR:
                text = f"{gone.folder} is missing, and mail has come for it. That is kept for {KEPT_FOR // DAY} days."
                alerts[text] = Alert(f"{gone.game}/missing", text, failure=True)
            else:
                _refuse(run, ledger, request, _cause(request))
    return list(alerts.values())


def _cause(request: Request) -> str:
    if request.game == FOR_THE_CLUB:
        return "this judge has no club"
    if request.game:
        return f"no game here has the id {request.game[:16]!a}. Open your latest report, and write your orders from it"
    return request.fault or "a command must be a reply to a mail that the judge sent to your seat"


def _refuse(run: Run, ledger: Ledger, request: Request, cause: str) -> None:
    """Call it inside a transaction."""
    ledger.inbox.remove(request.key, request.refusal_outcome(cause))
    if request.sender and not request.automatic:
        kind, name = request.refusal_kind, tokens.name_for(request.key)
        compose = partial(plain_letter, run.host, kind, **request.refusal_facts(cause))
        mail = QueuedMail(name, request.sender, kind, capped=True, asked=request.arrived)
        enqueue(run, ledger, mail, compose, request.reply_facts)
