"""Illegal orders and faulty scenarios are refused in a player's words."""

import pytest

from pbem.errors import Rejected
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.support.club import Game, pbem
from tests.support.wars import War, edition_file, go


@pytest.mark.parametrize(
    ("orders", "answer"),
    [
        ({"sail": [go("Hod", "north-sea")]}, 'error: you have no ship called "Hod"; try Hood'),
        ({"sail": [go("Bismarck", "north-sea")]}, "error: Bismarck is an enemy ship"),
        ({"sail": [go("Anson", "north-sea")]}, "error: Anson has not yet come into play"),
        ({"sail": [go("Hood", "north-sea"), go("HOOD", "north-sea")]}, "error: Hood is ordered to sail twice"),
        ({"sail": [go("Hood", "barrents")]}, 'error: there is no place called "barrents"; try barents'),
        ({"sail": [go("Hood", "malta")]}, "error: Malta is a base, and this takes a zone; it touches mediterranean"),
        (
            {"sail": [go("Hood", "baltic", "barents")]},
            "error: Hood cannot reach the Baltic from England by way of the Barents Sea",
        ),
        (
            {"sail": [go("Hood", "north-sea", "barents")]},
            'error: Hood sails straight to the North Sea; leave out "via"',
        ),
        (
            {"repair": ["Hood"]},
            'error: this is a movement turn, which takes only "sail"; give this order in the battle turn',
        ),
    ],
)
def test_an_illegal_movement_order(orders, answer):
    assert War().answer(orders) == [answer]


def test_a_zone_more_than_two_away_is_too_far():
    assert War().play().answer({"sail": [go("Zara", "barents")]}) == [
        "error: Zara cannot reach the Barents Sea from Italy: it is too far"
    ]


@pytest.mark.parametrize(
    ("orders", "code", "severity"),
    [
        ({"sail": [go("Hood", "north-sea")]}, "not_a_movement_turn", "error"),
        ({"zones": [{"zone": "barents"}, {"zone": "Barents Sea"}]}, "zone_twice", "error"),
        ({"zones": [{"zone": "baltic"}]}, "no_fight", "warning"),
        ({"zones": [{"zone": "barents", "air": ["Bismark"]}]}, "unknown_target", "error"),
        ({"zones": [{"zone": "barents", "fire": [{"at": ["Kent"]}]}]}, "friendly_target", "error"),
        ({"zones": [{"zone": "barents", "fire": [{"at": ["u-boats"]}]}]}, "u_boats_not_targets", "warning"),
        ({"zones": [{"zone": "barents", "withdraw": [{"ships": ["Lützow"]}]}]}, "enemy_ship", "error"),
        ({"zones": [{"zone": "barents", "rounds": 0}]}, "too_small", "error"),
        ({"zones": [{"zone": "barents", "persue": True}]}, "unknown_field", "error"),
        ({"land_air": [{"place": "barents"}]}, "out_of_air_reach", "error"),
        ({"return": [{"ships": ["Kent"], "to": ["malta"]}]}, "cannot_return", "warning"),
    ],
)
def test_a_faulty_battle_order(orders, code, severity):
    problems = War().deploy(barents=["Hood", "Lützow"]).problems(orders)
    assert [(each.code, each.severity) for each in problems] == [(code, severity)]


def test_names_and_places_are_read_as_people_type_them():
    war = War().play()
    orders = {"sail": [go(["LUTZOW", "u 1", "graf-spee"], "The North Sea"), go("U-Boats", "Barents Sea")]}
    assert war.problems(orders) == []
    war.play(axis=orders)
    assert [war[name].place for name in ("Lützow", "U-1", "U-2")] == ["north-sea", "north-sea", "barents"]


def test_a_bid_is_a_whole_number_of_half_points():
    Game("--option=bid=-3", scenario="war-at-sea")
    players = ("--player=allies=allies.pub", "--player=axis=axis.pub")
    assert (
        "counts half points" in pbem("new", "x", "--scenario=war-at-sea", *players, "--option=bid=1.5", status=1).stderr
    )


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda file: file["bases"][0].update(touches=["pacific"]), "undefined"),
        (lambda file: file["bases"][1].update(id="england"), "defined_twice"),
        (lambda file: file["ships"][0].update(names=["U-1"]), "defined_twice"),
        (lambda file: file["ships"][0].update(names=["Cruisers"]), "reserved_name"),
        (lambda file: file["ships"][0].update(factors="5-5-3/2"), "wrong_kind"),
        (lambda file: file["ships"][0].update(factors="strong"), "wrong_pattern"),
        (lambda file: file["nations"][0].update(base="italy"), "foreign_base"),
        (lambda file: file["u_boats"].update(nation="britain"), "wrong_side"),
        (lambda file: file["limits"][0].update(switch="radar"), "undefined"),
        (lambda file: file["switches"].update(radar=True), "unknown_field"),
        (lambda file: file["convoys"]["deliveries"].pop(), "last_delivery_has_zone"),
        (lambda file: file["ships"][0].update(opening="baltic"), "opening_out_of_reach"),  # no zone is held yet
        (lambda file: file["ships"][-1].update(opening="south-atlantic"), "opening_out_of_reach"),  # her limits
        (lambda file: file["u_boats"].update(opening="mediterranean"), "opening_out_of_reach"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_cause(spoil, code):
    file = edition_file()
    spoil(file)
    with pytest.raises(Rejected) as rejected:
        WAR_AT_SEA.compile(file, {"fog": "on", "bid": "0"})
    assert rejected.value.problems[0].code == code


def test_an_opening_may_be_by_way_of_malta_or_for_a_later_ship_a_second_zone():
    file = edition_file()
    rows = {row["names"][0]: row for row in file["ships"]}
    rows["Hood"]["opening"], rows["Bismarck"]["opening"], rows["Washington"]["opening"] = (
        "mediterranean",
        "north-atlantic",
        "barents",
    )
    units = WAR_AT_SEA.compile(file, {"fog": "on", "bid": "0"})["units"]
    assert [unit["opening"] for unit in units if unit["name"] == "Bismarck"] == ["north-atlantic"]
    rows["Bismarck"]["opening"] = "mediterranean"
    with pytest.raises(Rejected) as rejected:
        WAR_AT_SEA.compile(file, {"fog": "on", "bid": "0"})
    assert [problem.args["ship"] for problem in rejected.value.problems] == ["Bismarck"]


def test_a_convoy_or_a_class_cannot_be_sent_where_it_cannot_go_without_a_word():
    war = War(turn=3).deploy(north_atlantic=["Convoy 1A", "Kent", "Exeter"])
    assert war.answer(
        {"return": [{"ships": ["1A"], "to": ["russia"]}, {"ships": ["cruisers"], "to": ["germany"]}]}
    ) == [
        "error: Convoy 1A cannot go from the North Atlantic to Russia; she can go to England or the USA",
        "warning: Exeter cannot go from the North Atlantic to Germany; she can go to England",
    ]
