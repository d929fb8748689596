"""MaxSAT over edits that tighten rules: the fewest that satisfy all that was learnt so far.

A rule may get a lower limit, which is one edit, and context, which is one edit for each letter.
The bound on the edits rises only when the formula has no model within it, and clauses are only
ever added, so every proposal is a smallest one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import pairwise, product

from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Solver

from chainproof.puzzles.level import Level, Match, Move, Rule
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.grading.assignment import fitting_rules
from .edits import RuleEdit

WIDEST = 3  # Letters of context before a rule, and after it.
_CONFLICTS_PER_SLICE = 1000


@dataclass(frozen=True, slots=True, order=True)
class Context:
    """Letters that must stand around a rewrite: `ab→c` with `x` before it is `xab→xc`."""

    before: str = ""
    after: str = ""

    @classmethod
    def at(cls, rule: Rule, string: str, position: int) -> "Context":
        """The most that may be asked for where `rule` applies in `string`."""
        end = position + len(rule.left)
        return cls(string[max(0, position - WIDEST) : position], string[end : end + WIDEST])

    @property
    def size(self) -> int:
        return len(self.before) + len(self.after)

    def parts(self) -> Iterator["Context"]:
        """All that it includes."""
        for start, end in product(range(len(self.before) + 1), range(len(self.after) + 1)):
            yield Context(self.before[start:], self.after[:end])

    def shared_with(self, other: "Context") -> "Context":
        return max(filter(other.includes, self.parts()), key=lambda part: part.size)

    def around(self, rule: Rule) -> Rule:
        left, right = (self.before + side + self.after for side in (rule.left, rule.right))
        return replace(rule, left=left, right=right)

    def includes(self, other: "Context") -> bool:
        return self.before.endswith(other.before) and self.after.startswith(other.after)


@dataclass(frozen=True, slots=True)
class Proposal:
    """New limits and contexts, by the numbers of their rules."""

    limits: Mapping[int, int]
    contexts: Mapping[int, Context]

    @property
    def size(self) -> int:
        """The number of edits."""
        return len(self.limits) + sum(context.size for context in self.contexts.values())

    def context(self, number: int) -> Context:
        return self.contexts.get(number, Context())

    def looser(self, number: int) -> Iterator["Proposal"]:
        """With less on one rule: no context, one letter fewer, or its old limit."""
        own = self.context(number)
        less = Context(), Context(own.before[1:], own.after), Context(own.before, own.after[:-1])
        for context in less:
            if context != own:
                yield Proposal(self.limits, {**self.contexts, number: context})
        if number in self.limits:
            yield Proposal({n: x for n, x in self.limits.items() if n != number}, self.contexts)

    def edits(self, level: Level) -> Iterator[RuleEdit]:
        """One for each limit and each letter. Those of one rule build on each other."""
        for number in sorted({*self.limits, *self.contexts}):
            forms, context = [level.rules[number]], self.context(number)
            for letter in (
                *map(Context, context.before[::-1]),
                *(Context("", x) for x in context.after),
            ):
                forms.append(letter.around(forms[-1]))
            if number in self.limits:
                forms.append(replace(forms[-1], limit=self.limits[number]))
            yield from (RuleEdit(number, before, after) for before, after in pairwise(forms))


class Proposals(AbstractContextManager["Proposals"]):
    """`contexts` are those that each rule may get. Raises OutOfBudget."""

    def __init__(
        self, level: Level, contexts: Mapping[int, Sequence[Context]], budget: Budget
    ) -> None:
        self._level, self._budget = level, budget
        self._pool, self._solver = IDPool(), Solver(name="glucose4")
        # On the main thread PySAT takes over Ctrl-C, raises its own error, and leaves it blocked.
        self._aside = ThreadPoolExecutor(1)
        self._limits: dict[int, dict[int, int]] = defaultdict(dict)  # "Its limit is at most n."
        self._contexts: dict[int, dict[Context, int]] = {}  # "It has just this context."
        self._uses: dict[int, list[int]] = defaultdict(list)  # "This intended step uses it."
        self._edits = [self._id("limited", number) for number, _ in level.usable_rules()]
        for number, choices in contexts.items():
            self._offer(number, choices)
        self._allow(0)

    def __exit__(self, *error: object) -> None:
        self._aside.shutdown()
        self._solver.delete()

    def keep(self, chain: Sequence[str]) -> None:
        """Some choice of rules must still make `chain`. Call this first."""
        anywhere = replace(self._level, match=Match.ANY)
        for step, (before, after) in enumerate(pairwise(chain)):
            self._spend()
            uses = {n: self._id("uses", step, n) for n in fitting_rules(anywhere, before, after)}
            self.require(uses.values())
            for number, used in uses.items():
                self._uses[number].append(used)
                fitting = self._contexts_by_fit(number, before, after)
                self.require([-used, *fitting[True]])
        for number, used_by in self._uses.items():
            if (limit := self._level.rules[number].limit) is not None:
                self._at_most(limit, used_by)

    def require(self, any_of: Iterable[int]) -> None:
        self._solver.add_clause(list(any_of))

    def ways_to_stop(self, chain: Sequence[str], moves: Sequence[Move]) -> list[int]:
        """Literals of which one holds just if these rules no longer make `chain`."""
        uses = Counter(move.rule for move in moves)
        ways = {self._limit(number, count - 1) for number, count in uses.items()}
        for move, (before, after) in zip(moves, pairwise(chain), strict=True):
            ways.update(self._contexts_by_fit(move.rule, before, after)[False])
        return sorted(ways)

    def ways_to_loosen(self, proposal: Proposal, numbers: Collection[int]) -> list[int]:
        """Literals of which one holds if these rules make some chain that `proposal` forbids.

        Under `match: first`, more context can open a place that an earlier match had hidden.
        """
        ways = [-self._limit(n, limit) for n, limit in proposal.limits.items() if n in numbers]
        if self._level.match is Match.FIRST:
            return ways + self.ways_to_change_context(proposal, numbers)
        for number in self._contexts.keys() & numbers:
            own, choices = proposal.context(number), self._contexts[number]
            ways += [chosen for other, chosen in choices.items() if not other.includes(own)]
        return ways

    def ways_to_change_context(self, proposal: Proposal, numbers: Collection[int]) -> list[int]:
        return [-self._contexts[n][proposal.context(n)] for n in self._contexts.keys() & numbers]

    def propose(self) -> Proposal | None:
        """The fewest edits, with limits as high as they can be. None if no edits will do."""
        while (model := self._solve([self._id("within", self._most)])) is None:
            if self._solve([]) is None:
                return None
            self._allow(self._most + 1)
        contexts = {
            number: context
            for number, choices in self._contexts.items()
            for context, chosen in choices.items()
            if chosen in model
        }
        fixed = [self._contexts[number][context] for number, context in contexts.items()]
        ladders = {number: sorted(ladder.items()) for number, ladder in self._limits.items()}
        fixed += [-low for ladder in ladders.values() for _, low in ladder if low not in model]
        limits = {}
        for number, ladder in ladders.items():
            for limit, low in ladder:
                if low in model and self._solve([*fixed, -low]) is None:
                    limits[number] = limit
                    break
                fixed.append(-low)
        return Proposal(limits, {n: c for n, c in contexts.items() if c != Context()})

    def _id(self, *name: object) -> int:
        return int(self._pool.id(name))

    def _offer(self, number: int, contexts: Sequence[Context]) -> None:
        self._spend()
        choices = {c: self._id("context", number, c) for c in (Context(), *contexts)}
        self._contexts[number] = choices
        self.require(choices.values())
        self._at_most(1, list(choices.values()))
        letters = set()
        for context, chosen in choices.items():
            for place in range(-len(context.before), len(context.after)):
                letters.add(letter := self._id("letter", number, place))
                self.require([-chosen, letter])
        self._edits += sorted(letters)

    def _contexts_by_fit(self, number: int, before: str, after: str) -> dict[bool, list[int]]:
        """The contexts with which the rule makes this step, and those with which it does not."""
        if number not in self._contexts:
            self._offer(number, ())
        choices = self._contexts[number]
        forms = tuple(context.around(self._level.rules[number]) for context in choices)
        fits = fitting_rules(replace(self._level, rules=forms), before, after)
        by_fit: dict[bool, list[int]] = {True: [], False: []}
        for index, chosen in enumerate(choices.values()):
            by_fit[index in fits].append(chosen)
        return by_fit

    def _limit(self, number: int, limit: int) -> int:
        """Only limits that some clause speaks of get a variable: no other stops anything more."""
        ladder = self._limits[number]
        if limit not in ladder:
            low = self._id("limit", number, limit)
            self.require([-low, self._id("limited", number)])
            for other, variable in ladder.items():
                self.require([-low, variable] if limit < other else [-variable, low])
            self._at_most(limit, self._uses[number], low)
            ladder[limit] = low
        return ladder[limit]

    def _allow(self, edits: int) -> None:
        self._most = edits
        self._at_most(edits, self._edits, self._id("within", edits))

    def _at_most(self, count: int, literals: list[int], *conditions: int) -> None:
        if count < len(literals):
            encoded = self._aside.submit(CardEnc.atmost, literals, count, vpool=self._pool)
            for clause in encoded.result().clauses:
                self.require([*clause, *(-condition for condition in conditions)])

    def _solve(self, assumptions: list[int]) -> set[int] | None:
        while True:
            self._spend()
            self._solver.conf_budget(_CONFLICTS_PER_SLICE)
            answer = self._aside.submit(self._solver.solve_limited, assumptions).result()
            if answer is not None:
                return set(self._solver.get_model()) if answer else None

    def _spend(self) -> None:
        if cause := self._budget.ended:
            raise OutOfBudget(cause)
