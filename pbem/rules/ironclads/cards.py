"""Ship cards: weapons, mounts and the ram table (CRD-1 to CRD-11), as data and as the rules read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict

from pbem.rules.ironclads.blueprint import Blueprint, Cell
from pbem.rules.ironclads.compass import ASTERN

Beam = Literal["port", "starboard", "either"]


class WeaponData(TypedDict):
    code: str
    name: str
    torpedo: bool
    shots: int
    to_hit: list[list[int]]
    """Bands of [range, roll needed], nearest first."""
    pierce: int
    damage: int
    detonate: int


class MountData(TypedDict):
    weapon: str
    barrels: int
    deck: int
    column: int
    side: Beam
    arc: list[int]


class SpeedLoss(TypedDict):
    underwater: int
    engine: int
    funnel: int


class Stock(TypedDict):
    weapon: str
    rounds: int


class Particulars(TypedDict):
    """The part of a card that an enemy cannot tell by looking (A6)."""

    speed: int
    speed_change: int
    turn: int
    turn_cost: int
    speed_loss: SpeedLoss
    ammunition: list[Stock]


class CardData(TypedDict):
    name: str
    points: int
    decks: list[str]
    underwater: int
    mounts: list[MountData]
    ram: list[list[int]]
    """Rows of [least speed, penetration value], slowest first."""
    ram_modifier: int


@dataclass(frozen=True, slots=True)
class Weapon:
    code: str
    torpedo: bool
    shots: int
    bands: tuple[tuple[int, int], ...]
    pierce: int
    damage: int
    detonate: int

    @classmethod
    def of(cls, data: WeaponData) -> "Weapon":
        bands = tuple((limit, need) for limit, need in data["to_hit"])
        return cls(
            data["code"], data["torpedo"], data["shots"], bands, data["pierce"], data["damage"], data["detonate"]
        )

    @property
    def reach(self) -> int:
        """A17: effective range is the last band."""
        return self.bands[-1][0]

    def to_hit(self, distance: int) -> int | None:
        """The roll needed, or None beyond effective range. Band limits are inclusive (A17)."""
        return next((need for limit, need in self.bands if distance <= limit), None)


@dataclass(frozen=True, slots=True)
class Mount:
    number: int
    weapon: Weapon
    barrels: int
    cell: Cell
    side: Beam
    arc: tuple[int, int]

    def bears(self, relative_bearing: int) -> bool:
        """FIR-3. Arcs include their ends (A17), and dead ahead and dead astern belong to both sides."""
        off_bow = abs(relative_bearing)
        if not self.arc[0] <= off_bow <= self.arc[1]:
            return False
        return off_bow in (0, ASTERN) or self.side in ("either", "port" if relative_bearing < 0 else "starboard")


class Card:
    """A class of ship, as far as anyone who sees one can tell."""

    def __init__(self, data: CardData, weapons: Mapping[str, Weapon]) -> None:
        self.data = data
        self.name = data["name"]
        self.points = data["points"]
        self.blueprint = Blueprint(data["decks"], data["underwater"])
        self.mounts = [
            Mount(
                number,
                weapons[mount["weapon"]],
                mount["barrels"],
                (mount["deck"], mount["column"]),
                mount["side"],
                (mount["arc"][0], mount["arc"][1]),
            )
            for number, mount in enumerate(data["mounts"], 1)
        ]
        self.weapons = {mount.weapon.code: mount.weapon for mount in self.mounts}
        self.reach = max((weapon.reach for weapon in self.weapons.values()), default=0)


def cards_of(cards: list[CardData], weapons: list[WeaponData]) -> dict[str, Card]:
    by_code = {weapon["code"]: Weapon.of(weapon) for weapon in weapons}
    return {card["name"]: Card(card, by_code) for card in cards}
