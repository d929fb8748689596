"""The simplest reasons for a level with patterns: a letter that never appears, or a count.

A count weighs alike the letters that swaps connect, so only rewrites change it, each by a fixed
gain. `checker/end_weights.py` says what follows. Plain counts are simply tried; any other weights
come from a linear program, in which each state of an end's automaton has a potential that bounds
the weight of whatever it goes on to accept.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import gcd, inf, lcm
from operator import and_

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.notation import format_string
from chainproof.puzzles.turns import swap_classes
from chainproof.solver.core.findings import LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from .automata.machines import Counters, Machine, TooLarge, common_string, ends_of
from .reasons import limits_of, strings

Weights = dict[str, int]

_MOST_EDGES = 2_000
_MOST_LETTERS = 20_000
_MOST_CLASSES_TO_COMBINE = 4
_LARGEST_MODULUS = 12
_HIGHEST_LIMIT = 2**64
_Z3_EFFORT = 2_000_000


class _End:
    """The automaton of one end, without its dead state."""

    def __init__(self, machine: Machine) -> None:
        self.machine, dead = machine, machine.dead_state()
        self.accepting = [state for state, label in enumerate(machine.labels) if label]
        self.edges = [
            (state, letter, target)
            for state, row in enumerate(machine.next)
            for letter, target in zip(machine.letters, row, strict=True)
            if target != dead
        ]

    def letters(self) -> set[str]:
        return {letter for _, letter, _ in self.edges}

    def heaviest(self, weights: Weights) -> int | None:
        """None if its strings weigh ever more."""
        best, size = {0: 0}, len(self.machine.next)
        lengths = {0: 0}  # A best path that passes more states than there are has a gaining loop.
        changed = True
        while changed:
            changed = False
            for state, letter, target in self.edges:
                if state in best and best[state] + weights[letter] > best.get(target, -inf):
                    best[target], lengths[target] = (
                        best[state] + weights[letter],
                        lengths[state] + 1,
                    )
                    if lengths[target] >= size:
                        return None
                    changed = True
        return max(best[state] for state in self.accepting)

    def remainders(self, weights: Weights, modulus: int) -> set[int]:
        found, machine = [(0, 0)], self.machine
        seen = set(found)
        for state, total in found:
            for letter, target in zip(machine.letters, machine.next[state], strict=True):
                if (node := (target, (total + weights[letter]) % modulus)) not in seen:
                    seen.add(node)
                    found.append(node)
        return {total for state, total in found if machine.labels[state]}


class _Counts:
    """Raises TooLarge."""

    def __init__(self, level: Level) -> None:
        self.level, self.names = level, swap_classes(level)
        self.rewrites = [(n, r) for n, r in level.usable_rules() if r.kind is Kind.REWRITE]
        if sum(1 + len(rule.left + rule.right) for _, rule in self.rewrites) > _MOST_LETTERS:
            raise TooLarge
        self.starts, self.goals = map(_End, ends_of(level, forward=True))
        if len(self.starts.edges) + len(self.goals.edges) > _MOST_EDGES:
            raise TooLarge

    def gains(self, weights: Weights) -> dict[int, int]:
        return {
            number: sum(weights[x] for x in rule.right) - sum(weights[x] for x in rule.left)
            for number, rule in self.rewrites
        }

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
            have, want = (end.remainders(weights, modulus) for end in (self.starts, self.goals))
            if not have & want:
                sides = {"starts": [*map(str, sorted(have))], "goals": [*map(str, sorted(want))]}
                quantity = _quantity(weights)
                cause = Cause("remainders-differ", quantity=quantity, modulus=modulus, **sides)
                evidence = {"kind": "end-weights", "weights": weights, "modulus": modulus}
                return Unsolvable(cause, evidence)
        return None


def glance(task: Task, known: Knowledge) -> Findings:
    """Missing letters, and the length or the number of some letters."""
    with suppress(TooLarge):
        counts = _Counts(task.level)
        if found := _empty_end(counts) or _missing_letters(counts):
            yield found
            return
        work = 0
        for weights in _plain_weights(counts.names):
            task.counters["passes"] += 1
            opposite = {letter: -weight for letter, weight in weights.items()}
            if (
                proof := counts.drift(weights)
                or counts.drift(opposite)
                or counts.remainder(weights)
            ):
                yield proof
                return
            work += len(counts.starts.edges) + len(counts.goals.edges) + len(counts.rewrites)
            if work > _MOST_EDGES:
                work = 0
                yield None


def prove(task: Task, known: Knowledge) -> Findings:
    return _weigh(task, for_a_bound=False)


def bound(task: Task, known: Knowledge) -> Findings:
    return _weigh(task, for_a_bound=True)


def _empty_end(counts: _Counts) -> Unsolvable | None:
    for name, end in ("start", counts.starts), ("goal", counts.goals):
        if not end.accepting:
            evidence = end.machine.as_evidence(name == "start", Counters(counts.level))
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
    letters = counts.goals.machine.letters
    row = tuple(int(names[letter] not in present) for letter in letters)
    possible = Machine(letters, [row, (1,) * len(row)], [1, 0])
    if common_string(possible, counts.goals.machine, and_) is not None:
        return None
    absent = strings(x for x in counts.goals.letters() if names[x] not in present)
    evidence = possible.as_evidence(True, Counters(counts.level))
    return Unsolvable(Cause("missing-letters", letters=absent), evidence)


def _plain_weights(names: dict[str, str]) -> Iterator[Weights]:
    classes = sorted(set(names.values()))
    sizes = range(1, len(classes) if len(classes) <= _MOST_CLASSES_TO_COMBINE else 2)
    for chosen in [classes, *(some for size in sizes for some in combinations(classes, size))]:
        yield {letter: int(name in chosen) for letter, name in names.items()}


def _quantity(weights: Weights) -> Cause:
    used = {letter: weight for letter, weight in weights.items() if weight}
    if set(weights.values()) == {1}:
        return Cause("length")
    if set(used.values()) == {1}:
        return Cause("letter-count", letters=strings(used), together=len(used) > 1)
    ordered = sorted(used.items(), key=lambda term: term[1] < 0)
    terms = [{"weight": w, "string": format_string(x), "place": "any"} for x, w in ordered]
    return Cause("weighted-count", terms=terms)


def _weigh(task: Task, for_a_bound: bool) -> Findings:
    with suppress(TooLarge):
        counts = _Counts(task.level)
        if counts.starts.accepting and counts.goals.accepting:
            task.counters["programs"] += 1
            if found := _best_weights(counts, for_a_bound):
                scale = lcm(*(weight.denominator for weight in found.values()))
                weights = {
                    letter: int(found[name] * scale) for letter, name in counts.names.items()
                }
                common = gcd(*weights.values(), scale * for_a_bound) or 1
                weights = {letter: weight // common for letter, weight in weights.items()}
                yield counts.drift(weights, scale * for_a_bound // common)


def _best_weights(counts: _Counts, for_a_bound: bool) -> dict[str, Fraction] | None:
    """The widest gap at a gain of 1 for each move, or the least weights with a gap at no gain."""
    import z3

    context = z3.Context()
    solver, zero = z3.Optimize(ctx=context), z3.RealVal(0, context)
    solver.set("rlimit", _Z3_EFFORT)
    unknowns = {name: z3.FreshReal(ctx=context) for name in sorted(set(counts.names.values()))}
    weights, gap = {letter: unknowns[name] for letter, name in counts.names.items()}, zero
    for sign, end in (1, counts.starts), (-1, counts.goals):
        ahead = [z3.FreshReal(ctx=context) for _ in end.machine.next]
        solver.add(*(ahead[state] >= 0 for state in end.accepting))
        solver.add(*(ahead[p] >= sign * weights[x] + ahead[q] for p, x, q in end.edges))
        gap -= ahead[0]
    for _, rule in counts.rewrites:
        sides = rule.left, rule.right
        changes = (weights[x] * (sides[1].count(x) - sides[0].count(x)) for x in {*"".join(sides)})
        price = zero
        if rule.limit is not None and rule.limit <= _HIGHEST_LIMIT:
            solver.add((price := z3.FreshReal(ctx=context)) >= 0)
            gap -= price * rule.limit
        solver.add(z3.Sum(zero, *changes) <= int(for_a_bound) + price)
    solver.add(gap >= 1)
    if for_a_bound:
        solver.maximize(gap)
    else:
        sizes = [z3.FreshReal(ctx=context) for _ in unknowns]
        for size, weight in zip(sizes, unknowns.values(), strict=True):
            solver.add(size >= weight, size >= -weight)
        solver.minimize(z3.Sum(zero, *sizes))
    if solver.check() != z3.sat:
        return None
    model = solver.model()
    return {
        name: model.eval(w, model_completion=True).as_fraction() for name, w in unknowns.items()
    }
