"""What a group of enemy ships is likely to do, judged by how it steered in the last turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pbem.rules.ironclads.bots.situation import Situation, course_for, is_heading_for, large_first, nearest
from pbem.rules.ironclads.compass import ABEAM, CABLE, Point, ahead, distance, relative_bearing, run, swing
from pbem.rules.ironclads.ship import Ship

HELM = 5
"""The points that a squadron turns in a move."""
CHARGING = 1
"""A squadron that heads within so many points of our nearest ship, or of where she will soon be, is charging."""
NARROWEST, WIDEST = 2, 12
"""The bearings between which a squadron keeps its enemy."""
A_POINT = 23 * CABLE // 10
"""For each such error in its range, a squadron steers a point in or out."""
PRESSING = 11 * CABLE
"""A squadron that closes as fast as its broadside allows means to come at least so much nearer."""


class Centre(NamedTuple):
    """The middle of a force."""

    at: Point
    heading: int
    speed: int


@dataclass(frozen=True, slots=True)
class Habit:
    kind: Literal["stands on", "runs", "charges", "holds the range"]
    pace: int
    range: int = 0
    reach: int = 0
    """Beyond this, one that holds the range steers straight in."""
    course: int = 0
    """Of one that runs for its edge."""

    @property
    def ignores_us(self) -> bool:
        return self.kind in ("stands on", "runs")

    def helm(self, heading: int, line: int, gap: int) -> int:
        """Its turn in one move, with our nearest ship on this line and so far off."""
        if self.kind == "stands on":
            return 0
        off = swing(heading, self.course if self.kind == "runs" else line)
        if self.kind == "holds the range" and gap <= self.reach:
            wanted = min(WIDEST, max(NARROWEST, ABEAM - (gap - self.range) // A_POINT))
            off += -wanted if off > 0 else wanted
        return HELM if off > HELM else -HELM if off < -HELM else off


def middle_of(ships: Sequence[Ship]) -> Centre:
    """The ships are given van first."""
    middle = sum(ship.at[0] for ship in ships) // len(ships), sum(ship.at[1] for ship in ships) // len(ships)
    return Centre(middle, ships[0].heading, ships[0].speed)


def habit_of(situation: Situation, ships: Sequence[Ship]) -> Habit:
    """Ships that have an edge to make for are taken to run for it until they are seen to do otherwise."""
    van, pace = ships[0], min(ship.max_speed for ship in ships)
    quarry = nearest(van.at, large_first(situation.fleet))
    gap, off = distance(van.at, quarry.at), abs(relative_bearing(van.at, van.heading, quarry.at))
    if not van.speed:
        return Habit("stands on", 0)
    if (edge := situation.their_escape) and (van.name not in situation.helms or van.heading == course_for(edge)):
        return Habit("runs", pace, course=course_for(edge))
    if situation.is_steady(van) and (off > CHARGING or situation.is_running(van)):
        return Habit("stands on", van.speed)
    leads = abs(relative_bearing(van.at, van.heading, ahead(quarry.at, quarry.heading, 2 * run(quarry.speed))))
    if (min(off, leads) <= CHARGING and gap < van.card.reach) or (van.card.data["ram"] and is_heading_for(van, quarry)):
        return Habit("charges", pace)
    wanted = gap + (off - ABEAM) * A_POINT
    if off <= NARROWEST + 1:
        wanted = min(wanted - PRESSING, van.card.reach // 2)
    return Habit("holds the range", pace, wanted, van.card.reach + run(pace))
