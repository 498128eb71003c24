"""Version 2 in words: divisions, their orders and their news, arrivals and breakouts."""

import random
import re

import pytest

from pbem.reading.shapes import shaped
from pbem.reports.ironclads.presenter import PRESENTER
from pbem.reports.pages import Pages
from pbem.reports.words import words_for
from tests.support.battles import FleetBattle, blue, box, division_of, red
from tests.support.playouts import playout, referee_for
from tests.support.reports import Parsed, pages_of, report_of, says

AT_WILL = "fire everything, torpedoes too, at the nearest enemy"
WITHOUT_TUBES = "fire everything at the nearest enemy"
LINE = "line ahead, 2 cables apart, turning in succession"
NORTH = [{"id": "blue", "name": "Blue side", "escape": "north"}, {"id": "red", "name": "Red side"}]


def heard(battle, *ships, **division):
    orders = {"divisions": [{"ships": ["A", "B", "C"], **division}] if division else [], "ships": list(ships)}
    assert [each for each in battle.checked(orders) if each.severity == "error"] == []
    return PRESENTER.read_back(battle.view(), shaped(battle.rules.orders_model, orders))


def test_every_field_of_a_division_is_read_back():
    shape = {"formation": "quarter-port", "distance": 3, "turn": "together"}
    fire = [{"at": ["opposite", "leader", "rearmost"], "within": 9}]
    assert heard(division_of("ABC"), **shape, steer={"course": 8, "speed": 12}, fire=fire, ram=["nearest"]) == [
        "Your ships act in this order: A, B and C.",
        "A, B and C, as a division from now on: quarter line to port, 3 cables apart, turning together; "
        "steer E (8) at 12 knots; fire everything, torpedoes too, at the opposite number, or else the enemy's leader, "
        "or else the enemy's rearmost, within 9 cables; ram the nearest enemy.",
    ]


def test_what_a_division_order_leaves_out_is_read_back_as_it_stood():
    battle = division_of("ABC").signal(distance=4, fire=[])
    assert heard(battle, steer={"course": 1})[1] == (
        "A, B and C, as a division from now on: line ahead, 4 cables apart, turning in succession; "
        "steer NbE (1) at 15 knots; hold fire."
    )


@pytest.mark.parametrize(
    ("steer", "words"),
    [
        ({"via": [[0, 20], [9, 30]], "course": 8}, "pass through (0, 20) and (9, 30), then steer E (8) at 15 knots"),
        ({"course": 8, "keep_away": 25}, "steer E (8) at 15 knots, keeping 25 cables from any enemy"),
        (
            {"torpedo": "nearest", "range": 4},
            "run in on the nearest large enemy at 15 knots, launch torpedoes at 4 cables and turn away",
        ),
    ],
)
def test_each_new_way_to_steer_is_read_back_and_then_stands_on_the_page(steer, words):
    battle = division_of("ABC")
    fire = WITHOUT_TUBES if "torpedo" in steer else AT_WILL  # a run keeps them for its own target
    assert f"A, B and C, as a division from now on: {LINE}; {words}; {fire}." in heard(battle, steer=steer)
    assert says(pages_of(battle.signal(steer=steer)), "A's division", words[1:], "Keep station on A.")


def test_ships_that_share_an_order_share_a_sentence():
    lines = heard(division_of("ABC"), {"ship": ["b", "c"], "moves": [{"port": 1}], "steer": {"course": 24}})
    assert lines[1:] == [
        "B and C, move 1: turn 1 point to port.",
        f"B and C, from now on: out of the line, steer W (24) at 15 knots; {AT_WILL}.",
        "A keeps her standing orders.",
    ]


def test_a_ship_that_keeps_an_order_of_her_own_is_pointed_out_and_null_brings_her_back():
    battle = division_of("ABC").signal({"ship": "C", "fire": []})
    assert "C keeps orders of her own: keep station on A; hold fire." in heard(battle, steer={"course": 0})
    assert f"C, from now on: keep station on A; {AT_WILL}." in heard(battle, {"ship": "C", "fire": None})


def test_a_circle_is_read_back_as_lasting_until_a_new_steer():
    battle = FleetBattle(blue("A", speed=9), red(at=(190, 0)))
    battle.order("A", steer={"course": 0}, moves=[{"port": 2, "circle": True}])
    assert says(pages_of(battle), "Keep circling.", "circling 2 to port")
    assert heard(battle, {"ship": "A", "steer": {"course": 0}}) == [f"A, from now on: keep circling; {WITHOUT_TUBES}."]
    assert "steer E (8)" in heard(battle, {"ship": "A", "steer": {"course": 8}})[0]


def test_a_crippled_leader_hauls_out_and_the_next_astern_leads():
    battle = division_of("ABC").signal(steer={"course": 0, "speed": 15})
    battle["A"].max_speed = 6
    assert "A cannot keep up, and will be out of the line." in heard(battle, distance=2)
    pages = pages_of(battle.play())
    assert says(pages, "A cannot keep up, and hauls out of the line.", "B takes the lead.", "B's division")
    assert says(pages, "Follow B's division as best she can, out of the line.", "Keep station on B.")


def test_a_card_repeats_none_of_her_divisions_orders_but_gives_her_own():
    battle = division_of("ABC").signal({"ship": "C", "ram": []}, ram=["nearest"])
    battle.wreck("B", (3, 12))
    pages = pages_of(battle)
    assert says(pages, "Keep station on A. Fire everything, torpedoes too, at the nearest enemy. Ram nobody.")
    assert says(pages, "Out of the line, and unable to follow it.")
    assert " ".join(pages.text.split()).count("Fire everything") == 2


def test_keeping_away_and_a_shoal_before_the_ram_are_told():
    shy = FleetBattle(blue(speed=9), red(at=(0, 20))).play(blue=[{"ship": "Blue", "steer": {"keep_away": 18}}])
    assert says(pages_of(shy), "Blue sheers off to keep her distance.")
    barred = FleetBattle(blue(speed=9), red(at=(0, 7)), shoals=[box("Bar", -1, 1, 4, 5)], pace="tabletop")
    barred.order(moves=[{"steady": True}], fire=[], ram=["Red"])
    assert says(pages_of(barred), "cannot ram Red: a shoal lies between them.")


def test_a_ship_is_awaited_on_her_card_and_then_arrives_in_the_news():
    battle = FleetBattle(blue(), blue("Late", at=(5, 5), heading=8) | {"arrives": 2}, red(at=(190, 0)))
    assert says(pages_of(battle), "still to arrive", "She arrives at the end of turn 1, at (5, 5), heading E (8).")
    pages = pages_of(battle.play())
    assert pages.headlines[0] == "Your Late has arrived."
    assert says(pages, "Late arrives at (5, 5).")


@pytest.mark.parametrize(
    ("north", "turns", "words"),
    [
        (180, 100, "You could be away, and win, in 2 turns."),
        (150, 6, "You need at least 5 turns to get away, and have 6."),
        (150, 4, "You can no longer get half your points away in time."),
    ],
)
def test_a_breakout_is_told_how_many_turns_it_needs(north, turns, words):
    ships = blue(at=(0, north), speed=12), blue("Slow"), red()  # a turn at 12 knots is 12 cables
    pages = pages_of(FleetBattle(*ships, file={"sides": NORTH, "turns": turns}))
    assert says(pages, words, f"needs 5 points off the map, and has 0. Blue has {200 - north} cables to go")


def test_at_the_time_limit_the_ships_that_did_not_get_away_are_told_as_lost():
    battle = FleetBattle(file={"sides": NORTH, "turns": 1}).play()
    assert says(pages_of(battle), "You have lost.", "Another 5 points did not get away in time, and count as lost.")


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"ship": "A", "steer": {"course": 0, "torpedo": "nearest"}}, "only one of course, go_to, follow, close and"),
        ({"ship": "A", "steer": {"range": 3}}, "range goes with close or torpedo"),
        ({"ship": "A", "steer": {"via": [[900, 0]]}}, "A will keep on the map, and never reach it"),
        ({"ship": "A", "steer": {"close": "nearest", "keep_away": 9}}, "A is to keep 9 cables away"),
        ({"ship": "A", "steer": {"torpedo": "nearest", "range": 11}}, "the torpedoes of A run only 10 cables"),
        ({"ship": "A", "steer": {"close": "nearest", "range": 6}, "ram": "nearest"}, "a ram needs 5 or less"),
        ({"ship": ["A", "a"]}, "ships[0].ship[1]: A is given orders twice"),
    ],
)
def test_a_fault_in_the_new_orders_is_put_in_words(order, words):
    [problem] = division_of("ABC").checked({"ships": [order]})
    assert words in words_for("ironclads.2").problem(problem)


@pytest.mark.parametrize(
    ("name", "style", "options"),
    [("yalu", "random", {}), ("ulsan", "captain", {"fog": "off"}), ("lissa", "captain", {"literal": "on"})],
)
def test_the_reports_and_receipts_of_a_game_have_no_code_left_in_them(name, style, options):
    referee, chance = referee_for(name, **options), random.Random(0)
    rules, seat = referee.ruleset, min(referee.side_of)
    for table in playout(referee, style, turns=8):
        pages = Pages(report_of(referee, seat, view := table.views[seat], table.outcome))
        orders = shaped(rules.orders_model, rules.bots["random"](view, chance))
        warnings = map(words_for("ironclads.2").problem, rules.check(view, orders))
        words = [pages.text, Parsed(pages.html).text, *PRESENTER.read_back(view, orders), *warnings]
        assert not re.search(r" \([a-z_]+: |None|\{[a-z]", " ".join(words))  # a bare code is `code (ship: ...)`


def test_a_card_says_what_her_ram_can_pierce_and_never_asks_for_a_die_of_0():
    referee = referee_for("lissa")
    words = " ".join(Parsed(Pages(report_of(referee, "italy", referee.set_up().views["italy"])).html).text.split())
    assert "Her ram can pierce only an unarmoured bottom, on a 1." in words
    assert "Her ram pierces on 1 or less from 10 knots; add 1" in words
    assert " 0 or less" not in words
