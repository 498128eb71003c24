"""Who moves when, at both paces and with several seats a side."""

from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.battles import Battle, blue, red, rule

SEATS = {
    "seats": [
        {"id": "van", "side": "blue", "name": "Van"},
        {"id": "rear", "side": "blue", "name": "Rear"},
        {"id": "red", "side": "red", "name": "Red"},
    ]
}


def fleets(**options):
    ships = [blue(f"B{n}", at=(0, 5 * n)) for n in (1, 2, 3, 4)] + [red(f"R{n}", at=(40, 5 * n)) for n in (1, 2)]
    return Battle(*ships, **options)


def allies(**options):
    van = [blue(f"V{n}", at=(0, 5 * n), seat="van") for n in (1, 2, 3)]
    return Battle(*van, blue("Rear", at=(0, -5), seat="rear"), red(), file=SEATS, **options)


def movers(battle, round_=1):
    return [event["ship"] for event in battle.seen("move", "red") if event["round"] == round_]


@rule("A1", "A2")
def test_sides_alternate_with_spare_ships_last_for_three_rounds_and_the_same_side_always_leads():
    battle = fleets(pace="mail")
    for _ in range(2):
        battle.play()
        assert [movers(battle, round_) for round_ in (1, 2, 3, 4)] == [["B1", "R1", "B2", "R2", "B3", "B4"]] * 3 + [[]]


@rule("A2")
def test_the_scenario_names_the_side_that_leads():
    assert movers(fleets(pace="mail", file={"lead": "red"}).play())[:2] == ["R1", "B1"]


@rule("A1")
def test_ships_act_in_the_order_listed_and_the_rest_after_them():
    battle = fleets(pace="mail").play(blue=[{"ship": "B3"}, {"ship": "B1"}], red=[{"ship": "R2"}])
    assert movers(battle) == ["B3", "R2", "B1", "R1", "B2", "B4"]


@rule("A1")
def test_each_written_move_is_for_its_own_round():
    battle = Battle(blue(speed=9), red(), pace="mail")
    battle.order(moves=[{"speed": 11, "port": 2}, {"starboard": 3, "circle": True}, {}])
    assert [(event["heading"], event["speed"]) for event in battle.seen("move") if event["ship"] == "Blue"] == [
        (30, 9),
        (1, 6),
        (4, 6),
    ]


def test_allied_seats_take_turns():
    assert movers(allies(pace="mail").play()) == ["V1", "Red", "Rear", "V2", "V3"]


def test_a_seat_sees_what_its_ally_sees_but_cannot_order_her_ships():
    battle = allies(pace="mail").play()
    assert battle.view("van") | {"seat": "rear"} == battle.view("rear")
    assert [problem.code for problem in battle.problems({"ship": "Rear"}, seat="van")] == ["allied_ship"]
    assert battle.errors("V1", steer={"follow": "Rear"}) == []


@rule("A3")
def test_a_ship_sunk_before_her_move_loses_it():
    battle = Battle(blue(), blue("B2", at=(-30, 0)), red(at=(3, 0)), red("R2", at=(30, 0)), pace="mail")
    battle.wreck("Red", (3, 2), (3, 3), (3, 4))
    battle.play({"hit": [6], "deck": [3], "section": [1], "compartment": [1], "damage": [1]})
    assert movers(battle) == ["Blue", "R2", "B2"]


@rule("SEQ-1", "A1")
def test_at_the_tabletop_pace_the_sides_rotate_and_each_moves_any_one_ship_once():
    battle = fleets()
    for seat, ship in [("blue", "B3"), ("red", "R2"), ("blue", "B3")]:
        assert IRONCLADS.awaiting(battle.state) == [seat]
        battle.move(ship)
        assert [event["ship"] for event in battle.seen("move")] == [ship]


@rule("SEQ-1")
def test_at_the_tabletop_pace_a_second_move_is_refused_but_standing_orders_are_not():
    battle = fleets()
    assert battle.errors("B1", moves=[{}, {}]) == ["one_move_only"]
    assert [each.code for each in battle.problems({"ship": "B1", "moves": [{}]}, {"ship": "B2", "moves": [{}]})] == [
        "one_move_only"
    ]
    battle.play(blue=[{"ship": "B1", "fire": []}, {"ship": "B2", "moves": [{}]}])
    assert (movers(battle), battle["B1"].fire) == (["B2"], ())


def test_at_the_tabletop_pace_a_silent_seat_moves_her_ships_in_rotation():
    battle = fleets()
    order = []
    for _ in range(5):
        battle.play(blue=IRONCLADS.default_orders(battle.view())["ships"])
        order += movers(battle)
    assert order == ["B1", "B2", "B3", "B4", "B1"]


def test_at_the_tabletop_pace_allied_seats_rotate_and_one_with_no_ships_moves_an_allys():
    battle = allies()
    battle["Rear"].status = "sunk"
    assert battle.problems({"ship": "V3", "moves": [{}]}, seat="rear") == []
    turns = [(IRONCLADS.awaiting(battle.state), movers(battle.play())) for _ in range(4)]
    assert turns == [(["van"], ["V1"]), (["red"], ["Red"]), (["rear"], ["V2"]), (["red"], ["Red"])]


@rule("A1")
def test_at_the_tabletop_pace_a_turn_of_the_time_limit_is_three_moves_a_ship():
    battle = fleets(file={"turns": 2})
    outcomes = [battle.play().outcome for _ in range(2 * 3 * 6)]
    assert outcomes == [None] * 35 + [{"winners": [], "reason": "time"}]


@rule("A6")
def test_a_seat_with_no_ships_is_awaited_only_under_fog():
    for fog, awaited in (("on", ["van", "rear", "red"]), ("off", ["van", "red"])):
        battle = allies(pace="mail", fog=fog)
        battle["Rear"].status = "sunk"
        assert IRONCLADS.awaiting(battle.state) == awaited
