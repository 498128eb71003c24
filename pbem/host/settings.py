"""A parsed host file: its paths, each game's schedule, and the objects that fetch and send its mail."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pbem.errors import Refusal, Rejected
from pbem.host.deadlines.schedule import Schedule
from pbem.host.host_file import Deadlines, HostFile, Server
from pbem.host.places import ledger_of
from pbem.host.relay import PUBLIC_RELAYS
from pbem.judge.game import Game
from pbem.judge.players import Deputy
from pbem.mail.accounts import Account
from pbem.mail.carriers import Sink, Source
from pbem.mail.folders import InboxFolder, Maildir, OutboxFolder
from pbem.player.key_files import key_and_address
from pbem.reading import toml_text
from pbem.reading.addresses import same_address
from pbem.reading.shapes import shaped
from pbem.reading.text import text_of_file
from pbem.reading.toml_lines import with_lines
from pbem.storage import disk

MAX_HOST_FILE_BYTES = 2 * disk.MIB
OWN_CLOCK = "clock"
"""The key in a game's store of the deadline settings that its club gave it."""

_PORTS = {"imap": {"tls": 993, "starttls": 143, "none": 143}, "smtp": {"tls": 465, "starttls": 587, "none": 25}}
_STARTTLS_PORTS = (25, 143, 587)


@dataclass(frozen=True, slots=True)
class Host:
    path: Path
    file: HostFile

    @classmethod
    def read(cls, path: Path) -> "Host":
        text = text_of_file(disk.read_file(path, MAX_HOST_FILE_BYTES, "a host file"))
        text = toml_text.with_windows_paths(text)
        try:
            host = cls(path, shaped(HostFile, toml_text.parse(text)))
        except Rejected as rejected:
            raise Rejected(with_lines(rejected.problems, text)) from None
        if host.backups and host.backups.resolve() == host.games.resolve():
            raise Refusal("backups and games must be two folders")
        if host._inbox.resolve() == host._outbox.resolve():
            raise Refusal("folders.inbox and folders.outbox must be two folders")
        return host

    @property
    def games(self) -> Path:
        return self._beside(self.file.games)

    @property
    def backups(self) -> Path | None:
        return self._beside(self.file.backups) if self.file.backups else None

    @property
    def deputy(self) -> Deputy | None:
        """Of each game that is created in the games folder."""
        if self.file.deputy is None:
            return None
        key, address = key_and_address(self.file.deputy, "the deputy", self.path.parent)
        if address is None:
            raise Refusal(f'{self.path}: the deputy needs an address, as in deputy = "deputy.pub,name@club.example"')
        return Deputy(key, address)

    @property
    def ledger(self) -> Path:
        return ledger_of(self.path)

    @property
    def club_store(self) -> Path:
        return self.path.with_name(f"{self.path.stem}.club.db")

    @property
    def has_club(self) -> bool:
        """Its mark outlasts a store that is lost, so that the GM hears of the loss."""
        return self.file.club.sign_up != "closed" or self.club_store.exists() or self.club_mark.exists()

    @property
    def club_mark(self) -> Path:
        return self.path.with_name(f".{self.path.stem}.club")

    @property
    def club_pages(self) -> Path:
        """The server's cache of finished games' replays."""
        return self.path.with_name(f"{self.path.stem}.replays")

    @property
    def lock(self) -> Path:
        return self.path.with_name(f"{self.path.stem}.lock")

    @property
    def relays(self) -> tuple[str, ...]:
        return self.file.relays or tuple(os.environ.get("PBEM_RELAYS", "").split()) or PUBLIC_RELAYS

    def link(self, secret: str, kind: str = "s") -> str | None:
        """The web address of a seat or, of the kind `i`, an invitation. None if the host has no server."""
        return f"{self.file.web.url}/{kind}/{secret}" if self.file.web else None

    def schedule(self, name: str, own: Mapping[str, Any] | None = None) -> Schedule:
        """For the game with this path in the games folder, which may have a clock of its `own` from the club.

        That overrides `[deadlines]`. A table for `duel` overrides both, and one for `league/duel` all three.
        """
        settings = self.file.deadlines.as_json() | dict(own or {})
        for table in _tables_for(name):
            settings |= self.file.game.get(table, Deadlines()).as_json()
        return Schedule().with_settings(settings)

    def schedule_of(self, game: Game) -> Schedule:
        with game.store.reading():
            own = game.store.state(OWN_CLOCK, {})
        return self.schedule(game.folder.relative_to(self.games).as_posix(), own)

    def unmatched_tables(self, names: Iterable[str]) -> set[str]:
        """The `[game.NAME]` tables that apply to none of these games."""
        return self.file.game.keys() - {table for name in names for table in _tables_for(name)}

    def is_own_address(self, address: str | None) -> bool:
        """In any spelling but the GM's: on Gmail the two may differ only in their dots."""
        return same_address(address, self.file.address) and (address or "").lower() != (self.file.gm or "").lower()

    def is_persons_address(self, address: str) -> bool:
        """The GM's, or the judge's without its `+part`."""
        return same_address(address, self.file.gm) or same_address(address, self._mailbox)

    def source(self) -> Source:
        file = self.file
        if file.imap:
            from pbem.mail.imap import Imap

            return Imap(self._account("imap", file.imap), file.imap.folders)
        return Maildir(self._beside(file.folders.maildir)) if file.folders.maildir else InboxFolder(self._inbox)

    def sink(self, *, is_new: bool) -> Sink:
        if self.file.smtp:
            from pbem.mail.smtp import Smtp

            return Smtp(self._account("smtp", self.file.smtp), self.file.address)
        return OutboxFolder(self._outbox, is_new)

    @property
    def _mailbox(self) -> str:
        """The judge's address without its `+part`."""
        local, _, domain = self.file.address.rpartition("@")
        return f"{local.partition('+')[0]}@{domain}"

    @property
    def _inbox(self) -> Path:
        return self._beside(self.file.folders.inbox or "inbox")

    @property
    def _outbox(self) -> Path:
        return self._beside(self.file.folders.outbox or "outbox")

    def _beside(self, typed: str) -> Path:
        return self.path.parent / os.path.expanduser(typed)  # noqa: PTH111 - Path's own raises for an unknown user

    def _account(self, table: str, server: Server) -> Account:
        security = server.security or ("starttls" if server.port in _STARTTLS_PORTS else "tls")
        return Account(
            table=table,
            host=server.host,
            port=server.port or _PORTS[table][security],
            security=security,
            user=server.user or self._mailbox,
            home=self.path.parent,
            ca_file=self._beside(server.ca_file) if server.ca_file else None,
            password_env=server.password_env,
            password_command=server.password_command,
            token_command=server.token_command,
        )


def _tables_for(name: str) -> tuple[str, str]:
    return name.rpartition("/")[2], name
