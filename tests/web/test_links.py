"""The life of a link, of an invitation, and of an offer of a new key."""

import re
from pathlib import Path

import pytest

from tests.support.club import files_under, pbem
from tests.support.post import DAY, HOUR, mail, reply, with_orders
from tests.support.web import ask, invitation_in, link_in, serving


def seen(answer):
    return answer.status, answer.body, [each for each in answer.headers.items() if each[0] != "Date"]


def is_dead(link):
    """Whether every route gives just what it gives for an invented link."""
    invented = link[:-32] + "0" * 32
    asks = [("", None), ("/report.json", None), ("/status", None), ("", b"{}"), ("/new-key", b"{}")]
    answers = [[seen(ask(each + path, body, browser=True)) for path, body in asks] for each in (link, invented)]
    return answers[0] == answers[1] and {status for status, *_ in answers[0]} == {404}


def join_file(invitation, key):
    pbem("join", invitation, "--key", key, "-o", "join.json")
    return Path("join.json")


@pytest.fixture
def invited(club, server):
    """Chile has a key, and Peru has been sent `mail`."""
    game = club.game("--invite=peru=peru@club.example", seats=["chile"])
    game.mail = club.run().to("peru")
    return game


def test_an_invitation_is_used_up_by_the_join_and_never_by_a_get(club, server, invited):
    invitation, link, before = invitation_in(invited.mail), link_in(invited.mail), files_under()
    pages = [ask(invitation, method=method) for method in ("HEAD", "GET", "GET")]
    assert ([page.status for page in pages], files_under()) == ([200] * 3, before)
    secret = pages[-1].embedded("pbem-report")["token"]
    assert len({secret, invitation[-32:], link[-32:]}) == 3
    assert is_dead(invitation.replace("/i/", "/s/"))
    assert is_dead(link.replace("/s/", "/i/"))
    for path in ("", "/report.json", "/status"):
        early = ask(link + path, browser=True)
        assert (early.status, secret in early.text, invitation[-32:] in early.text) == (409, False, False)
    assert ask(invitation, invited.signed("chile")).status == 400
    assert pbem("join", invitation, "--key", "peru", "--send").stdout == f"{link}\n"
    assert (is_dead(invitation), server.woken.is_set()) == (True, True)
    assert ask(link, invited.signed("peru")).status == 200
    assert link_in(club.run().about("your orders please").to("peru")) == link


def test_an_invitation_expires_and_resend_gives_a_new_one(club, invited):
    old = invitation_in(invited.mail)
    club.clock.now += 14 * DAY - 1
    join = join_file(old, "peru")
    club.clock.now += 1
    assert (is_dead(old), ask(old, join).status) == (True, 404)
    new = invitation_in(club.run(reply(invited.mail, "resend")).to("peru"))
    assert (is_dead(old), ask(new, join).status) == (True, 200)


@pytest.mark.parametrize(
    "change", ["key", "holder", "address", "address, to the same", "asked on the page", "asked by mail"]
)
def test_the_old_link_is_like_an_invented_one_after_a_change_of(club, game, change):
    assert ask(game.peru).status == 200
    pbem("keygen", "new")
    match change:
        case "key":
            pbem("consent", game.peru, "--key=peru", "--new-key=new.pub", "-o", "consent.json")
            pbem("replace", game.folder, "--player=peru=new.pub", "--reason=New", "--consent=consent.json")
        case "holder":
            pbem("replace", game.folder, "--player=peru=new.pub,peru@far.example", "--reason=New")
        case "address":
            pbem("resend", game.folder, "peru", "--to=peru@far.example")
        case "address, to the same":
            pbem("resend", game.folder, "peru", "--to=peru@club.example")
        case "asked on the page":
            assert not re.search("[0-9a-f]{32}", ask(f"{game.peru}/new-link", form={}, browser=True).text)
    if change == "asked by mail":
        club.post(reply(game.opening.to("peru"), "New link", sender="thief@far.example"))
    else:
        assert is_dead(game.peru)  # before any run
    sent = club.run()
    new = sent.to("peru")
    assert new.to == ("peru@far.example" if change in ("holder", "address") else "peru@club.example")
    assert (is_dead(game.peru), ask(link_in(new)).status, ask(game.chile).status) == (True, 200, 200)
    assert [each for each in sent if link_in(new) in each.text] == [new]


def test_a_player_who_has_lost_his_key_gets_back_in_without_the_gm(club, server, game):
    ask(f"{game.peru}/holiday", form={"last_day": "2024-03-05"})
    ask(game.peru, game.signed("peru"))
    club.run()
    log = game.export()
    answers = [ask(f"{game.peru}/new-key", {}) for _ in range(3)]
    [offer] = club.run()
    assert (offer.to, game.export(), game.status["received"]) == ("peru@club.example", log, ["peru"])
    page = ask(invitation := invitation_in(offer))
    assert page.embedded()["new_key"] is True
    for secret in (invitation[-32:], page.embedded("pbem-report")["token"]):
        assert secret not in "".join(each.text for each in (*answers, ask(game.peru)))
    link = server.url + ask(invitation, join_file(invitation, "new")).json["next"]
    assert (is_dead(game.peru), is_dead(invitation), game.status["received"]) == (True, True, [])
    assert (ask(link, game.signed("peru")).status, ask(link, game.signed("peru", key="new")).status) == (400, 200)
    assert "You have 12 days of holiday left" in ask(link).words
    entry = game.export()[-1]
    assert (entry["kind"], entry["key"]) == ("seat", Path("new.pub").read_text().strip())
    told = club.run().to("chile").words
    assert ("The GM says that its player asked for one" in told, "WITHOUT" in told) == (True, False)
    assert "only that player can confirm this. That voided orders" in told
    assert game.audits()
    pbem("join", offer.saved("invitation.json"), "--key=third", "-o", "join.json")
    assert "has been used" in ask(link, Path("join.json")).json["error"]


def test_an_offer_of_a_new_key_lasts_a_day_by_mail_too_and_a_turn_has_at_most_three(club, game):
    def offer():
        return club.run(reply(game.opening.to("peru"), "new key")).to("peru")

    late = join_file(invitation_in(offer()), "late")
    club.clock.now += DAY
    assert "has expired" in club.run(with_orders(late)).to("peru").words
    for number in range(3):
        invitation = invitation_in(offer())
        assert ask(invitation, join_file(invitation, f"key-{number}")).status == 200
        club.run()
    assert "3 new keys in this turn" in offer().words


def test_the_first_invitation_cannot_answer_an_offer_of_a_new_key(club, invited):
    link, theirs = link_in(invited.mail), join_file(invitation_in(invited.mail), "thief").read_bytes()
    pbem("join", invitation_in(invited.mail), "--key=peru", "--send")
    ask(f"{link}/new-key", {})
    assert "no invitation that stands" in ask(link, theirs).json["error"]


def test_the_gm_can_switch_new_keys_off(club):
    with serving(club, "new_keys = false"):
        club.game()
        link = link_in(club.run().to("peru"))
        assert (ask(link).embedded()["urls"]["new_key"], ask(f"{link}/new-key", {}).status) == (None, 400)
        assert club.run() == []


def test_links_outlast_the_ledger_and_a_move_of_the_game_and_never_lead_to_a_copy(club, game):
    ask(game.peru)
    Path("host.db").unlink()
    game.folder = game.folder.rename("games/moved")
    club.run()
    pbem("backup", game.folder, "-o", "games/copy")
    club.run()
    assert ask(game.peru, game.signed("peru")).status == 200
    assert (game.status["received"], game.found("games/copy").status["received"]) == (["peru"], [])


def test_a_link_that_a_player_pastes_into_a_mail_is_in_no_log(club, game):
    club.clock.now += HOUR
    sent = club.run(mail(f"Why does {game.peru} look odd?", headers={"Subject": game.peru}), flags=["-v"])
    said = club.result.output + sent.to("gm").text + pbem("mail", "host.toml").stdout
    assert ("look odd" in said, game.peru[-32:] in said) == (True, False)
