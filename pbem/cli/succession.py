"""A game that outlives its GM: `escrow`, `takeover` and `handover`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.completion import FOLDER
from pbem.cli.console import PATH, say, tell
from pbem.cli.games import game_argument, guard, now, opened
from pbem.cli.interventions import announce, read_consent, reason_option
from pbem.cli.seating import DEPUTY, hosts_deputy, read_deputy

if TYPE_CHECKING:
    from pbem.judge.game import Game


@click.command()
@game_argument
@click.option("-o", "--output", type=PATH, metavar="NAME", help="Default: the game's name and turn.")
def escrow(folder: Path, output: Path | None) -> None:
    """Write the two files of an escrow, for the deputy.

    They are NAME.escrow.age, which only his key opens, and its signed note NAME.escrow.json. `pbem nightly` mails
    them by itself; without it, send them before each turn's reports.

    \b
    Example: pbem escrow duel
    """
    from pbem.judge.escrow import NOTE_SUFFIX, SEALED_SUFFIX, seal
    from pbem.judge.status import game_status
    from pbem.protocol.documents import as_file
    from pbem.storage import disk

    with opened(folder, "read") as game:
        sealed, turn = seal(game), game_status(game).turn
    name = str(output or f"{folder.resolve().name}-turn-{turn}").removesuffix(SEALED_SUFFIX).removesuffix(NOTE_SUFFIX)
    disk.write_whole(Path(name + SEALED_SUFFIX), [sealed.sealed])
    disk.write_whole(Path(name + NOTE_SUFFIX), [as_file(sealed.note)])
    say(f"Send the deputy both:\n  {name}{SEALED_SUFFIX}\n  {name}{NOTE_SUFFIX}")


@click.command()
@click.argument("file", metavar="ESCROW", type=PATH)
@click.option("--key", "key_file", type=PATH, required=True, metavar="FILE", help="The deputy's private key.")
@click.option("-o", "--output", "folder", type=FOLDER, required=True, metavar="GAME", help="A new folder.")
@click.option("--reason", default="The GM can no longer be reached", help="It goes into the log and every report.")
@click.option("--deputy", metavar=DEPUTY, help="Your own deputy. Default: your host file's, or none.")
@click.option("--auditor", "auditors", multiple=True, metavar="EMAIL", help="Is mailed the full export every turn.")
@click.option(
    "--with", "kept", type=PATH, multiple=True, metavar="FILE", help="A player's papers: refuse if they are newer."
)
def takeover(
    file: Path,
    key_file: Path,
    folder: Path,
    reason: str,
    deputy: str | None,
    auditors: tuple[str, ...],
    kept: tuple[Path, ...],
) -> None:
    """As the deputy, become the GM of a game whose GM is gone.

    ESCROW is the last mail that you had from the judge, or the .escrow.age file with its note beside it. It is
    audited first. The game gets a new GM's key and new seeds, and each seat is asked for its orders again.

    \b
    Example: pbem takeover escrow.eml --key deputy -o games/duel
    """
    from pbem.cli.escrows import deputys_key, read_escrow
    from pbem.cli.paper_files import read_papers
    from pbem.deputy import take_over_from
    from pbem.judge.handover import Successor
    from pbem.protocol.keys import PrivateKey, PublicKey
    from pbem.reading.addresses import address_for

    found, key, papers = read_escrow(file), deputys_key(key_file), read_papers(kept).papers
    usual = None if deputy else hosts_deputy(folder)
    named = read_deputy(deputy) if deputy else usual if usual and usual.key != PublicKey.of(key) else None
    addresses = [address_for("the auditor", typed) for typed in auditors]
    successor = Successor(PrivateKey.generate(), reason, named)
    events, dropped = take_over_from(found, key, folder, successor, addresses, papers, now())
    with opened(folder) as game:
        say(f"Took over {game.genesis.title} in {folder}\nGame id: {game.id}")
        announce(game, events)
        _print_addresses(game)
        _print_cautions(game)
    if not named:
        tell("Note: the game now has no deputy. `--deputy` names one, here or in a later `pbem handover`.")
    if dropped:
        tell(f"Note: the old GM's auditors get no more exports: {', '.join(dropped)}")


@click.command()
@game_argument
@reason_option
@click.option("--key", "key_file", type=PATH, metavar="FILE", help="The new GM's private key. Default: a new one.")
@click.option(
    "--consent",
    "consents",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="From `pbem consent --new-gm`. Without gm.key, one from every seat.",
)
@click.option("--deputy", metavar=DEPUTY, help="Another deputy. Default: the same.")
@click.option("--no-deputy", is_flag=True, help="Go on without one.")
def handover(
    folder: Path, reason: str, key_file: Path | None, consents: tuple[Path, ...], deputy: str | None, no_deputy: bool
) -> None:
    """Give a game a new GM's key and new seeds.

    Whoever runs this knows the new seeds. So a GM who leaves gives his successor a backup, and the successor runs
    it there. It also serves if gm.key was stolen or lost, or to change the deputy.

    \b
    Example: pbem handover duel --reason "Ana takes over while I am at sea"
    """
    from pbem.cli.player import read_key
    from pbem.judge.game import open_game
    from pbem.judge.handover import Successor, hand_over
    from pbem.judge.players import Deputy
    from pbem.protocol.keys import PrivateKey, PublicKey

    if deputy and no_deputy:
        raise click.UsageError("Give only one of --deputy and --no-deputy.")
    if consents and not key_file:
        raise click.UsageError("With --consent, give the --key that the seats agreed to.")
    key, agreed = read_key(key_file) if key_file else PrivateKey.generate(), list(map(read_consent, consents))
    with open_game(folder) as game:
        guard(game, "write")
        with game.store.reading():
            same = game.deputy_key and Deputy(PublicKey.parse(game.deputy_key), game.store.deputy_address())
        named = read_deputy(deputy) if deputy else None if no_deputy else same or None
        announce(game, hand_over(game, Successor(key, reason, named), now(), agreed))


def _print_addresses(game: "Game") -> None:
    with game.store.reading():
        addresses = [f"  {seat}: {each.address}" for seat, each in game.store.roster.holders().items() if each.address]
    if addresses:
        say("\n".join(["Check these addresses, which are only the old GM's word, before any mail goes:", *addresses]))


def _print_cautions(game: "Game") -> None:
    from pbem.judge.status import game_status
    from pbem.reports.times import in_words

    status = game_status(game)
    say(
        f"The escrow ends with turn {status.turn}, of {in_words(status.position.last.time)}. If a player has a later "
        f"report, delete {game.folder} before any mail goes, and take over from a newer escrow."
    )
    if status.unconfirmed:
        say(
            f"Wait for the orders of turn {status.turn + 1}: the old GM's receipts bind you, and a turn that is forced "
            "without orders which he had accepted fails the audit."
        )


COMMANDS = (escrow, takeover, handover)
