"""Whole games between bots, and what must hold after every turn of them."""

import json
import random
from copy import deepcopy

import pytest

from pbem.errors import errors_in
from pbem.protocol.canon import canon
from pbem.protocol.dice import TurnDice
from pbem.rules.ironclads.ruleset import IRONCLADS
from tests.support.playouts import BATTLES, SCENARIOS, bot_files, keys_for, last, playout, referee_for

VARIANTS = [{}, {"fog": "off", "torpedoes": "section"}, {"pace": "tabletop"}]
MIXED = {
    "peru": "random",
    "austria": "captain",
    "russia": "random",
    "china": "random",
    "chile": "captain",
    "italy": "random",
    "japan": "captain",
}


@pytest.mark.parametrize(
    ("name", "version", "options"),
    [
        *((name, 1, {}) for name in SCENARIOS if name != "tsushima"),
        *((name, 1, options) for name in SCENARIOS[:2] for options in VARIANTS[1:]),
        ("tsushima-squadrons", 1, VARIANTS[2]),
        *((name, 2, {}) for name, version in BATTLES if version == 2 and name != "tsushima"),
        *(("lissa", 2, options) for options in (*VARIANTS[1:], {"literal": "on"})),
        ("tsushima-squadrons", 2, VARIANTS[2]),
    ],
    ids=str,
)
def test_every_turn_of_a_game_keeps_the_rulesets_promises(name, version, options):
    """`tsushima-squadrons` is `tsushima` with more seats, so it stands for both."""
    referee, chance = referee_for(name, version, **options), random.Random(0)
    rules = referee.ruleset
    for turn, table in enumerate(playout(referee, MIXED, seed=3, turns=60)):
        bots = [bot for style, bot in rules.bots.items() if turn % (8 if style == "admiral" else 2) == 1]
        saved = json.loads(canon(rules.save(table.state)))
        loaded = rules.load(referee.scenario, saved)
        for seat, view in table.views.items():
            assert json.loads(canon(view)) == view
            assert rules.view(loaded, [], seat) == view | {"events": []}
            assert rules.check_rolls(view, TurnDice(*keys_for(3, turn))) == []
            for orders in (rules.default_orders(view), *(bot(view, chance) for bot in bots)):
                assert errors_in(rules.check(view, rules.orders_model.model_validate(orders))) == []
        for ship in table.state.ships:
            assert table.state.setting.chart.hazard_at(ship.at) is None
            assert min(ship.speed, ship.max_speed, *ship.ammunition.values()) >= 0


@pytest.mark.parametrize(("name", "version"), [("lissa", 1), ("tsushima", 1), ("lissa", 2), ("yalu", 2)])
def test_a_saved_game_plays_on_as_the_live_one_does_and_playing_changes_no_argument(name, version):
    referee = referee_for(name, version)
    for table in playout(referee, turns=5):
        files = bot_files(referee, table, "random", random.Random(1))
        saved, views = referee.save(table), deepcopy(table.views)
        loaded = referee.load(json.loads(canon(saved)), json.loads(canon(views)), table.press)
        live = referee.play(table, files, TurnDice(*keys_for(9, 9)))
        assert referee.play(loaded, files, TurnDice(*keys_for(9, 9))).views == live.views
        assert (referee.save(table), table.views) == (saved, views)


def test_silence_and_empty_orders_are_the_same():
    referee = referee_for("lissa")
    table = last(playout(referee, turns=4))
    empty = {seat: {"orders": {}} for seat in table.awaiting}
    assert (
        referee.play(table, {}, TurnDice(*keys_for(0, 5))).views
        == referee.play(table, empty, TurnDice(*keys_for(0, 5))).views
    )


@pytest.mark.parametrize(("name", "version"), BATTLES)
def test_silent_fleets_neither_ground_nor_withdraw_unless_they_are_shot(name, version):
    ships = last(playout(referee_for(name, version), None)).state.ships
    safe = ("afloat",) if version == 1 else ("afloat", "escaped", "due")
    assert [ship.name for ship in ships if ship.status not in safe and not ship.damaged] == []


@pytest.mark.parametrize(("version", "more"), [(1, ""), (2, " formation distance turn via keep_away torpedo")])
def test_the_random_bot_gives_every_kind_of_order(version, more):
    referee = referee_for("lissa", version)
    text = "".join(
        json.dumps(bot_files(referee, table, "random", random.Random(turn)))
        for turn, table in enumerate(playout(referee, "random"))
    )
    fields = "speed port starboard steady circle course go_to follow close range at weapons mounts within ram" + more
    assert [field for field in fields.split() if f'"{field}"' not in text] == []


@pytest.mark.parametrize(
    ("code", "lie"),
    [
        ("fire", lambda event: event["rolls"][0]["dice"].__setitem__(0, event["rolls"][0]["dice"][0] % 6 + 1)),
        ("fire", lambda event: event["rolls"][0].update(label="round/1/lucky")),
        ("fire", lambda event: event.update(hits=event["hits"] + 1)),
        ("fire", lambda event: event.update(need=event["need"] - 1)),
        ("ram", lambda event: event.update(pierced=not event["pierced"])),
        ("hit", lambda event: event.update(cell=[9, 9])),
    ],
)
def test_check_rolls_finds_a_false_die_label_or_result(code, lie):
    for turn, table in enumerate(playout(referee_for("lissa", 1, fog="off"))):
        view = deepcopy(table.views["italy"])
        if event := next((each for each in view["events"] if each["code"] == code), None):
            lie(event)
            assert [each.code for each in IRONCLADS.check_rolls(view, TurnDice(*keys_for(0, turn)))] == ["false_roll"]
            return
    pytest.fail(f"the game had no {code}")
