"""Writing orders: the chart, drafts that are kept, orders as text, and the ways to send them."""

import json
from pathlib import Path

from pbem.protocol.documents import sign
from pbem.protocol.finding import only_document
from pbem.protocol.reports import open_report
from pbem.reports import desk
from pbem.reports.pages import Pages
from pbem.reports.presenters import PLAIN
from tests.support.club import Game, key_in, pbem, read_json


def page_with(game, seat, **fields):
    report = open_report(sign(read_json(game.report(seat)) | fields, key_in("game/gm.key")))
    Path("report.html").write_text(Pages(report).html, "utf-8")
    return Path("report.html")


def test_the_chart_shows_the_track_and_takes_a_target_and_a_goal(new_tab, skirmish_file):
    skirmish = Game("--rules-version=1", scenario=skirmish_file, seats=["blue", "red"])
    tab = new_tab().open(skirmish.report("blue", suffix=".html"))
    tab.press("The battle")
    tab.desk.locator(".desk-theirs .desk-hull").last.click()
    tab.choose("She will", "Go to a point")
    tab.desk.locator(".desk-theirs .desk-hull").first.click()
    tab.press("Set speed and helm for move 1")
    tab.choose("Helm", "1 to port")
    tab.press("Set speed and helm for move 2")
    tab.press("Set speed and helm for move 3")
    assert tab.desk.locator(".desk-step").count() == 3
    tab.choose("This move sets", "Helm alone")
    tab.says("Alpha runs aground on the Bar, for good, at one of the speeds left open.")
    tab.choose("This move sets", "Speed and helm")
    tab.says("Alpha runs aground on the Bar, for good.")
    tab.load_key("blue")
    [alpha] = read_json(file := tab.sign())["orders"]["ships"]
    assert (alpha["steer"], alpha["fire"]) == ({"go_to": [16, 0]}, [{"at": ["Yankee", "nearest"]}])
    assert [problem["code"] for problem in skirmish.submit(file)[0]["problems"]] == ["will_ground"]


def test_a_turn_that_capsizes_is_offered_only_to_one_who_asks_for_it(new_tab, skirmish_file):
    text = Path(skirmish_file).read_text().replace('"Borodino"', '"Buiny"').replace("speed = 10", "speed = 22")
    Path(skirmish_file).write_text(text.replace('"Mikasa"', '"Buiny"'))
    game = Game("--rules-version=1", scenario=skirmish_file, seats=["blue", "red"])
    tab = new_tab().open(game.report("blue", suffix=".html"))
    tab.press("Set speed and helm for move 1")
    tab.choose("Helm", "8 to port")
    assert tab.desk.get_by_role("button", name="More to port").is_disabled()
    tab.tick("Allow a turn that capsizes her")
    tab.press("More to port")
    tab.says("Alpha capsizes, and is lost")
    tab.load_key("blue")
    assert [problem["code"] for problem in game.submit(tab.sign())[0]["problems"]] == ["will_capsize"]


def test_half_written_orders_survive_a_reload_but_not_the_turn(tab, desk_file, skirmish):
    tab.open_paper(skirmish.report("blue", suffix=".html"))
    tab.choose("She will", "Steer a course")
    tab.press("Course to port")
    tab.press("Add a letter")
    tab.desk.get_by_label("Message").fill("Half a thou")
    shown = tab.open(desk_file).group("What you sign").inner_text()
    assert "course 31" in shown
    assert "Half a thou" in shown
    tab.press("Start again")
    assert "Half a thou" not in tab.open(desk_file).group("What you sign").inner_text()
    tab.tick("Resign this seat")
    for seat, ships in (("blue", ["Alpha", "Bravo"]), ("red", ["Xray", "Yankee"])):
        skirmish.submit(skirmish.signed(seat, orders={"ships": [{"ship": ship, "fire": []} for ship in ships]}))
    pbem("resolve", "game")
    assert "resign" not in tab.open(skirmish.report("blue", suffix=".html")).group("What you sign").inner_text()


def test_the_desk_works_where_the_browser_keeps_nothing(new_tab, game):
    tab = new_tab(prelude="Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })")
    tab.open(game.report("peru", suffix=".html")).load_key("peru")
    tab.tick("Remember it in this browser")
    tab.warns("This browser keeps nothing")
    tab.press("Set speed and helm for move 1")
    tab.choose("This move sets", "Speed alone")
    game.submit(file := tab.sign())
    assert list(read_json(file)["orders"]["ships"][0]["moves"][0]) == ["speed"]


def test_a_browser_that_cannot_sign_says_which_can(new_tab, desk_file):
    tab = new_tab(prelude="crypto.subtle.importKey = () => Promise.reject(new DOMException('', 'NotSupportedError'))")
    tab.open(desk_file).warns("This browser cannot sign with Ed25519 keys")


def test_a_change_after_signing_must_be_signed_again_and_then_counts(new_tab, game):
    tab = new_tab().open(game.report("peru", suffix=".html"))
    tab.load_key("peru")
    first = tab.sign().rename("first.json")
    tab.tick("Resign this seat")
    tab.says("You have changed your orders since you signed")
    assert tab.desk.get_by_role("link").count() == 0
    tab.press("Sign and resign")
    game.submit(tab.save("Save the file, to attach"))
    game.refused(first)
    pbem("resolve", "game", "--force")
    assert game.status["outcome"]["winners"] == ["chile"]


def test_the_mail_link_holds_short_orders_and_copies_long_ones(new_tab, game):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"])
    tab.open(page_with(game, "peru", reply_to="judge+pbem&cc=x@club.example")).load_key("peru")
    file = tab.sign()
    address, body = tab.mail()
    assert (address, only_document(body.encode())) == ("judge+pbem&cc=x@club.example", read_json(file))

    tab.press("Add a letter")
    tab.desk.get_by_label("Message").fill("⚓" * 20_001)
    tab.warns("a turn takes at most 20000")
    tab.desk.get_by_label("Message").fill("🚢" * 20_000)
    file = tab.sign()
    link = tab.desk.get_by_role("link", name="Copy it and open a mail")
    assert len(link.get_attribute("href")) < 2000
    tab.page.evaluate("addEventListener('click', (event) => event.preventDefault())")  # so that no mail program starts
    link.click()
    tab.says("Copied.")
    assert only_document(tab.page.evaluate("navigator.clipboard.readText()").encode()) == read_json(file)
    game.submit(file)


def test_a_bare_json_report_takes_typed_orders_and_says_what_to_open_instead(tab, game):
    tab.open_paper(game.report("peru"))
    tab.says("open the .html report")
    text = tab.desk.get_by_label("Orders, as JSON")
    for typed, words in (
        ('{"ships": [', "not JSON"),
        ("[]", "must be a JSON object"),
        ('{"ships": [{"ship": "}"}], "ships": []}', 'The field "ships" is given twice'),
        ('{"speed": 1.5}', "numbers must be whole"),
        ('{"é": 1}', "not ASCII"),
        ('{"a": "\\ud800"}', "half a character"),
        ('{"a": ' + "[" * 31 + "]" * 31 + "}", "at most 32 deep"),
    ):
        text.fill(typed)
        tab.warns(words)
    text.fill(json.dumps(orders := {"ships": [{"ship": "Huáscar", "moves": [{"port": 1}, {"port": 1}]}]}))
    tab.load_key("peru")
    file = tab.sign()
    assert read_json(file)["orders"] == orders
    game.submit(file)


def test_a_ruleset_with_no_choices_has_its_default_orders_to_edit(new_tab, game, monkeypatch):
    monkeypatch.setattr(desk, "presenter_for", lambda ruleset: PLAIN)
    tab = new_tab().open(page_with(game, "peru"))
    assert json.loads(tab.desk.get_by_label("Orders, as JSON").input_value()) == game.draft("peru")["orders"]
    tab.load_key("peru")
    game.submit(tab.sign())


def test_without_scripts_a_report_and_an_invitation_say_how_to_answer(new_tab):
    pbem("keygen", "chile")
    pbem("new", "game", "--scenario", "angamos", "--invite=peru=p@club.example", "--player=chile=chile.pub")
    tab = new_tab(java_script_enabled=False)
    shown = tab.open(Path("game/invitations/peru.html")).page.inner_text("main")
    assert "You are invited to play Peru" in shown
    assert "pbem join invitation.html" in shown
    assert "The order desk needs scripts" in tab.open(Path("game/reports/0000/chile.html")).page.inner_text("main")


def test_a_long_list_of_targets_is_read_back_as_one_list(script):
    lists = [[], ["Xray", "nearest"], ["Xray", "Yankee", "nearest"]]
    assert script("targetsInWords", [[names, {"contacts": []}] for names in lists], "ironclads") == [
        "nobody",
        "Xray, or else the nearest",
        "Xray, Yankee or the nearest, in that order",
    ]
