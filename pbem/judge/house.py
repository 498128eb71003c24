"""The seats that the house plays. Their orders are signed and submitted like anyone's."""

import random
import secrets

from pbem.judge.events import BotFailed, GameEvent, OrdersAccepted
from pbem.judge.game import Game
from pbem.judge.intake import submit
from pbem.judge.operation import Operation, operation
from pbem.judge.recording import log_entry, reissue_reports
from pbem.judge.status import game_status
from pbem.protocol.canon import Document
from pbem.protocol.documents import ORDERS, sign
from pbem.protocol.keys import PublicKey


def give_orders(game: Game, now: int) -> list[GameEvent]:
    """Submits orders for each awaited bot that has none. Call it outside any transaction, since a bot may be slow.

    It is idempotent, so calling it again makes up for a process that was killed before its bots had moved.
    """
    with game.store.reading():
        styles = {seat: holder.bot for seat, holder in game.store.roster.holders().items() if holder.bot}
        if not styles:
            return []
        status, head = game_status(game), game.store.head_digest()
        views = {seat: game.store.report(status.turn, seat)["view"] for seat in status.missing if seat in styles}
    turn = status.turn + 1
    return [event for seat, view in views.items() for event in _play(game, seat, styles[seat], view, turn, head, now)]


def seat_house_again(op: Operation) -> None:
    """After a handover, since a bot's key follows from the GM's. The last reports are then signed again."""
    game, position = op.game, op.game.position()
    for seat, holder in game.store.roster.holders().items():
        if holder.bot and not position.close:
            game.store.void_orders(position.last.turn + 1, seat)
            fields = {"seat": seat, "key": str(PublicKey.of(game.vault.house_key(seat))), "gm_holds": True}
            log_entry(op, "seat", fields | {"reason": "The house plays on under the new GM", "consent": None})
    reissue_reports(game, position.last.turn)


def _play(game: Game, seat: str, style: str, view: Document, turn: int, head: str, now: int) -> list[GameEvent]:
    """A bot sees its seat's view and nothing else. If it fails, or its orders are refused, the defaults are used."""
    choices, failure = [game.ruleset.default_orders(view)], None
    try:
        choices.insert(0, game.ruleset.bots[style](view, random.Random()))
    except Exception as fault:  # noqa: BLE001 - the turn before is already committed, and must be reported
        failure = BotFailed(seat, turn, f"{fault!r:.200}")
    answers: list[GameEvent] = []
    with operation(game, now) as op:
        status = game_status(game)
        still_ours = status.turn + 1 == turn and seat in status.missing and game.store.roster.holders()[seat].bot
        if not still_ours or status.position.close:  # another process was quicker
            return []
        if failure:
            op.record(failure)
        for orders in choices:
            file = {"format": ORDERS, "game": game.id, "turn": turn, "seat": seat, "head": head, "orders": orders}
            file |= {"revision": 1, "nonce": secrets.token_hex(16)}
            answers.append(submit(game, sign(file, game.vault.house_key(seat)), now))
            if isinstance(answers[-1], OrdersAccepted):
                break
    return op.events + answers
