"""A* that learns its heuristics as it goes, by counting.

A *potential* (see encodings/potentials.py) weighs a string, and no move lowers that by more than
its rate and the price of a limited rule. So a string's excess over the goal, less the prices of the
uses that are left, is at most the rate times the moves that are left. At a rate of 0, any excess
makes it a dead end. With turns, this holds of some image of the string (see relaxation.py).

No one potential suits all strings. So between slices of search, Z3 finds the best one for a string
that was just expanded, if that says more than the others. Search thus tells apart the cases that
counting cannot, and counting ends the branches that grow for ever.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import z3

from chainproof.encodings.potentials import Program
from chainproof.encodings.relaxation import finest
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.puzzles.turns import every_turn, unturned
from chainproof.solver.core.directions import DIRECTIONS, Direction
from chainproof.solver.core.findings import Chain, Evidence, LowerBound, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from chainproof.solver.kernel import spelling
from chainproof.solver.kernel._compiled import Potentials
from chainproof.solver.provers.reasons import limits_of
from .splits import values_of

_EFFORT, _LEAST_EFFORT = 1_000_000, 2_000  # Between two pauses. A unit takes about ten nanoseconds.
_SPANS = {2: 0, 3: 3 * _EFFORT}  # Each with the work of search after which it is first tried.
_LARGEST_PROGRAM, _MOST_LETTERS, _MOST_FRAMES = 12_000, 2_000, 8
_MOST_POTENTIALS, _MOST_MOVES = 160, 2**14
_MOST_WEIGHT, _MOST_PRICED_USES = 2**15, 2**14  # The kernel's sums must fit.
_MOST_STEPS, _WORK_PER_STEP = 1_000_000, 10  # Z3's resource units, for one potential.
_LEAST_Z3 = 5, 5  # In 4.15, one program can take many seconds, whatever limit is set.
_MOST_PATIENCE, _FINDS_PER_PATIENCE = 16, 20


class _Potential(NamedTuple):
    weights: list[int]
    prices: list[int]
    rate: int


class _Learner:
    """Finds potentials of one span. The less it finds, the longer the search goes on between."""

    def __init__(self, program: Program, rules: int, pieces: int) -> None:
        self._program, self._rules, self._pieces = program, rules, pieces
        self._context = z3.Context()
        self._steps, self._finds, self._patience = 0, 0, 1.0
        self.due: float = _SPANS[program.span]

    def learn(self, word: str, room: list[tuple[int, int]], moves: int) -> _Potential | None:
        """One by which `word` needs more than so many moves."""
        optimizer = z3.Optimize(ctx=self._context)
        optimizer.set("rlimit", _MOST_STEPS)
        optimizer.from_string(self._program.formula(word, room, moves))
        found = self._whole(values_of(optimizer.model())) if optimizer.check() == z3.sat else None
        if found:
            self._finds += 1
            self._patience = 1 + self._finds / _FINDS_PER_PATIENCE
        else:
            self._patience = min(2 * self._patience, _MOST_PATIENCE)
        before, self._steps = self._steps, optimizer.statistics().get_key_value("rlimit count")
        self.due += self._patience * (self._steps - before) * _WORK_PER_STEP
        return found

    def _whole(self, values: dict[str, Fraction]) -> _Potential | None:
        """In whole numbers, and for the longest pieces: each weighs what its end does."""
        names = [f"w{piece % self._program.pieces}" for piece in range(self._pieces)]
        names += [*(f"p{rule}" for rule in range(self._rules)), "rate"]
        numbers = [values.get(name, 0) for name in names]
        scale = lcm(*(number.denominator for number in numbers))
        *whole, rate = (int(scale * number) for number in numbers)
        if max(rate, *map(abs, whole)) >= _MOST_WEIGHT:
            return None
        return _Potential(whole[: self._pieces], whole[self._pieces :], rate)


def search(task: Task, known: Knowledge) -> Findings:
    """From each end in turn, but under `match: first` only from the start."""
    if z3.get_version() < _LEAST_Z3:
        return
    directions = DIRECTIONS[: 2 if task.level.match is Match.ANY else 1]
    part = replace(task, memory=task.memory // len(directions))
    for findings in zip(*(_search_from(part, known, each) for each in directions), strict=False):
        yield from findings


def _search_from(task: Task, known: Knowledge, direction: Direction) -> Findings:
    level = direction.view(task.level) if direction.backwards else task.level
    limits = {number: rule.limit for number, rule in level.usable_rules() if rule.limit}
    priced = [n for n, limit in limits.items() if limit * len(limits) <= _MOST_PRICED_USES]
    if not (programs := _programs(level, priced)):
        return
    kernel, letters = _kernel(level, programs[-1].span, priced), level.letters()
    learners = [_Learner(program, len(level.rules), programs[-1].pieces) for program in programs]
    potentials: list[_Potential] = []

    def evidence(chosen: Iterable[_Potential], **claim: int) -> Evidence:
        listed = [each._asdict() for each in chosen]
        how = {"direction": direction.name, "span": programs[-1].span}
        return {"kind": "potentials", **how, "potentials": listed, **claim}

    bound, cap, has_more = 0, _MOST_MOVES, True
    while has_more:
        learner = min(learners, key=lambda each: each.due)
        if learner.due <= kernel.work and len(potentials) < _MOST_POTENTIALS:
            word, room, needed = kernel.sample()
            if found := learner.learn("".join(letters[x] for x in word), room, needed):
                potentials.append(found)
                kernel.add(*found)
                task.counters["potentials"] += 1
            yield None
        expanded = kernel.expanded
        cap = cap if known.horizon is None else min(cap, known.horizon)
        has_more = kernel.advance(cap, min(_EFFORT, max(_LEAST_EFFORT, kernel.work // 16)))
        task.counters["states"] += kernel.expanded - expanded
        if kernel.bytes > task.memory:
            raise MemoryError
        if kernel.bound > bound:
            bound = kernel.bound
            yield LowerBound(bound, evidence(potentials, bound=bound))
        yield None
    if kernel.moves is not None:
        yield Chain(direction.restore(level, spelling.moves_of(level, kernel.moves)))
    elif kernel.is_cut:
        yield LowerBound(cap + 1, evidence(potentials, bound=cap + 1))
    else:  # Then only dead ends were dropped.
        named = limits_of(task.level, limits)
        cause = Cause("counts-end-the-search", direction=direction.name, limits=named)
        dead_ends = (each for each in potentials if not each.rate)
        yield Unsolvable(cause, evidence(dead_ends, longest=kernel.longest))


def _programs(level: Level, priced: list[int]) -> list[Program]:
    """Those that are small enough."""
    sides = sum(len(rule.left) + len(rule.right) for _, rule in level.usable_rules())
    is_small = sides + len(level.start) + len(level.goal) <= _MOST_LETTERS
    if not (is_small and level.letters() and every_turn(level, _MOST_FRAMES)):
        return []
    relaxed = finest(level)
    programs = [] if relaxed.merged else [Program(relaxed, span, priced) for span in _SPANS]
    return [program for program in programs if 0 < program.size <= _LARGEST_PROGRAM]


def _kernel(level: Level, span: int, priced: list[int]) -> Potentials:
    spell, frames = spelling.speller(level), []
    for plan in every_turn(level, _MOST_FRAMES) or ():
        mirrors = sum(level.rules[turn].kind is Kind.REVERSE for turn in plan) % 2 == 1
        renamed = "".join(unturned(level, plan, letter) for letter in level.letters())
        frames.append((mirrors, spell(renamed)))
    return Potentials(
        spell(level.start),
        spell(level.goal),
        spelling.rewrites_of(level),
        spelling.turns_in(level),
        spelling.limits_of(level),
        level.match is Match.ANY,
        frames,
        span,
        priced,
    )
