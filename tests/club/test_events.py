"""Events as a director meets them: their files, bots, rulings, a round's end, and confirmations."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.club import Game, pbem
from tests.support.members import orders, short_war
from tests.support.post import DAY, HOUR, MONDAY, reply

DUEL = 'scenario = "angamos"\nentrants = ["ann", "bob"]\n'


def winners(club):
    return [[each["winner"] for each in played["games"]] for played in club.event()["rounds"]]


def test_a_knockout_of_bots_who_bid_plays_itself_out_with_a_bye_for_the_top_seed(club):
    club.add_bots("one", "two", "three")
    club.new_event(f'format = "Knockout"\nscenario = "{short_war()}"\nentrants = "one, two, three"\nsides = "bid"')
    for _ in range(2):
        club.run()
    event, [[through], [champion]] = club.event(), winners(club)
    assert (event["finished"], event["rounds"][0]["byes"], event["standings"][0]["member"]) == (True, ["one"], champion)
    assert [each["games"][0]["players"] for each in event["rounds"]] == [
        {"allies": "three", "axis": "two"},
        {"allies": through, "axis": "one"},
    ]
    assert "PASSED the event audit" in club.audit()


@pytest.mark.parametrize(("ties", "winner"), [('ties = "The Axis"', "bob"), ("", "ann")])
def test_a_tie_in_a_knockout_goes_to_the_named_side_or_the_higher_seed_and_is_rated_as_a_draw(club, ties, winner):
    club.add("ann", "bob")
    club.new_event(f'format = "knockout"\nscenario = "{short_war()}"\nentrants = ["ann", "bob"]\n{ties}')
    sent = club.run()
    while asked := sent.about("your orders please"):
        sent = club.run(*(orders(each, each.to[:3]) for each in asked))
    assert (winners(club), club.tables()[0]["margin"], club.ratings("war-at-sea")) == (
        [[winner]],
        0,
        {"ann": 5000, "bob": 5000},
    )
    assert "PASSED the event audit" in club.audit()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'format = "league"\n{DUEL}', 'format: "league" should be'),
        (f'format = "swiss"\nround = 3\n{DUEL}', "try rounds"),
        (f'format = "swiss"\nbank = "72h"\n{DUEL}', "bank: this key belongs under [clock] (line 3)"),
        ('format = "swiss"\nscenario = "angamos"\nplayers = "ann, bob"', "try entrants"),
        (f'format = "swiss"\n{DUEL}[scoring]\nwin = 1\ndraw = 0.5', "double them all"),
        (f'format = "all-play-all"\n{DUEL}[scoring]\nwin = 1', "a draw would score 0"),
        ('address = "judge@club.example"\ngames = "games"', "this is a host file"),
        (f'format = "ladder"\n{DUEL}', "needs its number of `rounds`"),
        ('format = "swiss"\nscenario = "angamos"', "needs two `entrants` or more"),
        ('format = "swiss"\nscenario = "angamos"\nentrants = ["ann", "rob"]', "there is no member 'rob'; try bob"),
        ('format = "swiss"\nscenario = "angamos"\nentrants = ["ann", "Ann"]', "ann is named twice"),
        ('format = "swiss"\nscenario = "lost.toml"\nsize = 4', "lost.toml: No such file"),
        (f'format = "swiss"\nties = "spain"\n{DUEL}', "there is no side 'spain'"),
        (f'format = "swiss"\n{DUEL}[clock]\nbank = "3 days"\nbank_cap = "1 day"', "bank_cap cannot be less"),
    ],
)
def test_a_faulty_event_file_is_refused_with_the_cause(club, text, cause):
    club.add_bots("ann", "bob")
    assert cause in club.new_event(text, status=1).stderr
    assert pbem("event", "list", "host.toml").stdout == ""


def test_an_events_terms_speak_of_margins_only_if_its_rules_have_them(club):
    terms = 'format = "swiss"\nsize = 4\nrounds = 4\nscenario = "{}"'.format
    plain, pointed = club.new_event(terms("angamos")), club.new_event(terms("war-at-sea"), "war")
    assert ["less than 2 points scores 8 and 2" in each.stdout for each in (plain, pointed)] == [False, True]
    assert "will meet twice" in plain.stderr


def test_a_declared_result_and_a_ruling_are_shown_as_rulings_and_a_correction_moves_no_rating(club):
    club.add("ann", "bob")
    club.new_event(f'format = "round-robin"\ncycles = 2\n{DUEL}')
    club.run()
    pbem("end", club.tables()[0]["folder"], "--winner=peru", "--reason=Bob wrote from bob@club.example to concede.")
    club.run()
    pbem("event", "rule", "host.toml", "cup", "--round=1", "--table=1", "--tie", "--reason=It was agreed a draw.")
    assert (
        "between bob and ann"
        in pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=cal", "--reason=x", status=1).stderr
    )
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=Bob", "--reason=Ann has no time.")
    assert len(club.run().about("the end")) == 2
    ruling, correction = sorted((each.words for each in club.mail_to("ann", "a ruling")), reverse=True)
    assert "corrected the result of your game in round 1 of cup. A draw." in correction
    assert "in round 2 of cup. bob wins." in ruling
    assert club.mail_to("ann", "the result")[-1].words.startswith("Your game in cup is over. ")
    assert [(each["member"], each["points"]) for each in club.event()["standings"]] == [("bob", 3), ("ann", 1)]
    assert club.ratings("ironclads") == {"ann": 5100 - 110, "bob": 4900 + 110}
    assert re.findall(r"RULING \(gm\)\. (.*?)\.", club.audit()) == ["ann wins", "A draw", "bob wins"]
    assert "@" not in Path("export/record.jsonl").read_text()


@pytest.mark.parametrize(("bob_is_slow", "winner"), [(True, "ann"), (False, "bob")])
def test_at_a_rounds_end_time_used_is_weighed_and_then_the_score(club, bob_is_slow, winner):
    club.add("ann", "bob")
    club.new_event(
        'format = "swiss"\nscenario = "war-at-sea"\nentrants = "ann, bob"\nround_length = "1d"\n[options]\nbid = 1'
    )
    report = club.run().about("orders").to("ann")
    pbem("event", "extend", "host.toml", "cup", "--by=1 day")
    assert club.event()["round_ends"] == MONDAY + 2 * DAY
    assert "It now ends on Wednesday" in club.run().about("more time for round 1").to("bob").words
    club.run_until(MONDAY + (0 if bob_is_slow else DAY))
    club.run(orders(report, "ann"))
    club.run_until(MONDAY + 2 * DAY - 1)
    assert winners(club) == [[None]]
    club.run_until(MONDAY + 2 * DAY)
    assert (winners(club), club.tables()[0]["ruling"]["cause"]) == ([[winner]], "round-end")
    assert "PASSED" in club.audit()


@pytest.mark.parametrize("asked_of", ["the club", "the game"])
def test_a_holiday_puts_off_the_rounds_end_which_does_not_move_back(club, asked_of):
    club.add("ann", "bob")
    club.new_event(f'format = "swiss"\nround_length = "2 days"\n{DUEL}')
    report = club.run().about("orders").to("ann")
    away = club.command("ann", "away 6 March") if asked_of == "the club" else reply(report, "away 6 March")
    assert "It now ends on Saturday 9 Mar 2024, 00:00" in club.run(away).about("more time").to("bob").words
    saturday = MONDAY + 4 * DAY + 14 * HOUR
    sent = club.run(club.command("ann", "back")) + club.run_until(saturday - 1)
    assert (club.event()["round_ends"], club.tables()[0]["finished"]) == (saturday, False)
    assert not any("more time" in each.subject for each in sent)
    club.run_until(saturday)
    assert club.tables()[0]["ruling"]["cause"] == "round-end"
    assert "PASSED" in club.audit()


def test_a_holiday_that_was_asked_for_in_time_counts_though_no_run_saw_it_until_after_the_rounds_end(club):
    club.add("ann", "bob")
    club.new_event(f'format = "swiss"\nround_length = "12 hours"\n{DUEL}')
    club.run()
    club.clock.now = MONDAY + 13 * HOUR
    club.post(club.command("ann", "away 5 March"), ago=2 * HOUR)
    club.run()
    assert club.event()["round_ends"] == MONDAY + 39 * HOUR  # the hour that was left, from Wednesday's first


def test_a_round_waits_for_one_allowance_of_holiday_and_not_for_a_player_with_a_bye(club):
    club.add("ann", "bob", "cal")
    club.new_event(
        'format = "swiss"\nscenario = "war-at-sea"\nsides = "bid"\nentrants = "ann, bob, cal"\n'
        'round_length = "2 days"\n[clock]\nholidays = "3 days"'
    )
    club.run()
    club.run(club.command("cal", "away 10 March"))
    assert (club.event()["rounds"][0]["byes"], club.event()["round_ends"]) == (["cal"], MONDAY + 2 * DAY)
    club.run(club.command("bob", "away 10 March"))
    assert club.event()["round_ends"] == MONDAY + 5 * DAY
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=ann", "--reason=Conceded.")
    club.run(*(club.command(name, "back") for name in ("bob", "cal")))
    assert (len(club.event()["rounds"]), club.event()["round_ends"]) == (2, MONDAY + 2 * DAY)


def test_a_new_event_with_room_is_mailed_once_to_each_member_who_is_not_in_it(club):
    club.add("ann", "bob", "cal")
    club.add_bots("dan")
    pbem("member", "add", "host.toml", "eve", "--email=eve@club.example")
    club.new_event(f'format = "knockout"\n{DUEL}', "full")
    club.new_event('format = "swiss"\nscenario = "angamos"\nsize = 4\nentrants = ["ann"]')
    announced = club.run().about("is open for entries")
    assert announced.recipients == ["bob", "cal"]
    assert "It is open, with 3 places left." in announced.to("bob").words
    assert "reply with: enter cup" in announced.to("bob").words
    assert not club.run(reply(announced.to("bob"), "enter cup")).about("is open for entries")
    assert club.event()["entrants"] == ["ann", "bob"]


def test_between_rounds_players_confirm_or_are_dropped_and_a_ladder_takes_a_newcomer(club):
    club.add("ann", "bob", "cal")
    club.new_event(f'format = "ladder"\nrounds = 2\nconfirm = "2 days"\n{DUEL}')
    club.run()
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=bob", "--reason=Conceded.")
    assert club.run().about("will you play on").recipients == ["ann", "bob"]
    club.run(club.command("bob", "enter cup"), club.command("cal", "enter cup"))
    club.run_until(MONDAY + 2 * DAY - 1)
    assert len(club.event()["rounds"]) == 1
    club.run_until(MONDAY + 2 * DAY)
    assert sorted(club.tables()[0]["players"].values()) == ["bob", "cal"]
    assert [each["member"] for each in club.event()["standings"]] == ["bob", "cal", "ann"]


def test_in_a_round_robin_one_who_has_dropped_out_loses_the_rest_without_games(club):
    club.add("ann", "bob", "cal")
    club.new_event('format = "round-robin"\nscenario = "angamos"\nsize = 4\nentrants = ["ann", "bob", "cal"]')
    pbem("event", "start", "host.toml", "cup")
    for name in ("bob", "cal"):
        pbem("event", "drop", "host.toml", "cup", name)
    club.run()
    assert (winners(club), Path("games/cup").exists()) == ([[None], ["ann"], ["ann"]], False)
    assert set(club.ratings("ironclads").values()) == {5000}
    assert "The GM started it with 3 of 4 places taken" in club.audit()


def test_a_game_that_is_lost_or_swapped_is_not_begun_again_or_counted(club):
    club.add("ann", "bob")
    club.new_event(f'format = "knockout"\n{DUEL}')
    club.run()
    shutil.rmtree("games/cup/r1-t1")
    assert "never begun twice" in club.run(status=1).to("gm").words
    Game(folder="games/cup/r1-t1")
    pbem("end", "games/cup/r1-t1", "--winner=chile", "--reason=Why not.")
    club.run(status=1)
    assert (winners(club), club.event()["finished"]) == ([[None]], False)
    shutil.rmtree("games/cup/r1-t1")
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=ann", "--reason=The game was lost.")
    club.run()
    assert club.event()["finished"]
    pbem("event", "export", "host.toml", "cup", "-o", "export", status=1)
    assert "is missing" in pbem("audit", "export", status=1).stdout


def test_a_leader_who_withdraws_keeps_his_place_and_is_not_the_champion(club):
    club.add("ann", "bob")
    club.new_event(f'format = "round-robin"\ncycles = 2\n{DUEL}')
    club.run()
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--winner=ann", "--reason=Conceded.")
    club.run()
    sent, event = club.run(club.command("ann", "withdraw cup")), club.event()
    assert [(each["member"], each["points"]) for each in event["standings"]] == [("ann", 2), ("bob", 2)]
    assert event["champion"] == "bob"
    assert "bob has won, since ann withdrew." in sent.about("final standings").to("bob").words
    assert "cup is over, and bob has won." in sent.to("gm").words
    assert "PASSED" in club.audit()


def test_a_knockout_whose_final_both_lose_has_no_champion(club):
    club.add("ann", "bob")
    club.new_event(f'format = "knockout"\n{DUEL}')
    club.run()
    pbem("event", "rule", "host.toml", "cup", "--table=1", "--both-lose", "--reason=Neither came.")
    assert "It is over, and nobody has won." in club.run().about("final standings").to("ann").words
    assert (club.event()["finished"], club.event()["champion"]) == (True, None)
