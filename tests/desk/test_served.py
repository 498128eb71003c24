"""The desk on a page that `pbem serve` gives."""

import io
import re
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from pbem.protocol.documents import verify
from pbem.protocol.finding import only_document
from pbem.protocol.keys import PublicKey
from tests.support.browser import PHONE
from tests.support.club import key_in, read_json
from tests.support.web import ask, begin, invitation_in, link_in, playing

ACCEPTED = "Your orders for turn 1 are accepted"
HOLD_FIRE = {"ships": [{"ship": "Huáscar", "fire": []}]}
NOTING_CALLS = """
navigator.storage.persist = async () => (sessionStorage.persisted = true);
navigator.credentials.store = async ({ password }) => (sessionStorage.password = password);
"""


@pytest.fixture
def phone(server, new_tab):
    return lambda **settings: new_tab(PHONE, **settings).trust(server.url)


@pytest.fixture
def laptop(server, new_tab):
    return new_tab().trust(server.url)


@pytest.fixture
def game(club, server):
    game = club.game()
    game.link = link_in(club.run().to("peru"))
    return game


def standing(link):
    return ask(f"{link}/status").json["standing"]


def look_again(tab):
    tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_an_invitation_becomes_accepted_orders_in_4_taps_and_a_report_in_2(club, invited, phone):
    tab, downloads = phone(prelude=NOTING_CALLS), []
    tab.page.on("download", lambda each: downloads.append(each))
    tab.open(invitation_in(club.run().to("peru")))
    code = tab.desk.locator("form [autocomplete=new-password]").input_value()
    tab.press("Take the seat")
    tab.follow("Give orders")
    tab.press("Sign and send")
    tab.says(f"{ACCEPTED}. The turn waits for Chile.")
    assert (tab.taps + 1, downloads) == (4, [])  # the first is on the link in the mail
    assert tab.page.evaluate("[sessionStorage.persisted, sessionStorage.password]") == ["true", code]
    assert not any(code[:9] in body or code.replace(" ", "") in body for body in tab.posted)
    tab.unfold("signed receipt")
    verify(receipt := read_json(tab.save("Save the receipt")), PublicKey.of(key_in("games/duel/gm.key")))
    assert receipt["accepted"]

    invited.submit(invited.signed("chile"))
    link = link_in(club.run().about("turn 2").to("peru"))
    expect(tab.page.locator("header")).to_contain_text("Your orders for turn 2 are awaited")
    expect(tab.top).to_contain_text("Your orders for turn 1 were accepted")

    tab.open(link).taps = 0
    tab.follow("Give orders")
    expect(tab.desk.locator(".desk-plot svg")).to_be_in_viewport(ratio=1)
    expect(tab.desk.get_by_role("button", name="Read and sign")).to_be_in_viewport(ratio=0.9)
    tab.says("The turn waits for Chile and you")
    tab.press("Sign and send")
    tab.says("Your orders for turn 2 are accepted")
    assert (tab.taps, tab.fits_the_screen()) == (2, True)


def test_the_desk_starts_from_the_orders_that_stand_and_never_drops_a_draft_for_them(game, laptop):
    letter, far_ahead = [{"to": ["chile"], "text": "Strike your flag"}], 2**52
    game.submit(game.signed("peru", orders=HOLD_FIRE, press=letter, revision=far_ahead))
    laptop.open(game.link).says(ACCEPTED)
    expect(laptop.top).to_contain_text("The judge has your orders for turn 1")
    expect(laptop.page.get_by_text("Your orders for turn 1 are awaited")).to_be_hidden()
    laptop.load_key("peru")
    laptop.choose("She will", "Steer a course")
    laptop.press("Sign and send")
    laptop.says(ACCEPTED)
    now = standing(game.link)
    [ship] = now["orders"]["ships"]
    assert (now["press"], now["revision"], ship["fire"], "course" in ship["steer"]) == (letter, far_ahead + 1, [], True)

    laptop.tick("Wait for the deadline")
    game.submit(game.signed("peru", orders={}, revision=far_ahead + 5))
    look_again(laptop)
    laptop.says("Other orders have been accepted since you began this draft")
    assert "Strike your flag" in laptop.group("What you sign").inner_text()
    laptop.press("Show the orders that stand")
    laptop.says(ACCEPTED)
    assert "Strike your flag" not in laptop.group("What you sign").inner_text()
    laptop.press("Bring back my draft")
    assert "Do not resolve the turn before" in laptop.group("What you sign").inner_text()


def test_the_judges_check_and_tracks_follow_each_edit_and_a_refusal_is_explained(game, laptop):
    laptop.open(game.link).load_key("peru")
    track = laptop.desk.locator(".desk-tracks polyline")
    before = track.get_attribute("points")
    laptop.choose("She will", "Steer a course")
    laptop.choose("At speed", "3 knots")
    expect(track).not_to_have_attribute("points", before)
    assert len(track.get_attribute("points").split()) == 4
    laptop.press("Edit these orders as text")
    laptop.desk.get_by_label("Orders, as JSON").fill('{"ships": [{"ship": "Huascarr"}]}')
    expect(laptop.group("The judge's check")).to_contain_text(re.compile("Error: .*Huascarr"))
    with laptop.failing(422):
        laptop.press("Sign and send")
        laptop.warns(re.compile("Refused. .*Huascarr"))
    assert standing(game.link) is None


def test_orders_go_by_mail_when_the_server_is_down_and_a_false_receipt_is_not_believed(game, phone):
    tab = phone().open(game.link)
    tab.load_key("peru")
    tab.page.route(game.link, lambda route: route.abort())
    with tab.failing("ERR_FAILED"):
        tab.press("Sign and send")
        tab.warns("The server does not answer")
    Path("mail.txt").write_text(tab.mail()[1])
    [receipt] = game.submit("mail.txt")
    assert receipt["revision"] == only_document(Path("mail.txt").read_bytes())["revision"]
    tab.page.route(game.link, lambda route: route.fulfill(json=receipt | {"received": 0}))
    tab.press("Sign and send")
    tab.warns("not the GM's signed receipt")


def test_a_key_comes_to_a_new_phone_by_its_picture_the_password_manager_or_a_link_by_mail(club, game, laptop, phone):
    laptop.open(game.link).load_key("peru")
    laptop.unfold("move it to another device")
    laptop.press("Show the key code")
    code = laptop.desk.locator(".desk-code").inner_text()
    picture = Image.open(io.BytesIO(laptop.desk.get_by_role("img", name="QR picture").screenshot()))
    [scanned] = zxingcpp.read_barcodes(picture)
    assert scanned.text == f"{game.link}#key={code.replace(' ', '')}"

    tab = phone().open(scanned.text)
    tab.says("Save your key")
    assert tab.page.url == game.link
    tab.open(game.link).says("Save your key")

    tab.page.evaluate("localStorage.clear()")
    tab.open(game.link).desk.locator("form [autocomplete=current-password]").fill(code)
    tab.press("Use this key")
    tab.says("Save your key")

    tab.page.evaluate("localStorage.clear()")
    tab.open(game.link).press("Mail me a link for a new key")
    expect(tab.desk.get_by_role("status")).to_contain_text("mail")
    tab.open(invitation_in(club.run().to("peru"))).says("the old one stops working")
    tab.press("Take the seat")
    tab.press("Sign and send")
    tab.says(ACCEPTED)
    with laptop.failing(404):
        look_again(laptop)
        laptop.says("This link no longer works")


def test_a_browser_that_keeps_nothing_takes_no_seat_until_the_key_is_copied(club, invited, phone):
    tab = phone(prelude="Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })")
    tab.open(invitation_in(club.run().to("peru"))).press("Take the seat")
    tab.says("First, keep your key")
    assert (tab.posted, tab.desk.get_by_role("button", name="Take the seat").is_disabled()) == ([], True)
    key = tab.save("Save the secret key file")
    tab.press("Take the seat")
    tab.says("This browser does not have your key")
    tab.load_key(key)
    tab.press("Sign and send")
    tab.says(ACCEPTED)


def test_a_turn_that_passes_under_an_unsent_draft_leaves_it_on_show_and_takes_no_orders(club, game, laptop):
    laptop.open(game.link).press("Add a letter")
    laptop.desk.get_by_label("Message").fill("A long letter")
    game.submit(game.signed("peru"), game.signed("chile"))
    club.run()
    look_again(laptop)
    expect(laptop.top).to_contain_text("This is an old report")
    laptop.says("A long letter")
    assert laptop.desk.get_by_role("button", name="Sign and send").count() == 0
    laptop.top.get_by_role("link", name="Open the latest report").click()
    expect(laptop.page.locator("header")).to_contain_text("turn 2 are awaited")


def test_a_game_alone_needs_no_key_and_has_hints_and_suggestions(new_tab):
    with playing() as menu:
        tab = new_tab(PHONE, prelude="delete Crypto.prototype.subtle").trust(menu).open(begin(menu, teach="on"))
        tab.follow("Give orders")
        tab.says("Tap the sea to give Huáscar a course")
        tab.desk.locator(".desk-plot svg").tap(position={"x": 30, "y": 30})
        expect(tab.desk.locator(".desk-lesson")).not_to_contain_text("Tap the sea")
        tab.says("Huáscar can go faster")
        tab.choose("At speed", "12 knots")
        tab.says("Now tap an enemy")
        tapped = tab.group("What your ships will do").inner_text()
        tab.press("Suggest orders")
        expect(tab.group("What your ships will do")).not_to_have_text(tapped, use_inner_text=True)
        tab.press("Read and send")
        expect(tab.group("What your ships will do")).to_be_in_viewport()
        tab.press("Send")
        expect(tab.page.locator("header")).to_contain_text("Your orders for turn 2 are awaited")
        assert tab.page.evaluate("scrollY") == 0
        assert not any("signature" in body for body in tab.posted)
        tab.tick("Resign this seat")
        tab.press("Send: resign")
        expect(tab.page.locator("header")).to_contain_text("You have lost")


def test_war_at_sea_alone_has_something_to_read_before_it_is_sent(new_tab):
    with playing("war-at-sea") as menu:
        tab = new_tab(PHONE).trust(menu).open(begin(menu, "war-at-sea", "allies"))
        tab.press("Read and send")
        expect(tab.group("The judge's check").get_by_text("Nelson")).to_be_in_viewport()


def test_war_at_sea_is_sent_and_a_seat_that_was_not_awaited_gets_its_new_report(club, server, laptop):
    game = club.game(scenario="war-at-sea")
    link = link_in(club.run().to("axis"))
    laptop.open(link)
    expect(laptop.page.locator("header")).to_contain_text("Turn 1 takes no orders from you")
    game.submit(game.signed("allies", orders=game.bots_orders("allies")))
    club.run()
    look_again(laptop)
    laptop.load_key("axis")
    laptop.press("Sign and send")
    laptop.says("Your orders for turn 2 are accepted")
