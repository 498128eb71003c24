"""The GM's upkeep of a running game: `extend`, `pause`, `resume` and `resend`."""

from pathlib import Path

import click

from pbem.cli.console import say
from pbem.cli.games import game_argument, now, opened


@click.command()
@game_argument
@click.option("--by", metavar="SPAN", help='Such as 12h or "2 days".')
@click.option("--until", metavar="WHEN", help='Such as "5 Jan" or "2027-01-05 21:00", in the game\'s time zone.')
def extend(folder: Path, by: str | None, until: str | None) -> None:
    """Give everyone more time for the open turn.

    It ends a pause. An earlier --until takes an extension back, and seats that were told of the later deadline still
    get their full notice.

    \b
    Example: pbem extend games/duel --by 2d
    """
    from pbem.cli.events import print_events
    from pbem.host.deadlines import operations
    from pbem.host.deadlines.state import DeadlineState

    if (by is None) == (until is None):
        raise click.UsageError("Give one of --by and --until.")
    with opened(folder) as game:
        was_paused = DeadlineState.of(game).paused
        print_events(game, operations.extend(game, by, until, now()))
    if was_paused:
        say(f"That ends the pause. `pbem pause {folder}` stops the clock again.")


@click.command()
@game_argument
def pause(folder: Path) -> None:
    """Stop a game's clock. Orders are still taken.

    `nightly` resolves no turn of it until `pbem resume` or `pbem extend`.

    \b
    Example: pbem pause games/duel
    """
    from pbem.cli.events import print_events
    from pbem.host.deadlines import operations

    with opened(folder) as game:
        events = operations.pause(game, now())
        print_events(game, events)
    if not events:
        say("Paused already.")


@click.command()
@game_argument
def resume(folder: Path) -> None:
    """Let a paused game go on, with a fresh deadline.

    It is also the one command that lifts a stop, such as that on an old backup. `pbem status` names the stop.

    \b
    Example: pbem resume games/duel
    """
    from pbem.cli.events import print_events
    from pbem.host.deadlines import operations

    with opened(folder) as game:
        print_events(game, operations.resume(game, now()))


@click.command()
@game_argument
@click.argument("seats", metavar="[SEAT]...", nargs=-1)
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Default: the latest.")
@click.option("--to", metavar="EMAIL", help="The seat's address from now on.")
def resend(folder: Path, seats: tuple[str, ...], turn: int | None, to: str | None) -> None:
    """Mail a report or an invitation again.

    To the seats named, or else to all. The next `pbem nightly` sends it.

    \b
    Example: pbem resend games/duel peru --to new@club.example
    """
    from pbem.host.outbox.resend import resend as request_resend
    from pbem.reading.addresses import address_for

    if to is not None and len(seats) != 1:
        raise click.UsageError("--to takes exactly one SEAT.")
    with opened(folder) as game:
        for seat, address in request_resend(
            game, seats, turn, None if to is None else address_for(seats[0], to), now()
        ).items():
            say(f"The next `pbem nightly` mails {seat} at {address}.")


COMMANDS = (extend, pause, resume, resend)
