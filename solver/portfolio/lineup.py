"""Every technique, and the line-ups in which it runs."""

from dataclasses import replace
from functools import cache

from chainproof.puzzles.level import Level
from chainproof.solver.core.technique import Engine, Role, Technique

# A name, a function in `solver/`, a role, and (share of a core, seconds of delay) in each line-up.
# Beside the engines' own line-ups, "wide" changes that of "auto" for large levels, and "proof"
# proves a verdict again for its certificate. Counting is the first prover, as its reasons are
# plainer and it soon ends. The automata go on for long, and take a quarter of a core together.
# The one long call of "drat" cannot take turns, so its share gets it a core of its own.
# fmt: off
# ruff: noqa: E501 (one line for each technique)
_TABLE: tuple[tuple[str, str, Role, dict[str, tuple[float, float]]], ...] = (
    ("sat", "engines.sat:deepen_by_cases", Role.ENGINE, {"auto": (0.7, 1), "wide": (4, 0), "sat": (4, 0)}),
    ("sweep", "engines.sweep.rounds:sweep", Role.ENGINE, {"auto": (5, 0), "wide": (4, 0), "sweep": (1, 0)}),
    ("search", "engines.search:search", Role.ENGINE, {"auto": (2, 0), "wide": (0.3, 0), "search": (1, 0), "proof": (2, 0)}),
    ("best-first", "engines.best_first:best_first", Role.ENGINE, {"auto": (0.7, 0)}),
    ("smt", "engines.smt:deepen", Role.ENGINE, {"smt": (4, 0)}),
    ("invariant", "provers.invariant:prove", Role.PROVER, {}),
    ("counting", "provers.counting.programs:prove", Role.PROVER, {"auto": (0.4, 0.02), "smt": (0.4, 0.3), "proof": (0.4, 0.02)}),
    ("automaton", "provers.automata.synthesis:prove", Role.PROVER, {"auto": (0.4, 0.2), "sat": (0.4, 0.5), "proof": (0.4, 0.2)}),
    ("completion", "provers.automata.completion:prove", Role.PROVER, {"auto": (0.5, 0.5), "proof": (0.5, 0.5)}),
    ("refinement", "provers.automata.refinement:prove", Role.PROVER, {"auto": (0.15, 1), "proof": (0.15, 1)}),
    ("normal-forms", "provers.knuth_bendix:prove", Role.PROVER, {"auto": (0.1, 1), "proof": (0.1, 1)}),
    ("length-bound", "provers.termination:prove", Role.PROVER, {"auto": (0.05, 0.5), "sat": (0.05, 1), "smt": (0.05, 0.5)}),
    ("counting-bound", "provers.counting.programs:bound", Role.BOUNDER, {"auto": (0.1, 0.5), "smt": (0.1, 0.5), "proof": (0.1, 0.5)}),
    ("distances", "engines.sweep.evidence:refute", Role.BOUNDER, {"proof": (2, 0)}),
    ("drat", "engines.certified_sat:refute", Role.BOUNDER, {"proof": (1000, 0)}),
)
# fmt: on

# The techniques that take levels with a pattern, each with its function for them.
_FOR_PATTERNS: dict[str, str] = {}
# These are in no line-up for a level without one.
_ONLY_FOR_PATTERNS = {"layers"}


def _technique(name: str, path: str, role: Role) -> Technique:
    other = f"chainproof.solver.{_FOR_PATTERNS[name]}" if name in _FOR_PATTERNS else None
    return Technique(name, f"chainproof.solver.{path}", role, pattern_path=other)


TECHNIQUES = {name: _technique(name, path, role) for name, path, role, _ in _TABLE}

# Most levels take less than starting a worker. These need no back end, so they get a few turns
# first, one after the other, in the caller's process.
_OPENINGS = {
    "auto": ("invariant", "search"),
    "proof": ("invariant", "search"),
    "search": ("search",),
}

# With so many moves to choose from, search drowns within a few layers and the sweep's automaton is
# slow to build, while a formula only grows in proportion.
_WIDE_LETTERS, _WIDE_RULES = 300, 100


def opening(name: str) -> list[Technique]:
    return [TECHNIQUES[technique] for technique in _OPENINGS.get(name, ())]


def lineup(name: str, level: Level) -> list[Technique]:
    """The techniques that race in worker processes, those with the largest shares first."""
    is_wide = name == Engine.AUTO and (
        max(map(len, level.ends.values())) > _WIDE_LETTERS or len(level.rules) > _WIDE_RULES
    )
    if level.has_patterns:
        return list(_lineup(name, False))
    return [t for t in _lineup(name, is_wide) if t.name not in _ONLY_FOR_PATTERNS]


@cache
def _lineup(name: str, is_wide: bool) -> list[Technique]:
    chosen = []
    for technique, _, _, places in _TABLE:
        if name in places:
            share, delay = places.get("wide", places[name]) if is_wide else places[name]
            chosen.append(replace(TECHNIQUES[technique], share=share, delay=delay))
    return sorted(chosen, key=lambda technique: -technique.share)
