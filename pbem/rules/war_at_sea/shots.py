"""The dice of a shot, and a step of fire in which all shots are simultaneous."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pbem.rules.war_at_sea import labels
from pbem.rules.war_at_sea.action import Action, names
from pbem.rules.war_at_sea.board import ENEMY
from pbem.rules.war_at_sea.state import Ship

DISABLES = 5
HITS = 6


class Shot(NamedTuple):
    firer: Ship | None
    """None for land-based air."""
    target: Ship
    dice: int
    bonus: int = 0
    in_pursuit: bool = False
    """Of a shot at or by a group that has withdrawn, in a round that others may be fighting too."""


def roll_shot(dice: int, bonus: int, roll: Callable[[str, int], list[int]]) -> tuple[bool, int]:
    """Whether the target is disabled, and the damage: each 6 earns a die, whose value that is."""
    disabled, hits = False, 0
    for die in roll("attack", dice):
        if die + bonus >= HITS:
            hits += 1
        elif die + bonus == DISABLES:
            disabled = True
    return disabled, sum(roll("damage", hits)) if hits else 0


def sinks(damage: int, defence: int) -> bool:
    return damage > defence


def fire(action: Action, place: str, step: str, round_: int, shots: Sequence[Shot]) -> None:
    """The shots are all chosen beforehand, so a ship that one sinks still fires her own."""
    at_sea = place in action.board.zones
    targets: dict[Ship, str] = {}
    for shot in shots:
        firer, target = shot.firer.name if shot.firer else None, shot.target
        targets[target] = "pursuit" if shot.in_pursuit else step
        roll = action.cup("open", labels.shot(place, targets[target], round_, firer, target.name))
        disabled, damage = roll_shot(shot.dice, shot.bonus, roll)
        target.damage += damage
        if disabled and at_sea:  # disabling a ship in port does nothing
            target.status, target.was_disabled = "disabled", action.board.version > 1
        action.tell_both(
            "shot",
            place=place,
            step=targets[target],
            round=round_,
            side=ENEMY[target.side],
            by=firer,
            target=target.name,
            bonus=shot.bonus,
            disabled=disabled,
            damage=damage,
            rolls=roll.rolls,
            **({"total": target.damage} if damage and action.board.version > 1 else {}),
        )
    sunk: dict[str, list[Ship]] = {}
    for ship, last_step in targets.items():
        if sinks(ship.damage, ship.unit["defence"]):
            ship.status = "sunk"
            sunk.setdefault(last_step, []).append(ship)
    for last_step, ships in sunk.items():
        action.tell_both("sunk", place=place, step=last_step, round=round_, ships=names(ships))
    action.observe(targets)
