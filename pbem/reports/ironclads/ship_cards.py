"""Ship cards: the blueprint, the instruments, the guns and the standing orders; and each class's tables."""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.reports.ironclads.condition import hits_in_words
from pbem.reports.ironclads.instruments import Arcs, Dial, Log, arcs, dial, log
from pbem.reports.ironclads.orders import division_clauses, standing_orders
from pbem.reports.ironclads.phrases import cables, hand, heading, position, say, spans
from pbem.reports.ironclads.side_view import SideView, as_built, letters
from pbem.reports.ironclads.survey import Survey
from pbem.reports.words import sentence
from pbem.rules.ironclads.blueprint import TOP_DECK, Cell
from pbem.rules.ironclads.cards import Card
from pbem.rules.ironclads.compass import bearing, distance, relative_bearing
from pbem.rules.ironclads.ram import ram_table
from pbem.rules.ironclads.ship import Contact, Ship


class Battery(NamedTuple):
    code: str
    name: str
    working: int
    barrels: int
    rounds: int
    stock: int
    need: int | None
    """The roll that would hit the nearest enemy, at her present range."""


class ShipCard(NamedTuple):
    ship: Ship
    flags: list[str]
    position: str
    heading: str
    nearest: str | None
    side_view: SideView
    log: Log
    dial: Dial
    arcs: Arcs
    batteries: list[Battery]
    out_of_action: str
    """Mounts, by number."""
    orders: list[str]
    arrival: str | None
    dangers: list[str]
    """How she is near sinking, and why she can never move again."""
    blows: list[str]
    """Who hit her with what, and who rammed or sank her in this turn."""


class Squadron(NamedTuple):
    """The cards of one division, or of the ships that are in none."""

    title: str | None
    orders: list[str]
    cards: list[ShipCard]


class Sighting(NamedTuple):
    contact: Contact
    state: str
    details: str
    side_view: SideView
    arcs: Arcs


class MountRow(NamedTuple):
    """Mounts that differ only in their side."""

    numbers: str
    barrels: int
    weapon: str
    cell: Cell
    arc: str


class ShipClass(NamedTuple):
    card: Card
    drawing: int
    layers: list[tuple[str, str]]
    letters: list[tuple[str, int, int]]
    mounts: list[MountRow]
    ram: str


def ship_card(survey: Survey, ship: Ship) -> ShipCard:
    ours = ship.name in survey.ours
    enemy = survey.nearest_enemy(ship.at) if ours else survey.nearest_friend(ship.at)
    gap = off_bow = nearest = None
    if enemy:
        gap, off_bow = distance(ship.at, enemy.at), relative_bearing(ship.at, ship.heading, enemy.at)
        nearest = say("contact", "nearest", ship=enemy.name, range=cables(gap))
    working = [mount for mount in ship.card.mounts if ship.can_fire(mount)]
    batteries = [
        Battery(
            code=(code := stock["weapon"]),
            name=survey.weapon_names[code],
            working=sum(mount.barrels for mount in working if mount.weapon.code == code),
            barrels=sum(mount.barrels for mount in ship.card.mounts if mount.weapon.code == code),
            rounds=ship.ammunition[code],
            stock=stock["rounds"],
            need=None if gap is None else ship.card.weapons[code].to_hit(gap),
        )
        for stock in ship.particulars["ammunition"]
    ]
    return ShipCard(
        ship=ship,
        flags=_flags(survey, ship),
        position=position(ship.at),
        heading=heading(ship.heading),
        nearest=nearest,
        side_view=_side_view(survey, ship.name, ship.damaged, ship.silenced),
        log=log(ship),
        dial=dial(ship),
        arcs=arcs(ship.card.mounts, working, off_bow),
        batteries=batteries,
        out_of_action=spans([mount.number for mount in ship.card.mounts if not ship.can_fire(mount)]),
        orders=standing_orders(survey, ship) if ship.on_map and ours else [],
        arrival=_arrival(ship) if ship.status == "due" else None,
        dangers=_dangers(survey, ship),
        blows=list(_blows(survey, ship)),
    )


def _dangers(survey: Survey, ship: Ship) -> list[str]:
    dangers = []
    if perils := survey.near_sinking.get(ship.name):
        code = "near_sinking" if len(perils) == 1 else "near_sinking_elsewhere"
        dangers.append(say("condition", code, why=perils[0].why, others=len(perils) - 1))
    cause = survey.immobile.get(ship.name)
    return [*dangers, sentence(say("news", cause, ships=say("story", "she")))] if cause else dangers


def _blows(survey: Survey, ship: Ship) -> Iterator[str]:
    for event in survey.events("sunk"):
        if event["ship"] == ship.name:
            yield sentence(say("sunk", event["cause"], ship=say("story", "she"), by=event["by"]))
    rams = (event["ship"] for event in survey.events("ram") if event["target"] == ship.name and not event["pierced"])
    yield from (say("condition", "rammed", by=rammer) for rammer in dict.fromkeys(rams))
    fresh = survey.fresh_hits.get(ship.name, [])
    yield from hits_in_words(ship.hits or fresh, fresh, survey.weapon_names)


def _arrival(ship: Ship) -> str:
    return say("contact", "due", turn=ship.arrives, at=position(ship.at), heading=heading(ship.heading))


def by_division(survey: Survey, cards: list[ShipCard]) -> list[Squadron]:
    """A division's cards are in the order of its line. One that is down to a single ship is not shown as one."""
    rest, squadrons = {card.ship.name: card for card in cards}, []
    for division in survey.divisions:
        if len(division.ships) > 1 and division.ships[0] in rest:
            title = say("summary", "division", leader=survey.leader_of(division).name)
            orders = [sentence(each) for each in division_clauses(survey, division)]
            squadrons.append(Squadron(title, orders, [rest.pop(name) for name in division.ships]))
    if rest:
        squadrons.append(Squadron(say("summary", "other_ships") if squadrons else None, [], list(rest.values())))
    return squadrons


def sighting(survey: Survey, contact: Contact) -> Sighting:
    wrecked = frozenset((TOP_DECK, column) for column in contact.wrecked)
    silenced = frozenset((TOP_DECK, column) for column in contact.silenced)
    state = contact.status if contact.status != "afloat" else "in_sight" if contact.in_sight else "lost"
    code = "now" if contact.in_sight else "then"
    details = say("contact", code, at=position(contact.at), heading=heading(contact.heading), turn=contact.seen[0])
    eye = survey.nearest_friend(contact.at) if contact.in_sight else None
    if contact.in_sight and contact.speed is not None:
        details += say("contact", "speed", speed=contact.speed)
    if eye:
        gap, line = cables(distance(eye.at, contact.at)), heading(bearing(eye.at, contact.at))
        details += say("contact", "lies", range=gap, bearing=line, ship=eye.name)
    working = [mount for mount in contact.card.mounts if mount.cell not in wrecked and mount.cell not in silenced]
    return Sighting(
        contact,
        say("flags", survey.fate(contact.name) or state),
        details,
        _side_view(survey, contact.name, wrecked, silenced),
        arcs(contact.card.mounts, working, relative_bearing(contact.at, contact.heading, eye.at) if eye else None),
    )


def ship_class(survey: Survey, card: Card) -> ShipClass:
    alike: dict[tuple[str, int, Cell, tuple[int, int]], list[tuple[int, str]]] = {}
    for mount in card.mounts:
        key = mount.weapon.code, mount.barrels, mount.cell, mount.arc
        alike.setdefault(key, []).append((mount.number, mount.side))
    rows = [
        MountRow(
            ", ".join(say("mounts", side, number=number) for number, side in mounts),
            barrels,
            survey.weapon_names[code],
            cell,
            say("mounts", "arc", first=arc[0], last=arc[1]),
        )
        for (code, barrels, cell, arc), mounts in alike.items()
    ]
    return ShipClass(card, survey.class_numbers[card.name], as_built(card), letters(card), rows, _ram(card))


def _ram(card: Card) -> str:
    table = ram_table(card)
    if blows := [say("ram", "blow", die=die, speed=speed) for speed, die in table if die > 0]:
        return say("ram", "pierces", blows=", ".join(blows))
    return say("ram", "weak" if any(die == 0 for _, die in table) else "useless")


def _flags(survey: Survey, ship: Ship) -> list[str]:
    conditions = {
        ship.status: ship.status != "afloat",
        "near_sinking": ship.name in survey.near_sinking,
        "crippled": ship.on_map and ship.name in survey.crippled,
        "steering": ship.on_map and ship.steering_lost,
        "engines": ship.on_map and ship.engines_lost,
        "aim": ship.on_map and ship.aim_halved,
        "circling": ship.on_map and ship.circling != 0,
    }
    circle = {"points": abs(ship.circling), "hand": hand(ship.circling)}
    return [say("flags", code, **circle) for code, holds in conditions.items() if holds]


def _side_view(survey: Survey, name: str, damaged: frozenset[Cell], silenced: frozenset[Cell]) -> SideView:
    card, fresh = survey.known[name].card, damaged & survey.fresh_damage.get(name, set())
    vital = frozenset(cell for peril in survey.near_sinking.get(name, ()) for cell in peril.left)
    return SideView(card, survey.class_numbers[card.name], damaged, fresh, silenced, vital)
