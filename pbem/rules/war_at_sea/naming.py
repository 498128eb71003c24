"""What the words in an order stand for."""

from collections.abc import Sequence

from pbem.reading.names import name_key
from pbem.rules.war_at_sea.board import Board, Kind, Unit

CLASSES: dict[str, Kind] = {
    "battleships": "battleship",
    "cruisers": "cruiser",
    "carriers": "carrier",
    "convoys": "convoy",
    "uboats": "u-boat",
}
CLASS_WORDS = [f"{kind}s" for kind in CLASSES.values()]


def is_named(unit: Unit, word: str) -> bool:
    """`Convoy 1A` answers to `1A` too."""
    key, name = name_key(word), name_key(unit["name"])
    return key == name or (unit["kind"] == "convoy" and f"convoy{key}" == name)


def is_meant(unit: Unit, words: Sequence[str] | None) -> bool:
    """Whether the words name her or her class. None means all ships."""
    return words is None or any(CLASSES.get(name_key(word)) == unit["kind"] or is_named(unit, word) for word in words)


def unit_named(board: Board, word: str) -> Unit | None:
    return board.units.get(word) or next((unit for unit in board.units.values() if is_named(unit, word)), None)


def place_named(board: Board, word: str) -> str | None:
    """A zone or base, by its id or its name."""
    if word in board.zones or word in board.bases:
        return word
    keys = (name_key(word), name_key(f"the {word}"))
    places = (*board.zones, *board.bases)
    return next((place for place in places if name_key(place) in keys or name_key(board.name_of(place)) in keys), None)
