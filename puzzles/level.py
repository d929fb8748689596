"""What a level is."""

from dataclasses import dataclass
from enum import StrEnum

MAX_LETTERS = 100_000
MAX_RULES = 10_000


class Kind(StrEnum):
    REWRITE = "rewrite"
    REVERSE = "reverse"
    SWAP = "swap"


class Match(StrEnum):
    """Where a rewrite may apply: at any occurrence of its left side, or only at the leftmost."""

    ANY = "any"
    FIRST = "first"


@dataclass(frozen=True, slots=True)
class Rule:
    """`left→right`, `⇔` or `left⇔right`, usable `limit` times (None: without limit)."""

    kind: Kind
    left: str = ""
    right: str = ""
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise ValueError("a rule's limit cannot be negative")
        if self.kind is Kind.SWAP and not len(self.left) == len(self.right) == 1:
            raise ValueError("a swap takes one letter on each side")
        if self.kind is Kind.REVERSE and (self.left or self.right):
            raise ValueError("a reversal has no sides")

    @property
    def growth(self) -> int:
        """How many letters one use adds; negative if it removes some."""
        return len(self.right) - len(self.left)


@dataclass(frozen=True, slots=True)
class Move:
    """One use of a rule. Both count from 0; a reversal or a swap has no position."""

    rule: int
    position: int | None = None


@dataclass(frozen=True, slots=True)
class Level:
    """A puzzle. `par` and `answer` are what its designer intends: no verdict reads them."""

    rules: tuple[Rule, ...]
    start: str
    goal: str
    match: Match = Match.ANY
    name: str = "level"
    par: int | None = None
    answer: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        # Engines compare `match` by identity, so a plain "first" must not pass for "any".
        object.__setattr__(self, "match", Match(self.match))
        object.__setattr__(self, "rules", tuple(self.rules))

    def letters(self) -> list[str]:
        """Every letter that the level mentions, sorted."""
        sides = "".join(rule.left + rule.right for rule in self.rules)
        return sorted(set(self.start + self.goal + sides))

    def usable_rules(self) -> list[tuple[int, Rule]]:
        """The rules that `[0]` does not disable, with their numbers."""
        return [(number, rule) for number, rule in enumerate(self.rules) if rule.limit != 0]

    def same_puzzle(self, other: "Level") -> bool:
        """Whether both pose the same question, whatever their names and notes."""
        mine = (self.rules, self.start, self.goal, self.match)
        return mine == (other.rules, other.start, other.goal, other.match)
