"""What the checker refuses, and what it only warns of."""

import pytest

from tests.support.battles import Battle, blue, box, red, under_way


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ({"moves": [{"port": 1, "starboard": 1}]}, "two_helm_orders"),
        ({"moves": [{"port": 1, "steady": True}]}, "two_helm_orders"),
        ({"moves": [{}] * 4}, "too_many"),
        ({"moves": [{"sped": 9}]}, "unknown_field"),
        ({"moves": [{"speed": True}]}, "wrong_type"),
        ({"moves": [{"speed": "fast"}]}, "wrong_type"),
        ({"moves": [{"fire": [{"at": ["Nobody"]}]}]}, "unknown_target"),
        ({"steer": {"course": 90}}, "not_a_heading"),
        ({"steer": {"course": 1, "close": "Red"}}, "two_steering_aims"),
        ({"steer": {"course": 1, "range": 5}}, "range_without_close"),
        ({"steer": {"course": 1, "speed": 13}}, "over_max_speed"),
        ({"steer": {"follow": "Blue"}}, "follows_herself"),
        ({"steer": {"follow": "Red"}}, "follows_enemy"),
        ({"steer": {"follow": "Flag"}}, "nobody_to_follow"),
        ({"ram": True}, "wrong_type"),
        ({"fire": [{"weapons": []}]}, "too_few"),
        ({"steer": {"close": "Blue"}}, "friendly_target"),
        ({"fire": [{"mounts": [2]}]}, "unknown_mount"),
    ],
)
def test_an_illegal_order_is_refused_with_its_cause(orders, code):
    assert under_way(pace="mail").errors(**orders) == [code]


def test_an_enemys_ship_and_two_orders_for_one_ship_are_refused():
    problems = under_way().problems({"ship": "Red"}, {"ship": "Blue"}, {"ship": "BLUE"})
    assert [(each.code, each.path) for each in problems] == [
        ("unknown_ship", "ships[0].ship"),
        ("ship_twice", "ships[2].ship"),
    ]


def test_a_misspelling_is_answered_with_the_nearest_valid_name():
    battle = Battle(blue("Huáscar"), blue("Unión", at=(5, 0)), red("Cochrane"))
    problems = [
        *battle.problems({"ship": "Huaskar"}, {"ship": "union", "ram": ["Cochran"]}),
        *battle.problems({"ship": "union", "moves": [{"starbord": 1}]}),
    ]
    assert [each.args["nearest"][0] for each in problems] == ["Huáscar", "Cochrane", "starboard"]


def test_names_and_numbers_are_read_as_people_type_them():
    battle = Battle(blue("Re d'Italia", speed=9), red("Huáscar", at=(4, 0)))
    orders = {"ship": "RE D’ITALIA", "moves": [{"speed": "11", "port": "2"}], "fire": [{"at": "huascar"}]}
    assert battle.problems(orders) == []
    assert battle.play(blue=[orders])["Re d'Italia"].speed == 9
    assert [event["target"] for event in battle.seen("fire")] == ["Huáscar"]


def test_a_later_move_is_checked_against_the_speed_that_earlier_ones_leave():
    [problem] = under_way(12, pace="mail").problems({"ship": "Blue", "moves": [{"port": 4}, {"speed": 12}]})
    assert (problem.code, problem.path, problem.args["speed"]) == ("speed_change", "ships[0].moves[1]", 8)


def test_after_a_move_that_depends_on_the_enemy_a_doubtful_speed_is_only_a_warning():
    battle = under_way(12, pace="mail")
    orders = {"steer": {"close": "Red"}, "moves": [{}, {"speed": 12}]}
    assert (battle.errors(**orders), battle.warnings(**orders)) == ([], ["speed_change"])


def test_orders_that_events_have_overtaken_draw_warnings_only():
    battle = Battle(blue(), blue("Flag", at=(9, 9)), red(at=(3, 0)), red("Other"), shoals=[box("bar", 20, 30, 20, 30)])
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    battle["Flag"].status, battle["Blue"].max_speed = "sunk", 8
    orders = {"steer": {"follow": "Flag", "speed": 12}, "fire": [{"at": ["Red"], "weapons": ["torpedoes"]}]}
    assert battle.errors(**orders) == []
    assert battle.warnings(**orders) == ["over_max_speed", "ship_gone", "ship_gone", "nothing_to_fire"]
    assert battle.warnings(steer={"go_to": {"x": 25, "y": 25}}) == ["goal_in_danger"]


def test_orders_that_can_do_nothing_draw_a_warning():
    battle = under_way()
    assert battle.warnings(fire=[{"at": []}, {"within": 0}]) == ["fires_at_nobody"] * 2
    assert battle.warnings(steer={"close": "Red", "range": 6}, ram=["Red"]) == ["too_far_to_ram"]


def test_a_turn_is_not_refused_for_a_speed_that_depends_on_the_leader():
    battle = Battle(blue("Lead", at=(0, 4), speed=2), blue(speed=2), red(), pace="mail")
    assert battle.errors(steer={"follow": "Lead"}, moves=[{"port": 2}]) == []


def test_an_illegal_speed_is_refused_even_where_she_would_have_to_slow_for_a_shoal():
    battle = under_way(12, shoals=[box("bank", -50, 50, 7, 40)], card={"turn": 1})
    assert battle.errors(moves=[{"speed": 99}]) == ["over_max_speed"]
