"""Where a ship may sail, and why not elsewhere. It reads only what her own side knows."""

from pbem.errors import Problem, error
from pbem.rules.war_at_sea.board import ENEMY, Route, may_enter
from pbem.rules.war_at_sea.state import Ship, State


def routes(state: State, ship: Ship) -> list[Route]:
    """Every legal route, those with no roll first."""
    known, key = state.board.routes, (ship.unit["nation"], ship.unit["kind"], ship.place, state.game_turn == 1)
    if (found := known.get(key)) is None:
        found = known[key] = _routes_on_an_open_sea(state, ship)
    control, enemy = state.control, ENEMY[ship.side]
    if state.board.switches.second_zone_unless_enemy_holds_first:
        return [route for route in found if route.via is None or control[route.via] != enemy]
    return [route for route in found if route.via is None or control[route.via] == ship.side]


def _routes_on_an_open_sea(state: State, ship: Ship) -> list[Route]:
    """Whoever holds the zones. Her limits follow from her nation and kind."""
    board, unit = state.board, ship.unit
    if not ship.on_surface and board.switches.u_boats_sail_anywhere:
        return [Route(ship.place, None, zone) for zone in board.zones if may_enter(unit, zone)]
    direct = [Route(start, None, zone) for zone, start in _first_zones(state, ship).items() if may_enter(unit, zone)]
    forward = _forward_zones(state, ship)
    return direct + [
        Route(first.start, first.to, zone)
        for first in direct
        for zone in board.zones[first.to]["touches"]
        if may_enter(unit, zone) and zone not in forward
    ]


def routes_worth_taking(state: State, ship: Ship) -> list[Route]:
    """Nothing is gained by rolling for a zone that she can reach without."""
    legal = routes(state, ship)
    direct = [route.to for route in legal if route.via is None]
    return [route for route in legal if route.via is None or route.to not in direct]


def route_to(state: State, ship: Ship, to: str, via: str | None) -> Route | Problem:
    """With no `via`, the route that needs no roll, or else the only one."""
    via = None if via == to else via
    found = [route for route in routes(state, ship) if route.to == to and via in (None, route.via)]
    if not found:
        return _why_not(state, ship, to, via)
    if len(found) > 1 and found[0].via is not None:
        choices = [route.via for route in found]
        return error("ambiguous_route", ship=ship.name, to=state.board.name_of(to), choices=choices)
    return found[0]


def _forward_zones(state: State, ship: Ship) -> dict[str, str]:
    """On game turn 1 a British ship ordered to, or by way of, the Mediterranean starts from Malta."""
    base = state.board.nations[ship.unit["nation"]]["forward_base"]
    return dict.fromkeys(state.board.bases[base]["touches"], base) if base and state.game_turn == 1 else {}


def _first_zones(state: State, ship: Ship) -> dict[str, str]:
    """Each zone that she can reach with no roll, and where she would start from."""
    board = state.board
    if ship.place in board.zones:  # a convoy that waited at sea, or a raider that oiled
        return dict.fromkeys([ship.place, *board.zones[ship.place]["touches"]], ship.place)
    return dict.fromkeys(board.bases[ship.place]["touches"], ship.place) | _forward_zones(state, ship)


def _why_not(state: State, ship: Ship, to: str, via: str | None) -> Problem:
    board, unit = state.board, ship.unit
    for zone in filter(None, (to, via)):
        if unit["zones"] is not None and zone not in unit["zones"]:
            if len(unit["zones"]) == 1:
                return error("cannot_leave", ship=ship.name, zone=board.name_of(unit["zones"][0]))
            return error("cannot_enter", ship=ship.name, zone=board.name_of(zone))
    if via and any(route.to == to and route.via is None for route in routes(state, ship)):
        return error("needs_no_via", ship=ship.name, to=board.name_of(to))
    firsts = [zone for zone in _first_zones(state, ship) if via in (None, zone) and may_enter(unit, zone)]
    barred = board.names_of(zone for zone in firsts if to in board.zones[zone]["touches"])
    if barred and board.switches.second_zone_unless_enemy_holds_first:
        return error("enemy_holds_first_zone", ship=ship.name, to=board.name_of(to), via=barred)
    if barred:
        return error("first_zone_not_held", ship=ship.name, to=board.name_of(to), via=barred)
    if via:
        return error(
            "no_such_route",
            ship=ship.name,
            start=board.name_of(ship.place),
            to=board.name_of(to),
            via=board.name_of(via),
        )
    return error("too_far", ship=ship.name, start=board.name_of(ship.place), to=board.name_of(to))
