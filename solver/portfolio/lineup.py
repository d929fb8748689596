"""Every technique, what it takes, and the line-ups in which it runs."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache

from chainproof.puzzles.level import ON_PATTERNS, ON_REWRITES, ON_STRINGS, Feature, Level, Match
from chainproof.puzzles.turns import turns_of
from chainproof.solver.core.technique import Engine, Role, Technique
from chainproof.solver.provers import shapes

# A name, a function in `solver/`, a role, the features that it takes, and its places: a share of a
# core and seconds of delay, for an engine, or for an engine on levels of one shape. Counting is the
# first prover, as its reasons are plainer and it soon ends. The automata go on for long.
# fmt: off
# ruff: noqa: E501 (one line for each technique)
_TABLE: tuple[tuple[str, str, Role, frozenset[Feature], dict[str, tuple[float, float]]], ...] = (
    ("sat", "engines.sat:deepen_by_cases", Role.ENGINE, ON_PATTERNS, {"auto": (0.7, 1), "sat": (4, 0)}),
    ("sweep", "engines.sweep.rounds:sweep", Role.ENGINE, ON_STRINGS, {"auto": (8, 0), "auto long-turning": (32, 0), "sweep": (1, 0)}),
    ("guided", "engines.sweep.guided:search_guided", Role.ENGINE, ON_STRINGS, {"auto leftmost": (16, 0), "auto leftmost-turning": (64, 0), "sweep leftmost": (2, 0)}),
    ("potentials", "provers.counting.potentials:search", Role.BOUNDER, ON_STRINGS, {"auto": (1, 0.5), "auto short": (16, 0.3)}),
    ("timeline", "engines.sweep.timeline:search_timelines", Role.ENGINE, ON_REWRITES, {"auto long-leftmost": (64, 0.1)}),
    ("search", "engines.search:search", Role.ENGINE, ON_PATTERNS, {"auto": (2, 0), "search": (1, 0)}),
    ("regular-search", "provers.automata.regular_search:search", Role.ENGINE, ON_PATTERNS, {"auto patterns": (2, 0), "search patterns": (2, 0)}),
    ("best-first", "engines.best_first:best_first", Role.ENGINE, ON_STRINGS, {"auto": (0.7, 0), "auto two-way": (3, 0)}),
    ("peaks", "engines.peaks:find_peak", Role.ENGINE, ON_REWRITES, {"auto markers": (6, 0)}),
    ("smt", "engines.smt:deepen", Role.ENGINE, ON_PATTERNS, {"smt": (4, 0)}),
    ("invariant", "provers.invariant:prove", Role.PROVER, ON_PATTERNS, {}),
    ("counting", "provers.counting.programs:prove", Role.PROVER, ON_PATTERNS, {"auto": (2, 0.05), "smt": (0.4, 0.3)}),
    ("automaton", "provers.automata.synthesis:prove", Role.PROVER, ON_PATTERNS, {"auto": (0.7, 0.2), "auto short rewrites": (8, 0.3), "sat": (0.4, 0.5)}),
    ("saturation", "provers.automata.saturation:prove", Role.PROVER, ON_PATTERNS, {"auto": (2, 0.3), "auto short": (16, 0.3), "auto patterns": (10, 0.3), "auto leftmost": (6, 0.3)}),
    ("normal-forms", "provers.knuth_bendix:prove", Role.PROVER, ON_STRINGS, {"auto": (0.1, 1), "auto two-way": (8, 0.1)}),
    ("reversing", "provers.reversing:prove", Role.PROVER, ON_REWRITES, {"auto respelling": (2, 0.05)}),
    ("parsing", "provers.parsing:parse", Role.BOUNDER, ON_REWRITES, {"auto": (16, 0.05)}),
    ("overhangs", "provers.overhangs:prove", Role.BOUNDER, ON_REWRITES, {"auto markers": (4, 0.05)}),
    ("length-bound", "provers.termination:prove", Role.PROVER, ON_STRINGS, {"sat": (0.05, 1), "smt": (0.05, 0.5)}),
    ("counting-bound", "provers.counting.programs:bound", Role.BOUNDER, ON_PATTERNS, {"auto": (0.5, 0.5), "auto grammar": (4, 0.1), "auto sorting": (3, 0.3), "smt": (0.1, 0.5)}),
    ("drat", "engines.certified_sat:refute", Role.CERTIFIER, ON_STRINGS, {"auto": (8, 1)}),
)
# fmt: on
TECHNIQUES = {
    name: Technique(name, f"chainproof.solver.{path}", role, takes)
    for name, path, role, takes, _ in _TABLE
}

# Most levels take less than starting a worker. These need no back end, so they get a few slices
# first, one after the other, in the caller's process.
_OPENINGS = {Engine.AUTO: ("invariant", "search", "sweep"), Engine.SEARCH: ("search",)}

_SHAPES: dict[str, Callable[[Level], object]] = {
    "patterns": lambda level: level.has_patterns,
    "two-way": shapes.is_two_way,
    "respelling": shapes.respells,
    "grammar": shapes.grammars,
    "markers": shapes.markers,
    "sorting": shapes.sorts,
    "short": shapes.is_short,
    "short rewrites": lambda level: shapes.is_short(level) and level.features() <= ON_REWRITES,
    "long-turning": lambda level: shapes.is_long(level, Match.ANY) and turns_of(level),
    "long-leftmost": lambda level: shapes.is_long(level, Match.FIRST),
    "leftmost-turning": lambda level: (
        level.match is Match.FIRST and turns_of(level) and not shapes.is_short(level)
    ),
    "leftmost": lambda level: level.match is Match.FIRST,
}


def opening(engine: Engine, without: Collection[str] = ()) -> list[Technique]:
    return [TECHNIQUES[name] for name in _OPENINGS.get(engine, ()) if name not in without]


def lineup(engine: Engine, level: Level, without: Collection[str] = ()) -> list[Technique]:
    """The techniques that race in worker processes, those with the largest shares first."""
    places = *(f"{engine} {shape}" for shape, fits in _SHAPES.items() if fits(level)), engine
    return [technique for technique in _lineup(places) if technique.name not in without]


@cache
def _lineup(places: tuple[str, ...]) -> list[Technique]:
    """Each technique takes the first of these places that it has."""
    chosen = []
    for name, *_, own in _TABLE:
        if place := next((own[each] for each in places if each in own), None):
            chosen.append(replace(TECHNIQUES[name], share=place[0], delay=place[1]))
    return sorted(chosen, key=lambda technique: -technique.share)
