"""Every technique, and the line-ups in which it runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from chainproof.puzzles.level import Level, Match
from chainproof.solver.core.technique import Engine, Role, Technique
from chainproof.solver.provers import shapes

# A name, a function in `solver/`, a role, and (share of a core, seconds of delay) in each line-up.
# Beside the engines' own line-ups, "proof" proves a verdict again for its certificate; "wide",
# "patterns" and the shapes below change a line-up for levels of their kind. Counting is the first
# prover, as its reasons are plainer and it soon ends. The automata go on for long.
# The one long call of "drat" cannot take turns, so its share gets it a core of its own.
# fmt: off
# ruff: noqa: E501 (one line for each technique)
_TABLE: tuple[tuple[str, str, Role, dict[str, tuple[float, float]]], ...] = (
    ("sat", "engines.sat:deepen_by_cases", Role.ENGINE, {"auto": (0.7, 1), "wide": (4, 0), "sat": (4, 0)}),
    ("sweep", "engines.sweep.rounds:sweep", Role.ENGINE, {"auto": (8, 0), "sweep": (1, 0), "proof": (8, 0)}),
    ("guided", "engines.sweep.guided:search_guided", Role.ENGINE, {"leftmost": (16, 0), "sweep": (2, 0)}),
    ("unlimited", "engines.sweep.unlimited:sweep_unlimited", Role.ENGINE, {"auto": (2, 1.5)}),
    ("search", "engines.search:search", Role.ENGINE, {"auto": (2, 0), "wide": (0.3, 0), "search": (1, 0), "proof": (2, 0)}),
    ("regular-search", "provers.automata.regular_search:search", Role.ENGINE, {"patterns": (2, 0), "search": (2, 0)}),
    ("best-first", "engines.best_first:best_first", Role.ENGINE, {"auto": (0.7, 0)}),
    ("smt", "engines.smt:deepen", Role.ENGINE, {"smt": (4, 0)}),
    ("invariant", "provers.invariant:prove", Role.PROVER, {}),
    ("counting", "provers.counting.programs:prove", Role.PROVER, {"auto": (2, 0.05), "smt": (0.4, 0.3), "proof": (2, 0.05)}),
    ("automaton", "provers.automata.synthesis:prove", Role.PROVER, {"auto": (0.7, 0.2), "patterns": (0.7, 0.2), "sat": (0.4, 0.5), "proof": (0.4, 0.2)}),
    ("completion", "provers.automata.completion:prove", Role.PROVER, {"auto": (0.7, 0.5), "patterns": (1.5, 0.3), "proof": (0.5, 0.5)}),
    ("refinement", "provers.automata.refinement:prove", Role.PROVER, {"auto": (0.15, 1), "patterns": (0.7, 0.2), "proof": (0.15, 1)}),
    ("normal-forms", "provers.knuth_bendix:prove", Role.PROVER, {"auto": (0.1, 1), "two-way": (8, 0.1), "proof": (0.1, 1)}),
    ("quotients", "provers.quotients:prove", Role.PROVER, {"two-way": (4, 0.3)}),
    ("reversing", "provers.reversing:prove", Role.PROVER, {"respelling": (2, 0.05)}),
    ("parsing", "provers.parsing:parse", Role.BOUNDER, {"grammar": (16, 0.05)}),
    ("overhangs", "provers.overhangs:prove", Role.BOUNDER, {"markers": (4, 0.05)}),
    ("inversions", "provers.counting.orders:bound", Role.BOUNDER, {"sorting": (3, 0.3)}),
    ("length-bound", "provers.termination:prove", Role.PROVER, {"auto": (0.05, 0.5), "sat": (0.05, 1), "smt": (0.05, 0.5)}),
    ("counting-bound", "provers.counting.programs:bound", Role.BOUNDER, {"auto": (0.5, 0.5), "grammar": (4, 0.1), "smt": (0.1, 0.5), "proof": (0.5, 0.5)}),
    ("drat", "engines.certified_sat:refute", Role.BOUNDER, {"proof": (1000, 0)}),
)
# fmt: on

_FOR_PATTERNS = {
    "sat",
    "search",
    "regular-search",
    "smt",
    "invariant",
    "counting",
    "automaton",
    "completion",
    "refinement",
    "counting-bound",
}
# These are in no line-up for a level without one.
_ONLY_FOR_PATTERNS = {"regular-search"}


def _technique(name: str, path: str, role: Role) -> Technique:
    return Technique(name, f"chainproof.solver.{path}", role, takes_patterns=name in _FOR_PATTERNS)


TECHNIQUES = {name: _technique(name, path, role) for name, path, role, _ in _TABLE}

# Most levels take less than starting a worker. These need no back end, so they get a few turns
# first, one after the other, in the caller's process.
_OPENINGS = {
    "auto": ("invariant", "search", "sweep"),
    "proof": ("invariant", "search", "sweep"),
    "search": ("search",),
}

# With so many moves to choose from, search drowns within a few layers, while a formula only
# grows in proportion.
_WIDE_LETTERS, _WIDE_RULES = 300, 100

# On a level of one of these shapes, the place of that name counts in "auto" and in "proof".
_SHAPES: dict[str, Callable[[Level], object]] = {
    "two-way": shapes.is_two_way,
    "respelling": shapes.respells,
    "grammar": shapes.grammars,
    "markers": shapes.markers,
    "sorting": shapes.sorts,
    "leftmost": lambda level: level.match is Match.FIRST,
}


def opening(name: str) -> list[Technique]:
    return [TECHNIQUES[technique] for technique in _OPENINGS.get(name, ())]


def lineup(name: str, level: Level) -> list[Technique]:
    """The techniques that race in worker processes, those with the largest shares first."""
    is_wide = name == Engine.AUTO and (
        max(map(len, level.ends.values())) > _WIDE_LETTERS or len(level.rules) > _WIDE_RULES
    )
    shaped = name in (Engine.AUTO, "proof")
    if level.has_patterns:
        return list(_lineup(("patterns", name) if shaped else (name,)))
    names = (*(shape for shape in _SHAPES if shaped and _SHAPES[shape](level)), *["wide"] * is_wide)
    return [t for t in _lineup((*names, name)) if t.name not in _ONLY_FOR_PATTERNS]


@cache
def _lineup(names: tuple[str, ...]) -> list[Technique]:
    """Each technique takes the first of these places that it has."""
    chosen = []
    for technique, _, _, places in _TABLE:
        if place := next((places[name] for name in names if name in places), None):
            chosen.append(replace(TECHNIQUES[technique], share=place[0], delay=place[1]))
    return sorted(chosen, key=lambda technique: -technique.share)
