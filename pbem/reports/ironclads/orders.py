"""Standing orders in plain words, for a ship's card, a division's heading and a receipt."""

from collections.abc import Sequence

from pbem.reading.names import find_name, name_key
from pbem.reports.ironclads.phrases import cables, heading, position, say
from pbem.reports.ironclads.survey import Survey
from pbem.reports.words import listing, sentence
from pbem.rules.ironclads.compass import CABLE
from pbem.rules.ironclads.division import Division
from pbem.rules.ironclads.enemy_line import is_a_place
from pbem.rules.ironclads.fleet_orders import FleetSteer
from pbem.rules.ironclads.formation import HOLD
from pbem.rules.ironclads.orders import GUNS, NEAREST, TORPEDOES, Fire
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.signals import fitted_fire, steer_of
from pbem.rules.ironclads.tactics import launching_range, loaded_tubes


def standing_orders(survey: Survey, ship: Ship) -> list[str]:
    """What she does just as her division does is left to its heading."""
    clauses, division = ship_clauses(survey, ship), survey.division_of(ship)
    if division and len(division.ships) > 1 and not _fights_apart(ship, division):
        clauses = clauses[:1]
    elif division and len(division.ships) > 1 and division.ram:
        clauses = ship_clauses(survey, ship, with_ram=True)
    return [sentence(each) for each in clauses]


def ship_clauses(survey: Survey, ship: Ship, *, with_ram: bool = False) -> list[str]:
    """Her helm, her fire, and her ram if she is to use it or `with_ram` asks."""
    clauses = [_helm(survey, ship), fire_plan(survey, [ship], ship.fire)]
    return [*clauses, _ram(survey, ship.ram)] if ship.ram or with_ram else clauses


def division_clauses(survey: Survey, division: Division) -> list[str]:
    """A division that has no `steer` goes by its leader's."""
    ships, line = survey.members(division), survey.line_of(division)
    guide = (line or ships)[0]
    clauses = [
        _steer(survey, line or ships, (line and guide.steer) or division.steer or HOLD),
        fire_plan(survey, ships, division.fire),
    ]
    if len(ships) > 1:
        formation, turn = say("formations", division.formation), say("formations", division.turn)
        clauses.insert(0, say("orders", "formation", formation=formation, distance=division.distance, turn=turn))
    return [*clauses, _ram(survey, division.ram)] if division.ram else clauses


def differs(ship: Ship, division: Division) -> bool:
    """Whether she has a standing order that is not her division's."""
    return ship.steer is not None or _fights_apart(ship, division)


def _fights_apart(ship: Ship, division: Division) -> bool:
    return ship.fire != fitted_fire(division.fire, [ship]) or ship.ram != division.ram


def fire_plan(survey: Survey, ships: Sequence[Ship], plan: Sequence[Fire]) -> str:
    return "; ".join(_fire(survey, ships, line) for line in plan) or say("orders", "hold_fire")


def _helm(survey: Survey, ship: Ship) -> str:
    division = survey.division_of(ship)
    if ship.steer is None and division is None:
        return say("orders", "keep_circling" if ship.circling else "hold")
    if ship.circling and survey.switches.circles_last and not ship.ending_circle:
        return say("orders", "keep_circling")
    if division is None or len(division.ships) == 1:
        return _steer(survey, [ship], steer_of(ship, survey.divisions) or HOLD)
    line = survey.line_of(division)
    if line and line[0] is ship:
        return say("orders", "lead", steer=_steer(survey, line, ship.steer or division.steer or HOLD))
    if ship.steer:
        return say("orders", "detached", steer=_steer(survey, [ship], ship.steer))
    if not line:
        return _steer(survey, [ship], division.steer or HOLD)
    place = "station" if ship in line else "left_behind" if ship.name in survey.immobile else "hauled_out"
    return say("orders", place, leader=line[0].name)


def _steer(survey: Survey, ships: Sequence[Ship], steer: FleetSteer) -> str:
    """The first of the ships leads the rest."""
    speed = ships[0].ordered_speed if steer.speed is None else steer.speed
    text = _aim(survey, ships, steer, speed)
    if steer.via:
        text = say("orders", "via", points=[_point(each) for each in steer.via], aim=text)
    if steer.keep_away:
        text = say("orders", "keep_away", aim=text, range=steer.keep_away)
    slowest = min(ships, key=lambda ship: ship.max_speed)
    if len(ships) > 1 and slowest.max_speed < speed:
        text = say("orders", "pace", aim=text, ship=slowest.name, speed=slowest.max_speed)
    return text


def _aim(survey: Survey, ships: Sequence[Ship], steer: FleetSteer, speed: int) -> str:
    if steer.course is not None:
        return say("orders", "course", heading=heading(steer.course), speed=speed)
    if steer.go_to is not None:
        return say("orders", "go_to", at=_point(steer.go_to), speed=speed)
    if steer.follow is not None:
        leader = survey.proper(steer.follow)
        return say("orders", "follow" if steer.speed is None else "follow_at", leader=leader, speed=speed)
    if steer.close is not None:
        target = _targets(survey, [steer.close])
        return say("orders", "close" if steer.range else "run_down", target=target, range=steer.range, speed=speed)
    if steer.torpedo is None:
        return say("orders", "speed", speed=speed)
    if not (armed := list(filter(loaded_tubes, ships))):
        return say("orders", "torpedoes_spent", speed=speed)
    nearest = name_key(steer.torpedo) == NEAREST
    target = say("orders", "nearest_large") if nearest else _targets(survey, [steer.torpedo])
    return say("orders", "torpedo", target=target, speed=speed, range=cables(launching_range(armed[0], steer)))


def _point(in_cables: Sequence[int]) -> str:
    return position([each * CABLE for each in in_cables])


def _ram(survey: Survey, targets: Sequence[str]) -> str:
    return say("orders", "ram", targets=_targets(survey, targets))


def _fire(survey: Survey, ships: Sequence[Ship], line: Fire) -> str:
    codes = [*(code for ship in ships for code in ship.card.weapons), GUNS, TORPEDOES]
    picked = [find_name(name, codes) or name for name in line.weapons or ()]
    weapons = listing([survey.weapon_names.get(code, code) for code in picked])
    everything = say("orders", "tubes_too" if any(_launches(survey, ship, line) for ship in ships) else "everything")
    text = say("orders", "fire", weapons=weapons or everything, targets=_targets(survey, line.at))
    if line.mounts is not None:
        text += say("orders", "mount" if len(line.mounts) == 1 else "mounts", mounts=line.mounts)
    return text if line.within is None else text + say("orders", "within", range=line.within)


def _launches(survey: Survey, ship: Ship, line: Fire) -> bool:
    """Whether a line that names no weapon spends her torpedoes. A torpedo run keeps them for its own target.

    Version 1's receipts keep the words that release 0.1.0 gave them.
    """
    steer = steer_of(ship, survey.divisions) or HOLD
    return survey.switches.fleets and line.mounts is None and steer.torpedo is None and bool(loaded_tubes(ship))


def _targets(survey: Survey, names: Sequence[str]) -> str:
    def shown(name: str) -> str:
        is_a_word = name_key(name) == NEAREST or is_a_place(survey.own_bridge, name)
        return say("orders", name_key(name)) if is_a_word else survey.proper(name)

    return say("orders", "otherwise").join(map(shown, names)) or say("orders", "nobody")
