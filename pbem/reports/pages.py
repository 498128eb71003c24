"""A report as a self-contained HTML page, and as plain text."""

import json
import re
import textwrap
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from pbem.protocol.finding import EMBEDDED_ID
from pbem.protocol.keys import PublicKey
from pbem.protocol.reports import OpenReport
from pbem.reports.interventions import describe
from pbem.reports.presenters import TEMPLATES, presenter_for
from pbem.reports.words import counted, listing, words_for

TEXT_WIDTH = 78

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def as_html(report: OpenReport) -> str:
    # With every < escaped, no name or press can close the script element or open a comment in it.
    embedded = json.dumps(report.document, separators=(",", ":")).replace("<", "\\u003c")
    return _render(report, "page.html", embedded=Markup(embedded), embedded_id=EMBEDDED_ID)


def as_text(report: OpenReport) -> str:
    return _render(report, "page.txt")


def _render(report: OpenReport, template: str, **extra: object) -> str:
    ruleset, outcome = report.genesis.ruleset, report.outcome
    seat = report.seats[report.fields.seat]
    page = _environment(ruleset).get_template(template)
    text = page.render(
        report=report.fields,
        genesis=report.genesis,
        entry=report.entry,
        head=report.head,
        awaited=report.awaited,
        awaiting=report.awaiting,
        outcome=outcome,
        seats=report.seats,
        interventions=[describe(entry, report.genesis) for entry in report.interventions],
        seat=seat,
        defaulted=report.defaulted,
        gm_holds=sorted(name for name, holder in report.seats.items() if holder.gm_holds),
        result=words_for(ruleset).outcome(outcome) if outcome else None,
        page=presenter_for(ruleset).describe(report.fields.view),
        **extra,
    )
    return _CONTROLS.sub("", text)


@cache
def _environment(ruleset: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([presenter_for(ruleset).folder, TEMPLATES]),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "counted": counted,
        "listing": listing,
        "fingerprint": lambda key: PublicKey.parse(key).fingerprint if key else "none yet",
        "filled": _filled,
    }
    return environment


def _filled(text: str, first: str = "", rest: str | None = None) -> str:
    """Wraps each line of the text behind a prefix."""
    rest = " " * len(first) if rest is None else rest
    return "\n".join(
        textwrap.fill(line, TEXT_WIDTH, initial_indent=first, subsequent_indent=rest) or first.rstrip()
        for line in text.splitlines()
    )
