"""What a hit on each ship is worth, and so which enemy a ship should fire at."""

from collections.abc import Sequence

from pbem.protocol.canon import Document
from pbem.rules.ironclads.blueprint import TOP_DECK
from pbem.rules.ironclads.bots.firepower import WRECK, armament_of, broadsides_left, fair_range, guns_left, is_scarce
from pbem.rules.ironclads.bots.situation import Situation, is_large, large_first
from pbem.rules.ironclads.cards import Weapon
from pbem.rules.ironclads.compass import ABEAM, CABLE, MOVES_A_TURN, distance, relative_bearing
from pbem.rules.ironclads.orders import GUNS, NEAREST, TORPEDOES
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.tactics import loaded_tubes
from pbem.rules.ironclads.victory import is_crippled, is_lame

FOR_A_RUNNERS_GUNS = 20
"""The part of a hit's worth, in hundredths, that lies in weakening the fire of a ship that is getting away."""
NEARER_THE_END = 15
"""What each compartment that is seen to be wrecked adds to the score's part."""
SELF_DEFENCE = 14
"""The range at which light guns open on torpedo craft. It is doubled if they are coming in."""
SPENT = 9
"""A torpedo craft no faster than this is no longer a danger."""


def worth_of_hits(situation: Situation) -> dict[str, int]:
    """By ship, on both sides. A wreck in the best ship, when she is whole, is worth 100."""
    ships, worth = [*situation.fleet, *situation.enemies], {}
    best = max(map(_points_a_compartment, ships))
    for ship in ships:
        seen = sum(deck == TOP_DECK for deck, _ in ship.damaged)
        score = 0 if is_crippled(ship) else 100 + NEARER_THE_END * seen
        runs = ship.side != situation.fleet[0].side and situation.is_running(ship)
        share = FOR_A_RUNNERS_GUNS if runs else situation.temper.for_her_guns
        value = (share * guns_left(ship) + (100 - share) * score) // 100
        worth[ship.name] = max(1, value * _points_a_compartment(ship) // best)
    return worth


def distribute(situation: Situation, ships: Sequence[Ship]) -> dict[str, list[Ship]]:
    """Each ship's targets, the first choice first. Fire that is already on an enemy lowers her worth."""
    worth, enemies, targets = worth_of_hits(situation), large_first(situation.enemies), {}
    for ship in ships:
        armament, wrecks = armament_of(ship, torpedoes=False), {}
        for enemy in enemies:
            fire, gap = armament.against(enemy.card.blueprint), distance(ship.at, enemy.at)
            wrecks[enemy.name] = sum(fire.broadside(gap * eighths // 8) for eighths in (6, 7, 8, 9)) * MOVES_A_TURN // 4
        targets[ship.name] = first, *_ = sorted(
            enemies, key=lambda each: (-wrecks[each.name] * worth[each.name], distance(ship.at, each.at))
        )
        half_life = situation.temper.half_life * WRECK * (4 if situation.is_running(first) else 1)
        worth[first.name] = worth[first.name] * half_life // (half_life + wrecks[first.name])
    return targets


def fire_plans(situation: Situation, ships: Sequence[Ship]) -> dict[str, list[Document]]:
    """By ship. Light guns deal with torpedo craft first, and torpedoes are held for a fair shot at a large ship."""
    large, plans = large_first(situation.enemies), {}
    targets = distribute(situation, ships) if large else {}
    boats = [each for each in situation.enemies if not is_large(each) and loaded_tubes(each) and not each.helpless]
    for place, ship in enumerate(ships):
        lines = plans[ship.name] = list[Document]()
        if armament_of(ship, torpedoes=False).reach:
            lines += _against_torpedo_craft(ship, boats, place)
            at = [*(each.name for each in targets.get(ship.name, ())[:3]), NEAREST]
            lines += _gun_lines(ship, at, situation.moves_left)
        if reach := armament_of(ship, guns=False).reach:
            names = [each.name for each in sorted(large, key=lambda each: distance(ship.at, each.at))]
            lines.append({"at": names[:5] or [NEAREST], "weapons": [TORPEDOES], "within": reach // CABLE})
    return plans


def _gun_lines(ship: Ship, at: list[str], moves_left: int) -> list[Document]:
    """One for each range at which some of her guns open fire. There is no use in saving shells past the end."""
    guns, limits = [weapon for weapon in ship.card.weapons.values() if not weapon.torpedo], dict[int, list[str]]()
    for weapon in guns:
        if not _keeps_her_last_shells(ship, weapon):
            saves = is_scarce(ship, weapon) and 2 * broadsides_left(ship, weapon) < moves_left
            limits.setdefault(fair_range(weapon) // CABLE if saves else 0, []).append(weapon.code)
    return [
        {"at": at, "weapons": codes if len(codes) < len(guns) else [GUNS]} | ({"within": limit} if limit else {})
        for limit, codes in limits.items()
    ]


def _keeps_her_last_shells(ship: Ship, weapon: Weapon) -> bool:
    """A lame ship counts as crippled if her main battery runs out, as it could in this turn."""
    barrels = sum(each.barrels * (1 if each.weapon is weapon else -1) for each in ship.card.piercing_guns)
    is_at_risk = barrels >= 0 and is_lame(ship) and not is_crippled(ship)
    return is_at_risk and broadsides_left(ship, weapon) <= MOVES_A_TURN + 1


def _against_torpedo_craft(ship: Ship, boats: Sequence[Ship], place: int) -> list[Document]:
    """Each ship begins with a different one, for a few hits stop her, and it takes many to sink her."""
    light = [code for code, weapon in ship.card.weapons.items() if weapon.pierce <= 1]
    names = [each.name for each in boats if each.speed > SPENT][:5]
    if not (light and names):
        return []
    coming = any(abs(relative_bearing(each.at, each.heading, ship.at)) <= ABEAM // 2 for each in boats)
    first = place % len(names)
    return [{"at": names[first:] + names[:first], "weapons": light, "within": SELF_DEFENCE * (1 + coming)}]


def _points_a_compartment(ship: Ship) -> int:
    return 1000 * ship.card.points // len(ship.card.blueprint.parts) + 1
