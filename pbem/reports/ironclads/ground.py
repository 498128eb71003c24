"""What lies under the ships on a chart: the sea, land, shoals and grid, in the drawing's own units."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pbem.reports.labels import Box, Labeller
from pbem.rules.ironclads.chart import AreaData, ends_of
from pbem.rules.ironclads.compass import CABLE, Point
from pbem.rules.ironclads.view import Picture

WIDTH = 600


class Frame:
    """A rectangle of sea, scaled to the drawing."""

    def __init__(self, west: float, east: float, south: float, north: float) -> None:
        self.west, self.east, self.south, self.north = west, east, south, north
        self.scale = WIDTH / (east - west)
        self.height = round((north - south) * self.scale)

    @classmethod
    def around(
        cls, points: Sequence[Sequence[int]], least: float, margin: float, shape: tuple[float, float]
    ) -> "Frame":
        """`shape` is the least and the greatest height, as shares of the width."""
        xs, ys = [point[0] for point in points], [point[1] for point in points]
        width, height = (max(xs) - min(xs)) * margin, (max(ys) - min(ys)) * margin
        width = max(width, least, height / shape[1])
        height = max(height, width * shape[0])
        x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
        return cls(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    def spot(self, point: Sequence[float]) -> Point:
        return round((point[0] - self.west) * self.scale), round((self.north - point[1]) * self.scale)

    def path(self, points: Iterable[Sequence[float]]) -> str:
        return "M" + " ".join(f"{x} {y}" for x, y in map(self.spot, points))

    def shows(self, point: Sequence[int], inset: int = 0) -> bool:
        x, y = self.spot(point)
        return inset <= x <= WIDTH - inset and inset <= y <= self.height - inset

    def labeller(self) -> Labeller:
        """With room kept for the grid's numbers, the compass and the scale."""
        labeller = Labeller(WIDTH - 2, self.height - 2)
        labeller.reserve(Box(0, 0, WIDTH, 22))
        labeller.reserve(Box(0, 0, 42, self.height))
        labeller.reserve(Box(WIDTH - 62, 0, WIDTH, 92))
        labeller.reserve(Box(WIDTH - 170, self.height - 42, WIDTH, self.height))
        return labeller


class Ground(NamedTuple):
    width: int
    height: int
    sea: str
    land: list[str]
    shoals: list[str]
    ways_out: list[str]
    """The edges by which a side aims to escape, if they show."""
    meridians: list[tuple[int, int]]
    parallels: list[tuple[int, int]]
    step: tuple[int, int]
    """One square of the grid: its length as drawn, and in cables."""


def ground(picture: Picture, frame: Frame) -> Ground:
    def outlines(areas: list[AreaData]) -> list[str]:
        return [f"{frame.path(area['points'])}z" for area in areas if part_shown(frame, area["points"])]

    ways_out = [ends_of(picture.view["map"], side["escape"]) for side in picture.view["sides"] if side["escape"]]
    sizes = (size * 10**power for power in range(7) for size in (1, 2, 5))
    step = next(size for size in sizes if size * CABLE * frame.scale >= 60)
    return Ground(
        width=WIDTH,
        height=frame.height,
        sea=f"{frame.path(corners(picture))}z",
        land=outlines(picture.view["map"]["land"]),
        shoals=outlines(picture.view["map"]["shoals"]),
        ways_out=[frame.path(edge) for edge in ways_out if part_shown(frame, edge)],
        meridians=[(frame.spot((x * CABLE, 0))[0], x) for x in _multiples(frame.west, frame.east, step)],
        parallels=[(frame.spot((0, y * CABLE))[1], y) for y in _multiples(frame.south, frame.north, step)],
        step=(round(step * CABLE * frame.scale), step),
    )


def corners(picture: Picture) -> list[Point]:
    """In order round the map."""
    return [*ends_of(picture.view["map"], "south"), *reversed(ends_of(picture.view["map"], "north"))]


def whole_map_frame(picture: Picture) -> Frame:
    return Frame.around(corners(picture), CABLE, 1.19, (0.6, 1.1))


def part_shown(frame: Frame, points: Sequence[Sequence[int]]) -> tuple[float, float, float, float] | None:
    xs, ys = zip(*points, strict=True)
    west, east = max(min(xs), frame.west), min(max(xs), frame.east)
    south, north = max(min(ys), frame.south), min(max(ys), frame.north)
    return (west, east, south, north) if west <= east and south <= north else None


def _multiples(low: float, high: float, step: int) -> range:
    return range((int(low // (step * CABLE)) + 1) * step, int(high // CABLE) + 1, step)
