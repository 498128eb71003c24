"""How `admiral` plays a turn forward: every helm by the real rules, and every shot and ram at its odds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from pbem.protocol.canon import Document
from pbem.rules.ironclads.bots.firepower import WRECK, FireTable, armament_of
from pbem.rules.ironclads.bots.situation import Situation
from pbem.rules.ironclads.bots.targeting import worth_of_hits
from pbem.rules.ironclads.bridge import Bridge
from pbem.rules.ironclads.compass import MOVES_A_TURN, POINTS, Point, bearing, distance, run
from pbem.rules.ironclads.division import Division
from pbem.rules.ironclads.fleet_orders import FleetOrders
from pbem.rules.ironclads.handling import manoeuvre
from pbem.rules.ironclads.location import FACES
from pbem.rules.ironclads.movement import sail
from pbem.rules.ironclads.pilot import con
from pbem.rules.ironclads.ram import REACH, cannot_escape, ram_value, unfit_to_ram
from pbem.rules.ironclads.ship import Contact, Ship, Status, roster
from pbem.rules.ironclads.signals import take_orders
from pbem.rules.ironclads.view import Picture

A_SINKING = 137
"""What it is worth to sink a ship at one blow, in hundredths of finishing her by gunfire."""
DEAD_IN_THE_WATER = 1 * WRECK
"""What it costs a rammer to be stopped among her enemies."""


class Berth(NamedTuple):
    """A ship at the end of a move."""

    at: Point
    heading: int
    speed: int
    status: Status


class Playout(NamedTuple):
    dealt: int
    taken: int
    """Damage, times the worth of the ship that suffers it."""
    ships: dict[str, Ship]
    tracks: dict[tuple[str, int], Berth]
    """By ship and move."""


class Rehearsal:
    """It knows the enemy only by the situation's guesses."""

    def __init__(self, picture: Picture, situation: Situation) -> None:
        self.picture, self.situation, self.worth = picture, situation, worth_of_hits(situation)
        self.leads = picture.view["sides"][0]["id"] == picture.view["side"]
        fleets = situation.fleet, situation.enemies
        self.fire: dict[str, list[FireTable]] = {
            ship.name: [situation.fire(armament, each) for each in targets]
            for ships, targets in (fleets, fleets[::-1])
            for ship in ships
            for armament in [armament_of(ship)]
        }

    def play(
        self, ours: Document, theirs: Document, earlier: Playout | None = None, changed: Collection[str] = ()
    ) -> Playout:
        """After an `earlier` playout only the `changed` ships are conned again. The rest go where they went in it."""
        picture, situation = self.picture, self.situation
        own, enemy = [ship.copy() for ship in picture.fleet], [ship.copy() for ship in situation.enemies]
        fleet, seen = [ship for ship in own if ship.on_map], (_contacts(enemy), _contacts(own))
        bridges = (
            self._bridge(ours, own, [replace(each) for each in picture.divisions], situation.escape, seen[0]),
            self._bridge(theirs, enemy, [], situation.their_escape, seen[1]),
        )
        queues = [
            [(side, ship) for ship in _van_first(ships, bridges[side])] for side, ships in enumerate((fleet, enemy))
        ]
        order = [each for pair in zip_longest(*queues[:: 1 if self.leads else -1]) for each in pair if each]
        harm, tracks = [0, 0], {}
        for move in range(1, MOVES_A_TURN + 1):
            for side, ship in order:
                if not ship.on_map:
                    continue
                if earlier and ship.name not in changed and (berth := earlier.tracks.get((ship.name, move))):
                    ship.at, ship.heading, ship.speed, ship.status = berth
                else:
                    helm, _ = con(bridges[side], ship, None)
                    sail(situation.chart, ship, manoeuvre(ship, helm), bridges[side].escape)
                ship.moved = picture.view["turn"] + 1, move
                tracks[ship.name, move] = Berth(ship.at, ship.heading, ship.speed, ship.status)
                if ship.on_map:
                    harm[side] += self._fight(ship, fleet if side else enemy, bridges[side])
                else:
                    harm[side if ship.status == "escaped" else 1 - side] += self._life(ship)
                seen[1 - side][ship.name] = _contact(ship)
        return Playout(harm[0], harm[1], {ship.name: ship for ship in (*fleet, *enemy)}, tracks)

    def ranges(self, playout: Playout, ship: Ship, enemy: Ship) -> list[int]:
        """In each move, when she fires. The side that leads fires before the enemy has made that move."""
        gaps, tracks = [], playout.tracks
        for move in range(1, MOVES_A_TURN + 1):
            if (ship.name, move) in tracks and (enemy.name, move) in tracks:
                gaps.append(distance(tracks[ship.name, move].at, tracks.get((enemy.name, move - self.leads), enemy).at))
        return gaps

    def _bridge(
        self, orders: Document, ships: list[Ship], divisions: list[Division], edge: str | None, seen: dict[str, Contact]
    ) -> Bridge:
        switches = self.picture.switches
        take_orders(FleetOrders.model_validate(orders), roster(ships), divisions, switches)
        return Bridge(switches, self.situation.chart, edge, ships, divisions, seen)

    def _fight(self, ship: Ship, enemies: Sequence[Ship], bridge: Bridge) -> int:
        """What her best shot is worth, and her ram if she can use it."""
        shot = blow = 0
        for enemy, fire in zip(enemies, self.fire[ship.name], strict=True):
            if enemy.on_map:
                gap = distance(ship.at, enemy.at)
                wrecks = fire.at((bearing(ship.at, enemy.at) - ship.heading) % POINTS, gap)
                shot = max(shot, wrecks * self.worth[enemy.name])
                if ship.ram and gap <= REACH + run(enemy.speed) and (odds := _odds_of_ramming(bridge, ship, enemy)):
                    prize = odds * self._life(enemy) * A_SINKING // (100 * FACES)
                    blow, ship.speed = prize - DEAD_IN_THE_WATER * self.worth[ship.name], 0
        return shot + blow

    def _life(self, ship: Ship) -> int:
        """About half her compartments must be wrecked to finish her."""
        return self.worth[ship.name] * WRECK * len(ship.card.blueprint.parts) // 2


def _odds_of_ramming(bridge: Bridge, ship: Ship, target: Ship) -> int:
    """In sixths."""
    value = ram_value(ship.card, ship.speed, target.card)
    return value if value > 0 and unfit_to_ram(ship) is None and cannot_escape(bridge.chart, ship, target) else 0


def _van_first(ships: Sequence[Ship], bridge: Bridge) -> list[Ship]:
    return sorted(
        ships, key=lambda ship: each.ships.index(ship.name) if (each := bridge.divisions.get(ship.name)) else 0
    )


def _contacts(ships: Sequence[Ship]) -> dict[str, Contact]:
    return {ship.name: _contact(ship) for ship in ships if ship.on_map}


def _contact(ship: Ship) -> Contact:
    return Contact(
        ship.name, ship.card, ship.at, ship.heading, ship.speed, ship.status, (), (), ship.on_map, ship.moved
    )
