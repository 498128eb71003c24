"""Work spread over this machine's cores."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pbem.errors import Refusal
from pbem.parallel.processes import parallel_map
from tests.support.club import Game, finish, pbem, read_json, spawn, write_json

SPAWNING = "import multiprocessing; multiprocessing.set_start_method('spawn')"
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a terminal")


@pytest.fixture
def exports():
    """Of two games, the second with a false entry; and the first game's own report."""
    for folder in ("one", "two"):
        game = Game(folder=folder)
        game.play_turn()
        entries = game.export("--full")
        entries[2]["time"] += folder == "two"
        Path(f"{folder}.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return ["one.jsonl", "two.jsonl", "missing.jsonl", "one", "--with", "one/reports/0001/peru.json"]


def test_results_come_in_the_order_of_the_jobs():
    assert list(parallel_map(abs, range(0, -20, -1), 3)) == list(range(20))


def test_a_worker_that_dies_is_a_refusal():
    with pytest.raises(Refusal, match="a worker process was killed"):
        list(parallel_map(os._exit, [1, 1], 2))


def test_an_error_does_not_wait_for_the_other_jobs():
    with pytest.raises(ValueError, match="non-negative"):
        list(parallel_map(time.sleep, [-1, 10**6, 10**6, 10**6], 2))


def test_an_audit_says_the_same_on_one_core_on_several_and_with_workers_started_afresh(exports):
    result = pbem("audit", *exports, "--jobs", 1, status=1)
    alone, errors = result.stdout, result.stderr
    assert (alone.count("PASSED"), alone.count("FAILED"), errors.count("pbem: ")) == (1, 1, 2)
    assert "of 1 report against this history" in alone
    assert pbem("audit", *exports, "--jobs", 3, status=1).stdout == alone
    said = [each.replace("\n", os.linesep) for each in (alone, errors)]
    assert finish(spawn("audit", *exports, "--jobs", 2, prelude=SPAWNING)) == (1, *said)


def test_a_paper_too_deep_to_hand_to_a_worker_is_refused(exports):
    deep = json.loads("[" * 600 + "]" * 600)
    write_json("deep.json", read_json(exports[-1]) | {"view": {"deep": deep}})
    assert "nested more than 32 deep" in pbem("audit", *exports, "--with", "deep.json", "--jobs", 2, status=1).output


def test_workers_started_afresh_play_the_same_games():
    args = ("simulate", "angamos", "--games", 4, "--json", "--jobs")
    _, out, err = finish(spawn(*args, 2, prelude=SPAWNING))
    assert json.loads(out) == json.loads(pbem(*args, 1).stdout), err


@on_posix
@pytest.mark.parametrize(("start", "ending"), [("fork", "SIGINT"), ("spawn", "SIGINT"), ("fork", "SIGKILL")])
def test_a_terminal_shows_progress_and_a_stopped_run_leaves_no_traceback_and_no_worker(start, ending):
    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # a background job ignores it
    code = f"{heeding}\n{SPAWNING.replace('spawn', start)}\nfrom pbem.cli import main\nmain()"
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", code, "simulate", "angamos", "--games", "1000", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, start_new_session=True) as process:
        shown = b""
        while b" 2/1000" not in shown:
            shown += os.read(screen, 1024)
        # Ctrl-C reaches every process of the group. The pipe ends only when the last of them has.
        (os.killpg if ending == "SIGINT" else os.kill)(process.pid, getattr(signal, ending))
        assert process.communicate(timeout=120)[0] == b""
    os.write(terminal, b"the end")
    while b"the end" not in shown:
        shown += os.read(screen, 1024)
    os.close(screen)
    os.close(terminal)
    assert b"Traceback" not in shown
    assert (b"Aborted!" in shown) == (ending == "SIGINT")
