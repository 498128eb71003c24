"""Version 1's `captain` bot, and the balance of the scenarios in its hands.

The games are seeded and few, so the bounds are wide: they catch a bot or a scenario gone bad, and measure nothing.
"""

import random
from collections import Counter

import pytest

from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.battles import Battle, blue, red
from tests.support.playouts import last, playout, referee_for


def outcomes(name, styles, games):
    return [last(playout(referee_for(name, 1), styles, seed)).outcome for seed in range(games)]


def wins(results):
    return Counter(side for outcome in results for side in outcome["winners"])


def orders_for(battle):
    [orders] = IRONCLADS.bots["captain"](battle.view(), random.Random(0))["ships"]
    return orders


@pytest.mark.parametrize(
    ("name", "captain", "other", "games", "least"),
    [
        ("angamos", "peru", "chile", 20, 17),
        ("angamos", "chile", "peru", 20, 17),
        ("lissa", "italy", "austria", 10, 8),
        ("tsushima", "russia", "japan", 5, 4),
    ],
)
def test_the_captain_beats_the_random_bot_from_either_side(name, captain, other, games, least):
    assert wins(outcomes(name, {captain: "captain", other: "random"}, games))[captain] >= least


@pytest.mark.parametrize(("name", "games", "least"), [("angamos", 40, 12), ("lissa", 20, 5), ("tsushima", 16, 4)])
def test_between_captains_either_side_may_win_and_most_battles_end_before_the_limit(name, games, least):
    results = outcomes(name, "captain", games)
    assert [won >= least for won in wins(results).values()] == [True, True]
    assert sum(outcome["reason"] != "time" for outcome in results) >= 0.7 * games


def test_the_two_tsushimas_differ_only_in_their_seats():
    def battle(name):
        scenario = referee_for(name, 1).scenario
        ships = [ship | {"seat": referee_for(name, 1).side_of[ship["seat"]]} for ship in scenario["ships"]]
        return ships, [scenario[key] for key in ("map", "sides", "turns", "visibility")]

    assert battle("tsushima") == battle("tsushima-squadrons")


def test_a_captain_whose_aim_is_to_escape_makes_for_his_edge_and_does_not_stop_to_ram():
    ships = blue(speed=12), red(at=(0, 8))
    assert orders_for(Battle(*ships))["ram"] == ["Red"]
    sides = [{"id": "blue", "name": "Blue", "escape": "west"}, {"id": "red", "name": "Red"}]
    orders = orders_for(Battle(*ships, file={"sides": sides}))
    assert (orders["steer"], orders["ram"]) == ({"course": 24, "speed": 12}, [])
