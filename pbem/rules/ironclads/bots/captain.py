"""The `captain` bot: keeps its divisions in formation, manoeuvres for position and concentrates its fire."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.protocol.canon import Document
from pbem.rules.interface import Chance
from pbem.rules.ironclads.bots.firepower import armament_of, guns_left
from pbem.rules.ironclads.bots.lookout import search_point
from pbem.rules.ironclads.bots.melee import EASY_PREY, WEAKENED, melee_steer
from pbem.rules.ironclads.bots.plotting import Plotter
from pbem.rules.ironclads.bots.situation import (
    Force,
    Situation,
    course_for,
    in_company,
    is_heading_for,
    is_large,
    nearest,
    situation_of,
)
from pbem.rules.ironclads.bots.targeting import Ranges, fire_plans, likely_ranges
from pbem.rules.ironclads.bots.temper import CAPTAIN
from pbem.rules.ironclads.compass import CABLE, ahead, along, distance, swing
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ram import unfit_to_ram
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.tactics import loaded_tubes
from pbem.rules.ironclads.view import Picture, View

CLOSE_ORDER = 1
"""The cables between ships. The shorter the line, the sooner it turns and the more of it is at the best range."""
SLOW = 11
"""A line no faster than this turns together, for in succession its rear would be many moves in coming round."""
CLOSE_BY = 10 * CABLE
LIKE_PACE = 60
"""Two forces close by each other form one line if the slower has so many hundredths of the other's pace."""
NEAR = 12 * CABLE
SLIPPING_AWAY = 100 * CABLE
"""An enemy this near to his edge draws the flotillas out."""
A_SHARP_TURN = 6
OUT_OF_HARM = 19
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
        return orders_for(situation, [plan_for(situation, force, chance=chance) for force in forces])
    goal = _goal_with_no_enemy(picture, situation, chance)
    pace = min((force.pace for force in forces if not force.able[0].helpless), default=0)
    return orders_for(situation, [Plan(force, goal | {"speed": min(pace, force.pace)}) for force in forces])


def forces_in_action(situation: Situation) -> list[Force]:
    """Its forces, joined into one line where they can be, and then the ships that leave them to ram."""
    lines, rams = list[Force](), list[Force]()
    for force in situation.forces:
        leaving = {ship.name for ship in force.ships if melee_steer(situation, ship)}
        rams += [Force([ship], is_division=False) for ship in force.ships if ship.name in leaving]
        if not (rest := force._replace(ships=[ship for ship in force.ships if ship.name not in leaving])).ships:
            continue
        if (place := next((place for place, line in enumerate(lines) if _can_join(rest, line)), None)) is None:
            lines.append(rest)
        else:
            lines[place] = Force(lines[place].ships + rest.ships, is_division=True)
    return lines + rams


def plan_for(situation: Situation, force: Force, plotter: Plotter | None = None, chance: Chance | None = None) -> Plan:
    """There must be an enemy. `chance` chooses between courses that are nearly as good as each other."""
    if force.able[0].steering_lost or force.able[0].status == "aground" or not force.pace:
        return Plan(force, {"speed": 0})
    steer = _flotilla_steer(situation, force) if force.is_light else None
    steer = steer or (None if force.is_division else melee_steer(situation, force.able[0]))
    steer = steer or _astern_of_an_ally(situation, force)
    steer = steer or {"course": (plotter or Plotter(situation, force)).courses_by_merit(chance)[0]}
    return Plan(force, steer | {"speed": force.pace})


def orders_for(situation: Situation, plans: Sequence[Plan], ranges: Ranges | None = likely_ranges) -> Document:
    """With no `ranges`, there are no fire plans."""
    divisions, ships = list[Document](), list[Document]()
    fire = fire_plans(situation, [ship for plan in plans for ship in plan.force.ships], ranges) if ranges else {}
    if situation.temper.flotillas_first:
        plans = sorted(plans, key=lambda plan: not plan.force.is_light)
    for force, steer in plans:
        guide, names = force.able[0], [ship.name for ship in _van_to_rear(situation, force, steer)]
        orders: Document = {"steer": None if guide.status == "aground" or guide.steering_lost else steer}
        if guide.card.data["ram"]:
            keeps_off = steer.get("range", 0) > 5
            orders["ram"] = [NEAREST] if not keeps_off and unfit_to_ram(guide) is None else []
        if force.is_division:
            turn = "together" if force.pace <= SLOW else "in-succession"
            divisions.append({"ships": names, "distance": CLOSE_ORDER, "turn": turn} | orders)
            ships += [{"ship": name, "fire": fire[name]} for name in names if fire]
        else:
            ships.append({"ship": guide.name} | orders | ({"fire": fire[guide.name]} if fire else {}))
    return {"divisions": divisions, "ships": ships}


def _van_to_rear(situation: Situation, force: Force, steer: Document) -> list[Ship]:
    """In a sharp turn the ship that is foremost on the new course may take the lead, so that none waits to follow."""
    if "course" not in steer or not situation.temper.changes_leader or force.pace <= SLOW:
        return force.ships
    if abs(swing(force.able[0].heading, steer["course"])) < A_SHARP_TURN:
        return force.ships
    return sorted(force.ships, key=lambda ship: -along((0, 0), ship.at, steer["course"]))


def _goal_with_no_enemy(picture: Picture, situation: Situation, chance: Chance) -> Document:
    """A side that bars an edge first looks for the enemy on the far side of the middle of the map."""
    if situation.escape:
        return {"course": course_for(situation.escape)}
    if (edge := situation.their_escape) and not picture.contacts:
        east, north = post = ahead(situation.chart.centre, course_for(edge), -BEYOND_THE_MIDDLE)
        if situation.chart.hazard_at(post) is None and all(distance(each.at, post) > NEAR for each in situation.fleet):
            return {"go_to": [east // CABLE, north // CABLE]}
    return {"go_to": search_point(picture, chance)}


def _can_join(force: Force, line: Force) -> bool:
    slower, faster = sorted((force.pace, line.pace))
    is_close = any(distance(ship.at, force.ships[0].at) <= CLOSE_BY for ship in line.ships)
    return is_close and 100 * slower >= LIKE_PACE * faster and not (force.is_light or line.is_light)


def _astern_of_an_ally(situation: Situation, force: Force) -> Document | None:
    """A lone ship that can keep up with an allied line close by brings up its rear."""
    ship = force.able[0]
    if len(force.ships) > 1 or ship.card.data["ram"]:
        return None
    for line in in_company([each for each in situation.fleet if each.seat != ship.seat and is_large(each)]):
        rear = line.able[-1]
        if line.is_division and line.pace <= ship.max_speed and distance(ship.at, rear.at) <= NEAR:
            return {"follow": rear.name}
    return None


def _flotilla_steer(situation: Situation, force: Force) -> Document | None:
    """It waits astern of the line for a cripple, or for an enemy who closes. None leaves it to fight as a line does."""
    guide, too_bold = force.able[0], situation.temper.too_bold * CABLE
    line = [ship for ship in situation.fleet if is_large(ship) and not ship.helpless]
    large = list(filter(is_large, situation.enemies))
    if large and any(map(loaded_tubes, force.able)):
        edge, guards = situation.their_escape, [each for each in large if guns_left(each) > WEAKENED]
        prey = [
            each
            for each in large
            if not line
            or (each.speed <= EASY_PREY and not any(distance(each.at, guard.at) <= too_bold for guard in guards))
            or _threatens(each, nearest(each.at, line), too_bold)
            or (edge and situation.chart.to_edge(edge, each.at) <= SLIPPING_AWAY)
        ]
        if prey:
            return {"torpedo": nearest(guide.at, prey).name, "range": situation.temper.launching_range}
    if not line:
        return None
    return {"follow": nearest(guide.at, line).name, "keep_away": OUT_OF_HARM}


def _threatens(enemy: Ship, ship: Ship, too_bold: int) -> bool:
    """She is near, or will be after a turn of heading straight at her."""
    return distance(enemy.at, ship.at) <= too_bold + is_heading_for(enemy, ship) * enemy.speed * CABLE // 2


def _next_to_move(situation: Situation, turn: int) -> Force:
    """At the tabletop pace: a good shot counts, but so does a long wait, so every ship has her moves."""

    def claim(force: Force) -> int:
        [ship] = force.ships
        armament = armament_of(ship)
        shots = (situation.fire(armament, each).broadside(distance(ship.at, each.at)) for each in situation.enemies)
        waited = turn + 1 - ship.moved[0]
        return waited * waited * (1000 + max(shots, default=0)) // (4 if ship.helpless else 1)

    return max(situation.forces, key=claim)
