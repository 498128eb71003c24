"""Where a hit lands on the blueprint (LOC-1 to LOC-3, TOR-2, A20 to A23)."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

from pbem.rules.ironclads.blueprint import TOP_DECK, Blueprint, Cell

Place = TypeVar("Place")
Roller = Callable[[str, int], list[int]]
"""Rolls so many dice for a purpose, which ends their label."""

FACES = 6
MOST_PLACES = 2 * FACES


def pick(places: Sequence[Place], roll: Roller, purpose: str) -> Place:
    if len(places) <= FACES:
        [die] = roll(purpose, 1)
        return places[(die - 1) % len(places)]  # LOC-3, A21: the count wraps, bias and all
    for attempt in count(1):  # A20
        half, die = roll(purpose if attempt == 1 else f"{purpose}/try/{attempt}", 2)
        number = die + (FACES if half > 3 else 0)
        if number <= len(places):
            break
    return places[number - 1]


def pick_section(blueprint: Blueprint, roll: Roller) -> range:
    """A22: a ship without sections skips this roll."""
    return pick(blueprint.sections, roll, "section") if blueprint.sectioned else blueprint.sections[0]


def locate(blueprint: Blueprint, torpedo: bool, roll: Roller) -> Cell:
    deck = pick(blueprint.underwater_decks if torpedo else blueprint.decks, roll, "deck")
    section = pick_section(blueprint, roll)
    # A23: where nothing stands on deck 1, the shell strikes the deck below.
    compartments = blueprint.cells([deck], section) or blueprint.cells([TOP_DECK + 1], section)
    return pick(compartments, roll, "compartment")
