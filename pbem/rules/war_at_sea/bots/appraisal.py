"""What ships and zones are worth, and how a fight is likely to go. Values are in hundredths of a point, to the Allies.

The measure of strength is fitted to fights between random forces under doctrine.
"""

from collections.abc import Iterable
from functools import cache
from math import comb, isqrt
from typing import NamedTuple

from pbem.rules.war_at_sea.air import reach
from pbem.rules.war_at_sea.board import SIDES, Side
from pbem.rules.war_at_sea.control import delivery_from
from pbem.rules.war_at_sea.state import Ship, State
from pbem.rules.war_at_sea.submarines import hunting_dice
from pbem.rules.war_at_sea.surrender import turns_held
from pbem.rules.war_at_sea.targets import gunnery_bonus

SURE = 100
_KNOCKED_OUT = 26
"""The chance that one die sinks or disables a ship, in percent."""
_LOGISTIC: list[int] = [100 * 1133**step // (1133**step + 1000**step) for step in range(40)] + [SURE]


class Judgement(NamedTuple):
    """How a bot weighs the rest of the war against this game turn's points, and what he expects of the Axis."""

    allied_ships: int
    """What 100 of strength is worth for each game turn to come."""
    axis_ships: int
    confined_ships: int
    """Those that never leave one zone."""
    boats: int
    """What each is worth for each game turn to come."""
    passage: int
    """What control of a zone is worth as the way to further ones."""
    allies_won: int
    """What it is worth to control the zone that may bring in the USA, or that of Italy's surrender."""
    habit: int
    """The chance, in percent, that the Axis simply does as it did before."""
    fears: tuple[tuple[int, ...], ...]
    """How the worst zones count, in percent: against the whole Axis fleet, against half, and against the U-boats."""


class Force(NamedTuple):
    """Each is in hundredths, so that a ship who may fail her roll counts in part."""

    strength: int = 0
    ships: int = 0
    hunt: int = 0
    """Dice against U-boats."""
    boats: int = 0
    worth: int = 0
    """Of the warships."""
    cargo: int = 0
    """What the convoys gain by coming through."""

    def plus(self, other: "Force", times: int = 1) -> "Force":
        return Force._make([mine + times * theirs for mine, theirs in zip(self, other, strict=True)])

    def part(self, percent: int) -> "Force":
        return self if percent == SURE else Force(*[each * percent // 100 for each in self])


def together(forces: Iterable[Force]) -> Force:
    return Force(*map(sum, zip(*forces, strict=True)))


def chance_to_win(own: int, enemy: int) -> int:
    """In percent, from the two strengths."""
    step = min(8 * abs(own - enemy) // (5 * isqrt(own + enemy + 500)), len(_LOGISTIC) - 1)
    return _LOGISTIC[step] if own > enemy else SURE - _LOGISTIC[step]


@cache
def _boats_left(dice: int, boats: int) -> tuple[int, int]:
    """The chance that any boat comes through the anti-submarine dice, and how many do in hundredths."""
    ways = [comb(dice, stopped) * 2 ** (dice - stopped) for stopped in range(min(boats, dice + 1))]
    return 100 * sum(ways) // 3**dice, 100 * sum((boats - n) * each for n, each in enumerate(ways)) // 3**dice


class Appraisal:
    def __init__(self, state: State, judgement: Judgement) -> None:
        self.judgement = judgement
        self.state, self.board, self.switches = state, state.board, state.board.switches
        self.turns_left = min(self.board.plan["turns"] - state.game_turn, 7)
        self.stakes = {zone: {side: self._stake(zone, side) for side in SIDES} for zone in self.board.zones}
        self.air = {side: reach(state, side) for side in SIDES}
        richest = max(each["points"] for each in self.board.plan["deliveries"])
        self.convoy_in_port = 50 * min(self.turns_left + 1, richest) if self.turns_left else 0
        """What she may yet earn."""
        self._known: dict[tuple[str, Force, Force], int] = {}

    def _stake(self, zone: str, side: Side) -> int:
        state, plan = self.state, self.board.plan
        stake = 100 * self.board.zones[zone]["points"][side]
        if not self.turns_left:
            return stake
        stake += self.judgement.passage if len(self.board.zones[zone]["touches"]) > 2 else 0
        if state.usa is None and zone == plan["usa"]["zone"] and state.game_turn + 1 >= plan["usa"]["from_turn"]:
            stake += self.judgement.allies_won
        if side == "allies" and self.switches.italy_surrenders and zone == plan["surrender"]["zone"]:
            to_go = plan["surrender"]["turns"] - turns_held(state)
            if 0 < to_go <= self.turns_left:
                stake += self.judgement.allies_won * (self.turns_left + 1 - to_go) // to_go**2
        return stake

    def cargo(self, zone: str) -> int:
        """What a convoy gains by coming through there, over being turned back or sunk. Waiting may earn her more."""
        plan = self.board.plan
        may_wait = self.switches.convoys_stay_at_sea and zone == plan["convoys_wait_in"] and self.turns_left
        return 100 * delivery_from(self.state, zone)["points"] + (100 if may_wait else 0) - self.convoy_in_port // 2

    def strength(self, ship: Ship) -> int:
        hull = 24 * min(6, ship.unit["defence"] - ship.damage)
        guns = 180 + ship.guns * (45 + 15 * gunnery_bonus(self.board, ship)) if ship.guns else 80
        return hull + guns + ship.air * (35 if self.switches.carriers_have_guns else 100)

    def worth(self, ship: Ship) -> int:
        if not ship.on_surface:
            return self.judgement.boats * self.turns_left
        rate = self.judgement.allied_ships if ship.side == "allies" else self.judgement.axis_ships
        if ship.unit["zones"] is not None and len(ship.unit["zones"]) == 1:
            rate = self.judgement.confined_ships
        return self.strength(ship) * rate * self.turns_left // 100

    def force(self, ship: Ship, zone: str) -> Force:
        if not ship.on_surface:
            return Force(boats=100)
        dice = hunting_dice(self.board, [ship])
        if ship.kind == "convoy":
            return Force(self.strength(ship) // 3, 100, 100 * dice, cargo=self.cargo(zone))
        return Force(self.strength(ship), 100, 100 * dice, 0, self.worth(ship))

    def value(self, zone: str, allies: Force, axis: Force) -> int:
        """What the zone is likely to bring, in points and ships."""
        if (found := self._known.get(key := (zone, allies, axis))) is None:
            found = self._known[key] = self._value(zone, allies, axis)
        return found

    def _value(self, zone: str, allies: Force, axis: Force) -> int:
        ours, theirs, value, denied, torpedoes = allies.strength, axis.strength, 0, 0, 0
        present = axis.ships
        if axis.boats and allies.ships:
            denied, torpedoes = _boats_left(min((allies.hunt + 50) // 100, 300), (axis.boats + 50) // 100)
            value += min(axis.boats, allies.hunt // 6) * self.judgement.boats * self.turns_left // 100
            value -= min(torpedoes // 10, allies.ships) * allies.worth // allies.ships
        if self.switches.u_boats_only_deny_control:
            ours = ours * allies.ships // (allies.ships + torpedoes // 4 + 1)
        elif axis.boats:
            theirs, present, denied = theirs + axis.boats // 4 + torpedoes, present + axis.boats, 0
        here, there = self._presence(zone, allies.ships, "axis"), self._presence(zone, present, "allies")
        wins = SURE
        if ours and theirs:
            wins = chance_to_win(ours + 130 * (zone in self.air["allies"]), theirs + 130 * (zone in self.air["axis"]))
            value += axis.worth * ours * (32 + 35 * wins // 100) // (ours + theirs) // 100
            value -= allies.worth * theirs * (40 + 48 * (SURE - wins) // 100) // (ours + theirs) // 100
        allied = here * (SURE * SURE - there * (SURE - wins)) // 10_000
        enemy = there * (SURE * SURE - here * wins) // 10_000
        stakes, spared = self.stakes[zone], SURE * 450 // (450 + torpedoes)
        points = allied * (stakes["allies"] * (SURE - denied) + allies.cargo * spared) // 100
        return value + (points - enemy * stakes["axis"]) // 100

    def _presence(self, zone: str, ships: int, enemy: Side) -> int:
        """The chance that any of them gets there, and is not driven off by land-based air."""
        if ships <= SURE:
            return ships * (SURE - (_KNOCKED_OUT * 2 // 3 if zone in self.air[enemy] else 0)) // 100
        return min(SURE, 70 + ships // 7)
