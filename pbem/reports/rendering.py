"""The Jinja2 environment of each ruleset's templates."""

import re
import textwrap
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, nodes, select_autoescape
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

from pbem.protocol.documents import ascii_json
from pbem.protocol.keys import fingerprint_of
from pbem.reports.presenters import PLAIN, TEMPLATES, folders_for
from pbem.reports.template_cache import template_cache
from pbem.reports.words import counted, listing

TEXT_WIDTH = 78

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""With those that set a direction of writing, by which one player could reorder the page of another."""


def render(rules_id: str | None, template: str, /, **values: object) -> str:
    """A template of the ruleset's presenter, or else a shared one. Control characters are left out."""
    return render_within(TEMPLATES, rules_id, template, **values)


def render_within(frame: Path, rules_id: str | None, template: str, /, **values: object) -> str:
    """The templates in the folder `frame` take the place of shared ones, such as `report.html`."""
    return _CONTROLS.sub("", _environment(rules_id, frame).get_template(template).render(values))


def embedded(value: object) -> Markup:
    """JSON for a script element. With every < escaped, no name or press can close it or open a comment in it."""
    return Markup(ascii_json(value).replace("<", "\\u003c"))


def escape_output(value: object) -> str:
    """Most of what a chart writes is whole numbers, which need no escaping."""
    return str(value) if type(value) is int else escape(value)


class _Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:  # noqa: N802
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape_output as escape")


@cache
def _environment(rules_id: str | None, frame: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*folders_for(rules_id), PLAIN.folder, frame, TEMPLATES]),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=template_cache(Path(__file__)),
    )
    environment.code_generator_class = _Compiler
    environment.filters |= {
        "counted": counted,
        "listing": listing,
        "fingerprint": lambda key: fingerprint_of(key) if key else "none yet",
        "filled": _filled,
    }
    return environment


def _filled(text: str, first: str = "", rest: str | None = None) -> str:
    """Wraps each line of the text behind a prefix."""
    rest = " " * len(first) if rest is None else rest
    return "\n".join(_wrapped(line, first, rest) for line in text.splitlines())


def _wrapped(line: str, first: str, rest: str) -> str:
    if len(first) + len(line) <= TEXT_WIDTH and line.isprintable():  # most fit, and textwrap is slow to see it
        return (first + line).rstrip()
    return (
        textwrap.fill(line, TEXT_WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)
        or first.rstrip()
    )
