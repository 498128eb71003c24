"""A game that outlives its GM: escrows, takeovers and handovers, honest and not."""

import hashlib
import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import chdir, closing
from pathlib import Path

import pytest

from pbem.judge import handover, resolution
from pbem.judge.escrow import seal
from pbem.judge.game import Game as Opened
from pbem.judge.store import Store
from pbem.judge.vault import Vault
from pbem.protocol.documents import digest, sign
from pbem.protocol.keys import PublicKey
from pbem.protocol.seeds import Chain
from pbem.storage.blobs import pack, unpack
from tests.support.cheating import doctored
from tests.support.checks import HONEST, Brawl, caught, check, places, verdict_of, verdict_on, with_one_change
from tests.support.club import Game, files_under, key_in, pbem, read_json, require, write_json
from tests.support.post import Club, with_orders
from tests.support.relay import FIRST, SECOND
from tests.support.reuse import copy_of
from tests.support.web import ask, link_in, serving


@pytest.fixture
def game():
    """After turn 1, with its escrow in `one.escrow.age`."""
    return copy_of("brawl with a deputy", brawl_with_a_deputy)


def brawl_with_a_deputy():
    pbem("keygen", "deputy")
    game = Brawl("--deputy=deputy.pub")
    game.resolve()
    pbem("escrow", "game", "-o", "one")
    return game


def take_over(game, escrow="one", *flags):
    """The old GM's folder becomes `old`."""
    Path("game").rename("old")
    pbem("takeover", f"{escrow}.escrow.age", "--key=deputy", "-o", "game", *flags)
    game.gm = key_in("game/gm.key")
    game.post()


def send_all(game):
    for seat in game.status["missing"]:
        game.send(seat)


def signing_warns(report, seat="austria"):
    return pbem("sign", "-", "--key", seat, "--report", report, stdin=pbem("template", report).stdout).stderr


def test_a_hosted_game_loses_its_gm_and_its_folder_and_the_deputy_hosts_it_to_the_end(clock, tmp_path):
    for name in ("deputy", "peru"):
        pbem("keygen", name)
    text = pbem("scenarios", "angamos").stdout
    Path("short.toml").write_text(re.sub(r"(?m)^turns = \d+", "turns = 3", text), "utf-8")
    keys, papers = {name: tmp_path / name for name in ("deputy", "peru")}, tmp_path / "papers"
    papers.mkdir()

    def keep(sent):
        for each in sent:
            if each.to.startswith("peru") and each.files and ".jsonl" not in each.files:
                (papers / f"{len(list(papers.iterdir()))}.eml").write_bytes(each.data)
        return sent

    def orders(sent, **changes):
        Path("report.eml").write_bytes(sent.about("your orders please").to("peru").data)
        draft = json.dumps(json.loads(pbem("bot", "report.eml").stdout) | changes)
        clock.now += 1
        file = papers / f"orders-{clock.now}.json"
        assert (
            "Warning"
            not in pbem("sign", "-", "--key", keys["peru"], "--report=report.eml", "-o", file, stdin=draft).stderr
        )
        return file

    Path("first").mkdir()
    with chdir("first"), serving(club := Club(clock, 'deputy = "../deputy.pub,dee@far.example"')):
        seats = ("--player=peru=../peru.pub,peru@club.example", "--bot=chile")
        assert "Deputy: SHA256:" in pbem("new", "games/duel", "--scenario=../short.toml", *seats).stdout
        sent = keep(club.run(flags=["-v"]))
        assert club.result.stdout.index("sent the escrow mail") < club.result.stdout.index("sent the report mail")
        sent = keep(club.run(with_orders(orders(sent))))
        old_report, old_key = sent.about("your orders please").to("peru"), key_in("games/duel/gm.key")
        (tmp_path / "escrow.eml").write_bytes(sent.to("dee").data)
        assert keep(club.run(with_orders(orders(sent, wait=True)))).recipients == ["peru"]  # the log has not grown
    shutil.rmtree("first")

    assert "PASSED the full audit" in pbem("audit", "escrow.eml", "--key=deputy").stdout
    with serving(club := Club(clock)) as server:
        assert "peru: peru@club.example" in pbem("takeover", "escrow.eml", "--key=deputy", "-o", "games/duel").stdout
        assert PublicKey.of(key_in("games/duel/gm.key")) not in map(PublicKey.of, (old_key, key_in("deputy")))
        sent, game = keep(club.run()), Game.found("games/duel")
        news = sent.about("the game has a new GM, please send your orders for turn 2 again").to("peru")
        assert "key code" in news.words
        assert "has the game up to turn 1." in news.words
        old_secret = link_in(old_report).rpartition("/")[2]
        assert (ask(link_in(news)).status, ask(f"{server.url}/s/{old_secret}").status) == (200, 404)
        assert old_report.subject.rpartition("[")[2] not in news.subject
        club.run_past_deadline(game)
        assert (game.status["turn"], "since the game got its new GM" in game.status["held"]) == (1, True)
        clock.now += 1
        draft = pbem("bot", link_in(news)).stdout
        pbem("sign", "-", "--key=peru", "--report", link_in(news), "--send", "-o", papers / "again.json", stdin=draft)
        sent = keep(club.run())
        while game.status["outcome"] is None:
            sent = keep(club.run(with_orders(orders(sent))))
    Path("record.eml").write_bytes(sent.about("the full record").to("peru").data)
    verdict = verdict_of("audit", "record.eml", "--with", papers)
    assert (verdict["passed"], verdict["check"], bool(verdict["outcome"])) == (True, "full audit", True)
    assert ["deputy took the game over" in line for line in verdict["interventions"]] == [True, False]
    assert verdict_of("verify", papers, "--key=peru")["passed"]
    pbem("replay", "record.eml", "-o", "replay")
    assert "deputy took the game over" in Path("replay/index.html").read_text("utf-8")


def test_stock_age_opens_an_escrow_which_has_the_store_and_the_seeds_and_not_the_gms_key(game):
    require("age")
    packed = subprocess.run(["age", "-d", "-i", "deputy", "one.escrow.age"], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    assert (list(files), files["seeds.json"]) == (["game.db", "seeds.json"], Path("game/seeds.json").read_bytes())
    note, log = read_json("one.escrow.json"), game.export()
    sha256 = hashlib.sha256(Path("one.escrow.age").read_bytes()).hexdigest()
    assert note == sign(
        {"format": "pbem-escrow/1", "game": digest(log[0]), "head": digest(log[-1]), "sha256": sha256}, game.gm
    )
    assert pbem("export", "one.escrow.json", "--key=deputy", "--full").stdout == pbem("export", "game", "--full").stdout
    pbem("replay", "one.escrow.age", "--key=deputy", "-o", "replay")


def test_an_escrow_that_cannot_be_opened_says_why_and_makes_no_folder(game, monkeypatch):
    def refusal(file="one.escrow.age", key="deputy"):
        stderr = pbem("takeover", file, "--key", key, "-o", "taken", status=1).stderr
        assert not Path("taken").exists()
        return stderr

    assert "only the deputy's does" in refusal(key="austria")
    assert "this is not an escrow" in refusal(game.report("austria"))
    assert "give the newest escrow" in refusal("kept")
    assert verdict_of("audit", "one.escrow.age")["verdict"] == "not checked"
    wrong = pbem("audit", "one.escrow.age", "--key=austria", status=1).stdout
    assert ("NOT CHECKED" in wrong, "Interventions" in wrong) == (True, False)
    assert f"encrypted to {PublicKey.of(key_in('deputy')).fingerprint[:12]}..." in wrong
    assert "give it to `pbem audit` with --key" in pbem("verify", "one.escrow.json", status=1).stderr
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pyrage", None)
        assert "pip install pyrage" in refusal()
    note = read_json("one.escrow.json")
    write_json("one.escrow.json", sign(note, key_in("austria")))
    assert "the GM did not sign this escrow" in refusal()
    write_json("one.escrow.json", sign(note | {"head": "0" * 64}, game.gm))
    assert "not of the game and the head" in refusal()
    Path("one.escrow.age").write_bytes(Path("one.escrow.age").read_bytes()[:-1])
    assert "is damaged" in refusal()
    Path("one.escrow.json").unlink()
    assert "one.escrow.json is not beside" in refusal()


def rewrite(table, where, change):
    with closing(sqlite3.connect("game/game.db")) as store, store:
        [(row, blob)] = store.execute(f"SELECT rowid, document FROM {table} WHERE {where}")
        store.execute(f"UPDATE {table} SET document = ? WHERE rowid = ?", (pack(change(unpack(blob))), row))


@pytest.mark.parametrize(
    ("table", "where", "change", "cause"),
    [
        ("snapshots", "turn = 1", lambda old: old | {"resigned": ["italy"]}, "a state or a report that is not"),
        ("reports", "turn = 1 AND seat = 'italy'", lambda old: old | {"view": {}}, "a state or a report that is not"),
        ("roster", "seat = 'italy'", lambda old: old | {"bot": "random"}, "a bot for italy"),
        ("roster", "seat = 'italy'", lambda old: old | {"junk": 1}, "cannot make sense of the escrow's store"),
        (None, None, None, "the escrow's seeds.json is damaged"),
    ],
)
def test_an_escrow_of_junk_fails_its_audit_on_arrival(game, monkeypatch, table, where, change, cause):
    with monkeypatch.context() as patch:
        if table:
            rewrite(table, where, change)
            patch.setattr("pbem.judge.escrow.check_store", lambda *_, **__: None)
        else:  # only those that are already due, so that every export would pass
            due = {
                name: Chain(bytes.fromhex(seed), 4096).seed(1).hex()
                for name, seed in read_json("game/seeds.json").items()
                if name in ("open", "sealed")
            }
            patch.setattr(Vault, "seeds_file", json.dumps(due | {"length": 1}).encode())
        game_ = Opened(Path("game"), store := Store(Path("game/game.db")))
        with closing(store):
            escrow = seal(game_)
    write_json("junk.escrow.json", escrow.note)
    Path("junk.escrow.age").write_bytes(escrow.sealed)
    assert cause in verdict_of("audit", "junk.escrow.age", "--key=deputy")["failure"]["cause"]
    pbem("takeover", "junk.escrow.age", "--key=deputy", "-o", "taken", status=1)


def test_the_old_gm_can_foresee_no_later_die_and_sign_no_later_entry_or_receipt(game):
    take_over(game)
    send_all(game)
    game.resolve()
    assert game.checks() == HONEST
    lines, old_key, old_seeds = game.export("--full"), key_in("old/gm.key"), read_json("old/seeds.json")
    turn, reveal = lines[6], lines[7]
    his = [Chain(bytes.fromhex(old_seeds[name]), old_seeds["length"]).seed(2).hex() for name in ("open", "sealed")]
    assert (turn["turn"], his[0] == turn["open_seed"], his[1] in reveal["handover_seeds"]) == (2, False, False)
    assert (
        "open seed is not the one"
        in verdict_on([*lines[:6], sign(turn | {"open_seed": his[0]}, game.gm)]).failure.cause
    )
    assert "signed by an earlier GM" in verdict_on([*lines[:6], sign(turn, old_key)]).failure.cause
    report = write_json("report.json", sign(read_json(game.report("austria")), old_key))
    assert "not the report that the GM sent" in verdict_of("verify", report)["failure"]["cause"]
    receipt = write_json("receipt.json", sign(game.submit(game.signed("austria"))[0], old_key))
    assert "signed by an earlier GM" in verdict_of("verify", "kept/austria", receipt)["failure"]["cause"]
    # He can still play on from where he was, but only as a second history.
    assert signing_warns(game.report("austria")) == ""
    pbem("resolve", "old", "--force")
    assert "since been replaced" in signing_warns("old/reports/0002/austria.json")
    assert "two histories" in verdict_of("verify", "kept/austria", "old/reports/0002/austria.json")["failure"]["cause"]


def test_nobody_but_the_gm_his_deputy_or_all_the_seats_can_allow_a_handover(game):
    take_over(game)
    *log, entry = game.export()
    report, stale = read_json(game.report("austria")), {"head": digest(log[1])}
    terms = {key: entry["warrant"][key] for key in ("game", "head", "gm_key")}

    def consent(seat, key=None, **changes):
        return sign({"format": "pbem-consent/1", "seat": seat} | terms | changes, key_in(key or seat))

    pbem("keygen", "stranger")
    attempts = [
        ({"warrant": sign(entry["warrant"], key_in("stranger"))}, "the deputy did not allow"),
        ({"warrant": sign(entry["warrant"] | {"by": "gm"}, key_in("austria"))}, "the GM did not allow"),
        ({"warrant": sign(entry["warrant"] | stale, key_in("deputy"))}, "another point in the log"),
        ({"warrant": None}, "no consent from austria, italy"),
        ({"warrant": None, "consents": [consent("austria")] * 2}, "no consent from italy"),
        ({"warrant": None, "consents": [consent("austria"), consent("italy", "austria")]}, "italy did not sign"),
        ({"warrant": None, "consents": [consent("austria"), consent("italy", **stale)]}, "on its latest report"),
        ({"anchors": entry["anchors"] | {"sealed": log[0]["anchors"]["sealed"]}}, "chain that is not new"),
    ]
    for changes, cause in attempts:
        false = sign(entry | changes, game.gm)
        assert cause in verdict_on([*log, false]).failure.cause
        forged = write_json("report.json", sign(report | {"log": [*report["log"][:-1], false]}, game.gm))
        assert cause in pbem("template", forged, status=1).stderr
    for changes, _ in (attempts[0], attempts[4]):
        Path("false.jsonl").write_text(
            "".join(json.dumps(line) + "\n" for line in (*log, sign(entry | changes, game.gm)))
        )
        assert re.search("FAILED: no.* handover", check("false.jsonl", [])[1])


def test_a_takeover_from_a_stale_escrow_is_noticed_by_whoever_saw_the_later_turn(game):
    game.resolve()
    assert signing_warns(game.report("austria")) == ""
    pbem("escrow", "game", "-o", "two")
    stale = pbem("takeover", "one.escrow.age", "--key=deputy", "-o", "x", "--with=kept", status=1)
    assert "this escrow is out of date" in stale.stderr
    take_over(game)
    assert "the new GM has undone play" in signing_warns(game.report("austria"))
    again = pbem("takeover", "two.escrow.age", "--key=deputy", "-o", "again")
    assert ("ends with turn 2," in again.stdout, "receipts bind you" in again.stdout) == (True, True)
    assert "now has no deputy" in again.stderr
    assert "the game has two histories" in signing_warns("again/reports/0002/austria.json")
    assert caught(game.checks(), verify="as one from a stale escrow does", with_="as one from a stale escrow does")


def test_after_a_handover_no_turn_closes_on_orders_from_before_it_unless_it_is_forced_on_the_record(game):
    """Or a GM with all the orders in could hand the game to himself, with seeds that he had tried."""
    send_all(game)
    pbem("handover", "game", "--reason=My key was stolen")
    game.send("italy")
    assert "that austria signed since the handover" in pbem("resolve", "game", status=1).stderr
    go_back = game.fork()
    with doctored(resolution, "append", lambda real: lambda *args: real(*args[:2], args[2] | {"unconfirmed": []})):
        pbem("resolve", "game", "--force")
    hidden = game.keep("austria", read_json(game.report("austria")))
    assert caught(game.checks(), verify="forced off the record", full="forced off the record")
    hidden.unlink()
    go_back()
    game.resolve()
    assert (game.checks(), game.defaulted()[-1]) == (HONEST, [])
    forced = "forced turn 2 WITHOUT fresh orders from austria"
    assert forced in verdict_of("audit", "public.jsonl")["interventions"][1]
    assert forced in game.report("italy", suffix=".html").read_text("utf-8")


def test_a_receipt_of_the_old_gms_binds_the_new_one(game):
    game.send("austria")
    take_over(game)
    game.send("italy")
    game.resolve()
    assert caught(game.checks(), verify="binds the new one", with_="binds the new one")
    assert any("after the handover in entry 4" in line for line in verdict_of("audit", "public.jsonl")["notes"])


def test_a_lost_key_is_replaced_with_every_seats_consent_and_no_value_of_the_export_is_free_to_change(game):
    game.send("austria")
    pbem("backup", "game", "-o", "backup")
    Path("game/gm.key").unlink()
    assert pbem("export", "game", "--full").stdout == pbem("export", "backup", "--full").stdout
    assert "needs every seat's --consent" in pbem("handover", "game", "--reason=Lost", status=1).stderr
    pbem("keygen", "next")
    for seat in game.seats:
        pbem("consent", game.report(seat), "--key", seat, "--new-gm=next.pub", "-o", f"{seat}.json")
    flags, before = ("--reason=Lost", "--key=next", "--consent=austria.json"), files_under("game")
    assert "no consent from italy" in pbem("handover", "game", *flags, status=1).stderr
    assert files_under("game") == before
    assert "With a consent from the key of each seat" in pbem("handover", "game", *flags, "--consent=italy.json").stdout
    pbem("backup", "game", "-o", "backup")
    assert PublicKey.of(key_in("backup/gm.key")) == PublicKey.of(key_in("game/gm.key")) == PublicKey.of(key_in("next"))
    game.resolve()
    pbem("handover", "game", "--reason=Leaving")
    pbem("escrow", "game", "-o", "two")
    take_over(game, "two")
    send_all(game)
    pbem("keygen", "new")
    pbem("replace", "game", "--player=italy=new.pub", "--reason=Lost")
    game.resolve()
    assert game.checks() == HONEST
    assert check("full.jsonl", Path("game/reports").glob("000[13]/italy.json"))[0] == 0
    lines = game.export("--full")
    new = [
        path
        for path in places(lines)
        if lines[path[0]].get("kind") in ("handover", "seat", "close") or "handover_seeds" in path
    ]
    assert {"warrant", "consents", "anchors", "deputy", "unconfirmed", "voided", "handover_seeds"} <= {
        path[1] for path in new
    }
    assert [path for path in new if verdict_on(with_one_change(lines, path)).failure is None] == []


@pytest.mark.parametrize("step", ["append", "settle"])
def test_a_handover_that_is_cut_off_leaves_a_game_that_plays_on(game, monkeypatch, step):
    def cut(*args, real=Vault.settle):
        if step == "append" or Path("game/gm.key.next").exists():
            raise OSError("The power failed")
        real(*args)

    with monkeypatch.context() as patch:
        patch.setattr(*((handover, "append") if step == "append" else (Vault, "settle")), cut)
        pbem("handover", "game", "--reason=Leaving", status=1)
    game.resolve()
    assert game.audits()
    assert len(verdict_of("audit", "game.jsonl")["interventions"]) == (0 if step == "append" else 2)


def test_a_turn_that_waits_for_the_beacon_is_taken_over_and_keeps_the_seeds_that_it_was_closed_with(clock):
    clock.now = FIRST["unix_time"] - 600
    pbem("keygen", "deputy")
    game = Game("--beacon", "--bot=chile", "--deputy=deputy.pub", seats=["peru"])
    pbem("resolve", "game", "--force", status=1)
    pbem("escrow", "game", "-o", "one")
    Path("game").rename("old")
    pbem("takeover", "one.escrow.age", "--key=deputy", "-o", "game")
    waiting = shutil.copy(game.report("peru"), "waiting.json")
    for folder in ("old", "game"):
        pbem("resolve", folder, "--beacon-file", write_json("round.json", FIRST))
    assert read_json(game.report("peru"))["view"] == read_json("old/reports/0001/peru.json")["view"]
    clock.now = SECOND["unix_time"] - 600
    pbem("resolve", "game", "--force", "--beacon-file", write_json("round.json", SECOND))
    assert (game.audits(), game.defaulted()) == (True, [["peru"], ["peru"]])
    assert check("game.jsonl", [waiting, game.report("peru", 1)])[0] == 0
    for papers in (
        [waiting],
        [waiting, game.report("peru")],
        [game.report("peru")],
        ["game/reports", "old/reports/0000"],
    ):
        assert verdict_of("verify", *papers)["failure"] is None


def test_an_open_invitation_is_renewed_and_the_new_gms_can_be_answered():
    pbem("keygen", "deputy")
    game = Game(
        "--invite=peru=peru@club.example",
        "--deputy=deputy.pub,dee@far.example",
        "--auditor=eye@far.example",
        seats=["chile"],
    )
    pbem("escrow", "game", "-o", "one")
    Path("game").rename("old")
    assert "no more exports: eye@far.example" in pbem("takeover", "one.escrow.age", "--key=deputy", "-o", "game").stderr
    for folder, status in (("old", 1), ("game", 0)):
        pbem("join", f"{folder}/invitations/peru.html", "--key=peru", "-o", "join.json")
        pbem("submit", "game", "join.json", status=status)
    assert game.audits()


def test_a_deputy_cannot_play():
    pbem("keygen", "deputy")
    new = ("new", "game", "--scenario=angamos", "--bot=chile", "--deputy=deputy.pub,dee@far.example")
    for seat in ("--player=peru=deputy.pub", "--invite=peru=Dee@far.example"):
        assert "sees through the fog" in pbem(*new, seat, status=1).stderr
    pbem(*new, "--invite=peru=peru@club.example")
    pbem("join", "game/invitations/peru.json", "--key=deputy", "-o", "join.json")
    for command in (
        ("submit", "game", "join.json"),
        ("replace", "game", "--player=peru=deputy.pub", "--reason=Why not"),
        ("resend", "game", "peru", "--to=dee@far.example"),
    ):
        assert "sees through the fog" in pbem(*command, status=1).stderr


def test_the_gm_is_told_once_of_a_game_without_the_hosts_deputy_and_a_handover_gives_it_one(clock):
    club = Club(clock)
    game = club.game()
    pbem("keygen", "deputy")
    club.configure(tables='[deputy]\nkey = "deputy.pub"\nemail = "dee@far.example"')
    assert "ok: New games get the deputy dee@far.example" in pbem("host", "check", "host.toml").stdout
    assert "it has no deputy" in club.run().to("gm").words
    pbem("handover", game.folder, "--reason=A deputy", "--deputy=deputy.pub,dee@far.example")
    assert club.run().recipients == ["chile", "chile", "dee", "peru", "peru"]
