"""What a report says of a ship's damage and of her silent guns."""

import re

import pytest

from pbem.reports.ironclads.summary import headlines
from pbem.reports.ironclads.survey import Survey
from tests.support.battles import SLOOP, Battle, FleetBattle, blue, box, mount, red
from tests.support.reports import Parsed, pages_of, says

BOTH = pytest.mark.parametrize("kind", [Battle, FleetBattle])
ESCAPING = {"sides": [{"id": "blue", "name": "Blue side"}, {"id": "red", "name": "Red side", "escape": "east"}]}


def duel(kind=FleetBattle, *others, speed=0, **changes):
    """Red lies 4 cables to starboard of a stopped Blue. A call is one move."""
    return kind(blue(), red(at=(4, 0), speed=speed), *others, pace="tabletop", **changes)


@BOTH
def test_one_compartment_from_breaking_in_two_leads_the_report_and_is_not_called_level(kind):
    battle = duel(kind)
    battle.wreck("Red", (2, 11), (3, 11))
    battle.shell(deck=2, section=6, compartment=2)  # SNK-3: section 6 has only (3, 12) left
    pages, why = pages_of(battle, "red"), "the loss of 1 more compartment in section 6 will break her in two."
    assert pages.headlines[0] == f"Your Red is near sinking: {why}"
    assert says(pages, f"She is near sinking: {why}", "Your Red is near sinking. No ship is known to be lost yet.")
    assert "Level" not in pages.text + Parsed(pages.html).text
    assert "  3 ~ hh hh he ee hh #*\n" in pages.text
    card = Parsed(pages.html[pages.html.index("<article") :])
    assert [re.findall(r"M(\d+) (\d+)", each["d"]) for each in card.having("vital")] == [[("220", "40")]]


@pytest.mark.parametrize(
    ("cells", "options", "why"),
    [
        ([(3, 1), (3, 2), (3, 3)], {}, "1 more compartment on deck 3 will flood her bow."),
        ([(3, 9), (3, 10)], {}, "2 more compartments on deck 3 will flood her stern."),
        (
            [(3, 1), (3, 2)],
            {"torpedoes": "section"},
            "2 more compartments on deck 3 will flood her bow, and one torpedo could do it.",
        ),
        ([(3, 1)], {}, None),
        ([(3, 1), (3, 5), (2, 3), (2, 11), (1, 6)], {}, None),  # much damage, but scattered
    ],
)
def test_each_way_to_sink_is_told_when_it_is_near(cells, options, why):
    battle = duel(**options)
    battle.wreck("Red", *cells)
    told = [line for line in pages_of(battle, "red").headlines if "near sinking" in line]
    assert told == ([f"Your Red is near sinking: the loss of {why}"] if why else [])


def test_a_ship_that_could_sink_in_many_ways_has_the_nearest_marked():
    battle = duel()
    battle.wreck("Red", (3, 1), (3, 2), (3, 3), (2, 11), (2, 12), (3, 11), (3, 9))
    pages = pages_of(battle, "red")
    assert says(pages, "on deck 3 will flood her bow. She is as near it in 1 other place, also marked.")
    assert "  2   hh HH HH hh hh ##\n  3 ~ ## #* he ee #h #*\n" in pages.text


def test_a_boat_without_sections_floods_from_end_to_end():
    battle = FleetBattle(blue(card="Launch"), red())
    battle.wreck("Blue", (2, 1), (2, 2))
    assert says(pages_of(battle), "2 more compartments on deck 2 will flood her from end to end.")


@pytest.mark.parametrize(("fog", "known"), [("on", False), ("off", True)])
def test_the_fog_hides_that_an_enemy_is_near_sinking_or_cannot_move(fog, known):
    battle = duel(fog=fog)
    battle.wreck("Red", (3, 1), (3, 2), (3, 3), (3, 12))
    pages = pages_of(battle)
    assert says(pages, "The enemy's Red is near sinking") == known
    assert ("never move again" in pages.text) == known


@pytest.mark.parametrize(
    ("speed", "cells", "news"),
    [
        (0, [(3, 12)], "has lost her steering, and can never move again."),
        (6, [(3, 12)], "has lost her steering: she is slowing to a stop, and can never move again."),
        (0, [(3, 6), (3, 7), (3, 8)], "has lost her engines, and can never move again."),
    ],
)
def test_a_ship_that_can_never_move_again_is_at_the_top_in_every_later_turn(speed, cells, news):
    battle = FleetBattle(blue(speed=speed), red(at=(190, 0)))
    battle.wreck("Blue", *cells)
    pages = pages_of(battle)
    assert pages.headlines[0] == f"Your Blue {news}"
    assert says(pages, f"She {news}")
    assert "Level" not in pages.text


@pytest.mark.parametrize(("weapon", "told"), [("fish", True), ("gun", False)])
def test_a_torpedo_hit_is_news_to_both_sides(weapon, told):
    battle = duel(card={"mounts": [mount(weapon)]})
    battle.shell(deck=3, section=3, compartment=1)
    assert ("Your Red was hit by a torpedo." in pages_of(battle, "red").headlines) == told
    assert ("The enemy's Red was hit by a torpedo." in pages_of(battle).headlines) == told


def test_a_lead_is_not_claimed_outright_beside_a_ship_that_can_never_move_again():
    battle = duel(FleetBattle, red("Other"), red("Third", at=(50, 50)), fog="off")
    battle.wreck("Blue", (3, 12))
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    assert says(pages_of(battle), "can never move again. Counting only ships that are already lost, you are ahead.")


def test_a_ship_that_damage_has_left_no_speed_can_never_move_again():
    battle = duel()
    battle["Red"].max_speed = 1
    battle.shell(deck=3, section=3, compartment=1)
    assert "Your Red has lost all her speed to damage, and can never move again." in pages_of(battle, "red").headlines


def test_both_sides_know_that_a_ship_aground_stays_there():
    battle = duel(speed=6, shoals=[box("the bar", 3, 5, 1, 3)]).play(red=[{"ship": "Red", "moves": [{"steady": True}]}])
    battle.move(fire=[])
    assert "Your Red has run aground, and can never move again." in pages_of(battle, "red").headlines
    assert "The enemy's Red has run aground, and can never move again." in pages_of(battle).headlines


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (FleetBattle, "2 hits from Blue (2 × test gun), 1 of them this turn, wrecked 2 compartments."),
        (Battle, "1 hit from Blue this turn (1 × test gun) wrecked 1 compartment."),  # version 1 keeps no tally
    ],
)
def test_her_card_says_who_hit_her_with_what(kind, words):
    battle = duel(kind)
    battle.shell(deck=2, section=1, compartment=1)
    battle.shell(deck=2, section=5, compartment=1)
    assert says(pages_of(battle, "red"), words)
    assert not says(pages_of(battle), "from Blue")


def test_a_hit_that_did_nothing_stays_on_her_card():
    battle = duel()
    battle.shell(deck=2, section=2, compartment=1, pierce=6, damage=None)
    battle.move(fire=[])
    assert says(pages_of(battle, "red"), "1 hit from Blue (1 × test gun) wrecked nothing.")


@pytest.mark.parametrize(
    ("literal", "story"),
    [("off", "at 9 knots, fails to pierce, and is brought to a stop."), ("on", "at 9 knots, and fails to pierce.")],
)
def test_a_ram_that_fails_names_the_ship_that_was_rammed(literal, story):
    battle = FleetBattle(blue(speed=9), red(at=(0, 5), heading=8), pace="tabletop", literal=literal)
    battle.order(dice={"pierce": [6]}, fire=[], ram=["Red"])
    assert pages_of(battle).headlines[0] == "Your Blue rammed Red, and failed to pierce."
    pages = pages_of(battle, "red")
    assert pages.headlines[0] == "The enemy's Blue rammed Red, and failed to pierce."
    assert says(pages, f"Blue rams Red {story}", "Blue rammed her this turn, and failed to pierce.")


def test_of_several_sinkings_the_greatest_leads_and_ours_before_the_enemys():
    battle = FleetBattle(blue(), red(at=(4, 0)), blue("Last", at=(0, 5)), red("Tiny", (9, 9), card="Launch"))
    sunk = {"code": "sunk", "cause": "gunfire", "by": "Last", "how": None}
    survey = Survey(battle.view() | {"events": [sunk | {"ship": name} for name in ("Tiny", "Red", "Blue")]})
    told = [line.split(" is sunk")[0] for line in headlines(survey)[:3]]
    assert told == ["Your Blue", "The enemy's Red", "The enemy's Tiny"]


def test_the_card_of_a_ship_just_sunk_says_by_whom():
    battle = FleetBattle(blue(speed=9), red(at=(0, 5), heading=8), pace="tabletop")
    battle.order(dice={"pierce": [1], "section": [3]}, fire=[], ram=["Red"])
    assert says(pages_of(battle, "red"), "Your Red is sunk by the ram of Blue.", "She is sunk by the ram of Blue.")


@pytest.mark.parametrize(
    ("kind", "news", "score"),
    [
        (FleetBattle, "Your Red has escaped, and so no longer counts as lost.", "0 of 15 points lost"),
        (Battle, "Your Red has escaped, but is crippled and counts as lost.", "5 of 15 points lost"),
    ],
)
def test_an_escaped_cripple_is_told_as_her_rules_score_her(kind, news, score):
    others = red("Two", at=(0, 90)), red("Three", at=(0, 99))
    battle = kind(blue(), red(at=(199, 0), heading=8, speed=6), *others, pace="tabletop", file=ESCAPING)
    battle.wreck("Red", (1, 3))
    battle["Red"].max_speed = 6
    assert says(pages_of(battle, "red"), "5 of 15 points lost")
    battle.order("Red")
    pages = pages_of(battle, "red")
    assert pages.headlines[0] == news
    assert says(pages, score)


SECOND_GUN = {"mounts": [mount(), mount("fish", deck=3, arc=(0, 4))]}
ALL_ROUND = {"mounts": [mount(), mount("fish", deck=3)]}
FAR = red("Far", at=(-8, 0))


@pytest.mark.parametrize(
    ("others", "changes", "line", "words"),
    [
        ([], {"card": SECOND_GUN}, {}, "cannot bear on Red, who is outside its arc."),
        ([red("Far", at=(-30, 0))], {}, {"at": ["Far"]}, "cannot reach Far."),
        ([], {}, {"within": 2}, "waits for Red to come nearer, as ordered."),
        ([FAR, blue("Friend", at=(-4, 0))], {}, {"at": ["Far"]}, "cannot fire on Far: Friend is in the way."),
        (
            [FAR, blue("Scout", at=(-8, 9))],
            {"land": [box("Rock", -5, -3, -1, 1)]},
            {"at": ["Far"]},
            "cannot fire on Far: land is in the way.",
        ),
    ],
)
def test_a_gun_that_was_aimed_and_did_not_fire_says_why_though_another_fired(others, changes, line, words):
    battle = duel(FleetBattle, *others, **{"card": ALL_ROUND} | changes)
    battle.order(fire=[{"mounts": [1], "at": ["Red"]}, {"mounts": [2], **line}])
    assert says(pages_of(battle), "1 shot at Red", f"Mount 2 (test torpedo) {words}")


def test_mounts_that_stay_silent_for_one_reason_are_told_once():
    card = {"mounts": [*SLOOP["mounts"], *[mount("fish", deck=3, arc=(0, 4))] * 2]}
    battle = FleetBattle(blue(), red(at=(4, 0)), card=card).play()
    assert battle.notes() == ["silent_mounts"] * 3
    assert pages_of(battle).text.count("Mounts 2-3 (test torpedo) cannot bear on Red") == 1
