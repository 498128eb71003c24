"""The HTML page and its text twin."""

import json
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from pbem.protocol.finding import only_document
from pbem.referee.turn import Referee
from pbem.reports.labels import LETTER_WIDTH, Box, Labeller
from pbem.reports.pages import Pages
from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.battles import SLOOP, Battle, blue, box, mount, point_blank, red
from tests.support.playouts import SCENARIOS, playout, referee_for
from tests.support.reports import Parsed, report_of

MARKS = ("fresh", "burst", "damaged", "cross", "slash")


def report_on(battle, seat="blue", **more):
    return report_of(Referee(IRONCLADS, battle.scenario), seat, battle.view(seat), **more)


def part(report, start, end):
    page = Pages(report).html
    return page[(first := page.index(start)) : page.index(end, first)]


def prose(report):
    return " ".join(Pages(report).text.split())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in SCENARIOS),
        *((name, options) for name in SCENARIOS[::3] for options in ({"fog": "off"}, {"pace": "tabletop"})),
    ],
    ids=str,
)
def test_every_report_of_a_game_is_whole_self_contained_and_in_words(name, options):
    referee = referee_for(name, **options)
    seat = sorted(referee.side_of)[0]
    for table in playout(referee, seed=1, turns=12):
        report = report_of(referee, seat, table.views[seat], table.outcome)
        pages = Pages(report)
        parsed = Parsed(page := pages.html)
        assert only_document(page.encode()) == report.document
        view = table.views[seat]
        assert {"Chart of the action", "The whole map"} <= {each.get("aria-label") for each in parsed.having("chart")}
        assert len(parsed.having("film")) == bool(view["events"])
        assert len(parsed.having("side-view")) == len({each["name"] for each in view["ships"] + view["contacts"]})
        ids = [attrs["id"] for _, attrs in parsed.tags if "id" in attrs]
        links = {attrs.get("for") or attrs.get("href", "")[1:] for tag, attrs in parsed.tags if tag != "link"}
        assert len(ids) == len(set(ids))
        assert links - {""} <= set(ids)
        assert all(re.match("#|data:", attrs.get("href") or attrs.get("src") or "#") for _, attrs in parsed.tags)
        # A code that has no words would show as `code (round: 1, ...)`.
        assert not re.search(r"\((round|ship|code|n): |None", parsed.text + pages.text)


def test_the_story_tells_each_side_what_it_saw():
    battle = point_blank()
    battle.shell(deck=3, section=6, compartment=2, pierce=1)
    shot = "Blue lies stopped. 1 shot at Red, 4 cables off: 1 hit."
    harm = "1 hull compartment wrecked. ! Red has lost her steering, and will slow to a stop."
    assert f"{shot} YOUR SHIPS" in prose(report_on(battle))
    assert f"{shot} {harm}" in prose(report_on(battle, "red"))


def test_a_blueprint_shows_fresh_and_old_damage_and_a_silenced_turret():
    battle = point_blank()
    battle.shell(deck=1, section=2, compartment=1, pierce=6, damage=None)
    battle.shell(deck=2, section=1, compartment=2)
    battle.shell(deck=3, section=3, compartment=2)
    report = report_on(battle, "red")
    card = Parsed(part(report, "<article", "</article>"))
    # Each mark starts at the corner of its compartment, and those are 20 units square.
    marks = {kind: [re.findall(r"M(\d+) (\d+)", each["d"]) for each in card.having(kind)] for kind in MARKS}
    fresh, old, silenced = [[("100", "40")]], [[("20", "20")]], [[("40", "0")]]
    assert marks == {"fresh": fresh, "burst": fresh, "damaged": old, "cross": old, "slash": silenced}
    assert "  1   .. !T Sf m. .s ..\n  2   h# HH HH hh hh hh\n  3 ~ hh hh h# ee hh hH\n" in Pages(report).text


def test_each_die_stands_beside_what_it_needed():
    battle = point_blank()
    battle.shell(deck=1, section=2, compartment=1, pierce=2, damage=4, detonation=3)
    rows = part(report_on(battle, "red"), "<summary>7 dice", "<thead>").split("<tr>")[1:]
    assert [Parsed(row.replace("<td>", "|")).text for row in rows] == [
        "test gun at Red (≥3): #1 6",
        "|1 2 1|turret 1/3|2 (≤3)|4 (≤4)|wrecked",
        "||magazine 1/3||3 (<3)|held",
    ]


def test_a_halved_aim_shows_its_second_dice():
    battle = point_blank()
    battle.wreck("Blue", (1, 5))
    battle.move(dice={"hit": [5], "confirm": [3]})
    assert "test gun at Red (≥3, then ≥4): #1 5 then 3" in Parsed(Pages(report_on(battle)).html).text


@pytest.mark.parametrize(("name", "fog"), [("lissa", "on"), ("tsushima", "off")])
def test_every_die_of_the_view_is_on_the_page(name, fog):
    referee = referee_for(name, fog=fog)
    seat = sorted(referee.side_of)[0]
    tables = list(playout(referee, seed=2))
    view = max((table.views[seat] for table in tables), key=lambda view: len(view["events"]))
    rolled = [die for event in view["events"] for roll in event.get("rolls", ()) for die in roll["dice"]]
    shown = []
    for row in re.findall(
        "<tr>(.*?)(?=<tr>|</table>)", part(report_of(referee, seat, view), 'class="rounds"', "</section>")
    ):
        cells = [Parsed(cell).text for cell in row.split("<td>")]
        dice = cells[0].partition("):")[2] if len(cells) == 1 else " ".join([cells[1], *cells[3:5]])
        shown += map(int, re.findall(r"\d", re.sub(r"#\d+|\(.*?\)", "", dice)))
    assert rolled
    assert sorted(shown) == sorted(rolled)


def test_the_chart_has_land_shoals_tracks_lost_contacts_and_the_limit_of_sight():
    battle = Battle(
        blue(speed=6),
        red(at=(69, 0), heading=8, speed=12),
        land=[box("Isle", 9, 15, 9, 15)],
        shoals=[box("Bar", 20, 25, 9, 15)],
        pace="mail",
    )
    report = report_on(battle.play())
    for title in ("Chart of the action", "The whole map"):
        chart = Parsed(part(report, f'aria-label="{title}"', "</svg>"))
        kinds = ("land", "shoal", "track", "lost", "limit", "rose", "scale")
        assert [len(chart.having(kind)) for kind in kinds] == [1] * len(kinds)
        assert len(chart.having("track")[0]["d"].split()) == 2 * 4  # where she began, and three moves
    assert "Red? turn 1" in Parsed(Pages(report).html).text


def test_a_card_shows_the_log_the_circle_the_arcs_and_the_roll_to_hit():
    mounts = [mount(side="starboard", arc=(4, 12), barrels=2), mount(column=4, arc=(0, 8))]
    battle = Battle(blue(speed=9), red(at=(-7, 2)), card={"mounts": mounts})
    battle.order(moves=[{"port": 2, "circle": True}], fire=[])
    battle.wreck("Blue", (1, 4))
    [card] = Pages(report_on(battle))._page.own
    assert (card.log.speed, card.log.slowest, card.log.fastest, card.log.built) == (7, 7, 7, 12)  # CRS-6
    assert (card.dial.circling, card.dial.degrees) == (-2, -22.5)
    assert (card.arcs.counts, card.arcs.enemy, card.out_of_action) == ((0, 2, 0, 0), -67.5, "2")
    assert [(each.working, each.barrels, each.need) for each in card.batteries] == [(2, 3, 5)]


@pytest.mark.parametrize(
    ("fog", "seat", "verdict", "lead"),
    [
        ("on", "blue", "You are ahead, as far as you can see.", "The enemy's Red is sunk by the guns of Blue."),
        ("on", "red", "You are behind, as far as you can see.", "Your Red is sunk by the guns of Blue."),
        ("off", "blue", "You are ahead.", "The enemy's Red is sunk by the guns of Blue."),
    ],
)
def test_a_report_leads_with_a_sinking_and_says_who_is_winning(fog, seat, verdict, lead):
    battle = Battle(blue(), red(at=(4, 0)), red("Other"), fog=fog)
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    pages = Pages(report_on(battle, seat))
    assert pages.headlines[0] == lead
    assert verdict in pages.text.splitlines()
    assert verdict in Parsed(pages.html).text


def test_a_ship_sighted_in_the_turn_is_not_in_the_playback_before_that():
    battle = Battle(blue(), red(at=(76, 0), heading=24, speed=12), pace="mail").play()
    spells = Pages(report_on(battle))._page.playback.spells
    # Blue makes move 1 alone; Red is sighted after move 2, and watched in her own move 4, which follows Blue's third.
    assert [(each.first, each.last) for each in spells if each.marker.name == "Red"] == [(2, 3), (4, 4)]


def test_a_standing_order_that_names_a_wreck_is_pointed_out():
    battle = Battle(blue(), red(at=(4, 0)), red("Other"))
    battle.order(fire=[{"at": ["red"]}])
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.shell(deck=3, section=1, compartment=1)
    assert "Red is out of the battle (sunk), but the orders of Blue name her." in prose(report_on(battle))


def test_the_last_report_gives_the_result_and_asks_for_no_orders():
    text = Parsed(Pages(report_on(Battle(), outcome={"winners": ["red"], "reason": "time"})).html).text
    assert "You have lost. Victory to Red side at the time limit" in text
    assert "pbem template" not in text


def test_markup_in_names_and_press_stays_text():
    trap = '"></script><!--<img src=x onerror=y>'
    seats = [{"id": side, "side": side, "name": trap} for side in ("blue", "red")]
    battle = Battle(
        blue(trap, card=trap),
        red(f"{trap}2", at=(4, 0), card=trap),
        land=[box(trap, -90, -5, -50, 50)],
        gun={"name": trap},
        classes=[SLOOP | {"name": trap}],
        file={
            "title": trap,
            "about": trap,
            "seats": seats,
            "sides": [{"id": each["id"], "name": trap, "escape": "west"} for each in seats],
        },
    )
    report = report_on(battle.play(), press=[{"from": "red", "to": ["blue"], "text": f"{trap}\x1b[2J"}])
    chart = ElementTree.fromstring(Pages(report).chart())
    assert list(chart.itertext()).count('"></script><!--<img…') == 2  # both ships, cut to fit
    assert not [each for each in chart.iter() if each.tag.endswith("img") or "onerror" in each.attrib]
    page = Pages(report).html
    tags = [tag for tag, _ in Parsed(page).tags]
    assert (tags.count("script"), tags.count("img")) == (3, 0)  # report, choices, desk
    assert not re.search("<!--(?!served:)", page)
    assert not [attrs for _, attrs in Parsed(page).tags if "onerror" in attrs]
    assert only_document(page.encode()) == report.document
    assert "\x1b" not in Pages(report).text


def test_a_ruleset_without_a_presenter_gets_a_plain_report():
    view = {"events": [{"code": "<b>splash</b>"}]}
    report = report_of(
        referee_for("angamos"), "peru", view, {"winners": ["peru"], "reason": "last_afloat"}, ruleset="salvo"
    )
    parsed = Parsed(Pages(report).html)
    assert json.loads(re.search(r"\{.*\}", parsed.text, re.S)[0]) == view
    assert "last afloat" in Pages(report).text


def test_the_names_of_a_dozen_ships_in_a_heap_do_not_overlap():
    labeller = Labeller(600, 420)
    labels = [labeller.beside((300 + n, 200 + n), "Knyaz Suvorov", 18) for n in range(12)]
    boxes = [Box.around((label.x, label.y), len(label.text) * 18 * LETTER_WIDTH / 2, 9) for label in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_ships_name_keeps_off_her_track_and_a_rocks_name_off_its_outline():
    for heading, side in ((24, -1), (8, 1)):
        battle = Battle(
            blue(heading=heading, speed=9), red(at=(0, 30)), land=[box("A long name", -1, 1, 14, 16)], pace="mail"
        )
        plot = Pages(report_on(battle.play()))._page.close_up
        [(name, ship)] = [each for each in plot.names if each[1].own]
        assert (name.x - ship.at[0]) * side > 0
        ys = [int(y) for y in re.findall(r"\d+", plot.ground.land[0])[1::2]]
        assert [place.y < min(ys) - 9 for place in plot.places] == [True]


def test_until_a_ship_is_lost_the_verdict_says_who_is_hitting_more():
    battle = point_blank()
    battle.shell(deck=3, section=3, compartment=2)
    assert "to be lost. You hit more often this turn." in prose(report_on(battle))
    assert "to be lost. The enemy hit more often this turn." in prose(report_on(battle, "red"))


def test_ships_drawn_on_top_of_each_other_get_a_closer_chart():
    apart, heaped = (Battle(blue(), red(at=(gap, 0)), red("Far", at=(60, 0))) for gap in (9, 1))
    assert "The thick of it" not in Pages(report_on(apart)).html
    closer = Parsed(part(report_on(heaped), "The thick of it", "</svg>"))
    assert len(closer.having("name")) == 2
    assert "Far" not in closer.text


def test_a_fleet_too_great_to_name_says_how_many_are_unnamed():
    battle = Battle(*(blue(f"Ship {n}", at=(n % 10, n // 10)) for n in range(60)), red())
    report = report_on(battle)
    named = len(Parsed(part(report, 'aria-label="Chart of the action"', "</svg>")).having("name"))
    assert 0 < named < 61
    assert f"There is no room for the names of {61 - named} ships" in Pages(report).html


def test_a_move_opens_with_what_she_did_and_then_says_which_order_failed():
    battle = Battle(blue(speed=6), red())
    battle.wreck("Blue", (3, 12))
    battle.order(moves=[{"port": 2}], fire=[])
    told = "Blue steams N (0) at 4 knots. An order could not be carried out in full: Blue has lost her steering"
    assert told in prose(report_on(battle))


def test_both_sides_are_told_how_far_an_escape_has_to_go_and_shown_its_edge():
    sides = [{"id": "blue", "name": "Blue side", "escape": "west"}, {"id": "red", "name": "Red side"}]
    battle = Battle(blue(at=(-30, 0)), red(at=(0, 0)), file={"sides": sides})
    for seat in ("blue", "red"):
        report = report_on(battle, seat)
        assert "Blue has 170 cables to go to escape to the west." in prose(report)
        assert len(Parsed(part(report, "<details open><summary>The whole map", "</svg>")).having("way-out")) == 1
