"""A report as a self-contained HTML page, as plain text, and as a chart for mail."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from markupsafe import Markup

from pbem.protocol.documents import as_file
from pbem.protocol.finding import EMBEDDED_ID
from pbem.protocol.packing import packed
from pbem.protocol.reports import OpenReport
from pbem.reports import desk, times
from pbem.reports.interventions import interventions_in
from pbem.reports.presenters import folders_for, presenter_for
from pbem.reports.renderer import REDRAWN, renderer_of
from pbem.reports.rendering import embedded, render
from pbem.reports.words import words_for

MAIL_CHART = "mail.svg"
PACK_FROM_BYTES = 500_000
"""A page of this size has its signed report packed, which is over half of it."""
_SIGNED, _SCRIPTS = Markup("<!--signed report-->"), Markup("<!--scripts-->")
"""They stand in for the two largest parts of a page, since a template is slow to pass so much on."""


class Pages:
    """The view is worked out once, for all the forms."""

    def __init__(self, report: OpenReport, resigned: Sequence[str] = ()) -> None:
        """`resigned` is for a report by release 0.1.0, which does not say who has."""
        genesis, fields, outcome = report.genesis, report.fields, report.outcome
        self.report, self._presenter = report, presenter_for(genesis.rules_id)
        self._page = self._presenter.describe(fields.view)
        sides = genesis.side_names(fields.view)
        self._values = {
            "report": fields,
            "genesis": genesis,
            "entry": report.entry,
            "head": report.head,
            "awaited": report.awaited,
            "awaiting": [report.seats[seat].name for seat in report.awaiting],
            "deadline": fields.deadline and times.in_words(fields.deadline, fields.time_zone),
            "outcome": outcome,
            "seats": report.seats,
            "term": report.term,
            "interventions": list(interventions_in(report.entries, genesis, sides).values()),
            "seat": report.seats[fields.seat],
            "defaulted": report.defaulted,
            "silent": [report.seats[seat].name for seat in report.silent if seat != fields.seat],
            "resigned": [report.seats[seat].name for seat in fields.resigned or resigned],
            "gm_holds": sorted(holder.name for holder in report.seats.values() if holder.gm_holds),
            "result": words_for(genesis.rules_id).outcome(outcome, sides) if outcome else None,
            "page": self._page,
            "headlines": self.headlines,
        }

    @property
    def headlines(self) -> list[str]:
        return self._presenter.headlines(self._page)

    @cached_property
    def json(self) -> bytes:
        return as_file(self.report.document)

    @property
    def html(self) -> str:
        return self.html_file.decode()

    @cached_property
    def html_file(self) -> bytes:
        signed, its_desk = embedded(self.report.document), desk.in_report(self.report)
        marked = replace(its_desk, scripts=_SCRIPTS)
        page = self.render("page.html", embedded=_SIGNED, embedded_id=EMBEDDED_ID, desk=marked)
        if self.report.fields.renderer not in (None, renderer_of(self.report.genesis.rules_id)):
            page += REDRAWN
        file = _filled(page.encode(), _SCRIPTS, its_desk.scripts)
        if len(file) - len(_SIGNED) + len(signed) >= PACK_FROM_BYTES:
            signed = embedded(packed(self.report.document))
        return _filled(file, _SIGNED, signed)

    @cached_property
    def text(self) -> str:
        return self.render("page.txt")

    def chart(self) -> str | None:
        """As an SVG document that stands alone, if the presenter draws one."""
        drawn = any((folder / MAIL_CHART).is_file() for folder in folders_for(self.report.genesis.rules_id))
        return self.render(MAIL_CHART) if drawn else None

    def render(self, template: str, **more: object) -> str:
        return render(self.report.genesis.rules_id, template, **self._values, **more)


def _filled(file: bytes, mark: str, part: str) -> bytes:
    return file.replace(mark.encode(), part.encode(), 1)
