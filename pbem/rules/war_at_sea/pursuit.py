"""Withdrawal in groups. Each can be chased, while any ships that stay behind fight on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.rules.war_at_sea.action import Action, names
from pbem.rules.war_at_sea.board import ENEMY, SIDES, Side
from pbem.rules.war_at_sea.orders import ZoneOrders2
from pbem.rules.war_at_sea.rounds import Engagement
from pbem.rules.war_at_sea.screening import SCREENED, gunfire
from pbem.rules.war_at_sea.shots import Shot
from pbem.rules.war_at_sea.state import Fight, Ship, State
from pbem.rules.war_at_sea.targets import first_choice, preferences_of, worth
from pbem.rules.war_at_sea.withdrawal import WORTH_A_CHASE, breaking_off, in_groups, odds, weight

AMPLE = 2
"""Doctrine sends this many times a group's weight after it, before it thinks of the next."""


@dataclass(slots=True)
class Group:
    ships: list[Ship]
    pursuers: list[Ship]


class GroupEngagement(Engagement):
    def __init__(self, action: Action, fight: Fight) -> None:
        super().__init__(action, fight)
        named = {ship.unit["name"]: ship for ship in self.fighting} if fight.get("chases") else {}
        self.groups = [
            Group([named[name] for name in chase["ships"]], [named[name] for name in chase["pursuers"]])
            for chase in fight.get("chases", [])
        ]

    def _pause(self) -> Fight:
        fight = super()._pause()
        fight["chases"] = [{"ships": names(group.ships), "pursuers": names(group.pursuers)} for group in self.groups]
        return fight

    def _unengaged(self, side: Side) -> list[Ship]:
        if not self.groups:
            return self._ships(side, "ready")
        chasing = [ship for group in self.groups for ship in group.pursuers]
        return [ship for ship in self._ships(side, "ready") if ship not in chasing]

    def _shots(self) -> Iterator[Shot]:
        """A pursuer fires only at her own group, but the ships that stayed behind can still fire at her."""
        action, zone = self.action, self.zone
        for side in SIDES:
            if firers := self._unengaged(side):
                yield from gunfire(action, zone, firers, self._ships(ENEMY[side], "ready", "disabled"))
        for group in self.groups:
            pursuers = [ship for ship in group.pursuers if ship.status == "ready"]
            shots = list(gunfire(action, zone, pursuers, group.ships, chasing=True))
            if shots and action.switches.running_pursuit:
                shots += gunfire(action, zone, group.ships, pursuers)
            yield from (shot._replace(in_pursuit=True) for shot in shots)

    def _after_fire(self) -> None:
        for group in self.groups if not self.action.switches.running_pursuit else ():
            group.pursuers = []  # a pursuit is one volley
        self._close_up_all()

    def _close_up_all(self) -> None:
        for group in self.groups:
            pursuers = [ship for ship in group.pursuers if ship.status == "ready"]
            group.pursuers = self._keeping_up(pursuers, [ship for ship in group.ships if ship.status == "fleeing"])
            group.ships = [ship for ship in group.ships if ship.status == "fleeing"]
        self.groups = [group for group in self.groups if group.ships]

    def _choose(self) -> bool:
        """Both sides choose at once who goes, and then each who gives chase. Returns whether there is another round."""
        ready = {side: self._ships(side, "ready") for side in SIDES}
        going = {
            side: in_groups(self.orders[side], self.round, ready[side], ready[ENEMY[side]])
            if all(ready.values())
            else []
            for side in SIDES
        }
        for side in SIDES:
            for ships in going[side]:
                self._leave(ships, "withdrew")
        for group in self.groups:
            group.pursuers = self._still_willing(group)
        for side in SIDES:
            if groups := [Group([ship for ship in ships if ship.on_surface], []) for ships in going[side]]:
                self._give_chase(side, groups)
        self._close_up_all()
        return any(self._shots())

    def _give_chase(self, pursued: Side, groups: list[Group]) -> None:
        hunter = ENEMY[pursued]
        rearguard = self._ships(pursued, "ready")
        choose_pursuers(self.action.state, self.orders[hunter], self._unengaged(hunter), groups, rearguard)
        for group in groups:
            if group.pursuers and (pursuers := self._still_willing(group)):
                for ship in group.ships:
                    ship.status = "fleeing"
                facts = {"side": hunter, "pursuers": names(pursuers), "ships": names(group.ships)}
                self.action.tell_both("chased", place=self.zone, round=self.round, **facts)
                self.action.observe(group.ships)
                self.groups.append(Group(group.ships, pursuers))

    def _still_willing(self, group: Group) -> list[Ship]:
        """Under fire, doctrine gives up a chase at poor odds, and an order to withdraw breaks it off."""
        pursuers = [ship for ship in group.pursuers if ship.status == "ready"]
        if not pursuers or not self.action.switches.running_pursuit:
            return pursuers
        orders = self.orders[pursuers[0].side]
        percent = odds(pursuers, _caught(self.action.state, pursuers, group.ships))
        if orders.pursue is False:
            return []
        if orders.pursue is None and percent < WORTH_A_CHASE:
            pursuers = [ship for ship in pursuers if first_choice(preferences_of(ship, orders.chase), group.ships)]
        leaving = breaking_off(orders, self.round, percent, pursuers)
        return [ship for ship in pursuers if ship not in leaving]


def _caught(state: State, pursuers: Sequence[Ship], ships: Sequence[Ship]) -> list[Ship]:
    fastest = max(map(state.speed, pursuers), default=0)
    return [ship for ship in ships if state.speed(ship) <= fastest]


def choose_pursuers(
    state: State, orders: ZoneOrders2, hunters: Sequence[Ship], groups: Sequence[Group], rearguard: Sequence[Ship]
) -> None:
    """Ships with a `chase` line follow it. Doctrine matches the rearguard with its slowest, and sends the rest."""
    if orders.pursue is False:
        return
    fleeing = {ship: group for group in groups for ship in group.ships}
    free, staying = [], []
    for ship in hunters:
        quarry = _caught(state, [ship], list(fleeing)) if ship.guns else []
        if preferred := first_choice(preferences_of(ship, orders.chase), quarry):
            fleeing[max(preferred, key=worth)].pursuers.append(ship)
        elif quarry and ship.kind not in SCREENED:
            free.append(ship)
        else:
            staying.append(ship)
    free.sort(key=state.speed)
    while free and rearguard and weight([ship for ship in staying if ship.guns]) < weight(rearguard):
        staying.append(free.pop(0))
    ranked = sorted(groups, key=lambda group: -sum(map(worth, _caught(state, free, group.ships))))
    for group in ranked:
        able = [ship for ship in free if _caught(state, [ship], group.ships)]
        if not able or not _is_worth_it(state, orders, group.pursuers + able, group):
            continue
        while able and weight(group.pursuers) < AMPLE * weight(group.ships):
            group.pursuers.append(able.pop())
            free.remove(group.pursuers[-1])
    for ship in free:
        if joined := next((each for each in ranked if each.pursuers and _caught(state, [ship], each.ships)), None):
            joined.pursuers.append(ship)


def _is_worth_it(state: State, orders: ZoneOrders2, pursuers: Sequence[Ship], group: Group) -> bool:
    by_the_odds = state.board.switches.running_pursuit and orders.pursue is None
    return not by_the_odds or odds(pursuers, _caught(state, pursuers, group.ships)) >= WORTH_A_CHASE
