"""Writing history: signed log entries, and the signed reports that carry them."""

import time
from collections.abc import Mapping

from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.canon import Document
from pbem.protocol.documents import LOG, REPORT, digest, sign
from pbem.protocol.seeds import view_salt
from pbem.referee.turn import Referee, Table


def stamp(previous: Document | None, kind: str) -> Document:
    """The fields that every entry begins with."""
    return {
        "format": LOG,
        "index": previous["index"] + 1 if previous else 0,
        "prev": digest(previous) if previous else None,
        "time": max(int(time.time()), previous["time"] if previous else 0),  # even if the clock is set back
        "kind": kind,
    }


def append(store: Store, vault: Vault, entry: Document) -> Document:
    signed = sign(entry, vault.key)
    store.append(digest(signed), signed)
    return signed


def record_turn(store: Store, vault: Vault, referee: Referee, turn: int, table: Table, **more: object) -> None:
    """`more` adds to the entry's fields or replaces them: a beacon value, or all that makes it a rewind."""
    sealed_seed = vault.sealed.seed(turn)
    fields = {
        "turn": turn,
        "open_seed": vault.open.seed(turn).hex(),
        "beacon": None,
        "views": table.commitments(sealed_seed),
        "awaiting": table.awaiting,
        "outcome": table.outcome,
    }
    append(store, vault, stamp(store.head(), "turn") | fields | more)
    store.keep_snapshot(turn, referee.save(table))
    told = {
        seat: {"view": view, "press": table.press[seat], "salt": view_salt(sealed_seed, seat).hex()}
        for seat, view in table.views.items()
    }
    issue_reports(store, vault, turn, told)


def issue_reports(store: Store, vault: Vault, turn: int, told: Mapping[str, Document]) -> None:
    """Signs each seat's `view`, `press` and `salt` with as much of the log as a report needs to verify alone."""
    recent = store.entries_after(turn - 1)
    log = [store.genesis(), *(entry for entry in store.seat_entries() if entry not in recent), *recent]
    reports = {}
    for seat, each in told.items():
        heading = {"format": REPORT, "game": digest(log[0]), "turn": turn, "seat": seat}
        body = {"view": each["view"], "press": each["press"], "salt": each["salt"], "log": log}
        reports[seat] = sign(heading | body, vault.key)
    store.keep_reports(turn, reports)
