"""The club's SQLite store: its record and key, its members with their addresses, and the work that waits for a run."""

import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pbem.judge.roster import new_link
from pbem.protocol.canon import Document
from pbem.reading.addresses import same_address
from pbem.storage.blobs import pack
from pbem.storage.club_schema import CLUB_SCHEMA
from pbem.storage.database import Database

Secret = Literal["token", "link", "invitation", "code"]
Wish = Literal["address", "arrival", "leave"]
"""What a member must confirm. A new `address` is confirmed from the old one, and then its `arrival` from the new."""


def new_token() -> str:
    return secrets.token_hex(8)


@dataclass(slots=True)
class Member:
    """All that the club knows of him and does not publish."""

    name: str
    address: str | None = None
    state: Literal["applied", "invited", "pending", "active", "left"] = "active"
    """One who has `applied` signed himself up, and the GM added one who is `invited`: neither has answered yet.
    A `pending` one has, and waits for the GM's approval."""
    token: str = field(default_factory=new_token)
    """In every mail to him, so that a reply is known to be his."""
    link: str = field(default_factory=new_link)
    invitation: str | None = None
    """The secret with which he can give the club a key."""
    invitation_ends: int = 0
    pending_key: str | None = None
    code: str | None = None
    """The secret that confirms `wish`. Its first half is the token of the mail that asks him to."""
    code_ends: int = 0
    wish: Wish | None = None
    new_address: str | None = None
    former_addresses: list[str] = field(default_factory=list)
    away: tuple[int, int] = (0, 0)
    """His last holiday, from and until."""

    def had_address(self, address: str | None) -> bool:
        return any(same_address(address, each) for each in (self.address, *self.former_addresses))


@dataclass(frozen=True, slots=True)
class Task:
    """A mail to write, or a change to make in a member's games. It is stored with the change that calls for it."""

    kind: str
    member: str
    facts: dict[str, Any]
    key: str = field(default_factory=new_token)


class ClubStore(Database):
    def __init__(self, path: Path, *, new: bool = False) -> None:
        super().__init__(path, CLUB_SCHEMA, new=new)
        self.run("PRAGMA secure_delete = ON")  # an erased address leaves no trace in the file

    def state(self, key: str, default: Any = None) -> Any:
        return next(self.documents("SELECT document FROM state WHERE key = ?", key), default)

    def set_state(self, key: str, value: object) -> None:
        """None deletes it."""
        if value is None:
            self.run("DELETE FROM state WHERE key = ?", key)
        elif value != self.state(key):
            self.run("INSERT OR REPLACE INTO state VALUES (?, ?)", key, pack(value))

    def states(self, prefix: str) -> list[Any]:
        return list(self.documents("SELECT document FROM state WHERE key BETWEEN ?1 AND ?1 || '~'", prefix))

    def append(self, digest: str, entry: Document) -> None:
        self.run("INSERT INTO record VALUES (?, ?, ?)", entry["index"], digest, pack(entry))

    def record(self, start: int = 0) -> Iterator[tuple[str, Document]]:
        """Each entry with its digest."""
        rest = "FROM record WHERE position >= ? ORDER BY position"
        digests = [digest for (digest,) in self.run(f"SELECT digest {rest}", start)]
        return zip(digests, self.documents(f"SELECT document {rest}", start), strict=True)

    def head(self) -> str:
        return str(self.run("SELECT digest FROM record ORDER BY position DESC LIMIT 1").fetchone()[0])

    def has_entry(self, digest: str) -> bool:
        return bool(self.run("SELECT 1 FROM record WHERE digest = ?", digest).fetchone())

    def members(self) -> list[Member]:
        return [Member(**each) for each in self.documents("SELECT document FROM members ORDER BY name")]

    def member(self, name: str) -> Member | None:
        return next(
            (Member(**each) for each in self.documents("SELECT document FROM members WHERE name = ?", name)), None
        )

    def member_at(self, address: str | None) -> Member | None:
        return next((each for each in self.members() if same_address(each.address, address)), None)

    def member_by(self, kind: Secret, secret: str | None) -> Member | None:
        row = self.run("SELECT name FROM secrets WHERE secret = ? AND kind = ?", secret, kind).fetchone()
        return self.member(row[0]) if row else None

    def save(self, member: Member) -> None:
        self.remove(member.name)
        self.run("INSERT INTO members VALUES (?, ?)", member.name, pack(asdict(member)))
        held = [("invitation", member.invitation), ("code", member.code), ("code", member.code and member.code[:16])]
        held += [("token", member.token), ("link", member.link)] if member.address and member.state == "active" else []
        for kind, secret in held:
            if secret:
                self.run("INSERT INTO secrets VALUES (?, ?, ?)", secret, kind, member.name)

    def remove(self, name: str) -> None:
        for table in ("members", "secrets"):
            self.run(f"DELETE FROM {table} WHERE name = ?", name)

    def add_task(self, task: Task) -> None:
        self.run("INSERT INTO tasks (document) VALUES (?)", pack(asdict(task)))

    def tasks(self) -> list[tuple[int, Task]]:
        """Oldest first, with their ids."""
        with self.reading():
            ids = [id_ for (id_,) in self.run("SELECT id FROM tasks ORDER BY id")]
            tasks = [Task(**each) for each in self.documents("SELECT document FROM tasks ORDER BY id")]
        return list(zip(ids, tasks, strict=True))

    def finish_task(self, id_: int) -> None:
        with self.writing():
            self.run("DELETE FROM tasks WHERE id = ?", id_)

    def allows(self, key: str, most: int, span: int, now: int) -> bool:
        """Whether it has happened fewer than `most` times within the span. If so, it is counted once more."""
        self.run("DELETE FROM acts WHERE key = ? AND abs(? - time) >= ?", key, now, span)
        [(times,)] = self.run("SELECT count(*) FROM acts WHERE key = ?", key)
        if times < most:
            self.run("INSERT INTO acts VALUES (?, ?)", key, now)
        return bool(times < most)

    def forget_acts(self, before: int) -> None:
        self.run("DELETE FROM acts WHERE time < ?", before)

    def give_back(self, key: str) -> None:
        """Uncounts the last time."""
        self.run("DELETE FROM acts WHERE rowid = (SELECT max(rowid) FROM acts WHERE key = ?)", key)
