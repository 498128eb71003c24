"""Creating a game."""

import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pbem import disk
from pbem.errors import Refusal
from pbem.judge.game import STORE_FILE
from pbem.judge.recording import append, record_turn
from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.canon import Document
from pbem.protocol.keys import PublicKey
from pbem.protocol.seeds import scenario_commitment
from pbem.reading.names import find_name
from pbem.referee.turn import Referee

MAX_TITLE = 200

_ADDRESS = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")


@dataclass(frozen=True, slots=True)
class Player:
    seat: str
    key: PublicKey
    email: str | None = None
    gm_holds: bool = False
    """Whether the GM has this seat's private key, which every report then says."""


def create_game(
    folder: Path, referee: Referee, players: Sequence[Player], title: str | None = None, vault: Vault | None = None
) -> None:
    """The folder appears whole or not at all. Report files follow from `file_reports`."""
    seated = _seated(referee, players)
    title = referee.scenario["title"] if title is None else " ".join(title.split())
    if not (0 < len(title) <= MAX_TITLE and title.isprintable()):
        raise Refusal(f"a title must be 1 to {MAX_TITLE} printable characters")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} already exists, and a game is never written over; choose another name")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = disk.scratch_beside(folder)
    scratch.mkdir()
    try:
        _fill(scratch, referee, seated, title, vault or Vault.generate(referee.scenario["max_turns"]))
        _move_into_place(scratch, folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _seated(referee: Referee, players: Sequence[Player]) -> dict[str, Player]:
    seats = list(referee.side_of)
    seated: dict[str, Player] = {}
    for player in players:
        seat = find_name(player.seat, seats)
        if seat is None:
            raise Refusal(f"this scenario has no seat {player.seat!r}; its seats are {', '.join(seats)}")
        if seat in seated:
            raise Refusal(f"the seat {seat} is given two players")
        if player.email is not None and not (_ADDRESS.fullmatch(player.email) and player.email.isprintable()):
            raise Refusal(f"{player.email!r}, given for {seat}, is not a mail address")
        seated[seat] = player
    if empty := [seat for seat in seats if seat not in seated]:
        raise Refusal(f"every seat needs a player: add {' '.join(f'--player {seat}=KEY.pub' for seat in empty)}")
    return seated


def _fill(folder: Path, referee: Referee, seated: Mapping[str, Player], title: str, vault: Vault) -> None:
    vault.write(folder)
    disk.write_secret(folder / STORE_FILE, b"")  # it holds the hidden state and every seat's orders
    with closing(Store(folder / STORE_FILE, new=True)) as store, store.writing():
        store.begin_game(referee.scenario, {seat: each.email for seat, each in seated.items() if each.email})
        genesis = append(store, vault, None, "genesis", _genesis(referee, seated, title, vault))
        record_turn(store, vault, referee, 0, referee.set_up(), [genesis])


def _move_into_place(scratch: Path, folder: Path) -> None:
    if not folder.exists():
        scratch.rename(folder)
        return
    # An empty folder may be someone's working directory, so it is filled, the store last, not replaced.
    for file in sorted(scratch.iterdir(), key=lambda file: file.name == STORE_FILE):
        file.rename(folder / file.name)


def _genesis(referee: Referee, seated: Mapping[str, Player], title: str, vault: Vault) -> Document:
    scenario = referee.scenario
    return {
        "title": title,
        "gm_key": str(PublicKey.of(vault.key)),
        "ruleset": referee.ruleset.name,
        "rules_version": referee.ruleset.version,
        "options": scenario["options"],
        "scenario_name": scenario["name"],
        "scenario_commitment": scenario_commitment(vault.sealed.seed(0), scenario),
        "seats": {
            seat["id"]: {
                "side": seat["side"],
                "name": seat["name"],
                "key": str(seated[seat["id"]].key),
                "gm_holds": seated[seat["id"]].gm_holds,
            }
            for seat in scenario["seats"]
        },
        "anchors": {"open": vault.open.anchor, "sealed": vault.sealed.anchor},
        "beacon": None,
    }
