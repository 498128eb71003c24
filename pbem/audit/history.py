"""The public audit: the log, entry by entry."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pbem.audit.verdict import Failure
from pbem.errors import BadSignature, Refusal
from pbem.protocol import beacon
from pbem.protocol.canon import Document
from pbem.protocol.consents import read_consent, require_rewind, require_rotation, stale
from pbem.protocol.documents import ORDERS, verify
from pbem.protocol.keys import PublicKey
from pbem.protocol.records import (
    Change,
    Close,
    End,
    Entry,
    Genesis,
    Handover,
    Join,
    LoggedOutcome,
    Reseat,
    Rewind,
    Seat,
    Turn,
    changes_before,
    is_fresh,
    read_entry,
    seats_after,
)
from pbem.protocol.seeds import earlier_seed
from pbem.protocol.sshsig import verify_digest
from pbem.protocol.succession import Term, require_authority

MOST_TURNS_SKIPPED = 10**7
"""Each costs a hash, so a false turn number must not be able to stall a verifier."""


@dataclass(frozen=True, slots=True)
class Played:
    close: Close | None
    """None for turn 0 and for a rewind."""
    entry: Turn
    seats: dict[str, Seat]
    """As they were held then."""
    term: Term
    """The one whose seeds it was played with."""


class History:
    """A log that has been found sound so far. `add` raises on the first entry that is not.

    With `gaps` it may lack whole turns, as a player's reports do, but never a change of keys.
    """

    def __init__(self, first: Document, *, gaps: bool = False) -> None:
        genesis = read_entry(first)
        if not isinstance(genesis, Genesis) or genesis.index != 0 or genesis.prev is not None:
            raise Failure("the log does not begin with a genesis entry")
        self.genesis, self.gaps = genesis, gaps
        self.terms: list[Term] = [genesis]
        self.game = self.head = _signed(first, genesis)
        if genesis.beacon not in (None, beacon.CHAIN):
            raise Failure("the game names a beacon chain that pbem does not know")
        self.seats = genesis.seats
        for key in filter(
            None, [genesis.deputy.key if genesis.deputy else None, *(seat.key for seat in self.seats.values())]
        ):
            PublicKey.parse(key)
        self.entries: list[Entry] = [genesis]
        self.positions = {self.game: 0}
        self.turns: dict[int, Played] = {}
        self.closes: dict[int, Close] = {}
        self.outcome: LoggedOutcome | None = None
        self.order_digests: set[str] = set()
        self.pending: Close | None = None
        """The close of a turn that has no result yet."""
        self.unshown_rewinds: list[range] = []
        """Runs of turns that take too few entries. Release 0.1.0 showed a rewind only in the report of its own turn."""
        self.lacks_beacon: Refusal | None = None
        """Why beacon rounds were taken on trust, if they were."""
        self._seated_at = dict.fromkeys(self.seats, 0)
        self._shift = 0
        """How many more entries there have been than two a turn."""

    @property
    def last_turn(self) -> Turn | None:
        return next(reversed(self.turns.values())).entry if self.turns else None

    @property
    def open_turn(self) -> int:
        return self.last_turn.turn + 1 if self.last_turn else 0

    @property
    def changes(self) -> list[Change]:
        return [entry for entry in self.entries if isinstance(entry, Change)]

    def term_at(self, index: int) -> Term:
        return next(term for term in reversed(self.terms) if term.index <= index)

    def seats_at(self, index: int) -> dict[str, Seat]:
        return seats_after(self.genesis.seats, (entry for entry in self.changes if entry.index <= index))

    def term_of(self, document: Document) -> Term:
        """That of the GM who signed it, whether or not he is still in office."""
        for term in self.terms[:-1]:
            with suppress(BadSignature):
                verify(document, PublicKey.parse(term.gm_key))
                return term
        _signed(document, self.terms[-1])
        return self.terms[-1]

    def handover_before(self, close: Close) -> Handover | None:
        """The last of any that came while this turn was open."""
        changes = changes_before(self.entries, close.index) if self.terms[1:] else []
        return next((each for each in reversed(changes) if isinstance(each, Handover)), None)

    def require_confirmed(self, close: Close, seat: str, head: object) -> None:
        """A new GM who already had a turn's orders could have chosen seeds to suit them, so the log must say so."""
        handover = self.handover_before(close)
        if handover and self.positions.get(str(head), -1) < handover.index and seat not in close.unconfirmed:
            raise Failure(
                f"the turn was forced off the record: {seat} had signed no orders since the handover", entry=close.index
            )

    def add(self, document: Document) -> None:
        entry = read_entry(document)
        digest = self._signed_in_office(document, entry)
        self._place(entry)
        if isinstance(entry, Close | Turn):
            self._number(entry)
        elif not self.turns and not self.gaps:
            raise Failure("it comes before turn 0")
        match entry:
            case Close():
                self._close(entry)
            case Turn():
                self._turn(entry)
            case Join() | Reseat():
                self._change_hands(entry)
            case Handover():
                require_authority(entry, self.game, self.terms, self.seats)
                self.terms.append(entry)
            case End():
                self._end(entry.declared)
            case _:
                raise Failure("it is a second genesis entry")
        self._shift += isinstance(entry, Change) - isinstance(entry, Rewind)
        self.entries.append(entry)
        self.head, self.positions[digest] = digest, entry.index

    def _signed_in_office(self, document: Document, entry: Entry) -> str:
        try:
            return _signed(document, entry if isinstance(entry, Handover) else self.terms[-1])
        except Failure:
            if isinstance(entry, Handover):
                raise
            self.term_of(document)
        raise Failure(f"it is signed by an earlier GM, whose key was retired in entry {self.terms[-1].index}")

    def _place(self, entry: Entry) -> None:
        last = self.entries[-1]
        after_gap = self.gaps and entry.index > last.index + 1
        if after_gap and entry.prev is not None:
            self.positions[entry.prev] = entry.index - 1
        elif entry.index != last.index + 1:
            raise Failure(f"entry {entry.index} follows entry {last.index}: entries are missing or out of order")
        elif entry.prev != self.head:
            raise Failure("it does not link to the entry before it, so the two are from different histories")
        if entry.time < last.time:
            raise Failure("its time is earlier than that of the entry before it")
        if self.outcome is not None:
            raise Failure("it comes after the end of the game")
        if after_gap and isinstance(last, Handover):
            self.pending = None
        if self.pending and (after_gap or type(entry) not in (Turn, End, Handover)):
            raise Failure(
                "the turn is closed twice"
                if isinstance(entry, Close)
                else "only a turn, an end or a handover may follow a close"
            )

    def _number(self, entry: Close | Turn) -> None:
        """A turn takes two entries and a rewind one, so an index shows what a gap before it holds."""
        skipped = entry.turn - self.open_turn
        if self.pending:
            skipped, unshown = -(entry.turn != self.pending.turn), 0
        else:
            unshown = max(1, 2 * entry.turn) + self._shift - entry.index
        if not 0 <= skipped <= MOST_TURNS_SKIPPED or unshown > max(0, skipped - (not self.turns)):
            raise Failure(f"it is for turn {entry.turn}, where turn {self.open_turn} is due")
        if unshown < 0:
            raise Failure("the log has an entry before this one that the report leaves out, such as a change of key")
        if unshown and self.genesis.protocol > 1:
            raise Failure("the log has a rewind before this entry that the report leaves out")
        if unshown:
            self.unshown_rewinds.append(range(max(1, self.open_turn), entry.turn))
            self._shift -= unshown

    def _close(self, close: Close) -> None:
        last = self.last_turn
        if close.turn == 0:
            raise Failure("turn 0 has no orders to close")
        if last and last.turn == close.turn - 1 and sorted(close.orders) != last.awaiting:
            raise Failure(f"it does not list exactly the seats that were awaited: {', '.join(last.awaiting) or 'none'}")
        check_round(self.genesis, close)
        keys = {name: seat.key for name, seat in self.seats.items() if seat.key}
        if keys.keys() != self.seats.keys() or not keys.keys() >= close.orders.keys():
            raise Failure("it closes a turn while a seat has no key")
        for seat, named in close.orders.items():
            if named is not None:
                if named.digest in self.order_digests:
                    raise Failure(f"the orders of {seat} have been used before")
                self.order_digests.add(named.digest)
                try:
                    verify_digest(PublicKey.parse(keys[seat]), ORDERS, named.digest, named.signature)
                except BadSignature as fault:
                    raise Failure(f"{seat} did not sign the orders named for it: {fault}") from None
        for seat in close.silent:
            self.require_confirmed(close, seat, None)
        self.closes[close.turn] = self.pending = close

    def _turn(self, turn: Turn) -> None:
        close = self.pending
        if isinstance(turn, Rewind):
            self._rewind(turn)
        elif turn.turn and (close is None or close.turn != turn.turn):
            raise Failure("the turn was resolved without being closed")
        term = self.term_at((close or turn).index)
        self._check_seed(turn, term)
        if close and close.beacon_round is not None:
            self._check_beacon(close.beacon_round, turn.beacon)
        elif turn.beacon is not None:
            raise Failure("it has a beacon value for a turn without a beacon round")
        if turn.views.keys() != self.seats.keys():
            raise Failure("it does not commit to exactly one view for each seat")
        if turn.awaiting != sorted(self.seats.keys() & turn.awaiting) or (turn.outcome and turn.awaiting):
            raise Failure("`awaiting` is not a sorted list of seats that can still give orders")
        if turn.outcome:
            self._end(turn.outcome)
        self.turns[turn.turn] = Played(close, turn, self.seats, term)
        self.pending = None

    def _check_seed(self, turn: Turn, term: Term) -> None:
        last = next(reversed(self.turns.values()), None)
        known = (last.entry.turn, last.entry.open_seed) if last and last.term is term else (-1, term.anchors.open)
        if earlier_seed(bytes.fromhex(turn.open_seed), turn.turn - known[0]).hex() != known[1]:
            raise Failure(f"the open seed is not the one that was committed to {committed_when(term)}")

    def _check_beacon(self, round_: int, signature: str | None) -> None:
        if signature is None:
            raise Failure(f"this is not the beacon's signature for round {round_}")
        try:
            beacon.curves()
        except Refusal as lack:
            self.lacks_beacon = lack
        else:
            beacon.verify_round(round_, signature)

    def _rewind(self, rewind: Rewind) -> None:
        if rewind.to >= rewind.turn:
            raise Failure(f"it rewinds to turn {rewind.to}, which is not in the past")
        for document in rewind.consents:
            consent = read_consent(document, self.game, self.seats)
            require_rewind(consent, rewind.to, lambda head: is_fresh(head, self.entries, rewind))

    def _change_hands(self, entry: Join | Reseat) -> None:
        seats = seats_after(self.seats, [entry])
        if entry.key is not None:
            PublicKey.parse(entry.key)
        if isinstance(entry, Join) and self.seats[entry.seat].key is not None:
            raise Failure(f"it joins a player to {entry.seat}, which already has one")
        if isinstance(entry, Reseat) and entry.consent is not None:
            unknown = entry.index if self.gaps else -1  # among gaps, a head that is not shown may be a true one
            consent, since = read_consent(entry.consent, self.game, self.seats), self._seated_at[entry.seat]
            require_rotation(consent, entry.seat, entry.key, lambda head: self.positions.get(head, unknown) >= since)
            if self.genesis.protocol > 1 and not is_fresh(consent.head, self.entries, entry):
                raise stale(consent)
        self.seats, self._seated_at[entry.seat] = seats, entry.index

    def _end(self, outcome: LoggedOutcome) -> None:
        if not {seat.side for seat in self.seats.values()}.issuperset(outcome.winners):
            raise Failure("a winner is not a side in this game")
        self.outcome = outcome


def _signed(document: Document, term: Term) -> str:
    try:
        return verify(document, PublicKey.parse(term.gm_key))
    except BadSignature as fault:
        raise Failure(f"the GM did not sign this: {fault}") from None


def committed_when(term: Term) -> str:
    return f"in the handover of entry {term.index}" if term.index else "before the game"


def two_histories(terms: Sequence[Term], index: int, evidence: str) -> Failure:
    """`terms` are those of either history. Where the two part at a handover, either GM may be to blame."""
    cause = f"the GM has shown two histories: {evidence}"
    if handovers := [term.index for term in terms if 0 < term.index <= index]:
        cause += (
            f". Either the handover in entry {max(handovers)} left out what had been played, as one from a stale "
            "escrow does, or a GM went on signing after it"
        )
    return Failure(cause, entry=index)


def check_round(genesis: Genesis, close: Close) -> None:
    if genesis.beacon is None and close.beacon_round is not None:
        raise Failure("it names a beacon round in a game without a beacon")
    if genesis.beacon is not None and close.beacon_round != (due := beacon.round_for(close.time)):
        raise Failure(f"it names beacon round {close.beacon_round}, where its time calls for round {due}")
