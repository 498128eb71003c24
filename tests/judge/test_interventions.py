"""`replace`, `rewind`, `end` and `consent`."""

from pathlib import Path

import pytest

from tests.support.checks import HONEST, Brawl, caught
from tests.support.club import pbem, read_json, write_json
from tests.support.reuse import copy_of

REPLACE = ("replace", "game", "--player=italy=new.pub", "--reason=Lost <b>laptop</b>")


@pytest.fixture
def game():
    pbem("keygen", "new")
    return copy_of("brawl", Brawl)


def top_of_reports(game):
    pages = [game.report(seat, suffix=".html").read_text("utf-8").split("<main>")[0] for seat in game.seats]
    return pages + [" ".join(game.report(seat, suffix=".txt").read_text("utf-8").split())[:700] for seat in game.seats]


def test_a_file_that_was_changed_after_the_new_key_signed_it_is_not_blamed_on_the_key(game):
    pbem(*REPLACE)
    changed = write_json("changed.json", read_json(game.signed("italy", key="new")) | {"wait": True})
    said = pbem("submit", "game", changed, status=1).stderr
    assert ("changed after signing" in said, "new key" in said) == (True, False)


def test_a_replaced_players_orders_are_void_the_old_key_is_refused_and_revisions_start_afresh(game):
    game.send("italy", revision=900)
    game.send("austria")
    pbem(*REPLACE)
    assert game.status["received"] == ["austria"]
    assert "given a new key in log entry 2" in pbem("submit", "game", game.signed("italy"), status=1).stderr
    pbem("check", game.signed("italy", key="new"), "--report", game.report("italy"))
    game.send("italy", key="new", revision=1)
    game.resolve()
    assert game.checks(seat="italy") == HONEST


def test_a_replacement_is_at_the_top_of_every_seats_report_issued_again_and_of_later_ones(game):
    pbem(*REPLACE, "--gm-holds")
    for _ in range(3):
        assert all("which he holds himself, WITHOUT the old key" in top for top in top_of_reports(game))
        assert "<b>laptop" not in top_of_reports(game)[0]
        game.resolve()
    assert [entry["kind"] for entry in read_json(game.report("italy"))["log"]] == ["genesis", "seat", "close", "turn"]


def test_a_file_voided_and_sent_again_gets_a_new_receipt_that_binds(game):
    file = game.signed("italy")
    [first] = game.submit(file)
    pbem(*REPLACE)
    pbem("replace", "game", "--player=italy=italy.pub", "--reason=Found it")
    [second] = game.submit(file)
    assert (second["accepted"], second["head"] != first["head"]) == (True, True)


def test_a_rotation_needs_the_old_keys_consent_to_that_very_key_and_only_once(game):
    pbem("keygen", "other")
    assert (
        "key that now holds italy"
        in pbem("consent", game.report("italy"), "--key=new", "--new-key=new.pub", status=1).stderr
    )
    pbem("consent", game.report("italy"), "--key=italy", "--new-key=new.pub", "-o", "yes.json")
    wrong = pbem("replace", "game", "--player=italy=other.pub", "--reason=x", "--consent=yes.json", status=1)
    assert "not that of italy to this new key" in wrong.stderr
    assert "with the old key's consent" in pbem(*REPLACE, "--consent=yes.json").stdout
    pbem("replace", "game", "--player=italy=italy.pub", "--reason=Back again")
    assert "since the seat last changed hands" in pbem(*REPLACE, "--consent=yes.json", status=1).stderr


def test_a_rewind_uses_up_a_turn_and_restores_the_state_with_no_events_or_press(game):
    game.send("italy", press=[{"to": ["austria"], "text": "Hello"}])
    game.resolve()
    game.resolve()
    pending = game.signed("austria")
    game.submit(pending)
    pbem("consent", game.report("italy"), "--key=italy", "--rewind-to=1", "-o", "yes.json")
    pbem("rewind", "game", "--to=1", "--reason=Mail was down", "--consent=yes.json")
    then, now = (read_json(game.report("austria", turn)) for turn in (1, 3))
    assert (now["view"], now["press"]) == (then["view"] | {"events": []}, [])
    assert (game.status["turn"], game.status["received"], game.refused(pending)) == (3, [], ["stale_turn"])
    assert all("after turn 1" in top and "WITHOUT the consent of austria." in top for top in top_of_reports(game))
    game.resolve()
    assert game.checks() == HONEST


def test_a_consent_to_rewind_lapses_once_another_turn_has_been_rolled(game):
    game.resolve()
    pbem("consent", game.report("italy"), "--key=italy", "--rewind-to=0", "-o", "yes.json")
    game.resolve()
    assert (
        "not given on the report of the last turn"
        in pbem("rewind", "game", "--to=0", "--reason=x", "--consent=yes.json", status=1).stderr
    )


def test_the_end_is_shown_as_declared_and_nothing_follows_it(game):
    late = game.signed("italy")
    pbem("end", "game", "--reason=Club closed", "--winner=austria")
    assert game.status["outcome"] == {"winners": ["austria"], "reason": "declared"}
    assert all(
        "Victory to Austria, as declared by the GM. His reason: Club closed" in top for top in top_of_reports(game)
    )
    assert (game.refused(late), game.export()[-1]["format"]) == (["game_over"], "pbem-reveal/1")
    for command in (
        REPLACE,
        ("end", "game", "--reason=x"),
        ("resolve", "game", "--force"),
        ("template", game.report("italy")),
    ):
        assert "game is over" in pbem(*command, status=1).stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("replace", "game", "--player=france=new.pub", "--reason=x"), "its seats are"),
        (("replace", "game", "--player=italy=italy.pub", "--reason=x"), "already has this key"),
        (("replace", "game", "--player=italy=new.pub", "--reason= "), "a reason must be"),
        (("rewind", "game", "--to=0", "--reason=x"), "must go to an earlier one"),
        (("rewind", "game", "--to=0", "--reason=x", "--consent=game/reports/0000/italy.json"), "not a consent"),
        (("end", "game", "--reason=x", "--winner=france"), "its sides are"),
    ],
)
def test_a_mistaken_intervention_is_explained_and_changes_nothing(game, command, cause):
    game.send("italy")
    assert cause in pbem(*command, status=1).stderr
    assert (len(game.export()), game.status["received"]) == (2, ["italy"])


def test_the_audit_follows_a_seat_that_is_invited_anew_and_joined(game):
    game.resolve()
    key = Path("new.pub").read_text().strip()

    def entries(*kinds):
        fields = {
            "seat": {"seat": "italy", "key": None, "gm_holds": False, "reason": "x", "consent": None},
            "join": {"seat": "italy", "key": key},
            "close": {"turn": 2, "orders": {"austria": None, "italy": None}, "beacon_round": None},
        }
        return lambda lines: [
            *lines[:4],
            *({"format": "pbem-log/1", "time": lines[3]["time"], "kind": kind} | fields[kind] for kind in kinds),
            *lines[4:],
        ]

    assert game.checks(entries("seat", "join", "close")) == HONEST
    assert caught(game.checks(entries("seat", "close")), public="a seat has no key", full="a seat has no key")
    assert caught(game.checks(entries("join")), public="already has one", full="already has one")
    assert caught(game.checks(entries("close", "seat")), public="may follow a close", full="may follow a close")
