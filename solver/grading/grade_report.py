"""Grades in words, for people."""

from collections import Counter
from collections.abc import Sequence

from chainproof.puzzles.causes import counted
from chainproof.solver.grading.answers import RuleNumbers
from chainproof.solver.grading.explain import shown
from chainproof.solver.grading.grade import Grade
from chainproof.solver.grading.judge import Fault


def describe(grade: Grade) -> str:
    outcome = {True: "correct", False: f"wrong ({grade.fault})", None: "undecided"}[grade.correct]
    lines = [f"{grade.name}: {outcome}: {grade.message}."]
    if (index := grade.last_winnable) is not None:
        when = f"after move {index}" if index else "the start"
        if index and isinstance(grade.answer, RuleNumbers):
            when += ", with the places that were tried"
        string = shown(grade.prefix[index])
        lines.append(
            f"  The last string from which the goal could be reached is {string} ({when})."
        )
    if grade.correct is False and grade.shortest is not None:
        lines.append(f"  The shortest chain has {counted(grade.shortest, 'move')}.")
    return "\n".join(lines)


def summarize(grades: Sequence[Grade], unreadable: int) -> str:
    """A table of how many answers are correct, and how many have each fault."""
    faults = Counter(grade.fault for grade in grades)
    correct = [grade for grade in grades if grade.correct]
    rows = [
        ("correct", len(correct)),
        ("  shortest", sum(g.steps is not None and g.steps == g.shortest for g in correct)),
        ("wrong", sum(grade.correct is False for grade in grades)),
        *((f"  {fault}", faults[fault]) for fault in Fault if faults[fault]),
        ("undecided", sum(grade.correct is None for grade in grades)),
        *([("unreadable", unreadable)] if unreadable else []),
        ("total", total := len(grades) + unreadable),
    ]
    lines = (f"{label:<16}{count:>8,}{count / max(total, 1):>8.0%}" for label, count in rows)
    return "\n".join([f"{'Summary':<16}{'answers':>8}{'share':>8}", *lines])
