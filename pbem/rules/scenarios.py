"""From a scenario's TOML text and the GM's options to its ruleset and its compiled form."""

from collections.abc import Mapping

from pbem.errors import Problem, Refusal, Rejected, error
from pbem.reading import toml_text
from pbem.reading.names import find_name, nearest_names
from pbem.rules.interface import AnyRuleset, Scenario
from pbem.rules.registry import find_ruleset, ruleset_names

MAX_SCENARIO_BYTES = 2 * 1024 * 1024


def shipped_scenarios() -> dict[str, str]:
    """The TOML text of every installed ruleset's scenarios, by name."""
    return {name: text for each in ruleset_names() for name, text in find_ruleset(each).scenarios().items()}


def shipped_scenario(typed: str) -> str:
    shipped = shipped_scenarios()
    name = find_name(typed, shipped)
    if name is None:
        raise Refusal(f"no scenario is called {typed!r}; try {', '.join(nearest_names(typed, shipped))}")
    return shipped[name]


def compile_scenario(
    text: str, options: Mapping[str, object], version: int | None = None
) -> tuple[AnyRuleset, Scenario]:
    """`options` override the file's own `[options]`, which override the ruleset's defaults."""
    file = toml_text.parse(text)
    name, in_file = file.pop("ruleset", None), file.pop("options", {})
    if not isinstance(name, str):
        raise Refusal(f'a scenario must begin by naming its rules: ruleset = "{ruleset_names()[0]}"')
    if not isinstance(in_file, dict):
        raise Refusal("`options` must be a table: [options]")
    ruleset = find_ruleset(find_name(name, ruleset_names()) or name, version)
    try:
        return ruleset, ruleset.compile(file, _chosen(ruleset, [*in_file.items(), *options.items()]))
    except Rejected as rejected:
        raise Rejected(rejected.problems, ruleset.name) from None


def _chosen(ruleset: AnyRuleset, given: list[tuple[str, object]]) -> dict[str, str]:
    values = {option.name: option.values for option in ruleset.options}
    chosen = {name: allowed[0] for name, allowed in values.items()}
    problems: list[Problem] = []
    for typed, value in given:
        word = ("on" if value else "off") if isinstance(value, bool) else str(value)
        name = find_name(typed, values)
        if name is None:
            problems.append(error("unknown_option", name=typed, nearest=nearest_names(typed, values)))
        elif (found := find_name(word, values[name])) is None:
            problems.append(error("unknown_option_value", name=name, value=word, nearest=list(values[name])))
        else:
            chosen[name] = found
    if problems:
        raise Rejected(problems)
    return chosen
