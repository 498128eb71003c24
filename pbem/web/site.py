"""The host as the server knows it: its settings, and the seat or invitation to which a link leads."""

import hmac
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from flask import abort, current_app

from pbem.errors import Refusal
from pbem.host.guard import stop_if_stale
from pbem.host.index import link_digest
from pbem.host.ledger import Ledger
from pbem.host.settings import Host
from pbem.judge.game import STORE_FILE, Game, open_game, peek_at_game
from pbem.judge.roster import Holder
from pbem.web.answers import Unavailable
from pbem.web.limits import throttle, throttle_miss

LOCK_PATIENCE_MS = 10_000
LAST_RUN_KEPT = 0.2
"""Seconds for which the time of the last run is not read again."""


class Site:
    def __init__(self, host: Host, wake: Callable[[], None], every: int = 60) -> None:
        """`wake` asks for a run at once, and `every` is the seconds between the others."""
        self.wake, self.every = wake, every
        self._host, self._host_changed = host, host.path.stat().st_mtime_ns
        self._names: dict[str, str] = {}
        self._read_at, self._reading = 0.0, threading.Lock()
        self._last_run: tuple[float, int | None] = -LAST_RUN_KEPT, None

    @property
    def host(self) -> Host:
        """Read again when its file changes. The runs report a file that has become faulty."""
        with suppress(Refusal, OSError):
            if (changed := self._host.path.stat().st_mtime_ns) != self._host_changed:
                self._host_changed = changed
                self._host = Host.read(self._host.path)
        return self._host

    @contextmanager
    def ledger(self) -> Iterator[Ledger]:
        """Only a run may make it."""
        if not self._host.ledger.exists():
            raise Unavailable("the host has no ledger until its first run")
        with closing(Ledger(self._host.ledger)) as ledger:
            yield ledger

    @contextmanager
    def visit(self, secret: str, *, invitation: bool = False, writes: bool = False) -> Iterator[tuple[Game, Holder]]:
        """The game and the holder whose link this is; else 404 or 429. If it `writes`, the block is one transaction."""
        folder = self._folder_of(secret)
        throttle(secret)
        with ExitStack() as stack:
            try:
                game = stack.enter_context(open_game(folder) if writes else peek_at_game(folder))
                _ = game.ruleset, writes and game.vault  # loaded here, so that a fault is known for the host's
            except Refusal as refusal:
                raise Unavailable(f"{folder}: {refusal}") from None
            if writes:
                game.store.run(f"PRAGMA busy_timeout = {LOCK_PATIENCE_MS}")
                with self.ledger() as ledger:
                    stop_if_stale(game, ledger, int(time.time()))
                stack.enter_context(game.store.writing())
            yield game, _holder_of(game, secret, invitation) or self._forget(secret)

    def last_run(self) -> int | None:
        """Anyone may ask, so the ledger is read only once in a while."""
        read_at, last = self._last_run
        if time.monotonic() - read_at > LAST_RUN_KEPT and self._host.ledger.exists():
            self._last_run = time.monotonic(), last
            with self.ledger() as ledger:
                self._last_run = time.monotonic(), int(ledger.recall("run") or 0) or None
        return self._last_run[1]

    def learn(self, secret: str, game: Game) -> None:
        """Of a link that is handed out before a run has put it in the index."""
        self._names[link_digest(secret)] = game.folder.relative_to(self.host.games).as_posix()

    def _folder_of(self, secret: str) -> Path:
        """An address that has had its share of misses is answered from the index as it was last read."""
        key = link_digest(secret)
        if folder := self._known_folder(key):
            return folder
        throttle_miss()
        self._read_index()
        return self._known_folder(key) or abort(404)

    def _known_folder(self, key: str) -> Path | None:
        name = self._names.get(key)
        return self.host.games / name if name and (self.host.games / name / STORE_FILE).exists() else None

    def _read_index(self) -> None:
        """Requests that wait here share one reading."""
        asked = time.perf_counter()
        with self._reading:
            if self._read_at <= asked:
                started = time.perf_counter()
                with self.ledger() as ledger:
                    self._names.update(ledger.index.names_by_link())
                self._read_at = started

    def _forget(self, secret: str) -> NoReturn:
        """The index is asked again next time, in case the game has moved."""
        self._names.pop(link_digest(secret), None)
        abort(404)


def current_site() -> Site:
    site: Site = current_app.extensions["pbem.site"]
    return site


def _holder_of(game: Game, secret: str, invitation: bool) -> Holder | None:
    """The store decides, since the index may be behind it."""
    with game.store.reading():
        holders = game.store.roster.holders().values()
    for holder in holders:
        own = (holder.has_offer(int(time.time())) and holder.offer) if invitation else holder.link
        if own and not holder.bot and hmac.compare_digest(own, secret):
            return holder
    return None
