"""How a course is picked: two turns of each are plotted on the chart, against an enemy who keeps to his habit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pbem.rules.interface import Chance
from pbem.rules.ironclads.bots.doctrine import caution_against, fighting_range, out_of_place, urge_to_escape
from pbem.rules.ironclads.bots.firepower import WRECK, FireTable, armament_of, combined, ram_threat
from pbem.rules.ironclads.bots.forecast import Centre, Habit, habit_of, middle_of
from pbem.rules.ironclads.bots.situation import Force, Situation, in_company, large_first, nearest
from pbem.rules.ironclads.bots.targeting import worth_of_hits
from pbem.rules.ironclads.compass import (
    ABEAM,
    ASTERN,
    CABLE,
    MOVES_A_TURN,
    POINTS,
    Point,
    ahead,
    bearing,
    distance,
    run,
    swing,
)
from pbem.rules.ironclads.ship import Ship

FIRST_TURNS = (0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -8, 8, -10, 10, -12, 12)
LATER_TURNS = (0, -2, 2, -5, 5, -9, 9)
BEAM = 6
"""The tracks that are plotted for a second turn."""
OFF_RANGE = 73 * CABLE
"""To be off the fighting range by so much more than twice that range is as bad as to lose two broadsides a move."""
NEARLY = 10
"""Courses are as good as each other if they differ by a broadside over this."""
SEA_ROOM = 6 * CABLE
CORNERED = 8
"""The broadsides that it costs to end a leg without sea room."""
MOST_FOES = 4
BUSY = 84
"""The hundredths of its fire on the rest of the fleet that a foe is expected to keep there."""


@dataclass(frozen=True, slots=True)
class Foe:
    ships: Sequence[Ship]
    habit: Habit
    quarry: Point | None
    """Where the ship is that it steers by, unless she is of the force that is plotted."""
    fire: FireTable
    busy: int
    """The damage that it does in a move to the rest of the fleet, which it cannot do to this force too."""
    worth: int


_Sighting = tuple[Point, int, int, int]
"""A foe's place and heading, and the bearing and range of the force from there."""


@dataclass(slots=True)
class Track:
    course: int
    """Of its first leg."""
    end: Centre
    foes: list[_Sighting]
    merit: int = 0
    promise: int = 0
    """Its merit, and that of the position that it ends in."""


class Plotter:
    """One force against the enemy's. Each is taken to be all in one place. Merit is damage times its worth."""

    def __init__(self, situation: Situation, force: Force) -> None:
        ships, foes = force.able, large_first(situation.enemies)
        self.situation, self.guide, self.pace = situation, ships[0], force.pace
        self.start, self.worth = middle_of(ships), worth_of_hits(situation)
        self.is_at_sea = situation.chart.open_water(self.start.at, 2 * MOVES_A_TURN * run(self.pace) + SEA_ROOM)
        groups, temper = [each.ships for each in in_company(foes)], situation.temper
        self.foes = [self._foe(each, force) for each in sorted(groups, key=self._weight, reverse=True)[:MOST_FOES]]
        chief = self.foes[0]
        target = nearest(self.start.at, chief.ships)
        self.caution = caution_against(situation, target, chief.habit)
        self.cost = self.caution * sum(self.worth[ship.name] for ship in ships) // (100 * len(ships))
        """Of damage to the force."""
        self.wanted = fighting_range(situation, self.guide, target, self.caution)
        guns = (situation.fire(armament_of(ship), target) for ship in (*ships, *situation.consorts(force)))
        self.fire = combined(guns).blurred(temper.own_error)
        ours, theirs = self.fire.broadside(self.wanted), chief.fire.broadside(self.wanted)
        self.broadside = max(1, ours * chief.worth)
        self.exposure = theirs * chief.worth * temper.for_the_bow // 100 if chief.habit.ignores_us else 0
        """What it costs in a move to end on the foe's beam and not his bow. One who turns with us has no bow."""
        self.urge = urge_to_escape(situation, force, outgunned=4 * ours < 3 * theirs)

    def courses_by_merit(self, chance: Chance | None = None) -> list[int]:
        """The best first."""
        first, second = self._tracks
        if chance:
            second = [
                replace(each, promise=each.promise + chance.randint(0, self.broadside // NEARLY)) for each in second
            ]
        return list(dict.fromkeys(track.course for track in _best_of_each_course(second) + first))

    def prospects(self, centre: Centre, ships: Mapping[str, Ship]) -> int:
        """What this place and the best leg from it count for, with the enemy's ships where these are."""
        start = _track_from(centre, [middle_of([ships[each.name] for each in foe.ships]) for foe in self.foes])
        best = max(self._leg(start, turn, 0).promise for turn in LATER_TURNS)
        best -= 0 if self._has_room(centre.at, centre) else self._cornered()
        temper, place = self.situation.temper, self._position(centre.at, start.foes[0])
        return temper.trust_in_the_plot * best // 100 + temper.for_the_place * place // 100

    @cached_property
    def _tracks(self) -> tuple[list[Track], list[Track]]:
        """The best of each course after one turn, and after two."""
        start = _track_from(self.start, [middle_of(foe.ships) for foe in self.foes])
        first = _best_of_each_course([self._leg(start, turn, (start.course + turn) % POINTS) for turn in FIRST_TURNS])
        second = [self._leg(track, turn, track.course) for track in first[:BEAM] for turn in LATER_TURNS]
        return first, _best_of_each_course(second)

    def _weight(self, ships: Sequence[Ship]) -> int:
        """Near and valuable ships matter most, and twice as much while they have way."""
        weight = sum(self.worth[ship.name] * len(ship.card.blueprint.parts) for ship in ships)
        weight *= 2 if 3 * ships[0].speed > self.pace else 1
        return weight * CABLE // (distance(self.start.at, middle_of(ships).at) + 30 * CABLE)

    def _foe(self, ships: Sequence[Ship], force: Force) -> Foe:
        (at, heading, _), van, fleet = middle_of(ships), ships[0], large_first(self.situation.fleet)
        guns = [self.situation.fire(armament_of(ship), self.guide) for ship in ships]
        rams = [ram_threat(ship, self.guide) for ship in ships if ship.card.data["ram"] and ship.speed]
        fire = combined([*guns, *rams]).blurred(self.situation.temper.their_error)
        others = [ship for ship in fleet if not any(ship is each for each in force.ships)]
        is_detached = 2 * len(others) >= len(fleet)
        busy = BUSY * max(fire.between(at, heading, ship.at) for ship in others) // 100 if is_detached else 0
        quarry = nearest(van.at, fleet)
        is_theirs = any(quarry is each for each in others)
        is_nearer = distance(van.at, quarry.at) + 5 * CABLE <= distance(van.at, self.guide.at)
        habit, worth = habit_of(self.situation, ships), max(self.worth[ship.name] for ship in ships)
        return Foe(ships, habit, quarry.at if is_theirs and is_nearer else None, fire, busy, worth)

    def _leg(self, track: Track, change: int, course: int) -> Track:
        """Three moves more, and the damage done in them less that taken."""
        (at, heading, speed), handling, merit, foes = track.end, self.guide.particulars, 0, list(track.foes)
        most, gain, cost = self.guide.max_speed, handling["speed_change"], handling["turn_cost"]
        for _ in range(MOVES_A_TURN):
            speed, turn = min(most, speed + gain), 0
            if change:
                widest = min(handling["turn"], max(0, speed - 2 * self.pace // 3) // cost)
                turn = max(-widest, min(widest, change))
                change, heading = change - turn, (heading + turn) % POINTS
            speed = min(self.pace, speed - abs(turn) * cost)
            at, dealt = ahead(at, heading, run(speed)), 0
            for index, foe in enumerate(self.foes):
                there, theirs, line, gap = foes[index]
                if foe.quarry:
                    line, gap = bearing(there, foe.quarry), distance(there, foe.quarry)
                helm = foe.habit.helm(theirs, line, gap)
                theirs += helm
                there = ahead(there, theirs, run(max(0, foe.habit.pace - abs(helm))))
                line, gap = bearing(there, at), distance(there, at)
                foes[index] = there, theirs, line, gap
                dealt = max(dealt, foe.worth * self.fire.at((line + ASTERN - heading) % POINTS, gap))
                merit -= self.cost * max(0, foe.fire.at((line - theirs) % POINTS, gap) - foe.busy)
            merit += dealt
        end = Centre(at, heading, speed)
        merit -= 0 if self._has_room(track.end.at, end) else self._cornered()
        merit += track.merit
        return Track(course, end, foes, merit, merit + self._position(at, foes[0]))

    def _position(self, at: Point, sighting: _Sighting) -> int:
        """For a turn's worth of moves: the right range, the right side of the enemy, and his bow or stern."""
        situation, (there, theirs, line, gap) = self.situation, sighting
        if situation.escape:  # she need not seek a fight, and may as well pass astern
            off = max(0, self.wanted - gap) + self.urge * situation.chart.to_edge(situation.escape, at) // 100
        else:
            off = abs(gap - self.wanted) + out_of_place(situation, at, there)
        aspect = abs(swing(theirs, line))
        leaves_us_astern = 3 * self.foes[0].habit.pace > self.pace and not situation.escape
        aspect = min(aspect, ABEAM + aspect // 4 if leaves_us_astern else ASTERN - aspect)
        loss = 2 * self.broadside * off * situation.temper.for_the_range // 100 // (OFF_RANGE + 2 * self.wanted)
        return -MOVES_A_TURN * (loss + self.exposure * aspect // ABEAM)

    def _cornered(self) -> int:
        return CORNERED * (self.broadside + 10 * WRECK)

    def _has_room(self, start: Point, centre: Centre) -> bool:
        if self.is_at_sea:
            return True
        chart, edge, (end, heading, _) = self.situation.chart, self.situation.escape, centre
        if not chart.holds(start):
            return edge is not None and self.situation.chart.to_edge(edge, start) < 0
        if chart.open_water(end, max(SEA_ROOM, abs(end[0] - start[0]), abs(end[1] - start[1]))):
            return True
        legs = [(start, end), (end, ahead(end, heading, SEA_ROOM))] if chart.holds(end) else [(start, end)]
        passages = (chart.passage(*leg) for leg in legs)
        return all(each.clear or (edge is not None and each.off_edge == edge) for each in passages)


def _track_from(centre: Centre, foes: Sequence[Centre]) -> Track:
    return Track(
        centre.heading, centre, [(at, to, bearing(at, centre.at), distance(at, centre.at)) for at, to, _ in foes]
    )


def _best_of_each_course(tracks: Sequence[Track]) -> list[Track]:
    """The best first."""
    best: dict[int, Track] = {}
    for track in sorted(tracks, key=lambda each: -each.promise):
        best.setdefault(track.course, track)
    return list(best.values())
