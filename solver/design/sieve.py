"""Rules out edits of an unsolvable level without solving each of them."""

from chainproof.puzzles.checker.base import Limits, Rejected
from chainproof.puzzles.checker.evidence import check_evidence
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.design.edits import Edit, Part, PartEdit, edited
from chainproof.solver.design.inquiry import Inquiry
from chainproof.solver.design.reach import Reach
from chainproof.solver.findings import Evidence
from chainproof.solver.result import Result, Verdict

# These list one level's states or refute its formula, so they are large and fit no other level.
_PARTICULAR = ("closed-set", "length-bound")
_SECONDS_PER_CHECK = 0.02
_MOST_PROOFS = 32


class Sieve:
    def __init__(self, level: Level, inquiry: Inquiry) -> None:
        self._level, self._inquiry = level, inquiry
        self._ahead, self._behind = (Reach(level, way, inquiry) for way in (True, False))
        self._proofs: list[Evidence] = []

    def learn(self, result: Result) -> None:
        """Keep the proof of one unsolvable version: most edits leave an invariant standing."""
        proof = result.evidence
        if result.verdict is Verdict.UNSOLVABLE and proof and proof["kind"] not in _PARTICULAR:
            self._proofs = [proof, *(p for p in self._proofs if p != proof)][:_MOST_PROOFS]

    def rules_out(self, edit: Edit) -> bool:
        return self._is_out_of_reach(edit) or self._has_proof(edited(self._level, [edit]))

    def _is_out_of_reach(self, edit: Edit) -> bool:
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

    def _has_proof(self, level: Level) -> bool:
        for index, proof in enumerate(self._proofs):
            limits = Limits(_SECONDS_PER_CHECK, cancel=self._inquiry.watch.cancel)
            try:
                if not self._inquiry.over and check_evidence(level, proof, limits) is None:
                    # The next edit is a neighbour of this one, and likely has the same proof.
                    self._proofs.insert(0, self._proofs.pop(index))
                    return True
            except Rejected:
                continue
        return False
