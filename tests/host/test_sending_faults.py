"""Refusals by the SMTP server, and mail that comes back."""

from pathlib import Path

import pytest

from pbem.mail.replies import objection_in
from tests.support.club import pbem
from tests.support.post import DAY, GM, HOUR, MINUTE, block, bounce, mail, reply, with_orders

ACCOUNT = [
    ("DATA", "554 5.2.252 SendAsDenied; judge not allowed to send as other"),
    ("MAIL", "550 5.4.5 Daily user sending quota exceeded"),
    ("RCPT", "554 5.7.1 <peru@club.example>: Relay access denied"),
]


@pytest.mark.parametrize(
    ("stage", "answer", "objection"),
    [
        ("RCPT", "550 5.1.1 The email account that you tried to reach does not exist", "recipient"),
        ("RCPT", "550 5.1.1 <sender@spam.example>: Recipient address rejected: User unknown", "recipient"),
        ("RCPT", "550 5.1.1 <a@b.example>: User unknown in relay recipient table", "recipient"),
        ("RCPT", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", "recipient"),
        ("RCPT", "552 5.2.2 Mailbox full", "recipient"),
        ("RCPT", "550 Unrouteable address", "recipient"),
        ("RCPT", "550 Benutzer unbekannt", "recipient"),
        ("DATA", "550 Message was not accepted -- invalid mailbox", "recipient"),
        ("RCPT", "550 5.1.8 Access denied, bad outbound sender", "unclear"),
        ("RCPT", "550 5.1.90 You have reached your daily limit for message recipients", "unclear"),
        ("RCPT", "550 5.1.0 <judge@club.example>: Sender address rejected: User unknown", "unclear"),
        ("RCPT", "550 Requested action not taken: mailbox unavailable", "unclear"),
        ("RCPT", "550 Host 10.5.1.1 is refused", "unclear"),
        ("RCPT", "553 Нет", "unclear"),
        ("RCPT", "550 Compte suspendu", "unclear"),
        ("DATA", "550 5.7.1 Daily sending limit exceeded", "unclear"),
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", "unclear"),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", "unclear"),
        ("DATA", "450 4.7.1 Error: too many messages", "unclear"),
        (
            "DATA",
            "552 5.7.0 This message was blocked because its content presents a potential security issue",
            "content",
        ),
        ("DATA", "554 5.7.1 Message rejected under suspicion of SPAM", "content"),
        ("DATA", "550 5.6.0 Nein", "content"),
        ("DATA", "552 5.3.4 Message too big for system", "size"),
        ("MAIL", "552 Message size exceeds fixed maximum message size", "size"),
        ("MAIL", "553 5.7.1 Not owned by user", "account"),
        ("RCPT", "530 5.7.0 Must issue STARTTLS first", "account"),
        ("RCPT", "421 4.7.0 Try again later, closing connection", "account"),
        ("RCPT", "450 4.2.0 Greylisted", "deferral"),
        ("RCPT", "450 4.1.1 User unknown", "deferral"),
    ],
)
def test_what_a_refusal_is_about(stage, answer, objection):
    assert objection_in(stage, int(answer[:3]), answer[4:]) == objection


@pytest.mark.parametrize(("stage", "answer"), ACCOUNT)
def test_a_refusal_of_the_account_keeps_all_mail_backs_off_and_sends_when_it_lifts(
    club, servers, hosted, stage, answer
):
    servers.send(with_orders(hosted.signed("peru"), hosted.signed("chile")))
    tried = []
    servers.refuse = lambda at, _: at == stage and (tried.append(club.clock.now) or answer)
    club.run(status=1)
    assert answer in club.result.stderr  # the digest could not go either, so cron mails it
    for _ in range(18):
        club.clock.now += 10 * MINUTE
        club.run(status=1)
    assert 4 <= len(set(tried)) <= 12
    assert pbem("mail", "host.toml").stdout.count(f"WAITS: {answer}") == 5
    servers.refuse = lambda *_: None
    club.clock.now += HOUR
    club.run()
    assert [len(servers.unread(f"{name}@club.example")) for name in ("peru", "chile", "gm")] == [2, 2, 1]


def test_an_unclear_refusal_of_some_recipients_holds_up_no_other(club, servers, hosted):
    others = [club.game(name=f"other-{number}") for number in range(2)]
    servers.refusals["chile@club.example"] = "550 5.7.1 Blocked by policy"
    for _ in range(4):
        club.run(status=1)
        club.clock.now += HOUR
    assert len(servers.unread("peru@club.example")) == len(others)
    assert "Blocked by policy" in servers.unread(GM).to(GM).words
    servers.send(with_orders(hosted.signed("peru")))
    club.run(status=1)
    assert servers.unread("peru@club.example").to("peru").receipt["accepted"]


@pytest.mark.parametrize(
    "answer", ["552 5.7.0 Its content presents a potential security issue", "554 5.7.1 Virus found: HTML.Phishing"]
)
def test_a_mail_whose_content_is_refused_goes_once_more_without_its_page(club, servers, hosted, answer):
    servers.refuse = lambda stage, data: stage == "DATA" and b'.html"' in data and answer
    pbem("resend", hosted.folder, "peru")
    before = servers.uploads
    for _ in range(3):
        club.run()
    report = servers.unread("peru@club.example").to("peru")
    assert servers.uploads - before == 3  # twice, and the digest
    assert list(report.files) == ["duel-turn-0-peru.json", "duel-turn-1-peru-draft.json"]
    assert all(
        "page, so that is left out" in " ".join(report.message.get_body((kind,)).get_content().split())
        for kind in ("plain", "html")
    )
    assert answer in servers.unread(GM).to(GM).words
    Path("report.eml").write_bytes(report.data)
    pbem("verify", "report.eml")


def test_a_report_that_is_refused_even_so_is_kept_tried_daily_and_holds_the_turn(club, servers):
    servers.refuse = lambda stage, data: stage == "DATA" and b"To: peru" in data and "552 5.7.0 Content blocked"
    game = club.game()
    club.run(status=1)
    assert "refuses the content" in servers.unread(GM).to(GM).words
    before = servers.uploads
    club.clock.now += 3 * HOUR
    club.run(status=1)
    assert servers.uploads == before
    club.run_past_deadline(game, status=1)
    assert game.defaulted() == []


def notice(text, *attached, **headers):
    message = mail(
        text, sender="system@far.example", headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    for maintype, subtype, data in attached:
        message.add_attachment(data, maintype, subtype, filename=f"returned.{subtype}")
    return message


def null_sender(of):
    head = b"Return-Path: <>\nTo: judge@club.example\nFrom: <>\nSubject: failure notice\n\n"
    return head + f"User unknown\nMessage-ID: {of.id}\nSubject: {of.subject}\n".encode()


def disposition(of, kind):
    return (
        'From: peru@club.example\nContent-Type: multipart/report; boundary="b"\n\n--b\n\nSee below.\n--b\n'
        f"Content-Type: message/disposition-notification\n\nOriginal-Message-ID: {of.id}\n"
        f"Disposition: automatic-action/MDN-sent-automatically; {kind}\n\n--b--\n"
    ).encode()


BOUNCES = {
    "a filter rejected it": lambda of: disposition(of, "deleted"),
    "a warning that is final": lambda of: notice(
        f"{of.to} - no such user", From="MDaemon@far.example", Subject="Warning: unknown"
    ),
    "no sender": null_sender,
    "only a null return path": lambda of: notice(f"Fehler\n\nMessage-Id: {of.id}", Return_Path="<>", Subject="Mail"),
    "marked as a reply, with ours attached": lambda of: notice(
        "宛先不明", ("application", "octet-stream", of.data), Auto_Submitted="auto-replied", Subject="エラー"
    ),
    "only our subject, in another language": lambda of: notice("Tut uns leid", Subject=f"Unzustellbar: {of.subject}"),
    "only our subject, from a router": lambda of: notice(f"Betreff: {of.subject}", Return_Path="<>", Subject="FEHLER"),
    "only the address": lambda of: notice(f"<{of.to}>: no such user", From="MAILER-DAEMON@far.example"),
    "our subject has the word warnings": lambda of: notice(
        "No such user", From="postmaster@far.example", Subject=f"Returned: accepted, with warnings {of.subject}"
    ),
    "it gives up after a delay": lambda of: notice(
        f"This is a permanent error.\nMessage-ID: {of.id}", From="postmaster@far.example", Subject="Delayed too long"
    ),
    "too large to take apart": lambda of: bounce(of) + b"x" * (10 << 20),
}
HARMLESS = {
    "a delay in words": lambda of: notice(
        f"This is a warning only.\nMessage-ID: {of.id}", From="postmaster@far.example", Subject="Status"
    ),
    "a delay in its subject": lambda of: notice("", From="postmaster@far.example", Subject=f"Verzögert: {of.subject}"),
    "a report of delivery": lambda of: bounce(of, "delivered"),
    "a holiday notice": lambda of: reply(of, "I am at sea.", headers={"Auto-Submitted": "auto-replied"}),
    "a holiday notice with no sender": lambda of: reply(
        of, f"At sea.\nSubject: {of.subject}", headers={"Return-Path": "<>"}
    ),
    "a receipt for reading it": lambda of: disposition(of, "displayed"),
}


@pytest.mark.parametrize("shape", BOUNCES)
def test_any_automatic_mail_that_returns_ours_holds_the_turn(club, game, shape):
    [digest] = club.run(BOUNCES[shape](game.opening.to("peru")))
    assert "to peru@club.example was not delivered" in digest.words
    club.run_past_deadline(game)
    assert game.defaulted() == []


@pytest.mark.parametrize("shape", HARMLESS)
def test_automatic_mail_that_returns_nothing_for_good_holds_nothing(club, game, shape):
    assert club.run(HARMLESS[shape](game.opening.to("peru"))) == []
    club.run_past_deadline(game)
    assert game.defaulted() == [["chile", "peru"]]


def test_a_reminder_that_bounces_holds_the_turn_until_the_report_is_sent_again(club, game):
    reminder = club.run_until(game.status["deadline"] - HOUR).to("peru")
    club.run(bounce(reminder))
    assert "has not reached peru" in club.run_past_deadline(game).to(GM).words
    pbem("resend", game.folder, "peru")
    club.run()
    club.run(bounce(reminder))  # a second notice of the same bounce changes nothing
    assert game.status["deadline"] >= club.clock.now + 20 * HOUR
    club.run_past_deadline(game)
    assert game.defaulted() == [["chile", "peru"]]


def test_an_answer_to_a_stranger_that_cannot_go_troubles_nobody_and_lapses(club, servers, hosted):
    servers.refusals["who@far.example"] = "550 5.7.1 No"
    servers.send(mail("Hello", sender="who@far.example"))
    club.run()
    assert "WAITS" in pbem("mail", "host.toml").stdout
    club.run_until(club.clock.now + 4 * DAY)
    assert "WAITS" not in pbem("mail", "host.toml").stdout


def test_host_check_tries_a_recipient_too(club, servers):
    servers.refusals[GM] = "554 5.7.1 Relay access denied"
    assert f"takes no mail to {GM}" in pbem("host", "check", "host.toml", status=1).stderr


def test_a_refusal_that_bounces_holds_the_turn_though_it_had_no_token(club, game):
    club.run(bounce(club.run(mail(block(game.signed("peru"))[:-80])).to("peru")))
    assert "has not reached peru" in club.run_past_deadline(game).to(GM).words
