"""What her division wants of a ship's next move: to lead it, to keep station, or to haul out of the line (A40)."""

from functools import partial

from pbem.errors import Problem, warning
from pbem.rules.ironclads.bridge import Bridge, Wish
from pbem.rules.ironclads.compass import ABEAM, CABLE, ahead, along, distance, relative_bearing, run
from pbem.rules.ironclads.division import Division, Leg
from pbem.rules.ironclads.enemy_line import quarry
from pbem.rules.ironclads.fleet_orders import FleetSteer
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.station import LEAST_LOOK, half, keep_station, knots_to_make_up, least_astern_of, yet_to_run
from pbem.rules.ironclads.tactics import loaded_tubes, pursue, with_waypoints_passed

BREAKS_AT = 20 * CABLE
"""So near the enemy, ships that are to ram or launch torpedoes each make their own run."""
HAUL_OUT = 4 * CABLE
ON_STATION = CABLE // 2
HOLD = FleetSteer()


def muster(bridge: Bridge, division: Division) -> tuple[list[Ship], list[Ship]]:
    """Those in the line, guide first, and those that cannot keep up with it. The rest have orders of their own."""
    ships = [ship for name in division.ships if (ship := bridge.friends[name]).on_map]
    led_by_her_orders = division.steer is None and next((ship for ship in ships if not ship.helpless), None)
    ships = [ship for ship in ships if ship.steer is None or ship is led_by_her_orders]
    able = [ship for ship in ships if not ship.helpless]
    if not able:
        return [], ships
    pace = min(_ordered_speed(division, able[0]), max(ship.max_speed for ship in able))
    pace = min(pace, *(ship.particulars["speed"] for ship in able))
    line = [ship for ship in able if 3 * ship.max_speed >= 2 * pace]
    names = [ship.name for ship in line]
    return line, [ship for ship in ships if ship.name not in names]


def take_station(bridge: Bridge, division: Division, ship: Ship) -> tuple[list[Ship], list[Problem]]:
    """Before each of its ships moves, the division notes where its guide is. Returns the line, and her news."""
    line, lame = muster(bridge, division)
    notes = []
    is_lame = any(each is ship for each in lame)
    if is_lame != (ship.name in division.hauled_out):
        division.hauled_out = tuple(
            name for name in division.ships if (name in division.hauled_out) != (name == ship.name)
        )
        notes += [warning("hauls_out")] if is_lame and len(division.ships) > 1 else []
    if line and line[0].name != division.guide:
        division.guide, division.wake = line[0].name, ()
        notes.append(warning("takes_the_lead", leader=line[0].name))
    if line:
        division.note_guide(line[0].at, line[0].heading)
    return line, notes


def division_wish(bridge: Bridge, division: Division, line: list[Ship], ship: Ship, notes: list[Problem]) -> Wish:
    """For a ship that has no `steer` of her own, or that leads by it."""
    guide = line[0] if line else ship
    if ship is guide and ship.steer is None and division.steer is not None:
        passed = with_waypoints_passed(ship, division.steer)
        division.steer = None if passed == HOLD else passed
    steer = guide.steer or division.steer or HOLD
    ship.ordered_speed = speed = _ordered_speed(division, guide)
    if (len(line) < 2 and ship is guide) or _makes_her_own_run(bridge, ship, guide, steer):
        return pursue(bridge, ship, steer, speed, notes)
    if ship is guide:
        return _lead(bridge, division, line, steer, notes)
    place = next((place for place, each in enumerate(line) if each is ship), None)
    if place is None:
        return _haul_out(bridge, division, line, ship)
    onward = yet_to_run(guide, ship)
    pace = min(speed, *(each.particulars["speed"] for each in line))
    least = half(pace) if guide.speed > half(pace) else least_astern_of(guide)
    wish = keep_station(ship, lambda further: division.station(place, onward + further), guide.speed, least)
    return _on_the_map(bridge, wish)


def _ordered_speed(division: Division, guide: Ship) -> int:
    steer = guide.steer or division.steer
    return guide.ordered_speed if steer is None or steer.speed is None else steer.speed


def _makes_her_own_run(bridge: Bridge, ship: Ship, guide: Ship, steer: FleetSteer) -> bool:
    """A guide with no torpedo left turns away, and must not take with her those that have one."""
    name = steer.torpedo or (None if steer.range else steer.close)
    if name is None or steer.via:
        return False
    if steer.torpedo and not (loaded_tubes(ship) and loaded_tubes(guide)):
        return True
    target = quarry(bridge, ship, name, large=steer.torpedo is not None)
    return target is not None and target.in_sight and distance(ship.at, target.at) <= BREAKS_AT


def _lead(bridge: Bridge, division: Division, line: list[Ship], steer: FleetSteer, notes: list[Problem]) -> Wish:
    """She does no more than all the others can, keeps two thirds of her speed in a turn, and eases for stragglers."""
    guide = line[0]
    pace = min(guide.ordered_speed, *(ship.max_speed for ship in line))
    wish = pursue(bridge, guide, steer, pace, notes)
    cruising = wish.speed == pace and wish.least == half(pace)
    ordered = min(guide.ordered_speed, *(ship.particulars["speed"] for ship in line))
    least = min(pace, max(-(-2 * pace // 3), half(ordered) + 1)) if cruising else wish.least
    speed = min(
        wish.speed, *(_speed_to_catch(division, guide, ship, place) for place, ship in enumerate(line) if place)
    )
    widest = min(wish.widest, *(ship.particulars["turn"] for ship in line))
    return wish._replace(speed=max(speed, min(least, wish.speed)), least=least, widest=widest)


def _speed_to_catch(division: Division, guide: Ship, ship: Ship, place: int) -> int:
    """The guide's best speed at which this ship will still come up to her station."""
    owed = run(guide.speed) if ship.moved < guide.moved else 0
    behind = distance(ship.at, division.station(place, LEAST_LOOK).end) - LEAST_LOOK - owed
    if behind <= ON_STATION:
        return ship.max_speed
    soon = min(ship.max_speed, ship.speed + 2 * ship.particulars["speed_change"])
    return soon - knots_to_make_up(ship, behind - ON_STATION // 2)


def _haul_out(bridge: Bridge, division: Division, line: list[Ship], ship: Ship) -> Wish:
    """She makes for the line's disengaged quarter, and drops astern of it as her speed decides."""
    guide, enemy = line[0], quarry(bridge, ship, NEAREST)
    if enemy:
        to_starboard = relative_bearing(guide.at, guide.heading, enemy.at) < 0
    else:
        to_starboard = along(guide.at, ship.at, guide.heading + ABEAM) >= 0
    track = partial(_abreast_of_the_rear, division, len(line), ABEAM if to_starboard else -ABEAM)
    best = min(ship.max_speed, guide.speed)
    wish = keep_station(ship, track, guide.speed, half(best))
    return _on_the_map(bridge, wish._replace(speed=max(wish.speed, best - 1)))


def _abreast_of_the_rear(division: Division, place: int, beam: int, onward: int) -> Leg:
    at, heading = division.station(place, onward)
    return Leg(ahead(at, heading + beam, HAUL_OUT), heading)


def _on_the_map(bridge: Bridge, wish: Wish) -> Wish:
    """A goal off the map is leave to quit the battle, which a station is not."""
    return wish if wish.goal is None or bridge.chart.holds(wish.goal) else wish._replace(goal=None)
