"""What the mail of War at Sea takes from its presenter: orders read back, headlines and a chart."""

import random
from xml.etree import ElementTree

import pytest

from pbem.errors import errors_in
from pbem.mail.outgoing import Envelope, Letter, to_mime
from pbem.mail.pictures import png
from pbem.protocol.documents import as_line
from pbem.reading.shapes import shaped
from pbem.referee.turn import Referee
from pbem.reports.pages import Pages
from pbem.reports.war_at_sea.presenter import PRESENTER
from pbem.rules.war_at_sea.orders import Orders, Orders2
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from tests.support.playouts import EDITIONS, playout, referee_for
from tests.support.reports import report_of
from tests.support.wars import War, go


def read_back(war, orders, seat="allies"):
    assert errors_in(war.problems(orders, seat)) == []
    return PRESENTER.read_back(war.view(seat), shaped(Orders, orders))


def pages(war):
    return Pages(report_of(Referee(WAR_AT_SEA, war.scenario), "allies", war.view()))


def test_sailing_orders_are_read_back_ship_by_ship_with_those_left_in_port():
    war = War(control={"north-sea": "axis"}).sail()
    orders = {"sail": [go(["lutzow", "battleships"], "North Atlantic", "north-sea"), go("u boats", "baltic")]}
    assert read_back(war, orders, "axis")[:3] == [
        "Sail to the North Atlantic by way of the North Sea, each on a speed roll: Lützow, Scharnhorst and Gneisenau.",
        "Sail to the Baltic: U-1, U-2 and U-3.",
        "Stay in Germany: Admiral Scheer, Graf Spee, Admiral Hipper and Blücher.",
    ]


def test_every_field_of_battle_orders_is_read_back():
    war = War(turn=3).deploy(barents=["Hood", "Ark Royal", "Bismarck"], baltic=["Marat", "Lützow"])
    zone = {
        "zone": "Barents Sea",
        "air": ["bismarck", ["carriers", "cruisers"]],
        "fire": [{"ships": ["hood", "cruisers"], "at": ["Bismarck", "battleships"]}, {"at": "cruisers"}],
        "withdraw": [{"ships": "Ark Royal", "after_round": 1}, {"odds_below_percent": 50}, {"ships": "convoys"}],
        "pursue": False,
        "rounds": 2,
    }
    orders = {
        "zones": [zone],
        "land_air": [{"place": "germany", "at": ["Tirpitz"]}, {"place": "italy"}],
        "return": [{"ships": "Hood", "to": ["russia", "england"]}, {"ships": "carriers", "to": ["Russia", "England"]}],
        "repair": ["hood", "carriers"],
    }
    assert read_back(war, orders) == [
        "In the Barents Sea: carrier aircraft strike Bismarck, then the carriers and the cruisers.",
        "In the Barents Sea: with Hood and the cruisers, fire at Bismarck, then the battleships.",
        "In the Barents Sea: with all ships, fire at the cruisers.",
        "In the Barents Sea: withdraw Ark Royal after round 1 or later.",
        "In the Barents Sea: withdraw all ships when your odds are below 50%.",
        "In the Barents Sea: withdraw the convoys at the first chance.",
        "In the Barents Sea: do not pursue.",
        "In the Barents Sea: pause for new orders after 2 rounds.",
        "In the Baltic: fight by doctrine.",
        "Land-based air strikes Germany, at Tirpitz.",
        "Land-based air strikes Italy, at the ships that doctrine picks.",
        "Afterwards send Hood and the carriers to Russia, or else England.",
        "Any other ship returns by doctrine.",
        "As things stand, bound for Russia: Hood and Ark Royal.",
        "As things stand, bound for Leningrad: Marat.",
        "Repair Hood, then the carriers, and then others as there is room.",
    ]


def test_an_empty_list_is_not_read_back_as_doctrine():
    war = War().deploy(barents=["Hood", "Lützow"])
    assert read_back(war, {"zones": [{"zone": "barents", "withdraw": []}], "land_air": []})[:2] == [
        "In the Barents Sea: fight to the end.",
        "Land-based air makes no strike.",
    ]


def test_after_a_pause_what_is_left_out_is_read_back_as_standing():
    war = War().deploy(barents=["Hood", "Lützow"]).fight(allies_also={"repair": ["Hood"]})
    assert read_back(war, {}) == [
        "In the Barents Sea: fight on as ordered before the pause.",
        "Ships return to port by doctrine.",
        "As things stand, bound for England: Hood.",
        "Repairs go as ordered before the pause.",
    ]
    assert read_back(war, {"repair": []})[-1].startswith("Repairs go by doctrine")


@pytest.mark.parametrize("edition", EDITIONS)
def test_any_orders_of_a_bot_are_read_back_in_words(edition):
    chance = random.Random(2)
    for table in playout(referee_for(edition), "random", seed=2):
        for view in map(table.views.get, table.awaiting):
            lines = PRESENTER.read_back(view, shaped(Orders2, WAR_AT_SEA.bots["random"](view, chance)))
            assert lines
            assert not any(mark in line for line in lines for mark in ("None", "none", "[", "_", "  ", "north-"))


def test_a_mail_opens_with_what_happened_and_who_is_winning():
    war = War().deploy(barents=["Hood", "Lützow"]).fight({"at/lutzow/attack": [6], "damage": [3]})
    headlines = pages(war).headlines
    assert headlines == [
        "You sank Lützow.",
        "In game turn 1 the Allies scored 1 and the Axis 0.",
        "The Allies took the Barents Sea.",
        "Game turn 2 begins, and the Allies sail first.",
        "The Allies lead by 1: Allies 1, Axis 0.",
    ]


def test_the_chart_of_a_mail_stands_alone():
    chart = pages(War(bid=3).deploy(barents=["Hood", "Kent", "Lützow"])).chart()
    texts = [each.text for each in ElementTree.fromstring(chart).iter("{http://www.w3.org/2000/svg}text")]
    assert texts[:2] == ["Game turn 1 of 8", "Allies 0, Axis 0 (+1½ bid)"]
    assert texts[texts.index("Barents Sea") :][:3] == ["Barents Sea", "2", "1"]
    assert "var(" not in chart


def mail_of(referee, seat, view):
    drawn = Pages(report_of(referee, seat, view))
    files = [("report.html", drawn.html.encode()), ("report.json", as_line(drawn.report.document))]
    letter = Letter("Your orders please", drawn.text, "<p>See the chart.", png(drawn.chart()), files)
    return to_mime(Envelope("Judge", "judge@club.example", "allies@club.example", "<1@club.example>", 0), letter)


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_longest_reports_of_a_game_make_mails_of_under_450_kb(edition):
    signatures_and_draft = 10_000  # with the rest of the log and of the HTML body, which a real mail has too
    referee = referee_for(edition)
    asked = [(seat, table.views[seat]) for table in playout(referee) for seat in table.awaiting]
    for seat, view in sorted(asked, key=lambda each: len(str(each)))[-3:]:
        assert len(mail_of(referee, seat, view)) + signatures_and_draft < 450_000
