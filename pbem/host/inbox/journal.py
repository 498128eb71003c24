"""The record of what came in and what became of it, for `pbem mail`. It holds no mail's text."""

from typing import NamedTuple

from pbem.storage.database import Database, storable

MAX_ENTRIES = 20_000
MAX_SUBJECT = 120
MAX_OUTCOME = 400


class JournalEntry(NamedTuple):
    key: str
    """That of the request, or of the mail if it asked for nothing."""
    arrived: int
    sender: str | None
    subject: str
    place: str
    game: str | None = None
    token: str | None = None
    outcome: str | None = None
    """None while the request waits."""


class Journal:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, entry: JournalEntry) -> None:
        entry = entry._replace(
            subject=entry.subject[:MAX_SUBJECT], outcome=entry.outcome and entry.outcome[:MAX_OUTCOME]
        )
        row = (storable(each) if isinstance(each, str) else each for each in entry)
        self._db.run("INSERT OR IGNORE INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)
        self._db.run("DELETE FROM journal WHERE rowid <= (SELECT max(rowid) FROM journal) - ?", MAX_ENTRIES)

    def set_outcome(self, key: str, outcome: str) -> None:
        self._db.run("UPDATE journal SET outcome = ? WHERE key = ?", storable(outcome[:MAX_OUTCOME]), key)

    def note_unanswered(self, key: str) -> None:
        query = "UPDATE journal SET outcome = outcome || ?1 WHERE key = ?2 AND NOT instr(outcome, ?1)"
        with self._db.writing():
            self._db.run(query, "; NO ANSWER WENT, because its sender has had as many as the caps allow", key)

    def entries(self) -> list[JournalEntry]:
        with self._db.reading():
            return [JournalEntry(*row) for row in self._db.run("SELECT * FROM journal ORDER BY arrived, rowid")]
