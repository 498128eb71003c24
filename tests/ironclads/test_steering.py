"""Version 2's standing orders for single ships, beside version 1's where they differ."""

from math import dist

import pytest

from pbem.rules.ironclads.compass import distance
from tests.support.battles import Battle, FleetBattle, blue, line_of, red, rule

pytestmark = rule("A5")
FAR = red(at=(190, -190))


def passes(battle, point):
    """The nearest that a move of Blue's ended to the point, and which move that was."""
    return min((dist(move["track"][1], [1000 * each for each in point]), n) for n, move in enumerate(battle.moves))


@pytest.mark.parametrize("course", [8, 16, 21])
def test_ships_that_follow_one_another_through_a_turn_keep_their_way(course):
    followers = [{"ship": ship, "steer": {"follow": leader}} for leader, ship in zip("ABCD", "BCDE", strict=True)]
    battle = FleetBattle(*line_of("ABCDE", apart=4), FAR)
    battle.play(blue=[{"ship": "A", "steer": {"course": course, "speed": 15}}, *followers]).sail_on(6)
    assert min(battle.speeds()) >= 7
    assert distance(battle["A"].at, battle["B"].at) == pytest.approx(4000, abs=1500)


@pytest.mark.parametrize("target_speed", [0, 6, 12])
def test_a_destroyer_that_closes_to_three_cables_at_thirty_knots_keeps_half_of_them(target_speed):
    battle = FleetBattle(blue(speed=30, card="Destroyer"), red(at=(20, 30), speed=target_speed))
    battle.play(blue=[{"ship": "Blue", "steer": {"close": "Red", "range": 3, "speed": 30}}]).sail_on(5)
    assert min(battle.speeds()) >= 15
    target = [(20_000, 30_000 + move * target_speed * 1000 / 3) for move in range(len(battle.moves))]
    assert min(dist(move["track"][1], at) for move, at in zip(battle.moves, target, strict=True)) <= 3000 + 1500


def test_two_ships_that_chase_each_other_in_a_melee_keep_their_way():
    battle, chase = FleetBattle(blue(speed=12), red(at=(6, 8), heading=20, speed=12)), {"close": "nearest", "speed": 12}
    battle.play(blue=[{"ship": "Blue", "steer": chase}], red=[{"ship": "Red", "steer": chase}]).sail_on(8)
    assert min(battle.speeds()) >= 6


def test_waypoints_are_passed_in_order_and_then_the_aim_is_steered():
    battle = FleetBattle(blue(speed=12), FAR)
    battle.play(blue=[{"ship": "Blue", "steer": {"via": [[0, 20], [30, 20]], "course": 16, "speed": 12}}]).sail_on(7)
    (first_miss, first), (second_miss, second) = passes(battle, (0, 20)), passes(battle, (30, 20))
    assert max(first_miss, second_miss) <= 4000
    assert first < second
    assert battle["Blue"].heading == 16
    assert battle.view()["ships"][0]["orders"]["steer"] == {"course": 16, "speed": 12}


def test_a_ship_that_keeps_away_goes_round_an_enemy_and_resumes_her_course():
    battle = FleetBattle(blue(speed=12), red(at=(2, 45)))
    battle.play(blue=[{"ship": "Blue", "steer": {"course": 0, "keep_away": 20, "speed": 12}}]).sail_on(9)
    assert passes(battle, (2, 45))[0] >= 18_000
    assert (battle["Blue"].heading, battle["Blue"].at[1] > 70_000) == (0, True)


def test_a_torpedo_run_launches_at_its_target_and_turns_away():
    ships = blue(speed=24, card="Destroyer"), red(at=(30, 30), speed=6), red("Launch", (12, 10), card="Launch")
    battle, launched = FleetBattle(*ships), []
    battle["Blue"].ammunition["fish"] = 2
    battle.play(blue=[{"ship": "Blue", "steer": {"torpedo": "Red", "speed": 30}}])
    for _ in range(4):
        launched += [each["target"] for each in battle.seen("fire") if each["ship"] == "Blue"]
        battle.play()
    assert launched == ["Red", "Red"]
    assert distance(battle["Blue"].at, battle["Red"].at) > 15_000


def test_a_division_makes_its_torpedo_run_though_its_leader_has_none_left():
    boats = [blue(name, (0, -2 * place), speed=24, card="Destroyer") for place, name in enumerate("AB")]
    battle, launched = FleetBattle(*boats, red(at=(30, 30), speed=6)), []
    battle["A"].ammunition["fish"], battle["B"].ammunition["fish"] = 0, 2
    battle.play(blue={"divisions": [{"ships": ["A", "B"], "steer": {"torpedo": "Red", "speed": 30}}]})
    for _ in range(4):
        launched += [each["ship"] for each in battle.seen("fire") if each["weapon"] == "fish"]
        battle.play()
    assert launched == ["B", "B"]


def test_one_order_serves_several_ships_each_as_far_as_she_can():
    battle = FleetBattle(blue("A", speed=12), blue("B", (9, 0), speed=12, card="Cruiser"), FAR)
    battle.play(blue=[{"ship": ["A", "B"], "steer": {"course": 2, "speed": 18}}]).sail_on(2)
    assert [(battle[name].heading, battle[name].speed) for name in "AB"] == [(2, 12), (2, 18)]


@rule("A11")
@pytest.mark.parametrize(("kind", "circling"), [(FleetBattle, 2), (Battle, 0)])
def test_a_circle_outlasts_a_standing_steer_except_in_version_1(kind, circling):
    battle = kind(blue(speed=12), FAR, pace="mail")
    battle.order(steer={"course": 0})
    assert battle.order(moves=[{"starboard": 2, "circle": True}]).circling == circling


@rule("A11")
@pytest.mark.parametrize("ending", [{"steer": {"course": 4}}, {"moves": [{"steady": True}]}])
def test_a_circle_is_sailed_until_a_new_steer_or_a_helm_order_ends_it(ending):
    battle = FleetBattle(blue(speed=12), FAR)
    battle.order(steer={"course": 0}, moves=[{"port": 1, "circle": True}])
    assert battle.order(steer={"course": 0}).heading == 32 - 6
    assert battle.order(**ending).circling == 0
