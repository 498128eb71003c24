import pytest

from tests.support.post import Club, Post
from tests.support.servers import PASSWORD, mail_system


@pytest.fixture
def club(clock, small_charts):
    return Club(clock)


@pytest.fixture
def game(club):
    """Angamos, with its opening reports sent; they are in `opening`."""
    game = club.usual_game()
    game.opening = club.run()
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
