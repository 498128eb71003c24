"""The GM's commands: `new`, `submit`, `resolve` and `export`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.completion import scenarios_or_files
from pbem.cli.console import PATH, about, cause_of, deliver, listed, output_option, say, tell
from pbem.cli.escrows import deputys_key, escrow_key_option, read_escrow
from pbem.cli.games import (
    beacon_round,
    game_argument,
    guard,
    now,
    opened,
    print_next,
    print_reports,
    warn_of_lost_secrets,
    warn_of_strange_heads,
)
from pbem.cli.inputs import Pair, options_option, read_bytes, read_scenario, rules_version_option
from pbem.cli.seating import (
    BOT,
    DEPUTY,
    INVITE,
    PLAYER,
    bot_player,
    hosts_deputy,
    invited_player,
    read_deputy,
    read_player,
    warn_of_house,
    warn_of_shared_keys,
)
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.judge.events import GameEvent
    from pbem.judge.game import Game
    from pbem.protocol.finding import Reader


@click.command()
@game_argument
@click.option(
    "--scenario", required=True, metavar="NAME|FILE", shell_complete=scenarios_or_files, help="See `pbem scenarios`."
)
@click.option("--player", "players", type=Pair(), multiple=True, metavar=PLAYER, help="A player who has a key.")
@click.option("--invite", "invited", type=Pair(), multiple=True, metavar=INVITE, help="One who is to send his key.")
@click.option("--bot", "bots", multiple=True, metavar=BOT, help="The house plays it: captain, admiral, idle or random.")
@click.option("--auditor", "auditors", multiple=True, metavar="EMAIL", help="Is mailed the full export every turn.")
@click.option("--deputy", metavar=DEPUTY, help="Can take the game over if you vanish. Default: the host file's.")
@options_option
@rules_version_option
@click.option("--title", help="Default: the scenario's.")
@click.option("--gm-holds", multiple=True, metavar="SEAT", help="Tell the players that you hold this seat's key.")
@click.option("--beacon", is_flag=True, help="Add drand's public randomness, so that not even you can foresee a die.")
def new(
    folder: Path,
    scenario: str,
    players: tuple[tuple[str, str], ...],
    invited: tuple[tuple[str, str], ...],
    bots: tuple[str, ...],
    auditors: tuple[str, ...],
    deputy: str | None,
    options: tuple[tuple[str, str], ...],
    rules_version: int | None,
    title: str | None,
    gm_holds: tuple[str, ...],
    beacon: bool,
) -> None:
    """Create a game in the folder GAME, with its first reports.

    Each seat takes one of --player, --invite and --bot.

    \b
    Example: pbem new duel --scenario angamos --player peru=peru.pub --player chile=chile.pub
    """
    from pbem.cli.events import print_events
    from pbem.judge.creation import create_game
    from pbem.judge.players import seat_named
    from pbem.reading.addresses import address_for
    from pbem.reading.names import find_name

    referee = read_scenario(scenario, options, rules_version)
    held = [seat_named(seat, referee.side_of) for seat in gm_holds]
    seated = [read_player(seat, value, find_name(seat, held) is not None) for seat, value in players]
    seated += [invited_player(seat, email, find_name(seat, held) is not None) for seat, email in invited]
    seated += map(bot_player, bots)
    addresses = [address_for("the auditor", typed) for typed in auditors]
    named = read_deputy(deputy) if deputy else hosts_deputy(folder)
    events = create_game(
        folder, referee, seated, now(), title=title, with_beacon=beacon, auditors=addresses, deputy=named
    )
    with opened(folder) as game:
        print_events(game, events)
        if named:
            say(f"Deputy: {named.key.fingerprint} {named.address or ''}".rstrip())
        print_reports(game, 0)
        warn_of_shared_keys(game.genesis.seats)
        warn_of_house(game, [name for name, seat in game.genesis.seats.items() if seat.gm_holds])


@click.command()
@game_argument
@click.argument("files", metavar="FILE...", type=PATH, nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print each signed receipt on a line.")
def submit(folder: Path, files: tuple[Path, ...], as_json: bool) -> None:
    """Take in signed orders and join files.

    They may be JSON, armoured text or saved mail. Each is answered alone. A refused file never displaces an
    accepted one.

    \b
    Example: pbem submit duel peru-orders.json chile-orders.json
    """
    from pbem.mail.incoming import documents_in_file
    from pbem.mail.mime import MAX_MAIL_BYTES

    accepted = []
    with opened(folder) as game:
        for file in files:
            try:
                data = read_bytes(file, MAX_MAIL_BYTES, "a mail or a file of orders")
                exposed = _exposed_keys(file, data)
                readers = documents_in_file(data)
            except (Refusal, OSError) as fault:
                tell(f"{file}: refused: {cause_of(fault).removeprefix(f'{file}: ')}")
                accepted.append(False)
            else:
                accepted += [_answer(game, file, read, exposed, as_json) for read in readers]
    if not all(accepted):
        raise SystemExit(1)


def _exposed_keys(file: Path, data: bytes) -> list[str]:
    from pbem.mail.incoming import private_keys
    from pbem.mail.parts import Mail, is_mail

    keys = private_keys(Mail(data)) if is_mail(data) else []
    if keys:
        tell(
            f"Warning: {file} holds a private key. Its sender needs a new key and, if he has a seat, a new invitation."
        )
    return [str(key) for key in keys if key]


def _answer(game: "Game", file: Path, read: "Reader", exposed: list[str], as_json: bool) -> bool:
    from pbem.judge import intake
    from pbem.judge.events import OrdersAccepted
    from pbem.judge.status import game_status
    from pbem.protocol.documents import JOIN, as_line

    try:
        document = read()
        if isinstance(document, dict) and document.get("format") == JOIN:
            (tell if as_json else say)(f"{file}: {_join(game, document, exposed)}")
            return True
        event = intake.submit(game, document, now())
    except Refusal as refusal:
        tell(f"{file}: refused: {cause_of(refusal)}")
        return False
    receipt, accepted = event.receipt, isinstance(event, OrdersAccepted)
    problems = intake.problems_in(receipt)
    answer = f"{'accepted' if accepted else 'refused'}: {receipt['seat']}, turn {receipt['turn']}"
    if isinstance(event, OrdersAccepted) and event.asks_to_wait:
        answer += ", who asks you to wait for the deadline"
    if as_json:
        deliver([as_line(receipt)], None)
    (say if accepted and not as_json else tell)(f"{file}: {answer}{listed(problems, game.genesis.rules_id)}")
    if intake.cites_strange_head(problems):
        warn_of_strange_heads(game_status(game))
    return accepted


def _join(game: "Game", document: object, exposed: list[str]) -> str:
    from pbem.judge.joining import join
    from pbem.judge.report_files import report_path, write_report_files
    from pbem.judge.status import game_status

    seat, _ = join(game, document, now(), exposed)
    write_report_files(game)
    status = game_status(game)
    warn_of_shared_keys(status.position.seats)
    return f"{seat} has joined. Its report is {report_path(game.folder, status.turn, seat)}"


@click.command()
@game_argument
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Only turn N; do nothing if it is already resolved.")
@click.option("--force", is_flag=True, help="Give silent seats their default orders.")
@click.option(
    "--relay",
    "relays",
    multiple=True,
    metavar="URL",
    envvar="PBEM_RELAYS",
    show_envvar=True,
    help="A drand relay to ask instead of the public ones. Repeatable.",
)
@click.option("--beacon-file", type=PATH, metavar="FILE", help="The beacon round, fetched by other means.")
def resolve(folder: Path, turn: int | None, force: bool, relays: tuple[str, ...], beacon_file: Path | None) -> None:
    """Resolve the next turn and write its reports.

    In a game with the beacon, run it twice: once to close the turn, and again ten minutes later.

    \b
    Example: pbem resolve duel
    """
    from pbem.cli.events import print_events
    from pbem.judge.events import TurnResolved
    from pbem.judge.game import open_game
    from pbem.judge.report_files import write_report_files
    from pbem.judge.resolution import close_turn
    from pbem.judge.status import game_status
    from pbem.storage.database import Unwritable

    with open_game(folder) as game:
        guard(game, "write")
        if beacon_file and not game.genesis.beacon:
            raise Refusal("this game has no beacon, so it takes no --beacon-file")
        status = game_status(game)
        warn_of_strange_heads(status)
        write_report_files(game)
        turn = status.turn + 1 if turn is None else turn
        events = close_turn(game, turn, now(), force=force)
        if game.genesis.beacon:
            events += _resolve_closed(game, turn, relays, beacon_file)
        print_events(game, events)
        if not any(isinstance(event, TurnResolved) for event in events):
            say(f"Turn {turn} is already resolved.")
            return
        try:
            write_report_files(game)
        except (OSError, Unwritable) as fault:
            raise Refusal(
                f"the turn stands, but its reports are not all written: {cause_of(fault)}. `pbem status` writes them"
            ) from None
        print_reports(game, turn)
        print_next(game, game_status(game))


def _resolve_closed(game: "Game", turn: int, relays: tuple[str, ...], file: Path | None) -> list["GameEvent"]:
    from pbem.host import relay
    from pbem.judge.report_files import notice_path, write_report_files
    from pbem.judge.resolution import NotReady, resolve_with_beacon
    from pbem.judge.status import game_status
    from pbem.protocol.beacon import due

    write_report_files(game)
    close = game_status(game).position.close
    if close is None or close.turn != turn or close.beacon_round is None:
        return []
    if file:
        with about(file):
            answer = read_bytes(file, relay.MAX_ANSWER_BYTES, "a beacon round")
            signature = relay.signature_in(answer, close.beacon_round)
    elif now() < due(close.beacon_round):
        raise NotReady(
            f"turn {turn} is closed. Mail {notice_path(game.folder, turn)} to every seat now, and resolve again "
            f"after {beacon_round(close.beacon_round)}"
        )
    else:
        signature = relay.fetch(close.beacon_round, relays or relay.PUBLIC_RELAYS)
    return resolve_with_beacon(game, turn, signature, now())


@click.command()
@game_argument
@output_option
@click.option("--full", is_flag=True, help="Lift the fog on a running game, for a trusted auditor.")
@escrow_key_option
def export(folder: Path, output: Path | None, full: bool, key_file: Path | None) -> None:
    """Write the game's record, for `pbem audit`.

    While the game runs this is the public log, which is safe for any player to see. Once it is over, it is
    full by itself: all orders, press and dice. A deputy can give an escrow as GAME.

    \b
    Example: pbem export duel -o duel.jsonl
    """
    from pbem.judge.export import export as lines_of
    from pbem.judge.status import game_status

    if folder.is_file() and (key_file or folder.suffix in (".eml", ".age", ".json")):
        from pbem.deputy import export_of

        escrow = read_escrow(folder)
        with about(folder):
            record, over = export_of(escrow, deputys_key(key_file), full=full)
        deliver([record], output)
    else:
        with opened(folder, "read") as game, closing(lines_of(game, full)) as lines:
            over = game_status(game).position.outcome is not None
            deliver(lines, output)
            warn_of_lost_secrets(game)
    if full and not over:
        tell("This export shows all that the fog hides in a running game. Do not give it to a player.")
    else:
        tell(f"Exported the {'full record' if over else 'public log'}.")


COMMANDS = (new, submit, resolve, export)
