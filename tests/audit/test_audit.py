"""The audit of an export: each rule of the log and of the reveal, and that no value in it is free to change."""

import json
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest

from pbem.judge.store import Store
from pbem.protocol.documents import digest, sign
from tests.support.checks import places, signed_again, verdict_on, with_one_change
from tests.support.club import Game, key_in, pbem

KEEP_THE_PEACE = {  # so that no fall of the dice ends the game early
    "peru": {"ships": [{"ship": "Huáscar", "moves": [{"port": 2}], "fire": [{"weapons": ["120m"]}]}]},
    "chile": {"ships": [{"ship": ship, "fire": []} for ship in ("Cochrane", "Blanco Encalada")]},
}
OTHER = "5" * 64
GENESIS, TURN_0, CLOSE_1, TURN_1, CLOSE_2, TURN_2, CLOSE_3, TURN_3, REVEAL = range(9)


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Three turns of Angamos, in the last of which Chile is silent."""
    with chdir(tmp_path_factory.mktemp("record")):
        game = Game()
        for _ in range(2):
            game.submit(*(game.signed(seat, orders=KEEP_THE_PEACE[seat]) for seat in game.seats))
            pbem("resolve", "game")
        game.submit(game.signed("peru", press=[{"to": ["chile"], "text": "Strike your colours"}]))
        pbem("resolve", "game", "--force")
        return SimpleNamespace(lines=game.export("--full"), gm=key_in("game/gm.key"))


def failure_after(record, index, **changes):
    lines = deepcopy(record.lines)
    lines[index] |= changes
    return verdict_on(signed_again(lines, record.gm)).failure


def test_an_honest_game_passes_in_full_and_the_verdict_says_who_missed_a_turn(record):
    verdict = verdict_on(record.lines)
    assert (verdict.failure, verdict.check, verdict.turn) == (None, "full audit", 3)
    assert "that the scenario is the shipped angamos" in verdict.checked
    assert verdict.notes == ["chile sent no orders for turn 3"]


def test_the_log_alone_passes_the_public_audit_which_says_what_it_could_not_check(record):
    verdict = verdict_on(record.lines[:REVEAL])
    assert (verdict.failure, verdict.check) == (None, "public audit")
    assert "sealed dice" in verdict.unchecked[0]


def test_a_finished_game_with_no_reveal_is_reported_as_such(game):
    game.submit(game.signed("peru", resign=True))
    pbem("resolve", "game", "--force")
    assert "no reveal" in verdict_on(game.export()[:4]).notes[-1]


def test_unknown_fields_in_what_the_gm_signed_are_ignored(record):
    assert failure_after(record, TURN_3, weather="fair") is None


@pytest.mark.parametrize(
    ("index", "changes", "cause"),
    [
        (TURN_3, {"open_seed": OTHER}, "open seed is not the one"),
        (TURN_3, {"time": 5}, "time is earlier"),
        (TURN_3, {"turn": 4}, "turn 3 is due"),
        (TURN_3, {"kind": "mutiny"}, "'mutiny' is unknown"),
        (TURN_3, {"views": {"peru": OTHER}}, "one view for each seat"),
        (TURN_3, {"awaiting": ["peru", "chile"]}, "sorted list"),
        (TURN_3, {"beacon": "ab"}, "without a beacon"),
        (TURN_3, {"awaiting": [], "outcome": {"winners": ["bolivia"], "reason": "losses"}}, "not a side"),
        (TURN_3, {"awaiting": ["peru"]}, "awaited should be chile, peru"),
        (TURN_3, {"awaiting": [], "outcome": {"winners": ["peru"], "reason": "losses"}}, "outcome is not"),
        (TURN_3, {"views": {"peru": OTHER, "chile": OTHER}}, "view or press sent to chile, peru"),
        (CLOSE_3, {"orders": {"peru": None}}, "exactly the seats"),
        (CLOSE_3, {"beacon_round": 7}, "without a beacon"),
    ],
)
def test_a_false_entry_is_named_with_its_turn_and_cause(record, index, changes, cause):
    failure = failure_after(record, index, **changes)
    assert cause in failure.cause
    assert (failure.entry, failure.turn) == (index, 3)


def test_orders_forged_for_a_silent_seat_fail_the_public_audit(record):
    forged = sign({"format": "pbem-orders/1"}, record.gm)
    orders = record.lines[CLOSE_3]["orders"] | {"chile": {"digest": digest(forged), "signature": forged["signature"]}}
    assert "chile did not sign" in failure_after(record, CLOSE_3, orders=orders).cause


def test_orders_used_again_in_another_turn_fail_the_public_audit(record):
    assert "used before" in failure_after(record, CLOSE_3, orders=record.lines[CLOSE_2]["orders"]).cause


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ([GENESIS, TURN_0, CLOSE_1, CLOSE_1], "closed twice"),
        ([GENESIS, TURN_0, TURN_1], "without being closed"),
        ([GENESIS, TURN_0, CLOSE_2, TURN_2], "turn 1 is due"),
        ([GENESIS, TURN_0, GENESIS], "second genesis"),
        ([TURN_0, CLOSE_1], "does not begin"),
        ([GENESIS], "stops before turn 0"),
    ],
)
def test_entries_out_of_place_fail_even_when_signed_again(record, order, cause):
    lines = [record.lines[index] | {"time": 0} for index in order]
    assert cause in verdict_on(signed_again(lines, record.gm)).failure.cause


def test_nothing_follows_an_outcome(record):
    lines = deepcopy(record.lines[:REVEAL])
    lines[TURN_2] |= {"awaiting": [], "outcome": {"winners": [], "reason": "time"}}
    assert "after the end" in verdict_on(signed_again(lines, record.gm)).failure.cause


def test_entries_removed_or_spliced_from_another_history_fail(record):
    assert "missing or out of order" in verdict_on(record.lines[:CLOSE_1] + record.lines[CLOSE_2:]).failure.cause
    fork = signed_again([*record.lines[:TURN_1], record.lines[TURN_1] | {"weather": "fair"}], record.gm)
    assert "different histories" in verdict_on(fork + record.lines[CLOSE_2:]).failure.cause


def test_a_reveal_that_does_not_fit_the_log_fails(record):
    scenario = record.lines[REVEAL]["scenario"] | {"visibility": 1}
    assert "sealed seed is not the one" in failure_after(record, REVEAL, sealed_seed=OTHER).cause
    assert "scenario is not the one" in failure_after(record, REVEAL, scenario=scenario).cause
    assert "last turn is 3" in verdict_on([*record.lines[:REVEAL], record.lines[REVEAL] | {"turn": 2}]).failure.cause


def test_an_order_file_left_out_or_added_fails(record):
    failure = verdict_on(record.lines[:-1]).failure
    assert ("lacks the order file of peru" in failure.cause, failure.turn) == (True, 3)
    assert "goes on after" in verdict_on([*record.lines, record.lines[-1]]).failure.cause


def test_a_change_to_any_one_value_in_a_full_export_fails(record):
    paths = list(places(record.lines))
    assert len(paths) > 400
    assert [path for path in paths if verdict_on(with_one_change(record.lines, path)).failure is None] == []


@pytest.mark.parametrize(
    "change", [{"turn": 2}, {"head": OTHER}, {"orders": {"ships": [{"ship": "Huáscar", "moves": [{"port": 9}]}]}}]
)
def test_a_judge_that_lets_a_faulty_file_through_fails_the_full_audit(game, monkeypatch, change):
    with monkeypatch.context() as patch:
        patch.setattr("pbem.judge.intake.vet", lambda *_: [])
        patch.setattr("pbem.judge.store.Store.accept", accept_for_turn_1)
        game.submit(game.signed("peru", **change))
    pbem("resolve", "game", "--force")
    assert verdict_on(game.export()).failure is None
    assert "that he had to refuse" in verdict_on(game.export("--full")).failure.cause


def accept_for_turn_1(store, orders_digest, document, accept=Store.accept):
    accept(store, orders_digest, document | {"turn": 1})


def test_an_edited_scenario_plays_and_passes_but_is_not_taken_for_the_shipped_one():
    Path("mine.toml").write_text(pbem("scenarios", "angamos").stdout.replace("points = 6", "points = 9"), "utf-8")
    game = Game(scenario="mine.toml", seats=["peru", "chile"])
    game.play_turn()
    verdict = verdict_on(game.export("--full"))
    assert (verdict.failure, "DIFFERS from the shipped" in verdict.notes[0]) == (None, True)


def test_the_command_reads_an_export_as_windows_saves_it_and_fails_if_any_file_fails(record):
    Path("good.jsonl").write_text("".join(json.dumps(line) + "\r\n\r\n" for line in record.lines), "utf-16")
    Path("bad.jsonl").write_text("".join(json.dumps(line) + "\n" for line in record.lines)[:-40])
    Path("empty.jsonl").touch()
    pbem("audit", "good.jsonl")
    out = pbem("audit", "bad.jsonl", "empty.jsonl", "good.jsonl", status=1).stdout
    assert all(
        line in out
        for line in ("bad.jsonl: FAILED at entry 6, turn 3, line 14", "the file is empty", "good.jsonl: PASSED")
    )


def test_a_line_past_the_limit_is_refused_by_its_limit():
    Path("long.jsonl").write_bytes(b" " * (16 * 2**20 + 1))
    assert "16 MiB" in pbem("audit", "long.jsonl", status=1).stdout


def test_a_file_that_cannot_be_opened_is_an_error_and_no_verdict_and_the_others_are_audited():
    Game()
    pbem("export", "game", "-o", "game.jsonl")
    alone = pbem("audit", "absent.jsonl", "--html", status=1)
    assert (alone.stdout, alone.stderr) == ("", "pbem: absent.jsonl: No such file or directory\n")
    assert not Path("audit.html").exists()
    among = pbem("audit", "absent.jsonl", "game", "game.jsonl", status=1)
    assert (among.stdout.startswith("game.jsonl: PASSED"), "FAILED" in among.stdout) == (True, False)
    assert ("absent.jsonl: No such file" in among.stderr, "game: this is a folder" in among.stderr) == (True, True)
    assert json.loads(pbem("audit", "absent.jsonl", "--json", status=1).stdout)["passed"] is False
