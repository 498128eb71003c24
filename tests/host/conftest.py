from pathlib import Path

import pytest

from tests.support.post import Club, Post, Sent
from tests.support.reuse import copy_of
from tests.support.servers import PASSWORD, mail_system


@pytest.fixture
def club(clock, small_charts):
    return Club(clock)


@pytest.fixture
def game(club):
    """Angamos, with its opening reports sent; they are in `opening`."""
    host_file = Path("host.toml").read_text()

    def opened():
        Path("host.toml").write_text(host_file)
        game = club.usual_game()
        game.opening = club.run()
        return game

    game = copy_of(f"opened by {host_file}", opened)
    game.opening = Post(Sent(each.data) for each in game.opening)  # a test may alter them
    assert club.run() == []  # the host notes the copied files, so that only a test's own doings wake the game
    return game


@pytest.fixture
def servers(club, monkeypatch):
    monkeypatch.setenv("CLUB_PASSWORD", PASSWORD)
    with mail_system() as system:
        club.configure(tables=system.tables())
        yield system


@pytest.fixture
def hosted(club, servers):
    """Angamos on real servers that can be made to misbehave, with its opening reports read; they are in `opening`."""
    club.configure(tables=servers.faulty_tables())
    game = club.usual_game()
    club.run()
    game.opening = Post(mail for seat in game.seats for mail in servers.unread(f"{seat}@club.example"))
    return game
