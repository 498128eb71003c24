"""Change what a seat cannot see, and it gets the same view, reports and checker answers."""

import random
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pbem.protocol.canon import canon
from pbem.protocol.dice import TurnDice
from pbem.reports.pages import Pages
from pbem.rules.ironclads import sight
from pbem.rules.ironclads.orders import Steer
from pbem.rules.ironclads.ruleset import IRONCLADS
from pbem.rules.ironclads.ship import Hits, roster
from pbem.rules.ironclads.signals import strike_off
from tests.support.battles import point_blank, rule
from tests.support.playouts import BATTLES, keys_for, playout, referee_for
from tests.support.reports import report_of

pytestmark = rule("A6")


@cache
def tables(battle, style, seed):
    return list(playout(referee_for(*battle), style, seed, turns=8))


def seen_from(state, side, point):
    return any(sight.can_see(state.setting, ship.at, point) for ship in state.fleet(side) if ship.on_map)


def somewhere_unseen(state, side, chance):
    edges = state.setting.chart.data
    for _ in range(50):
        point = chance.randint(edges["west"], edges["east"]), chance.randint(edges["south"], edges["north"])
        if not seen_from(state, side, point):
            return point
    return None


def with_other_secrets(state, side, chance):
    """The same position as far as the side can tell, and otherwise as different as can be."""
    state = state.copy()
    enemy = state.setting.enemy_of[side]
    for ship in state.fleet(enemy):
        hull = [cell for cell in ship.card.blueprint.parts if cell[0] > 1]
        on_top = {cell for cell in ship.damaged if cell[0] == 1}
        ship.damaged = frozenset(on_top | set(chance.sample(hull, chance.randint(0, 2))))
        ship.ammunition = {code: chance.randint(1, 50) for code in ship.ammunition}
        ship.max_speed = ship.ordered_speed = chance.randint(0, 30)
        ship.particulars = ship.particulars | {"speed": 30, "turn": chance.randint(1, 8)}
        ship.steer, ship.fire, ship.ram = Steer(course=chance.randint(0, 31)), (), ("nearest",)
        ship.circling, ship.moved = chance.randint(-4, 4), (chance.randint(0, 9), 1)
        ship.hits, ship.arrives = (Hits("Stranger", "305", chance.randint(1, 9), 1),), chance.randint(1, 20)
        contact = state.contacts[side].get(ship.name)
        if ship.on_map and not (contact and contact.in_sight) and (point := somewhere_unseen(state, side, chance)):
            ship.at, ship.heading, ship.speed = point, chance.randint(0, 31), chance.randint(0, 9)
            if contact is None:
                ship.name = ship.id = f"renamed-{ship.id}"
    if point := somewhere_unseen(state, side, chance):
        state.ships.insert(0, replace(state.fleet(enemy)[0], name="Stranger", id="stranger", at=point, status="afloat"))
    theirs = state.fleet(enemy)
    chance.shuffle(theirs)
    state.ships = theirs + state.fleet(side)
    state.contacts[enemy], state.divisions[enemy] = {}, []
    return state


def all_that_a_seat_gets(referee, state, events, seat, probes):
    """That the admiral's orders follow from the view alone is in `test_fleet_bots.py`."""
    rules = referee.ruleset
    view = rules.view(state, events, seat)
    pages = Pages(report_of(referee, seat, view))
    bots = [rules.bots[style](view, random.Random(1)) for style in ("captain", "random")]
    answers = [rules.check(view, rules.orders_model.model_validate(orders)) for orders in probes]
    return canon(view), pages.html_file, pages.text, bots, rules.default_orders(view), answers


def probes_for(state, seat):
    """Orders that name every ship in the battle, seen or not, in every place that takes a name."""
    own = next(ship.name for ship in state.ships if ship.seat == seat)
    names = [ship.name for ship in state.ships] + ["Stranger", "Nonesuch"]
    return [
        {
            "ships": [
                {"ship": own, "fire": [{"at": [name]}], "ram": [name], "steer": {aim: name}, "moves": [{}]},
                {"ship": name},
            ]
        }
        for name in names
        for aim in ("close", "follow")
    ]


@settings(max_examples=60)
@given(
    st.sampled_from(BATTLES),
    st.sampled_from(["captain", "random"]),
    st.integers(0, 7),
    st.randoms(use_true_random=True),
)
def test_changing_hidden_facts_changes_nothing_that_a_seat_gets(battle, style, turn, chance):
    referee = referee_for(*battle)
    running = [table for table in tables(battle, style, chance.randint(0, 1)) if table.outcome is None]
    table = running[min(turn, len(running) - 1)]
    seat = chance.choice(sorted(referee.side_of))
    side = referee.side_of[seat]
    events = [(side, event) for event in table.views[seat]["events"]]
    other = with_other_secrets(table.state, side, chance)
    enemy_seat = other.fleet(other.setting.enemy_of[side])[0].seat
    assert IRONCLADS.view(other, [], enemy_seat) != IRONCLADS.view(table.state, [], enemy_seat)
    assume(IRONCLADS.outcome(other) is None)  # the end of the battle is public
    probes = probes_for(table.state, seat)
    expected = all_that_a_seat_gets(referee, table.state, events, seat, probes)
    assert all_that_a_seat_gets(referee, other, events, seat, probes) == expected


@settings(max_examples=25)
@given(st.sampled_from([1, 2]), st.randoms(use_true_random=True))
def test_whatever_unseen_ships_are_ordered_to_do_the_turn_looks_the_same(version, chance):
    """The fleets at Tsushima start out of sight. Here the hidden facts change before the turn is played."""
    referee = referee_for("tsushima", version)
    table = referee.set_up()
    heaving_to = {"ships": [{"ship": ship.name, "steer": {"course": 16}} for ship in table.state.fleet("russia")]}
    quiet = referee.play(table, {"russia": {"orders": heaving_to}}, TurnDice(*keys_for(0, 1)))
    state = table.state.copy()
    for ship in state.fleet("japan"):
        ship.at = (chance.randint(-30_000, 90_000), chance.randint(115_000, 125_000))
    state.ships.remove(gone := chance.choice(state.fleet("japan")))
    strike_off([gone.name], roster(state.ships), state.divisions["japan"])
    table = replace(table, state=state, views=table.views | {"japan": IRONCLADS.view(state, [], "japan")})
    files = {
        "russia": {"orders": heaving_to},
        "japan": {"orders": referee.ruleset.bots["random"](table.views["japan"], chance)},
    }
    busy = referee.play(table, files, TurnDice(*keys_for(chance.random(), 1)))
    assert (busy.views["russia"], busy.awaiting) == (quiet.views["russia"], quiet.awaiting)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("battle", BATTLES, ids=str)
def test_a_view_shows_an_enemy_only_where_a_friendly_ship_can_see_her_and_no_sealed_die_of_hers(battle, seed):
    referee = referee_for(*battle)
    for table in tables(battle, "captain", seed):
        for seat, side in referee.side_of.items():
            view, ours = table.views[seat], {ship.name for ship in table.state.fleet(side)}
            enemies = table.state.fleet(table.state.setting.enemy_of[side])
            assert {each["name"]: tuple(each["at"]) for each in view["contacts"] if each["in_sight"]} == {
                ship.name: ship.at for ship in enemies if ship.on_map and seen_from(table.state, side, ship.at)
            }
            for event in view["events"]:
                if event["ship"] not in ours:
                    assert event["code"] not in ("note", "hit", "slowed", "disabled", "detonation", "out_of_ammunition")
                    assert event.get("cell", [1])[0] == 1
                    assert all(roll["stream"] == "open" for roll in event.get("rolls", ()))


@given(st.lists(st.integers(1, 6), min_size=3, max_size=3))
def test_wherever_a_hit_lands_the_firer_cannot_tell_unless_deck_1_changes(dice):
    no_turrets = {"card": {"decks": [".. ff ff m. .s ..", *["hh hh he ee hh hh"] * 2]}}
    battle, dud = point_blank(changes=no_turrets), point_blank(changes=no_turrets)
    harmless_on_deck = 6 if dice[0] in (1, 4) else 1
    battle.shell(*dice, damage=harmless_on_deck)
    dud.shell(2, 1, 1, damage=6)
    assert battle.view() == dud.view()
