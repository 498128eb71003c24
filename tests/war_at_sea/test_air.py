"""Carriers, land-based air and raids on ports."""

import pytest

from tests.support.wars import War, go

GERMANS = ["Scharnhorst", "Gneisenau", "Lützow"]


def strike(*places):
    return {"land_air": [{"place": place, "at": list(at)} for place, *at in places]}


def targets(war):
    return [target for _, target, _ in war.shots("air")]


def test_a_carrier_strikes_once_a_game_turn_in_her_own_zone_and_may_split_her_dice():
    def air(at):
        war = War().deploy(barents=["Ark Royal", "Hood", *GERMANS], north_sea=["Glorious"], baltic=["Blücher"])
        return war.fight(allies={"air": at}, rounds=3).shots("air")

    assert air(["Lützow"]) == [("Ark Royal", "Lützow", 3)]
    assert air(["battleships"]) == [("Ark Royal", "Scharnhorst", 2), ("Ark Royal", "Gneisenau", 1)]


def test_air_strikes_are_simultaneous_and_a_ship_that_they_disable_can_be_hit_but_does_not_fire():
    war = War().deploy(barents=["Eagle", "Hood", "Graf Zeppelin", "Lützow"])
    dice = {"eagle/at/graf-zeppelin": [5], "graf-zeppelin/at/hood": [5]}
    war.fight(dice, allies={"air": ["carriers"]}, axis={"air": ["Hood"], "fire": [{"at": ["Hood"]}]})
    assert war.shots() == [("Lützow", "Hood", 2)]
    assert (war["Hood"].status, war["Graf Zeppelin"].status) == ("retiring", "retiring")


def test_aircraft_do_not_attack_u_boats():
    war = War().deploy(north_sea=["Ark Royal", "U-1"]).fight(allies_also=strike(["north-sea"]))
    assert (targets(war), war.seen("nothing_to_strike")[0]["places"]) == ([], ["north-sea"])


def test_land_based_air_has_one_die_each_at_three_different_ships_in_any_places_within_reach():
    war = War().deploy(mediterranean=["Zara"])
    war.fight(allies_also=strike(["mediterranean", "Zara", "Zara"], ["germany", "Blücher", "battleships"]))
    assert war.shots("air") == [(None, "Zara", 1), (None, "Blücher", 1), (None, "Scharnhorst", 1)]


def test_a_ship_disabled_from_the_air_in_an_uncontested_zone_does_not_control_it():
    war = War().deploy(mediterranean=["Zara"]).fight({"at/zara": [5]}, allies_also=strike(["mediterranean"]))
    assert war.state.control["mediterranean"] is None


def test_a_raid_on_a_port_can_damage_and_sink_but_disabling_does_nothing():
    dice = {"scharnhorst/attack": [5], "blucher/attack": [6], "blucher/damage": [3]}
    war = (
        War()
        .deploy(barents=["Hood", "Gneisenau"])
        .fight(dice, allies_also=strike(["germany", "Scharnhorst", "Blücher"]))
    )
    assert (war["Scharnhorst"].status, war["Blücher"].status) == ("ready", "sunk")


def test_a_ship_that_failed_her_speed_roll_is_in_port_to_be_raided():
    war = War(turn=2, control={"north-sea": "allies"}).sail(go("Nelson", "barents"), dice={"speed": [6]}).play()
    assert targets(war.fight(axis_also=strike(["england", "Nelson"])))[0] == "Nelson"


@pytest.mark.parametrize(
    ("seat", "places"),
    [
        ("allies", ["north-sea", "mediterranean", "germany", "france", "italy"]),
        ("axis", ["north-sea", "barents", "mediterranean", "england", "malta", "russia", "leningrad"]),
    ],
)
def test_the_reach_of_land_based_air(seat, places):
    war = War("usa_starts_allied").deploy()
    everywhere = [*war.state.board.zones, *war.state.board.bases]
    assert [place for place in everywhere if not war.problems(strike([place]), seat)] == places


def test_with_no_order_land_based_air_joins_a_fight_and_an_empty_list_means_no_strike():
    def air(orders):
        war = War().deploy(north_sea=["Hood", *GERMANS])
        return targets(
            war.play(
                {"round/1/hood": [5]},
                allies=orders,
                axis={"land_air": [], "zones": [{"zone": "north-sea", "rounds": 1}]},
            )
        )

    assert (air({}), air({"land_air": []})) == (GERMANS, [])


def test_switch_one_air_attack_a_ship():
    def air(*switches):
        war = War(*switches).deploy(north_sea=["Ark Royal", "Glorious", *GERMANS])
        return targets(war.fight(allies={"air": ["Lützow", "Gneisenau"]}, allies_also=strike(["north-sea", "Lützow"])))

    assert air() == ["Lützow", "Lützow", "Lützow", "Scharnhorst", "Gneisenau"]
    assert air("one_air_attack_a_ship") == ["Lützow", "Gneisenau", "Scharnhorst"]


def test_switch_land_air_strikes_one_place():
    two_places = strike(["germany"], ["italy"])
    assert War().deploy().answer(two_places) == []
    war = War("land_air_strikes_one_place").deploy(north_sea=["Hood", "Lützow"])
    assert war.answer(two_places) == ["error: in this edition land-based air strikes only one place"]
    assert targets(war.play({"round/1/hood": [5]}, axis={"land_air": []})) == ["Lützow"]


def test_where_carriers_cannot_share_a_target_the_strongest_has_it():
    war = War("one_air_attack_a_ship").deploy(north_sea=["Eagle", "Formidable", "Hood", "Bismarck"]).fight()
    assert war.shots("air") == [("Formidable", "Bismarck", 2)]
