"""Options that count half points, and that people type and read in points."""

import re
from collections.abc import Iterable, Mapping

from pbem.protocol.points import in_points
from pbem.rules.interface import Option

_POINTS = re.compile(r"([+-]?)([0-9]{0,9})(?:(½|[.,]50*)|[.,]0*)?")


def half_points(typed: str) -> int | None:
    """`1.5`, `1,5` and `1½` are 3."""
    found = _POINTS.fullmatch(typed.replace(" ", ""))
    if not found or not (found[2] or found[3]):
        return None
    return (2 * int(found[2] or 0) + bool(found[3])) * (-1 if found[1] == "-" else 1)


def as_shown(options: Iterable[Option], chosen: Mapping[str, str]) -> dict[str, str]:
    """The chosen options, with any that counts half points under its other name, and in points."""
    renamed = {option.name: option.in_points for option in options if option.in_points}
    return {
        renamed.get(name, name): in_points(int(value)) if name in renamed else value for name, value in chosen.items()
    }
