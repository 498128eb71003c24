"""A turn while it is being played: the state, the dice, and what each side has witnessed so far."""

from typing import Any, NamedTuple

from pbem.protocol.dice import Cup, Dice, Stream
from pbem.rules.ironclads.bridge import Bridge
from pbem.rules.ironclads.ship import Contact, Ship, roster
from pbem.rules.ironclads.state import State

Event = dict[str, Any]
"""A `code`, a `round`, the `ship` that it is about, and its own facts."""


class Witnessed(NamedTuple):
    side: str
    event: Event


class Action:
    def __init__(self, state: State, dice: Dice) -> None:
        self.state = state
        self.setting = state.setting
        self.dice = dice
        self.round = 0
        self.events: list[Witnessed] = []
        self.just_sunk: list[Ship] = []
        """Sunk in this move. What they alone could see is lost when it ends."""
        self.fleets = {side: state.fleet(side) for side in self.setting.sides}
        self.rosters = {side: roster(fleet) for side, fleet in self.fleets.items()}
        self.bridges: dict[str, Bridge] = {}
        self.man_the_bridges()
        self.spotters: dict[str, Ship] = {}
        """For a ship in sight, by name, an enemy known to see her. It spares `sight` asking the whole fleet."""

    def man_the_bridges(self) -> None:
        """Again whenever the divisions are formed anew."""
        setting, state = self.setting, self.state
        for side, fleet in self.fleets.items():
            waters = setting.chart, setting.escape[side]
            self.bridges[side] = Bridge(setting.switches, *waters, fleet, state.divisions[side], state.contacts[side])

    @property
    def now(self) -> tuple[int, int]:
        return self.state.turn, self.round

    def enemies(self, ship: Ship) -> list[Ship]:
        """On the map or not."""
        return self.fleets[self.setting.enemy_of[ship.side]]

    def contact_on(self, ship: Ship) -> Contact | None:
        """What her enemy knows of her."""
        return self.state.contacts[self.setting.enemy_of[ship.side]].get(ship.name)

    def is_watched(self, ship: Ship) -> bool:
        contact = self.contact_on(ship)
        return contact is not None and contact.in_sight

    def cup(self, stream: Stream, label: str) -> Cup:
        return Cup(self.dice, stream if self.setting.fog else "open", label)

    def tell_own_side(self, ship: Ship, code: str, /, **facts: Any) -> None:
        self.events.append(Witnessed(ship.side, self._event(ship, code, facts)))

    def tell_enemy(self, ship: Ship, code: str, /, **facts: Any) -> None:
        self.events.append(Witnessed(self.setting.enemy_of[ship.side], self._event(ship, code, facts)))

    def tell_both(self, ship: Ship, code: str, /, **facts: Any) -> None:
        event = self._event(ship, code, facts)
        self.events += [Witnessed(side, event) for side in self.setting.sides]

    def tell_inboard(self, ship: Ship, code: str, /, **facts: Any) -> None:
        """Something that happens out of the enemy's sight, unless the fog is off."""
        (self.tell_own_side if self.setting.fog else self.tell_both)(ship, code, **facts)

    def note(self, ship: Ship, reason: str, /, **args: Any) -> None:
        """Why she did not do just what she was told (A5)."""
        self.tell_own_side(ship, "note", reason=reason, args=args)

    def _event(self, ship: Ship, code: str, facts: dict[str, Any]) -> Event:
        return {"code": code, "round": self.round, "ship": ship.name, **facts}
