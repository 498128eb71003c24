"""The public pages, served and as files, and what a spectator sees."""

import json
import random
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest

from pbem.protocol.dice import TurnDice
from pbem.referee.turn import Referee
from pbem.reports.presenters import presenter_for
from pbem.rules.registry import rules_id
from pbem.rules.scenarios import compile_scenario, shipped_scenario
from tests.support.club import Game, files_under, pbem, read_json
from tests.support.members import MailClub, orders
from tests.support.web import ask, serving

PRESS = [{"to": ["chile"], "text": "Strike your colours"}]


def link(kind, sent):
    return re.search(rf"http://\S+/{kind}/[0-9a-f]{{32}}", sent.text)[0]


def play_a_turn(club, sent, **changes):
    return club.run(
        *(
            orders(each, each.to[:3], **(changes if "peru" in str(list(each.files)) else {}))
            for each in sent.about("orders please")
        )
    )


def test_no_public_page_has_an_address_a_secret_or_what_the_fog_hides_and_no_link_is_broken(clock):
    club = MailClub(clock, 'sign_up = "open"')
    with serving(club) as server:
        club.add("ann", "bob", "cal")
        club.new_event(
            'format = "knockout"\ntitle = "<b>Cup</b>"\nscenario = "angamos"\nentrants = ["ann", "bob", "cal"]'
        )
        sent = play_a_turn(club, club.run(), resign=True)
        sent += club.run(
            *(
                club.command("cal", text)
                for text in ("offer angamos to bot as peru fog=off", "offer lissa", "offer tsushima to ann")
            )
        )
        play_a_turn(club, sent, press=PRESS)
        pbem("site", "host.toml", "-o", "site")
        files = {
            path.relative_to("site").as_posix(): data.decode()
            for path, data in files_under("site").items()
            if path.name[0] != "."
        }
        served = {path: ask(f"{server.url}/{path}") for path in files}
        for path in (
            "games/cup/r2-t1/watch.html",
            "games/cup/r2-t1/export.jsonl",
            "games/cup/r1-t1/replay/../.head",
            "members/nobody.html",
        ):
            assert ask(f"{server.url}/{path}").status == 404
    assert {answer.status for answer in served.values()} == {200}
    secrets = {each for sent in club.sent for each in re.findall(r"(?:pbem-|/[smijc]/)([0-9a-f]{16,32})\b", sent.text)}
    assert len(secrets) > 12
    for path, text in (*files.items(), *((path, answer.text) for path, answer in served.items())):
        assert not [each for each in ("club.example", PRESS[0]["text"], "tsushima", *secrets) if each in text], path
    for path, text in files.items():
        assert "<b>Cup" not in text or path.endswith(".jsonl"), path
        targets = {urljoin(f"/{path}", each)[1:] for each in re.findall(r'<a [^>]*href="(?!http)([^"#]+)', text)}
        assert targets <= files.keys(), path
    ships = [
        ship["name"]
        for seat in ("peru", "chile")
        for ship in read_json(Game.found("games/cup/r2-t1").report(seat))["view"]["ships"]
    ]
    assert [path for path in files if path.startswith("games/cup/r2-t1")] == ["games/cup/r2-t1/index.html"]
    assert not any(name in files["games/cup/r2-t1/index.html"] for name in ships)
    assert all(name in files["games/game-1/r1-t1/watch.html"] for name in ships)
    assert "Turn 2 takes orders from" in files["games/cup/r2-t1/index.html"]
    assert '<a href="../index.html">The game' in files["games/cup/r1-t1/replay/index.html"]
    assert "PASSED" in files["games/cup/r1-t1/verdict.html"].upper()
    assert "PASSED" in pbem("audit", "site/games/cup/r1-t1/export.jsonl").stdout
    assert "The rating after each game: 5000, 5100" in files["members/bob.html"] + files["members/cal.html"]
    assert "cal offers" in files["index.html"]


@pytest.mark.parametrize("scenario", ["lissa", "war-at-sea-2e"])
@pytest.mark.parametrize("version", [1, None])
def test_a_spectators_view_is_the_same_from_either_seat_has_no_orders_and_is_none_under_fog(scenario, version):
    foggy, clear = (
        Referee(*compile_scenario(shipped_scenario(scenario, version), {"fog": fog}, version)) for fog in ("on", "off")
    )
    watched, chance = presenter_for(rules_id(clear.ruleset)).watched, random.Random(1)
    assert [watched(view) for view in foggy.set_up().views.values()] == [None, None]
    table = clear.set_up()
    for turn in range(7):
        files = {
            seat: {"orders": clear.ruleset.bots["random" if turn % 3 == 2 else "captain"](table.views[seat], chance)}
            for seat in table.awaiting
        }
        table = clear.play(table, files, TurnDice(bytes([turn]) * 32, bytes([turn + 9]) * 32))
        one, other = map(watched, table.views.values())
        assert one == other
        assert not re.search(
            r'"(orders|battle_orders|deployment|divisions)": (\{|\[[^]])|"code": "note"',
            json.dumps({**one, "scenario": 0}),
        )
        if table.outcome:
            break


def test_a_members_page_puts_what_awaits_him_first_and_does_what_his_mail_does(club):
    with serving(club) as server:
        club.add("ann", "bob")
        ann, bob = (link("m", club.mail_to(name)[0]) for name in ("ann", "bob"))
        assert (
            "the sides are allies and axis"
            in ask(f"{ann}/do/offer", form={"scenario": "war-at-sea", "side": "peru"}).words
        )
        ask(f"{ann}/do/offer", form={"scenario": "war-at-sea", "side": "axis", "to": "bob", "clock": "fast"})
        for _ in range(2):  # a double tap makes one game
            ask(f"{ann}/do/offer", form={"scenario": "angamos/peru", "to": "bot", "fog": "off", "once": "1"})
        accepted = ask(f"{bob}/do/accept", form={"what": "1"})
        landing = ask(urljoin(bob, accepted.headers["Location"])).words
        assert (accepted.status, "Your game against ann is game-1" in landing) == (303, True)
        assert "bob v ann: War at Sea, 1939-45</h3><p>It is about to begin" in landing
        assert "Your game against" not in ask(bob).words
        assert server.woken.is_set()
        club.run()
        page = ask(ann).text
        assert page.index("Give orders") < page.index("bob v ann") < page.index("Open the report")
        seats = set(re.findall(r"/s/[0-9a-f]{32}", page))
        assert (len(seats), seats & set(re.findall(r"/s/[0-9a-f]{32}", ask(bob).text))) == (2, set())

        ask(f"{ann}/do/leave", form={})
        confirmation = link("c", club.run().to("ann"))
        assert (ask(confirmation).status, ask(ann).status) == (200, 200)
        ask(f"{ann}/new-link", form={})
        club.run()
        assert {
            ask(url).status for url in (ann, f"{server.url}/m/{'0' * 32}", *(server.url + each for each in seats))
        } == {404}
        assert "You have left" in ask(confirmation, form={}).words
        assert ask(confirmation, form={}).status == 404


def test_the_form_sends_one_mail_to_an_address_says_the_same_of_any_and_limits_a_visitor(clock):
    club = MailClub(clock, 'sign_up = "open"')
    with serving(club) as server:
        club.add("ann")
        forms = [
            {"name": f"name{number}", "email": f"{'ann' if number % 2 else 'victim'}@club.example"}
            for number in range(12)
        ]
        answers = [ask(f"{server.url}/signup", form=form) for form in forms]
    assert [answer.status for answer in answers] == [200] * 10 + [429] * 2
    assert len({answer.text for answer in answers[:10]}) == 1
    assert club.run().recipients == ["ann", "victim"]


def test_a_host_with_no_club_has_no_public_page_and_a_site_is_not_written_among_other_files(club):
    with serving(club) as server:
        assert {
            ask(server.url).status,
            ask(f"{server.url}/signup", form={"name": "a", "email": "a@b.example"}).status,
        } == {404}
    assert "has other files in it" in pbem("site", "host.toml", "-o", ".", status=1).stderr
    pbem("site", "host.toml", "-o", "site")
    assert ("There are none yet" in Path("site/index.html").read_text(), Path("host.club.db").exists()) == (True, False)
