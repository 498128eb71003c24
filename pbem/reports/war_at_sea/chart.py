"""The Atlantic chart: who holds each zone, and how many ships are known to be where."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any

from pbem.reports.presenters import TEMPLATES
from pbem.reports.war_at_sea.fleets import out_of_sight
from pbem.reports.war_at_sea.phrases import heading
from pbem.reports.war_at_sea.projection import HEIGHT, WIDTH, project
from pbem.rules.war_at_sea.board import ENEMY
from pbem.rules.war_at_sea.state import State
from pbem.rules.war_at_sea.view import View

Spot = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    holder: str
    """`own`, `enemy` or `nobody`."""
    outline: str
    """Empty for a base."""
    at: Spot
    label: Spot
    own: int
    enemy: int
    remembered: int
    """Enemy ships last seen here in the latest game turn to show any."""
    closed: bool


@dataclass(frozen=True, slots=True)
class Chart:
    places: list[Place]
    width: int = WIDTH
    height: int = HEIGHT


@cache
def _geography() -> dict[str, Any]:
    return tomllib.loads((TEMPLATES / "war-at-sea" / "geography.toml").read_text(encoding="utf-8"))


def _spot(position: list[float]) -> Spot:
    x, y = project(*position)
    return round(x), round(y)


def chart(view: View, state: State) -> Chart:
    """A place that a scenario's designer has added is in the tables, but not on the chart."""
    board, side = state.board, view["side"]
    own, enemy = (Counter(ship.place for ship in state.fleet(each)) for each in (side, ENEMY[side]))
    for count in view["reconnaissance"]:
        if not state.at(count["zone"], "allies", "ready"):
            enemy[count["zone"]] += count["ships"]
    latest = state.game_turn if state.phase == "over" or state.paused else state.game_turn - 1
    remembered = Counter(each["place"] for each in out_of_sight(view, state) if each["game_turn"] >= latest)
    places = []
    for place, drawn in _geography().items():
        if place in board.zones or place in board.bases:
            base = board.bases.get(place)
            holder = state.owner(base) if base else state.control[place]
            closes = (base and base["closes"]) or board.plan["turns"] + 1
            places.append(
                Place(
                    name=heading(board, place),
                    holder="own" if holder == side else "enemy" if holder == ENEMY[side] else "nobody",
                    outline=" ".join("{},{}".format(*_spot(corner)) for corner in drawn.get("outline", ())),
                    at=_spot(drawn["at"]),
                    label=_spot(drawn.get("label", drawn["at"])),
                    own=own[place],
                    enemy=enemy[place],
                    remembered=0 if view["reconnaissance"] and not base else remembered[place],
                    closed=base is not None and not base["opens"] <= state.game_turn < closes,
                )
            )
    return Chart(places)
