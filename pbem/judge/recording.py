"""The steps that operations share: signing log entries, and signing the reports that carry them."""

from collections.abc import Mapping

from pbem.judge.events import GameEnded, ReportsIssued
from pbem.judge.game import Game
from pbem.judge.operation import Operation
from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.canon import Document, canon_again
from pbem.protocol.documents import LOG, REPORT, digest, sign
from pbem.protocol.seeds import view_salt
from pbem.referee.turn import Table
from pbem.reports.renderer import renderer_of

HOST_FIELDS = ("deadline", "deadline_number", "time_zone", "reply_to")
"""The fields that a report has only in a hosted game."""


def new_entry(previous: Document | None, kind: str, now: int) -> Document:
    """The fields that every log entry begins with."""
    return {
        "format": LOG,
        "index": previous["index"] + 1 if previous else 0,
        "prev": digest(previous) if previous else None,
        "time": max(now, previous["time"] if previous else 0),  # never decreases, even if the clock is set back
        "kind": kind,
    }


def append(store: Store, vault: Vault, entry: Document) -> Document:
    signed = sign(entry, vault.key)
    store.append(digest(signed), signed)
    return signed


def log_entry(op: Operation, kind: str, fields: Document) -> Document:
    """Signs and appends the next entry."""
    store = op.game.store
    return append(store, op.game.vault, new_entry(store.head(), kind, op.now) | fields)


def record_turn(op: Operation, kind: str, turn: int, table: Table, **more: object) -> Document:
    """Logs a `turn` or `rewind` entry with the fields in `more`, saves the state, and signs every seat's report."""
    game = op.game
    close = game.position().close if turn else None
    chains = game.vault.chains_at(close.index if close else game.store.head()["index"] + 1)
    sealed_seed = chains.sealed.seed(turn)
    fields = {
        "turn": turn,
        "open_seed": chains.open.seed(turn).hex(),
        "beacon": None,
        "views": table.commitments(sealed_seed),
        "awaiting": table.awaiting,
        "outcome": table.outcome,
    }
    entry = log_entry(op, kind, fields | more)
    game.store.keep_snapshot(turn, game.referee.save(table))
    contents = {
        seat: {"view": view, "press": table.press[seat], "salt": view_salt(sealed_seed, seat).hex()}
        for seat, view in table.views.items()
    }
    _sign_reports(game, turn, contents)
    return entry


def reissue_reports(game: Game, turn: int, host_fields: Document | None = None) -> None:
    """Signs the reports of the last turn again: with a longer log, or with new values of the `HOST_FIELDS`."""
    contents = {}
    for seat in game.genesis.seats:
        old = game.store.report(turn, seat)
        contents[seat] = new = old | (host_fields or {})
        if new.get("deadline") != old.get("deadline"):
            new["deadline_number"] = old.get("deadline_number", 0) + 1
    any_report = next(iter(contents.values()))
    _sign_reports(game, turn, contents, any_report.get("rewinds"))


def announce_reports(op: Operation) -> None:
    """Records that the seats have new reports, and that the game has ended if it has."""
    position, head = op.game.position(), op.game.store.head_digest()
    op.record(ReportsIssued(position.last.turn, [name for name, seat in position.seats.items() if seat.key], head))
    if outcome := position.outcome:
        op.record(GameEnded(outcome.winners, outcome.reason, head))


def _sign_reports(
    game: Game, turn: int, contents: Mapping[str, Document], rewinds: list[Document] | None = None
) -> None:
    """Each report carries as much of the log as it needs to be verified alone. `rewinds` are found if not given."""
    store = game.store
    recent = store.entries_after(turn - 1)
    log = [game.genesis_entry, *(entry for entry in store.seat_entries() if entry not in recent), *recent]
    shared = {
        "log": log,
        "rewinds": _rewinds_before(game, turn) if rewinds is None else rewinds,
        "resigned": game.resigned_by(turn),
        "renderer": renderer_of(game.genesis.rules_id),
    }
    reports, key = {}, game.vault.key
    for seat, each in contents.items():
        heading = {"format": REPORT, "game": game.id, "turn": turn, "seat": seat}
        heading |= {field: each[field] for field in HOST_FIELDS if each.get(field) is not None}
        body = {"view": each["view"], "press": each["press"], "salt": each["salt"]}
        reports[seat] = sign(heading | body | shared, key, canon_again)
    store.keep_reports(turn, reports)


def _rewinds_before(game: Game, turn: int) -> list[Document]:
    """From the report before, so that a turn's cost does not grow with the game. One by release 0.1.0 has no list."""
    before = game.store.report(turn - 1, next(iter(game.genesis.seats))) if turn else {"rewinds": [], "log": []}
    entries = [*before["rewinds"], *before["log"]] if "rewinds" in before else game.store.log()
    return [entry for entry in entries if entry["kind"] == "rewind" and entry["turn"] < turn]
