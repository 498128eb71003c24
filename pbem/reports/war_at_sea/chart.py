"""The Atlantic chart: who holds each zone, and how many ships are known to be where."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from pbem.protocol.canon import Document
from pbem.reports.presenters import TEMPLATES
from pbem.reports.war_at_sea.battles import fought_in
from pbem.reports.war_at_sea.fleets import out_of_sight
from pbem.reports.war_at_sea.phrases import KINDS, heading, muster, say
from pbem.reports.war_at_sea.projection import HEIGHT, WIDTH, project
from pbem.reports.war_at_sea.yards import in_use
from pbem.rules.war_at_sea.board import ENEMY, Board, Kind
from pbem.rules.war_at_sea.state import State
from pbem.rules.war_at_sea.view import View

Spot = tuple[int, int]
Force = Counter[Kind]

_ACROSS, _DOWN, _MOST_IN_A_ROW = 80, 72, 3
_DESK_SOUTH = 20
_STACKED_APART: tuple[Kind, ...] = ("convoy", "u-boat")


@dataclass(frozen=True, slots=True)
class Stack:
    whose: str
    """`own`, `enemy`, or `enemy remembered` for ships last seen here in the game turn just played."""
    kind: Kind
    """Of the counter on top."""
    ships: int
    about: str
    at: Spot


@dataclass(frozen=True, slots=True)
class Place:
    id: str
    name: str
    holder: str
    """`own`, `enemy` or `nobody`."""
    outline: str
    """Empty for a base."""
    at: Spot
    label: Spot
    stacks: list[Stack]
    battle: Spot | None
    """Where to mark one that is about to be fought here, or just has been."""
    closed: bool


@dataclass(frozen=True, slots=True)
class AtlanticChart:
    places: list[Place]
    width: int = WIDTH
    height: int = HEIGHT


@cache
def _geography() -> dict[str, Any]:
    return tomllib.loads((TEMPLATES / "war-at-sea" / "geography.toml").read_text(encoding="utf-8"))


def _spot(position: list[float]) -> Spot:
    x, y = project(*position)
    return round(x), round(y)


def chart(view: View, state: State) -> AtlanticChart:
    """A place that a scenario's designer has added is in the tables, but not on the chart."""
    board, side, forces = state.board, view["side"], _forces(view, state)
    battles = state.fights() if state.phase == "battle" else fought_in(view)
    places = []
    for place, drawn in _geography().items():
        if place in board.zones or place in board.bases:
            base, label = board.bases.get(place), _spot(drawn.get("label", drawn["at"]))
            holder = state.owner(base) if base else state.control[place]
            places.append(
                Place(
                    id=place,
                    name=_shortened(heading(board, place), drawn["room"]),
                    holder="own" if holder == side else "enemy" if holder == ENEMY[side] else "nobody",
                    outline=_outline(drawn),
                    at=_spot(drawn["at"]),
                    label=label,
                    stacks=list(_stacks(forces[place], label)),
                    battle=_spot(drawn.get("battle", drawn["at"])) if place in battles else None,
                    closed=base is not None and not in_use(state, base),
                )
            )
    return AtlanticChart(places)


def for_the_desk(board: Board) -> Document:
    """The outline of each zone, with where its name goes. The desk takes the coast from the report's chart."""
    zones = [
        {"id": place, "outline": _outline(drawn), "plate": _spot(drawn["plate"])}
        for place, drawn in _geography().items()
        if place in board.zones and "outline" in drawn
    ]
    return {"width": WIDTH, "height": _spot([0, _DESK_SOUTH])[1], "zones": zones}


def _outline(drawn: dict[str, Any]) -> str:
    return " ".join("{},{}".format(*_spot(corner)) for corner in drawn.get("outline", ()))


def _shortened(name: str, room: int) -> str:
    return name if len(name) <= room else name[: room - 1] + "…"


def _forces(view: View, state: State) -> defaultdict[str, defaultdict[str, Force]]:
    """By place, and by whose they are. An old sighting is left out where the seat now knows better."""
    forces = defaultdict[str, defaultdict[str, Force]](lambda: defaultdict(Counter))
    for whose, side in (("own", view["side"]), ("enemy", ENEMY[view["side"]])):
        for ship in state.fleet(side):
            forces[ship.place][whose][ship.kind] += 1
    for count in view["reconnaissance"]:
        if not state.at(count["zone"], "allies", "ready"):
            forces[count["zone"]]["enemy"][count["kind"]] += count["ships"]
    scouted = view["side"] == "axis" and state.phase not in ("allied-movement", "over") and not state.paused
    watched = [zone for zone in state.board.zones if scouted or (state.phase == "battle" and forces[zone])]
    latest = state.game_turn if state.phase == "over" or state.paused else state.game_turn - 1
    for each in out_of_sight(view, state):
        if each["game_turn"] >= latest and each["place"] not in watched:
            forces[each["place"]]["enemy remembered"][state.board.units[each["name"]]["kind"]] += 1
    return forces


def _stacks(forces: dict[str, Force], label: Spot) -> Iterator[Stack]:
    """Warships make one stack, with the heaviest on top. Convoys and U-boats have their own."""
    piles: list[tuple[str, Force]] = []
    for whose, force in forces.items():
        apart = [Counter({kind: force[kind]}) for kind in _STACKED_APART if force[kind]]
        piles += [(whose, pile) for pile in (force - sum(apart, Counter[Kind]()), *apart) if pile]
    rows = [piles] if len(piles) <= _MOST_IN_A_ROW else [piles[:2], piles[2:]]
    for down, row in enumerate(rows):
        for across, (whose, pile) in enumerate(row):
            at = label[0] + _ACROSS * (2 * across + 1 - len(row)) // 2, label[1] + 36 + _DOWN * down
            about = say("chart", whose.split()[-1], ships=muster(pile))
            yield Stack(whose, min(pile, key=KINDS.index), pile.total(), about, at)
