"""Who takes a seat or is the deputy, as a command line names them, and the warnings about their keys."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.cli.console import cause_of, tell
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.judge.game import Game
    from pbem.judge.players import Deputy, Player
    from pbem.protocol.records import Seat

PLAYER = "SEAT=KEY.pub[,EMAIL]"
INVITE = "SEAT=EMAIL"
DEPUTY = "KEY.pub[,EMAIL]"
BOT = "SEAT[=STYLE]"


def read_player(seat: str, value: str, gm_holds: bool) -> "Player":
    from pbem.judge.players import Player
    from pbem.player.key_files import key_and_address

    return Player(seat, *key_and_address(value, seat), gm_holds)


def read_deputy(value: str) -> "Deputy":
    from pbem.judge.players import Deputy
    from pbem.player.key_files import key_and_address

    return Deputy(*key_and_address(value, "the deputy"))


def hosts_deputy(folder: Path) -> "Deputy | None":
    """From the host file that runs this folder. Before its first run, that is looked for in the working directory."""
    from pbem.host.places import hosts_above

    for file in [each for _, each in hosts_above(folder)] or sorted(Path().glob("*.toml")):
        if file.is_file() and b"deputy" in file.read_bytes().replace(b"\0", b"").lower():
            from pbem.host.settings import Host

            try:
                host = Host.read(file)
            except Refusal as refusal:
                if any(hosts_above(folder)):
                    raise Refusal(f"{file}: {cause_of(refusal)}") from None
                continue  # such as a scenario
            if folder.resolve().is_relative_to(host.games.resolve()):
                return host.deputy
    return None


def invited_player(seat: str, email: str, gm_holds: bool) -> "Player":
    from pbem.judge.players import Player
    from pbem.reading.addresses import address_for

    return Player(seat, None, address_for(seat, email), gm_holds)


def bot_player(typed: str) -> "Player":
    from pbem.judge.players import Player
    from pbem.rules.styles import USUAL_STYLE

    seat, _, style = typed.partition("=")
    return Player(seat, bot=style.strip() or USUAL_STYLE)


def warn_of_house(game: "Game", seats: list[str]) -> None:
    if seats and not game.genesis.beacon:
        tell(
            f"Warning: you hold the key of {', '.join(seats)}, so you could try for better dice, and every report "
            "says so. A GM who plays should create the game with --beacon."
        )


def warn_of_shared_keys(seats: Mapping[str, "Seat"]) -> None:
    from pbem.protocol.records import opponents_share_a_key

    if opponents_share_a_key(seats):
        tell("Warning: opposing seats share a key, so either can sign the other's orders.")
