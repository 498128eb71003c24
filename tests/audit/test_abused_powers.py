"""A GM who abuses what he is allowed to do: changes of key, rewinds, deadlines and refusals. He signs all of it."""

import base64
from pathlib import Path
from unittest.mock import Mock

import pytest

from pbem.errors import error
from pbem.judge import intake, resolution
from pbem.judge.store import Store
from pbem.protocol import keys
from pbem.protocol.documents import sign
from pbem.protocol.keys import PrivateKey, PublicKey
from tests.support.cheating import WEAK_KEYS, doctored, key_text
from tests.support.checks import HONEST, Brawl, caught, verdict_of, verdict_on
from tests.support.club import Game, pbem, read_json, write_json
from tests.support.post import DAY, HOUR, Club
from tests.support.reuse import copy_of

SINCE_0_1_0 = ("rewinds", "resigned", "renderer", "deadline_number")


@pytest.fixture
def game():
    return copy_of("brawl", Brawl)


@pytest.fixture
def old_game(monkeypatch):
    """Its genesis entry promises no more than one by release 0.1.0."""
    monkeypatch.setattr("pbem.judge.creation.PROTOCOL", 1)
    return Brawl()


def consent(game, seat, key, term):
    pbem("consent", game.report(seat), "--key", key, term, "-o", f"{seat}-consent.json")
    return f"--consent={seat}-consent.json"


def replace(seat, key, *flags, status=0):
    if not Path(key).exists():
        pbem("keygen", key)
    return pbem("replace", "game", f"--player={seat}={key}.pub", "--reason=As asked", *flags, status=status)


def says(verdict, section, *words):
    return any(all(each in line for each in words) for line in verdict[section])


def use_a_stale_consent(game):
    pbem("keygen", "new")
    kept = consent(game, "austria", "austria", "--new-key=new.pub")
    game.resolve()
    game.send("austria")
    assert "is stale" in replace("austria", "new", kept, status=1).stderr
    with doctored(Store, "position_of", lambda real: lambda store, head: max(real(store, head), 3)):
        replace("austria", "new", kept)
    game.resolve()


def test_a_consent_that_was_kept_past_its_turn_is_refused_by_the_judge_and_fails_every_check(game):
    use_a_stale_consent(game)
    assert caught(game.checks(), verify="is stale", public="is stale", full="is stale")


def test_in_a_game_of_the_first_release_a_stale_consent_passes_but_is_not_called_consent(old_game):
    use_a_stale_consent(old_game)
    assert old_game.checks() == HONEST
    assert says(verdict_of("audit", "public.jsonl"), "interventions", "STALE consent")


def test_a_receipt_that_a_change_of_key_voided_is_named_and_the_forced_close_is_not_blamed_on_the_seat(game):
    pbem("keygen", "new")
    agreed = consent(game, "austria", "austria", "--new-key=new.pub")
    revision = game.send("austria")["revision"]
    replace("austria", "new", agreed)
    game.resolve()
    assert game.checks() == HONEST
    public, own = verdict_of("audit", "public.jsonl"), verdict_of("verify", "kept/austria")
    assert says(public, "interventions", "voided orders which the GM had accepted")
    assert says(own, "notes", f"revision {revision} from austria for turn 1", "VOIDED", "entry 2")
    for verdict in (public, own):
        assert says(verdict, "notes", "closed turn 1 without orders from austria, forcing it", "entry 2")
        assert [line for line in verdict["notes"] if "sent no orders" in line] == ["italy sent no orders for turn 1"]


def test_a_receipt_for_the_new_key_that_is_dated_before_the_change_of_key(game):
    before = game.draft("austria")["head"]
    replace("austria", "new")
    file = game.keep("austria", read_json(game.signed("austria", key="new", head=before)))
    go_back = game.fork()
    [receipt] = game.submit(file)
    go_back()
    game.keep("austria", sign(receipt | {"head": before}, game.gm))
    game.resolve()
    assert caught(game.checks(), verify="did not hold the seat at its head", with_="did not hold the seat")


def rewind_behind_austrias_back(game):
    game.resolve()
    pbem("rewind", "game", "--to=0", "--reason=Italy was unlucky")
    pbem("resolve", "game", "--force")
    return read_json(game.report("austria"))


def test_a_rewind_whose_report_was_not_sent_is_in_every_later_one_and_the_missing_turn_is_listed(game):
    report = rewind_behind_austrias_back(game)
    game.keep("austria", report)
    verdict = verdict_of("verify", "kept/austria")
    assert says(verdict, "interventions", "used turn 2", "Italy was unlucky")
    assert says(verdict, "unchecked", "turn 2, whose reports are missing")
    assert "Italy was unlucky" in game.report("austria", suffix=".txt").read_text("utf-8").replace("\n", " ")
    for hidden in (report | {"rewinds": []}, {key: report[key] for key in report if key not in SINCE_0_1_0}):
        game.keep("austria", report).unlink(missing_ok=True)
        file = game.keep("austria", sign(hidden, game.gm))
        assert caught(game.checks(), verify="a rewind", with_="leaves out a rewind")
        file.unlink()


def test_a_report_of_the_first_release_after_a_rewind_passes_and_the_short_gap_is_flagged(old_game):
    report = rewind_behind_austrias_back(old_game)
    old_game.keep("austria", sign({key: report[key] for key in report if key not in SINCE_0_1_0}, old_game.gm))
    assert old_game.checks() == HONEST
    assert says(verdict_of("verify", "kept/austria"), "interventions", "Not shown", "a rewind in turn 2")


def test_a_change_of_key_that_hides_in_a_rewinds_spare_index_leaves_its_turn_unchecked_until_the_export(game):
    game.resolve()
    replace("italy", "stooge")
    pbem("rewind", "game", "--to=0", "--reason=Again")
    pbem("resolve", "game", "--force")
    report = read_json(game.report("austria"))
    log = [entry for entry in report["log"] if entry["kind"] != "seat"]
    game.keep("austria", sign(report | {"rewinds": [], "log": log}, game.gm))
    assert caught(game.checks(), with_="leaves out an entry")
    assert says(verdict_of("verify", "kept/austria"), "unchecked", "turn 2,", "no rewind and change of key are hidden")


@pytest.mark.parametrize("point", WEAK_KEYS.values(), ids=WEAK_KEYS)
def test_the_judge_refuses_a_key_that_has_no_secret(point):
    refusal = pbem("new", "x", "--scenario=angamos", f"--player=peru={key_text(point)}", "--bot=chile", status=1)
    assert "no private key belongs to it" in refusal.stderr


def test_every_key_that_has_a_secret_is_taken():
    for number in range(40):
        key = PublicKey.of(PrivateKey.from_private_bytes(bytes([number]) * 32))
        assert PublicKey.parse(str(key)) == key


def test_the_identity_as_a_seats_key_or_the_gms_fails_every_check(game):
    identity = key_text(WEAK_KEYS["the identity"])
    with doctored(keys, "has_a_secret", lambda real: Mock()):
        pbem("replace", "game", f"--player=italy={identity}", "--reason=A new key")
    PublicKey.parse.cache_clear()
    game.post()
    assert caught(game.checks(), verify="weak", public="weak", full="weak")
    # With R the identity too and S zero, one signature fits every document.
    genesis = game.export()[0]
    blob = base64.b64decode(genesis["signature"])[:-64] + bytes([1]) + bytes(63)
    blob = blob.replace(PublicKey.of(game.gm).blob, base64.b64decode(identity.split()[1]))
    forged = genesis | {"gm_key": identity, "signature": base64.b64encode(blob).decode()}
    assert "weak" in verdict_on([forged]).failure.cause


def test_a_key_of_the_gms_own_in_the_seat_fails_once_the_player_gives_his(game):
    pbem("keygen", "mine")
    report = game.report("austria")
    assert says(verdict_of("verify", report), "unchecked", "key of austria is your own", "--key")
    for key in ("mine", "mine.pub", "italy"):
        failure = verdict_of("verify", report, "--key", key)["failure"]
        assert ("the key of austria is not yours" in failure["cause"], failure["entry"]) == (True, 0)
    assert says(verdict_of("verify", report, "--key=austria"), "checked", "key of austria is your own")
    replace("austria", "mine")
    assert says(verdict_of("verify", game.report("austria"), "--key=mine"), "unchecked", "who held austria earlier")
    both = verdict_of("verify", game.report("austria"), "--key=mine", "--key=austria.pub")
    assert both["passed"]
    assert not says(both, "unchecked", "who held")


@pytest.fixture
def hosted(clock):
    """With the report that gave the deadline kept as `promise.json`."""
    club = Club(clock)
    game = club.game()
    club.run()
    write_json("promise.json", read_json(game.report("peru")))
    return club, game


def notes_on(game, *papers):
    return " ".join(verdict_of("verify", *papers, game.report("peru"))["notes"])


def test_a_turn_that_is_closed_before_its_signed_deadline_is_not_blamed_on_the_seat(hosted):
    _, game = hosted
    pbem("resolve", game.folder, "--force")
    assert "without orders from peru, 2 days BEFORE the deadline" in notes_on(game, "promise.json")
    assert "sent no orders" not in notes_on(game, "promise.json")
    assert "BEFORE the deadline" in " ".join(verdict_on(game.export()).notes)


@pytest.mark.parametrize(
    ("lie", "note"),
    [
        ({"deadline": None, "deadline_number": 0}, "2 days BEFORE the deadline"),
        ({"deadline": 5}, "2 days BEFORE the deadline"),
        ({"deadline": 5, "deadline_number": 2}, "if so, he sent a report that said it"),
        ({"time": 2_000_000_000}, "2 days BEFORE the deadline"),
    ],
    ids=["no deadline", "another", "a later number", "a later time"],
)
def test_an_early_close_that_lies_about_its_deadline_or_its_time(hosted, lie, note):
    _, game = hosted
    with doctored(resolution, "append", lambda real: lambda store, vault, entry: real(store, vault, entry | lie)):
        pbem("resolve", game.folder, "--force")
    assert note in notes_on(game, "promise.json")


def test_a_deadline_that_was_honestly_brought_forward_is_told_apart(hosted, clock):
    club, game = hosted
    pbem("extend", game.folder, "--until=2024-03-20")
    write_json("extended.json", read_json(game.report("peru")))
    pbem("extend", game.folder, "--until=2024-03-07")
    club.run()
    write_json("corrected.json", read_json(game.report("peru")))
    assert [read_json(f"{name}.json")["deadline_number"] for name in ("promise", "extended", "corrected")] == [1, 2, 3]
    clock.now += 3 * DAY + 12 * HOUR
    pbem("resolve", game.folder, "--force")
    assert "peru sent no orders for turn 1" in notes_on(game, "promise.json", "corrected.json")
    told = notes_on(game, "extended.json", "corrected.json")
    assert ("once he had brought the deadline forward" in told, "BEFORE" in told) == (True, False)


@pytest.mark.parametrize(
    ("excuse", "cause"),
    [
        (error("speed_change", ship="Kaiser", speed=1, wanted=9, most=2), "legal orders were refused"),
        (error("unknown_head", head="0" * 64), "legal orders were refused"),
        (error("stale_turn", named=1, turn=2), "the refusal is false"),
        (error("older_revision", revision=1, standing=2), "the refusal is false"),
    ],
    ids=lambda each: getattr(each, "code", ""),
)
def test_legal_orders_refused_with_a_junk_head(game, excuse, cause):
    file = game.keep("austria", read_json(game.signed("austria")))
    with doctored(intake, "vet", lambda real: lambda *_: [excuse]):
        [receipt] = game.submit(file, status=1)
    game.keep("austria", sign(receipt | {"head": "7" * 64}, game.gm))
    game.resolve()
    game.resolve()
    assert caught(game.checks(), verify=cause, with_="an entry that it lacks")


def test_an_honest_refusal_from_a_turn_that_is_not_shown_asks_for_just_that_report(game):
    opening, file = write_json("opening.json", read_json(game.report("austria"))), game.signed("austria")
    game.resolve()
    receipt = write_json("receipt.json", game.submit(file, status=1)[0])
    verdict = verdict_of("verify", opening, file, receipt)
    assert verdict["passed"]
    assert says(verdict, "unchecked", "the refusal in receipt.json", "the report of turn 2")


@pytest.mark.parametrize("launders", [False, True], ids=["a stooge", "a stooge who consents to a second"])
def test_a_stooges_consent_to_a_rewind_is_not_passed_off_as_the_seats(game, launders):
    game.resolve()
    replace("austria", key := "stooge")
    if launders:
        pbem("keygen", key := "second")
        replace("austria", key, consent(game, "austria", "stooge", "--new-key=second.pub"))
    agreed = [consent(game, "austria", key, "--rewind-to=0"), consent(game, "italy", "italy", "--rewind-to=0")]
    out = pbem("rewind", "game", "--to=0", "--reason=Agreed", *agreed).stdout
    replace("austria", "austria")
    doubt = "The consent of austria came from a key that was put in WITHOUT consent, in entry 4."
    page = game.report("austria", suffix=".html").read_text("utf-8")
    for told in (out, page, " ".join(verdict_on(game.export()).interventions)):
        assert (doubt in told, "Every seat consented" in told, "consent of italy" in told) == (True, False, False)


def test_a_key_that_is_lent_to_the_opponent_for_one_entry_is_noted(game):
    replace("austria", "italy")
    replace("austria", "austria")
    assert "opposing seats have the same key, so one person signs for both" in verdict_on(game.export()).notes


def test_a_report_that_says_falsely_who_has_resigned(game):
    game.keep("austria", sign(read_json(game.report("austria")) | {"resigned": ["italy"]}, game.gm))
    assert caught(game.checks(), with_="false about who has resigned")


@pytest.mark.parametrize(
    ("edit", "shipped", "line"),
    [
        (("", ""), True, "war-at-sea, as shipped"),
        (("turns = 8", "turns = 7"), False, "war-at-sea, but it DIFFERS from the shipped"),
        (('name = "war-at-sea"', 'name = "war-at-sea-1"'), False, "war-at-sea-1, the GM's own, and NOT a shipped one"),
    ],
)
def test_the_verdicts_head_says_whether_the_scenario_is_the_shipped_one_and_gives_the_bid(edit, shipped, line):
    Path("mine.toml").write_text(pbem("scenarios", "war-at-sea").stdout.replace(*edit), "utf-8")
    Game("--option=bid=3", scenario="mine.toml", seats=["allies", "axis"])
    pbem("export", "game", "--full", "-o", "full.jsonl")
    pbem("export", "game", "-o", "public.jsonl")
    head = pbem("audit", "full.jsonl").stdout.partition("Checked:")[0]
    assert (line in head, "bid_points=1.5 (points for the Axis)" in head) == (True, True)
    assert [verdict_of("audit", f"{name}.jsonl")["scenario_shipped"] for name in ("full", "public")] == [shipped, None]
