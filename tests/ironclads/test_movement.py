"""Speed, course, movement and the map."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.rules.ironclads.compass import ahead, bearing, distance
from tests.support.battles import Battle, blue, box, red, rule, under_way

DESTROYER = {"speed": 30, "speed_change": 6, "turn": 10, "turn_cost": 2}


@rule("MOD-1", "MOV-1", "RUL-1", "RUL-2", "A4", "A8")
@pytest.mark.parametrize(
    ("heading", "end"), [(0, (0, 3000)), (4, (2121, 2121)), (8, (3000, 0)), (17, (-585, -2942)), (24, (-3000, 0))]
)
def test_nine_knots_run_exactly_three_cables_along_the_bow(heading, end):
    assert Battle(blue(heading=heading, speed=9), red()).move().at == end


@rule("A4")
def test_a_knot_is_a_cable_in_a_mail_turn():
    assert under_way(12, pace="mail").play()["Blue"].at == (0, 12_000)


@rule("MOD-2", "RUL-3", "A17")
@given(st.integers(-(10**6), 10**6), st.integers(-(10**6), 10**6))
def test_the_integer_compass_and_ruler_agree_with_trigonometry(x, y):
    points = math.atan2(x, y) * 16 / math.pi
    assert bearing((0, 0), (x, y)) in {round(points + slack) % 32 for slack in (-1e-7, 1e-7)}
    assert distance((0, 0), (x, y)) - 1 < math.hypot(x, y) <= distance((0, 0), (x, y))


@pytest.mark.parametrize("heading", range(32))
def test_the_table_of_directions_agrees_with_trigonometry(heading):
    angle = heading * math.pi / 16
    assert ahead((0, 0), heading, 10**6) == (round(math.sin(angle) * 10**6), round(math.cos(angle) * 10**6))


@rule("SPD-1", "SPD-3")
@pytest.mark.parametrize(
    ("wanted", "made", "errors"), [(11, 11, []), (7, 7, []), (12, 11, ["speed_change"]), (6, 7, ["speed_change"])]
)
def test_speed_changes_by_no_more_than_the_card_allows(wanted, made, errors):
    battle = under_way(9)
    assert battle.errors(moves=[{"speed": wanted}]) == errors
    assert battle.move(speed=wanted).speed == made
    assert battle.notes()[: len(errors)] == errors


@rule("SPD-1")
def test_no_ship_passes_her_maximum_speed():
    battle = under_way(12)
    assert battle.errors(moves=[{"speed": 13}]) == ["over_max_speed"]
    assert battle.move(speed=13).speed == 12


@rule("SPD-2")
def test_there_is_no_going_astern():
    battle = under_way(1)
    assert battle.errors(moves=[{"speed": -1}]) == ["too_small"]
    assert battle.move(speed=0).at == (0, 0)


@rule("CRS-1")
def test_a_turn_is_limited_by_the_card():
    battle = under_way()
    assert battle.errors(moves=[{"port": 4}]) == []
    assert battle.errors(moves=[{"port": 5}]) == ["turn_too_sharp"]
    assert battle.move(port=5).heading == 28


@rule("CRS-1", "A10")
@pytest.mark.parametrize(
    ("speed", "points", "errors"), [(4, 3, []), (3, 2, ["too_slow_to_turn"]), (0, 0, ["too_slow_to_turn"])]
)
def test_a_turn_must_leave_a_knot_and_a_stopped_ship_cannot_pivot(speed, points, errors):
    battle = under_way(speed)
    assert battle.errors(moves=[{"starboard": 3}]) == errors
    assert battle.move(starboard=3).heading == points


@rule("CRS-2", "A9")
def test_each_point_costs_the_cards_knots_until_they_are_regained():
    battle = under_way(20, card=DESTROYER)
    assert battle.move(port=3).speed == 14
    assert battle.move().speed == 14
    assert battle.move(speed=20).speed == 20


@rule("CRS-8", "SEQ-2", "A8")
def test_she_changes_speed_then_pivots_on_the_spot_then_runs_at_what_is_left():
    ship = Battle(blue(heading=4, speed=8), red()).move(speed=10, starboard=4)
    assert (ship.heading, ship.speed, ship.at) == (8, 6, (2000, 0))


@rule("CRS-3", "A14")
def test_a_turn_of_nine_points_capsizes_and_eight_does_not():
    assert under_way(30, card=DESTROYER).move(port=8, confirm_capsize=True).status == "afloat"
    battle = under_way(30, card=DESTROYER)
    assert battle.warnings(moves=[{"port": 9, "confirm_capsize": True}]) == ["will_capsize"]
    assert battle.move(port=9, confirm_capsize=True).status == "sunk"
    assert [event["cause"] for event in battle.seen("sunk", "red")] == ["capsized"]


@rule("A14")
def test_a_typo_capsizes_nobody():
    battle = under_way(30, card=DESTROYER)
    assert battle.errors(moves=[{"port": 9}]) == ["unconfirmed_capsize"]
    assert battle.move(port=9).status == "afloat"


@rule("A14")
def test_only_a_turn_that_is_really_made_capsizes():
    ship = under_way(18, card=DESTROYER).move(port=10, confirm_capsize=True)
    assert (ship.status, ship.heading) == ("afloat", 24)


@rule("CRS-4", "CRS-5", "A11")
def test_a_circle_is_paid_for_once_and_then_repeats_for_nothing():
    battle = under_way(10)
    battle.move(port=4, circle=True)
    assert [(ship.heading, ship.speed) for ship in (battle.move(), battle.order(), battle.move(circle=True))] == [
        (24, 6),
        (20, 6),
        (16, 6),
    ]


@rule("CRS-4", "A11")
@pytest.mark.parametrize("helm", [{"starboard": 5}, {"steady": True}, {}])
def test_only_a_turn_of_one_to_four_points_starts_a_circle(helm):
    battle = under_way(12, card={"turn": 6})
    assert battle.errors(moves=[helm | {"circle": True}]) == ["bad_circle"]
    assert battle.move(circle=True, **helm).circling == 0


@rule("CRS-6")
def test_a_circling_ship_cannot_change_speed():
    battle = under_way(10)
    battle.move(port=2, circle=True)
    assert battle.errors(moves=[{"speed": 9}]) == ["speed_while_circling"]
    assert battle.move(speed=9).speed == 8


@rule("CRS-7", "A12")
@pytest.mark.parametrize(("helm", "heading", "speed"), [({"steady": True}, 2, 8), ({"port": 1}, 1, 7)])
def test_any_helm_order_ends_a_circle_is_paid_for_and_has_no_speed_phase(helm, heading, speed):
    battle = under_way(10)
    battle.move(starboard=2, circle=True)
    ship = battle.move(speed=10, **helm)
    assert (ship.heading, ship.speed, ship.circling) == (heading, speed, 0)
    assert battle.move(speed=speed + 2).speed == speed + 2


@rule("A13")
def test_above_a_new_maximum_she_loses_her_full_rating_each_move_even_while_circling():
    battle = under_way(12)
    battle.move(port=1, circle=True)
    battle["Blue"].max_speed = 6
    assert [battle.move().speed for _ in range(4)] == [9, 7, 6, 6]
    assert battle["Blue"].circling == -1


@rule("MAP-1", "A15")
@pytest.mark.parametrize("kind", ["land", "shoals"])
def test_she_grounds_at_the_edge_of_a_bar_that_her_run_would_have_crossed(kind):
    battle = under_way(12, **{kind: [box("the bar", -5, 5, 1, 2)]})
    assert battle.warnings(moves=[{"steady": True}]) == ["will_ground"]
    ship = battle.move(steady=True)
    assert (ship.status, ship.at, ship.speed) == ("aground", (0, 999), 0)
    assert [event["on"] for event in battle.seen("aground", "red")] == ["the bar"]


@rule("A15")
def test_a_grounded_ship_stays_there_and_can_fire_and_be_fired_on():
    battle = Battle(blue(speed=12), red(at=(4, -1)), land=[box("the spit", -5, 5, 1, 2)])
    battle.move(steady=True)
    assert battle.errors(moves=[{"speed": 2}]) == ["aground"]
    assert battle.move(speed=2, port=1).at == (0, 999)
    assert [event["target"] for event in battle.seen("fire")] == ["Red"]
    battle.move("Red")
    assert [event["target"] for event in battle.seen("fire")] == ["Blue"]


@rule("A15")
@given(st.integers(-3000, 3000), st.integers(0, 31), st.integers(1, 12))
def test_no_track_ends_inside_a_hazard(x, heading, speed):
    reef = {"name": "reef", "points": [[-9, 1], [0, 3], [1, 1], [9, 2], [0, 9]]}
    battle = Battle(blue(at=(x / 1000, 0.9), heading=heading, speed=speed), red(), shoals=[reef])
    assert battle.state.setting.chart.hazard_at(battle.move(steady=True).at) is None


@rule("A15")
def test_a_ship_that_leaves_the_map_has_withdrawn():
    battle = Battle(blue(at=(0, 198), speed=9), red(at=(20, 190)))
    assert battle.warnings(moves=[{"steady": True}]) == ["will_withdraw"]
    assert battle.move(steady=True).status == "withdrawn"
    assert battle.contacts("red")["Blue"]["status"] == "withdrawn"
    assert battle.errors() == ["ship_gone"]


@rule("A16")
def test_ships_do_not_collide_by_accident():
    battle = Battle(blue(speed=9), red(at=(0, 3)))
    ship = battle.move(fire=[])
    assert ship.at == battle["Red"].at
    assert (ship.speed, ship.damaged, battle["Red"].damaged) == (9, set(), set())
