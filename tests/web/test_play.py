"""`pbem play`, as its pages use it."""

import re
import signal
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from pbem.reports.presenters import TEMPLATES
from pbem.web.play.lessons import _catalogue, lessons_after
from tests.support.browser import PHONE, chromium
from tests.support.club import ROOT, Game, finish, pbem, spawn
from tests.support.web import ask, begin, playing


def draft_at(game, **changes):
    """With the suggested orders."""
    page = ask(game)
    report, head = page.embedded("pbem-report"), page.embedded()["status"]["head"]
    named = {"format": "pbem-orders/1", "game": report["game"], "turn": report["turn"] + 1, "seat": report["seat"]}
    return named | {"head": head, "orders": ask(f"{game}/suggest").json["orders"]} | changes


def lessons_at(game):
    return re.findall(r"<summary>Lesson: ([^<]*)", ask(game).text)


def test_a_game_is_taught_left_resumed_and_ends_with_its_audit_and_replay():
    with playing() as menu:
        assert 'name="teach" checked' in ask(menu).text
        assert re.findall(r'<option value="([^"]*)">\1<', ask(menu).text) == []  # every opponent is described
        game = begin(menu, teach="on")
        assert (ask(game).embedded()["mode"], lessons_at(game)) == ("keyless", ["Your first turn"])
        assert ask(game, draft_at(game)).json["accepted"]
        assert ask(f"{game}/status").json["turn"] == 1
        assert ("Your first turn" in lessons_at(game), lessons_at(f"{game}/turn/0")) == (False, ["Your first turn"])
        assert [ask(f"{game}/{part}").status for part in ("audit", "export.jsonl", "replay/index.html")] == [400] * 3
    with playing() as menu:
        listed = ask(menu)
        assert ("turn 2 is next" in listed.text, 'name="teach" checked' in listed.text) == (True, False)
        game = urljoin(menu, re.search(r'href="([^"]*)">Resume', listed.text)[1])
        assert ask(game, draft_at(game, resign=True)).status == 200
        ways_on = dict(each[::-1] for each in re.findall(r'href="([^"]*)">(The audit|The replay)', ask(game).text))
        audit = ask(urljoin(menu, ways_on["The audit"])).text
        assert all(each in audit for each in ("PASSED the full audit", "<h2>Luck</h2>", ">All games</a>"))
        own = urljoin(menu, ask(urljoin(menu, ways_on["The replay"])).headers["Location"])
        assert "“you” means Peru" in ask(own).text
        index = urljoin(own, "../index.html")
        assert [urljoin(each, re.search(r'href="([^"]*)">All games', ask(each).text)[1]) for each in (own, index)] == [
            menu
        ] * 2
        first = ask(urljoin(index, re.search(r'rel="next" href="([^"#]*)', ask(index).text)[1]))
        assert (first.status, "script-src 'sha256-" in first.headers["Content-Security-Policy"]) == (200, True)
        assert "Finished games" in ask(menu).text
    seats = Game.found("played/angamos-1").export()[0]["seats"]
    assert [seat["gm_holds"] for seat in seats.values()] == [True, True]


def test_a_turn_that_needs_nothing_from_the_person_waits_for_a_tap_so_that_he_misses_no_report():
    with playing("war-at-sea") as menu:
        game = begin(menu, "war-at-sea", "axis", "random", teach="on")
        assert lessons_at(game) == ["The war for the seas"]
        go_on = urljoin(menu, re.search(r'action="([^"]*/play/1)"', ask(game).text)[1])
        assert [ask(go_on, form={}).status for _ in range(2)] == [303, 303]
        assert (ask(f"{game}/status").json["turn"], lessons_at(game)) == (1, ["Sailing for the Axis"])
        assert ask(f"{game}/play/2", form={}).status == 400  # it awaits his orders


def test_bad_orders_and_choices_are_refused_with_the_cause_and_the_turn_waits():
    with playing() as menu:
        game = begin(menu)
        assert (lessons_at(game), ask(game).embedded()["teaches"]) == ([], False)
        assert ask(game, draft_at(game, orders={"ships": [{"ship": "Nonesuch"}]})).status == 422
        assert ask(game, draft_at(game, seat="chile")).status == 400
        assert ask(f"{game}/status").json["turn"] == 0
        for wrong, cause in [({"seat": "spain"}, "no seat"), ({"opponent": "nelson"}, "no bot")]:
            form = {"battle": "angamos", "seat": "peru", "opponent": "captain"} | wrong
            assert cause in ask(f"{menu}new", form=form).json["error"]
        assert [ask(f"{menu}game/{name}").status for name in ("..", "%2e%2e", "angamos-2")] == [404] * 3


def test_it_answers_only_at_its_secret_address_and_only_to_its_own_pages():
    with playing() as menu:
        game, own = begin(menu), urlsplit(menu).netloc
        draft = draft_at(game)
        assert [ask(f"http://{own}/{path}").status for path in ("", "0" * 32 + "/", "game/angamos-1")] == [404] * 3
        for headers in (
            {"Host": "far.example"},
            {"Origin": "https://far.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
            {"Origin": "null", "Sec-Fetch-Site": "same-site"},
        ):
            assert (ask(game, headers=headers).status, ask(game, draft, headers=headers).status) == (403, 403)
        assert ask(game, draft, headers={"Origin": f"http://{own}"}).status == 200


def test_in_a_browser_the_menu_begins_a_game_and_the_suggested_orders_play_a_turn():
    with playing("lissa", "angamos") as menu, chromium() as browser:
        page = browser.new_page(**PHONE)
        page.goto(menu)
        battle = page.get_by_role("form", name="Angamos")
        battle.get_by_label("You play").select_option("Chile")
        battle.get_by_role("button", name="Begin").tap()
        expect(page.get_by_text("Lesson: Your first turn")).to_be_visible()
        page.get_by_role("button", name="Suggest orders").tap()
        page.get_by_role("button", name="Send", exact=True).tap()
        expect(page).to_have_title(re.compile("Chile, turn 1$"))


def test_on_a_phone_the_menu_leads_straight_to_either_game_and_keeps_a_saved_games_words_apart():
    with playing("angamos", "lissa", "yalu", "war-at-sea") as menu, chromium() as browser:
        begin(menu)
        page = browser.new_page(**PHONE)
        page.goto(menu)
        expect(page.locator(".served-call")).to_contain_text("Angamos, 1879. You play Peru", use_inner_text=True)
        expect(war := page.get_by_role("form", name="War at Sea")).not_to_be_in_viewport()
        page.get_by_role("link", name="War at Sea").tap()
        expect(war).to_be_in_viewport()


@pytest.mark.parametrize(("ships", "is_given"), [(1, False), (2, True)])
def test_a_lone_ship_gets_no_lesson_on_divisions(ships, is_given):
    view = {"events": [], "ships": [{}] * ships}
    reports = [{"seat": "peru", "turn": turn, "log": [], "view": view} for turn in range(3)]
    assert ("Divisions" in [each.title for each in lessons_after(reports, "ironclads", 2)]) == is_given


def test_every_lesson_is_about_an_event_a_phase_or_a_button_that_exists():
    scripts = "".join(path.read_text("utf-8") for path in (TEMPLATES / "desk").rglob("*.js"))
    pages = scripts + (TEMPLATES / "report.html").read_text("utf-8")
    for ruleset, lessons in _catalogue().items():
        rules = "".join(
            path.read_text("utf-8") for path in (ROOT / "pbem/rules" / ruleset.replace("-", "_")).glob("*.py")
        )
        for lesson in lessons:
            assert all(f'"{code}"' in rules for code in (lesson.event, lesson.phase) if code), lesson
            assert [
                label for label in re.findall("“(.*?)”", lesson.text) if label not in pages + "Suggest orders"
            ] == []


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_the_command_opens_the_browser_at_its_menu_and_stops_quietly():
    prelude = (
        "import signal, webbrowser; signal.signal(2, signal.default_int_handler)\n"
        "webbrowser.open = lambda url: print('opened', url, flush=True)"
    )
    with spawn("play", "lissa", "--games", "mine", prelude=prelude) as process:
        try:
            menu, opened = (process.stdout.readline().decode().strip() for _ in range(2))
            assert (opened, ask(menu).text.count("<form")) == (f"opened {menu}", 1)
            begin(menu, "lissa", "italy")
        finally:
            process.send_signal(signal.SIGINT)
        status, _, said = finish(process)
    assert (status, "Traceback" in said, Path("mine/lissa-1/game.db").exists()) == (0, False, True)
    assert "no scenario is called" in pbem("play", "lisa", status=1).stderr
