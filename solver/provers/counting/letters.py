"""What a weighted count of letters says of a level.

A count weighs alike the letters that swaps connect, so only rewrites change it, each by a fixed
gain. If every gain is a multiple of a modulus, the remainder stays. And a chain must close the gap
between the nearest start and goal, which takes so many moves, or more than the limits allow.
`checker/end_weights.py` checks both.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import gcd, inf

from chainproof.encodings.ends import End, goals_of, starts_of
from chainproof.encodings.relaxation import relaxations
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.turns import swap_classes
from chainproof.solver.core.findings import Evidence, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings
from chainproof.solver.provers.automata.machines import Counters, explore
from chainproof.solver.provers.reasons import count_of, drift_cause, remainder_cause
from .remainders import kept_modulo

Weights = dict[str, int]  # A letter that is left out weighs nothing.
Gains = dict[int, int]  # What each rewrite adds to a count. One that is left out adds nothing.
Remainders = tuple[int, ...]

MOST_EDGES_TO_BUILD = 400_000
MOST_EDGES_TO_WEIGH = 2_000
_PRIMES = 2, 3, 5, 7, 11
_MOST_CLASSES_FOR_PRIMES = 64
_MOST_STEPS = 10_000  # Edges times remainders.
_LARGEST_MODULUS_OF_END_WEIGHTS = 1000


class Letters:
    """A level as counting sees it: letters that swaps connect are one, the first of them."""

    def __init__(self, level: Level) -> None:
        self.level, self.names = level, swap_classes(level)
        self.classes: dict[str, list[str]] = {}
        for letter, name in self.names.items():
            self.classes.setdefault(name, []).append(letter)
        self.starts, self.goals = starts_of(level), goals_of(level)
        self.rewrites = {
            number: (rule.left, rule.right)
            for number, rule in level.usable_rules()
            if rule.kind is Kind.REWRITE
        }
        if len(self.classes) < len(self.names):
            table = str.maketrans(self.names)
            self.starts, self.goals = (
                self.starts.renamed(self.names),
                self.goals.renamed(self.names),
            )
            for number, (left, right) in self.rewrites.items():
                self.rewrites[number] = left.translate(table), right.translate(table)
        self.edges = len(self.starts.edges) + len(self.goals.edges)

    @cached_property
    def changes(self) -> dict[str, Gains]:
        """For each letter, so that a count of few letters looks at few rules."""
        changes: dict[str, Gains] = {name: {} for name in self.classes}
        for number, (left, right) in self.rewrites.items():
            for name in set(left + right):
                if change := right.count(name) - left.count(name):
                    changes[name][number] = change
        return changes

    def gains(self, weights: Weights) -> Gains:
        if len(weights) == 1 and 1 in weights.values():
            return self.changes[next(iter(weights))]
        gains: Gains = {}
        for name, weight in weights.items():
            for number, change in self.changes[name].items():
                gains[number] = gains.get(number, 0) + weight * change
        return gains

    def columns(self) -> list[list[int]]:
        """For each rewrite, what it adds to each letter."""
        rows = self.changes.values()
        return [[row.get(number, 0) for row in rows] for number in self.rewrites]

    def spelt_out(self, weights: Weights) -> Weights:
        """The weights of the level's own letters."""
        return {x: weight for name, weight in weights.items() if weight for x in self.classes[name]}


class Count:
    """`way` is 1 if every goal weighs more than every start, -1 if less, and else 0."""

    def __init__(self, letters: Letters, weights: Weights) -> None:
        self.letters, self.weights = letters, weights
        self.way = self.start = self.goal = 0  # With a way, the weights that are nearest.
        for way in 1, -1:
            start = extreme(letters.starts, weights, way)
            goal = None if start is None else extreme(letters.goals, weights, -way)
            if start is not None and goal is not None and way * (goal - start) > 0:
                self.way, self.start, self.goal = way, start, goal
                break
        gains = letters.gains(weights)
        self.divisor = gcd(*gains.values())  # 0 if no rule changes the count.
        # The rules that close the gap, each with how much.
        self.helpers = {n: abs(gain) for n, gain in gains.items() if gain * self.way > 0}

    def drift(self, rate: int = 0) -> Unsolvable | LowerBound | None:
        """What follows if every move may close `rate` of the gap, and limited ones all they do."""
        level, room = self.letters.level, 0
        for number, gain in self.helpers.items():
            if gain > rate:
                if (limit := level.rules[number].limit) is None:
                    return None
                room += limit * (gain - rate)
        if (gap := abs(self.goal - self.start) - room) <= 0:
            return None
        weights = self.letters.spelt_out(self.weights)
        rising = {letter: self.way * weight for letter, weight in weights.items()}
        evidence = {"kind": "end-weights", "weights": rising, "rate": rate}
        if rate:
            return LowerBound(-(-gap // rate), evidence)
        quantity = count_of(weights, self.letters.names)
        cause = drift_cause(level, quantity, self.start, self.goal, self.helpers, room)
        return Unsolvable(cause, evidence)


def extreme(end: End, weights: Weights, way: int) -> int | None:
    """The most (`way` 1) or the least (-1) that a string weighs; None if there is no end to it."""
    if end.is_string:
        return _weight(end.tallies[0][1], weights)
    edges = [(state, way * _weight(tally, weights), to) for state, tally, to in end.tallies]
    best, lengths = dict.fromkeys(end.first, 0), dict.fromkeys(end.first, 0)
    changed = True
    while changed:  # Bellman and Ford.
        changed = False
        for state, weight, target in edges:
            if state in best and best[state] + weight > best.get(target, -inf):
                best[target], lengths[target] = best[state] + weight, lengths[state] + 1
                if lengths[target] >= end.states:  # The best path has a loop, which gains.
                    return None
                changed = True
    return way * max(best[state] for state in end.last)


def remainders_of(end: End, counts: Sequence[Weights], modulus: int) -> set[Remainders]:
    """What each string leaves of all these counts."""
    onward = defaultdict(list)
    for state, tally, target in end.tallies:
        onward[state].append(([_weight(tally, weights) for weights in counts], target))
    found = [(state, (0,) * len(counts)) for state in end.first]
    seen = set(found)
    for state, totals in found:
        for gains, target in onward[state]:
            if (node := (target, _added(totals, gains, modulus))) not in seen:
                seen.add(node)
                found.append(node)
    return {totals for state, totals in found if state in end.last}


def keep_apart(letters: Letters, counts: Sequence[Weights], modulus: int) -> Unsolvable | None:
    """The refutation, if no start has a goal's remainders of counts that no move changes."""
    level, goals = letters.level, letters.goals
    have, want = (remainders_of(end, counts, modulus) for end in (letters.starts, goals))
    if have & want:
        return None
    quantities = [count_of(letters.spelt_out(weights), letters.names) for weights in counts]
    if len(counts) > 1:
        alphabet = "".join(sorted(letters.names))
        gains = [[weights.get(letters.names[x], 0) for weights in counts] for x in alphabet]
        adder = explore(
            alphabet,
            (0,) * len(counts),
            lambda totals: [_added(totals, gain, modulus) for gain in gains],
            lambda totals: int(totals in have),
        )
        cause = Cause("joint-remainders", quantities=quantities, modulus=modulus)
        return Unsolvable(cause, adder.as_evidence(True, Counters(level)))
    (quantity,), (weights,) = quantities, counts
    starts, ends = ([rest for (rest,) in sorted(rests)] for rests in (have, want))
    if not level.has_patterns:
        ends = [_weight(goals.tallies[0][1], weights)]
    cause = remainder_cause(level, quantity, modulus, starts, ends)
    return Unsolvable(cause, _remainder_evidence(level, letters.spelt_out(weights), modulus))


def remainders_by_primes(letters: Letters) -> Findings:
    """Each goal may differ from the starts in another count, so all that stay are followed."""
    if len(letters.classes) > _MOST_CLASSES_FOR_PRIMES:
        return
    columns, size = letters.columns(), max(letters.edges, len(letters.names))
    for prime in _PRIMES:
        yield None
        basis = kept_modulo(prime, columns, len(letters.classes))
        kept = [dict(zip(letters.classes, row, strict=True)) for row in basis]
        while kept and prime ** len(kept) * size > _MOST_STEPS:
            kept.pop()
        if found := keep_apart(letters, kept, prime):
            for spare in list(kept):  # The fewer a reason names, the better.
                yield None
                others = [weights for weights in kept if weights is not spare]
                if plainer := keep_apart(letters, others, prime):
                    kept, found = others, plainer
            yield found
            return


def _remainder_evidence(level: Level, weights: Weights, modulus: int) -> Evidence:
    leaf = {"weights": weights, "modulus": modulus}
    if modulus <= _LARGEST_MODULUS_OF_END_WEIGHTS:
        return {"kind": "end-weights", **leaf}
    # Only strings get a larger one, and `weights` takes any, but is slower to check.
    cases = {start.string: leaf for start in next(relaxations(level)).starts}
    return {"kind": "weights", "merged": True, "pairs": False, "cases": cases}


def _weight(tally: Counter[str], weights: Mapping[str, int]) -> int:
    few, many = (tally, weights) if len(tally) < len(weights) else (weights, tally)
    total = 0
    for letter, number in few.items():
        total += number * many.get(letter, 0)
    return total


def _added(totals: Remainders, gains: list[int], modulus: int) -> Remainders:
    return tuple([(total + gain) % modulus for total, gain in zip(totals, gains, strict=True)])
