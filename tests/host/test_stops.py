"""A game that is restored from an old backup: how it is stopped, and what follows if the GM plays on."""

import shutil
from pathlib import Path

import pytest

from tests.support.club import Game, pbem
from tests.support.post import DAY, GM, HOUR, Post, reply, with_orders


@pytest.fixture
def game(club):
    """Lissa, which no dice can end in its first turns."""
    game = club.game("--rules-version=1", scenario="lissa")
    game.opening = club.run()
    return game


def keep_a_backup(game):
    """Returns a function that puts it in the game's place."""
    pbem("backup", game.folder, "-o", "old")
    return lambda: (shutil.rmtree(game.folder), shutil.copytree("old", game.folder))


@pytest.fixture
def stopped(club, game):
    """It lacks turn 1, and Italy's orders for turn 2."""
    restore = keep_a_backup(game)
    club.run(with_orders(*map(game.signed, game.seats)))
    club.run(with_orders(game.signed("italy")))
    restore()
    assert "old backup" in club.run(status=1).to(GM).words
    return game


@pytest.mark.parametrize(
    "command",
    [
        "extend --by=2d",
        "pause",
        "resolve --force",
        "rewind --to=0 --reason=r",
        "replace --bot=italy --reason=r",
        "end --reason=r",
        "resend",
        "submit orders.json",
    ],
)
def test_no_command_but_resume_lifts_the_stop_and_each_names_it(club, stopped, command):
    stopped.signed("italy").rename("orders.json")
    before, (verb, *flags) = stopped.export(), command.split()
    assert "the game is stopped: it lacks a turn" in pbem(verb, stopped.folder, *flags, status=1).stderr
    assert (stopped.export(), stopped.status["stopped"], stopped.status["received"]) == (before, "stale_backup", [])
    assert club.run(status=1) == []


def test_status_names_the_stop(stopped):
    for path in (stopped.folder, "host.toml"):
        assert all(words in pbem("status", path).stdout for words in ("STOPPED", "old backup", "`pbem resume`"))
    assert stopped.status["paused"] is True


def test_the_newest_backup_needs_no_resume(club, game):
    restore_old = keep_a_backup(game)
    club.run(with_orders(*map(game.signed, game.seats)))
    shutil.copytree(game.folder, "newest")
    restore_old()
    club.run(reply(game.opening.to("italy"), "status"), status=1)
    shutil.rmtree(game.folder)
    Path("newest").rename(game.folder)
    assert "no orders in for turn 2" in club.run().to("italy").words


@pytest.mark.parametrize("late", [HOUR, 10 * DAY])
def test_resume_after_the_old_deadline_gives_fresh_notice_and_tells_every_seat_what_is_gone(club, stopped, late):
    end = stopped.status["deadline"] + late
    while club.clock.now < end:
        club.clock.now = min(end, club.clock.now + DAY)
        club.run(status=1)
    assert "The stop is lifted" in pbem("resume", stopped.folder).stdout
    sent = club.run()
    assert (stopped.status["turn"], stopped.status["stopped"]) == (0, None)
    assert stopped.status["deadline"] >= club.clock.now + 20 * HOUR
    austria, italy = (sent.about("restored").to(seat).words for seat in stopped.seats)
    assert "- yours for turn 1 - those of italy for turn 1 - those of italy for turn 2" in austria
    assert "- those of austria for turn 1 - yours for turn 1 - yours for turn 2" in italy
    assert all(words in italy for words in ("back to the end of turn 0", "The deadline is"))
    assert sent.about("turn 1, your orders").recipients == ["austria", "italy"]
    assert (len(sent), club.run()) == (4, [])
    club.run(with_orders(*map(stopped.signed, stopped.seats)))
    assert (stopped.status["turn"], stopped.audits()) == (1, True)


def test_a_seat_whose_newer_orders_are_gone_has_until_the_deadline_to_send_them_again(club, game):
    club.run(with_orders(game.signed("italy")))
    restore, newer = keep_a_backup(game), game.signed("italy")
    club.run(with_orders(newer))
    restore()
    club.run(with_orders(game.signed("austria")), status=1)
    pbem("resume", game.folder)
    told = club.run().about("restored").to("italy").words
    assert all(words in told for words in ("- yours for turn 1", "stand, as revision 1."))
    assert (game.status["turn"], game.status["missing"]) == (0, [])
    club.run(with_orders(newer))
    assert game.status["turn"] == 1


def test_orders_that_were_submitted_by_hand_are_missed_too(club, game):
    restore = keep_a_backup(game)
    game.submit(game.signed("italy"))
    assert club.run() == []
    restore()
    assert "old backup" in club.run(status=1).to(GM).words


def test_a_second_restore_stops_the_game_again_and_lists_only_what_it_lost(club, stopped):
    pbem("resume", stopped.folder)
    club.run()
    restore = keep_a_backup(stopped)
    club.clock.now += HOUR
    club.run(with_orders(stopped.signed("austria")))
    restore()
    club.run(status=1)
    pbem("resume", stopped.folder)
    told = Post(club.run()).about("restored").to("italy").words
    assert "accepted: - those of austria for turn 1 You have no orders in" in told


def test_a_command_that_comes_before_the_next_run_finds_the_stop_too(club, game):
    restore = keep_a_backup(game)
    club.run(with_orders(*map(game.signed, game.seats)))
    restore()
    before = (game.folder / "game.db").read_bytes()
    assert (game.status["stopped"], (game.folder / "game.db").read_bytes()) == ("stale_backup", before)
    assert "old backup" in pbem("host", "check", "host.toml", status=1).stderr
    assert "old backup" in pbem("resolve", game.folder, "--force", status=1).stderr


def test_the_stop_names_the_hosts_newer_copy_and_resume_sets_that_aside(club, game):
    club.configure('backups = "backups"')
    restore = keep_a_backup(game)
    club.run(with_orders(*map(game.signed, game.seats)))
    [newer] = Path("backups").iterdir()
    restore()
    assert f"There is a newer one: {newer}" in club.run(status=1).to(GM).words
    pbem("resume", game.folder)
    assert club.run().about("restored").recipients == ["austria", "italy"]
    assert sorted(Game.found(each).status["turn"] for each in Path("backups").iterdir()) == [0, 1]


def test_a_copy_of_a_running_game_cannot_be_played_by_hand(club, game):
    pbem("backup", game.folder, "-o", "games/copy")
    assert "is a copy of" in pbem("status", "games/copy").stderr
    assert "is a copy of" in pbem("resolve", "games/copy", "--force", status=1).stderr
