"""What sets one commander's judgement apart from another's.

The figures here and in the other bot modules were fitted by playing games, `captain`'s against the lazy plans and
`admiral`'s against those and `captain`. After changing one, run `benchmarks.battles` again.
"""

from typing import NamedTuple

from pbem.rules.ironclads.bots.firepower import TURRET_WORTH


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
    for_a_turret: int = TURRET_WORTH
    """In wrecks."""
    launching_range: int = 16
    takes_the_surer_shot: bool = False
    """Whether any target at a fair range comes before a better one in a gun's last band."""
    flotillas_first: bool = False
    """Whether they move before the line does."""
    changes_leader: bool = False
    """Whether a line that turns sharply forms on the ship that is foremost on its new course."""
    trust_in_the_plot: int = 0
    """In a search: what the plot of the turn after counts for, beside the turn that is played out."""
    for_the_place: int = 0
    """And what the place counts for in which that turn ends."""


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
ADMIRAL_ON_GUARD = Temper(
    caution=148,
    caution_if_charged=171,
    caution_on_guard=157,
    caution_in_escape=165,
    caution_at_range=192,
    last_chance=135,
    lead=45,
    cost_of_lagging=359,
    urge=40,
    urge_if_outgunned=208,
    stand_off=90,
    too_bold=35,
    for_her_guns=97,
    for_a_runners_guns=68,
    for_the_range=160,
    for_the_bow=105,
    own_error=1,
    their_error=5,
    for_a_turret=4,
    takes_the_surer_shot=True,
    changes_leader=True,
    trust_in_the_plot=35,
)
"""When he bars an edge."""
ADMIRAL_IN_ESCAPE = ADMIRAL_ON_GUARD._replace(
    too_bold=66,
    for_a_turret=TURRET_WORTH,
    launching_range=12,
    takes_the_surer_shot=False,
    flotillas_first=True,
    for_the_place=60,
)
"""His flotillas attack early, to cover the line."""
ADMIRAL = ADMIRAL_ON_GUARD._replace(
    caution=170,
    caution_if_charged=94,
    caution_at_range=136,
    for_her_guns=92,
    for_the_range=148,
    for_the_bow=124,
    own_error=0,
    their_error=3,
    for_a_turret=TURRET_WORTH,
    takes_the_surer_shot=False,
    trust_in_the_plot=10,
)
"""When neither side makes for an edge."""
