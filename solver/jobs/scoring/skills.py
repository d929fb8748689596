"""Choosing the right rules, measured apart from applying them correctly."""

from collections.abc import Iterable
from itertools import islice, pairwise

from rapidfuzz.distance import Levenshtein

from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import successors
from chainproof.solver.grading.answers import RuleNumbers, Strings
from chainproof.solver.grading.assignment import fitting_rules
from chainproof.solver.grading.grade import Grade

_PLACES_TRIED = 50


def rule_use(level: Level, grade: Grade) -> float | None:
    """The share of the answer's moves that apply a rule correctly, wherever they lead.

    Each step of a chain is judged alone, so one slip costs one move. Rule numbers do not show
    whether the model can apply them, so they have no score.
    """
    steps = _written_steps(grade.answer) if isinstance(grade.answer, Strings) else []
    if not steps:
        return None
    return sum(bool(fitting_rules(level, *step)) for step in steps) / len(steps)


def rule_choice(level: Level, grade: Grade, reference: Iterable[Move]) -> float | None:
    """The overlap (F1) of the rules that the answer used or meant with those of `reference`."""
    needed = {move.rule for move in reference}
    if isinstance(grade.answer, RuleNumbers):
        chosen = set(grade.answer.rules)
    elif isinstance(grade.answer, Strings):
        meant = (_meant(level, *step, needed) for step in _written_steps(grade.answer))
        chosen = {number for number in meant if number is not None}
    else:
        return None
    if grade.correct:
        return 1.0  # Whatever rules a valid chain uses are right ones.
    return 2 * len(chosen & needed) / max(1, len(chosen) + len(needed))


def _written_steps(answer: Strings) -> list[tuple[str, str]]:
    steps = enumerate(pairwise(answer.strings), start=1)
    return [step for number, step in steps if number != answer.gap]


def _meant(level: Level, before: str, after: str, needed: set[int]) -> int | None:
    """The rule that makes the step or, if none does, the one that comes nearest to making it.

    It must come nearer than no move at all does. Among equals, a needed rule is assumed.
    """
    if fits := fitting_rules(level, before, after):
        return min(fits, key=lambda number: number not in needed)
    tries = [
        (Levenshtein.distance(result, after), number not in needed, number)
        for number, rule in enumerate(level.rules)
        for _, result in islice(successors(rule, before, level.match), _PLACES_TRIED)
    ]
    if tries and min(tries)[0] < Levenshtein.distance(before, after):
        return min(tries)[2]
    return None
