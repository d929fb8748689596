"""What a designer cannot see in a level."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import format_chain, format_rule
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import judge_strings
from chainproof.solver.portfolio.solve import solve_level
from .all_chains import SolutionGraph, graph_of
from .diff import Change, compare
from .difficulty import brief_seconds, measure
from .edits import without_rules
from .queries import Queries
from .remarks import Remark, Review, Topic, undecided
from .reordering import find_rivals
from .rule_uses import RuleUses

# Shares of the time that is left when their turn comes. The rules get the rest.
_SHARE_OF_VERDICT = 0.6
_SHARE_OF_COMPARISON = 0.5
_SHARE_OF_BYPASSES = 0.7
_SHARE_OF_SOLUTIONS = 0.3
_SHARE_OF_REQUIRED_SOLUTIONS = 0.7
_SHARE_OF_DIFFICULTY = 0.2
_SHARE_OF_NEEDS = 0.9


def review(
    level: Level,
    budget: Budget,
    *,
    require: Collection[Topic] = (),
    quiet: bool = False,
    earlier: Level | None = None,
    is_brief: bool = False,
) -> Review:
    """With `quiet`, it looks for errors only. If it `is_brief`, only those may take long."""
    budget = budget.start()
    result = solve_level(level, budget.start(_SHARE_OF_VERDICT))
    for_notes = brief_seconds(result) if is_brief else math.inf
    remarks = [*_solvability(result), *_intentions(level, result)]
    if earlier and level.par is None and not level.answer and result.has_chain:
        remarks += _shortening(earlier, level, budget.start(_SHARE_OF_COMPARISON))
    if result.verdict is not Verdict.UNSOLVABLE:
        remarks += bypasses(level, Queries(budget.start(_SHARE_OF_BYPASSES), True))
    unique, difficulty, about_solutions = None, None, []
    if result.has_chain and (Topic.NOT_UNIQUE in require or not quiet):
        if Topic.NOT_UNIQUE in require:
            graph = graph_of(level, result, budget.start(_SHARE_OF_REQUIRED_SOLUTIONS))
        else:
            graph = graph_of(level, result, budget.start(_SHARE_OF_SOLUTIONS, for_notes))
        rivalry = _rivalry(level, graph)
        unique = True if rivalry is None else False if rivalry.proved else None
        about_solutions = [_count(level, graph), *filter(None, [rivalry])]
        if not quiet:
            difficulty = measure(level, result, graph, budget.start(_SHARE_OF_DIFFICULTY))
        del graph  # The questions that follow need its memory.
    queries = Queries(budget, mostly_unsolvable=True)
    uses = RuleUses(level, result, queries)
    if Topic.OPTIONAL in require and (quiet or is_brief):
        queries.budget = budget.start(1 if quiet else _SHARE_OF_NEEDS)
        needs = uses.all_remarks(only_needs=True)
        remarks += needs if quiet else ()  # Else they come again below, from memory.
    if not quiet:
        queries.budget = budget.start(at_most=for_notes)
        remarks += uses.all_remarks(only_needs=False)
    remarks += about_solutions
    found = Review(result, tuple(remarks), frozenset(require), unique, difficulty)
    return found.errors_only() if quiet else found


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
    aim = {"source": source, "intended": str(intended)}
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


def bypasses(level: Level, queries: Queries) -> Iterator[Remark]:
    """The breaches of `must_use`."""
    for _ in queries.rounds():
        remarks = [_bypass(level, rule, queries) for rule in level.must_use]
    return filter(None, remarks)


def _bypass(level: Level, rule: Rule, queries: Queries) -> Remark | None:
    numbers, named = level.numbers_of(rule), format_rule(rule)
    if not numbers:
        return Remark(Topic.BYPASS, True, Cause("no-rule-to-use", rule=named))
    found = queries.any_chain(without_rules(level, numbers))
    if found.chain:
        cause = Cause("bypass", rule=named, chain=format_chain(found.chain))
        return Remark(Topic.BYPASS, True, cause, numbers[0], found.steps)
    if found.has_chain is None:
        return Remark(Topic.BYPASS, False, Cause("whether-bypass", rule=named), numbers[0])
    return None


def _shortening(earlier: Level, level: Level, budget: Budget) -> Iterator[Remark]:
    """A level that states no length is held to the one that it had."""
    if earlier.same_puzzle(level):
        return
    difference = compare(earlier, level, budget)
    old, new = difference.old, difference.new
    if difference.change is Change.UNDECIDED:
        yield Remark(Topic.SHORTCUT, False, Cause("whether-shortened"))
    elif difference.change is Change.SHORTER:
        assert old is not None and new is not None and new.chain
        edits = list(map(str, (difference.blame and difference.blame.edits) or difference.edits))
        chain = format_chain(new.chain)
        cause = Cause("shortened", before=old.steps, steps=new.steps, edits=edits, chain=chain)
        yield Remark(Topic.SHORTCUT, True, cause, value=new.steps)


def _count(level: Level, graph: SolutionGraph | None) -> Remark:
    if graph is None:
        return undecided(level, Topic.SOLUTIONS, Cause("how-many-solutions"))
    cause = Cause(
        "solution-count", count=graph.count, many=graph.count != 1, steps=len(graph.links)
    )
    return Remark(Topic.SOLUTIONS, True, cause, value=graph.count)


def _rivalry(level: Level, graph: SolutionGraph | None) -> Remark | None:
    with suppress(OutOfBudget):
        if graph:
            if not (rivals := find_rivals(graph)):
                return None
            one, other = map(format_chain, rivals)
            return Remark(Topic.NOT_UNIQUE, True, Cause("rival-solutions", one=one, other=other))
    return undecided(level, Topic.NOT_UNIQUE, Cause("whether-unique"))
