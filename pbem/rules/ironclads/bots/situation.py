"""A battle as a bot pictures it: its own ships in forces, and a guess at the enemy's from what can be seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pbem.rules.ironclads.blueprint import TOP_DECK
from pbem.rules.ironclads.bots.firepower import Armament, FireTable
from pbem.rules.ironclads.bots.lookout import enemies_at_hand
from pbem.rules.ironclads.bots.temper import CAPTAIN, Temper
from pbem.rules.ironclads.chart import Chart
from pbem.rules.ironclads.compass import ABEAM, CABLE, MOVES_A_TURN, Point, along, distance, relative_bearing, swing
from pbem.rules.ironclads.ship import Contact, Ship
from pbem.rules.ironclads.view import Picture

EDGES = ("north", "east", "south", "west")
IN_COMPANY = 8 * CABLE
NEARLY_AWAY = 36 * CABLE
BOWS_ON = 3
"""A ship that heads within so many points of another is taken to be chasing her."""
PLENTY = 9999
"""Rounds that an enemy is taken to have of each weapon."""


class Force(NamedTuple):
    """Ships that get one order."""

    ships: list[Ship]
    is_division: bool

    @property
    def able(self) -> list[Ship]:
        """Those that can keep their place, the guide first; or all, if none can."""
        sound = [ship for ship in self.ships if not ship.helpless]
        best = max((ship.max_speed for ship in sound), default=0)
        best = min(best, *(ship.particulars["speed"] for ship in self.ships))
        return [ship for ship in sound if 3 * ship.max_speed >= 2 * best] or self.ships

    @property
    def pace(self) -> int:
        return min(ship.max_speed for ship in self.able)

    @property
    def is_light(self) -> bool:
        return not any(map(is_large, self.ships))


@dataclass(frozen=True, slots=True)
class Situation:
    chart: Chart
    forces: list[Force]
    fleet: list[Ship]
    """The side's ships on the map, with its allies'."""
    enemies: list[Ship]
    """Guesses."""
    escape: str | None
    their_escape: str | None
    moves_left: int
    helms: Mapping[str, Sequence[int]]
    """By ship, on both sides, the points that she was seen to turn in each move of the last turn."""
    temper: Temper

    def mirrored(self) -> "Situation":
        """As the enemy may see it, if he is a `captain`."""
        return Situation(
            self.chart,
            in_company(self.enemies),
            self.enemies,
            self.fleet,
            self.their_escape,
            self.escape,
            self.moves_left,
            self.helms,
            CAPTAIN,
        )

    def fire(self, armament: Armament, target: Ship) -> FireTable:
        return armament.against(target.card.blueprint, self.temper.for_a_turret)

    def consorts(self, force: Force) -> list[Ship]:
        """The large ships of allied seats that sail in company with it."""
        rear = force.able[-1]
        return [ship for ship in self.fleet if ship.seat != rear.seat and is_large(ship) and _keep_company(ship, rear)]

    def is_steady(self, ship: Ship) -> bool:
        return not any(self.helms.get(ship.name, ()))

    def is_running(self, enemy: Ship) -> bool:
        """Whether she heads straight for her side's edge, or is nearly there."""
        if (edge := self.their_escape) is None:
            return False
        return abs(swing(enemy.heading, course_for(edge))) <= 1 or self.chart.to_edge(edge, enemy.at) <= NEARLY_AWAY


def situation_of(picture: Picture, temper: Temper = CAPTAIN) -> Situation:
    view, command = picture.view, {ship.name: ship for ship in picture.command}
    fleet = [ship for ship in picture.fleet if ship.on_map]
    forces = []
    for division in () if picture.tabletop else picture.divisions:
        if ships := [command.pop(name) for name in division.ships if name in command]:
            forces.append(Force(ships, is_division=True))
    forces += [Force([ship], is_division=False) for ship in command.values()]
    [enemy] = (side for side in view["sides"] if side["id"] != view["side"])
    moves = [event for event in view["events"] if event["code"] == "move"]
    helms: dict[str, list[int]] = {}
    for event in moves:
        helms.setdefault(event["ship"], []).append(event["turn"])
    setting = {event["ship"]: event["speed"] + abs(event["turn"]) for event in moves}
    enemies = [_guess(each, enemy["id"], fleet, setting.get(each.name)) for each in enemies_at_hand(picture) if fleet]
    played = view["turn"] // (2 * len(picture.fleet)) if picture.tabletop else view["turn"] * MOVES_A_TURN
    moves_left = view["turns"] * MOVES_A_TURN - played
    return Situation(picture.chart, forces, fleet, enemies, picture.escape, enemy["escape"], moves_left, helms, temper)


def course_for(edge: str) -> int:
    return EDGES.index(edge) * ABEAM


def is_large(ship: Ship) -> bool:
    return ship.card.blueprint.sectioned


def large_first(ships: Sequence[Ship]) -> Sequence[Ship]:
    """The large ones, unless there are none."""
    return list(filter(is_large, ships)) or ships


def is_heading_for(ship: Ship, other: Ship) -> bool:
    return ship.speed > 0 and abs(relative_bearing(ship.at, ship.heading, other.at)) <= BOWS_ON


def nearest(at: Point, ships: Sequence[Ship]) -> Ship:
    return min(ships, key=lambda each: distance(at, each.at))


def _guess(contact: Contact, side: str, fleet: Sequence[Ship], setting: int | None) -> Ship:
    """She is taken to handle like our ship most like her.

    The speed that she last set is taken for nearly her best, unless she is a whole ship in a melee of rams.
    """
    card = contact.card
    like = min(fleet, key=lambda ship: abs(ship.card.points - card.points)).particulars
    speed = 2 * like["speed"] // 3 if contact.speed is None else contact.speed
    spare = 1 if contact.wrecked or not card.data["ram"] else like["speed"]
    best = max(speed, like["speed"] if setting is None else min(like["speed"], setting + spare))
    return Ship(
        name=contact.name,
        id=contact.name,
        seat=side,
        side=side,
        card=card,
        particulars=like,
        at=contact.at,
        heading=contact.heading,
        speed=speed,
        max_speed=best,
        ordered_speed=best,
        ammunition=dict.fromkeys(card.weapons, PLENTY),
        status=contact.status,
        damaged=frozenset((TOP_DECK, column) for column in contact.wrecked),
        silenced=frozenset((TOP_DECK, column) for column in contact.silenced),
    )


def in_company(ships: Sequence[Ship]) -> list[Force]:
    """Ships of a size that sail close together on much the same heading, van first."""
    groups: list[list[Ship]] = []
    for ship in ships:
        joined = [group for group in groups if any(_keep_company(ship, other) for other in group)]
        groups = [group for group in groups if not any(group is each for each in joined)]
        groups.append([*(other for group in joined for other in group), ship])
    lines = (sorted(group, key=lambda ship: -along((0, 0), ship.at, group[0].heading)) for group in groups)
    return [Force(line, len(line) > 1) for line in lines]


def _keep_company(one: Ship, other: Ship) -> bool:
    alike = is_large(one) == is_large(other) and 2 * min(one.speed, other.speed) >= max(one.speed, other.speed)
    return alike and distance(one.at, other.at) <= IN_COMPANY and abs(swing(one.heading, other.heading)) <= ABEAM
