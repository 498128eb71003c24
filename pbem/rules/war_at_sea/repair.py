"""Repair, up to each base's capacity in points of damage."""

from pbem.rules.war_at_sea.action import Action
from pbem.rules.war_at_sea.board import SIDES
from pbem.rules.war_at_sea.naming import is_meant
from pbem.rules.war_at_sea.state import Ship


def repair(action: Action) -> None:
    """Ships in the order listed; then doctrine's, who mends the heaviest hitters first."""
    room = {base["id"]: base["repair"] for base in action.board.bases.values()}
    for side in SIDES:
        damaged = [ship for ship in action.state.fleet(side) if ship.damage and ship.place in room]
        if action.switches.repair_only_in_port:
            damaged = [ship for ship in damaged if not ship.sailed]
        damaged.sort(key=_by_doctrine)
        listed = [ship for word in action.orders[side].repair for ship in damaged if is_meant(ship.unit, [word])]
        for ship in dict.fromkeys(listed + damaged):
            if points := min(ship.damage, room[ship.place]):
                room[ship.place] -= points
                ship.damage -= points
                action.tell(side, "repaired", ship=ship.name, base=ship.place, points=points, left=ship.damage)


def _by_doctrine(ship: Ship) -> tuple[int, int]:
    return -(ship.unit["guns"] + ship.unit["air"]), ship.damage
