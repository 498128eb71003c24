"""The dice of a view: whose they were, and whether each open label, die and result is true to its event."""

from collections.abc import Iterator, Mapping

from pbem.errors import Problem
from pbem.protocol.dice import Cup, Dice
from pbem.reading.names import slug
from pbem.rules.interface import Throw, false_facts
from pbem.rules.ironclads import labels
from pbem.rules.ironclads.action import Event
from pbem.rules.ironclads.cards import Card
from pbem.rules.ironclads.compass import MOVES_A_TURN
from pbem.rules.ironclads.damage import burst
from pbem.rules.ironclads.gunnery import roll_to_hit
from pbem.rules.ironclads.location import locate
from pbem.rules.ironclads.ram import pierce, ram_value
from pbem.rules.ironclads.view import Picture, View


def check_rolls(view: View, dice: Dice) -> list[Problem]:
    picture = Picture(view)
    cards = {ship.name: ship.card for ship in picture.ships} | {
        contact.name: contact.card for contact in picture.contacts.values()
    }
    return false_facts(view["events"], _rebuild(view, cards, dice))


def throws(view: View) -> Iterator[Throw]:
    """The dice of a hit are the firer's, though it is the other side that sees them."""
    ours = {ship["name"] for ship in view["ships"] if ship["side"] == view["side"]}
    enemy = next(side["id"] for side in view["sides"] if side["id"] != view["side"])
    for event in view["events"]:
        by_us = (event["ship"] in ours) == (event["code"] in ("fire", "ram"))
        for roll in event.get("rolls", ()):
            hits_on = event["need"] if roll["label"].endswith("/hit") else None
            yield Throw(view["side"] if by_us else enemy, roll["label"], roll["dice"], hits_on)


def _rebuild(view: View, cards: Mapping[str, Card], dice: Dice) -> Iterator[tuple[int, Event]]:
    """Each event that rolled open dice, by its index, as those dice say it went."""
    all_open = view["options"]["fog"] == "off"
    shots: list[str] = []  # the labels of the last salvo's hits that have yet to land
    shot = ""
    round_, last_round = 1, 1 if view["options"]["pace"] == "tabletop" else MOVES_A_TURN
    for index, event in enumerate(view["events"]):
        # The round is in the label, so a free choice of it would be a free choice of dice.
        round_ = min(max(round_, event["round"]), last_round)
        yield index, {"round": round_}
        card, facts = cards[event["ship"]], None
        if event["code"] == "fire":
            facts, shots = _salvo(event, card, dice)
        elif event["code"] == "ram":
            facts = _ram(event, card, cards[event["target"]], dice)
        elif event["code"] == "hit" and all_open:
            shot = shots.pop(0) if shots else "no shot"
            facts = _hit(event, cards[event["by"]], card, Cup(dice, "open", shot))
        elif event["code"] == "detonation" and all_open:
            roll = Cup(dice, "open", shot)
            [die] = roll(f"detonation/{event['cell'][1]}", 1)
            facts = {"exploded": die < card.weapons[event["weapon"]].detonate, "rolls": roll.rolls}
        if facts is not None:
            yield index, facts


def _salvo(event: Event, card: Card, dice: Dice) -> tuple[Event, list[str]]:
    mount = card.mounts[event["mount"] - 1]
    label = labels.salvo(event["round"], slug(event["ship"]), mount.number)
    roll = Cup(dice, "open", label)
    need = mount.weapon.to_hit(event["range"])
    # Fewer shots than the full rate mean that ammunition ran out, which the enemy cannot check.
    count = min(len(event["rolls"][0]["dice"]), mount.barrels * mount.weapon.shots)
    hits = roll_to_hit(count, need, event["halved"], roll) if need else []
    facts = {"weapon": mount.weapon.code, "need": need, "hits": len(hits), "rolls": roll.rolls}
    return facts, [labels.shot(label, number) for number in hits]


def _ram(event: Event, card: Card, target: Card, dice: Dice) -> Event:
    roll = Cup(dice, "open", labels.ram(event["round"], slug(event["ship"])))
    need = ram_value(card, event["speed"], target)
    pierced, section = pierce(need, target, roll)
    return {"need": need, "pierced": pierced, "section": section, "rolls": roll.rolls}


def _hit(event: Event, firer: Card, target: Card, roll: Cup) -> Event:
    weapon = firer.weapons[event["weapon"]]
    cell = locate(target.blueprint, weapon.torpedo, roll)
    result = event["result"]
    if result != "already_damaged":
        result = burst(weapon, cell in target.blueprint.armoured, roll)
    return {"cell": list(cell), "result": result, "rolls": roll.rolls}
