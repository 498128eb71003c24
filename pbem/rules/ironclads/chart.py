"""The map: its edges, land and shoals, and what they do to a track or a line of sight (MAP-1, A15)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypedDict

from pbem.rules.ironclads.compass import Point, distance, rounded


class AreaData(TypedDict):
    name: str
    points: list[list[int]]


class ChartData(TypedDict):
    west: int
    east: int
    south: int
    north: int
    land: list[AreaData]
    shoals: list[AreaData]


def ends_of(chart: ChartData, edge: str) -> tuple[Point, Point]:
    """The two corners of an edge of the map, the western or southern first."""
    west, east, south, north = chart["west"], chart["east"], chart["south"], chart["north"]
    return {
        "north": ((west, north), (east, north)),
        "south": ((west, south), (east, south)),
        "east": ((east, south), (east, north)),
        "west": ((west, south), (west, north)),
    }[edge]


class Area:
    """A polygon of land or shoal. Its outline belongs to it."""

    __slots__ = ("box", "edges", "name")

    def __init__(self, data: AreaData) -> None:
        self.name = data["name"]
        corners = [(x, y) for x, y in data["points"]]
        self.edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
        xs, ys = zip(*corners, strict=True)
        self.box = (min(xs), max(xs), min(ys), max(ys))

    def crossings(self, start: Point, end: Point) -> Iterator[Fraction]:
        """How far along the line, from 0 to 1, it touches each edge that it touches."""
        (ax, ay), (bx, by) = start, end
        dx, dy = bx - ax, by - ay
        for (px, py), (qx, qy) in self.edges:
            across = dx * (qy - py) - dy * (qx - px)
            along_line = (px - ax) * (qy - py) - (py - ay) * (qx - px)
            along_edge = (px - ax) * dy - (py - ay) * dx
            if across < 0:
                across, along_line, along_edge = -across, -along_line, -along_edge
            if across and 0 <= along_line <= across and 0 <= along_edge <= across:
                yield Fraction(along_line, across)

    def contains(self, point: Point) -> bool:
        x, y = point
        inside = False
        for (px, py), (qx, qy) in self.edges:
            if (py < y and qy < y) or (py > y and qy > y):
                continue
            side = (qx - px) * (y - py) - (qy - py) * (x - px)
            if side == 0 and min(px, qx) <= x <= max(px, qx) and min(py, qy) <= y <= max(py, qy):
                return True
            if (py > y) != (qy > y) and (side > 0) == (qy > py):
                inside = not inside
        return inside


class Passage(NamedTuple):
    """Where a track ends, and what cut it short if anything did."""

    end: Point
    aground_on: str | None = None
    off_edge: str | None = None

    @property
    def clear(self) -> bool:
        return self.aground_on is None and self.off_edge is None


class Chart:
    __slots__ = ("data", "hazards", "land")

    def __init__(self, data: ChartData) -> None:
        self.data = data
        self.land = [Area(area) for area in data["land"]]
        self.hazards = self.land + [Area(area) for area in data["shoals"]]

    @property
    def centre(self) -> Point:
        return (self.data["west"] + self.data["east"]) // 2, (self.data["south"] + self.data["north"]) // 2

    def holds(self, point: Point) -> bool:
        edges = self.data
        return edges["west"] <= point[0] <= edges["east"] and edges["south"] <= point[1] <= edges["north"]

    def to_edge(self, edge: str, point: Point) -> int:
        """Negative beyond it."""
        limits, (x, y) = self.data, point
        return {
            "north": limits["north"] - y,
            "east": limits["east"] - x,
            "south": y - limits["south"],
            "west": x - limits["west"],
        }[edge]

    def hazard_at(self, point: Point) -> str | None:
        return next((area.name for area in self.hazards if area.contains(point)), None)

    def land_between(self, start: Point, end: Point) -> bool:
        """FIR-2, A6: land hides and masks; shoals do neither."""
        return _touches(self.land, start, end)

    def open_water(self, centre: Point, radius: int) -> bool:
        """True only if there is no land, shoal or edge within this distance. It errs towards False."""
        corners = (centre[0] - radius, centre[1] - radius), (centre[0] + radius, centre[1] + radius)
        return self.holds(corners[0]) and self.holds(corners[1]) and not _near(self.hazards, *corners)

    def passage(self, start: Point, end: Point) -> Passage:
        """A15: the whole track is tested, not only its end."""
        edge = None
        if not self.holds(end):
            share, edge = min(self._exits(start, end))
            end = _along(start, end, share)
        strikes = [
            (share, area.name) for area in _near(self.hazards, start, end) for share in area.crossings(start, end)
        ]
        if not strikes:
            return Passage(end, off_edge=edge)
        share, name = min(strikes)
        return Passage(self._short_of(start, end, share), aground_on=name)

    def edge_between(self, start: Point, end: Point) -> str:
        """The edge by which a straight line leaves the map, on its way to a point that is off it."""
        return min(self._exits(start, end))[1]

    def _exits(self, start: Point, end: Point) -> Iterator[tuple[Fraction, str]]:
        for edge, axis, limit, outward in (
            ("west", 0, self.data["west"], -1),
            ("east", 0, self.data["east"], 1),
            ("south", 1, self.data["south"], -1),
            ("north", 1, self.data["north"], 1),
        ):
            if (end[axis] - limit) * outward > 0:
                yield Fraction(limit - start[axis], end[axis] - start[axis]), edge

    def _short_of(self, start: Point, end: Point, share: Fraction) -> Point:
        """A point just outside the outline, from which a grounded ship can still see and be seen."""
        step = Fraction(1, distance(start, end))
        while (share := share - step) > 0:
            stop = _along(start, end, share)
            if not _touches(self.hazards, start, stop):
                return stop
            step *= 2
        return start


def _near(areas: list[Area], start: Point, end: Point) -> list[Area]:
    """Those whose boxes overlap the box with these two corners. No other can touch a line between them."""
    (ax, ay), (bx, by) = start, end
    near = []
    for area in areas:
        west, east, south, north = area.box
        if not ((ax < west > bx) or (ax > east < bx) or (ay < south > by) or (ay > north < by)):
            near.append(area)
    return near


def _touches(areas: list[Area], start: Point, end: Point) -> bool:
    near = _near(areas, start, end)
    return bool(near) and any(True for area in near for _ in area.crossings(start, end))


def _along(start: Point, end: Point, share: Fraction) -> Point:
    top, bottom = share.numerator, share.denominator
    return (
        start[0] + rounded((end[0] - start[0]) * top, bottom),
        start[1] + rounded((end[1] - start[1]) * top, bottom),
    )
