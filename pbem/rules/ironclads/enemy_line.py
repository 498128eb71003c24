"""Which enemy an order means: by name, the nearest, or by her place in the line, as far as the side can see (A41)."""

from collections.abc import Sequence

from pbem.reading.names import find_name, name_key
from pbem.rules.ironclads.bridge import Bridge
from pbem.rules.ironclads.compass import ABEAM, CABLE, ahead, distance, swing
from pbem.rules.ironclads.fleet_orders import LEADER, PLACES_IN_LINE, REARMOST
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ship import ON_MAP, Contact, Ship

LONGEST_LINE = 40 * CABLE


def quarry(bridge: Bridge, ship: Ship, name: str, *, large: bool = False) -> Contact | None:
    """For "nearest", one in sight comes before one that is only remembered, and then perhaps a `large` one."""
    if is_a_place(bridge, name):
        if found := in_that_place(bridge, ship, name):
            return found
    elif name_key(name) != NEAREST:
        contact = bridge.contacts.get(name) or bridge.contacts.get(find_name(name, bridge.contacts) or "")
        return contact if contact and contact.status in ON_MAP else None

    def rank(each: Contact) -> tuple[bool, bool, int, str]:
        return not each.in_sight, large and not each.card.blueprint.sectioned, distance(ship.at, each.at), each.name

    return min((contact for contact in bridge.contacts.values() if contact.status in ON_MAP), key=rank, default=None)


def is_a_place(bridge: Bridge, name: str) -> bool:
    """A ship that is really called so comes first."""
    return bridge.switches.fleets and name_key(name) in PLACES_IN_LINE and find_name(name, bridge.contacts) is None


def by_name(bridge: Bridge, ship: Ship, names: Sequence[str]) -> list[str]:
    """A list of targets, with each place in the enemy's line replaced by the ship that is there."""
    named = []
    for name in names:
        if not is_a_place(bridge, name):
            named.append(name)
        elif found := in_that_place(bridge, ship, name):
            named.append(found.name)
    return named


def in_that_place(bridge: Bridge, ship: Ship, place: str) -> Contact | None:
    division = bridge.divisions.get(ship.name)
    line = enemy_line(bridge, bridge.friends.get(division.guide, ship) if division else ship)
    if not line:
        return None
    if name_key(place) in (LEADER, REARMOST):
        return line[0 if name_key(place) == LEADER else -1]
    ours = [each for name in division.ships if (each := bridge.friends[name]).on_map] if division else [ship]
    if len(ours) == 1:
        return min(line, key=lambda each: distance(ship.at, each.at))
    number = [each.name for each in ours].index(ship.name)
    return line[min(number, number * len(line) // len(ours))]


def enemy_line(bridge: Bridge, eye: Ship) -> list[Contact]:
    """From van to rear: the nearest large ship in sight, and those that keep her company. Failing any, small ones."""
    seen = [each for each in bridge.contacts.values() if each.in_sight]
    seen = [each for each in seen if each.card.blueprint.sectioned] or seen
    if len(seen) < 2:
        return seen
    first = min(seen, key=lambda each: (distance(eye.at, each.at), each.name))
    line = [
        each
        for each in seen
        if abs(swing(first.heading, each.heading)) <= ABEAM and distance(first.at, each.at) <= LONGEST_LINE
    ]
    if len(line) < 2:
        return line
    east, north = map(sum, zip(*(ahead((0, 0), each.heading, CABLE) for each in line), strict=True))
    return sorted(line, key=lambda each: (-each.at[0] * east - each.at[1] * north, each.name))
