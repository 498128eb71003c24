"""The damage that a ship's weapons can be expected to do in one move, by bearing and range."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from pbem.rules.ironclads.blueprint import TOP_DECK, Blueprint
from pbem.rules.ironclads.cards import Mount, Weapon
from pbem.rules.ironclads.compass import ABEAM, CABLE, POINTS, Point, bearing, distance, swing
from pbem.rules.ironclads.location import FACES
from pbem.rules.ironclads.ram import POINTS_OFF, REACH, ram_value, unfit_to_ram
from pbem.rules.ironclads.ship import Ship

WRECK = 1000
"""One wrecked compartment."""
TORPEDO_WORTH = 4
"""A torpedo's wrecks are all under water, and may be a whole section."""
TURRET_WORTH = 2
"""In wrecks, as most reckon it. Any hit silences a turret."""
RAM_WORTH = 411
"""For each pip of its value. Most targets can evade it."""
LONGEST_RANGE = 200
SCARCE = 27
"""With fewer broadsides left, a gun keeps them for a fair range."""
SPREAD = 2
"""The cables by which a plotted range may be out."""

_Barrels = tuple[tuple[Weapon, int, int], ...]
"""Each weapon, with its number and the range within which it is fired."""


class Hull(NamedTuple):
    """The hits on a ship that strike armour, and the worth of those that strike a turret, in hundredths."""

    armour: int
    turrets: int


@dataclass(frozen=True, slots=True, eq=False)
class Armament:
    """A ship's mounts that can still fire. Ships that are armed alike share one, so it is quick to look up."""

    by_bearing: tuple[_Barrels, ...]
    """For each point clockwise from the bow."""
    halved: bool
    reach: int

    def against(self, target: Blueprint, turret_worth: int = TURRET_WORTH) -> "FireTable":
        return _table(self, _hull_of(target, turret_worth))


class FireTable(NamedTuple):
    """An armament's fire at one kind of target, in parts of `WRECK`."""

    rows: Sequence[Sequence[int]]
    """By bearing, then by whole cables of range."""

    def at(self, off_the_bow: int, gap: int) -> int:
        row, cables = self.rows[off_the_bow], -(-gap // CABLE)
        return row[cables] if cables < len(row) else 0

    def blurred(self, error: int) -> "FireTable":
        """For ships that may be so many cables from where they are plotted."""
        rows = [*self.rows[-3:], *self.rows, *self.rows[:3]]
        return FireTable([_blurred(tuple(rows[point : point + 7]), error) for point in range(POINTS)])

    def between(self, firer: Point, heading: int, target: Point) -> int:
        return self.at((bearing(firer, target) - heading) % POINTS, distance(firer, target))

    def broadside(self, gap: int) -> int:
        return max(self.at(ABEAM, gap), self.at(-ABEAM, gap))


def combined(tables: Iterable[FireTable]) -> FireTable:
    return FireTable(list(map(_sum_of, zip(*(table.rows for table in tables), strict=True))))


@lru_cache(maxsize=4096)
def _sum_of(rows: tuple[Sequence[int], ...]) -> Sequence[int]:
    return tuple(map(sum, zip_longest(*rows, fillvalue=0)))


@lru_cache(maxsize=4096)
def _blurred(rows: tuple[Sequence[int], ...], error: int) -> Sequence[int]:
    """The middle one of seven rows. The nearer the target, the more points of bearing the error comes to."""
    across, blank = list[int](), (0,) * (max(map(len, rows)) + 3 * SPREAD)
    for off in (3, 2, 1):
        total = _sum_of((rows[3 - off], rows[3], rows[3 + off], blank))
        across += total[len(across) : None if off == 1 else 10 * error // (2 * off - 1)]
    padded = across[:1] * SPREAD + across
    return tuple((a + b + c) // 9 for a, b, c in zip(padded, padded[SPREAD:], padded[2 * SPREAD :], strict=False))


def ram_threat(ship: Ship, target: Ship) -> FireTable:
    """As if her ram were a weapon that bears ahead, a little beyond its true reach."""
    value = max(0, ram_value(ship.card, ship.max_speed, target.card)) if unfit_to_ram(ship) is None else 0
    row = (value * RAM_WORTH,) * (REACH // CABLE + 3)
    return FireTable([row if abs(swing(0, point)) <= POINTS_OFF else () for point in range(POINTS)])


def fair_range(weapon: Weapon) -> int:
    """Short of its last band, where it seldom hits."""
    return weapon.bands[-2:][0][0]


def is_scarce(ship: Ship, weapon: Weapon) -> bool:
    return not weapon.torpedo and broadsides_left(ship, weapon) < SCARCE


def broadsides_left(ship: Ship, weapon: Weapon) -> int:
    barrels = sum(each.barrels for each in ship.card.mounts if each.weapon is weapon and each.bears(ABEAM))
    return ship.ammunition[weapon.code] // max(1, barrels * weapon.shots)


def guns_left(ship: Ship) -> int:
    """Her broadside, in hundredths of what it was built to be."""
    card = ship.card
    guns = tuple(each for each in card.mounts if not each.weapon.torpedo)
    built, now = _armament(guns, (), False), _armament(tuple(filter(ship.can_fire, guns)), (), ship.aim_halved)
    gap = built.reach // 3
    return 100 * now.against(card.blueprint).broadside(gap) // max(1, built.against(card.blueprint).broadside(gap))


def armament_of(ship: Ship, *, guns: bool = True, torpedoes: bool = True) -> Armament:
    mounts = (each for each in ship.card.mounts if (torpedoes if each.weapon.torpedo else guns) and ship.can_fire(each))
    scarce = (code for code, weapon in ship.card.weapons.items() if is_scarce(ship, weapon))
    return _armament(tuple(mounts), tuple(scarce), ship.aim_halved)


@lru_cache(maxsize=1024)
def _armament(mounts: tuple[Mount, ...], scarce: tuple[str, ...], halved: bool) -> Armament:
    weapons = {mount.weapon for mount in mounts}
    within = {weapon: fair_range(weapon) if weapon.code in scarce else weapon.reach for weapon in weapons}
    rows = []
    for point in range(POINTS):
        barrels: dict[Weapon, int] = {}
        for mount in mounts:
            if mount.bears(swing(0, point)):
                barrels[mount.weapon] = barrels.get(mount.weapon, 0) + mount.barrels
        rows.append(tuple((weapon, count, within[weapon]) for weapon, count in barrels.items()))
    return Armament(tuple(rows), halved, max(within.values(), default=0))


@lru_cache(maxsize=256)
def _hull_of(target: Blueprint, turret_worth: int) -> Hull:
    on_deck = [part for (deck, _), part in target.parts.items() if deck == TOP_DECK]
    turrets = 100 * on_deck.count("turret") // max(1, len(on_deck) * len(target.decks))
    return Hull(100 * len(target.armoured) // len(target.parts), turrets * turret_worth)


@lru_cache(maxsize=2048)
def _table(armament: Armament, hull: Hull) -> FireTable:
    return FireTable([_row(barrels, hull, armament.halved) for barrels in armament.by_bearing])


@lru_cache(maxsize=4096)
def _row(barrels: _Barrels, hull: Hull, halved: bool) -> Sequence[int]:
    reach = min(LONGEST_RANGE, max((within // CABLE for _, _, within in barrels), default=0))
    row = [0] * (reach + 1)
    for weapon, count, within in barrels:
        wrecks = (hull.armour * weapon.pierce + (100 - hull.armour) * FACES) * weapon.damage
        harm = wrecks * TORPEDO_WORTH if weapon.torpedo else wrecks + hull.turrets * FACES**2
        weight = WRECK * count * weapon.shots * harm
        for cables in range(min(reach, within // CABLE) + 1):
            if need := weapon.to_hit(cables * CABLE):
                row[cables] += weight * (FACES + 1 - need) // (100 * FACES**3 * (1 + halved))
    return tuple(row)
