"""Control, the score, convoys, return, repair, arrivals and the USA."""

import pytest

from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.support.wars import War, go, second_edition

CRUISERS = ["Cumberland", "Devonshire", "Dorsetshire", "Exeter", "Kent", "Norfolk", "Suffolk", "Sussex"]


def to(ships, *bases):
    return {"return": [{"ships": ships, "to": list(bases)}]}


def names(war, side, kind=None):
    return [ship.name for ship in war.state.fleet(side) if kind in (None, ship.kind)]


@pytest.mark.parametrize(
    ("zone", "axis", "allies"),
    [
        ("north-atlantic", 3, 1),
        ("south-atlantic", 3, 1),
        ("north-sea", 3, 0),
        ("barents", 2, 1),
        ("mediterranean", 2, 1),
        ("baltic", 1, 2),
    ],
)
def test_the_side_alone_in_a_zone_controls_it_and_scores(zone, axis, allies):
    assert War().deploy(**{zone: ["Kent"]}).fight().view()["score"] == {"allies": allies, "axis": 0}
    assert War().deploy(**{zone: ["U-1"]}).fight().view()["score"] == {"allies": 0, "axis": axis}


def test_control_stands_through_the_next_movement_and_an_empty_zone_is_then_nobodys():
    war = War().deploy(baltic=["Lützow"]).fight()
    assert war.play().play().view()["control"]["baltic"] == "axis"
    assert war.fight().view()["control"]["baltic"] is None


def test_the_tournament_case_of_three_zones_each_is_axis_5_allies_3():
    war = second_edition().sail(go("Hood", "north-sea"), go("Kent", "north-atlantic"), go("Nelson", "south-atlantic"))
    war.sail(go("Gneisenau", "barents"), go("Lützow", "baltic"), go("Zara", "mediterranean"))
    assert war.fight().view()["score"] == {"allies": 3, "axis": 5}


def test_the_tournament_opening_barents_on_1_leads_by_1():
    opening = [
        go(["Hood", "Renown", "Repulse", *CRUISERS, "Ark Royal"], "barents", "north-sea"),
        go(["Barham", "Malaya", "Queen Elizabeth", "Valiant", "Warspite", "Courageous", "Glorious"], "north-sea"),
        go(["Ramillies", "Resolution", "Revenge"], "north-atlantic"),
        go(["battleships", "carriers"], "south-atlantic"),
    ]
    war = second_edition()
    assert war.problems({"sail": opening}) == []
    war.sail(*opening).sail(go(["Scharnhorst", "u-boats"], "baltic"), go("Littorio", "mediterranean"))
    assert war.state.at("england", "allies", "ready") == []
    assert war.fight().view()["score"] == {"allies": 4, "axis": 3}


def test_switch_u_boats_only_deny_control():
    def control(dice=None, **zones):
        return second_edition().deploy(**zones).fight(dice).state.control["barents"]

    assert control(barents=["U-1"]) is control(barents=["U-1", "Hood"]) is None
    assert control({"anti-submarine": [5]}, barents=["U-1", "Hood"]) == "allies"
    assert War("u_boats_only_deny_control").deploy(barents=["U-1"]).fight().state.control["barents"] is None
    assert control(barents=["U-1", "Lützow"]) == "axis"


@pytest.mark.parametrize(
    ("zone", "base", "points"), [("barents", "russia", 3 + 1), ("north_atlantic", "england", 1 + 1)]
)
def test_a_convoy_still_at_sea_is_delivered_and_leaves_play(zone, base, points):
    war = War(turn=3).deploy(**{zone: ["Convoy 1A"]}).fight()
    assert (war["Convoy 1A"].place, war["Convoy 1A"].status, war.state.score["allies"]) == (base, "delivered", points)


@pytest.mark.parametrize(("dice", "orders"), [({"at/convoy-1a": [5]}, {}), ({}, {"withdraw": [{}]})])
def test_a_disabled_or_withdrawn_convoy_returns_to_the_usa(dice, orders):
    war = War(turn=3).deploy(barents=["Convoy 1A", "Lützow"])
    war.fight(dice, allies=orders, rounds=None, allies_also=to("1A", "russia"))
    assert (war["Convoy 1A"].place, war.state.score["allies"]) == ("usa", 0)


def test_switch_convoys_stay_at_sea():
    wait = to("1A", "north-atlantic")
    first = War(turn=3).deploy(north_atlantic=["Convoy 1A"])
    assert first.answer(wait) == ["error: Convoy 1A cannot wait at sea in the North Atlantic"]
    war = War("convoys_stay_at_sea", turn=3).deploy(north_atlantic=["Convoy 1A"])
    assert war.answer(wait) == []
    war.fight(allies_also=wait)
    assert (war["Convoy 1A"].place, war.state.score["allies"]) == ("north-atlantic", 1)
    assert war.sail(go("1A", "barents")).dice.rolled == {}
    assert war.play().fight().state.score["allies"] == 1 + 1 + 3


def test_a_ship_returns_to_an_open_friendly_base_on_her_zone_or_to_the_one_she_sailed_from():
    def ends_in(turn, *bases):
        return War(turn=turn).deploy(barents=["Hood"]).fight(allies_also=to("Hood", *bases))["Hood"].place

    assert [ends_in(2, "russia", "england"), ends_in(3, "russia", "england"), ends_in(3)] == [
        "england",
        "russia",
        "england",
    ]
    assert War(turn=3).deploy(barents=["Hood"]).answer(to("Hood", "malta", "germany")) == [
        "error: Hood cannot go from the Barents Sea to Malta or Germany; she can go to England or Russia"
    ]


@pytest.mark.parametrize(("turn", "base"), [(1, "germany"), (2, "france")])
def test_france_opens_with_game_turn_2(turn, base):
    war = War(turn=turn).deploy(north_atlantic=["Lützow"]).fight(axis_also=to("Lützow", "france"))
    assert war["Lützow"].place == base


def in_brazil():
    war = War().deploy(south_atlantic=["Kent"], north_atlantic=["Hood"])
    return war.fight(allies_also=to(["Kent", "Hood"], "brazil"))


def test_brazil_is_a_refuge_only_from_the_south_atlantic_and_not_two_game_turns_running():
    war = in_brazil()
    assert (war["Kent"].place, war["Hood"].place) == ("brazil", "england")
    assert (
        war.sail(go("Kent", "south-atlantic")).play().fight(allies_also=to("Kent", "brazil"))["Kent"].place == "england"
    )


def test_a_ship_left_in_brazil_returns_as_from_the_south_atlantic():
    war = War().deploy(south_atlantic=["Zara"]).fight(axis_also=to("Zara", "brazil"))
    assert (war.quiet_turn()["Zara"].place, war.state.control["south-atlantic"]) == ("france", None)


def test_switch_bases_close():
    def ends_in(*switches, turn):
        war = War(*switches, turn=turn)
        war["Zara"].place = war["Zara"].home = "france"
        war.deploy(north_atlantic=["Lützow"]).fight(axis_also=to("Lützow", "france"))
        return war["Lützow"].place, war["Zara"].place

    assert ends_in(turn=6) == ends_in("bases_close", turn=5) == ("france", "france")
    # Germany and Italy are each one zone from France's seas, and Germany is first in the table.
    assert ends_in("bases_close", turn=6) == ("germany", "germany")


def test_a_base_repairs_up_to_its_capacity_in_the_order_given_after_ships_return():
    war = War().deploy(mediterranean=["Littorio"])
    war["Littorio"].damage, war["Zara"].damage, war["Andrea Doria"].damage = 5, 1, 2
    war.fight(axis_also={"repair": ["cruisers", "Littorio"]})
    assert [war[name].damage for name in ("Zara", "Littorio", "Andrea Doria")] == [0, 2, 2]


def test_doctrine_takes_a_damaged_ship_to_where_there_is_room_to_repair_her():
    war = War(turn=2).deploy(north_atlantic=["Bismarck", "Gneisenau", "Lützow"])
    war["Scharnhorst"].damage, war["Bismarck"].damage, war["Gneisenau"].damage = 5, 3, 4
    war.fight()
    assert [war[name].place for name in ("Gneisenau", "Bismarck", "Lützow")] == ["france", "germany", "germany"]
    assert sum(ship.damage for ship in war.state.ships) == 0


def test_switch_repair_only_in_port():
    war = War("repair_only_in_port", turn=2, control={"north-sea": "allies"})
    for name in ("Hood", "Nelson", "Rodney"):
        war[name].damage = 2
    war.sail(go("Hood", "north-sea"), go("Nelson", "barents"), dice={"speed": [6]}).play()
    raid = {"land_air": [{"place": "england", "at": ["Rodney"]}]}
    war.fight({"rodney/attack": [6], "rodney/damage": [4]}, axis_also=raid)  # 6 would have sunk her
    assert [war[name].damage for name in ("Hood", "Nelson", "Rodney")] == [2, 2, 4]


def test_ships_arrive_on_their_game_turns_at_their_nations_bases():
    war, sizes = War(), []
    for _ in range(8):
        sizes.append((len(names(war, "allies")), len(names(war, "axis"))))
        war.quiet_turn()
    assert sizes == [(27, 20), (30, 23), (35, 25), (37, 28), (38, 29), (39, 29), (39, 30), (39, 30)]
    assert [war[name].place for name in ("Howe", "Marat", "Convoy 3C", "Tirpitz", "Impero")] == [
        "england",
        "leningrad",
        "usa",
        "germany",
        "italy",
    ]


def test_from_game_turn_5_two_u_boats_a_turn_make_up_losses_to_7():
    war = War(turn=4)
    for name in ("U-1", "U-2", "U-3"):
        war[name].status = "sunk"
    assert [names(war.quiet_turn(), "axis", "u-boat")[4:] for _ in range(3)] == [
        ["U-8", "U-9"],
        *[["U-8", "U-9", "U-10"]] * 2,
    ]


@pytest.mark.parametrize(
    ("holder", "die", "joins"), [("Kent", 3, None), ("Kent", 4, "allies"), ("Lützow", 5, None), ("Lützow", 6, "axis")]
)
def test_from_game_turn_4_whoever_holds_the_north_atlantic_rolls_for_the_usa(holder, die, joins):
    war = War(turn=2).deploy(north_atlantic=[holder]).fight()
    assert war.dice.rolled == {}
    war.deploy(north_atlantic=[holder]).fight({"usa/allegiance": [die]})
    assert (war.view("axis")["usa"], war.dice.rolled) == (joins, {"usa/allegiance": ("open", 1)})
    assert [side for side in ("allies", "axis") if "Texas" in names(war, side)] == ([joins] if joins else [])


def test_nobody_rolls_for_the_usa_if_nobody_holds_the_north_atlantic_or_once_it_has_joined():
    assert War(turn=3).quiet_turn().dice.rolled == {}
    war = War(turn=3).deploy(north_atlantic=["Kent"]).fight({"usa": [4]})
    assert war.deploy(north_atlantic=["Lützow"]).fight().dice.rolled == {}


def test_if_the_usa_joins_the_axis_convoys_in_port_and_to_come_are_lost_and_its_base_is_the_axiss():
    war = War(turn=3).deploy(north_atlantic=["Lützow"]).fight({"usa": [6]})
    war.deploy(north_atlantic=["Lützow"]).fight(axis_also=to("Lützow", "usa")).quiet_turn()
    assert [war[f"Convoy {name}"].status for name in ("1A", "2B", "3C")] == ["lost"] * 3
    assert war["Lützow"].place == "usa"


def test_switch_usa_starts_allied():
    def ends_in(*switches):
        return War(*switches).deploy(north_atlantic=["Kent"]).fight(allies_also=to("Kent", "usa"))["Kent"].place

    assert (ends_in(), ends_in("usa_starts_allied")) == ("england", "usa")


def test_switch_us_ships_enter_singly():
    war = War("usa_starts_allied", "us_ships_enter_singly", turn=3)
    assert "Texas" not in names(war, "allies")
    war.quiet_turn({"texas": [6], "wichita": [5]})
    assert (len(war.dice.rolled), war.dice.rolled["usa/ship/texas/entry"]) == (6, ("sealed", 1))
    war.quiet_turn({"wichita": [5], "augusta": [4]})
    assert [ship.name for ship in war.state.ships if ship.unit["nation"] == "usa"] == ["Texas", "Wichita"]


@pytest.mark.parametrize(("bid", "winners"), [(0, ["allies"]), (1, ["allies"]), (2, []), (3, ["axis"])])
def test_after_game_turn_8_more_points_win_with_the_bid_in_half_points_added_to_the_axis(bid, winners):
    war = War(turn=8, bid=bid).deploy(barents=["Kent"])
    assert WAR_AT_SEA.outcome(war.state) is None
    assert WAR_AT_SEA.outcome(war.fight().state) == {"winners": winners, "reason": "points"}
