"""What a member's own page and mail tell him of bids and events."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium
from tests.support.club import pbem
from tests.support.members import short_war
from tests.support.post import DAY, MONDAY
from tests.support.web import ask, serving

DUEL = 'entrants = ["ann", "bob"]\n'


def page_of(club, name):
    return re.search(r"http://\S+/m/[0-9a-f]{32}", club.mail_to(name, "welcome")[0].text)[0]


def test_a_bid_is_due_at_one_time_on_both_pages_in_the_list_and_in_a_call_that_is_sent_again(club):
    with serving(club) as server, chromium() as browser:
        club.add("ann", "bob")
        club.new_event(f'format = "knockout"\nscenario = "{short_war()}"\nsides = "bid"\n{DUEL}')
        assert "If you do not within 3 days" in club.run().about("your bid").to("bob").words
        club.run_until(MONDAY + DAY)
        due = "by Thursday 7 Mar 2024, 10:00 UTC"
        assert all(f"The bid is due {due}." in ask(page_of(club, name)).words for name in ("ann", "bob"))
        assert f"The bid is due {due}." in club.ask("bob", "list").words
        assert f"If you do not {due}," in club.run(club.command("bob", "resend")).about("your bid").to("bob").words
        page = browser.new_page(**PHONE)
        page.goto(urljoin(server.url, re.search(r'href="([^"]*)">Bid', ask(page_of(club, "bob")).text)[1]))
        expect(page.get_by_text(f"Answer {due}. If you do not, you have bid 0 points for the Allies.")).to_be_visible()
        page.get_by_role("link", name="Back to your page").tap()
        expect(page).to_have_url(page_of(club, "bob"))


def test_he_is_told_by_when_to_play_on_and_then_who_won(club):
    with serving(club):
        club.add("ann", "bob")
        club.new_event(f'format = "ladder"\nrounds = 2\nconfirm = "3 days"\nscenario = "angamos"\n{DUEL}')
        club.run()
        pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=bob", "--reason=Conceded.")
        club.run()
        asked = "Say so by Thursday 7 Mar 2024, 10:00 UTC, or you are out."
        assert (asked in ask(page_of(club, "ann")).words, asked in club.ask("ann", "list").words) == (True, True)
        club.run(*(club.command(name, "enter cup") for name in ("ann", "bob")))
        pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=bob", "--reason=Conceded.")
        club.run()
        assert "It is over, and bob has won." in ask(page_of(club, "ann")).words


def test_a_new_member_hears_of_an_open_event_and_no_form_pushes_it_down_his_page(club):
    with serving(club):
        club.add("ann")
        assert "<details open><summary>Offer a game" in ask(page_of(club, "ann")).text
        club.new_event('format = "knockout"\ntitle = "The Cup"\nscenario = "angamos"\nsize = 4')
        club.add("bob")
        [welcome] = club.mail_to("bob", "welcome")
        assert re.search(r"The Cup\. It is open, with 4 places left\..* Reply with: enter cup ", welcome.words)
        assert "<details><summary>Offer a game" in ask(page_of(club, "bob")).text


def test_on_a_phone_a_bracket_of_four_fits_and_its_seeds_cannot_be_taken_for_scores(club):
    club.add_bots("one", "two", "three", "four")
    club.new_event(f'format = "knockout"\nscenario = "{short_war()}"\nentrants = "one, two, three, four"')
    with serving(club) as server, chromium() as browser:
        for _ in range(2):
            club.run()
        page = browser.new_page(**PHONE | {"viewport": {"width": 390, "height": 844}})
        page.goto(f"{server.url}/events/cup.html")
        expect(page.get_by_label("Winner")).to_have_text(club.event()["champion"])
        expect(page.locator(".bracket small")).to_have_text(["seed 1", "seed 4", "seed 2", "seed 3"])
        assert page.locator(".bracket").evaluate("each => each.scrollWidth <= each.clientWidth")
        expect(page.locator("footer")).to_contain_text(re.compile(r"As of [-0-9]+ [:0-9]+ UTC\."))
