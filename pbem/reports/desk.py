"""The order desk: as part of a report, as the one fixed page, and as the page that answers an invitation."""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from markupsafe import Markup
from rjsmin import jsmin

from pbem.protocol.canon import Document
from pbem.protocol.documents import ascii_json
from pbem.protocol.finding import EMBEDDED_ID
from pbem.protocol.invitations import OpenInvitation
from pbem.protocol.reports import OpenReport
from pbem.reports.presenters import TEMPLATES, presenter_for
from pbem.reports.rendering import embedded, render
from pbem.rules.registry import find_ruleset, versions_of

FOLDER = TEMPLATES / "desk"
CHOICES = "pbem-choices/1"
CHOICES_ID = "pbem-choices"
NOT_IN_REPORTS = ("invitation.js", "club.js", "signed_facts.js", "news.js")
"""Only a desk that is a page of its own needs these."""
_COMMENTS_AND_INDENTS = re.compile(r"^ *(?://[^\n]*\n|/\*\*.*?\*/\n)?", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Desk:
    section: Markup
    """Goes where the report asks for orders."""
    scripts: Markup
    """Go at the end of the body."""
    policy: str
    """What the page's Content-Security-Policy must allow as its script-src."""


def in_report(report: OpenReport) -> Desk:
    """One that awaits no orders has the scripts too, which check its signature and follow a served game."""
    if not report.awaited:
        desk = _desk((), for_report=True)
        return Desk(Markup(), _style() + desk.scripts, desk.policy)
    desk = _desk(tuple(name for name in _editors() if name == report.genesis.ruleset), for_report=True)
    data = Markup('<script type="application/json" id="{}">{}</script>\n').format(CHOICES_ID, embedded(_offer(report)))
    return Desk(desk.section, data + desk.scripts, desk.policy)


def fixed_page() -> str:
    """The same for every game, and on every machine that has this release."""
    return render(None, "desk/page.html", desk=_desk(_editors()))


def invitation_page(invitation: OpenInvitation) -> str:
    return render(
        None,
        "desk/invitation.html",
        desk=_desk(_editors()),
        invitation=invitation.fields,
        genesis=invitation.genesis,
        embedded=embedded(invitation.document),
        embedded_id=EMBEDDED_ID,
    )


def page_for(template: str, paper: Document) -> str:
    """The desk as a page of its own, opened at a club's paper."""
    return render(None, template, desk=_desk(()), paper=paper, embedded=embedded(paper), embedded_id=EMBEDDED_ID)


def invitation_link(desk_url: str, invitation: OpenInvitation) -> str:
    """A browser sends no fragment to the server, so the desk's host never sees the token."""
    letters = base64.urlsafe_b64encode(ascii_json(invitation.document).encode())
    return f"{desk_url.partition('#')[0]}#invitation={letters.decode().rstrip('=')}"


def source(folder: Path, leaving_out: tuple[str, ...] = ()) -> str:
    """A folder's scripts as one. They only declare things, so their order does not matter."""
    names = sorted(path.name for path in folder.glob("*.js") if path.name not in leaving_out)
    return "\n".join((folder / name).read_text("utf-8") for name in names)


def minified(script: str) -> str:
    """rJSmin would take the spaces out of a template string inside another, so a line with two is kept from it."""
    lines = _COMMENTS_AND_INDENTS.sub("", script).split("\n")
    runs = groupby(lines, key=lambda line: line.count("`") > 2)
    return "\n".join("\n".join(run) if is_kept else jsmin("\n".join(run)) for is_kept, run in runs)


def _offer(report: OpenReport) -> dict[str, object]:
    """A ruleset with no choices to offer gives its default orders, to be edited as text."""
    genesis, view = report.genesis, report.fields.view
    if choices := presenter_for(genesis.rules_id).desk:
        return {"format": CHOICES, "choices": choices(view)}
    installed = genesis.rules_version in versions_of(genesis.ruleset)
    orders = find_ruleset(genesis.ruleset, genesis.rules_version).default_orders(view) if installed else {}
    return {"format": CHOICES, "orders": orders}


def _editors() -> tuple[str, ...]:
    """The rulesets that have a folder of scripts."""
    return tuple(sorted(path.name for path in FOLDER.iterdir() if path.is_dir()))


@cache
def _style() -> Markup:
    return Markup("<style>\n" + (FOLDER / "desk.css").read_text("utf-8") + "</style>\n")


@cache
def _desk(editors: tuple[str, ...], *, for_report: bool = False) -> Desk:
    """A report is mailed every turn, so its scripts are minified."""
    leaving_out = NOT_IN_REPORTS if for_report else ()
    sources = {name: source(FOLDER / name, leaving_out) for name in editors}
    scopes = "".join(f'["{name}", (() => {{\n{its}\nreturn editor;\n}})()],\n' for name, its in sources.items())
    script = f'"use strict";\n(() => {{\n{source(FOLDER, leaving_out)}\nstart(new Map([\n{scopes}]));\n}})();\n'
    script = minified(script) if for_report else script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    section = _style() + Markup('<div id="desk" class="desk"></div>')
    return Desk(section, Markup(f"<script>{script}</script>"), f"'sha256-{digest}'")
