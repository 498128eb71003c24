"""The helm for one move: the written order first, then the standing one, then sea room (A5)."""

from pbem.errors import Problem, warning
from pbem.rules.ironclads.compass import swing
from pbem.rules.ironclads.handling import SAFE_TURN, Helm, speeds, widest_turn
from pbem.rules.ironclads.orders import Move
from pbem.rules.ironclads.sea_room import Waters
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.steering import Bridge, Wish, wish_for


def con(bridge: Bridge, ship: Ship, move: Move | None) -> tuple[Helm, list[Problem]]:
    """The helm for one move: what was written for it, and her standing orders for the rest.

    A written speed also becomes her ordered speed, for later moves.
    """
    written = Helm(move.speed, move.helm, move.circle, move.confirm_capsize) if move else Helm()
    if written.speed is not None:
        ship.ordered_speed = written.speed
    if ship.status == "aground" or ship.steering_lost or (written.circle and written.turn is None):
        return written, []
    notes: list[Problem] = []
    waters = Waters(bridge.chart, bridge.escape, ship)
    if ship.circling and written.turn is None and (move is not None or ship.steer is None):
        if waters.can_circle():
            return written, []
        notes.append(warning("left_circle"))
    wish = wish_for(bridge, ship, ship.steer, notes) if ship.steer else Wish(ship.heading, ship.speed)
    possible = speeds(ship)
    speed = min(max(wish.speed if written.speed is None else written.speed, possible[0]), possible[-1])
    if written.turn is not None:
        ordered = speed if written.speed is None else written.speed
        return Helm(ordered, written.turn, written.circle, written.confirm_capsize), notes
    heading, danger = waters.clear_heading(wish.heading, speed, wish.goal)
    widest = min(widest_turn(ship, speed), SAFE_TURN)
    helm = Helm(speed, max(-widest, min(widest, swing(ship.heading, heading))))
    helm, struck = waters.safe_helm(helm, wish.goal)
    if danger := danger or struck:
        notes.append(danger)
    if written.speed is not None and helm.speed == speed:
        helm = Helm(written.speed, helm.turn)  # so that a speed out of her reach is reported
    return helm, notes
