"""Crippled ships, and how a battle ends."""

import pytest

from pbem.rules.ironclads.victory import is_crippled
from tests.support.battles import Battle, blue, box, mount, point_blank, red, rule

pytestmark = rule("A7")

FOUR_GUNS = {"mounts": [*(mount(deck=2, column=column) for column in (1, 2, 3, 4)), mount("fish", deck=3)]}
HALF_THE_GUNS = [(2, 1), (2, 2)]
STEERING = [(3, 12)]
ENGINES = [(3, 6), (3, 7), (3, 8)]


@pytest.mark.parametrize(
    ("cells", "max_speed", "crippled"),
    [
        (HALF_THE_GUNS + STEERING, 12, True),
        (HALF_THE_GUNS + ENGINES, 12, True),
        (HALF_THE_GUNS, 6, True),
        (HALF_THE_GUNS, 7, False),
        ([(2, 1), (3, 3), *STEERING], 0, False),  # the tube does not count
    ],
)
def test_a_ship_is_crippled_with_half_her_guns_and_her_mobility_gone(cells, max_speed, crippled):
    battle = Battle(card=FOUR_GUNS)
    battle.wreck("Blue", *cells)
    battle["Blue"].max_speed = max_speed
    assert is_crippled(battle["Blue"]) == crippled


def test_guns_without_ammunition_do_not_work_and_a_grounded_ship_has_lost_her_steering():
    battle = Battle(blue(speed=9), red(), shoals=[box("bar", -5, 5, 1, 2)])
    ship = battle.move(steady=True)
    assert not is_crippled(ship)
    ship.ammunition["gun"] = 0
    assert is_crippled(ship)


def test_guns_that_cannot_pierce_do_not_count():
    battle = Battle(gun={"pierce": 0})
    battle.wreck("Blue", *STEERING)
    assert is_crippled(battle["Blue"])


@pytest.mark.parametrize(
    ("cells", "max_speed", "crippled"),
    [([(2, 4)], 12, True), ([(2, 2), (2, 3)], 12, True), ([(2, 1)], 12, True), ([], 0, True), ([(2, 2)], 1, False)],
)
def test_a_ship_without_sections_is_crippled_by_any_one_loss(cells, max_speed, crippled):
    battle = Battle(blue(card="Launch"), red())
    battle.wreck("Blue", *cells)
    battle["Blue"].max_speed = max_speed
    assert is_crippled(battle["Blue"]) == crippled


def test_a_crippled_ship_fights_on():
    battle = point_blank(changes={"card": FOUR_GUNS})
    battle.wreck("Blue", *HALF_THE_GUNS, *STEERING)
    battle.move()
    assert [event["mount"] for event in battle.seen("fire")] == [3, 4, 5]


def outcome(blue_lost, red_lost, status="sunk", turns=20):
    """Blue has four ships and Red two, all of equal points."""
    ships = [blue(f"B{n}", at=(0, 5 * n)) for n in range(4)] + [red(f"R{n}", at=(60, 5 * n)) for n in range(2)]
    battle = Battle(*ships, pace="mail", file={"turns": turns})
    for name in [f"B{n}" for n in range(blue_lost)] + [f"R{n}" for n in range(red_lost)]:
        battle[name].status = status
    ended = battle.play().outcome
    return ended and (ended["winners"], ended["reason"])


def test_a_side_loses_with_more_than_half_its_points_gone_and_not_with_half():
    assert outcome(2, 0) is None
    assert outcome(3, 1) == (["red"], "losses")
    assert outcome(3, 0, status="withdrawn") == (["red"], "losses")


def test_if_both_are_that_far_gone_the_smaller_share_wins_and_equal_shares_draw():
    assert outcome(3, 2) == (["blue"], "losses")
    assert outcome(4, 2) == ([], "losses")


def test_at_the_time_limit_the_smaller_share_wins_and_equal_shares_draw():
    assert outcome(1, 1, turns=1) == (["blue"], "time")
    assert outcome(2, 1, turns=1) == ([], "time")


def test_the_limit_is_twenty_turns():
    battle = Battle(pace="mail")
    assert [battle.play().outcome is not None for _ in range(20)] == [False] * 19 + [True]


@pytest.mark.parametrize(
    ("edge", "ended"),
    [("north", {"winners": ["blue"], "reason": "escape"}), ("south", {"winners": ["red"], "reason": "losses"})],
)
def test_leaving_the_map_is_no_loss_by_the_edge_that_is_the_sides_aim(edge, ended):
    sides = [{"id": "blue", "name": "Blue", "escape": edge}, {"id": "red", "name": "Red"}]
    battle = Battle(blue(at=(0, 198), speed=9), red(), file={"sides": sides})
    battle.move(steady=True)
    assert battle.outcome == ended


@pytest.mark.parametrize(("others", "enemy_told"), [([], True), ([red("Other")], False)])
def test_her_own_side_is_told_that_she_is_crippled_and_the_enemy_only_if_that_ends_the_battle(others, enemy_told):
    battle = Battle(blue(), red(at=(4, 0)), *others)
    battle.wreck("Red", *STEERING)
    battle.shell(deck=1, section=2, compartment=1, pierce=6, damage=None)
    assert (len(battle.seen("crippled", "red")), bool(battle.seen("crippled"))) == (1, enemy_told)


def test_a_ship_that_never_had_a_weapon_has_not_lost_them_all():
    assert not is_crippled(Battle(card={"decks": ["sf..", "heeh"], "mounts": []})["Blue"])
