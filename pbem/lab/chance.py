"""The bots' source of random numbers in the lab."""

import random
from collections.abc import Sequence

from pbem.rules.interface import Item


class QuickRandom(random.Random):
    """Draws the same numbers as `random.Random`, with fewer Python calls for each."""

    def choice(self, items: Sequence[Item]) -> Item:  # type: ignore[override]
        if not (count := len(items)):
            raise IndexError("cannot choose from an empty sequence")
        bits = count.bit_length()
        while (index := self.getrandbits(bits)) >= count:
            pass
        return items[index]

    def randint(self, low: int, high: int) -> int:
        if (count := high - low + 1) <= 0:
            raise ValueError(f"no number is from {low} to {high}")
        bits = count.bit_length()
        while (index := self.getrandbits(bits)) >= count:
            pass
        return low + index
