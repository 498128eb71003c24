"""From a scenario's TOML text and the GM's options to its ruleset and its compiled form."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pbem.errors import OverLimit, Problem, Refusal, Rejected, error
from pbem.protocol.canon import Document
from pbem.protocol.points import in_points
from pbem.reading import toml_text
from pbem.reading.names import find_name, nearest_names
from pbem.reading.shapes import MAX_PROBLEMS, respelt, unquoted
from pbem.reading.toml_lines import with_lines
from pbem.rules.halves import half_points
from pbem.rules.interface import AnyRuleset, Option, Scenario
from pbem.rules.registry import find_ruleset, ruleset_names, versions_of

MAX_SCENARIO_BYTES = 2 * 1024 * 1024
MAX_COMPILED_BYTES = 8 * 1024 * 1024
"""It must fit on one line of an export."""
SHARED_KEYS = ("ruleset", "options")
"""Of every scenario file. A ruleset is given the rest."""

_DEVICE = re.compile("aux|con|nul|prn|com[0-9]|lpt[0-9]")


def shipped_scenarios(version: int | None = None) -> dict[str, str]:
    """The TOML text of every installed ruleset's scenarios, by name, in that rules version or the newest.

    Of two with one name, the first counts.
    """
    names = [name for name in ruleset_names() if version is None or version in versions_of(name)]
    if not names:
        newest = ", ".join(f"{name} {versions_of(name)[-1]}" for name in ruleset_names())
        raise Refusal(f"no installed ruleset has a version {version}; the newest are {newest}")
    shipped: dict[str, str] = {}
    for each in names:
        found = find_ruleset(each, version).scenarios()
        shipped |= {name: text for name, text in found.items() if name not in shipped}
    return shipped


def shipped_scenario(typed: str, version: int | None = None) -> str:
    """As that version of its rules ships it, or the newest. Loads no more rulesets than it must."""
    for each in ruleset_names():
        having = (other for other in versions_of(each)[::-1] if find_name(typed, find_ruleset(each, other).scenarios()))
        if (newest := next(having, None)) is None:
            continue
        shipped = find_ruleset(each, version).scenarios()
        if name := find_name(typed, shipped):
            return shipped[name]
        raise Refusal(f"this version of the {each} rules has no scenario called {typed!r}; version {newest} has")
    raise Refusal(f"no scenario is called {typed!r}; try {', '.join(nearest_names(typed, shipped_scenarios()))}")


def compile_scenario(
    text: str, options: Mapping[str, object], version: int | None = None
) -> tuple[AnyRuleset, Scenario]:
    """`options` override the file's own `[options]`, which override the ruleset's defaults."""
    file = respelt(toml_text.parse(text), SHARED_KEYS)
    name, in_file = file.pop("ruleset", None), file.pop("options", {})
    if not isinstance(name, str):
        raise Refusal(f'a scenario must begin by naming its rules: ruleset = "{ruleset_names()[0]}"')
    if not isinstance(in_file, dict):
        raise Refusal("`options` must be a table: [options]")
    ruleset = find_ruleset(find_name(name, ruleset_names()) or name, version)
    given = [in_file, options]
    try:
        scenario = ruleset.compile(file, _chosen(ruleset, *given))
    except Rejected as rejected:
        problems = [*with_lines(rejected.problems, text), *_newer_rules(ruleset, file, given)]
        raise Rejected(problems, ruleset.name, ruleset.version) from None
    if len(json.dumps(scenario)) > MAX_COMPILED_BYTES:
        raise OverLimit(f"written out in full, a scenario may be at most {MAX_COMPILED_BYTES // 2**20} MiB")
    if devices := [seat["id"] for seat in scenario["seats"] if _DEVICE.fullmatch(seat["id"])]:
        raise Refusal(f"a seat cannot be called {devices[0]}: Windows allows no file of that name, so no report")
    return ruleset, scenario


def _newer_rules(ruleset: AnyRuleset, file: Document, given: list[Mapping[str, object]]) -> Iterator[Problem]:
    """Says so if the file is sound, but was written for a later version than was asked for."""
    newest = find_ruleset(ruleset.name)
    if newest.version > ruleset.version:
        with suppress(Refusal):
            newest.compile(file, _chosen(newest, *given))
            yield error("for_newer_rules", asked=ruleset.version, newest=newest.version)


def _chosen(ruleset: AnyRuleset, *tables: Mapping[str, object]) -> dict[str, str]:
    """A later table overrides an earlier one."""
    options = {name: option for option in ruleset.options for name in (option.name, option.in_points) if name}
    chosen = {option.name: option.default for option in ruleset.options}
    problems = [
        error("option_twice", name=option.name, other=option.in_points)
        for option in ruleset.options
        for table in tables
        if option.in_points and find_name(option.name, table) and find_name(option.in_points, table)
    ]
    for typed, value in (item for table in tables for item in table.items()):
        name = find_name(typed, options)
        if name is None:
            problems.append(error("unknown_option", name=typed, nearest=nearest_names(typed, options)))
        elif isinstance(found := _value_of(options[name], name, value), Problem):
            problems.append(found)
        else:
            chosen[options[name].name] = found
        if len(problems) == MAX_PROBLEMS:
            break
    if problems:
        raise Rejected(problems)
    return chosen


def _value_of(option: Option, name: str, value: object) -> str | Problem:
    values = option.values
    word = ("on" if value else "off") if isinstance(value, bool) else str(value)
    if not isinstance(values, range):
        return find_name(word, values) or error("unknown_option_value", name=name, value=word, nearest=[*values])
    if name == option.in_points:
        if (halves := half_points(word)) is not None and halves in values:
            return str(halves)
        return error("option_not_points", name=name, value=word, least=in_points(values[0]), most=in_points(values[-1]))
    if isinstance(number := unquoted(word), int) and number in values:
        return str(number)
    if option.in_points and (halves := half_points(word)) is not None and halves in values:
        return error("option_in_halves", name=name, value=word, unit=option.unit, other=option.in_points)
    return error("option_not_a_number", name=name, value=word, unit=option.unit, least=values[0], most=values[-1])
