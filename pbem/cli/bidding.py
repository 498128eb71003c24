"""`bid`, for a member of a club."""

from pathlib import Path

import click

from pbem.cli.console import PATH, about, output_option, tell
from pbem.cli.inputs import read_bytes
from pbem.cli.player import armor_option, deliver_signed, key_option, read_key
from pbem.errors import Refusal


@click.command()
@click.argument("file", metavar="CALL", type=PATH)
@key_option
@click.option("--side", help="The side that you want. A raise is for the side that is being bid for.")
@click.option("--points", metavar="N", help="What you give up for it: 0, 0.5, 1 and so on.")
@click.option("--accept", is_flag=True, help="Let the bid stand, and play the other side.")
@armor_option
@output_option
def bid(
    file: Path, key_file: Path, side: str | None, points: str | None, accept: bool, armor: bool, output: Path | None
) -> None:
    """Answer a club's call to bid for sides.

    CALL is the .html or .json file that came with it, or the saved mail. Mail the result to the club.

    \b
    Example: pbem bid call.json --key ann --side allies --points 1.5 -o bid.json
    """
    from pbem.club.auction import Auction, Bid, read_call, side_named
    from pbem.mail.incoming import documents_in_file
    from pbem.mail.mime import MAX_MAIL_BYTES
    from pbem.player.key_files import name_of_key
    from pbem.protocol.bids import read_points, sign_bid
    from pbem.protocol.documents import AUCTION
    from pbem.protocol.keys import PublicKey
    from pbem.protocol.points import in_points

    if accept == (points is not None) or (accept and side):
        raise click.UsageError("Give either --accept, or --points with a side.")
    with about(file):
        document, call = read_call(documents_in_file(read_bytes(file, MAX_MAIL_BYTES, "a call"), (AUCTION,))[0]())
    names = {each.id: each.name for each in call.sides}
    auction = Auction((call.member, call.member), list(names), [Bid(**each.model_dump()) for each in call.bids])
    wanted = side_named(side, names) if side else auction.bids[-1].side if auction.bids and not accept else None
    half_points = None if points is None else read_points(points)
    auction.bid(wanted, half_points)
    if str(PublicKey.of(key := read_key(key_file))) != call.key:
        raise Refusal(f"{name_of_key(key_file)} is not the key that the club has for {call.member}")
    deliver_signed(sign_bid(document, wanted, half_points, key), armor, output)
    if wanted and half_points is not None:
        tell(f"You bid {in_points(half_points)} to play {names[wanted]}.")
    else:
        last = auction.bids[-1]
        [other] = [name for each, name in names.items() if each != last.side]
        tell(f"You accept the bid of {in_points(last.half_points)}, and play {other}.")
    tell(f"Send {output or 'this'} to {call.reply_to}.")


COMMANDS = (bid,)
