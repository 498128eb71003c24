"""The `admiral` bot: starts from `captain`'s plans, and tries others for each force by playing the turn forward."""

from collections.abc import Sequence

from pbem.protocol.canon import Document
from pbem.rules.interface import Chance
from pbem.rules.ironclads.bots.captain import Plan, captain, forces_in_action, orders_for, plan_for
from pbem.rules.ironclads.bots.forecast import middle_of
from pbem.rules.ironclads.bots.plotting import Plotter
from pbem.rules.ironclads.bots.rehearsal import Playout, Rehearsal
from pbem.rules.ironclads.bots.replies import replies
from pbem.rules.ironclads.bots.situation import Force, Situation, large_first, nearest, situation_of
from pbem.rules.ironclads.bots.targeting import worth_of_hits
from pbem.rules.ironclads.bots.temper import ADMIRAL
from pbem.rules.ironclads.compass import CABLE, distance
from pbem.rules.ironclads.tactics import loaded_tubes
from pbem.rules.ironclads.view import Picture, View

PLAYOUTS = 96
"""The most in a turn."""
COURSES = 7
FINALISTS = 4
"""The plans that do best against the likelier reply are tried against the other too."""
TRUST_IN_THE_PLOT = 60
"""What the plot of the turn after counts for, in hundredths of the turn that is played out."""
MARGIN = 25
"""The hundredths of a broadside by which a playout may flatter a plan, and so by which a new one must be better."""


def admiral(view: View, chance: Chance) -> Document:
    picture = Picture(view)
    situation = situation_of(picture, ADMIRAL)
    if picture.tabletop or not (situation.enemies and situation.forces):
        return captain(view, chance)
    search = Search(picture, situation)
    by_weight = sorted(search.plans, key=lambda plan: -sum(ship.card.points for ship in plan.force.ships))
    for plan in by_weight:
        search.improve(search.plans.index(plan))
    return orders_for(situation, search.plans)


class Search:
    def __init__(self, picture: Picture, situation: Situation) -> None:
        self.situation, self.rehearsal = situation, Rehearsal(picture, situation, worth_of_hits(situation))
        self.plans = [plan_for(situation, force) for force in forces_in_action(situation)]
        self.replies = replies(situation)
        ours = orders_for(situation, self.plans, armed=False)
        self.best = [self.rehearsal.play(ours, reply.orders) for reply in self.replies]
        """The playout of the present plans against each reply."""
        self.left = PLAYOUTS - len(self.best)

    def improve(self, index: int) -> None:
        """Replaces one force's plan by the best that the playouts find."""
        present = self.plans[index]
        force, spare = present.force, self.left - FINALISTS * (len(self.replies) - 1)
        if force.able[0].helpless or spare <= 0:
            return
        plotter = Plotter(self.situation, force)

        def merit(playouts: Sequence[Playout]) -> int:
            pairs = zip(self.replies, playouts, strict=False)
            return sum(reply.odds * _merit(force, playout, plotter) for reply, playout in pairs)

        others = [plan for plan in _candidates(plotter, present) if plan != present][:spare]
        tried = sorted(((plan, [self._play(plan, 0)]) for plan in others), key=lambda each: -merit(each[1]))
        for plan, playouts in tried[:FINALISTS]:
            playouts += [self._play(plan, reply) for reply in range(1, len(self.replies))]
        plan, playouts = max(tried[:FINALISTS], key=lambda each: merit(each[1]), default=(present, self.best))
        margin = MARGIN * plotter.broadside * sum(reply.odds for reply in self.replies) // 100
        if merit(playouts) > merit(self.best) + margin:
            self.plans[index], self.best = plan, playouts

    def _play(self, plan: Plan, number: int) -> Playout:
        """Only the force, and enemies who steer by our ships, are conned afresh."""
        self.left -= 1
        reply, ours = self.replies[number], orders_for(self.situation, [plan], armed=False)
        changed = {ship.name for ship in plan.force.ships} | reply.followers
        return self.rehearsal.play(ours, reply.orders, self.best[number], changed)


def _merit(force: Force, playout: Playout, plotter: Plotter) -> int:
    exchange = playout.dealt - plotter.caution * playout.taken // 100
    ships = [ship for each in force.able if (ship := playout.ships[each.name]).on_map]
    if not ships or force.is_light:
        return exchange
    return exchange + TRUST_IN_THE_PLOT * plotter.prospects(middle_of(ships), playout.ships) // 100


def _candidates(plotter: Plotter, plan: Plan) -> list[Plan]:
    """The best courses of the plot, and orders that follow an enemy from move to move."""
    force, guide, enemies = plan.force, plan.force.able[0], plotter.situation.enemies
    foe = nearest(guide.at, large_first(enemies))
    if force.is_light and loaded_tubes(guide):
        return [Plan(force, plan.steer | {"torpedo": foe.name})] if "torpedo" in plan.steer else []
    steers: list[Document] = [{"course": course} for course in plotter.courses_by_merit()[:COURSES]]
    ranges = {max(1, each // CABLE) for each in (plotter.wanted, distance(guide.at, foe.at))}
    steers += [{"close": foe.name, "range": cables} for cables in sorted(ranges)]
    if guide.card.data["ram"]:
        by_range = sorted(enemies, key=lambda each: distance(guide.at, each.at))
        steers += [{"close": each.name, "range": 0} for each in by_range[:2]]
    return [Plan(force, steer | {"speed": force.pace}) for steer in steers]
