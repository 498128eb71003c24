"""Keeping station on a point that moves (A40)."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from pbem.rules.ironclads.bridge import Wish
from pbem.rules.ironclads.compass import ABEAM, CABLE, along, bearing, distance, relative_bearing, run
from pbem.rules.ironclads.division import Leg
from pbem.rules.ironclads.ship import Ship

LEAST_LOOK = 3 * CABLE
"""She aims at least this far ahead, or at a low speed every small error would be a wide turn."""
AT_REST = CABLE


def keep_station(ship: Ship, track: Callable[[int], Leg], knots: int, least: int) -> Wish:
    """`track(0)` is where she should end this move, and `track(n)` where that point will be after running `n` more."""
    station, heading = track(0)
    short, stride = along(ship.at, station, heading), run(knots)
    if knots == 0:
        left = distance(ship.at, station)
        if left <= AT_REST or abs(relative_bearing(ship.at, ship.heading, station)) > ABEAM:
            return Wish(ship.heading, 0)
        return Wish(bearing(ship.at, station), knots_to_make_up(ship, left))
    aim = track(max(stride // 4, max(stride + stride // 4, LEAST_LOOK) - short)).end
    behind = distance(ship.at, aim) - distance(station, aim) - stride
    speed = knots + knots_to_make_up(ship, behind)
    return Wish(bearing(ship.at, aim), max(least, speed), aim, max(least, 1))


def knots_to_make_up(ship: Ship, gap: int) -> int:
    """The most extra speed that she can take off again by the time that she has gained so much. Negative to lose."""
    knots = bisect_right(_gains(ship.max_speed, ship.particulars["speed_change"]), abs(gap) + run(1) // 3)
    return knots if gap >= 0 else -knots


@lru_cache(maxsize=1024)
def _gains(most: int, change: int) -> list[int]:
    """What she gains while she takes off 1 extra knot, 2, and so on."""
    return list(map(run, accumulate(knots // change + 1 for knots in range(most))))


def half(speed: int) -> int:
    return (speed + 1) // 2


def least_astern_of(leader: Ship) -> int:
    """Half the speed that was ordered or, if the leader is slower than that, half of hers."""
    ordered = half(min(leader.ordered_speed, leader.particulars["speed"]))
    return ordered if leader.speed >= ordered and leader.max_speed > ordered else half(leader.speed)


def yet_to_run(leader: Ship, ship: Ship) -> int:
    """How far the leader will go in the move that she has still to make, if this ship moves before her."""
    return 0 if leader.moved > ship.moved else run(leader.speed)
