"""What sets one commander's judgement apart from another's.

The figures here and in the other bot modules were fitted by playing games, `captain`'s against the lazy plans and
`admiral`'s against those and `captain`. After changing one, run `benchmarks.battles` again.
"""

from typing import NamedTuple


class Temper(NamedTuple):
    """Ranges are in cables, and all else is in hundredths."""

    caution: int
    """What damage taken counts for, beside damage dealt."""
    caution_if_charged: int
    caution_on_guard: int
    """For a side that bars an edge, while the enemy is not running for it."""
    caution_in_escape: int
    caution_at_range: int
    """The part of his caution that he keeps in choosing a range to fight at."""
    last_chance: int
    """His caution fades to nothing as the enemy comes from this range to the edge that he bars."""
    lead: int
    """How much nearer to that edge than the enemy he means to be."""
    cost_of_lagging: int
    """What a cable short of that lead costs, beside a cable off his range."""
    urge: int
    """What a cable towards his own edge is worth, by the same measure."""
    urge_if_outgunned: int
    stand_off: int
    """He seeks to fight beyond this part of the range of the enemy's torpedoes."""
    too_bold: int
    """An enemy within this range of his line draws his flotillas out."""
    for_her_guns: int
    """The part of a hit's worth that lies in weakening her fire. The rest lies in the score."""
    for_a_runners_guns: int
    """The same for a ship that is getting away."""
    for_the_range: int
    """What it counts for to end a turn at the right range."""
    for_the_bow: int
    """And to end it off the bow or stern of an enemy who stands on."""
    own_error: int
    """The range by which he allows that his own fire may be out of its plotted place."""
    their_error: int


CAPTAIN = Temper(
    caution=149,
    caution_if_charged=296,
    caution_on_guard=245,
    caution_in_escape=78,
    caution_at_range=66,
    last_chance=37,
    lead=8,
    cost_of_lagging=181,
    urge=81,
    urge_if_outgunned=348,
    stand_off=160,
    too_bold=27,
    for_her_guns=84,
    for_a_runners_guns=9,
    for_the_range=135,
    for_the_bow=135,
    own_error=2,
    their_error=10,
)
ADMIRAL = Temper(
    caution=148,
    caution_if_charged=171,
    caution_on_guard=157,
    caution_in_escape=135,
    caution_at_range=192,
    last_chance=135,
    lead=45,
    cost_of_lagging=359,
    urge=40,
    urge_if_outgunned=208,
    stand_off=90,
    too_bold=59,
    for_her_guns=97,
    for_a_runners_guns=68,
    for_the_range=142,
    for_the_bow=105,
    own_error=1,
    their_error=5,
)
