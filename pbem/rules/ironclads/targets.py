"""The enemies that a list of targets names, as they lie from the ship that would fire or ram (RUL-3, A5)."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.reading.names import name_key
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.compass import distance, relative_bearing
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ship import Ship, within


class Mark(NamedTuple):
    """An enemy in sight."""

    ship: Ship
    range: int
    bearing: int


def marks(action: Action, ship: Ship, names: Sequence[str], reach: int) -> list[Mark]:
    """Those in sight and within reach, in the order of the list. "nearest" stands for all, nearest first."""
    found: list[Mark] = []
    for name in names:
        if near := within(reach, ship.at, _named(action, ship, name)):
            found += sorted((_mark(ship, each) for each in near if action.is_watched(each)), key=_nearest_first)
    return found


def first_mark(action: Action, ship: Ship, names: Sequence[str]) -> Mark | None:
    """Her first choice among those in sight, at any range."""
    contacts = action.state.contacts[ship.side]
    for name in names:
        if seen := [
            each for each in _named(action, ship, name) if each.name in contacts and contacts[each.name].in_sight
        ]:
            _, _, nearest = min([(distance(ship.at, each.at), each.id, each) for each in seen])
            return _mark(ship, nearest)
    return None


def _named(action: Action, ship: Ship, name: str) -> list[Ship]:
    key = name_key(name)
    if key == NEAREST:
        return action.enemies(ship)
    enemy = action.rosters[action.setting.enemy_of[ship.side]].get(key)
    return [enemy] if enemy else []


def _nearest_first(mark: Mark) -> tuple[int, str]:
    return mark.range, mark.ship.id


def _mark(ship: Ship, enemy: Ship) -> Mark:
    return Mark(enemy, distance(ship.at, enemy.at), relative_bearing(ship.at, ship.heading, enemy.at))
