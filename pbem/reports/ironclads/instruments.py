"""The log, the circling dial and the arcs of fire on a ship's card, as shapes for `instruments.svg`."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from math import cos, sin, sqrt, tau
from typing import NamedTuple

from pbem.rules.ironclads.cards import Mount
from pbem.rules.ironclads.compass import ABEAM, ASTERN, POINTS
from pbem.rules.ironclads.handling import speeds, widest_turn
from pbem.rules.ironclads.ship import Ship

RADIUS = 32
"""Of the dial and of the fullest arc."""


class Log(NamedTuple):
    speed: int
    slowest: int
    fastest: int
    """The speeds that her next move can set."""
    best: int
    built: int


class Dial(NamedTuple):
    circling: int
    widest: int
    """The sharpest turn that her next move can make."""
    sector: str
    degrees: float


class Arcs(NamedTuple):
    """Guns that bear on each point, bow up. The area drawn grows with their number."""

    built: str
    working: str
    counts: tuple[int, int, int, int]
    """Working guns ahead, to starboard, astern and to port."""
    enemy: float | None
    """The nearest enemy's bearing, in degrees from the bow."""


def log(ship: Ship) -> Log:
    possible = speeds(ship) if ship.status == "afloat" else range(1)
    best = 0 if ship.steering_lost or ship.engines_lost or ship.status == "aground" else ship.max_speed
    return Log(ship.speed, possible[0], possible[-1], best, ship.particulars["speed"])


def dial(ship: Ship) -> Dial:
    widest = widest_turn(ship, speeds(ship)[-1]) if ship.status == "afloat" else 0
    drawn = min(widest, ASTERN - 1)
    sector = f"M0 0L{_point(-drawn, RADIUS)}{_arc(-drawn, drawn, RADIUS)}z" if widest else ""
    return Dial(ship.circling, widest, sector, ship.circling * 360 / POINTS)


def arcs(built: Iterable[Mount], working: Iterable[Mount], enemy: int | None) -> Arcs:
    before, now = _guns_bearing(built), _guns_bearing(working)
    most = max(*before, 1)
    return Arcs(
        built=_outline(before, most) if before != now else "",
        working=_outline(now, most),
        counts=(now[0], now[ABEAM], now[ASTERN], now[-ABEAM]),
        enemy=None if enemy is None else enemy * 360 / POINTS,
    )


def _guns_bearing(mounts: Iterable[Mount]) -> tuple[int, ...]:
    """For each point clockwise from the bow."""
    barrels, guns = Counter[frozenset[int]](), [0] * POINTS
    for mount in mounts:
        if not mount.weapon.torpedo:
            barrels[mount.bearings] += mount.barrels
    for bearings, count in barrels.items():
        for point in {bearing % POINTS for bearing in bearings}:
            guns[point] += count
    return tuple(guns)


@lru_cache(maxsize=256)
def _outline(guns: tuple[int, ...], most: int) -> str:
    path, start = "", -0.5
    for count, points in groupby(guns):
        end, radius = start + len(list(points)), round(RADIUS * sqrt(count / most))
        # An arc whose ends meet would not be drawn.
        path += f"L{_point(start, radius)}{_arc(start, min(end, start + POINTS - 0.2), radius)}" if count else "L0 0"
        start = end
    return f"M{path[1:]}z"


def _arc(start: float, end: float, radius: int) -> str:
    return f"A{radius} {radius} 0 {int(end - start > ASTERN)} 1 {_point(end, radius)}"


def _point(points: float, radius: int) -> str:
    angle = tau * points / POINTS
    return f"{round(radius * sin(angle))} {round(-radius * cos(angle))}"
