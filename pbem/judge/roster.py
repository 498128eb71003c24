"""Who holds each seat. Unlike the seats' keys, none of this is in the log."""

import secrets
from dataclasses import asdict, dataclass, field, replace

from pbem.storage.blobs import pack
from pbem.storage.database import Database


def new_link() -> str:
    return secrets.token_hex(16)


def _new_token() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True, slots=True)
class Holder:
    seat: str
    address: str | None = None
    """Where the host reaches the player. The judge only stores it."""
    token: str = field(default_factory=_new_token)
    """A secret that identifies this holder in requests that are not signed."""
    invitation: str | None = None
    """The secret with which the seat was joined, or can still be."""
    bot: str | None = None
    """The bot's style, if the house plays the seat."""
    link: str = field(default_factory=new_link)
    """The secret in the seat's web address. It lets its holder read, and no more."""
    offer: str | None = None
    """The secret in the web address of `invitation`. For a seat that has a key, that is an offer to replace it."""
    offer_ends: int = 0

    def has_offer(self, now: int) -> bool:
        return self.offer is not None and now < self.offer_ends

    def renewed(self) -> "Holder":
        """The same player with a new token and link, and no offer. An invitation's file stays valid."""
        return replace(self, token=_new_token(), link=new_link(), offer=None)


class Roster:
    def __init__(self, database: Database) -> None:
        self._db = database

    def holders(self) -> dict[str, Holder]:
        found = self._db.documents("SELECT document FROM roster ORDER BY seat")
        return {each["seat"]: Holder(**each) for each in found}

    def set(self, holder: Holder) -> None:
        self._db.run("INSERT OR REPLACE INTO roster VALUES (?, ?)", holder.seat, pack(asdict(holder)))
