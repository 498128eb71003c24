"""The ways to lose a ship (SNK-0 to SNK-3, A22, A38)."""

from pbem.rules.ironclads import sight
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.blueprint import Blueprint, Cell
from pbem.rules.ironclads.ship import Ship


def fatal_damage(blueprint: Blueprint, damaged: frozenset[Cell]) -> str | None:
    """How this damage sinks her, if it does."""

    def all_damaged(decks: range | list[int], first: range, last: range) -> bool:
        return damaged.issuperset(blueprint.cells(decks, range(first.start, last.stop)))

    sections = blueprint.sections
    for deck in blueprint.underwater_decks:
        if all_damaged([deck], sections[0], sections[-1]):
            return "flooded"  # SNK-1
        if blueprint.sectioned and all_damaged([deck], sections[0], sections[1]):
            return "bow_flooded"  # SNK-2
        if blueprint.sectioned and all_damaged([deck], sections[-2], sections[-1]):
            return "stern_flooded"  # SNK-2
    if blueprint.sectioned and any(all_damaged(blueprint.decks, each, each) for each in sections):
        return "broken"  # SNK-3
    return None


def sink(action: Action, ship: Ship, cause: str, how: str | None = None, by: str | None = None) -> None:
    """Removes her (A16). Her enemy sees her go and why, but not `how`: that is hull damage."""
    ship.status, ship.speed, ship.circling = "sunk", 0, 0
    action.tell_own_side(ship, "sunk", cause=cause, by=by, how=how)
    if action.is_watched(ship):
        action.tell_enemy(ship, "sunk", cause=cause, by=by, how=None if action.setting.fog else how)
        sight.observe(action, ship, 0)
    action.just_sunk.append(ship)
