"""Gathers all that a War at Sea report shows."""

from dataclasses import dataclass
from typing import Any

from pbem.reports.presenters import TEMPLATES, Presenter
from pbem.reports.war_at_sea.battles import Battle, battles
from pbem.reports.war_at_sea.chart import AtlanticChart, chart
from pbem.reports.war_at_sea.counters import Row
from pbem.reports.war_at_sea.desk import choices
from pbem.reports.war_at_sea.fleets import Station, coming, last_known, losses, stations, unseen
from pbem.reports.war_at_sea.read_back import read_back
from pbem.reports.war_at_sea.score import ScoreTable, Sea, Track, score_table, seas, track
from pbem.reports.war_at_sea.summary import asked, bid, date, headlines, log_book, whose_move
from pbem.reports.war_at_sea.watched import watched
from pbem.reports.war_at_sea.yards import Yard, yards
from pbem.rules.halves import as_shown
from pbem.rules.war_at_sea.options import OPTIONS
from pbem.rules.war_at_sea.view import View, picture


@dataclass(frozen=True, slots=True)
class Page:
    view: View
    date: str
    bid: str
    """As it stands after the Axis score; empty if there is none."""
    options: dict[str, str]
    """With the bid in points."""
    asked: str
    headlines: list[str]
    whose_move: list[str]
    track: Track
    ledger: ScoreTable
    seas: list[Sea]
    chart: AtlanticChart
    battles: list[Battle]
    log_book: list[str]
    log_rolls: list[str]
    stations: list[Station]
    yards: list[Yard]
    last_known: list[Row]
    unseen: str
    coming: list[Row]
    losses: list[Row]


def describe(view: View) -> Page:
    state = picture(view)
    return Page(
        view=view,
        date=date(state),
        bid=bid(state.board),
        options=as_shown(OPTIONS, state.board.plan["options"]),
        asked=asked(state),
        headlines=headlines(view, state),
        whose_move=whose_move(state),
        track=track(state),
        ledger=score_table(state),
        seas=seas(state.board),
        chart=chart(view, state),
        battles=battles(view, state.board),
        log_book=log_book(view, state.board, rolled=False),
        log_rolls=log_book(view, state.board, rolled=True),
        stations=stations(view, state),
        yards=yards(view, state),
        last_known=last_known(view, state),
        unseen=unseen(view, state),
        coming=coming(view, state),
        losses=losses(view, state),
    )


def _preview(file: Any, scenario: Any) -> object:
    from pbem.reports.war_at_sea.preview import ScenarioPreview  # it brings in the whole scenario compiler

    return ScenarioPreview(file, scenario)


PRESENTER = Presenter(
    TEMPLATES / "war-at-sea",
    describe,
    headlines=lambda page: page.headlines,
    read_back=read_back,
    watched=watched,
    desk=choices,
    preview=_preview,
)
