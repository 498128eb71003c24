"""Finds rulesets through the entry point group `pbem.rulesets`, whose names are rules ids: `NAME.VERSION`."""

from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points

from pbem.errors import Refusal
from pbem.rules.interface import AnyRuleset


@cache
def offered() -> EntryPoints:
    """The rulesets and presenters of all packages. Listing them reads a file of each, so it is done once."""
    points = entry_points()
    return EntryPoints(point for group in ("pbem.rulesets", "pbem.presenters") for point in points.select(group=group))


@cache
def _installed() -> dict[str, dict[int, EntryPoint]]:
    found: dict[str, dict[int, EntryPoint]] = {}
    for point in offered().select(group="pbem.rulesets"):
        name, _, version = point.name.rpartition(".")
        if name and version.isdecimal():
            found.setdefault(name, {})[int(version)] = point
    return found


def ruleset_names() -> list[str]:
    """pbem's own come first, so that no other package can stand in the way of their scenarios."""
    installed = _installed()
    return sorted(installed, key=lambda name: (not all(map(_is_own, installed[name].values())), name))


def versions_of(name: str) -> list[int]:
    """Those that are installed, oldest first."""
    return sorted(_installed().get(name, ()))


def installed_rulesets() -> list[AnyRuleset]:
    """Every version of each."""
    return [find_ruleset(name, version) for name in ruleset_names() for version in versions_of(name)]


def rules_id(ruleset: AnyRuleset) -> str:
    return f"{ruleset.name}.{ruleset.version}"


def file_stem(name: str, version: int) -> str:
    """For a file that each version has. Version 1's were published without a number, and keep their names."""
    return name if version == 1 else f"{name}.{version}"


def find_ruleset(name: str, version: int | None = None) -> AnyRuleset:
    """That version of the ruleset, or its newest."""
    versions = _installed().get(name)
    if versions is None:
        raise Refusal(f"the ruleset {name[:40]!r} is not installed; these are: {', '.join(ruleset_names())}")
    if version is not None and version not in versions:
        newest = max(versions)
        remedy = f"upgrade {_package(versions[newest])}" if version > newest else "install a package that has it"
        raise Refusal(f"version {version} of the {name} rules is not installed (the newest here is {newest}); {remedy}")
    version = max(versions) if version is None else version
    point = versions[version]
    try:
        ruleset: AnyRuleset = point.load()
        calls_itself = rules_id(ruleset)
    except Exception as fault:
        raise Refusal(f"the {name} rules cannot be loaded: {fault!r}; mend or uninstall {_package(point)}") from fault
    if calls_itself != point.name:
        raise Refusal(f"{_package(point)} offers the rules {point.name}, but they call themselves {calls_itself}")
    return ruleset


def module_of(rules: str) -> str | None:
    """The module that defines the ruleset with this rules id, if it is installed."""
    return next(
        (each.module for points in _installed().values() for each in points.values() if each.name == rules), None
    )


def _is_own(point: EntryPoint) -> bool:
    return point.module.startswith("pbem.")


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
