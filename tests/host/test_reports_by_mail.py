"""What the judge's mail holds, and what it must not."""

import json
import re
from email import message_from_bytes
from email.policy import default
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from pbem.mail.outgoing import Envelope, Letter, to_mime
from pbem.rules.scenarios import shipped_scenario
from tests.support.club import pbem
from tests.support.post import JUDGE, reply, with_orders
from tests.support.reports import Parsed


def test_a_report_has_text_simple_html_a_chart_and_three_files(club, game):
    report = game.opening.to("peru")
    assert [part.get_content_type() for part in report.message.walk()] == [
        "multipart/mixed", "multipart/alternative", "text/plain", "multipart/related", "text/html", "image/png",
        "text/html", "application/json", "application/json",
    ]  # fmt: skip
    assert list(report.files) == ["duel-turn-0-peru.html", "duel-turn-0-peru.json", "duel-turn-1-peru-draft.json"]
    assert all(name in report.words for name in ("duel-turn-0-peru.html", "duel-turn-1-peru-draft.json"))
    assert report.subject.startswith("Angamos, 1879 (duel): turn 1, your orders please [pbem-")
    [picture] = [part for part in report.message.walk() if part.get_content_type() == "image/png"]
    tags = Parsed(report.message.get_body(("html",)).get_content()).tags
    assert [attrs["src"] for _, attrs in tags if "src" in attrs] == [f"cid:{picture['Content-ID'][1:-1]}"]
    assert not {"svg", "script", "style"} & {tag for tag, _ in tags}
    assert picture.get_content().startswith(b"\x89PNG")
    assert report.data.isascii()
    assert max(map(len, report.data.splitlines())) <= 998
    assert report.message["Auto-Submitted"] == "auto-generated"


def test_a_saved_report_mail_serves_as_the_report(club, game):
    Path("report.eml").write_bytes(game.opening.to("peru").data)
    pbem("verify", "report.eml")
    pbem("template", "report.eml", "-o", "draft.json")
    assert Path("draft.json").read_bytes() == game.opening.to("peru").files["draft.json"]


AWKWARD = st.lists(
    st.sampled_from(["From ", " ", "\t", "\r\n", "\n", "\r", ".", "=", "x" * 25, "Я", "--=_pbem-mixed", "<script>"])
)


def from_an_mbox(letter):
    data = to_mime(Envelope("Judge", JUDGE, "peru@club.example", "<1@club.example>", 0), letter)
    assert re.fullmatch(rb"([\t -~]{0,998}\r\n)+", data)
    return message_from_bytes(data.replace(b"\nFrom ", b"\n>From ").replace(b"\r\n", b"\n"), policy=default)


@given(AWKWARD, st.sampled_from(["peru.html", "peru.json", "duel.jsonl", 'the "Huáscar".json', 'a "b"\nBcc: c.json']))
@example(["x" * 75, "From "], "peru.html")
@example(["x" * 76, "<script>", "From "], "peru.html")
def test_an_attachment_comes_back_byte_for_byte_even_from_an_mbox(pieces, name):
    file = "".join(pieces).encode()
    [attached] = from_an_mbox(Letter("Report", "See the file.", attachments=[(name, file)])).iter_attachments()
    assert (attached.get_filename(), attached.get_payload(decode=True)) == (name, file)


@given(AWKWARD)
def test_the_words_of_a_mail_come_back_line_for_line(pieces):
    words = "".join(pieces) + "Yours\n"
    mail = from_an_mbox(Letter("Report", words, html=words))
    assert [part.get_content().splitlines() for part in mail.iter_parts()] == [words.splitlines()] * 2


HEADER_WORDS = st.lists(st.text(st.sampled_from('aZ9,.;:"\\()<>@[]Яá'), min_size=1, max_size=8), min_size=1, max_size=4)


@given(HEADER_WORDS.map(" ".join))
def test_the_judges_name_and_a_subject_come_back_as_they_were_written(words):
    envelope = Envelope(words, JUDGE, "o'hara+1@club.example", "<1@club.example>", 0, "<0@far.example>")
    data = to_mime(envelope, Letter(words, "Text"))
    mail = message_from_bytes(data, policy=default)
    assert data.isascii()
    assert [(each.display_name, each.addr_spec) for each in mail["From"].addresses] == [(words, JUDGE)]
    assert (mail["Subject"], mail["To"], mail["References"]) == (words, "o'hara+1@club.example", "<0@far.example>")


def test_a_large_report_is_attached_without_indentation_and_still_verifies(club):
    game = club.game(scenario="war-at-sea")
    report = club.run().to("allies")
    filed = game.report("allies").read_bytes()
    assert len(report.files["allies.json"]) < len(filed) * 0.6
    assert json.loads(report.files["allies.json"]) == json.loads(filed)
    Path("report.eml").write_bytes(report.data)
    pbem("verify", "report.eml")


def test_commands_read_the_judges_own_mail_though_it_is_larger_than_any_that_it_takes(club, game):
    def saved(name, sent):
        files = [*sent.files.items(), ("padding.bin", bytes(12 << 20))]
        envelope = Envelope("Judge", JUDGE, sent.to, sent.id, 0)
        Path(name).write_bytes(to_mime(envelope, Letter(sent.subject, sent.text, attachments=files)))
        return name

    report = saved("report.eml", game.opening.to("peru"))
    assert pbem("template", report).stdout == pbem("template", game.report("peru")).stdout
    assert "at most 10 MiB" in pbem("submit", game.folder, report, status=1).stderr
    pbem("end", game.folder, "--reason=Enough")
    export = saved("export.eml", club.run().about("full record").to("peru"))
    assert "PASSED the full audit" in pbem("audit", export, "--with", report).stdout
    pbem("replay", export, "-o", "replay")
    assert "has no export attached" in pbem("audit", report, status=1).output


def test_the_longest_press_keeps_the_html_under_what_gmail_shows(club, game):
    press = [{"to": ["chile"], "text": "Я<\n" * 6666}]
    report = club.run(with_orders(game.signed("peru", press=press), game.signed("chile"))).about("turn 2, ").to("chile")
    assert len(report.message.get_body(("html",)).as_bytes()) < 80_000
    assert json.loads(report.files["chile.json"])["press"][0]["text"] == press[0]["text"]


def test_allies_get_the_read_back_and_no_mail_holds_another_seats_secrets(club):
    game = club.game(scenario="tsushima-squadrons")
    sent = club.run()
    sides = {seat: held["side"] for seat, held in game.export()[0]["seats"].items()}
    writer, ally = (seat for seat in sides if sides[seat] == "russia")
    enemy = next(seat for seat in sides if sides[seat] == "japan")
    file = game.signed(writer, press=[{"to": [enemy], "text": "Between us two"}])
    secrets = {seat: [re.search(r"pbem-\w{16}", sent.to(seat).subject)[0]] for seat in sides}
    secrets[writer].append(json.loads(file.read_text())["nonce"])
    # One mail of two seats' orders, and a reply to a third seat's report.
    mixed = reply(
        sent.to(ally), "Both", attach=[("a.json", file.read_bytes()), ("b.json", game.signed(enemy).read_bytes())]
    )
    answers = club.run(mixed)
    copy, receipt = answers.about(f"what {writer}").to(ally), answers.about("accepted").to(writer)
    read_back = receipt.words.partition("reads them so: ")[2].partition(" - Press")[0]
    assert len(read_back) > 50
    assert read_back in copy.words
    assert len(answers) == 4
    sent += answers + club.run_past_deadline(game)
    for seat in sides:
        secrets[seat] += [json.loads(game.report(seat, turn).read_text())["salt"] for turn in (0, 1)]
    for each in sent:
        seat = each.to.partition("@")[0]
        parts = (part.get_payload(decode=True) or b"" for part in each.message.walk())
        held = str(each.message.items()) + b"".join(parts).decode(errors="replace")
        assert [secret for other in sides if other != seat for secret in secrets[other] if secret in held] == []
        assert "Between us two" not in held or seat in (writer, enemy)
    assert "Between us two" in sent.about("turn 2, ").to(enemy).words


def test_no_name_or_press_adds_a_header_or_a_recipient(club):
    trick = "=?utf-8?q?x=0D=0ABcc:_spy@far.example?="
    Path("tricky.toml").write_text(shipped_scenario("angamos").replace('"Peru"', f'"{trick}"'), "utf-8")
    club.configure('name = "A, <spy@far.example>"')
    game = club.game(f"--title={trick}", "--invite=peru=ana@club.example", scenario="tricky.toml", seats=["chile"])
    sent = club.run()
    pbem("join", sent.to("ana").saved("invitation.json"), "--key=peru", "-o", "join.json")
    sent += club.run(with_orders("join.json"))
    press = [{"to": ["chile"], "text": "x\r\nBcc: spy@far.example\r\n\r\n.\r\nRCPT TO:<spy@far.example>"}]
    orders = with_orders(game.signed("peru", press=press), game.signed("chile")).as_bytes()
    sent += club.run(b"Message-ID: <a\n =?utf-8?q?=0ABcc:spy@far.example?=@b>\n" + orders)
    assert len(sent) == 8
    usual = {"From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted", "X-Auto-Response-Suppress"}
    usual |= {"Reply-To", "In-Reply-To", "References", "MIME-Version", "Content-Type", "Content-Transfer-Encoding"}
    for each in sent:
        assert set(each.message.keys()) <= usual
        assert each.to in ("ana@club.example", "chile@club.example")
        assert [address.addr_spec for address in each.message["From"].addresses] == [JUDGE]
        assert "\n" not in each.subject


def test_the_auditor_gets_the_full_export_every_turn_and_the_seats_only_at_the_end(club):
    game = club.game("--auditor=eye@far.example")
    assert club.run().about("record").recipients == ["eye"]
    sent = club.run(with_orders(game.signed("peru"), game.signed("chile"))).about("record")
    assert sent.recipients == ["eye"]
    assert "PASSED the full audit" in pbem("audit", sent.to("eye").saved("duel-turn-1.jsonl")).stdout
    pbem("end", game.folder, "--reason=Enough")
    sent = club.run()
    assert sent.about("record").recipients == ["chile", "eye", "peru"]
    assert "PASSED the full audit" in pbem("audit", sent.about("record").to("peru").saved("duel.jsonl")).stdout
    assert club.run_until(club.clock.now + 10 * 86400) == []


def test_mail_links_to_the_desk_where_the_host_file_names_one(club):
    club.configure('desk = "https://club.example/desk.html"')
    club.game("--invite=peru=ana@club.example", seats=["chile"])
    sent = club.run()
    assert "\nhttps://club.example/desk.html#invitation=" in sent.to("ana").text
    assert "\nhttps://club.example/desk.html" in sent.to("chile").text
