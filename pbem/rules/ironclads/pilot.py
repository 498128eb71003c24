"""The helm for one move: the written order first, then the standing one, then sea room (A5)."""

from pbem.errors import Problem, warning
from pbem.rules.ironclads.bridge import Bridge, Wish
from pbem.rules.ironclads.compass import swing
from pbem.rules.ironclads.fleet_orders import FleetSteer
from pbem.rules.ironclads.formation import HOLD, division_wish, take_station
from pbem.rules.ironclads.handling import SAFE_TURN, Helm, manoeuvre, nearest_speed, widest_turn
from pbem.rules.ironclads.orders import Move
from pbem.rules.ironclads.sea_room import Waters
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.station import half
from pbem.rules.ironclads.tactics import pursue, with_waypoints_passed

_UNWRITTEN = Helm()


def con(bridge: Bridge, ship: Ship, move: Move | None) -> tuple[Helm, list[Problem]]:
    """The helm for one move, and notes on why. She and her division remember what later moves need."""
    written = Helm(move.speed, move.helm, move.circle, move.confirm_capsize) if move else _UNWRITTEN
    division = bridge.divisions.get(ship.name)
    if written.speed is not None:
        ship.ordered_speed = written.speed
    if written != _UNWRITTEN or ship.steer or division:
        ship.held_speed = None
    line, notes = take_station(bridge, division, ship) if division else ([], [])
    if ship.status == "aground" or ship.steering_lost or (written.circle and written.turn is None):
        return written, notes
    waters = Waters(bridge.chart, bridge.escape, ship)
    steer_ends_it = ship.ending_circle if bridge.switches.circles_last else ship.steer is not None
    if ship.circling and written.turn is None and (move is not None or not steer_ends_it):
        if waters.can_circle():
            return written, notes
        notes.append(warning("left_circle"))
    ship.ending_circle = False
    wish = _standing_wish(bridge, ship, line, notes)
    if written.speed is not None:
        wish = wish._replace(speed=written.speed, least=min(wish.least, half(written.speed)))
    speed = nearest_speed(ship, wish.speed)
    if written.turn is not None:
        return (written._replace(speed=speed) if written.speed is None else written), notes
    if written.speed is not None:
        notes += manoeuvre(ship, Helm(written.speed)).shortfalls
    heading, danger = waters.clear_heading(wish.heading, speed, wish.goal)
    if bridge.switches.keeps_way:
        helm = _keeping_way(ship, wish._replace(heading=heading), pays=written.speed is None)
    else:
        helm = _turn(ship, heading, speed, SAFE_TURN)
    helm, close_aboard = waters.safe_helm(helm, wish.goal)
    danger = danger or close_aboard
    if not (ship.steer or division) and (danger or ship.held_speed is not None):
        # Speed that she spends on keeping clear is not the player's choice, so she regains it.
        ship.held_speed = wish.speed if danger or speed < wish.speed else None
    return helm, [*notes, danger] if danger else notes


def _standing_wish(bridge: Bridge, ship: Ship, line: list[Ship], notes: list[Problem]) -> Wish:
    if ship.steer and ship.steer.via:
        passed = with_waypoints_passed(ship, ship.steer)
        ship.steer = FleetSteer(speed=ship.ordered_speed) if passed == HOLD else passed
    division, steer = bridge.divisions.get(ship.name), ship.steer
    if division and (steer is None or (line and line[0] is ship)):
        return division_wish(bridge, division, line, ship, notes)
    if steer:
        return pursue(bridge, ship, steer, ship.ordered_speed if steer.speed is None else steer.speed, notes)
    held = ship.speed if ship.held_speed is None else ship.held_speed
    return Wish(ship.heading, held, least=half(held))


def _keeping_way(ship: Ship, wish: Wish, *, pays: bool) -> Helm:
    """She sets more speed to pay for the turn, and turns only as far as leaves her the least that she should keep."""
    cost = ship.particulars["turn_cost"]
    points = min(abs(swing(ship.heading, wish.heading)), ship.particulars["turn"], wish.widest)
    speed = nearest_speed(ship, wish.speed + (points * cost if pays and wish.speed else 0))
    least = 1 if ship.engines_lost else max(1, min(wish.least, ship.max_speed - cost))
    return _turn(ship, wish.heading, speed, min(points, max(0, speed - least) // cost))


def _turn(ship: Ship, heading: int, speed: int, most: int) -> Helm:
    widest = min(widest_turn(ship, speed), most)
    return Helm(speed, max(-widest, min(widest, swing(ship.heading, heading))))
