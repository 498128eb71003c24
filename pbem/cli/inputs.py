"""The files and options that several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from pbem.cli.console import about
from pbem.errors import Refusal

if TYPE_CHECKING:
    from pbem.protocol.reports import OpenReport
    from pbem.referee.turn import Referee
    from pbem.web.client import Link

Source: TypeAlias = "Path | Link"


class _PathOrLink(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not (isinstance(value, str) and value.lstrip(" <").startswith(("https://", "http://"))):
            return super().convert(value, param, ctx)
        from pbem.web.client import Link

        return Link.parse(value)


SOURCE = _PathOrLink(path_type=Path, readable=False)
"""A file, or a link from the judge's mail."""


class Pair(click.ParamType):  # type: ignore[type-arg]  # click 8.2 takes none
    name = "pair"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, str]:
        name, equals, rest = str(value).partition("=")
        if not (name.strip() and equals and rest.strip()):
            self.fail(f"{value!r} should be {param.metavar if param else 'NAME=VALUE'}", param, ctx)
        return name.strip(), rest.strip()


options_option = click.option(
    "--option", "options", type=Pair(), multiple=True, metavar="NAME=VALUE", help="Such as fog=off. Repeatable."
)
rules_version_option = click.option(
    "--rules-version",
    type=click.IntRange(min=1),
    metavar="N",
    help="Default: the newest. A player who has pbem 0.1.0 needs 1.",
)


def read_bytes(path: Source, limit: int, what: str) -> bytes:
    """`-` is standard input."""
    from pbem.storage import disk

    if not isinstance(path, Path):
        return path.fetch(limit)
    with click.open_file(path, "rb") as file:
        return disk.read_limited(file, limit, what)


def read_report(path: Source) -> "OpenReport":
    from pbem.mail.incoming import MAX_REPORT_BYTES, report_in
    from pbem.player.heads import remember

    with about(path):
        report = report_in(read_bytes(path, MAX_REPORT_BYTES, "a report"))
    remember(report)
    return report


def read_orders(path: Path) -> Any:
    from pbem.protocol.finding import only_document
    from pbem.protocol.orders import MAX_FILE_BYTES

    return only_document(read_bytes(path, MAX_FILE_BYTES, "an order file"))


def scenario_text(name: str, rules_version: int | None) -> str:
    """`name` is a file, if there is one, or else a shipped scenario."""
    from pbem.reading.text import text_of_file
    from pbem.rules.scenarios import MAX_SCENARIO_BYTES, shipped_scenario

    path = Path(name)
    if not (path.is_file() or path.suffix.lower() == ".toml" or len(path.parts) > 1):
        try:
            return shipped_scenario(name, rules_version)
        except Refusal as refusal:
            if Path(f"{name}.toml").is_file():
                raise Refusal(f"{refusal}, or the file {name}.toml") from None
            raise
    with about(name):
        return text_of_file(read_bytes(path, MAX_SCENARIO_BYTES, "a scenario"))


def read_scenario(name: str, options: Iterable[tuple[str, str]], rules_version: int | None) -> "Referee":
    from pbem.referee.turn import Referee
    from pbem.rules.scenarios import compile_scenario

    text = scenario_text(name, rules_version)
    with about(name):
        referee = Referee(*compile_scenario(text, typed := dict(options), rules_version))
    _warn_of_half_points(referee, typed)
    return referee


def _warn_of_half_points(referee: "Referee", typed: Iterable[str]) -> None:
    from pbem.protocol.points import in_points
    from pbem.reading.names import find_name

    for option in referee.ruleset.options:
        if option.in_points and find_name(option.name, typed) and (n := int(referee.scenario["options"][option.name])):
            click.echo(
                f"Warning: {option.name} counts half points, so {option.name}={n} is "
                f"{option.in_points}={in_points(n)}. "
                f"For a {option.name} of {n} in whole points, give {option.in_points}={n}.",
                err=True,
            )
