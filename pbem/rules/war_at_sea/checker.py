"""Whether orders are legal, judged from the seat's view alone; and what a silent seat orders."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.errors import Problem, error, warning
from pbem.protocol.canon import Document
from pbem.reading.names import name_key
from pbem.rules.war_at_sea.air import reach
from pbem.rules.war_at_sea.control import delivery_from
from pbem.rules.war_at_sea.movement import last_deployment, sailings
from pbem.rules.war_at_sea.naming import CLASSES, is_meant, place_named
from pbem.rules.war_at_sea.orders import Orders, Return, Sail, Strike, ZoneOrders
from pbem.rules.war_at_sea.ports import havens, may_wait
from pbem.rules.war_at_sea.roll_call import RollCall
from pbem.rules.war_at_sea.routes import route_to
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.view import View, picture


def default_orders(view: View) -> Document:
    """In movement, the last deployment. In battle, doctrine; or after a pause, the orders given before it."""
    state = picture(view)
    if view["phase"] == "battle":
        return view["battle_orders"] or {
            "zones": [{"zone": zone} for zone in state.fights()],
            "return": [],
            "repair": [],
        }
    return {"sail": last_deployment(state, view["side"])}


def check(view: View, orders: Orders) -> list[Problem]:
    call = RollCall(picture(view), view["side"])
    battle = {"zones": orders.zones, "land_air": orders.land_air, "return": orders.return_, "repair": orders.repair}
    if view["phase"] != "battle":
        early = [error("not_a_battle_turn", field) for field, given in battle.items() if given]
        return [*early, *_check_sail(call, orders.sail)]
    problems = [error("not_a_movement_turn", "sail")] if orders.sail else []
    problems += _check_zones(call, orders.zones)
    problems += _check_land_air(call, orders.land_air or [])
    for index, line in enumerate(orders.return_):
        problems += _check_return(call, line, f"return[{index}]")
    return [*problems, *call.own(orders.repair, "repair")]


def _check_sail(call: RollCall, lines: Sequence[Sail]) -> Iterator[Problem]:
    state, named = call.state, set[str]()
    by_class = any(name_key(word) in CLASSES for line in lines for word in line.ships)
    sailing = sailings(state, call.side, lines) if by_class else {}
    for index, line in enumerate(lines):
        path = f"sail[{index}]"
        faults = [*call.zone(line.to, f"{path}.to"), *(call.zone(line.via, f"{path}.via") if line.via else ())]
        yield from faults
        yield from (replace(each, severity="error") for each in call.own(line.ships, f"{path}.ships"))
        to, via = place_named(state.board, line.to), place_named(state.board, line.via) if line.via else None
        for number, word in enumerate(line.ships) if to and not faults else ():
            where = f"{path}.ships[{number}]"
            if kind := CLASSES.get(name_key(word)):
                if not any(
                    at == index and state.board.units[name]["kind"] == kind for name, (at, _) in sailing.items()
                ):
                    yield warning("none_can_sail", where, name=word, to=state.board.name_of(str(to)))
            elif ship := call.ship(word):
                route = route_to(state, ship, str(to), via)
                if ship.name in named:
                    yield error("ship_twice", where, ship=ship.name)
                elif isinstance(route, Problem):
                    yield replace(route, path=where)
                elif route.via and state.speed(ship) == 1:
                    yield warning("cannot_pass_roll", where, ship=ship.name)
                named.add(ship.name)


def _check_zones(call: RollCall, zones: Sequence[ZoneOrders]) -> Iterator[Problem]:
    state, given = call.state, set[str]()
    fights = state.fights()
    for index, orders in enumerate(zones):
        path = f"zones[{index}]"
        yield from call.zone(orders.zone, f"{path}.zone")
        if (zone := place_named(state.board, orders.zone)) in state.board.zones and zone:
            if zone in given:
                yield error("zone_twice", f"{path}.zone", zone=state.board.name_of(zone))
            elif zone not in fights:
                yield warning("no_fight", f"{path}.zone", zone=state.board.name_of(zone))
            given.add(zone)
        yield from call.targets(orders.air, f"{path}.air")
        for number, line in enumerate(orders.fire):
            yield from call.own(line.ships or [], f"{path}.fire[{number}].ships")
            yield from call.targets(line.at, f"{path}.fire[{number}].at")
        for number, rule in enumerate(orders.withdraw or []):
            yield from call.own(rule.ships or [], f"{path}.withdraw[{number}].ships")


def _check_land_air(call: RollCall, strikes: Sequence[Strike]) -> Iterator[Problem]:
    board, within = call.state.board, reach(call.state, call.side)
    places = [place_named(board, strike.place) for strike in strikes]
    for index, (place, strike) in enumerate(zip(places, strikes, strict=True)):
        path = f"land_air[{index}]"
        yield from call.place(strike.place, f"{path}.place", within)
        if place and place not in within:
            yield error("out_of_air_reach", f"{path}.place", place=board.name_of(place), reach=within)
        yield from call.targets(strike.at, f"{path}.at")
    if board.switches.land_air_strikes_one_place and len(set(places)) > 1:
        yield error("one_place_only", "land_air")
    if strikes and call.state.paused:
        yield warning("air_has_struck", "land_air")


def _check_return(call: RollCall, line: Return, path: str) -> Iterator[Problem]:
    state, board = call.state, call.state.board
    yield from call.own(line.ships, f"{path}.ships")
    unknown = [
        each for at, word in enumerate(line.to) for each in call.place(word, f"{path}.to[{at}]", list(board.bases))
    ]
    yield from unknown
    wished = [place for word in line.to if (place := place_named(board, word))]
    if unknown or not wished:
        return
    ships = [ship for ship in state.fleet(call.side) if ship.place in board.zones and is_meant(ship.unit, line.ships)]
    named = list(filter(None, map(call.ship, line.ships)))
    astray = [ship for ship in dict.fromkeys(named + ships) if not any(place in _ends(state, ship) for place in wished)]
    # A class is warned of once, and only if none of its ships can comply.
    for ship in [ship for ship in astray if ship in named] or (astray[:1] if len(astray) == len(ships) else []):
        # Only what she could never do is an error: events may have overtaken an order given before a pause.
        certain = ship in named and ship.place in board.zones and not (ship.kind == "convoy" and state.paused)
        yield (error if certain else warning)(
            "cannot_wait" if ship.kind == "convoy" and wished == [ship.place] else "cannot_return",
            path,
            ship=ship.name,
            start=board.name_of(ship.place),
            wished=board.names_of(wished),
            choices=board.names_of(_ends(state, ship)),
        )


def _ends(state: State, ship: Ship) -> list[str]:
    """Everywhere that she could end this game turn."""
    if ship.kind != "convoy" or ship.place not in state.board.zones:
        return havens(state, ship)
    waiting = [ship.place] if may_wait(state, ship) else []
    return [delivery_from(state, ship.place)["base"], *waiting, *havens(state, ship)]
