"""A report and a replay on a phone, in real Chromium."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pbem.referee.turn import Referee
from pbem.reports.pages import Pages
from tests.support.battles import Battle
from tests.support.browser import PHONE, Tab
from tests.support.club import ROOT, Game, pbem
from tests.support.playouts import playout, referee_for
from tests.support.reports import pages_of, report_of
from tests.support.wars import War2

SCREEN = PHONE | {"viewport": {"width": 390, "height": 844}}
BAR = "nav[aria-label=Contents]"
IS_ON_TOP = """element => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
}"""
HIDDEN_WORDS = """() => [...document.querySelectorAll("main :is(h2, h3, p, td, .moves > li)")]
  .filter((each) => !each.closest("details, .desk, .controls") && !each.checkVisibility())
  .map((each) => each.textContent)"""
LEFT_EDGES = """quote => [...quote.textContent].map((_, index) => {
  const letter = new Range();
  letter.setStart(quote.firstChild, index);
  letter.setEnd(quote.firstChild, index + 1);
  return letter.getBoundingClientRect().left;
})"""


@cache
def busiest(scenario, seat):
    """With a deadline and an address, which make the longest opening."""
    referee = referee_for(scenario)
    views = [table.views[seat] for table in playout(referee, turns=6) if not table.outcome]
    report = report_of(referee, seat, max(views, key=lambda view: len(view["events"])))
    due = {"deadline": 1799179200, "time_zone": "Europe/Berlin", "reply_to": "judge@club.example"}
    return Pages(replace(report, fields=report.fields.model_copy(update=due)))


def opened(browser, pages, **settings):
    Path("report.html").write_text(pages.html, "utf-8")
    return Tab(browser, SCREEN, **settings).open(Path("report.html"))


def edges(locator):
    box = locator.bounding_box()
    return box["y"], box["y"] + box["height"]


@pytest.mark.parametrize(("scenario", "seat"), [("tsushima", "japan"), ("war-at-sea-2e", "allies")])
def test_the_first_screen_has_the_news_the_whole_chart_and_give_orders_and_nothing_needs_scripts(
    browser, scenario, seat
):
    tab = opened(browser, busiest(scenario, seat), java_script_enabled=False)
    page = tab.page
    foot = edges(page.locator(BAR))[0]
    for part in (".lead", "#chart .chart", "#news :is(li, p)"):
        top, bottom = edges(page.locator(part).first)
        assert 0 <= top < bottom <= foot < 844, part
    assert page.get_by_role("link", name="Give orders").evaluate(IS_ON_TOP)
    assert tab.fits_the_screen()
    assert page.evaluate(HIDDEN_WORDS) == []


def test_after_a_battle_no_link_of_the_bar_is_cut_off_by_give_orders(browser):
    war = War2().deploy(mediterranean=["Hood", "Littorio"])
    war["Littorio"].damage = 5
    war.fight({"hood/at/littorio/attack": [6], "damage": [5]})
    pages = Pages(report_of(Referee(war.rules, war.scenario), "allies", war.view("allies")))
    bar = opened(browser, pages).page.locator(BAR)
    expect(bar.locator("a:visible")).to_have_text(["Chart", "Battles", "Fleets", "Repair", "Losses"])
    assert bar.evaluate("each => each.scrollWidth <= each.clientWidth")


def test_a_long_turn_unfolds_at_a_tap_cards_are_swiped_and_print_has_them_all(browser):
    page = opened(browser, busiest("tsushima", "japan")).page
    moves, cards = page.locator(".moves > li"), page.locator("#ships .fleet").first.locator(".card")
    expect(moves.first).to_be_hidden()
    assert cards.nth(1).bounding_box()["x"] < 390 < cards.nth(2).bounding_box()["x"]
    page.emulate_media(media="print")
    expect(moves.last).to_be_visible()
    expect(page.locator(BAR)).to_be_hidden()
    assert page.locator(".card").evaluate_all(
        "cards => cards.every((each) => each.getBoundingClientRect().right <= 390)"
    )
    page.emulate_media(media="screen")
    page.get_by_text("Read all").tap()
    expect(moves.last).to_be_visible()


def test_give_orders_is_a_tap_away_from_the_foot_of_the_page_and_then_leaves_the_screen_to_the_desk(browser):
    tab = Tab(browser, SCREEN).open(Path(Game().report("peru", suffix=".html")))
    give = tab.page.get_by_role("link", name="Give orders")
    tab.page.locator("footer").scroll_into_view_if_needed()
    give.tap()
    assert abs(edges(tab.page.locator("#orders"))[0]) < 1
    assert not give.evaluate(IS_ON_TOP)
    assert tab.faults == []


def test_direction_overrides_in_press_reorder_nothing_and_hebrew_still_reads_from_the_right(browser):
    tricks = "".join(map(chr, (0x202A, 0x202B, 0x202D, 0x2066, 0x2067, 0x2068, 0x202E)))
    press = [{"from": "red", "to": ["blue"], "text": text} for text in (f"ab{tricks}cd ef", "אבג!")]
    pages = pages_of(Battle(), press=press)
    assert not set(tricks) & set(pages.html + pages.text)
    assert "| abcd ef\n" in pages.text
    quotes = opened(browser, pages).page.locator("blockquote")
    latin, hebrew = quotes.first.evaluate(LEFT_EDGES), quotes.last.evaluate(LEFT_EDGES)
    assert (latin, hebrew) == (sorted(latin), sorted(hebrew, reverse=True))


def test_a_replay_keeps_the_readers_place_and_what_he_unfolded_when_he_steps(browser):
    pbem("replay", ROOT / "examples/angamos.jsonl", "-o", "story")
    page = Tab(browser, SCREEN).open(Path("story/turns/0001-chile.html")).page
    whole_map, ships = page.locator("details", has_text="The whole map"), page.locator("#ships")
    whole_map.evaluate("fold => fold.open = true")
    ships.evaluate("section => scrollBy(0, section.getBoundingClientRect().top + 100)")
    page.locator("#ships .fleet").evaluate("row => row.scrollLeft = 1000")
    down = {page.evaluate("scrollY")}
    for step, turn in ((page.get_by_role("link", name="Next").tap, 2), (lambda: page.keyboard.press("ArrowRight"), 3)):
        step()
        page.wait_for_url(f"**/000{turn}-chile.html")
        assert edges(ships)[0] == pytest.approx(-100, abs=2)
        expect(whole_map).to_have_attribute("open", "")
        assert ships.locator(".card").first.bounding_box()["x"] < 0
        down.add(page.evaluate("scrollY"))
    assert len(down) > 1  # the turns above it differ in length
