"""How a ship that is told to run an enemy down steers for the last few cables (A5)."""

from itertools import product

from pbem.rules.ironclads.bridge import Wish
from pbem.rules.ironclads.compass import CABLE, POINTS, ahead, bearing, distance, relative_bearing, run
from pbem.rules.ironclads.handling import SAFE_TURN, Helm, legal_helms, manoeuvre, nearest_speed, speeds, widest_turn
from pbem.rules.ironclads.ram import POINTS_OFF, REACH, ram_value
from pbem.rules.ironclads.ship import Contact, Ship
from pbem.rules.ironclads.station import half

STANDING_ON = range(5)
"""Moves for which a run may begin by holding her course, to gain room and speed."""
RUDDERS = (1, 2, SAFE_TURN)
"""The most points that a run turns in a move. A gentle turn takes longer but keeps her way."""
LONGEST_RUN = 14
PATIENCE = 8
"""A blow this many moves off is worth half of the same blow now."""
TRUSTED_MOVES = 4
"""For how long the target is expected to hold her course and speed."""
SURE_REACH = REACH * 3 // 5
"""From the rammer to the middle of the water that is under her bow."""


def ramming_wish(ship: Ship, contact: Contact, speed: int) -> Wish:
    """The move that puts the target's next position under her bow at the best speed, or else a course to meet her."""
    stride = run(contact.speed or 0)
    mark, least = ahead(contact.at, contact.heading, stride * 3 // 4), half(min(speed, ship.max_speed))
    blows, cost, possible = [], ship.particulars["turn_cost"], speeds(ship)
    for knots in possible if distance(ship.at, mark) <= REACH + run(possible[-1]) else ():
        widest = min(widest_turn(ship, knots), SAFE_TURN)
        for turn in range(-widest, widest + 1):
            left = knots - abs(turn) * cost
            if least <= left <= max(speed, possible[0]) and (value := ram_value(ship.card, left, contact.card)) > 0:
                heading = (ship.heading + turn) % POINTS
                miss = distance(ahead(ship.at, heading, run(left) + SURE_REACH), mark)
                if miss <= SURE_REACH - stride // 4:
                    blows.append((miss - value * CABLE, heading, left))
    if blows:
        _, heading, left = min(blows)
        return Wish(heading, left, least=least)
    moves = min(distance(ship.at, contact.at) // max(run(speed), 1), 2)
    # She keeps the speed that her ram needs, even if that takes her past the target and round again.
    needed = next((knots for knots, _ in ship.card.data["ram"] if ram_value(ship.card, knots, contact.card) > 0), 0)
    return Wish(
        bearing(ship.at, ahead(contact.at, contact.heading, stride * moves)),
        speed,
        least=max(least, min(needed, speed) - 2),
    )


def ramming_helm(ship: Ship, contact: Contact, speed: int) -> Helm:
    """Version 1. Turning after the target would cost her the speed that a ram needs, so she tries out whole runs."""
    best, opening = 0, None
    for standing_on, rudder in product(STANDING_ON, RUDDERS):
        worth, helms = _try_run(ship.copy(), contact, speed, standing_on, rudder, best)
        if worth > best:
            best, opening = worth, helms[0] if len(helms) > 1 else None
    return opening or _closest_aim(ship, contact, speed)


def _try_run(
    ship: Ship, contact: Contact, speed: int, standing_on: int, rudder: int, best: int
) -> tuple[int, list[Helm]]:
    """What the blow at its end is worth, and its helms. It is given up once it cannot beat the best so far."""
    helms, hardest = [], ram_value(ship.card, min(speed, ship.max_speed), contact.card)
    for move in range(LONGEST_RUN):
        if _worth(hardest, move) <= best:
            break
        mark = ahead(contact.at, contact.heading, run(contact.speed or 0) * min(move + 1, TRUSTED_MOVES))
        knots = nearest_speed(ship, speed)
        widest = 0 if move < standing_on else min(rudder, widest_turn(ship, knots))
        helms.append(Helm(knots, max(-widest, min(widest, relative_bearing(ship.at, ship.heading, mark)))))
        made = manoeuvre(ship, helms[-1])
        ship.heading, ship.speed, ship.circling = (ship.heading + made.turn) % POINTS, made.speed, made.circling
        ship.at = ahead(ship.at, ship.heading, run(ship.speed))
        # Well inside RAM-1's limits, for the target will not do just as expected.
        if (
            CABLE < distance(ship.at, mark) < REACH - CABLE // 2
            and abs(relative_bearing(ship.at, ship.heading, mark)) <= POINTS_OFF // 2
            and (value := ram_value(ship.card, ship.speed, contact.card)) > 0
        ):
            return _worth(value, move), helms
    return 0, helms


def _worth(value: int, moves_off: int) -> int:
    return 1000 * value // (PATIENCE + moves_off)


def _closest_aim(ship: Ship, contact: Contact, speed: int) -> Helm:
    """The move that best puts the target's next position under her bow."""
    mark = ahead(contact.at, contact.heading, run(contact.speed or 0) * 3 // 4)

    def miss(helm: Helm) -> int:
        made = manoeuvre(ship, helm)
        end = ahead(ship.at, ship.heading + made.turn, run(made.speed))
        off_bow = abs(relative_bearing(end, ship.heading + made.turn, mark))
        punch = max(0, ram_value(ship.card, made.speed, contact.card))
        return abs(distance(end, mark) - SURE_REACH) + (off_bow - punch * 2) * CABLE // 2 - run(made.speed) // 2

    fastest = max(speed, speeds(ship)[0])
    return min((each for each in legal_helms(ship) if each.turn is not None and (each.speed or 0) <= fastest), key=miss)
