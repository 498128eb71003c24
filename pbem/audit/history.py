"""The public audit: the log, entry by entry."""

from dataclasses import dataclass

from pbem.audit.verdict import Failure
from pbem.errors import BadSignature
from pbem.protocol.canon import Document
from pbem.protocol.documents import ORDERS, verify
from pbem.protocol.keys import PublicKey
from pbem.protocol.records import Close, Entry, Genesis, Turn, read_entry
from pbem.protocol.seeds import earlier_seed
from pbem.protocol.sshsig import verify_digest


@dataclass(frozen=True, slots=True)
class Played:
    close: Close | None
    """None for turn 0."""
    entry: Turn


class History:
    """A log that has been found sound so far. `add` raises on the first entry that is not."""

    def __init__(self, first: Document) -> None:
        genesis = read_entry(first)
        if not isinstance(genesis, Genesis) or genesis.index != 0 or genesis.prev is not None:
            raise Failure("the log does not begin with a genesis entry")
        self.genesis = genesis
        self._gm_key = PublicKey.parse(genesis.gm_key)
        self.keys = {seat: PublicKey.parse(holder.key) for seat, holder in genesis.seats.items()}
        self.game = self.head = self._signed_by_gm(first)
        if genesis.beacon is not None:
            raise Failure("the game uses a beacon, which this release of pbem cannot check")
        self.last: Entry = genesis
        self.positions = {self.game: 0}
        self.turns: list[Played] = []
        self.order_digests: set[str] = set()

    @property
    def open_turn(self) -> int:
        return len(self.turns)

    def add(self, document: Document) -> None:
        entry = read_entry(document)
        digest = self._signed_by_gm(document)
        if entry.index != self.last.index + 1:
            raise Failure(f"entry {entry.index} follows entry {self.last.index}: entries are missing or out of order")
        if entry.prev != self.head:
            raise Failure("it does not link to the entry before it, so the two are from different histories")
        if entry.time < self.last.time:
            raise Failure("its time is earlier than that of the entry before it")
        if self.turns and self.turns[-1].entry.outcome is not None:
            raise Failure("it comes after the end of the game")
        if not isinstance(entry, Close | Turn):
            raise Failure("it is a second genesis entry")
        if entry.turn != self.open_turn:
            raise Failure(f"it is for turn {entry.turn}, where turn {self.open_turn} is due")
        if isinstance(entry, Close):
            self._close(entry)
        else:
            self._turn(entry)
        self.last, self.head, self.positions[digest] = entry, digest, entry.index

    def _signed_by_gm(self, document: Document) -> str:
        try:
            return verify(document, self._gm_key)
        except BadSignature as fault:
            raise Failure(f"the GM did not sign this entry: {fault}") from None

    def _close(self, close: Close) -> None:
        if not isinstance(self.last, Turn):
            raise Failure("the turn is closed twice" if self.turns else "turn 0 has no orders to close")
        if sorted(close.orders) != self.last.awaiting:
            awaited = ", ".join(self.last.awaiting) or "none"
            raise Failure(f"it does not list exactly the seats that were awaited: {awaited}")
        if close.beacon_round is not None:
            raise Failure("it names a beacon round in a game without a beacon")
        for seat, named in close.orders.items():
            if named is None:
                continue
            if named.digest in self.order_digests:
                raise Failure(f"the orders of {seat} have been used before")
            self.order_digests.add(named.digest)
            try:
                verify_digest(self.keys[seat], ORDERS, named.digest, named.signature)
            except BadSignature as fault:
                raise Failure(f"{seat} did not sign the orders named for it: {fault}") from None

    def _turn(self, turn: Turn) -> None:
        if self.turns and not isinstance(self.last, Close):
            raise Failure("the turn was resolved without being closed")
        expected = self.turns[-1].entry.open_seed if self.turns else self.genesis.anchors.open
        if earlier_seed(bytes.fromhex(turn.open_seed)).hex() != expected:
            raise Failure("the open seed is not the one that was committed to before the game")
        if turn.beacon is not None:
            raise Failure("it has a beacon value in a game without a beacon")
        seats = self.genesis.seats
        if turn.views.keys() != seats.keys():
            raise Failure("it does not commit to exactly one view for each seat")
        if turn.awaiting != sorted(seats.keys() & turn.awaiting) or (turn.outcome and turn.awaiting):
            raise Failure("`awaiting` is not a sorted list of seats that can still give orders")
        if turn.outcome and not {seat.side for seat in seats.values()}.issuperset(turn.outcome.winners):
            raise Failure("a winner is not a side in this game")
        self.turns.append(Played(self.last if isinstance(self.last, Close) else None, turn))
