"""`verify`, `--with`, the verdict and the tally of luck, on honest games."""

import base64
import hashlib
import json
import math
import re
from collections import Counter
from contextlib import chdir
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.audit.luck import Luck
from pbem.protocol.dice import OpenDice
from pbem.protocol.seeds import dice_key
from tests.support.checks import HONEST, Brawl, places, verdict_of, verdict_on, with_one_change
from tests.support.club import Game, pbem, read_json, write_json
from tests.support.reuse import copy_of

ILLEGAL = {"ships": [{"ship": "Kaiser", "moves": [{"speed": 20}]}]}


def consent(game, seat, *flags, key=None):
    pbem("consent", game.report(seat), "--key", key or seat, *flags, "-o", f"{seat}-consent.json")
    return f"--consent={seat}-consent.json"


def eventful_game():
    """Missed turns, revisions, refusals, press and every intervention."""
    game = Brawl()
    game.send("austria")
    game.send("austria", press=[{"to": ["italy"], "text": "Good day"}])
    game.send("austria", status=1, revision=0)
    game.send("austria", status=1, orders=ILLEGAL)
    game.resolve()
    game.send("austria", status=1, turn=1)
    game.send("italy", revision=900)
    for key in ("italy2", "austria2"):
        pbem("keygen", key)
    pbem("replace", "game", "--player=italy=italy2.pub", "--reason=Lost key")
    game.post()
    game.send("italy", key="italy2", revision=5)
    game.resolve()
    game.send("austria")
    pbem(
        "replace",
        "game",
        "--player=austria=austria2.pub",
        "--reason=Rotation",
        consent(game, "austria", "--new-key=austria2.pub"),
    )
    game.post()
    game.send("italy", key="italy2")
    agreed = [consent(game, seat, "--rewind-to=1", key=f"{seat}2") for seat in game.seats]
    pbem("rewind", "game", "--to=1", "--reason=Orders lost", *agreed)
    game.post()
    game.resolve()
    pbem("rewind", "game", "--to=0", "--reason=Start again")
    game.post()
    game.send("austria", key="austria2")
    pbem("end", "game", "--reason=Time is up", "--winner=Italy")
    game.post()
    return game


def test_an_honest_game_with_every_intervention_passes_every_check_with_all_its_receipts():
    game = copy_of("eventful", eventful_game)
    assert (game.checks(), verdict_of("verify", "kept/italy")["failure"]) == (HONEST, None)
    verdict = verdict_of("audit", "full.jsonl", "--with", "kept")
    assert "that the GM kept to 7 receipts for accepted orders" in verdict["checked"]
    assert "that the GM had cause for 3 refusals" in verdict["checked"]
    assert ["WITHOUT" in line for line in verdict["interventions"]] == [True, False, True, True, False]
    assert "The consent of italy came from a key that was put in WITHOUT consent" in verdict["interventions"][2]
    assert verdict_of("audit", "public.jsonl", "--with", "kept")["passed"]


def test_a_change_to_any_one_value_in_such_a_games_full_export_fails():
    lines = copy_of("eventful", eventful_game).export()

    @settings(max_examples=150)
    @given(st.data())
    def change_one_value(data):
        line = data.draw(st.integers(0, len(lines) - 1))
        path = data.draw(st.sampled_from(list(places(lines[line]))))
        assert verdict_on(with_one_change(lines, (line, *path))).failure

    change_one_value()


STEPS = st.lists(
    st.tuples(
        st.sampled_from(["send", "old", "illegal", "resolve", "replace", "rewind"]),
        st.sampled_from(["austria", "italy"]),
    ),
    max_size=10,
)


@settings(max_examples=10)
@given(STEPS, st.sampled_from([None, "end", "resign"]))
def test_any_honest_game_passes_with_all_its_receipts(tmp_path_factory, steps, ending):
    with chdir(tmp_path_factory.mktemp("honest")):
        game, keys = Brawl(), {"austria": "austria", "italy": "italy"}
        for step, seat in steps:
            changes = {"send": {}, "old": {"revision": 0}, "illegal": {"orders": ILLEGAL}}.get(step)
            if changes is not None:
                game.send(seat, status=None, key=keys[seat], **changes)
            elif step == "replace":
                keys[seat] += "x"
                pbem("keygen", keys[seat])
                pbem("replace", "game", f"--player={seat}={keys[seat]}.pub", "--reason=Lost key")
            elif step == "rewind" and game.status["turn"]:
                pbem("rewind", "game", f"--to={game.status['turn'] // 2}", "--reason=Again")
            else:
                game.resolve()
            game.post()
        if ending == "end":
            pbem("end", "game", "--reason=Enough")
        elif ending == "resign":
            game.send("italy", key=keys["italy"], resign=True)
            game.resolve()
        game.post()
        assert (game.checks(), verdict_of("verify", "kept/italy")["failure"]) == (HONEST, None)


def test_no_seed_that_is_not_yet_due_is_in_anything_sent_or_exported():
    game = Brawl()
    game.send("austria")
    game.resolve()
    pbem("rewind", "game", "--to=0", "--reason=Again")
    game.send("italy")
    seeds = read_json("game/seeds.json")

    def turns_shown(text, stream):
        seed, shown = bytes.fromhex(seeds[stream]), []
        for turn in range(seeds["length"], -1, -1):
            shown += [turn] if seed.hex() in text or base64.b64encode(seed).decode()[:42] in text else []
            seed = hashlib.sha256(seed).digest()
        return shown

    files = [*Path("game/reports").rglob("*.*"), *Path("kept").rglob("*.*")]
    sent = pbem("export", "game").stdout + "".join(path.read_text("utf-8") for path in files)
    sent = " ".join(re.findall(r"[\w+/]{42,}", sent))
    full = pbem("export", "game", "--full").stdout
    assert (turns_shown(sent, "open"), turns_shown(sent, "sealed")) == ([2, 1, 0], [])
    assert (turns_shown(full, "open"), turns_shown(full, "sealed")) == ([2, 1, 0], [2])


def test_any_one_or_two_of_an_honest_games_reports_verify_alone_and_beside_every_receipt():
    eventful_game()
    papers = {path: read_json(path)["format"] for path in sorted(Path("kept/italy").iterdir())}
    reports, receipts, files = (
        [path for path in papers if papers[path] == f"pbem-{kind}/1"] for kind in ("report", "receipt", "orders")
    )
    assert len(reports) == 9
    for chosen in [*combinations(reports, 1), *combinations(reports, 2)]:
        assert verdict_of("verify", *chosen, *receipts, *files)["failure"] is None, chosen


@pytest.mark.parametrize(("scenario", "options"), [("war-at-sea-2e", ()), ("lissa", ("--option=fog=off",))])
def test_every_report_of_a_bot_game_verifies_and_its_luck_is_the_audits(scenario, options):
    game = Game(*options, scenario=scenario)
    for _ in range(6 if scenario.startswith("war") else 3):
        game.play_turn()
    pbem("export", "game", "--full", "-o", "game.jsonl")
    verified, audited = verdict_of("verify", "game/reports"), verdict_of("audit", "game.jsonl", "--with=game/reports")
    assert (verified["failure"], audited["failure"], verified["luck"]) == (None, None, audited["luck"])


def test_luck_counts_each_die_once_for_the_side_that_rolled_it():
    game = Brawl()
    game.resolve()
    views = [read_json(game.report(seat))["view"] for seat in game.seats]
    ours = {ship["name"] for ship in views[0]["ships"]}
    salvos = [event for event in views[0]["events"] if event["code"] == "fire" and event["ship"] in ours]
    shots = [(die, event["need"]) for event in salvos for die in event["rolls"][0]["dice"]]
    open_dice = Counter(die for event in salvos for roll in event["rolls"] for die in roll["dice"])
    sealed = Counter(
        die
        for event in views[1]["events"]
        for roll in event.get("rolls", ())
        if roll["stream"] == "sealed"
        for die in roll["dice"]
    )
    game.checks()
    seen, whole = (
        verdict_of(*args)["luck"]["austria"] for args in (("verify", "kept/austria"), ("audit", "full.jsonl"))
    )
    assert (seen["shots"], seen["hits"]) == (len(shots), sum(die >= need for die, need in shots))
    assert seen["expected_hits"] == pytest.approx(sum((7 - need) / 6 for _, need in shots))
    assert (seen["faces"], whole["faces"]) == tuple(
        [dice[face] for face in range(1, 7)] for dice in (open_dice, open_dice + sealed)
    )
    assert f"austria hit with {seen['hits']} of {len(shots)} dice to hit" in pbem("verify", "kept/austria").stdout


def test_how_unusual_the_hits_are_is_exact_for_few_dice_and_close_for_many():
    needs = [6, 6, 5, 4, 3]
    falls = Counter(
        sum(die >= need for die, need in zip(fall, needs, strict=True)) for fall in product(range(1, 7), repeat=5)
    )
    few = Luck(hits=4, shots=Counter(7 - need for need in needs))  # 11/6 are expected
    assert few.hits_chance() == pytest.approx((falls[4] + falls[5]) / 6**5)
    exact = sum(Fraction(math.comb(1200, hits), 2**1200) for hits in range(1201) if abs(hits - 600) >= 40)
    assert Luck(hits=640, shots=Counter({3: 1200})).hits_chance() == pytest.approx(float(exact), rel=0.01)


def test_how_unusual_the_faces_are_agrees_with_the_tables_of_chi_squared():
    # These faces give 11.07, the 5% point for five degrees of freedom.
    assert Luck(faces=Counter({1: 1074, 2: 926, 3: 1007, 4: 993, 5: 1003, 6: 997})).faces_chance() == pytest.approx(
        0.05, abs=0.0005
    )
    assert Luck(faces=Counter({6: 29})).faces_chance() is None


def test_the_revealed_open_seed_predicts_no_sealed_die():
    game = Brawl()
    game.resolve()
    reports = [read_json(game.report(seat)) for seat in game.seats]
    key = dice_key(bytes.fromhex(reports[0]["log"][-1]["open_seed"]), reports[0]["game"], 1, dict.fromkeys(game.seats))
    rolls = [roll for report in reports for event in report["view"]["events"] for roll in event.get("rolls", ())]
    foreseen = {
        stream: [
            roll["dice"] == OpenDice(key).roll("open", roll["label"], len(roll["dice"]))
            for roll in rolls
            if roll["stream"] == stream
        ]
        for stream in ("open", "sealed")
    }
    assert all(foreseen["open"])
    assert len(foreseen["sealed"]) > 40
    assert sum(foreseen["sealed"]) < len(foreseen["sealed"]) / 2  # a guess is right one time in six


def test_verify_reads_pages_and_lines_of_receipts_and_prints_the_game_id_with_the_fingerprints():
    fingerprint = pbem("keygen", "peru").stdout.strip()
    game = Game()
    Path("receipts.json").write_text(pbem("submit", "game", game.signed("peru"), game.signed("peru"), "--json").stdout)
    assert "takes the report of turn 1" in pbem("verify", game.report("peru"), "receipts.json").stdout
    pbem("resolve", "game", "--force")
    out = pbem("verify", game.report("peru", suffix=".html"), "receipts.json").stdout
    assert all(line in out for line in ("PASSED", game.status["game"], f"{fingerprint} peru", "kept to 2 receipts"))


def test_papers_that_cannot_be_checked_are_explained():
    game, other = Game(), Game(folder="other")
    receipt = write_json("receipt.json", game.submit(game.signed("peru"))[0])
    pbem("export", "other", "-o", "other.jsonl")
    assert "add any report" in pbem("verify", receipt, status=1).stdout
    assert "for another game" in pbem("verify", other.report("peru"), receipt, status=1).stdout
    assert "is of another" in pbem("verify", other.report("peru"), game.report("peru"), status=1).stdout
    assert "this is an export" in pbem("verify", "other.jsonl", status=1).stderr
    assert "not of any game exported here" in pbem("audit", "other.jsonl", "--with", receipt, status=1).stdout
    forged = write_json("forged.json", read_json(receipt) | {"revision": 99})
    assert "the GM did not sign this" in pbem("verify", game.report("peru"), forged, status=1).stdout


def test_many_exports_are_audited_in_one_call_each_with_its_own_papers():
    games = [Game(folder=name) for name in ("one", "two")]
    for game in games:
        pbem("export", game.folder, "-o", f"{game.folder}.jsonl")
    out = pbem("audit", "one.jsonl", "two.jsonl", "--with=two/reports", "--with=one/reports", "--json").stdout
    verdicts = [json.loads(line) for line in out.splitlines()]
    assert [(each["file"], each["game"], each["passed"]) for each in verdicts] == [
        (f"{game.folder}.jsonl", game.status["game"], True) for game in games
    ]


def test_orders_sent_to_the_wrong_game_belong_with_the_receipt_that_refused_them():
    game, stray = Game(), Game(folder="other").signed("peru")
    receipt = write_json("receipt.json", game.submit(stray, status=1)[0])
    pbem("export", "game", "--full", "-o", "game.jsonl")
    assert "had cause for 1 refusal" in pbem("audit", "game.jsonl", "--with", stray, "--with", receipt).stdout
