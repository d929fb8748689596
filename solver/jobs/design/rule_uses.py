"""Which rules can fire, which are needed, and how low each limit can go."""

from collections.abc import Iterator
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.result import Result
from .edits import with_limits
from .queries import LeastLimit, Queries, least_limit
from .reach import Reach, can_fire
from .remarks import Remark, Topic, undecided


class RuleUses:
    """A chain of a stricter level solves this one too, so each tells of all the rules."""

    def __init__(self, level: Level, result: Result, queries: Queries) -> None:
        self._level, self._queries = level, queries
        self._solvable = result.moves is not None
        self._fired: set[int] = set()
        self._fewest_uses: list[int] | None = None
        if result.moves is not None:
            self._learn(result.moves)

    def all_remarks(self, only_needs: bool) -> list[Remark]:
        is_walked = not only_needs and not self._level.has_patterns
        ahead = Reach(self._level, True, self._queries.budget) if is_walked else None
        for _ in self._queries.rounds():
            remarks: list[Remark] = []
            for number in range(len(self._level.rules)):
                remarks += () if only_needs else self._firing(number, ahead)
                remarks += self._need(number, not only_needs) if self._solvable else ()
        return remarks

    def _named(self, number: int) -> dict[str, Any]:
        return {"number": number, "rule": format_rule(self._level.rules[number])}

    def _firing(self, number: int, ahead: Reach | None) -> Iterator[Remark]:
        if number in self._fired:
            return
        fires = can_fire(self._level, number, ahead, self._queries) if ahead else None
        rule = self._named(number)
        if fires is None:
            yield undecided(self._level, Topic.NEVER_FIRES, Cause("whether-fires", **rule), number)
        elif not fires:
            yield Remark(Topic.NEVER_FIRES, True, Cause("never-fires", **rule), number)

    def _need(self, number: int, with_least_limit: bool) -> Iterator[Remark]:
        rule = self._named(number)
        limit = self._level.rules[number].limit if with_least_limit else None
        least = LeastLimit(int(bool(self._is_needed(number))), self._uses(number))
        if limit and least.value is None:
            least = least_limit(self._level, number, least, self._queries)
        if least.at_least:
            yield Remark(Topic.NEEDED, True, Cause("rule-needed", **rule), number)
        elif least.at_most:
            yield Remark(Topic.NEEDED, False, Cause("whether-needed", **rule), number)
        else:
            yield Remark(Topic.OPTIONAL, True, Cause("rule-optional", **rule), number)
        if not limit:
            return
        if least.value is None:
            cause = Cause("least-limit-between", low=least.at_least, high=least.at_most, **rule)
        elif least.value == limit:
            cause = Cause("limit-is-least", **rule)
        else:
            cause = Cause("limit-can-fall", least=least.value, **rule)
        yield Remark(Topic.LEAST_LIMIT, least.value is not None, cause, number, least.value)

    def _uses(self, number: int) -> int:
        assert self._fewest_uses is not None
        return self._fewest_uses[number]

    def _is_needed(self, number: int) -> bool | None:
        if not self._uses(number):
            return False
        without = self._queries.any_chain(with_limits(self._level, {number: 0}))
        if without.moves is not None:
            self._learn(without.moves)
        return None if without.has_chain is None else not without.has_chain

    def _learn(self, moves: list[Move]) -> None:
        uses = [0] * len(self._level.rules)
        for move in moves:
            uses[move.rule] += 1
            self._fired.add(move.rule)
        self._fewest_uses = list(map(min, uses, self._fewest_uses or uses))
