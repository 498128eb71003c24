"""How the battle stands: each side's losses, how far an escape has got, and who is winning."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from pbem.reports.ironclads.phrases import cables, say
from pbem.reports.ironclads.summary import of_ships, shooting
from pbem.reports.ironclads.survey import Survey
from pbem.reports.words import sentence
from pbem.rules.ironclads.compass import CABLE
from pbem.rules.ironclads.scenario import SideData
from pbem.rules.ironclads.ship import Contact, Ship

CLEARLY_MORE = 1.5
SOON = 3
"""Turns. An escape that could be made in so few is part of the verdict."""


class Listed(NamedTuple):
    name: str
    state: str | None
    """In words, if she is not simply in the fight."""
    lost: bool


class Breakout(NamedTuple):
    """An escape that wins with half the side's points. Under fog the enemy's is of the ships sighted."""

    away: int
    needed: int
    stranded: int
    """Points that are neither away nor lost."""
    turns: int | None
    """The fewest in which enough ships could reach the edge, at their best speed. None if too few can move."""


class Standing(NamedTuple):
    name: str
    own: bool
    lost: int
    points: int
    """Under fog, the enemy's are those of the ships that have been seen."""
    text: str
    fatal: int | None
    """The loss that would be defeat, if it is known and has not come."""
    flight: str | None
    """How far it still has to go, if its aim is to escape."""
    breakout: Breakout | None
    ships: list[Listed]

    @property
    def stranded(self) -> str | None:
        """What it loses besides, if time has run out."""
        points = self.breakout and self.breakout.stranded
        return sentence(say("summary", "stranded", points=points)) if points else None


def standings(survey: Survey) -> list[Standing]:
    """Ours first."""
    sides = sorted(survey.view["sides"], key=lambda side: side["id"] != survey.view["side"])
    return [_standing(survey, side) for side in sides]


def _standing(survey: Survey, side: SideData) -> Standing:
    own, edge = side["id"] == survey.view["side"], side["escape"]
    ships = [ship for name, ship in survey.known.items() if (name in survey.ours) == own]
    score = next((score for score in survey.view["score"] if score["side"] == side["id"]), None)
    if score:
        lost, points = score["lost"], score["points"]
        code, fatal = "score", points // 2 + 1 if 2 * lost <= points else None
    else:
        lost = sum(ship.card.points for ship in ships if survey.fate(ship.name))
        points = sum(ship.card.points for ship in ships)
        code, fatal = "seen_lost" if lost else "none_seen_lost" if ships else "none_seen", None
    breakout = _breakout(survey, edge, ships, lost, points) if edge and ships and survey.switches.breakouts else None
    flight = [] if edge is None else list(_flight(survey, edge, ships, breakout, certain=score is not None))
    return Standing(
        name=side["name"],
        own=own,
        lost=lost,
        points=points,
        text=say("summary", code, lost=lost, points=points),
        fatal=fatal,
        flight=" ".join(map(sentence, flight)) or None,
        breakout=breakout,
        ships=[_listed(survey, ship) for ship in ships],
    )


def _listed(survey: Survey, ship: Ship | Contact) -> Listed:
    fate = survey.fate(ship.name)
    state = fate or (ship.status if ship.status in ("escaped", "due") else None)
    if state is None and ship.name in survey.near_sinking:
        state = "near_sinking"
    return Listed(ship.name, state and say("flags", state), fate is not None)


def _best_speed(ship: Ship | Contact) -> int:
    """An enemy's damage is hidden, so hers is the speed at which she was last seen."""
    if isinstance(ship, Ship):
        return 0 if ship.helpless or ship.status != "afloat" else ship.max_speed
    return (ship.speed or 0) if ship.status == "afloat" else 0


def _enough(ships: list[Ship | Contact], points: int) -> Ship | Contact | None:
    """The ship at which the list's points, counted in order, come to so many."""
    totals = accumulate(ship.card.points for ship in ships)
    return next((ship for ship, total in zip(ships, totals, strict=True) if total >= points), None)


def _breakout(survey: Survey, edge: str, ships: list[Ship | Contact], lost: int, points: int) -> Breakout:
    def turns_to_go(ship: Ship | Contact) -> int:
        """A knot is a cable in a turn."""
        if isinstance(ship, Ship) and ship.status == "due":
            return (
                ship.arrives - survey.view["turn"] - (-survey.chart.to_edge(edge, ship.at) // (ship.max_speed * CABLE))
            )
        return survey.chart.to_edge(edge, ship.at) // (_best_speed(ship) * CABLE) + 1

    away, needed = sum(ship.card.points for ship in ships if ship.status == "escaped"), -(-points // 2)
    able = [ship for ship in ships if _best_speed(ship) or (isinstance(ship, Ship) and ship.status == "due")]
    last = _enough(sorted(able, key=turns_to_go), needed - away)
    return Breakout(away, needed, points - away - lost, turns_to_go(last) if last else None)


def _flight(
    survey: Survey, edge: str, ships: list[Ship | Contact], breakout: Breakout | None, *, certain: bool
) -> Iterator[str]:
    """By the last ship that has to reach the edge: in a breakout the one that makes up half, or else the furthest."""
    afloat = [ship for ship in ships if ship.status == "afloat"]
    afloat = [ship for ship in afloat if not breakout or isinstance(ship, Contact) or _best_speed(ship)]
    afloat.sort(key=lambda ship: (survey.chart.to_edge(edge, ship.at), ship.name))
    if breakout:
        yield say("summary", "away" if certain else "seen_away", away=breakout.away, needed=breakout.needed)
    if afloat:
        last = (breakout and _enough(afloat, breakout.needed - breakout.away)) or afloat[-1]
        code = "flight" if isinstance(last, Ship) or last.in_sight else "flight_then"
        yield say("summary", code, ship=last.name, range=cables(survey.chart.to_edge(edge, last.at)), edge=edge)


def verdict(survey: Survey, ours: Standing, theirs: Standing) -> str:
    """Who is winning, by the shares lost that decide the battle, and what is about to change that."""
    prospects = [line for side in (ours, theirs) for line in _escape_in_prospect(survey, side)]
    troubles = list(_troubles(survey))
    return " ".join(map(sentence, [*prospects, *troubles, *_by_losses(survey, ours, theirs, even=not troubles)]))


def _troubles(survey: Survey) -> Iterator[str]:
    """Of ships that the score does not yet count as lost."""
    near = [name for name in survey.near_sinking if not survey.fate(name)]
    yield from of_ships(survey, "near_sinking", near)
    yield from of_ships(
        survey, "immobile", (name for name in survey.immobile if not (survey.fate(name) or name in near))
    )


def _by_losses(survey: Survey, ours: Standing, theirs: Standing, *, even: bool) -> Iterator[str]:
    """Until there are any, the hits are a hint. The battle is not called level unless all else is `even`."""
    certain = len(survey.view["score"]) > 1
    if ours.lost or theirs.lost:
        margin = theirs.lost * ours.points - ours.lost * max(theirs.points, 1)
        text = say("verdict", "ahead" if margin > 0 else "behind" if margin < 0 else "level")
        text = text if even or not margin else say("verdict", "by_the_score", text=text)
        yield text if certain else say("verdict", "seemingly", text=text)
        return
    if even:
        yield say("verdict", "no_losses" if certain else "none_known")
    else:
        yield say("verdict", "none_yet" if certain else "none_known_yet")
    hits = Counter[bool]()
    for row in shooting(survey):
        hits[row.own] += row.hits
    if max(hits[True], hits[False]) > CLEARLY_MORE * min(hits[True], hits[False]):
        yield say("verdict", "outshooting" if hits[True] > hits[False] else "outshot")


def _escape_in_prospect(survey: Survey, side: Standing) -> Iterator[str]:
    """Turns are counted only at the mail pace, where every ship moves in each."""
    if side.breakout is None or survey.tabletop:
        return
    turns, left = side.breakout.turns, survey.view["turns"] - survey.view["turn"]
    if side.own and (turns is None or turns > left):
        yield say("verdict", "no_escape")
    elif turns is not None and turns <= min(SOON, left):
        yield say("verdict", "we_escape" if side.own else "they_escape", turns=turns, side=side.name)
    elif side.own and turns is not None and left - turns < SOON:
        yield say("verdict", "little_time", turns=turns, left=left)
