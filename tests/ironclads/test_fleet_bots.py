"""Version 2's bots. The games are seeded and few: they catch a bot gone bad, and measure nothing."""

import random
from copy import deepcopy
from itertools import islice

import pytest

from pbem.errors import errors_in
from pbem.protocol.dice import TurnDice
from pbem.reading.shapes import shaped
from pbem.referee.turn import Referee
from pbem.rules.ironclads.bots.captain import Plan, forces_in_action, orders_for, plan_for
from pbem.rules.ironclads.bots.forecast import habit_of
from pbem.rules.ironclads.bots.situation import in_company, situation_of
from pbem.rules.ironclads.bots.targeting import fire_plans
from pbem.rules.ironclads.bots.temper import ADMIRAL_IN_ESCAPE, ADMIRAL_ON_GUARD, CAPTAIN
from pbem.rules.ironclads.compass import CABLE, ahead
from pbem.rules.ironclads.fleet_orders import FleetOrders
from pbem.rules.ironclads.ruleset import IRONCLADS_2
from pbem.rules.ironclads.view import Picture
from tests.support.playouts import keys_for, last, playout, referee_for


def orders_of(style, view, seed=0):
    return IRONCLADS_2.bots[style](view, random.Random(seed))


@pytest.mark.parametrize(
    ("name", "captain", "other"),
    [("tsushima", "russia", "japan"), ("tsushima", "japan", "russia"), ("lissa", "italy", "austria")],
)
def test_the_captain_beats_a_player_who_sends_no_orders(name, captain, other):
    games = (playout(referee_for(name), {captain: "captain", other: "idle"}, seed) for seed in range(3))
    assert [last(game).outcome["winners"] for game in games] == [[captain]] * 3


@pytest.mark.parametrize("name", ["lissa", "tsushima"])
def test_the_admirals_orders_are_legal_are_his_own_and_follow_from_the_view_alone(name):
    views = [view for table in islice(playout(referee_for(name), "captain"), 3, 6) for view in table.views.values()]
    before, orders = deepcopy(views), [orders_of("admiral", view) for view in views]
    assert (orders, views) == ([orders_of("admiral", view) for view in before], before)
    for view, each in zip(views, orders, strict=True):
        assert errors_in(IRONCLADS_2.check(view, shaped(FleetOrders, each))) == []
    assert orders != [orders_of("captain", view) for view in views]


@pytest.mark.parametrize(
    ("temper", "course", "leader"),
    [(ADMIRAL_ON_GUARD, 8, "Asama"), (ADMIRAL_ON_GUARD, 28, "Mikasa"), (CAPTAIN, 8, "Mikasa")],
)
def test_when_the_admiral_reverses_his_course_the_rear_ship_leads(temper, course, leader):
    situation = situation_of(Picture(referee_for("tsushima").set_up().views["japan"]), temper)
    [line] = orders_for(situation, [Plan(situation.forces[0], {"course": course})], None)["divisions"]
    assert line["ships"][0] == leader


def test_an_escaping_admiral_moves_his_flotilla_first_and_one_on_guard_takes_the_surer_shot():
    def orders(seat, temper):
        situation = situation_of(Picture(views[seat]), temper)
        return orders_for(situation, [plan_for(situation, force) for force in situation.forces])["ships"]

    def ranges(temper):
        return {line.get("within") for line in orders("japan", temper)[0]["fire"] if "nearest" in line["at"]}

    views = last(playout(referee_for("tsushima"), "captain", turns=2)).views
    assert [orders("russia", each)[0]["ship"] for each in (CAPTAIN, ADMIRAL_IN_ESCAPE)] == ["Knyaz Suvorov", "Buiny"]
    assert ranges(ADMIRAL_ON_GUARD) - ranges(CAPTAIN) == {48, 31, 12}  # each gun's last band but one


def test_the_captain_keeps_his_battle_line_together_under_fire():
    table = last(playout(referee_for("tsushima"), "captain", turns=4))
    lines = [division["ships"] for division in orders_of("captain", table.views["japan"])["divisions"]]
    assert ["Mikasa", "Shikishima", "Asahi", "Asama"] in lines


def test_the_captain_joins_divisions_of_a_like_pace_and_turns_a_slow_line_together():
    def lines(name, seat):
        divisions = orders_of("captain", referee_for(name).set_up().views[seat])["divisions"]
        return [(len(each["ships"]), each["turn"]) for each in divisions]

    assert lines("yalu", "japan") == [(10, "in-succession")]
    assert lines("lissa", "italy") == [(7, "together")]
    assert lines("tsushima", "japan") == [(4, "in-succession"), (3, "in-succession")]


def test_only_a_ship_that_can_ram_a_stopped_enemy_close_by_leaves_the_line():
    situation = situation_of(Picture(referee_for("lissa").set_up().views["austria"]))
    flagship, [prey] = situation.fleet[0], (each for each in situation.enemies if each.name == "Ancona")
    prey.at, prey.speed = ahead(flagship.at, flagship.heading, 2 * CABLE), 0
    plans = [plan_for(situation, force) for force in forces_in_action(situation)]
    assert [(len(force.ships), steer.get("close")) for force, steer in plans] == [(7, None), (1, "Ancona")]
    prey.speed = 6
    assert [len(force.ships) for force in forces_in_action(situation)] == [8]


def test_a_captain_with_the_better_ram_charges():
    scenario = deepcopy(referee_for("lissa").scenario)
    [card] = (each["card"] for each in scenario["classes"] if each["card"]["name"] == "Erzherzog Ferdinand Max")
    card["ram_modifier"] = 1
    view = Referee(IRONCLADS_2, scenario).set_up().views["austria"]
    [flagship] = (each for each in orders_of("captain", view)["ships"] if each["ship"] == "Ferdinand Max")
    assert (flagship["steer"], flagship["ram"]) == ({"close": "nearest", "range": 0, "speed": 10}, ["nearest"])


def test_the_captain_saves_scarce_shells_for_a_fair_range_until_time_runs_short():
    def limits(view):
        return [
            line.get("within") for line in orders_of("captain", view)["ships"][0]["fire"] if "nearest" in line["at"]
        ]

    view = deepcopy(referee_for("lissa").set_up().views["austria"])
    assert limits(view) == [None]
    view["ships"][0]["ammunition"] = [{"weapon": "hsb", "rounds": 40}]
    assert limits(view) == [10]
    assert limits(view | {"turn": view["turns"] - 2}) == [None]


def test_a_lame_ship_keeps_the_last_shells_that_save_her_from_counting_as_crippled():
    situation = situation_of(Picture(referee_for("lissa").set_up().views["italy"]))
    ship = situation.forces[0].ships[0]

    def weapons():
        return sorted({code for line in fire_plans(situation, [ship])[ship.name] for code in line["weapons"]})

    ship.ammunition["164m"] = 32
    assert weapons() == ["164m", "hsb"]
    ship.max_speed = 4
    assert weapons() == ["hsb"]


def test_a_lone_cruiser_brings_up_the_rear_of_her_allys_line():
    view = last(playout(referee_for("tsushima-squadrons"), "captain", turns=2)).views["japan-cruisers"]
    [asama] = (each for each in orders_of("captain", view)["ships"] if each["ship"] == "Asama")
    assert asama["steer"]["follow"] == "Asahi"


@pytest.mark.parametrize(
    ("steer", "habit"),
    [
        ({"course": 0}, "runs"),
        ({"course": 4}, "stands on"),
        ({"close": "nearest"}, "charges"),
        ({"close": "nearest", "range": 30}, "holds the range"),
    ],
)
def test_an_enemys_habit_is_read_from_how_he_steered(steer, habit):
    referee = referee_for("ulsan")
    table, orders = referee.set_up(), {"divisions": [{"ships": ["Rossia", "Gromoboi", "Rurik"], "steer": steer}]}
    for turn in (1, 2):
        table = referee.play(table, {"russia": {"orders": orders}}, TurnDice(*keys_for(0, turn)))
    situation = situation_of(Picture(table.views["japan"]))
    assert habit_of(situation, in_company(situation.enemies)[0].ships).kind == habit


def test_at_the_tabletop_pace_the_captain_moves_every_ship():
    table = last(playout(referee_for("lissa", pace="tabletop"), "captain", turns=24))
    for view in table.views.values():
        assert [ship.name for ship in Picture(view).fleet if not ship.moved[0]] == []


def test_the_two_tsushimas_differ_only_in_their_seats():
    def battle(name):
        referee = referee_for(name)
        ships = [ship | {"seat": referee.side_of[ship["seat"]]} for ship in referee.scenario["ships"]]
        return ships, [referee.scenario[key] for key in ("map", "sides", "turns", "visibility")]

    assert battle("tsushima") == battle("tsushima-squadrons")
