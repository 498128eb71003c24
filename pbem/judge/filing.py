"""Report files. They are a cache of the store, so a missing one is simply written again."""

from pathlib import Path

from pbem import disk
from pbem.judge.game import Game
from pbem.protocol.documents import as_file
from pbem.protocol.reports import open_report

SUFFIXES = (".html", ".json", ".txt")


def report_path(folder: Path, turn: int, seat: str, suffix: str = ".html") -> Path:
    return folder / "reports" / f"{turn:04}" / f"{seat}{suffix}"


def file_reports(game: Game, *, every_turn: bool = False) -> None:
    """Writes what is missing of the last turn's files, and of any turn whose writing was cut short."""
    with game.store.reading():
        last, unfiled = game.last_turn().turn, game.store.unfiled_turns()
    for turn in range(last + 1) if every_turn else sorted({*unfiled, last}):
        for seat in game.genesis.seats:
            if not all(report_path(game.folder, turn, seat, suffix).exists() for suffix in SUFFIXES):
                _file(game, turn, seat)
        if turn in unfiled:
            with game.store.writing():
                game.store.mark_filed(turn)


def _file(game: Game, turn: int, seat: str) -> None:
    from pbem.reports.pages import as_html, as_text  # Jinja2 is slow to import, and seldom needed

    with game.store.reading():
        report = open_report(game.store.report(turn, seat))
    report_path(game.folder, turn, seat).parent.mkdir(parents=True, exist_ok=True)
    disk.write_whole(report_path(game.folder, turn, seat, ".json"), [as_file(report.document)])
    disk.write_whole(report_path(game.folder, turn, seat, ".txt"), [as_text(report).encode()])
    disk.write_whole(report_path(game.folder, turn, seat, ".html"), [as_html(report).encode()])
