"""Rules out edits of an unsolvable level without solving the edited level."""

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Evidence
from chainproof.solver.core.result import Result, Verdict
from .edits import Edit, Part, PartEdit
from .reach import MOST_WORK, Reach

# Every question begins with these two, which find their proofs again as fast as one is checked.
_AT_A_GLANCE = ("invariant", "search")
# These list one level's states or refute its formula, so they are large and fit no other level.
_PARTICULAR = ("closed-set", "closure", "length-bound")
_SECONDS_PER_CHECK = 0.02
_MOST_PROOFS = 32


class Sieve:
    """One short walk from each end, which shows the edits that cannot come into play."""

    def __init__(self, level: Level, budget: Budget, work: int = MOST_WORK) -> None:
        self._level = level
        self._ahead, self._behind = (Reach(level, way, budget, work) for way in (True, False))

    def rules_out(self, edit: Edit) -> bool:
        """A solution must use an edited rule, as there is none without it. Up to its first use,
        and after its last, the moves are those of the level as it is."""
        ahead, behind = self._ahead, self._behind
        closed_ahead = ahead.complete and self._level.goal not in ahead.strings
        closed_behind = behind.complete and self._level.start not in behind.strings
        if isinstance(edit, PartEdit):
            if edit.part is Part.GOAL:
                return closed_ahead and edit.after not in ahead.strings
            return edit.part is Part.START and closed_behind and edit.after not in behind.strings
        if edit.after is None or edit.after.kind is not Kind.REWRITE:
            return False
        return (closed_ahead and not ahead.shows(edit.after.left)) or (
            closed_behind and not behind.shows(edit.after.right)
        )


class Refutations:
    """The proofs of unsolvable versions of a level. Most edits leave an invariant standing."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._proofs: list[Evidence] = []

    def learn(self, result: Result) -> None:
        proof = result.evidence
        is_dear = result.verdict is Verdict.UNSOLVABLE and result.engine not in _AT_A_GLANCE
        if is_dear and proof and proof["kind"] not in _PARTICULAR:
            self._proofs = [proof, *(p for p in self._proofs if p != proof)][:_MOST_PROOFS]

    def refute(self, level: Level) -> bool:
        for index, proof in enumerate(self._proofs):
            budget = self._budget.start(at_most=_SECONDS_PER_CHECK)
            try:
                if not budget.ended and check_evidence(level, proof, Meter(budget.guard())) is None:
                    # The next edit is a neighbour of this one, and likely has the same proof.
                    self._proofs.insert(0, self._proofs.pop(index))
                    return True
            except (Rejected, OutOfBudget):
                continue
        return False
