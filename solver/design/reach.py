"""One short walk from the start or from the goal, which settles many questions at once."""

from collections.abc import Iterator
from itertools import count

from chainproof.puzzles.level import Level
from chainproof.solver.design.inquiry import Inquiry
from chainproof.solver.engines.search import Side
from chainproof.solver.engines.uses import Uses

_MOST_WORK = 150_000
_MOST_LAYERS = 2_000
_PRIVATE_USE = 0xE000


class Reach:
    """Strings that the start leads to, or that lead to the goal; all of them if `complete`."""

    def __init__(self, level: Level, forward: bool, inquiry: Inquiry) -> None:
        side = Side(level, Uses(level), forward)
        for _ in _walk(side, inquiry.budget().memory // 2):
            if side.work > _MOST_WORK or len(side.layers) > _MOST_LAYERS or inquiry.over:
                break
        self.complete = not side.layers[-1]
        self.strings = side.seen.keys()
        self._joined = unused_letter(level).join(self.strings)

    def shows(self, part: str) -> bool:
        """Whether `part`, made of the level's letters, occurs in one of the strings."""
        return part in self._joined


def unused_letter(level: Level) -> str:
    used = set(level.letters())
    return next(chr(code) for code in count(_PRIVATE_USE) if chr(code) not in used)


def add_layer(side: Side, memory: int) -> Iterator[None]:
    """Complete one more layer, with a pause after each turn. Raises MemoryError."""
    nobody = Side(side.level, side.uses, not side.forward)
    nobody.seen.clear()  # A side would stop early if it met another.
    yield from side.advance(nobody, memory)
    yield None


def _walk(side: Side, memory: int) -> Iterator[None]:
    try:
        while side.layers[-1]:
            yield from add_layer(side, memory)
    except MemoryError:
        return
