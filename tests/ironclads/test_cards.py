"""Blueprints, cards and the limits of the game."""

import pytest

from pbem.rules.ironclads.blueprint import Blueprint
from tests.support.battles import GUN, SLOOP, Battle, blue, mount, point_blank, red, refusal, rule, under_way


def decks(row):
    return {"decks": [row.replace("h", ".").replace("e", "."), row], "mounts": []}


@rule("LIM-1")
def test_a_ship_without_an_engine_is_refused():
    assert refusal(card=decks("hhhh")) == ["no_engine"]


@rule("LIM-2")
def test_there_is_no_order_for_any_weapon_but_guns_torpedoes_and_the_ram():
    battle = point_blank()
    assert battle.errors(fire=[{"weapons": ["guns", "torpedoes"]}], ram=["Red"]) == []
    assert battle.errors(fire=[{"weapons": ["mines"]}]) == ["unknown_weapon"]
    assert battle.errors(board=["Red"]) == ["unknown_field"]


@rule("LIM-3", "LIM-5", "LIM-6")
def test_a_ship_steams_for_ever_with_no_fuel_drift_or_breakdown():
    battle = Battle(blue(at=(0, -190), speed=12), red(), file={"turns": 100})
    for _ in range(90):
        ship = battle.move()
        assert battle.dice.rolled == []
    assert (ship.at, ship.speed, ship.max_speed) == ((0, 170_000), 12, 12)


@rule("LIM-4")
def test_damage_is_never_repaired():
    battle = point_blank()
    battle.shell(deck=3, section=1, compartment=1)
    for _ in range(20):
        battle.move("Red")
    assert (battle["Red"].damaged, battle["Red"].max_speed) == ({(3, 1)}, 11)


@rule("LIM-7", "A25")
def test_port_and_starboard_guns_go_with_their_one_compartment():
    battle = point_blank(changes={"card": {"mounts": [mount(deck=2, column=1, side="each", arc=(1, 15))]}})
    target = battle.shell(deck=2, section=1, compartment=1)
    assert [(each.side, target.can_fire(each)) for each in target.card.mounts] == [
        ("port", False),
        ("starboard", False),
    ]


@rule("LIM-8")
def test_ships_of_1866_and_1904_do_not_meet():
    assert refusal(blue(card="Huáscar"), red(card="Mikasa")) == ["mixed_armour"]


@rule("BLU-1", "BLU-3", "BLU-4", "LOC-2")
def test_a_blueprint_places_each_part_by_deck_from_the_top_and_column_from_the_bow():
    plan = Blueprint(SLOOP["decks"], underwater=1)
    assert (plan.parts[1, 3], plan.parts[1, 6], plan.parts[1, 7]) == ("turret", "funnel", "mast")
    assert plan.engines == {(3, 6), (3, 7), (3, 8)}
    assert [cell for cell in sorted(plan.armoured) if cell[0] > 1] == [(2, 3), (2, 4), (2, 5), (2, 6), (3, 12)]
    assert list(plan.underwater_decks) == [3]


@rule("BLU-4")
def test_every_deck_is_cut_alike():
    assert refusal(card={"decks": ["....", "hheeh"], "mounts": []}) == ["ragged_deck"]


@rule("BLU-2", "CRD-3", "CRD-4", "CRD-6", "SPD-3")
def test_the_card_records_speed_circling_ammunition_and_damage():
    battle = Battle(blue(speed=6), red(at=(3, 0)))
    battle.move(
        speed=8,
        starboard=1,
        circle=True,
        dice={"hit": [6], "deck": [2], "section": [1], "compartment": [2], "damage": [1]},
    )
    [ours], [theirs] = battle.view("blue")["ships"], battle.view("red")["ships"]
    assert (ours["speed"], ours["circling"], ours["ammunition"]) == (7, 1, [{"weapon": "gun", "rounds": 99}])
    assert theirs["damaged"] == [[2, 2]]


@rule("BLU-5")
def test_only_turrets_superstructures_funnels_and_masts_stand_on_deck_1():
    assert refusal(card={"decks": ["h...", "heeh"], "mounts": []}) == ["wrong_letter"]
    assert refusal(card={"decks": ["....", "feeh"], "mounts": []}) == ["wrong_letter"]


@rule("BLU-6")
def test_two_turrets_side_by_side_are_two_compartments():
    assert point_blank().shell(deck=1, section=2, compartment=2, pierce=1).damaged == {(1, 4)}


@rule("BLU-7")
@pytest.mark.parametrize(("sections", "fits"), [(5, False), (6, True), (12, True), (13, False)])
def test_a_long_ship_has_6_to_12_sections(sections, fits):
    card = decks(" ".join(["heh"] * sections))
    if fits:
        assert len(Battle(card=card)["Blue"].card.blueprint.sections) == sections
    else:
        assert refusal(card=card) == ["section_count"]


@rule("BLU-8")
def test_a_ship_under_12_compartments_long_has_no_sections():
    assert not Battle(card=decks("hhhhhehhhhh"))["Blue"].card.blueprint.sectioned
    assert refusal(card=decks("hh hh he hh hh h")) == ["short_ship_with_sections"]
    assert refusal(card=decks("hhhhhehhhhhh")) == ["section_count"]


@rule("A28")
def test_a_section_has_at_least_two_compartments():
    assert refusal(card=decks("h hhh he hh hh hh")) == ["section_length"]


@rule("A38")
def test_a_card_has_a_deck_under_water_and_one_above():
    assert refusal(card={"underwater": 0}) == ["too_small"]
    assert refusal(card={"underwater": 3}) == ["all_under_water"]


@rule("A39")
def test_each_card_has_its_own_scale():
    names = ("Mikasa", "Huáscar", "Buiny")
    plans = [Battle(blue(card=name), red(card=name))["Blue"].card.blueprint for name in names]
    assert [(plan.length, plan.sectioned) for plan in plans] == [(18, True), (12, True), (6, False)]


@rule("CRD-5")
def test_handling_limits_come_from_the_card():
    ship = under_way(card={"speed_change": 3, "turn": 2}).move(speed=12, port=4)
    assert (ship.speed, ship.heading) == (10, 30)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"card": {"mounts": [mount(column=1)]}}, "mount_on_nothing"),
        ({"card": {"mounts": [mount(weapon="laser")]}}, "undefined"),
        ({"card": {"mounts": [mount(arc=(9, 3))]}}, "arc_backwards"),
        ({"card": {"mounts": [mount(), mount(weapon="fish")]}}, "mixed_turret"),
        ({"gun": {"to_hit": [[10, 5], [5, 3]]}}, "bands_out_of_order"),
        ({"card": {"mounts": [mount(side="each")] * 51}}, "too_many_mounts"),
        ({"gun": {"pierce": 7}}, "too_large"),
        ({"classes": [SLOOP | {"name": "SLOOP"}]}, "defined_twice"),
        ({"file": {"weapons": [GUN, GUN | {"code": "guns"}]}}, "reserved_name"),
    ],
)
def test_a_faulty_card_is_refused_with_its_cause(changes, code):
    assert refusal(**changes) == [code]
