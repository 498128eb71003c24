"""The orders that `admiral` expects of the enemy: to keep to his habit, or to do as `captain` would."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.protocol.canon import Document
from pbem.rules.ironclads.bots.captain import Plan, forces_in_action, orders_for, plan_for
from pbem.rules.ironclads.bots.forecast import Habit, habit_of
from pbem.rules.ironclads.bots.situation import Force, Situation
from pbem.rules.ironclads.compass import CABLE
from pbem.rules.ironclads.orders import NEAREST

LIKELY = 3
"""The odds on the likelier reply."""


class Reply(NamedTuple):
    orders: Document
    followers: set[str]
    """The ships whose course depends on where ours go."""
    odds: int


def replies(situation: Situation) -> list[Reply]:
    """The likelier first."""
    theirs = situation.mirrored()
    plotted = [plan_for(theirs, force) for force in forces_in_action(theirs)]
    habits = [(plan, habit_of(situation, plan.force.ships)) for plan in plotted]
    habitual = [each for plan, habit in habits for each in _by_habit(plan, habit)]
    leaning = sum(_leaning(situation, plan.force, habit) for plan, habit in habits)
    likely, other = (habitual, plotted) if leaning > 0 else (plotted, habitual)
    return [_reply(theirs, likely, LIKELY), _reply(theirs, other, 1)]


def _reply(theirs: Situation, plans: Sequence[Plan], odds: int) -> Reply:
    followers = {ship.name for plan in plans if {"close", "torpedo"} & plan.steer.keys() for ship in plan.force.ships}
    return Reply(orders_for(theirs, plans, None), followers, odds)


def _by_habit(plotted: Plan, habit: Habit) -> list[Plan]:
    """Ships that need no guide each get the order, so that they stay as they lie."""
    force = plotted.force
    if force.is_light and habit.kind != "charges":
        return [plotted]
    steer: Document = {"speed": habit.pace}
    if habit.ignores_us:
        steer["course"] = habit.course if habit.kind == "runs" else force.ships[0].heading
    else:
        steer |= {"close": NEAREST, "range": max(0, habit.range // CABLE)}
    if steer.get("range"):
        return [Plan(force, steer)]
    return [Plan(Force([ship], is_division=False), steer) for ship in force.ships]


def _leaning(situation: Situation, force: Force, habit: Habit) -> int:
    """Above 0 if it last steered by a standing order. A new course shows as a turn that eases from move to move."""
    turns = [abs(turn) for turn in situation.helms.get(force.ships[0].name, ())]
    if force.is_light or not turns:
        return 0
    is_new_course = habit.kind != "charges" and turns == sorted(turns, reverse=True) and turns[0] > turns[-1]
    return len(force.ships) * (-1 if is_new_course else 1)
