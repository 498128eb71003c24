"""Attacks on U-boats, and their single attack in the second edition."""

from collections.abc import Iterable, Sequence

from pbem.rules.war_at_sea import labels
from pbem.rules.war_at_sea.action import Action, names
from pbem.rules.war_at_sea.board import Board
from pbem.rules.war_at_sea.shots import DISABLES, HITS, fire
from pbem.rules.war_at_sea.state import Ship
from pbem.rules.war_at_sea.targets import volley

CARRIER_DICE = 3


def boats_in(action: Action, zone: str) -> list[Ship]:
    """Lowest number first."""
    return [ship for ship in action.state.at(zone, "axis", "ready") if not ship.on_surface]


def hunting_dice(board: Board, hunters: Iterable[Ship]) -> int:
    """How many these ships roll against the U-boats."""
    if board.switches.anti_submarine_once_by_ship:
        return sum([CARRIER_DICE if ship.kind == "carrier" else 1 for ship in hunters])
    return sum([ship.attack for ship in hunters])


def losses(dice: Sequence[int], boats: int) -> tuple[int, int]:
    """The dice are pooled: each 6 sinks a boat, and then each 5 disables one."""
    sunk = min(boats, dice.count(HITS))
    return sunk, min(boats - sunk, dice.count(DISABLES))


def anti_submarine(action: Action, zone: str, round_: int) -> None:
    if not (boats := boats_in(action, zone)):
        return
    if action.switches.anti_submarine_once_by_ship and round_ != 1:
        return
    if not (count := hunting_dice(action.board, action.state.at(zone, "allies", "ready"))):
        return
    roll = action.cup("open", labels.anti_submarine(zone, round_))
    sunk, disabled = losses(roll("attack", count), len(boats))
    for number, boat in enumerate(boats[: sunk + disabled]):
        boat.status = "sunk" if number < sunk else "disabled"
    action.tell_both(
        "anti_submarine",
        place=zone,
        round=round_,
        boats=names(boats),
        sunk=names(boats[:sunk]),
        disabled=names(boats[sunk : sunk + disabled]),
        rolls=roll.rolls,
    )
    action.observe(boats)


def torpedo_attack(action: Action, zone: str) -> None:
    shots = volley(action, zone, boats_in(action, zone), action.state.at(zone, "allies", "ready", "disabled"))
    fire(action, zone, "u-boats", 1, list(shots))
