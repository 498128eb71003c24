"""An SQLite file: opening and migrating it, transactions, and its errors in plain words."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any, Literal
from urllib.parse import quote

from pbem.errors import Refusal
from pbem.storage import disk
from pbem.storage.blobs import Damage, unpack, verified

BUSY_SECONDS = 60

_FULL_FSYNC = "PRAGMA fullfsync = ON"
"""On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing."""
_UNWRITABLE = {
    "SQLITE_READONLY": "it or its folder is read-only",
    "SQLITE_CANTOPEN": "it or its folder is closed to this user, or the disk is full",
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full or failing",
}


class StoreError(Refusal):
    """The file cannot be used just now, or at all."""


class Unwritable(StoreError):
    """The file is intact, but cannot be written."""


@dataclass(frozen=True, slots=True)
class Schema:
    application_id: bytes
    """Four bytes that identify this kind of file."""
    tables: str
    """The SQL of the current version. A file's tables must match it exactly, so any change needs a migration."""
    migrations: Sequence[Callable[["Database"], None]]
    """In order: the first turns version 1 into version 2. A step changes the tables and the blobs in them."""
    remedy: str
    """What to do about a damaged file."""
    vacuum: Literal["FULL", "INCREMENTAL"] = "FULL"
    """Whether a new file gives back its free pages at every commit, or only at `shrink()`."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Database:
    """Use it inside `reading()` or `writing()`. Each is a transaction, or part of the one that is under way.

    Opening a file never changes it. One with an older schema is read through a migrated copy in memory, so call
    `migrate()` before any write that must last.
    """

    def __init__(self, path: Path, schema: Schema, *, new: bool = False) -> None:
        self._path, self._schema = path, schema
        if new:
            disk.write_secret(path, b"")
        with self._explained():
            self._db = self._file = self._connect()
        try:
            with self._explained():
                # Without EXTRA, a power cut could undo a commit whose receipt has been given.
                self._db.execute("PRAGMA synchronous = EXTRA")
                self._db.execute(_FULL_FSYNC)
                if new:
                    marks = f"PRAGMA application_id = {int.from_bytes(schema.application_id)};"
                    marks += f"PRAGMA user_version = {schema.version};"
                    self._db.execute(f"PRAGMA auto_vacuum = {schema.vacuum}")
                    self._db.executescript(f"BEGIN; {marks} {schema.tables} COMMIT;")
            with self.reading():
                self.is_outdated = self._stored_version() < schema.version
                if path.stat().st_size < self.size:
                    raise Damage("it is cut short")
            if self.is_outdated:
                self.work_in_memory()
                with self.writing():
                    self._run_migrations()
            with self.reading():
                self._check_tables()
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()
        self._file.close()

    def work_in_memory(self) -> None:
        """From now on, writes go to a copy in memory and are lost on closing."""
        if self._db is self._file:
            self._db = sqlite3.connect(":memory:", isolation_level=None)
            with self._explained():
                _copy(self._file, self._db)

    def migrate(self) -> None:
        """Brings the file to the current schema in one transaction, after saving it as NAME.schema-VERSION."""
        if not self.is_outdated:
            return
        self._db.close()
        self._db = self._file
        with self.writing():
            if (version := self._stored_version()) < self._schema.version:  # another process may have been quicker
                self.copy_to(self._path.with_name(f"{self._path.name}.schema-{version}"))
                self._run_migrations()
        self.is_outdated = False

    def reading(self) -> AbstractContextManager[None]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """Takes the write lock before reading anything, so two processes never act on the same facts."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Inside `writing()`: an exception undoes this block's writes, even if the transaction goes on."""
        self.run("SAVEPOINT block")
        try:
            yield
        except Exception:
            if self._db.in_transaction:  # SQLite rolls back by itself on a full disk
                self.execute("ROLLBACK TO block; RELEASE block;")
            raise
        self.run("RELEASE block")

    def copy_to(self, path: Path) -> None:
        """Atomically writes a consistent copy of the file as last committed, in the file's own schema version."""
        scratch = disk.scratch_beside(path)
        try:
            disk.write_secret(scratch, b"")
            with self._explained(path), closing(self._connect()) as source, closing(sqlite3.connect(scratch)) as copy:
                copy.execute(_FULL_FSYNC)
                copy.execute("PRAGMA journal_mode = OFF")  # a copy that fails is thrown away whole
                _copy(source, copy)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)

    def shrink(self) -> None:
        """Call it outside any transaction."""
        with self._explained():
            self._db.executescript("PRAGMA incremental_vacuum")  # `execute` would free one page and stop

    @property
    def size(self) -> int:
        """In bytes."""
        [(pages,)], [(page_size,)] = self.run("PRAGMA page_count"), self.run("PRAGMA page_size")
        return int(pages * page_size)

    def check_every_page(self) -> None:
        """Checks SQLite's own structures and every blob's checksum. The cost grows with the file."""
        [(finding,)] = self.run("PRAGMA integrity_check(1)")
        if finding != "ok":
            raise Damage(finding.splitlines()[-1])
        if self.run("PRAGMA foreign_key_check").fetchone():
            raise Damage("a record is missing")
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.type = 'BLOB'"
        for table, column in self.run(columns).fetchall():
            for (packed,) in self.run(f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL"):
                verified(packed)

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._db.execute(statement, values)

    def execute(self, statements: str) -> None:
        """Several statements, each ending in `;`. Unlike `executescript`, it does not commit."""
        for statement in statements.split(";"):
            self.run(statement)

    def documents(self, query: str, *values: object) -> Iterator[Any]:
        return (unpack(packed) for (packed,) in self.run(query, *values))

    def document(self, query: str, *values: object) -> Any:
        found = list(self.documents(query, *values))
        if not found:
            raise Damage("a record is missing")
        return found[0]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._explained():
            if self._db.in_transaction:
                yield
            else:
                with self._db:
                    self._db.execute(begin)
                    yield

    def _connect(self) -> sqlite3.Connection:
        uri = f"{uri_of(self._path.resolve())}?mode=rw"
        return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)

    def _stored_version(self) -> int:
        [(application,)], [(version,)] = self.run("PRAGMA application_id"), self.run("PRAGMA user_version")
        if application != int.from_bytes(self._schema.application_id) or version < 1:
            raise Damage("it is not a pbem store")
        if version > (known := self._schema.version):
            raise StoreError(f"{self._path} has schema version {version}, and this release knows {known}; upgrade pbem")
        return int(version)

    def _run_migrations(self) -> None:
        for step in self._schema.migrations[self._stored_version() - 1 :]:
            step(self)
        self.run(f"PRAGMA user_version = {self._schema.version}")

    def _check_tables(self) -> None:
        tables = self._schema.tables
        made = [sql for (sql,) in self.run("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
        if len(made) != tables.count("CREATE ") or not all(f"{sql};" in tables for sql in made):
            raise Damage("its tables have been changed")

    @contextmanager
    def _explained(self, written: Path | None = None) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as fault:
            if not fault.object.startswith(b"malformed database schema"):  # SQLite's message quotes the damage
                raise
            raise self._damaged("its tables have been changed") from None
        except (sqlite3.Error, Damage) as fault:
            kind = "_".join(getattr(fault, "sqlite_errorname", "").split("_")[:2])
            if kind in ("SQLITE_BUSY", "SQLITE_LOCKED"):
                raise StoreError(f"{self._path} is in use by another process; try again") from None
            if cause := _UNWRITABLE.get(kind):
                raise Unwritable(f"{written or self._path} cannot be used: {cause}. It is as it was") from None
            raise self._damaged(str(fault)[:100]) from None

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(f"{self._path} is damaged ({cause}); {self._schema.remedy}")


def storable(text: str) -> str:
    """Without lone surrogates, which file names and mail can contain and SQLite refuses."""
    return text.encode(errors="replace").decode()


def fingerprint(path: str | Path) -> str:
    """Changes with every commit, and if the file is replaced. Empty if the file cannot be read.

    File times are too coarse to rely on alone, so it includes the change counter in SQLite's header. On POSIX, closing
    the file drops this process's locks on it: so in a transaction, call this last.
    """
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            found = os.fstat(descriptor)
            return f"{found.st_ino}/{found.st_size}/{found.st_mtime_ns}/{os.read(descriptor, 28)[24:].hex()}"
        finally:
            os.close(descriptor)
    except OSError:
        return ""


def uri_of(path: PurePath) -> str:
    """`as_uri` would make a host of the server of a Windows network drive, and SQLite takes no host."""
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{place}" if place.startswith("/") else f"file:///{place}"


def _copy(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    with source:
        source.execute("BEGIN")
        source.execute("PRAGMA schema_version")  # takes the read lock or times out; `backup` would wait for ever
        source.backup(target)
