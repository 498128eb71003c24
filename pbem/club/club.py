"""A host's club, opened. An operation on it takes the club and `now`, enforces its guards, and is one transaction."""

import hmac
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal

from filelock import FileLock

from pbem.club.competition import Fixture
from pbem.club.history import ClubHistory
from pbem.club.store import ClubStore, Member, Task
from pbem.errors import Refusal
from pbem.host.ledger import Ledger
from pbem.host.settings import Host
from pbem.protocol.canon import Document
from pbem.protocol.documents import CLUB_RECORD, digest, sign
from pbem.protocol.keys import PrivateKey, PublicKey
from pbem.reading.names import find_name, nearest_names
from pbem.storage import disk
from pbem.storage.database import StoreError

SEEN = "club head"
"""A mark in the ledger: the newest entry that a run has acted on."""

_last_read: list[ClubHistory] = []
"""A server reads the record for every page. A history that is kept here is never added to."""


class Club:
    def __init__(self, host: Host, store: ClubStore, history: ClubHistory | None = None) -> None:
        self.host, self.store, self.history = host, store, history or ClubHistory()
        self.now = 0
        """Of the operation that is under way."""
        with store.reading():
            self._catch_up()

    @cached_property
    def key(self) -> PrivateKey:
        with self.store.reading():
            return PrivateKey.from_private_bytes(bytes.fromhex(self.store.state("key")))

    @cached_property
    def genesis(self) -> Document:
        with self.store.reading():
            found: Document = self.store.document("SELECT document FROM record WHERE position = 0")
        return found

    def bot_key(self, name: str) -> PrivateKey:
        """It signs a bot's bids. In a game, the house has a key for each seat."""
        return PrivateKey.from_private_bytes(
            hmac.digest(self.key.private_bytes_raw(), f"bot/{name}".encode(), "sha256")
        )

    @contextmanager
    def operation(self, now: int) -> Iterator[None]:
        """An exception undoes all of it."""
        length = None
        try:
            with self.store.writing(), self.store.savepoint():
                self._catch_up()
                self.now, length = now, self.history.length
                yield
        except Exception:
            if length not in (None, self.history.length):
                self.history = ClubHistory()
                with self.store.reading():
                    self._catch_up()
            raise

    def log(self, kind: str, /, **fields: object) -> None:
        """Signs the next entry, and adds it if the record's rules allow."""
        history = self.history
        place = {"index": history.length, "prev": history.head or None, "time": max(self.now, history.time)}
        entry = sign({"format": CLUB_RECORD, **place, "kind": kind, **fields}, self.key)
        history.add(entry, digest(entry), trusted=kind == "round")
        self.store.append(history.head, entry)

    def later(self, kind: str, member: str, /, **facts: object) -> None:
        """Leaves a task for the next run."""
        self.store.add_task(Task(kind, member, facts))

    def tell(self, member: str, code: str, /, **args: object) -> None:
        """Has a notice mailed to him."""
        self.later("notice", member, code=code, args=args)

    def member(self, typed: str) -> Member:
        with self.store.reading():
            if (found := self.store.member(typed)) and found.state != "left":
                return found
            members = {each.name: each for each in self.store.members() if each.state != "left"}
        if name := find_name(typed[:80], members):
            return members[name]
        near = nearest_names(typed, [name for name, each in members.items() if each.state == "active"])
        raise Refusal(f"there is no member {typed[:40]!r}" + (f"; try {', '.join(near)}" if near else ""))

    def member_is_away(self, name: str) -> bool:
        member = self.store.member(name)
        return member is not None and member.away[1] > self.now

    def fixtures_of(self, name: str) -> list[Fixture]:
        """The tables with no result yet at which he plays a side, oldest first."""
        fixtures = (each for event in self.history.events.values() for each in event.open_fixtures)
        return [fixture for fixture in fixtures if name in fixture.holders.values()]

    def folder_of(self, fixture: Fixture) -> Path:
        return self.host.games / fixture.name

    def _catch_up(self) -> None:
        for entry_digest, entry in self.store.record(self.history.length):
            self.history.add(entry, entry_digest, trusted=True)


@contextmanager
def open_club(host: Host, mode: Literal["write", "read", "rehearse", "resume"], now: int = 0) -> Iterator[Club]:
    """`write` founds the club if there is none, and refuses a store that is lost, or older than the ledger has seen.

    `rehearse` works on a copy in memory, as `read` does where there is no club yet.
    """
    path, seen = host.club_store, _seen(host) if mode in ("write", "rehearse") else None
    if not path.exists():
        if seen:
            raise StoreError(
                f"{path} is missing, and has the club's members and key; restore it from a backup. {_way_on(host)}"
            )
        if mode in ("read", "rehearse"):
            with _unfounded(host, now) as club:
                yield club
            return
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                scratch = disk.scratch_beside(path)
                _found(host, scratch, now)
                scratch.rename(path)
                host.club_mark.touch()
    with closing(ClubStore(path)) as store:
        with store.reading():
            if seen and not store.has_entry(seen):
                raise StoreError(
                    f"{path} is an old copy, so going on would fork the record; restore the newest. {_way_on(host)}"
                )
            kept = next((each for each in _last_read if each.head == store.head()), None) if mode == "read" else None
            club = Club(host, store, kept)
        if mode == "read":
            _last_read[:] = [club.history]
        elif mode == "rehearse":
            store.work_in_memory()
        yield club


def resume_club(host: Host, now: int) -> None:
    """The host's own backup may be of the newer history, so it is kept under another name."""
    with open_club(host, "resume", now) as club, club.store.reading():
        if (seen := _seen(host)) is None or club.store.has_entry(seen):
            raise Refusal("the club is not stopped")
        if host.backups and (copy := host.backups / host.club_store.name).exists():
            copy.rename(copy.with_name(f"{copy.name}-abandoned-{now}"))
        with closing(Ledger(host.ledger)) as ledger:
            ledger.remember(SEEN, club.history.head)


def _seen(host: Host) -> str | None:
    with suppress(StoreError):  # a run reports a damaged ledger
        if host.ledger.exists():
            with closing(Ledger(host.ledger)) as ledger:
                return ledger.recall(SEEN)
    return None


def _way_on(host: Host) -> str:
    return f"If there is none, `pbem event resume {host.path}` goes on without it"


def _found(host: Host, path: Path, now: int) -> None:
    with closing(ClubStore(path, new=True)) as store:
        club = Club(host, store)
        with club.operation(now):
            store.set_state("key", PrivateKey.generate().private_bytes_raw().hex())
            club.log("genesis", title=host.file.club.name, key=str(PublicKey.of(club.key)))


@contextmanager
def _unfounded(host: Host, now: int) -> Iterator[Club]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        _found(host, path := Path(folder) / "club.db", now)
        with closing(ClubStore(path)) as store:
            yield Club(host, store)
