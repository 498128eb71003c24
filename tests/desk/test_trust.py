"""The desk and the GM's powers: keys, rewinds and handovers."""

import shutil

import pytest
from playwright.sync_api import expect

from pbem.protocol.documents import digest, sign
from tests.support.cheating import WEAK_KEYS, key_text
from tests.support.club import Game, key_in, pbem, read_json, write_json


def signed_again(report, key="game/gm.key", **changes):
    return write_json("false.json", sign(report | changes, key_in(key)))


def test_a_key_that_has_no_secret_is_refused(tab, game):
    report = read_json(game.report("peru"))
    for name in ("the identity", "of order 8", "the base point plus that of order 2", "no point"):
        report["log"][0]["seats"]["chile"]["key"] = key_text(WEAK_KEYS[name])
        tab.open_paper(game.report("peru"))
        tab.says("Checked in the signed data")
        tab.open_paper(signed_again(report, game=digest(report["log"][0])))
        tab.warns("names a weak key")


def test_a_hidden_rewind_or_change_of_key_is_named_and_a_stooges_consent_is_doubted(tab, game):
    pbem("keygen", "stooge")
    pbem("resolve", "game", "--force")
    pbem("replace", "game", "--player=peru=stooge.pub", "--reason=For a moment")
    for seat, key in (("peru", "stooge"), ("chile", "chile")):
        pbem("consent", game.report(seat), "--key", key, "--rewind-to=0", "-o", f"{seat}.json")
    pbem("rewind", "game", "--to=0", "--reason=Agreed", "--consent=peru.json", "--consent=chile.json")
    pbem("resolve", "game", "--force")
    report = read_json(game.report("chile"))
    tab.open_paper(game.report("chile"))
    tab.says("The key of peru was the GM's own, or was put in WITHOUT consent")
    tab.says("Checked in the signed data")
    tab.open_paper(signed_again(report, rewinds=[]))
    tab.warns("has a rewind that this report leaves out")
    tab.open_paper(signed_again(report, log=[entry for entry in report["log"] if entry["kind"] != "seat"]))
    tab.warns("such as a change of key")


def test_it_follows_a_handover_and_warns_of_a_stale_one_a_false_one_and_the_old_gm(tab):
    pbem("keygen", "deputy")
    game = Game("--deputy=deputy.pub")
    pbem("escrow", "game", "-o", "stale")
    pbem("resolve", "game", "--force")
    tab.open_paper(game.report("peru"))
    tab.says("Checked in the signed data")
    shutil.move("game", "old")
    pbem("takeover", "stale.escrow.age", "--key=deputy", "-o", "game")
    tab.open_paper(game.report("peru"))
    tab.warns("the new GM has undone play")
    tab.says("by his deputy's takeover")
    report = read_json(game.report("peru"))
    *log, entry = report["log"]
    for false in ({"warrant": sign(entry["warrant"], key_in("chile"))}, {"warrant": None}):
        tab.open_paper(signed_again(report, log=[*log, sign(entry | false, key_in("game/gm.key"))]))
        tab.warns("whom neither the old GM, nor his deputy, nor every seat allowed")
        tab.open_paper(signed_again(report, "old/gm.key"))
        tab.warns("not the report that the GM sent")
    tab.open_paper("old/reports/0001/peru.json")
    tab.warns("a GM who has since been replaced")
    pbem("handover", "old", "--reason=I am back")
    tab.open_paper("old/reports/0001/peru.json")
    tab.warns("the game has two histories")
    pbem("resolve", "game", "--force")
    tab.open_paper(game.report("peru"))
    tab.says("forced turn 1 WITHOUT fresh orders")
    tab.says("Checked in the signed data")
    expect(tab.desk.get_by_role("alert")).to_have_count(0)


def test_a_seat_that_was_joined_with_another_key_than_this_browsers_is_flagged(tab):
    game = Game("--invite=peru=peru@club.example", seats=["chile"])
    tab.open_paper("game/invitations/peru.json")
    tab.take_the_seat()
    pbem("join", "game/invitations/peru.json", "--key=the-gms", "-o", "join.json")
    pbem("submit", "game", "join.json")
    tab.open_paper(game.report("peru"))
    tab.warns("not the one with which this browser answered the invitation")
    assert tab.desk.get_by_role("alert").inner_text().count("This seat's key") == 1
    # Once the seat has changed hands, the earlier report is no cause for alarm.
    earlier = shutil.copy(game.report("peru"), "earlier.json")
    pbem("keygen", "new")
    pbem("replace", "game", "--player=peru=new.pub", "--reason=Overboard")
    tab.open_paper(game.report("peru"))
    tab.says("Overboard")
    tab.open_paper(earlier)
    expect(tab.desk).not_to_contain_text("Overboard")
    tab.says("Checked in the signed data")
    assert tab.desk.get_by_role("alert").all_inner_texts() == []


@pytest.mark.parametrize(
    ("flags", "words"), [([], "The GM says that its player asked for one"), (["--gm-holds"], "WITHOUT")]
)
def test_a_key_that_was_asked_for_is_told_as_the_gms_claim_unless_he_holds_it(tab, game, flags, words):
    reason = "The player asked for a new key, and answered the invitation that was mailed to his address."
    pbem("keygen", "new")
    pbem("replace", "game", "--player=peru=new.pub", f"--reason={reason}", *flags)
    tab.open_paper(game.report("chile"))
    tab.says(words)
    assert words in pbem("verify", game.report("chile")).stdout
