"""The club's record, entry by entry. The club and its auditor both read it through this, so they cannot disagree."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.club import entries, ratings
from pbem.club.auction import Auction
from pbem.club.competition import Competition, EventRound, Fixture
from pbem.club.entries import MAX_ENTRANTS, Decision, read_club_entry
from pbem.errors import BadSignature, Refusal
from pbem.protocol.canon import Document
from pbem.protocol.documents import BID, of_format, verify
from pbem.protocol.keys import PublicKey
from pbem.protocol.records import Entry
from pbem.reading.names import find_name, nearest_names
from pbem.reading.shapes import shaped


class RatingPoint(NamedTuple):
    time: int
    rating: int


@dataclass(slots=True)
class Enrolled:
    """A member, as the record knows him."""

    keys: list[str]
    """The newest last."""
    bot: str | None
    left: bool = False
    ratings: dict[str, list[RatingPoint]] = field(default_factory=dict)
    """By ruleset, after each rated game."""

    @property
    def key(self) -> str:
        return self.keys[-1]


class ClubHistory:
    """`add` refuses an entry that breaks a rule, and then changes nothing."""

    def __init__(self) -> None:
        self.id = self.head = self.key = self.title = ""
        self.length = self.time = 0
        self.members: dict[str, Enrolled] = {}
        self.events: dict[str, Competition] = {}

    def event(self, typed: str) -> Competition:
        if found := self.events.get(typed) or self.events.get(find_name(typed[:80], self.events) or ""):
            return found
        near = nearest_names(typed, [name for name, event in self.events.items() if not event.is_single_game])
        raise Refusal(f"there is no event {typed[:40]!r}" + (f"; try {', '.join(near)}" if near else ""))

    @property
    def fixtures(self) -> list[Fixture]:
        return [fixture for event in self.events.values() for fixture in event.fixtures]

    def sides_gone(self, fixture: Fixture) -> list[str]:
        """Those whose players have withdrawn from the event, or left the club."""
        withdrawn = self.events[fixture.event].withdrawn
        return [side for side, name in fixture.holders.items() if name in withdrawn or self.members[name].left]

    def rating(self, name: str, ruleset: str) -> int:
        points = self.members[name].ratings.get(ruleset) if name in self.members else None
        return points[-1].rating if points else ratings.FIRST_RATING

    def seeds(self, event: Competition) -> list[str]:
        """By rating, and then by order of entry."""
        if event.is_single_game:
            return event.entrants
        return sorted(event.entrants, key=lambda name: -self.rating(name, event.rules.ruleset))

    def ratings_after(self, fixture: Fixture, decision: Decision) -> dict[str, int]:
        """A tie counts as a draw, whoever it is given to. A game that was never begun, or changed hands, is unrated."""
        if fixture.game is None or fixture.stand_ins or not (decision.tie or decision.winner):
            return {}
        names = sorted(fixture.pair, key=lambda name: name != decision.winner)
        before = (self.rating(name, self.events[fixture.event].rules.ruleset) for name in names)
        return dict(zip(names, (ratings.after_a_draw if decision.tie else ratings.after_a_win)(*before), strict=True))

    def add(self, document: Document, digest: str, *, trusted: bool = False) -> Entry:
        """The caller checks the club's signature. Unless `trusted`, pairings and bids' signatures are checked too."""
        entry = read_club_entry(document)
        if entry.index != self.length or (entry.prev or "") != self.head or entry.time < self.time:
            raise Refusal("it does not follow from the entry before it: entries are missing, altered or out of order")
        if isinstance(entry, entries.ClubFounded) != (self.length == 0):
            raise Refusal("the record must have one genesis entry, at its beginning")
        match entry:
            case entries.ClubFounded():
                self.id, self.key, self.title = digest, entry.key, entry.title
            case entries.MemberKeyed():
                self._key(entry)
            case entries.MemberLeft():
                self._member(entry.name).left = True
            case entries.EventAnnounced():
                self._announce(entry)
            case entries.OfAnEvent():
                self._add_to_event(entry, digest, trusted)
        self.head, self.length, self.time = digest, self.length + 1, entry.time
        return entry

    def _member(self, name: str) -> Enrolled:
        if name not in self.members or self.members[name].left:
            raise Refusal(f"{name} is not a member, or has not yet answered his invitation")
        return self.members[name]

    def _key(self, entry: entries.MemberKeyed) -> None:
        if entry.name in self.members:
            self._member(entry.name).keys.append(entry.key)
        else:
            self.members[entry.name] = Enrolled([entry.key], entry.bot)

    def _announce(self, entry: entries.EventAnnounced) -> None:
        rules = entry.rules
        if entry.event in self.events:
            raise Refusal(f"there is already an event called {entry.event}")
        if not len(set(entry.entrants)) == len(entry.entrants) <= rules.size:
            raise Refusal("an entrant is named twice, or there are more of them than places")
        sides = set(rules.sides)
        if not set(rules.seats.values()) == set(rules.side_names) == sides or rules.ties not in (None, *sides):
            raise Refusal("the event's rules do not agree about its sides")
        self.events[entry.event] = Competition(entry.event, rules, list(entry.entrants))

    def _add_to_event(self, entry: entries.OfAnEvent, digest: str, trusted: bool) -> None:
        event = self.events.get(entry.event)
        if event is None or event.finished:
            raise Refusal(f"{entry.event} is over" if event else f"there is no event {entry.event}")
        match entry:
            case entries.Entered():
                self._enter(event, entry.member)
            case entries.Withdrew():
                self._withdraw(event, entry.member)
            case entries.EventStarted():
                self._start(event, entry)
            case entries.RoundPaired():
                self._pair(event, entry, digest, trusted)
            case entries.EventFinished():
                if event.started and not (event.is_over and entry.standings == event.standings()):
                    raise Refusal("the final standings are not those that the results give")
                event.finished = True
            case entries.OfATable():
                self._add_to_table(event, event.fixture(entry.round, entry.table), entry, digest, trusted)

    def _enter(self, event: Competition, name: str) -> None:
        self._member(name)
        if name in event.entrants:
            raise Refusal(
                f"{name} has {'withdrawn from' if name in event.withdrawn else 'already entered'} {event.name}"
            )
        if not event.takes_entries or len(event.entrants) >= MAX_ENTRANTS:
            raise Refusal(f"{event.name} {'has started' if event.started else 'is full'}")
        event.entrants.append(name)

    def _withdraw(self, event: Competition, name: str) -> None:
        if name not in event.entrants or name in event.withdrawn:
            raise Refusal(f"{name} is not playing in {event.name}")
        if event.started:
            event.withdrawn.add(name)
        else:
            event.entrants.remove(name)

    def _start(self, event: Competition, entry: entries.EventStarted) -> None:
        if event.started or len(event.entrants) < 2:
            raise Refusal(f"{event.name} has {'already started' if event.started else 'fewer than two entrants'}")
        keys = {name: self._member(name).key for name in event.entrants}
        if (entry.seeds, entry.keys) != (self.seeds(event), keys):
            raise Refusal("the seeds or keys are not those of the entrants, in order of rating")
        event.entrants, event.started = list(entry.seeds), True

    def _pair(self, event: Competition, entry: entries.RoundPaired, digest: str, trusted: bool) -> None:
        if not event.started or event.open_fixtures or entry.round != len(event.rounds) + 1:
            raise Refusal(f"round {entry.round} is paired twice, or before the round before it is over")
        tables = [(first, second) for first, second in entry.tables]
        if not trusted and (event.is_over or (tables, entry.byes) != event.next_pairings()):
            raise Refusal(f"the pairings of round {entry.round} are not those that the rules of the event give")
        fixtures, rules = [], event.rules
        for number, pair in enumerate(tables, 1):
            higher, lower = sorted(pair, key=event.entrants.index)
            auction = Auction((lower, higher), rules.sides) if rules.bidding else None
            fixtures.append(Fixture(event.name, entry.round, number, pair, rules.sides, auction, digest))
        event.rounds.append(EventRound(fixtures, list(entry.byes), entry.time))

    def _add_to_table(
        self, event: Competition, fixture: Fixture, entry: entries.OfATable, digest: str, trusted: bool
    ) -> None:
        if isinstance(entry, entries.Ruled):
            self._rule(event, fixture, entry)
        elif fixture.played:
            raise Refusal(f"{fixture.name} already has its result")
        elif isinstance(entry, entries.BidMade):
            self._bid(fixture, entry.bid, trusted)
            fixture.after = digest
        elif isinstance(entry, entries.GameBegun):
            if fixture.game:
                raise Refusal(f"the game of {fixture.name} was started again")
            if fixture.auction and not fixture.auction.settled:
                raise Refusal(f"the game of {fixture.name} was begun before its bidding was over")
            fixture.game, fixture.begun = entry.game, entry.time
            fixture.keys_known = {name: len(self.members[name].keys) for name in fixture.pair}
        elif isinstance(entry, entries.StoodIn):
            self._member(entry.member)
            if not (event.is_single_game and fixture.game and entry.side in fixture.sides):
                raise Refusal("only a side of a single game that has begun can be taken over")
            if entry.member in fixture.everyone:
                raise Refusal(f"{entry.member} has already played in that game")
            fixture.stand_ins[entry.side] = entry.member
        elif isinstance(entry, entries.ResultTaken):
            self._take_result(event, fixture, entry)

    def _bid(self, fixture: Fixture, document: Document | None, trusted: bool) -> None:
        auction = fixture.auction
        if auction is None or not fixture.is_bidding:
            raise Refusal(f"{fixture.name} takes no bids now")
        if document is None:
            fixture.lapsed.append(auction.to_bid)
            auction.bid(*auction.least_move)
            return
        bid = shaped(entries.SignedBid, of_format(document, BID))
        if (bid.club, bid.member, bid.after) != (self.id, auction.to_bid, fixture.after):
            raise Refusal(
                f"this bid is out of turn: {fixture.name} awaits the answer of {auction.to_bid} to its latest call"
            )
        if bid.model_dump(include={*fixture.place}) != fixture.place:
            raise Refusal(f"this bid is for another table than {fixture.name}")
        if not trusted:
            try:
                verify(document, PublicKey.parse(self.members[bid.member].key))
            except BadSignature as fault:
                raise BadSignature(f"{bid.member} did not sign this bid: {fault}") from None
        auction.bid(bid.side, bid.half_points)

    def _rule(self, event: Competition, fixture: Fixture, entry: entries.Ruled) -> None:
        if entry.winner not in (None, *fixture.pair) or (entry.tie and entry.winner):
            raise Refusal(
                f"a ruling on {fixture.name} gives it to {' or '.join(fixture.pair)}, to neither, or as a tie"
            )
        gone = [fixture.holders[side] for side in self.sides_gone(fixture)]
        length, paired = event.rules.round_length, event.rounds[fixture.round - 1].paired
        grounds = {
            "gm": True,
            "clock": fixture.game,
            "withdrawal": gone and entry.winner not in gone,
            "round-end": length and entry.time >= paired + length,
        }
        if not grounds[entry.cause] or (entry.cause != "gm" and (fixture.played or fixture.rulings)):
            raise Refusal(f"the record gives no ground for a ruling of the kind {entry.cause} on {fixture.name}")
        if event.rules.format == "knockout" and fixture.round < len(event.rounds):
            raise Refusal("in a knockout a result stands once the next round is paired")
        fixture.rulings.append(entry)

    def _take_result(self, event: Competition, fixture: Fixture, entry: entries.ResultTaken) -> None:
        decision, ruled = entry.decision, event.ruled(fixture)
        if not (fixture.game if entry.head else ruled):
            raise Refusal("a result needs its game's last head, or else a ruling")
        if decision.winner not in (None, *fixture.pair) or decision != (ruled or decision):
            raise Refusal("the result is not that of the ruling, or its winner did not play")
        if entry.ratings != self.ratings_after(fixture, decision):
            raise Refusal(f"the ratings after {fixture.name} are not those that its result gives")
        fixture.played, fixture.ruled_first, fixture.head = decision, bool(ruled), entry.head
        for name, rating in entry.ratings.items():
            self.members[name].ratings.setdefault(event.rules.ruleset, []).append(RatingPoint(entry.time, rating))
