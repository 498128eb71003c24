"""Whether orders are legal, judged from the seat's view alone; and what a silent seat orders."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.errors import Problem, error, warning
from pbem.protocol.canon import Document
from pbem.reading.names import name_key
from pbem.rules.war_at_sea.air import reach
from pbem.rules.war_at_sea.control import delivery_from
from pbem.rules.war_at_sea.havens import havens, havens_or_oiler, is_closing, may_wait, open_sea_havens, pays_to_stay
from pbem.rules.war_at_sea.movement import last_deployment, sailings
from pbem.rules.war_at_sea.naming import CLASSES, is_meant, place_named
from pbem.rules.war_at_sea.orders import Orders, Orders2, Return, Sail, Strike, ZoneOrders, in_full
from pbem.rules.war_at_sea.ports import is_sent_to_her_loss
from pbem.rules.war_at_sea.roll_call import RollCall
from pbem.rules.war_at_sea.routes import route_to
from pbem.rules.war_at_sea.screening import SCREENED
from pbem.rules.war_at_sea.sequence import may_place_u_boats_later
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.view import View, picture


def default_orders(view: View) -> Document:
    """In movement, the last deployment. In battle, doctrine; or after a pause, the orders given before it.

    Those lose their `rounds`, so that a silent seat lets the fight finish.
    """
    state = picture(view)
    if earlier := view["battle_orders"]:
        return earlier | {"zones": [{key: each[key] for key in each if key != "rounds"} for each in earlier["zones"]]}
    if view["phase"] == "battle":
        return {"zones": [{"zone": zone} for zone in state.fights()], "return": [], "repair": []}
    return {"sail": last_deployment(state, view["side"])}


def check(view: View, orders: Orders) -> list[Problem]:
    call = RollCall(picture(view), view["side"])
    battle = {"zones": orders.zones, "land_air": orders.land_air, "return": orders.return_, "repair": orders.repair}
    later = isinstance(orders, Orders2) and orders.u_boats_later
    if view["phase"] != "battle":
        early = [error("not_a_battle_turn", field) for field, given in battle.items() if given]
        if later and not may_place_u_boats_later(call.state):
            early.append(warning("no_u_boats_later", "u_boats_later"))
        return [*early, *_check_sail(call, orders.sail), *_check_those_staying(call, orders.sail)]
    late = {"sail": orders.sail, "u_boats_later": later}
    problems = [error("not_a_movement_turn", field) for field, given in late.items() if given]
    problems += _check_zones(call, orders.zones)
    problems += _check_land_air(call, orders.land_air or [])
    for index, line in enumerate(orders.return_):
        problems += _check_return(call, orders, line, f"return[{index}]")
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
            elif (ship := call.ship(word)) and ship.on_surface and state.phase == "u-boat-movement":
                yield error("only_u_boats_now", where, ship=ship.name)
            elif ship:
                route = route_to(state, ship, str(to), via)
                if ship.name in named:
                    yield error("ship_twice", where, ship=ship.name)
                elif isinstance(route, Problem):
                    yield replace(route, path=where)
                elif route.via and state.speed(ship) == 1:
                    yield warning("cannot_pass_roll", where, ship=ship.name)
                named.add(ship.name)


def _check_those_staying(call: RollCall, lines: Sequence[Sail]) -> Iterator[Problem]:
    state = call.state
    at_risk = [ship for ship in state.movers(call.side) if pays_to_stay(state, ship) or is_closing(state, ship.place)]
    sailing = sailings(state, call.side, lines) if at_risk else {}
    for place in dict.fromkeys(ship.place for ship in at_risk if ship.name not in sailing):
        ships = [ship.name for ship in at_risk if ship.place == place and ship.name not in sailing]
        if is_closing(state, place):
            yield warning("lost_in_port", "sail", ships=ships, base=state.board.name_of(place))
        elif points := len(ships) * state.board.plan["neutral_port_cost"]:
            yield warning("costs_in_port", "sail", ships=ships, base=state.board.name_of(place), points=points)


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
        yield from _check_version_2_fields(call, orders, path)


def _check_version_2_fields(call: RollCall, given: ZoneOrders, path: str) -> Iterator[Problem]:
    orders, switches = in_full(given), call.state.board.switches
    for number, line in enumerate(orders.chase):
        yield from call.own(line.ships or [], f"{path}.chase[{number}].ships")
        yield from call.targets(line.at, f"{path}.chase[{number}].at")
    if orders.chase and not switches.withdrawal_in_groups:
        yield warning("no_groups", f"{path}.chase")
    elif orders.chase and orders.pursue is False:
        yield warning("chase_without_pursuit", f"{path}.chase")
    yield from call.own(orders.hold_fire or [], f"{path}.hold_fire")
    if orders.hold_fire and not switches.screening:
        yield warning("no_screening", f"{path}.hold_fire")
    for number, word in enumerate(orders.hold_fire or []):
        kind = ship.kind if (ship := call.ship(word)) else CLASSES.get(name_key(word))
        if kind not in (None, *SCREENED):
            yield warning("cannot_be_screened", f"{path}.hold_fire[{number}]", name=word)
    if orders.pause_after_air and call.state.paused:
        yield warning("air_is_over", f"{path}.pause_after_air")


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


def _check_return(call: RollCall, orders: Orders, line: Return, path: str) -> Iterator[Problem]:
    state, board = call.state, call.state.board
    yield from call.own(line.ships, f"{path}.ships")
    unknown = [
        each for at, word in enumerate(line.to) for each in call.place(word, f"{path}.to[{at}]", list(board.bases))
    ]
    yield from unknown
    wished = [place for word in line.to if (place := place_named(board, word))]
    if line.ships and not line.to and board.version > 1:
        yield warning("no_port", path, ships=list(line.ships))
    if unknown or not wished:
        return
    ships = [ship for ship in state.fleet(call.side) if ship.place in board.zones and is_meant(ship.unit, line.ships)]
    named = list(filter(None, map(call.ship, line.ships)))
    astray = [ship for ship in dict.fromkeys(named + ships) if not any(place in ends(state, ship) for place in wished)]
    # A class is warned of once, and only if none of its ships can comply.
    for ship in [ship for ship in astray if ship in named] or (astray[:1] if len(astray) == len(ships) else []):
        if is_sent_to_her_loss(state, orders, ship) or not ends(state, ship):
            yield warning("will_be_lost", path, ship=ship.name)
            continue
        # Only what she could never do is an error: events may have overtaken an order given before a pause.
        certain = ship in named and ship.place in board.zones and not (ship.kind == "convoy" and state.paused)
        if board.version > 1 and not set(wished).isdisjoint(_ends_under_other_rules(state, ship)):
            certain = False
        yield (error if certain else warning)(
            "cannot_wait" if ship.kind == "convoy" and wished == [ship.place] else "cannot_return",
            path,
            ship=ship.name,
            start=board.name_of(ship.place),
            wished=board.names_of(wished),
            choices=board.names_of(ends(state, ship)),
        )


def _ends_under_other_rules(state: State, ship: Ship) -> list[str]:
    """What version 1 allowed her, and what she could do on an earlier game turn or after a different fight."""
    raider = state.board.switches.oilers and ship.side == "axis"
    otherwise = havens(state, replace(ship, was_disabled=not ship.was_disabled))
    closing = [base for base in state.board.bases if is_closing(state, base)]
    return [*open_sea_havens(state, ship), *otherwise, *closing, *([ship.place] if raider else [])]


def ends(state: State, ship: Ship) -> list[str]:
    """Everywhere that she could end this game turn, as she is now."""
    if ship.kind != "convoy" or ship.place not in state.board.zones:
        return havens_or_oiler(state, ship)
    waiting = [ship.place] if may_wait(state, ship) else []
    return [delivery_from(state, ship.place)["base"], *waiting, *havens(state, ship)]
