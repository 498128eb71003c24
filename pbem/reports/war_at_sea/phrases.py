"""Ships, sides and places as a report names them."""

from collections.abc import Mapping
from typing import Any

from pbem.reports.words import counted, listing, words_for
from pbem.rules.war_at_sea.board import Board, Kind, Unit

KINDS: tuple[Kind, ...] = ("battleship", "carrier", "cruiser", "convoy", "u-boat")
"""The heaviest first."""


def say(table: str, code: str, /, **args: Any) -> str:
    return words_for("war-at-sea").say(table, code, **args)


def heading(board: Board, place: str) -> str:
    """`the North Sea` is headed `North Sea`."""
    return board.name_of(place).removeprefix("the ")


def factors(unit: Unit, left: tuple[int, int, int] | None = None) -> str:
    """As on her counter, or with the guns, speed and aircraft that she has `left`."""
    guns, speed, air = left or (unit["guns"], unit["speed"], unit["air"])
    return f"{guns}-{unit['defence']}-{speed}" + (f"/{air}" if unit["air"] else "")


def halves(count: int) -> str:
    """So many half points, in points."""
    whole, half = divmod(abs(count), 2)
    return ("-" if count < 0 else "") + (str(whole) if whole or not half else "") + ("½" if half else "")


def muster(force: Mapping[Kind, int]) -> str:
    """Such as "2 battleships and 1 cruiser"."""
    return listing([counted(force[kind], say("kinds", kind)) for kind in KINDS if force.get(kind)])
