"""Mercator's projection, which makes room for the narrow seas of the north."""

import math

WEST, EAST, SOUTH, NORTH = -80, 52, -10, 75
WIDTH = 1200

_SCALE = WIDTH / (EAST - WEST)


def _stretched(latitude: float) -> float:
    return math.degrees(math.asinh(math.tan(math.radians(latitude))))


def project(longitude: float, latitude: float) -> tuple[float, float]:
    return (longitude - WEST) * _SCALE, (_stretched(NORTH) - _stretched(latitude)) * _SCALE


HEIGHT = round(project(WEST, SOUTH)[1])
