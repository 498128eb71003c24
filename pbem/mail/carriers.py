"""What every way of fetching and of sending mail has in common."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal, Protocol

from pbem.errors import Refusal


@dataclass(frozen=True, slots=True)
class Arrival:
    data: bytes
    """Of a mail that is too large, only enough to show that it is."""
    time: int
    """When it reached the mailbox, whatever date it bears."""
    place: str
    """Where a person can find it."""
    addressed: bool = True
    """Whether its headers name the judge. If not, it may be the private mail of a person who shares the mailbox."""


@dataclass(frozen=True, slots=True)
class Unfetched:
    """A mail that is listed in the mailbox, and was not handed over."""

    id: str
    """The same on every run."""
    place: str
    cause: str
    headers: bytes = b""
    """Empty if they could not be had either."""
    kind: Literal["refused", "withheld", "outage"] = "withheld"
    """The server gave an error; or it gave no reason, or a passing one; or it hands over no other mail either."""


class Reader(Protocol):
    """Whoever the mail is fetched for."""

    @property
    def since(self) -> int:
        """In a mailbox that is new to it, older mail is not for it."""

    def is_addressed(self, data: bytes) -> bool:
        """Whether the headers of this mail name the judge."""

    def take(self, arrival: Arrival) -> None:
        """Stores the mail durably before it returns. After a crash it may be handed the same one again."""

    def miss(self, mail: Unfetched) -> None:
        """Called on every run, until the mail is handed over or is no longer listed."""

    def recall(self, key: str) -> str | None: ...

    def remember(self, key: str, value: str) -> None:
        """A note of how far it has read."""


class Source(Protocol):
    def fetch(self, reader: Reader, *, touch: bool) -> str:
        """Gives every new mail to the reader, and says where it looked; or raises `MailError`.

        Without `touch` it leaves the mailbox as it is.
        """


Send = Callable[[str, str, bytes], None]
"""Takes a name that is the mail's alone, its one recipient, and the mail. May raise `NotTaken`."""


class Sink(Protocol):
    def sending(self) -> AbstractContextManager[Send]:
        """`MailError` means that nothing more can be sent for now."""

    def check(self, recipient: str) -> str:
        """Goes as far as it can towards a mail to that recipient without sending one, or raises `MailError`."""


Objection = Literal["recipient", "content", "size", "deferral", "account", "unclear"]
"""What a refusal is about. An `account` refusal is known to hold for all mail, and an `unclear` one may."""


class NotTaken(Refusal):
    """The server refused one mail."""

    def __init__(self, cause: str, objection: Objection) -> None:
        super().__init__(cause)
        self.objection = objection
