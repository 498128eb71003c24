"""Finds rulesets through the entry point group `pbem.rulesets`, whose names are `NAME.VERSION`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from pbem.errors import Refusal
from pbem.rules.interface import AnyRuleset


@cache
def _installed() -> dict[str, dict[int, EntryPoint]]:
    found: dict[str, dict[int, EntryPoint]] = {}
    for point in entry_points(group="pbem.rulesets"):
        name, _, version = point.name.rpartition(".")
        if name and version.isdecimal():
            found.setdefault(name, {})[int(version)] = point
    return found


def ruleset_names() -> list[str]:
    return sorted(_installed())


def find_ruleset(name: str, version: int | None = None) -> AnyRuleset:
    """That version of the ruleset, or its newest."""
    versions = _installed().get(name)
    if versions is None:
        raise Refusal(f"the ruleset {name[:40]!r} is not installed; these are: {', '.join(ruleset_names())}")
    if version is not None and version not in versions:
        raise Refusal(
            f"version {version} of the {name} rules is not installed (the newest here is {max(versions)}); upgrade pbem"
        )
    ruleset: AnyRuleset = versions[version or max(versions)].load()
    return ruleset
