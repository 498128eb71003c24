"""Writes the tables of docs/war-at-sea.md from the scenarios' data: `make generated`."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pbem.rules.war_at_sea.ruleset import WAR_AT_SEA_2
from pbem.rules.war_at_sea.switches import Switches, Switches2

Rows = Iterator[tuple[object, ...]]
"""A table's heading, and then its rows."""

MANUAL = Path(__file__).parents[1] / "docs" / "war-at-sea.md"
FIRST, SECOND = (tomllib.loads(WAR_AT_SEA_2.scenarios()[name]) for name in ("war-at-sea", "war-at-sea-2e"))
SIDES = {"allies": "Allies", "axis": "Axis", "usa": "whichever the USA joins", "refuge": "neutral"}


def marked(row: dict[str, Any], field: str, text: str | None = None) -> str:
    return f"{row[field] if text is None else text}{' [U]' if field in row.get('unverified', ()) else ''}"


def ids(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def zones() -> Rows:
    yield "Zone [T]", "Touches", "Points: Axis", "Allies"
    for zone, later in zip(FIRST["zones"], SECOND["zones"], strict=True):
        links = [(other, link) for link in FIRST["links"] if zone["id"] in link["zones"] for other in link["zones"]]
        touches = ", ".join(marked(link, "zones", f"`{other}`") for other, link in links if other != zone["id"])
        change = f" (second edition {later['allies']})" if later["allies"] != zone["allies"] else ""
        yield f"`{zone['id']}`", touches, zone["axis"], marked(zone, "allies") + change


def bases() -> Rows:
    yield "Base", "Side", "Touches [T]", "Repairs", "Open from game turn"
    for base in FIRST["bases"]:
        touches = marked(base, "touches", ids(base["touches"]))
        yield f"`{base['id']}`", SIDES[base["side"]], touches, marked(base, "repair"), base.get("opens", 1)


def forces() -> Rows:
    yield "Nation, and base", "Game turn", "Class", "Factors", "Ships", "Opening [G]"
    nations = {nation["id"]: nation for nation in FIRST["nations"]}
    for row in FIRST["ships"]:
        nation = nations[row["nation"]]
        arrives = "by the dice" if nation["side"] == "usa" else row["arrives"]
        where = f"{nation['name']}, `{nation['base']}`"
        yield where, arrives, row["kind"], marked(row, "factors"), ", ".join(row["names"]), f"`{row['opening']}`"
    boats = FIRST["u_boats"]
    nation, counts = nations[boats["nation"]], ", ".join(map(str, boats["arrivals"]))
    supply = f"on each game turn {counts}; up to {marked(boats, 'most')} in play"
    yield (
        f"{nation['name']}, `{nation['base']}`",
        "each",
        "u-boat",
        marked(boats, "factors"),
        supply,
        f"`{boats['opening']}`",
    )


def air() -> Rows:
    yield "Land-based air", "Reaches [U]"
    for side in ("allies", "axis"):
        yield SIDES[side], ids(FIRST["land_air"][side])


def switches() -> Rows:
    yield "Switch", "When it is on", "Since rules version"
    for name, field in Switches2.model_fields.items():
        yield f"`{name}`", field.description, 1 if name in Switches.model_fields else 2


def numbers() -> Rows:
    yield "Key", "Value", "Meaning"
    for group, key, meaning in (
        ("raiders", "oil", "a raider meets her oiler if a die plus the game turn is at most this"),
        ("sortie", "need", "a Soviet ship sails on a die of at least this"),
        ("surrender", "turns", "Italy surrenders after this many game turns running of Allied control"),
        ("scoring", "neutral_port_cost", "the points that each ship costs by staying in Brazil"),
        ("scoring", "most_lead", "the cap on the lead"),
    ):
        unverified = key in SECOND[group].get("unverified", ())
        yield f"`{group}.{key}`", f"{SECOND[group][key]} {'[U]' if unverified else '[T]'}", meaning


def table(found: re.Match[str]) -> str:
    head, *rows = {each.__name__: each for each in (zones, bases, forces, air, switches, numbers)}[found[1]]()
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([f"<!-- table: {found[1]} -->", lines[0], "|---" * len(head) + "|", *lines[1:], "<!-- end -->"])


def manual() -> str:
    return re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", table, MANUAL.read_text("utf-8"), flags=re.S)


if __name__ == "__main__":
    MANUAL.write_text(manual(), "utf-8")
