"""Plays two games against bots, and takes the README's screenshots of their reports in Chromium.

    python -m tools.screenshots [FOLDER]

FOLDER is docs/images unless given. Chromium is the program that PBEM_CHROMIUM names, or else the one on PATH. The games
have real dice, so the pictures differ from run to run.
"""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.club import Game

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
LAPTOP = {"viewport": {"width": 1140, "height": 1010}}
PHONE = {"viewport": {"width": 380, "height": 760}, "device_scale_factor": 1.5, "is_mobile": True, "has_touch": True}
TOGO = {
    "divisions": [
        {"ships": ["Mikasa", "Shikishima", "Asahi", "Asama"], "steer": {"close": "nearest", "range": 30, "speed": 15}},
        {"ships": ["Oboro", "Ikazuchi", "Inazuma"], "steer": {"follow": "Asama", "keep_away": 25}},
    ]
}
"""Orders as a person gives them. A bot's fire plans would fill the ships' cards."""


def find_chromium() -> str:
    named = os.environ.get("PBEM_CHROMIUM")
    for program in filter(None, map(shutil.which, [named] if named else PROGRAMS)):
        return program
    sys.exit(f"{named or 'Chromium'} was not found: install it, or set PBEM_CHROMIUM to the path of the program")


def play(scenario: str, seat: str, turns: int, opening: dict | None = None) -> list[Path]:
    """The reports that ask the seat for orders. It lets its `opening` orders stand, or else a bot plays it too."""
    game, reports = Game(scenario=scenario, folder=scenario), []
    while (status := game.status)["turn"] < turns and status["outcome"] is None:
        if seat in status["awaiting"]:
            reports.append(game.report(seat, suffix=".html").resolve())
            if opening:
                game.submit(game.signed(seat, orders={} if status["turn"] else opening))
        game.play_turn()
    return reports


def view_of(report: Path) -> dict:
    return json.loads(report.with_suffix(".json").read_bytes())["view"]


def opened(browser: Browser, report: Path, device: dict) -> Page:
    page = browser.new_page(**device, reduced_motion="reduce")
    page.goto(report.as_uri())
    return page


def scroll_to(page: Page, selector: str) -> Page:
    page.locator(selector).first.evaluate("part => scrollBy(0, part.getBoundingClientRect().top - 12)")
    return page


def main() -> None:
    images, chromium = Path(sys.argv[1]) if sys.argv[1:] else IMAGES, find_chromium()
    images.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        with contextlib.chdir(scratch):
            battle, war = play("tsushima", "japan", turns=7, opening=TOGO), play("war-at-sea-2e", "axis", turns=15)
        hottest = max(battle, key=lambda report: len(view_of(report)["events"]))
        browser = playwright.chromium.launch(executable_path=chromium)
        report = opened(browser, hottest, LAPTOP)
        report.screenshot(path=images / "ironclads.png")
        scroll_to(report, "#ships").screenshot(path=images / "ship-cards.png")
        opened(browser, war[-1], LAPTOP).screenshot(path=images / "war-at-sea.png")
        desk = opened(browser, battle[2], PHONE)  # early, while every ship still answers the helm
        desk.get_by_role("button", name="The battle").tap()
        scroll_to(desk, ".desk-columns").screenshot(path=images / "desk.png")
        browser.close()
    for image in sorted(images.glob("*.png")):
        print(f"{image}: {image.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
