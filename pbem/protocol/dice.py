"""Labelled dice. A key and a label fix a group of dice, so one more roll shifts no other."""

from typing import Literal, Protocol, TypedDict

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

Stream = Literal["open", "sealed"]

MOST_DICE_IN_A_GROUP = 100_000

_FACES = bytes(byte % 6 + 1 for byte in range(256))
_UNFAIR = bytes(range(252, 256))
"""These bytes are skipped: 252 is 42 * 6, so no face is favoured."""


class Roll(TypedDict):
    """A group of dice as a view shows it."""

    stream: Stream
    label: str
    dice: list[int]


class Dice(Protocol):
    def roll(self, stream: Stream, label: str, count: int) -> list[int]: ...


def _keyed(key: bytes) -> HMAC:
    """Keying takes twice as long as hashing a label, so a stream is keyed once and copied for each group."""
    return HMAC(key, SHA256())


def _rolled(keyed: HMAC, label: str, count: int) -> list[int]:
    dice, index = b"", 0
    while len(dice) < count:
        block = keyed.copy()
        block.update(label.encode() + b"\0" + index.to_bytes(4))
        dice += block.finalize().translate(_FACES, _UNFAIR)
        index += 1
    return list(dice[:count])


class TurnDice:
    """The dice of one turn, from the key of each stream."""

    def __init__(self, open_key: bytes, sealed_key: bytes) -> None:
        self._streams = {"open": _keyed(open_key), "sealed": _keyed(sealed_key)}
        self._used: set[str] = set()

    def roll(self, stream: Stream, label: str, count: int) -> list[int]:
        if label in self._used:
            raise ValueError(f"the dice label {label!r} was used twice in one turn")
        self._used.add(label)
        return _rolled(self._streams[stream], label, count)


class OpenDice:
    """The open stream alone, as a player can roll it again."""

    def __init__(self, key: bytes) -> None:
        self._stream = _keyed(key)

    def roll(self, stream: Stream, label: str, count: int) -> list[int]:
        if count > MOST_DICE_IN_A_GROUP:  # the count comes from a report, and must not stall its reader
            raise ValueError(f"{count} dice in one group")
        return _rolled(self._stream, label, count)


class NoDice:
    """For a step that must roll none."""

    def roll(self, stream: Stream, label: str, count: int) -> list[int]:
        raise ValueError(f"no dice may be rolled here, yet {label!r} was")


class Cup:
    """Rolls the dice of one event, each group under its label and a purpose, and keeps them for its view."""

    def __init__(self, dice: Dice, stream: Stream, label: str) -> None:
        self._dice, self._stream, self._label = dice, stream, label
        self.rolls: list[Roll] = []

    def __call__(self, purpose: str, count: int = 1) -> list[int]:
        label = f"{self._label}/{purpose}"
        dice = self._dice.roll(self._stream, label, count)
        self.rolls.append({"stream": self._stream, "label": label, "dice": dice})
        return dice
