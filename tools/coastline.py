"""Draws the coast of the Atlantic chart from Natural Earth's public-domain land outlines.

    pip install shapely
    python tools/coastline.py land-50m.json > templates/war-at-sea/coast.svg

`land-50m.json` is TopoJSON, from the npm package `world-atlas`.
"""

import json
import sys
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from shapely import Geometry, LinearRing, Polygon, box, get_parts, make_valid

from pbem.reports.war_at_sea.projection import HEIGHT, WIDTH, project

Line = list[tuple[float, float]]
"""Longitudes and latitudes."""

TOLERANCE = 0.9
SMALLEST_ISLAND = 12
MALTA = (14.4, 35.9)


def arcs_of(topology: dict[str, Any]) -> Iterator[Line]:
    (scale_x, scale_y), (shift_x, shift_y) = topology["transform"]["scale"], topology["transform"]["translate"]
    for arc in topology["arcs"]:
        steps = accumulate(arc, lambda at, step: (at[0] + step[0], at[1] + step[1]))
        yield [(x * scale_x + shift_x, y * scale_y + shift_y) for x, y in steps]


def unwrapped(ring: Line) -> Line:
    """A ring that crosses 180 degrees, made continuous, with its Atlantic part kept where it is."""
    points = [ring[0]]
    for longitude, latitude in ring[1:]:
        points.append((longitude + 360 * round((points[-1][0] - longitude) / 360), latitude))
    shift = 360 if min(longitude for longitude, _ in points) < -200 else 0
    return [(longitude + shift, max(-80, min(84, latitude))) for longitude, latitude in points]


def land(topology: dict[str, Any]) -> Iterator[Geometry]:
    arcs = list(arcs_of(topology))
    for geometry in topology["objects"]["land"]["geometries"]:
        for rings in geometry["arcs"]:
            outlines = [[at for arc in ring for at in (arcs[arc] if arc >= 0 else arcs[~arc][::-1])] for ring in rings]
            shell, *holes = ([project(*at) for at in unwrapped(outline)] for outline in outlines)
            yield from get_parts(make_valid(Polygon(shell, holes)).intersection(box(-9, -9, WIDTH + 9, HEIGHT + 9)))


def path_of(ring: LinearRing) -> str:
    points = [(round(x), round(y)) for x, y in ring.coords]
    steps = [f"{bx - ax} {by - ay}" for (ax, ay), (bx, by) in pairwise(points) if (ax, ay) != (bx, by)]
    return f"M{points[0][0]} {points[0][1]}l{' '.join(steps)}z".replace(" -", "-")


def main() -> None:
    malta = Polygon([project(MALTA[0] + x, MALTA[1] + y) for x, y in ((-1, 0), (0, 0.3), (1, 0), (0, -0.3))])
    paths = []
    for part in land(json.loads(Path(sys.argv[1]).read_bytes())):
        if isinstance(part, Polygon) and (part.area >= SMALLEST_ISLAND or part.intersects(malta)):
            shape = part.simplify(TOLERANCE)
            paths += [path_of(ring) for ring in (shape.exterior, *shape.interiors)]
    print("{# Made with Natural Earth, which is in the public domain, by tools/coastline.py. #}")
    print('<path class="land coast" d="' + "\n".join(paths) + '"/>')


if __name__ == "__main__":
    main()
