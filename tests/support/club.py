"""Games played through the command line, in a scratch folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.judge.game import peek_at_game
from pbem.judge.report_files import write_report_files
from pbem.protocol.documents import as_file, sign
from pbem.protocol.keys import parse_private_key
from tests.support.playouts import referee_for

ROOT = Path(__file__).parents[2]


def pbem(*args, status=0, stdin=None):
    """Runs a command in this process. Any exception fails the test: no input may produce a traceback."""
    result = CliRunner().invoke(main, [str(arg) for arg in args], input=stdin, catch_exceptions=False)
    assert status is None or result.exit_code == status, result.output
    return result


def commands(command=main, name="pbem"):
    """Every command and group, by the words that call it."""
    found = {name: command}
    context = click.Context(command)
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        found |= commands(command.resolve_command(context, [word])[1], f"{name} {word}")
    return found


def spawn(*args, env=None, prelude=""):
    """Starts a command in a process of its own, after running `prelude` there."""
    code = f"{prelude}\nfrom pbem.cli import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, args)]
    return subprocess.Popen(command, env=os.environ | (env or {}), stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(process):
    out, err = process.communicate(timeout=120)
    return process.returncode, out.decode(errors="replace"), err.decode(errors="replace")


def require(program):
    found = shutil.which(program) or shutil.which(program, path="/usr/sbin")
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return found


def read_json(path):
    return json.loads(Path(path).read_bytes())


def write_json(path, value):
    Path(path).write_text(json.dumps(value), encoding="utf-8")
    return Path(path)


def files_under(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def key_in(path):
    return parse_private_key(Path(path).read_text())


class Game:
    """A game in the working directory. Each seat's key is in the file of its name."""

    def __init__(self, *flags, scenario="angamos", folder="game", seats=None, domain=None):
        self.folder = Path(folder)
        self.seats = seats or list(referee_for(scenario).side_of)
        self._files = 0
        for seat in self.seats:
            if not Path(seat).exists():
                pbem("keygen", seat)
        players = [f"--player={seat}={seat}.pub" + (f",{seat}@{domain}" if domain else "") for seat in self.seats]
        pbem("new", folder, "--scenario", scenario, *players, *flags)

    @classmethod
    def found(cls, folder):
        """One that exists already."""
        game = cls.__new__(cls)
        game.folder, game._files = Path(folder), 0
        return game

    @property
    def status(self):
        return json.loads(pbem("status", self.folder, "--json").stdout)

    def report(self, seat, turn=None, suffix=".json"):
        if turn is None:
            with peek_at_game(self.folder) as game:  # as `pbem status` would, without checking the whole store
                write_report_files(game)
                turn = game.position().last.turn
        return self.folder / "reports" / f"{turn:04}" / f"{seat}{suffix}"

    def draft(self, holder, /, **changes):
        return json.loads(pbem("template", self.report(holder)).stdout) | changes

    def bots_orders(self, seat):
        return json.loads(pbem("bot", self.report(seat)).stdout)["orders"]

    def signed(self, holder, /, key=None, **changes):
        """A signed file, made without `pbem sign` so that it can hold anything."""
        self._files += 1
        extra = {"revision": self._files, "nonce": os.urandom(16).hex()}
        path = Path(f"{self.folder.name}-{self._files}.json")
        path.write_bytes(as_file(sign(self.draft(holder) | extra | changes, key_in(key or holder))))
        return path

    def submit(self, *files, status=0):
        result = pbem("submit", self.folder, *files, "--json", status=status)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def refused(self, file):
        """The codes in the receipt that refuses this file."""
        [receipt] = self.submit(file, status=1)
        assert receipt["accepted"] is False
        return [problem["code"] for problem in receipt["problems"]]

    def play_turn(self, style="captain"):
        for seat in self.status["missing"]:
            draft = pbem("bot", self.report(seat), "--style", style).stdout
            pbem("submit", self.folder, "-", stdin=pbem("sign", "-", "--key", seat, stdin=draft).stdout)
        pbem("resolve", self.folder)

    def play_out(self, style="captain"):
        while self.status["outcome"] is None:
            self.play_turn(style)

    def export(self, *flags):
        return [json.loads(line) for line in pbem("export", self.folder, *flags).stdout.splitlines()]

    def defaulted(self):
        """The seats that had their defaults, for each closed turn."""
        closes = (entry for entry in self.export() if entry.get("kind") == "close")
        return [sorted(seat for seat, named in entry["orders"].items() if named is None) for entry in closes]

    def audits(self):
        pbem("export", self.folder, "--full", "-o", "game.jsonl")
        return "PASSED the full audit" in pbem("audit", "game.jsonl").stdout
