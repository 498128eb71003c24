"""Warnings for a designer, of what is legal in a scenario but looks like a slip. They play no part in a game."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from pbem.errors import Problem, warning
from pbem.protocol.canon import Document
from pbem.reading.shapes import shaped
from pbem.rules.ironclads import ram
from pbem.rules.ironclads.card_review import card_warnings
from pbem.rules.ironclads.chart import Area, AreaData, Chart, ChartData, ends_of
from pbem.rules.ironclads.compass import CABLE, MOVES_A_TURN, Point, ahead, distance, rounded, run
from pbem.rules.ironclads.scenario import BattlePlan
from pbem.rules.ironclads.scenario_file import FleetScenarioFile
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.state import State, deploy

TOO_CLOSE = CABLE // 4
OFF_STATION = 3 * CABLE // 2


def review(file: Document, plan: BattlePlan) -> Iterator[Problem]:
    """`plan` is what `file` compiled to."""
    state = deploy(plan)
    yield from _aim_warnings(state, written := shaped(FleetScenarioFile, file))
    yield from _ship_warnings(state)
    yield from _division_warnings(state)
    yield from _map_warnings(plan["map"])
    yield from card_warnings(written, state.setting)


def first_turn(plan: BattlePlan, ship: Ship) -> int:
    """As the file counts turns, whatever the pace."""
    return ship.arrives * plan["turns"] // plan["max_turns"] + 1


def turns_to_escape(state: State, side: str) -> int | None:
    """The first turn in which half its points could be away, in straight lines at their best speeds."""
    plan, edge = state.setting.plan, state.setting.escape[side]
    if edge is None:
        return None
    fleet, chart = state.fleet(side), state.setting.chart
    total = sum(ship.card.points for ship in fleet)
    leaving = sorted(
        (first_turn(plan, ship) + chart.to_edge(edge, ship.at) // _best_run(ship), ship.card.points) for ship in fleet
    )
    away = 0
    while 2 * away < total:
        turn, points = leaving.pop(0)
        away += points
    return turn


def _best_run(ship: Ship) -> int:
    return MOVES_A_TURN * run(ship.max_speed)


def _aim_warnings(state: State, file: FleetScenarioFile) -> Iterator[Problem]:
    setting, plan = state.setting, state.setting.plan
    for index, side in enumerate(file.sides):
        path, soonest = f"sides[{index}].escape", turns_to_escape(state, side.id)
        if side.escape is None or soonest is None:
            if not any(ship.card.mounts or ship.card.data["ram"] for ship in state.fleet(side.id)):
                yield warning("side_is_harmless", f"sides[{index}]", side=side.name)
        elif not _has_open_water(setting.chart, *ends_of(plan["map"], side.escape)):
            yield warning("escape_is_blocked", path, side=side.name, edge=side.escape)
        elif soonest > plan["turns"]:
            yield warning("escape_too_far", path, side=side.name, edge=side.escape, turn=soonest, turns=plan["turns"])
        elif soonest == 1:
            yield warning("escape_at_once", path, side=side.name, edge=side.escape)
    ours, theirs = ([(ship.at, _covered(plan, ship), _reach(ship)) for ship in state.fleet(s)] for s in setting.sides)
    if all(
        distance(here, there) > one + other + max(reach, its_reach)
        for here, one, reach in ours
        for there, other, its_reach in theirs
    ):
        yield warning("fleets_never_meet", "turns", turns=plan["turns"])


def _covered(plan: BattlePlan, ship: Ship) -> int:
    return _best_run(ship) * (plan["turns"] + 1 - first_turn(plan, ship))


def _reach(ship: Ship) -> int:
    return max(ship.card.reach, ram.REACH)


def _has_open_water(chart: Chart, start: Point, end: Point) -> bool:
    """Whether any stretch of the line lies outside every outline."""
    dry: list[tuple[Fraction, Fraction]] = []
    for area in chart.hazards:
        cuts = sorted({Fraction(0), Fraction(1), *area.crossings(start, end)})
        dry += [(near, far) for near, far in pairwise(cuts) if area.contains(_between(start, end, near + far))]
    reached = Fraction(0)
    for near, far in sorted(dry):
        reached = max(reached, far) if near <= reached else reached
    return reached < 1


def _between(start: Point, end: Point, twice_the_share: Fraction) -> Point:
    top, bottom = twice_the_share.numerator, 2 * twice_the_share.denominator
    x, y = (a + rounded((b - a) * top, bottom) for a, b in zip(start, end, strict=True))
    return x, y


def _ship_warnings(state: State) -> Iterator[Problem]:
    for index, ship in enumerate(state.ships):
        path = f"ships[{index}]"
        together = (each for each in state.ships[:index] if each.arrives == ship.arrives)
        if other := next((each for each in together if distance(each.at, ship.at) < TOO_CLOSE), None):
            yield warning("starts_on_a_ship", f"{path}.at", ship=ship.name, other=other.name)
        if ship.speed:
            ends = state.setting.chart.passage(ship.at, ahead(ship.at, ship.heading, MOVES_A_TURN * run(ship.speed)))
            if ends.aground_on:
                yield warning("heads_aground", f"{path}.heading", ship=ship.name, on=ends.aground_on)
            elif ends.off_edge not in (None, state.setting.escape[ship.side]):
                yield warning("heads_off_map", f"{path}.heading", ship=ship.name, edge=ends.off_edge)


def _division_warnings(state: State) -> Iterator[Problem]:
    """Only the first ship that is astray in each division, since one slip can move all the stations."""
    ships = {ship.name: ship for ship in state.ships}
    formed = {division.ships[0]: division for its in state.divisions.values() for division in its}
    for index, written in enumerate(state.setting.plan.get("divisions", ())):
        division = formed[written["ships"][0]]
        for place, name in enumerate(division.ships):
            station = division.station(place).end
            if (gap := distance(ships[name].at, station)) > OFF_STATION:
                east, north = (rounded(each, CABLE) for each in station)
                path, cables = f"divisions[{index}]", rounded(gap, CABLE)
                yield warning("starts_off_station", path, ship=name, gap=cables, east=east, north=north)
                break


def _map_warnings(chart: ChartData) -> Iterator[Problem]:
    kinds: dict[str, Sequence[AreaData]] = {"land": chart["land"], "shoals": chart["shoals"]}
    for kind, areas in kinds.items():
        for index, area in enumerate(map(Area, areas)):
            path, (west, east, south, north) = f"map.{kind}[{index}]", area.box
            if east < chart["west"] or west > chart["east"] or north < chart["south"] or south > chart["north"]:
                yield warning("area_off_map", path, name=area.name)
            elif _crosses_itself(area):
                yield warning("outline_crosses_itself", path, name=area.name)


def _crosses_itself(area: Area) -> bool:
    """Edges that only touch do not count."""
    return any(_straddles(one, other) and _straddles(other, one) for one, other in combinations(area.edges, 2))


def _straddles(line: tuple[Point, Point], other: tuple[Point, Point]) -> bool:
    ((ax, ay), (bx, by)), ((px, py), (qx, qy)) = line, other
    return ((bx - ax) * (py - ay) - (by - ay) * (px - ax)) * ((bx - ax) * (qy - ay) - (by - ay) * (qx - ax)) < 0
