"""The queue of requests that have arrived and are not yet handled."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from pbem.host.inbox.journal import Journal
from pbem.storage.blobs import pack
from pbem.storage.database import Database

FOR_THE_CLUB = "club".ljust(65, ".")
"""The `game` of a request for the club. A document cannot name it, since its own is cut to 64 characters."""


@dataclass(frozen=True, slots=True)
class Request:
    """One thing that a mail asks for. It has a `document`, a `command`, or a `fault` that says why it has neither."""

    key: str
    """Unique, and the same if the mail is fetched again."""
    arrived: int
    place: str
    """Where a person can find the mail."""
    sender: str | None
    message_id: str | None
    token: str | None
    automatic: bool
    game: str | None = None
    document: Any = None
    command: str | None = None
    fault: str | None = None
    blank: bool = False
    """Whether the fault is that the mail has only text, or nothing."""
    message: str | None = None
    """Until it is queued: what the sender wrote for a person to read."""
    passed_on: bool = False
    """Whether that text has gone to the GM."""
    exposes_key: bool = False
    """Whether the fault is that the mail holds a private key."""

    @property
    def verb(self) -> str:
        return (self.command or "").partition(" ")[0]

    @property
    def reply_facts(self) -> dict[str, Any]:
        """What a mail that answers it must know of it."""
        return {"answers": self.message_id, "request": self.key}

    def bare(self) -> "Request":
        """From the same mail, and asking for nothing."""
        return Request(self.key, self.arrived, self.place, self.sender, self.message_id, self.token, self.automatic)

    def refusal_outcome(self, cause: str) -> str:
        """For the log."""
        return (
            f"pass a message from {self.sender} to the GM"
            if self.passed_on and self.blank
            else f"refuse a mail from {self.sender or 'nobody'}: {cause}"
        )

    def refusal_facts(self, cause: str) -> dict[str, Any]:
        """For the template of its refusal."""
        return {"cause": cause, "command": self.command, "passed_on": self.passed_on, "blank": self.blank}

    @property
    def refusal_kind(self) -> str:
        """The kind of refusal mail, which selects its rate limit."""
        return "warning" if self.exposes_key else "blank" if self.blank else "refusal"


class Inbox:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, request: Request) -> None:
        row = (request.key, request.game, request.token, request.arrived, pack(asdict(request) | {"message": None}))
        self._db.run("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?, ?, ?)", *row)

    def addressees(self) -> set[str]:
        """The game id that each request names or, if it names none, its token."""
        with self._db.reading():
            return {name for (name,) in self._db.run("SELECT coalesce(game, token) FROM inbox") if name}

    def for_game(self, game: str, tokens: Collection[str]) -> Iterator[Request]:
        """In order of arrival."""
        among = ", ".join("?" * len(tokens))
        return self._requests(f"game = ? OR (game IS NULL AND token IN ({among}))", game, *tokens)

    def all(self) -> Iterator[Request]:
        return self._requests("1")

    def remove(self, key: str, outcome: str | None) -> None:
        with self._db.writing():
            if outcome:
                Journal(self._db).set_outcome(key, outcome)
            self._db.run("DELETE FROM inbox WHERE key = ?", key)

    def _requests(self, condition: str, *values: object) -> Iterator[Request]:
        """Loaded one at a time, and with no transaction held while the caller works."""
        with self._db.reading():
            keys = self._db.run(f"SELECT key FROM inbox WHERE {condition} ORDER BY arrived, rowid", *values).fetchall()
        for (key,) in keys:
            with self._db.reading():
                request = Request(**self._db.document("SELECT item FROM inbox WHERE key = ?", key))
            yield request
