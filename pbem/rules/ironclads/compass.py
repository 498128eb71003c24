"""The compass card and the two rulers, in integers. Lengths are in thousandths of a cable."""

from bisect import bisect_left
from functools import lru_cache
from math import isqrt

Point = tuple[int, int]
"""East, then north."""

CABLE = 1000
POINTS = 32
ABEAM = 8
ASTERN = 16
MOVES_A_TURN = 3

_UNIT = 10**6
_QUARTER = (0, 195090, 382683, 555570, 707107, 831470, 923880, 980785, _UNIT)
_HALF = _QUARTER + _QUARTER[-2:0:-1]
_SINE = _HALF + tuple(-sine for sine in _HALF)

# Tangents of half a point, a point and a half, and so on: where one point gives way to the next.
_TANGENT_UNIT = 10**9
_TANGENTS = (98491403, 303346684, 534511136, 820678791, 1218503526, 1870868412, 3296558209, 10153170388)


def rounded(numerator: int, denominator: int) -> int:
    """Halves go away from zero, so that mirrored ships make mirrored moves."""
    size = (2 * abs(numerator) + denominator) // (2 * denominator)
    return size if numerator >= 0 else -size


@lru_cache(maxsize=1024)
def run(speed: int) -> int:
    """RUL-1, A4: a knot is one cable in a mail turn of three moves."""
    return rounded(speed * CABLE, MOVES_A_TURN)


def ahead(start: Point, heading: int, length: int) -> Point:
    east, north = _leg(heading % POINTS, length)
    return start[0] + east, start[1] + north


@lru_cache(maxsize=8192)
def _leg(heading: int, length: int) -> Point:
    return rounded(_SINE[heading] * length, _UNIT), rounded(_SINE[(heading + ABEAM) % POINTS] * length, _UNIT)


def along(start: Point, end: Point, heading: int) -> int:
    """How far `end` lies beyond `start` in this direction; negative if it is behind."""
    east, north = _SINE[heading % POINTS], _SINE[(heading + ABEAM) % POINTS]
    return rounded((end[0] - start[0]) * east + (end[1] - start[1]) * north, _UNIT)


def distance_squared(a: Point, b: Point) -> int:
    east, north = a[0] - b[0], a[1] - b[1]
    return east * east + north * north


def distance(a: Point, b: Point) -> int:
    """FIR-1. Rounded up, so that it is within a limit exactly when the unrounded range is (A17)."""
    east, north = a[0] - b[0], a[1] - b[1]
    return isqrt(east * east + north * north - 1) + 1 if east or north else 0


def bearing(start: Point, end: Point) -> int:
    """RUL-3, A17: to the nearest point, clockwise from north."""
    east, north = end[0] - start[0], end[1] - start[1]
    if north == 0:
        off_meridian = ABEAM if east else 0
    else:
        off_meridian = bisect_left(_TANGENTS, abs(east) * _TANGENT_UNIT // abs(north))
    clockwise = off_meridian if north >= 0 else ASTERN - off_meridian
    return (clockwise if east >= 0 else -clockwise) % POINTS


def swing(heading: int, wanted: int) -> int:
    """The shorter turn from one to the other: -15 to 16, negative to port."""
    return ASTERN - (heading - wanted + ASTERN) % POINTS


def relative_bearing(start: Point, heading: int, end: Point) -> int:
    """Points from the bow, negative to port. A ship on the very same spot counts as dead ahead."""
    return 0 if start == end else swing(heading, bearing(start, end))
