"""Sorted chains under `match: first`: the solver also picks the order in which moves are made.

In a sorted chain, a later step either depends on an earlier one or lies to its right. So what
stands left of a step's match, when its time comes, follows from the steps before it. Each of
those letters is in the step's own row, or has been finished, or was taken by an earlier step.

So each place keeps two facts for every step that is still to come. One says that its letter is
*unborn* at the time of that step. The other says how much of that step's left side then ends just
before the place. No whole left side may end before the step's own match does.
"""

from collections.abc import Container
from itertools import combinations

from chainproof.puzzles.level import Move
from .clauses import FALSE, TRUE
from .phases import Unturned
from .sorted_chain import Choice, Row, SortedChain
from .windows import Windows


class LeftmostChain(SortedChain):
    """For one phase, and no rule with an empty side."""

    def __init__(self, case: Unturned, windows: Windows) -> None:
        super().__init__(case, windows)
        count, clauses = len(windows.steps), self.clauses
        self.before = [[FALSE] * count for _ in range(count)]  # One step is made before another.
        for a, b in combinations(range(count), 2):
            self.before[a][b] = clauses.variable()
            self.before[b][a] = -self.before[a][b]
        # For each step: by an offset, a letter and whether it is the last, its left side has that.
        self.spelled: list[dict[tuple[int, int, bool], int]] = []
        for step in windows.steps:
            keys = sorted({key for rule, _ in step for key in self.left_side(rule)})
            self.spelled.append(dict(zip(keys, clauses.variables(len(keys)), strict=True)))
        self.unborn: dict[int, list[int]] = {}  # By place, and then by step from the last one down.
        self.begun: dict[int, dict[tuple[int, int], int]] = {}  # By place, step and letters.
        self.floor = 0

    def decode(self, true: Container[int]) -> list[Move]:
        """A move's position lacks the growth of those to its left that are yet to be made."""
        moves, timed = super().decode(true), {}
        for step, move in enumerate(moves):
            waited = [x in true if x > 0 else -x not in true for x in self.before[step]]
            lack = sum(self.rules[moves[s].rule].growth for s in range(step) if waited[s])
            timed[sum(waited)] = Move(move.rule, (move.position or 0) - lack)
        return [timed[later] for later in sorted(timed, reverse=True)]

    def left_side(self, rule: int) -> list[tuple[int, int, bool]]:
        left = self.rules[rule].left
        return [(at, self.letters[x], at == len(left) - 1) for at, x in enumerate(left)]

    def follow(self, choice: Choice, old: Row, new: Row) -> None:
        clauses, now = self.clauses, len(self.moves) - 1
        for a, b in combinations(range(now), 2):
            cycle = self.before[a][b], self.before[b][now], self.before[now][a]
            clauses.extend([list(cycle), [-literal for literal in cycle]])
        for rule, made in choice.rules.items():
            clauses.extend([-made, self.spelled[now][key]] for key in self.left_side(rule))
        for place in range(self.floor, choice.end.values.stop - 1):
            self.read(place, old, choice, now)
        self.floor = choice.stayed.values.start
        self.carry_unborn(choice, new, now)
        self.carry_begun(choice, new, now)

    def read(self, place: int, row: Row, choice: Choice, now: int) -> None:
        """A letter that has stayed lives on. Others up to the match's end live until this step."""
        clauses, cell = self.clauses, row[place]
        unborn, begun = self.unborn.get(place), self.begun.get(place, {})
        further = self.begun.setdefault(place + 1, {})
        has_stayed, is_reached = choice.stayed.at_least(place + 1), choice.end.at_least(place + 1)
        for step in range(now, len(self.before)):
            later = unborn[len(self.before) - 1 - step] if unborn else FALSE
            alive = clauses.variable()
            clauses.add(-has_stayed, later, alive)
            if step == now:
                clauses.add(-choice.end.at_least(place + 2), later, alive)
                clauses.add(choice.position.at_least(place + 1), -is_reached, -later)
            else:
                clauses.add(-is_reached, self.before[now][step], later, alive)
            for (at, letter, is_last), spelled in self.spelled[step].items():
                so_far = begun.get((step, at), FALSE) if at else TRUE
                if FALSE not in (so_far, cell[letter]):
                    ends = FALSE if is_last else self.variable_for(further, (step, at + 1))
                    clauses.add(-spelled, -so_far, -alive, -cell[letter], ends)

    def carry_unborn(self, choice: Choice, row: Row, now: int) -> None:
        clauses, old, position = self.clauses, self.unborn, choice.position
        steps = range(len(self.before) - 1, now, -1)
        written, born = [self.before[step][now] for step in steps], [FALSE] * len(steps)
        end = self.value_of((p + len(self.rules[r].right), x) for (r, p), x in choice.moves.items())
        stop = max(end.values[-1], max(old, default=0) + 1 + max(choice.growths))
        new = self.unborn = {
            p: bits for p, bits in old.items() if self.floor <= p < position.values.start
        }
        for place in range(position.values.start, min(stop, row.lengths[-1])):
            new[place] = clauses.variables(len(steps))
            is_kept, is_covered = position.at_least(place + 1), end.at_least(place + 1)
            sources = [
                (is_kept, old.get(place, born)),
                (clauses.both(-is_kept, is_covered), written),
            ]
            for growth, grows in choice.growths.items():
                sources.append((clauses.both(grows, -is_covered), old.get(place - growth, born)))
            for condition, source in sources:
                clauses.equal_if(condition, new[place], source[: len(steps)])

    def carry_begun(self, choice: Choice, row: Row, now: int) -> None:
        clauses, old, first = self.clauses, self.begun, choice.position.values.start
        new = self.begun = {p: facts for p, facts in old.items() if self.floor <= p <= first}
        for place, facts in old.items():
            targets = [(choice.position.at_least(place), place)] if place > first else []
            for growth, grows in choice.growths.items():
                if first < place + growth < row.lengths.stop:
                    targets.append(
                        (clauses.both(grows, -choice.end.at_least(place + 1)), place + growth)
                    )
            for condition, target in targets:
                if condition != FALSE:
                    there = new.setdefault(target, {})
                    clauses.extend(
                        [-condition, -fact, self.variable_for(there, key)]
                        for key, fact in facts.items()
                        if key[0] > now
                    )

    def variable_for(self, facts: dict[tuple[int, int], int], key: tuple[int, int]) -> int:
        if key not in facts:
            facts[key] = self.clauses.variable()
        return facts[key]
