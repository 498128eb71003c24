"""What the order desk needs to offer the legal choices of Ironclads: the rules, worked out into tables."""

from dataclasses import replace
from functools import partial

from pbem.protocol.canon import Document
from pbem.reports.desk_tables import Shared, percent
from pbem.reports.ironclads.phrases import say
from pbem.rules.ironclads.cards import Mount, WeaponData
from pbem.rules.ironclads.compass import CABLE, MOVES_A_TURN, POINTS, ahead, run, swing
from pbem.rules.ironclads.gunnery import CONFIRM
from pbem.rules.ironclads.handling import SAFE_TURN, WIDEST_CIRCLE, speeds, widest_turn
from pbem.rules.ironclads.orders import GUNS, MAX_CABLES, MAX_FIRE_LINES, TORPEDOES
from pbem.rules.ironclads.ram import unfit_to_ram
from pbem.rules.ironclads.ship import ON_MAP, Ship
from pbem.rules.ironclads.view import Picture, View

UNIT = 10**6
"""The length at which the compass is given, so that the desk rounds a run as the judge does."""


def choices(view: View) -> Document:
    picture, handling, broadsides, mounts = Picture(view), Shared(), Shared(), Shared()
    names = {weapon["code"]: weapon["name"] for weapon in view["weapons"]}
    ships = [
        {
            **_particulars(ship, literal=picture.literal),
            "handling": handling.place_of(_handling_key(ship), partial(_handling, ship)),
            "weapons": _weapons(ship, broadsides),
            "mounts": [mounts.place_of(_mount(each, names)) for each in ship.card.mounts if ship.can_fire(each)],
        }
        for ship in picture.command
    ]
    points = say("compass", "points").split()
    return {
        "ships": ships,
        "handling": handling.tables,
        "broadsides": broadsides.tables,
        "mounts": mounts.tables,
        "weapons": [_odds(weapon) for weapon in view["weapons"]],
        "friends": [
            {"name": each.name, "at": each.at, "heading": each.heading} for each in picture.fleet if each.on_map
        ],
        "enemies": [
            {
                "name": each.name,
                "at": each.at,
                "heading": each.heading,
                "in_sight": each.in_sight,
                "large": each.card.blueprint.sectioned,
            }
            for each in picture.contacts.values()
            if each.status in ON_MAP
        ],
        "compass": [{"name": name, "along": ahead((0, 0), point, UNIT)} for point, name in enumerate(points)],
        "escape": picture.escape,
        "tabletop": picture.tabletop,
        "moves": 1 if picture.tabletop else MOVES_A_TURN,
        "unit": UNIT,
        "cable": CABLE,
        "farthest": MAX_CABLES,
        "safe_turn": SAFE_TURN,
        "widest_circle": WIDEST_CIRCLE,
        "most_lines": MAX_FIRE_LINES,
    }


def _particulars(ship: Ship, *, literal: bool) -> Document:
    working = [mount.weapon for mount in ship.card.mounts if ship.can_fire(mount)]
    reach = -(-max((weapon.reach for weapon in working), default=CABLE) // CABLE)
    helpless = "aground" if ship.status == "aground" else "steering_lost" if ship.steering_lost else None
    return {
        "name": ship.name,
        "state": {"at": ship.at, "heading": ship.heading, "speed": ship.speed, "circling": ship.circling},
        "max_speed": ship.max_speed,
        "helpless": helpless and say("desk", helpless),
        "disabled": ship.helpless,
        "aim_halved": ship.aim_halved,
        "can_ram": unfit_to_ram(ship, literal=literal) is None,
        "kinds": sorted({TORPEDOES if weapon.torpedo else GUNS for weapon in working}),
        "reach": reach,
        "fighting_range": max(1, reach // 2),
    }


def _handling_key(ship: Ship) -> tuple[object, ...]:
    return ship.card.name, ship.max_speed, max(ship.speed, ship.max_speed), ship.steering_lost, ship.engines_lost


def _handling(ship: Ship) -> list[Document]:
    """By speed: the least and most that she can set next, what each turn leaves of it, and how far it takes her."""
    free, circling = replace(ship, circling=0), replace(ship, circling=1)
    rows = []
    for speed in range(max(ship.speed, ship.max_speed) + 1):
        free.speed = circling.speed = speed
        cost = ship.particulars["turn_cost"]
        rows.append(
            {
                "free": [speeds(free)[0], speeds(free)[-1]],
                "circling": [speeds(circling)[0], speeds(circling)[-1]],
                "left": [speed - points * cost for points in range(widest_turn(ship, speed) + 1)],
                "run": run(speed),
            }
        )
    return rows


def _weapons(ship: Ship, broadsides: Shared) -> list[Document]:
    """For each weapon that can still fire, its shots at each point clockwise from the bow.

    Only the fixed page of release 0.1.0 reads the shots. Later ones go by the mounts on her card.
    """
    weapons = []
    for code in ship.card.weapons:
        mounts = [each for each in ship.card.mounts if each.weapon.code == code and ship.can_fire(each)]
        if mounts:
            left = ship.ammunition[code]
            shots = tuple(
                min(left, sum(each.barrels * each.weapon.shots for each in mounts if each.bears(swing(0, point))))
                for point in range(POINTS)
            )
            weapons.append({"code": code, "left": left, "shots": broadsides.place_of(shots)})
    return weapons


def _mount(mount: Mount, names: dict[str, str]) -> tuple[int, str]:
    side = "" if mount.side == "either" else f", {mount.side}"
    return mount.number, f"{mount.number}: {names[mount.weapon.code]}{side}"


def _odds(weapon: WeaponData) -> Document:
    bands = [
        {
            "range": limit,
            "need": need,
            "percent": percent(7 - need, 6),
            "halved": percent((7 - need) * (7 - CONFIRM), 36),
        }
        for limit, need in weapon["to_hit"]
    ]
    return {"code": weapon["code"], "name": weapon["name"], "bands": bands}
