"""The fewest edits after which the intended chain is a shortest one, or the only such, and
every chain needs the rules of `must_use`.

MaxSAT proposes edits, the solver looks for a chain that should not survive them, and that chain
becomes a clause. Every level that would do satisfies every clause. So the first proposal that
passes has the fewest edits, and if none is left, no edits of these kinds will do.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import successors
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.result import RESULT_VERSION
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.assignment import fitting_rules
from chainproof.solver.grading.judge import judge_strings
from .all_chains import SolutionGraph
from .edits import RuleEdit, edited, lessons, without_rules
from .proposals import WIDEST, Context, Proposal, Proposals
from .queries import NoTruthValue, Queries
from .reordering import changes, find_rivals, rules_to_reorder

_MOST_CONTEXTS = 200_000
_TRIES_BEFORE_LOOSENING = 16


@dataclass(frozen=True, slots=True)
class Tightening(NoTruthValue):
    """What `tighten` found. The fields are those of `tighten --json`."""

    name: str
    level: Level | None  # With the edits made. None if none will do, or none were found in time.
    edits: tuple[RuleEdit, ...]
    complete: bool  # The edits are proved fewest, or it is proved that none will do.
    limits_suffice: bool | None  # None if undecided.
    chain: list[str] | None  # The intended one, or with only a par, one of that length.
    cause: Cause

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "level": self.level and level_to_object(self.level),
            "edits": list(map(str, self.edits)),
            "complete": self.complete,
            "limits_suffice": self.limits_suffice,
            "chain": self.chain,
            "reason": str(self.cause),
            "cause": self.cause.to_json(),
            "version": RESULT_VERSION,
        }


def find_tightening(
    level: Level, budget: Budget, *, only_limits: bool = False, unique: bool = False
) -> Tightening:
    """Raises LevelError if the level intends nothing or something wrong, or has patterns."""
    level.require_strings("tighten")
    search = _Search(level, Queries(budget), unique)
    for _ in search.queries.rounds():
        with suppress(OutOfBudget):
            return search.run(only_limits)
    return search.unfinished()


class _Search:
    def __init__(self, level: Level, queries: Queries, unique: bool) -> None:
        self.level, self.queries, self.unique = level, queries, unique
        self.steps = _intended_steps(level)  # None: any length will do.
        self._lessons = lessons(level)
        self.limits_suffice: bool | None = None
        self._fallback: tuple[Proposal, list[str]] | None = None
        self._stop = Cause("out-of-time")
        self._rivals = cache(self._find_rivals)  # Each round begins anew.

    def run(self, only_limits: bool) -> Tightening:
        """Raises OutOfBudget at the first question that stays open."""
        try:
            if not self._intended_chain(self.level):
                cause = (
                    Cause("par-out-of-reach", steps=self.steps)
                    if self.steps is not None
                    else (Cause("cannot-be-solved", why=self.queries.shortest(self.level).cause))
                )
                return Tightening(self.level.name, None, (), True, False, None, cause)
            found = self._fewest({})
            self.limits_suffice = found is not None
            if not found and not only_limits:
                contexts = _contexts(self.level, self.queries.budget)
                # Copies of a rule stay alike, so that `must_use` can still name them together.
                copies = {n for numbers in self._lessons if len(numbers) > 1 for n in numbers}
                found = self._fewest({n: contexts[n] for n in contexts if n not in copies})
        except OutOfBudget as stop:
            self._stop = stop.cause
            raise
        steps = len(found[1]) - 1 if found else self.steps
        aim: dict[str, Any] = {"aim": "unique" if self.unique else "shortest", "steps": steps}
        if named := list(map(format_rule, self.level.must_use)):
            aim["hint"] = Cause("with-must-use", rules=named)
        if steps is None:
            cause = Cause("bypass-stays", edits="limits" if only_limits else "any", rules=named)
            return Tightening(self.level.name, None, (), True, False, None, cause)
        if not found:
            cause = Cause("edits-cannot", letters=WIDEST if self.level.answer else 1, **aim)
            cause = Cause("limits-cannot", **aim) if only_limits else cause
            return Tightening(self.level.name, None, (), True, False, None, cause)
        count = found[0].size
        if not count:
            return self._result(*found, True, Cause("tight-already", **aim))
        if self.limits_suffice:
            return self._result(*found, True, Cause("fewest-limits", count=count, **aim))
        return self._result(*found, True, Cause("fewest-edits", count=count, **aim))

    def unfinished(self) -> Tightening:
        stop = self.queries.budget.ended or self._stop
        if self._fallback:
            self.limits_suffice = self.limits_suffice is not False
            return self._result(*self._fallback, False, Cause("fewer-may-do", stop=stop))
        if self.limits_suffice is False:
            stop = Cause("context-undecided", stop=stop)
        return Tightening(self.level.name, None, (), False, self.limits_suffice, None, stop)

    def _result(
        self, proposal: Proposal, chain: list[str], complete: bool, cause: Cause
    ) -> Tightening:
        edits = tuple(proposal.edits(self.level))
        level = edited(self.level, edits)
        _moves(level, chain)
        return Tightening(level.name, level, edits, complete, self.limits_suffice, chain, cause)

    def _fewest(
        self, contexts: Mapping[int, Sequence[Context]]
    ) -> tuple[Proposal, list[str]] | None:
        with Proposals(self.level, contexts, self.queries.budget) as proposals:
            if self.level.answer:
                proposals.keep(self.level.answer)
                # The easiest level to decide. A shortcut there mostly ends the search at once,
                # and without one there is something to show if time runs out.
                with suppress(OutOfBudget):
                    self._try(_tightest(self.level, self.level.answer, bool(contexts)), proposals)
            for number, proposal in enumerate(iter(proposals.propose, None), 1):
                if chain := self._try(proposal, proposals):
                    return proposal, chain
                if number == _TRIES_BEFORE_LOOSENING and self._fallback:
                    with suppress(OutOfBudget):
                        self._loosen(self._fallback[0], proposals)
        return None

    def _loosen(self, proposal: Proposal, proposals: Proposals) -> None:
        """A long search may not end, so take back the edits that the fallback can do without."""
        for number in range(len(self.level.rules)):
            while looser := next(
                (each for each in proposal.looser(number) if self._try(each, proposals)), None
            ):
                proposal = looser

    def _try(self, proposal: Proposal, proposals: Proposals) -> list[str] | None:
        """The intended chain if `proposal` will do. If not, a clause now excludes it."""
        level = edited(self.level, proposal.edits(self.level))
        if self.steps and (shortcut := self._chain_within(level, self.steps - 1)):
            proposals.require(proposals.ways_to_stop(shortcut, _moves(level, shortcut)))
            return None
        if (chain := self._intended_chain(level)) is None:
            proposals.require(proposals.ways_to_loosen(proposal, range(len(level.rules))))
            return None
        for stricter in (without_rules(level, numbers) for numbers in self._lessons):
            if bypass := self._chain_within(stricter, None):
                proposals.require(proposals.ways_to_stop(bypass, _moves(stricter, bypass)))
                return None
        if self.unique and (rivals := self._rivals(level, len(chain) - 1)):
            ways = [way for c in rivals for way in proposals.ways_to_stop(c, _moves(level, c))]
            if self.steps is None:  # Looser rules may allow a shorter chain than both.
                ways += proposals.ways_to_loosen(proposal, range(len(level.rules)))
            if len(rivals) == 2 and changes(rivals[0]) == changes(rivals[1]):
                # With looser rules, a reordering may lead from one to the other.
                numbers = rules_to_reorder(self.level, rivals[0])
                ways += proposals.ways_to_loosen(proposal, numbers)
                # Context can also make a rule its own mirror image, which no reversal touches.
                if any(rule.kind is Kind.REVERSE for rule in level.rules):
                    ways += proposals.ways_to_change_context(proposal, numbers)
            proposals.require(ways)
            return None
        if not self._fallback or proposal.size < self._fallback[0].size:
            self._fallback = proposal, chain
        return chain

    def _intended_chain(self, level: Level) -> list[str] | None:
        if level.answer or self.steps is not None:
            return list(level.answer) if level.answer else self._chain_within(level, self.steps)
        if not (result := self.queries.shortest(level)).is_final:
            raise OutOfBudget(result.cause)
        return None if result.chain is None else list(result.chain)

    def _chain_within(self, level: Level, steps: int | None) -> list[str] | None:
        result = self.queries.any_chain(level, steps)
        if result.has_chain is None:
            raise OutOfBudget(result.cause)
        return None if result.chain is None else list(result.chain)

    def _find_rivals(self, level: Level, steps: int) -> Sequence[list[str]]:
        """Shortest chains that cannot all stay, if there are such."""

        def unlike_the_answer(*chains: list[str] | None) -> list[list[str]]:
            return [c for c in chains if c and level.answer and changes(c) != changes(level.answer)]

        if level.answer and (found := unlike_the_answer(self._chain_within(level, steps))):
            return found  # Far cheaper than the graph of all solutions.
        rivals = find_rivals(SolutionGraph(level, steps, self.queries.budget)) or ()
        return unlike_the_answer(*rivals)[:1] or rivals


def _intended_steps(level: Level) -> int | None:
    if not level.answer:
        if level.par is None and not level.must_use:
            raise LevelError(Cause("nothing-intended", name=level.name), name=level.name)
        return level.par
    ruling = judge_strings(level, Strings(level.answer))
    if not ruling.correct:
        cause = Cause("cannot-keep-answer", name=level.name, detail=ruling.message)
        raise LevelError(cause, name=level.name)
    return len(level.answer) - 1


def _moves(level: Level, chain: Sequence[str]) -> tuple[Move, ...]:
    ruling = judge_strings(level, Strings(tuple(chain)))
    if not ruling.correct:
        raise InternalFault(f"tighten holds a chain that is wrong: {ruling.message}")
    return ruling.moves


def _tightest(level: Level, answer: Sequence[str], with_context: bool) -> Proposal:
    """The tightest rules that still make the answer's own moves."""
    moves = _moves(level, answer)
    uses = Counter(move.rule for move in moves)
    limits = {n: uses[n] for n, rule in level.usable_rules() if rule.limit != uses[n]}
    contexts: dict[int, Context] = {}
    for string, move in zip(answer, moves, strict=False):
        if with_context and move.position is not None:
            here = Context.at(level.rules[move.rule], string, move.position)
            contexts[move.rule] = here.shared_with(contexts.get(move.rule, here))
    return Proposal(limits, contexts)


def _contexts(level: Level, budget: Budget) -> dict[int, Sequence[Context]]:
    """Letters before a rewrite, after it, or both. Without an answer to show which, one each.

    A context that fits no step of the answer does no more than the limit 0, for no fewer edits.
    """
    rewrites = {n: rule for n, rule in level.usable_rules() if rule.kind is Kind.REWRITE}
    if not level.answer:
        letters = ["", *level.letters()]
        if len(rewrites) * len(letters) ** 2 > _MOST_CONTEXTS:
            raise OutOfBudget(Cause("too-large", technique="tighten"))
        every = tuple(Context(*pair) for pair in product(letters, repeat=2))
        return dict.fromkeys(rewrites, every)
    found: dict[int, set[Context]] = defaultdict(set)
    anywhere = replace(level, match=Match.ANY)
    for before, after in pairwise(level.answer):
        for number in fitting_rules(anywhere, before, after).keys() & rewrites.keys():
            for position, string in successors(rewrites[number], before, Match.ANY):
                if cause := budget.ended:
                    raise OutOfBudget(cause)
                if string == after and position is not None:
                    found[number].update(Context.at(rewrites[number], before, position).parts())
    return {number: sorted(found[number]) for number in sorted(found)}
