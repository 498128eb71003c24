"""Small Ironclads battles with scripted dice.

A `Battle` is at the tabletop pace unless told otherwise, so that one call is one move of one ship.
"""

from decimal import Decimal

import pytest

from pbem.errors import Rejected
from pbem.reading.shapes import shaped
from pbem.rules.ironclads.ruleset import IRONCLADS

rule = pytest.mark.rule

GUN = {
    "code": "gun",
    "name": "test gun",
    "armour": "steel",
    "shots": 1,
    "to_hit": [[5, 3], [10, 5]],
    "pierce": 3,
    "damage": 4,
    "detonate": 3,
    "rounds": 100,
}
TORPEDO = GUN | {"code": "fish", "name": "test torpedo", "torpedo": True, "pierce": 5, "damage": 5, "detonate": 0}


def mount(weapon="gun", deck=1, column=3, side="either", arc=(0, 16), barrels=1):
    return {"barrels": barrels, "weapon": weapon, "deck": deck, "columns": [column], "side": side, "arc": list(arc)}


SLOOP = {
    "name": "Sloop",
    "points": 5,
    "speed": 12,
    "speed_change": 2,
    "turn": 4,
    "turn_cost": 1,
    "speed_loss": {"underwater": 1, "engine": 3, "funnel": 2},
    "ram": [[5, 1], [10, 2]],
    "decks": [".. TT Sf m. .s ..", "hh HH HH hh hh hh", "hh hh he ee hh hH"],
    "mounts": [mount()],
}
LAUNCH = SLOOP | {"name": "Launch", "points": 1, "decks": ["sf..", "heeh"], "mounts": [mount(deck=2, column=1)]}


class Script:
    """Dice by purpose: `Script(hit=[6], deck=[2])`. To-hit dice that are not scripted miss."""

    def __init__(self, **dice):
        self.left = {purpose: list(faces) for purpose, faces in dice.items()}
        self.rolled = []

    def roll(self, stream, label, count):
        purpose = next(step for step in reversed(label.split("/")) if step.isalpha() and step != "try")
        faces = self.left.setdefault(purpose, [])
        assert purpose == "hit" or len(faces) >= count, f"no die was scripted for {label}"
        self.rolled.append((stream, label))
        return [faces.pop(0) if faces else 1 for _ in range(count)]

    def assert_used_up(self):
        assert not any(self.left.values()), f"scripted dice were not rolled: {self.left}"


def _exact(values):
    return [Decimal(str(value)) for value in values]


def blue(name="Blue", at=(0, 0), heading=0, speed=0, card="Sloop", seat="blue"):
    return {"name": name, "class": card, "seat": seat, "at": _exact(at), "heading": heading, "speed": speed}


def red(name="Red", at=(60, 0), heading=0, speed=0, card="Sloop", seat="red"):
    return blue(name, at, heading, speed, card, seat)


def box(name, west, east, south, north):
    corners = [(west, south), (east, south), (east, north), (west, north)]
    return {"name": name, "points": [_exact(corner) for corner in corners]}


def scenario(*ships, land=(), shoals=(), card=None, gun=None, classes=(), file=None, **options):
    """`card` and `gun` change the Sloop and her gun; `file` changes anything else."""
    ships = ships or (blue(), red())
    cards = [card for card in (SLOOP | (card or {}), LAUNCH) if any(ship["class"] == card["name"] for ship in ships)]
    document = {
        "name": "test",
        "title": "Test",
        "lead": "blue",
        "sides": [{"id": "blue", "name": "Blue side"}, {"id": "red", "name": "Red side"}],
        "ships": list(ships),
        "map": {"west": -200, "east": 200, "south": -200, "north": 200, "land": list(land), "shoals": list(shoals)},
        "weapons": [GUN | (gun or {}), TORPEDO],
        "classes": [*cards, *classes],
    }
    options = {"fog": "on", "pace": "tabletop", "torpedoes": "compartment"} | options
    return IRONCLADS.compile(document | (file or {}), options)


def refusal(*ships, **changes):
    """The codes with which such a scenario is refused."""
    with pytest.raises(Rejected) as rejected:
        scenario(*ships, **changes)
    return [problem.code for problem in rejected.value.problems]


class Battle:
    def __init__(self, *ships, **changes):
        self.scenario = scenario(*ships, **changes)
        self.state = IRONCLADS.setup(self.scenario)
        self.events = []
        self.dice = Script()

    def __getitem__(self, name):
        return next(ship for ship in self.state.ships if ship.name == name)

    def play(self, dice=None, **orders):
        """One mail turn, from each seat's list of ship orders. They are not checked."""
        self.dice = Script(**(dice or {}))
        seats = orders or dict.fromkeys(IRONCLADS.awaiting(self.state), ())
        models = {seat: shaped(IRONCLADS.orders_model, {"ships": list(ships)}) for seat, ships in seats.items()}
        self.state, self.events = IRONCLADS.resolve(self.state, models, self.dice)
        self.dice.assert_used_up()
        return self

    def order(self, name="Blue", dice=None, **orders):
        self.play(dice, **{self[name].seat: [{"ship": name, **orders}]})
        return self[name]

    def move(self, name="Blue", dice=None, **move):
        return self.order(name, dice, moves=[move])

    def shell(self, deck, section, compartment, damage=1, **more):
        """Blue hits Red once, with these dice."""
        dice = {"hit": 6, "deck": deck, "section": section, "compartment": compartment, "damage": damage} | more
        self.move(dice={purpose: [die] for purpose, die in dice.items() if die is not None})
        return self["Red"]

    def wreck(self, name, *cells):
        """Damage from before the test began, with no speed lost."""
        self[name].damaged |= set(cells)

    def view(self, seat="blue"):
        return IRONCLADS.view(self.state, self.events, seat)

    def seen(self, code, seat="blue"):
        return [event for event in self.view(seat)["events"] if event["code"] == code]

    def notes(self, seat="blue"):
        return [event["reason"] for event in self.seen("note", seat)]

    def contacts(self, seat="blue"):
        return {contact["name"]: contact for contact in self.view(seat)["contacts"]}

    def problems(self, *ships, seat="blue"):
        try:
            return IRONCLADS.check(self.view(seat), shaped(IRONCLADS.orders_model, {"ships": list(ships)}))
        except Rejected as rejected:
            return rejected.problems

    def errors(self, name="Blue", **orders):
        problems = self.problems({"ship": name, **orders}, seat=self[name].seat)
        return [problem.code for problem in problems if problem.severity == "error"]

    def warnings(self, name="Blue", **orders):
        problems = self.problems({"ship": name, **orders}, seat=self[name].seat)
        return [problem.code for problem in problems if problem.severity == "warning"]

    @property
    def outcome(self):
        return IRONCLADS.outcome(self.state)


def under_way(speed=9, **changes):
    """Blue steaming north from the origin, with Red far off."""
    return Battle(blue(speed=speed), red(), **changes)


def point_blank(card="Sloop", speed=0, changes=None, **options):
    """Red lies 4 cables to starboard of a stopped Blue."""
    return Battle(blue(), red(at=(4, 0), card=card, speed=speed), **(changes or {}), **options)
