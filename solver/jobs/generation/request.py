"""What `generate` is asked for, and how seeded dice share that out among the levels."""

import hashlib
import operator
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from string import ascii_lowercase
from typing import Any, Self, TypeVar
from unicodedata import category, normalize

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Match
from chainproof.puzzles.notation import format_string

Choice = TypeVar("Choice")
Numbers = int | str | range | tuple[int, int]
MAX_COUNT = 1_000_000
ROTATIONS = 4


class Dice:
    """Built on `random()` alone: Python promises a stable sequence for no other method."""

    def __init__(self, *seed: object) -> None:
        # Hashed, so that neighbouring seeds are unrelated.
        digest = hashlib.sha256(repr(seed).encode()).digest()
        self._fraction = random.Random(int.from_bytes(digest)).random

    def between(self, least: int, most: int) -> int:
        return least + int(self._fraction() * (most - least + 1))

    def pick(self, items: Sequence[Choice]) -> Choice:
        return items[int(self._fraction() * len(items))]

    def word(self, letters: str, length: int) -> str:
        return "".join([self.pick(letters) for _ in range(length)])

    def shuffled(self, items: Iterable[Choice]) -> list[Choice]:
        deck = list(items)
        for last in range(len(deck) - 1, 0, -1):
            other = self.between(0, last)
            deck[last], deck[other] = deck[other], deck[last]
        return deck


class Family(StrEnum):
    BLOCKLL = "blockll"
    CORRIDOR = "corridor"
    CHAINING = "chaining"
    SED = "sed"


_MAX_STEPS = {Family.BLOCKLL: 60, Family.CORRIDOR: 250, Family.CHAINING: 500, Family.SED: 40}
_MAX_RULES = {Family.BLOCKLL: 30, Family.CHAINING: 2000, Family.SED: 30}
_NOT_OFFERED = {
    Family.BLOCKLL: (),
    Family.CHAINING: ("limits", "reversal", "swaps"),
    Family.SED: ("limits", "reversal", "swaps"),
    Family.CORRIDOR: ("letters", "rules", "distractors", "limits", "reversal", "swaps", "match"),
}
_LETTER_KINDS = ("Ll", "Lu", "Lo", "Nd", "So")  # With digits, and signs like coloured squares.
_MAX_SIZE = 1000
_BLOCKLL_RULES = 5
_BLOCKLL_SHARES = {"limits": 0.5, "reversal": 0.25, "swaps": 0.25}


@dataclass(frozen=True, slots=True)
class Span:
    """Whole numbers from `least` to `most`, both included."""

    least: int
    most: int

    @classmethod
    def of(cls, numbers: Numbers | Self) -> Self:
        """From 5, "5..30", range(5, 31) or (5, 30). Raises LevelError unless it rises."""
        ends: Sequence[int] = ()
        if isinstance(numbers, Span):
            ends = numbers.least, numbers.most
        elif isinstance(numbers, str):
            if found := re.fullmatch(r"(\d{1,9})(?:\.\.(\d{1,9}))?", numbers.strip()):
                ends = int(found[1]), int(found[2] or found[1])
        elif isinstance(numbers, range):
            ends = (numbers.start, numbers.stop - 1) if numbers.step == 1 else ()
        else:
            ends = numbers if isinstance(numbers, tuple | list) else (numbers, numbers)
        _require(len(ends) == 2 and ends[0] <= ends[1], "bad-range", text=repr(numbers))
        return cls(*map(operator.index, ends))

    def spread(self, count: int) -> list[int]:
        """`count` values in rising order, as evenly apart and as equally often as can be."""
        size = self.most - self.least + 1
        if count >= size or count == 1:
            return [self.least + (2 * i + 1) * size // (2 * count) for i in range(count)]
        gaps = count - 1
        return [self.least + (2 * i * (size - 1) + gaps) // (2 * gaps) for i in range(count)]


@dataclass(frozen=True, slots=True)
class Wishes:
    """What makes a level worth playing. designed.py makes the levels of a request that has any."""

    unique: bool  # Up to reordering, as `lint` means it.
    needed: bool
    choices: float
    goal_length: Span | None
    max_length: int | None

    @classmethod
    def of(
        cls,
        require: str | Iterable[str],
        choices: float | None,
        goal_length: Span | None,
        max_length: int | None,
    ) -> Self | None:
        """None if these options are all left out. Raises LevelError."""
        from chainproof.solver.jobs.design.remarks import Topic, required

        if not require and (choices, goal_length, max_length) == (None, None, None):
            return None
        topics, goals = required(require), goal_length or Span(0, 0)
        for option, size in (
            ("choices", choices or 0),
            ("goal-length", goals.least),
            ("goal-length", goals.most),
            ("max-length", max_length or 0),
        ):
            _require(0 <= size <= _MAX_SIZE, "bad-size", option=option, limit=_MAX_SIZE)
        needs = Topic.NOT_UNIQUE in topics, Topic.OPTIONAL in topics
        return cls(*needs, float(choices or 0), goal_length, max_length)


@dataclass(frozen=True, slots=True)
class Request:
    """The options of `generate`. None means the family's default."""

    steps: Span
    count: int
    seed: int
    family: Family = Family.BLOCKLL
    letters: str | None = None
    rules: Span | None = None
    distractors: int | None = None
    limits: float | None = None
    reversal: float | None = None
    swaps: float | None = None
    unique: bool = False
    unsolvable: float = 0.0
    wishes: Wishes | None = field(default=None, repr=False)
    match: Match | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        # A request's text seeds its levels, so 1 and 1.0 must read the same.
        kinds = dict.fromkeys(("count", "seed", "distractors"), operator.index) | {"unique": bool}
        shares = dict.fromkeys(("limits", "reversal", "swaps", "unsolvable"), float)
        for name, kind in (*kinds.items(), *shares.items(), ("family", Family), ("match", Match)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, kind(value))
        if (self.distractors or 0) < 0:
            raise ValueError("distractors must be 0 or more")

    @classmethod
    def of(
        cls,
        steps: Numbers | Span,
        count: int = 1,
        seed: int = 0,
        rules: Numbers | Span | None = None,
        require: str | Iterable[str] | None = None,
        choices: float | None = None,
        goal_length: Numbers | Span | None = None,
        max_length: int | None = None,
        **others: Any,
    ) -> Self:
        """From the options as the command and the function name them. Raises LevelError."""
        sizes, goals = (None if span is None else Span.of(span) for span in (rules, goal_length))
        wishes = Wishes.of(require or (), choices, goals, max_length)
        return cls(Span.of(steps), count, seed, rules=sizes, wishes=wishes, **others)

    @property
    def is_leftmost(self) -> bool:
        return self.match is Match.FIRST or self.family is Family.SED

    def __str__(self) -> str:
        """What seeds its levels. An option outside the `repr` counts only where it is used."""
        used = self.wishes, self.is_leftmost and "first", self.unsolvable and "twins"
        return repr(self) + "".join(map(repr, filter(None, used)))


@dataclass(frozen=True, slots=True)
class Recipe:
    """What one level must be like."""

    family: Family
    steps: int
    rules: int = 0
    letters: str = ""
    distractors: int | None = None
    limits: bool = False
    reversal: bool = False
    swaps: bool = False
    unique: bool = False
    unsolvable: bool = False
    rotation: int = 0
    plain: bool = False  # A corridor with no spare cell.
    wishes: Wishes | None = None
    match: Match = Match.ANY


def plan(request: Request, dice: Dice) -> list[Recipe]:
    """A recipe for each level, in the set's order. Raises LevelError for a senseless request."""
    _check(request)
    if request.family is Family.CORRIDOR:
        return list(_corridors(request))
    unsolvable = _portion(request.unsolvable, request.count)
    match = Match.FIRST if request.is_leftmost else Match.ANY
    recipes = [
        replace(recipe, unsolvable=no_chain, match=match)
        for no_chain, count in ((False, request.count - unsolvable), (True, unsolvable))
        for recipe in _sized(request, count, dice)
    ]
    if request.family is Family.BLOCKLL:
        limits, reversal, swaps = (_deal(request, option, dice) for option in _BLOCKLL_SHARES)
        recipes = [
            replace(
                recipe,
                limits=limits[i],
                reversal=reversal[i],
                swaps=swaps[i],
                wishes=request.wishes,
            )
            for i, recipe in enumerate(recipes)
        ]
    for recipe in recipes:
        _check_recipe(recipe)
    return dice.shuffled(recipes)


def _portion(share: float, count: int) -> int:
    return int(share * count + 0.5)


def _deal(request: Request, option: str, dice: Dice) -> list[bool]:
    """Which levels get a feature, so that exactly its share of them do."""
    share = getattr(request, option)
    if share is None:
        # A default must not make a request impossible.
        cramped = _rule_span(request).least - (request.distractors or 0) < 4
        cramped |= _needs_every_rule(request) and request.steps.least < 4
        share = 0 if cramped and option != "limits" else _BLOCKLL_SHARES[option]
    chosen = _portion(share, request.count)
    return dice.shuffled(index < chosen for index in range(request.count))


def _needs_every_rule(asked: Request | Recipe) -> bool:
    return asked.wishes is not None and asked.wishes.needed


def _rule_span(request: Request) -> Span:
    if request.family is Family.CHAINING:
        usual = 2 * request.steps.most
    elif request.distractors is None:
        usual = _BLOCKLL_RULES
    else:
        usual = min(_BLOCKLL_RULES - 1, request.steps.least) + request.distractors
    return request.rules or Span(usual, usual)


def _sized(request: Request, count: int, dice: Dice) -> Iterator[Recipe]:
    """Depths and rule counts, each spread evenly, and neither telling of the other."""
    blockll = request.family is not Family.CHAINING
    # Many rules over few letters connect everything within a few moves.
    usual = ascii_lowercase[: 3 + _rule_span(request).most // 8] if blockll else ascii_lowercase
    letters = request.letters or usual
    rule_counts = dice.shuffled(_rule_span(request).spread(count))
    for steps, rules in zip(request.steps.spread(count), rule_counts, strict=True):
        if not blockll and request.distractors is not None:
            rules = steps + request.distractors
        if _needs_every_rule(request) and not request.rules:
            rules = min(rules, steps)
        yield Recipe(
            request.family, steps, rules, letters, request.distractors, unique=request.unique
        )


def _corridors(request: Request) -> Iterator[Recipe]:
    """Each depth in all four rotations. Only its first four boards can be the plain one."""
    depths = request.steps.spread(-(-request.count // ROTATIONS))
    made: Counter[int] = Counter()
    for index in range(request.count):
        steps = depths[index // ROTATIONS]
        plain = made[steps] < ROTATIONS
        yield Recipe(Family.CORRIDOR, steps, rotation=index % ROTATIONS, plain=plain)
        made[steps] += 1


def _require(condition: object, code: str, **values: object) -> None:
    if not condition:
        raise LevelError(Cause(code, **values))


def _check(request: Request) -> None:
    family, letters = request.family, request.letters
    for option in _NOT_OFFERED[family]:
        _require(
            getattr(request, option) is None, "option-not-offered", family=family, option=option
        )
    _require(family is not Family.SED or request.match is not Match.ANY, "sed-is-leftmost")
    _require(1 <= request.count <= MAX_COUNT, "bad-count", limit=MAX_COUNT)
    steps, most = request.steps, _MAX_STEPS[family]
    _require(1 <= steps.least <= steps.most <= most, "bad-steps", limit=most, family=family)
    for option in ("limits", "reversal", "swaps", "unsolvable"):
        _require(0 <= (getattr(request, option) or 0) <= 1, "bad-share", option=option)
    _require(family is not Family.CORRIDOR or not request.unsolvable, "unsolvable-corridor")
    _require(
        family is not Family.CHAINING or None in (request.rules, request.distractors),
        "rules-and-distractors",
    )
    if wishes := request.wishes:
        _require(family is Family.BLOCKLL, "wishes-not-offered", family=family)
        _require(not (wishes.needed and request.distractors), "unmet-by", option="distractors")
        is_linted = wishes.needed or wishes.unique
        _require(not (is_linted and request.unsolvable), "unmet-by", option="unsolvable")
    if letters is not None:
        _require(
            len(set(letters)) == len(letters) >= 2 and all(map(_stands_alone, letters)),
            "bad-letters",
        )


def _stands_alone(letter: str) -> bool:
    """Whether the notation writes it without quotes, and it never merges with a neighbour."""
    merges = "\u1100" <= letter <= "\u11ff"  # Hangul jamo.
    stable = normalize("NFKC", letter) == letter and not merges
    return stable and category(letter) in _LETTER_KINDS and format_string(letter) == letter


def _check_recipe(recipe: Recipe) -> None:
    steps, rules, most = recipe.steps, recipe.rules, _MAX_RULES[recipe.family]
    _require(1 <= rules <= most, "bad-rule-count", family=recipe.family, limit=most)
    if recipe.family is Family.CHAINING:
        _require(rules >= steps, "too-few-rules", steps=steps)
        return
    working = rules - (recipe.distractors or 0)
    _require(working > recipe.reversal + recipe.swaps, "no-rewrite-left", rules=rules)
    are_used = recipe.distractors is not None or _needs_every_rule(recipe)
    _require(not are_used or working <= steps, "too-few-steps", steps=steps, rules=working)
