"""A club's call for a bid, and the bid that answers it. Points are counted in halves, so that they stay whole."""

import re

from pbem.errors import Malformed
from pbem.protocol.canon import Document
from pbem.protocol.documents import BID, sign
from pbem.protocol.keys import PrivateKey

MAX_HALF_POINTS = 100

_NAMED = ("club", "event", "round", "table", "member", "after")


def read_points(typed: str) -> int:
    """In halves."""
    found = re.fullmatch(r"\+?([0-9]{0,3})(?:[.,]0{1,2}|([.,]50?| ?\u00bd| 1/2))?", typed.strip())
    if not (found and any(found.groups())):
        raise Malformed(f"{typed[:40]!r} is not a number of whole or half points, such as 0, 1.5 or 2")
    return 2 * int(found[1] or 0) + bool(found[2])


def sign_bid(call: Document, side: str | None, half_points: int | None, key: PrivateKey) -> Document:
    """With neither a side nor points, it accepts the bid that stands."""
    return sign(
        {"format": BID, **{name: call.get(name) for name in _NAMED}, "side": side, "half_points": half_points}, key
    )
