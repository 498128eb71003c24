import compileall
import gc
import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.support.club import ROOT, Game
from tests.support.post import MONDAY, drawing_small_charts
from tests.support.relay import serving
from tests.support.reuse import copy_of

settings.register_profile(
    "pbem", deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("pbem"), derandomize=False, max_examples=10_000, print_blob=True)
settings.load_profile("pbem")


def pytest_configure():
    """Scratch files go in memory if there is room, since the judge waits for the disk after every write."""
    memory = Path("/dev/shm")
    if "TMPDIR" not in os.environ and os.access(memory, os.W_OK):
        found = os.statvfs(memory)
        if found.f_bavail * found.f_frsize > 4 << 30 and not found.f_flag & os.ST_NOEXEC:
            os.environ["TMPDIR"] = tempfile.tempdir = str(memory)


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, each command that a test starts would otherwise compile pbem afresh."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(ROOT / "pbem", quiet=2)


def pytest_collection_finish():
    """The cycle collector would spend a twelfth of the run on pytest's own objects."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """More than there are cores, since the tests of mail and browsers spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", f"{tmp_path}-state")  # where a player's commands remember log heads
    monkeypatch.setenv("PBEM_RELAYS", "no-relay")  # so that no test can reach a public one


@pytest.fixture
def clock(monkeypatch):
    """Stands still at 10:00 UTC on Monday 4 March 2024, until a test sets `now`."""
    clock = SimpleNamespace(now=MONDAY)
    monkeypatch.setattr("time.time", lambda: clock.now)
    return clock


@pytest.fixture
def small_charts():
    with drawing_small_charts():
        yield


@pytest.fixture
def open_to_all(monkeypatch):
    """A working directory that other users can enter, as they cannot pytest's own."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.chdir(folder)
        yield


@pytest.fixture
def relay(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as relay:
        yield relay


@pytest.fixture
def game():
    """Angamos, before turn 1."""
    return copy_of("angamos", Game)
