"""Chat, commands, private keys, and what a refusal tells a player to do next."""

import subprocess
from pathlib import Path

import pytest

from pbem.protocol.armor import armor
from tests.support.club import pbem, require
from tests.support.post import DAY, GM, mail, reply, with_orders


@pytest.mark.parametrize(
    ("parameters", "body"),
    [("", "> Hi \nstatus\n"), ("; delsp=yes", ">> An older \n> mail \nsta \ntus\n"), ("", "Hello,\n\nstatus \n> Hi\n")],
)
def test_a_command_beside_a_flowed_quotation_is_read(club, game, parameters, body):
    head = f"From: peru@club.example\nSubject: Re: {game.opening.to('peru').subject}\n"
    [answer] = club.run(f"{head}Content-Type: text/plain; format=flowed{parameters}\n\n{body}".encode())
    assert "where the game stands" in answer.subject


@pytest.mark.parametrize(
    "text", ["Away we go!", "Away with you, sir", "Away the 2nd division", "Back in a moment\nMy orders were lost!"]
)
@pytest.mark.parametrize("as_reply", [True, False], ids=["a reply", "a new mail"])
def test_a_players_chat_is_no_command_and_reaches_the_gm(club, game, text, as_reply):
    sent = club.run(reply(game.opening.to("peru"), text) if as_reply else mail(text))
    assert "has gone to the GM" in sent.to("peru").subject
    assert "not a date" not in sent.to("peru").words
    assert all(words in sent.to(GM).words for words in ("games/duel", "peru@club.example", *text.splitlines()))
    assert "Report to" not in sent.to(GM).words
    assert "pass a message" in pbem("mail", "host.toml", "duel").stdout


@pytest.mark.parametrize("text", ["away until Friday", "away 5/3", "Away tomorrow", "away for 3 days", "away soon"])
def test_a_holiday_whose_date_cannot_be_read_draws_a_hint(club, game, text):
    [answer] = club.run(reply(game.opening.to("peru"), text))
    assert "is not a date such as" in answer.words


@pytest.mark.parametrize(
    "text", ["away until Wed, 13 March", "Away the 13th of March", "away 13/3/2024", "away 3/13", "away 13-Mar-2024"]
)
def test_a_holidays_last_day_is_read_as_people_write_it(club, game, text):
    answer = club.run(reply(game.opening.to("peru"), text)).about("stands").to("peru")
    assert "away up to and including 2024-03-13" in answer.words


def test_a_holiday_whose_weekday_is_not_that_of_its_date_is_refused(club, game):
    [answer] = club.run(reply(game.opening.to("peru"), "away Friday 13 March"))
    assert "2024-03-13 is a Wednesday" in answer.words


@pytest.mark.parametrize("sent_as", ["attached", "armoured", "pasted"])
@pytest.mark.parametrize(
    "words",
    [
        "Could we have a day more?",
        "I think that last turn's ram was wrongly judged, and I should like you to look at it.",
    ],
)
def test_words_beside_valid_orders_reach_the_gm_without_the_orders(club, game, sent_as, words):
    file, report = game.signed("peru").read_bytes(), game.opening.to("peru")
    pasted = {"attached": b"", "armoured": armor(file), "pasted": file}[sent_as].decode()
    sent = club.run(reply(report, f"{pasted}\n{words}", attach=[] if pasted else [("orders.json", file)]))
    assert "turn 1 accepted" in sent.to("peru").subject
    assert "has gone to the GM, and to no player" in sent.to("peru").words
    assert words in sent.to(GM).words.replace("| ", "")
    assert not any(mark in sent.to(GM).words for mark in ("PBEM", "nonce", "}"))


def test_a_greeting_beside_orders_does_not_trouble_the_gm(club, game):
    wrapped = "On Mon, 4 Mar 2024 at 09:00, the judge of the club <judge@club.example>\nwrote:\n> Your report?"
    [receipt] = club.run(with_orders(game.signed("peru"), text=f"Orders attached.\n\nSent from my phone\n\n{wrapped}"))
    assert ("turn 1 accepted" in receipt.subject, "gone to the GM" in receipt.words) == (True, False)


def test_a_call_for_help_that_says_more_is_both_answered_and_passed_on(club, game):
    story = "The page will not sign my orders, and I have tried it in two browsers and on my phone as well."
    for message in (
        reply(game.opening.to("peru"), f"Help!\n{story}"),
        reply(game.opening.to("chile"), story, headers={"Subject": "Help"}),
    ):
        sent = club.run(message)
        assert (len(sent.about("how to play")), story in sent.to(GM).words.replace("| ", "")) == (1, True)


def test_words_beside_a_draft_or_a_command_or_from_a_players_script_reach_the_gm(club, game):
    story = "I cannot sign, because my browser is too old, and I shall be moving house all of this week. Please wait."
    report = game.opening.to("peru")
    for message in (
        reply(report, f"{story} 1", attach=[("draft.json", report.files["draft.json"])]),
        reply(report, f"status\n{story} 2"),
        reply(report, f"{story} 3", headers={"Auto-Submitted": "auto-generated"}),
    ):
        assert story in club.run(message).to(GM).words.replace("| ", "")


def test_a_strangers_chat_and_a_flood_from_a_player_do_not_fill_the_digest(club, game):
    assert club.run(mail("Hello", sender="who@far.example")).recipients == ["who"]
    sent = club.run(*(mail(f"Message {number}") for number in range(9)))
    assert sent.to(GM).words.count("| Message") == 5
    club.clock.now += DAY
    assert "Message 9" in club.run(mail("Message 9")).to(GM).words


def locked_key():
    command = [require("ssh-keygen"), "-q", "-p", "-P", "", "-N", "a passphrase", "-f", "copy"]
    Path("copy").write_bytes(Path("peru").read_bytes())
    Path("copy").chmod(0o600)
    subprocess.run(command, check=True, capture_output=True)
    return Path("copy").read_bytes()


WITH_A_PRIVATE_KEY = {
    "attached": lambda: mail("My key", attach=[("peru", Path("peru").read_bytes())]),
    "pasted": lambda: mail(f"Here it is:\n{Path('peru').read_text()}"),
    "quoted": lambda: mail("See below\n" + "".join(f"> {line}\n" for line in Path("peru").read_text().splitlines())),
    "on one line, with clever dashes": lambda: mail(" ".join(Path("peru").read_text().replace("-----", "—–").split())),
    "with a passphrase": lambda: mail(attach=[("id_ed25519", locked_key())]),
    "PuTTY's": lambda: mail(
        f"PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPublic-Lines: 2\n"
        f"{Path('peru.pub').read_text()[12:]}Private-Lines: 1\n"
    ),
}


@pytest.mark.parametrize("shape", WITH_A_PRIVATE_KEY)
def test_a_seats_private_key_draws_a_warning_and_the_gm_is_told_to_invite_again(club, game, shape):
    sent = club.run(WITH_A_PRIVATE_KEY[shape]())
    assert "Make a new key" in sent.about("you sent a private key").to("peru").words
    assert "--invite peru=peru@club.example" in sent.to(GM).words
    secret = Path("peru").read_text().splitlines()[3].encode()
    assert not any(secret in data for data in (Path("host.db").read_bytes(), *(each.data for each in sent)))
    pbem("replace", game.folder, "--invite=peru=peru@club.example", "--reason=Key sent by mail")
    club.run(flags=["--verbose"])
    assert "private key" not in club.result.stderr


@pytest.mark.parametrize("together", [True, False], ids=["in one mail", "in two"])
def test_a_key_whose_private_half_was_mailed_cannot_join(club, together):
    game = club.game("--invite=peru=peru@club.example", seats=["chile"])
    invitation = club.run().to("peru").saved("invitation.html")
    pbem("join", invitation, "--key=peru", "-o", "join.json")
    mails = [with_orders("join.json", "peru")] if together else [with_orders("peru"), with_orders("join.json")]
    sent = club.run(*mails)
    assert (len(sent.about("private key")), "cannot join" in sent.about("not accepted").to("peru").words) == (1, True)
    Path("both.eml").write_bytes(with_orders("join.json", "peru").as_bytes())
    assert "cannot join" in pbem("submit", game.folder, "both.eml", status=1).stderr
    pbem("join", invitation, "--key=new", "-o", "join.json")
    club.run(with_orders("join.json"))
    assert game.status["invited"] == []


def test_a_forwarded_report_whose_script_speaks_of_private_keys_draws_no_warning(club, game):
    page = game.opening.to("peru").files["peru.html"]
    assert b"BEGIN OPENSSH PRIVATE KEY" in page
    assert club.run(mail(attach=[("peru.html", page)])).about("private key") == []


def test_a_refusal_says_what_to_do_next(club, game):
    older, newer, late = (game.signed("peru") for _ in range(3))
    assert "check the clock" in club.run(with_orders(newer, older)).about("REFUSED").to("peru").words
    assert "Put that right" in club.run(with_orders(game.signed("peru", orders={"shps": []}))).to("peru").words
    club.run(with_orders(game.signed("chile")))
    assert "Open your latest report" in club.run(with_orders(late)).to("peru").words
    early = with_orders(game.signed("peru"))
    pbem("replace", game.folder, "--invite=peru=peru@club.example", "--reason=Lost key")
    invitation = club.run().about("invited").to("peru")
    assert "Join first" in club.run(early).to("peru").words
    answer = club.run(reply(invitation, "Yes, gladly")).to("peru")
    assert ("You have not joined yet" in answer.words, "To give orders" in answer.words) == (True, False)


def test_the_mail_of_two_games_of_one_scenario_differs_in_its_subjects_and_file_names(club, game):
    other = club.game(name="Вторая")
    sent = club.run(with_orders(game.signed("peru"), game.signed("chile")))
    report, receipt, opening = (
        sent.about(words).to("peru") for words in ("(duel): turn 2, ", "accepted", "(Вторая): turn 1, ")
    )
    assert [*report.files, *receipt.files, next(iter(opening.files))] == [
        "duel-turn-1-peru.html",
        "duel-turn-1-peru.json",
        "duel-turn-2-peru-draft.json",
        "duel-turn-1-peru-receipt-1.json",
        f"{other.status['game'][:8]}-turn-0-peru.html",
    ]


def test_a_seats_silence_and_its_resignation_show_to_the_others_and_in_status(club):
    game = club.game(scenario="tsushima-squadrons")
    club.run()
    quitter, silent, *others = game.seats
    club.run(with_orders(game.signed(quitter, resign=True), *map(game.signed, others)))
    sent = club.run_past_deadline(game)
    names = {seat: each["name"] for seat, each in game.export()[0]["seats"].items()}
    report = sent.about("your orders please").to(others[0])
    for text in (report.words, report.files[".html"].decode(), report.message.get_body(("html",)).get_content()):
        assert f"no orders from {names[silent]} for this turn" in text
        assert f"Resigned: {names[quitter]}." in text.replace("</b>", "")
    assert f"{quitter} resigned" in sent.to(GM).words
    assert (game.status["resigned"], game.status["silent"]) == ([quitter], {silent: 1})
    for path in (game.folder, "host.toml"):
        said = pbem("status", path).stdout
        assert (f"{quitter} has resigned" in said, f"{silent} has been silent for 1 turn" in said) == (True, True)
