"""Fog of war (A6). This is the only place where a side's contacts are written."""

from collections.abc import Iterable
from functools import lru_cache

from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.blueprint import TOP_DECK, Cell
from pbem.rules.ironclads.compass import Point, distance_squared
from pbem.rules.ironclads.scenario import Setting
from pbem.rules.ironclads.ship import Contact, Ship, within


def can_see(setting: Setting, eye: Point, point: Point) -> bool:
    if not setting.fog:
        return True
    return distance_squared(eye, point) <= setting.visibility**2 and not setting.chart.land_between(eye, point)


def is_in_sight(action: Action, ship: Ship) -> bool:
    """Whether any enemy ship can see where she is. The last that did is asked first."""
    setting = action.setting
    if not setting.fog:
        return True
    spotter = action.spotters.pop(ship.name, None)
    if spotter is None or not (spotter.on_map and can_see(setting, spotter.at, ship.at)):
        near = within(setting.visibility, ship.at, action.enemies(ship))
        spotter = next((eye for eye in near if can_see(setting, eye.at, ship.at)), None)
    if spotter is not None:
        action.spotters[ship.name] = spotter
    return spotter is not None


def post_spotters(action: Action) -> None:
    """At the start of a turn, finds who it is that sees each ship in sight."""
    for ship in action.state.ships:
        if action.is_watched(ship):
            is_in_sight(action, ship)


def observe(action: Action, ship: Ship, speed: int | None) -> None:
    """Her enemy notes what is to be seen of her now."""
    action.state.contacts[action.setting.enemy_of[ship.side]][ship.name] = Contact(
        name=ship.name,
        card=ship.card,
        at=ship.at,
        heading=ship.heading,
        speed=speed if action.setting.fog else ship.speed,
        status=ship.status,
        wrecked=_on_top_deck(ship.damaged),
        silenced=_on_top_deck(ship.silenced),
        in_sight=ship.on_map,
        seen=action.now,
    )


def observe_again(action: Action, ship: Ship) -> None:
    """After a hit. One that changed nothing on deck 1 must leave no trace, not even in the contact's date."""
    contact = action.contact_on(ship)
    if contact is not None and contact.in_sight:
        on_deck = (_on_top_deck(ship.damaged), _on_top_deck(ship.silenced))
        if on_deck != (contact.wrecked, contact.silenced):
            observe(action, ship, contact.speed)


def look_for(action: Action, ships: Iterable[Ship]) -> None:
    """Each of these ships is sighted, or lost, if that has changed."""
    # By name: the scenario's own order of ships is hidden.
    for ship in sorted(ships, key=lambda ship: ship.id):
        in_sight = is_in_sight(action, ship)
        contact = action.contact_on(ship)
        if contact is not None and contact.in_sight:
            if not in_sight:
                lost = contact._replace(in_sight=False, seen=action.now)
                action.state.contacts[action.setting.enemy_of[ship.side]][ship.name] = lost
                action.tell_enemy(ship, "lost", at=list(contact.at))
        elif in_sight:
            observe(action, ship, None)
            action.tell_enemy(ship, "sighted", at=list(ship.at), heading=ship.heading)


def look_out_from(action: Action, ship: Ship) -> None:
    """She has moved or gone, which can change what her side sees."""
    setting, spotters, enemies = action.setting, action.spotters, action.enemies(ship)
    if not setting.fog:
        return
    if not ship.on_map:
        look_for(action, [enemy for enemy in enemies if enemy.on_map and enemy.name in spotters])
        return
    in_doubt = [enemy for enemy in enemies if spotters.get(enemy.name, ship) is ship]
    if not in_doubt:
        return
    seen = [enemy for enemy in within(setting.visibility, ship.at, in_doubt) if can_see(setting, ship.at, enemy.at)]
    found = [enemy for enemy in seen if enemy.name not in spotters]
    kept = {enemy.name for enemy in seen}
    lost = [enemy for enemy in in_doubt if enemy.name in spotters and enemy.name not in kept and enemy.on_map]
    if found or lost:
        look_for(action, found + lost)


@lru_cache(maxsize=4096)
def _on_top_deck(cells: frozenset[Cell]) -> tuple[int, ...]:
    return tuple(column for deck, column in sorted(cells) if deck == TOP_DECK)
