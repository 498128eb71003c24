"""What sets one commander's judgement apart from another's."""

from typing import NamedTuple


class Temper(NamedTuple):
    stand_off: int
    """He seeks to fight at more than so many times the range of the enemy's torpedoes."""
    escaping_caution: int
    """What damage taken counts for when his side must get away, in hundredths of damage dealt."""
    for_her_guns: int
    """The part of a hit's worth, in hundredths, that lies in weakening her fire. The rest lies in the score."""
    half_life: int
    """So many wrecks on one ship in a turn halve the worth of more. The more, the more he concentrates his fire."""


CAPTAIN = Temper(stand_off=3, escaping_caution=40, for_her_guns=85, half_life=12)
ADMIRAL = Temper(stand_off=5, escaping_caution=100, for_her_guns=95, half_life=1000)
