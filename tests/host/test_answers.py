"""What the judge answers to each kind of mail, and to whom."""

import json
import re
from pathlib import Path

import pytest

from tests.support.club import pbem, write_json
from tests.support.post import DAY, GM, JUDGE, block, mail, reply, with_orders

TO_STARBOARD = {"ships": [{"ship": "Huáscar", "moves": [{"speed": 10, "starboard": 2}]}]}


def test_orders_get_a_signed_receipt_that_reads_them_back_and_is_threaded(club, game):
    file = game.signed("peru", orders=TO_STARBOARD, press=[{"to": ["chile"], "text": "Strike your flag"}])
    sent = with_orders(file)
    [answer] = club.run(sent)
    assert (answer.to, answer.receipt["accepted"]) == ("peru@club.example", True)
    assert all(words in answer.words for words in ("Huáscar", "starboard", "Strike your flag", "Wednesday 6 Mar"))
    assert answer.message["In-Reply-To"] == sent["Message-ID"]
    assert answer.message["Auto-Submitted"] == "auto-replied"
    pbem("verify", game.report("peru"), file, write_json("receipt.json", answer.receipt))


def test_orders_whose_read_back_fails_stand_and_get_their_receipt(club, game, monkeypatch):
    monkeypatch.setattr("pbem.reports.ironclads.orders.say", lambda *_, **__: 1 / 0)
    sent = club.run(with_orders(game.signed("peru", orders=TO_STARBOARD)))
    assert (sent.to("peru").receipt["accepted"], game.status["received"]) == (True, ["peru"])
    assert '"starboard": 2' in sent.to("peru").words
    assert "stand, but could not be put into words" in sent.to(GM).words


def test_a_receipt_gives_the_warnings(club, game):
    [answer] = club.run(with_orders(game.signed("peru", resign=True)))
    assert "with warnings" in answer.subject
    assert "Warning: resign: these orders resign the seat" in answer.words


def test_a_run_with_nothing_to_do_sends_and_prints_nothing(club, game):
    assert (club.run(), club.result.output) == ([], "")


def test_a_mail_cut_short_is_refused_and_earlier_orders_stand(club, game):
    club.run(with_orders(game.signed("peru")))
    for whole in (with_orders(game.signed("peru")), mail(block(game.signed("peru")))):
        [answer] = club.run(whole.as_bytes()[:-300])
        assert "not accepted" in answer.subject
        assert "JSON" in answer.words or "cut short" in answer.words
    assert "stand, as revision 1." in club.run(reply(game.opening.to("peru"), "status")).to("peru").words


def test_two_order_sets_in_one_mail_or_one_second_are_each_stored_and_answered(club, game):
    first, second, third = (game.signed("peru") for _ in range(3))
    sent = club.run(with_orders(first, second), with_orders(third))
    assert sorted((each.receipt["revision"], each.receipt["accepted"]) for each in sent) == [
        (n, True) for n in (1, 2, 3)
    ]


def test_a_file_both_attached_and_pasted_is_answered_once(club, game):
    file = game.signed("peru")
    assert len(club.run(mail(block(file), attach=[("orders.json", file.read_bytes())]))) == 1


@pytest.mark.parametrize(
    ("orders", "cause"),
    [({"shps": []}, "no such field; try ships"), ({"ships": TO_STARBOARD["ships"] * 2}, "orders.ships[1]")],
    ids=["unknown field", "two orders for one ship"],
)
def test_misspelt_or_contradictory_orders_are_refused(club, game, orders, cause):
    [answer] = club.run(with_orders(game.signed("peru", orders=orders)))
    assert (answer.receipt["accepted"], "REFUSED" in answer.subject) == (False, True)
    assert cause in answer.words


def test_a_duplicate_key_is_refused(club, game):
    [answer] = club.run(mail(game.signed("peru").read_text().replace('"turn": 1,', '"turn": 1, "turn": 1,')))
    assert "appears twice" in answer.words


def test_older_mail_that_overtakes_newer_does_not_displace_it(club, game):
    older, newer = game.signed("peru"), game.signed("peru")
    club.run(with_orders(newer))
    [answer] = club.run(with_orders(older))
    assert not answer.receipt["accepted"]
    assert "stand, as revision 2." in answer.words


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto-Submitted": "auto-replied"},
        {"Return-Path": "<>"},
        {"From": "MAILER-DAEMON@club.example", "Subject": "Warning: delayed"},
        {"From": JUDGE},
        {"Subject": "Automatic reply: away"},
    ],
    ids=str,
)
def test_automatic_mail_gets_no_reply_though_its_signed_orders_count(club, game, headers):
    assert club.run(reply(game.opening.to("peru"), "status", headers=headers)) == []
    file = game.signed("peru")
    assert club.run(with_orders(file, headers=headers)).to("peru").receipt["accepted"]
    assert club.run(with_orders(file, headers=headers)) == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Precedence": "bulk"},
        {"X-Auto-Response-Suppress": "All"},
        {"From": "no-reply@club.example"},
        {"List-Id": "<a.b>"},
    ],
    ids=str,
)
def test_mail_that_may_be_automatic_is_answered_only_for_a_seats_command_or_file(club, game, headers):
    assert club.run(mail("Buy now", sender="shop@far.example", headers=headers)) == []
    assert club.run(mail("status", sender="shop@far.example", headers=headers)) == []
    assert club.run(reply(game.opening.to("peru"), "I am at sea", headers=headers)).recipients == ["gm"]
    sent = club.run(reply(game.opening.to("peru"), "away 7 Mar", headers=headers))
    assert "away up to and including 2024-03-07" in sent.about("stands").to("peru").words
    file = game.signed("peru")
    assert "cut short" in club.run(reply(game.opening.to("peru"), block(file)[:-60], headers=headers)).to("peru").words
    assert club.run(with_orders(file, headers=headers)).to("peru").receipt["accepted"]
    assert club.run(with_orders(file, headers=headers)) == []


@pytest.mark.parametrize("headers", [{"Auto-Submitted": "auto-generated"}, {"Return-Path": "<>"}], ids=str)
def test_a_holiday_that_a_program_asks_for_with_the_token_is_taken_and_not_answered(club, game, headers):
    before = game.status["deadline"]
    sent = club.run(reply(game.opening.to("peru"), "away 7 Mar", headers=headers))
    assert (sent.about("deadline").recipients, len(sent)) == (["chile", "peru"], 2)
    assert game.status["deadline"] == before + 4 * DAY


def test_the_judge_does_not_answer_its_own_mail(club, game):
    assert club.run(*(each.data for each in game.opening)) == []


def test_replies_to_a_stranger_are_capped_each_day_and_so_are_those_to_all_strangers(club, game):
    assert len(club.run(*(mail("Hello", sender="who@far.example") for _ in range(5)))) == 3
    assert len(club.run(*(mail("Hello", sender=f"who{n}@far.example") for n in range(60)))) == 47
    assert club.run(mail("Hello")).recipients == ["gm", "peru"]
    club.clock.now += DAY + 1
    assert len(club.run(mail("Hello", sender="who@far.example"))) == 1


def test_a_holiday_notice_with_no_mark_cannot_talk_to_the_judge_for_ever(club, game):
    sent, answers = [game.opening.to("peru")], 0
    while sent:
        sent = [each for each in club.run(reply(sent[0], "I am at sea until May.")) if each.to != GM]
        answers += len(sent)
        assert answers <= 20
    assert club.run(with_orders(game.signed("peru"))).to("peru").receipt["accepted"]


def test_whoever_resends_a_signed_file_the_answer_goes_to_the_seat_alone(club, game):
    assert club.run(with_orders(game.signed("peru"), sender="spy@far.example")).recipients == ["peru"]


def test_a_forged_file_gets_an_error_with_no_receipt_and_no_token(club, game):
    [answer] = club.run(with_orders(game.signed("peru", key="chile"), sender="spy@far.example"))
    assert (answer.to, answer.files) == ("spy@far.example", {})
    assert "did not sign" in answer.words
    assert b"pbem-" not in answer.data


def test_orders_for_an_unknown_game_and_an_unsigned_draft_are_told_so(club, game):
    assert "no game here has the id" in club.run(with_orders(game.signed("peru", game="0" * 64))).to("peru").words
    draft = game.opening.to("peru").saved("draft.json")
    assert "this is a draft" in club.run(with_orders(draft)).to("peru").words
    assert club.run(with_orders(draft, game.signed("peru"))).to("peru").receipt["accepted"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("help", "away 31 Dec"),
        ("help", "up to 20 such mails a day, and 30 order files a turn"),
        ("Status?", "No orders are in yet from chile"),
        ("resend", "Report to"),
        ("resend 7", "no report of turn 7"),
        ("away", "is not a date"),
    ],
)
def test_a_command_needs_the_seats_token_and_is_answered_only_to_its_address(club, game, command, words):
    [answer] = club.run(reply(game.opening.to("peru"), command, sender="other@far.example"))
    assert answer.to == "peru@club.example"
    assert words in answer.words
    [answer] = club.run(mail(command))
    assert "must be a reply" in answer.words


@pytest.mark.parametrize("kept", ["subject", "id", "text"])
def test_a_reply_carries_the_token_whichever_part_of_it_survives(club, game, kept):
    report = game.opening.to("peru")
    report.subject, report.id, report.text = (
        getattr(report, part) if part == kept else "<lost@far.example>" for part in ("subject", "id", "text")
    )
    assert "where the game stands" in club.run(reply(report, "status")).to("peru").subject


def test_a_report_that_is_asked_for_again_has_a_new_message_id(club, game):
    first = game.opening.to("peru")
    again = club.run(reply(first, "resend")).to("peru")
    assert again.files == first.files
    assert again.id != first.id  # or Gmail would drop it


def test_a_replaced_players_orders_key_and_token_are_void(club, game):
    old = game.signed("peru")
    club.run(with_orders(old))
    pbem("replace", game.folder, "--invite=peru=bea@club.example", "--reason=Left the club")
    sent = club.run()
    assert sent.recipients == ["bea", "chile"]
    assert "Intervention".upper() in sent.to("chile").text
    pbem("join", sent.to("bea").saved("invitation.html"), "--key=bea", "-o", "join.json")
    sent = club.run(with_orders("join.json", sender="bea@club.example"))
    assert "peru.html" in sent.to("bea").files
    assert "now due by" in sent.to("chile").words
    assert game.status["received"] == []
    assert "did not sign" in club.run(with_orders(old)).to("peru").words
    assert "must be a reply" in club.run(reply(game.opening.to("peru"), "resend")).to("peru").words


def test_a_consent_is_kept_for_the_gm(club, game):
    pbem("keygen", "new")
    pbem("consent", game.report("peru"), "--key=peru", "--new-key=new.pub", "-o", "consent.json")
    sent = club.run(with_orders("consent.json"))
    [kept] = Path("games/duel/consents").iterdir()
    assert sent.recipients == ["gm", "peru"]
    assert str(kept) in sent.to(GM).words
    pbem("replace", game.folder, "--player=peru=new.pub", "--reason=Rotation", "--consent", kept)
    assert club.run().recipients == ["chile", "peru"]


def test_a_mail_over_the_limit_is_refused_by_that_limit(club, game):
    sent = club.run(mail().as_bytes() + b"x" * (10 << 20))
    assert [("at most 10 MiB" in sent.to(each).words) for each in ("peru", GM)] == [True, True]


def test_a_file_that_was_played_and_is_sent_again_gets_the_receipt_that_accepted_it(club, game):
    file = game.signed("peru")
    first = club.run(with_orders(file, game.signed("chile"))).about("accepted").to("peru")
    assert club.run(with_orders(file)).to("peru").receipt == first.receipt


def test_receipts_are_capped_for_each_turn_and_the_last_orders_still_count(club, game):
    assert len(club.run(with_orders(*(game.signed("peru") for _ in range(32))))) == 30
    assert "revision 32." in club.run(reply(game.opening.to("peru"), "status")).to("peru").words


def test_a_holiday_notice_that_answers_once_a_day_is_soon_left_unanswered(club, game):
    pbem("pause", game.folder)
    sent = club.run()
    for _ in range(6):
        club.clock.now += DAY
        sent = club.run(reply(sent.to("peru"), "I am at sea."))
    assert sent == []


@pytest.mark.parametrize("text", ["Hello,\n\nstatus\n\nThanks", "On Monday the judge wrote:\n> a report\n\nstatus"])
def test_a_command_may_follow_a_greeting_or_a_quotation(club, game, text):
    [answer] = club.run(mail(text, headers={"In-Reply-To": game.opening.to("peru").id}))
    assert "where the game stands" in answer.subject


def test_orders_forwarded_under_a_subject_that_is_a_command_are_taken(club, game):
    text = "".join(f"> {line}\n" for line in block(game.signed("peru")).splitlines())
    assert club.run(mail(text, headers={"Subject": "Resend"})).to("peru").receipt["accepted"]


def test_text_that_is_not_unicode_is_answered_like_any_other(club, game):
    head = "From: who@far.example\nContent-Type: text/plain; charset=utf-7\nSubject: %s\n\naway +2AA-\n"
    sent = club.run((head % "x").encode(), (head % game.opening.to("peru").subject).encode())
    assert sent.recipients == ["gm", "peru", "who"]


def test_an_answer_that_cannot_be_written_holds_up_no_other_mail(club, game, monkeypatch):
    monkeypatch.setattr("pbem.host.outbox.compose.Composer._standing", lambda *_: 1 / 0)
    sent = club.run(reply(game.opening.to("peru"), "status"), reply(game.opening.to("chile"), "resend"))
    assert (sent.recipients, club.run()) == (["chile", "gm"], [])


def outcomes():
    rows = map(json.loads, pbem("mail", "host.toml", "--json").stdout.splitlines())
    return [row["outcome"] for row in rows if row["list"] == "received"]


def test_pbem_mail_says_which_mails_got_no_answer_because_of_a_cap(club, game):
    sent = club.run(*(reply(game.opening.to("peru"), "status") for _ in range(21)))
    sent += club.run(reply(game.opening.to("peru"), "resend"))
    sent += club.run(*(mail("status", sender="who@far.example") for _ in range(4)))
    assert (sent.recipients.count("peru"), sent.recipients.count("who")) == (20, 3)
    assert [place for place, each in enumerate(outcomes(), 1) if "NO ANSWER" in each] == [21, 22, 26]


def test_a_receipt_for_orders_that_were_replaced_in_the_same_run_says_so(club, game):
    first, second = game.signed("peru"), game.signed("peru", orders=TO_STARBOARD)
    sent = club.run(with_orders(first), with_orders(second), with_orders(second))
    assert "Your revision 2 has since REPLACED them" in sent.about("since replaced").to("peru").words
    assert sorted(each.receipt["revision"] for each in sent if "REPLACED" not in each.words) == [2, 2]
    assert [each.partition("turn 1, ")[2] for each in outcomes()] == [
        "revision 1",
        "revision 2",
        "revision 2, which have come before",
    ]


def test_a_refusal_that_goes_after_the_turn_is_resolved_says_so_and_drops_its_advice(club, game):
    older, newer, too_soon = game.signed("peru"), game.signed("peru"), reply(game.opening.to("peru"), "resend 1")
    sent = club.run(with_orders(newer), with_orders(older), too_soon, with_orders(game.signed("chile")))
    refusal = sent.about("REFUSED").to("peru").words
    assert ("turn 1 has been resolved" in refusal, "check the clock" in refusal) == (True, False)
    assert "turn 1 has been resolved" in sent.about("your command").to("peru").words


def test_an_old_report_says_at_its_top_that_the_game_has_gone_on(club, game):
    club.run(with_orders(game.signed("peru")), with_orders(game.signed("chile")))
    assert club.run(reply(game.opening.to("peru"), "resend 0")).to("peru").words.startswith("The game has gone on")


def test_a_report_that_is_sent_again_says_first_that_the_game_is_paused_and_that_the_orders_are_in(club, game):
    pbem("pause", game.folder)
    club.run(with_orders(game.signed("peru")))
    sent = club.run(*(reply(game.opening.to(seat), "resend") for seat in game.seats))
    top = "The game is paused, so there is no deadline for now. Your orders for turn 1 are in, as revision 1."
    assert sent.to("peru").words.startswith(top)
    assert "are in, as revision 1." in sent.to("peru").message.get_body(("html",)).get_content()
    assert "are in" not in sent.to("chile").words


def test_a_day_of_holiday_is_charged_once_though_the_seat_comes_back_and_leaves_again(club, game):
    said = [
        club.run(reply(game.opening.to("peru"), command)).about("stands").to("peru").words
        for command in ("away 9 Mar", "back", "away 8 Mar", "away 10 Mar")
    ]
    assert [int(re.search(r"(\d+) days of holiday", each)[1]) for each in said] == [8, 8, 8, 7]
    assert ["You are back" in each for each in said] == [False, True, False, False]


@pytest.mark.parametrize("text", ["Status please", "Please, status."])
def test_a_command_may_say_please(club, game, text):
    assert "where the game stands" in club.run(reply(game.opening.to("peru"), text)).to("peru").subject
