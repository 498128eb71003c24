"""Whole games by mail, played move for move under today's code and under release 0.1.0."""

import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from email import message_from_bytes
from email.message import EmailMessage
from pathlib import Path
from statistics import mean

from benchmarks.measuring import PYTHON, Clock, Row, cpu_time
from pbem import api
from pbem.errors import Refusal
from pbem.player.key_files import write_key_pair
from tools import releases

GAMES = {"angamos": 12, "tsushima": 2, "war-at-sea": 2}
SEATS = {"angamos": ("peru", "chile"), "tsushima": ("russia", "japan"), "war-at-sea": ("allies", "axis")}
MOST_KILOBYTES = 450
HOST = 'address = "judge@club.example"\ngames = "games"\nbackups = "backups"\n'
NIGHTLY = ("nightly", "host.toml", "--jobs=1")
# One run for each line of input, as `nightly --watch` makes them. It prints the run's CPU time.
WATCHING = f"""
import os, sys, time
from pbem.cli import main
for folder in sys.stdin:
    os.chdir(folder.strip())
    start = time.process_time()
    try:
        main({NIGHTLY!r})
    except SystemExit as done:
        assert not done.code
    print(time.process_time() - start, flush=True)
"""


@dataclass
class _Host:
    """One version of pbem, run in one way."""

    environment: dict[str, str]
    watching: subprocess.Popen[str] | None
    seconds: list[float] = field(default_factory=list)
    largest_report: int = 0

    def run(self, folder: Path) -> float:
        if self.watching:
            print(folder, file=self.watching.stdin, flush=True)
            seconds = float(self.watching.stdout.readline())
        else:
            start = cpu_time()
            _pbem(self.environment, folder, *NIGHTLY)
            seconds = cpu_time() - start
        for mail in (folder / "outbox").glob("*.eml"):
            data = mail.read_bytes()
            if mail.name.startswith("report"):
                if not any(part.get_content_type() == "image/png" for part in message_from_bytes(data).walk()):
                    raise Refusal(f"{mail} has no chart")
                self.largest_report = max(self.largest_report, len(data))
            mail.unlink()
        return seconds


def measure(_: Clock, folder: Path) -> Iterator[Row]:
    old, new = os.environ | releases.install("0.1.0", folder / "release"), dict(os.environ)
    for scenario, games in GAMES.items():
        with ExitStack() as stack:
            hosts = [_Host(each, stack.enter_context(_watching(each))) for each in (new, old)]
            hosts += [_Host(each, None) for each in (new, old)]
            for number in range(games):
                _play(scenario, folder / f"{scenario}-{number}", old, hosts)
        ours, theirs, our_process, their_process = (1000 * mean(host.seconds) for host in hosts)
        yield Row(f"CPU of a hosted turn of `{scenario}`, with its mail", ours, theirs, "0.1.0", "ms", 0.333)
        yield Row("the same, as a process of its own", our_process, their_process, "0.1.0", "ms", 1)
        if scenario == "war-at-sea":
            ours, theirs = (host.largest_report / 1000 for host in hosts[:2])
            against = f"the limit; 0.1.0 has {theirs:,.0f} kB"
            yield Row("the largest report mail of War at Sea", ours, MOST_KILOBYTES, against, "kB", 1)


def _watching(environment: dict[str, str]) -> subprocess.Popen[str]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([PYTHON, "-P", "-c", WATCHING], env=environment, text=True, **pipes)


def _pbem(environment: dict[str, str], folder: Path, *args: str) -> None:
    subprocess.run([PYTHON, "-P", "-m", "pbem", *args], env=environment, cwd=folder, check=True, capture_output=True)


def _play(scenario: str, folder: Path, old: dict[str, str], hosts: list[_Host]) -> None:
    """The hosts have copies of one game and get the same signed files, so they roll the same dice."""
    start, seats = folder / "start", SEATS[scenario]
    (start / "inbox").mkdir(parents=True)
    (start / "host.toml").write_text(HOST)
    for seat in seats:
        write_key_pair(start / seat)
    players = [f"--player={seat}={seat}.pub,{seat}@club.example" for seat in seats]
    _pbem(old, start, "new", "games/game", f"--scenario={scenario}", *players)
    homes = [shutil.copytree(start, folder / str(number)) for number in range(len(hosts))]
    for host, home in zip(hosts, homes, strict=True):
        host.run(home)
    for turn in range(1000):
        reports = [api.read_report(homes[0] / f"games/game/reports/{turn:04}/{seat}.json") for seat in seats]
        if reports[0].outcome:
            return
        mails = [_orders(report, start / report.seat) for report in reports if report.awaited]
        for host, home in zip(hosts, homes, strict=True):
            for number, mail in enumerate(mails):
                (home / f"inbox/{turn}-{number}.eml").write_bytes(mail)
            host.seconds.append(host.run(home))
            if not (home / f"games/game/reports/{turn + 1:04}").is_dir():
                raise Refusal(f"turn {turn + 1} was not resolved in {home}")


def _orders(report: api.Report, key: Path) -> bytes:
    """They cite the genesis entry, which all the copies share."""
    draft = report.draft(report.ruleset.bots["captain"](report.view, random.Random())) | {"head": report.game}
    mail = EmailMessage()
    mail["From"], mail["To"] = f"{report.seat}@club.example", "judge@club.example"
    mail.set_content("My orders are attached.")
    mail.add_attachment(report.sign(draft, key), maintype="application", subtype="json", filename="orders.json")
    return mail.as_bytes()
