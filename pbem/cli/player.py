"""A player's commands: `keygen`, `join`, `template`, `bot`, `check`, `sign` and `consent`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.console import PATH, about, deliver, deliver_to_edit, listed, output_option, say, tell
from pbem.cli.inputs import SOURCE, Source, read_bytes, read_orders, read_report
from pbem.cli.sending import link_to_send_to, send_join, send_orders
from pbem.errors import Rejected, errors_in

if TYPE_CHECKING:
    from pbem.protocol.canon import Document
    from pbem.protocol.keys import PrivateKey

key_option = click.option(
    "--key", "key_file", type=PATH, required=True, metavar="FILE", help="Your private key, or a browser's key code."
)
armor_option = click.option("--armor", is_flag=True, help="As a block to paste into a mail.")


@click.command()
@click.argument("file", type=PATH)
def keygen(file: Path) -> None:
    """Make a key pair: FILE to keep, FILE.pub for the GM.

    An Ed25519 key from ssh-keygen does as well.

    \b
    Example: pbem keygen peru
    """
    from pbem.player.key_files import public_path, write_key_pair
    from pbem.protocol.keys import PublicKey

    say(PublicKey.of(write_key_pair(file)).fingerprint)
    tell(f"Keep {file} to yourself, and send {public_path(file)} to the GM.")


@click.command()
@click.argument("invitation", type=SOURCE)
@click.option("--key", "key_file", type=PATH, required=True, metavar="FILE", help="Your private key; made if missing.")
@armor_option
@click.option("--send", is_flag=True, help="Post the answer to the link that is given as INVITATION.")
@output_option
def join(invitation: Source, key_file: Path, armor: bool, send: bool, output: Path | None) -> None:
    """Answer an invitation, with a new key or one that you have.

    INVITATION is its link, the .html or .json file, or the saved mail. Without --send, send the result to the GM.

    \b
    Example: pbem join invitation.html --key peru -o join.json
    """
    from pbem.mail.incoming import documents_in_file
    from pbem.mail.mime import MAX_MAIL_BYTES
    from pbem.protocol.documents import INVITATION, MEMBERSHIP
    from pbem.protocol.invitations import open_invitation, sign_join

    link = link_to_send_to(invitation, "INVITATION") if send else None
    with about(invitation):
        first, *_ = documents_in_file(read_bytes(invitation, MAX_MAIL_BYTES, "an invitation"), (INVITATION, MEMBERSHIP))
        if isinstance(value := first(), dict) and value.get("format") == MEMBERSHIP:
            _join_club(value, key_file, armor, output)
            return
        opened = open_invitation(value)
    fields = opened.fields
    signed = sign_join(fields, _key_made_if_missing(key_file))
    if output or not link:
        deliver_signed(signed, armor, output)
    if link:
        send_join(link, signed, opened.genesis.title)
        return
    whom = fields.reply_to or "the GM"
    tell(f"To play {fields.seat} in {opened.genesis.title}, send {output or 'this'} to {whom}.\nGame id: {fields.game}")


@click.command()
@click.argument("report", type=SOURCE)
@output_option
def template(report: Source, output: Path | None) -> None:
    """Print a draft of the next turn's orders, to edit.

    REPORT is your latest report, as .html or .json, or your link.

    \b
    Example: pbem template peru.html -o draft.json
    """
    from pbem.player import drafts

    deliver_to_edit(drafts.as_text(drafts.template(read_report(report))), output)


@click.command()
@click.argument("report", type=SOURCE)
@click.option("--style", default="captain", show_default=True, metavar="STYLE", help="Or admiral, idle or random.")
@click.option("--seed", type=int, default=0, metavar="N", show_default=True, help="Another seed gives other orders.")
@output_option
def bot(report: Source, style: str, seed: int, output: Path | None) -> None:
    """Print a draft with a bot's orders.

    The bot sees the report and nothing else.

    \b
    Example: pbem bot peru.html -o draft.json
    """
    from pbem.player import drafts

    deliver_to_edit(drafts.as_text(drafts.bot_draft(read_report(report), style, seed)), output)


@click.command()
@click.argument("orders", type=PATH)
@click.option("--report", type=SOURCE, required=True, metavar="REPORT", help="Your latest report.")
def check(orders: Path, report: Source) -> None:
    """Check a draft or a signed file as the judge will.

    Errors would have the file refused; warnings would not. In Ironclads, it says where each ship will end the turn.

    \b
    Example: pbem check draft.json --report peru.html
    """
    from pbem.player import drafts
    from pbem.reports.forecast import forecast
    from pbem.reports.words import words_for

    opened = read_report(report)
    with about(orders):
        draft = read_orders(orders)
        problems = drafts.check(draft, opened)
    legal = f"legal orders for {opened.fields.seat}, turn {opened.fields.turn + 1}"
    answer = "would be refused" if errors_in(problems) else legal
    say(f"{orders}: {answer}{listed(problems, opened.genesis.rules_id)}")
    if errors_in(problems):
        raise SystemExit(1)
    tracks = forecast(drafts.ruleset_of(opened), opened.fields.view, draft["orders"])
    if lines := [track["text"] for track in tracks if track["own"]]:
        say("\n  ".join([words_for(opened.genesis.rules_id).say("forecast", "heading"), *lines]))


@click.command()
@click.argument("draft", type=PATH)
@key_option
@click.option("--report", type=SOURCE, metavar="REPORT", help="Sign only what passes `check` against this report.")
@armor_option
@click.option("--revision", type=click.IntRange(0), metavar="N", help="Default: the time in milliseconds.")
@click.option("--send", is_flag=True, help="Post them to the link that is given as --report, and print the receipt.")
@output_option
def sign(
    draft: Path,
    key_file: Path,
    report: "Source | None",
    armor: bool,
    revision: int | None,
    send: bool,
    output: Path | None,
) -> None:
    """Sign a draft, ready for the GM.

    To change your orders, sign and send again: the latest signed counts. DRAFT may be - for standard input.

    \b
    Example: pbem sign draft.json --key peru -o peru-orders.json
    """
    from pbem.player import drafts
    from pbem.player.heads import remember
    from pbem.player.signing import sign_draft

    link = link_to_send_to(report, "--report") if send else None
    opened = read_report(report) if report else None
    if opened and (warning := remember(opened, warned=True)):
        tell(f"Warning: {warning}.")
    key = read_key(key_file)
    with about(draft):
        signed = sign_draft(read_orders(draft), key, revision)
        if opened and (problems := drafts.check(signed, opened)):
            if errors_in(problems):
                raise Rejected(problems, opened.genesis.ruleset, opened.genesis.rules_version)
            tell(f"{draft}:{listed(problems, opened.genesis.rules_id)}")
    if output or not link:
        deliver_signed(signed, armor, output)
    if link and opened:
        send_orders(link, signed, opened)
    elif output:
        unchecked = "" if opened else " They are not checked: --report does that."
        whose = f"{signed['seat']} for turn {signed['turn']}"
        whom = (opened and opened.fields.reply_to) or "the GM"
        tell(f"Signed the orders of {whose}. Send {output} to {whom}.{unchecked}")


@click.command()
@click.argument("report", type=SOURCE)
@key_option
@click.option("--new-key", type=PATH, metavar="KEY.pub", help="Agree that this key takes over your seat.")
@click.option("--rewind-to", type=click.IntRange(0), metavar="N", help="Agree to go back to the end of turn N.")
@click.option("--new-gm", type=PATH, metavar="KEY.pub", help="Agree that this key becomes the GM's.")
@output_option
def consent(
    report: Source,
    key_file: Path,
    new_key: Path | None,
    rewind_to: int | None,
    new_gm: Path | None,
    output: Path | None,
) -> None:
    """Agree to a new key for your seat, a rewind or a new GM.

    REPORT is your latest. The GM puts your consent on the record, where every player can see it.

    \b
    Example: pbem consent peru.html --key peru --rewind-to 3 -o consent.json
    """
    from pbem.player.key_files import public_key_given
    from pbem.player.signing import sign_consent
    from pbem.protocol.documents import as_file

    if [new_key, rewind_to, new_gm].count(None) != 2:
        raise click.UsageError("Give one of --new-key, --rewind-to and --new-gm.")
    successor, gm = (public_key_given(str(each)) if each else None for each in (new_key, new_gm))
    deliver([as_file(sign_consent(read_report(report), read_key(key_file), successor, rewind_to, gm))], output)


def _join_club(value: object, key_file: Path, armor: bool, output: Path | None) -> None:
    from pbem.protocol.documents import MEMBERSHIP
    from pbem.protocol.membership import from_the_club, sign_enrolment

    invitation = from_the_club(value, MEMBERSHIP)
    deliver_signed(sign_enrolment(invitation, _key_made_if_missing(key_file)), armor, output)
    name, title, address = map(invitation.get, ("name", "title", "reply_to"))
    tell(f"To be {name} in {title}, send {output or 'this'} to {address}.")


def _key_made_if_missing(file: Path) -> "PrivateKey":
    from pbem.player.key_files import is_typed_code, write_key_pair

    if not (file.exists() or is_typed_code(file)):
        write_key_pair(file)
        tell(f"Made the new key {file}. Keep it to yourself, and keep it safe: it signs your orders.")
    return read_key(file)


def deliver_signed(signed: "Document", armor: bool, output: Path | None) -> None:
    from pbem.protocol.armor import armor as armored
    from pbem.protocol.documents import as_file

    deliver([armored(as_file(signed)) if armor else as_file(signed)], output)


def read_key(file: Path) -> "PrivateKey":
    from pbem.player.key_files import name_of_key, read_private_key

    with about(name_of_key(file)):
        return read_private_key(file, lambda: click.prompt(f"Passphrase for {file}", hide_input=True, err=True))


COMMANDS = (keygen, join, template, bot, check, sign, consent)
