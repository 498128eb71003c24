"""The `submit` operation: validating an order file, and answering it with a signed receipt."""

from typing import Any

from pbem.errors import BadSignature, Problem, Refusal, error, errors_in
from pbem.judge.events import OrdersAccepted, OrdersRefused
from pbem.judge.game import Game, Position
from pbem.judge.operation import operation
from pbem.protocol.canon import Document
from pbem.protocol.documents import ORDERS, RECEIPT, digest, names_signer, of_format, sign
from pbem.protocol.orders import SignedOrders, check_size, verify_orders
from pbem.protocol.records import receipted
from pbem.referee.vetting import OpenTurn, vet


def submit(game: Game, value: Any, now: int, *, retry: bool = False) -> OrdersAccepted | OrdersRefused:
    """`now` is when the file was received. One that its seat did not sign raises `Refusal`, and gets no receipt.

    A file that gets the same receipt as before records no new event. With `retry`, the sender may have missed his first
    receipt: so a file that was used in an earlier turn gets that receipt again, and is not refused as stale.
    """
    document = of_format(value, ORDERS)
    check_size(document)
    store = game.store
    with operation(game, now) as op:
        position = game.position()
        if retry and (receipt := _receipt_if_played(game, position, digest(document))):
            return _answer(receipt, document)
        seat, orders_digest = _authenticate(game, position, document)
        problems = _validate(game, position, seat, document, orders_digest)
        earlier = store.receipts(orders_digest)
        store.keep_orders(orders_digest, document)
        if not errors_in(problems):
            store.accept(orders_digest, document)
        # Anyone can send a file again. And the GM knows of an entry that he has chosen to play on without.
        if not earlier and cites_strange_head(problems) and document["head"] not in store.state("waived", []):
            store.note_strange_head(position.last.turn + 1, seat, document["head"])
        listed = [problem.to_json() for problem in problems]
        for receipt in earlier:
            # A receipt from before the seat changed hands no longer binds the GM.
            if receipt["problems"] == listed and store.position_of(receipt["head"]) >= position.seated_at[seat]:
                return _answer(receipt, document)
        answer = _answer(_new_receipt(game, document, orders_digest, problems, now), document)
        op.record(answer)
        return answer


def problems_in(receipt: Document) -> list[Problem]:
    return [Problem(**problem) for problem in receipt["problems"]]


def cites_strange_head(problems: list[Problem]) -> bool:
    """A seat has seen a log entry that this store lacks, so the store may be an old backup."""
    return any(problem.code == "unknown_head" for problem in problems)


def _answer(receipt: Document, document: Document) -> OrdersAccepted | OrdersRefused:
    return OrdersAccepted(receipt, bool(document.get("wait"))) if receipt["accepted"] else OrdersRefused(receipt)


def _receipt_if_played(game: Game, position: Position, orders_digest: str) -> Document | None:
    for receipt in game.store.receipts(orders_digest):
        if receipt["accepted"] and receipt["turn"] <= position.last.turn:
            used = game.store.standing_orders(receipt["turn"], receipt["seat"])
            if used is not None and digest(used) == orders_digest:
                return receipt
    return None


def _authenticate(game: Game, position: Position, document: Document) -> tuple[str, str]:
    """The seat that signed the file, and the file's digest."""
    seats, seat = position.seats, document.get("seat")
    if "signature" not in document:
        raise BadSignature("this is a draft, with no signature; sign it on the report's page, or with `pbem sign`")
    try:
        if not isinstance(seat, str) or seat not in seats:
            raise Refusal(f"this game has no seat {str(seat)[:40]!r}; its seats are {', '.join(seats)}")
        return seat, verify_orders(document, seat, seats)
    except Refusal as refusal:
        if document.get("game") == game.id:
            if seat in position.invited:
                raise BadSignature(
                    f"{refusal}. Join first: open the invitation, and send the join file that it makes"
                ) from None
            if isinstance(seat, str) and seat in seats and names_signer(document, seats[seat].key):
                raise BadSignature(f"{refusal}. Sign the orders again, and send the new file unedited") from None
            if changed := position.seated_at.get(str(seat)):
                raise BadSignature(
                    f"{refusal}. The seat was given a new key in log entry {changed}: sign with that"
                ) from None
            raise
        named = str(document.get("game"))[:16]
        raise Refusal(f"these orders are for another game ({named}, not {game.id[:16]}), and {refusal}") from None


def _validate(game: Game, position: Position, seat: str, document: Document, orders_digest: str) -> list[Problem]:
    store = game.store
    standing = store.standing_orders(position.last.turn + 1, seat)
    stands = standing is not None and digest(standing) == orders_digest
    turn = OpenTurn(
        ruleset=game.ruleset,
        game=game.id,
        turn=position.last.turn + 1,
        over=position.outcome is not None,
        closed=position.close is not None and not stands,
        seats=position.seats,
        awaiting=position.awaiting,
        in_log=lambda head: store.position_of(head) >= 0,
        seat=seat,
        view=store.report(position.last.turn, seat)["view"],
    )
    problems = vet(turn, document, SignedOrders)
    return problems if errors_in(problems) or stands else _revision_problems(document, standing) or problems


def _revision_problems(document: Document, standing: Document | None) -> list[Problem]:
    if standing is None or document["revision"] > standing["revision"]:
        return []
    code = "revision_reused" if document["revision"] == standing["revision"] else "older_revision"
    return [error(code, "revision", revision=document["revision"], standing=standing["revision"])]


def _new_receipt(
    game: Game, document: Document, orders_digest: str, problems: list[Problem], received: int
) -> Document:
    receipt = {
        "format": RECEIPT,
        "game": game.id,
        "turn": receipted(document.get("turn")),
        "seat": document["seat"],
        "head": game.store.head_digest(),
        "revision": receipted(document.get("revision")),
        "orders_digest": orders_digest,
        "received": received,
        "accepted": not errors_in(problems),
        "problems": [problem.to_json() for problem in problems],
    }
    signed = sign(receipt, game.vault.key)
    game.store.keep_receipt(signed)
    return signed
