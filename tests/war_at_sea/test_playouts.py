"""Whole games, and what must hold after every turn of them."""

import json
import os
import random
from collections import Counter
from copy import deepcopy

import pytest

from pbem.errors import errors_in
from pbem.protocol.canon import canon
from pbem.protocol.dice import OpenDice, TurnDice
from pbem.referee.turn import Referee
from pbem.rules.war_at_sea.order_of_events import check_events
from pbem.rules.war_at_sea.switches import Switches, Switches2
from tests.support.club import ROOT, Game, pbem
from tests.support.playouts import EDITIONS, bot_files, keys_for, last, playout, referee_for
from tests.support.wars import RULES, edition_file, scenario

GAMES, BATCH = int(os.environ.get("PBEM_RANDOM_WARS", "100")), 50
CAPACITY = {
    "england": 8,
    "malta": 2,
    "russia": 1,
    "leningrad": 1,
    "germany": 8,
    "france": 4,
    "italy": 4,
    "usa": 8,
    "brazil": 0,
}
ALLIED_BASES, AXIS_BASES = ("england", "malta", "russia", "leningrad"), ("germany", "france", "italy")


def within_her_limits(ship, second_edition):
    """From the rules as written, not from the scenario's data."""
    nation, place = ship.unit["nation"], ship.place
    if place in (AXIS_BASES if ship.side == "allies" else ALLIED_BASES):
        return False
    if nation == "soviet":
        return place in ("leningrad", "baltic")
    if nation == "italy" and ship.kind == "battleship":
        return place in ("italy", "mediterranean")
    if ship.kind == "convoy":
        return place not in ("baltic", "mediterranean", "leningrad", "malta", "brazil")
    if second_edition and nation == "usa":
        return place in ("usa", "england", "north-atlantic")
    return not (second_edition and nation == "britain" and place in ("baltic", "leningrad"))


def check_the_books(before, after, second_edition, version):
    tournament = second_edition and version == 2
    was, state = {ship.name: ship for ship in before.state.ships}, after.state
    names = [ship.name for ship in state.ships]
    assert len(set(names)) == len(names)
    assert was.keys() <= set(names)
    events = [event for side, view in after.views.items() for event in view["events"] if event.get("side") == side]
    change, repaired = Counter(), Counter()
    for event in events:
        if event["code"] == "shot":
            change[event["target"]] += event["damage"]
        elif event["code"] == "repaired":
            change[event["ship"]] -= event["points"]
            repaired[event["base"]] += event["points"]
    assert all(points <= CAPACITY[base] for base, points in repaired.items())
    new_turn = state.game_turn > before.state.game_turn
    for ship in state.ships:
        old = was.get(ship.name)
        assert ship.damage == (old.damage if old else 0) + change[ship.name]
        assert ship.status == "sunk" or 0 <= ship.damage <= ship.unit["defence"]
        assert within_her_limits(ship, second_edition), (ship.name, ship.place)
        if old and old.status in ("sunk", "delivered", "lost"):
            assert (ship.status, ship.place) == (old.status, old.place)
        elif new_turn and ship.status not in ("sunk", "delivered", "lost"):
            assert ship.status == "ready"
            waits = second_edition and (ship.kind, ship.place) == ("convoy", "north-atlantic")
            oiled = any(it["code"] == "oiler_roll" and it["ship"] == ship.name and it["passed"] for it in events)
            assert ship.place in CAPACITY or waits or (tournament and oiled and ship.place.endswith("atlantic"))
            assert tournament or not (old and old.home == ship.place == "brazil")
            if tournament and old and old.side == "axis" and old.on_surface and old.place.endswith("atlantic"):
                assert ship.place in (old.place, "france", "brazil") or (
                    (old.place, ship.place) == ("north-atlantic", "germany") and was_disabled(old, events)
                )
            assert not (second_edition and ship.place == "france" and state.game_turn >= 7)
            assert ship.place != "usa" or ship.side == state.usa or (state.usa is None and ship.kind == "convoy")
    assert sum(not ship.on_surface for ship in state.fleet("axis")) <= 7
    if tournament:
        assert abs(state.score["allies"] - state.score["axis"]) <= 10
        struck = [event["target"] for event in events if event["code"] == "shot" and event["step"] == "air"]
        assert len(struck) == len(set(struck))


def was_disabled(ship, events):
    return ship.was_disabled or any(each.get("target") == ship.name and each["disabled"] for each in events)


@pytest.mark.parametrize(("version", "first"), [(1, 0), *((2, first) for first in range(0, GAMES, BATCH))])
@pytest.mark.parametrize("edition", EDITIONS)
def test_in_random_games_nothing_stalls_and_every_ship_is_accounted_for_and_within_her_limits(edition, version, first):
    for seed in range(first, first + BATCH):
        tables = playout(referee_for(edition, version), "random", seed, turns=100)
        before = next(tables)
        for after in tables:
            check_the_books(before, after, edition.endswith("2e"), version)
            before = after
        assert before.outcome is not None, seed


def referees():
    """Both editions, with and without fog, the first with random sets of switches, and both with no groups."""
    yield from (referee_for(edition, fog=fog) for edition in EDITIONS for fog in ("on", "off"))
    yield from (referee_for(edition, 1) for edition in EDITIONS)
    chance = random.Random(0)
    for version, names in [(1, list(Switches.model_fields))] * 2 + [(2, list(Switches2.model_fields))] * 6:
        switches = tuple(chance.sample(names, len(names) // 2))
        yield Referee(RULES[version], scenario("war-at-sea", "on", 0, switches, version))
    for edition in EDITIONS:
        file = edition_file(edition, 2)
        file["switches"]["withdrawal_in_groups"] = False
        yield Referee(RULES[2], RULES[2].compile(file, {"fog": "on", "bid": "0"}))


@pytest.mark.parametrize(("seed", "referee"), list(enumerate(referees())), ids=lambda value: getattr(value, "real", ""))
def test_every_turn_of_a_game_keeps_the_rulesets_promises(seed, referee):
    chance, rules, before = random.Random(0), referee.ruleset, {}
    for turn, table in enumerate(playout(referee, {"allies": "random", "axis": ("captain", "random")[seed % 2]}, seed)):
        saved, views = json.loads(canon(referee.save(table))), json.loads(canon(table.views))
        assert views == table.views
        for seat, view in views.items():
            assert rules.check_rolls(view, TurnDice(*keys_for(seed, turn))) == []
            assert check_events(view, before.get(seat)) == []
            bots = [bot for style, bot in rules.bots.items() if style != "admiral" or (turn + seed) % 5 == 0]
            for bot in bots if seat in table.awaiting else ():
                assert errors_in(rules.check(view, rules.orders_model.model_validate(bot(view, chance)))) == []
        before = views
        if table.outcome is None:
            files = bot_files(referee, table, "random", chance)
            live = referee.play(table, files, TurnDice(*keys_for(9, 9)))
            assert (
                referee.play(referee.load(saved, views, table.press), files, TurnDice(*keys_for(9, 9))).views
                == live.views
            )
            assert (referee.save(table), table.views) == (saved, views)


@pytest.mark.parametrize(
    ("code", "fact"),
    [("shot", "disabled"), ("shot", "damage"), ("shot", "round"), ("speed_roll", "passed"), ("usa", "joined")],
)
def test_check_rolls_finds_a_false_result(code, fact):
    views = (
        (turn, deepcopy(table.views["axis"]))
        for turn, table in enumerate(playout(referee_for("war-at-sea", 1, fog="off")))
    )
    turn, view, event = next(
        (turn, view, each) for turn, view in views for each in view["events"] if each["code"] == code
    )
    event[fact] = not event[fact] if isinstance(event[fact], bool) else event[fact] + 1
    assert any(each.path.endswith(fact) for each in RULES[1].check_rolls(view, OpenDice(keys_for(0, turn)[0])))


@pytest.mark.parametrize("captain", ["allies", "axis"])
@pytest.mark.parametrize("edition", EDITIONS)
def test_version_1s_captain_beats_the_random_bot_from_either_side(edition, captain):
    styles = {"allies": "random", "axis": "random", captain: "captain"}
    wins = [last(playout(referee_for(edition, 1), styles, seed)).outcome["winners"] for seed in range(10)]
    assert wins.count([captain]) >= 9


def test_a_game_plays_to_the_end_through_signed_files_and_passes_the_full_audit():
    """The first edition is played to its end by mail, in `test_real_mail.py`."""
    game = Game(scenario="war-at-sea-2e")
    game.play_out("random")
    pbem("export", "game", "-o", "game.jsonl")
    verdict = pbem("audit", "game.jsonl").stdout
    assert ("PASSED the full audit" in verdict, "the shipped war-at-sea-2e" in verdict) == (True, True)


def test_every_switch_has_a_test_and_is_off_in_the_first_edition_and_on_in_the_second():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests/war_at_sea").glob("*.py"))
    assert [switch for switch in Switches2.model_fields if f"def test_switch_{switch}(" not in tests] == []
    first, second = (referee_for(edition).scenario["switches"] for edition in EDITIONS)
    assert [switch for switch, on in first.items() if on] == ["withdrawal_in_groups"]
    assert second == dict.fromkeys(Switches2.model_fields, True)
