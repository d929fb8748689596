"""Levels that are worth playing, made as a designer would: rules and a goal first, then a start.

One walk from the goal, as in `compose`, shows the starts that are far enough away. A few of those
are scored by how near they come to the wishes, and a change of one rule is kept unless it lowers
the best score. The walk keeps to short strings, so a level with a full score is proved afterwards.
Work is counted and never timed, so that seeds repeat.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from operator import eq

from chainproof.puzzles.level import Kind, Level, Move
from chainproof.puzzles.moves import play
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.engines.search import moves_along
from chainproof.solver.jobs.design.all_chains import SolutionGraph, Waypoint
from chainproof.solver.jobs.design.difficulty import mean_choices
from chainproof.solver.jobs.design.edits import without_rules
from chainproof.solver.jobs.design.fan import Fan
from chainproof.solver.jobs.design.reordering import find_rivals
from .blockll import Rulebook, with_fewer_letters
from .explore import Draft, is_proved
from .fairness import falls_to_luck
from .request import Dice, Recipe, Span, Wishes

_USUAL_GOALS = Span(1, 3)
_CHANGES_PER_MOVE = 20  # In a row that raise no score, before an attempt is given up.
_WORK_PER_MOVE = 3000
_STARTS_DRAWN, _STARTS_SCORED = 40, 3
_FINISHES_TRIED = 40
_FAULT_OF_A_FAILURE = 0.1  # Above the least faults, so that the climb can leave a level that fails.
_FAULT_OF_A_RIVAL = 0.3
_LONGEST_RUN = 0.6  # The share of a chain that one block may fill by repeating.
_MOST_BLOCKS = 5000
_MEMORY = 2**23  # A level whose solutions take more is not worth the time.

_Scored = tuple[float, Draft]


def draft_designed(recipe: Recipe, dice: Dice) -> Draft | None:
    """One attempt."""
    assert recipe.wishes
    return _Climb(with_fewer_letters(recipe, dice), recipe.wishes, dice).run()


class _Climb:
    def __init__(self, recipe: Recipe, wishes: Wishes, dice: Dice) -> None:
        self._recipe, self._wishes, self._dice = recipe, wishes, dice
        self._budget = Budget(math.inf, 1, _MEMORY).start()
        self._goals = wishes.goal_length or _USUAL_GOALS
        usual = self._goals.least + 3 + recipe.steps // 4 + int(max(wishes.choices, 2) / 2)
        self._longest = usual if wishes.max_length is None else min(usual, wishes.max_length)
        self._slices = 4 + recipe.steps // 2
        # Then search from one end runs out of strings, which proves a stricter level unsolvable.
        sign = 1 if self._goals.least <= self._longest else -1
        self._book = Rulebook(replace(recipe, distractors=None), dice, sign * wishes.needed)

    def run(self) -> Draft | None:
        rules, match = self._book.working_rules(), self._recipe.match
        level = best = self._erasing(Level(rules, "", self._random_goal(), match))
        least_fault, idle, failed = math.inf, 0, set[Level]()
        while idle < _CHANGES_PER_MOVE * self._recipe.steps and len(failed) < _FINISHES_TRIED:
            idle += 1
            for fault, draft in self._scored(level, least_fault):
                if not fault and draft.level not in failed:
                    if finished := self._finished(draft):
                        return finished
                    failed.add(draft.level)
                if (fault := max(fault, _FAULT_OF_A_FAILURE)) <= least_fault:
                    idle = idle if fault == least_fault else 0
                    best, least_fault = level, fault
            level = self._erasing(self._varied(level if least_fault == math.inf else best))
        return None

    def _random_goal(self) -> str:
        length = self._dice.between(self._goals.least, self._goals.most)
        return self._dice.word(self._recipe.letters, length)

    def _varied(self, level: Level) -> Level:
        """With another goal, or another rule in the place of one rewrite."""
        rules = list(level.rules)
        number = self._dice.between(0, len(rules))
        if number == len(rules) or rules[number].kind is not Kind.REWRITE:
            return replace(level, goal=self._random_goal())
        rules[number] = self._book.new_rewrite(rules, rules[number].limit)
        return replace(level, rules=tuple(rules))

    def _erasing(self, level: Level) -> Level:
        """An empty goal needs a rule that deletes, and the last is always a rewrite."""
        *others, last = level.rules
        return level if level.goal else replace(level, rules=(*others, replace(last, right="")))

    def _fan(self, level: Level, depth: int) -> Fan:
        cap = max(self._longest, len(level.goal)) + 1
        work = _WORK_PER_MOVE * self._recipe.steps
        level = replace(level, start=self._recipe.letters)  # So that it knows them all.
        return Fan(level, level.goal, False, cap, work, self._budget, depth, self._recipe.unique)

    def _scored(self, level: Level, most: float) -> Iterator[_Scored]:
        """A few far starts, each with how much it lacks, unless that is more than `most`."""
        recipe, wishes = self._recipe, self._wishes
        fan = self._fan(level, recipe.steps)
        depth = fan.side.depth - (not fan.side.layer)
        shortfall = 2 * (1 - depth / recipe.steps)
        if not depth or shortfall > most:
            return

        @cache
        def without(number: int) -> Fan:
            return self._fan(without_rules(level, [number]), 2 * recipe.steps)

        def misuse(start: str) -> float:
            numbers = range(len(level.rules)) if wishes.needed else ()
            return sum(without(n).distance(start) is not None for n in numbers) / recipe.rules

        layer = fan.layer(depth)
        drawn = {
            fan.side.string(s): s for s in (self._dice.pick(layer) for _ in range(_STARTS_DRAWN))
        }
        starts = [s for s in drawn if len(s) <= self._longest and fan.distance(s) == depth]
        for start in sorted(starts, key=misuse)[:_STARTS_SCORED]:
            if (fault := shortfall + misuse(start)) > most:
                return
            moves = moves_along(level, fan.side.uses, fan.side.way_home(drawn[start]))
            draft = Draft(replace(level, start=start), moves)
            fault += self._dullness(draft.level, moves)
            if recipe.unique:
                fault += _FAULT_OF_A_RIVAL * (not fan.side.has_one_way(drawn[start]))
            elif wishes.unique and fault <= most:
                fault += _FAULT_OF_A_RIVAL * _may_have_rivals(fan, start, depth)
            yield fault, draft

    def _dullness(self, level: Level, moves: Sequence[Move]) -> float:
        """0 if the chain has the wished choices, meets every rule, and is not mostly one block."""
        recipe, wished = self._recipe, self._wishes.choices
        chain, numbers = play(level, moves), [move.rule for move in moves]
        faults = _idle_rules(level, chain[:-1])
        if recipe.distractors is not None:
            faults += abs(len(set(numbers)) + recipe.distractors - recipe.rules)
        few = max(0, 1 - mean_choices(level, moves, self._budget) / wished) if wished else 0
        return (
            faults / recipe.rules + few + max(0, _longest_run(numbers) / len(moves) - _LONGEST_RUN)
        )

    def _finished(self, draft: Draft) -> Draft | None:
        """The draft, if all that was wished is proved."""
        recipe, wishes, level = self._recipe, self._wishes, draft.level
        if falls_to_luck(level, recipe.steps, self._dice) or not is_proved(
            draft, recipe, self._slices
        ):
            return None
        with suppress(OutOfBudget):
            graph = SolutionGraph(level, recipe.steps, self._budget)
            if (wishes.unique and find_rivals(graph)) or _may_repeat(graph):
                return None
            if wishes.choices and not self._has_choices(graph):
                return None
            numbers = range(len(level.rules)) if wishes.needed else ()
            if not all(self._is_unsolvable(without_rules(level, [number])) for number in numbers):
                return None
            return draft
        return None

    def _is_unsolvable(self, level: Level) -> bool:
        return is_proved(Draft(level, None), self._recipe, self._slices)

    def _has_choices(self, graph: SolutionGraph) -> bool:
        """Along the chain that `lint` measures, whichever order the rules end up in."""
        level = graph.level
        steps = [graph.moves[before][after] for before, after in pairwise(next(graph.chains()))]
        if any(len({graph.uses.one[move.rule] for move in moves}) > 1 for moves in steps):
            return False  # Which limit such a step spends would depend on that order.
        way = [moves[0] for moves in steps]
        return mean_choices(level, way, self._budget) >= self._wishes.choices


def _may_have_rivals(fan: Fan, start: str, depth: int) -> bool:
    with suppress(OutOfBudget):
        return fan.has_rivals(start, depth)
    return True


def _idle_rules(level: Level, strings: Sequence[str]) -> int:
    """How many rewrites apply to none of these."""
    rewrites = (rule for rule in level.rules if rule.kind is Kind.REWRITE)
    return sum(not any(rule.left in string for string in strings) for rule in rewrites)


def _longest_run(numbers: Sequence[int]) -> int:
    """The most moves in a row that are one block of rules, twice or more."""
    runs = [0]
    for size in range(1, len(numbers) // 2 + 1):
        echoes = (len(list(run)) for same, run in groupby(map(eq, numbers, numbers[size:])) if same)
        runs += (size + count for count in echoes if count >= size)
    return max(runs)


def _may_repeat(graph: SolutionGraph) -> bool:
    """False only if no shortest solution, in any order, is one block of rules over and over."""

    def after(depth: int, waypoints: set[Waypoint], rule: int) -> set[Waypoint]:
        return {
            child
            for waypoint in waypoints
            for child in graph.links[depth][waypoint]
            if any(move.rule == rule for move in graph.moves[waypoint[0]][child[0]])
        }

    steps, rules = len(graph.links), range(len(graph.level.rules))
    blocks: list[tuple[tuple[int, ...], set[Waypoint]]] = [((), {graph.root})]
    for size in range(steps // 2):
        longer = (((*block, n), after(size, ends, n)) for block, ends in blocks for n in rules)
        blocks = [(block, ends) for block, ends in longer if ends]
        for block, ends in blocks:
            for depth in range(len(block), steps):
                ends = ends and after(depth, ends, block[depth % len(block)])
            if ends or len(blocks) > _MOST_BLOCKS:
                return True
    return False
