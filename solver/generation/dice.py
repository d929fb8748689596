"""Random choices that are the same on every machine and in every Python."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """Built on `random()` alone: Python promises a stable sequence for no other method."""

    def __init__(self, *seed: object) -> None:
        # Hashed, so that neighbouring seeds are unrelated.
        digest = hashlib.sha256(repr(seed).encode()).digest()
        self._fraction = random.Random(int.from_bytes(digest)).random

    def between(self, least: int, most: int) -> int:
        return least + int(self._fraction() * (most - least + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._fraction() * len(items))]

    def word(self, letters: str, length: int) -> str:
        return "".join([self.pick(letters) for _ in range(length)])

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        deck = list(items)
        for last in range(len(deck) - 1, 0, -1):
            other = self.between(0, last)
            deck[last], deck[other] = deck[other], deck[last]
        return deck
