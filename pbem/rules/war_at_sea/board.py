"""The compiled scenario, and the map and forces that are read from it. All of it is public."""

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from pbem.rules.interface import Scenario
from pbem.rules.war_at_sea.switches import Switches2

Side = Literal["allies", "axis"]
Kind = Literal["battleship", "cruiser", "carrier", "convoy", "u-boat"]
Owner = Literal["allies", "axis", "usa", "refuge"]
"""`usa` is whichever side the USA joins; a `refuge` is open to both."""

SIDES: tuple[Side, Side] = ("allies", "axis")
ENEMY: dict[Side, Side] = {"allies": "axis", "axis": "allies"}


class Zone(TypedDict):
    id: str
    name: str
    touches: list[str]
    points: dict[Side, int]


class Base(TypedDict):
    id: str
    name: str
    side: Owner
    touches: list[str]
    repair: int
    opens: int
    closes: int | None


class Unit(TypedDict):
    """A counter, with the switches and limits that bear on her already applied."""

    name: str
    kind: Kind
    nation: str
    attack: int
    """What counts for the odds, and against U-boats in the first edition."""
    guns: int
    air: int
    defence: int
    speed: int
    arrives: int | None
    """None for a U-boat, which comes when there is room for it."""
    zones: list[str] | None
    """Where her limits let her go; None for anywhere."""
    opening: str | None
    crippled_guns: NotRequired[int]
    """Where being crippled changes them."""
    crippled_air: NotRequired[int]


class Nation(TypedDict):
    id: str
    name: str
    side: Owner
    base: str
    forward_base: str | None
    gunnery: bool


class UsaContest(TypedDict):
    zone: str
    from_turn: int
    needs: dict[Side, int]
    ship: int


class Delivery(TypedDict):
    zone: str | None
    base: str
    points: int


class Raiders(TypedDict):
    nation: str
    """The one that has oilers, and that can reach the neutral port from any of the zones."""
    zones: list[str]
    oil: int
    """The most that a die and the game turn may come to."""


class Sortie(TypedDict):
    nation: str
    need: int


class Surrender(TypedDict):
    nation: str
    zone: str
    turns: int


class WarPlan(Scenario):
    about: str
    turns: int
    switches: dict[str, bool]
    zones: list[Zone]
    bases: list[Base]
    nations: list[Nation]
    units: list[Unit]
    u_boat_arrivals: list[int]
    most_u_boats: int
    air_reach: dict[Side, list[str]]
    air_targets: int
    usa: UsaContest
    deliveries: list[Delivery]
    convoys_wait_in: str
    version: NotRequired[int]
    """Rules version 1 has neither this nor what follows."""
    raiders: NotRequired[Raiders]
    sortie: NotRequired[Sortie]
    surrender: NotRequired[Surrender]
    neutral_port_cost: NotRequired[int]
    most_lead: NotRequired[int]


@dataclass(frozen=True, slots=True)
class Route:
    start: str
    via: str | None
    """The first zone, if `to` is a second one and so takes a speed roll."""
    to: str


class Board:
    def __init__(self, plan: WarPlan) -> None:
        self.plan = plan
        self.fog = plan["options"]["fog"] == "on"
        self.bid = int(plan["options"]["bid"])
        self.version = plan.get("version", 1)
        self.switches = Switches2.model_validate(dict.fromkeys(Switches2.model_fields, False) | plan["switches"])
        self.zones = {zone["id"]: zone for zone in plan["zones"]}
        self.bases = {base["id"]: base for base in plan["bases"]}
        self.nations = {nation["id"]: nation for nation in plan["nations"]}
        self.units = {unit["name"]: unit for unit in plan["units"]}
        self.routes: dict[Hashable, list[Route]] = {}
        """Those worked out so far, by all that they depend on."""
        self.havens: dict[Hashable, list[str]] = {}
        """Likewise."""

    def name_of(self, place: str) -> str:
        """As it stands in a sentence. The released maps leave the article out of one name that needs it."""
        name = self.zones[place]["name"] if place in self.zones else self.bases[place]["name"]
        return "the USA" if name == "USA" else name

    def is_refuge(self, place: str) -> bool:
        return place in self.bases and self.bases[place]["side"] == "refuge"

    def names_of(self, places: Iterable[str]) -> list[str]:
        return [self.name_of(place) for place in places]


_latest: deque[Board] = deque(maxlen=1)


def board_of(plan: WarPlan) -> Board:
    """A state and its views share one plan, which nothing changes, so they can share what is worked out from it."""
    for board in tuple(_latest):
        if board.plan is plan:
            return board
    _latest.append(board := Board(plan))
    return board


def may_enter(unit: Unit, zone: str) -> bool:
    return unit["zones"] is None or zone in unit["zones"]


def speed_of(board: Board, unit: Unit, damage: int) -> int:
    return max(1, unit["speed"] - damage) if board.switches.damage_slows else unit["speed"]
