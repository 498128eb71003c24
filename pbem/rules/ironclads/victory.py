"""Crippled ships, the score and the end of the battle (A7)."""

from typing import TypedDict

from pbem.rules.interface import TIME_LIMIT, Outcome
from pbem.rules.ironclads.action import Action
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.state import State
from pbem.rules.ironclads.switches import Switches


class Score(TypedDict):
    side: str
    lost: int
    points: int


def is_crippled(ship: Ship) -> bool:
    """Only the score cares: a crippled ship fights on."""
    if not ship.card.blueprint.sectioned:
        disarmed = bool(ship.card.mounts) and not any(map(ship.can_fire, ship.card.mounts))
        return ship.helpless or ship.max_speed == 0 or disarmed
    if not is_lame(ship):
        return False
    guns = ship.card.piercing_guns
    return 2 * sum(mount.barrels for mount in guns if ship.can_fire(mount)) <= sum(mount.barrels for mount in guns)


def is_lame(ship: Ship) -> bool:
    return ship.helpless or 2 * ship.max_speed <= ship.particulars["speed"]


def is_lost(ship: Ship, switches: Switches) -> bool:
    if ship.status == "escaped" and switches.breakouts:
        return False
    return ship.status in ("sunk", "withdrawn") or is_crippled(ship)


def announce_cripples(action: Action, before: State) -> None:
    """A side hears of its own at once. Of an enemy that it has seen it hears only when the battle is over."""
    over = outcome(action.state) is not None
    earlier = {ship.name for ship in before.ships if is_crippled(ship)}
    for ship in sorted(action.state.ships, key=lambda ship: ship.id):
        if ship.on_map and is_crippled(ship):
            if ship.name not in earlier:
                action.tell_inboard(ship, "crippled")
            if over and action.setting.fog and action.contact_on(ship):
                action.tell_enemy(ship, "crippled")


def score(state: State, side: str) -> Score:
    fleet = state.fleet(side)
    lost = sum(ship.card.points for ship in fleet if is_lost(ship, state.setting.switches))
    return {"side": side, "lost": lost, "points": sum(ship.card.points for ship in fleet)}


def points_away(state: State, side: str) -> int:
    return sum(ship.card.points for ship in state.fleet(side) if ship.status == "escaped")


def outcome(state: State) -> Outcome | None:
    if state.turn == 0:
        return None
    setting = state.setting
    scores = [score(state, side) for side in setting.sides]
    # Whoever is past half has the larger share, or both are.
    if any(2 * each["lost"] > each["points"] for each in scores):
        return {"winners": _smaller_share(*scores), "reason": "losses"}
    if away := [each["side"] for each in scores if _is_away(state, each)]:
        return {"winners": away if len(away) == 1 else _smaller_share(*scores), "reason": "escape"}
    if state.turn < setting.plan["max_turns"]:
        return None
    for each in scores:
        if setting.switches.breakouts and setting.escape[each["side"]]:
            each["lost"] = each["points"] - points_away(state, each["side"])
    return {"winners": _smaller_share(*scores), "reason": TIME_LIMIT}


def _is_away(state: State, its: Score) -> bool:
    """A side that has no ship left, and has not lost, has got most of its points away."""
    if state.setting.switches.breakouts and 2 * points_away(state, its["side"]) >= its["points"]:
        return True
    return not any(ship.in_play for ship in state.fleet(its["side"]))


def _smaller_share(first: Score, second: Score) -> list[str]:
    margin = second["lost"] * first["points"] - first["lost"] * second["points"]
    return [] if margin == 0 else [first["side"] if margin > 0 else second["side"]]
