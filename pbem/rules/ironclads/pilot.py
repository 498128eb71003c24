"""Standing orders for helm and speed, worked out each move from what the ship's side can see (A5)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pbem.errors import Problem, warning
from pbem.reading.names import name_key
from pbem.rules.ironclads.chart import Chart
from pbem.rules.ironclads.compass import (
    ABEAM,
    CABLE,
    POINTS,
    Point,
    ahead,
    bearing,
    distance,
    relative_bearing,
    run,
    swing,
)
from pbem.rules.ironclads.handling import SAFE_TURN, Helm, legal_helms, manoeuvre, speeds, widest_turn
from pbem.rules.ironclads.orders import NEAREST, Move, Steer
from pbem.rules.ironclads.ram import REACH, ram_value
from pbem.rules.ironclads.sea_room import Waters
from pbem.rules.ironclads.ship import ON_MAP, Contact, Ship

STATION = 4 * CABLE
"""How far astern a following ship keeps."""
ARRIVED = CABLE
RANGE_SLACK = 2 * CABLE


@dataclass(frozen=True, slots=True)
class Bridge:
    """All that a ship is conned by. It holds nothing that her side cannot see."""

    chart: Chart
    escape: str | None
    friends: Sequence[Ship]
    contacts: Mapping[str, Contact]


@dataclass(frozen=True, slots=True)
class Wish:
    heading: int
    speed: int
    goal: Point | None = None
    """Where she means to stop, if anywhere: what lies beyond is no danger."""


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
    wish = _wish(bridge, ship, ship.steer, notes) if ship.steer else Wish(ship.heading, ship.speed)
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


def quarry(bridge: Bridge, ship: Ship, name: str) -> Contact | None:
    """The enemy of that name, or the nearest; one in sight before one that is only remembered."""
    key = name_key(name)
    candidates = [
        contact
        for contact in bridge.contacts.values()
        if contact.status in ON_MAP and key in (NEAREST, name_key(contact.name))
    ]
    return min(
        candidates, key=lambda each: (not each.in_sight, distance(ship.at, each.at), each.name), default=None
    )


def _wish(bridge: Bridge, ship: Ship, steer: Steer, notes: list[Problem]) -> Wish:
    speed = ship.ordered_speed if steer.speed is None else steer.speed
    if steer.course is not None:
        return Wish(steer.course, speed)
    if steer.go_to is not None:
        return _go_to(ship, (steer.go_to[0] * CABLE, steer.go_to[1] * CABLE), speed)
    if steer.follow is not None:
        key = name_key(steer.follow)
        if leader := next((each for each in bridge.friends if name_key(each.name) == key), None):
            return _follow(ship, leader, steer.speed)
        notes.append(warning("no_leader", leader=steer.follow))
    if steer.close is not None:
        if contact := quarry(bridge, ship, steer.close):
            return _close(ship, contact, (steer.range or 0) * CABLE, speed)
        if name_key(steer.close) != NEAREST:
            notes.append(warning("no_quarry", target=steer.close))
    return Wish(ship.heading, speed)


def _go_to(ship: Ship, goal: Point, speed: int) -> Wish:
    """She slows as she nears the point, and stops there."""
    left = distance(ship.at, goal)
    if left <= ARRIVED:
        return Wish(ship.heading, 0, goal)
    change = ship.particulars["speed_change"]
    while speed > change + 1 and run(sum(range(speed, 0, -change))) > left:
        speed -= 1
    return Wish(bearing(ship.at, goal), speed, goal)


def _follow(ship: Ship, leader: Ship, most: int | None) -> Wish:
    """She steers for the leader, at whatever speed, up to `most`, keeps her station."""
    gap = distance(ship.at, leader.at)
    if leader.moved > ship.moved:
        gap -= run(leader.speed)  # the leader has had her move, and this ship has not
    heading = bearing(ship.at, leader.at) if leader.at != ship.at else leader.heading
    paid = min(abs(swing(ship.heading, heading)), ship.particulars["turn"]) * ship.particulars["turn_cost"]
    speed = max(0, leader.speed + (gap - STATION) // CABLE)
    speed += paid if speed else 0
    return Wish(heading, speed if most is None else min(speed, most))


def _close(ship: Ship, contact: Contact, wanted: int, speed: int) -> Wish:
    gap = distance(ship.at, contact.at)
    if not contact.in_sight:
        return Wish(bearing(ship.at, contact.at) if gap > STATION else ship.heading, speed)
    if wanted == 0:
        return _run_down(ship, contact, speed)
    excess = gap - wanted
    if excess > RANGE_SLACK + 2 * run(speed):
        off = 0 if gap > ship.card.reach else 4  # once in range, an oblique approach opens the arcs
    else:
        off = 5 if excess > RANGE_SLACK else ABEAM if excess > -RANGE_SLACK else 11
    line = bearing(ship.at, contact.at)
    heading = min(line - off, line + off, key=lambda each: abs(swing(ship.heading, each)))
    return Wish(heading % POINTS, speed)


def _run_down(ship: Ship, contact: Contact, speed: int) -> Wish:
    """From afar she leads the target. Near, she takes the move that puts its next position under her bow."""
    step = run(contact.speed or 0)
    gap = distance(ship.at, contact.at)
    if gap > 2 * REACH + run(speed):
        moves = min(gap // (2 * max(run(speed), 1)), 4)
        return Wish(bearing(ship.at, ahead(contact.at, contact.heading, step * moves)), speed)
    mark = ahead(contact.at, contact.heading, step * 3 // 4)

    def miss(helm: Helm) -> int:
        made = manoeuvre(ship, helm)
        end = ahead(ship.at, ship.heading + made.turn, run(made.speed))
        off_bow = abs(relative_bearing(end, ship.heading + made.turn, mark))
        punch = max(0, ram_value(ship.card, made.speed, contact.card))
        return (
            abs(distance(end, mark) - REACH * 3 // 5)
            + (off_bow - punch * 2) * CABLE // 2
            - run(made.speed) // 2
        )

    slowest = speeds(ship)[0]
    helms = (
        each
        for each in legal_helms(ship)
        if each.turn is not None and (each.speed or 0) <= max(speed, slowest)
    )
    best = min(helms, key=miss)
    return Wish((ship.heading + (best.turn or 0)) % POINTS, speed if best.speed is None else best.speed)
