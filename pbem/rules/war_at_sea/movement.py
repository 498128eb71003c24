"""A side's movement turn."""

from collections.abc import Sequence

from pbem.protocol.canon import Document
from pbem.reading.names import name_key
from pbem.rules.fields import MAX_MENTIONS
from pbem.rules.war_at_sea import labels
from pbem.rules.war_at_sea.action import Action, names
from pbem.rules.war_at_sea.board import Board, Route, Side
from pbem.rules.war_at_sea.havens import is_closing, neutral_port_on, pays_to_stay
from pbem.rules.war_at_sea.naming import CLASSES, place_named, unit_named
from pbem.rules.war_at_sea.orders import Sail
from pbem.rules.war_at_sea.routes import routes
from pbem.rules.war_at_sea.state import Ship, State


def sailings(state: State, side: Side, lines: Sequence[Sail]) -> dict[str, tuple[int, Route]]:
    """For each ship that sails, her line and her route. A name outranks a class, which takes all that can go."""
    board, fleet = state.board, {ship.name: ship for ship in state.movers(side)}
    by_name: list[tuple[int, Ship]] = []
    by_class: list[tuple[int, Ship]] = []
    for index, line in enumerate(lines):
        for word in line.ships:
            if word in fleet:
                by_name.append((index, fleet[word]))
            elif kind := CLASSES.get(name_key(word)):
                by_class += [(index, ship) for ship in fleet.values() if ship.kind == kind]
            elif (unit := unit_named(board, word)) and unit["name"] in fleet:
                by_name.append((index, fleet[unit["name"]]))
    found: dict[str, tuple[int, Route]] = {}
    ways = [(place_named(board, line.to), line.via and place_named(board, line.via)) for line in lines]
    for index, ship in by_name + by_class:
        to, via = ways[index]
        if (name := ship.name) not in found and (route := _route_for(state, ship, to, via)):
            found[name] = index, route
    return found


def _route_for(state: State, ship: Ship, to: str | None, via: str | None) -> Route | None:
    """Ships of a class may lie in different bases, so for them `via` is only a preference."""
    first = None
    for route in routes(state, ship):
        if route.to == to:
            if not via or route.via == via:
                return route
            first = first or route
    return first


def move(action: Action, side: Side, lines: Sequence[Sail], *, u_boats_later: bool = False) -> None:
    """U-boats that are to be placed later only note their orders, which then stand if the seat is silent."""
    ordered = sailings(action.state, side, lines)
    fleet = action.state.movers(side)
    for ship in fleet:
        route = ordered[ship.name][1] if ship.name in ordered else None
        ship.deployment = [] if route is None else [route.via, route.to] if route.via else [route.to]
        if route and (ship.on_surface or not u_boats_later):
            sail(action, ship, route)
    for zone in action.board.zones:
        if there := [ship for ship in fleet if ship.place == zone]:
            action.tell(side, "sailed", zone=zone, ships=names(there))


def passes(die: int, speed: int) -> bool:
    return die < speed


def sortie_need(board: Board, ship: Ship) -> int | None:
    """The least die with which she leaves port, if she must roll for that."""
    rolls = board.switches.soviets_roll_to_sail and ship.unit["nation"] == board.plan["sortie"]["nation"]
    return board.plan["sortie"]["need"] if rolls and ship.place in board.bases else None


def after_failing(state: State, ship: Ship, route: Route) -> str:
    """Where she spends the game turn if she fails her speed roll."""
    diverted = state.board.switches.disabled_take_neutral_port and ship.on_surface and ship.kind != "convoy"
    return (neutral_port_on(state, route.to) if diverted else None) or route.start


def sail(action: Action, ship: Ship, route: Route) -> None:
    ship.sailed = True
    if need := sortie_need(action.board, ship):
        roll = action.cup("sealed", labels.sortie(ship.name))
        passed = roll("sortie")[0] >= need
        action.tell(ship.side, "sortie_roll", ship=ship.name, need=need, passed=passed, rolls=roll.rolls)
        if not passed:
            return
    ship.home, ship.place = route.start, route.to
    if route.via is not None:
        roll, speed = action.cup("sealed", labels.speed_roll(ship.name)), action.state.speed(ship)
        passed = passes(roll("speed")[0], speed)
        if not passed:
            ship.place = after_failing(action.state, ship, route)
        facts = {"ship": ship.name, "start": route.start, "to": route.to, "speed": speed, "passed": passed}
        if ship.place not in (route.start, route.to):
            facts["base"] = ship.place
        action.tell(ship.side, "speed_roll", **facts, rolls=roll.rolls)


def last_deployment(state: State, side: Side) -> list[Document]:
    """What a silent seat orders: each ship goes where she was last sent or, if she cannot, to its first zone.

    One that would be lost in port, or cost points there, sails in any case, and risks no speed roll.
    """
    chosen: dict[str, Route] = {}
    for ship in state.movers(side):
        must_sail = pays_to_stay(state, ship) or is_closing(state, ship.place)
        legal = routes(state, ship) if ship.deployment or must_sail else []
        legal = [route for route in legal if route.via is None] if must_sail else legal
        repeated = [each for zone in reversed(ship.deployment) for each in legal if each.to == zone]
        if route := next(iter(repeated or (legal if must_sail else ())), None):
            chosen[ship.name] = route
    return as_sail_orders(chosen)


def as_sail_orders(chosen: dict[str, Route]) -> list[Document]:
    lines: dict[tuple[str, str | None], list[str]] = {}
    for name, route in chosen.items():
        lines.setdefault((route.to, route.via), []).append(name)
    return [
        {"ships": ships[start : start + MAX_MENTIONS], "to": to} | ({"via": via} if via else {})
        for (to, via), ships in lines.items()
        for start in range(0, len(ships), MAX_MENTIONS)
    ]
