"""The public pages as files, and a finished game's own: its export, its verdict and its replay."""

import io
from contextlib import closing
from pathlib import Path

from pbem.audit import exports
from pbem.audit.story import story_of, told
from pbem.audit.verdict_page import verdict_page
from pbem.club import games
from pbem.club.club import Club
from pbem.club.competition import Fixture
from pbem.club.site.pages import PublicPages, game_folder, is_published
from pbem.club.words import say
from pbem.errors import Refusal
from pbem.judge.export import export
from pbem.reports.replay import Book, WayOut
from pbem.storage import disk

EXPORT, VERDICT, REPLAY = "export.jsonl", "verdict.html", "replay"

_MARK = ".pbem-site"
_DONE = ".head"


def write_site(club: Club, folder: Path, now: int) -> list[str]:
    """Returns why each game that lacks its own files could not be given them."""
    if folder.exists() and not (folder / _MARK).exists() and any(each.name[0] != "." for each in folder.iterdir()):
        raise Refusal(f"{folder} has other files in it; give a new or empty folder, or that of an earlier site")
    _write(folder / _MARK, b"")
    pages, faults = PublicPages(club, now), []
    for fixture in filter(is_published, club.history.fixtures):
        try:
            publish_game(club, fixture, folder)
        except Refusal as refusal:
            faults.append(f"{fixture.name} is not wholly published: {refusal}")
    for path in pages.paths():
        if (page := pages.page(path)) is None:
            (folder / path).unlink(missing_ok=True)
        else:
            _write(folder / path, page)
    return faults


def is_written(fixture: Fixture, site: Path) -> bool:
    done = site / game_folder(fixture) / _DONE
    return done.is_file() and done.read_bytes() == str(fixture.head).encode()


def publish_game(club: Club, fixture: Fixture, site: Path) -> None:
    """Once for each game, since it no longer changes. One that fails its audit has its verdict, and no replay."""
    if is_written(fixture, site):
        return
    folder = site / game_folder(fixture)
    with games.game_of(club, fixture, "read") as game, closing(export(game)) as lines:
        data = b"".join(lines)
    _write(folder / EXPORT, data)
    verdict, _ = exports.audit(io.BufferedReader(io.BytesIO(data)))
    _write(folder / VERDICT, verdict_page([(EXPORT, verdict)]).encode())
    if verdict.passed:
        with told():
            way_out = WayOut(say("site", "to_the_game"), "../index.html")
            for name, page in Book(story_of(io.BufferedReader(io.BytesIO(data))), way_out).pages():
                _write(folder / REPLAY / name, page.encode())
    _write(folder / _DONE, str(fixture.head).encode())


def _write(path: Path, data: bytes) -> None:
    """A file that is as it should be keeps its time, so that an upload can pass it over."""
    if not (path.is_file() and path.read_bytes() == data):
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_whole(path, [data])
