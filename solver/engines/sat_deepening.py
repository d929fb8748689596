"""Deepening with a SAT solver: is there a chain of exactly 0, 1, 2 … moves?

Only a first row that is provably wide enough refutes anything. Where a pattern makes that wide, a
narrow guess is deepened beside it, and reports nothing but chains.
"""

from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest

from pysat.solvers import Solver

from chainproof.encodings.clauses import Clauses
from chainproof.encodings.ends import goals_of, starts_of
from chainproof.encodings.unrolling import Unrolling, enough_width, literals_to_begin
from chainproof.puzzles.causes import Cause
from chainproof.solver.core.findings import Chain, Finding, GaveUp, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings

# No faster: a fresh formula for each bound, growing from one end only, one-hot cells, variables for
# the untouched tail or the finished prefix, and CaDiCaL 1.5.3 or 3.0.
# Glucose is faster while a bound takes few conflicts, and CaDiCaL from there on and with patterns.
_GLUCOSE, _CADICAL = "glucose4", "cadical195"
_CONFLICTS_FOR_GLUCOSE = 40_000
_CONFLICTS_PER_SLICE = 1000
_DEAD_END_EVERY = 8
# Python's lists until the solver has them, and then its own clauses and watches.
BYTES_PER_LITERAL = 50
# A limit gets a counter only once chains come this near to it, so a huge one costs nothing.
_COUNT_AHEAD = 64
_GUESSED_LETTERS_PER_MOVE = 4
_NANOSECONDS = {"clauses": 1200, "propagations": 100, "conflicts": 10_000, "chart_work": 1}


def deepen(task: Task, known: Knowledge) -> Findings:
    level, enough = task.level, partial(enough_width, task.level)
    shortest_ends = starts_of(level).shortest + goals_of(level).shortest

    def guess(moves: int) -> int:
        return min(shortest_ends + _GUESSED_LETTERS_PER_MOVE * moves, enough(moves))

    back_end = _CADICAL if level.has_patterns else _GLUCOSE
    proving = _Deepening(task, known, enough, task.memory, back_end)
    if guess(1) == enough(1):
        yield from proving.run()
        return
    proving.memory //= 2
    guessing = replace(proving, width_for=guess)
    chains = (found if isinstance(found, Chain | GaveUp) else None for found in guessing.run())
    yield from chain.from_iterable(zip_longest(chains, proving.run()))


@dataclass(slots=True)
class _Deepening:
    task: Task
    known: Knowledge
    width_for: Callable[[int], int]  # The letters of a start, for chains of up to so many moves.
    memory: int
    back_end: str
    refuted: int = -1  # No chain within the width has up to so many moves.

    @property
    def fewest(self) -> int:
        return max(self.refuted + 1, self.known.lower_bound)

    def run(self) -> Findings:
        level = self.task.level
        if not level.has_patterns:  # Strings may be too long for any formula.
            if level.start == level.goal:
                yield Chain(())
                return
            self.refuted = 0
            yield LowerBound(1)
        while not self.fewest or level.usable_rules():
            # A width serves until the moves have doubled.
            width = self.width_for(1 << max(0, self.fewest - 1).bit_length())
            if literals_to_begin(level, width) * BYTES_PER_LITERAL > self.memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=max(1, self.fewest)))
                return
            formula = Unrolling(level, 2 * self.fewest + _COUNT_AHEAD, width)
            with Solver(name=self.back_end) as solver:
                if not (yield from self._refute_lengths(formula, solver)):
                    return
        yield Unsolvable(Cause("no-usable-rule"))

    def _refute_lengths(
        self, formula: Unrolling, solver: Solver
    ) -> Generator[Finding | None, None, bool]:
        """Refute one length after another. Returns whether a fresh formula must take over."""
        literals = sum(map(len, formula.clauses.pending))
        while True:
            if formula.moves >= self.fewest:
                joined = formula.join()
                conflicts_before = solver.accum_stats()["conflicts"]
                if (yield from self._ask(formula, solver, joined)):
                    true = set(solver.get_model())
                    yield Chain(formula.decode(true), formula.decode_start(true))
                    return False
                self.refuted = formula.moves
                yield LowerBound(formula.moves + 1)
                solver.add_clause([-joined])
                if _is_a_dead_end(formula, solver):
                    yield Unsolvable(Cause("dead-end", steps=formula.moves))
                    return False
                conflicts = solver.accum_stats()["conflicts"] - conflicts_before
                if conflicts > _CONFLICTS_FOR_GLUCOSE and self.back_end == _GLUCOSE:
                    self.back_end = _CADICAL
                    return True
            if not self._can_be_lengthened(formula):
                return True
            literals += formula.literals_to_lengthen()
            if literals * BYTES_PER_LITERAL > self.memory:
                yield GaveUp(Cause("formula-too-large", logic="SAT", steps=formula.moves + 1))
                return False
            formula.lengthen()
            self.task.counters["rows"] += 1
            load(solver, formula.clauses, self.task.counters)
            yield None

    def _can_be_lengthened(self, formula: Unrolling) -> bool:
        return (
            bool(formula.level.usable_rules())
            and formula.keeps_limits_if_lengthened()
            and formula.width >= self.width_for(formula.moves + 1)
        )

    def _ask(
        self, formula: Unrolling, solver: Solver, joined: int
    ) -> Generator[Finding | None, None, bool | None]:
        """Whether a chain of exactly so many moves exists; None if it is refuted in another way."""
        load(solver, formula.clauses, self.task.counters)
        while self.known.lower_bound <= formula.moves:
            answer = solve_and_count(solver, [joined], self.task.counters)
            if answer is not None:
                return answer
            yield None
        return None


def _is_a_dead_end(formula: Unrolling, solver: Solver) -> bool:
    """Unjoined, the rows are the first and the last moves of every longer chain that they hold."""
    moves = formula.moves  # Rows from one end alone get dear sooner, and so are asked sooner.
    is_due = moves.bit_count() == 1 if formula.level.has_patterns else moves % _DEAD_END_EVERY == 0
    return is_due and formula.has_every_start and solve_for_a_slice(solver, []) is False


def load(solver: Solver, clauses: Clauses, counters: Counter[str]) -> None:
    counters["clauses"] += len(clauses.pending)
    solver.append_formula(clauses.take())


def solve_and_count(solver: Solver, assumptions: list[int], counters: Counter[str]) -> bool | None:
    before = solver.accum_stats()
    answer = solve_for_a_slice(solver, assumptions)
    after = solver.accum_stats()
    counters.update({name: after[name] - before[name] for name in ("conflicts", "propagations")})
    return answer


def effort(counters: Counter[str]) -> int:
    """About how many nanoseconds all that took. No clock is read, so that runs repeat."""
    return sum(counters[name] * each for name, each in _NANOSECONDS.items())


def solve_for_a_slice(solver: Solver, assumptions: list[int]) -> bool | None:
    # Never plain solve(): when a conflict budget runs out, CaDiCaL's says False.
    solver.conf_budget(_CONFLICTS_PER_SLICE)
    answer: bool | None = solver.solve_limited(assumptions)
    return answer
