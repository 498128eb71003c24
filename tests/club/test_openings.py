"""Games that members arrange for themselves, by mail alone."""

import pytest

from tests.support.club import Game, pbem
from tests.support.members import MailClub, bid, orders
from tests.support.post import DAY, HOUR, MONDAY, reply


def test_an_offer_is_listed_and_its_game_starts_with_its_side_options_and_clock(club):
    club.add("ann", "bob", "cal")
    assert "offer angamos" in club.ask("ann", "help").text
    club.ask("ann", "offer Angamos as chile, fog=off bank = 2 days increment=6h")
    listed = club.ask("bob", "list").words
    assert ("ann plays Chile" in listed, "Reply with: accept 1" in listed) == (True, True)
    assert "with fog=off. Each seat has a time bank of 2 days, and gains 6 hours" in listed
    sent = club.run(club.command("bob", "accept 1"), club.command("cal", "accept 1"))
    assert "offer 1 is not open to you" in sent.to("cal").words.lower()
    assert sent.about("your orders please").to("ann").subject.startswith("bob v ann")
    status = Game.found("games/game-1/r1-t1").status
    assert (status["players"], status["options"]["fog"]) == ({"peru": "bob", "chile": "ann"}, "off")
    assert status["deadline"] == MONDAY + 2 * DAY
    club.run(orders(sent.about("orders").to("bob"), "bob", resign=True), orders(sent.about("orders").to("ann"), "ann"))
    assert club.ratings("ironclads") == {"ann": 5100, "bob": 4900, "cal": 5000}
    assert club.ratings("war-at-sea") == dict.fromkeys(("ann", "bob", "cal"), 5000)
    assert "rating is now 5100" in club.mail_to("ann", "the result")[0].words


def test_an_offer_to_one_member_is_his_alone_to_see_take_or_decline(club):
    club.add("ann", "bob", "cal")
    assert "accept 1" in club.run(club.command("ann", "offer lissa to bob")).to("bob").text
    assert "lissa" not in club.ask("cal", "list").text
    assert "not open to you" in club.ask("cal", "accept 1").words
    assert "has declined" in club.run(club.command("bob", "decline 1")).to("ann").words


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("offer", "name a scenario"),
        ("offer host.toml", "no scenario is called"),
        ("offer angamos bid", "nothing to bid"),
        ("offer angamos as spain", "the sides are peru and chile"),
        ("offer angamos to nobody", "there is no member 'nobody'"),
        ("offer angamos to ann", "cannot play yourself"),
        ("offer angamos mist=on", "there is no option"),
        ("offer angamos bank=soon", "not a span of time"),
        ("offer war-at-sea with bidding bid=3", "cannot give a bid too"),
        ("accept", "give the offer's number"),
        ("enter cup", "there is no event"),
        ("take 1", "does not let members take over"),
        ("bid 1.5", "must be signed"),
    ],
)
def test_a_command_that_cannot_be_obeyed_is_answered_with_the_cause(club, command, cause):
    club.add("ann")
    assert cause in club.ask("ann", command).words.lower()


def test_one_member_cannot_flood_the_host_with_games(clock):
    club = MailClub(clock, "max_games = 2")
    club.add("ann")
    sent = club.run(
        *(
            club.command("ann", text)
            for text in ("offer angamos to a random bot", "offer lissa", "offer angamos to bot")
        )
    )
    assert (len(sent.about("your orders please")), len(sent.about("not accepted"))) == (1, 1)
    assert "may have 2 games running or on offer" in sent.about("not accepted")[0].words
    assert list(club.ratings("ironclads")) == ["ann", "random-bot"]
    club.run(*(club.command("ann", f"cancel {number}\noffer lissa") for number in range(2, 10)))
    clock.now += DAY - 1
    club.run(club.command("ann", "cancel 10\noffer lissa"))
    clock.now += 2
    assert "There are none" in club.ask("ann", "list").text.partition("GAMES ON OFFER")[2][:30]


def test_bids_are_signed_in_turn_and_a_silent_bidder_accepts(club):
    club.add("ann", "bob")
    [call] = club.run(club.command("ann", "offer war-at-sea bid"), club.command("bob", "accept 1")).about(
        "your bid against"
    )
    first, second = ("ann", "bob") if call.to.startswith("ann") else ("bob", "ann")
    opening = bid(call, first, "--side=axis", "--points=0,5")
    answer = club.run(opening).about("your bid against").to(second)
    assert "must be signed" in club.ask(second, "Accept").words
    opening.replace_header("Message-ID", "<again@club.example>")
    assert "out of turn" in club.run(opening).to(first).words
    club.run(bid(answer, second, "--points=2"))
    club.run_until(MONDAY + DAY)
    club.clock.now += 5 * DAY  # an outage, which takes none of his three days
    club.run()
    club.run_until(MONDAY + 8 * DAY - HOUR)
    assert club.tables("game-1")[0]["bidding"]
    club.run_until(MONDAY + 8 * DAY)
    status = Game.found(club.tables("game-1")[0]["folder"]).status
    assert (status["players"], status["options"]["bid"]) == ({"allies": first, "axis": second}, "-4")


def test_anyone_may_take_an_abandoned_seat_if_the_host_allows_it(clock):
    club = MailClub(clock, "stand_ins = true")
    club.add("ann", "bob", "cal")
    sent = club.run(
        club.command("ann", "offer angamos as peru silence=bot silent_turns=1"), club.command("bob", "accept 1")
    )
    game = Game.found("games/game-1/r1-t1")
    assert "no abandoned seat" in club.ask("cal", "take game-1").words
    club.run(orders(sent.about("orders").to("ann"), "ann"))
    report = club.run_past_deadline(game).about("orders").to("ann")
    assert "take game-1" in club.ask("cal", "list").text
    assert "already played in that game" in club.ask("ann", "take 1").words
    sent = club.run(club.command("cal", "take game-1"))
    assert "take game-1" not in club.ask("cal", "list").text
    club.run(orders(sent.about("orders").to("cal"), "cal"), orders(report, "ann", resign=True))
    assert (game.status["outcome"]["winners"], game.status["players"]) == (["chile"], {"peru": "ann", "chile": "cal"})
    assert set(club.ratings("ironclads").values()) == {5000}
    assert "cal has taken it over" in club.audit("game-1")


def test_a_member_plays_every_seat_of_his_side_with_his_one_key(club):
    club.add("ann", "bob")
    sent = club.run(club.command("ann", "offer tsushima-squadrons as japan"), club.command("bob", "accept 1"))
    reports = sent.about("your orders please")
    assert len(reports) > 2
    club.run(*(orders(each, each.to[:3], resign=each.to.startswith("bob")) for each in reports))
    assert club.tables("game-1")[0]["winner"] == "ann"
    assert "PASSED the event audit" in club.audit("game-1")


def test_a_clubs_game_has_the_hosts_deputy_who_cannot_play(club):
    club.add("ann", "bob", "dee")
    club.configure('deputy = "dee.pub,dee@club.example"', "[club]")
    club.ask("ann", "offer angamos")
    for command in ("accept 1", "offer lissa"):
        assert "he is the deputy" in club.ask("dee", command).words
    refusal = club.new_event('format = "swiss"\nscenario = "angamos"\nentrants = "ann, dee"', status=1)
    assert "dee cannot play here" in refusal.stderr
    assert club.run(club.command("bob", "accept 1")).about("escrow").recipients == ["dee"]


def test_commands_are_taken_as_people_type_them(club):
    club.add("ann", "bob")
    club.new_event('title = "The Iquique Cup"\nformat = "swiss"\nscenario = "angamos"\nsize = 4')
    club.run(club.command("ann", "Enter the Iquique Cup"), club.command("bob", "join Iquique Cup"))
    assert club.event()["entrants"] == ["ann", "bob"]
    answer = club.ask("ann", "Offer War at Sea as the Axis, with fog off and bank 2 days").words
    assert "ann plays the Axis. The scenario is war-at-sea, with fog=off. Each seat has a time bank of 2 days" in answer
    asked = club.run(club.command("bob", "leave")).to("bob")
    club.run(reply(asked, "Yes, but not before Easter"))
    assert "bob" in club.ratings("ironclads")
    club.run(reply(asked, "Yes.\n\nBob"))
    assert "bob" not in club.ratings("ironclads")


def test_one_who_withdraws_before_his_game_has_begun_leaves_his_opponent_a_result(club):
    club.add("ann", "bob")
    club.run(club.command("ann", "offer angamos"))
    club.run(club.command("bob", "accept 1"), club.command("ann", "withdraw game-1"))
    assert (club.event("game-1")["finished"], club.event("game-1")["champion"]) == (True, "bob")
    assert "YOUR GAMES You have none." in club.ask("bob", "list").words


def test_a_club_that_has_only_events_says_so(clock):
    club = MailClub(clock, "max_games = 0")
    club.add("ann")
    assert "no games but those of its events" in club.ask("ann", "offer angamos").words


def test_a_drawn_game_is_not_shown_as_won(club):
    club.add("ann", "bob")
    club.run(club.command("ann", "offer angamos"), club.command("bob", "accept 1"))
    pbem("event", "rule", "host.toml", "game-1", "--table=1", "--tie", "--reason=Agreed.")
    club.run()
    assert "It is over, and nobody has won." in pbem("event", "show", "host.toml", "game-1").stdout
