"""The queue of composed mail, and the record of what became of each."""

from dataclasses import astuple, dataclass

from pbem.storage.database import Database

_COLUMNS = "name, recipient, kind, capped, game, folder, seat, token, turn, asked"
_CALLED = {"blank": "answer", "copy": "ally's orders", "unread": "send-again", "voided": "void-orders"}
_CALLED |= {"link": "new-link", "new_key": "new-key"}
_HAS_GONE = "state IN ('sent', 'doubted', 'bounced')"


@dataclass(frozen=True, slots=True)
class QueuedMail:
    """An outgoing mail, without its bytes."""

    name: str
    """The start of its Message-ID."""
    recipient: str
    kind: str
    capped: bool = False
    """Whether it is an answer that anyone can draw without signing anything new, and so is rate-limited."""
    game: str | None = None
    folder: str | None = None
    seat: str | None = None
    token: str | None = None
    turn: int | None = None
    asked: int | None = None
    """For a mail that the seat needs in good time, such as a refusal or a new deadline: when the need arose."""

    @property
    def what(self) -> str:
        return _CALLED.get(self.kind, self.kind)

    def __str__(self) -> str:
        whose = f" of {self.folder}" if self.folder and self.kind != "club" else ""
        return f"the {self.what} mail{whose} to {self.recipient}"


@dataclass(frozen=True, slots=True)
class Setback:
    """Why a mail was not taken, or came back. It is kept after the mail has gone."""

    objection: str
    """One of `carriers.Objection`, or `server` if that could not be used at all."""
    cause: str
    tries: int = 0
    retry_at: int = 0


@dataclass(frozen=True, slots=True)
class MailStatus:
    mail: QueuedMail
    state: str
    """`queued`, `sent`, `bounced`, `withdrawn`; or `doubted` for a report, once other mail to its seat has bounced."""
    since: int
    setback: Setback | None


class Outbox:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, mail: QueuedMail, data: bytes, now: int) -> None:
        """Idempotent: a name that is already known is ignored."""
        with self._db.writing():
            query = "INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?)"
            self._db.run(query, *astuple(mail), now, data)

    def queued(self, game: str | None = None) -> list[QueuedMail]:
        """Escrows come first, before the players hear. Then closing notices, which must arrive within minutes."""
        query = f"SELECT {_COLUMNS} FROM outbox INDEXED BY outbox_queued WHERE state = 'queued'"
        query += " AND game = ?" if game else ""
        with self._db.reading():
            rows = self._db.run(
                f"{query} ORDER BY kind != 'escrow', kind != 'closing', rowid", *([game] if game else [])
            )
            return [QueuedMail(*row) for row in rows]

    def data_of(self, mail: QueuedMail) -> bytes | None:
        """None unless it is still to be sent."""
        with self._db.reading():
            [(data,)] = self._db.run("SELECT mail FROM outbox WHERE name = ?", mail.name)
        return None if data is None else bytes(data)

    def set_state(self, mail: QueuedMail, state: str, now: int) -> None:
        """Takes it out of the queue, and drops its bytes."""
        with self._db.writing():
            self._db.run("UPDATE outbox SET state = ?, since = ?, mail = NULL WHERE name = ?", state, now, mail.name)

    def was_sent(self, mail: QueuedMail) -> bool:
        return bool(self.count("name = ? AND state = 'sent'", mail.name))

    def replace_data(self, mail: QueuedMail, data: bytes) -> None:
        with self._db.writing():
            self._db.run("UPDATE outbox SET mail = ? WHERE name = ?", data, mail.name)

    def set_back(self, mail: QueuedMail, setback: Setback) -> None:
        with self._db.writing():
            self._db.run("INSERT OR REPLACE INTO setbacks VALUES (?, ?, ?, ?, ?)", mail.name, *astuple(setback))

    def retry_all(self) -> None:
        self._db.run("UPDATE setbacks SET retry_at = 0 WHERE retry_at")

    def doubt_reports(self, bounced: QueuedMail) -> None:
        """The latest of its seat or, if it was to no seat, of every seat at its address."""
        whose = "token = ?1" if bounced.token else "recipient = ?1"
        newest = "turn = (SELECT max(turn) FROM outbox later WHERE later.token = outbox.token AND kind = 'report')"
        query = f"UPDATE outbox SET state = 'doubted' WHERE {whose} AND kind = 'report' AND state = 'sent' AND {newest}"
        self._db.run(query, bounced.token or bounced.recipient)

    def find_sent(self, name: str | None, token: str | None) -> QueuedMail | None:
        """The mail of that name, or else the latest one with that token."""
        return self._last(f"name = ? AND {_HAS_GONE}", name) or self._last(f"token = ? AND {_HAS_GONE}", token)

    def last_sent_to(self, address: str, since: int) -> QueuedMail | None:
        return self._last(f"recipient = ? AND since >= ? AND token NOT NULL AND {_HAS_GONE}", address, since)

    def last_to_player(self, token: str | None, address: str | None) -> QueuedMail | None:
        """The latest mail to the seat with that token, or else to any seat at that address."""
        return self._last("token = ?", token) or self._last("recipient = ? AND token NOT NULL", address)

    def last_of_game(self, game: str | None, token: str | None) -> QueuedMail | None:
        """Of the game with that id or, with no id, the one that gave out that token."""
        return self._last("game = ?", game) if game else self._last("token = ?", token)

    def needed_by(self, token: str, address: str | None, turn: int, opened: int) -> list[MailStatus]:
        """The mail that a seat needs for that turn: the reports that ask for its orders, and all that has `asked`.

        A mail with no token is refused as a stranger's would be, so those refusals are found by the seat's address.
        """
        to_the_seat = "token = ?1 AND ((kind = 'report' AND turn = ?3 - 1) OR (asked NOT NULL AND turn = ?3))"
        to_its_address = "recipient = ?2 AND token IS NULL AND asked >= ?4"
        return self.statuses(f"({to_the_seat}) OR ({to_its_address})", token, address, turn, opened)

    def statuses(self, condition: str, *values: object) -> list[MailStatus]:
        columns = f"state, since, objection, cause, tries, retry_at, {_COLUMNS}"
        query = f"SELECT {columns} FROM outbox LEFT JOIN setbacks USING (name) WHERE {condition} ORDER BY outbox.rowid"
        with self._db.reading():
            rows = self._db.run(query, *values).fetchall()
        return [
            MailStatus(QueuedMail(*row[6:]), row[0], row[1], Setback(*row[2:6]) if row[2] else None) for row in rows
        ]

    def setback_of(self, mail: QueuedMail) -> Setback | None:
        """None once it has left the queue."""
        return next((each.setback for each in self.statuses("name = ? AND state = 'queued'", mail.name)), None)

    def count(self, condition: str, *values: object) -> int:
        with self._db.reading():
            [(found,)] = self._db.run(f"SELECT count(*) FROM outbox WHERE {condition}", *values)
        return int(found)

    def _last(self, condition: str, *values: object) -> QueuedMail | None:
        with self._db.reading():
            query = f"SELECT {_COLUMNS} FROM outbox WHERE {condition} ORDER BY rowid DESC LIMIT 1"
            row = self._db.run(query, *values).fetchone()
        return QueuedMail(*row) if row else None
