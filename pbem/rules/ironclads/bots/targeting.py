"""What a hit on each ship is worth, and so which enemy a ship should fire at."""

from collections.abc import Callable, Sequence

from pbem.protocol.canon import Document
from pbem.rules.ironclads.blueprint import TOP_DECK
from pbem.rules.ironclads.bots.firepower import WRECK, armament_of, broadsides_left, fair_range, guns_left, is_scarce
from pbem.rules.ironclads.bots.situation import Situation, is_large, large_first
from pbem.rules.ironclads.cards import Weapon
from pbem.rules.ironclads.compass import CABLE, MOVES_A_TURN, distance
from pbem.rules.ironclads.orders import GUNS, MAX_FIRE_LINES, NEAREST, TORPEDOES
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.tactics import loaded_tubes
from pbem.rules.ironclads.victory import is_crippled, is_lame

NEARER_THE_END = 1
"""What each compartment that is seen to be wrecked adds to the part of a hit's worth that lies in the score."""
HALF_LIFE = 22 * WRECK
"""So much damage to one ship in a turn halves the worth of more."""
CLOSE_RANGE = 15 * CABLE
"""A target in one of a gun's bands within this comes before a better one that is farther off."""
MOVES_A_BROADSIDE = 4
"""With a broadside left for every so many moves to come, a gun need not save its shells."""
SELF_DEFENCE = 31
"""The range at which light guns open on torpedo craft."""
SPENT = 2
"""A torpedo craft no faster than this is no longer a danger."""

Ranges = Callable[[Ship, Ship], Sequence[int]]
"""Those at which a ship may have an enemy in the coming turn, all equally likely."""


def likely_ranges(ship: Ship, enemy: Ship) -> list[int]:
    gap = distance(ship.at, enemy.at)
    return [gap * eighths // 8 for eighths in (6, 7, 8, 9)]


def worth_of_hits(situation: Situation) -> dict[str, int]:
    """By ship, on both sides. A wreck in the best ship, when she is whole, is worth 100."""
    ships, worth = [*situation.fleet, *situation.enemies], {}
    best = max(map(_points_a_compartment, ships))
    for ship in ships:
        seen = sum(deck == TOP_DECK for deck, _ in ship.damaged)
        score = 0 if is_crippled(ship) else 100 + NEARER_THE_END * seen
        runs = ship.side != situation.fleet[0].side and situation.is_running(ship)
        share = situation.temper.for_a_runners_guns if runs else situation.temper.for_her_guns
        value = (share * guns_left(ship) + (100 - share) * score) // 100
        worth[ship.name] = max(1, value * _points_a_compartment(ship) // best)
    return worth


def distribute(situation: Situation, ships: Sequence[Ship], ranges: Ranges) -> dict[str, list[Ship]]:
    """Each ship's targets, the first choice first. Fire that is already on an enemy lowers her worth."""
    worth, enemies, targets = worth_of_hits(situation), large_first(situation.enemies), {}
    for ship in ships:
        armament, wrecks = armament_of(ship, torpedoes=False), {}
        for enemy in enemies:
            fire, gaps = situation.fire(armament, enemy), ranges(ship, enemy)
            wrecks[enemy.name] = sum(map(fire.broadside, gaps)) * MOVES_A_TURN // len(gaps)
        targets[ship.name] = first, *_ = sorted(
            enemies, key=lambda each: (-wrecks[each.name] * worth[each.name], distance(ship.at, each.at))
        )
        half_life = HALF_LIFE * (4 if situation.is_running(first) else 1)
        worth[first.name] = worth[first.name] * half_life // (half_life + wrecks[first.name])
    return targets


def fire_plans(
    situation: Situation, ships: Sequence[Ship], ranges: Ranges = likely_ranges
) -> dict[str, list[Document]]:
    """By ship. Light guns deal with torpedo craft first, and torpedoes are kept for a large ship."""
    large, plans = large_first(situation.enemies), {}
    targets = distribute(situation, ships, ranges) if large else {}
    boats = [each for each in situation.enemies if not is_large(each) and loaded_tubes(each) and not each.helpless]
    for place, ship in enumerate(ships):
        lines = plans[ship.name] = list[Document]()
        if armament_of(ship, torpedoes=False).reach:
            lines += _against_torpedo_craft(ship, boats, place)
            lines += _gun_lines(situation, ship, [each.name for each in targets.get(ship.name, ())])
        if loaded_tubes(ship):
            names = [each.name for each in sorted(large, key=lambda each: distance(ship.at, each.at))]
            lines.append({"at": names[:5] or [NEAREST], "weapons": [TORPEDOES]})
        del lines[:-MAX_FIRE_LINES]  # the first lines only say what comes first
    return plans


def _gun_lines(situation: Situation, ship: Ship, targets: list[str]) -> list[Document]:
    """One for each range at which some of her guns open fire, and before those, for shorter ranges that come first."""
    guns = [weapon for weapon in ship.card.weapons.values() if not weapon.torpedo]
    close, fair, opening = dict[int, list[str]](), dict[int, list[str]](), dict[int, list[str]]()
    for weapon in guns:
        if not _keeps_her_last_shells(ship, weapon):
            saves = is_scarce(ship, weapon) and MOVES_A_BROADSIDE * broadsides_left(ship, weapon) < situation.moves_left
            farthest = fair_range(weapon) if saves else weapon.reach
            opening.setdefault(farthest // CABLE if saves else 0, []).append(weapon.code)
            if situation.temper.takes_the_surer_shot and fair_range(weapon) < farthest:
                fair.setdefault(fair_range(weapon) // CABLE, []).append(weapon.code)
            if targets and (
                limits := [limit for limit, _ in weapon.bands if limit < farthest and limit <= CLOSE_RANGE]
            ):
                close.setdefault(limits[-1] // CABLE, []).append(weapon.code)
    anyone = [*targets[:3], NEAREST]
    return [
        {"at": at, "weapons": codes if len(codes) < len(guns) else [GUNS]} | ({"within": limit} if limit else {})
        for at, by_limit in ((targets[:5], close), (anyone, fair), (anyone, opening))
        for limit, codes in by_limit.items()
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
    first = place % len(names)
    return [{"at": names[first:] + names[:first], "weapons": light, "within": SELF_DEFENCE}]


def _points_a_compartment(ship: Ship) -> int:
    return 1000 * ship.card.points // len(ship.card.blueprint.parts) + 1
