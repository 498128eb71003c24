"""The desk's editor for War at Sea, under rules version 2."""

import random
import re

from pbem.reading.shapes import shaped
from pbem.reports.presenters import TEMPLATES
from pbem.reports.war_at_sea.presenter import PRESENTER
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA_2
from tests.desk.positions import monkey_orders, views_of, with_choices
from tests.support.browser import PHONE
from tests.support.club import Game, pbem
from tests.support.wars import NO_AIR, tournament


def positions():
    ships = ["Convoy 1A", "Eagle", "Hood", "Nelson", "Bismarck", "Lützow", "U-1"]
    met = tournament(turn=3).deploy(north_atlantic=ships)
    chase = tournament().deploy(north_sea=ships).fight(allies_also={"return": [{"ships": "hood", "to": "England"}]})
    chase.fight(allies={"withdraw": [{"ships": "Nelson"}]}, axis={"chase": [{"at": "Nelson"}]})
    stranded = tournament().deploy(south_atlantic=["Lützow"], north_atlantic=["Blücher"])
    stranded.play({"lutzow/oiler": [6]}, allies=NO_AIR, axis=NO_AIR).play()
    views = [war.view(side) for war in (met, chase) for side in ("allies", "axis")]
    return [*views, stranded.view("axis"), *views_of("war-at-sea-2e", 14, every=7)]


def test_no_clicking_makes_an_illegal_order_and_the_desk_warns_as_the_judge_does(script):
    for *_, warnings, problems in monkey_orders(script, WAR_AT_SEA_2, positions(), 70):
        codes = [each.code for each in problems]
        assert sum("No port" in each for each in warnings) == codes.count("no_port")
        assert sum("neutral port" in each for each in warnings) == codes.count("costs_in_port")


def test_a_bots_orders_can_be_taken_into_the_controls_and_mean_the_same(script):
    views = positions()
    given = [WAR_AT_SEA_2.bots["captain"](view, random.Random(0)) for view in views]
    calls = [[*call, orders] for call, orders in zip(with_choices("war-at-sea", views), given, strict=True)]
    through = "(view, choices, orders) => editor.orders(editor.planFrom(orders, view, choices), view, choices)"
    for view, *pair in zip(views, given, script(through, calls, "war-at-sea"), strict=True):
        said = [" ".join(PRESENTER.read_back(view, shaped(WAR_AT_SEA_2.orders_model, each))) for each in pair]
        assert sorted(re.findall(r"\w+", said[0])) == sorted(re.findall(r"\w+", said[1]))


def play(game, seat, orders):
    game.submit(game.signed(seat, orders=orders))


def test_on_a_phone_ships_are_sent_by_tapping_them_and_a_zone_on_the_chart(new_tab):
    game = Game(scenario="war-at-sea-2e")
    tab = new_tab(PHONE).open(game.report("allies", suffix=".html"))
    tab.press("All", tab.group("North Sea"))
    chart = tab.group("Destinations")
    assert chart.bounding_box()["height"] < 0.4 * PHONE["viewport"]["height"]
    assert chart.get_by_role("button", name="Baltic").get_attribute("aria-disabled") == "true"
    tab.press("Barents Sea", chart)
    assert "from England via North Sea, 100%" in " ".join(tab.group("Barents Sea").inner_text().split())
    tab.says("to the Barents Sea by way of the North Sea, each on a speed roll: Nelson, Rodney, Hood")
    assert tab.fits_the_screen()


def test_a_report_has_its_coast_once_and_both_its_own_desk_and_the_fixed_one_draw_it(new_tab, tab):
    report = Game(scenario="war-at-sea").report("allies", suffix=".html")
    coast = re.search(r' d="(M[^"]+)"', (TEMPLATES / "war-at-sea/coast.svg").read_text())[1]
    assert report.read_text("utf-8").count(coast.splitlines()[0]) == 1
    tab.open_paper(report)
    for each in (tab, new_tab(PHONE).open(report)):
        assert each.group("Destinations").locator(".desk-land").get_attribute("d") == coast


def test_the_battle_controls_have_no_traps(new_tab):
    game = Game(scenario="war-at-sea")
    play(
        game,
        "allies",
        {
            "sail": [
                {"ships": ["battleships", "Eagle"], "to": "south-atlantic"},
                {"ships": ["Hood", "Ark Royal"], "to": "north-sea"},
            ]
        },
    )
    pbem("resolve", "game")
    play(game, "axis", {"sail": [{"ships": ["Gneisenau"], "to": "north-sea"}]})
    pbem("resolve", "game")
    tab = new_tab().open(game.report("allies", suffix=".html"))
    signed = tab.group("What you sign")

    tab.choose("Withdraw", "As I say")
    tab.choose("Ships", "Ark Royal (0-2-7/3)")
    tab.says("Ark Royal, when your odds are below 40%")
    assert "every other ship fights to the end" in signed.inner_text().lower()
    tab.choose("Other ships withdraw", "By doctrine: at odds below 30%")
    tab.says("No withdrawal line covers Hood.")
    tab.press("Remove withdrawal 1")
    assert "fight to the end" not in signed.inner_text()

    tab.choose("Carriers strike", "All battleships")
    tab.says("carrier aircraft strike the battleships")
    tab.press("Add a return")
    tab.choose("Ships", "Eagle, South Atlantic")
    tab.says("Eagle will go where doctrine chooses, since no port is named")
    tab.choose("Go to, in order", "Brazil")
    tab.says("Eagle will go to Brazil")


def test_ask_me_again_stands_after_a_pause(script):
    view = tournament().deploy(barents=["Hood", "Bismarck"]).fight(allies={"rounds": 2, "pause_after_air": True}).view()
    begun = "(view, choices) => editor.orders(editor.begin(view, choices), view, choices)"
    [orders] = script(begun, with_choices("war-at-sea", [view]), "war-at-sea")
    assert orders == {"zones": [{"zone": "barents", "withdraw": [], "rounds": 2}]}


def test_the_desk_knows_a_place_by_each_name_that_the_judge_takes(script):
    view = positions()[0]
    places = {"the USA": "usa", "USA": "usa", "North Sea": "north-sea", "the north sea": "north-sea"}
    assert script("placeId", [[name, view] for name in places], "war-at-sea") == list(places.values())


def test_the_desk_words_the_usa_and_a_class_that_is_not_on_offer_as_it_does_the_rest(script):
    view = positions()[0]
    returning = '(view) => warGlossary(view)["return[]"]({ ships: "Hood", to: "usa" })'
    assert script(returning, [[view]], "war-at-sea") == ["Hood will go to the USA"]
    offered = [["cruisers", "All cruisers"]]
    assert script("withClassesOf", [[["carriers", "cruisers"], offered]], "war-at-sea") == [
        [*offered, ["carriers", "All carriers"]]
    ]


def test_the_fixed_desk_has_a_sentence_for_every_event_and_ship(script):
    views = [*positions(), *views_of("war-at-sea", 40), *views_of("war-at-sea-2e", 40)]
    tell = "(view) => [view.events.map((each) => editor.news(each, view) ?? each.code), editor.forces(view).flat()]"
    told = script(tell, [[view] for view in views], "war-at-sea")
    sentences = {sentence for events, _ in told for sentence in events}
    assert len({event["code"] for view in views for event in view["events"]}) >= 15
    assert [each for each in sentences if not each.endswith(".")] == []
    assert not re.search(r"undefined|null|false|\w-sea", " ".join([*sentences, *(w for _, each in told for w in each)]))


def test_the_fixed_desks_headlines_agree_with_the_reports_on_sinkings_meetings_points_and_control(script):
    views = [*positions(), *views_of("war-at-sea", 40), *views_of("war-at-sea-2e", 40)]
    views += [*views_of("war-at-sea-2e", 20, fog="off"), *views_of("war-at-sea", 20, version=1)]
    kinds, met = r"have met|has paused|Allies scored| took |now holds", set()
    told = script("(view) => editor.headlines(view)", [[view] for view in views], "war-at-sea")
    for view, lines in zip(views, told, strict=True):
        expected = [line for line in PRESENTER.headlines(PRESENTER.describe(view)) if re.search(kinds, line)]
        assert [line for line in lines if not line.startswith("You ")] == expected
        tolls = {line[4:8]: set(re.split(", | and ", line[9:-1])) for line in lines if line.startswith("You ")}
        sunk = {name for event in view["events"] if event["code"] == "sunk" for name in event["ships"]}
        ours = {ship["name"] for ship in view["ships"] if ship["side"] == view["side"]}
        assert (tolls.get("lost", set()), tolls.get("sank", set())) == (sunk & ours, sunk - ours)
        met |= set(re.findall(kinds, " ".join(expected)))
    assert met == set(kinds.split("|"))


def test_the_fixed_desk_tells_a_battle_in_words(tab):
    game = Game(scenario="war-at-sea")
    for seat, ship in (("allies", "Hood"), ("axis", "Scharnhorst")):
        play(game, seat, {"sail": [{"ships": [ship], "to": "north-sea"}]})
        pbem("resolve", game.folder)
    tab.open_paper(game.report("axis", suffix=".html"))
    tab.says("The fleets have met in the North Sea.")
    game.play_turn("idle")
    tab.open_paper(game.report("axis", suffix=".html"))
    tab.says("Battle in the North Sea. Allies: ")
    tab.says("In game turn 1 the Allies scored ")
