"""Regular patterns, which stand for a set of starts or of goals.

A pattern is read into its position automaton (Glushkov), which is made deterministic at once. So
a pattern that is too large is refused as it is read, and matching is one look-up for each letter.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from graphlib import TopologicalSorter
from operator import or_
from typing import Any

from .causes import Cause
from .errors import LevelError

MAX_TEXT = 10_000
MAX_DEPTH = 50
MAX_POSITIONS = 2_000  # Letters, dots and classes, once every count is written out.
MAX_STATES = 5_000
MAX_TRANSITIONS = 250_000

_SIGNS = frozenset("\\.[](){}|*+?^$")
_REPEAT = re.compile(r"[*+?]|\{([0-9]{1,99})(?:(,)([0-9]{0,99}))?\}")
_SHORTHANDS: dict[str, tuple[int, int | None]] = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_WORD = 2**64 - 1


@dataclass(frozen=True, slots=True, eq=False)
class Pattern:
    """A pattern's deterministic automaton. It starts in state 0, and need not be minimal."""

    columns: dict[str, int]  # For each letter that the text names. All others have column 0.
    next: list[list[int]]
    accepting: list[bool]
    dead: int | None  # The state in which no position is left, if it has one.

    def matches(self, string: str) -> bool:
        """Here `.` and `[^a]` match any letter: `Level.is_goal` keeps them to the level's."""
        state, rows, column = 0, self.next, self.columns.get
        for letter in string:
            state = rows[state][column(letter, 0)]
        return self.accepting[state]


class FiniteSet:
    """The strings of `letters` that a pattern matches. Raises CycleError if they have no end."""

    def __init__(self, pattern: Pattern, letters: Sequence[str]) -> None:
        self._pattern = pattern
        columns = [(letter, pattern.columns.get(letter, 0)) for letter in letters]
        steps = [[(letter, row[column]) for letter, column in columns] for row in pattern.next]
        earlier: list[set[int]] = [set() for _ in steps]
        for state in (reached := _closure({0}, [{to for _, to in row} for row in steps])):
            for _, to in steps[state]:
                earlier[to].add(state)
        live = _closure({state for state in reached if pattern.accepting[state]}, earlier)
        self._steps = {state: [step for step in steps[state] if step[1] in live] for state in live}
        onward = {state: [to for _, to in row] for state, row in self._steps.items()}
        counts, lengths = {0: 0}, {0: 0}
        for state in TopologicalSorter(onward).static_order():
            counts[state] = pattern.accepting[state] + sum(counts[to] for to in onward[state])
            lengths[state] = max((lengths[to] + 1 for to in onward[state]), default=0)
        self.count, self.longest = counts[0], lengths[0]

    def __contains__(self, string: str) -> bool:
        return self._pattern.matches(string)

    def __iter__(self) -> Iterator[str]:
        pending = [("", 0)] if self.count else []
        while pending:
            string, state = pending.pop()
            if self._pattern.accepting[state]:
                yield string
            pending += [(string + letter, to) for letter, to in reversed(self._steps[state])]


def _closure(states: set[int], neighbours: list[set[int]]) -> set[int]:
    pending = list(states)
    while pending:
        pending += (new := neighbours[pending.pop()] - states)
        states |= new
    return states


def escaped(string: str) -> str:
    """The pattern that matches just this string."""
    return "".join("\\" * (letter in _SIGNS or letter == "-") + letter for letter in string)


def pattern_for(strings: Iterable[str]) -> str:
    """A pattern that matches just these, of which there must be some. It may be too large."""
    rests = defaultdict(list)
    for string in strings:
        rests[string[:1]].append(string[1:])
    branches = [""] * bool(rests.pop("", None))
    leads: dict[str, str] = defaultdict(str)  # The letters after which the same may follow.
    for letter in sorted(rests):
        leads[pattern_for(rests[letter])] += escaped(letter)
    branches += [f"[{letters}]{rest}" for rest, letters in leads.items()]
    return branches[0] if len(branches) == 1 else f"({'|'.join(branches)})"


@lru_cache(maxsize=64)
def read_pattern(text: str) -> Pattern:
    """Raises LevelError. Its cause has a `column`, from 1, if one sign is at fault."""
    if len(text) > MAX_TEXT:
        raise _too_large("characters", MAX_TEXT)
    parser, positions = _Parser(text), _Positions()
    tree = parser.whole()
    if _size(tree) > MAX_POSITIONS:
        raise _too_large("letters", MAX_POSITIONS)
    whole = positions.join(_BEGINNING, positions.build(tree))
    return positions.determinize(sorted(parser.named), whole.last)


def pattern_hint(goal: str, available: set[str]) -> Cause | None:
    """A hint, if a plain goal reads as a pattern, and only its signs are not `available`."""
    if not (signs := sorted(_SIGNS.intersection(goal) - available)):
        return None
    if not (pattern := _if_pattern(goal)) or not available.issuperset(pattern.columns):
        return None
    return Cause("try-goal-pattern", signs=[f'"{sign}"' for sign in signs], many=len(signs) > 1)


@contextmanager
def suggesting_pattern(end: str, text: str) -> Iterator[None]:
    """Adds a hint to the error of a plain `end` that the notation refuses, but is a pattern."""
    try:
        yield
    except LevelError as error:
        if '"' in text or _SIGNS.isdisjoint(text) or not _if_pattern(text):
            raise
        hint = Cause("reads-as-pattern", end=end)
        cause = Cause(error.cause.code, **error.cause.values, hint=hint)
        raise LevelError(cause, error.place, error.name) from None


def _if_pattern(text: str) -> Pattern | None:
    try:
        return read_pattern(text)
    except LevelError:
        return None


def _too_large(what: str, limit: int) -> LevelError:
    return LevelError(Cause("pattern-too-large", what=what, limit=limit))


@dataclass(frozen=True, slots=True)
class _OneOf:
    letters: frozenset[str]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class _Choice:
    sequences: list[list["_Tree"]]


@dataclass(frozen=True, slots=True)
class _Repeat:
    body: "_Tree"
    least: int
    most: int | None

    @property
    def copies(self) -> int:
        return max(1, self.least) if self.most is None else self.most


_Tree = _OneOf | _Choice | _Repeat


def _size(tree: _Tree) -> int:
    if isinstance(tree, _Repeat):
        return tree.copies * _size(tree.body) or 1
    if isinstance(tree, _Choice):  # An empty branch counts too, as building it takes time.
        return sum(sum(map(_size, sequence)) or 1 for sequence in tree.sequences)
    return 1


class _Parser:
    """Whatever it accepts means the same to Python's `re`."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.named: set[str] = set()

    def whole(self) -> _Tree:
        tree = self._choice(0)
        if self._next:
            raise self._fault("pattern-stray-sign", self.at, sign=")")
        return tree

    @property
    def _next(self) -> str:
        return self.text[self.at : self.at + 1]

    def _take(self, signs: str) -> bool:
        found = self.text.startswith(signs, self.at)
        self.at += found * len(signs)
        return found

    def _fault(self, code: str, at: int, **values: Any) -> LevelError:
        return LevelError(Cause(code, column=at + 1, **values))

    def _choice(self, depth: int) -> _Tree:
        if depth > MAX_DEPTH:
            raise _too_large("depth", MAX_DEPTH)
        sequences: list[list[_Tree]] = [[]]
        while self._next not in ("", ")"):
            if self._take("|"):
                sequences.append([])
            else:
                sequences[-1].append(self._repeated(self._atom(depth)))
        return _Choice(sequences)

    def _atom(self, depth: int) -> _Tree:
        at, sign = self.at, self._next
        if self._take("(?:") or self._take("("):
            if self._next == "?":
                raise self._fault("pattern-unsupported", at, text=self.text[at : self.at + 2])
            tree = self._choice(depth + 1)
            if not self._take(")"):
                raise self._fault("pattern-unclosed", at, sign="(", closing=")")
            return tree
        if self._take("["):
            return self._class(at)
        if self._take("."):
            return _OneOf(frozenset(), negated=True)
        if sign in "^$":
            raise self._fault("pattern-anchor", at, sign=sign)
        if found := _REPEAT.match(self.text, at):
            raise self._fault("pattern-nothing-to-repeat", at, text=found[0], sign=sign)
        if sign == "{":
            raise self._fault("pattern-bad-count", at)
        if sign in "]}":
            raise self._fault("pattern-stray-sign", at, sign=sign)
        return _OneOf(frozenset(self._letter()))

    def _class(self, opening: int) -> _Tree:
        negated, letters = self._take("^"), set[str]()
        while not (letters and self._take("]")):
            at, sign = self.at, self._next
            if not sign:
                raise self._fault("pattern-unclosed", opening, sign="[", closing="]")
            if sign in "[]":
                raise self._fault("pattern-stray-sign", at, sign=sign)
            if sign == "-" and letters and self.text[at + 1 : at + 2] not in ("]", ""):
                raise self._fault("pattern-range", at, text=self.text[at - 1 : at + 2])
            letters.add(self._letter())
        return _OneOf(frozenset(letters), negated)

    def _letter(self) -> str:
        at = self.at
        if self._take("\\"):
            if not self._next:
                raise self._fault("pattern-stray-sign", at, sign="\\")
            if self._next.isalnum():
                raise self._fault("pattern-unsupported", at, text="\\" + self._next)
        self.named.add(letter := self._next)
        self.at += 1
        return letter

    def _repeated(self, body: _Tree) -> _Tree:
        if not (found := _REPEAT.match(self.text, self.at)):
            return body
        if again := _REPEAT.match(self.text, found.end()):
            raise self._fault("pattern-repeated-twice", self.at, text=found[0] + again[0])
        self.at = found.end()
        if found[0] in _SHORTHANDS:
            return _Repeat(body, *_SHORTHANDS[found[0]])
        least = int(found[1])
        most = least if not found[2] else int(found[3]) if found[3] else None
        if most is not None and most < least:
            raise self._fault("pattern-bad-count", found.start())
        return _Repeat(body, least, most)


@dataclass(frozen=True, slots=True)
class _Part:
    """The positions at which a match of some part may begin and end, as bit sets."""

    first: int
    last: int
    may_be_empty: bool


_EMPTY = _Part(0, 0, True)
_BEGINNING = _Part(1, 1, False)  # Position 0 stands before the string.


class _Positions:
    """Each letter, dot or class of the written-out pattern, and which may follow it."""

    def __init__(self) -> None:
        self.follow = [0]
        self.places: dict[_OneOf, int] = {}

    def build(self, tree: _Tree) -> _Part:
        if isinstance(tree, _OneOf):
            bit = 1 << len(self.follow)
            self.follow.append(0)
            self.places[tree] = self.places.get(tree, 0) | bit
            return _Part(bit, bit, False)
        if isinstance(tree, _Choice):
            parts = [reduce(self.join, map(self.build, row), _EMPTY) for row in tree.sequences]
            first, last = sum(part.first for part in parts), sum(part.last for part in parts)
            return _Part(first, last, any(part.may_be_empty for part in parts))
        rest = _EMPTY  # From the right, so that x{1,3} is x(x(x)?)?, which has the fewest subsets.
        for copy in reversed(range(tree.copies)):
            part = self.build(tree.body)
            if tree.most is None and copy == tree.copies - 1:
                self.join(part, part)
            rest = self.join(part, rest)
            rest = _Part(rest.first, rest.last, rest.may_be_empty or copy >= tree.least)
        return rest

    def join(self, left: _Part, right: _Part) -> _Part:
        for position in _members(left.last if right.first else 0):
            self.follow[position] |= right.first
        return _Part(
            left.first | (right.first if left.may_be_empty else 0),
            right.last | (left.last if right.may_be_empty else 0),
            left.may_be_empty and right.may_be_empty,
        )

    def determinize(self, named: list[str], last: int) -> Pattern:
        others = sum(bits for atom, bits in self.places.items() if atom.negated)
        fits = dict.fromkeys(named, others)  # The positions that each letter may stand at.
        for atom, bits in self.places.items():
            for letter in atom.letters:
                fits[letter] ^= bits
        kinds = {others: 0}
        columns = {letter: kinds.setdefault(bits, len(kinds)) for letter, bits in fits.items()}

        @cache  # A word at a time, as large subsets mostly share their words.
        def after(offset: int, word: int) -> int:
            return reduce(or_, (self.follow[offset + bit] for bit in _members(word)), 0)

        subsets, numbers, rows = [1], {1: 0}, []
        for subset in subsets:
            offsets = range(0, subset.bit_length(), 64)
            ahead = reduce(or_, (after(at, subset >> at & _WORD) for at in offsets), 0)
            row = []
            for bits in kinds:
                row.append(numbers.setdefault(ahead & bits, len(subsets)))
                if row[-1] == len(subsets):
                    subsets.append(ahead & bits)
            rows.append(row)
            if len(subsets) > MAX_STATES:
                raise _too_large("states", MAX_STATES)
            if len(subsets) * len(kinds) > MAX_TRANSITIONS:
                raise _too_large("transitions", MAX_TRANSITIONS)
        accepting = [bool(subset & last) for subset in subsets]
        return Pattern(columns, rows, accepting, dead=numbers.get(0))


def _members(bits: int) -> Iterator[int]:
    while bits:
        bits ^= 1 << (place := bits.bit_length() - 1)
        yield place
