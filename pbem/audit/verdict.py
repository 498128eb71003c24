"""What an audit found."""

from dataclasses import dataclass, field

from pbem.protocol.records import Genesis, Outcome


class Failure(Exception):
    """The first thing that is wrong. `entry` and `turn` are filled in as they become known."""

    def __init__(self, cause: str, *, entry: int | None = None, turn: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.entry = entry
        self.turn = turn
        self.line: int | None = None

    @property
    def place(self) -> str:
        places = (("entry", self.entry), ("turn", self.turn), ("line", self.line))
        return ", ".join(f"{name} {number}" for name, number in places if number is not None)


@dataclass(slots=True)
class Verdict:
    game: str | None = None
    genesis: Genesis | None = None
    turn: int | None = None
    """The last resolved turn in the export."""
    head: str | None = None
    outcome: Outcome | None = None
    full: bool = False
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: Failure | None = None
