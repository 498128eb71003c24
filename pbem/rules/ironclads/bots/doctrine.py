"""What a force is after: the range to fight at, the risk worth taking, and how hard to make for its edge."""

from pbem.rules.ironclads.bots.firepower import armament_of, fair_range
from pbem.rules.ironclads.bots.forecast import Habit
from pbem.rules.ironclads.bots.situation import Force, Situation, large_first
from pbem.rules.ironclads.compass import CABLE, Point, run
from pbem.rules.ironclads.ship import Ship

CAUTION = 120
"""What damage taken counts for, in hundredths of damage dealt."""
WARY = 250
"""The same against a charge, and for a side that bars an edge while the enemy is not running for it."""
LAST_CHANCE = 100 * CABLE
LAST_MOVES = 60
"""Caution fades to nothing as the enemy comes from so far to his edge, or as the last moves run out."""
RANGE_CAUTION = 60
"""The hundredths of its caution that a force keeps in choosing a range. With all of it, few would ever close."""
OUT_OF_REACH = 15 * CABLE
AHEAD_OF_THEM = 10 * CABLE
"""How much nearer to the enemy's edge a side that bars it means to be."""
URGE = 50
FLAT_OUT = 1000


def caution_against(situation: Situation, target: Ship, habit: Habit) -> int:
    if edge := situation.their_escape:
        caution = CAUTION if situation.is_running(target) or habit.kind == "runs" else WARY
        return caution * min(LAST_CHANCE, situation.to_edge(edge, target.at)) // LAST_CHANCE
    if situation.escape:
        return situation.temper.escaping_caution
    return (WARY if habit.kind == "charges" else CAUTION) * min(LAST_MOVES, situation.moves_left) // LAST_MOVES


def fighting_range(situation: Situation, ship: Ship, foe: Ship, caution: int) -> int:
    """Just inside the fair band that favours her most, and clear of torpedoes. With nothing to fire, well away."""
    ours = armament_of(ship, torpedoes=False).against(foe.card.blueprint)
    theirs = armament_of(foe).against(ship.card.blueprint)
    weapons = ship.card.weapons.values()
    farthest = max(map(fair_range, weapons), default=0)
    limits = sorted({limit for weapon in weapons for limit, _ in weapon.bands if limit <= farthest})
    gaps = [gap for limit in limits if ours.broadside(gap := max(limit - 2 * CABLE, 2 * CABLE))]
    if not gaps:
        return foe.card.reach + OUT_OF_REACH
    torpedoes = max(armament_of(each, guns=False).reach for each in situation.enemies)
    gaps = [gap for gap in gaps if gap > torpedoes * situation.temper.stand_off] or gaps[-1:]
    caution = caution * RANGE_CAUTION // 100
    return max(gaps, key=lambda gap: 100 * ours.broadside(gap) - caution * theirs.broadside(gap))


def urge_to_escape(situation: Situation, force: Force, *, outgunned: bool) -> int:
    """What a cable towards its edge is worth, in hundredths of a cable off its range."""
    if situation.escape is None:
        return 0
    left = situation.to_edge(situation.escape, force.able[0].at)
    moves = left // max(1, run(force.pace))
    if 4 * moves // 3 + 6 >= situation.moves_left or moves <= 6:
        return FLAT_OUT
    foes = [each for each in large_first(situation.enemies) if not each.helpless]
    if all(situation.to_edge(situation.escape, each.at) > left for each in foes):
        return FLAT_OUT // 3
    return FLAT_OUT // 4 if outgunned else URGE


def out_of_place(situation: Situation, ours: Point, theirs: Point) -> int:
    """How far a side that bars an edge has let the enemy get round it."""
    if (edge := situation.their_escape) is None:
        return 0
    return 2 * max(0, situation.to_edge(edge, ours) - situation.to_edge(edge, theirs) + AHEAD_OF_THEM)
