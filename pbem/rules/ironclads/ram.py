"""The ram (RAM-1 to RAM-6, A27 to A31)."""

from pbem.rules.ironclads import labels, sight
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.cards import Card
from pbem.rules.ironclads.chart import Chart
from pbem.rules.ironclads.compass import CABLE, Point, ahead, distance, relative_bearing, run
from pbem.rules.ironclads.damage import knock_out
from pbem.rules.ironclads.enemy_line import by_name
from pbem.rules.ironclads.handling import legal_helms, manoeuvre
from pbem.rules.ironclads.location import Roller, pick_section
from pbem.rules.ironclads.movement import track
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.sinking import fatal_damage, sink
from pbem.rules.ironclads.targets import marks

REACH = 5 * CABLE
POINTS_OFF = 4


def ram_value(rammer: Card, speed: int, target: Card) -> int:
    """The highest die that pierces. Below the table's least speed there is no ram."""
    values = [value for least, value in ram_table(rammer) if speed >= least]
    return values[-1] + target.blueprint.bottom_unarmoured if values else 0


def ram_table(rammer: Card) -> list[tuple[int, int]]:
    """From each speed, the highest die that pierces an armoured bottom."""
    return [(least, value + rammer.data["ram_modifier"]) for least, value in rammer.data["ram"]]


def unfit_to_ram(ship: Ship, *, literal: bool = False) -> str | None:
    if ship.status == "aground" or (ship.helpless and not literal):
        return "cannot_ram_disabled"  # A31
    blueprint = ship.card.blueprint
    bows = [blueprint.cells([deck], blueprint.sections[0]) for deck in blueprint.hull_decks]
    if not any(map(ship.damaged.isdisjoint, bows)):
        return "cannot_ram_bow"  # RAM-5, A28
    return None


def under_the_bow(at: Point, heading: int, point: Point) -> bool:
    return distance(at, point) <= REACH and abs(relative_bearing(at, heading, point)) <= POINTS_OFF


def cannot_escape(chart: Chart, ship: Ship, target: Ship, *, edge_shelters: bool = True) -> bool:
    """RAM-1, A27: wherever her next move could end, the target is still under the rammer's bow."""
    for helm in legal_helms(target):
        end, _, off_edge = track(chart, target, made := manoeuvre(target, helm))
        if off_edge is not None:
            end = ahead(target.at, target.heading + made.turn, run(made.speed))
        if (off_edge is not None and edge_shelters) or not under_the_bow(ship.at, ship.heading, end):
            return False
    return True


def pierce(value: int, target: Card, roll: Roller) -> tuple[bool, int | None]:
    """Whether the ram goes in (RAM-2), and into which section if the target has any (RAM-6)."""
    pierced = roll("pierce", 1)[0] <= value
    if not (pierced and target.blueprint.sectioned):
        return pierced, None
    return True, target.blueprint.sections.index(pick_section(target.blueprint, roll)) + 1


def ram(action: Action, ship: Ship) -> None:
    if found := victim(action, ship):
        _strike(action, ship, *found)


def victim(action: Action, ship: Ship) -> tuple[Ship, int] | None:
    """The first ship on her list that she can ram, and its value. If she passes up one that is close, she says why."""
    if not ship.ram:
        return None
    setting, chart, excuse = action.setting, action.setting.chart, None
    needs_water = setting.switches.rams_need_water
    names = by_name(action.bridges[ship.side], ship, ship.ram)
    # A ship farther off than this cannot end her next move under the bow.
    for mark in marks(action, ship, names, REACH + run(setting.top_speed + 1)):
        target = mark.ship
        if chart.land_between(ship.at, target.at) or not sight.can_see(setting, ship.at, target.at):
            continue
        value = ram_value(ship.card, ship.speed, target.card)
        reason = unfit_to_ram(ship, literal=setting.literal) or (None if value > 0 else "too_slow_to_ram")
        if reason is None and needs_water and not chart.passage(ship.at, target.at).clear:
            reason = "shoal_between"
        if reason is None and cannot_escape(chart, ship, target, edge_shelters=not needs_water):
            return target, value
        if excuse is None and mark.range <= REACH:
            excuse = reason or "target_could_evade", target.name
    if excuse:
        action.note(ship, excuse[0], target=excuse[1])
    return None


def _strike(action: Action, ship: Ship, target: Ship, value: int) -> None:
    roll = action.cup("open", labels.ram(action.round, ship.id))
    pierced, section = pierce(value, target.card, roll)
    action.tell_both(
        ship,
        "ram",
        target=target.name,
        speed=ship.speed,
        need=value,
        pierced=pierced,
        section=section,
        rolls=roll.rolls,
    )
    if not action.setting.literal:
        ship.speed = ship.circling = 0  # A31
    sight.observe(action, ship, ship.speed)
    if not pierced:
        return
    blueprint = target.card.blueprint
    if section is not None:
        target.damaged |= frozenset(blueprint.cells(blueprint.decks, blueprint.sections[section - 1]))
    sink(action, target, "rammed", None, ship.name)  # A29, A30
    _crumple_bow(action, ship, target)


def _crumple_bow(action: Action, ship: Ship, target: Ship) -> None:
    blueprint = ship.card.blueprint
    if not blueprint.sectioned:
        sink(action, ship, "ramming", None, target.name)  # RAM-4
        return
    bow = (blueprint.decks, blueprint.sections[0]) if action.setting.literal else (blueprint.hull_decks, range(1, 2))
    for cell in blueprint.cells(*bow):  # RAM-3, A28
        if cell not in ship.damaged:
            knock_out(action, ship, cell)
    if how := fatal_damage(blueprint, ship.damaged):
        sink(action, ship, "ramming", how, target.name)
