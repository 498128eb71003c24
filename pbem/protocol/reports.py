"""A signed report, opened: its fields together with the log entries that it carries."""

from dataclasses import dataclass

from pbem.errors import BadSignature, Malformed
from pbem.protocol.canon import Document
from pbem.protocol.documents import REPORT, digest, of_format, verify
from pbem.protocol.keys import PublicKey
from pbem.protocol.records import Close, Genesis, Report, Turn, read_entry
from pbem.reading.shapes import shaped


@dataclass(frozen=True, slots=True)
class OpenReport:
    document: Document
    fields: Report
    genesis: Genesis
    entry: Turn
    """The entry of the turn that the report tells."""

    @property
    def head(self) -> str:
        return digest(self.fields.log[-1])

    @property
    def defaulted(self) -> bool:
        """Whether the turn was closed without the orders that this seat owed."""
        closes = [entry for entry in self.fields.log if entry.get("kind") == "close"]
        return any(shaped(Close, close).orders.get(self.fields.seat, True) is None for close in closes)

    @property
    def awaited(self) -> bool:
        return self.fields.seat in self.entry.awaiting


def open_report(value: object) -> OpenReport:
    """Refuses a report that the GM named in its own genesis entry did not sign."""
    document = of_format(value, REPORT)
    fields = shaped(Report, document)
    genesis = read_entry(fields.log[0])
    entry = read_entry(fields.log[-1])
    if not isinstance(genesis, Genesis) or not isinstance(entry, Turn):
        raise Malformed("the report's log must run from the genesis entry to a turn entry")
    try:
        verify(document, PublicKey.parse(genesis.gm_key))
    except BadSignature as fault:
        raise BadSignature(f"this is not the report that the GM sent: {fault}") from None
    if digest(fields.log[0]) != fields.game or fields.seat not in genesis.seats or entry.turn != fields.turn:
        raise Malformed("the report's game, seat and turn are not those of its own log")
    return OpenReport(document, fields, genesis, entry)
