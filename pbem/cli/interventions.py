"""The GM's interventions: `replace`, `rewind` and `end`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbem.cli.console import PATH, about
from pbem.cli.games import game_argument, now, opened, print_next, print_reports
from pbem.cli.inputs import Pair, read_bytes
from pbem.cli.seating import BOT, INVITE, PLAYER, bot_player, invited_player, read_player, warn_of_shared_keys

if TYPE_CHECKING:
    from pbem.judge.events import GameEvent
    from pbem.judge.game import Game

reason_option = click.option("--reason", required=True, help="It goes into the log, and into every seat's report.")


@click.command()
@game_argument
@click.option("--player", type=Pair(), metavar=PLAYER, help="The seat, and its new key.")
@click.option("--invite", type=Pair(), metavar=INVITE, help="The seat, and who is to send a new key for it.")
@click.option("--bot", metavar=BOT, help="The seat that the house is to play.")
@reason_option
@click.option("--consent", type=PATH, metavar="FILE", help="From `pbem consent --new-key`, signed with the old key.")
@click.option("--gm-holds", is_flag=True, help="Tell the players that you hold the new key.")
def replace(
    folder: Path,
    player: tuple[str, str] | None,
    invite: tuple[str, str] | None,
    bot: str | None,
    reason: str,
    consent: Path | None,
    gm_holds: bool,
) -> None:
    """Give a seat to a new key, a new player or a bot.

    The seat's pending orders are void, and the old key is refused from now on.

    \b
    Example: pbem replace duel --invite peru=new@club.example --reason "Lost laptop"
    """
    from pbem.judge import interventions

    successors = [invited_player(*invite, gm_holds)] if invite else []
    successors += [bot_player(bot)] if bot else []
    successors += [read_player(*player, gm_holds)] if player else []
    if len(successors) != 1:
        raise click.UsageError("Give one of --player, --invite and --bot.")
    with opened(folder) as game:
        announce(game, interventions.replace(game, successors[0], reason, now(), consent and read_consent(consent)))


@click.command()
@game_argument
@click.option("--to", type=click.IntRange(0), required=True, metavar="N", help="Go back to the end of turn N.")
@reason_option
@click.option(
    "--consent",
    "consents",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="From `pbem consent --rewind-to`. One a seat.",
)
def rewind(folder: Path, to: int, reason: str, consents: tuple[Path, ...]) -> None:
    """Put the game back as it was after an earlier turn.

    Nothing leaves the log, and the rewind uses up a turn number. It rolls the dice anew, so every report and audit
    says who did not consent.

    \b
    Example: pbem rewind duel --to 3 --reason "Orders lost in the mail" --consent peru.json --consent chile.json
    """
    from pbem.judge import interventions

    with opened(folder) as game:
        announce(game, interventions.rewind(game, to, reason, now(), [read_consent(file) for file in consents]))


@click.command()
@game_argument
@reason_option
@click.option("--winner", "winners", multiple=True, metavar="SIDE", help="Without it, nobody wins.")
def end(folder: Path, reason: str, winners: tuple[str, ...]) -> None:
    """End the game now, for good.

    The result is always shown as declared by the GM.

    \b
    Example: pbem end duel --reason "Chile has left the club" --winner peru
    """
    from pbem.judge import interventions

    with opened(folder) as game:
        announce(game, interventions.end(game, winners, reason, now()))


def read_consent(file: Path) -> Any:
    from pbem.mail.incoming import documents_in_file
    from pbem.mail.mime import MAX_MAIL_BYTES
    from pbem.protocol.documents import CONSENT, of_format

    with about(file):
        first, *_ = documents_in_file(read_bytes(file, MAX_MAIL_BYTES, "a mail or a consent"), (CONSENT,))
        return of_format(first(), CONSENT)


def announce(game: "Game", events: list["GameEvent"]) -> None:
    from pbem.cli.events import print_events
    from pbem.judge.report_files import write_report_files
    from pbem.judge.status import game_status

    print_events(game, events)
    write_report_files(game)
    status = game_status(game)
    warn_of_shared_keys(status.position.seats)
    print_reports(game, status.turn)
    print_next(game, status)


COMMANDS = (replace, rewind, end)
