"""Ironclads plans that take no thought. A bot that cannot beat them is no opponent."""

from collections.abc import Callable

from pbem.protocol.canon import Document
from pbem.rules.interface import Bot, Chance
from pbem.rules.ironclads.bots.situation import course_for, situation_of
from pbem.rules.ironclads.view import Picture, View


def _to_all(signal: Callable[[Picture], Document]) -> Bot:
    """A bot that gives every division and lone ship the same order, at its best speed unless the order names one."""

    def bot(view: View, chance: Chance) -> Document:
        picture, divisions, ships = Picture(view), [], []
        for force in situation_of(picture).forces:
            orders = signal(picture)
            orders["steer"] = {"speed": force.pace} | orders["steer"]
            if force.is_division:
                divisions.append({"ships": [ship.name for ship in force.ships]} | orders)
            else:
                ships.append({"ship": force.ships[0].name} | orders)
        return {"divisions": divisions, "ships": ships}

    return bot


def _run(picture: Picture) -> Document:
    return {"steer": {"course": course_for(picture.escape)} if picture.escape else {"keep_away": 70}}


LAZY_PLANS: dict[str, Bot] = {
    "no orders": lambda view, chance: {},
    "stop engines": _to_all(lambda picture: {"steer": {"speed": 0}}),
    "charge": _to_all(lambda picture: {"steer": {"close": "nearest"}, "ram": ["nearest"]}),
    "run": _to_all(_run),
    "close to 20": _to_all(lambda picture: {"steer": {"close": "nearest", "range": 20}}),
}
