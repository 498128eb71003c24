"""One event, as the record has it so far."""

from dataclasses import dataclass, field

from pbem.club.auction import Auction, Bid
from pbem.club.entries import Decision, EventRules, Ruled
from pbem.club.formats import FORMATS, SINGLE_GAME, knockout
from pbem.club.formats.tournament import Meeting, Pairings, Placing, PlayedRound, Tournament
from pbem.errors import Refusal
from pbem.protocol.canon import Document
from pbem.protocol.records import DECLARED, LoggedOutcome


@dataclass(slots=True)
class Fixture:
    """One table of one round."""

    event: str
    round: int
    table: int
    pair: tuple[str, str]
    sides: list[str]
    auction: Auction | None
    after: str
    """The digest of the entry that paired it, or of its last bid."""
    game: str | None = None
    begun: int = 0
    keys_known: dict[str, int] = field(default_factory=dict)
    """How many keys each player had had when the game went on the record."""
    lapsed: list[str] = field(default_factory=list)
    """The bidders who let their time go by."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """By side."""
    rulings: list[Ruled] = field(default_factory=list)
    played: Decision | None = None
    """As its `result` entry has it."""
    ruled_first: bool = False
    """Whether that result came from a ruling."""
    head: str | None = None

    @property
    def place(self) -> Document:
        """The fields by which an entry names it."""
        return {"event": self.event, "round": self.round, "table": self.table}

    @property
    def name(self) -> str:
        """Its game's folder, within the games folder."""
        return f"{self.event}/r{self.round}-t{self.table}"

    @property
    def is_bidding(self) -> bool:
        return bool(self.auction and not self.auction.settled and not self.rulings)

    @property
    def bidder(self) -> str | None:
        """The player whose bid is awaited."""
        return self.auction.to_bid if self.auction and self.is_bidding else None

    @property
    def bids(self) -> list[Bid]:
        return self.auction.bids if self.auction else []

    @property
    def everyone(self) -> list[str]:
        """The pair, and any stand-ins."""
        return [*self.pair, *self.stand_ins.values()]

    @property
    def players(self) -> dict[str, str]:
        """By side, in the scenario's order. Until the bidding is over, as if the last bid were accepted."""
        first, second = self.pair
        if self.bids:
            bid = self.bids[-1]
            if (bid.member == first) != (bid.side == self.sides[0]):
                first, second = second, first
        return dict(zip(self.sides, (first, second), strict=True))

    @property
    def holders(self) -> dict[str, str]:
        """Who now plays each side."""
        return self.players | self.stand_ins


@dataclass(slots=True)
class EventRound:
    fixtures: list[Fixture]
    byes: list[str]
    paired: int


@dataclass(slots=True)
class Competition:
    name: str
    rules: EventRules
    entrants: list[str]
    """In order of entry; once it has started, by seed."""
    started: bool = False
    withdrawn: set[str] = field(default_factory=set)
    rounds: list[EventRound] = field(default_factory=list)
    finished: bool = False

    @property
    def is_single_game(self) -> bool:
        return self.rules.format == SINGLE_GAME

    @property
    def takes_entries(self) -> bool:
        """A ladder takes them at its foot, for as long as it runs."""
        return self.rules.format == "ladder" and not self.finished if self.started else self.places_left > 0

    def is_open_to(self, name: str | None) -> bool:
        return self.takes_entries and name not in self.entrants

    @property
    def places_left(self) -> int:
        return 0 if self.started or self.finished else self.rules.size - len(self.entrants)

    @property
    def fixtures(self) -> list[Fixture]:
        return [fixture for each in self.rounds for fixture in each.fixtures]

    @property
    def open_fixtures(self) -> list[Fixture]:
        return [fixture for each in self.rounds[-1:] for fixture in each.fixtures if fixture.played is None]

    def fixture(self, round_: int, table: int) -> Fixture:
        if not (0 < round_ <= len(self.rounds) and 0 < table <= len(self.rounds[round_ - 1].fixtures)):
            raise Refusal(f"{self.name} has no table {table} in round {round_}")
        return self.rounds[round_ - 1].fixtures[table - 1]

    @property
    def tournament(self) -> Tournament:
        rounds = [PlayedRound(list(map(self._meeting, each.fixtures)), each.byes) for each in self.rounds]
        rules = self.rules
        return Tournament(self.entrants, self.withdrawn, rounds, rules.scoring, rules.length, not rules.bidding)

    @property
    def is_over(self) -> bool:
        return self.started and not self.open_fixtures and FORMATS[self.rules.format].is_over(self.tournament)

    def next_pairings(self) -> Pairings:
        return FORMATS[self.rules.format].pair(self.tournament)

    def standings(self) -> list[Document]:
        if not self.started:
            return [Placing(name, 0)._asdict() for name in self.entrants]
        return [placing._asdict() for placing in FORMATS[self.rules.format].standings(self.tournament)]

    @property
    def champion(self) -> str | None:
        """The best placed who stayed to the end. In a knockout that can only be the last one standing."""
        if not (self.started and self.finished):
            return None
        if self.is_single_game:
            return next((result.winner for each in self.fixtures if (result := self.decision_of(each))), None)
        placed = [each["member"] for each in self.standings()]
        contenders = knockout.bracket(self.tournament)[-1] if self.rules.format == "knockout" else placed
        return next((name for name in contenders if name and name not in self.withdrawn), None)

    def decision_of(self, fixture: Fixture) -> Decision | None:
        """What counts in the standings: a ruling may have corrected the result."""
        return fixture.played and (self.ruled(fixture) or fixture.played)

    def ruled(self, fixture: Fixture) -> Decision | None:
        return self.decided_by(fixture, fixture.rulings[-1]) if fixture.rulings else None

    def decided_by(self, fixture: Fixture, ruling: Ruled) -> Decision:
        return self._tie(fixture, None) if ruling.tie else Decision(winner=ruling.winner)

    def decide(self, fixture: Fixture, outcome: LoggedOutcome, margin: int | None) -> Decision:
        """From a game that was played out, or resigned."""
        if outcome.reason == DECLARED:
            raise Refusal("the GM declared the game's result, and the record has no ruling on it")
        if len(outcome.winners) != 1 or margin == 0:
            return self._tie(fixture, margin)
        return Decision(winner=fixture.players[outcome.winners[0]], margin=margin)

    def _tie(self, fixture: Fixture, margin: int | None) -> Decision:
        winner = None
        if self.rules.ties:
            winner = fixture.players[self.rules.ties]
        elif self.rules.format == "knockout":
            winner = min(fixture.pair, key=self.entrants.index)
        return Decision(winner=winner, tie=True, margin=margin)

    def _meeting(self, fixture: Fixture) -> Meeting:
        first, second = fixture.players.values()
        return Meeting(first, second, self.decision_of(fixture))
