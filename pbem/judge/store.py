"""A game's SQLite store. The log, the scenario and the orders are the truth; the rest follows from them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pbem.judge.events import EventLog
from pbem.judge.roster import Roster
from pbem.protocol.canon import Document
from pbem.storage.blobs import pack
from pbem.storage.database import Database
from pbem.storage.game_schema import GAME_SCHEMA


class Store(Database):
    def __init__(self, path: Path, *, new: bool = False) -> None:
        super().__init__(path, GAME_SCHEMA, new=new)
        self.events, self.roster = EventLog(self), Roster(self)
        self.fully_checked = False
        """Whether every page has been checked since it was opened."""

    def state(self, key: str, default: Any = None) -> Any:
        """A small record that is not in the log. The layers above keep theirs here too, such as the deadline."""
        return next(self.documents("SELECT document FROM state WHERE key = ?", key), default)

    def set_state(self, key: str, value: object) -> None:
        if value != self.state(key):
            self.run("INSERT OR REPLACE INTO state VALUES (?, ?)", key, pack(value))

    def set_folded_state(self, key: str, value: Document) -> None:
        """For a record that follows from the events up to its `last_event`. That moving alone is not worth a write."""
        if value != self.state(key, {}) | {"last_event": value["last_event"]}:
            self.set_state(key, value)

    def auditors(self) -> list[str]:
        """Their addresses."""
        return list(self.document("SELECT document FROM state WHERE key = 'auditors'"))

    def deputy_address(self) -> str | None:
        found: str | None = self.state("deputy")
        return found

    def onlookers(self) -> list[str]:
        """The addresses of all who see through the fog."""
        return [*self.auditors(), *filter(None, [self.deputy_address()])]

    def first_time(self, key: str) -> bool:
        """True only once for each key. It makes a request idempotent: one that is delivered twice is acted on once."""
        return bool(self.run("INSERT OR IGNORE INTO idempotency_keys VALUES (?)", key).rowcount)

    def keep_scenario(self, scenario: object) -> None:
        self.run("INSERT INTO scenario VALUES (?)", pack(scenario))

    def scenario(self) -> Any:
        return self.document("SELECT document FROM scenario")

    def append(self, digest: str, entry: Document) -> None:
        resolves = entry["turn"] if entry["kind"] in ("turn", "rewind") else None
        row = (entry["index"], digest, pack(entry), resolves, "" if entry["kind"] == "handover" else entry.get("seat"))
        self.run("INSERT INTO log VALUES (?, ?, ?, ?, ?)", *row)

    def last_resolved(self) -> Document:
        return self._one("SELECT document FROM log WHERE resolves = (SELECT max(resolves) FROM log)")

    def handovers(self) -> list[Document]:
        """The `handover` entries. Their `seat` column is empty text, so that `seat_entries` finds them too."""
        return list(self.documents("SELECT document FROM log WHERE seat = '' ORDER BY position"))

    def seat_entries(self) -> list[Document]:
        """Every `join`, `seat` and `handover` entry."""
        found = self.documents("SELECT document FROM log INDEXED BY log_by_seat WHERE seat IS NOT NULL")
        return sorted(found, key=lambda entry: entry["index"])

    def entries_after(self, turn: int) -> list[Document]:
        """The entries after the one that resolved this turn; for turn -1, all but the genesis entry."""
        after = "coalesce((SELECT position FROM log WHERE resolves = ?), 0)"
        return list(self.documents(f"SELECT document FROM log WHERE position > {after} ORDER BY position", turn))

    def genesis(self) -> Document:
        return self._one("SELECT document FROM log WHERE position = 0")

    def head(self) -> Document:
        return self._one("SELECT document FROM log ORDER BY position DESC LIMIT 1")

    def head_digest(self) -> str:
        return str(self.run("SELECT digest FROM log ORDER BY position DESC LIMIT 1").fetchone()[0])

    def position_of(self, digest: str) -> int:
        """Its index in the log, or -1."""
        row = self.run("SELECT position FROM log WHERE digest = ?", digest).fetchone()
        return int(row[0]) if row else -1

    def log(self) -> Iterator[Document]:
        return self.documents("SELECT document FROM log ORDER BY position")

    def keep_orders(self, digest: str, document: Document) -> None:
        """Every validly signed file is kept, accepted or not."""
        self.run("INSERT OR IGNORE INTO orders VALUES (?, ?)", digest, pack(document))

    def accept(self, digest: str, document: Document) -> None:
        row = (document["turn"], document["seat"], document["revision"], digest)
        if self.run("INSERT OR IGNORE INTO accepted VALUES (?, ?, ?, ?)", *row).rowcount:
            # Valid new orders show that an earlier unknown head was the player's mistake.
            self.run("DELETE FROM strange_heads WHERE turn = ? AND seat = ?", *row[:2])

    def void_orders(self, turn: int, seat: str) -> None:
        """The files stay stored but no longer count, and the seat's revisions start afresh."""
        for table in ("accepted", "strange_heads"):
            self.run(f"DELETE FROM {table} WHERE turn = ? AND seat = ?", turn, seat)

    def orders(self, digest: str) -> Document:
        return self._one("SELECT document FROM orders WHERE digest = ?", digest)

    def standing_orders(self, turn: int, seat: str) -> Document | None:
        """The seat's accepted file of the highest revision."""
        query = "SELECT digest FROM accepted WHERE turn = ? AND seat = ? ORDER BY revision DESC LIMIT 1"
        row = self.run(query, turn, seat).fetchone()
        return self.orders(row[0]) if row else None

    def keep_receipt(self, receipt: Document) -> None:
        self.run("INSERT INTO receipts VALUES (?, ?)", receipt["orders_digest"], pack(receipt))

    def receipts(self, orders_digest: str) -> list[Document]:
        return list(
            self.documents("SELECT document FROM receipts WHERE orders_digest = ? ORDER BY rowid", orders_digest)
        )

    def newest_receipts(self) -> Iterator[Document]:
        """All of them, the newest first."""
        return self.documents("SELECT document FROM receipts ORDER BY rowid DESC")

    def note_strange_head(self, turn: int, seat: str, head: str) -> None:
        self.run("INSERT OR IGNORE INTO strange_heads VALUES (?, ?, ?)", turn, seat, head)

    def seats_with_strange_heads(self, turn: int) -> list[str]:
        query = "SELECT DISTINCT seat FROM strange_heads WHERE turn = ? ORDER BY seat"
        return [seat for (seat,) in self.run(query, turn)]

    def keep_snapshot(self, turn: int, snapshot: Document) -> None:
        self.run("INSERT INTO snapshots VALUES (?, ?)", turn, pack(snapshot))

    def keep_reports(self, turn: int, reports: Mapping[str, Document]) -> None:
        for seat, report in reports.items():
            self.run("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", turn, seat, pack(report))
        self.run("INSERT OR IGNORE INTO unfiled VALUES (?)", turn)

    def snapshot(self, turn: int) -> Document:
        return self._one("SELECT document FROM snapshots WHERE turn = ?", turn)

    def report(self, turn: int, seat: str) -> Document:
        return self._one("SELECT document FROM reports WHERE turn = ? AND seat = ?", turn, seat)

    def reports_checksum(self, turn: int) -> list[bytes]:
        """Changes whenever the reports of this turn are reissued."""
        query = "SELECT substr(document, 1, 4) FROM reports WHERE turn = ? ORDER BY seat"
        return [checksum for (checksum,) in self.run(query, turn)]

    def unfiled_turns(self) -> list[int]:
        """Turns whose report files may not all have been written."""
        return [turn for (turn,) in self.run("SELECT turn FROM unfiled ORDER BY turn")]

    def mark_filed(self, turn: int) -> None:
        self.run("DELETE FROM unfiled WHERE turn = ?", turn)

    def last_snapshot_turn(self) -> object:
        return self.run("SELECT max(turn) FROM snapshots").fetchone()[0]

    def count(self, table: str) -> int:
        return int(self.run(f"SELECT count(*) FROM {table}").fetchone()[0])

    def _one(self, query: str, *values: object) -> Document:
        found: Document = self.document(query, *values)
        return found
