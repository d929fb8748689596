"""Counting with Z3: no numbers of moves, within the limits, give the goal's counts.

Every chain solves the programs of `encodings/rule_counts.py`, in whole numbers. So no solution
means no chain, and no small solution means no short chain.

Evidence for a pattern cannot split into cases, so its program allows fractions, and the weights
that refute it are a count of letters. Of what whole numbers add, remainders are tried apart.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil, gcd

from chainproof.encodings.ends import End, most_edges
from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.encodings.rule_counts import Program, count_kinds, features_of, programs
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind
from chainproof.solver.core.findings import Evidence, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.provers.reasons import (
    count_of,
    drift_cause,
    limits_of,
    remainder_cause,
    upright,
)
from . import orders
from .letters import MOST_EDGES_TO_BUILD, MOST_EDGES_TO_WEIGH, Count, Letters, remainders_by_primes
from .splits import TooHard, least_uses, refute, solve_uses, solve_weights

_MOST_KINDS = 2500
_MOST_LETTERS = 250_000
_MOST_FEATURES = 400
_MOST_TERMS = 6


@dataclass(frozen=True, slots=True)
class _View:
    """One way to count a level."""

    relaxed: Relaxation
    pairs: bool
    programs: dict[End, Program]

    @property
    def is_whole(self) -> bool:
        return not self.relaxed.level.has_patterns

    def within(self, steps: int | None) -> dict[End, Program]:
        """The programs for fewer than so many moves."""
        return {end: p.shorter_than(steps) if steps else p for end, p in self.programs.items()}


def prove(task: Task, known: Knowledge) -> Findings:
    for view in _views(task):
        with suppress(TooHard):
            if (yield from _some_total(view, None)) is None:
                yield (yield from _conclude(view, None))
                return
        if not view.is_whole:
            yield from remainders_by_primes(Letters(task.level))


def bound(task: Task, known: Knowledge) -> Findings:
    """Lower bounds. They leave out reversals and swaps, which only makes them weaker."""
    yield from orders.bound(task, known)
    for view in _views(task):
        with suppress(TooHard):
            proved = known.bound.steps  # It may rise meanwhile, or be withdrawn.
            low = yield from _fewest_moves(view, proved)
            if low > max(proved, known.bound.steps):
                yield (yield from _conclude(view, low))


def _views(task: Task) -> Iterator[_View]:
    """The views that are small enough, simplest first."""
    if most_edges(task.level) > MOST_EDGES_TO_BUILD:
        return
    options = relaxations(task.level)
    coarse = next(options)
    if task.level.has_patterns:  # A start and its mirror image have the same letters.
        views = [(replace(coarse, starts=coarse.starts[:1]), False)]
    else:
        views = [(relaxed, False) for relaxed in (coarse, *options)]
        views.append((views[-1][0], True))
    for relaxed, pairs in views:
        kinds, ends = count_kinds(relaxed, pairs), (*relaxed.starts, relaxed.goal)
        longest = max((len(r.left) + len(r.right) for r in relaxed.rewrites), default=0)
        if (
            kinds <= _MOST_KINDS
            and (len(relaxed.letters) + 1) ** (1 + pairs) <= _MOST_FEATURES
            and kinds * longest + sum(start.size for start in relaxed.starts) <= _MOST_LETTERS
            and sum(len(end.edges) for end in ends) <= MOST_EDGES_TO_WEIGH
            and all(end.last for end in ends)
        ):
            task.counters["programs"] += len(relaxed.starts)
            yield _View(relaxed, pairs, programs(relaxed, pairs))


def _fewest_moves(view: _View, low: int) -> Generator[None, None, int]:
    """The higher of `low` and the size of the smallest solution."""
    if not view.is_whole:
        (program,) = view.programs.values()
        least = yield from least_uses(program, program.moves)
        return low + 1 if least is None else max(low, ceil(least))
    steps = low + 1  # By bisection, though most often counting cannot even add one.
    if (yield from _some_total(view, steps)) is not None:
        return low
    low, high = steps, (yield from _some_total(view, None)) or 0
    while low < high:
        steps = (low + high + 1) // 2
        total = yield from _some_total(view, steps)
        low, high = (steps, high) if total is None else (low, total)
    return low


def _some_total(view: _View, steps: int | None) -> Generator[None, None, int | None]:
    """The number of moves in some solution with fewer than `steps`; None if there is none."""
    for program in view.within(steps).values():
        uses = yield from solve_uses(program, "Int" if view.is_whole else "Real")
        if uses is not None:
            return ceil(sum(uses[index] for index in program.moves))
    return None


def _conclude(
    view: _View, steps: int | None
) -> Generator[None, None, Unsolvable | LowerBound | None]:
    """The finding, where no solution has fewer than `steps` moves, or there is none at all."""
    by_start = view.within(steps)
    if not view.is_whole:
        dual, letters = (yield from solve_weights(*by_start.values())), Letters(view.relaxed.level)
        rate = dual["prices"].get("moves", 0)
        weights = {name: w for name, w in dual["weights"].items() if name in letters.classes}
        common = gcd(rate, *weights.values())
        reduced = {name: weight // common for name, weight in weights.items()}
        return Count(letters, upright(reduced)).drift(rate // common)
    cases: dict[str, Evidence] = {}
    proofs: dict[object, Evidence] = {}  # Starts with the same counts share one.
    for start, program in by_start.items():
        if (needed := frozenset(program.needed.items())) not in proofs:
            proofs[needed] = yield from refute(program)
        cases[start.string] = proofs[needed]
    merged = view.relaxed.merged
    evidence = {"kind": "weights", "merged": merged, "pairs": view.pairs, "cases": cases}
    if steps:
        return LowerBound(steps, evidence | {"steps": steps})
    return Unsolvable(_cause(view, cases), evidence)


def _cause(view: _View, cases: dict[str, Evidence]) -> Cause:
    level = view.relaxed.level
    (start, leaf), *_ = cases.items()
    priced = {number for case in cases.values() for number in _priced_rules(case)}
    weights = upright(leaf.get("weights", {}))
    quantity = _quantity(view, weights)
    if quantity is None:
        return Cause("no-whole-uses", pairs=view.pairs, limits=limits_of(level, priced))
    have, want = (
        sum(weights.get(f, 0) * n for f, n in features_of(string, view.pairs).items())
        for string in (start, view.relaxed.goal.string)
    )
    if "modulus" in leaf:
        return remainder_cause(level, quantity, leaf["modulus"], [have], [want])
    room = sum(leaf["prices"][f"rule {n}"] * (level.rules[n].limit or 0) for n in priced)
    return drift_cause(level, quantity, have, want, priced, room)


def _priced_rules(node: Evidence) -> set[int]:
    if "split" in node:
        return _priced_rules(node["low"]) | _priced_rules(node["high"])
    return {int(name.split()[1]) for name in node.get("prices", ()) if name.startswith("rule")}


def _quantity(view: _View, weights: dict[str, int]) -> Cause | None:
    """The weighted count as a phrase, if it is short and if no reversal or swap can change it."""
    relaxed = view.relaxed
    turns = {rule.kind for _, rule in relaxed.level.usable_rules()}
    if not weights or (Kind.REVERSE in turns and view.pairs):
        return None
    if Kind.SWAP in turns and (view.pairs or not relaxed.merged):
        return None
    if not view.pairs:
        weights = {x: weights[name] for x, name in relaxed.names.items() if name in weights}
    count = count_of(weights, relaxed.names)
    return None if count.code == "weighted-count" and len(weights) > _MOST_TERMS else count
