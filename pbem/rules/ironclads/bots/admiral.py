"""The `admiral` bot: starts from `captain`'s plans, and tries others for each force by playing the turn forward."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.protocol.canon import Document
from pbem.rules.interface import Chance
from pbem.rules.ironclads.bots.captain import Plan, captain, forces_in_action, orders_for, plan_for
from pbem.rules.ironclads.bots.forecast import middle_of
from pbem.rules.ironclads.bots.plotting import Plotter
from pbem.rules.ironclads.bots.rehearsal import Playout, Rehearsal
from pbem.rules.ironclads.bots.replies import replies
from pbem.rules.ironclads.bots.situation import Force, Situation, situation_of
from pbem.rules.ironclads.bots.temper import ADMIRAL, ADMIRAL_IN_ESCAPE, ADMIRAL_ON_GUARD
from pbem.rules.ironclads.compass import distance
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.view import Picture, View

PLAYOUTS = 64
"""The most in a turn."""
COURSES = 10
AT_HALF_SPEED = 2
"""So many of the best courses are tried at half speed too."""
FINALISTS = 3
"""The plans that do best against the likelier reply are tried against the other too."""
MARGIN = 26
"""The hundredths of a broadside by which a playout may flatter a plan, and so by which a new one must be better."""


def admiral(view: View, chance: Chance) -> Document:
    picture = Picture(view)
    bars_an_edge = any(side["escape"] for side in view["sides"])
    temper = ADMIRAL_IN_ESCAPE if picture.escape else ADMIRAL_ON_GUARD if bars_an_edge else ADMIRAL
    situation = situation_of(picture, temper)
    if picture.tabletop or not (situation.enemies and situation.forces):
        return captain(view, chance)
    search = Search(picture, situation)
    weights = [sum(ship.card.points for ship in plan.force.ships) for plan in search.plans]
    for index in sorted(range(len(weights)), key=lambda each: -weights[each]):
        search.improve(index)
    return orders_for(situation, search.plans, search.ranges)


class Candidate(NamedTuple):
    plan: Plan
    playouts: list[Playout]
    """Against each reply in turn."""
    merit: int


class Search:
    def __init__(self, picture: Picture, situation: Situation) -> None:
        self.situation, self.rehearsal, forces = situation, Rehearsal(picture, situation), forces_in_action(situation)
        self.plotters = [
            None if each.is_light or each.able[0].helpless else Plotter(situation, each) for each in forces
        ]
        self.plans = [plan_for(situation, *each) for each in zip(forces, self.plotters, strict=True)]
        self.replies = replies(situation)
        ours = orders_for(situation, self.plans, None)
        self.best = [self.rehearsal.play(ours, reply.orders) for reply in self.replies]
        """The playout of the present plans against each reply."""
        self.left = PLAYOUTS - len(self.best)

    def improve(self, index: int) -> None:
        """Replaces one force's plan by the best that the playouts find."""
        present, plotter = self.plans[index], self.plotters[index]
        spare = self.left - FINALISTS * (len(self.replies) - 1)
        if plotter is None or spare <= 0:
            return
        others = [plan for plan in _other_plans(plotter, present.force) if plan != present][:spare]
        tried = [self._further(plotter, Candidate(plan, [], 0)) for plan in others]
        tried = sorted(tried, key=lambda each: -each.merit)[:FINALISTS]
        for _ in self.replies[1:]:
            tried = [self._further(plotter, each) for each in tried]
        to_beat = sum(
            reply.odds * (100 * _merit(present.force, playout, plotter) + MARGIN * plotter.broadside)
            for reply, playout in zip(self.replies, self.best, strict=True)
        )
        if (best := max(tried, key=lambda each: each.merit, default=None)) and best.merit > to_beat // 100:
            self.plans[index], self.best = best.plan, best.playouts

    def ranges(self, ship: Ship, enemy: Ship) -> list[int]:
        """Those at which she had this enemy in the best playouts, each as often as its reply is likely."""
        pairs = zip(self.replies, self.best, strict=True)
        return [gap for reply, each in pairs for gap in self.rehearsal.ranges(each, ship, enemy) * reply.odds]

    def _further(self, plotter: Plotter, candidate: Candidate) -> Candidate:
        """Plays it against the next reply. Only the force, and enemies who steer by our ships, are conned afresh."""
        self.left -= 1
        (plan, playouts, merit), reply = candidate, self.replies[len(candidate.playouts)]
        changed = {ship.name for ship in plan.force.ships} | reply.followers
        ours = orders_for(self.situation, [plan], None)
        playout = self.rehearsal.play(ours, reply.orders, self.best[len(playouts)], changed)
        return Candidate(plan, [*playouts, playout], merit + reply.odds * _merit(plan.force, playout, plotter))


def _merit(force: Force, playout: Playout, plotter: Plotter) -> int:
    exchange = playout.dealt - plotter.caution * playout.taken // 100
    ships = [ship for each in force.able if (ship := playout.ships[each.name]).on_map]
    return exchange + (plotter.prospects(middle_of(ships), playout.ships) if ships else 0)


def _other_plans(plotter: Plotter, force: Force) -> Sequence[Plan]:
    """The best courses of the plot, and a run at each of the two nearest enemies if she has a ram."""
    guide, pace, steers = plotter.guide, plotter.pace, list[Document]()
    for rank, course in enumerate(plotter.courses_by_merit()[:COURSES]):
        steers += [{"course": course, "speed": speed} for speed in (pace, pace // 2)[: 1 + (rank < AT_HALF_SPEED)]]
    if guide.card.data["ram"]:
        by_range = sorted(plotter.situation.enemies, key=lambda each: distance(guide.at, each.at))
        steers += [{"close": each.name, "range": 0, "speed": pace} for each in by_range[:2]]
    return [Plan(force, steer) for steer in steers]
