"""Dead reckoning of a whole turn from one seat's view: where its ships will be if nothing hits them."""

from typing import NamedTuple

from pbem.errors import Problem
from pbem.rules.ironclads.chart import Passage
from pbem.rules.ironclads.compass import MOVES_A_TURN, Point, ahead, run
from pbem.rules.ironclads.fleet_orders import FleetOrders
from pbem.rules.ironclads.handling import Manoeuvre, manoeuvre
from pbem.rules.ironclads.movement import sail
from pbem.rules.ironclads.pilot import con
from pbem.rules.ironclads.precedence import Script, full_script, listed_ships
from pbem.rules.ironclads.sequence import tabletop_choice
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.signals import take_orders
from pbem.rules.ironclads.view import Picture, View


class Step(NamedTuple):
    made: Manoeuvre
    notes: list[Problem]
    passage: Passage | None
    """None if she capsizes, or is aground already."""


class Reckoning(Picture):
    """The side's ships after the turn. Allies carry on, and each enemy in sight holds her course and speed.

    The orders must name only ships of the seat's command, each once. With `alone`, each ship is sailed as if all
    others stood still, which is how version 1 checks written moves.
    """

    def __init__(self, view: View, orders: FleetOrders, *, alone: bool = False) -> None:
        super().__init__(view)
        take_orders(orders, self.roster, self.divisions, self.switches)
        self.starts: dict[str, Point] = {ship.name: ship.at for ship in self.fleet}
        self.steps: dict[str, list[Step]] = {}
        """By ship, in the order in which they act."""
        bridge = self.bridge()
        if self.tabletop:
            choice = tabletop_choice(view["seat"], listed_ships(orders, self.roster), self.fleet)
            script: Script = [choice] if choice else []
        else:
            ours_first = sorted(self.fleet, key=lambda ship: ship.seat != view["seat"])
            script = full_script(orders, self.roster, ours_first, bridge.divisions)
        if alone:
            script = [(ship.copy(), moves) for ship, moves in script]
        for index in range(1 if self.tabletop else MOVES_A_TURN):
            for ship, moves in script:
                if ship.on_map:
                    helm, notes = con(bridge, ship, moves[index] if index < len(moves) else None)
                    self._sail(ship, manoeuvre(ship, helm), notes)
                    ship.moved = ship.moved if alone else (view["turn"] + 1, index + 1)
            for name, each in self.contacts.items():
                if each.in_sight and not alone:
                    self.contacts[name] = each._replace(at=ahead(each.at, each.heading, run(each.speed or 0)))

    def _sail(self, ship: Ship, made: Manoeuvre, notes: list[Problem]) -> None:
        if made.capsizes:
            ship.status, ship.speed = "sunk", 0
        passage = sail(self.chart, ship, made, self.escape) if ship.status == "afloat" else None
        self.steps.setdefault(ship.name, []).append(Step(made, notes, passage))
