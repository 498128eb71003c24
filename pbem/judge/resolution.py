"""Closing and resolving a turn, in one transaction."""

from dataclasses import dataclass

from pbem.errors import Refusal
from pbem.judge.game import Game
from pbem.judge.recording import append, record_turn
from pbem.protocol.canon import Document
from pbem.protocol.documents import digest
from pbem.protocol.records import Close, Turn
from pbem.referee.turn import Table, turn_dice


class NotReady(Refusal):
    """The turn cannot be resolved yet without `force`."""


@dataclass(frozen=True, slots=True)
class Status:
    last: Turn
    files: dict[str, Document]
    """The orders that stand for the next turn, by seat."""
    strange_heads: list[str]
    """Seats that have cited a log entry which this store lacks."""

    @property
    def missing(self) -> list[str]:
        return [seat for seat in self.last.awaiting if seat not in self.files]


def status(game: Game) -> Status:
    with game.store.reading():
        return _status(game)


def resolve(game: Game, turn: int | None = None, force: bool = False) -> Status | None:
    """Resolves the next turn, and returns how things stood before it; None if it was already resolved."""
    if turn is None:
        # Fixed before the lock is taken, so that a process which had to wait does not go on to the next turn.
        turn = status(game).last.turn + 1
    with game.store.writing():
        before = _status(game)
        if turn <= before.last.turn:
            return None
        if before.last.outcome is not None:
            raise Refusal(f"the game is over: it ended with turn {before.last.turn}")
        if turn > before.last.turn + 1:
            raise NotReady(f"turn {turn} cannot be resolved yet: the next is turn {before.last.turn + 1}")
        if before.missing and not force:
            raise NotReady(
                f"turn {turn} still awaits orders from {', '.join(before.missing)}; "
                "--force gives silent seats their defaults"
            )
        _play(game, before, turn)
        return before


def _status(game: Game) -> Status:
    last = game.last_turn()
    found = {seat: game.store.standing_orders(last.turn + 1, seat) for seat in last.awaiting}
    files = {seat: file for seat, file in found.items() if file is not None}
    return Status(last, files, game.store.seats_with_strange_heads(last.turn + 1))


def _play(game: Game, before: Status, turn: int) -> None:
    store, vault = game.store, game.vault
    named = {seat: {"digest": digest(file), "signature": file["signature"]} for seat, file in before.files.items()}
    orders = {seat: named.get(seat) for seat in before.last.awaiting}
    close = append(store, vault, store.head(), "close", {"turn": turn, "orders": orders, "beacon_round": None})
    digests = Close.model_validate(close).digests
    dice = turn_dice(vault.open.seed(turn), vault.sealed.seed(turn), game.id, turn, digests)
    table = game.referee.play(_table_after(game, turn - 1), before.files, dice)
    record_turn(store, vault, game.referee, turn, table, [game.genesis_entry, close])


def _table_after(game: Game, turn: int) -> Table:
    reports = {seat: game.store.report(turn, seat) for seat in game.genesis.seats}
    return game.referee.load(
        game.store.snapshot(turn),
        {seat: report["view"] for seat, report in reports.items()},
        {seat: report["press"] for seat, report in reports.items()},
    )
