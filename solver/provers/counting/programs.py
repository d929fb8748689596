"""Counting with Z3: no whole numbers of moves, within the limits, give the goal's counts.

Every chain solves the programs of `encodings/rule_counts.py`, with its number of rewrites as the
sum of the unknowns. So no solution means no chain, and no small solution means no short chain.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.encodings.rule_counts import Program, count_kinds, features_of, programs
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Evidence, LowerBound, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.provers.reasons import drift_cause, limits_of, number_of, remainder_cause
from .splits import TooHard, refute, solve_uses

_MOST_KINDS = 2500
_MOST_LETTERS = 250_000
_MOST_FEATURES = 400
_MOST_TERMS = 6
_HIGHEST_LIMIT = 2**256  # Evidence keeps its numbers short.


@dataclass(frozen=True, slots=True)
class _View:
    """One way to count a level."""

    relaxed: Relaxation
    pairs: bool
    programs: dict[str, Program]

    def evidence(self, cases: dict[str, Evidence]) -> Evidence:
        merged = self.relaxed.merged
        return {"kind": "weights", "merged": merged, "pairs": self.pairs, "cases": cases}


def prove(task: Task, known: Knowledge) -> Findings:
    if task.level.has_patterns:
        from chainproof.solver.provers.end_counts import prove as for_patterns

        yield from for_patterns(task, known)
        return
    for view in _views(task):
        with suppress(TooHard):
            if (yield from _some_total(view, None)) is None:
                cases = yield from _refute_all(view.programs)
                yield Unsolvable(_cause(view, cases), view.evidence(cases))
                return


def bound(task: Task, known: Knowledge) -> Findings:
    """Lower bounds. They leave out reversals and swaps, which only makes them weaker."""
    if task.level.has_patterns:
        from chainproof.solver.provers.end_counts import bound as for_patterns

        yield from for_patterns(task, known)
        return
    for view in _views(task):
        with suppress(TooHard):
            low = yield from _fewest_moves(view, known.lower_bound)
            if low > known.lower_bound:
                shorter = {start: p.shorter_than(low) for start, p in view.programs.items()}
                cases = yield from _refute_all(shorter)
                yield LowerBound(low, view.evidence(cases) | {"steps": low})


def _views(task: Task) -> Iterator[_View]:
    """The views that are small enough, simplest first."""
    if any((rule.limit or 0) > _HIGHEST_LIMIT for rule in task.level.rules):
        return
    options = list(relaxations(task.level))
    for relaxed, pairs in [*((option, False) for option in options), (options[-1], True)]:
        kinds = count_kinds(relaxed, pairs)
        longest = max((len(r.left) + len(r.right) for r in relaxed.rewrites), default=0)
        features = (len(relaxed.letters) + 1) ** (1 + pairs)
        letters = kinds * longest + len(relaxed.starts[0]) * len(relaxed.starts)
        if kinds <= _MOST_KINDS and features <= _MOST_FEATURES and letters <= _MOST_LETTERS:
            task.counters["programs"] += len(relaxed.starts)
            yield _View(relaxed, pairs, programs(relaxed, pairs))


def _fewest_moves(view: _View, low: int) -> Generator[None, None, int]:
    """The higher of `low` and the size of the smallest solution, by bisection."""
    steps = low + 1  # Most often counting cannot even add one.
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
    for program in view.programs.values():
        uses = yield from solve_uses(program.shorter_than(steps) if steps else program, "Int")
        if uses is not None:
            return int(sum(uses))
    return None


def _refute_all(by_start: dict[str, Program]) -> Generator[None, None, dict[str, Evidence]]:
    cases: dict[str, Evidence] = {}
    for start, program in by_start.items():
        twin = next((other for other in cases if by_start[other].needed == program.needed), None)
        cases[start] = (yield from refute(program)) if twin is None else cases[twin]
    return cases


def _cause(view: _View, cases: dict[str, Evidence]) -> Cause:
    level = view.relaxed.level
    (start, leaf), *_ = cases.items()
    priced = {number for case in cases.values() for number in _priced_rules(case)}
    quantity = _quantity(view, leaf.get("weights", {}))
    if quantity is None:
        return Cause("no-whole-uses", pairs=view.pairs, limits=limits_of(level, priced))
    count, weights = quantity
    have, want = (
        sum(weights.get(f, 0) * n for f, n in features_of(string, view.pairs).items())
        for string in (start, view.relaxed.goal)
    )
    if "modulus" in leaf:
        return remainder_cause(count, leaf["modulus"], have, want)
    room = sum(leaf["prices"][f"rule {n}"] * (level.rules[n].limit or 0) for n in priced)
    return drift_cause(level, count, have, want, priced, room)


def _priced_rules(node: Evidence) -> set[int]:
    if "split" in node:
        return _priced_rules(node["low"]) | _priced_rules(node["high"])
    return {int(name.split()[1]) for name in node.get("prices", ()) if name.startswith("rule")}


def _quantity(view: _View, weights: dict[str, int]) -> tuple[Cause, dict[str, int]] | None:
    """The weighted count as a phrase, with its weights, if no reversal or swap can change it."""
    relaxed = view.relaxed
    turns = {rule.kind for _, rule in relaxed.level.usable_rules()}
    if not weights or (Kind.REVERSE in turns and view.pairs):
        return None
    if Kind.SWAP in turns and (view.pairs or not relaxed.merged):
        return None
    if max(weights.values()) < 0:
        weights = {feature: -weight for feature, weight in weights.items()}
    if set(weights.values()) == {1} and all(len(feature) == 1 for feature in weights):
        return number_of(relaxed, weights), weights
    if not view.pairs:
        terms = {x: weights[name] for x, name in relaxed.names.items() if name in weights}
    else:
        terms = weights
    if len(terms) > _MOST_TERMS:
        return None
    ordered = sorted(terms.items(), key=lambda term: term[1] < 0)
    return Cause("weighted-count", terms=[_term(*term) for term in ordered]), weights


def _term(feature: str, weight: int) -> dict[str, str | int]:
    """A feature is a letter, a pair, "starts x" or "ends x"."""
    place = "any" if len(feature) <= 2 else "start" if feature.startswith("starts") else "end"
    string = feature if place == "any" else feature[-1]
    return {"weight": weight, "string": format_string(string), "place": place}
