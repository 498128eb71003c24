import pytest
from hypothesis import HealthCheck, settings

from tests.support.club import Game

settings.register_profile(
    "pbem", deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("pbem")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PBEM_RELAYS", "no-relay")  # so that no test can reach a public one


@pytest.fixture
def game():
    """Angamos, before turn 1."""
    return Game()
