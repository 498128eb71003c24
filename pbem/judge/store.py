"""A game's SQLite store. The log, the scenario and the orders are the truth; the rest follows from them."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pbem.errors import Refusal
from pbem.protocol.canon import Document

APPLICATION_ID = int.from_bytes(b"pbem")
SCHEMA_VERSION = 1
BUSY_SECONDS = 60

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
CREATE TABLE scenario (document BLOB NOT NULL);
CREATE TABLE addresses (seat TEXT PRIMARY KEY, email TEXT NOT NULL);
CREATE TABLE log (
    position INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, document BLOB NOT NULL,
    resolves INTEGER UNIQUE,  -- the turn of a `turn` or `rewind` entry
    seat TEXT                 -- the seat of a `seat` or `join` entry
);
CREATE INDEX log_by_seat ON log (seat) WHERE seat IS NOT NULL;
CREATE TABLE orders (digest TEXT PRIMARY KEY, document BLOB NOT NULL);
CREATE TABLE accepted (
    turn INTEGER, seat TEXT, revision INTEGER, digest TEXT NOT NULL REFERENCES orders,
    PRIMARY KEY (turn, seat, revision)
);
CREATE TABLE receipts (orders_digest TEXT NOT NULL REFERENCES orders, document BLOB NOT NULL);
CREATE INDEX receipts_by_orders ON receipts (orders_digest);
CREATE TABLE strange_heads (turn INTEGER, seat TEXT, head TEXT, PRIMARY KEY (turn, seat, head));
CREATE TABLE snapshots (turn INTEGER PRIMARY KEY, document BLOB NOT NULL);
CREATE TABLE reports (turn INTEGER, seat TEXT, document BLOB NOT NULL, PRIMARY KEY (turn, seat));
CREATE TABLE unfiled (turn INTEGER PRIMARY KEY);
"""


class StoreError(Refusal):
    """The store cannot be used just now, or at all."""


class Store:
    """Use it inside `reading()` or `writing()`: each is one transaction."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        self._path = path
        with self._explained():
            self._db = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw", uri=True, timeout=BUSY_SECONDS, isolation_level=None
            )
        try:
            with self._explained():
                if new:
                    self._db.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
                self._check_version()
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Takes the write lock before reading anything, so two processes never act on the same facts."""
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def keep_scenario(self, scenario: object) -> None:
        self._db.execute("INSERT INTO scenario VALUES (?)", (_pack(scenario),))

    def scenario(self) -> Any:
        return self._one("SELECT document FROM scenario")

    def set_address(self, seat: str, email: str | None) -> None:
        self._db.execute("DELETE FROM addresses WHERE seat = ?", (seat,))
        if email is not None:
            self._db.execute("INSERT INTO addresses VALUES (?, ?)", (seat, email))

    def append(self, digest: str, entry: Document) -> None:
        resolves = entry["turn"] if entry["kind"] in ("turn", "rewind") else None
        row = (entry["index"], digest, _pack(entry), resolves, entry.get("seat"))
        self._db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?)", row)

    def last_resolved(self) -> Document:
        return self._one("SELECT document FROM log WHERE resolves = (SELECT max(resolves) FROM log)")

    def seat_entries(self) -> list[Document]:
        found = self._all("SELECT document FROM log INDEXED BY log_by_seat WHERE seat IS NOT NULL")
        return sorted(found, key=lambda entry: entry["index"])

    def entries_after(self, turn: int) -> list[Document]:
        """All that follow the entry of that turn; or for turn -1, the genesis entry."""
        after = "coalesce((SELECT position FROM log WHERE resolves = ?), 0)"
        return list(self._all(f"SELECT document FROM log WHERE position > {after} ORDER BY position", turn))

    def genesis(self) -> Document:
        return self._one("SELECT document FROM log WHERE position = 0")

    def head(self) -> Document:
        return self._one("SELECT document FROM log ORDER BY position DESC LIMIT 1")

    def position_of(self, digest: str) -> int:
        """Its index in the log, or -1."""
        row = self._db.execute("SELECT position FROM log WHERE digest = ?", (digest,)).fetchone()
        return int(row[0]) if row else -1

    def log(self) -> Iterator[Document]:
        return self._all("SELECT document FROM log ORDER BY position")

    def keep_orders(self, digest: str, document: Document) -> None:
        """Every validly signed file is kept, accepted or not."""
        self._db.execute("INSERT OR IGNORE INTO orders VALUES (?, ?)", (digest, _pack(document)))

    def accept(self, digest: str, document: Document) -> None:
        row = (document["turn"], document["seat"], document["revision"], digest)
        if self._db.execute("INSERT OR IGNORE INTO accepted VALUES (?, ?, ?, ?)", row).rowcount:
            # New orders from this very log show that an earlier strange head was only a slip.
            self._db.execute("DELETE FROM strange_heads WHERE turn = ? AND seat = ?", row[:2])

    def void_orders(self, turn: int, seat: str) -> None:
        """They are still kept, but no longer count, and the seat's revisions start afresh."""
        self._db.execute("DELETE FROM accepted WHERE turn = ? AND seat = ?", (turn, seat))

    def orders(self, digest: str) -> Document:
        return self._one("SELECT document FROM orders WHERE digest = ?", digest)

    def standing_orders(self, turn: int, seat: str) -> Document | None:
        """The seat's accepted file of the highest revision."""
        query = "SELECT digest FROM accepted WHERE turn = ? AND seat = ? ORDER BY revision DESC LIMIT 1"
        row = self._db.execute(query, (turn, seat)).fetchone()
        return self.orders(row[0]) if row else None

    def keep_receipt(self, receipt: Document) -> None:
        self._db.execute("INSERT INTO receipts VALUES (?, ?)", (receipt["orders_digest"], _pack(receipt)))

    def receipts(self, orders_digest: str) -> list[Document]:
        return list(self._all("SELECT document FROM receipts WHERE orders_digest = ? ORDER BY rowid", orders_digest))

    def note_strange_head(self, turn: int, seat: str, head: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO strange_heads VALUES (?, ?, ?)", (turn, seat, head))

    def seats_with_strange_heads(self, turn: int) -> list[str]:
        query = "SELECT DISTINCT seat FROM strange_heads WHERE turn = ? ORDER BY seat"
        return [seat for (seat,) in self._db.execute(query, (turn,))]

    def keep_snapshot(self, turn: int, snapshot: Document) -> None:
        self._db.execute("INSERT INTO snapshots VALUES (?, ?)", (turn, _pack(snapshot)))

    def keep_reports(self, turn: int, reports: Mapping[str, Document]) -> None:
        rows = [(turn, seat, _pack(report)) for seat, report in reports.items()]
        self._db.executemany("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", rows)
        self._db.execute("INSERT OR IGNORE INTO unfiled VALUES (?)", (turn,))

    def snapshot(self, turn: int) -> Document:
        return self._one("SELECT document FROM snapshots WHERE turn = ?", turn)

    def report(self, turn: int, seat: str) -> Document:
        return self._one("SELECT document FROM reports WHERE turn = ? AND seat = ?", turn, seat)

    def unfiled_turns(self) -> list[int]:
        """Turns whose report files may not all have been written."""
        return [turn for (turn,) in self._db.execute("SELECT turn FROM unfiled ORDER BY turn")]

    def mark_filed(self, turn: int) -> None:
        self._db.execute("DELETE FROM unfiled WHERE turn = ?", (turn,))

    def _all(self, query: str, *values: object) -> Iterator[Document]:
        return (json.loads(zlib.decompress(packed)) for (packed,) in self._db.execute(query, values))

    def _one(self, query: str, *values: object) -> Document:
        found = list(self._all(query, *values))
        if not found:
            raise sqlite3.DatabaseError("a record is missing")
        return found[0]

    def _check_version(self) -> None:
        [(application,)] = self._db.execute("PRAGMA application_id")
        [(version,)] = self._db.execute("PRAGMA user_version")
        if application != APPLICATION_ID:
            raise sqlite3.DatabaseError("it is not a pbem store")
        if version > SCHEMA_VERSION:
            raise StoreError(
                f"{self._path} has schema version {version}, and this release knows {SCHEMA_VERSION}; upgrade pbem"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error) as fault:
            name = getattr(fault, "sqlite_errorname", "")
            if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise StoreError(f"{self._path} is in use by another process; try again") from None
            if name.startswith(("SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
                raise StoreError(f"{self._path} cannot be used ({fault}); nothing was changed") from None
            raise StoreError(f"{self._path} is damaged ({fault}); restore it from a backup") from None


def _pack(document: object) -> bytes:
    """Compressed, which also gives every record a checksum."""
    return zlib.compress(json.dumps(document, separators=(",", ":")).encode())
