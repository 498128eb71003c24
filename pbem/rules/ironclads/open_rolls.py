"""Checks the open dice of a view: each label, die and result is rebuilt from the facts of its event."""

from collections.abc import Iterator, Mapping

from pbem.errors import Problem
from pbem.protocol.dice import Cup, Dice
from pbem.reading.names import slug
from pbem.rules.interface import false_facts
from pbem.rules.ironclads import labels
from pbem.rules.ironclads.action import Event
from pbem.rules.ironclads.cards import Card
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


def _rebuild(view: View, cards: Mapping[str, Card], dice: Dice) -> Iterator[tuple[int, Event]]:
    """Each event that rolled open dice, by its index, as those dice say it went."""
    all_open = view["options"]["fog"] == "off"
    shots: list[str] = []  # the labels of the last salvo's hits that have yet to land
    shot = ""
    for index, event in enumerate(view["events"]):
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
