"""The operations that close and resolve a turn. Without the beacon they are one transaction; with it, two."""

from collections.abc import Callable, Collection

from pbem.errors import Refusal
from pbem.judge.events import GameEvent, TurnClosed, TurnResolved
from pbem.judge.game import Game
from pbem.judge.house import give_orders, seat_house_again
from pbem.judge.operation import Operation, operation
from pbem.judge.recording import announce_reports, append, new_entry, record_turn
from pbem.judge.status import Status, game_status
from pbem.protocol import beacon
from pbem.protocol.documents import digest
from pbem.protocol.records import Close
from pbem.referee.turn import Table, turn_dice


class NotReady(Refusal):
    """The turn cannot be resolved yet."""


def close_turn(
    game: Game, turn: int, now: int, *, force: bool = False, only_if: Callable[[], bool] = lambda: True
) -> list[GameEvent]:
    """Closes the turn, and resolves it unless the game has the beacon. `force` gives silent seats their defaults.

    A turn that is already closed or resolved is left as it is. The caller names the turn, so that a process which had
    to wait for the lock does not go on to the next one. `only_if` is a further guard, checked under the lock.
    """
    by_the_house = give_orders(game, now)
    with operation(game, now) as op:
        status = game_status(game)
        if turn <= status.turn or not only_if():
            return by_the_house
        if status.position.outcome is not None:
            raise Refusal(f"the game is over: it ended with turn {status.turn}")
        if turn > status.turn + 1:
            raise NotReady(f"turn {turn} cannot be resolved yet: the next is turn {status.turn + 1}")
        if status.position.close is not None:
            return by_the_house
        if invited := status.position.invited:
            raise NotReady(f"turn {turn} cannot be resolved until a player has joined as {', '.join(invited)}")
        if status.unconfirmed and not force:
            raise NotReady(
                f"turn {turn} awaits orders that {', '.join(status.unconfirmed)} signed since the handover; "
                "--force goes on without, and every report and audit then says so. The audit fails if a seat has the "
                "old GM's receipt for orders that are not here"
            )
        if status.missing and not force:
            silent = ", ".join(status.missing)
            raise NotReady(f"turn {turn} still awaits orders from {silent}; --force gives silent seats their defaults")
        close = _close(op, status, turn)
        if close.beacon_round is None:
            _resolve(op, close, None)
    return by_the_house + op.events + give_orders(game, now)


def resolve_with_beacon(game: Game, turn: int, signature: str, now: int) -> list[GameEvent]:
    """Resolves a closed turn with the signature of its beacon round. No events if another process was quicker."""
    with operation(game, now) as op:
        close = game.position().close
        if close is None or close.turn != turn or close.beacon_round is None:
            return []
        beacon.verify_round(close.beacon_round, signature)
        _resolve(op, close, signature)
    return op.events + give_orders(game, now)


def _close(op: Operation, status: Status, turn: int) -> Close:
    game = op.game
    named = {seat: {"digest": digest(file), "signature": file["signature"]} for seat, file in status.files.items()}
    entry = new_entry(game.store.head(), "close", op.now)
    entry |= {
        "turn": turn,
        "orders": {seat: named.get(seat) for seat in status.position.awaiting},
        "beacon_round": beacon.round_for(entry["time"]) if game.genesis.beacon else None,
    }
    report = game.store.report(turn - 1, next(iter(status.missing or game.genesis.seats)))
    entry |= {field: report[field] for field in ("deadline", "deadline_number") if field in report}
    entry |= {"unconfirmed": status.unconfirmed} if status.unconfirmed else {}
    entry, holders = append(game.store, game.vault, entry), game.store.roster.holders()
    people = [seat for seat in status.files if not holders[seat].bot]
    close = Close.model_validate(entry)
    op.record(TurnClosed(turn, people, close.silent, entry if game.genesis.beacon else None))
    return close


def _resolve(op: Operation, close: Close, signature: str | None) -> None:
    game, turn = op.game, close.turn
    files = {seat: game.store.orders(named) for seat, named in close.digests.items() if named}
    chains = game.vault.chains_at(close.index)
    dice = turn_dice(chains.open.seed(turn), chains.sealed.seed(turn), game.id, close, signature)
    table = game.referee.play(_table_after(game, turn - 1, files.keys()), files, dice)
    record_turn(op, "turn", turn, table, beacon=signature)
    if game.vault.chains[-1] is not chains and table.outcome is None:  # a handover came while the turn was closed
        seat_house_again(op)
    waiting, resigned = ([seat for seat, file in files.items() if file.get(field)] for field in ("wait", "resign"))
    op.record(TurnResolved(turn, close.silent, waiting, resigned))
    announce_reports(op)


def _table_after(game: Game, turn: int, ordered: Collection[str]) -> Table:
    """Only a seat that has given no orders needs its view, for its defaults."""
    reports = {seat: game.store.report(turn, seat) for seat in game.genesis.seats if seat not in ordered}
    views, press = ({seat: report[part] for seat, report in reports.items()} for part in ("view", "press"))
    return game.referee.load(game.store.snapshot(turn), views, press)
