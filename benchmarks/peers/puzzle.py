"""A level as the peers read it, and what they may claim about it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple


class Rule(NamedTuple):
    kind: str  # "rewrite", "reverse" or "swap".
    left: str
    right: str
    limit: int | None

    @property
    def growth(self) -> int:
        return len(self.right) - len(self.left)


class Puzzle(NamedTuple):
    rules: list[Rule]
    start: str
    goal: str
    first_only: bool

    def letters(self) -> list[str]:
        sides = "".join(rule.left + rule.right for rule in self.rules)
        return sorted(set(self.start + self.goal + sides))

    def is_word_problem(self) -> bool:
        """Whether every rule is a rewrite without a limit, and is there in both directions."""
        mirrored = {Rule("rewrite", rule.right, rule.left, None) for rule in self.rules}
        return not self.first_only and mirrored == set(self.rules)

    def longest_after(self, moves: int) -> int:
        """The most letters that a string can have `moves` moves after the start."""
        return len(self.start) + moves * max([0, *(rule.growth for rule in self.rules)])

    def longest_before(self, moves: int) -> int:
        """The most letters that a string can have `moves` moves before the goal."""
        return len(self.goal) + moves * max([0, *(-rule.growth for rule in self.rules)])


Step = tuple[int, str]  # A rule's number, and the string that it makes.


class AtLeast(NamedTuple):
    """No chain has fewer moves."""

    moves: int


class Chain(NamedTuple):
    steps: list[Step]


class SomeChain(NamedTuple):
    """There is a chain, of so many moves if that is known. It is not shown."""

    moves: int | None


class NoChain(NamedTuple):
    """No chain of any length exists."""


Claim = AtLeast | Chain | SomeChain | NoChain
Peer = Callable[[Puzzle], Iterator[Claim]]
