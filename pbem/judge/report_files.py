"""Report files. They are a cache of the store, so a missing one is simply written again."""

from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.judge.game import Game
from pbem.protocol.documents import as_file
from pbem.protocol.reports import open_report
from pbem.storage import disk

if TYPE_CHECKING:
    from pbem.reports.pages import Pages

SUFFIXES = (".html", ".json", ".txt")
MAX_CACHED_REPORTS = 8


class RenderedReports:
    """Keeps the last few reports that were rendered, for a caller that both writes them to files and sends them."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._cached: dict[tuple[object, ...], Pages] = {}

    def pages(self, turn: int, seat: str) -> "Pages":
        from pbem.reports.pages import Pages  # Jinja2 is slow to import, and seldom needed

        store, cached = self._game.store, self._cached
        with store.reading():
            if (key := (turn, seat, *store.reports_checksum(turn))) in cached:
                return cached[key]
            document = store.report(turn, seat)
        if len(cached) == MAX_CACHED_REPORTS:
            del cached[next(iter(cached))]
        resigned = () if "resigned" in document else self._game.resigned_by(turn)
        cached[key] = Pages(open_report(document, own=True), resigned)
        return cached[key]


def report_path(folder: Path, turn: int, seat: str, suffix: str = ".html") -> Path:
    return _turn_folder(folder, turn) / f"{seat}{suffix}"


def notice_path(folder: Path, turn: int) -> Path:
    """The `close` entry of a turn that waits for the beacon, to be sent to every seat at once."""
    return report_path(folder, turn, "closing", ".notice.json")


def invitation_path(folder: Path, seat: str, suffix: str = ".html") -> Path:
    return folder / "invitations" / f"{seat}{suffix}"


def write_report_files(game: Game, *, every_turn: bool = False, rendered: RenderedReports | None = None) -> None:
    """Writes any report that is new or reissued, and whatever is missing of the last turn's files.

    A seat that is only invited gets its invitation, and no report. An archived game gets no files.
    """
    if game.is_archived:
        return
    store = game.store
    with store.reading():
        position, unfiled = game.position(), store.unfiled_turns()
        since = store.entries_after(position.last.turn) if position.close else []
        notice = next((entry for entry in since if entry["kind"] == "close"), None)
    if notice and not (path := notice_path(game.folder, notice["turn"])).exists():
        with store.writing():
            _write(path, as_file(notice))
    _write_invitations(game)
    seats = [seat for seat in position.seats if seat not in position.invited]
    for turn in range(position.last.turn + 1) if every_turn else sorted({*unfiled, position.last.turn}):
        paths = [report_path(game.folder, turn, seat, suffix) for seat in seats for suffix in SUFFIXES]
        if turn in unfiled or not all(map(Path.exists, paths)):
            _write_turn(game, turn, rendered or RenderedReports(game))


def delete_report_files(game: Game) -> None:
    """Only those that `write_report_files` makes again. Anything else in their folders is left."""
    with game.store.writing():
        for turn in range(game.position().last.turn + 1):
            for seat, suffix in product(game.genesis.seats, SUFFIXES):
                report_path(game.folder, turn, seat, suffix).unlink(missing_ok=True)
            with suppress(OSError):
                _turn_folder(game.folder, turn).rmdir()
        with suppress(OSError):
            (game.folder / "reports").rmdir()


def _turn_folder(folder: Path, turn: int) -> Path:
    return folder / "reports" / f"{turn:04}"


def _write_turn(game: Game, turn: int, rendered: RenderedReports) -> None:
    """Renders without the write lock, so as to hold nobody up, and again if the reports are reissued meanwhile."""
    store = game.store
    while True:
        with store.reading():
            seats = [name for name, seat in game.position().seats.items() if seat.key]
            version = store.reports_checksum(turn)
        files = {}
        for seat in seats:
            pages = rendered.pages(turn, seat)
            for suffix, data in ((".json", pages.json), (".txt", pages.text.encode()), (".html", pages.html_file)):
                files[report_path(game.folder, turn, seat, suffix)] = data
        with store.writing():
            if store.reports_checksum(turn) == version:
                disk.sweep(_turn_folder(game.folder, turn))  # all writers hold the lock, so scratch files are leftovers
                for path, data in files.items():
                    _write(path, data)
                store.mark_filed(turn)
                return


def _write_invitations(game: Game) -> None:
    with game.store.reading():
        position, invitations = game.position(), {}
        for seat in position.invited:
            from pbem.judge.joining import invitation  # slow to import, and seldom needed

            invitations[seat] = invitation(game, seat)
    for seat in position.seats:
        page, file = (invitation_path(game.folder, seat, suffix) for suffix in (".html", ".json"))
        if seat not in invitations:
            for path in filter(Path.exists, (page, file)):
                path.unlink(missing_ok=True)
        elif not (page.exists() and file.exists() and file.read_bytes() == as_file(invitations[seat].document)):
            from pbem.reports.desk import invitation_page

            _write(page, invitation_page(invitations[seat]).encode())
            _write(file, as_file(invitations[seat].document))


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    disk.write_whole(path, [data])
