import pytest

from tests.support.post import Club
from tests.support.web import link_in, serving


@pytest.fixture
def club(clock, small_charts):
    return Club(clock)


@pytest.fixture
def server(club):
    with serving(club) as server:
        yield server


@pytest.fixture
def game(club, server):
    """Angamos, with its opening reports sent. They are in `opening`, and their links in `peru` and `chile`."""
    game = club.usual_game()
    game.opening = club.run()
    game.peru, game.chile = (link_in(game.opening.to(seat)) for seat in ("peru", "chile"))
    return game
