"""The GM's commands: `new`, `submit`, `resolve`, `status` and `export`."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.console import PATH, about, cause_of, deliver, listed, output_option, say, tell
from pbem.cli.inputs import Pair, options_option, read_bytes, read_scenario
from pbem.errors import Problem, Refusal

if TYPE_CHECKING:
    from pbem.judge.creation import Player
    from pbem.judge.game import Game
    from pbem.judge.resolution import Status
    from pbem.protocol.finding import Reader

game_argument = click.argument("folder", metavar="GAME", type=PATH)


@contextmanager
def _opened(folder: Path, *, every_turn: bool = False) -> Iterator["Game"]:
    """The game, with any report files that a crash or a clean-up left missing written again."""
    from pbem.judge.filing import file_reports
    from pbem.judge.game import open_game

    with open_game(folder) as game:
        try:
            file_reports(game, every_turn=every_turn)
        except OSError as fault:
            tell(f"Warning: some report files are missing and cannot be written: {cause_of(fault)}")
        yield game


@click.command()
@game_argument
@click.option("--scenario", required=True, metavar="NAME|FILE", help="See `pbem scenarios`.")
@click.option("--player", "players", type=Pair(), multiple=True, metavar="SEAT=KEY.pub[,EMAIL]", help="One a seat.")
@options_option
@click.option("--title", help="Default: the scenario's.")
@click.option("--gm-holds", multiple=True, metavar="SEAT", help="Tell the players that you hold this seat's key.")
def new(
    folder: Path,
    scenario: str,
    players: tuple[tuple[str, str], ...],
    options: tuple[tuple[str, str], ...],
    title: str | None,
    gm_holds: tuple[str, ...],
) -> None:
    """Create a game in the folder GAME, with its first reports.

    Example: pbem new duel --scenario angamos --player peru=peru.pub --player chile=chile.pub
    """
    from pbem.judge.creation import create_game
    from pbem.reading.names import find_name

    referee = read_scenario(scenario, options)
    for seat in gm_holds:
        if find_name(seat, referee.side_of) is None:
            raise Refusal(f"--gm-holds: there is no seat {seat!r}; the seats are {', '.join(referee.side_of)}")
    create_game(folder, referee, [_player(*each, find_name(each[0], gm_holds) is not None) for each in players], title)
    with _opened(folder) as game:
        say(f"Created {game.genesis.title} in {folder}\nGame id: {game.id}")
        _print_reports(game, 0)
        seats = game.genesis.seats
    for seat, holder in seats.items():
        if holder.gm_holds:
            tell(f"Warning: you hold the key of {seat}. Every report says that you could steer the dice.")
    if len({(each.key, each.side) for each in seats.values()}) > len({each.key for each in seats.values()}):
        tell("Warning: opposing seats share a key, so either can sign the other's orders.")


def _player(seat: str, value: str, gm_holds: bool) -> "Player":
    from pbem.judge.creation import Player
    from pbem.player.key_files import read_public_key

    file, comma, email = value.rpartition(",")
    if not comma or Path(value).exists():
        file, comma = value, ""
    with about(file):
        # The shell leaves a ~ after `SEAT=` as it is.
        path = Path(file.strip()).expanduser() if file.startswith("~/") else Path(file.strip())
        return Player(seat, read_public_key(path), email.strip() if comma else None, gm_holds)


@click.command()
@game_argument
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print each signed receipt on a line.")
def submit(folder: Path, files: tuple[Path, ...], as_json: bool) -> None:
    """Take in signed orders: JSON, armoured text or saved mail.

    Each is answered alone. A refused file never displaces an accepted one.

    Example: pbem submit duel peru-orders.json chile-orders.json
    """
    from pbem.mail.incoming import MAX_MAIL_BYTES, order_files_in

    accepted = []
    with _opened(folder) as game:
        for file in files:
            try:
                readers = order_files_in(read_bytes(file, MAX_MAIL_BYTES, "a mail or a file of orders"))
            except (Refusal, OSError) as fault:
                tell(f"{file}: refused: {cause_of(fault).removeprefix(f'{file}: ')}")
                accepted.append(False)
            else:
                accepted += [_answer(game, file, read, as_json) for read in readers]
    if not all(accepted):
        raise SystemExit(1)


def _answer(game: "Game", file: Path, read: "Reader", as_json: bool) -> bool:
    from pbem.judge import intake
    from pbem.protocol.documents import as_line

    try:
        document = read()
        receipt = intake.submit(game, document)
    except Refusal as refusal:
        tell(f"{file}: refused: {cause_of(refusal)}")
        return False
    problems = [Problem(**problem) for problem in receipt["problems"]]
    answer = f"{'accepted' if receipt['accepted'] else 'refused'}: {receipt['seat']}, turn {receipt['turn']}"
    if receipt["accepted"] and document.get("wait"):
        answer += ", who asks you to wait for the deadline"
    if as_json:
        deliver([as_line(receipt)], None)
    (say if receipt["accepted"] and not as_json else tell)(f"{file}: {answer}{listed(problems, game.ruleset.name)}")
    if intake.cites_strange_head(problems):
        _alert([receipt["seat"]])
    return bool(receipt["accepted"])


def _alert(seats: list[str]) -> None:
    tell(
        f"ALERT: {', '.join(seats)} signed orders that cite a log entry which this game does not have. "
        "It may be a slip in the draft. "
        "But if the folder was restored from an old backup, stop and find the newer one: "
        "playing on would fork the log and reuse a revealed seed."
    )


@click.command()
@game_argument
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Only turn N; do nothing if it is already resolved.")
@click.option("--force", is_flag=True, help="Give silent seats their default orders.")
def resolve(folder: Path, turn: int | None, force: bool) -> None:
    """Resolve the next turn and write its reports.

    Example: pbem resolve duel
    """
    from pbem.judge import resolution
    from pbem.judge.filing import file_reports
    from pbem.judge.game import open_game

    with open_game(folder) as game:
        due = resolution.status(game)
        if due.strange_heads:
            _alert(due.strange_heads)
        file_reports(game)
        turn = due.last.turn + 1 if turn is None else turn
        before = resolution.resolve(game, turn, force)
        if before is None:
            say(f"Turn {turn} is already resolved.")
            return
        say(f"Resolved turn {turn}" + (f", with defaults for {', '.join(before.missing)}." if before.missing else "."))
        if waiting := [seat for seat, file in before.files.items() if file.get("wait")]:
            tell(f"Note: {', '.join(waiting)} had asked you to wait for the deadline.")
        file_reports(game)
        _print_reports(game, turn)
        _print_next(game, resolution.status(game))


@click.command()
@game_argument
@click.option("--json", "as_json", is_flag=True, help="As one JSON object.")
def status(folder: Path, as_json: bool) -> None:
    """Show the turn, and whose orders are in.

    Example: pbem status duel
    """
    from pbem.judge import resolution

    with _opened(folder, every_turn=True) as game:
        now = resolution.status(game)
        if now.strange_heads:
            _alert(now.strange_heads)
        if as_json:
            outcome = now.last.outcome and now.last.outcome.model_dump()
            seats = {"awaiting": now.last.awaiting, "received": list(now.files), "missing": now.missing}
            say(json.dumps({"game": game.id, "turn": now.last.turn, **seats, "outcome": outcome}))
        else:
            say(f"{game.genesis.title}\nGame id: {game.id}\nLast resolved: turn {now.last.turn}")
            _print_next(game, now)


def _print_reports(game: "Game", turn: int) -> None:
    from pbem.judge.filing import report_path

    say("Send each player that seat's report, and no other:")
    for seat in game.genesis.seats:
        say(f"  {report_path(game.folder, turn, seat)}")


def _print_next(game: "Game", now: "Status") -> None:
    from pbem.reports.words import words_for

    if now.last.outcome:
        say(f"The game is over. {words_for(game.genesis.ruleset).outcome(now.last.outcome)}")
        return
    say(f"Turn {now.last.turn + 1}" + (" awaits:" if now.missing else " is ready to resolve:"))
    for seat in now.last.awaiting:
        asks = ", and asks you to wait for the deadline" if now.files.get(seat, {}).get("wait") else ""
        say(f"  {seat}: {'orders are in' if seat in now.files else 'no orders yet'}{asks}")


@click.command()
@game_argument
@output_option
@click.option("--full", is_flag=True, help="Lift the fog on a running game, for a trusted auditor.")
def export(folder: Path, output: Path | None, full: bool) -> None:
    """Write the game's record, for `pbem audit`.

    While the game runs this is the public log, which is safe for any player to see. Once it is over, it is
    full by itself: all orders, press and dice.

    Example: pbem export duel -o duel.jsonl
    """
    from pbem.judge import resolution
    from pbem.judge.export import export as lines_of

    with _opened(folder) as game, closing(lines_of(game, full)) as lines:
        over = resolution.status(game).last.outcome is not None
        deliver(lines, output)
    if full and not over:
        tell("This export shows all that the fog hides in a running game. Do not give it to a player.")
    else:
        tell(f"Exported the {'full record' if over else 'public log'}.")


COMMANDS = (new, submit, resolve, status, export)
