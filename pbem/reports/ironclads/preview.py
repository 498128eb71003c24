"""What a designer's preview shows of an Ironclads scenario: both sides at once, with no fog."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pbem.errors import Problem
from pbem.protocol.canon import Document
from pbem.reports.ironclads.chart import Marker, Plot, Stroke, crowded_first, name_markers, shortened
from pbem.reports.ironclads.ground import Frame, ground, whole_map_frame
from pbem.reports.ironclads.instruments import Arcs, arcs
from pbem.reports.ironclads.phrases import cables, heading, position
from pbem.reports.ironclads.place_names import coastline, place_names
from pbem.reports.ironclads.ship_cards import ShipClass, ship_class
from pbem.reports.ironclads.side_view import SideView
from pbem.reports.ironclads.survey import Survey
from pbem.rules.ironclads.cards import Particulars
from pbem.rules.ironclads.compass import ABEAM, CABLE, POINTS, ahead, distance
from pbem.rules.ironclads.division import Division
from pbem.rules.ironclads.review import first_turn, review, turns_to_escape
from pbem.rules.ironclads.scenario import BattlePlan, SideData
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.sight import can_see
from pbem.rules.ironclads.state import deploy
from pbem.rules.ironclads.unfogged_view import unfogged_view

MOST_RANGES = 8
_DIE = 6


class StartingShip(NamedTuple):
    ship: Ship
    position: str
    heading: str
    turn: int
    """In which she first moves."""


class Lineup(NamedTuple):
    """One side."""

    side: SideData
    groups: list[tuple[Division | None, list[StartingShip]]]
    """Each division, and then the ships that are in none."""
    ships: int
    points: int
    speeds: tuple[int, int]
    """The best of the slowest ship, and of the fastest."""
    escapes_in: int | None
    broadside: list[float]
    """The hits to expect in a move at each of the page's `ranges`."""
    plot: Plot


class ClassSheet(NamedTuple):
    tables: ShipClass
    particulars: Particulars
    side_view: SideView
    arcs: Arcs
    ships: list[Ship]


class ScenarioPreview:
    def __init__(self, file: Document, plan: BattlePlan) -> None:
        self._file, self.plan, self._state = file, plan, deploy(plan)
        self.lead, self.breakouts = self._state.setting.sides[0], self._state.setting.switches.breakouts
        self.weapon_names = {weapon["code"]: weapon["name"] for weapon in plan["weapons"]}
        self.seat_names = {seat["id"]: seat["name"] for seat in plan["seats"]}
        self._survey = Survey(unfogged_view(self._state, [], self._state.setting.seats_of(self.lead)[0]))
        self.class_numbers = self._survey.class_numbers

    def warnings(self) -> Iterator[Problem]:
        return review(self._file, self.plan)

    @cached_property
    def opening(self) -> tuple[str, bool]:
        """How far apart the nearest enemies start, and whether any can see each other."""
        setting = self._state.setting
        ours, theirs = ([ship.at for ship in self._state.fleet(side) if ship.on_map] for side in setting.sides)
        gap = min(distance(here, there) for here in ours for there in theirs)
        return cables(gap), any(can_see(setting, here, there) for here in ours for there in theirs)

    @cached_property
    def ranges(self) -> list[int]:
        """Round numbers of cables, as far as a gun reaches."""
        reach = max((each["to_hit"][-1][0] for each in self.plan["weapons"] if not each["torpedo"]), default=0) // CABLE
        steps = (size * 10**power for power in range(5) for size in (1, 2, 5))
        step = next(step for step in steps if reach // step <= MOST_RANGES)
        return list(range(step, reach + 1, step))

    @cached_property
    def whole_map(self) -> Plot:
        frame = whole_map_frame(self._survey)
        leaders = {each.ships[0] for its in self._state.divisions.values() for each in its}
        followers = {name for its in self._state.divisions.values() for each in its for name in each.ships} - leaders
        return self._plot(frame, [ship for ship in self._state.ships if ship.name not in followers])

    @cached_property
    def lineups(self) -> list[Lineup]:
        return [self._lineup(side) for side in self.plan["sides"]]

    @cached_property
    def classes(self) -> list[ClassSheet]:
        """In the order in which the sides' ships first have them."""
        fleets: dict[str, list[Ship]] = {}
        for ship in sorted(self._state.ships, key=lambda ship: ship.side != self.lead):
            fleets.setdefault(ship.card.name, []).append(ship)
        return [self._class_sheet(ships) for ships in fleets.values()]

    def _class_sheet(self, ships: list[Ship]) -> ClassSheet:
        card, none = ships[0].card, frozenset[tuple[int, int]]()
        tables = ship_class(self._survey, card)
        side_view = SideView(card, tables.drawing, none, none, none, none)
        return ClassSheet(tables, ships[0].particulars, side_view, arcs(card.mounts, card.mounts, None), ships)

    def _lineup(self, side: SideData) -> Lineup:
        fleet = self._state.fleet(side["id"])
        rest = {
            ship.name: StartingShip(ship, position(ship.at), heading(ship.heading), first_turn(self.plan, ship))
            for ship in fleet
        }
        groups: list[tuple[Division | None, list[StartingShip]]] = [
            (division, [rest.pop(name) for name in division.ships]) for division in self._state.divisions[side["id"]]
        ]
        present, speeds = [ship for ship in fleet if ship.on_map], [ship.max_speed for ship in fleet]
        return Lineup(
            side=side,
            groups=groups + ([(None, list(rest.values()))] if rest else []),
            ships=len(fleet),
            points=sum(ship.card.points for ship in fleet),
            speeds=(min(speeds), max(speeds)),
            escapes_in=turns_to_escape(self._state, side["id"]),
            broadside=[sum(_broadside(ship, each * CABLE) for ship in fleet) for each in self.ranges],
            plot=self._plot(Frame.around([ship.at for ship in present], 24 * CABLE, 1.6, (0.7, 0.7)), present),
        )

    def _plot(self, frame: Frame, named: Sequence[Ship]) -> Plot:
        """Each ship has a line ahead of her, as long as her first turn's run."""
        ships = [ship for ship in self._state.ships if frame.shows(ship.at)]
        markers = {
            ship.name: Marker(
                name=ship.name,
                at=frame.spot(ship.at),
                degrees=round(ship.heading * 360 / POINTS),
                own=ship.side == self.lead,
                state="seen" if ship.on_map else "due",
            )
            for ship in ships
        }
        runs = [(ship, [ship.at, ahead(ship.at, ship.heading, ship.speed * CABLE)]) for ship in ships]
        labeller = frame.labeller()
        for each in markers.values():
            labeller.reserve(each.box)
        labeller.avoid((frame.spot(start), frame.spot(end)) for _, (start, end) in runs)
        labeller.avoid(coastline(self._survey, frame))
        wanted = crowded_first([markers[ship.name] for ship in named if ship.name in markers])
        return Plot(
            ground=ground(self._survey, frame),
            eyes=[],
            sight=None,
            lines=[Stroke(frame.path(run), ship.side == self.lead, "track") for ship, run in runs],
            markers=list(markers.values()),
            names=name_markers(labeller, ((shortened(each.name), each) for each in wanted), 3),
            places=place_names(self._survey, frame, labeller),
        )


def _broadside(ship: Ship, gap: int) -> float:
    """The hits to expect from her guns in a move, on her stronger beam."""
    guns = [(mount, need) for mount in ship.card.mounts if (need := mount.weapon.to_hit(gap))]
    return max(
        sum(
            mount.barrels * mount.weapon.shots * (_DIE + 1 - need) / _DIE
            for mount, need in guns
            if mount.bears(beam) and not mount.weapon.torpedo
        )
        for beam in (ABEAM, -ABEAM)
    )
