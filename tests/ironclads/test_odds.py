"""Exact odds, worked out from the location and sinking code and compared with the figures in the manual."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from pbem.rules.ironclads.blueprint import Blueprint
from pbem.rules.ironclads.location import locate
from pbem.rules.ironclads.sinking import fatal_damage
from tests.support.battles import rule

BATTLESHIP = Blueprint(["mmm " * 6] + ["hhh " * 6] * 3, underwater=1)


def chances(plan, torpedo):
    """How often each compartment is hit, over every fall of the three dice."""
    hits = Counter()
    for dice in product(range(1, 7), repeat=3):
        faces = dict(zip(("deck", "section", "compartment"), dice, strict=True))
        hits[locate(plan, torpedo, lambda purpose, _, faces=faces: [faces[purpose]])] += 1
    return {cell: Fraction(count, 216) for cell, count in hits.items()}


# Let hits come as a Poisson process of rate 1. A compartment hit with chance p is whole at time t with chance
# exp(-p t), independently of all others, and the mean number of hits to sink is the integral of P(afloat).
# Sums of such exponentials are kept as {rate: coefficient}.


def times(a, b):
    result = defaultdict(int)
    for (rate_a, weight_a), (rate_b, weight_b) in product(a.items(), b.items()):
        result[rate_a + rate_b] += weight_a * weight_b
    return result


def all_hit(rates):
    result = {0: 1}
    for rate, count in Counter(rates).items():
        if rate == 0:
            return {}
        result = times(result, {rate * k: (-1) ** k * comb(count, k) for k in range(count + 1)})
    return result


def minus(a, b):
    return {rate: a.get(rate, 0) - b.get(rate, 0) for rate in a.keys() | b.keys()}


def hits_to_sink(plan, torpedo=False, whole_sections=False):
    """Each section is dry, flooded, or wrecked on every deck; the rules say which combinations float."""
    share = {cell: int(chance * 216) for cell, chance in chances(plan, torpedo).items()}
    states = []
    for section in plan.sections:
        wet, every = plan.cells(plan.underwater_decks, section), plan.cells(plan.decks, section)
        rates = [share[cell] for cell in wet]
        flooded = all_hit([sum(rates)] if whole_sections else rates)
        wrecked = all_hit(share.get(cell, 0) for cell in every)
        states.append([([], minus({0: 1}, flooded)), (wet, minus(flooded, wrecked)), (every, wrecked)])
    total = Fraction()
    for combination in product(*states):
        if fatal_damage(plan, frozenset(cell for cells, _ in combination for cell in cells)) is None:
            chance = {0: 1}
            for _, factor in combination:
                chance = times(chance, factor)
            total += sum(Fraction(216 * weight, rate) for rate, weight in chance.items() if weight)
    return float(total)


@rule("A7", "SNK-2", "SNK-3")
def test_a_battleship_sinks_after_138_damaging_shells():
    assert round(hits_to_sink(BATTLESHIP), 1) == 138.0


@rule("A26")
def test_a_battleship_sinks_after_32_torpedoes_or_five_and_a_half_that_wreck_sections():
    assert round(hits_to_sink(BATTLESHIP, torpedo=True)) == 32
    assert round(hits_to_sink(BATTLESHIP, torpedo=True, whole_sections=True), 1) == 5.5


@rule("A22")
def test_a_three_decked_ship_without_sections_sinks_after_44_shells():
    assert round(hits_to_sink(Blueprint(["mmmmmm", "hhhhhh", "hhhhhh"], underwater=1))) == 44


@rule("SPC-2")
@pytest.mark.parametrize(("torpedo", "odds"), [(False, 108), (True, 18)])
def test_the_steering_takes_one_shell_in_108_and_one_torpedo_in_18(torpedo, odds):
    assert chances(BATTLESHIP, torpedo)[BATTLESHIP.steering] == Fraction(1, odds)


@rule("A21")
def test_of_four_decks_the_top_two_take_a_third_of_the_hits_each():
    by_deck = Counter()
    for (deck, _), chance in chances(BATTLESHIP, torpedo=False).items():
        by_deck[deck] += chance
    assert by_deck == {1: Fraction(1, 3), 2: Fraction(1, 3), 3: Fraction(1, 6), 4: Fraction(1, 6)}
