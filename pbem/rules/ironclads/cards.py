"""Ship cards: weapons, mounts and the ram table (CRD-1 to CRD-11), as data and as the rules read them."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Literal, NamedTuple, NotRequired, TypedDict

from pbem.rules.ironclads.blueprint import Cell, blueprint_of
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
    alias: NotRequired[str]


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


class Weapon(NamedTuple):
    code: str
    torpedo: bool
    shots: int
    bands: tuple[tuple[int, int], ...]
    pierce: int
    damage: int
    detonate: int
    reach: int
    """A17: effective range is the last band."""
    alias: str | None = None

    @classmethod
    def of(cls, data: WeaponData) -> "Weapon":
        bands = tuple((limit, need) for limit, need in data["to_hit"])
        return cls(
            data["code"],
            data["torpedo"],
            data["shots"],
            bands,
            data["pierce"],
            data["damage"],
            data["detonate"],
            bands[-1][0],
            data.get("alias"),
        )

    @property
    def names(self) -> tuple[str, ...]:
        """What orders may call it."""
        return (self.code, self.alias) if self.alias else (self.code,)

    def to_hit(self, distance: int) -> int | None:
        """The roll needed, or None beyond effective range. Band limits are inclusive (A17)."""
        for limit, need in self.bands:
            if distance <= limit:
                return need
        return None


class Mount(NamedTuple):
    number: int
    weapon: Weapon
    barrels: int
    cell: Cell
    side: Beam
    arc: tuple[int, int]
    bearings: frozenset[int]
    """FIR-3: those that it can fire on, in points from the bow and negative to port."""

    def bears(self, relative_bearing: int) -> bool:
        return relative_bearing in self.bearings


@cache
def _bearings(side: Beam, arc: tuple[int, int]) -> frozenset[int]:
    """Arcs include their ends (A17), and dead ahead and dead astern belong to both sides."""
    return frozenset(
        each
        for each in range(-ASTERN, ASTERN + 1)
        if arc[0] <= abs(each) <= arc[1]
        and (abs(each) in (0, ASTERN) or side in ("either", "port" if each < 0 else "starboard"))
    )


class Card:
    """A class of ship, as far as anyone who sees one can tell."""

    def __init__(self, data: CardData, weapons: Mapping[str, Weapon]) -> None:
        self.data = data
        self.name = data["name"]
        self.points = data["points"]
        self.blueprint = blueprint_of(tuple(data["decks"]), data["underwater"])
        self._arsenal = weapons

    @cached_property
    def mounts(self) -> list[Mount]:
        """This and what follows from it are read when first needed, for a view repeats every card."""
        return [
            Mount(
                number,
                self._arsenal[mount["weapon"]],
                mount["barrels"],
                (mount["deck"], mount["column"]),
                mount["side"],
                arc := (mount["arc"][0], mount["arc"][1]),
                _bearings(mount["side"], arc),
            )
            for number, mount in enumerate(self.data["mounts"], 1)
        ]

    @cached_property
    def weapons(self) -> dict[str, Weapon]:
        return {mount["weapon"]: self._arsenal[mount["weapon"]] for mount in self.data["mounts"]}

    @cached_property
    def weapon_names(self) -> list[str]:
        return [name for weapon in self.weapons.values() for name in weapon.names]

    @cached_property
    def reach(self) -> int:
        return max((weapon.reach for weapon in self.weapons.values()), default=0)

    @cached_property
    def piercing_guns(self) -> list[Mount]:
        return [each for each in self.mounts if each.weapon.pierce >= 1 and not each.weapon.torpedo]


def cards_of(cards: list[CardData], weapons: list[WeaponData]) -> dict[str, Card]:
    by_code = {weapon["code"]: Weapon.of(weapon) for weapon in weapons}
    return {card["name"]: Card(card, by_code) for card in cards}
