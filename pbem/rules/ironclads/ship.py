"""One ship as she truly is, and as her enemy last saw her."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Literal, NamedTuple

from pbem.reading.names import name_key
from pbem.rules.ironclads.blueprint import Cell
from pbem.rules.ironclads.cards import Card, Mount, Particulars
from pbem.rules.ironclads.compass import Point, distance_squared
from pbem.rules.ironclads.fleet_orders import FleetSteer
from pbem.rules.ironclads.orders import FIRE_AT_WILL, Fire

Status = Literal["afloat", "aground", "sunk", "withdrawn", "escaped", "due"]
ON_MAP = ("afloat", "aground")


class Contact(NamedTuple):
    """All that a side knows of an enemy ship (A6)."""

    name: str
    card: Card
    at: Point
    heading: int
    speed: int | None
    """Known only if the whole of her last move was watched."""
    status: Status
    wrecked: tuple[int, ...]
    """Columns of deck 1."""
    silenced: tuple[int, ...]
    in_sight: bool
    seen: tuple[int, int]
    """The turn and round in which she was last in sight."""


class Hits(NamedTuple):
    """Those that a ship has taken from one kind of weapon of one enemy."""

    by: str
    weapon: str
    hits: int
    wrecked: int
    """Compartments."""


@dataclass(slots=True)
class Ship:
    name: str
    id: str
    seat: str
    side: str
    card: Card
    particulars: Particulars
    at: Point
    heading: int
    speed: int
    max_speed: int
    ordered_speed: int
    """What a `steer` order with no speed of its own works back up to."""
    ammunition: dict[str, int]
    held_speed: int | None = None
    """What a ship with no `steer` order works back up to after she has turned to keep clear."""
    circling: int = 0
    """Points turned each move, negative to port."""
    status: Status = "afloat"
    damaged: frozenset[Cell] = field(default_factory=frozenset)
    silenced: frozenset[Cell] = field(default_factory=frozenset)
    steer: FleetSteer | None = None
    """Her own. With none she keeps station, if she is in a division."""
    fire: tuple[Fire, ...] = FIRE_AT_WILL
    ram: tuple[str, ...] = ()
    moved: tuple[int, int] = (0, 0)
    """The turn and round of her last move."""
    ending_circle: bool = False
    """She has had a new `steer` order since she began to circle."""
    arrives: int = 0
    """For a ship that is due, the turn at whose end she appears."""
    hits: tuple[Hits, ...] = ()

    def copy(self) -> "Ship":
        """One to sail or shoot at without touching this one."""
        twin = Ship(*_every_field(self))
        twin.ammunition = dict(self.ammunition)
        return twin

    @property
    def on_map(self) -> bool:
        return self.status in ON_MAP

    @property
    def in_play(self) -> bool:
        """On the map, or still to arrive."""
        return self.status in ON_MAP or self.status == "due"

    @property
    def helpless(self) -> bool:
        return self.status == "aground" or (bool(self.damaged) and (self.steering_lost or self.engines_lost))

    @property
    def steering_lost(self) -> bool:
        """SPC-2."""
        return self.card.blueprint.steering in self.damaged

    @property
    def engines_lost(self) -> bool:
        """SPC-8."""
        return self.card.blueprint.engines <= self.damaged

    @property
    def aim_halved(self) -> bool:
        """SPC-7."""
        return not self.card.blueprint.superstructures.isdisjoint(self.damaged)

    def can_fire(self, mount: Mount) -> bool:
        """SPC-4, A25: a mount goes with its compartment, and a turret at any hit."""
        whole = mount.cell not in self.damaged and mount.cell not in self.silenced
        return whole and self.ammunition[mount.weapon.code] > 0


def roster(ships: Iterable[Ship]) -> dict[str, Ship]:
    """By `name_key`, for finding a ship as an order spells her."""
    return {name_key(ship.name): ship for ship in ships}


def within(reach: int, centre: Point, ships: Iterable[Ship]) -> list[Ship]:
    """Those on the map that are at most this far from the centre. In a great battle this is the innermost loop."""
    x, y = centre
    west, east, south, north = x - reach, x + reach, y - reach, y + reach
    return [
        ship
        for ship in ships
        if west <= (at := ship.at)[0] <= east
        and south <= at[1] <= north
        and distance_squared(centre, at) <= reach * reach
        and ship.status in ON_MAP
    ]


_every_field = attrgetter(*(each.name for each in fields(Ship)))
