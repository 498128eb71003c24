"""Shots, rounds, U-boats, escorts, withdrawal and pursuit."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from pbem.rules.war_at_sea.shots import roll_shot, sinks
from tests.support.wars import War, second_edition

RUN = {"withdraw": [{}]}
DOCTRINE = {"withdraw": None}


def duel(*switches, allies=("Hood",), axis=("Scharnhorst",)):
    return War(*switches).deploy(barents=[*allies, *axis])


def test_a_shot_is_as_many_open_dice_as_the_attack_factor_at_one_target():
    war = duel().fight()
    assert war.dice.rolled == {
        "barents/round/1/hood/at/scharnhorst/attack": ("open", 4),
        "barents/round/1/scharnhorst/at/hood/attack": ("open", 3),
    }


@pytest.mark.parametrize(
    ("attack", "damage", "outcome"),
    [
        ([4, 4, 4, 4], [], (0, "ready")),
        ([5, 1, 1, 1], [], (0, "retiring")),
        ([6, 6, 1, 1], [2, 3], (5, "ready")),
        ([6, 5, 1, 1], [5], (5, "retiring")),
        ([6, 6, 5, 1], [2, 4], (6, "sunk")),
    ],
)
def test_a_5_disables_each_6_earns_a_die_of_damage_and_she_sinks_only_above_her_defence(attack, damage, outcome):
    war = duel(axis=("Scharnhorst", "Gneisenau"))
    war.fight(
        {"hood/at/scharnhorst/attack": attack, "scharnhorst/damage": damage}, allies={"fire": [{"at": "Scharnhorst"}]}
    )
    assert (war["Scharnhorst"].damage, war["Scharnhorst"].status) == outcome


def test_fire_is_simultaneous():
    war = duel().fight({"attack": [6, 1, 1, 1, 6], "damage": [6, 6]})
    assert (war["Hood"].status, war["Scharnhorst"].status, war.state.control["barents"]) == ("sunk", "sunk", None)


def test_rounds_go_on_until_one_side_is_gone():
    war = duel().fight({"round/3/hood": [5]}, rounds=None)
    assert [event["round"] for event in war.seen("shot")] == [1, 1, 2, 2, 3, 3]
    assert (war.state.control["barents"], war["Scharnhorst"].place) == ("allies", "germany")


def test_a_fight_in_which_nobody_can_fire_ends_with_nobody_in_control():
    war = duel(allies=["Eagle"], axis=["Graf Zeppelin"]).fight(rounds=None)
    assert (war.shots(), war.state.game_turn, war.state.control["barents"]) == ([], 2, None)


@cache
def odds_of(dice, bonus, defence):
    """Percent sunk, and sunk or disabled, over every fall of the attack dice and of the damage dice."""
    sunk = out = Fraction()
    for attack in product(range(1, 7), repeat=dice):
        asked = []
        disabled, _ = roll_shot(
            dice, bonus, lambda _, count, attack=attack, asked=asked: asked.append(count) or list(attack)
        )
        falls = list(product(range(1, 7), repeat=sum(asked[1:])))
        chance = Fraction(sum(sinks(sum(fall), defence) for fall in falls), len(falls))
        sunk, out = sunk + chance, out + (1 if disabled else chance)
    return round(float(100 * sunk / 6**dice), 2), round(float(100 * out / 6**dice), 2)


@pytest.mark.parametrize(
    ("dice", "bonus", "defence", "percent"),
    [(1, 0, 1, (13.89, 30.56)), (4, 0, 4, (24.10, 65.82)), (5, 0, 9, (4.99, 62.71)), (4, 1, 4, (48.79, 79.72))],
)
def test_the_exact_odds_of_one_volley(dice, bonus, defence, percent):
    assert odds_of(dice, bonus, defence) == percent


def test_targets_are_tried_in_order_and_fire_spreads_within_a_class_or_an_inner_list():
    ships = {"allies": ["Hood", "Kent", "Norfolk"], "axis": ["Bismarck", "Blücher", "Lützow"]}
    fire = [{"ships": ["hood"], "at": ["Tirpitz", "Blucher", "Bismarck"]}, {"ships": ["cruisers"], "at": ["cruisers"]}]
    war = duel(**ships).fight({"hood/at/blucher/attack": [5]}, allies={"fire": fire})
    assert [target for _, target, _ in war.shots(side="allies")] == ["Blücher", "Lützow", "Lützow"]
    war.fight(allies={"fire": fire})
    assert war.shots(side="allies")[0] == ("Hood", "Bismarck", 4)
    war.fight(allies={"fire": [{"at": [["Bismarck", "Lützow"]]}]})
    assert [target for _, target, _ in war.shots(side="allies")] == ["Bismarck", "Lützow", "Lützow"]


def test_doctrine_spreads_fire_over_the_most_dangerous_targets():
    war = duel(allies=["Nelson", "Rodney"], axis=["Blücher", "Bismarck", "Tirpitz"]).fight()
    assert [target for _, target, _ in war.shots(side="allies")] == ["Bismarck", "Tirpitz"]


def test_anti_submarine_dice_are_the_ships_attack_factors_pooled_and_take_the_lowest_numbers_first():
    war = duel(allies=["Hood", "Ark Royal"], axis=["U-1", "U-2", "U-3"]).fight({"anti-submarine": [5, 4, 6]})
    assert war.dice.rolled["barents/anti-submarine/1/attack"] == ("open", 4 + 3)
    assert [war[name].status for name in ("U-1", "U-2", "U-3")] == ["sunk", "retiring", "ready"]
    assert [firer for firer, _, _ in war.shots()] == ["U-3"]  # nothing else can fire at a boat


def test_the_anti_submarine_attack_comes_again_before_each_later_round():
    war = duel(axis=["U-1"]).fight({"anti-submarine/3": [6]}, rounds=None)
    assert [(event["code"], event["round"]) for event in war.view()["events"] if "rolls" in event] == [
        *(("anti_submarine", 1), ("shot", 1), ("anti_submarine", 2), ("shot", 2), ("anti_submarine", 3))
    ]


def convoy_fight(*switches, axis=("Scharnhorst",), damage=0):
    war = duel(*switches, allies=["Convoy 1A", "Kent", "Hood"], axis=axis)
    war["Hood"].damage = damage
    return war


AT_THE_CONVOY = {"fire": [{"at": ["convoys", "Kent"]}]}


def test_a_convoy_cannot_be_attacked_until_every_escort_is_disabled_or_damaged_and_old_damage_counts():
    war = convoy_fight(damage=1).fight({"at/kent/attack": [6], "kent/damage": [1]}, axis=AT_THE_CONVOY)
    assert war.shots(side="axis") == [("Scharnhorst", "Kent", 3)]
    assert war.fight(axis=AT_THE_CONVOY).shots(side="axis") == [("Scharnhorst", "Convoy 1A", 3)]


def test_the_escort_is_judged_as_each_step_begins_and_shields_the_convoy_from_the_air_too():
    strike = {"land_air": [{"place": "barents", "at": ["convoys", "Kent"]}]}
    war = convoy_fight(damage=1).fight({"land-air/at/kent": [5]}, axis=AT_THE_CONVOY, axis_also=strike)
    assert [target for _, target, _ in war.shots("air")] == ["Kent", "Hood"]
    assert war.shots(side="axis") == [("Scharnhorst", "Convoy 1A", 3)]


def test_in_all_else_a_convoy_is_a_ship():
    war = duel(allies=["Convoy 1A"]).fight({"convoy-1a/at/scharnhorst": [5]})
    assert war.state.control["barents"] == "allies"


def test_a_side_may_withdraw_in_part_after_a_round_and_the_rest_fight_on():
    war = duel(allies=["Hood", "Kent"])
    war.fight(allies={"withdraw": [{"ships": ["Kent"], "after_round": 2}]}, rounds=3)
    assert [firer for firer, _, _ in war.shots(side="allies")] == ["Hood", "Kent", "Hood", "Kent", "Hood"]
    assert war.shots("pursuit") == []


@pytest.mark.parametrize(("percent", "leaves"), [(55, False), (56, True)])
def test_the_odds_are_a_sides_share_of_attack_factors_plus_ships_rounded_down(percent, leaves):
    war = duel().fight(allies={"withdraw": [{"odds_below_percent": percent}]}, rounds=2)  # 5 of 9 is 55.6%
    assert (war.state.control["barents"] == "axis") == leaves


def test_if_all_withdraw_each_pursuer_has_one_volley_at_a_ship_no_faster_with_no_return_fire():
    war = duel(allies=["Hood", "Nelson", "Renown"], axis=["Scharnhorst", "Lützow"])
    war.fight(allies={"fire": [{"at": ["Scharnhorst", "Lützow"]}]}, axis=RUN, rounds=None)
    assert war.shots("pursuit") == [("Hood", "Scharnhorst", 4), ("Renown", "Lützow", 3)]
    assert war.state.control["barents"] == "allies"


def test_there_is_no_pursuit_of_the_disabled_or_of_those_who_left_earlier_or_if_declined_or_if_both_leave():
    ships = {"axis": ["Scharnhorst", "Gneisenau", "Lützow"]}
    early = {"withdraw": [{"ships": ["Gneisenau"]}, {"after_round": 2}]}
    war = duel(**ships).fight(
        {"round/2/hood/at/scharnhorst": [5]}, allies={"fire": [{"at": ["battleships"]}]}, axis=early, rounds=None
    )
    assert war.shots("pursuit") == [("Hood", "Lützow", 4)]
    assert duel().fight(allies={"pursue": False}, axis=RUN, rounds=None).shots("pursuit") == []
    both = duel().fight(allies=RUN, axis=RUN, rounds=None)
    assert (both.shots("pursuit"), both.state.control["barents"]) == ([], None)


def test_doctrine_runs_from_hopeless_odds_and_saves_a_convoy_whose_escort_is_spent():
    war = duel(allies=["Kent"], axis=["Bismarck"]).fight(allies=DOCTRINE, rounds=None)
    assert war.seen("left")[0]["ships"] == ["Kent"]
    war = convoy_fight(damage=1).fight({"at/kent/attack": [5]}, allies=DOCTRINE, axis=AT_THE_CONVOY, rounds=2)
    assert [event["ships"] for event in war.seen("left") if event["why"] == "withdrew"] == [["Convoy 1A"]]


def test_rounds_pauses_one_zone_before_the_choice_to_withdraw_while_others_finish_and_control_waits():
    war = War().deploy(barents=["Hood", "Scharnhorst"], north_sea=["Nelson", "Gneisenau"])
    orders = {"zones": [{"zone": "barents", "rounds": 2, "withdraw": [{"after_round": 2}]}], "land_air": []}
    war.play({"north-sea/round/3/nelson": [5]}, allies=orders, axis={"land_air": []})
    assert (war.view()["phase"], WAR_AT_SEA.awaiting(war.state)) == ("battle", ["allies", "axis"])
    assert [(fight["zone"], fight["round"]) for fight in war.view("axis")["paused"]] == [("barents", 2)]
    assert (war["Hood"].status, war["Gneisenau"].place, war.state.history) == ("ready", "north-sea", [])
    war.play({"barents/round/3/hood": [5]}, allies={"zones": [{"zone": "barents", "withdraw": []}]})
    assert (war.state.control["barents"], war.state.control["north-sea"], war.shots("air")) == ("allies", "allies", [])


@pytest.mark.parametrize("silent", [True, False])
def test_after_a_pause_what_is_not_ordered_again_stands_and_the_fight_finishes(silent):
    war = War(turn=3).deploy(barents=["Hood", "Scharnhorst"])
    war.fight(allies=RUN, allies_also={"return": [{"ships": ["Hood"], "to": ["russia"]}]})
    assert war.problems(WAR_AT_SEA.default_orders(war.view())) == []
    war.play(allies=WAR_AT_SEA.default_orders(war.view()) if silent else {})
    assert (war["Hood"].place, war.state.control["barents"]) == ("russia", "axis")


def test_switch_anti_submarine_once_by_ship():
    war = duel("anti_submarine_once_by_ship", allies=["Hood", "Eagle"], axis=["U-1"]).fight(rounds=2)
    assert [len(event["rolls"][0]["dice"]) for event in war.seen("anti_submarine")] == [1 + 3]


def test_switch_u_boats_fire_once():
    war = duel("u_boats_fire_once", allies=["Hood", "Ark Royal"], axis=["U-1", "U-2", "Lützow"])
    war.fight({"anti-submarine/1": [5], "u-2/at/ark-royal": [5]}, axis={"fire": [{"at": ["carriers"]}]}, rounds=2)
    assert (war.shots("u-boats"), war.shots("air")) == ([("U-2", "Ark Royal", 1)], [])  # disabled before she struck
    assert [firer for firer, _, _ in war.shots(side="axis")] == ["Lützow", "Lützow"]


@pytest.mark.parametrize(("switches", "target"), [((), "Kent"), (("u_boats_ignore_escorts",), "Convoy 1A")])
def test_switch_u_boats_ignore_escorts(switches, target):
    war = convoy_fight(*switches, axis=["U-1", "Lützow"]).fight(axis=AT_THE_CONVOY)
    assert war.shots(side="axis") == [("Lützow", "Kent", 2), ("U-1", target, 1)]


@pytest.mark.parametrize(("switches", "shots"), [((), []), (("carriers_have_guns",), [("Eagle", "Scharnhorst", 1)])])
def test_switch_carriers_have_guns(switches, shots):
    war = duel(*switches, allies=["Eagle", "Ark Royal"]).fight()
    assert (war.shots(side="allies"), len(war.shots("air"))) == (shots, 2)


@pytest.mark.parametrize(("switches", "target"), [((), "Scharnhorst"), (("disabled_leave_before_rounds",), "Lützow")])
def test_switch_disabled_leave_before_rounds(switches, target):
    war = duel(*switches, allies=["Hood", "Eagle"], axis=["Scharnhorst", "Lützow"])
    war.fight({"eagle/at/scharnhorst": [5]}, allies={"air": ["Scharnhorst"], "fire": [{"at": ["Scharnhorst"]}]})
    assert [(firer, at) for firer, at, _ in war.shots()] == [("Hood", target), ("Lützow", "Hood")]


@pytest.mark.parametrize(
    ("switches", "firer", "damage", "bonus"),
    [
        ((), "Scharnhorst", 0, False),
        (("german_gunnery",), "Scharnhorst", 0, True),
        (("german_gunnery",), "Scharnhorst", 1, False),
        (("german_gunnery",), "Littorio", 0, False),
        (("german_gunnery",), "U-1", 0, False),
    ],
)
@pytest.mark.parametrize("die", [3, 4, 5, 6])
def test_switch_german_gunnery(switches, firer, damage, bonus, die):
    war = duel(*switches, axis=[firer])
    war[firer].damage = damage
    [shot] = [each for each in war.fight({"at/hood/attack": [die]}).seen("shot") if each["by"] == firer]
    assert (shot["disabled"], shot["damage"]) == (die == (4 if bonus else 5), int(die >= (5 if bonus else 6)))


def test_switch_running_pursuit():
    war = duel("running_pursuit", "damage_slows", allies=["Renown", "Nelson"], axis=["Scharnhorst", "Lützow"])
    hit_on_renown = {"pursuit/3/lutzow/at/renown/attack": [6], "renown/damage": [2]}
    war.fight(hit_on_renown, allies={"pursue": True}, axis=RUN, rounds=None)
    # Scharnhorst outruns them at once. Nelson is too slow, and Renown is too after two rounds.
    assert war.shots("pursuit") == [("Renown", "Lützow", 3), ("Lützow", "Renown", 2)] * 2
    assert [event["ships"] for event in war.seen("left") if event["why"] == "escaped"] == [["Scharnhorst"], ["Lützow"]]


def test_a_running_pursuit_can_pause_be_broken_off_or_cost_the_pursuer_the_zone():
    def chase():
        return duel("running_pursuit").fight(allies={"pursue": True}, axis=RUN, rounds=2)

    assert chase().view()["paused"] == [{"zone": "barents", "round": 2, "pursued": "axis", "pursuers": ["Hood"]}]
    given_up = chase().fight(allies={"pursue": False})
    assert (given_up.shots("pursuit"), given_up.state.control["barents"]) == ([], "allies")
    assert chase().fight({"scharnhorst/at/hood": [5]}, allies={"pursue": True}).state.control["barents"] is None


def test_the_tournament_fight_in_the_barents_sea():
    cruisers = ["Cumberland", "Devonshire", "Dorsetshire", "Exeter", "Kent", "Norfolk", "Suffolk"]
    germans = ["Scharnhorst", "Gneisenau", "Admiral Scheer", "Graf Spee", "Lützow", "Admiral Hipper", "Blücher"]
    war = second_edition().deploy(barents=["Ark Royal", "Hood", "Repulse", *cruisers, *germans, "U-1", "U-2", "U-3"])
    air = {
        "ark-royal/at/scharnhorst/attack": [5],
        "ark-royal/at/gneisenau/attack": [6],
        "gneisenau/damage": [2],
        "land-air/at/repulse": [5],
    }
    war.fight(air, allies={"air": ["battleships"]}, axis_also={"land_air": [{"place": "barents", "at": ["Repulse"]}]})
    assert war.dice.rolled["barents/anti-submarine/1/attack"] == ("open", 12)
    assert len(war.shots("u-boats")) == 3
    dice = {}
    for shot in war.seen("shot"):
        if shot["step"] == "round":
            kind = (shot["side"], shot["bonus"])
            dice[kind] = dice.get(kind, 0) + len(shot["rolls"][0]["dice"])
    assert dice == {("allies", 0): 11, ("axis", 1): 8, ("axis", 0): 3}


def test_a_withdrawal_order_for_one_ship_leaves_the_rest_to_doctrine():
    war = duel(allies=["Convoy 1A", "Kent"], axis=["Bismarck", "Tirpitz"])
    war.fight(allies={"withdraw": [{"ships": ["Kent"], "after_round": 9}]}, rounds=2)
    assert [event["ships"] for event in war.seen("left")] == [["Convoy 1A"]]
