"""A game folder, opened."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from pbem.errors import Refusal
from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.documents import digest
from pbem.protocol.records import Genesis, Turn
from pbem.referee.turn import Referee
from pbem.rules.interface import AnyRuleset
from pbem.rules.registry import find_ruleset

STORE_FILE = "game.db"


class Game:
    def __init__(self, folder: Path, store: Store) -> None:
        self.folder = folder
        self.store = store
        with store.reading():
            self.genesis_entry = store.genesis()
        self.genesis = Genesis.model_validate(self.genesis_entry)
        self.id = digest(self.genesis_entry)

    @cached_property
    def vault(self) -> Vault:
        return Vault.read(self.folder, self.genesis)

    @cached_property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self.genesis.ruleset, self.genesis.rules_version)

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.ruleset, self.store.scenario())

    def last_turn(self) -> Turn:
        """A turn is closed and resolved in one transaction, so the log always ends with one."""
        return Turn.model_validate(self.store.head())


@contextmanager
def open_game(folder: Path) -> Iterator[Game]:
    if not (folder / STORE_FILE).is_file():
        lack = f"has no {STORE_FILE}" if folder.is_dir() else "is not a folder" if folder.exists() else "does not exist"
        raise Refusal(f"{folder} is not a game: it {lack}. `pbem new` creates one")
    with closing(Store(folder / STORE_FILE)) as store:
        yield Game(folder, store)
