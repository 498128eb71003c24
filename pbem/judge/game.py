"""A game folder, opened."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pbem.errors import Refusal
from pbem.judge.integrity import check_store
from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.documents import digest
from pbem.protocol.records import (
    Close,
    End,
    Genesis,
    Handover,
    Join,
    LoggedOutcome,
    Reseat,
    Seat,
    Turn,
    read_entry,
    seats_after,
)
from pbem.protocol.succession import Term
from pbem.referee.turn import Referee
from pbem.rules.interface import AnyRuleset
from pbem.rules.registry import find_ruleset

STORE_FILE = "game.db"


@dataclass(frozen=True, slots=True)
class Position:
    """Where the log stands."""

    last: Turn
    """The entry of the last resolved turn."""
    close: Close | None
    """The `close` entry of the next turn, if that waits for the beacon."""
    outcome: LoggedOutcome | None
    seats: dict[str, Seat]
    seated_at: dict[str, int]
    """For each seat, the index of the entry that gave it its key."""
    handed_over_at: int | None = None
    """The index of the latest `handover` entry, if there has been one since the last turn."""

    @property
    def awaiting(self) -> list[str]:
        return [] if self.outcome else self.last.awaiting

    @property
    def invited(self) -> list[str]:
        """The seats that have no key yet."""
        return [name for name, seat in self.seats.items() if seat.key is None]


class Game:
    def __init__(self, folder: Path, store: Store) -> None:
        self.folder = folder
        self.store = store
        with store.reading():
            self.genesis_entry = store.genesis()
        self.genesis = Genesis.model_validate(self.genesis_entry)
        self.id = digest(self.genesis_entry)
        self._vault: Vault | None = None
        self._position: tuple[str, Position] | None = None

    @property
    def terms(self) -> list[Term]:
        """The entry with which each GM took office."""
        with self.store.reading():
            return [self.genesis, *map(Handover.model_validate, self.store.handovers())]

    @property
    def vault(self) -> Vault:
        """Read again after a handover, which another process may have made."""
        terms = self.terms
        if self._vault is None or [each.since for each in self._vault.chains] != [term.index for term in terms]:
            self._vault = Vault.read(self.folder, terms)
        return self._vault

    @property
    def deputy_key(self) -> str | None:
        deputy = self.terms[-1].deputy
        return deputy.key if deputy else None

    @cached_property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self.genesis.ruleset, self.genesis.rules_version)

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.ruleset, self.store.scenario())

    @cached_property
    def side_names(self) -> dict[str, str]:
        with self.store.reading():
            return self.genesis.side_names(self.store.scenario())

    @property
    def is_archived(self) -> bool:
        with self.store.reading():
            return bool(self.store.state("archived"))

    def last_state(self) -> Any:
        """The rules' own, with no fog."""
        with self.store.reading():
            return self.ruleset.load(self.referee.scenario, self.store.snapshot(self.position().last.turn)["state"])

    def margin(self) -> int | None:
        """In half points, if it was played out and its rules have margins."""
        with self.store.reading():
            outcome = self.position().outcome
            return self.referee.margin(self.last_state(), outcome) if outcome else None

    def resigned_by(self, turn: int) -> list[str]:
        """The seats that had resigned by the end of that turn."""
        with self.store.reading():
            return list(self.store.snapshot(turn)["resigned"])

    def position(self) -> Position:
        """It follows from the log alone, so it is read again only when the head has changed."""
        head = self.store.head_digest()
        if self._position is None or self._position[0] != head:
            self._position = head, self._read_position()
        return self._position[1]

    def _read_position(self) -> Position:
        last = Turn.model_validate(self.store.last_resolved())
        since = [read_entry(entry) for entry in self.store.entries_after(last.turn)]
        changes = [entry for entry in map(read_entry, self.store.seat_entries()) if isinstance(entry, Join | Reseat)]
        end = next((entry for entry in since if isinstance(entry, End)), None)
        return Position(
            last=last,
            close=None if end else next((entry for entry in since if isinstance(entry, Close)), None),
            outcome=end.declared if end else last.outcome,
            seats=seats_after(self.genesis.seats, changes),
            seated_at=dict.fromkeys(self.genesis.seats, 0) | {entry.seat: entry.index for entry in changes},
            handed_over_at=max((entry.index for entry in since if isinstance(entry, Handover)), default=None),
        )

    def running(self) -> Position:
        """The position; refuses a game that is over."""
        position = self.position()
        if position.outcome is not None:
            raise Refusal("the game is over, and nothing can be added to its log")
        return position

    def between_turns(self) -> Position:
        """As `running`, and also refuses a game whose turn is closed."""
        position = self.running()
        if position.close is not None:
            raise Refusal(f"turn {position.close.turn} is closed and waits for the beacon; resolve it first")
        return position


@contextmanager
def open_game(
    folder: Path, mode: Literal["write", "read", "rehearse"] = "write", *, thorough: bool = False
) -> Iterator[Game]:
    """Refuses a damaged store. `thorough` checks all of it, however large it is.

    Only `write` migrates an old store, and only in that mode may an operation be run for real. `rehearse` works on a
    copy in memory.
    """
    with closing(_store_in(folder)) as store:
        check_store(store, thorough=thorough)
        if mode == "write":
            store.migrate()
        elif mode == "rehearse":
            store.work_in_memory()
        yield Game(folder, store)


@contextmanager
def peek_at_game(folder: Path) -> Iterator[Game]:
    """For reading a few facts quickly: the store is neither checked for damage nor migrated."""
    with closing(_store_in(folder)) as store:
        yield Game(folder, store)


def _store_in(folder: Path) -> Store:
    if not (folder / STORE_FILE).is_file():
        lack = f"has no {STORE_FILE}" if folder.is_dir() else "is not a folder" if folder.exists() else "does not exist"
        raise Refusal(f"{folder} is not a game: it {lack}. `pbem new` creates one")
    return Store(folder / STORE_FILE)
