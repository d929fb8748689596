"""The simplest reasons for a level with patterns: a letter that never appears, or a count.

A count weighs alike the letters that swaps connect, so only rewrites change it, each by a fixed
gain. `checker/end_weights.py` says what follows. Plain counts are simply tried; any other weights
come from a linear program, in which each state of an end's automaton has a potential that bounds
the weight of whatever it goes on to accept. Those that keep a remainder come from elimination.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import gcd, inf, lcm

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.notation import format_string
from chainproof.puzzles.turns import swap_classes
from chainproof.solver.core.findings import LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .automata.machines import Counters, Machine, TooLarge, explore, matching
from .reasons import limits_of, strings

Weights = dict[str, int]
Edge = tuple[int, str, int]
Remainders = tuple[int, ...]

_MOST_EDGES = 2_000
_LETTERS_PER_EDGE = 10  # Of a plain end, for as much work.
_MOST_LETTERS = 20_000
_MOST_CLASSES_TO_COMBINE = 4
_LARGEST_MODULUS = 12
_PRIMES = 2, 3, 5, 7, 11
_MOST_LETTERS_FOR_REMAINDERS = 64
_MOST_STEPS = 10_000  # Edges times remainders.
_HIGHEST_LIMIT = 2**64
_Z3_EFFORT = 2_000_000


class _End:
    """The paths through the automaton of one end that lead to a match. A string is one edge."""

    def __init__(self, letters: str, string: str, pattern: str | None) -> None:
        if pattern is None:
            self.size, self.accepting, self.edges = 2, {1}, [(0, string, 1)]
            return
        machine = matching(letters, pattern)
        edges = [
            (state, letter, target)
            for state, row in enumerate(machine.next)
            for letter, target in zip(letters, row, strict=True)
        ]
        reached = _reached({0}, edges)
        self.size, self.accepting = len(machine.next), {q for q in reached if machine.labels[q]}
        live = reached & _reached(self.accepting, [edge[::-1] for edge in edges])
        self.edges = [edge for edge in edges if edge[0] in live and edge[2] in live]

    def letters(self) -> set[str]:
        return {letter for _, word, _ in self.edges for letter in set(word)}

    def can_be_spelt(self, letters: set[str]) -> bool:
        edges = [edge for edge in self.edges if letters.issuperset(edge[1])]
        return bool(_reached({0}, edges) & self.accepting)

    def heaviest(self, weights: Weights) -> int | None:
        """None if its strings weigh ever more."""
        edges = [(state, _weight(word, weights), target) for state, word, target in self.edges]
        best = {0: 0}
        lengths = {0: 0}  # A best path that passes more states than there are has a gaining loop.
        changed = True
        while changed:
            changed = False
            for state, weight, target in edges:
                if state in best and best[state] + weight > best.get(target, -inf):
                    best[target], lengths[target] = best[state] + weight, lengths[state] + 1
                    if lengths[target] >= self.size:
                        return None
                    changed = True
        return max(best[state] for state in self.accepting)

    def remainders(self, counts: list[Weights], modulus: int) -> set[Remainders]:
        """What each of its strings leaves of all these counts."""
        onward = defaultdict(list)
        for state, word, target in self.edges:
            onward[state].append(([_weight(word, weights) for weights in counts], target))
        found = [(0, (0,) * len(counts))]
        seen = set(found)
        for state, totals in found:
            for gains, target in onward[state]:
                if (node := (target, _added(totals, gains, modulus))) not in seen:
                    seen.add(node)
                    found.append(node)
        return {totals for state, totals in found if state in self.accepting}


def _reached(seeds: set[int], edges: list[Edge]) -> set[int]:
    onward = defaultdict(list)
    for state, _, target in edges:
        onward[state].append(target)
    found, pending = set(seeds), list(seeds)
    for state in pending:
        pending += (fresh := set(onward[state]) - found)
        found |= fresh
    return found


def _weight(string: str, weights: Weights) -> int:
    return sum(map(weights.__getitem__, string))


def _added(totals: Remainders, gains: list[int], modulus: int) -> Remainders:
    return tuple([(total + gain) % modulus for total, gain in zip(totals, gains, strict=True)])


class _Counts:
    """Raises TooLarge."""

    def __init__(self, level: Level) -> None:
        self.level, self.names = level, swap_classes(level)
        self.rewrites = [(n, r) for n, r in level.usable_rules() if r.kind is Kind.REWRITE]
        if sum(1 + len(rule.left + rule.right) for _, rule in self.rewrites) > _MOST_LETTERS:
            raise TooLarge
        self.letters = "".join(level.letters())
        self.starts = _End(self.letters, level.start, level.start_pattern)
        self.goals = _End(self.letters, level.goal, level.goal_pattern)
        self.edges = len(self.starts.edges) + len(self.goals.edges)

    @property
    def can_be_weighed(self) -> bool:
        return bool(self.starts.accepting and self.goals.accepting) and self.edges <= _MOST_EDGES

    def gains(self, weights: Weights) -> dict[int, int]:
        return {n: _weight(r.right, weights) - _weight(r.left, weights) for n, r in self.rewrites}

    def drift(self, weights: Weights, rate: int = 0) -> Unsolvable | LowerBound | None:
        """What follows if every move may gain `rate`, and the limited ones whatever they do."""
        excess = {n: gain - rate for n, gain in self.gains(weights).items() if gain > rate}
        limits = [self.level.rules[number].limit for number in excess]
        if None in limits:
            return None
        room = sum((limit or 0) * gain for limit, gain in zip(limits, excess.values(), strict=True))
        opposite = {letter: -weight for letter, weight in weights.items()}
        most, least = self.starts.heaviest(weights), self.goals.heaviest(opposite)
        if most is None or least is None or (gap := -least - most - room) <= 0:
            return None
        evidence = {"kind": "end-weights", "weights": weights, "rate": rate}
        if rate:
            return LowerBound(-(-gap // rate), evidence)
        sign, way = (1, "raise") if max(weights.values()) > 0 else (-1, "lower")
        quantity = _quantity(weights if sign > 0 else opposite)
        values = {"quantity": quantity, "way": way, "start": sign * most, "goal": -sign * least}
        if excess:
            priced = limits_of(self.level, excess)
            cause = Cause("out-of-reach-for-all", **values, room=room, limits=priced)
            return Unsolvable(cause, evidence)
        return Unsolvable(Cause("one-way-for-all", **values), evidence)

    def remainder(self, weights: Weights) -> Unsolvable | None:
        divisor = gcd(*self.gains(weights).values())
        for modulus in (m for m in range(2, _LARGEST_MODULUS + 1) if divisor % m == 0):
            have, want = (
                [str(rest) for (rest,) in sorted(end.remainders([weights], modulus))]
                for end in (self.starts, self.goals)
            )
            if set(have).isdisjoint(want):
                values = {"quantity": _quantity(weights), "starts": have, "goals": want}
                evidence = {"kind": "end-weights", "weights": weights, "modulus": modulus}
                return Unsolvable(Cause("remainders-differ", modulus=modulus, **values), evidence)
        return None

    def kept_modulo(self, prime: int) -> list[Weights]:
        """Counts whose remainders no move changes. Any other such count is a sum of these."""
        kept = [_count_of([name], self.names) for name in sorted(set(self.names.values()))]
        for _, rule in self.rewrites:  # Gauss: one count pays for what the rule does to the others.
            gains = [(_weight(rule.right, w) - _weight(rule.left, w)) % prime for w in kept]
            if payer := next(((w, g) for w, g in zip(kept, gains, strict=True) if g), None):
                pivot, inverse = payer[0], pow(payer[1], -1, prime)
                kept = [
                    {x: (weights[x] - gain * inverse * pivot[x]) % prime for x in weights}
                    for weights, gain in zip(kept, gains, strict=True)
                    if weights is not pivot
                ]
        half = prime // 2  # Modulo 3, #a − #b reads better than #a + 2×#b.
        return [{x: w - prime * (w > half) for x, w in weights.items()} for weights in kept]

    def are_apart(self, kept: list[Weights], modulus: int) -> bool:
        return not self.starts.remainders(kept, modulus) & self.goals.remainders(kept, modulus)

    def joint_remainders(self, kept: list[Weights], modulus: int) -> Unsolvable:
        """The evidence is an automaton that adds up all these counts as it reads."""
        have = self.starts.remainders(kept, modulus)
        gains = [[weights[letter] for weights in kept] for letter in self.letters]
        machine = explore(
            self.letters,
            (0,) * len(kept),
            lambda totals: [_added(totals, gain, modulus) for gain in gains],
            lambda totals: int(totals in have),
        )
        cause = Cause("joint-remainders", quantities=list(map(_quantity, kept)), modulus=modulus)
        return Unsolvable(cause, machine.as_evidence(True, Counters(self.level)))


def glance(task: Task, known: Knowledge) -> Findings:
    """Missing letters, and the length or the number of some letters."""
    with suppress(TooLarge):
        counts = _Counts(task.level)
        found = _empty_end(counts) or _missing_letters(counts)
        if found or not counts.can_be_weighed:
            yield found
            return
        work, size = 0, counts.edges + len(counts.rewrites)
        size += sum(map(len, task.level.ends.values())) // _LETTERS_PER_EDGE
        for weights in _plain_weights(counts.names):
            task.counters["passes"] += 1
            opposite = {letter: -weight for letter, weight in weights.items()}
            apart = counts.drift(weights) or counts.drift(opposite) or counts.remainder(weights)
            if apart:
                yield apart
                return
            if (work := work + size) > _MOST_EDGES:
                work = 0
                yield None


def prove(task: Task, known: Knowledge) -> Findings:
    """Any weights that only move one way, or else any whose remainders stay."""
    with suppress(TooLarge):
        if (counts := _Counts(task.level)).can_be_weighed:
            task.counters["programs"] += 1
            yield (found := _weigh(counts, for_a_bound=False))
            if not found and len(counts.letters) <= _MOST_LETTERS_FOR_REMAINDERS:
                yield from _all_remainders(counts)


def bound(task: Task, known: Knowledge) -> Findings:
    with suppress(TooLarge):
        if (counts := _Counts(task.level)).can_be_weighed:
            task.counters["programs"] += 1
            yield _weigh(counts, for_a_bound=True)


def _empty_end(counts: _Counts) -> Unsolvable | None:
    nothing = Machine(counts.letters, [(0,) * len(counts.letters)], [0])
    for name, end in ("start", counts.starts), ("goal", counts.goals):
        if not end.accepting:
            evidence = nothing.as_evidence(name == "start", Counters(counts.level))
            return Unsolvable(Cause("matches-nothing", end=name), evidence)
    return None


def _missing_letters(counts: _Counts) -> Unsolvable | None:
    """A rule can only fire once all letters of its left side can be there."""
    names, size = counts.names, -1
    present = {names[letter] for letter in counts.starts.letters()}
    while size < (size := len(present)):
        for _, rule in counts.rewrites:
            if present.issuperset(map(names.__getitem__, rule.left)):
                present.update(map(names.__getitem__, rule.right))
    possible = {letter for letter in counts.letters if names[letter] in present}
    if counts.goals.can_be_spelt(possible):
        return None
    row = tuple(int(letter not in possible) for letter in counts.letters)
    machine = Machine(counts.letters, [row, (1,) * len(row)], [1, 0])
    cause = Cause("missing-letters", letters=strings(counts.goals.letters() - possible))
    return Unsolvable(cause, machine.as_evidence(True, Counters(counts.level)))


def _all_remainders(counts: _Counts) -> Findings:
    """Each goal may differ from the starts in another count, so all are followed together."""
    for prime in _PRIMES:
        yield None
        kept = counts.kept_modulo(prime)
        while kept and prime ** len(kept) * max(counts.edges, len(counts.letters)) > _MOST_STEPS:
            kept.pop()
        if not counts.are_apart(kept, prime):
            continue
        for spare in list(kept):  # The fewer a reason names, the better.
            yield None
            if counts.are_apart(others := [w for w in kept if w is not spare], prime):
                kept = others
        yield counts.joint_remainders(kept, prime) if kept[1:] else counts.remainder(kept[0])
        return


def _count_of(chosen: Collection[str], names: dict[str, str]) -> Weights:
    return {letter: int(name in chosen) for letter, name in names.items()}


def _plain_weights(names: dict[str, str]) -> Iterator[Weights]:
    classes = sorted(set(names.values()))
    sizes = range(1, len(classes) if len(classes) <= _MOST_CLASSES_TO_COMBINE else 2)
    for chosen in [classes, *(some for size in sizes for some in combinations(classes, size))]:
        yield _count_of(chosen, names)


def _quantity(weights: Weights) -> Cause:
    used = {letter: weight for letter, weight in weights.items() if weight}
    if set(weights.values()) == {1}:
        return Cause("length")
    if set(used.values()) == {1}:
        return Cause("letter-count", letters=strings(used), together=len(used) > 1)
    ordered = sorted(used.items(), key=lambda term: term[1] < 0)
    terms = [{"weight": w, "string": format_string(x), "place": "any"} for x, w in ordered]
    return Cause("weighted-count", terms=terms)


def _weigh(counts: _Counts, for_a_bound: bool) -> Unsolvable | LowerBound | None:
    if not (found := _best_weights(counts, for_a_bound)):
        return None
    scale = lcm(*(weight.denominator for weight in found.values()))
    weights = {letter: int(found[name] * scale) for letter, name in counts.names.items()}
    rate = scale if for_a_bound else 0
    common = gcd(*weights.values(), rate) or 1
    return counts.drift({x: weight // common for x, weight in weights.items()}, rate // common)


def _best_weights(counts: _Counts, for_a_bound: bool) -> dict[str, Fraction] | None:
    """The widest gap at a gain of 1 for each move, or the least weights with a gap at no gain."""
    import z3

    context = z3.Context()
    solver, zero = z3.Optimize(ctx=context), z3.RealVal(0, context)
    solver.set("rlimit", _Z3_EFFORT)
    unknowns = {name: z3.FreshReal(ctx=context) for name in sorted(set(counts.names.values()))}

    def weight(string: str) -> z3.ArithRef:
        return z3.Sum(zero, *(n * unknowns[counts.names[x]] for x, n in Counter(string).items()))

    gap = zero
    for sign, end in (1, counts.starts), (-1, counts.goals):
        ahead = [z3.FreshReal(ctx=context) for _ in range(end.size)]
        solver.add(*(ahead[state] >= 0 for state in end.accepting))
        solver.add(*(ahead[p] >= sign * weight(word) + ahead[q] for p, word, q in end.edges))
        gap -= ahead[0]
    for _, rule in counts.rewrites:
        price = zero
        if rule.limit is not None and rule.limit <= _HIGHEST_LIMIT:
            solver.add((price := z3.FreshReal(ctx=context)) >= 0)
            gap -= price * rule.limit
        solver.add(weight(rule.right) - weight(rule.left) <= int(for_a_bound) + price)
    solver.add(gap >= 1)
    if for_a_bound:
        solver.maximize(gap)
    else:
        sizes = [z3.FreshReal(ctx=context) for _ in unknowns]
        for size, unknown in zip(sizes, unknowns.values(), strict=True):
            solver.add(size >= unknown, size >= -unknown)
        solver.minimize(z3.Sum(zero, *sizes))
    if solver.check() != z3.sat:
        return None
    model = solver.model()
    return {
        name: model.eval(w, model_completion=True).as_fraction() for name, w in unknowns.items()
    }
