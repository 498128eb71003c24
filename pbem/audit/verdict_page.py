"""Verdicts as one self-contained page, with each side's luck plotted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.audit import wording
from pbem.audit.luck import FACES, Luck
from pbem.audit.verdict import Verdict
from pbem.reports.rendering import render

USUAL = 1.96
"""Fair dice stay within so many standard deviations 19 times in 20."""


@dataclass(frozen=True, slots=True)
class LuckPoint:
    """After a turn: the hits so far less those expected, and how far either way that usually strays."""

    turn: int
    surplus: float
    usual: float


@dataclass(frozen=True, slots=True)
class LuckPlot:
    name: str
    luck: Luck
    faces: list[int]
    faces_remark: str
    hits_remark: str
    points: list[LuckPoint]


def verdict_page(
    verdicts: Sequence[tuple[str, Verdict]], template: str = "audit/page.html", /, **values: object
) -> str:
    """Each verdict comes with the name of its file. Another template extends the usual one."""
    shown = []
    for name, verdict in verdicts:
        sides = [] if verdict.failure else sorted(verdict.luck.items())
        plots = [_plot(verdict.side_names.get(side, side), luck, verdict.turn or 0) for side, luck in sides]
        reach = max((max(abs(point.surplus), point.usual) for plot in plots for point in plot.points), default=0)
        shown.append(
            {
                "name": name,
                "verdict": verdict,
                "headline": wording.headline(verdict),
                "head": list(wording.head_lines(verdict)),
                "sections": wording.sections(verdict),
                "plots": plots,
                "reach": max(1, math.ceil(reach)),
            }
        )
    return render(None, template, verdicts=shown, **values)


def _plot(name: str, luck: Luck, last_turn: int) -> LuckPlot:
    points, surplus, variance = [LuckPoint(0, 0, 0)], 0.0, 0.0
    for turn in range(1, last_turn + 1):
        if part := luck.turns.get(turn):
            surplus, variance = surplus + part.hits - part.expected, variance + part.variance
        points.append(LuckPoint(turn, surplus, USUAL * math.sqrt(variance)))
    remarks = wording.how_unusual(luck.faces_chance()), wording.how_unusual(luck.hits_chance())
    return LuckPlot(name, luck, [luck.faces[face] for face in FACES], *remarks, points)
