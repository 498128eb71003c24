"""When a ship that carries a ram leaves the line to use it."""

from pbem.protocol.canon import Document
from pbem.rules.ironclads.bots.doctrine import fighting_range
from pbem.rules.ironclads.bots.firepower import guns_left
from pbem.rules.ironclads.bots.situation import Situation, large_first, nearest
from pbem.rules.ironclads.compass import CABLE, distance
from pbem.rules.ironclads.orders import NEAREST
from pbem.rules.ironclads.ram import ram_value, unfit_to_ram
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.victory import is_crippled

EVEN_CHANCE = 3
"""A ram of this value is worth a charge."""
EASY_PREY = 3
"""An enemy no faster than this is worth a ram or a torpedo run."""
WEAKENED = 78
"""The hundredths of her broadside at which a ship is less to be feared."""
LONGEST_RUN = 11 * CABLE
POINT_BLANK = 3 * CABLE
"""The longest run at a ship that still has her guns."""
CLOSE_ACTION = 3


def melee_steer(situation: Situation, ship: Ship) -> Document | None:
    """She runs down an enemy who has lost way or is escaping. None leaves her in the line."""
    if not ship.card.data["ram"] or situation.escape or not situation.enemies:
        return None
    foe = nearest(ship.at, large_first(situation.enemies))
    if _has_the_better_ram(ship, foe) and not is_crippled(foe):
        return {"close": NEAREST, "range": 0}
    if prey := [each for each in situation.enemies if _is_prey(situation, ship, each)]:
        return {"close": nearest(ship.at, prey).name, "range": 0}
    if situation.their_escape:
        wanted = fighting_range(situation, ship, foe, situation.temper.caution)
        return {"close": foe.name, "range": max(CLOSE_ACTION, wanted // CABLE)}
    return None


def _is_prey(situation: Situation, ship: Ship, enemy: Ship) -> bool:
    is_easy = enemy.speed <= EASY_PREY and distance(ship.at, enemy.at) <= (
        LONGEST_RUN if guns_left(enemy) <= WEAKENED else POINT_BLANK
    )
    return (is_easy or situation.their_escape is not None) and _can_ram(ship, enemy) and not is_crippled(enemy)


def _can_ram(ship: Ship, prey: Ship) -> bool:
    return ram_value(ship.card, ship.max_speed, prey.card) > 0 and unfit_to_ram(ship) is None


def _has_the_better_ram(ship: Ship, foe: Ship) -> bool:
    theirs = ram_value(foe.card, foe.max_speed, ship.card)
    return ram_value(ship.card, ship.max_speed, foe.card) >= max(EVEN_CHANCE, theirs) and _can_ram(ship, foe)
