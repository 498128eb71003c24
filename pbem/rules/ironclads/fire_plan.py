"""A fire plan as it stands for one move: each line with its mounts, and its targets by name (FIR-4, A5, A41)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pbem.reading.names import name_key
from pbem.rules.ironclads.bridge import Bridge
from pbem.rules.ironclads.cards import Card, Mount
from pbem.rules.ironclads.compass import CABLE
from pbem.rules.ironclads.enemy_line import by_name, quarry
from pbem.rules.ironclads.orders import GUNS, TORPEDOES, Fire
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.tactics import LAUNCHING_SLACK, launching_range, loaded_tubes


class Line(NamedTuple):
    at: Sequence[str]
    mounts: Sequence[Mount]
    within: int
    by_number: bool = False
    """Whether the order named these very mounts."""


def lines_of(bridge: Bridge, ship: Ship, plan: Sequence[Fire]) -> list[Line]:
    """On a torpedo run her tubes are kept for its target, whatever the plan says."""
    reach = ship.card.reach
    lines = [
        Line(
            by_name(bridge, ship, each.at),
            picked(each, ship.card),
            reach if each.within is None else min(reach, each.within * CABLE),
            each.mounts is not None,
        )
        for each in plan
    ]
    division = bridge.divisions.get(ship.name)
    steer = ship.steer or (division and (bridge.friends.get(division.guide, ship).steer or division.steer))
    if not (steer and steer.torpedo and (tubes := loaded_tubes(ship))):
        return lines
    lines = [line._replace(mounts=[each for each in line.mounts if not each.weapon.torpedo]) for line in lines]
    target = quarry(bridge, ship, steer.torpedo, large=True)
    return [*lines, Line([target.name], tubes, launching_range(ship, steer) + LAUNCHING_SLACK)] if target else lines


def picked(line: Fire, card: Card) -> list[Mount]:
    """FIR-4: the player picks the guns."""
    mounts = card.mounts
    if line.mounts is not None:
        mounts = [mount for mount in mounts if mount.number in line.mounts]
    if line.weapons is not None:
        codes = _weapons_named(card, tuple(line.weapons))
        mounts = [mount for mount in mounts if mount.weapon.code in codes]
    return mounts


@lru_cache(maxsize=256)
def _weapons_named(card: Card, names: tuple[str, ...]) -> frozenset[str]:
    keys = set(map(name_key, names))
    return frozenset(
        code
        for code, weapon in card.weapons.items()
        if not keys.isdisjoint(map(name_key, weapon.names)) or (TORPEDOES if weapon.torpedo else GUNS) in keys
    )
