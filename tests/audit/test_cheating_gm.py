"""A GM who cheats with his own valid key, and signs whatever he alters.

Each test says exactly which checks catch him, and so shows the weakest that does.
"""

from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from pbem.errors import error
from pbem.judge.store import Store
from pbem.protocol.dice import TurnDice
from pbem.protocol.documents import as_file, sign
from pbem.protocol.seeds import Chain
from pbem.rules.ironclads.action import Action
from tests.support.cheating import FALSE_VIEW, closing_with, doctored, resolve_with
from tests.support.checks import HONEST, Brawl, caught, verdict_of
from tests.support.club import key_in, pbem, read_json
from tests.support.reuse import copy_of

TO_PORT = {"ships": [{"ship": "Kaiser", "moves": [{"port": 3}]}]}


@pytest.fixture
def game():
    return copy_of("brawl", Brawl)


def first_salvo(table):
    return next(event for event in table.views["austria"]["events"] if event["code"] == "fire")


def test_an_honest_turn_passes_every_check(game):
    game.send("austria")
    game.resolve()
    assert game.checks() == HONEST


@pytest.mark.parametrize("stream", ["open", "sealed"])
def test_a_swapped_seed(game, stream):
    last = bytes.fromhex(read_json("game/seeds.json")[stream])
    with doctored(
        Chain, "seed", lambda real: lambda chain, turn: bytes(32) if chain.last == last else real(chain, turn)
    ):
        game.resolve()
    if stream == "open":
        cause = "open seed is not the one"
        assert caught(game.checks(), verify=cause, public=cause, full=cause)
    else:
        assert caught(game.checks(), full=FALSE_VIEW)
        revealed = game.checks(
            lambda lines: [line | {"sealed_seed": "0" * 64} if "sealed_seed" in line else line for line in lines]
        )
        assert caught(revealed, full="sealed seed is not the one")


def test_an_altered_die(game):
    def lie(table):
        dice = first_salvo(table)["rolls"][0]["dice"]
        dice[0] = dice[0] % 6 + 1

    resolve_with(game, lie)
    assert caught(game.checks(), verify="a die was altered", full=FALSE_VIEW)


def test_a_lucky_label(game):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "pbem.rules.ironclads.labels.salvo", lambda round_, firer, mount: f"round/{round_}/{firer}/try/7/{mount}"
        )
        game.resolve()
    assert caught(game.checks(), verify="not rolled under the labels that their event calls for", full=FALSE_VIEW)


def test_an_open_die_passed_off_as_sealed(game):
    resolve_with(game, lambda table: first_salvo(table)["rolls"][0].update(stream="sealed"))
    assert caught(game.checks(), verify="not rolled under the labels", full=FALSE_VIEW)


def test_a_false_result_from_true_dice(game):
    resolve_with(game, lambda table: first_salvo(table).update(hits=9))
    assert caught(game.checks(), verify=".hits does not follow from its dice", full=FALSE_VIEW)


def test_loaded_sealed_dice(game):
    with doctored(
        TurnDice,
        "roll",
        lambda real: (
            lambda dice, stream, label, count: [1] * count if stream == "sealed" else real(dice, stream, label, count)
        ),
    ):
        game.resolve()
    assert caught(game.checks(), full=FALSE_VIEW)


def test_a_forged_order(game):
    closing_with(game, {"austria": read_json(game.signed("austria", key="game/gm.key", orders=TO_PORT))})
    cause = "austria did not sign the orders"
    assert caught(game.checks(), verify=cause, public=cause, full=cause)


def test_an_order_from_another_turn_that_was_used_then(game):
    old = game.send("austria", orders=TO_PORT)
    game.resolve()
    closing_with(game, {"austria": old})
    assert caught(game.checks(), verify="used before", public="used before", full="used before")


def test_an_order_from_another_turn_that_was_never_used(game):
    superseded = game.send("austria", orders=TO_PORT)
    game.send("austria")
    game.resolve()
    closing_with(game, {"austria": superseded})
    assert caught(game.checks(), verify="of turn 1", full="stale")


def test_a_dropped_order(game):
    game.send("austria")
    closing_with(game, {"austria": None})
    assert caught(game.checks(), verify="orders were dropped", with_="orders were dropped")


def test_an_older_revision_used(game):
    older = game.send("austria", orders=TO_PORT)
    game.send("austria")
    closing_with(game, {"austria": older})
    assert caught(game.checks(), verify="an older revision was used", with_="an older revision was used")


def test_an_older_revision_used_that_the_player_has_not_kept(game):
    older = read_json(game.signed("austria", orders=TO_PORT))
    game.send("austria")
    closing_with(game, {"austria": older})
    assert caught(game.checks(), verify="orders were swapped", with_="an older revision was used")


@pytest.mark.parametrize("excuse", ["speed_change", "stale_turn", "older_revision"])
def test_a_legal_order_refused(game, excuse):
    facts = {"ship": "Kaiser", "speed": 1, "wanted": 9, "most": 2, "named": 1, "turn": 2, "revision": 1, "standing": 2}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pbem.judge.intake.vet", lambda *_: [error(excuse, **facts)])
        game.send("austria", status=1, orders=TO_PORT)
    game.resolve()
    assert caught(game.checks(), verify="legal orders were refused", with_="legal orders were refused")


def test_a_false_view_that_is_not_the_one_committed_to(game):
    game.resolve()
    report = read_json(game.report("austria"))
    report["view"]["contacts"][0]["at"] = [0, 0]
    game.keep("austria", sign(report, game.gm))
    cause = "not the one that the log commits to"
    assert caught(game.checks(), verify=cause, with_=cause)


def test_a_false_view_that_is_committed_to(game):
    resolve_with(game, lambda table: table.views["austria"]["contacts"][0].update(at=[0, 0]))
    assert caught(game.checks(), full=f"sent to austria {FALSE_VIEW}")


def test_hidden_damage_added(game):
    def lie(table):
        table.state.ships[-1].damaged |= {(2, 1), (2, 2), (2, 11), (2, 12)}  # dry hull, with no guns in it

    resolve_with(game, lie)
    game.resolve()
    assert caught(game.checks(), full=f"italy {FALSE_VIEW}")


@pytest.mark.parametrize(
    "press", [[], [{"from": "italy", "to": ["austria"], "text": "We surrender"}]], ids=["withheld", "forged"]
)
def test_false_press(game, press):
    game.send("italy", press=[{"to": ["austria"], "text": "Come and get us"}])
    resolve_with(game, lambda table: table.press.update(austria=press))
    assert caught(game.checks(), full=f"press sent to austria {FALSE_VIEW}")


def test_an_altered_scenario(game):
    def make(real):
        def scenario(store):
            altered = real(store)
            altered["weapons"][0]["damage"] = 6
            return altered

        return scenario

    with doctored(Store, "scenario", make):
        game.resolve()
        assert caught(game.checks(), full="scenario is not the one that was committed to")
    assert caught(game.checks(), full=FALSE_VIEW)


def test_a_quiet_change_of_key_that_is_not_in_the_log(game):
    pbem("keygen", "stooge")
    closing_with(game, {"italy": read_json(game.signed("italy", key="stooge"))})
    cause = "italy did not sign the orders"
    assert caught(game.checks(), verify=cause, public=cause, full=cause)


@pytest.mark.parametrize("keeps_earlier_reports", [True, False])
def test_a_quiet_change_of_key_that_is_left_out_of_the_reports(game, keeps_earlier_reports):
    pbem("keygen", "stooge")
    game.resolve()
    pbem("replace", "game", "--player=italy=stooge.pub", "--reason=None of their business")
    pbem("resolve", "game", "--force")
    if not keeps_earlier_reports:
        for file in Path("kept/austria").iterdir():
            file.unlink()
    report = read_json(game.report("austria"))
    game.keep("austria", sign(report | {"log": [entry for entry in report["log"] if entry["kind"] != "seat"]}, game.gm))
    assert caught(game.checks(), verify="such as a change of key", with_="such as a change of key")
    assert "WITHOUT the old key's consent" in verdict_of("audit", "public.jsonl")["interventions"][0]


@pytest.mark.parametrize(
    ("tamper", "cause"),
    [
        (lambda lines: lines[:2] + lines[4:], "turn 1 is due"),
        (
            lambda lines: [*lines[:2], lines[3] | {"time": lines[2]["time"]}, lines[2], *lines[4:]],
            "without being closed",
        ),
        (lambda lines: [*lines[:3], lines[2], *lines[3:]], "closed twice"),
    ],
    ids=["entries removed", "entries reordered", "a turn closed twice"],
)
def test_a_log_out_of_order(game, tamper, cause):
    game.resolve()
    game.resolve()
    assert caught(game.checks(tamper), public=cause, full=cause)


def test_entries_cut_from_the_end(game):
    game.resolve()
    go_back = game.fork()
    game.resolve()
    go_back()
    assert caught(game.checks(), with_="the export is cut short")


def test_two_histories_shown_to_two_players(game):
    game.send("austria")
    go_back = game.fork()
    pbem("resolve", "game", "--force")
    game.keep("austria", read_json(game.report("austria")))
    pbem("export", "game", "-o", "austrias.jsonl")
    go_back()
    game.send("italy")
    pbem("resolve", "game")
    game.keep("italy", read_json(game.report("italy")))
    assert caught(game.checks(), with_="two histories")
    # They need no export to find out: it is enough to compare their reports. Or their exports.
    assert "two histories" in verdict_of("verify", "kept")["failure"]["cause"]
    assert "two histories" in verdict_of("audit", "austrias.jsonl", "public.jsonl")["failure"]["cause"]


def test_a_receipt_from_another_history(game):
    go_back = game.fork()
    pbem("resolve", "game", "--force")
    game.send("austria")
    go_back()
    game.send("italy")
    game.resolve()
    game.resolve()
    assert caught(game.checks(), verify="two histories", with_="two histories")


def test_a_false_winner(game):
    resolve_with(game, lambda table: replace(table, awaiting=[], outcome={"winners": ["italy"], "reason": "losses"}))
    assert caught(game.checks(), full=f"the outcome {FALSE_VIEW}")


def test_a_declared_winner_cannot_be_passed_off_as_the_rules_doing(game):
    pbem("end", "game", "--winner=italy", "--reason=Because")
    game.checks(
        lambda lines: [
            line | {"outcome": {"winners": ["italy"], "reason": "losses"}} if line.get("kind") == "end" else line
            for line in lines
        ]
    )
    assert verdict_of("audit", "full.jsonl")["outcome"] == {"winners": ["italy"], "reason": "declared"}


@pytest.mark.parametrize("terms", [{"rewind_to": 1}, {"head": "0" * 64}, {"seat": "italy"}], ids=str)
def test_a_consent_that_was_not_given_to_this_rewind(game, terms):
    game.resolve()
    game.resolve()
    template = game.draft("austria")
    consent = {
        "format": "pbem-consent/1",
        "game": template["game"],
        "seat": "austria",
        "head": template["head"],
        "rewind_to": 0,
    }
    pbem("rewind", "game", "--to=0", "--reason=Agreed, honest")
    false = sign(consent | terms, key_in("austria"))
    checks = game.checks(
        lambda lines: [line | {"consents": [false]} if line.get("kind") == "rewind" else line for line in lines]
    )
    assert caught(checks, public="consent", full="consent")


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        ({"turn": 0}, "its turn was not the open one"),
        ({"revision": 0}, "its revision is 0"),
        ({"seat": "italy"}, "its seat is italy"),
    ],
)
def test_a_receipt_that_misstates_its_file(game, lie, cause):
    file = game.signed("austria")
    game.keep("austria", read_json(file))
    game.keep("austria", sign(game.submit(file)[0] | lie, game.gm))
    game.resolve()
    assert caught(game.checks(), verify=cause, with_=cause)


def test_a_refusal_that_is_backdated_to_when_it_would_have_been_deserved(game):
    early = game.draft("austria")["head"]
    game.resolve()
    file = game.signed("austria")
    game.keep("austria", read_json(file))
    game.keep("austria", sign(game.submit(file)[0] | {"accepted": False, "head": early}, game.gm))
    assert caught(game.checks(), verify="dated before a log entry", with_="dated before a log entry")


def test_a_lucky_label_with_a_round_to_match(game):
    class Lucky(Action):
        round = property(lambda self: 1001, lambda self, value: None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pbem.rules.ironclads.sequence.Action", Lucky)
        patch.setattr("pbem.rules.ironclads.sequence.MOVES_A_TURN", 1)
        game.resolve()
    assert caught(game.checks(), verify="not rolled under the labels", full=FALSE_VIEW)


def test_sealed_dice_in_a_game_with_the_fog_off():
    game = Brawl("--option=fog=off")
    resolve_with(game, lambda table: first_salvo(table)["rolls"][0].update(stream="sealed"))
    assert caught(game.checks(), verify="with the fog off", full=FALSE_VIEW)


@pytest.mark.parametrize("nonsense", [{"mount": 999}, {"ship": "Flying Dutchman"}, {"rolls": 7}], ids=str)
def test_a_view_that_makes_no_sense_gets_a_verdict_and_not_a_traceback(game, nonsense):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "pbem.reports.pages.Pages", lambda it, *_: Mock(text="", html_file=b"", json=as_file(it.document))
        )
        resolve_with(game, lambda table: first_salvo(table).update(nonsense))
    assert caught(game.checks(), verify="cannot make sense of this view", full=FALSE_VIEW)
