"""Who may be attacked, and who is: the escort rule, a player's preferences, and doctrine for the rest."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.rules.war_at_sea.action import Action
from pbem.rules.war_at_sea.board import Board
from pbem.rules.war_at_sea.naming import is_meant
from pbem.rules.war_at_sea.orders import Fire
from pbem.rules.war_at_sea.shots import Shot
from pbem.rules.war_at_sea.state import Ship

Preferences = Sequence[Sequence[str]]

CONVOY_WORTH = 20


def is_escort(ship: Ship) -> bool:
    return ship.on_surface and ship.kind != "convoy" and ship.status != "disabled" and ship.damage == 0


def exposed(ships: Sequence[Ship], *, ignore_escorts: bool = False) -> list[Ship]:
    """Those of one side's ships that can be attacked: no U-boat, and no convoy while an escort is whole."""
    escorted = not ignore_escorts and any(map(is_escort, ships))
    return [ship for ship in ships if ship.on_surface and not (escorted and ship.kind == "convoy")]


def worth(ship: Ship) -> int:
    """Doctrine's measure of a target: a convoy first, then by firepower; less if she is leaving anyway."""
    value = CONVOY_WORTH if ship.kind == "convoy" else 1 + 2 * (ship.guns + ship.air)
    return value if ship.status == "disabled" else 3 * value


def first_choice(preferences: Preferences, targets: Sequence[Ship]) -> list[Ship]:
    """The targets that the first usable preference stands for; none if no preference is usable."""
    for words in preferences:
        if group := [ship for ship in targets if is_meant(ship.unit, words)]:
            return group
    return []


def pick(preferences: Preferences, targets: Sequence[Ship], drawn: Mapping[Ship, int]) -> Ship:
    """`drawn` is the dice already aimed at each. A preferred group shares them evenly; doctrine, by worth."""
    group = first_choice(preferences, targets)
    if len(group or targets) == 1:
        return (group or targets)[0]
    if group:
        return min(group, key=lambda ship: (drawn.get(ship, 0), -worth(ship)))
    return max(targets, key=lambda ship: worth(ship) * 60 // (2 + drawn.get(ship, 0)))


def gunnery_bonus(board: Board, ship: Ship) -> int:
    """What is added to each of her dice: 1 for an undamaged surface ship of a nation with better gunnery."""
    return int(board.nations[ship.unit["nation"]]["gunnery"] and ship.on_surface and not ship.damage)


def preferences_of(ship: Ship, lines: Sequence[Fire]) -> Preferences:
    return [group for line in lines if is_meant(ship.unit, line.ships) for group in line.at] if lines else ()


def volley(
    action: Action, zone: str, firers: Sequence[Ship], enemies: Sequence[Ship], *, chasing: bool = False
) -> Iterator[Shot]:
    """A shot from each firer that has a target, the heaviest choosing first. A pursuer needs one no faster."""
    if not firers or not enemies:
        return
    speed, lines = action.state.speed, action.zone_orders(firers[0].side, zone).fire
    open_to_ships = exposed(enemies)
    open_to_boats = exposed(enemies, ignore_escorts=True) if action.switches.u_boats_ignore_escorts else open_to_ships
    drawn: dict[Ship, int] = {}
    for firer in sorted(firers, key=lambda ship: -ship.guns):
        targets = open_to_ships if firer.on_surface else open_to_boats
        if chasing:
            targets = [each for each in targets if speed(each) <= speed(firer)]
        if (guns := firer.guns) and targets:
            target = pick(preferences_of(firer, lines), targets, drawn)
            drawn[target] = drawn.get(target, 0) + guns
            yield Shot(firer, target, guns, gunnery_bonus(action.board, firer))
