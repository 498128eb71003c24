"""What the desk says that a fleet will do must be what the judge does with the same orders."""

import re

import pytest

from pbem.protocol.dice import NoDice
from pbem.reading.shapes import shaped
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.fire_plan import lines_of
from pbem.rules.ironclads.fleet_orders import FleetOrders
from pbem.rules.ironclads.formation import muster
from pbem.rules.ironclads.gunnery import salvoes
from pbem.rules.ironclads.reckoning import Reckoning
from pbem.rules.ironclads.ruleset import IRONCLADS_2
from pbem.rules.ironclads.sheets import division_sheet, ship_sheet
from pbem.rules.ironclads.signals import take_orders
from pbem.rules.ironclads.view import Picture
from tests.desk.positions import cramped_waters, monkey_orders, referee_of, views_of, with_choices
from tests.support.battles import FleetBattle, blue, box, division_of, line_of, red
from tests.support.playouts import playout

STANDING, SHAPE = ("steer", "fire", "ram"), ("ships", "formation", "distance", "turn")
FORESEEN = """(view, choices, sets) => sets.map((typed) => {
  const orders = understood(typed, view, choices), standing = foreseen(orders, view, choices);
  return {
    ships: Object.fromEntries(standing.ships),
    divisions: standing.divisions,
    acting: actingOrder(orders, standing, choices),
    roles: Object.fromEntries([...standing.intents].map(([name, { role }]) => [name, role])),
    rewritten: editor.orders(editor.planFrom(typed, view, choices), view, choices),
  };
})"""


def line_with_a_cripple():
    battle = division_of("ABCD", *line_of("XYZ", make=red, at=(8, 1)), shoals=[box("the Bar", -20, 20, 8, 20)])
    battle["B"].max_speed = 6
    return battle


def parts(sheet, names):
    return {name: sheet[name] for name in names}


def standing_after(view, orders):
    picture, typed = Picture(view), shaped(FleetOrders, orders)
    take_orders(typed, picture.roster, picture.divisions, picture.switches)
    roles = dict.fromkeys((ship.name for ship in picture.command), "alone")
    for division in picture.divisions:
        line, lame = muster(picture.bridge(), division)
        for ship in line + lame if line else ():
            if ship.name in roles:
                roles[ship.name] = "leads" if ship is line[0] else "keeps station" if ship in line else "hauls out"
    return {
        "ships": {ship.name: parts(ship_sheet(ship)["orders"], STANDING) for ship in picture.fleet},
        "divisions": {each.ships[0]: parts(division_sheet(each), SHAPE + STANDING) for each in picture.divisions},
        "acting": [name for name in Reckoning(view, typed).steps if name in roles],
        "roles": roles,
    }


def test_whatever_is_clicked_is_legal_and_is_read_back_as_the_judge_takes_it(script):
    views = [next(cramped_waters(FleetBattle)).view(), line_with_a_cripple().view()]
    views += [views_of("tsushima", 2)[-2], views_of("tsushima-squadrons", 1)[-1]]
    clicked = monkey_orders(script, IRONCLADS_2, views, 150, guarded=["confirm_capsize"])
    sets = [[orders for seen, orders, *_ in clicked if seen is view][::5] for view in views]
    calls = [(*call, each) for call, each in zip(with_choices("ironclads", views), sets, strict=True)]
    roles = set()
    for view, written, told in zip(views, sets, script(FORESEEN, calls, "ironclads"), strict=True):
        for orders, desk in zip(written, told, strict=True):
            judge = standing_after(view, orders)
            assert {name: parts(each, STANDING) for name, each in desk["ships"].items()} == judge["ships"], orders
            assert {each["ships"][0]: each for each in desk["divisions"]} == judge["divisions"], orders
            assert desk["acting"] == judge["acting"], orders
            assert standing_after(view, desk["rewritten"]) == judge, orders
            if not any(each.get("moves") for each in orders.get("ships", ())):  # a written speed changes the pace
                assert desk["roles"] == judge["roles"], orders
                roles |= set(desk["roles"].values())
    assert roles == {"alone", "leads", "keeps station", "hauls out"}


@pytest.mark.parametrize(
    ("order", "code", "words"),
    [
        ({"steer": {"close": "X", "range": 6}, "ram": ["X"]}, "too_far_to_ram", "A ram needs 5 cables or less"),
        ({"steer": {"close": "X", "range": 5}, "ram": ["X"]}, None, None),
        ({"steer": {"go_to": [0, 10]}}, "goal_in_danger", "is on the Bar"),
        (
            {"steer": {"go_to": [201, 0]}},
            "goal_off_map",
            "beyond the east edge. A ship that leaves by it counts as lost",
        ),
        ({"steer": {"go_to": [0, 201]}}, None, None),
        ({"steer": {"via": [[-201, 0]]}}, "waypoint_off_map", "beyond the west edge"),
        ({"steer": {"torpedo": "X", "range": 11}}, "too_far_to_launch", "run only 10 cables"),
        ({"steer": {"close": "X", "range": 5, "keep_away": 9}}, "kept_from_closing", "overrules the order to close"),
    ],
)
def test_the_desk_warns_of_what_the_judge_warns_of(script, order, code, words):
    sides = [{"id": "blue", "name": "Blue", "escape": "north"}, {"id": "red", "name": "Red"}]
    battle = division_of("AB", red("X", (8, 0)), shoals=[box("the Bar", -5, 5, 8, 12)], file={"sides": sides})
    orders = {"divisions": [{"ships": ["A", "B"], **order}]}
    [warnings] = script(
        "(view, choices, orders) => editor.warnings(editor.planFrom(orders, view, choices), view, choices)",
        with_choices("ironclads", [battle.view()], orders),
        "ironclads",
    )
    assert {problem.code for problem in battle.checked(orders)} == ({code} if code else set())
    assert [bool(re.match(f"A and B: .*{words}", each)) for each in warnings] == ([True] if code else [])


def test_the_odds_that_are_shown_are_those_of_the_shots_that_the_fire_plan_makes(script):
    masked = FleetBattle(blue(), blue("Screen", (3, 0)), red(at=(6, 0)), red("Far", (0, 9)), red("Hidden", (-7, 0)))
    states = [each.state for each in (masked, line_with_a_cripple(), *cramped_waters(FleetBattle))]
    states += [table.state for name in ("tsushima", "lissa") for table in playout(referee_of(name), turns=4)][2::2]
    plans = [
        {"fire": [{"at": [place, "nearest"]}]}
        if place
        else {"fire": [{"weapons": ["guns"], "within": 8}, {"mounts": [1]}]}
        for place in ("nearest", "opposite", "leader", "rearmost", None)
    ] + [{"steer": {"torpedo": "nearest"}}, {"fire": []}]
    calls, expected = [], []
    for state in states:
        ship = state.ships[0]
        view = IRONCLADS_2.view(state, [], ship.seat)
        for plan in plans:
            names = [each.name for each in Picture(view).command]
            orders = {"ships": [{"ship": name, **plan} for name in names]}
            action = Action(state.copy(), NoDice())
            own, divisions = action.rosters[ship.side], action.state.divisions[ship.side]
            take_orders(shaped(FleetOrders, orders), own, divisions, Picture(view).switches)
            action.man_the_bridges()
            calls += with_choices("ironclads", [view], orders)
            expected.append(
                {
                    each.name: [
                        [mount.number, mark.ship.name, need]
                        for mount, mark, need in salvoes(
                            action, each, lines_of(action.bridges[ship.side], each, each.fire)
                        )
                    ]
                    for each in own.values()
                    if each.name in names
                }
            )
    shown = script(
        """(view, choices, orders) => {
          const table = tableOf(editor.planFrom(orders, view, choices), view, choices);
          return table.fleet.map((each) => [each.ship, salvoesOf(each.intent.fire, each, table)]);
        }""",
        calls,
        "ironclads",
    )
    for fleet, judge in zip(shown, expected, strict=True):
        desk = {ship["name"]: [[s["mount"]["number"], s["target"], s["need"]] for s in fired] for ship, fired in fleet}
        assert desk == judge
    fired = [(ship, each) for fleet in shown for ship, its in fleet for each in its]
    assert all(each["shots"] <= each["mount"]["barrels"] * each["mount"]["shots"] for _, each in fired)
    chances = {(ship["aim_halved"], each["percent"]) for ship, each in fired if each["need"] == 5}
    assert chances == {(False, 33), (True, 17)}
