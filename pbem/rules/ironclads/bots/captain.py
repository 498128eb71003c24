"""The `captain` bot: keeps its divisions in formation, manoeuvres for position and concentrates its fire."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.protocol.canon import Document
from pbem.rules.interface import Chance
from pbem.rules.ironclads.bots.doctrine import CAUTION, fighting_range
from pbem.rules.ironclads.bots.firepower import armament_of, guns_left
from pbem.rules.ironclads.bots.lookout import search_point
from pbem.rules.ironclads.bots.plotting import Plotter
from pbem.rules.ironclads.bots.situation import (
    Force,
    Situation,
    course_for,
    in_company,
    is_heading_for,
    is_large,
    large_first,
    nearest,
    situation_of,
)
from pbem.rules.ironclads.bots.targeting import fire_plans
from pbem.rules.ironclads.bots.temper import CAPTAIN
from pbem.rules.ironclads.compass import CABLE, ahead, distance
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ram import ram_value, unfit_to_ram
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.tactics import loaded_tubes
from pbem.rules.ironclads.victory import is_crippled
from pbem.rules.ironclads.view import Picture, View

MELEE = 12 * CABLE
"""So near the enemy, ships that carry a ram leave the line and fight alone."""
CLOSE_ACTION = 3
EVEN_CHANCE = 3
"""A ram of this value is worth a charge."""
POINT_BLANK = 6 * CABLE
CLOSE_ORDER = 1
"""The cables between ships. The shorter the line, the sooner it turns and the more of it is at the best range."""
EASY_PREY = 6
"""An enemy no faster than this is worth a ram or a torpedo run."""
TOO_BOLD = 18 * CABLE
"""An enemy this near to the line draws the flotillas out."""
OUT_OF_HARM = 20
BEYOND_THE_MIDDLE = 10 * CABLE


class Plan(NamedTuple):
    force: Force
    steer: Document


def captain(view: View, chance: Chance) -> Document:
    picture = Picture(view)
    situation = situation_of(picture, CAPTAIN)
    if picture.tabletop:
        forces = [_next_to_move(situation, view["turn"])] if situation.forces else []
    else:
        forces = forces_in_action(situation)
    if situation.enemies:
        return orders_for(situation, [plan_for(situation, force, chance) for force in forces])
    goal = _goal_with_no_enemy(picture, situation, chance)
    pace = min((force.pace for force in forces if not force.able[0].helpless), default=0)
    return orders_for(situation, [Plan(force, goal | {"speed": min(pace, force.pace)}) for force in forces])


def forces_in_action(situation: Situation) -> list[Force]:
    """Its forces, with those that have come to a melee broken up."""
    forces = []
    for force in situation.forces:
        in_melee = any(_is_in_melee(situation, ship) for ship in force.ships)
        forces += [Force([ship], is_division=False) for ship in force.ships] if in_melee else [force]
    return forces


def plan_for(situation: Situation, force: Force, chance: Chance | None = None) -> Plan:
    """There must be an enemy. `chance` chooses between courses that are nearly as good as each other."""
    if force.able[0].steering_lost or force.able[0].status == "aground" or not force.pace:
        return Plan(force, {"speed": 0})
    steer = _flotilla_steer(situation, force) if force.is_light else None
    steer = steer or _melee_steer(situation, force.able[0]) or _astern_of_an_ally(situation, force)
    steer = steer or {"course": Plotter(situation, force).courses_by_merit(chance)[0]}
    return Plan(force, steer | {"speed": force.pace})


def orders_for(situation: Situation, plans: Sequence[Plan], *, armed: bool = True) -> Document:
    """Unless `armed`, with no fire plans."""
    divisions, ships = list[Document](), list[Document]()
    fire = fire_plans(situation, [ship for plan in plans for ship in plan.force.ships]) if armed else {}
    for plan in plans:
        guide, names = plan.force.able[0], [ship.name for ship in plan.force.ships]
        steers = guide.status != "aground" and not guide.steering_lost
        orders: Document = {"steer": plan.steer if steers else None}
        if armed:
            orders["fire"] = fire[guide.name]
            ships += [{"ship": name, "fire": fire[name]} for name in names if fire[name] != fire[guide.name]]
        if guide.card.data["ram"]:
            keeps_off = plan.steer.get("range", 0) > 5
            orders["ram"] = [NEAREST] if not keeps_off and unfit_to_ram(guide) is None else []
        if plan.force.is_division:
            divisions.append({"ships": names, "distance": CLOSE_ORDER} | orders)
        else:
            ships.append({"ship": guide.name} | orders)
    return {"divisions": divisions, "ships": ships}


def _goal_with_no_enemy(picture: Picture, situation: Situation, chance: Chance) -> Document:
    """A side that bars an edge first looks for the enemy on the far side of the middle of the map."""
    if situation.escape:
        return {"course": course_for(situation.escape)}
    if (edge := situation.their_escape) and not picture.contacts:
        east, north = post = ahead(situation.chart.centre, course_for(edge), -BEYOND_THE_MIDDLE)
        if situation.chart.hazard_at(post) is None and all(distance(each.at, post) > MELEE for each in situation.fleet):
            return {"go_to": [east // CABLE, north // CABLE]}
    return {"go_to": search_point(picture, chance)}


def _is_in_melee(situation: Situation, ship: Ship) -> bool:
    """A ram that bars the way does not wait for the enemy to come near."""
    near = (
        each
        for each in situation.enemies
        if situation.their_escape or distance(ship.at, each.at) <= MELEE or _has_the_better_ram(ship, each)
    )
    return bool(ship.card.data["ram"]) and situation.escape is None and any(near)


def _melee_steer(situation: Situation, ship: Ship) -> Document | None:
    """She runs down an enemy who has lost way or is escaping. None leaves her to plot a course."""
    if not _is_in_melee(situation, ship):
        return None
    foe = nearest(ship.at, large_first(situation.enemies))
    if _has_the_better_ram(ship, foe) and not is_crippled(foe):
        return {"close": NEAREST, "range": 0}
    if prey := [each for each in situation.enemies if _is_prey(situation, ship, each)]:
        return {"close": nearest(ship.at, prey).name, "range": 0}
    if situation.their_escape:
        return {"close": foe.name, "range": max(CLOSE_ACTION, fighting_range(situation, ship, foe, CAUTION) // CABLE)}
    return None


def _is_prey(situation: Situation, ship: Ship, enemy: Ship) -> bool:
    """A long run at a slow ship that still has her guns costs more than the ram is worth."""
    is_easy = enemy.speed <= EASY_PREY and (guns_left(enemy) <= 50 or distance(ship.at, enemy.at) <= POINT_BLANK)
    return (is_easy or situation.their_escape is not None) and _can_ram(ship, enemy) and not is_crippled(enemy)


def _astern_of_an_ally(situation: Situation, force: Force) -> Document | None:
    """A lone ship that can keep up with an allied line close by brings up its rear."""
    ship = force.able[0]
    if len(force.ships) > 1 or ship.card.data["ram"]:
        return None
    for line in in_company([each for each in situation.fleet if each.seat != ship.seat and is_large(each)]):
        rear = line.able[-1]
        if line.is_division and line.pace <= ship.max_speed and distance(ship.at, rear.at) <= MELEE:
            return {"follow": rear.name}
    return None


def _can_ram(ship: Ship, prey: Ship) -> bool:
    return unfit_to_ram(ship) is None and ram_value(ship.card, ship.max_speed, prey.card) > 0


def _has_the_better_ram(ship: Ship, foe: Ship) -> bool:
    theirs = ram_value(foe.card, foe.max_speed, ship.card)
    return _can_ram(ship, foe) and ram_value(ship.card, ship.max_speed, foe.card) >= max(EVEN_CHANCE, theirs)


def _flotilla_steer(situation: Situation, force: Force) -> Document | None:
    """It waits astern of the line for a cripple, or for an enemy who closes. None leaves it to fight as a line does."""
    guide = force.able[0]
    line = [ship for ship in situation.fleet if is_large(ship) and not ship.helpless]
    large = list(filter(is_large, situation.enemies))
    if large and any(map(loaded_tubes, force.able)):
        edge, guards = situation.their_escape, [each for each in large if guns_left(each) > 50]
        prey = [
            each
            for each in large
            if not line
            or (each.speed <= EASY_PREY and not any(distance(each.at, guard.at) <= TOO_BOLD for guard in guards))
            or _threatens(each, nearest(each.at, line))
            or (edge and situation.to_edge(edge, each.at) <= 3 * TOO_BOLD)
        ]
        if prey:
            return {"torpedo": nearest(guide.at, prey).name}
    if not line:
        return None
    return {"follow": nearest(guide.at, line).name, "keep_away": OUT_OF_HARM}


def _threatens(enemy: Ship, ship: Ship) -> bool:
    """She is near, or will be after a turn of heading straight at her."""
    return distance(enemy.at, ship.at) <= TOO_BOLD + is_heading_for(enemy, ship) * enemy.speed * CABLE // 2


def _next_to_move(situation: Situation, turn: int) -> Force:
    """At the tabletop pace: a good shot counts, but so does a long wait, so every ship has her moves."""

    def claim(force: Force) -> int:
        [ship] = force.ships
        armament = armament_of(ship)
        shots = (
            armament.against(each.card.blueprint).broadside(distance(ship.at, each.at)) for each in situation.enemies
        )
        waited = turn + 1 - ship.moved[0]
        return waited * waited * (1000 + max(shots, default=0)) // (4 if ship.helpless else 1)

    return max(situation.forces, key=claim)
