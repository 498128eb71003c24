"""Who can fire, and the dice to hit."""

import pytest

from tests.support.battles import Battle, blue, box, mount, point_blank, red, rule

A_DUD = {"deck": [2], "section": [1], "compartment": [1], "damage": [6]}


def targets(battle, **move):
    battle.move(**move)
    return [event["target"] for event in battle.seen("fire")]


@rule("FIR-6", "CRD-1")
@pytest.mark.parametrize(("gap", "die", "hits"), [(4, 2, 0), (4, 3, 1), (4, 4, 1), (8, 4, 0), (8, 5, 1)])
def test_a_shot_hits_on_the_table_value_or_more(gap, die, hits):
    battle = Battle(blue(), red(at=(gap, 0)))
    battle.move(dice={"hit": [die]} | (A_DUD if hits else {}))
    assert [event["hits"] for event in battle.seen("fire")] == [hits]


@rule("FIR-1", "FIR-2", "RUL-3", "A17")
@pytest.mark.parametrize(("at", "needs"), [((3, 4), [3]), ((5, 0.001), [5]), ((6, 8), [5]), ((10, 0.001), [])])
def test_range_is_centre_to_centre_unrounded_and_band_limits_are_inclusive(at, needs):
    battle = Battle(blue(), red(at=at))
    battle.move()
    assert [event["need"] for event in battle.seen("fire")] == needs


@rule("SEQ-2")
def test_she_fires_from_where_her_move_ends():
    assert targets(Battle(blue(speed=9), red(at=(0, 13)))) == ["Red"]
    assert targets(Battle(blue(speed=9), red(at=(0, -8)))) == []


@rule("FIR-2", "MAP-1", "A15")
def test_land_masks_and_shoals_do_not():
    ships, between = (blue(), blue("Scout", at=(8, 5)), red(at=(8, 0))), [box("rock", 3, 4, -1, 1)]
    assert targets(Battle(*ships, shoals=between)) == ["Red"]
    masked = Battle(*ships, land=between)
    assert (targets(masked), masked.notes()) == ([], ["masked_by_land"])


@rule("FIR-2", "A18")
@pytest.mark.parametrize(
    ("at", "masked"),
    [((4, 0.25), True), ((4, -0.25), True), ((4, 0.251), False), ((7.99, 0), True), ((8, 0), False), ((-2, 0), False)],
)
def test_a_friend_masks_within_a_quarter_cable_of_the_line_and_nearer_than_the_target(at, masked):
    battle = Battle(blue(), blue("Friend", at=at), red(at=(8, 0)))
    assert targets(battle) == ([] if masked else ["Red"])
    assert battle.notes() == (["masked_by_ship"] if masked else [])


@rule("A18")
def test_an_enemy_never_masks():
    assert targets(Battle(blue(), red("Near", at=(4, 0)), red(at=(8, 0))), fire=[{"at": ["Red"]}]) == ["Red"]


@rule("FIR-3", "CRD-11", "A17")
@pytest.mark.parametrize(
    ("at", "mounts"),
    [
        ((4, 0), [2]),
        ((-4, 0), [1]),
        ((4, 4), [2]),  # 4 points: the end of the arc
        ((4, -4), [2]),  # 12 points: the other end
        ((4.11, 5), [2]),  # just over 3 1/2 points
        ((4.1, 5), []),  # just under
        ((0, 4), []),
    ],
)
def test_a_mount_fires_within_its_arc_to_the_nearest_point(at, mounts):
    battle = Battle(blue(), red(at=at), card={"mounts": [mount(side="each", arc=(4, 12))]})
    battle.move()
    assert [event["mount"] for event in battle.seen("fire")] == mounts


@rule("FIR-3")
@pytest.mark.parametrize("at", [(0, 4), (0, -4)])
def test_both_sides_bear_dead_ahead_and_dead_astern(at):
    assert targets(Battle(blue(), red(at=at), card={"mounts": [mount(side="each")]})) == ["Red", "Red"]


@rule("FIR-4", "FIR-5", "CRD-2", "A19")
def test_a_twin_turret_rolls_a_die_for_each_shot_of_each_gun_until_the_stock_is_gone():
    battle = point_blank(changes={"card": {"mounts": [mount(barrels=2)]}, "gun": {"shots": 3, "rounds": 4}})
    shots = []
    for _ in range(3):
        ship = battle.move()
        shots += [(len(event["rolls"][0]["dice"]), ship.ammunition["gun"]) for event in battle.seen("fire")]
    assert shots == [(6, 2), (2, 0)]


@rule("CRD-4", "A19")
def test_ammunition_is_pooled_by_calibre():
    battle = point_blank(changes={"card": {"mounts": [mount(side="each")]}, "gun": {"rounds": 1}})
    assert [targets(battle) for _ in range(3)] == [["Red"], ["Red"], []]


@rule("FIR-4")
@pytest.mark.parametrize(
    ("plan", "mounts"),
    [
        ([{}], [1, 2, 3]),
        ([], []),
        ([{"weapons": ["guns"]}], [1, 2]),
        ([{"weapons": ["torpedoes"]}], [3]),
        ([{"weapons": ["FISH"]}], [3]),
        ([{"mounts": [2]}], [2]),
        ([{"within": 4}], [1, 2, 3]),
        ([{"within": 3}, {"mounts": [1]}], [1]),
    ],
)
def test_the_player_picks_the_guns(plan, mounts):
    battle = point_blank(changes={"card": {"mounts": [mount(), mount(column=4), mount("fish", deck=3)]}})
    battle.move(fire=plan)
    assert [event["mount"] for event in battle.seen("fire")] == mounts


@rule("A19")
def test_each_mount_takes_the_first_target_that_it_can_fire_at():
    ships = (blue(), red("West", at=(-6, 0)), red("East", at=(3, 0)), red("Far East", at=(7, 2)))
    battle = Battle(*ships, card={"mounts": [mount(side="each", arc=(4, 12))]})
    assert targets(battle) == ["West", "East"]
    assert targets(battle, fire=[{"at": ["far east", "nearest"]}]) == ["West", "Far East"]
    assert targets(battle, fire=[{"at": ["Far East"]}]) == ["Far East"]


@rule("SPC-7", "A35")
@pytest.mark.parametrize("weapon", ["gun", "fish"])
@pytest.mark.parametrize(("confirm", "hits"), [(3, 0), (4, 1)])
def test_a_damaged_superstructure_makes_each_hit_need_a_second_die_of_four(weapon, confirm, hits):
    battle = point_blank(changes={"card": {"mounts": [mount(weapon, barrels=2)]}})
    battle.wreck("Blue", (1, 5))
    battle.move(dice={"hit": [1, 6], "confirm": [confirm]} | (A_DUD if hits else {}))
    assert [event["hits"] for event in battle.seen("fire")] == [hits]


@rule("SPC-7", "A35")
def test_a_second_superstructure_does_not_halve_the_chance_again():
    battle = point_blank()
    battle.wreck("Blue", (1, 5), (1, 10))
    assert battle.shell(deck=2, section=1, compartment=1, confirm=4).damaged == {(2, 1)}


@rule("A6")
def test_dice_are_labelled_by_round_firer_mount_and_purpose_and_only_to_hit_dice_are_open():
    battle = Battle(blue("Re d'Italia"), red(at=(4, 0)), card={"mounts": [mount(barrels=2)]})
    dice = {
        "hit": [1, 6],
        "deck": [1],
        "section": [2],
        "compartment": [1],
        "pierce": [1],
        "damage": [1],
        "detonation": [6],
    }
    battle.move("Re d'Italia", dice)
    purposes = ("deck", "section", "compartment", "pierce", "damage", "detonation/3")
    assert battle.dice.rolled == [
        ("open", "round/1/re-d-italia/mount/1/hit"),
        *(("sealed", f"round/1/re-d-italia/mount/1/shot/2/{purpose}") for purpose in purposes),
    ]
