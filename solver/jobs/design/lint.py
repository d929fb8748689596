"""What a designer cannot see in a level."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.notation import format_chain, format_rule, format_whole_number
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import RESULT_VERSION, Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .all_chains import SolutionGraph, graph_of
from .diff import Change, Pair, compare
from .difficulty import Difficulty, measure
from .edits import with_limit
from .lookalikes import Draft
from .queries import LeastLimit, Queries, least_limit
from .reach import Reach, can_fire
from .reordering import find_rivals

# Shares of the time that is left when their turn comes. The rules get the rest.
_SHARE_OF_VERDICT = 0.6
_SHARE_OF_COMPARISON = 0.5
_SHARE_OF_SOLUTIONS = 0.3
_SHARE_OF_REQUIRED_SOLUTIONS = 0.7
_SHARE_OF_DIFFICULTY = 0.2


class Topic(StrEnum):
    UNSOLVABLE = "unsolvable"
    SHORTCUT = "shortcut"
    PAR_TOO_LOW = "par_too_low"
    WRONG_ANSWER = "wrong_answer"
    DUPLICATE = "duplicate"
    NOT_UNIQUE = "not_unique"
    NEVER_FIRES = "never_fires"
    OPTIONAL = "optional"
    NEEDED = "needed"
    LEAST_LIMIT = "least_limit"
    SOLUTIONS = "solutions"


# These make a level unfit to ship; the others are for the designer to weigh.
FAULTS = frozenset({Topic.UNSOLVABLE, Topic.SHORTCUT, Topic.PAR_TOO_LOW, Topic.WRONG_ANSWER})
# What may be required of a level, and the finding that is then an error too.
REQUIREMENTS = {"unique": Topic.NOT_UNIQUE, "needed": Topic.OPTIONAL, "distinct": Topic.DUPLICATE}


def required(names: str | Iterable[str]) -> frozenset[Topic]:
    """The findings that a list like "unique,needed" makes errors. Raises ValueError."""
    lists = [names] if isinstance(names, str) else names
    words = [word for each in lists for word in each.replace(",", " ").split()]
    for word in words:
        if word not in REQUIREMENTS:
            raise ValueError(Cause("unknown-requirement", word=word, known=list(REQUIREMENTS)))
    return frozenset(REQUIREMENTS[word] for word in words)


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding: proved true, or undecided. What is proved false is not remarked on."""

    topic: Topic
    proved: bool
    message: Cause
    rule: int | None = None
    value: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.topic.value,
            "status": "proved" if self.proved else "undecided",
            "rule": self.rule,
            "value": self.value,
            "message": str(self.message),
            "cause": self.message.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Review:
    """What `lint` found."""

    result: Result
    remarks: tuple[Remark, ...]
    required: frozenset[Topic] = frozenset()
    unique: bool | None = None  # One shortest solution, up to reordering. None if not known.
    duplicate_of: str | None = None
    difficulty: Difficulty | None = None

    @property
    def faults(self) -> list[Remark]:
        """The errors, and the open questions that may hide one."""
        return list(filter(self.is_fault, self.remarks))

    @property
    def passed(self) -> bool | None:
        """Whether the level is free of errors. None if that is undecided."""
        if any(fault.proved for fault in self.faults):
            return False
        return None if self.faults else True

    def is_fault(self, remark: Remark) -> bool:
        may_be_optional = remark.topic is Topic.NEEDED and not remark.proved
        return (Topic.OPTIONAL if may_be_optional else remark.topic) in FAULTS | self.required

    def to_json(self) -> dict[str, Any]:
        # Scripts count on the kinds of `findings`, so others join them only on request.
        unlisted = set(REQUIREMENTS.values()) - self.required
        return {
            "name": self.result.name,
            "verdict": self.result.verdict.value,
            "steps": self.result.steps,
            "passed": self.passed,
            "findings": [r.to_json() for r in self.remarks if r.topic not in unlisted],
            "unique": self.unique,
            "optional": [r.rule for r in self.remarks if r.topic is Topic.OPTIONAL],
            "duplicate_of": self.duplicate_of,
            "difficulty": self.difficulty and self.difficulty.to_json(),
            "version": RESULT_VERSION,
        }


def lint(
    draft: Draft, budget: Budget, *, require: Collection[Topic] = (), quiet: bool = False
) -> Review:
    """With `quiet`, it looks for errors only."""
    level, duplicate_of = draft.level, draft.duplicate_of
    queries = Queries(budget)
    budget = queries.budget
    result = solve_level(level, budget.start(_SHARE_OF_VERDICT))
    remarks = [*_solvability(result), *_intentions(level, result)]
    if draft.earlier and level.par is None and not level.answer and result.has_chain:
        remarks += _shortening(draft.earlier, level, budget.start(_SHARE_OF_COMPARISON))
    if duplicate_of is not None:
        remarks.append(Remark(Topic.DUPLICATE, True, Cause("duplicate-level", of=duplicate_of)))
    unique, difficulty, about_solutions = None, None, []
    if result.has_chain and (Topic.NOT_UNIQUE in require or not quiet):
        share = _SHARE_OF_REQUIRED_SOLUTIONS if Topic.NOT_UNIQUE in require else _SHARE_OF_SOLUTIONS
        graph = graph_of(level, result, budget.start(share))
        rivalry = _rivalry(graph)
        unique = True if rivalry is None else False if rivalry.proved else None
        about_solutions = [_count(graph), *filter(None, [rivalry])]
        if not quiet:
            difficulty = measure(level, result, graph, budget.start(_SHARE_OF_DIFFICULTY))
        del graph  # The questions that follow need its memory.
    if Topic.OPTIONAL in require or not quiet:
        remarks += _Rules(level, result, queries).all_remarks(only_needs=quiet)
    remarks += about_solutions
    review = Review(result, tuple(remarks), frozenset(require), unique, duplicate_of, difficulty)
    return replace(review, remarks=tuple(review.faults)) if quiet else review


def _solvability(result: Result) -> Iterator[Remark]:
    if result.verdict is Verdict.UNSOLVABLE:
        yield Remark(Topic.UNSOLVABLE, True, Cause("cannot-be-solved", why=result.cause))
    elif result.chain is None:
        yield Remark(Topic.UNSOLVABLE, False, Cause("whether-solvable", why=result.cause))


def _intentions(level: Level, result: Result) -> Iterator[Remark]:
    """Without a par, a right intended answer states the intended length."""
    intended, source = level.par, "par"
    if level.answer:
        ruling = judge_strings(level, Strings(level.answer))
        if not ruling.correct:
            cause = Cause("intended-answer-wrong", detail=ruling.message)
            yield Remark(Topic.WRONG_ANSWER, True, cause, value=ruling.step)
        elif intended is None:
            intended, source = len(level.answer) - 1, "answer"
    if intended is None or result.lower_bound is None:
        return
    aim = {"source": source, "intended": format_whole_number(intended)}
    if result.chain and result.steps is not None and result.steps < intended:
        cause = Cause("shortcut", steps=result.steps, chain=format_chain(result.chain), **aim)
        yield Remark(Topic.SHORTCUT, True, cause, value=result.steps)
    elif result.lower_bound > intended:
        cause = Cause("par-too-low", steps=result.lower_bound, **aim)
        yield Remark(Topic.PAR_TOO_LOW, True, cause, value=result.lower_bound)
    else:
        if result.lower_bound < intended:
            yield Remark(Topic.SHORTCUT, False, Cause("whether-shortcut", **aim))
        if source == "par" and (result.steps is None or result.steps > intended):
            yield Remark(Topic.PAR_TOO_LOW, False, Cause("whether-par-reached", **aim))


def _shortening(earlier: Level, level: Level, budget: Budget) -> Iterator[Remark]:
    """A level that states no length is held to the one that it had."""
    if earlier.same_puzzle(level):
        return
    difference = compare(Pair(earlier, level), budget)
    old, new = difference.old, difference.new
    if difference.change is Change.UNDECIDED:
        yield Remark(Topic.SHORTCUT, False, Cause("whether-shortened"))
    elif difference.change is Change.SHORTER:
        assert old and new and new.chain
        edits = list(map(str, (difference.blame and difference.blame.edits) or difference.edits))
        chain = format_chain(new.chain)
        cause = Cause("shortened", before=old.steps, steps=new.steps, edits=edits, chain=chain)
        yield Remark(Topic.SHORTCUT, True, cause, value=new.steps)


def _count(graph: SolutionGraph | None) -> Remark:
    if graph is None:
        return Remark(Topic.SOLUTIONS, False, Cause("how-many-solutions"))
    cause = Cause(
        "solution-count", count=graph.count, many=graph.count != 1, steps=len(graph.links)
    )
    return Remark(Topic.SOLUTIONS, True, cause, value=graph.count)


def _rivalry(graph: SolutionGraph | None) -> Remark | None:
    with suppress(OutOfBudget):
        if graph:
            if not (rivals := find_rivals(graph)):
                return None
            one, other = map(format_chain, rivals)
            return Remark(Topic.NOT_UNIQUE, True, Cause("rival-solutions", one=one, other=other))
    return Remark(Topic.NOT_UNIQUE, False, Cause("whether-unique"))


class _Rules:
    """A chain of a stricter level solves this one too, so each tells of all the rules."""

    def __init__(self, level: Level, result: Result, queries: Queries) -> None:
        self._level, self._queries = level, queries
        self._solvable = result.moves is not None
        self._fired: set[int] = set()
        self._fewest_uses: list[int] | None = None
        if result.moves is not None:
            self._learn(result.moves)

    def all_remarks(self, only_needs: bool) -> list[Remark]:
        ahead = None if only_needs else Reach(self._level, True, self._queries)
        for _ in self._queries.rounds():
            remarks: list[Remark] = []
            for number in range(len(self._level.rules)):
                remarks += self._firing(number, ahead) if ahead else ()
                remarks += self._need(number, not only_needs) if self._solvable else ()
        return remarks

    def _named(self, number: int) -> dict[str, Any]:
        return {"number": number, "rule": format_rule(self._level.rules[number])}

    def _firing(self, number: int, ahead: Reach) -> Iterator[Remark]:
        fires = number in self._fired or can_fire(self._level, number, ahead, self._queries)
        if fires is None:
            yield Remark(
                Topic.NEVER_FIRES, False, Cause("whether-fires", **self._named(number)), number
            )
        elif not fires:
            yield Remark(
                Topic.NEVER_FIRES, True, Cause("never-fires", **self._named(number)), number
            )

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
        without = self._queries.any_chain(with_limit(self._level, number, 0))
        if without.moves is not None:
            self._learn(without.moves)
        return None if without.has_chain is None else not without.has_chain

    def _learn(self, moves: list[Move]) -> None:
        uses = [0] * len(self._level.rules)
        for move in moves:
            uses[move.rule] += 1
            self._fired.add(move.rule)
        self._fewest_uses = list(map(min, uses, self._fewest_uses or uses))
