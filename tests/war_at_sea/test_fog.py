"""What each side learns; and that changing anything else changes nothing that it gets."""

import random
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.protocol.canon import canon
from pbem.protocol.dice import TurnDice
from pbem.reports.pages import Pages
from pbem.rules.war_at_sea.board import ENEMY
from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA
from pbem.rules.war_at_sea.state import GONE
from tests.support.playouts import EDITIONS, keys_for, playout, referee_for
from tests.support.reports import report_of
from tests.support.wars import War, go, second_edition


def known(war, seat):
    return {each["name"]: (each["place"], each["damage"], each["game_turn"]) for each in war.view(seat)["contacts"]}


def test_before_moving_the_axis_learns_how_many_of_each_type_are_in_each_zone_and_no_names():
    war = War().sail(go(["Hood", "Nelson", "Kent"], "north-sea"))
    assert war.view("axis")["reconnaissance"] == [
        {"zone": "north-sea", "kind": "battleship", "ships": 2},
        {"zone": "north-sea", "kind": "cruiser", "ships": 1},
    ]
    assert war.view("axis") == War().sail(go(["Barham", "Rodney", "Exeter"], "north-sea")).view("axis")


def test_in_the_battle_turn_a_seat_sees_by_name_only_the_enemy_in_zones_where_it_has_ships():
    war = (
        War()
        .sail(go("Hood", "north-sea"), go("Kent", "north-atlantic"))
        .sail(go("U-1", "north-sea"), go("Lützow", "baltic"))
    )
    assert (known(war, "allies"), known(war, "axis")) == ({"U-1": ("north-sea", 0, 1)}, {"Hood": ("north-sea", 0, 1)})


def test_land_based_air_learns_only_the_ships_that_it_attacks():
    war = War().deploy().fight(allies_also={"land_air": [{"place": "italy", "at": ["cruisers"]}]})
    assert list(known(war, "allies")) == ["Fiume", "Gorizia", "Pola"]


def test_repairs_are_hidden_and_the_last_known_place_and_damage_keep_their_date():
    war = War().deploy(barents=["Hood", "Scharnhorst"]).fight({"hood/at/scharnhorst/attack": [6, 5], "damage": [4]})
    assert war["Scharnhorst"].damage == 0
    assert known(war.quiet_turn(), "allies") == {"Scharnhorst": ("barents", 4, 1)}


def test_speed_rolls_and_the_entry_of_us_ships_are_sealed_from_the_enemy():
    def axis_view(die):
        war = second_edition(turn=3).quiet_turn({"texas": [die]})
        return war.view("axis")

    assert axis_view(6) == axis_view(1)
    war = second_edition().play().sail(go("Lützow", "north-atlantic", "barents"))
    assert (len(war.seen("speed_roll", "axis")), war.view("allies")["events"]) == (1, [])


def test_with_the_fog_off_every_ship_and_every_die_is_open():
    war = second_edition(fog="off").sail(go("Hood", "barents", "north-sea"))
    assert war.dice.rolled == {"move/hood/speed": ("open", 1)}
    assert war.view("axis")["ships"] == war.view("allies")["ships"]
    assert war.view("axis")["events"] == war.view("allies")["events"]


VERSIONS = [(edition, version) for version in (2, 1) for edition in EDITIONS]


@cache
def tables(edition, seed):
    return list(playout(referee_for(*edition), "random", seed))


def with_other_secrets(state, side, chance):
    """Enemy ships out of sight are moved, mended and damaged, in any way that reconnaissance could not tell."""
    state = state.copy()
    board, enemy = state.board, ENEMY[side]
    watched = {ship.place for ship in state.fleet(side) if ship.place in board.zones and state.phase == "battle"}
    hidden = [ship for ship in state.fleet(enemy) if ship.place not in watched]
    dark_bases = list(board.bases)
    for ship in hidden:
        ship.damage, ship.home = chance.randint(0, ship.unit["defence"]), chance.choice(dark_bases)
        ship.was_disabled = state.board.version > 1 and chance.random() < 0.5
        ship.deployment, ship.sailed = [chance.choice(list(board.zones))], chance.random() < 0.5
        if side == "axis":  # reconnaissance counts types, so only ships of a type change places
            other = chance.choice([each for each in hidden if each.kind == ship.kind])
            ship.place, other.place = other.place, ship.place
        else:
            ship.place = chance.choice([place for place in (*board.zones, *dark_bases) if place not in watched])
    if side == "axis":
        state.ships = [
            ship
            for ship in state.ships
            if not (ship.unit["nation"] == "usa" and ship.side == enemy and ship.place in board.bases)
        ]
    state.contacts[enemy] = {}
    state.battle_orders = state.battle_orders | ({enemy: {"repair": ["cruisers"]}} if state.paused else {})
    return state


def probes_for(state, side):
    """Orders that name every counter, and every place, wherever a name can go."""
    names, places = [*state.board.units, "Nonesuch"], [*state.board.zones, *state.board.bases]
    return [
        {"sail": [go(names, place) for place in places[:6]]},
        {
            "zones": [
                {"zone": zone, "air": names, "fire": [{"ships": names, "at": names}]} for zone in state.board.zones
            ]
        },
        {
            "land_air": [{"place": place, "at": names} for place in places],
            "return": [{"ships": names, "to": places[6:9]}],
            "repair": names,
        },
    ]


def all_that_a_seat_gets(referee, state, events, side):
    """That the admiral's orders follow from the view and the seed is in `test_bots.py`."""
    rules = referee.ruleset
    view = rules.view(state, events, side)
    pages = Pages(report_of(referee, side, view))
    styles = ("captain", "random") if side in rules.awaiting(state) else ()
    bots = [rules.bots[style](view, random.Random(1)) for style in styles]
    answers = [rules.check(view, rules.orders_model.model_validate(orders)) for orders in probes_for(state, side)]
    return canon(view), pages.html_file, pages.text, bots, WAR_AT_SEA.default_orders(view), answers


situations = (
    st.sampled_from(VERSIONS),
    st.integers(0, 2),
    st.sampled_from(["allies", "axis"]),
    st.randoms(use_true_random=True),
)


@settings(max_examples=80)
@given(*situations)
def test_changing_hidden_facts_changes_nothing_that_a_seat_gets(edition, seed, side, chance):
    referee, table = referee_for(*edition), chance.choice(tables(edition, seed)[:-1])
    events = [(side, event) for event in table.views[side]["events"]]
    other = with_other_secrets(table.state, side, chance)
    assert WAR_AT_SEA.view(other, [], ENEMY[side]) != WAR_AT_SEA.view(table.state, [], ENEMY[side])
    assert all_that_a_seat_gets(referee, other, events, side) == all_that_a_seat_gets(
        referee, table.state, events, side
    )


@settings(max_examples=60)
@given(*situations)
def test_where_the_enemy_returns_and_what_it_repairs_leave_no_trace_in_a_battle_turn(edition, seed, side, chance):
    table = chance.choice(
        [each for each in tables(edition, seed) if each.state.phase == "battle" and not each.state.paused]
    )
    enemy, views = ENEMY[side], []
    for _ in range(2):
        upkeep = {
            key: value
            for key, value in WAR_AT_SEA.bots["random"](table.views[enemy], chance).items()
            if key in ("return", "repair")
        }
        upkeep["return"] = [
            line for line in upkeep["return"] if not line["ships"][0].startswith("Convoy")
        ]  # they score
        files = {enemy: {"orders": upkeep}, side: {"orders": {"land_air": []}}}
        views.append(referee_for(*edition).play(table, files, TurnDice(*keys_for(0, 0))).views[side])
    assert views[0] == views[1]


def test_a_seat_has_contacts_only_with_ships_that_it_has_met_or_attacked_and_sees_no_sealed_die_of_the_enemys():
    for edition in VERSIONS:
        met = {"allies": set(), "axis": set()}
        for table in tables(edition, 0):
            for side, view in table.views.items():
                here = {ship.place for ship in table.state.fleet(side) if ship.place in table.state.board.zones}
                met[side] |= {
                    ship.name
                    for ship in table.state.ships
                    if ship.place in here and ship.status not in GONE and view["phase"] == "battle"
                }
                met[side] |= {event["target"] for event in view["events"] if event["code"] == "shot"}
                assert {each["name"] for each in view["contacts"]} <= met[side]
                assert all(
                    event["side"] == side
                    for event in view["events"]
                    if any(roll["stream"] == "sealed" for roll in event.get("rolls", ()))
                )
