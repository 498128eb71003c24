"""The chart, worked out as shapes in the drawing's own units, for `chart.svg` to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.reports.ironclads.phrases import say
from pbem.reports.labels import LETTER_WIDTH, Box, Label, Labeller
from pbem.rules.ironclads.chart import Area, AreaData
from pbem.rules.ironclads.compass import CABLE, POINTS, Point
from pbem.rules.ironclads.view import Picture

WIDTH = 600
SHIP_FONT = 18
PLACE_FONT = 15
SHIP_RADIUS = 11
NARROWEST = 44 * CABLE
"""A close-up still shows a turn's run around the ships."""

Spot = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Marker:
    name: str
    at: Spot
    degrees: float
    own: bool
    state: str
    """`seen`, `allied`, `lost` or `sunk`."""


@dataclass(frozen=True, slots=True)
class Line:
    points: str
    own: bool


class Frame:
    """A rectangle of sea, scaled to the drawing."""

    def __init__(self, west: float, east: float, south: float, north: float) -> None:
        self.west, self.east, self.south, self.north = west, east, south, north
        self.scale = WIDTH / (east - west)
        self.height = round((north - south) * self.scale)

    @classmethod
    def around(cls, points: Sequence[Sequence[int]], least: float, margin: float) -> "Frame":
        xs, ys = [point[0] for point in points], [point[1] for point in points]
        width, height = (max(xs) - min(xs)) * margin, (max(ys) - min(ys)) * margin
        width = max(width, least, height / 1.1)
        height = max(height, width * 0.7)
        x, y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
        return cls(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    def spot(self, point: Sequence[float]) -> Spot:
        return round((point[0] - self.west) * self.scale, 1), round((self.north - point[1]) * self.scale, 1)

    def path(self, points: Sequence[Sequence[int]]) -> str:
        return " ".join("{:g},{:g}".format(*self.spot(point)) for point in points)


@dataclass(frozen=True, slots=True)
class Plot:
    width: int
    height: int
    sea: str
    land: list[str]
    shoals: list[str]
    meridians: list[tuple[float, int]]
    parallels: list[tuple[float, int]]
    step: tuple[float, int]
    """One square of the grid: its length as drawn, and in cables."""
    eyes: list[Spot]
    sight: float | None
    tracks: list[Line]
    shots: list[Line]
    markers: list[Marker]
    names: list[tuple[Label, Marker]]
    places: list[Label]


def close_up(picture: Picture) -> Plot:
    points = [at for _, at, *_ in _shown(picture)]
    points += [point for event in picture.view["events"] for point in event.get("track", ())]
    return _plot(picture, Frame.around(points or [picture.chart.centre], NARROWEST, 1.45), named=True)


def whole_map(picture: Picture) -> Plot:
    return _plot(picture, Frame.around(_corners(picture), CABLE, 1.04), named=False)


def _plot(picture: Picture, frame: Frame, *, named: bool) -> Plot:
    view, events = picture.view, picture.view["events"]
    ours = {ship.name for ship in picture.fleet}
    markers = [
        Marker(name, frame.spot(at), heading * 360 / POINTS, own, state)
        for name, at, heading, own, state in _shown(picture)
    ]
    step = next(
        size * 10**power for power in range(7) for size in (1, 2, 5) if size * 10**power * CABLE * frame.scale >= 60
    )
    labeller = Labeller(WIDTH, frame.height)
    # The grid's numbers, the scale and the north point keep their corners.
    for box in ((0, 0, WIDTH, 18), (0, 0, 30, frame.height), (WIDTH - 40, 0, WIDTH, 70)):
        labeller.reserve(Box(*box))
    labeller.reserve(Box(WIDTH - 170, frame.height - 40, WIDTH, frame.height))
    for marker in markers:
        labeller.reserve(Box.around(marker.at, SHIP_RADIUS, SHIP_RADIUS))
    names = [(labeller.beside(each.at, each.name, SHIP_FONT), each) for each in markers] if named else []
    areas = view["map"]["land"] + view["map"]["shoals"]
    return Plot(
        width=WIDTH,
        height=frame.height,
        sea=frame.path(_corners(picture)),
        land=[frame.path(area["points"]) for area in view["map"]["land"]],
        shoals=[frame.path(area["points"]) for area in view["map"]["shoals"]],
        meridians=[(frame.spot((x * CABLE, 0))[0], x) for x in _multiples(frame.west, frame.east, step)],
        parallels=[(frame.spot((0, y * CABLE))[1], y) for y in _multiples(frame.south, frame.north, step)],
        step=(round(step * CABLE * frame.scale, 1), step),
        eyes=[frame.spot(ship.at) for ship in picture.fleet if ship.on_map],
        sight=round(view["visibility"] * frame.scale, 1) if view["options"]["fog"] == "on" else None,
        tracks=[Line(frame.path(each["track"]), each["ship"] in ours) for each in events if each["code"] == "move"],
        shots=[Line(frame.path(line), name in ours) for name, line in _lines_of_fire(picture)] if named else [],
        markers=markers,
        names=[(label, marker) for label, marker in names if label],
        places=[label for area in areas if (label := _name_area(picture, frame, labeller, area))],
    )


def _shown(picture: Picture) -> list[tuple[str, Point, int, bool, str]]:
    """Name, position, heading, whether she is ours, and state. A wreck shows only in the turn she sank."""
    just_gone = {event["ship"] for event in picture.view["events"] if event["code"] in ("sunk", "withdrawn", "escaped")}
    afloat = {True: "seen", False: "allied"}
    shown = [
        (
            ship.name,
            ship.at,
            ship.heading,
            True,
            "sunk" if ship.status == "sunk" else afloat[ship.seat == picture.view["seat"]],
        )
        for ship in picture.fleet
        if ship.on_map or ship.name in just_gone
    ]
    for each in picture.contacts.values():
        if each.in_sight or each.name in just_gone:
            shown.append((each.name, each.at, each.heading, False, "sunk" if each.status == "sunk" else "seen"))
        elif each.status in ("afloat", "aground"):
            shown.append(
                (say("contact", "label", ship=each.name, turn=each.seen[0]), each.at, each.heading, False, "lost")
            )
    return shown


def _lines_of_fire(picture: Picture) -> list[tuple[str, list[Sequence[int]]]]:
    """Each ship's last salvo, between where she and her target then were."""
    events = picture.view["events"]
    where: dict[str, Sequence[int]] = {each.name: each.at for each in picture.fleet}
    where |= {each.name: each.at for each in picture.contacts.values()}
    lines: dict[str, list[Sequence[int]]] = {}
    for event in reversed(events):
        if event["code"] == "fire":
            lines.setdefault(event["ship"], [where[event["ship"]], where[event["target"]]])
        elif event["code"] == "move":
            where[event["ship"]] = event["track"][0]
        elif event["code"] == "lost":
            where[event["ship"]] = event["at"]
    return list(lines.items())


def _name_area(picture: Picture, frame: Frame, labeller: Labeller, data: AreaData) -> Label | None:
    """On the middle of the part that shows, if the name fits there."""
    area, land = Area(data), [each.name for each in picture.chart.land]
    west, east, south, north = area.box
    xs = (max(west, frame.west), min(east, frame.east))
    ys = (max(south, frame.south), min(north, frame.north))
    if xs[0] >= xs[1] or ys[0] >= ys[1]:
        return None
    shares = [(x / 8, y / 8) for x in range(1, 8) for y in range(1, 8)]
    half = int(len(area.name) * PLACE_FONT * LETTER_WIDTH / 2 / frame.scale)
    for across, up in sorted(shares, key=lambda share: abs(share[0] - 0.5) + abs(share[1] - 0.5)):
        x, y = int(xs[0] + (xs[1] - xs[0]) * across), int(ys[0] + (ys[1] - ys[0]) * up)
        under = [picture.chart.hazard_at((x + offset, y)) for offset in (0, -half, half)]
        off_other_land = all(name == area.name or name not in land for name in under)
        if (
            under[0] == area.name
            and off_other_land
            and (label := labeller.upon(frame.spot((x, y)), area.name, PLACE_FONT))
        ):
            return label
    return None


def _corners(picture: Picture) -> list[Point]:
    edges = picture.view["map"]
    west, east, south, north = edges["west"], edges["east"], edges["south"], edges["north"]
    return [(west, south), (east, south), (east, north), (west, north)]


def _multiples(low: float, high: float, step: int) -> range:
    return range((int(low // (step * CABLE)) + 1) * step, int(high // CABLE) + 1, step)
