"""The manual's commands are run as each page gives them, and its links and settings are real."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from pbem.cli import main
from pbem.host.settings import Host
from tests.support.club import ROOT, Game, pbem
from tests.support.post import Sent, mail

PAGES = sorted(page.relative_to(ROOT).as_posix() for page in (*ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")))
PAGES.append("README.md")


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks_of(page):
    """Each block's pbem commands. The game of files is followed by `test_installed.py`."""
    text = "" if page == "docs/files.md" else text_of(page)
    blocks = (block.splitlines() for block in re.findall(r"(?s)```sh\n(.*?)```", text))
    commands = (
        [shlex.split(line, comments=True)[1:] for line in block if line.startswith("pbem ")] for block in blocks
    )
    return [block for block in commands if block]


def players_answer():
    """Whoever is invited joins, and the first turn is played."""
    for file in Path("outbox").glob("invitation-*.eml"):
        invited = Sent(file.read_bytes()).to
        answer = pbem("join", file, "--key", invited, "--armor").stdout
        Path("inbox", file.name).write_bytes(mail(answer, sender=invited).as_bytes())
        file.unlink()
    if any(Path("inbox").glob("*.eml")):
        pbem("nightly", "host.toml")
        pbem("resolve", "games/duel", "--force")
        pbem("nightly", "host.toml")


def the_gm_answers():
    """He invites Peru, and then seats him and sends the report of turn 1."""
    if not Path("game").exists():
        Game("--invite=peru=peru@club.example", seats=["chile"])
        shutil.copy("game/invitations/peru.html", "invitation.html")
    elif not Path("peru.html").exists():
        pbem("submit", "game", "join.json")
        pbem("resolve", "game", "--force")
        shutil.copy("game/reports/0001/peru.html", ".")


def a_host_with_a_finished_game():
    if not Path("host.toml").exists():
        pbem("host", "init", "host.toml")
        Game(folder="games/duel", domain="club.example")
        pbem("end", "games/duel", "--reason=Peace")
        pbem("nightly", "host.toml")


def a_host_of_the_first_release():
    shutil.copytree(ROOT / "tests/compatibility/0.1.0/war-at-sea", ".", dirs_exist_ok=True)
    for folder in ("inbox", "outbox"):
        Path(folder).mkdir()


BEFORE_EACH_BLOCK = {
    "docs/gm.md": players_answer,
    "docs/players.md": the_gm_answers,
    "docs/backups.md": a_host_with_a_finished_game,
    "docs/upgrading.md": a_host_of_the_first_release,
}
NEED_A_RULESET_INSTALLED = ("docs/extending.md",)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page) and page not in NEED_A_RULESET_INSTALLED])
def test_a_pages_commands_run_in_order(page):
    shutil.copytree(ROOT / "examples", "examples")
    for block in blocks_of(page):
        BEFORE_EACH_BLOCK.get(page, lambda: None)()
        for args in block:
            if args[0] == "simulate":  # one game shows as much, and a cluster has its own tests
                args = [*args[: args.index("--dask") if "--dask" in args else None], "--games=1", "--jobs=1"]
            pbem(*args)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_flag_that_a_page_mentions_exists(page):
    text = text_of(page)
    for line in re.findall(r"`pbem ([^`]+)`", text) + re.findall(
        r"(?m)^(?:\S*[ /=])*pbem ([a-z].*)", "".join(text.split("```")[1::2])
    ):
        command, words = main, line.partition("#")[0].split()
        while isinstance(command, click.Group) and words and words[0][0] != "-" and words != ["judge"]:
            _, command, words = command.resolve_command(click.Context(command), words)
        flags = {flag for param in command.get_params(click.Context(command)) for flag in param.opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(words))) <= flags, line


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\(((?!https?:)[^)]+)\)", text_of(page)):
        path, _, anchor = target.partition("#")
        file = (ROOT / page).parent / path if path else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], target


def test_the_guides_host_file_is_a_valid_one():
    [text] = re.findall(r"(?s)```toml\n(.*?)```", text_of("docs/gm.md"))
    Path("host.toml").write_text(text)
    assert Host.read(Path("host.toml")).schedule("duel").time_zone == "Europe/Berlin"
