"""Handles one request for a game: calls the operation that it asks for, and requests the answer.

Anyone can send a signed file again, and `From:` proves nothing. So an answer goes to the sender only if it is drawn
from no view, and all else goes to the seat's registered address.
"""

from typing import Any

from pbem.errors import Refusal, errors_in
from pbem.host.deadlines.operations import set_holiday
from pbem.host.inbox.commands import last_day_in
from pbem.host.inbox.queue import Request
from pbem.host.links import offer_new_key, renew_link
from pbem.host.outbox.pending import request_mail
from pbem.host.outbox.resend import request_again
from pbem.host.run import Run, cause_of
from pbem.judge import intake, joining
from pbem.judge.events import OrdersAccepted
from pbem.judge.game import Game
from pbem.protocol.canon import Document
from pbem.protocol.consents import read_consent
from pbem.protocol.documents import CONSENT, JOIN, as_file, digest
from pbem.storage import disk
from pbem.storage.database import StoreError


def copy_to_allies(game: Game, seat: str, turn: int, key: str) -> None:
    """Call it in the transaction that accepts the seat's orders. `key` makes it idempotent."""
    seats = game.position().seats
    for name, ally in seats.items():
        if name != seat and ally.side == seats[seat].side and ally.key:
            request_mail(game, "copy", name, key, ally=seat, turn=turn)


def keep_consent(game: Game, document: Document, *, dry: bool = False) -> tuple[str, bool]:
    """Saves it for the GM, who alone can act on it. Returns its seat, and whether it is new."""
    seat = read_consent(document, game.id, game.position().seats).seat
    if is_new := game.store.first_time(f"read/consent/{digest(document)}"):
        path = game.folder / "consents" / f"{seat}-{digest(document)[:8]}.json"
        if not dry:
            path.parent.mkdir(exist_ok=True)
            disk.write_whole(path, [as_file(document)])
        request_mail(
            game, "gm", text=f"{seat} sent a consent, for `pbem replace`, `rewind` or `handover`: --consent {path}"
        )
    return seat, is_new


class RequestHandler:
    """Use it inside a transaction of the game, so that the change and its answer are committed together."""

    def __init__(self, game: Game, run: Run, request: Request) -> None:
        self._game, self._run, self._request = game, run, request
        holders = game.store.roster.holders().values()
        self._seat = next((holder.seat for holder in holders if holder.token == request.token), None)

    def handle(self) -> str:
        """Returns what it did, for the run's log."""
        request, document = self._request, self._request.document
        try:
            if request.command and self._seat:
                return self._command(self._seat, request.command)
            if document is None:
                return self._refuse(request.fault or "the seat has changed hands")
            if document["format"] == JOIN:
                return self._join(document)
            return self._consent(document) if document["format"] == CONSENT else self._orders(document)
        except StoreError:
            raise
        except Refusal as refusal:
            return self._refuse(cause_of(refusal))

    def _orders(self, document: Document) -> str:
        game, request = self._game, self._request
        answer = intake.submit(game, document, request.arrived, retry=True)
        receipt, accepted, position = answer.receipt, isinstance(answer, OrdersAccepted), game.position()
        seat, turn = receipt["seat"], receipt["turn"]
        is_new = game.store.first_time(f"read/receipt/{digest(receipt)}")
        if is_new or not request.automatic:
            asked = request.arrived if is_new and not accepted else None
            facts = {"turn": position.last.turn + 1, "asked": asked, "passed_on": request.passed_on}
            self._answer("receipt", seat, not is_new, receipt=receipt, **facts)
        if is_new and not accepted and self._came_in_time_for_a_forced_turn(seat, turn):
            text = f"the orders of {seat} for turn {turn} came in time, and were read only after it was closed without"
            request_mail(game, "gm", text=f"{text}. `pbem rewind {game.folder} --to {turn - 1}` would play it again.")
        if is_new and accepted:
            copy_to_allies(game, seat, turn, request.key)
        if accepted:
            again = "" if is_new else ", which have come before"
            return f"accept the orders of {seat} for turn {turn}, revision {receipt['revision']}{again}"
        codes = (problem.code.replace("_", " ") for problem in errors_in(intake.problems_in(receipt)))
        return f"refuse the orders of {seat} for turn {turn}: {', '.join(dict.fromkeys(codes))}"

    def _came_in_time_for_a_forced_turn(self, seat: str, turn: object) -> bool:
        store, last = self._game.store, self._game.position().last.turn
        if not (isinstance(turn, int) and 0 < turn <= last) or store.standing_orders(turn, seat):
            return False
        deadline, grace = (store.report(turn - 1, seat).get("deadline"), self._run.host.schedule_of(self._game).grace)
        return deadline is not None and self._request.arrived <= deadline + grace

    def _join(self, document: Document) -> str:
        seat, events = joining.join(self._game, document, self._run.now, self._run.exposed_keys)
        if not (events or self._request.automatic):
            request_again(self._game, seat, None, capped=True, **self._request.reply_facts)
        return f"seat a player as {seat}" if events else f"answer a join file of {seat} that has come before"

    def _consent(self, document: Document) -> str:
        seat, is_new = keep_consent(self._game, document, dry=self._run.dry)
        if is_new:
            self._answer("consent", seat, capped=False)
        return f"keep a consent of {seat}"

    def _command(self, seat: str, command: str) -> str:
        game, request = self._game, self._request
        verb, _, rest = command.partition(" ")
        if verb == "resend":
            turn = int(rest.split()[-1]) if rest else None
            request_again(game, seat, turn, capped=True, **request.reply_facts)
        elif command == "new link":
            renew_link(game, self._run.host, seat, self._run.now, capped=True, **request.reply_facts)
        elif command == "new key":
            offer_new_key(game, self._run.host, seat, self._run.now)
        else:
            if verb in ("away", "back"):
                last_day = last_day_in(command) if verb == "away" else None
                set_holiday(game, seat, last_day, self._run.host.schedule_of(game), request.arrived)
            if not request.automatic:
                self._answer("help" if verb == "help" else "status", seat, is_back=verb == "back")
        return f"{'obey' if request.automatic else 'answer'} `{command if verb == 'new' else verb}` from {seat}"

    def _refuse(self, cause: str) -> str:
        request = self._request
        if not request.automatic and (self._seat or request.sender):
            waits: dict[str, Any] = {"asked": request.arrived, "turn": self._game.position().last.turn + 1}
            self._answer(request.refusal_kind, self._seat, **request.refusal_facts(cause), **waits, to=request.sender)
        return request.refusal_outcome(cause)

    def _answer(self, kind: str, seat: str | None, capped: bool = True, **facts: Any) -> None:
        request = self._request
        request_mail(self._game, kind, seat, request.key, capped=capped, **request.reply_facts, **facts)
