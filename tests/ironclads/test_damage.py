"""Where a hit lands, what it does, and when she sinks."""

import pytest

from tests.support.battles import SLOOP, Battle, blue, mount, point_blank, red, rule


def hull(*rows, underwater=1):
    """A battle in which Red has these hull decks and nothing on deck 1."""
    top = "".join(" " if letter == " " else "." for letter in rows[0])
    card = SLOOP | {"name": "Hulk", "decks": [top, *rows], "underwater": underwater, "mounts": []}
    return point_blank("Hulk", changes={"classes": [card]})


def torpedo_boat(**options):
    deep = SLOOP | {"name": "Deep", "underwater": 2}
    return point_blank("Deep", changes={"card": {"mounts": [mount("fish")]}, "classes": [deep]}, **options)


@rule("LOC-1", "LOC-2", "DMG-3")
def test_three_dice_pick_the_deck_the_section_and_the_compartment():
    assert point_blank().shell(deck=2, section=5, compartment=2).damaged == {(2, 10)}


@rule("LOC-3")
def test_a_six_in_a_section_of_four_is_compartment_two():
    assert hull("hhhh hh he hh hh hh").shell(deck=2, section=1, compartment=6).damaged == {(2, 2)}


@rule("LOC-3", "A21")
@pytest.mark.parametrize(("die", "deck"), [(2, 2), (3, 3), (4, 4), (6, 2)])
def test_the_deck_die_wraps_from_the_top(die, deck):
    rows = ["hh hh he hh hh hh"] * 3
    assert hull(*rows).shell(deck=die, section=1, compartment=1).damaged == {(deck, 1)}


@rule("A21")
def test_the_compartment_die_wraps_within_the_section_hit():
    assert hull("hh hhh he hh hh hh").shell(deck=2, section=2, compartment=4).damaged == {(2, 3)}


@rule("A20")
@pytest.mark.parametrize(("dice", "section"), [([3, 6], 6), ([4, 1], 7), ([6, 2], 8), ([4, 3, 1, 5], 5)])
def test_over_six_sections_take_two_dice_rolled_again_if_too_high(dice, section):
    battle = hull("he " * 8)
    battle.move(dice={"hit": [6], "deck": [2], "section": dice, "compartment": [1], "damage": [1]})
    assert battle["Red"].damaged == {(2, 2 * section - 1)}
    assert len(set(battle.dice.rolled)) == len(battle.dice.rolled)


@rule("A20", "A22", "A37")
def test_a_ship_without_sections_skips_that_die_and_her_stern_can_be_hit():
    battle = hull("hhhhehhhhhh")
    battle.move(dice={"hit": [6], "deck": [2], "compartment": [5, 5], "damage": [1]})
    assert battle["Red"].damaged == {(2, 11)}
    assert battle["Red"].steering_lost


@rule("A23")
@pytest.mark.parametrize(("section", "die", "cell"), [(5, 1, (1, 10)), (5, 6, (1, 10)), (3, 4, (1, 6)), (1, 2, (2, 2))])
def test_deck_1_counts_only_what_stands_in_the_section_and_otherwise_deck_2_is_hit(section, die, cell):
    assert point_blank().shell(deck=1, section=section, compartment=die).damaged == {cell}


@rule("A23")
def test_a_mast_costs_nothing():
    ship = point_blank().shell(deck=1, section=4, compartment=1)
    assert (ship.damaged, ship.max_speed, ship.aim_halved) == ({(1, 7)}, 12, False)


@rule("PEN-1", "DMG-1", "CRD-7")
@pytest.mark.parametrize(("die", "pierces"), [(2, True), (3, True), (4, False)])
def test_armour_is_pierced_on_the_value_or_less_and_only_then_is_damage_rolled(die, pierces):
    ship = point_blank().shell(deck=2, section=2, compartment=1, pierce=die, damage=1 if pierces else None)
    assert bool(ship.damaged) == pierces


@rule("A25")
def test_penetration_does_not_fall_with_range():
    assert Battle(blue(), red(at=(10, 0))).shell(deck=2, section=2, compartment=1, pierce=3).damaged == {(2, 3)}


@rule("DMG-1", "DMG-2", "CRD-8")
@pytest.mark.parametrize(("die", "wrecks"), [(3, True), (4, True), (5, False)])
def test_a_compartment_is_knocked_out_on_the_damage_value_or_less(die, wrecks):
    assert bool(point_blank().shell(deck=2, section=1, compartment=1, damage=die).damaged) == wrecks


@rule("A24")
def test_a_hit_on_a_damaged_compartment_does_nothing_more():
    battle = point_blank()
    battle.shell(deck=3, section=1, compartment=1)
    ship = battle.shell(deck=3, section=1, compartment=1, damage=None)
    assert (ship.damaged, ship.max_speed) == ({(3, 1)}, 11)


@rule("TOR-1", "TOR-2", "A26")
@pytest.mark.parametrize(("die", "deck"), [(1, 2), (2, 3), (5, 2), (6, 3)])
def test_a_torpedo_is_a_shell_that_lands_only_under_water(die, deck):
    battle = torpedo_boat()
    assert battle.shell(deck=die, section=1, compartment=1, damage=5).damaged == {(deck, 1)}
    assert battle["Blue"].ammunition == {"fish": 99}


@rule("TOR-1", "A26")
def test_armour_can_stop_a_torpedo():
    assert torpedo_boat().shell(deck=1, section=2, compartment=1, pierce=6, damage=None).damaged == set()


@rule("A26")
def test_by_option_a_torpedo_wrecks_the_section_on_that_deck_and_a_shell_does_not():
    ship = torpedo_boat(torpedoes="section").shell(deck=2, section=3, compartment=1)
    assert (ship.damaged, ship.max_speed) == ({(3, 5), (3, 6)}, 8)
    assert point_blank(torpedoes="section").shell(deck=3, section=3, compartment=1).damaged == {(3, 5)}


@rule("SPC-1", "A9", "A36")
def test_speed_losses_stack_and_an_underwater_engine_costs_only_the_engines_figure():
    battle = point_blank()
    hits = [(2, 1, 1), (3, 1, 1), (1, 3, 2), (3, 3, 2)]  # dry hull, wet hull, funnel, engine
    assert [battle.shell(*dice).max_speed for dice in hits] == [12, 11, 9, 6]


@rule("A13")
def test_maximum_speed_stops_at_zero():
    battle = point_blank()
    battle["Red"].max_speed = 2
    assert battle.shell(deck=3, section=3, compartment=2).max_speed == 0


@rule("SPC-2", "SPC-3", "A37")
def test_without_steering_she_runs_straight_and_slows_to_a_stop_but_still_fires():
    battle = point_blank(speed=7)
    assert battle.shell(deck=3, section=6, compartment=2, pierce=1).steering_lost
    assert battle.errors("Red", moves=[{"speed": 7, "port": 1}]) == ["speed_without_steering", "steering_lost"]
    assert [(ship.speed, ship.heading) for ship in (battle.move("Red", speed=7, port=1) for _ in range(5))] == [
        (speed, 0) for speed in (5, 3, 1, 0, 0)
    ]
    assert [event["ship"] for event in battle.seen("fire")] == ["Red"]


@rule("SPC-2", "A37", "A10")
def test_without_steering_she_cannot_leave_a_circle_until_she_stops():
    battle = point_blank(speed=7)
    battle.move("Red", starboard=2, circle=True)
    battle.wreck("Red", (3, 12))
    assert [battle.move("Red", steady=True).heading for _ in range(4)] == [4, 6, 6, 6]


@rule("SPC-8", "A37")
def test_without_engines_she_slows_to_a_stop_but_steers_while_she_has_way():
    battle = point_blank(speed=10)
    battle.wreck("Red", (3, 6), (3, 7))
    assert battle.errors("Red", moves=[{"speed": 12}]) == []
    battle.wreck("Red", (3, 8))
    assert battle.errors("Red", moves=[{"speed": 12}]) == ["engines_lost"]
    assert [(ship.speed, ship.heading) for ship in (battle.move("Red", speed=12, starboard=1) for _ in range(4))] == [
        (7, 1),
        (4, 2),
        (1, 3),
        (0, 3),
    ]


@rule("SPC-4", "A32")
def test_any_hit_silences_a_turret_and_it_can_still_be_damaged_later():
    battle = point_blank()
    assert battle.shell(deck=1, section=2, compartment=1, pierce=6, damage=None).damaged == set()
    battle.move("Red")
    assert battle.seen("fire") == []
    assert battle.shell(deck=1, section=2, compartment=1, pierce=1, detonation=6).damaged == {(1, 3)}


@rule("SPC-5", "SPC-6", "CRD-10", "A33", "A34")
@pytest.mark.parametrize(("die", "damaged"), [(2, {(1, 3), (1, 4), (2, 3)}), (3, {(1, 3)}), (4, {(1, 3)})])
def test_a_turret_detonates_on_strictly_less_than_the_value(die, damaged):
    ship = point_blank().shell(deck=1, section=2, compartment=1, pierce=1, detonation=die)
    assert (ship.damaged, ship.ammunition) == (damaged, {"gun": 100})


@rule("A33")
def test_a_detonation_value_of_one_means_never():
    battle = point_blank(changes={"gun": {"detonate": 1}})
    assert battle.shell(deck=1, section=2, compartment=1, pierce=1, detonation=1).damaged == {(1, 3)}


@rule("SPC-5")
def test_a_turret_with_no_ammunition_left_makes_no_detonation_roll():
    battle = point_blank()
    battle["Red"].ammunition["gun"] = 0
    assert battle.shell(deck=1, section=2, compartment=1, pierce=1).damaged == {(1, 3)}


@rule("A34", "SPC-7")
def test_a_detonation_sets_off_the_next_turret_and_crosses_into_the_next_section():
    battle = point_blank(changes={"card": {"mounts": [mount(), mount(column=4)]}})
    dice = {
        "hit": [6],
        "deck": [1],
        "section": [2],
        "compartment": [1],
        "pierce": [1],
        "damage": [1],
        "detonation": [1, 1],
    }
    battle.move(dice=dice)
    assert battle["Red"].damaged == {(1, 3), (1, 4), (1, 5), (2, 3), (2, 4)}
    assert battle["Red"].aim_halved


def sinking(battle, *dice, **more):
    assert battle["Red"].status == "afloat"
    battle.shell(*dice, **more)
    return [event["how"] for event in battle.seen("sunk", "red")]


@rule("SNK-0", "SNK-1", "A22")
def test_a_ship_without_sections_sinks_only_when_a_whole_deck_is_flooded():
    battle = point_blank("Launch")
    battle.wreck("Red", (1, 1), (1, 2), (2, 1), (2, 2))
    assert sinking(battle, 2, None, 3) == []
    assert sinking(battle, 2, None, 4) == ["flooded"]
    assert battle["Red"].status == "sunk"


@rule("SNK-0", "SNK-2")
@pytest.mark.parametrize(
    ("deck", "columns", "section", "how"),
    [
        (3, (2, 3, 4), 1, ["bow_flooded"]),
        (3, (10, 11, 12), 5, ["stern_flooded"]),
        (3, (3, 4, 6), 3, []),
        (3, (3, 4), 1, []),
        (2, (2, 3, 4), 1, []),
    ],
)
def test_two_end_sections_flooded_sink_her(deck, columns, section, how):
    battle = point_blank()
    battle.wreck("Red", *((deck, column) for column in columns))
    assert sinking(battle, deck, section, 1) == how


@rule("SNK-0", "SNK-3", "A23", "A38")
def test_a_whole_section_sinks_her_with_what_stands_on_deck_1_but_not_its_empty_places():
    battle = point_blank()
    battle.wreck("Red", (2, 7), (2, 8), (3, 7))
    assert sinking(battle, 3, 4, 2) == []
    assert sinking(battle, 1, 4, 1) == ["broken"]


@rule("A38")
def test_any_one_underwater_deck_will_do_but_both_sections_must_be_on_it():
    battle = hull(*["hh hh he hh hh hh"] * 3, underwater=2)
    battle.wreck("Red", (3, 1), (3, 2), (4, 3))
    assert sinking(battle, 4, 2, 2) == []
    battle.wreck("Red", (3, 3))
    assert sinking(battle, 3, 2, 2) == ["bow_flooded"]


@rule("A3", "A16", "A38")
def test_damage_applies_shell_by_shell_and_the_next_gun_shifts_from_the_wreck():
    mounts = [mount(barrels=2), mount(column=4)]
    battle = Battle(blue(), red(at=(3, 0)), red("Next", at=(-4, 0)), card={"mounts": mounts})
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.move(dice={"hit": [6, 6], "deck": [3], "section": [1], "compartment": [1], "damage": [1]})
    assert [event["target"] for event in battle.seen("fire")] == ["Red", "Next"]
