"""What a level is."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cache
from numbers import Integral
from typing import Any, NoReturn, cast

from .causes import Cause
from .errors import LevelError
from .patterns import read_pattern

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


class Feature(StrEnum):
    """What a level may have beyond rewrites that lead from one string to another.

    Each technique and each kind of evidence declares those that it takes.
    """

    LIMITS = "limits"
    TURNS = "turns"  # Reversals and swaps.
    LEFTMOST = "leftmost"
    PATTERNS = "patterns"


# The usual declarations. The checker trusts them: a new feature gets a new set.
ON_REWRITES = frozenset({Feature.LIMITS, Feature.LEFTMOST})
ON_STRINGS = ON_REWRITES | {Feature.TURNS}
ON_PATTERNS = ON_STRINGS | {Feature.PATTERNS}


@dataclass(frozen=True, slots=True)
class Rule:
    """`left→right`, `⇔` or `left⇔right`, usable `limit` times (None: without limit)."""

    kind: Kind
    left: str = ""
    right: str = ""
    limit: int | None = None

    def __post_init__(self) -> None:
        if type(self.kind) is not Kind:  # Engines compare it by identity.
            object.__setattr__(self, "kind", Kind(self.kind))
        if not (isinstance(self.left, str) and isinstance(self.right, str)):
            raise _wrong_type("a rule's sides", "strings", (self.left, self.right))
        if self.limit is not None and not _is_whole(self.limit):
            raise _wrong_type("a rule's limit", "a whole number, or None for no limit", self.limit)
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

    def makes_moves_of(self, other: "Rule") -> bool:
        """Whether both are one rule, but for their limits."""
        sides = sorted if self.kind is Kind.SWAP else list
        own, others = (sides((rule.left, rule.right)) for rule in (self, other))
        return self.kind is other.kind and own == others


@dataclass(frozen=True, slots=True)
class Move:
    """One use of a rule. Both count from 0; a reversal or a swap has no position."""

    rule: int
    position: int | None = None


class _NoString:
    """What `start` or `goal` holds where a pattern stands in its place.

    Every use of it fails, so code that knows nothing of patterns cannot take one for a string.
    """

    def _fail(self, *_: object) -> NoReturn:
        raise TypeError("this end of the level is a pattern: see start_pattern and goal_pattern")

    __eq__ = __hash__ = __bool__ = __str__ = __format__ = __len__ = __iter__ = _fail
    __contains__ = __getitem__ = __add__ = __radd__ = _fail

    def __repr__(self) -> str:
        return "<a pattern>"


_NOT_GIVEN = cast(str, None)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Level:
    """A puzzle. `par`, `answer` and `must_use` are its designer's intent: no verdict reads them.

    Every chain is to need each rule of `must_use`, which names rules whatever their limits.
    `start_pattern` stands in place of `start`, and `goal_pattern` in place of `goal`.
    """

    rules: tuple[Rule, ...]
    start: str = _NOT_GIVEN
    goal: str = _NOT_GIVEN
    match: Match = Match.ANY
    name: str = "level"
    par: int | None = None
    answer: tuple[str, ...] | None = None
    start_pattern: str | None = field(default=None, kw_only=True)
    goal_pattern: str | None = field(default=None, kw_only=True)
    must_use: tuple[Rule, ...] = field(default=(), kw_only=True)
    # Why it may be misread. This is raised in place of "unsolvable", and an edited copy lacks it.
    doubt: LevelError | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", _tuple_of(Rule, self.rules, "rules", _RULES))
        object.__setattr__(self, "must_use", _tuple_of(Rule, self.must_use, "must_use", _RULES))
        # Engines compare `match` by identity, so a plain "first" must not pass for "any".
        if self.match not in ("any", "first"):
            raise ValueError(f'match must be "any" or "first", not {self.match!r:.60}')
        object.__setattr__(self, "match", Match(self.match))
        self._check_end("start", self.start, self.start_pattern)
        self._check_end("goal", self.goal, self.goal_pattern)
        if not isinstance(self.name, str):
            raise _wrong_type("name", "a string", self.name)
        if self.par is not None and not _is_whole(self.par):
            raise _wrong_type("par", "a whole number of moves, or None", self.par)
        if self.answer is not None:
            object.__setattr__(self, "answer", _tuple_of(str, self.answer, "answer", _ANSWER))

    def _check_end(self, end: str, string: object, pattern: object) -> None:
        is_absent = string is None or isinstance(string, _NoString)
        if pattern is None:
            if is_absent:
                raise TypeError(f'a level needs {end} ("" is the empty string) or {end}_pattern')
            if not isinstance(string, str):
                raise _wrong_type(end, 'a string, such as "abc"', string)
        elif not isinstance(pattern, str):
            raise _wrong_type(f"{end}_pattern", 'a string, such as "a*b"', pattern)
        elif not is_absent:
            raise LevelError(Cause("string-and-pattern", end=end))
        else:
            read_pattern(pattern)
            object.__setattr__(self, end, _NoString())

    @property
    def has_patterns(self) -> bool:
        return self.start_pattern is not None or self.goal_pattern is not None

    @property
    def ends(self) -> dict[str, str]:
        """`start` or `start_pattern`, and then `goal` or `goal_pattern`, each with its text."""
        ends = {end: getattr(self, end) for end in _ENDS}
        return {end: text for end, text in ends.items() if isinstance(text, str)}

    def is_start(self, string: str) -> bool:
        if self.start_pattern is None:
            return string == self.start
        return self._matches(self.start_pattern, string)

    def is_goal(self, string: str) -> bool:
        if self.goal_pattern is None:
            return string == self.goal
        return self._matches(self.goal_pattern, string)

    def _matches(self, pattern: str, string: str) -> bool:
        return read_pattern(pattern).matches(string) and set(string).issubset(self.letters())

    def letters(self) -> list[str]:
        """Every letter that the level mentions, sorted. `.` and `[^a]` range over these."""
        letters = set("".join(rule.left + rule.right for rule in self.rules))
        letters.update(self.start if (p := self.start_pattern) is None else read_pattern(p).columns)
        letters.update(self.goal if (p := self.goal_pattern) is None else read_pattern(p).columns)
        return sorted(letters)

    def usable_rules(self) -> list[tuple[int, Rule]]:
        """The rules that `[0]` does not disable, with their numbers."""
        return [(number, rule) for number, rule in enumerate(self.rules) if rule.limit != 0]

    def numbers_of(self, rule: Rule) -> list[int]:
        """Where `rule` is listed, with any limit."""
        return [number for number, own in enumerate(self.rules) if own.makes_moves_of(rule)]

    def without_intentions(self) -> "Level":
        return replace(self, par=None, answer=None, must_use=())

    def with_doubt(self, doubt: LevelError) -> "Level":
        object.__setattr__(level := replace(self), "doubt", doubt)
        return level

    def features(self) -> set[str]:
        """Its `Feature`s, and the name of any field in use that none of them stands for."""
        has = {
            Feature.LIMITS: any(rule.limit is not None for rule in self.rules),
            Feature.TURNS: any(r.kind is not Kind.REWRITE and r.limit != 0 for r in self.rules),
            Feature.LEFTMOST: self.match is Match.FIRST,
            Feature.PATTERNS: self.has_patterns,
        }
        return {feature for feature in has if has[feature]} | {
            name
            for part in (self, *self.rules)
            for name, default in _other_fields(cast(type, type(part)))
            if getattr(part, name) != default
        }

    def same_puzzle(self, other: "Level") -> bool:
        """Whether both pose the same question, whatever their names and notes."""
        return (self.rules, self.ends, self.match) == (other.rules, other.ends, other.match)

    def require_strings(self, what: str) -> None:
        """Refuse patterns on behalf of `what`, such as "repair". Raises LevelError."""
        if self.has_patterns:
            raise LevelError(Cause("takes-no-patterns", what=what), name=self.name)

    def _fields(self) -> dict[str, object]:
        notes: dict[str, object] = {"name": self.name, "par": self.par, "answer": self.answer}
        notes |= {"must_use": self.must_use} if self.must_use else {}
        return {"rules": self.rules, **self.ends, "match": self.match, **notes}

    def __eq__(self, other: object) -> bool:
        return self._fields() == other._fields() if isinstance(other, Level) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._fields().values()))

    def __repr__(self) -> str:
        return f"Level({', '.join(f'{key}={value!r}' for key, value in self._fields().items())})"


_ENDS = "start", "start_pattern", "goal", "goal_pattern"
# Every technique heeds these fields, a feature stands for them, or no verdict depends on them.
_KNOWN_FIELDS = {
    Rule: ("kind", "left", "right", "limit"),
    Level: ("rules", *_ENDS, "match", "name", "par", "answer", "must_use", "doubt"),
}
_RULES = (
    "Rule objects, such as another level's. To write them in the notation, use "
    'chainproof.parse("rules: a->b, b->c\\nstart: a\\ngoal: c")'
)
_ANSWER = 'the strings of a chain, such as ("ab", "b"), or None'


@cache
def _other_fields(kind: type) -> list[tuple[str, object]]:
    """Nothing takes a level that uses one of these, so a new field cannot be ignored in silence."""
    known = _KNOWN_FIELDS[Rule if issubclass(kind, Rule) else Level]
    return [(each.name, each.default) for each in fields(kind) if each.name not in known]


def _tuple_of(kind: type, items: object, what: str, wanted: str) -> tuple[Any, ...]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise _wrong_type(what, wanted, items)
    whole = tuple(items)
    for item in whole:
        if not isinstance(item, kind):
            raise _wrong_type(what, wanted, item)
    return whole


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _wrong_type(what: str, wanted: str, found: object) -> TypeError:
    return TypeError(f"{what} cannot be {found!r:.60}: give {wanted}")
