"""A view with the indexes that a page needs, so that a page's cost grows only as the fleets do."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from math import dist

from pbem.reading.names import name_key
from pbem.reports.ironclads.condition import Peril, hits_of_the_turn, immobility, perils
from pbem.rules.ironclads.action import Event
from pbem.rules.ironclads.blueprint import Cell
from pbem.rules.ironclads.bridge import Bridge
from pbem.rules.ironclads.compass import Point
from pbem.rules.ironclads.division import Division
from pbem.rules.ironclads.formation import muster
from pbem.rules.ironclads.ship import Contact, Hits, Ship
from pbem.rules.ironclads.victory import is_crippled, is_lost
from pbem.rules.ironclads.view import Picture, View


class Survey(Picture):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.ours = {ship.name for ship in self.fleet}
        self.inboard = {ship.name: ship for ship in self.ships}
        """Those whose insides are known: the side's own, and with the fog off the enemy's too."""
        self.known: dict[str, Ship | Contact] = {**self.contacts, **self.inboard}
        """The most that is known of each ship."""
        self.weapon_names = {weapon["code"]: weapon["name"] for weapon in view["weapons"]}
        self.class_numbers = {name: number for number, name in enumerate(self.cards, 1)}
        self._names = {name_key(name): name for name in self.known}
        self._eyes = {ship.at: ship for ship in self.fleet if ship.on_map}
        self._marks = {each.at: each for each in self.contacts.values() if each.in_sight}
        self._events: dict[str, list[Event]] = defaultdict(list)
        for event in view["events"]:
            self._events[event["code"]].append(event)
        self.fresh_damage: dict[str, set[Cell]] = {}
        for event in self.events("wrecked"):
            self.fresh_damage.setdefault(event["ship"], set()).add(tuple(event["cell"]))

    def events(self, code: str) -> Sequence[Event]:
        return self._events.get(code, ())

    def proper(self, name: str) -> str:
        """A ship's name as the scenario spells it."""
        return self._names.get(name_key(name), name)

    def nearest_friend(self, point: Point) -> Ship | None:
        return self._eyes[min(self._eyes, key=partial(dist, point))] if self._eyes else None

    def nearest_enemy(self, point: Point) -> Contact | None:
        """Of those in sight."""
        return self._marks[min(self._marks, key=partial(dist, point))] if self._marks else None

    @cached_property
    def crippled(self) -> set[str]:
        """Ships on the map that are known to be. Under fog the enemy's are told only when the battle is over."""
        told = {event["ship"] for event in self.events("crippled")}
        return told | {ship.name for ship in self.ships if ship.on_map and is_crippled(ship)}

    @cached_property
    def near_sinking(self) -> dict[str, list[Peril]]:
        """By ship, of those that are known to be."""
        by_section = self.view["options"]["torpedoes"] == "section"
        return {ship.name: found for ship in self.ships if (found := perils(ship, torpedoes_wreck_sections=by_section))}

    @cached_property
    def immobile(self) -> dict[str, str]:
        """The cause, for each ship that is known never to move again."""
        return {name: cause for name, ship in self.known.items() if (cause := immobility(ship))}

    @cached_property
    def fresh_hits(self) -> dict[str, list[Hits]]:
        return hits_of_the_turn(self.view["events"])

    def fate(self, name: str) -> str | None:
        """How she counts as lost, if she is known to."""
        ship = self.known[name]
        if ship.status in ("sunk", "withdrawn"):
            return ship.status
        lost = is_lost(ship, self.switches) if isinstance(ship, Ship) else name in self.crippled
        return "crippled" if lost else None

    @cached_property
    def own_bridge(self) -> Bridge:
        """Made on first use, so any orders must be taken before that."""
        return self.bridge()

    def division_of(self, ship: Ship) -> Division | None:
        return self.own_bridge.divisions.get(ship.name)

    def members(self, division: Division) -> list[Ship]:
        return [self.own_bridge.friends[name] for name in division.ships]

    def line_of(self, division: Division) -> list[Ship]:
        """Those that keep station, from the one that leads."""
        return muster(self.own_bridge, division)[0]

    def leader_of(self, division: Division) -> Ship:
        return (self.line_of(division) or self.members(division))[0]

    def stragglers(self, division: Division) -> list[Ship]:
        return muster(self.own_bridge, division)[1]
