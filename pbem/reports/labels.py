"""Placing names on a drawing so that none covers another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

LETTER_WIDTH = 0.62
"""Of the font's size: enough for the widest of the usual sans-serif faces."""
_GAPS = (13, 26, 44, 66, 92, 125)
_DIRECTIONS = (0, 180, 270, 90, 330, 30, 210, 150, 300, 60, 240, 120)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: tuple[float, float], half_width: float, half_height: float) -> "Box":
        x, y = centre
        return cls(x - half_width, y - half_height, x + half_width, y + half_height)

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    x: float
    y: float
    """The middle of the text."""
    leader: tuple[float, float] | None = None
    """Where a line from the named thing should end, if the label had to stand off."""


class Labeller:
    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._taken: list[Box] = []

    def reserve(self, box: Box) -> None:
        self._taken.append(box)

    def upon(self, centre: tuple[float, float], text: str, size: int) -> Label | None:
        return Label(text, *centre) if self._claim(Box.around(centre, *_half_size(text, size))) else None

    def beside(self, spot: tuple[float, float], text: str, size: int) -> Label | None:
        """As near to the spot as there is room; None if there is none."""
        half_width, half_height = _half_size(text, size)
        for gap in _GAPS:
            for angle in map(math.radians, _DIRECTIONS):
                dx, dy = round(math.cos(angle), 2), round(math.sin(angle), 2)
                tip = (round(spot[0] + dx * gap, 1), round(spot[1] + dy * gap, 1))
                x = round(tip[0] + (math.copysign(half_width, dx) if dx else 0), 1)
                y = round(tip[1] + dy * half_height, 1)
                if self._claim(Box.around((x, y), half_width, half_height)):
                    return Label(text, x, y, tip if gap > _GAPS[0] else None)
        return None

    def _claim(self, box: Box) -> bool:
        inside = box.left >= 0 and box.top >= 0 and box.right <= self._width and box.bottom <= self._height
        if not inside or any(map(box.overlaps, self._taken)):
            return False
        self.reserve(box)
        return True


def _half_size(text: str, size: int) -> tuple[float, float]:
    return len(text) * size * LETTER_WIDTH / 2, size * 0.6
