"""Bidding for sides. The first bidder names a side and what he gives up for it; the other accepts, or raises."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.errors import Refusal
from pbem.protocol.bids import MAX_HALF_POINTS
from pbem.protocol.canon import Document
from pbem.protocol.documents import AUCTION
from pbem.protocol.membership import from_the_club
from pbem.protocol.points import in_points
from pbem.protocol.records import Count, KeyText, Record
from pbem.reading.names import find_name
from pbem.reading.shapes import shaped


class Bid(NamedTuple):
    member: str
    side: str
    half_points: int


@dataclass(slots=True)
class Auction:
    bidders: tuple[str, str]
    """The lower seed first."""
    sides: list[str]
    bids: list[Bid] = field(default_factory=list)
    settled: bool = False

    @property
    def to_bid(self) -> str:
        return self.bidders[len(self.bids) % 2]

    def bid(self, side: str | None, half_points: int | None) -> None:
        """For `to_bid`. With neither a side nor points, he accepts."""
        last = self.bids[-1] if self.bids else None
        if side is None and half_points is None:
            if last is None:
                raise Refusal("there is no bid to accept: the first bidder names a side and its points")
            self.settled = True
            return
        if side not in self.sides or half_points is None:
            raise Refusal(f"a bid names its points and a side: {' or '.join(self.sides)}")
        if half_points > MAX_HALF_POINTS:
            raise Refusal(f"a bid may be at most {in_points(MAX_HALF_POINTS)} points")
        if last and (side != last.side or half_points <= last.half_points):
            raise Refusal(f"accept the bid of {in_points(last.half_points)} for {last.side}, or bid more for that side")
        self.bids.append(Bid(self.to_bid, side, half_points))

    @property
    def least_move(self) -> tuple[str | None, int | None]:
        """What a silent bidder is taken to say, and what a bot says: nothing for the first side, or else he accepts."""
        return (None, None) if self.bids else (self.sides[0], 0)


class _CalledSide(Record):
    id: str
    name: str


class _CalledBid(Record):
    member: str
    side: str
    half_points: Count


class BidCall(Record):
    """What a bidder is told."""

    member: str
    key: KeyText
    sides: list[_CalledSide]
    bids: list[_CalledBid]
    reply_to: str


def read_call(value: object) -> tuple[Document, BidCall]:
    document = from_the_club(value, AUCTION)
    return document, shaped(BidCall, document)


def side_named(typed: str, names: Mapping[str, str]) -> str:
    """By its id or its name."""
    for side, name in names.items():
        if find_name(typed, (side, name, f"the {name}")):
            return side
    raise Refusal(f"there is no side {typed[:40]!r}; the sides are {' and '.join(names)}")
