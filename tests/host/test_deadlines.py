"""When a turn is resolved, when it waits, and who is told."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pbem.host.deadlines.schedule import Schedule, read_time
from tests.support.club import pbem
from tests.support.post import DAY, GM, HOUR, MINUTE, bounce, mail, reply, with_orders
from tests.support.relay import FIRST


def utc(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


WEDNESDAY, SUNDAY = utc("2024-03-06 21:00"), utc("2024-03-10 21:00")


def test_a_report_states_its_deadline_under_the_gms_signature(club, game):
    report = game.opening.to("peru")
    signed = json.loads(report.files["peru.json"])
    assert (signed["deadline"], signed["reply_to"]) == (WEDNESDAY, "judge@club.example")
    assert "Wednesday 6 Mar 2024, 21:00 UTC" in report.words
    pbem("verify", report.saved("peru.html"))


def test_a_turn_is_resolved_as_soon_as_all_orders_are_in(club, game):
    sent = club.run(with_orders(game.signed("peru"), game.signed("chile")))
    assert sent.about("turn 2, ").recipients == ["chile", "peru"]
    assert game.status["turn"] == 1


def test_wait_holds_a_complete_turn_until_the_deadline(club, game):
    club.run(with_orders(game.signed("peru", wait=True), game.signed("chile")))
    assert club.run_until(WEDNESDAY + 29 * MINUTE) == []
    assert club.run_until(WEDNESDAY + 30 * MINUTE).recipients == ["chile", "peru"]


def test_a_silent_seat_is_reminded_once_and_then_gets_its_defaults(club, game):
    club.run(with_orders(game.signed("peru")))
    assert club.run_until(WEDNESDAY - 12 * HOUR - 1) == []
    assert "reminder" in club.run_until(WEDNESDAY - 12 * HOUR).to("chile").subject
    assert club.run_until(WEDNESDAY + 29 * MINUTE) == []
    sent = club.run_until(WEDNESDAY + 30 * MINUTE)
    assert sent.recipients == ["chile", "peru"]
    assert "your defaults were used" in sent.to("chile").words
    assert game.status["deadline"] == SUNDAY


def test_lateness_goes_by_arrival_and_not_by_the_run_or_the_date_header(club, game):
    club.run_until(WEDNESDAY - HOUR)
    club.clock.now = WEDNESDAY + 6 * HOUR
    club.post(with_orders(game.signed("peru")), ago=6 * HOUR - 29 * MINUTE)
    club.post(with_orders(game.signed("chile"), headers={"Date": "Mon, 4 Mar 2024 11:00:00 +0000"}), ago=5 * HOUR)
    receipts = club.run().about("orders for turn 1")
    assert receipts.to("peru").receipt["accepted"]
    assert receipts.to("peru").receipt["received"] == WEDNESDAY + 29 * MINUTE
    assert [problem["code"] for problem in receipts.to("chile").receipt["problems"]] == ["stale_turn"]


@pytest.mark.parametrize(
    ("start", "deadlines"),
    [
        ("2024-03-29 12:00", ["2024-03-30 01:30", "2024-03-31 01:30", "2024-04-01 00:30"]),
        ("2024-10-25 12:00", ["2024-10-26 00:30", "2024-10-27 00:30", "2024-10-28 01:30"]),
    ],
    ids=["02:30 does not exist", "02:30 comes twice"],
)
def test_summer_time_neither_drops_nor_doubles_a_deadline(start, deadlines):
    schedule, instant = Schedule("Europe/Berlin", tuple(range(7)), read_time("02:30")), utc(start)
    for deadline in deadlines:
        instant = schedule.first_from(instant + 1)
        assert instant == utc(deadline)


def test_each_game_can_have_its_own_zone_days_and_time(club):
    club.configure(tables='[deadlines]\ntime_zone = "asia/tokyo"\n[game.fast]\ndays = "daily"\nat = 23:00:00')
    slow, fast = club.game(), club.game(name="fast")
    club.run()
    assert (slow.status["deadline"], fast.status["deadline"]) == (utc("2024-03-06 12:00"), utc("2024-03-05 14:00"))
    assert pbem("status", "host.toml").stdout.splitlines() == [
        "duel: turn 1 awaits chile, peru; due Wednesday 6 Mar 2024, 21:00 Asia/Tokyo (12:00 UTC)",
        "fast: turn 1 awaits chile, peru; due Tuesday 5 Mar 2024, 23:00 Asia/Tokyo (14:00 UTC)",
    ]


@pytest.mark.parametrize("gap", [3 * DAY, 400 * DAY])
def test_after_an_outage_or_a_jump_of_the_clock_the_game_waits_and_the_gm_is_told(club, game, gap):
    club.clock.now += gap
    sent = club.run()
    assert sent.recipients == ["chile", "gm", "peru"]
    assert "was down" in sent.to(GM).words
    assert (game.status["turn"], club.run()) == (0, [])
    assert game.status["deadline"] >= club.clock.now + 20 * HOUR


def test_a_clock_that_goes_back_is_reported(club, game):
    club.clock.now -= 30 * DAY
    assert "clock went back" in club.run().to(GM).words


def test_no_turn_closes_while_mail_cannot_be_fetched(club, game):
    club.run_until(WEDNESDAY)
    Path("inbox").rename("elsewhere")
    Path("inbox").touch()
    club.clock.now += 2 * HOUR
    assert "cannot be fetched" in club.run(status=1).to(GM).words
    assert game.status["turn"] == 0


def test_a_silent_game_takes_one_forced_turn_a_run_and_pauses_after_three(club):
    game = club.game(scenario="war-at-sea")
    club.run()
    for turn in (1, 2, 3):
        sent = club.run_past_deadline(game)
        assert game.status["turn"] == turn
    assert "paused" in sent.to(GM).words
    assert (game.status["paused"], game.status["deadline"]) == (True, None)
    assert club.run_until(club.clock.now + 6 * DAY) == []
    club.run(with_orders(game.signed(game.status["awaiting"][0], wait=True)))
    assert (game.status["turn"], game.status["paused"]) == (3, False)


def test_a_full_turn_that_is_resolved_by_hand_breaks_a_run_of_silence(club):
    game = club.game(scenario="tsushima")
    club.run()
    for _ in range(2):
        club.run_past_deadline(game)
    game.submit(*map(game.signed, game.seats))
    pbem("resolve", game.folder)
    club.run()
    assert club.run_past_deadline(game).about("pbem:") == []
    assert (game.status["turn"], game.status["paused"]) == (4, False)


def test_a_silent_turn_that_is_forced_by_hand_counts_as_one(club):
    game = club.game(scenario="tsushima")
    club.run()
    for _ in range(2):
        club.run_past_deadline(game)
    pbem("resolve", game.folder, "--force")
    assert "nobody gave orders for 3 turns" in club.run().to(GM).words


def test_the_gm_is_told_of_a_seat_that_misses_three_turns(club):
    game, sent = club.game(scenario="lissa"), []  # Angamos can be over by then
    club.run()
    for _ in range(3):
        club.run(with_orders(game.signed("austria")))
        sent += club.run_past_deadline(game).about("you").about("pbem:")
    assert ["italy missed 3 turns" in each.words for each in sent] == [True]


@pytest.mark.parametrize(
    ("flags", "deadline"),
    [
        (["--by=2 days"], WEDNESDAY + 2 * DAY),
        (["--until=10 Mar"], SUNDAY),
        (["--until=2024-03-10 20:00"], SUNDAY - HOUR),
    ],
)
def test_the_gm_extends_a_deadline_and_every_seat_is_told(club, game, flags, deadline):
    pbem("extend", game.folder, *flags)
    assert json.loads(game.report("peru", 0).read_text())["deadline"] == deadline
    assert club.run().about("deadline").recipients == ["chile", "peru"]
    club.run_until(WEDNESDAY + HOUR)
    assert (game.status["turn"], game.status["deadline"]) == (0, deadline)
    assert json.loads(game.report("peru").read_text())["deadline"] == deadline


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("--until=5 Mar", "only be made later"), ("--until=5/3", "not a date"), ("--by=2", "not a span")],
)
def test_a_bad_extension_is_refused(game, flag, cause):
    assert cause in pbem("extend", game.folder, flag, status=1).stderr
    assert game.status["deadline"] == WEDNESDAY


def test_a_paused_game_takes_orders_and_resolves_nothing_until_it_is_resumed(club, game):
    pbem("pause", game.folder)
    assert "paused" in club.run().to("peru").words
    club.run(with_orders(game.signed("peru"), game.signed("chile")))
    assert club.run_until(SUNDAY) == []
    pbem("resume", game.folder)
    club.run()
    assert game.status["turn"] == 1


def test_the_gm_is_told_that_an_extension_ends_a_pause(game):
    assert "pause" not in pbem("extend", game.folder, "--by=1d").stdout
    pbem("pause", game.folder)
    assert "That ends the pause" in pbem("extend", game.folder, "--by=1d").stdout
    assert not game.status["paused"]


def test_deadlines_wait_for_a_holiday_within_the_allowance(club, game):
    report = game.opening.to("peru")
    assert "takes 15 days, and you have 14 left" in club.run(reply(report, "away 18 March")).to("peru").words
    sent = club.run(reply(report, "Away until 2024-03-11"))
    assert "6 days of holiday left" in sent.about("stands").to("peru").words
    assert "peru is on holiday" in sent.to("chile").words
    assert game.status["deadline"] == WEDNESDAY + 7 * DAY
    assert "takes 7 days" in club.run(reply(report, "away 18 Mar")).to("peru").words


@pytest.mark.parametrize(
    "returned",
    [bounce, lambda of: mail(f"No such user.\n\nMessage-ID: {of.id}\n", sender="postmaster@far.example")],
    ids=["a delivery report", "plain text"],
)
def test_a_report_that_bounced_holds_the_deadline_until_it_is_sent_again(club, game, returned):
    [digest] = club.run(returned(game.opening.to("peru")))
    assert (digest.to, "not delivered" in digest.words) == (GM, True)
    assert "has not reached peru" in club.run_until(WEDNESDAY + HOUR).to(GM).words
    assert game.status["turn"] == 0
    pbem("resend", game.folder, "peru", "--to=ana@club.example")
    assert club.run().recipients == ["ana"]
    assert club.run().about("deadline").recipients == ["ana", "chile"]
    assert (game.status["turn"], game.status["deadline"]) == (0, SUNDAY)


def test_a_warning_of_delay_holds_nothing(club, game):
    assert club.run(bounce(game.opening.to("peru"), "delayed")) == []
    club.run_past_deadline(game)
    assert game.status["turn"] == 1


def test_asking_for_a_report_again_buys_no_time(club, game):
    club.run_until(WEDNESDAY - HOUR)
    club.run(reply(game.opening.to("peru"), "resend"))
    club.run()
    assert game.status["deadline"] == WEDNESDAY


def test_the_house_answers_at_once_in_a_solo_game(club):
    game = club.game("--bot=axis", scenario="war-at-sea", seats=["allies"])
    club.run()
    for _ in range(2):
        club.run(with_orders(game.signed("allies")))
        assert game.status["missing"] == ["allies"]
    assert game.status["turn"] > 2


def test_a_game_with_the_beacon_mails_its_closing_notice_and_resolves_with_the_round(club, relay):
    club.clock.now = FIRST["unix_time"] - 600
    club.configure(f'relays = ["{relay.url}/true"]')
    game = club.game("--beacon")
    club.run()
    notice = club.run(with_orders(game.signed("peru"), game.signed("chile"))).about("is closed").to("peru")
    club.clock.now += 599
    assert (club.run(), relay.asked) == ([], [])
    club.clock.now += 1
    report = club.run().to("peru")
    pbem("verify", report.saved("peru.html"), notice.saved("closing.notice.json"))
    assert game.export()[-1]["beacon"] == FIRST["signature"]


def test_a_bounce_buys_no_time_if_the_seat_then_asks_for_its_report(club, game):
    club.run_until(WEDNESDAY - HOUR)
    club.run(bounce(game.opening.to("peru")))
    club.run(reply(game.opening.to("peru"), "resend"))
    club.run_until(WEDNESDAY + HOUR)
    assert game.status["turn"] == 1


def test_the_orders_in_an_export_that_bounces_draw_no_answers(club):
    game = club.game("--auditor=eye@far.example")
    club.run()
    export = club.run(with_orders(game.signed("peru"), game.signed("chile"))).to("eye")
    assert club.run(bounce(export)).recipients == ["gm"]


def test_a_refusal_that_the_host_held_up_earns_time_once(club, game):
    for deadline, turn in ((WEDNESDAY, 0), (SUNDAY, 1)):
        club.run_until(deadline - 20 * HOUR)
        club.post(with_orders(game.signed("peru", orders={"shps": []})))
        club.clock.now = deadline + HOUR
        assert club.run().about("REFUSED").recipients == ["peru"]
        club.run()
        assert game.status["turn"] == turn


def test_a_prompt_refusal_earns_no_time(club, game):
    club.run_until(WEDNESDAY - MINUTE)
    club.run(with_orders(game.signed("peru", orders={"shps": []})))
    club.run_past_deadline(game)
    assert game.status["turn"] == 1


def test_a_pause_never_brings_a_deadline_forward(club, game):
    pbem("extend", game.folder, "--by=3 weeks")
    for command in ("pause", "resume"):
        pbem(command, game.folder)
        club.run()
    assert game.status["deadline"] == WEDNESDAY + 21 * DAY


def test_a_deadline_set_by_a_clock_that_ran_ahead_is_mended_by_pause_and_resume(club, game):
    club.clock.now += 400 * DAY
    club.run(with_orders(game.signed("peru"), game.signed("chile")))
    club.clock.now -= 400 * DAY
    for command in ("pause", "resume"):
        pbem(command, game.folder)
    for _ in range(2):
        club.run()
        assert game.status["deadline"] == WEDNESDAY


def test_a_holiday_counts_from_when_it_was_asked_for_and_outlasts_a_change_of_address(club, game):
    club.run_until(WEDNESDAY - 10 * HOUR)
    club.post(reply(game.opening.to("peru"), "away 6 Mar"))
    club.clock.now += 16 * HOUR
    club.run()
    assert (game.status["turn"], game.status["deadline"]) == (0, SUNDAY)
    pbem("resend", game.folder, "peru", "--to=new@club.example")
    assert "13 days of holiday left" in club.run(reply(club.run().to("new"), "status")).to("new").words


def test_a_made_up_head_alerts_the_gm_and_holds_only_defaults_and_only_once(club, game):
    strange = with_orders(game.signed("peru", head="0" * 64, revision=9))
    assert "old backup" in club.run(with_orders(game.signed("peru")), strange).to(GM).words
    club.run_past_deadline(game)
    assert game.status["turn"] == 0
    club.run(with_orders(game.signed("chile")))
    assert game.status["turn"] == 1
    assert club.run(strange).recipients == ["peru"]
    club.run_past_deadline(game)
    assert game.status["turn"] == 2
