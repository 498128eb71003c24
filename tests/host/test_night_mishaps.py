"""Kills, races, damage and backups: no order and no mail is lost, and no turn is resolved twice."""

import itertools
import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from pbem.host.inbox.handle import RequestHandler
from pbem.mail.parts import Mail
from pbem.storage import disk
from pbem.storage.database import Database
from tests.support.club import Game, files_under, finish, pbem, spawn
from tests.support.post import DAY, GM, Post, mail, with_orders


def killed_after(steps):
    """Whether a run vanished, with no clean-up, after that many of the steps that change something on disk."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    left = itertools.count(steps - 1, -1)

    def step():
        if next(left) == 0:
            os._exit(9)

    def counted(real):
        return lambda *args, **more: (real(*args, **more), step())[0]

    @contextmanager
    def writing(database, real=Database.writing):
        outermost, before = not database._db.in_transaction, database._db.total_changes
        with real(database):
            yield
        if outermost and database._db.total_changes > before:
            step()

    try:
        Database.writing, Database.copy_to = writing, counted(Database.copy_to)
        Path.rename, disk.write_whole = counted(Path.rename), counted(disk.write_whole)
        pbem("nightly", "host.toml", "--jobs=1")
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each run is forked, to spare its start")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_run_that_is_killed_at_each_step_loses_nothing_and_does_nothing_twice(club, tmp_path, monkeypatch):
    club.configure('backups = "backups"')
    game = club.game()
    club.run()
    club.post(with_orders(game.signed("peru")), with_orders(game.signed("chile")))
    start = shutil.copytree(".", tmp_path.with_name(f"{tmp_path.name}-start"))
    expected, repeated = {each.id for each in club.run()}, 0
    assert len(expected) == 4
    for steps in itertools.count(1):
        monkeypatch.chdir(shutil.copytree(start, tmp_path / str(steps)))
        if not killed_after(steps):
            break
        sent = Post(club.collect() + club.run())
        assert {each.id for each in sent} == expected, steps
        assert all(each.receipt["accepted"] for each in sent.about("orders for")), steps
        log = game.export()
        assert [entry["kind"] for entry in log] == ["genesis", "turn", "close", "turn"], steps
        assert None not in log[2]["orders"].values(), steps
        repeated += len(sent) - len(expected)
    assert steps > 25
    assert repeated == 4  # each mail once: killed after it went, and before that was written down
    assert game.audits()


def test_cron_running_the_job_several_times_at_once_advances_one_turn(club):
    games = [club.game(name=name) for name in ("one", "two")]
    club.post(*(with_orders(game.signed(seat)) for game in games for seat in game.seats))
    runs = [finish(each) for each in [spawn("nightly", "host.toml", "--jobs=2") for _ in range(3)]]
    assert runs == [(0, "", "")] * 3
    assert [game.status["turn"] for game in games] == [1, 1]
    assert len(club.collect()) == 12


def test_a_dry_run_says_what_would_happen_and_changes_nothing(club, game):
    club.post(with_orders(game.signed("peru"), game.signed("chile")))
    before = files_under()
    club.run(flags=["--dry-run"])
    assert files_under() == before
    for deed in ("would accept the orders of peru", "would resolve turn 1", "would send the receipt mail"):
        assert deed in club.result.stdout
    assert len(club.run()) == 4


def test_watch_keeps_running_and_outlives_a_spoilt_host_file(club, game, monkeypatch):
    def naps():
        yield Path("host.toml").write_text("nonsense")
        yield club.configure(), club.post(with_orders(game.signed("peru")))
        raise KeyboardInterrupt

    nap = naps()
    monkeypatch.setattr("time.sleep", lambda seconds: next(nap))
    assert club.run(flags=["--watch"], status=1).recipients == ["peru"]
    assert "not valid TOML" in club.result.stderr


def test_watch_prints_a_lasting_fault_once_and_again_if_it_comes_back(club, game, monkeypatch):
    def naps():
        for _ in range(2):
            yield from (None, None)
            yield Path("host.toml").write_text("nonsense")
            yield None
            yield club.configure(tables=astray)
        raise KeyboardInterrupt

    club.configure(tables=(astray := '[game.nonesuch]\ndays = "daily"'))
    nap = naps()
    monkeypatch.setattr("time.sleep", lambda seconds: next(nap))
    club.run(flags=["--watch", "--verbose"], status=1)
    assert [club.result.stderr.count(each) for each in ("[game.nonesuch]", "not valid TOML")] == [3, 2]


@pytest.mark.parametrize("spoilt", ["game.db", "gm.key"])
def test_a_broken_game_stops_no_other_and_its_mail_is_kept_for_it(club, game, spoilt):
    other = club.game(name="other")
    club.run()
    orders = [with_orders(each.signed("peru")) for each in (game, other)]
    file = game.folder / spoilt
    sound = file.read_bytes()
    file.write_bytes(b"spoilt" * 999)
    sent = club.run(*orders, status=1)
    assert (sent.recipients, other.status["received"]) == (["gm", "peru"], ["peru"])
    assert "is damaged" in sent.to(GM).words
    assert club.run(status=1) == []
    file.write_bytes(sound)
    assert club.run().to("peru").receipt["accepted"]


def test_a_game_stays_with_its_rules_version_and_waits_if_that_is_gone(club, game, monkeypatch):
    from pbem.rules import registry

    orders = with_orders(game.signed("peru"))
    installed = registry._installed()
    with monkeypatch.context() as patch:
        patch.setitem(installed, "ironclads", {1: installed["ironclads"][1], 3: installed["war-at-sea"][1]})
        assert "version 2 of the ironclads rules" in club.run(orders, status=1).to(GM).words
    monkeypatch.setitem(installed["ironclads"], 3, installed["war-at-sea"][1])
    assert club.run().to("peru").receipt["accepted"]


@pytest.mark.parametrize(("owner", "name"), [(Mail, "header"), (RequestHandler, "handle")])
def test_a_poisonous_mail_stops_no_other_and_the_gm_is_told_once(club, game, monkeypatch, owner, name):
    real, faults = getattr(owner, name), [ZeroDivisionError("poison")]

    def fails_once(*args):
        if faults:
            raise faults.pop()
        return real(*args)

    monkeypatch.setattr(owner, name, fails_once)
    sent = club.run(with_orders(game.signed("peru")), with_orders(game.signed("chile")))
    assert (sent.recipients, "send them again" in sent.to("peru").subject) == (["chile", "gm", "peru"], True)
    assert "inbox/read/0001.eml" in sent.to(GM).words
    assert club.run() == []


def test_a_mail_that_fails_part_way_changes_nothing_while_those_read_with_it_stand(club, game, monkeypatch):
    real, faults = RequestHandler.handle, [ZeroDivisionError("poison")]

    def fails_once_it_has_written(handler):
        outcome = real(handler)
        if faults:
            raise faults.pop()
        return outcome

    monkeypatch.setattr(RequestHandler, "handle", fails_once_it_has_written)
    club.run(with_orders(game.signed("peru")), with_orders(game.signed("chile")))
    assert (game.status["turn"], game.status["missing"]) == (0, ["peru"])


def test_more_mail_than_one_commit_takes_is_all_answered_in_one_run(club, game, monkeypatch):
    monkeypatch.setattr("pbem.host.run_game.REQUESTS_A_COMMIT", 2)
    sent = club.run(*(with_orders(game.signed("peru")) for _ in range(5)))
    assert sorted(each.receipt["revision"] for each in sent if each.receipt["accepted"]) == [1, 2, 3, 4, 5]


def test_mail_that_has_gone_leaves_the_ledgers_file(club, game):
    assert b"Content-Transfer-Encoding: base64" not in Path("host.db").read_bytes()
    with closing(sqlite3.connect("host.db")) as ledger:
        assert ledger.execute("PRAGMA freelist_count").fetchone() == (0,)


def test_rubbish_in_the_inbox_stops_nothing(club, game):
    nested = b"From: who@far.example\n" + b"Content-Type: message/rfc822\n\n" * 5000
    rubbish = (
        b"",
        b"\xff\xfe\0",
        nested,
        b"From: " + b"(" * 9000,
        mail('{"format": "pbem-orders/1", "a": ' + "[" * 9999),
    )
    assert club.run(*rubbish, with_orders(game.signed("chile"))).to("chile").receipt["accepted"]


def test_several_troubles_make_one_digest_and_it_comes_again_only_after_a_week(club):
    club.configure(tables="[game.dual]")
    Game(folder="games/duel")
    pbem("pause", "games/duel")
    [digest] = club.run()
    assert all(words in digest.words for words in ("[game.dual]", "for want of an address"))
    assert club.run_until(club.clock.now + 6 * DAY) == []
    assert club.run_until(club.clock.now + DAY).recipients == ["gm"]


def test_with_no_address_for_the_gm_a_trouble_is_printed_once(club):
    Path("host.toml").write_text('address = "judge@club.example"\ngames = "games"\n')
    Game(folder="games/duel")
    assert (club.run(), "for want of an address" in club.result.stderr) == ([], True)
    assert (club.run(), club.result.stderr) == ([], "")


def test_a_backup_restores_by_being_put_in_place(club, game):
    club.run(with_orders(game.signed("peru")))
    pbem("backup", game.folder, "-o", "copy")
    shutil.rmtree(game.folder)
    Path("copy").rename(game.folder)
    assert club.run(with_orders(game.signed("chile"))).about("turn 2, ").recipients == ["chile", "peru"]
    assert game.audits()
    assert {(game.folder / name).stat().st_mode & 0o77 for name in ("game.db", "gm.key", "seeds.json")} == {0}


def test_nightly_backs_a_turn_up_before_its_mail_and_holds_the_mail_if_it_cannot(club, game):
    club.configure('backups = "backups"')
    Path("backups").touch()
    assert club.run(with_orders(game.signed("peru"), game.signed("chile")), status=1).recipients == ["gm"]
    Path("backups").unlink()
    assert len(club.run()) == 4
    [backup] = Path("backups").iterdir()
    assert pbem("export", backup).stdout == pbem("export", game.folder).stdout


@pytest.mark.parametrize("seats", [["peru"], ["peru", "chile"]], ids=["it lacks orders", "it lacks a turn"])
def test_a_game_restored_from_an_old_backup_stops_until_the_gm_says_to_go_on(club, game, seats):
    pbem("backup", game.folder, "-o", "old")
    club.run(with_orders(*map(game.signed, seats)))
    shutil.rmtree(game.folder)
    Path("old").rename(game.folder)
    club.clock.now = game.status["deadline"] - DAY
    assert "old backup" in club.run(status=1).to(GM).words
    club.clock.now += DAY + 3600
    assert (club.run(status=1), game.status["turn"]) == ([], 0)
    pbem("resume", game.folder)
    assert club.run(with_orders(*map(game.signed, game.seats))).about("turn 2, ").recipients == ["chile", "peru"]


def test_a_newer_backup_is_not_written_over_by_an_older_game(club, game):
    shutil.copytree(game.folder, "old")
    game.play_turn()
    pbem("backup", "host.toml", "-o", "backups")
    newer = Path("backups/games/duel")
    assert "will not be written over" in pbem("backup", "old", "-o", newer, status=1).stderr


def test_a_game_that_cannot_be_backed_up_gives_nobody_defaults(club, game):
    club.configure('backups = "backups"')
    Path("backups").touch()
    club.run(with_orders(game.signed("peru")), status=1)
    while club.clock.now < game.status["deadline"] + 3600:
        club.clock.now += DAY
        club.run(status=1)
    assert game.status["turn"] == 0


def test_with_its_ledger_lost_the_host_sends_the_awaited_reports_again(club, game):
    club.run(with_orders(game.signed("peru")))
    Path("host.db").unlink()
    assert "chile.html" in club.run().to("chile").files
    assert club.run() == []


def test_a_backup_writes_over_nothing_else_and_passes_no_damage_on(club, game):
    other = club.game(name="other")
    for folder, cause in ((other.folder, "another game"), (game.folder, "itself"), ("inbox/..", "already exists")):
        assert cause in pbem("backup", game.folder, "-o", folder, status=1).stderr
    pbem("backup", game.folder, "-o", "copy")
    before = files_under("copy")
    with closing(sqlite3.connect(game.folder / "game.db")) as store:
        [(page,)] = store.execute("SELECT rootpage FROM sqlite_master WHERE name = 'snapshots'")
    with (game.folder / "game.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "is damaged" in pbem("backup", game.folder, "-o", "copy", status=1).stderr
    assert files_under("copy") == before
