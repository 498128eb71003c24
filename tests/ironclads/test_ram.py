"""The ram. Blue charges north from the origin; at 12 knots she ends at (0, 4)."""

import pytest

from pbem.rules.ironclads.handling import legal_helms
from tests.support.battles import SLOOP, Battle, blue, box, red, rule

MISS = {"pierce": [6]}
THROUGH = {"pierce": [1], "section": [3]}


def charge(at=(0, 6), heading=0, speed=0, own_speed=12, own="Sloop", target="Sloop", helpless=True, **changes):
    """A helpless Red has lost her steering, so that if she is stopped she cannot move at all."""
    battle = Battle(blue(speed=own_speed, card=own), red(at=at, heading=heading, speed=speed, card=target), **changes)
    if helpless:
        battle.wreck("Red", battle["Red"].card.blueprint.steering)
    return battle


def rams(battle, dice=None):
    battle.order(dice=dice, moves=[{"steady": True}], fire=[], ram=["Red"])
    return battle.seen("ram")


@rule("RAM-1", "A27")
@pytest.mark.parametrize(
    ("at", "legal"),
    [((0, 9), True), ((0, 9.001), False), ((2, 6), True), ((-2, 6), True), ((3, 6), False), ((0, 3), False)],
)
def test_the_target_must_be_within_both_five_cables_and_four_points(at, legal):
    assert bool(rams(charge(at), MISS if legal else None)) == legal


@rule("RAM-1", "A27")
@pytest.mark.parametrize(("north", "legal"), [(6.333, True), (6.334, False)])
def test_the_target_escapes_if_her_fastest_move_would_take_her_clear(north, legal):
    battle = charge((0, north), speed=6, helpless=False)  # she can make 8 knots, 2.667 cables
    assert bool(rams(battle, MISS if legal else None)) == legal
    assert battle.notes() == ([] if legal else ["target_could_evade"])


@rule("A27")
def test_the_targets_damage_counts_against_her_escape():
    battle = charge((0, 7), speed=6, helpless=False)
    battle["Red"].max_speed = 6
    assert rams(battle, MISS)


@rule("A27")
def test_the_targets_circling_counts_against_her_escape():
    battle = charge((0, 7), speed=6, helpless=False)
    battle["Red"].circling = 1  # so she has no speed phase
    assert rams(battle, MISS)


@rule("A27")
def test_a_shoal_counts_against_her_escape():
    assert not rams(charge((0, 7), speed=6, helpless=False))
    assert rams(charge((0, 7), speed=6, helpless=False, shoals=[box("bar", -9, 9, 8, 9)]), MISS)


@rule("A27")
def test_capsizing_is_not_among_the_targets_moves():
    ship = Battle(card={"turn": 10, "speed": 30})["Red"]
    ship.speed = 30
    assert {helm.turn for helm in legal_helms(ship)} == set(range(-8, 9))


@rule("RAM-2", "CRD-9")
@pytest.mark.parametrize(("die", "pierced"), [(1, True), (2, True), (3, False)])
def test_a_ram_pierces_on_its_value_or_less(die, pierced):
    [event] = rams(charge(), {"pierce": [die]} | ({"section": [1]} if pierced else {}))
    assert (event["need"], event["pierced"]) == (2, pierced)


@rule("CRD-9", "A31")
@pytest.mark.parametrize(
    ("speed", "modifier", "bottom", "needs"),
    [
        (10, 0, "H", [2]),
        (9, 0, "H", [1]),
        (5, 0, "H", [1]),
        (4, 0, "h", []),
        (10, -1, "H", [1]),
        (9, -1, "H", []),
        (10, 0, "h", [3]),
    ],
)
def test_the_ram_value_goes_by_speed_the_rammers_build_and_the_targets_bottom(speed, modifier, bottom, needs):
    target = SLOOP | {"name": "Target", "decks": [*SLOOP["decks"][:2], f"{bottom}h hh he ee hh hh"]}
    battle = charge((0, 5), own_speed=speed, target="Target", classes=[target], card={"ram_modifier": modifier})
    assert [event["need"] for event in rams(battle, MISS if needs else None)] == needs


@rule("RAM-3", "A28")
def test_the_rammer_has_the_foremost_compartment_of_each_hull_deck_damaged_and_floats():
    battle = charge()
    rams(battle, THROUGH)
    ship = battle["Blue"]
    assert (ship.status, ship.damaged, ship.max_speed) == ("afloat", {(2, 1), (3, 1)}, 11)


@rule("RAM-3", "A38")
def test_a_rammer_already_flooded_forward_can_sink_herself():
    battle = charge()
    battle.wreck("Blue", (3, 2), (3, 3), (3, 4))
    rams(battle, THROUGH)
    assert [(event["ship"], event["cause"]) for event in battle.seen("sunk")] == [
        ("Red", "rammed"),
        ("Blue", "ramming"),
    ]


@rule("RAM-6", "A29")
def test_the_section_rolled_is_wrecked_on_every_deck_and_the_victim_sinks():
    battle = charge()
    [event] = rams(battle, THROUGH)
    assert event["section"] == 3
    assert battle["Red"].damaged - {(3, 12)} == {(deck, column) for deck in (1, 2, 3) for column in (5, 6)}
    assert battle["Red"].status == "sunk"
    assert [stream for stream, _ in battle.dice.rolled] == ["open", "open"]


@rule("RAM-6", "A20")
def test_a_ram_can_reach_the_eighth_section():
    long = SLOOP | {"name": "Long", "decks": [".. " * 8, "He " * 8], "mounts": []}
    [event] = rams(charge(target="Long", classes=[long]), {"pierce": [1], "section": [5, 2]})
    assert event["section"] == 8


@rule("RAM-4", "A30")
@pytest.mark.parametrize(("dice", "status"), [(THROUGH, "sunk"), (MISS, "afloat")])
def test_a_rammer_without_sections_is_lost_only_if_she_pierces(dice, status):
    battle = charge(own="Launch")
    rams(battle, dice)
    assert (battle["Blue"].status, battle["Red"].status) == (status, status)
    assert battle.contacts("red")["Blue"]["status"] == battle.contacts("blue")["Red"]["status"] == status


@rule("RAM-4", "A30")
def test_a_victim_without_sections_is_lost_with_no_section_die():
    battle = charge(target="Launch")
    rams(battle, {"pierce": [1]})
    assert battle["Red"].status == "sunk"


@rule("RAM-5", "A28")
@pytest.mark.parametrize(("cells", "legal"), [([(2, 1), (2, 2)], True), ([(2, 2), (3, 1)], False)])
def test_damage_in_the_bow_section_of_every_hull_deck_bars_a_ram(cells, legal):
    battle = charge()
    battle.wreck("Blue", *cells)
    assert battle.warnings(ram=["Red"]) == ([] if legal else ["cannot_ram_bow"])
    assert bool(rams(battle, MISS if legal else None)) == legal


@rule("A31")
def test_a_failed_ram_damages_and_moves_nobody_and_stops_the_rammer():
    battle = charge()
    rams(battle, MISS)
    ship, target = battle["Blue"], battle["Red"]
    assert (ship.at, ship.speed, ship.damaged) == ((0, 4000), 0, set())
    assert (target.at, target.damaged) == ((0, 6000), {(3, 12)})


@rule("A31", "A35")
def test_the_ram_comes_after_the_guns_and_needs_no_superstructure():
    battle = charge()
    battle.wreck("Blue", (1, 5))
    battle.order(dice=THROUGH, ram=["nearest"])
    assert [event["code"] for event in battle.view("red")["events"]][:4] == ["move", "fire", "ram", "sunk"]


@rule("A31")
@pytest.mark.parametrize("cells", [[(3, 12)], [(3, 6), (3, 7), (3, 8)]])
def test_a_ship_without_steering_or_engines_cannot_ram(cells):
    battle = charge()
    battle.wreck("Blue", *cells)
    assert (rams(battle), battle.notes()) == ([], ["cannot_ram_disabled"])


@rule("A31")
def test_a_friend_cannot_be_rammed():
    battle = Battle(blue(speed=12), blue("Friend", at=(0, 6)), red())
    assert battle.errors(ram=["Friend"]) == ["friendly_target"]
    battle.order(ram=["nearest"])
    assert battle.seen("ram") == []


@rule("A6")
def test_the_checker_does_not_preview_whether_the_target_can_escape():
    answers = [
        charge(speed=2, helpless=helpless).problems({"ship": "Blue", "ram": ["Red"]}) for helpless in (True, False)
    ]
    assert answers == [[], []]
