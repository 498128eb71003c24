"""Writing history: signed log entries, and the signed reports that go with a turn."""

import time

from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.canon import Document
from pbem.protocol.documents import LOG, REPORT, digest, sign
from pbem.protocol.seeds import view_salt
from pbem.referee.turn import Referee, Table


def append(store: Store, vault: Vault, previous: Document | None, kind: str, fields: Document) -> Document:
    entry = {
        "format": LOG,
        "index": previous["index"] + 1 if previous else 0,
        "prev": digest(previous) if previous else None,
        "time": max(int(time.time()), previous["time"] if previous else 0),  # even if the clock is set back
        "kind": kind,
        **fields,
    }
    signed = sign(entry, vault.key)
    store.append(digest(signed), signed)
    return signed


def record_turn(store: Store, vault: Vault, referee: Referee, turn: int, table: Table, log: list[Document]) -> None:
    """`log` is the genesis entry and all entries since the last turn, which the reports carry."""
    sealed_seed = vault.sealed.seed(turn)
    fields = {
        "turn": turn,
        "open_seed": vault.open.seed(turn).hex(),
        "beacon": None,
        "views": table.commitments(sealed_seed),
        "awaiting": table.awaiting,
        "outcome": table.outcome,
    }
    log = [*log, append(store, vault, log[-1], "turn", fields)]
    reports = {
        seat: {
            "format": REPORT,
            "game": digest(log[0]),
            "turn": turn,
            "seat": seat,
            "view": view,
            "press": table.press[seat],
            "salt": view_salt(sealed_seed, seat).hex(),
            "log": log,
        }
        for seat, view in table.views.items()
    }
    store.keep_turn(turn, referee.save(table), {seat: sign(each, vault.key) for seat, each in reports.items()})
