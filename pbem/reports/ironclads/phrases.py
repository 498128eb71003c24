"""Lengths, headings and standing orders as a seaman would say them."""

from collections.abc import Sequence
from typing import Any

from pbem.reading.names import find_name
from pbem.reports.words import listing, sentence, words_for
from pbem.rules.ironclads.cards import Card
from pbem.rules.ironclads.compass import CABLE
from pbem.rules.ironclads.orders import GUNS, NEAREST, TORPEDOES, Fire
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.view import Picture


def say(table: str, code: str, /, **args: Any) -> str:
    return words_for("ironclads").say(table, code, **args)


def cables(length: int) -> str:
    """To a tenth. A range just past a band's limit is rounded up, so that it never reads as within it."""
    return f"{-(-length * 10 // CABLE) / 10:g}"


def position(point: Sequence[int]) -> str:
    return f"({round(point[0] / CABLE, 1) + 0:g}, {round(point[1] / CABLE, 1) + 0:g})"


def heading(points: int) -> str:
    return f"{say('compass', 'points').split()[points]} ({points})"


def hand(turn: int) -> str:
    return say("compass", "port" if turn < 0 else "starboard")


def weapon_name(picture: Picture, code: str) -> str:
    return next(weapon["name"] for weapon in picture.view["weapons"] if weapon["code"] == code)


def card_of(picture: Picture, name: str) -> Card:
    contact = picture.contacts.get(name)
    return contact.card if contact else next(ship.card for ship in picture.fleet if ship.name == name)


def standing_orders(picture: Picture, ship: Ship) -> list[str]:
    fire = "; ".join(_fire(picture, ship, line) for line in ship.fire) or say("orders", "hold_fire")
    ram = [say("orders", "ram", targets=_targets(picture, ship.ram))] if ship.ram else []
    return [sentence(each) for each in (_steer(picture, ship), fire, *ram)]


def _steer(picture: Picture, ship: Ship) -> str:
    steer = ship.steer
    if steer is None:
        return say("orders", "keep_circling" if ship.circling else "hold")
    speed = ship.ordered_speed if steer.speed is None else steer.speed
    if steer.course is not None:
        return say("orders", "course", heading=heading(steer.course), speed=speed)
    if steer.go_to is not None:
        return say("orders", "go_to", at=position([each * CABLE for each in steer.go_to]), speed=speed)
    if steer.follow is not None:
        leader = find_name(steer.follow, (each.name for each in picture.fleet))
        return say("orders", "follow" if steer.speed is None else "follow_at", leader=leader, speed=speed)
    if steer.close is not None:
        target = _targets(picture, [steer.close])
        return say("orders", "close" if steer.range else "run_down", target=target, range=steer.range, speed=speed)
    return say("orders", "speed", speed=speed)


def _fire(picture: Picture, ship: Ship, line: Fire) -> str:
    codes = [*ship.card.weapons, GUNS, TORPEDOES]
    picked = [find_name(name, codes) or name for name in line.weapons or ()]
    weapons = listing([weapon_name(picture, code) if code in ship.card.weapons else code for code in picked])
    text = say("orders", "fire", weapons=weapons or say("orders", "everything"), targets=_targets(picture, line.at))
    if line.mounts is not None:
        text += say("orders", "mounts", mounts=line.mounts)
    return text if line.within is None else text + say("orders", "within", range=line.within)


def _targets(picture: Picture, names: Sequence[str]) -> str:
    proper = [find_name(name, [*picture.contacts, NEAREST]) for name in names]
    shown = [say("orders", "nearest") if name == NEAREST else str(name) for name in proper]
    return say("orders", "otherwise").join(shown) or say("orders", "nobody")
