"""Placing names on a drawing so that none covers another."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from unicodedata import east_asian_width

LETTER_WIDTH = 0.62
"""Of the font's size: enough for the widest of the usual sans-serif faces."""
_BROAD = frozenset("mwMW@%ЖШЩЮМФжшщюмф")
_GAPS = (19, 31, 46, 68, 94, 125, 160)
_DIRECTIONS = [
    (round(math.cos(math.radians(angle)), 2), round(math.sin(math.radians(angle)), 2))
    for angle in (0, 180, 330, 30, 210, 150, 270, 90, 300, 60, 240, 120)
]
_PLACES = [(gap, round(x * gap), round(y * gap), (x > 0) - (x < 0), y) for gap in _GAPS for x, y in _DIRECTIONS]
"""The gap; where a leader would end; and how far the text's middle lies beyond that, in halves of its size."""
_MOST_TRIES = 12
_LISTED = 32
_FAULT = 80
"""The length of leader that is as bad as crossing one thing."""
_COVERING = 45
"""And as bad as a label that lies on a line."""
_MISLEADING = 60
"""And as one that seems to name something else."""
_TOUCH = 7
_SQUARE = 100
_LEADER_STEP = 12

Spot = tuple[float, float]
Segment = tuple[Spot, Spot]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Spot, half_width: float, half_height: float) -> "Box":
        x, y = centre
        return cls(x - half_width, y - half_height, x + half_width, y + half_height)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def is_crossed(self, segments: Iterable[Segment]) -> bool:
        left, top, right, bottom = self
        for (ax, ay), (bx, by) in segments:
            if (
                (ax > left or bx > left)
                and (ax < right or bx < right)
                and (ay > top or by > top)
                and (ay < bottom or by < bottom)
            ):
                sides = {(bx - ax) * (y - ay) > (by - ay) * (x - ax) for x in (left, right) for y in (top, bottom)}
                if len(sides) == 2:
                    return True
        return False


class Label(NamedTuple):
    text: str
    x: float
    y: float
    """The middle of the text."""
    leader: Spot | None = None
    """Where a line from the named thing should end, if the label had to stand off or has other things beside it."""
    anchor: tuple[str, int] | None = None
    """A `text-anchor` and its x. Drawn by these, the text hugs the named thing in any face or smaller size."""
    awkwardness: int = 0
    """0 at the best. It grows with the length of the leader, and with what that crosses."""


class _Grid:
    """Boxes by the squares that they touch, so that a search costs the same however many there are.

    A few are quicker to search one by one, so the first are only listed.
    """

    def __init__(self) -> None:
        self._listed: list[Box] = []
        self._squares: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def add(self, box: Box) -> None:
        if len(self._listed) < _LISTED:
            self._listed.append(box)
        else:
            for square in _squares(box):
                self._squares[square].append(box)

    def remove(self, box: Box) -> None:
        if box in self._listed:
            self._listed.remove(box)
        else:
            for square in _squares(box):
                self._squares[square].remove(box)

    def near(self, box: Box, most: int = 1) -> list[Box]:
        """Up to so many of those that it overlaps."""
        left, top, right, bottom = box
        found: list[Box] = []
        others: Iterable[Box] = self._listed
        if self._squares:
            others = chain(others, *(self._squares.get(square, ()) for square in _squares(box)))
        for other in others:
            if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom and other not in found:
                found.append(other)
                if len(found) == most:
                    break
        return found


class Labeller:
    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._reserved = _Grid()
        self._texts = _Grid()
        self._leaders = _Grid()
        self._lines: list[Segment] = []

    def avoid(self, segments: Iterable[Segment]) -> None:
        """Labels keep off these lines where there is room nearby."""
        self._lines += segments

    def reserve(self, box: Box) -> None:
        self._reserved.add(box)

    def release(self, box: Box) -> None:
        self._reserved.remove(box)

    def upon(self, centre: Spot, text: str, size: int, leader: Spot | None = None) -> Label | None:
        """Just there or not at all. A leader runs straight up or down."""
        box = text_box(centre, text, size)
        if leader and self._texts.near(Box(centre[0], min(centre[1], leader[1]), centre[0], max(centre[1], leader[1]))):
            return None
        if not self._is_inside(box) or self._reserved.near(box) or self._texts.near(box) or self._leaders.near(box):
            return None
        if box.is_crossed(self._lines):
            return None
        self._texts.add(box)
        return Label(text, *centre, leader)

    def beside(self, spot: Spot, text: str, size: int) -> Label | None:
        """As near to the spot as there is room, and if possible with no leader through anything; or else None."""
        best: tuple[int, Box, Spot, int] | None = None
        for tried, (box, tip, gap) in enumerate(self._free_places(spot, text, size)):
            dots = _along(spot, tip, gap)
            faults = 3 * bool(self._leaders.near(box) or any(map(self._texts.near, dots)))
            faults += any(map(self._reserved.near, dots))
            cost = gap - _GAPS[0] + faults * _FAULT + _COVERING * box.is_crossed(self._lines)
            if best is None or cost < best[0]:
                cost += _MISLEADING * self._touches_another(box, spot)
            if best is None or cost < best[0]:
                best = cost, box, tip, gap
            if best[0] <= gap - _GAPS[0] or tried == _MOST_TRIES:
                break
        if best is None:
            return None
        cost, box, tip, gap = best
        self._texts.add(box)
        for dot in _along(spot, tip, gap):
            self._leaders.add(dot)
        side = "middle" if tip[0] == spot[0] else "start" if tip[0] > spot[0] else "end"
        x, y = round((box.left + box.right) / 2, 1), round((box.top + box.bottom) / 2, 1)
        ambiguous = gap > _GAPS[0] or len(self._reserved.near(box.grown(_GAPS[0]), 2)) > 1
        return Label(text, x, y, tip if ambiguous else None, (side, round(tip[0])), cost)

    def beside_each(self, named: Sequence[tuple[Spot, str]], size: int, passes: int) -> list[Label | None]:
        """In place of all earlier labels. Those that fare badly go first in a new pass, and the best pass stands."""
        order, tries = list(range(len(named))), []
        for _ in range(passes):
            self._texts, self._leaders = _Grid(), _Grid()
            labels = {index: self.beside(*named[index], size) for index in order}
            costs = {index: label.awkwardness if label else 10 * _FAULT for index, label in labels.items()}
            tries.append((sum(costs.values()), labels, self._texts, self._leaders))
            if max(costs.values(), default=0) < _FAULT:
                break
            order.sort(key=lambda index: -costs[index])
        _, labels, self._texts, self._leaders = min(tries, key=lambda each: each[0])
        return [labels[index] for index in range(len(named))]

    def _free_places(self, spot: Spot, text: str, size: int) -> Iterator[tuple[Box, Spot, int]]:
        half_width, half_height = _half_size(text, size)
        taken: list[Box] = []
        for gap, dx, dy, across, down in _PLACES:
            x, y = spot[0] + dx, spot[1] + dy
            left, top = x + (across - 1) * half_width, y + (down - 1) * half_height
            right, bottom = left + 2 * half_width, top + 2 * half_height
            # What barred one place mostly bars the next, and is quicker to try than the grids.
            for other in taken:
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    break
            else:
                if self._is_inside(box := Box(left, top, right, bottom)):
                    if barring := self._texts.near(box) or self._reserved.near(box):
                        taken.append(barring[0])
                    else:
                        yield box, (x, y), gap

    def _touches_another(self, box: Box, spot: Spot) -> bool:
        named = Box.around(spot, 0, 0)
        return not all(each.overlaps(named) for each in self._reserved.near(box.grown(_TOUCH), 3))

    def _is_inside(self, box: Box) -> bool:
        return box.left >= 0 and box.top >= 0 and box.right <= self._width and box.bottom <= self._height


def text_box(centre: Spot, text: str, size: int) -> Box:
    return Box.around(centre, *_half_size(text, size))


def _squares(box: Box) -> list[tuple[int, int]]:
    rows = range(int(box.top // _SQUARE), int(box.bottom // _SQUARE) + 1)
    return [(x, y) for x in range(int(box.left // _SQUARE), int(box.right // _SQUARE) + 1) for y in rows]


def _along(spot: Spot, tip: Spot, gap: int) -> list[Box]:
    """Dots on a leader, clear of the named thing."""
    shares = (length / gap for length in range(_GAPS[0] + _LEADER_STEP // 2, gap, _LEADER_STEP))
    return [Box.around((spot[0] + (tip[0] - spot[0]) * t, spot[1] + (tip[1] - spot[1]) * t), 1, 1) for t in shares]


@lru_cache(maxsize=1024)
def _half_size(text: str, size: int) -> tuple[float, float]:
    ems = sum(
        1.05 if letter in _BROAD or east_asian_width(letter) in "WF" else 0.76 if letter.isupper() else LETTER_WIDTH
        for letter in text
    )
    return ems * size / 2, size * 0.6
