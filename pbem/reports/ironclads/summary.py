"""The top of a report: what happened, how the battle stands, and what needs an order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pbem.reports.ironclads.phrases import cables, say
from pbem.reports.ironclads.survey import Survey
from pbem.reports.words import sentence
from pbem.rules.ironclads.checker import check
from pbem.rules.ironclads.compass import distance
from pbem.rules.ironclads.drafts import default_orders
from pbem.rules.ironclads.fleet_orders import FleetOrders
from pbem.rules.ironclads.ship import Ship
from pbem.rules.ironclads.victory import is_crippled

MOST_NAMED = 4
"""More ships than this to whom the same thing happened are counted, not named."""
_FATES = ("escaped", "withdrawn", "crippled", "arrived")


class Shooting(NamedTuple):
    ship: str
    own: bool
    shots: int
    hits: int
    taken: int


def headlines(survey: Survey) -> list[str]:
    """The gravest first."""
    lines = [
        *_sinkings(survey),
        *_dangers(survey, fresh=True),
        *_mishaps(survey),
        *_failed_rams(survey),
        *_dangers(survey, fresh=False),
    ]
    gunnery = shooting(survey)
    sighted = (event["ship"] for event in survey.events("sighted"))
    if not gunnery:
        lines += of_ships(survey, "sighted", (name for name in sighted if survey.contacts[name].in_sight))
    lines += _exchange(survey, gunnery)
    if not any(ship.on_map for ship in survey.fleet):  # nobody is left to look out
        code = "none_on_map" if any(ship.in_play for ship in survey.fleet) else "no_ships"
        return [sentence(line) for line in lines] or [sentence(say("summary", code))]
    lost = (event["ship"] for event in survey.events("lost"))
    unseen = (name for name in lost if not survey.contacts[name].in_sight and not survey.fate(name))
    lines += of_ships(survey, "lost", unseen)
    return [sentence(line) for line in (*lines, _contact(survey))]


def _sinkings(survey: Survey) -> Iterator[str]:
    """The greatest loss first, and ours before the enemy's of the same worth."""
    sunk = sorted(
        survey.events("sunk"),
        key=lambda event: (-survey.known[event["ship"]].card.points, event["ship"] not in survey.ours),
    )
    if len(sunk) > MOST_NAMED:
        yield from of_ships(survey, "sunk", (event["ship"] for event in sunk))
        return
    for event in sunk:
        yield say("sunk", event["cause"], ship=_whose(survey, event["ship"]), by=event["by"])


def _mishaps(survey: Survey) -> Iterator[str]:
    """What befell a ship that is now lost anyway is left to the story."""
    news = [
        (_as_scored(survey, code, event["ship"]), event["ship"]) for code in _FATES for event in survey.events(code)
    ]
    for code in dict.fromkeys(code for code, _ in news):
        yield from of_ships(survey, code, (ship for each, ship in news if each == code))
    exploded = (event["ship"] for event in survey.events("detonation") if event["exploded"])
    yield from of_ships(survey, "exploded", (ship for ship in exploded if not survey.fate(ship)))
    torpedoes = {weapon["code"] for weapon in survey.view["weapons"] if weapon["torpedo"]}
    struck = (event["target"] for event in survey.events("fire") if event["hits"] and event["weapon"] in torpedoes)
    yield from of_ships(survey, "torpedoed", (ship for ship in struck if not survey.fate(ship)))


def _dangers(survey: Survey, *, fresh: bool) -> Iterator[str]:
    """Ships near sinking, and those that can never move again. They are told in every turn, but lead only when new."""
    near = [name for name in survey.near_sinking if _peril_grew(survey, name) == fresh]
    if len(near) > MOST_NAMED:
        yield from of_ships(survey, "near_sinking", near)
    else:
        for name in near:
            yield say("news", "near_sinking_why", ships=_whose(survey, name), why=survey.near_sinking[name][0].why)
    stopped = {event["ship"] for event in survey.events("aground")}
    stopped |= {event["ship"] for event in survey.events("disabled") if event["system"] != "aim"}
    stopped |= {event["ship"] for event in survey.events("slowed") if event["max_speed"] == 0}
    causes = {name: cause for name, cause in survey.immobile.items() if (name in stopped) == fresh}
    for cause in dict.fromkeys(causes.values()):
        yield from of_ships(survey, cause, (name for name, each in causes.items() if each == cause))


def _peril_grew(survey: Survey, name: str) -> bool:
    return any(not peril.wrecked.isdisjoint(survey.fresh_damage.get(name, ())) for peril in survey.near_sinking[name])


def _failed_rams(survey: Survey) -> Iterator[str]:
    """A ram that pierces is told as a sinking."""
    failed = dict.fromkeys((event["ship"], event["target"]) for event in survey.events("ram") if not event["pierced"])
    if len(failed) > MOST_NAMED:
        yield say("summary", "failed_rams", rams=[say("summary", "ram", ship=by, target=on) for by, on in failed])
    else:
        yield from (say("news", "ram_failed", ships=_whose(survey, by), target=on) for by, on in failed)


def _whose(survey: Survey, name: str) -> str:
    return say("summary", "ours" if name in survey.ours else "theirs", ships=name)


def _as_scored(survey: Survey, code: str, name: str) -> str:
    """The news of a cripple says whether escaping takes her off the list of the lost."""
    ship, own = survey.known[name], name in survey.ours
    if code == "escaped" and isinstance(ship, Ship) and is_crippled(ship):
        return "escaped_lost" if survey.fate(name) else "escaped_crippled"
    if code == "crippled" and own and survey.escape and survey.switches.breakouts:
        return "crippled_in_flight" if isinstance(ship, Ship) and ship.max_speed and not ship.helpless else code
    return code


def of_ships(survey: Survey, code: str, names: Iterable[str]) -> Iterator[str]:
    """A line for each side that has any of these ships."""
    unique = list(dict.fromkeys(names))
    for whose, own in (("ours", True), ("theirs", False)):
        if hers := [name for name in unique if (name in survey.ours) == own]:
            ships = say("summary", whose if len(hers) <= MOST_NAMED else f"many_{whose}", ships=hers, count=len(hers))
            yield say("news" if len(hers) == 1 else "news_of_many", code, ships=ships)


def _exchange(survey: Survey, gunnery: list[Shooting]) -> Iterator[str]:
    def tally(own: bool) -> str:
        rows = [row for row in gunnery if row.own == own]
        shots, hits = sum(row.shots for row in rows), sum(row.hits for row in rows)
        return say("summary", "scored" if hits else "missed" if shots else "silent", shots=shots, hits=hits)

    if gunnery:
        yield say("summary", "exchange", ours=tally(True), theirs=tally(False))
    if wrecked := sum(event["ship"] in survey.ours for event in survey.events("wrecked")):
        yield say("summary", "damage", count=wrecked)


def _contact(survey: Survey) -> str:
    in_sight = [contact for contact in survey.contacts.values() if contact.in_sight]
    gaps = [(distance(eye.at, each.at), each.name) for each in in_sight if (eye := survey.nearest_friend(each.at))]
    if not gaps:
        return say("summary", "nothing_in_sight")
    gap, nearest = min(gaps)
    code = "one_in_sight" if len(in_sight) == 1 else "in_sight"
    return say("summary", code, count=len(in_sight), nearest=nearest, range=cables(gap))


def shooting(survey: Survey) -> list[Shooting]:
    """Each ship that fired or was fired at, ours first."""
    shots, hits, taken = Counter[str](), Counter[str](), Counter[str]()
    for event in survey.events("fire"):
        shots[event["ship"]] += len(event["rolls"][0]["dice"])
        hits[event["ship"]] += event["hits"]
        taken[event["target"]] += event["hits"]
    engaged = [name for name in survey.known if name in shots or name in taken]
    rows = [Shooting(name, name in survey.ours, shots[name], hits[name], taken[name]) for name in engaged]
    return sorted(rows, key=lambda row: (not row.own, -row.hits))


def concerns(survey: Survey) -> list[str]:
    """Standing orders that events have overtaken. A speed now out of reach is no worry: she does her best."""
    orders = FleetOrders.model_validate(default_orders(survey.view))
    named_by: dict[str, dict[str, None]] = {}
    for problem in check(survey.view, orders):
        place = re.match(r"(ships|divisions)\[(\d+)]", problem.path)
        if place and problem.code != "over_max_speed":
            index = int(place[2])
            ships = orders.ships[index].ship if place[1] == "ships" else orders.divisions[index].ships
            others = named_by.setdefault(say("problems", problem.code, **problem.args), {})
            if problem.args.get("ship") not in ships:
                division = survey.division_of(survey.inboard[ships[0]]) if len(ships) > 1 else None
                name = say("summary", "division", leader=survey.leader_of(division).name) if division else ships[0]
                others[name] = None
    return [
        sentence(say("summary", "concern", ships=list(ships), text=text) if ships else text)
        for text, ships in named_by.items()
    ]
