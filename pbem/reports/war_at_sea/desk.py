"""What the order desk needs to offer the legal choices of War at Sea. An option is [what the orders say, its words]."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pbem.protocol.canon import Document
from pbem.reports.desk_tables import Shared, percent
from pbem.reports.war_at_sea.advice import before_returning, before_sailing, blockade, convoy_terms, forfeits_repair
from pbem.reports.war_at_sea.chart import for_the_desk
from pbem.reports.war_at_sea.fleets import engaged, in_the_rounds
from pbem.reports.war_at_sea.phrases import factors, heading, muster, say
from pbem.reports.war_at_sea.whereabouts import possible_targets
from pbem.reports.words import listing
from pbem.rules.fields import MAX_MENTIONS
from pbem.rules.war_at_sea.air import reach
from pbem.rules.war_at_sea.board import ENEMY, Unit
from pbem.rules.war_at_sea.control import delivery_from
from pbem.rules.war_at_sea.havens import havens_or_oiler, is_closing, may_wait, pays_to_stay
from pbem.rules.war_at_sea.movement import last_deployment, passes, sortie_need
from pbem.rules.war_at_sea.naming import place_named
from pbem.rules.war_at_sea.routes import routes_worth_taking
from pbem.rules.war_at_sea.screening import SCREENED
from pbem.rules.war_at_sea.sequence import may_place_u_boats_later
from pbem.rules.war_at_sea.shots import DISABLES, HITS
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.targets import gunnery_bonus
from pbem.rules.war_at_sea.view import View, picture
from pbem.rules.war_at_sea.withdrawal import HOPELESS, odds

Option = tuple[str, str]

FACES = range(1, 7)


def choices(view: View) -> Document:
    state = picture(view)
    phase = _battle(view, state) if view["phase"] == "battle" else _movement(view, state)
    return {"places": _places(view, state), **phase}


def _places(view: View, state: State) -> list[Document]:
    """Bases first, for that is where ships are sent from."""
    side, board, movers = view["side"], state.board, state.movers(view["side"])
    places: list[Document] = [
        {"id": base["id"], "name": heading(board, base["id"]), "about": say("desk", "base", repair=base["repair"])}
        for base in board.bases.values()
    ]
    for name, zone in board.zones.items():
        holder = {side: "held", ENEMY[side]: "enemy_held", None: "unheld"}[state.control[name]]
        worth = say("desk", "worth", own=zone["points"][side], enemy=zone["points"][ENEMY[side]])
        about = [say("desk", holder), worth]
        if seen := {each["kind"]: each["ships"] for each in view["reconnaissance"] if each["zone"] == name}:
            about.append(say("desk", "enemy_there", ships=muster(seen)))
        sailed = [ship for ship in state.at(name, side, "ready") if ship not in movers]
        if sailed:
            about.append(say("desk", "own_there", ships=muster(Counter(ship.kind for ship in sailed))))
        places.append(
            {
                "id": name,
                "name": heading(board, name),
                "about": " ".join(about),
                "zone": True,
                "enemy": sum(seen.values()),
                "sailed": len(sailed),
            }
        )
    return places


def _movement(view: View, state: State) -> Document:
    shared = Shared()
    ships = []
    movers = state.movers(view["side"])
    for ship in movers:
        legal = [_route(route.to, route.via) for route in routes_worth_taking(state, ship)]
        need = sortie_need(state.board, ship)
        ships.append(
            {
                "name": ship.name,
                "kind": ship.kind,
                "place": ship.place,
                "factors": _factors(state, ship),
                "attack": ship.attack,
                "leaves": percent(sum(die >= (need or 1) for die in FACES), len(FACES)),
                "forfeits_repair": forfeits_repair(state, ship),
                "staying": "lost" if is_closing(state, ship.place) else "costs" if pays_to_stay(state, ship) else None,
                "passes": percent(sum(passes(die, state.speed(ship)) for die in FACES), len(FACES)),
                "routes": shared.place_of(str(legal), legal.copy),
            }
        )
    lines = last_deployment(state, view["side"])
    standing = [(name, _route(line["to"], line.get("via"))) for line in lines for name in line["ships"]]
    lying = [[ship for ship in movers if ship.place == place] for place in dict.fromkeys(it.place for it in movers)]
    advice = [line for there in lying for line in before_sailing(state, there)] + blockade(state, view["side"])
    return {
        "ships": ships,
        "routes": shared.tables,
        "standing": standing,
        "most_names": MAX_MENTIONS,
        "advice": list(dict.fromkeys(advice)),
        "u_boats_later": may_place_u_boats_later(state),
        "chart": for_the_desk(state.board),
    }


def _route(to: str, via: str | None) -> Document:
    return {"to": to, "via": via} if via else {"to": to}


def _battle(view: View, state: State) -> Document:
    side, switches, targets = view["side"], state.board.switches, Shared()
    fights, fleet = state.fights(), state.fleet(side)
    there = {place: possible_targets(view, state, place) for place in (() if state.paused else reach(state, side))}
    places = [
        {"id": place, "targets": targets.place_of(_targets(state, view, place) if place in fights else _named(units))}
        for place, units in there.items()
        if units
    ]
    at_sea = [[ship for ship in fleet if ship.place == zone and ship.kind != "convoy"] for zone in state.board.zones]
    mendable = fleet
    if switches.repair_only_in_port:
        mendable = [ship for ship in mendable if ship.damage and not ship.sailed and not state.paused]
    return {
        "fights": [_fight(view, state, zone) for zone in fights],
        "land_air": {"places": places, "most": 1 if switches.land_air_strikes_one_place else len(places)},
        "targets": targets.tables,
        "returns": _returns(state, [ship for ship in fleet if ship.kind != "convoy"]),
        "return_advice": [*blockade(state, side), *(line for each in at_sea for line in before_returning(state, each))],
        "convoys": _convoys(state, fleet),
        "convoy_terms": convoy_terms(state),
        "repairs": _options(
            state, sorted((ship for ship in mendable if ship.on_surface), key=lambda ship: -ship.damage)
        ),
        "standing": _standing(view, state),
        "hopeless": HOPELESS,
    }


def _standing(view: View, state: State) -> Document:
    """The orders given before a pause, or else none."""
    earlier = view["battle_orders"] or {"zones": [], "return": [], "repair": []}
    given = {place_named(state.board, each["zone"]): each for each in earlier["zones"]}
    return earlier | {
        "zones": [{"air": [], "fire": [], **given.get(zone, {}), "zone": zone} for zone in state.fights()]
    }


def _fight(view: View, state: State, zone: str) -> Document:
    ours, theirs = (engaged(state, zone, side) for side in (view["side"], ENEMY[view["side"]]))
    own, enemy = in_the_rounds(state, zone, view["side"])
    guns: dict[str, list[str]] = {}
    rounds, switches, later = bool(own and enemy), state.board.switches, state.board.version > 1
    firing = [ship for ship in ours if rounds or not ship.on_surface]
    if state.paused and switches.u_boats_fire_once:
        firing = [ship for ship in firing if ship.on_surface]
    standing = [ship for ship in own if ship.status == "ready"] if rounds else []
    holders = [ship for ship in own if ship.kind in SCREENED and ship.guns] if rounds and switches.screening else []
    for ship in firing:
        if ship.guns:
            guns.setdefault(_chances(state, ship), []).append(ship.name)
    return {
        "zone": zone,
        "odds": odds(own, enemy) if rounds else None,
        "ours": [_described(state, ship) for ship in ours],
        "theirs": [_described(state, ship) for ship in theirs],
        "shots": [f"{listing(names)}: {chances}" for chances, names in guns.items()],
        "carriers": not state.paused and any(ship.air for ship in ours),
        "ships": _options(state, firing),
        "standing": _options(state, standing),
        "holders": [ship.name for ship in holders],
        "chase": bool(standing) and switches.withdrawal_in_groups,
        "pause_after_air": rounds and later and not state.paused,
        "targets": _targets(state, view, zone),
    }


def _chances(state: State, ship: Ship) -> str:
    bonus = gunnery_bonus(state.board, ship)
    dice, sides = ship.guns, len(FACES)
    misses = (sum(die + bonus < HITS for die in FACES), sum(die + bonus != DISABLES for die in FACES))
    hit, disable = (percent(sides**dice - faces**dice, sides**dice) for faces in misses)
    return say("desk", "chances", hit=hit, disable=disable)


def _targets(state: State, view: View, zone: str) -> tuple[Option, ...]:
    """The surface ships in a fight. One that is disabled can be hit until she leaves."""
    enemy = ENEMY[view["side"]]
    there = engaged(state, zone, enemy) + state.at(zone, enemy, "disabled")
    return _options(state, [ship for ship in there if ship.on_surface])


def _named(units: Sequence[Unit]) -> tuple[Option, ...]:
    return (*_classes(units), *((unit["name"], unit["name"]) for unit in units))


def _convoys(state: State, fleet: Sequence[Ship]) -> list[Document]:
    at_sea = [
        ship for ship in fleet if ship.kind == "convoy" and ship.status == "ready" and ship.place in state.board.zones
    ]
    return [
        {**delivery_from(state, ship.place), "name": ship.name, "zone": ship.place, "may_wait": may_wait(state, ship)}
        for ship in at_sea
    ]


def _returns(state: State, fleet: Sequence[Ship]) -> list[Document]:
    """The ships that have a choice of where to end the game turn, and before them their classes."""
    choosers = [(ship, ends) for ship in fleet if len(ends := havens_or_oiler(state, ship)) > 1]
    classes = [
        {
            "name": name,
            "words": words,
            "ends": sorted({end for ship, ends in choosers if f"{ship.kind}s" == name for end in ends}),
        }
        for name, words in _classes(ship.unit for ship, _ in choosers)
    ]
    return classes + [
        {"name": ship.name, "words": f"{ship.name}, {heading(state.board, ship.place)}", "ends": ends}
        for ship, ends in choosers
    ]


def _options(state: State, ships: Sequence[Ship]) -> tuple[Option, ...]:
    return (*_classes(ship.unit for ship in ships), *((ship.name, _described(state, ship)) for ship in ships))


def _classes(units: Iterable[Unit]) -> list[Option]:
    kinds = dict.fromkeys(unit["kind"] for unit in units)
    return [(f"{kind}s", say("desk", "all", kind=say("kinds", kind))) for kind in kinds]


def _described(state: State, ship: Ship) -> str:
    return f"{ship.name} ({_factors(state, ship)})"


def _factors(state: State, ship: Ship) -> str:
    """With her guns, speed and aircraft as her damage leaves them."""
    now = factors(ship.unit, (ship.guns, state.speed(ship), ship.air))
    return say("desk", "damaged", factors=now, damage=ship.damage) if ship.damage else now
