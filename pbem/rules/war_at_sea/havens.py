"""Where a ship may end a game turn. It reads only what her own side knows."""

from pbem.rules.war_at_sea.board import Base, Board, may_enter
from pbem.rules.war_at_sea.state import Ship, State


def is_open(state: State, base: Base) -> bool:
    """To take ships as this game turn ends, it must be open in this one and in the next."""
    return base["opens"] <= state.game_turn and (base["closes"] is None or state.game_turn + 1 < base["closes"])


def is_closing(state: State, place: str) -> bool:
    """Whether it is a base in which any ship is lost as this game turn ends."""
    closes = state.board.bases[place]["closes"] if place in state.board.bases else None
    return state.board.switches.ships_without_a_port_are_lost and closes == state.game_turn + 1


def is_friendly(state: State, base: Base, ship: Ship) -> bool:
    """Convoys use the USA while it is neutral too."""
    return state.owner(base) == ship.side or (state.owner(base) is None and ship.kind == "convoy")


def may_wait(state: State, ship: Ship) -> bool:
    """Whether she is a convoy that may stay at sea. After the last game turn there is nothing to wait for."""
    board = state.board
    in_place = ship.kind == "convoy" and ship.status == "ready" and ship.place == board.plan["convoys_wait_in"]
    return board.switches.convoys_stay_at_sea and in_place and state.game_turn < board.plan["turns"]


def oiler_need(state: State, game_turn: int) -> int:
    """The highest die with which a raider meets her oiler."""
    return state.board.plan["raiders"]["oil"] - game_turn


def may_oil(state: State, ship: Ship) -> bool:
    """Whether she may try to stay at sea, with any chance and anything to stay for."""
    board = state.board
    if not (board.switches.oilers and _is_raider(board, ship) and _has_oilers(board, ship)) or ship.was_disabled:
        return False
    in_time = oiler_need(state, state.game_turn) > 0 and state.game_turn < board.plan["turns"]
    return in_time and bool(neutral_ports(state))


def pays_to_stay(state: State, ship: Ship) -> bool:
    """Whether she began this game turn in the neutral port, and is there now."""
    board = state.board
    return board.switches.neutral_port_costs_points and ship.place == ship.home and board.is_refuge(ship.place)


def neutral_ports(state: State) -> list[str]:
    return [base["id"] for base in state.board.bases.values() if base["side"] == "refuge" and is_open(state, base)]


def neutral_port_on(state: State, zone: str) -> str | None:
    return next((port for port in neutral_ports(state) if zone in state.board.bases[port]["touches"]), None)


def _is_raider(board: Board, ship: Ship) -> bool:
    return ship.side == "axis" and ship.on_surface and ship.place in board.plan["raiders"]["zones"]


def _has_oilers(board: Board, ship: Ship) -> bool:
    return ship.unit["nation"] == board.plan["raiders"]["nation"]


def havens(state: State, ship: Ship) -> list[str]:
    """The bases that she may end this game turn in, doctrine's choice first. With none she is lost, unless she oils."""
    unit, known = ship.unit, state.board.havens
    key = unit["nation"], unit["kind"], ship.side, ship.place, ship.home, ship.was_disabled, state.game_turn, state.usa
    if (found := known.get(key)) is None:
        found = known[key] = _havens(state, ship)
    return found.copy()


def havens_or_oiler(state: State, ship: Ship) -> list[str]:
    """Her havens, and then her own zone if she may try to oil there."""
    return havens(state, ship) + ([ship.place] if may_oil(state, ship) else [])


def _havens(state: State, ship: Ship) -> list[str]:
    board, on = state.board, state.board.switches
    if board.version == 1:
        return open_sea_havens(state, ship)
    if is_closing(state, ship.place):
        return []
    if board.is_refuge(ship.place) and (on.neutral_port_costs_points or ship.home != ship.place):
        return [ship.place]
    if ship.place in board.bases or not ship.on_surface or ship.kind == "convoy":
        return open_sea_havens(state, ship)
    neutral = [port] if (port := neutral_port_on(state, ship.place)) else []
    driven_off = ship.was_disabled and on.disabled_take_neutral_port
    if driven_off and neutral:
        return neutral
    if _is_raider(board, ship):
        bases = [id_ for id_, base in _usable(state, ship).items() if ship.place in base["touches"]]
        if _has_oilers(board, ship):
            if driven_off:
                return [board.nations[ship.unit["nation"]]["base"]]
            neutral = neutral or neutral_ports(state)[:1]
        elif not (bases or neutral) and on.ships_without_a_port_are_lost:
            return []
        if on.raiders_cannot_sail_home and (bases or neutral) and (driven_off or not ship.was_disabled):
            return bases + neutral
    going_back = [ship.home] if on.neutral_port_costs_points and ship.home in neutral else []
    return open_sea_havens(state, ship) + going_back


def _usable(state: State, ship: Ship) -> dict[str, Base]:
    return {
        base["id"]: base
        for base in state.board.bases.values()
        if is_open(state, base)
        and is_friendly(state, base, ship)
        and any(may_enter(ship.unit, zone) for zone in base["touches"])
    }


def open_sea_havens(state: State, ship: Ship) -> list[str]:
    """Her bases if nothing bars her way home, as in the first edition."""
    board, usable = state.board, _usable(state, ship)
    if ship.place in usable:
        return [ship.place]
    if ship.kind == "convoy" and (origin := board.nations[ship.unit["nation"]]["base"]) in usable:
        return [origin]
    # One left in the refuge, or in a base that is closing, returns as from the zones that it touches.
    zones = [ship.place] if ship.place in board.zones else board.bases[ship.place]["touches"]
    choices = [ship.home] if ship.home in usable else []
    choices += [id_ for id_, base in usable.items() if id_ != ship.home and _touches(base, zones)]
    if ship.place in board.zones:
        refuges = (base for base in board.bases.values() if base["side"] == "refuge" and is_open(state, base))
        choices += [base["id"] for base in refuges if base["id"] != ship.home and _touches(base, zones)]
    return choices or [_nearest(board, ship, zones, list(usable.values()))]


def _touches(base: Base, zones: list[str]) -> bool:
    return not set(zones).isdisjoint(base["touches"])


def _nearest(board: Board, ship: Ship, zones: list[str], usable: list[Base]) -> str:
    """The base fewest zones away that her limits allow, ties in the order of the table."""
    reached = zones
    for _ in board.zones:
        if base := next((base for base in usable if _touches(base, reached)), None):
            return base["id"]
        further = (other for zone in reached for other in board.zones[zone]["touches"] if may_enter(ship.unit, other))
        reached = list(dict.fromkeys([*reached, *further]))
    return board.nations[ship.unit["nation"]]["base"]  # only on a map that leaves her no base at all
