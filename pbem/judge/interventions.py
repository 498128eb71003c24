"""What a GM may do outside the rules. Each goes on the record, and to the top of every seat's report."""

from collections.abc import Sequence
from typing import Any

from pbem.errors import Refusal
from pbem.judge.creation import Player, one_line, seat_named
from pbem.judge.game import Game, Position
from pbem.judge.recording import append, issue_reports, record_turn, stamp
from pbem.protocol.canon import Document
from pbem.protocol.consents import read_consent, require_rewind, require_rotation
from pbem.protocol.records import DECLARED
from pbem.reading.names import find_name


def replace(game: Game, player: Player, reason: str, consent: Any = None) -> None:
    """Gives a seat a new key, and voids its pending orders. A consent shows that the old key agreed."""
    store, key = game.store, str(player.key)
    with store.writing():
        now = _between_turns(game)
        seat = seat_named(player.seat, now.seats)
        if (key, player.gm_holds) == (now.seats[seat].key, now.seats[seat].gm_holds):
            raise Refusal(f"{seat} already has this key")
        if consent is not None:
            agreed = read_consent(consent, game.id, now.seats)
            require_rotation(agreed, seat, key, lambda head: store.position_of(head) >= now.seated_at[seat])
        store.void_orders(now.last.turn + 1, seat)
        if player.email is not None or consent is None:  # a new player's mail must not go to the old one
            store.set_address(seat, player.email)
        fields = {"seat": seat, "key": key, "gm_holds": player.gm_holds, "reason": one_line(reason, "a reason")}
        _record(game, now, "seat", fields | {"consent": consent})


def rewind(game: Game, to: int, reason: str, consents: Sequence[Any] = ()) -> None:
    """Uses up the next turn to put the game back as it was after turn `to`."""
    store = game.store
    with store.writing():
        now = _between_turns(game)
        if to >= now.last.turn:
            raise Refusal(f"the last resolved turn is {now.last.turn}, and a rewind must go to an earlier one")
        by_seat = {}
        for consent in consents:
            agreed = read_consent(consent, game.id, now.seats)
            require_rewind(agreed, to, lambda head: store.position_of(head) >= now.last.index)
            by_seat[agreed.seat] = consent
        terms = {
            "to": to,
            "reason": one_line(reason, "a reason"),
            "consents": [by_seat[seat] for seat in sorted(by_seat)],
        }
        table = game.referee.rewound(store.snapshot(to))
        record_turn(store, game.vault, game.referee, now.last.turn + 1, table, kind="rewind", **terms)


def end(game: Game, winners: Sequence[str], reason: str) -> None:
    with game.store.writing():
        now = _running(game)
        sides = sorted({seat.side for seat in now.seats.values()})
        if strange := [typed for typed in winners if find_name(typed, sides) is None]:
            raise Refusal(f"this game has no side {strange[0]!r}; its sides are {', '.join(sides)}")
        outcome = {"winners": [side for side in sides if find_name(side, winners)], "reason": DECLARED}
        _record(game, now, "end", {"reason": one_line(reason, "a reason"), "outcome": outcome})


def _running(game: Game) -> Position:
    now = game.position()
    if now.outcome is not None:
        raise Refusal("the game is over, and nothing can be added to its log")
    return now


def _between_turns(game: Game) -> Position:
    now = _running(game)
    if now.close is not None:
        raise Refusal(f"turn {now.close.turn} is closed and waits for the beacon; resolve it first")
    return now


def _record(game: Game, now: Position, kind: str, fields: Document) -> None:
    """The last reports are issued again, with the longer log."""
    store, turn = game.store, now.last.turn
    append(store, game.vault, stamp(store.head(), kind) | fields)
    issue_reports(store, game.vault, turn, {seat: store.report(turn, seat) for seat in now.seats})
