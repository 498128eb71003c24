"""Orders read back in plain words, for a receipt."""

import random

import pytest

from pbem.reading.shapes import shaped
from pbem.reports.presenters import presenter_for
from pbem.rules.ironclads.orders import Orders
from tests.support.battles import LAUNCH, Battle, blue, mount, red
from tests.support.playouts import playout, referee_for


def read_back(view, ships):
    return presenter_for("ironclads").read_back(view, shaped(Orders, {"ships": ships}))


def heard(*ships, battle=None):
    card = {"mounts": [mount(), mount("fish", deck=3)], "turn": 10}
    battle = battle or Battle(blue(speed=12), blue("Azúl", at=(0, -5)), red(), card=card, pace="mail")
    assert not [problem for problem in battle.problems(*ships) if problem.severity == "error"]
    return read_back(battle.view(), list(ships))


def test_every_field_of_an_order_is_read_back():
    moves = [{"speed": 11, "port": 2, "circle": True}, {}, {"steady": True, "fire": []}]
    fire = [{"at": ["RED", "nearest"], "weapons": ["GUN"], "mounts": [1], "within": 8}, {"weapons": ["torpedoes"]}]
    steer = {"close": "red", "range": 4, "speed": 10}
    assert heard({"ship": "blue", "moves": moves, "steer": steer, "fire": fire, "ram": ["nearest"]}) == [
        "Your ships act in this order: Blue and Azúl.",
        "Blue, move 1: make 11 knots; turn 2 points to port; circle, repeating the turn every move.",
        "Blue, move 2: keep circling.",
        "Blue, move 3: hold her heading; for this move only, hold fire.",
        "Blue, from now on: close Red to 4 cables at 10 knots; fire test gun at Red, or else the nearest enemy, "
        "mount 1 only, within 8 cables; fire torpedoes at the nearest enemy; ram the nearest enemy.",
        "Azúl keeps her standing orders.",
    ]


@pytest.mark.parametrize(
    ("steer", "words"),
    [
        ({"course": 8}, "steer E (8) at 12 knots"),
        ({"go_to": [10, -25], "speed": 6}, "go to (10, -25) at 6 knots"),
        ({"follow": "azul"}, "follow Azúl"),
        ({"follow": "azul", "speed": 9}, "follow Azúl at up to 9 knots"),
        ({"close": "Nearest"}, "run down the nearest enemy at 12 knots"),
        ({"speed": 3}, "hold course at 3 knots"),
        (None, "hold course and speed"),
    ],
)
def test_each_way_to_steer_is_read_back(steer, words):
    assert f"Blue, from now on: {words}; fire everything at the nearest enemy." in heard(
        {"ship": "Blue", "steer": steer}
    )


def test_a_confirmed_capsize_is_read_back():
    lines = heard({"ship": "Blue", "moves": [{"starboard": 9, "confirm_capsize": True}]})
    assert "Blue, move 1: turn 9 points to starboard; capsize, as you have confirmed." in lines


def test_empty_orders_leave_every_ship_to_her_standing_orders():
    assert heard() == ["Blue and Azúl keep their standing orders."]


def test_at_the_tabletop_pace_the_ship_that_moves_is_named():
    battle = Battle(blue(), blue("Boat", at=(0, -5), card=LAUNCH["name"]), red())
    lines = heard({"ship": "Blue"}, {"ship": "Boat", "moves": [{}]}, battle=battle)
    assert lines[0] == "Boat takes this turn's move."


def test_a_random_bots_orders_are_read_back_with_a_line_for_each_move():
    referee, chance = referee_for("tsushima"), random.Random(0)
    for table in playout(referee, turns=3):
        ships = referee.ruleset.bots["random"](table.views["japan"], chance)["ships"]
        lines = read_back(table.views["japan"], ships)
        assert sum(", move " in line for line in lines) == sum(len(each.get("moves", ())) for each in ships)
        assert "None" not in " ".join(lines)
