"""Screening: a carrier or convoy that holds her fire can be fired on only when every other ship has an attacker."""

from collections.abc import Iterator, Sequence

from pbem.rules.war_at_sea.action import Action
from pbem.rules.war_at_sea.naming import is_meant
from pbem.rules.war_at_sea.orders import ZoneOrders2
from pbem.rules.war_at_sea.shots import Shot
from pbem.rules.war_at_sea.state import Ship
from pbem.rules.war_at_sea.targets import first_choice, gunnery_bonus, pick, preferences_of, volley, worth

SCREENED = ("carrier", "convoy")


def holding_fire(orders: ZoneOrders2, ships: Sequence[Ship]) -> list[Ship]:
    """One with no guns always does. None does if that would leave no ship to screen her."""
    holding = [
        ship
        for ship in ships
        if ship.unit["kind"] in SCREENED and (not ship.guns or is_meant(ship.unit, orders.hold_fire))
    ]
    return holding if holding and any(ship.on_surface and ship not in holding for ship in ships) else []


def gunfire(
    action: Action, zone: str, firers: Sequence[Ship], enemies: Sequence[Ship], *, chasing: bool = False
) -> Iterator[Shot]:
    """One side's shots in a round."""
    if not (firers and enemies):
        return iter(())
    if not action.switches.screening:
        return volley(action, zone, firers, enemies, chasing=chasing)
    own, theirs = (action.zone_orders(ships[0].side, zone) for ships in (firers, enemies))
    silent, screened = _holding(action, own, firers), _holding(action, theirs, enemies)
    firing = sorted((ship for ship in firers if ship.guns and ship not in silent), key=lambda ship: -ship.guns)
    surface, speed = [ship for ship in enemies if ship.on_surface], action.state.speed
    reach = {ship: [each for each in surface if speed(each) <= speed(ship)] if chasing else surface for ship in firing}
    aims = _aims(own, reach, [ship for ship in surface if ship not in screened], screened)
    return (Shot(firer, target, firer.guns, gunnery_bonus(action.board, firer)) for firer, target in aims)


def _holding(action: Action, orders: ZoneOrders2, ships: Sequence[Ship]) -> list[Ship]:
    """A group that flees screens its own. Of all the rest, pursuers too, any can screen any other."""
    if not any(ship.unit["kind"] in SCREENED for ship in ships):
        return []
    first = ships[0]
    body = ships if first.status == "fleeing" else action.state.at(first.place, first.side, "ready", "disabled")
    return [ship for ship in holding_fire(orders, body) if ship in ships]


def _aims(
    orders: ZoneOrders2, reach: dict[Ship, list[Ship]], screen: list[Ship], screened: list[Ship]
) -> Iterator[tuple[Ship, Ship]]:
    """`reach` is whom each firer could hit but for the screen. Those that pin the screen down choose first."""
    pinning = _pinning(orders, reach, screen, screened) if screened and len(reach) > len(screen) else {}
    drawn: dict[Ship, int] = {}
    for firer in dict.fromkeys([*pinning, *reach]):
        targets = reach[firer]
        if screened and not all(ship in drawn for ship in screen):
            targets = [ship for ship in targets if ship not in screened]
        if targets:
            target = pinning.get(firer) or pick(preferences_of(firer, orders.fire), targets, drawn)
            drawn[target] = drawn.get(target, 0) + firer.guns
            yield firer, target


def _pinning(
    orders: ZoneOrders2, reach: dict[Ship, list[Ship]], screen: list[Ship], screened: list[Ship]
) -> dict[Ship, Ship]:
    """An attacker for each ship of the screen, if that leaves free a ship that wants to fire past it.

    Ships with orders to fire at the screen keep them. The rest of it falls to the lightest of the others.
    """
    pinning: dict[Ship, Ship] = {}
    drawn: dict[Ship, int] = {}
    eager: list[Ship] = []
    for firer, targets in reach.items():
        preferences = preferences_of(firer, orders.fire)
        if targets and (target := pick(preferences, targets, drawn)) in screened:
            eager.append(firer)
        elif first_choice(preferences, targets):
            pinning[firer], drawn[target] = target, drawn.get(target, 0) + firer.guns
    if not eager:
        return {}
    free = sorted((ship for ship in reach if ship not in pinning), key=lambda ship: (ship in eager, ship.guns))
    able = {target: [ship for ship in free if target in reach[ship]] for target in screen if target not in drawn}
    for target in sorted(able, key=lambda ship: (len(able[ship]), worth(ship))):
        attacker = next((ship for ship in able[target] if ship not in pinning), None)
        if attacker is None:
            return {}
        pinning[attacker] = target
    return {} if all(ship in pinning for ship in eager) else pinning
