"""The top of a report: what happened, how the battle stands, and what needs an order."""

from dataclasses import dataclass

from pbem.reports.ironclads.phrases import cables, say
from pbem.reports.words import sentence
from pbem.rules.ironclads.action import Event
from pbem.rules.ironclads.checker import check, default_orders
from pbem.rules.ironclads.compass import distance
from pbem.rules.ironclads.orders import Orders
from pbem.rules.ironclads.view import Picture


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    own: bool
    text: str
    percent: int | None
    """Of its points that a side has lost; None where the fog hides it."""


def headlines(picture: Picture) -> list[str]:
    events = picture.view["events"]
    ours = {ship.name for ship in picture.fleet}
    lines = [line for event in events if (line := _headline(event))]
    for code, own in (("we_fired", True), ("they_fired", False)):
        salvos = [event for event in events if event["code"] == "fire" and (event["ship"] in ours) == own]
        if salvos:
            shots = sum(len(event["rolls"][0]["dice"]) for event in salvos)
            lines.append(say("summary", code, shots=shots, hits=sum(event["hits"] for event in salvos)))
    if wrecked := sum(event["code"] == "wrecked" and event["ship"] in ours for event in events):
        lines.append(say("summary", "damage", count=wrecked))
    return [sentence(line) for line in [*lines, *_contact(picture)]]


def _headline(event: Event) -> str | None:
    match event["code"]:
        case "sunk":
            return say("sunk", event["cause"], **event)
        case "aground" | "withdrawn" | "escaped" | "crippled":
            return say("story", event["code"], **event)
        case "detonation" if event["exploded"]:
            return say("story", "detonation", **event)
        case "disabled" if event["system"] != "aim":
            return say("disabled", event["system"], **event)
    return None


def _contact(picture: Picture) -> list[str]:
    in_sight = [contact for contact in picture.contacts.values() if contact.in_sight]
    gaps = [(distance(ship.at, each.at), each.name) for ship in picture.fleet if ship.on_map for each in in_sight]
    if not gaps:
        return [say("summary", "nothing_in_sight")]
    gap, nearest = min(gaps)
    code = "one_in_sight" if len(in_sight) == 1 else "in_sight"
    return [say("summary", code, count=len(in_sight), nearest=nearest, range=cables(gap))]


def standings(picture: Picture) -> list[Standing]:
    view = picture.view
    scores = {score["side"]: score for score in view["score"]}
    rows = []
    for side in sorted(view["sides"], key=lambda side: side["id"] != view["side"]):
        if score := scores.get(side["id"]):
            text, percent = say("summary", "score", **score), 100 * score["lost"] // score["points"]
        else:
            gone = [each.card.points for each in picture.contacts.values() if each.status in ("sunk", "withdrawn")]
            text, percent = say("summary", "seen_lost" if gone else "none_seen_lost", points=sum(gone)), None
        rows.append(Standing(side["name"], side["id"] == view["side"], text, percent))
    return rows


def concerns(picture: Picture) -> list[str]:
    """Standing orders that events have overtaken. A speed now out of reach is no worry: she does her best."""
    lines = []
    for orders in Orders.model_validate(default_orders(picture.view)).ships:
        for problem in check(picture.view, Orders(ships=[orders])):
            text = say("problems", problem.code, **problem.args)
            if problem.args.get("ship") != orders.ship:
                text = say("summary", "concern", ship=orders.ship, text=text)
            if problem.code != "over_max_speed":
                lines.append(sentence(text))
    return list(dict.fromkeys(lines))
