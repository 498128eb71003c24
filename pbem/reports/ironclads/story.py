"""The story of the turn: a short paragraph for each move, with every visible die folded away beside it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from pbem.reports.ironclads.phrases import cables, card_of, hand, heading, position, say, weapon_name
from pbem.reports.words import listing, sentence, words_for
from pbem.rules.ironclads.action import Event
from pbem.rules.ironclads.gunnery import CONFIRM
from pbem.rules.ironclads.view import Picture

_OWN_DOINGS = ("note", "move", "fire", "ram")
_OF_A_HIT = ("hit", "silenced", "wrecked", "slowed", "disabled", "detonation")


@dataclass(frozen=True, slots=True)
class Paragraph:
    ship: str
    own: bool
    text: str


@dataclass(frozen=True, slots=True)
class Throw:
    what: str
    dice: str
    result: str


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    paragraphs: list[Paragraph]
    throws: list[Throw]


def story(picture: Picture) -> list[Round]:
    ours = {ship.name for ship in picture.fleet}
    rounds = []
    for number, grouped in groupby(picture.view["events"], key=lambda event: event["round"]):
        events = list(grouped)
        paragraphs = [
            Paragraph(ship, ship in ours, _paragraph(ship, list(_tell(picture, move)))) for ship, move in _moves(events)
        ]
        rounds.append(Round(number, paragraphs, [_throw(picture, each) for each in events if "rolls" in each]))
    return rounds


def _moves(events: list[Event]) -> list[tuple[str, list[Event]]]:
    """The events, cut up by the ship whose move they belong to."""
    moves: list[tuple[str, list[Event]]] = []
    for event in events:
        acts = event["code"] in _OWN_DOINGS or event.get("cause") == "capsized"
        if not moves or (acts and event["ship"] != moves[-1][0]):
            moves.append((event["ship"], []))
        moves[-1][1].append(event)
    return moves


def _paragraph(ship: str, sentences: list[str]) -> str:
    """Her name gives way to a pronoun for as long as the sentences are about her."""
    told = [
        say("story", "she") + this.removeprefix(ship)
        if before.startswith(f"{ship} ") and this.startswith(f"{ship} ")
        else this
        for before, this in pairwise(["", *sentences])
    ]
    return " ".join(map(sentence, told))


def _tell(picture: Picture, events: list[Event]) -> Iterator[str]:
    """Each target's salvos are told as one, where the first of them came, and then what they did to her."""
    told: set[str] = set()
    rammed = next((index for index, event in enumerate(events) if event["code"] == "ram"), len(events))
    for event in events:
        if event["code"] == "fire":
            if (target := event["target"]) not in told:
                told.add(target)
                yield from _salvos(picture, [each for each in events if each["code"] == "fire"], target)
                yield from _harm(picture, events[:rammed], target)
        elif event["code"] not in (*_OF_A_HIT, "crippled"):
            yield _plain(picture, event)
    if rammed < len(events):
        yield from _harm(picture, events[rammed:], events[rammed]["ship"])


def _plain(picture: Picture, event: Event) -> str:
    match event["code"]:
        case "move":
            code = "stopped" if event["speed"] == 0 else "turned" if event["turn"] else "ran"
            turn = event["turn"]
            return say("story", code, points=abs(turn), hand=hand(turn), course=heading(event["heading"]), **event)
        case "note":
            return _note(event)
        case "sighted" | "lost":
            return say("story", event["code"], ship=event["ship"], at=position(event["at"]))
        case "ram":
            code = "ram_failed" if not event["pierced"] else "ram_cut" if event["section"] is None else "ram_pierced"
            return say("story", code, **event)
        case "sunk":
            return say("sunk", event["cause"], **event) + (say("how", event["how"]) if event["how"] else "")
        case "out_of_ammunition":
            return say("story", "out_of_ammunition", ship=event["ship"], name=weapon_name(picture, event["weapon"]))
    return say("story", event["code"], **event)


def _note(event: Event) -> str:
    """A note has words of its own, or is an order that damage made illegal and has the checker's."""
    args = {"ship": event["ship"], **event["args"]}
    if words_for("ironclads").knows("notes", event["reason"]):
        return say("notes", event["reason"], **args)
    return say("story", "shortfall", text=say("problems", event["reason"], **args))


def _salvos(picture: Picture, salvos: list[Event], target: str) -> Iterator[str]:
    for torpedo in (False, True):
        fired = [
            each
            for each in salvos
            if each["target"] == target and card_of(picture, each["ship"]).weapons[each["weapon"]].torpedo == torpedo
        ]
        if fired:
            hits = sum(each["hits"] for each in fired)
            yield say(
                "story",
                "launched" if torpedo else "fired",
                ship=fired[0]["ship"],
                shots=sum(len(each["rolls"][0]["dice"]) for each in fired),
                target=target,
                range=cables(fired[0]["range"]),
                result=say("story", "hits" if hits else "no_hits", hits=hits),
            )


def _harm(picture: Picture, events: list[Event], ship: str) -> Iterator[str]:
    suffered = [event for event in events if event["ship"] == ship and event["code"] in _OF_A_HIT]
    parts = card_of(picture, ship).blueprint.parts
    wrecked = [tuple(event["cell"]) for event in suffered if event["code"] == "wrecked"]
    if bounced := sum(event.get("result") == "bounced" for event in suffered):
        yield say("story", "bounced", ship=ship, count=bounced)
    if wrecked:
        tally = Counter(parts[deck, column] for deck, column in wrecked)
        yield say("story", "wrecked", ship=ship, parts=listing([say("parts", part, n=n) for part, n in tally.items()]))
    if silenced := sum(event["code"] == "silenced" and tuple(event["cell"]) not in wrecked for event in suffered):
        yield say("story", "silenced", ship=ship, count=silenced)
    for event in suffered:
        if event["code"] == "disabled":
            yield say("disabled", event["system"], **event)
        elif event.get("exploded"):
            yield say("story", "detonation", **event)
    stopping = any(event.get("system") in ("steering", "engines") for event in suffered)
    if not stopping and (slowed := [event for event in suffered if event["code"] == "slowed"]):
        yield say("story", "slowed", **slowed[-1])


def _throw(picture: Picture, event: Event) -> Throw:
    code, facts = event["code"], dict(event)
    needs = {"hit": event.get("need"), "confirm": CONFIRM, "pierce": event.get("need")}
    if "weapon" in event:
        weapon = card_of(picture, event.get("by") or event["ship"]).weapons[event["weapon"]]
        needs |= {"pierce": weapon.pierce, "damage": weapon.damage, "detonation": weapon.detonate}
        facts["weapon"] = weapon_name(picture, weapon.code)
    if "cell" in event:
        deck, column = event["cell"]
        facts |= {"deck": deck, "column": column, "part": card_of(picture, event["ship"]).blueprint.parts[deck, column]}
    if code == "fire":
        facts["range"] = cables(event["range"])
    dice = []
    for roll in event["rolls"]:
        purpose = next(step for step in reversed(roll["label"].split("/")) if step.isalpha() and step != "try")
        dice.append(say("rolls", purpose, dice=" ".join(map(str, roll["dice"])), need=needs.get(purpose)))
    outcome = {"fire": "hits", "hit": event.get("result")}.get(code)
    outcome = outcome or ("exploded" if event.get("exploded") else "pierced" if event.get("pierced") else "held")
    return Throw(say("throws", code, **facts), ", ".join(dice), say("results", outcome, **facts))
