"""Fleets by zone and base, what is known of the enemy's, ships to come and ships lost."""

from collections import Counter
from dataclasses import dataclass

from pbem.reports.war_at_sea.advice import before_returning, before_sailing
from pbem.reports.war_at_sea.counters import Row, Tile, as_she_is, tile
from pbem.reports.war_at_sea.phrases import heading, muster, say
from pbem.reports.words import counted, listing
from pbem.rules.war_at_sea.arrivals import can_still_arrive, side_of
from pbem.rules.war_at_sea.board import ENEMY, SIDES, Side, Unit
from pbem.rules.war_at_sea.routes import routes_worth_taking
from pbem.rules.war_at_sea.state import GONE, MOVER, Contact, Ship, State
from pbem.rules.war_at_sea.view import View
from pbem.rules.war_at_sea.withdrawal import odds


@dataclass(frozen=True, slots=True)
class Odds:
    percent: int
    """The seat's own, as an order to withdraw counts them."""
    text: str


@dataclass(frozen=True, slots=True)
class Station:
    id: str
    title: str
    about: str
    forces: list[Row]
    reconnaissance: str
    odds: Odds | None
    """Where a fight is to come."""
    advice: list[str]
    """For a seat that owes orders: where its ships there can sail, and what it should know as it chooses."""


def stations(view: View, state: State) -> list[Station]:
    """Fights come first."""
    board, side, found = state.board, view["side"], []
    fights = state.fights() if state.phase == "battle" else []
    for place in dict.fromkeys((*fights, *board.zones, *board.bases)):
        own, enemy = ([ship for ship in state.fleet(each) if ship.place == place] for each in (side, ENEMY[side]))
        seen = {each["kind"]: each["ships"] for each in view["reconnaissance"] if each["zone"] == place}
        if own or enemy or seen:
            forces = [
                Row(
                    say("places", look), look, [as_she_is(board, ship.name, ship.damage, ship.status) for ship in ships]
                )
                for look, ships in (("own", own), ("enemy", enemy))
                if ships
            ]
            found.append(
                Station(
                    id=place,
                    title=heading(board, place),
                    about=_about(state, place),
                    forces=forces,
                    reconnaissance="" if enemy else muster(seen),
                    odds=_odds(state, place, side) if place in fights else None,
                    advice=_advice(state, side, own),
                )
            )
    return found


def _advice(state: State, side: Side, ships: list[Ship]) -> list[str]:
    if state.phase == "battle":
        return before_returning(state, [ship for ship in ships if ship.place in state.board.zones])
    movers = [ship for ship in state.movers(side) if ship in ships] if MOVER.get(state.phase) == side else []
    return [*(f"{line}." for line in _sailings(state, movers)), *before_sailing(state, movers)] if movers else []


def _about(state: State, place: str) -> str:
    if base := state.board.bases.get(place):
        if base["side"] == "refuge" and state.board.switches.neutral_port_costs_points:
            return say("places", "neutral_port", points=state.board.plan["neutral_port_cost"])
        return say("places", "refuge" if base["side"] == "refuge" else "base", repair=base["repair"])
    holder = state.control[place]
    return say("places", "zone", holder=say("sides", holder or "nobody"), **state.board.zones[place]["points"])


def engaged(state: State, zone: str, side: Side) -> list[Ship]:
    """Those that may yet fire. Once a whole side has fled, only those that flee and those that keep up."""
    pause = next((fight for fight in state.paused if fight["zone"] == zone), None)
    if chases := pause.get("chases") if pause else None:
        pursuers = [name for each in chases for name in each["pursuers"]]
        stand = all(state.at(zone, each, "ready") for each in SIDES)
        there = state.at(zone, side, "ready", "fleeing")
        return [ship for ship in there if stand or ship.status == "fleeing" or ship.name in pursuers]
    chase = next((fight for fight in state.paused if fight["zone"] == zone and fight["pursued"]), None)
    if chase and chase["pursued"] == side:
        return state.at(zone, side, "fleeing")
    return [ship for ship in state.at(zone, side, "ready") if not chase or ship.name in chase["pursuers"]]


def in_the_rounds(state: State, zone: str, side: Side) -> list[list[Ship]]:
    """The side's ships that count in the odds, and then the enemy's. U-boats that fire only once do not."""
    boats_too = not state.board.switches.u_boats_fire_once
    forces = [
        [ship for ship in engaged(state, zone, each) if ship.on_surface or boats_too] for each in (side, ENEMY[side])
    ]
    standing = [[ship for ship in ships if ship.status == "ready"] for ships in forces]
    return standing if all(standing) else forces


def _odds(state: State, zone: str, side: Side) -> Odds:
    own, enemy = in_the_rounds(state, zone, side)
    if not (own and enemy):
        return Odds(0, say("odds", "no_rounds"))
    facts = {
        f"{whose}_{factor}": sum(getattr(ship, factor) for ship in ships)
        for whose, ships in (("own", own), ("enemy", enemy))
        for factor in ("guns", "air")
    }
    air = say("odds", "air", **facts) if not state.paused and facts["own_air"] + facts["enemy_air"] else ""
    return Odds(odds(own, enemy), say("odds", "rounds", percent=odds(own, enemy), air=air, **facts))


def _sailings(state: State, ships: list[Ship]) -> list[str]:
    """Where the ships can go, in the ids that orders use. The largest group of like ships needs no names."""
    groups: dict[str, list[str]] = {}
    for ship in ships:
        options = routes_worth_taking(state, ship)
        direct = [route.to for route in options if route.via is None]
        vias: dict[str, list[str]] = {}
        for route in options:
            if route.via:
                vias.setdefault(route.to, []).append(route.via)
        further = [say("places", "via", to=to, via=firsts) for to, firsts in vias.items()]
        text = say("places", "sail_and_roll" if further else "sail", direct=direct, further=further)
        groups.setdefault(text, []).append(ship.name)
    ranked = sorted(groups, key=lambda text: len(groups[text]))
    everyone = say("places", "the_rest" if len(groups) > 1 else "all")
    return [f"{everyone if text == ranked[-1] else listing(groups[text])} {text}" for text in ranked]


def out_of_sight(view: View, state: State) -> list[Contact]:
    shown = {ship.name for ship in state.ships}
    return [each for each in view["contacts"] if each["name"] not in shown and each["status"] not in GONE]


def last_known(view: View, state: State) -> list[Row]:
    rows: dict[tuple[int, str], list[Tile]] = {}
    for each in out_of_sight(view, state):
        seen = as_she_is(state.board, each["name"], each["damage"])
        rows.setdefault((each["game_turn"], each["place"]), []).append(seen)
    found = [
        Row(say("places", "last_seen", place=heading(state.board, place), turn=turn), "enemy past", rows[turn, place])
        for turn, place in sorted(rows, key=lambda key: -key[0])
    ]
    all_joined = state.usa == ENEMY[view["side"]] and not state.board.switches.us_ships_enter_singly
    if joined := _americans_unseen(view, state) if all_joined else []:
        found.append(Row(say("places", "us_joined"), "enemy past", list(map(tile, joined))))
    return found


def unseen(view: View, state: State) -> str:
    """The schedule is public, so a seat can count the warships that it has yet to meet."""
    board, enemy = state.board, ENEMY[view["side"]]
    known = _ever_seen(view, state)
    due = [
        unit["kind"]
        for name, unit in board.units.items()
        if name not in known and side_of(state, unit) == enemy and unit["kind"] != "convoy"
        if unit["arrives"] is not None and unit["arrives"] <= state.game_turn and can_still_arrive(state, unit)
        if not (_is_american(state, unit) and board.switches.us_ships_enter_singly)
    ]
    return say("places", "unseen", ships=muster(Counter(due))) if due else ""


def _ever_seen(view: View, state: State) -> set[str]:
    return {ship.name for ship in state.ships} | {each["name"] for each in view["contacts"]}


def _is_american(state: State, unit: Unit) -> bool:
    return state.board.nations[unit["nation"]]["side"] == "usa"


def _americans_unseen(view: View, state: State) -> list[Unit]:
    known = _ever_seen(view, state)
    return [unit for unit in state.board.units.values() if _is_american(state, unit) and unit["name"] not in known]


def coming(view: View, state: State) -> list[Row]:
    board, rows = state.board, []
    by_dice = state.usa is None or board.switches.us_ships_enter_singly
    if by_dice and state.phase != "over" and (waiting := _americans_unseen(view, state)):
        contest = board.plan["usa"]
        title = say(
            "places", "us_ships" if state.usa else "usa", turn=contest["from_turn"], zone=board.name_of(contest["zone"])
        )
        rows.append(Row(title, "past", list(map(tile, waiting))))
    for side in sorted(SIDES, key=lambda side: side != view["side"]):
        tiles = []
        for turn in range(state.game_turn + 1, board.plan["turns"] + 1):
            when = say("places", "due", turn=turn)
            units = [unit for unit in board.units.values() if unit["arrives"] == turn and can_still_arrive(state, unit)]
            tiles += [tile(unit, [when]) for unit in units if board.nations[unit["nation"]]["side"] == side]
            if side == "axis" and (boats := sum(board.plan["u_boat_arrivals"][turn - 1 : turn])):
                tiles.append(Tile(counted(boats, "U-boat"), "u-boat", "", when))
        if tiles:
            title = say("places", f"coming_{side}", most=board.plan["most_u_boats"])
            rows.append(Row(title, "own past" if side == view["side"] else "enemy past", tiles))
    return rows


def losses(view: View, state: State) -> list[Row]:
    ours = [
        (ship.name, ship.status)
        for ship in state.ships
        if ship.side == view["side"] and ship.status in ("sunk", "lost")
    ]
    theirs = [(each["name"], each["status"]) for each in view["contacts"] if each["status"] in ("sunk", "lost")]
    known = _ever_seen(view, state)
    for name, unit in state.board.units.items():
        if name not in known and not can_still_arrive(state, unit):
            if side_of(state, unit) == view["side"]:
                ours.append((name, "lost"))
            elif unit["kind"] != "convoy" or (unit["arrives"] or 0) >= state.game_turn:  # or she may have come in
                theirs.append((name, "lost"))
    if not state.board.fog:
        listed = dict(theirs)
        enemy = [ship for ship in state.ships if ship.side != view["side"] and ship.name not in listed]
        theirs += [(ship.name, ship.status) for ship in enemy if ship.status == "lost"]
    rows = []
    for look, ships in (("own", ours), ("enemy", theirs)):
        if tiles := [as_she_is(state.board, name, 0, status) for name, status in ships]:
            lost = muster(Counter(each.kind for each in tiles))
            rows.append(Row(say("places", f"{look}_losses", ships=lost), look, tiles))
    return rows
