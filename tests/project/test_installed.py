"""`pbem` installed outside the checkout, from a wheel or a git URL, and a guide as newcomers follow it."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

import pytest

from tests.support.club import ROOT, Game, require
from tests.support.packages import build


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    return install(home, build(ROOT, home))


def install(home, *packages):
    """The folder of a new environment's commands. Only pbem's dependencies are borrowed from this one."""
    venv.create(home / "env")
    paths = sysconfig.get_paths("venv", {"base": home / "env", "platbase": home / "env"})
    python = Path(paths["scripts"], "python")
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", "--quiet"]
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([*pip, "--ignore-installed", "--no-build-isolation", *packages], check=True)
    return Path(paths["scripts"])


def run(installed, line):
    program, *args = shlex.split(line, comments=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run([installed / program, *args], capture_output=True, encoding="utf-8", env=env, check=False)
    assert done.returncode == 0, (line, done.stderr)
    return done.stdout


def commands_of(page):
    """By block."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    return [[line for line in block.splitlines() if line.startswith("pbem ")] for block in blocks]


def test_the_wheel_is_one_package_with_its_templates_and_schemas_inside(installed):
    package = Path(run(installed, "python -c 'import pbem; print(pbem.__path__[0])'").strip())
    assert ROOT not in package.parents
    assert (package / "templates/report.html").is_file()
    assert (package / "orders_schema/ironclads.draft.schema.json").is_file()
    assert not (package.parent / "templates").exists()


def test_the_demo_plays_lissa_to_a_result_audits_it_and_names_a_report(installed):
    out = run(installed, "pbem demo")
    report = Path(out.splitlines()[-1].strip())
    assert "PASSED the full audit" in out
    assert "Lissa, 1866" in report.read_text("utf-8")
    assert json.loads(run(installed, "pbem status pbem-demo/game --json"))["outcome"] is not None


def test_the_sdist_installs_from_a_git_url_and_plays_a_ruleset_from_another_package(tmp_path):
    with tarfile.open(build(ROOT, tmp_path, "sdist")) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        sdist.extractall("unpacked")
    [source] = Path("unpacked").resolve().iterdir()
    assert not {".venv", ".git", "__pycache__"} & {path.name for path in source.rglob("*")}
    git = [require("git"), "-c", "user.name=pbem", "-c", "user.email=judge@club.example", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
        subprocess.run([*git, *command], cwd=source, check=True)
    installed = install(tmp_path, f"git+{source.as_uri()}", source / "examples/narrows")
    assert tmp_path in Path(run(installed, "python -c 'import pbem; print(pbem.__path__[0])'").strip()).parents
    for scenario in ("angamos", "narrows"):
        assert "PASSED the full audit" in run(installed, f"pbem demo --scenario {scenario}")


def test_two_people_play_angamos_to_the_end_as_the_guide_says(installed):
    keys, create, orders, resolve, finish = commands_of("docs/files.md")
    for line in keys + create:
        run(installed, line)
    for seat, write in (("peru", "pbem template"), ("chile", "pbem bot")):  # the guide offers both
        Path(f"{seat}.html").write_bytes(Path(f"duel/reports/0000/{seat}.html").read_bytes())
        for line in orders:
            run(installed, line.replace("pbem template", write).replace("peru", seat))
    for line in resolve:
        run(installed, line)
    Game.found("duel").play_out()  # the same again, within this process
    assert "PASSED the full audit" in [run(installed, line) for line in finish][-1]
