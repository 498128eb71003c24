"""The commands of a host file: `nightly`, `host init` and `host check`."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from pbem.cli.console import PATH, about, cause_of, deliver, say, tell
from pbem.cli.games import guard
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.host.settings import Host
    from pbem.judge.game import Game

host_argument = click.argument("file", metavar="HOST.toml", type=PATH)
game_or_host_argument = click.argument("path", metavar="GAME|HOST.toml", type=PATH)


def read_host(file: Path) -> "Host":
    from pbem.host.settings import Host

    with about(file):
        return Host.read(file)


def is_host_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and not path.is_dir()


def for_each_game(file: Path, act: Callable[["Game", str], str], mode: Literal["read", "write"] = "read") -> None:
    """`act` gets each game and its name, and gives a line to print. A broken game is named, and stops no other."""
    from pbem.host.survey import survey
    from pbem.judge.game import open_game

    host, failed = read_host(file), False
    found = survey(host)
    if not found.names:
        tell(f"There is no game in {host.games}.")
    for name in found.names:
        if name in found.copies:
            tell(f"{name}: a copy of {found.copies[name]}, which is passed over")
            continue
        try:
            with open_game(host.games / name, mode) as game:
                guard(game, mode)
                say(act(game, name))
        except (Refusal, OSError) as fault:
            tell(f"{name}: {cause_of(fault)}")
            failed = True
    if failed:
        raise SystemExit(1)


@click.command()
@host_argument
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@click.option("--watch", is_flag=True, help="Keep running, until stopped.")
@click.option(
    "--every", type=click.IntRange(1, 86400), default=60, metavar="SECONDS", help="With --watch. Default: 60."
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Games at once. Default: one a core.")
@click.option("-v", "--verbose", is_flag=True, help="Say all that is done, as at a terminal.")
@click.option("--for-server", is_flag=True, hidden=True, help="As the child process of `pbem serve`.")
def nightly(
    file: Path, dry_run: bool, watch: bool, every: int, jobs: int | None, verbose: bool, for_server: bool
) -> None:
    """Fetch mail, answer it, resolve what is due, and send.

    It is safe to run every five minutes, or twice at once. From cron it prints only what needs a person and
    could not be mailed to the GM.

    \b
    Example: pbem nightly host.toml
    """
    verbose = verbose or dry_run or sys.stdout.isatty()
    host = read_host(file)
    if not watch:
        raise SystemExit(_run(host, dry_run, jobs, verbose, _Messages()))
    pause: Callable[[int], None] = time.sleep
    if for_server:
        from pbem.web.runner import follow_server

        pause = follow_server()
    messages = _Messages()
    while True:
        try:
            _run(read_host(file), dry_run, jobs, verbose, messages, patience=every if for_server else 0)
        except (Refusal, OSError) as fault:
            messages.of_a_run([f"pbem: {cause_of(fault)}"])
        pause(every)


class _Messages:
    """Prints a state that lasts from run to run only when it begins."""

    def __init__(self) -> None:
        self._lasting: Sequence[str] = ()

    def of_a_run(self, states: Sequence[str], news: Sequence[str] = ()) -> None:
        for text in dict.fromkeys([*(each for each in states if each not in self._lasting), *news]):
            tell(text)
        self._lasting = states


def _run(host: "Host", dry: bool, jobs: int | None, verbose: bool, messages: _Messages, patience: int = 0) -> int:
    from pbem.host import nightly

    club: nightly.ClubMaker | None = None
    if host.has_club:
        from pbem.club.nightly import ClubRun

        club = ClubRun
    try:
        result = nightly.nightly(
            host, say if verbose else lambda line: None, dry=dry, jobs=jobs, patience=patience, club=club
        )
    except nightly.Busy as busy:
        messages.of_a_run([f"Nothing to do: {busy}."] if verbose else [])
        return 0
    news = result.news if verbose or not result.mailed else []
    messages.of_a_run([alert.text for alert in result.ongoing if verbose], [alert.text for alert in news])
    if dry:
        tell("This was a dry run: nothing was changed.")
    return int(any(alert.failure for alert in result.ongoing))


@click.group()
def host() -> None:
    """Write a host file, or try one out.

    \b
    Example: pbem host init host.toml
    """


@host.command()
@click.argument("file", metavar="[HOST.toml]", type=PATH, default="host.toml")
@click.option("--address", metavar="EMAIL", help="The judge's own.")
def init(file: Path, address: str | None) -> None:
    """Write a host file to edit, with every setting explained.

    \b
    Example: pbem host init host.toml --address judge@club.example
    """
    from pbem.reading.addresses import address_for
    from pbem.reports.presenters import TEMPLATES

    if file.exists():
        raise Refusal(f"{file} already exists, and is never written over; choose another name")
    text = (TEMPLATES / "host.toml").read_text("utf-8")
    if address is not None:
        text = text.replace("judge@club.example", address_for("the judge", address), 1)
    games = file.parent / "games"
    games.mkdir(parents=True, exist_ok=True)
    deliver([text.encode()], file)
    tell(f"Edit {file}, and try it with `pbem host check {file}`. Games go in {games}.")


@host.command()
@host_argument
def check(file: Path) -> None:
    """Try all that a run does. It sends no mail, and changes no game.

    \b
    Example: pbem host check host.toml
    """
    from pbem.host.check import trials
    from pbem.host.web_check import warnings

    host, failed = read_host(file), False
    for trial in trials(host):
        try:
            say(f"ok: {trial()}")
        except (Refusal, OSError) as fault:
            tell(f"FAILED: {cause_of(fault)}")
            failed = True
    for text in warnings(host):
        tell(f"Warning: {text}.")
    if failed:
        raise SystemExit(1)


COMMANDS = (host, nightly)
