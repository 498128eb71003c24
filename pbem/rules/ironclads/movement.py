"""The movement phase: the run, grounding, capsizing and leaving the map (MOV-1, CRS-3, A15, A16)."""

from pbem.rules.ironclads import sight
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.chart import Chart, Passage
from pbem.rules.ironclads.compass import POINTS, ahead, run
from pbem.rules.ironclads.handling import Manoeuvre
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.sinking import sink


def track(chart: Chart, ship: Ship, manoeuvre: Manoeuvre) -> Passage:
    """CRS-8, MOV-1, A8: she pivots on the spot, then runs exactly as far as her speed says."""
    return chart.passage(ship.at, ahead(ship.at, ship.heading + manoeuvre.turn, run(manoeuvre.speed)))


def sail(chart: Chart, ship: Ship, manoeuvre: Manoeuvre, escape: str | None) -> Passage:
    """Puts her at the end of her track. `escape` is the edge, if any, that her side aims to leave by."""
    passage = track(chart, ship, manoeuvre)
    ship.at = passage.end
    ship.heading = (ship.heading + manoeuvre.turn) % POINTS
    ship.speed, ship.circling = manoeuvre.speed, manoeuvre.circling
    if passage.aground_on is not None:
        ship.status, ship.speed, ship.circling = "aground", 0, 0
    elif passage.off_edge is not None:
        ship.status = "escaped" if passage.off_edge == escape else "withdrawn"
    return passage


def move(action: Action, ship: Ship, manoeuvre: Manoeuvre) -> None:
    """Sails her, and tells each side what it saw."""
    for shortfall in manoeuvre.shortfalls:
        action.note(ship, shortfall.code, **shortfall.args)
    if manoeuvre.capsizes:
        sink(action, ship, "capsized")
        return
    if ship.status == "aground":
        return
    start = ship.at
    passage = sail(action.setting.chart, ship, manoeuvre, action.setting.escape[ship.side])
    watched = action.is_watched(ship) and sight.is_in_sight(action, ship)
    tell = action.tell_both if watched else action.tell_own_side
    line = [list(start), list(ship.at)]
    tell(ship, "move", track=line, heading=ship.heading, turn=manoeuvre.turn, speed=manoeuvre.speed)
    if passage.aground_on is not None:
        tell(ship, "aground", on=passage.aground_on)
    elif passage.off_edge is not None:
        tell(ship, ship.status, edge=passage.off_edge)
    if watched:
        sight.observe(action, ship, ship.speed)
    elif ship.on_map or action.is_watched(ship):
        sight.look_for(action, [ship])
    sight.look_out_from(action, ship)
