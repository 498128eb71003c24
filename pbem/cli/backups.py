"""`backup` and `archive`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.completion import FOLDER
from pbem.cli.console import say, tell
from pbem.cli.games import now
from pbem.cli.host import for_each_game, game_or_host_argument, is_host_file, read_host

if TYPE_CHECKING:
    from pbem.judge.game import Game


@click.command()
@game_or_host_argument
@click.option("-o", "--output", type=FOLDER, required=True, metavar="DIR", help="A new folder, or an earlier backup.")
def backup(path: Path, output: Path) -> None:
    """Copy a game or a whole host safely, even while it is in use.

    A game's copy is a game folder: to restore it, put it in the game's place. A host's copy has the host file, the
    ledger and every game, and runs as it is on any machine.

    \b
    Example: pbem backup duel -o duel-backup
    """
    from pbem.host.whole_backup import back_up_host
    from pbem.judge.backup import back_up
    from pbem.judge.game import open_game

    failed = False
    if is_host_file(path):
        for kind, text in back_up_host(read_host(path), output):
            (say if kind == "copied" else tell)(text)
            failed |= kind == "fault"
    else:
        with open_game(path, "read") as game:
            back_up(game, output)
        say(f"Backed up {path} to {output}")
    tell("A backup holds the GM's key and all that the fog hides: keep it from the players.")
    if failed:
        raise SystemExit(1)


@click.command()
@game_or_host_argument
@click.option("--undo", is_flag=True, help="Write its reports again, and keep them.")
def archive(path: Path, undo: bool) -> None:
    """Shrink a finished game, by deleting its report files.

    It can still be exported, and any report mailed again. Given a host file, it takes all the finished games.

    \b
    Example: pbem archive host.toml
    """
    from pbem.judge import archive as operations
    from pbem.judge.game import open_game

    def act(game: "Game") -> str:
        if undo:
            operations.unarchive(game, now())
            return f"The reports of {game.folder} are in {game.folder / 'reports'}"
        return f"Archived {game.folder}" if operations.archive(game, now()) else f"{game.folder} is archived already"

    def act_if_finished(game: "Game", name: str) -> str:
        with game.store.reading():
            finished = game.position().outcome is not None
        return act(game) if finished else f"{game.folder} is still being played"

    if is_host_file(path):
        for_each_game(path, act_if_finished, "write")
    else:
        with open_game(path) as game:
            say(act(game))


COMMANDS = (backup, archive)
