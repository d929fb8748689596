"""Proves string-rewriting puzzles shortest or unsolvable. `__all__` is the public API."""

from importlib import import_module

# The names load on first use, so that a command or a worker imports only what it needs.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from chainproof.api.authoring import diff, lint, repair, tighten
    from chainproof.api.evaluating import Scores, check, generate, prompt, reward, score
    from chainproof.api.loading import encode, load, parse
    from chainproof.api.proving import solve, verify
    from chainproof.puzzles.errors import InternalFault, LevelError
    from chainproof.puzzles.level import Level, Move
    from chainproof.solver.core.result import Result, Verdict
    from chainproof.solver.grading.grade import Grade
    from chainproof.solver.grading.judge import Fault
    from chainproof.solver.jobs.design.diff import Difference
    from chainproof.solver.jobs.design.remarks import Review
    from chainproof.solver.jobs.design.repair import Repairs
    from chainproof.solver.jobs.design.tighten import Tightening
    from chainproof.solver.jobs.verification import Verification

__all__ = [
    "Difference",
    "Fault",
    "Grade",
    "InternalFault",
    "Level",
    "LevelError",
    "Move",
    "Repairs",
    "Result",
    "Review",
    "Scores",
    "Tightening",
    "Verdict",
    "Verification",
    "check",
    "diff",
    "encode",
    "generate",
    "lint",
    "load",
    "parse",
    "prompt",
    "repair",
    "reward",
    "score",
    "solve",
    "tighten",
    "verify",
]
_HOMES = (
    "puzzles.level",
    "puzzles.errors",
    "solver.core.result",
    "api.loading",
    "api.proving",
    "api.authoring",
    "api.evaluating",
    "solver.grading.judge",
    "solver.grading.grade",
    "solver.jobs.verification",
    "solver.jobs.design.diff",
    "solver.jobs.design.remarks",
    "solver.jobs.design.repair",
    "solver.jobs.design.tighten",
)


def __getattr__(name: str) -> object:
    for home in _HOMES if name in __all__ else ():
        if name in (names := vars(import_module(f"chainproof.{home}"))):
            return globals().setdefault(name, names[name])
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
