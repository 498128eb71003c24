"""The shapes of what the GM signs and reveals. Unknown fields are ignored, as the protocol requires."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from pbem.errors import Malformed
from pbem.protocol.canon import Document
from pbem.protocol.documents import LOG, of_format
from pbem.reading.shapes import shaped

MAX_SEATS = 64
DECLARED = "declared"
NEW_KEY_REASON = "The player asked for a new key, and answered the invitation that was mailed to his address."
"""It is in stored logs, and the desk knows it too, so it cannot change."""
PROTOCOL = 2
"""What a new game's genesis entry promises: every rewind is in every report, and no consent is kept past its turn."""

Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
SeatId = Annotated[str, Field(pattern="^[a-z0-9-]{1,32}$")]
Count = Annotated[int, Field(ge=0)]
KeyText = Annotated[str, Field(pattern="^ssh-ed25519 [A-Za-z0-9+/]{68}$")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class LoggedOutcome(Record):
    winners: list[str]
    """Sides; none for a draw."""
    reason: str


class Seat(Record):
    side: str
    name: str
    key: KeyText | None
    """None while the seat is only invited."""
    gm_holds: bool


class Anchors(Record):
    open: Hex32
    sealed: Hex32


class NamedDeputy(Record):
    key: KeyText


class Entry(Record):
    index: Count
    prev: Hex32 | None
    time: Count


class EventPlace(Record):
    """Where a club's game stands in that club's record."""

    club: Hex32
    name: str
    round: Count
    table: Count
    after: Hex32
    """The record's entry that paired it, or its last bid."""
    players: dict[SeatId, str]
    """Members' names."""


class Genesis(Entry):
    title: str
    gm_key: KeyText
    ruleset: str
    rules_version: Count
    options: dict[str, Any]
    scenario_name: str
    scenario_commitment: Hex32
    seats: dict[SeatId, Seat] = Field(min_length=1, max_length=MAX_SEATS)
    anchors: Anchors
    beacon: str | None
    event: EventPlace | None = None
    deputy: NamedDeputy | None = None
    protocol: Count = 1

    @property
    def rules_id(self) -> str:
        """Such as `ironclads.1`."""
        return f"{self.ruleset}.{self.rules_version}"

    def side_names(self, source: Mapping[str, Any] | None = None) -> dict[str, str]:
        """Each side's name by its id. The log has only the seats' names, so give a scenario or a view if there is one.

        A side that the source does not name is called as its only seat is, or else by its id.
        """
        seats: dict[str, list[str]] = {}
        for seat in self.seats.values():
            seats.setdefault(seat.side, []).append(seat.name.removeprefix("the "))
        names = {side: each[0] if len(each) == 1 else side.replace("-", " ").title() for side, each in seats.items()}
        listed = (source or {}).get("sides")
        for side in listed if isinstance(listed, list) else ():
            match side:
                case {"id": str(id_), "name": str(name)}:
                    names[id_] = name
        return names


class Sealed(Record):
    """An order file as a `close` entry names it."""

    digest: Hex32
    signature: str


class Close(Entry):
    turn: Count
    orders: dict[SeatId, Sealed | None]
    beacon_round: Count | None
    deadline: Count | None = None
    deadline_number: Count = 0
    """As in the reports that stood when the turn was closed."""
    unconfirmed: list[SeatId] = Field(default_factory=list)
    """The seats that had signed no orders since a handover in this turn."""

    @property
    def silent(self) -> list[str]:
        return [seat for seat, named in self.orders.items() if named is None]

    @property
    def digests(self) -> dict[str, str | None]:
        return {seat: named.digest if named else None for seat, named in self.orders.items()}


class Turn(Entry):
    turn: Count
    open_seed: Hex32
    beacon: str | None
    views: dict[SeatId, Hex32]
    awaiting: list[SeatId]
    outcome: LoggedOutcome | None


class Rewind(Turn):
    to: Count
    reason: str
    consents: list[dict[str, Any]]


class Join(Entry):
    seat: SeatId
    key: KeyText


class Reseat(Entry):
    """The entry of kind `seat`."""

    seat: SeatId
    key: KeyText | None
    gm_holds: bool
    reason: str
    consent: dict[str, Any] | None
    voided: Hex32 | None = None
    """The digest of the seat's accepted orders, if it had any."""

    @property
    def is_said_to_be_asked_for(self) -> bool:
        """By the seat's own player. Only the GM signs that, so it is a claim and no consent."""
        return self.reason == NEW_KEY_REASON and bool(self.key) and not self.gm_holds and self.consent is None


class Handover(Entry):
    """Signed by the key that it names."""

    gm_key: KeyText
    reason: str
    anchors: Anchors
    deputy: NamedDeputy | None = None
    warrant: dict[str, Any] | None = None
    consents: list[dict[str, Any]] = []


class End(Entry):
    reason: str
    outcome: LoggedOutcome

    @property
    def declared(self) -> LoggedOutcome:
        """The outcome as it is always shown: whatever reason it gives, the rules did not decide it."""
        return LoggedOutcome(winners=self.outcome.winners, reason=DECLARED)


Intervention = Reseat | Rewind | End | Handover
Change = Join | Reseat | Handover
"""A change of keys. Every later report carries it."""


class Warrant(Record):
    """The old GM's or the deputy's word that a key is the new GM's."""

    game: Hex32
    head: Hex32
    gm_key: KeyText
    by: Annotated[str, Field(pattern="^(gm|deputy)$")]


class EscrowNote(Record):
    game: Hex32
    head: Hex32
    sha256: Hex32
    """Of the encrypted file."""


class Consent(Record):
    game: Hex32
    seat: SeatId
    head: Hex32
    key: KeyText | None = None
    rewind_to: Count | None = None
    gm_key: KeyText | None = None


class Receipt(Record):
    game: Hex32
    turn: Count
    seat: SeatId
    head: Hex32
    revision: Count
    orders_digest: Hex32
    accepted: bool
    problems: list[dict[str, Any]]


def receipted(value: object) -> int:
    """A file's turn or revision as its receipt states it: 0, if the file is refused for lacking a proper one."""
    return value if type(value) is int and value >= 0 else 0


class Reveal(Record):
    turn: Count
    sealed_seed: Hex32
    handover_seeds: list[Hex32] = []
    """That turn's seed in the sealed chain of each handover."""
    scenario: dict[str, Any]


class ReceivedPress(Record):
    """Press as a report carries it."""

    sender: SeatId = Field(alias="from")
    to: list[SeatId]
    text: str


class ReportFields(Record):
    game: Hex32
    turn: Count
    seat: SeatId
    view: dict[str, Any]
    press: list[ReceivedPress]
    salt: Hex32
    log: list[dict[str, Any]] = Field(min_length=2)
    deadline: Count | None = None
    time_zone: str | None = None
    """The one in which the game's deadlines are set."""
    reply_to: str | None = None
    deadline_number: Count = 0
    """How many times the next turn's deadline has been set, moved or lifted."""
    rewinds: list[dict[str, Any]] | None = None
    """Every `rewind` entry before those in `log`. Release 0.1.0 gave none of these last fields."""
    resigned: list[SeatId] | None = None
    renderer: str | None = None


_KINDS: dict[str, type[Entry]] = {
    "genesis": Genesis,
    "close": Close,
    "turn": Turn,
    "join": Join,
    "seat": Reseat,
    "rewind": Rewind,
    "end": End,
    "handover": Handover,
}


def read_entry(document: Document) -> Entry:
    kind = of_format(document, LOG).get("kind")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise Malformed(f"the kind of log entry {str(kind)[:40]!r} is unknown to this release of pbem")
    return shaped(_KINDS[kind], document)


def seats_after(seats: Mapping[str, Seat], entries: Iterable[Entry]) -> dict[str, Seat]:
    """Who holds each seat once the `join` and `seat` entries among these have had their effect."""
    seats = dict(seats)
    for entry in entries:
        if isinstance(entry, Join | Reseat):
            if entry.seat not in seats:
                raise Malformed(f"the game has no seat {entry.seat}")
            gm_holds = isinstance(entry, Reseat) and entry.gm_holds
            seats[entry.seat] = seats[entry.seat].model_copy(update={"key": entry.key, "gm_holds": gm_holds})
    return seats


def changes_before(entries: Sequence[Entry], index: int) -> list[Change]:
    """The unbroken run of changes that leads up to the entry at that index: all since the last turn or close."""
    run: list[Change] = []
    for entry in reversed(entries):
        if entry.index < index:
            if entry.index != index - len(run) - 1 or not isinstance(entry, Change):
                break
            run.append(entry)
    return run[::-1]


def is_fresh(head: object, entries: Sequence[Entry], entry: Entry) -> bool:
    """Whether a consent in that entry cites the last turn before it, or anything since."""
    return head in [each.prev for each in (*changes_before(entries, entry.index), entry)]


def opponents_share_a_key(seats: Mapping[str, Seat]) -> bool:
    held = {(seat.key, seat.side) for seat in seats.values() if seat.key}
    return len(held) > len({key for key, _ in held})
