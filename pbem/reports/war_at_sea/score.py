"""The score: as two lines, and zone by zone."""

from dataclasses import dataclass

from pbem.reports.war_at_sea.phrases import heading, say
from pbem.rules.war_at_sea.board import SIDES, Board, Side
from pbem.rules.war_at_sea.state import State

WIDTH, HEIGHT = 360, 150
LEFT, RIGHT, TOP, BOTTOM = 34, 308, 10, 126
_LABEL_HEIGHT, _MOST_COLUMNS = 16, 8

Takings = tuple[Side, int] | None


@dataclass(frozen=True, slots=True)
class ScoreLine:
    side: Side
    points: list[tuple[int, int]]
    label: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Track:
    lines: list[ScoreLine]
    """The Axis line starts from the bid, so that the higher line is always the one that is winning."""
    turns: list[tuple[int, int]]
    """Each game turn that is numbered on the plot, and where."""
    levels: list[tuple[int, int]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


@dataclass(frozen=True, slots=True)
class ScoreTable:
    """The latest game turns."""

    turns: list[int]
    rows: list[tuple[str, list[Takings]]]
    """For each zone, and for convoys, who took how many points in each."""
    totals: dict[Side, list[int]]


@dataclass(frozen=True, slots=True)
class Sea:
    name: str
    points: dict[Side, int]
    touches: list[str]
    """Zones, and then bases."""


def seas(board: Board) -> list[Sea]:
    found = []
    for id_, zone in board.zones.items():
        bases = [base["id"] for base in board.bases.values() if id_ in base["touches"]]
        found.append(
            Sea(heading(board, id_), zone["points"], [heading(board, each) for each in zone["touches"] + bases])
        )
    return found


def track(state: State) -> Track:
    turns, start = state.board.plan["turns"], {"allies": 0, "axis": state.board.bid / 2}
    totals = {side: [start[side], *(start[side] + each["score"][side] for each in state.history)] for side in SIDES}
    figures = [figure for line in totals.values() for figure in line]
    least, most = int(min(figures) // 10 * 10), max(10, int(-(-max(figures) // 10) * 10))

    def x(turn: int) -> int:
        return LEFT + turn * (RIGHT - LEFT) // turns

    def y(points: float) -> int:
        return round(BOTTOM - (points - least) * (BOTTOM - TOP) / (most - least))

    upper, lower = sorted(SIDES, key=lambda side: -totals[side][-1])
    heights = {upper: min(y(totals[upper][-1]), BOTTOM - _LABEL_HEIGHT)}
    heights[lower] = max(y(totals[lower][-1]), heights[upper] + _LABEL_HEIGHT)
    end = x(len(state.history)) + 9
    return Track(
        lines=[
            ScoreLine(side, [(x(at), y(each)) for at, each in enumerate(totals[side])], (end, heights[side]))
            for side in SIDES
        ],
        turns=[(turn, x(turn)) for turn in range(1, turns + 1, -(-turns // 12))],
        levels=[(points, y(points)) for points in (least, (least + most) // 2, most)],
    )


def score_table(state: State) -> ScoreTable:
    """No event tells the Axis of a convoy, but what the zones do not account for can be nothing else."""
    board, shown = state.board, slice(-_MOST_COLUMNS, None)
    rows: list[tuple[str, list[Takings]]] = []
    totals = {side: [each["score"][side] for each in state.history] for side in SIDES}
    convoys = [now - before for before, now in zip([0, *totals["allies"]], totals["allies"], strict=False)]
    deductions: dict[str, list[dict[Side, int]]] = {
        "neutral_port": [each.get("neutral_port", {}) for each in state.history],
        "over_the_cap": [each.get("over_the_cap", {}) for each in state.history],
    }
    for id_, zone in board.zones.items():
        holders = [each["control"][id_] for each in state.history]
        rows.append((heading(board, id_), [(side, zone["points"][side]) if side else None for side in holders]))
        for turn, side in enumerate(holders):
            convoys[turn] -= zone["points"]["allies"] if side == "allies" else 0
    for lost in deductions.values():
        convoys = [points + each.get("allies", 0) for points, each in zip(convoys, lost, strict=True)]
    if any(convoys):
        rows.append((say("places", "convoys"), [("allies", points) if points else None for points in convoys]))
    for code, lost in deductions.items():
        for side in SIDES:
            if any(side in each for each in lost):
                rows.append(
                    (say("ledger", f"{code}_{side}"), [(side, -it[side]) if side in it else None for it in lost])
                )
    return ScoreTable(
        turns=list(range(1, len(state.history) + 1))[shown],
        rows=[(name, takings[shown]) for name, takings in rows],
        totals={side: totals[side][shown] for side in SIDES},
    )
