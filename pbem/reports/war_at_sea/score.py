"""The score track, as a table and as two lines."""

from dataclasses import dataclass

from pbem.rules.war_at_sea.board import SIDES
from pbem.rules.war_at_sea.state import State

WIDTH, HEIGHT, MARGIN = 360, 130, 22


@dataclass(frozen=True, slots=True)
class Line:
    side: str
    totals: list[int]
    """After each game turn so far."""
    points: list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Track:
    lines: list[Line]
    turns: list[tuple[int, int]]
    """Each game turn that is numbered on the plot, and where."""
    levels: list[tuple[int, int]]
    width: int = WIDTH
    height: int = HEIGHT


def track(state: State) -> Track:
    turns = state.board.plan["turns"]
    top = max(10, -(-max(state.score.values()) // 10) * 10)

    def x(turn: int) -> int:
        return MARGIN + 6 + turn * (WIDTH - 2 * MARGIN) // turns

    def y(points: int) -> int:
        return HEIGHT - MARGIN - points * (HEIGHT - MARGIN - 8) // top

    totals = {side: [tally["score"][side] for tally in state.history] for side in SIDES}
    return Track(
        lines=[
            Line(side, totals[side], [(x(at), y(each)) for at, each in enumerate([0, *totals[side]])]) for side in SIDES
        ],
        turns=[(turn, x(turn)) for turn in range(1, turns + 1, -(-turns // 12))],
        levels=[(points, y(points)) for points in (0, top // 2, top)],
    )
