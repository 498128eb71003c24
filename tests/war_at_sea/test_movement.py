"""Sailing, speed rolls and national limits, in both editions."""

import pytest

from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.support.wars import War, go

ZONES = ("north-atlantic", "south-atlantic", "north-sea", "barents", "mediterranean", "baltic")


def reachable(war, ship):
    return [zone for zone in ZONES if any(war.may_sail(ship, zone, via) for via in (None, *ZONES))]


def test_a_game_turn_is_three_mail_turns_with_the_allies_moving_first():
    war = War()
    phases = []
    for _ in range(4):
        view = war.view()
        phases.append((view["game_turn"], view["phase"], WAR_AT_SEA.awaiting(war.state)))
        war.play()
    assert phases == [
        (1, "allied-movement", ["allies"]),
        (1, "axis-movement", ["axis"]),
        (1, "battle", ["allies", "axis"]),
        (2, "allied-movement", ["allies"]),
    ]


def test_a_ship_stays_in_port_or_sails_to_a_zone_that_her_base_touches_with_no_roll():
    war = War(turn=2)
    assert reachable(war, "Hood") == ["north-atlantic", "south-atlantic", "north-sea"]
    war.sail(go("Hood", "north-sea"))
    assert (war["Hood"].place, war["Nelson"].place, war.dice.rolled) == ("north-sea", "england", {})
    assert reachable(war, "Bismarck") == ["north-sea", "barents", "baltic"]


def test_a_second_zone_needs_control_of_the_first():
    assert reachable(War(turn=2, control={"south-atlantic": "allies"}), "Hood") == [*ZONES[:3], "mediterranean"]
    assert War(turn=2).answer({"sail": [go("Hood", "barents")]}) == [
        "error: Hood cannot go on to the Barents Sea, because you do not control the North Sea or the North Atlantic"
    ]


@pytest.mark.parametrize(("die", "place"), [(3, "barents"), (4, "england"), (5, "england")])
def test_the_speed_roll_must_be_strictly_less_than_her_speed_or_she_goes_back(die, place):
    war = War(turn=2, control={"north-sea": "allies"}).sail(go("Barham", "barents"), dice={"barham/speed": [die]})
    assert (war["Barham"].place, war.dice.rolled) == (place, {"move/barham/speed": ("sealed", 1)})


def test_via_is_needed_only_when_the_route_is_ambiguous():
    war = War(turn=2, control={"north-sea": "allies", "north-atlantic": "allies"})
    assert [problem.code for problem in war.problems({"sail": [go("Hood", "barents")]})] == ["ambiguous_route"]
    assert war.may_sail("Hood", "barents", "north-sea")
    assert war.may_sail("Hood", "baltic")
    assert war.sail(go("Hood", "south-atlantic")).dice.rolled == {}


def test_soviet_ships_never_leave_the_baltic():
    war = War(turn=3, control={"baltic": "allies"})
    assert war.answer({"sail": [go("Marat", "north-sea")]}) == ["error: Marat cannot leave the Baltic"]
    assert reachable(war, "Marat") == ["baltic"]


def test_italian_battleships_never_leave_the_mediterranean_but_the_cruisers_may():
    war = War(turn=2, control={"mediterranean": "axis"}).play()
    assert (reachable(war, "Littorio"), reachable(war, "Zara")) == (
        ["mediterranean"],
        ["south-atlantic", "mediterranean"],
    )


def test_convoys_never_enter_the_baltic_or_the_mediterranean():
    war = War(turn=3)
    assert war.answer({"sail": [go("1A", "baltic"), go("convoys", "mediterranean")]}) == [
        "error: Convoy 1A cannot enter the Baltic",
        "warning: none of your other convoys can sail to the Mediterranean by this order",
    ]


def test_on_game_turn_1_only_a_british_ship_sent_to_the_mediterranean_starts_from_malta():
    war = War().sail(go("Hood", "mediterranean"))
    assert (war["Hood"].home, war["Hood"].place, war.dice.rolled) == ("malta", "mediterranean", {})
    assert not War(turn=2).may_sail("Hood", "mediterranean")


def test_a_british_ship_sent_by_way_of_the_mediterranean_goes_back_to_malta_if_she_fails():
    war = War("second_zone_unless_enemy_holds_first")
    assert war.sail(go("Nelson", "south-atlantic", "mediterranean"), dice={"speed": [3]})["Nelson"].place == "malta"


def test_a_class_takes_every_ship_that_can_go_and_is_not_named_elsewhere():
    war = War(turn=3).sail(go("battleships", "north-sea"), go("Hood", "south-atlantic"))
    assert [war[name].place for name in ("Nelson", "Hood", "Marat", "Kent")] == [
        "north-sea",
        "south-atlantic",
        "leningrad",
        "england",
    ]


def test_a_silent_seat_starts_from_the_scenarios_opening():
    war = War()
    war.play(allies=WAR_AT_SEA.default_orders(war.view()))
    assert [war[name].place for name in ("Hood", "Barham", "Revenge")] == [
        "north-sea",
        "north-atlantic",
        "south-atlantic",
    ]


def test_a_silent_seat_repeats_its_last_deployment_as_far_as_it_is_legal():
    war = War(turn=2, control={"north-sea": "allies"}).sail(go("Hood", "barents"), go("Kent", "south-atlantic"))
    war.play().fight()  # nobody stayed to hold the North Sea
    sail = WAR_AT_SEA.default_orders(war.view())["sail"]
    where = {ship: line["to"] for line in sail for ship in line["ships"]}
    assert (where["Hood"], where["Kent"], where["Duke of York"]) == ("north-sea", "south-atlantic", "north-atlantic")
    assert "Nelson" not in where


def test_switch_second_zone_unless_enemy_holds_first():
    war = War("second_zone_unless_enemy_holds_first", turn=2, control={"north-sea": "axis"})
    assert reachable(war, "Hood") == list(ZONES[:5])
    assert war.answer({"sail": [go("Hood", "baltic")]}) == [
        "error: Hood cannot go on to the Baltic, because the enemy controls the North Sea"
    ]


def test_switch_u_boats_sail_anywhere():
    assert reachable(War().play(), "U-1") == ["north-sea", "barents", "baltic"]
    war = War("u_boats_sail_anywhere").play().sail(go("U-1", "mediterranean"))
    assert (war["U-1"].place, war.dice.rolled) == ("mediterranean", {})


def test_switch_british_keep_out_of_baltic():
    position = {"turn": 2, "control": {"north-sea": "allies"}}
    assert War(**position).may_sail("Hood", "baltic")
    assert not War("british_keep_out_of_baltic", **position).may_sail("Hood", "baltic")


def test_switch_us_ships_keep_to_north_atlantic():
    position = {"turn": 2, "control": {"north-atlantic": "allies"}}
    assert len(reachable(War("usa_starts_allied", **position), "Texas")) == 4
    assert reachable(War("usa_starts_allied", "us_ships_keep_to_north_atlantic", **position), "Texas") == [
        "north-atlantic"
    ]


@pytest.mark.parametrize(
    ("switches", "damage", "speed"), [((), 3, 7), (("damage_slows",), 3, 4), (("damage_slows",), 9, 1)]
)
def test_switch_damage_slows(switches, damage, speed):
    war = War(*switches, turn=2, control={"north-sea": "allies"})
    war["Hood"].damage = damage
    assert war.sail(go("Hood", "barents")).seen("speed_roll")[0]["speed"] == speed


@pytest.mark.parametrize("via", [None, "north-sea"])
def test_each_ship_of_a_class_finds_her_own_way_from_wherever_she_lies(via):
    war = War("second_zone_unless_enemy_holds_first", turn=4)
    war["Kent"].place = war["Kent"].home = "russia"
    assert war.problems({"sail": [go("cruisers", "barents", via)]}) == []
    war.sail(go("cruisers", "barents", via))
    assert (war["Kent"].place, war["Exeter"].place, len(war.dice.rolled)) == ("barents", "barents", 7)
