"""The pages of War at Sea."""

import json
import re
from xml.etree import ElementTree

import pytest

from pbem.referee.turn import Referee
from pbem.reports.pages import Pages
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.support.playouts import EDITIONS, playout, referee_for
from tests.support.reports import Parsed, report_of
from tests.support.wars import NO_AIR, War, edition_file, go, second_edition


def report_on(war, seat="allies"):
    return report_of(Referee(WAR_AT_SEA, war.scenario), seat, war.view(seat))


def page_of(war, seat="allies"):
    return Parsed(Pages(report_on(war, seat)).html)


def prose(war, seat="allies"):
    return " ".join(Pages(report_on(war, seat)).text.split())


@pytest.mark.parametrize(("edition", "fog"), [*((edition, "on") for edition in EDITIONS), (EDITIONS[-1], "off")])
def test_every_report_of_a_game_is_whole_and_in_words(edition, fog):
    referee = referee_for(edition, fog=fog)
    for table in playout(referee, "random", seed=1):
        for seat, view in table.views.items():
            report = report_of(referee, seat, view, table.outcome)
            pages = Pages(report)
            told = re.sub(r'(?s)<section id="orders">.*?</section>|<footer>.*', "", pages.html)
            parsed, text = Parsed(told), " ".join(pages.text.split())
            assert [len(parsed.having(kind)) for kind in ("zone", "port", "land")] == [6, 9, 1]
            assert not re.search(r"\((code|ship|side|turn|round): |None|\[", parsed.text)
            assert all(ship["name"] in text for ship in view["ships"] if ship["status"] == "ready")
            shots = [event for event in view["events"] if event["code"] in ("shot", "anti_submarine")]
            retold = [each["dice"][0] for event in view["events"] for each in event.get("story", ()) if "dice" in each]
            assert len(parsed.having("pip")) == sum(map(len, [event["rolls"][0]["dice"] for event in shots] + retold))


def test_a_battle_is_told_round_by_round_with_its_dice_and_then_the_score():
    war = War(bid=3).deploy(barents=["Hood", "Lützow"])
    text = prose(war.fight({"round/2/hood/at/lutzow/attack": [6, 2, 6], "damage": [1, 2]}, rounds=None))
    assert "The Allies hold the zone, for 1 point. The Allies: Hood 4-4-7 The Axis: Lützow 2-2-5 (sunk)" in text
    assert (
        "Round 1 + Hood at Lützow: 1 1 1 1 (5 disables, 6 hits), no effect "
        "- Lützow at Hood: 1 1 (5 disables, 6 hits), no effect "
        "Round 2 + Hood at Lützow: 6 2 6 1 (5 disables, 6 hits), damage 1+2 (defence 2) "
        "- Lützow at Hood: 1 1 (5 disables, 6 hits), no effect Sunk: Lützow."
    ) in text
    assert "The Axis leads by ½: Allies 1, Axis 0 and a bid of 1½." in text


def test_a_movement_report_says_where_each_ship_can_sail():
    text = prose(War(turn=2, control={"south-atlantic": "allies"}))
    assert "sail to north-sea, north-atlantic or south-atlantic; or, with a speed roll, to mediterranean (via" in text


def test_the_axis_sees_its_reconnaissance_and_later_the_last_known_places():
    war = War().sail(go(["Hood", "Kent", "Exeter"], "north-sea"))
    assert "Enemy: 1 battleship and 2 cruisers" in prose(war, "axis")
    war.sail(go("Lützow", "north-sea")).fight(axis={"withdraw": [{}]}, rounds=None)
    assert "North Sea, game turn 1: Hood 4-4-7, Exeter 1-1-7, Kent 1-1-7" in prose(war, "axis")
    assert "Last seen here: 1 battleship and 2 cruisers" in page_of(war, "axis").text


def test_a_die_is_marked_by_what_it_needed_with_the_german_bonus_and_in_port():
    war = second_edition().deploy(barents=["Nelson", "Scharnhorst"])
    dice = {"scharnhorst/at/nelson/attack": [3, 4, 5], "england/air/1/land-air/at/hood/attack": [5]}
    war.fight(dice, axis_also={"land_air": [{"place": "england", "at": ["Hood"]}]})
    assert "Scharnhorst at Nelson: 3 4 5 (4 disables, 5 or more hits), damage 1 (defence 5); disabled" in prose(war)
    assert "Axis land-based air at Hood: 5 (6 hits), no effect" in prose(war)
    page = page_of(war)
    assert [len(page.having(effect)) for effect in ("disable", "hit")] == [1, 1]
    assert "Scharnhorst hits Nelson for 1, and disables her." in page.text
    assert "The dice: 0 of your 5 and 2 of the enemy's 3 rolled high enough" in page.text


def test_a_fight_to_come_has_the_odds_by_which_orders_withdraw():
    """Hood and Kent count 5 and 2, Lützow 3, and a U-boat 2 unless it fires only once."""
    ships = ["Hood", "Kent", "Lützow", "U-1"]
    assert "Your odds are 58%. Gun dice: 5 to the enemy's 3." in prose(War().deploy(barents=ships))
    assert "Your odds are 30%. Gun dice: 2 to the enemy's 5." in prose(second_edition().deploy(barents=ships), "axis")
    assert "only U-boats here" in prose(second_edition().deploy(barents=["Hood", "U-1"]))


def test_a_fight_that_goes_on_after_a_pause_still_lists_its_ships():
    war = War().deploy(barents=["Hood", "Lützow"]).fight()
    assert "BARENTS SEA The fight has paused for orders." in prose(war)
    war.fight({"hood/at/lutzow/attack": [5]})
    assert "The Allies: Hood 4-4-7 The Axis: Lützow 2-2-5 (disabled) Round 2" in prose(war)


def test_repair_shows_each_bases_capacity_its_work_and_what_waits_but_not_the_enemys():
    war = War()
    war["Hood"].damage, war["Nelson"].damage, war["Scharnhorst"].damage = 4, 5, 2
    text = prose(war.quiet_turn())
    assert "England, 8 a game turn: repaired 8 this turn; damage waiting: Hood (1)" in text
    assert "Russia, 1 a game turn: opens in game turn 3" in text
    assert "Germany, 8 a game turn: hidden by the enemy" in text
    assert len(page_of(war).having("used")) == 8


def test_the_points_are_accounted_for_by_zone_and_by_convoy_even_to_the_axis():
    war = War(turn=3).deploy(barents=["Convoy 1A"], baltic=["Lützow"]).play(allies=NO_AIR, axis=NO_AIR)
    assert (
        "Barents Sea - - Al 1 Mediterranean - - - Baltic - - Ax 1 Convoys - - Al 3 "
        "Allies, in all 0 0 4 Axis, in all 0 0 1"
    ) in prose(war, "axis")


@pytest.mark.parametrize(("bid", "higher"), [(0, "Allies"), (3, "Axis"), (-40, "Allies")])
def test_the_higher_line_of_the_plot_is_the_side_that_leads_with_the_bid_counted(bid, higher):
    war = War(bid=bid).deploy(barents=["Hood"]).play(allies=NO_AIR, axis=NO_AIR)
    plot = ElementTree.fromstring(re.search(r'<svg class="score".*?</svg>', Pages(report_on(war)).html, re.S)[0])
    ends = {line.find("text").text: float(line.find("rect").get("y")) for line in plot.iter("g")}
    assert min(ends, key=ends.get) == higher
    assert all(0 < y < 150 for y in ends.values())


def test_convoys_and_u_boats_have_stacks_of_their_own_and_a_sighting_gives_way_to_better_knowledge():
    war = War(turn=3).deploy(barents=["Hood", "Kent", "Convoy 1A", "Lützow", "U-1", "U-2"])
    stacks = [
        "Yours: 1 battleship and 1 cruiser2",
        "Yours: 1 convoy1",
        "The enemy's: 1 cruiser1",
        "The enemy's: 2 U-boats2",
    ]
    assert all(stack in page_of(war).text for stack in stacks)
    war.fight(axis={"withdraw": [{}]}, rounds=None)
    assert "Last seen here: 2 U-boats" in page_of(war).text
    assert "Last seen here:" not in page_of(war.deploy(barents=["Hood"])).text


def test_a_game_ended_early_does_not_say_who_sails_next():
    war = War()
    ended = report_of(Referee(WAR_AT_SEA, war.scenario), "allies", war.view(), {"winners": [], "reason": "resignation"})
    assert "Allies sail first" in prose(war)
    assert "sail first" not in Parsed(Pages(ended).html).text.replace(war.scenario["about"], "")


def test_markup_in_the_name_of_a_ship_a_zone_a_base_or_a_seat_and_in_press_stays_text():
    def marked(name):
        return f"<i>{name}</svg></script>&'"

    file = json.dumps(edition_file())
    for name in ("Hood", "the South Atlantic", "Malta"):
        file = file.replace(json.dumps(name), json.dumps(marked(name[:4])))
    war = War()
    war.scenario = WAR_AT_SEA.compile(json.loads(file), {"fog": "on", "bid": "0"})
    war.scenario["seats"][0]["name"] = marked("Seat")
    war.state = WAR_AT_SEA.setup(war.scenario)
    war.deploy(south_atlantic=[marked("Hood"), "Lützow"]).fight({"at/lutzow/attack": [6]})
    press = [{"from": "axis", "to": ["allies"], "text": marked("Press")}]
    pages = Pages(report_of(Referee(WAR_AT_SEA, war.scenario), "allies", war.view(), press=press))
    assert "<i>" not in re.sub("<i></i>", "", pages.html)
    assert all(marked(name) in Parsed(pages.html).text for name in ("Hood", "the ", "Malt", "Seat", "Press"))
    chart = ElementTree.fromstring(pages.chart())
    assert not any(each.tag.endswith("}i") for each in chart.iter())
    assert "<i>Malt<…" in list(chart.itertext())


def test_a_first_report_says_what_each_sea_is_worth_and_how_many_enemy_ships_are_yet_to_be_seen():
    war = War()
    assert "Baltic North Sea, Leningrad, Germany21" in page_of(war).text
    assert "the enemy has 8 battleships and 9 cruisers that you have yet to see" in prose(war)
    assert "the enemy has 8 battleships and 8 cruisers that" in prose(war.deploy(barents=["Hood", "Lützow"]))
    assert "yet to see" not in prose(War(fog="off"))
