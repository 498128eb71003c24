"""A game whose players keep their papers, and the four checks that can be made of it, weakest first."""

import io
import json
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

from pbem.audit.exports import audit
from pbem.protocol.documents import digest, sign
from tests.support.club import ROOT, Game, key_in, pbem, read_json, require, write_json

ROUNDS = read_json(ROOT / "tests/protocol/quicknet.json")["rounds"]
LEFT_OUT = "Salamander|Kaiser Max|Drache|Prinz Eugen|San Martino|Re di Portogallo|Ancona|Regina Maria Pia"
CHECKER = ROOT / "examples/check_game.py"


def check(export, reports):
    """By the independent checker. With no site packages, so that pbem could not be imported."""
    require("ssh-keygen")
    done = subprocess.run(
        [sys.executable, "-I", "-S", CHECKER, export, *reports], capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def verdict_of(*args):
    """The first verdict that a command prints as JSON. Its exit status must agree."""
    result = pbem(*args, "--json", status=None)
    verdicts = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == (0 if all(each["passed"] for each in verdicts) else 1)
    return next((each for each in verdicts if not each["passed"]), verdicts[0])


def verdict_on(lines):
    data = "".join(json.dumps(line) + "\n" for line in lines).encode()
    return audit(io.BufferedReader(io.BytesIO(data)))[0]


def places(value, path=()):
    """The path of every single value."""
    if isinstance(value, dict | list) and value:
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[step], (*path, step))
    else:
        yield path


def with_one_change(lines, path):
    holder = lines = deepcopy(lines)
    for step in path[:-1]:
        holder = holder[step]
    value = holder[path[-1]]
    if isinstance(value, str):
        holder[path[-1]] = ("1" if value[:1] == "0" else "0") + value[1:]
    else:
        holder[path[-1]] = not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else 1
    return lines


def signed_again(lines, key):
    """As a cheating GM would mend a log: every index, link and signature."""
    previous, mended = None, []
    for line in lines:
        if line["format"] == "pbem-log/1":
            line = previous = sign(line | {"index": len(mended), "prev": previous and digest(previous)}, key)
        mended.append(line)
    return mended


class Brawl(Game):
    """Seven ships of Lissa, in range at once, so that turn 1 has dice. Each seat's papers go in `kept/SEAT`."""

    def __init__(self, *flags):
        text = pbem("scenarios", "lissa").stdout
        text = re.sub(rf'(?m)^  {{ name = "({LEFT_OUT})", class.*\n|, "({LEFT_OUT})"', "", text)
        text = text.replace("at = [60, ", "at = [6, ").replace("at = [64, ", "at = [9, ")
        text = re.sub(r"(?m)^damage = \d", "damage = 1", text)  # so that it outlasts its test
        Path("brawl.toml").write_text(text, encoding="utf-8")
        super().__init__(*flags, scenario="brawl.toml", seats=["austria", "italy"])
        self.gm = key_in("game/gm.key")
        self.post()

    def keep(self, seat, document):
        folder = Path("kept", seat)
        folder.mkdir(parents=True, exist_ok=True)
        return write_json(folder / f"{digest(document)[:12]}.json", document)

    def post(self):
        for seat in self.seats:
            self.keep(seat, read_json(self.report(seat)))

    def send(self, seat, /, status=0, **changes):
        """Signs and submits orders, and keeps them and their receipt."""
        file = self.signed(seat, **changes)
        [receipt] = self.submit(file, status=status)
        self.keep(seat, receipt)
        self.keep(seat, document := read_json(file))
        return document

    def resolve(self, *flags):
        pbem("resolve", "game", "--force", *flags)
        self.post()

    def fork(self):
        """Keeps a copy of the game as it stands, and returns a function that goes back to it."""
        shutil.copytree("game", "fork")
        return lambda: (shutil.rmtree("game"), shutil.copytree("fork", "game"))

    def checks(self, tamper=None, seat="austria"):
        """The cause of failure, or None, by check. `tamper` alters the export, which the GM then signs again."""
        lines = self.export("--full")
        lines = signed_again(tamper(lines), self.gm) if tamper else lines
        for name, kept in (("full", lines), ("public", [line for line in lines if line["format"] == "pbem-log/1"])):
            Path(f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in kept))
        verdicts = {
            "verify": verdict_of("verify", f"kept/{seat}"),
            "public": verdict_of("audit", "public.jsonl"),
            "full": verdict_of("audit", "full.jsonl"),
            "with": verdict_of("audit", "full.jsonl", "--with", "kept"),
        }
        return {name: verdict["failure"] and verdict["failure"]["cause"] for name, verdict in verdicts.items()}


HONEST = {"verify": None, "public": None, "full": None, "with": None}


def caught(checks, **causes):
    """Exactly the named checks fail, each with its cause. Whatever the full audit catches, `--with` does too."""
    causes = ({"with": causes["full"]} if "full" in causes else {}) | {
        name.rstrip("_"): cause for name, cause in causes.items()
    }
    assert {name for name, cause in checks.items() if cause} == causes.keys(), checks
    assert all(cause in checks[name] for name, cause in causes.items()), checks
    return True
