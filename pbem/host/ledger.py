"""The host's own SQLite file. Each of its tables has a class of its own, and this gathers them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.host.alerts import AlertLog
from pbem.host.inbox.journal import Journal
from pbem.host.inbox.queue import Inbox
from pbem.host.inbox.unread import UnreadLog
from pbem.host.index import GameIndex
from pbem.host.outbox.queue import Outbox
from pbem.host.progress import ProgressLog
from pbem.storage import disk
from pbem.storage.database import Database
from pbem.storage.ledger_schema import LEDGER_SCHEMA


class Ledger(Database):
    def __init__(self, path: Path) -> None:
        if not path.exists():
            scratch = disk.scratch_beside(path)
            Database(scratch, LEDGER_SCHEMA, new=True).close()
            scratch.rename(path)
        super().__init__(path, LEDGER_SCHEMA)
        with self._explained():
            self.run("PRAGMA secure_delete = FAST")  # the pages of a sent mail leave the file, so wiping them is waste
            self.run("PRAGMA journal_mode = TRUNCATE")  # a run commits often, and this spares a new file each time
        self.inbox, self.outbox, self.alerts = Inbox(self), Outbox(self), AlertLog(self)
        self.index, self.progress = GameIndex(self), ProgressLog(self)
        self.journal, self.unread = Journal(self), UnreadLog(self)

    def recall(self, key: str) -> str | None:
        """A small note, such as how far a mailbox has been read."""
        with self.reading():
            row = self.run("SELECT value FROM marks WHERE key = ?", key).fetchone()
        return str(row[0]) if row else None

    def remember(self, key: str, value: str) -> None:
        with self.writing():
            if value != self.recall(key):  # a commit that changes nothing does not wait for the disk
                self.run("INSERT OR REPLACE INTO marks VALUES (?, ?)", key, value)

    def recall_all(self, prefix: str) -> list[str]:
        """The rest of each key that begins so."""
        with self.reading():
            rows = self.run("SELECT key FROM marks WHERE key BETWEEN ?1 AND ?1 || '~'", prefix).fetchall()
        return [key.removeprefix(prefix) for (key,) in rows]


@contextmanager
def scratch_ledger(path: Path) -> Iterator[Path]:
    """The path of a temporary copy, or of a new ledger if there is none, for work that must change nothing."""
    with TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        if path.exists():
            with closing(Ledger(path)) as ledger:
                ledger.copy_to(copy)
        yield copy
