"""The SMT-LIB formula (QF_BV) for a chain of k moves. It shares nothing with the SAT encodings.

A string is one bit-vector for each letter, its *plane*: bit i is set if that letter stands at i.
A rewrite's position is a vector `at` with one bit set, so `at - 1` masks what stays in place, and
matching, writing and moving the tail are shifts by constants. The start's planes are disjoint and
fill bits 0 to n-1, and every move keeps them so.

Where an end is a pattern, its automaton runs over the planes: a vector for each state has bit i set
if the first i letters lead there.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate, chain, islice, repeat

from chainproof.puzzles.level import Kind, Level, Match, Move, Rule
from .ends import End, goals_of, starts_of

NAME = "bitvectors-v1"

Lines = Iterator[str]

_BYTES_PER_BIT = 700  # What Z3 needs for one bit of one term.


def longest_strings(level: Level, steps: int, widest: int | None = None) -> list[int]:
    """For each t, a length that no chain of at most `steps` moves exceeds after t moves.

    A chain gains no more in t moves than the t largest gains that the limits allow, and it can
    lose no more in the moves that are left than the largest losses. One that has ended stays on
    the goal, which meets both bounds. With `widest`, only starts up to that length count.
    """
    gains, losses = (_running_totals(level, steps, sign) for sign in (1, -1))
    start, goal = _longest_ends(level, steps, widest)
    return [
        min(start + gain, goal + loss) for gain, loss in zip(gains, reversed(losses), strict=True)
    ]


def likely_start(level: Level, steps: int) -> int | None:
    """A guess at how long a start need be, if it is far less than what is provably enough."""
    if level.start_pattern is None:
        return None
    touched = steps * max((len(rule.left) for _, rule in level.usable_rules()), default=0)
    guess = touched + starts_of(level).shortest + goals_of(level).shortest + 2
    start, goal = _longest_ends(level, steps, None)
    return guess if min(start, goal + touched) > 2 * guess else None


def _longest_ends(level: Level, steps: int, widest: int | None) -> tuple[int, int]:
    """If there is a chain of some length up to `steps`, there is one with ends no longer."""
    if not level.has_patterns:
        return len(level.start), len(level.goal)
    starts, goals = starts_of(level), goals_of(level)
    enough = _pumped_down(level, steps, starts, goals)
    start = min(length for length in (starts.longest, widest, enough) if length is not None)
    gain = steps * max([0, *(rule.growth for _, rule in level.usable_rules())])
    return start, start + gain if goals.longest is None else goals.longest


def _pumped_down(level: Level, steps: int, starts: End, goals: End) -> int:
    """A length of start that is enough, even if both patterns match ever longer strings.

    The moves consume some letters of the start, and leave at most steps + 1 stretches of it whole,
    if perhaps mirrored or renamed. Give each place in a stretch its state in the start's automaton,
    and that of the same place in the goal's. What lies between two places with the same pair can be
    cut out of every string of the chain, which then still leads from a start to a goal. With
    `match: first`, both places must also be followed by the same letters, one fewer than the
    longest left side, so that the cut makes no new occurrence of one.
    """
    left = max((len(rule.left) for _, rule in level.usable_rules()), default=0)
    context = max(0, left - 1) if level.match is Match.FIRST else 0
    states = starts.by_letter.states * goals.by_letter.states
    colours: int = states * max(1, len(level.letters())) ** context
    return steps * left + (steps + 1) * (colours - 1 + context)


def _running_totals(level: Level, steps: int, sign: int) -> list[int]:
    offers = sorted(
        (sign * rule.growth, steps if rule.limit is None else min(rule.limit, steps))
        for rule in level.rules
        if sign * rule.growth > 0
    )
    best_first = chain(*(repeat(change, uses) for change, uses in reversed(offers)), repeat(0))
    return list(accumulate(islice(best_first, steps), initial=0))


def memory_needed(level: Level, steps: int, widest: int | None = None) -> int:
    """About how many bytes a solver needs for the formula, found without building it."""
    rules = [rule for _, rule in level.usable_rules()]
    growths = {rule.growth for rule in rules} | {0}
    start, goal = _longest_ends(level, steps, widest)
    longest = min(start + steps * max(growths), goal - steps * min(growths))
    plain = [len(text) for end, text in level.ends.items() if end in ("start", "goal")]
    size = max([longest, *plain]) + max(growths) + 1
    letters = len(level.letters()) + 1
    terms = letters * (len(growths) + 4)
    for rule in rules:
        terms += 2 + len(rule.left) + len(rule.right)
        terms += letters * size.bit_length() if rule.kind is Kind.REVERSE else 0
    counters = sum(rule.limit for rule in rules if rule.limit and rule.limit < steps)
    edges = sum(end.states + len(end.edges) for *_, end in _patterns(level, steps))
    return ((steps + 1) * (terms * (size + 8) + counters) + edges * size) * _BYTES_PER_BIT


def formula(level: Level, steps: int, exactly: bool = False, widest: int | None = None) -> Lines:
    """Declarations and assertions that hold for some chain of at most (or `exactly`) `steps` moves.

    `useT_R` says that move T, from 1, uses rule R; if none does, the chain has ended. `widest`
    leaves out longer starts, so that no solution then proves nothing.
    """
    letters = level.letters()
    widths = [max(1, length) for length in longest_strings(level, steps, widest)]
    for time, width in enumerate(widths):
        for index in range(len(letters)):
            yield _declare(f"row{time}_{index}", width)
    for time, end in (0, "start"), (steps, "goal"):
        if (string := level.ends.get(end)) is None:
            continue
        if len(string) > widths[time]:
            yield "(assert false)"
            return
        for index, letter in enumerate(letters):
            bits = "".join("01"[x == letter] for x in reversed(string)).zfill(widths[time])
            yield f"(assert (= row{time}_{index} #b{bits}))"
    if level.start_pattern is not None:
        yield from _be_a_string(len(letters), widths[0])
    for end, time, strings in _patterns(level, steps):
        yield from _accept(end, strings, letters, time, widths[time])
    size = max(widths) + max([0, *(rule.growth for _, rule in level.usable_rules())]) + 1
    for time in range(1, steps + 1):
        yield from _VectorStep(level, time, widths, size).lines(exactly)
    yield from _keep_limits(level, steps)


def read_moves(level: Level, steps: int, model: Mapping[str, int]) -> list[Move]:
    """The chain in a model, which gives Booleans as 0 or 1."""
    return [
        Move(number, model[f"at{t}"].bit_length() - 1 if rule.kind is Kind.REWRITE else None)
        for t in range(1, steps + 1)
        for number, rule in level.usable_rules()
        if model.get(f"use{t}_{number}")
    ]


def read_start(level: Level, model: Mapping[str, int]) -> str:
    """The chain's first string. A plane that the model leaves out is empty."""
    if level.start_pattern is None:
        return level.start
    planes = {letter: model.get(f"row0_{index}", 0) for index, letter in enumerate(level.letters())}
    length = max((plane.bit_length() for plane in planes.values()), default=0)
    return "".join(x for at in range(length) for x, plane in planes.items() if plane >> at & 1)


def _patterns(level: Level, steps: int) -> Iterator[tuple[str, int, End]]:
    """Each end that is a pattern, with the time of its row."""
    if level.start_pattern is not None:
        yield "start", 0, starts_of(level)
    if level.goal_pattern is not None:
        yield "goal", steps, goals_of(level)


def _be_a_string(planes: int, width: int) -> Lines:
    """The first row's planes are disjoint, and leave no gap."""
    so_far = zero = f"(_ bv0 {width})"
    for index in range(planes):
        yield f"(assert (= (bvand {so_far} row0_{index}) {zero}))"
        yield f"(define-fun taken{index} () (_ BitVec {width}) (bvor {so_far} row0_{index}))"
        so_far = f"taken{index}"
    yield f"(assert (= (bvand (bvlshr {so_far} (_ bv1 {width})) (bvnot {so_far})) {zero}))"


def _accept(end: str, strings: End, letters: list[str], time: int, width: int) -> Lines:
    """Bit i + 1 of each state's vector is defined by the bits i, so there is just one solution."""
    zero, one = f"(_ bv0 {width + 1})", f"(_ bv1 {width + 1})"
    planes = {x: f"((_ zero_extend 1) row{time}_{index})" for index, x in enumerate(letters)}
    ways_in: list[list[str]] = [[] for _ in range(strings.states)]
    for state, row in enumerate(strings.onward):
        yield _declare(f"{end}{state}", width + 1)
        for letter, target in row:
            ways_in[target].append(f"(bvand {end}{state} {planes[letter]})")
    for state, ways in enumerate(ways_in):
        entered = f"(bvshl {_fold('bvor', ways, zero)} {one})"
        yield f"(assert (= {end}{state} (bvor {entered} {zero if state else one})))"
    accepting = _fold("bvor", [f"{end}{state}" for state in strings.last], zero)
    filled = _fold("bvor", list(planes.values()), zero)
    yield f"(assert (not (= (bvand {accepting} (bvnot {filled})) {zero})))"


class _VectorStep:
    """One move. It is computed in `size` bits, enough for any rule to grow any row."""

    def __init__(self, level: Level, time: int, widths: list[int], size: int) -> None:
        self.level, self.time, self.size = level, time, size
        self.widths = widths[time - 1 : time + 1]
        self.letters = level.letters()
        self.rules = {f"use{time}_{number}": rule for number, rule in level.usable_rules()}
        self.rewrites = {use: r for use, r in self.rules.items() if r.kind is Kind.REWRITE}
        self.old = {letter: f"old{time}_{index}" for index, letter in enumerate(self.letters)}
        self.at, self.below, self.tail, self.filled = (
            f"{name}{time}" for name in ("at", "below", "tail", "filled")
        )
        self.zero, self.one = f"(_ bv0 {size})", f"(_ bv1 {size})"

    def lines(self, exactly: bool) -> Lines:
        for index, name in enumerate(self.old.values()):
            yield self._define(name, self._row(0, index))
        yield self._define(self.filled, self._union(self.old.values()))
        yield from self._choose_rule(exactly)
        yield from self._choose_position()
        for use, rule in self.rewrites.items():
            yield from self._match(use, rule)
        if self.level.match is Match.ANY and self.time > 1:
            yield from self._keep_order()
        yield from self._measure_gap()
        for index, letter in enumerate(self.letters):
            yield f"(assert (= {self._row(1, index)} {self._result(letter)}))"

    def _choose_rule(self, exactly: bool) -> Lines:
        busy = "false"
        for use in self.rules:
            yield f"(declare-const {use} Bool)"
            yield f"(assert (not (and {busy} {use})))"
            yield f"(define-fun upto_{use} () Bool (or {busy} {use}))"
            busy = f"upto_{use}"
        yield f"(define-fun busy{self.time} () Bool {busy})"
        if exactly:
            yield f"(assert busy{self.time})"
        elif self.time > 1:
            yield f"(assert (=> busy{self.time} busy{self.time - 1}))"

    def _choose_position(self) -> Lines:
        """`below` is a run of ones from bit 0, within the string. Without a rewrite it is empty."""
        yield _declare(self.below, self.size)
        yield _declare(self.at, self.size)
        yield self._within(self._shift(self.below, -1), self.below)
        yield self._within(self.below, self.filled)
        up_to = f"(bvor {self._shift(self.below, 1)} {self.one})"
        yield f"(assert (= {self.at} (bvand {up_to} (bvnot {self.below}))))"
        yield f"(assert {_any([*self.rewrites, f'(= {self.below} {self.zero})'])})"
        tail = f"(bvnot {self.below})"
        for length, chosen in self._grouped(lambda rule: len(rule.left)).items():
            tail = f"(ite {chosen} {self._shift(f'(bvnot {self.below})', length)} {tail})"
        yield self._define(self.tail, tail)

    def _match(self, use: str, rule: Rule) -> Lines:
        planes = [self._shift(self.old[x], -offset) for offset, x in enumerate(rule.left)]
        found = f"found_{use}"
        yield self._define(found, _fold("bvand", planes, f"(bvnot {self.zero})"))
        yield self._within(self.at, found, given=use)
        if self.level.match is Match.FIRST:
            yield self._within(self.below, f"(bvnot {found})", given=use)

    def _keep_order(self) -> Lines:
        """A rewrite that lies wholly left of the previous one could have come first.

        Taking it first makes the sequence of positions smaller in dictionary order, so the least
        chain of each length has no such pair. An empty left side counts as one letter wide.
        """
        for length, chosen in self._grouped(lambda rule: max(1, len(rule.left))).items():
            clear = self._shift(f"below{self.time - 1}", 1 - length)
            yield self._within(clear, self.below, given=chosen)

    def _measure_gap(self) -> Lines:
        """A plane with its bits reversed must drop by `gap`, the number of unused bits."""
        if reversals := [use for use, rule in self.rules.items() if rule.kind is Kind.REVERSE]:
            yield _declare(f"gap{self.time}", self.size.bit_length())
            used = f"(bvlshr (bvnot {self.zero}) {self._gap()})"
            yield f"(assert (=> {_any(reversals)} (= {self.filled} {used})))"

    def _result(self, letter: str) -> str:
        old = self.old[letter]
        moved = tail = f"(bvand {old} {self.tail})"
        for growth, chosen in self._grouped(lambda rule: rule.growth).items():
            moved = f"(ite {chosen} {self._shift(tail, growth)} {moved})" if growth else moved
        writers: dict[int, list[str]] = {}
        for use, rule in self.rewrites.items():
            for offset in (offset for offset, x in enumerate(rule.right) if x == letter):
                writers.setdefault(offset, []).append(use)
        written = [
            f"(ite {_any(uses)} {self._shift(self.at, offset)} {self.zero})"
            for offset, uses in writers.items()
        ]
        result = self._union([f"(bvand {old} {self.below})", moved, *written])
        for use, rule in self.rules.items():
            if rule.kind is Kind.REVERSE:
                bits = [f"((_ extract {i} {i}) {old})" for i in range(self.size)]
                result = f"(ite {use} (bvlshr {_fold('concat', bits, '')} {self._gap()}) {result})"
            elif rule.kind is Kind.SWAP and letter in (rule.left, rule.right):
                partner = rule.right if letter == rule.left else rule.left
                result = f"(ite {use} {self.old[partner]} {result})"
        return result

    def _grouped(self, key: Callable[[Rule], int]) -> dict[int, str]:
        """For each value of `key`, the condition that a rewrite with that value is used."""
        groups: dict[int, list[str]] = {}
        for use, rule in self.rewrites.items():
            groups.setdefault(key(rule), []).append(use)
        return {value: _any(uses) for value, uses in groups.items()}

    def _row(self, side: int, index: int) -> str:
        padding = self.size - self.widths[side]
        return f"((_ zero_extend {padding}) row{self.time - 1 + side}_{index})"

    def _gap(self) -> str:
        return f"((_ zero_extend {self.size - self.size.bit_length()}) gap{self.time})"

    def _shift(self, vector: str, by: int) -> str:
        """Towards the end of the string if `by` is positive."""
        if abs(by) >= self.size:
            return self.zero
        operator = "bvshl" if by > 0 else "bvlshr"
        return f"({operator} {vector} (_ bv{abs(by)} {self.size}))" if by else vector

    def _union(self, vectors: Iterable[str]) -> str:
        return _fold("bvor", list(vectors), self.zero)

    def _within(self, part: str, whole: str, given: str = "") -> str:
        claim = f"(= (bvand {part} (bvnot {whole})) {self.zero})"
        return f"(assert (=> {given} {claim}))" if given else f"(assert {claim})"

    def _define(self, name: str, term: str) -> str:
        return f"(define-fun {name} () (_ BitVec {self.size}) {term})"


def _keep_limits(level: Level, steps: int) -> Lines:
    """A rule's remaining uses are a run of ones, which each use shortens."""
    for number, rule in level.usable_rules():
        if rule.limit is None or rule.limit >= steps:
            continue
        left = "#b" + "1" * rule.limit
        for time in range(1, steps + 1):
            use, name = f"use{time}_{number}", f"left{time}_{number}"
            yield f"(assert (=> {use} (= ((_ extract 0 0) {left}) #b1)))"
            yield _declare(name, rule.limit)
            yield f"(assert (= {name} (ite {use} (bvlshr {left} (_ bv1 {rule.limit})) {left})))"
            left = name


def _declare(name: str, width: int) -> str:
    return f"(declare-const {name} (_ BitVec {width}))"


def _any(conditions: list[str]) -> str:
    return _fold("or", conditions, "false")


def _fold(operator: str, terms: list[str], neutral: str) -> str:
    """A balanced tree of binary uses, which every solver's parser takes."""
    if len(terms) <= 1:
        return terms[0] if terms else neutral
    halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
    return f"({operator} {' '.join(_fold(operator, half, neutral) for half in halves)})"
