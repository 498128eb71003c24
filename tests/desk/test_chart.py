"""Orders given on the chart, with a finger."""

import re
from math import dist

from tests.desk.positions import with_choices
from tests.support.battles import division_of
from tests.support.browser import PHONE
from tests.support.club import Game, pbem, read_json
from tests.support.playouts import last, playout, referee_for


def divisions_of(game):
    return [each["ships"] for each in read_json(game.report("japan"))["view"]["divisions"]]


def centre_of(tab, ship):
    box = tab.desk.locator(f".desk-hull:has(title:text-is('{ship}'))").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_chart(tab, ship, east=0, north=0):
    """So many pixels from that ship."""
    tab.desk.locator(".desk-plot svg").scroll_into_view_if_needed()
    x, y = centre_of(tab, ship)
    tab.taps += 1
    tab.page.touchscreen.tap(x + east, y - north)


def in_contact():
    game = Game(scenario="tsushima")
    while not any(each["name"] == "Knyaz Suvorov" for each in read_json(game.report("japan"))["view"]["contacts"]):
        pbem("resolve", "game", "--force")
    return game


def test_a_line_a_turn_concentrated_fire_and_a_torpedo_attack_take_under_15_taps(new_tab):
    battle, destroyers = divisions_of(game := in_contact())
    tab = new_tab(PHONE).open(game.report("japan", suffix=".html"))
    tab.load_key("japan")
    tab.press("Line ahead")
    tap_chart(tab, "Mikasa", east=-70)
    tap_chart(tab, "Knyaz Suvorov")
    tab.press("All ships aim at Knyaz Suvorov")
    chart = tab.desk.locator(".desk-plot svg").bounding_box()
    assert 0 <= chart["y"] < chart["y"] + chart["height"] < PHONE["viewport"]["height"] / 2
    tap_chart(tab, "Oboro")
    tab.press("Torpedo Knyaz Suvorov")
    assert tab.taps == 6
    assert "Steer W (24)" in (told := tab.group("What your ships will do").inner_text())
    assert "Run in on Knyaz Suvorov, launch torpedoes and turn away" in told
    assert told.count("Fire everything, torpedoes too, at Knyaz Suvorov") == 1  # the line, and not the flotilla
    assert tab.fits_the_screen()
    game.submit(tab.sign())
    pbem("resolve", "game", "--force")
    line, flotilla = read_json(game.report("japan"))["view"]["divisions"]
    assert (line["ships"], line["formation"], line["steer"]["course"]) == (battle, "line-ahead", 24)
    assert (flotilla["ships"], flotilla["steer"]["torpedo"]) == (destroyers, "Knyaz Suvorov")
    assert {each["at"][0] for division in (line, flotilla) for each in division["fire"]} == {"Knyaz Suvorov"}


def test_a_tap_picks_the_nearest_ship_and_orders_to_all_leave_her_own_alone(new_tab):
    battle, destroyers = divisions_of(game := in_contact())
    tab = new_tab(PHONE).open(game.report("japan", suffix=".html"))
    for ship in reversed(battle):
        tap_chart(tab, ship)
        assert tab.group(f"Orders of {ship}").is_visible()
    tap_chart(tab, battle[-1])
    tab.press("Hold fire")
    tap_chart(tab, battle[-1], east=-70)
    tab.press("Oboro's division")
    tab.press("Rearmost")
    tab.press("Mikasa's division ✓")
    tap_chart(tab, "Mikasa", north=-50)
    tap_chart(tab, "Knyaz Suvorov")
    assert tab.desk.get_by_role("button", name="All ships aim").count() == 0
    tab.load_key("japan")
    game.submit(tab.sign())
    pbem("resolve", "game", "--force")
    view = read_json(game.report("japan"))["view"]
    orders = {ship["name"]: ship["orders"] for ship in view["ships"]}
    assert (orders[battle[-1]]["fire"], orders[battle[-1]]["steer"]["course"]) == ([], 24)
    assert [orders[name]["fire"][0]["at"][0] for name in (battle[-2], destroyers[0])] == ["Knyaz Suvorov", "rearmost"]


def test_in_a_close_action_a_label_is_by_its_own_ship_or_tied_to_her_and_close_up_is_closer(script):
    view = last(playout(referee_for("lissa"), turns=6)).views["austria"]
    function = """(view, choices) => {
        const table = tableOf(editor.begin(view, choices), view, choices);
        const [battle, close] = ["battle", "ship"].map((zoom) => frameFor({ ...table, plan: { zoom } }));
        return [pinsOf(table, battle), Math.round((10 * close.scale) / battle.scale)];
    }"""
    [(pins, tenths)] = script(function, with_choices("ironclads", [view]), "ironclads")
    hulls, labels = ([pin for pin in pins if ("label" in pin) == labelled] for labelled in (False, True))
    assert len(labels) == len(hulls) > 12
    for pin in labels:
        assert pin["leader"] or min(hulls, key=lambda hull: dist(hull["spot"], pin["spot"]))["name"] == pin["name"]
    assert tenths >= 14


def test_a_target_for_a_division_whose_ships_all_have_their_own_plans_goes_into_those(script):
    battle = division_of("ABC")
    own = {"A": [{"at": ["nearest"], "within": 9}], "B": [{"at": ["nearest"], "within": 5}], "C": []}
    battle.play(blue=[{"ship": name, "fire": plan} for name, plan in own.items()])
    function = """(view, choices) => {
        const plan = editor.begin(view, choices);
        const [before] = forecastOf({}, view, choices);
        aimAt(tableOf(plan, view, choices).unit, "leader");
        return [JSON.stringify(before), plan.ships.map((each) => each.fire)];
    }"""
    [(told, plans)] = script(function, with_choices("ironclads", [battle.view("blue")]), "ironclads")
    assert "Each ship fires by a plan of her own." in told
    assert plans == [[{"at": ["leader", "nearest"], "within": within}] for within in (9, 5)] + [[]]


def test_a_course_is_dragged_and_undone_and_the_edge_that_wins_is_marked(new_tab):
    game = Game(scenario="tsushima")
    tab = new_tab().open(game.report("russia", suffix=".html"))
    tab.says("You escape by the north edge")
    tab.desk.locator(".desk-plot svg").scroll_into_view_if_needed()
    x, y = centre_of(tab, "Oryol")
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 80, y, steps=4)
    tab.page.mouse.up()
    assert "course 8" in tab.group("What you sign").inner_text()
    tab.press("Undo")
    assert "course" not in tab.group("What you sign").inner_text()


def test_in_version_1_the_rest_follow_but_for_a_ship_with_a_course_of_her_own(new_tab):
    game = Game("--rules-version=1", scenario="tsushima")
    tab = new_tab().open(game.report("japan", suffix=".html"))
    tab.press(re.compile("^. Oboro"))
    tab.choose("She will", "Steer a course")
    tab.press("1 Mikasa")
    tab.press("The rest follow her in line")
    tab.load_key("japan")
    game.submit(file := tab.sign())
    steering = {each["ship"]: each.get("steer") for each in read_json(file)["orders"]["ships"]}
    assert list(steering.pop("Oboro")) == ["course"]
    assert list(steering.values()) == [None, *({"follow": ahead} for ahead in list(steering)[:-1])]
    assert len(steering) == 5


def test_an_attack_is_ordered_at_a_speed_that_the_line_can_keep(script):
    function = "(...speeds) => fullSpeedOf({members: speeds.map((max_speed) => ({ship: {max_speed}}))})"
    lines = [(30, 30), (26, 27), (27, 26, 12), (30, 21, 15)]  # the last would wait for its laggard at 21 knots
    assert script(function, lines, "ironclads") == [30, 26, 26, 30]


def test_a_division_is_named_for_the_ship_that_leads_it_as_in_the_report(script):
    battle = division_of("ABC").signal(steer={"course": 0, "speed": 15})
    battle["A"].max_speed = 6
    function = "(view, choices) => tableOf(editor.begin(view, choices), view, choices).unit.name"
    assert script(function, with_choices("ironclads", [battle.view("blue")]), "ironclads") == ["B's division"]
