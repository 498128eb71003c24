"""What the GM's commands share: opening a game, and saying where it stands."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from pbem.cli.completion import FOLDER
from pbem.cli.console import cause_of, say, tell
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.judge.game import Game
    from pbem.judge.status import Status
    from pbem.protocol.records import LoggedOutcome

game_argument = click.argument("folder", metavar="GAME", type=FOLDER)


def guard(game: "Game", mode: Literal["write", "read"]) -> None:
    """Asks the game's host, if it has one, whether this is an old backup or a copy."""
    from pbem.host.places import hosts_above

    if any(hosts_above(game.folder)):
        from pbem.host import guard

        if warning := guard.guard(game, now(), writes=mode == "write"):
            tell(f"Warning: {warning}.")


@contextmanager
def opened(folder: Path, mode: Literal["write", "read"] = "write", *, every_turn: bool = False) -> Iterator["Game"]:
    """The game, with its report files up to date, both before the command and after any change that it makes."""
    from pbem.judge.game import open_game

    with open_game(folder, mode, thorough=every_turn) as game:
        guard(game, mode)
        written = _try_report_files(game, every_turn)
        yield game
        if written and mode == "write":
            _try_report_files(game, every_turn)


def _try_report_files(game: "Game", every_turn: bool) -> bool:
    from pbem.judge.report_files import write_report_files
    from pbem.storage.database import Unwritable

    try:
        write_report_files(game, every_turn=every_turn)
    except (OSError, Unwritable) as fault:
        tell(f"Warning: some report files are missing and cannot be written: {cause_of(fault)}")
        return False
    return True


def now() -> int:
    return int(time.time())


def warn_of_strange_heads(status: "Status") -> None:
    if status.strange_heads:
        tell(status.strange_heads_alert)


def print_reports(game: "Game", turn: int) -> None:
    from pbem.judge.report_files import invitation_path, report_path

    with game.store.reading():
        invited, holders, deputy = game.position().invited, game.store.roster.holders(), game.store.deputy_address()
    people = [seat for seat in game.genesis.seats if not holders[seat].bot]
    if any(holders[seat].address for seat in people):
        say("`pbem nightly` mails these. Without it, send each player that seat's file, and no other:")
    elif people:
        say("Send each player that seat's report, and no other:")
    for seat in people:
        say(f"  {invitation_path(game.folder, seat) if seat in invited else report_path(game.folder, turn, seat)}")
    if game.deputy_key and not deputy:
        say(f"First send the deputy the files that `pbem escrow {game.folder}` writes.")
    if 0 < len(unlisted := [seat for seat in people if not holders[seat].address]) < len(people):
        tell(f"Warning: no mail can go to {', '.join(unlisted)}; `pbem resend GAME SEAT --to EMAIL` gives an address.")


def print_next(game: "Game", status: "Status") -> None:
    position = status.position
    if position.outcome:
        say(f"The game is over. {result_of(game, position.outcome)}")
    elif position.close and position.close.beacon_round:
        say(f"Turn {position.close.turn} is closed, and waits for {beacon_round(position.close.beacon_round)}.")
    elif position.invited:
        say(f"Turn {status.turn + 1} waits until a player has joined as {', '.join(position.invited)}.")
    else:
        say(f"Turn {status.turn + 1}" + (" awaits:" if status.missing else " is ready to resolve:"))
        for seat in position.awaiting:
            asks = ", and asks you to wait for the deadline" if status.files.get(seat, {}).get("wait") else ""
            lack = "no orders since the handover" if seat in status.unconfirmed else "no orders yet"
            say(f"  {seat}: {lack if seat in status.missing else 'orders are in'}{asks}")


def result_of(game: "Game", outcome: "LoggedOutcome") -> str:
    from pbem.reports.words import words_for

    return words_for(game.genesis.rules_id).outcome(outcome, game.side_names)


def beacon_round(round_: int) -> str:
    from pbem.protocol.beacon import due

    return f"beacon round {round_}, due at {time.strftime('%Y-%m-%d %H:%M:%S', time.gmtime(due(round_)))} UTC"


def warn_of_lost_secrets(game: "Game") -> None:
    try:
        _ = game.vault
    except Refusal as refusal:
        tell(f"ALERT: {refusal}.")
