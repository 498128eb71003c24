"""Which order files are accepted, which are refused, and what stands."""

from pathlib import Path

import pytest

from pbem.protocol.documents import digest, verify
from pbem.protocol.keys import PublicKey
from tests.support.club import Game, pbem, read_json, write_json

TURN_TO_PORT = {"ships": [{"ship": "Huáscar", "moves": [{"port": 2}]}]}
ILLEGAL = {"ships": [{"ship": "Huáscar", "moves": [{"speed": 20}]}]}


def used_for(game, seat):
    """The digest of the orders that the next turn is played with."""
    pbem("resolve", game.folder, "--force")
    named = game.export()[-2]["orders"][seat]
    return named and named["digest"]


def test_a_receipt_is_signed_and_names_the_orders_and_the_head(game):
    file = game.signed("peru", revision=77)
    [receipt] = game.submit(file)
    log = game.export()
    verify(receipt, PublicKey.parse(log[0]["gm_key"]))
    assert {key: value for key, value in receipt.items() if key not in ("signature", "received")} == {
        "format": "pbem-receipt/1",
        "game": digest(log[0]),
        "turn": 1,
        "seat": "peru",
        "head": digest(log[-1]),
        "revision": 77,
        "orders_digest": digest(read_json(file)),
        "accepted": True,
        "problems": [],
    }


def test_forged_orders_get_an_error_and_no_receipt_and_nothing_from_the_view(game):
    pbem("keygen", "stranger")
    result = pbem("submit", "game", game.signed("peru", key="stranger", orders=ILLEGAL), "--json", status=1)
    assert (result.stdout, game.status["received"]) == ("", [])
    assert "peru did not sign these orders" in result.stderr
    assert "knots" not in result.stderr


def test_one_seat_cannot_sign_for_another(game):
    result = pbem("submit", "game", game.signed("peru", key="chile"), "--json", status=1)
    assert (result.stdout, "the key of the seat chile" in result.stderr) == ("", True)


def test_one_seat_cannot_order_anothers_ships(game):
    assert game.refused(game.signed("chile", orders=TURN_TO_PORT)) == ["unknown_ship"]


@pytest.mark.parametrize("change", [{"orders": TURN_TO_PORT}, {"revision": 9}, {"nonce": "0" * 32}, {"resign": True}])
def test_altered_orders_are_reported_as_that(game, change):
    altered = write_json("altered.json", read_json(game.signed("peru")) | change)
    assert "changed after signing. Sign the orders again" in pbem("submit", "game", altered, status=1).stderr


def test_an_unsigned_draft_and_an_unknown_seat_are_explained(game):
    assert "pbem sign" in pbem("submit", "game", write_json("d.json", game.draft("peru")), status=1).stderr
    assert "no seat 'bolivia'" in pbem("submit", "game", game.signed("peru", seat="bolivia"), status=1).stderr


def test_orders_for_another_game_are_refused_whether_or_not_the_key_is_the_same(game):
    other = Game(folder="other").signed("peru")
    assert game.refused(other) == ["wrong_game"]
    lissa = Game(scenario="lissa", folder="lissa").signed("italy")
    assert "for another game" in pbem("submit", "game", lissa, status=1).stderr


def test_last_turns_orders_cannot_be_replayed_nor_next_turns_sent_early(game):
    used, unsent = game.signed("peru"), game.signed("chile")
    game.submit(used)
    pbem("resolve", "game", "--force")
    assert game.refused(used) == game.refused(unsent) == ["stale_turn"]
    assert game.refused(game.signed("peru", turn=3)) == ["early_turn"]
    assert game.status["received"] == []


def test_orders_that_cite_a_head_not_in_the_log_are_refused_and_the_gm_is_alerted(game):
    result = pbem("submit", "game", game.signed("peru", head="f" * 64, turn=5), status=1)
    assert "no log entry ffff" in result.stderr
    assert all(
        "old backup" in each.stderr for each in (result, pbem("status", "game"), pbem("resolve", "game", status=1))
    )


def test_only_an_awaited_seat_gives_orders():
    game = Game("--option", "pace=tabletop")
    assert "awaits peru" in pbem("template", game.report("chile"), status=1).stderr
    assert game.refused(game.signed("peru", key="chile", seat="chile", orders={})) == ["not_awaited"]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"orders": ILLEGAL}, "over_max_speed"),
        ({"orders": {"shps": []}}, "unknown_field"),
        ({"orders": []}, "wrong_type"),
        ({"pres": []}, "unknown_field"),
        ({"nonce": "short"}, "wrong_pattern"),
        ({"revision": "9"}, "wrong_type"),
        ({"turn": True}, "wrong_type"),
        ({"press": [{"to": ["bolivia"], "text": "Hello"}]}, "unknown_seat"),
        ({"press": [{"to": ["chile"], "text": "x" * 10_001}] * 2}, "too_much_press"),
    ],
)
def test_a_faulty_file_is_refused_as_check_foretold_and_accepted_orders_stand(game, change, code):
    good = game.signed("peru", orders=TURN_TO_PORT)
    game.submit(good)
    bad = game.signed("peru", **change)
    offline = pbem("check", bad, "--report", game.report("peru"), status=1).stdout
    assert offline.splitlines()[1:] == pbem("submit", "game", bad, status=1).stderr.splitlines()[1:]
    assert game.refused(bad) == [code]
    assert used_for(game, "peru") == digest(read_json(good))


def test_a_warning_does_not_refuse(game):
    [receipt] = game.submit(game.signed("peru", orders={"ships": [{"ship": "Huáscar", "steer": {"go_to": [0, 999]}}]}))
    assert receipt["accepted"]
    assert receipt["problems"] == [
        {
            "code": "goal_off_map",
            "severity": "warning",
            "path": "orders.ships[0].steer.go_to",
            "args": {"ship": "Huáscar"},
        }
    ]


def test_the_highest_revision_counts_whatever_the_order_of_arrival(game):
    first, second, third = (game.signed("peru") for _ in range(3))
    game.submit(first, third)
    assert game.refused(second) == game.refused(first) == ["older_revision"]
    assert game.refused(game.signed("peru", revision=3)) == ["revision_reused"]
    assert used_for(game, "peru") == digest(read_json(third))


def test_the_same_file_again_gets_the_same_receipt(game, monkeypatch):
    good, bad = game.signed("peru"), game.signed("chile", orders=ILLEGAL)
    receipts = game.submit(good, bad, status=1)
    monkeypatch.setattr("time.time", lambda: 4_000_000_000)
    assert game.submit(good, bad, status=1) == receipts


def test_a_bad_file_stops_no_other(game):
    Path("junk.json").write_text("{")
    result = pbem("submit", "game", "junk.json", "absent.json", game.signed("peru"), status=1)
    assert ("junk.json: refused" in result.stderr, "absent.json: refused" in result.stderr) == (True, True)
    assert game.status["received"] == ["peru"]


def test_a_file_past_the_limit_is_refused_by_its_limit(game):
    big = game.signed("peru", orders={"ships": [{"ship": "x" * 270_000}]})
    assert "256 KiB" in pbem("submit", "game", big, status=1).stderr
    assert "256 KiB" in pbem("sign", big, "--key", "peru", status=1).stderr
