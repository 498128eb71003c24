"""Mail that a server withholds, cannot give or hides, and folders that go missing."""

import mailbox
import os
import shutil
from pathlib import Path

import pytest

from tests.support.club import pbem
from tests.support.faulty_imap import HANG_UP
from tests.support.post import DAY, GM, HOUR, JUDGE, MINUTE, block, bounce, mail, reply, with_orders

SPAM = mail("Buy now", sender="shop@far.example").as_bytes()


def runs(club, count, status=0):
    for _ in range(count):
        club.clock.now += 5 * MINUTE
        club.run(status=status)


@pytest.mark.parametrize(
    ("what", "answer"),
    [
        ("", "OK FETCH completed."),
        (r".*BODY.PEEK\[\]", "OK Success"),
        ("", "NO [UNAVAILABLE] FETCH Server error while fetching messages"),
        (r".*BODY.PEEK\[\]", "NO The requested message could not be converted"),
        (r".*BODY.PEEK\[\]", HANG_UP),
    ],
    ids=["nothing at all", "no body", "a passing error", "an error for the body", "it hangs up"],
)
def test_orders_that_the_server_withholds_hold_the_turn_and_count_when_they_come(club, servers, hosted, what, answer):
    deadline = hosted.status["deadline"]
    club.run_until(deadline - HOUR)
    uid = servers.deliver(JUDGE, with_orders(hosted.signed("peru")).as_bytes())
    servers.send(with_orders(hosted.signed("chile"), sender="chile@club.example"))
    servers.proxy.faults[f"INBOX: UID FETCH {uid} {what}"] = answer
    runs(club, 2)
    assert (hosted.status["received"], servers.unread(GM)) == (["chile"], [])
    runs(club, 1)
    assert f"INBOX (UID {uid})" in servers.unread(GM).to(GM).words
    club.run_until(deadline + 2 * HOUR)
    assert "may hold orders" in servers.unread(GM).to(GM).words
    assert "Cannot be fetched" in pbem("mail", "host.toml").stdout
    servers.proxy.faults.clear()
    club.run()
    assert hosted.defaulted() == [[]]
    assert "Cannot be fetched" not in pbem("mail", "host.toml").stdout


@pytest.mark.parametrize(
    ("what", "answer"),
    [("", "NO Internal error occurred."), ("", "BAD Command failed"), ("", HANG_UP), (r".*BODY.PEEK\[\]", "OK Done")],
    ids=["NO", "BAD", "it hangs up", "no body"],
)
def test_spam_that_cannot_be_fetched_is_set_aside_and_the_games_go_on(club, servers, hosted, what, answer):
    uid = servers.deliver(JUDGE, SPAM, "Unwanted")
    servers.deliver(JUDGE, with_orders(hosted.signed("peru")).as_bytes(), "Unwanted")
    servers.proxy.faults[f"Unwanted: UID FETCH {uid} {what}"] = answer
    assert f"Unwanted (UID {uid})" in pbem("host", "check", "host.toml", status=1).stderr
    runs(club, 4)
    assert f"Unwanted (UID {uid})" in servers.unread(GM).to(GM).words
    club.run_past_deadline(hosted)
    assert hosted.defaulted() == [["chile"]]


@pytest.mark.parametrize("what", ["UID FETCH", r"PEEK\[\]"])
def test_a_server_that_refuses_every_mail_costs_no_seat_its_orders(club, servers, hosted, what):
    servers.deliver(JUDGE, with_orders(hosted.signed("chile")).as_bytes())
    club.run()
    servers.deliver(JUDGE, with_orders(hosted.signed("peru"), sender="work@far.example").as_bytes(), "Unwanted")
    servers.proxy.faults[what] = "NO Internal error occurred."
    runs(club, 2)
    club.run_past_deadline(hosted, status=1)
    assert "hands over no other mail" in servers.unread(GM)[0].words
    servers.proxy.faults.clear()
    club.run()
    assert hosted.defaulted() == [[]]


@pytest.mark.parametrize("answer", ["NO Interner Fehler", HANG_UP], ids=["NO", "it hangs up"])
def test_a_mail_that_may_be_anyones_holds_the_turn_while_the_silent_seats_can_send_again(club, servers, hosted, answer):
    deadline = hosted.status["deadline"]
    club.run_until(deadline - 2 * HOUR)
    servers.proxy.faults[f"UID FETCH {servers.deliver(JUDGE, with_orders(hosted.signed('peru')).as_bytes())} "] = answer
    servers.send(with_orders(hosted.signed("chile")))
    runs(club, 3)
    assert [len(servers.unread(f"{seat}@club.example").about("send them again")) for seat in hosted.seats] == [1, 0]
    club.run_until(deadline + 18 * HOUR)
    assert "HELD: a mail in the folder INBOX (UID 1) could not be read" in pbem("status", hosted.folder).stdout
    club.run_until(deadline + 19 * HOUR)
    assert hosted.defaulted() == [["peru"]]
    servers.proxy.faults.clear()
    club.run()
    assert "came in time, and were read only after" in servers.unread(GM)[-1].words


def test_a_seat_whose_mail_is_stuck_frees_the_turn_by_sending_again(club, servers, hosted):
    orders = with_orders(hosted.signed("peru"), hosted.signed("chile"))
    servers.proxy.faults[rf"UID FETCH {servers.deliver(JUDGE, orders.as_bytes())} .*PEEK\[\]"] = "NO Cannot convert"
    servers.send(mail("Hello", sender="who@far.example"))
    runs(club, 3)
    club.clock.now += MINUTE
    servers.send(orders)
    club.run()
    assert hosted.defaulted() == [[]]


@pytest.mark.parametrize("given", ["half of it", "a notice in its place"])
def test_a_mail_that_comes_short_is_asked_for_again(club, servers, hosted, given):
    whole = with_orders(hosted.signed("peru")).as_bytes()
    stand_in = b"Subject: Retrieval using the IMAP4 protocol failed for the following message: 1\r\n\r\nSorry.\r\n"
    data = (whole[: len(whole) // 2] if given == "half of it" else stand_in).decode()
    uid = servers.deliver(JUDGE, whole)
    servers.proxy.faults[rf"UID FETCH {uid} .*PEEK\[\]"] = (
        f"* 1 FETCH (UID {uid} BODY[] {{{len(data)}}}\r\n{data})",
        "OK Done",
    )
    club.run()
    servers.proxy.faults.clear()
    club.run()
    assert servers.unread("peru@club.example").to("peru").receipt["accepted"]


def test_a_players_reply_by_an_alias_is_answered_unless_it_is_to_the_person(club, shared):
    for to, answers in (("referee@club.example", ["peru"]), ("a.gm@gmail.com", []), (GM, [])):
        shared.box.add(reply(shared.opening.to("peru"), "status", headers={"To": to}))
        assert club.run().recipients == answers


def test_a_withheld_mail_that_is_deleted_holds_the_turn_only_while_the_seats_can_send_again(club, servers, hosted):
    uid = servers.deliver(JUDGE, SPAM)
    servers.proxy.faults[f"UID FETCH {uid} "] = "OK Done"
    club.run_past_deadline(hosted)
    assert hosted.defaulted() == []
    with servers.mailbox(JUDGE) as client:
        client.select_folder("INBOX")
        client.delete_messages([uid])
        client.expunge()
    club.run()
    assert hosted.defaulted() == []
    assert hosted.status["deadline"] >= club.clock.now + 12 * HOUR
    club.run_past_deadline(hosted)
    assert hosted.defaulted() == [["chile", "peru"]]
    assert "set it aside" in pbem("mail", "host.toml").stdout


def test_a_complete_turn_waits_for_a_seats_newer_mail_that_is_withheld(club, servers, hosted):
    servers.send(with_orders(hosted.signed("peru"), hosted.signed("chile")))
    newer = hosted.signed("peru")
    servers.proxy.faults[rf"UID FETCH {servers.deliver(JUDGE, with_orders(newer).as_bytes())} .*PEEK\[\]"] = "OK Done"
    runs(club, 4)
    servers.proxy.faults.clear()
    club.run()
    assert [each["revision"] for each in hosted.export("--full") if each.get("seat") == "peru"] == [3]


@pytest.mark.parametrize(
    "faults",
    [
        {"SEARCH SINCE": "BAD Unsupported search key"},
        {"SEARCH SINCE": "OK SEARCH completed"},
        {"SEARCH": "NO [CANNOT] Search is disabled"},
        {"SEARCH UID": "BAD Parse error", r"PEEK\[\]<": "BAD Partial fetch is not supported"},
        {": SELECT": "NO Read-only", "STORE": "NO Read-only"},
    ],
    ids=["no SINCE", "SINCE finds nothing", "no SEARCH", "no UID range or partial fetch", "read-only"],
)
def test_a_server_that_lacks_a_feature_is_still_read(club, servers, faults):
    club.configure(tables=servers.faulty_tables())
    servers.proxy.faults |= faults
    game = club.game()
    servers.deliver(JUDGE, mail("Hello", sender="old@club.example").as_bytes(), ago=30 * DAY)
    assert "can read INBOX, Unwanted" in pbem("host", "check", "host.toml").stdout
    for seat in game.seats:
        servers.send(with_orders(game.signed(seat)))
        club.run()
    assert (game.defaulted(), servers.unread("old@club.example")) == ([[]], [])


def test_a_junk_folder_with_no_mark_is_known_by_its_name(club, servers, hosted):
    folders = ["Junk-E-Mail", "INBOX.Spamverdacht", "Courrier indésirable", "Спам", "垃圾邮件"]
    with servers.mailbox(JUDGE) as client:
        for folder in [*folders, "Holidays"]:
            client.create_folder(folder)
    for folder in folders:
        servers.deliver(JUDGE, with_orders(hosted.signed("peru")).as_bytes(), folder)
    said = pbem("host", "check", "host.toml").stdout
    assert ([each for each in [*folders, "Holidays"] if each in said], hosted.status["received"]) == (folders, [])
    club.run()
    assert {each.receipt["revision"] for each in servers.unread("peru@club.example")} == {1, 2, 3, 4, 5}
    assert hosted.status["received"] == ["peru"]


def test_a_folder_that_cannot_be_opened_is_named_and_no_turn_closes(club, servers, hosted):
    servers.proxy.faults['(SELECT|EXAMINE) "Unwanted"'] = "NO Internal error"
    club.run_past_deadline(hosted, status=1)
    assert "cannot open the folder Unwanted" in servers.unread(GM).to(GM).words
    assert hosted.defaulted() == []


@pytest.fixture
def shared(club):
    """A Maildir on Gmail, which the GM uses too."""
    Path("host.toml").write_text(
        f'address = "a.gm+pbem@gmail.com"\ngames = "games"\ngm = "{GM}"\n[folders]\nmaildir = "m"'
    )
    box, game = mailbox.Maildir("m"), club.game()
    game.opening, game.box = club.run(), box
    return game


@pytest.mark.parametrize("to", ["agm+pbem@gmail.com", "A.G.M+pbem@googlemail.com"])
def test_any_spelling_of_a_gmail_address_reaches_the_judge(club, shared, to):
    shared.box.add(reply(shared.opening.to("peru"), "status", headers={"To": to}))
    assert "where the game stands" in club.run().to("peru").subject


@pytest.mark.parametrize("to", ["a.gm@gmail.com", "alias@club.example", "undisclosed-recipients:;"])
def test_signed_orders_count_whomever_their_mail_names_and_a_damaged_file_is_reported(club, shared, to):
    shared.box.add(with_orders(shared.signed("peru"), headers={"To": to}))
    shared.box.add(mail("Dinner at eight?", headers={"To": to}))
    assert club.run().to("peru").receipt["accepted"]
    shared.box.add(mail(block(shared.signed("chile"))[:-80], sender="chile@club.example", headers={"To": to}))
    [digest] = club.run()
    assert (digest.to, "damaged file" in digest.words) == (GM, True)


def test_a_bounce_that_comes_back_without_the_plus_part_is_seen(club, shared):
    shared.box.add(b"To: a.gm@gmail.com\n" + bounce(shared.opening.to("peru")))
    assert "not delivered" in club.run().to(GM).words


def test_a_gm_whose_address_differs_from_the_judges_only_in_its_dots_keeps_his_mail(club):
    text = 'address = "a.gm@gmail.com"\ngames = "games"\ngm = "agm@gmail.com"\n[folders]\nmaildir = "m"'
    Path("host.toml").write_text(text)
    mailbox.Maildir("m").add(mail("Dinner at eight?", headers={"To": "agm@gmail.com"}))
    assert club.run() == []


def test_a_file_in_the_inbox_that_cannot_be_read_holds_the_turn_and_stops_no_other_mail(club, game, monkeypatch):
    club.post(with_orders(game.signed("peru")), with_orders(game.signed("chile")))
    real = Path.open

    def guarded(path, *args, **more):
        if path.name == "0001.eml":
            raise PermissionError(13, os.strerror(13), str(path))
        return real(path, *args, **more)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", guarded)
        assert "0001.eml: Permission denied" in club.run_past_deadline(game).about("pbem:")[0].words
    club.run()
    assert game.defaulted() == [[]]


@pytest.mark.parametrize("mount_point", [False, True], ids=["it is gone", "an empty folder is in its place"])
def test_an_inbox_that_is_not_mounted_is_not_made_anew_and_no_turn_closes(club, game, mount_point):
    club.run_until(game.status["deadline"])
    club.post(with_orders(game.signed("peru"), game.signed("chile")))
    Path("inbox").rename("away")
    if mount_point:
        Path("inbox").mkdir()
    club.clock.now += 2 * HOUR
    assert "the inbox, inbox, is" in club.run(status=1).to(GM).words
    assert "the inbox, inbox, is" in pbem("host", "check", "host.toml", status=1).stderr
    assert (game.defaulted(), Path("inbox").exists()) == ([], mount_point)
    shutil.rmtree("inbox", ignore_errors=True)
    Path("away").rename("inbox")
    club.run()
    assert game.defaulted() == [[]]


def test_an_outbox_on_a_disk_that_is_not_mounted_is_not_made_anew(club):
    club.configure(tables='[folders]\noutbox = "disk/out"')
    game = club.game()
    club.run()
    Path("disk").rename("away")
    club.run(with_orders(game.signed("peru")), status=1)
    Path("away").rename("disk")
    club.run()
    assert len(list(Path("disk/out").glob("receipt*"))) == 1


@pytest.mark.parametrize("moved", ["games/duel", "games"], ids=["one game", "an empty folder is in the place of all"])
def test_mail_for_a_game_that_is_moved_aside_is_kept_until_it_is_back(club, game, moved):
    mails = [with_orders(game.signed("peru")), reply(game.opening.to("chile"), "status")]
    Path(moved).rename("aside")
    Path("games").mkdir(exist_ok=True)
    [digest] = club.run(*mails, status=1)
    assert all(words in digest.words for words in ("games/duel has left", "mail has come for it"))
    assert pbem("mail", "host.toml", "duel").stdout.count("KEPT") == 2
    Path("aside").replace(moved)
    sent = club.run()
    assert (sent.to("peru").receipt["accepted"], "stands" in sent.to("chile").subject) == (True, True)


def test_mail_for_a_game_that_never_comes_back_is_answered_in_the_end(club, game):
    orders = with_orders(game.signed("peru"))
    shutil.rmtree(game.folder)
    club.run(orders, status=1)
    club.clock.now += 30 * DAY
    assert "no game here has the id" in club.run().to("peru").words


def test_a_finished_game_can_be_taken_away_with_no_alarm(club, game):
    pbem("end", game.folder, "--reason=Enough")
    report = club.run().about("the end").to("peru")
    shutil.rmtree(game.folder)
    [answer] = club.run(reply(report, "resend"))
    assert "that game is over" in answer.words


def test_orders_on_which_pbem_itself_fails_hold_that_seats_turn(club, game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pbem.judge.intake.vet", lambda *_: 1 / 0)
        club.run(with_orders(game.signed("peru"), sender="work@far.example"))
    assert "may hold orders" in club.run_past_deadline(game).to(GM).words
    pbem("submit", game.folder, "inbox/read/0001.eml")
    club.run()
    assert game.defaulted() == [["chile"]]


@pytest.mark.parametrize("what", ["AUTHENTICATE", r"PEEK\[\]"])
def test_a_damaged_mail_that_the_server_kept_past_the_deadline_earns_time_every_time(club, servers, hosted, what):
    servers.deliver(JUDGE, with_orders(hosted.signed("chile")).as_bytes())
    for _ in range(2):
        deadline = hosted.status["deadline"]
        club.run_until(deadline - 2 * HOUR)
        servers.deliver(JUDGE, reply(hosted.opening.to("peru"), block(hosted.signed("peru"))[:-80]).as_bytes())
        servers.proxy.faults[what] = "NO [UNAVAILABLE] Try later"
        club.run(status=None)
        club.clock.now = deadline + HOUR
        servers.proxy.faults.clear()
        club.run()
        club.run()
        assert (hosted.defaulted(), hosted.status["deadline"] > deadline) == ([], True)
