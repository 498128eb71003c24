"""What a force is after: the range to fight at, the risk worth taking, and how hard to make for its edge."""

from pbem.rules.ironclads.bots.firepower import armament_of, fair_range
from pbem.rules.ironclads.bots.forecast import Habit
from pbem.rules.ironclads.bots.situation import Force, Situation, large_first
from pbem.rules.ironclads.compass import CABLE, Point, run
from pbem.rules.ironclads.ship import Ship

LAST_MOVES = 102
"""Caution fades to nothing as the last so many moves run out."""
OUT_OF_REACH = 15 * CABLE
FLAT_OUT = 1000
WAY_CLEAR = 557
"""The urge to escape when time is short or the edge is near, and when no enemy lies between."""


def caution_against(situation: Situation, target: Ship, habit: Habit) -> int:
    """What damage taken counts for, in hundredths of damage dealt."""
    temper = situation.temper
    if edge := situation.their_escape:
        caution = temper.caution if situation.is_running(target) or habit.kind == "runs" else temper.caution_on_guard
        last_chance = temper.last_chance * CABLE
        return caution * min(last_chance, situation.chart.to_edge(edge, target.at)) // last_chance
    if situation.escape:
        return temper.caution_in_escape
    caution = temper.caution_if_charged if habit.kind == "charges" else temper.caution
    return caution * min(LAST_MOVES, situation.moves_left) // LAST_MOVES


def fighting_range(situation: Situation, ship: Ship, foe: Ship, caution: int) -> int:
    """At the end of the fair band that favours her most, and clear of torpedoes. With nothing to fire, well away."""
    ours = situation.fire(armament_of(ship, torpedoes=False), foe)
    theirs = situation.fire(armament_of(foe), ship)
    weapons = ship.card.weapons.values()
    farthest = max(map(fair_range, weapons), default=0)
    limits = sorted({limit for weapon in weapons for limit, _ in weapon.bands if limit <= farthest})
    gaps = [gap for limit in limits if ours.broadside(gap := max(limit, 2 * CABLE))]
    if not gaps:
        return foe.card.reach + OUT_OF_REACH
    torpedoes = max(armament_of(each, guns=False).reach for each in situation.enemies)
    gaps = [gap for gap in gaps if 100 * gap > torpedoes * situation.temper.stand_off] or gaps[-1:]
    caution = caution * situation.temper.caution_at_range // 100
    return max(gaps, key=lambda gap: 100 * ours.broadside(gap) - caution * theirs.broadside(gap))


def urge_to_escape(situation: Situation, force: Force, *, outgunned: bool) -> int:
    """What a cable towards its edge is worth, in hundredths of a cable off its range."""
    if situation.escape is None:
        return 0
    left = situation.chart.to_edge(situation.escape, force.able[0].at)
    moves = left // max(1, run(force.pace))
    if 4 * moves // 3 + 6 >= situation.moves_left or moves <= 6:
        return FLAT_OUT
    foes = [each for each in large_first(situation.enemies) if not each.helpless]
    if all(situation.chart.to_edge(situation.escape, each.at) > left for each in foes):
        return WAY_CLEAR
    return situation.temper.urge_if_outgunned if outgunned else situation.temper.urge


def out_of_place(situation: Situation, ours: Point, theirs: Point) -> int:
    """How far a side that bars an edge has let the enemy get round it."""
    if (edge := situation.their_escape) is None:
        return 0
    lag = situation.chart.to_edge(edge, ours) - situation.chart.to_edge(edge, theirs) + situation.temper.lead * CABLE
    return situation.temper.cost_of_lagging * max(0, lag) // 100
