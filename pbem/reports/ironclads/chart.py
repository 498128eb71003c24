"""The charts of the turn's end, worked out as shapes for `chart.svg` to draw."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import dist
from typing import NamedTuple

from pbem.reports.ironclads.ground import Frame, Ground, corners, ground, whole_map_frame
from pbem.reports.ironclads.phrases import say
from pbem.reports.ironclads.place_names import coastline, place_names
from pbem.reports.ironclads.survey import Survey
from pbem.reports.ironclads.timeline import Fix, Timeline
from pbem.reports.labels import Box, Label, Labeller
from pbem.rules.ironclads.compass import CABLE, POINTS, Point
from pbem.rules.ironclads.ship import Ship

SHIP_FONT = 21
SHIP_RADIUS = 12
NARROWEST = 16 * CABLE
CROWD = 4
LONGEST_NAME = 20
MOST_NAMES = 40
"""No chart has room for more."""

Track = tuple[str, list[Sequence[int]]]


class Marker(NamedTuple):
    name: str
    at: Point
    degrees: int
    own: bool
    state: str
    """As a `Fix` has it, or `allied`."""
    crippled: bool = False

    @property
    def box(self) -> Box:
        return Box.around(self.at, SHIP_RADIUS, SHIP_RADIUS)


class Stroke(NamedTuple):
    path: str
    own: bool
    kind: str
    """`track` or `shot`; in the playback, `hit`, `miss` or `ram`."""


class Plot(NamedTuple):
    ground: Ground
    eyes: list[Point]
    sight: int | None
    """How far each eye sees; None if all that is drawn is within that."""
    lines: list[Stroke]
    markers: list[Marker]
    names: list[tuple[Label, Marker]]
    places: list[Label]


def action_frame(survey: Survey, timeline: Timeline) -> Frame:
    """Around every ship and track of the turn."""
    points = [fix.at for fix in (*timeline.start.values(), *timeline.end.values())]
    points += [fix.at for move in timeline.moves for fix in move.changes.values()]
    # A knot is a cable in a turn: the next turn's run shows too, whichever way it goes.
    least = NARROWEST + 2 * CABLE * max((ship.speed for ship in survey.fleet if ship.on_map), default=0)
    ships = len(timeline.end)  # a crowd needs more room for its names
    shape = (0.85, 1.1) if ships > 8 else (0.7, 1.1) if ships > 4 else (0.5, 0.6)
    return Frame.around(points or corners(survey), least, 1.34, shape)


def close_up(survey: Survey, timeline: Timeline, frame: Frame) -> Plot:
    return _plot(survey, timeline, frame, named=True)


def whole_map(survey: Survey, timeline: Timeline) -> Plot:
    return _plot(survey, timeline, whole_map_frame(survey), named=False)


def melee(survey: Survey, timeline: Timeline, wider: Frame) -> Plot | None:
    """The thickest of the fight, if the wider chart draws enemies in a crowd, or on top of each other."""
    reach = 3 * SHIP_RADIUS / wider.scale
    squares: dict[tuple[float, float], list[str]] = defaultdict(list)
    for name, fix in timeline.end.items():
        # Each ship is in four overlapping squares, so that none is parted from a close neighbour by an edge.
        for across, up in product((0, 1), repeat=2):
            squares[fix.at[0] // reach + across, fix.at[1] // reach + up].append(name)
    for names in sorted(squares.values(), key=len, reverse=True):
        ours = [timeline.end[name].at for name in names if name in survey.ours]
        theirs = [timeline.end[name].at for name in names if name not in survey.ours]
        crowded = ours and theirs and len(names) >= CROWD
        if crowded or any(dist(one, other) < reach / 2 for one in ours for other in theirs):
            frame = Frame.around(ours + theirs, 2 * reach, 1.6, (0.6, 0.6))
            return _plot(survey, timeline, frame, named=True)
    return None


def marker(survey: Survey, frame: Frame, name: str, fix: Fix, *, crippled: bool = False) -> Marker:
    ship, own = survey.known[name], name in survey.ours
    allied = own and fix.state == "seen" and isinstance(ship, Ship) and ship.seat != survey.view["seat"]
    degrees = round(fix.heading % POINTS * 360 / POINTS)
    return Marker(name, frame.spot(fix.at), degrees, own, "allied" if allied else fix.state, crippled)


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}…"


def name_markers(
    labeller: Labeller, named: Iterable[tuple[str, Marker]], passes: int = 1
) -> list[tuple[Label, Marker]]:
    wanted = list(named)
    labels = labeller.beside_each([(each.at, text) for text, each in wanted], SHIP_FONT, passes)
    return [(label, each) for label, (_, each) in zip(labels, wanted, strict=True) if label]


def crowded_first(markers: list[Marker]) -> list[Marker]:
    """Those in a crowd have the fewest places for a name. In too great a crowd, those at its edge are named."""
    squares = Counter((each.at[0] // 80, each.at[1] // 80) for each in markers)
    by_crowd = sorted(markers, key=lambda each: squares[each.at[0] // 80, each.at[1] // 80])
    return by_crowd[:MOST_NAMES][::-1]


def _plot(survey: Survey, timeline: Timeline, frame: Frame, *, named: bool) -> Plot:
    markers = [
        marker(survey, frame, name, fix, crippled=name in survey.crippled)
        for name, fix in timeline.end.items()
        if frame.shows(fix.at, 3 * SHIP_RADIUS if named else 0)
    ]
    labeller = frame.labeller()
    for each in markers:
        labeller.reserve(each.box)
    tracks = _tracks(timeline)
    labeller.avoid(leg for _, points in tracks for leg in pairwise(map(frame.spot, points)))
    labeller.avoid(coastline(survey, frame))
    names = name_markers(labeller, ((_name(survey, each), each) for each in crowded_first(markers) if named), 3)
    eyes = [ship.at for ship in survey.fleet if ship.on_map]
    hazy = survey.view["options"]["fog"] == "on" and not _all_in_sight(frame, eyes, survey.view["visibility"])
    return Plot(
        ground=ground(survey, frame),
        eyes=[frame.spot(eye) for eye in eyes],
        sight=round(survey.view["visibility"] * frame.scale) if hazy and eyes else None,
        lines=[*(_lines_of_fire(survey, timeline, frame) if named else ()), *_by_side(survey, frame, tracks)],
        markers=markers,
        names=names,
        places=place_names(survey, frame, labeller),
    )


def _name(survey: Survey, ship: Marker) -> str:
    if ship.state == "lost":
        return say("contact", "label", ship=shortened(ship.name), turn=survey.contacts[ship.name].seen[0])
    return shortened(ship.name)


def _all_in_sight(frame: Frame, eyes: list[Point], visibility: int) -> bool:
    far = [(x, y) for x in (frame.west, frame.east) for y in (frame.south, frame.north)]
    return any(all(dist(eye, corner) <= visibility for corner in far) for eye in eyes)


def _tracks(timeline: Timeline) -> list[Track]:
    """A ship's runs are joined, unless she moved unseen between them."""
    strokes: dict[str, list[list[Sequence[int]]]] = defaultdict(list)
    for move in timeline.moves:
        if move.run:
            hers = strokes[move.ship]
            if not hers or hers[-1][-1] != move.run[0]:
                hers.append([move.run[0]])
            hers[-1].append(move.run[-1])
    return [(name, points) for name, hers in strokes.items() for points in hers]


def _by_side(survey: Survey, frame: Frame, tracks: list[Track]) -> list[Stroke]:
    paths: dict[bool, list[str]] = defaultdict(list)
    for name, points in tracks:
        paths[name in survey.ours].append(frame.path(points))
    return [Stroke("".join(each), own, "track") for own, each in paths.items()]


def _lines_of_fire(survey: Survey, timeline: Timeline, frame: Frame) -> list[Stroke]:
    """Each ship's last fire, at the target that she hit most, between where the two then were."""
    last = {
        move.ship: max(move.attacks.values(), key=lambda each: each.hits) for move in timeline.moves if move.attacks
    }
    paths: dict[bool, str] = defaultdict(str)
    for name, attack in last.items():
        paths[name in survey.ours] += frame.path((attack.start, attack.end))
    return [Stroke(path, own, "shot") for own, path in paths.items()]
