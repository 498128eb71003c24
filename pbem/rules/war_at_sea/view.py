"""What a seat may know: the public situation, its own ships, its contacts and the events that it witnessed."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

from pbem.protocol.canon import Document
from pbem.rules.war_at_sea.action import Event, Witnessed
from pbem.rules.war_at_sea.board import ENEMY, Kind, Side, WarPlan, board_of
from pbem.rules.war_at_sea.state import Contact, Ship, ShipSheet, Situation, State


class Count(TypedDict):
    zone: str
    kind: Kind
    ships: int


class View(Situation):
    side: Side
    scenario: WarPlan
    score: dict[Side, int]
    """Without the bid."""
    control: dict[str, Side | None]
    ships: list[ShipSheet]
    """The side's own; with the fog off, the enemy's too."""
    contacts: list[Contact]
    reconnaissance: list[Count]
    """Allied ships at sea, as the Axis was told before it moved."""
    battle_orders: Document | None
    events: list[Event]


def view(state: State, events: Sequence[Witnessed], seat: str) -> View:
    side: Side = "allies" if seat == "allies" else "axis"
    seen, fog = state.contacts[side], state.board.fog
    return {
        **state.situation(),
        "side": side,
        "scenario": state.board.plan,
        "score": state.score,
        "control": state.control,
        "ships": [ship.sheet() for ship in state.ships if ship.side == side or not fog],
        "contacts": [seen[name] for name in state.board.units if name in seen],
        "reconnaissance": _reconnaissance(state) if side == "axis" else [],
        "battle_orders": state.battle_orders.get(side),
        "events": [event for witness, event in events if witness == side],
    }


def _reconnaissance(state: State) -> list[Count]:
    """It holds from the Allies' move until the first shot, for nothing moves them in between."""
    if state.phase not in ("axis-movement", "u-boat-movement", "battle") or state.paused:
        return []
    zones, order = state.board.zones, list(state.board.zones)
    at_sea = Counter([(order.index(ship.place), ship.kind) for ship in state.fleet("allies") if ship.place in zones])
    return [{"zone": order[zone], "kind": kind, "ships": ships} for (zone, kind), ships in sorted(at_sea.items())]


def picture(view: View) -> State:
    """A view read back as a state, in which the only enemy ships are those now in sight."""
    board, side = board_of(view["scenario"]), view["side"]
    ships = [Ship.of(board, sheet) for sheet in view["ships"]]
    if board.fog and view["phase"] == "battle":
        fronts = [fight["zone"] for fight in view["paused"]] or board.zones
        ships += [
            Ship(board.units[each["name"]], ENEMY[side], each["place"], each["place"], each["damage"], each["status"])
            for each in view["contacts"]
            if each["game_turn"] == view["game_turn"] and each["place"] in fronts
        ]
    contacts = {side: {each["name"]: each for each in view["contacts"]}}
    return State(
        board, view["game_turn"], view["phase"], view["usa"], view["history"], view["paused"], ships, contacts, {}
    )
