"""Says plainly what an invariant automaton shows.

Each trait is checked against the automaton, so it holds for every string that it accepts. The
simplest one that sets the target apart is taken.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import and_
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.provers.reasons import limits_of
from .expressions import expression, literal
from .machines import Counters, Machine, TooLarge, common_string, explore, matching

_LONGEST_PIECE = 4
_LONGEST_EXPRESSION = 50
_LONGEST_TARGET = 200

_Outline = list[str | None]  # Letters, and None for any string.


def explain(level: Level, machine: Machine, forward: bool, counters: Counters) -> Unsolvable:
    """The finding for an invariant that holds the start (or, backwards, the goal) alone."""
    accepted = machine.relabelled(lambda label: int(label != 0))
    target, states = level.goal if forward else level.start, len(accepted.next)
    limits = limits_of(level, (number for group in counters.groups for number in group))
    about = {"direction": "forward" if forward else "backward", "limits": limits}
    if (pattern := level.goal_pattern if forward else level.start_pattern) is not None:
        cause = _cause_for_all(accepted, matching(accepted.letters, pattern), about)
    elif found := next(_traits(accepted, target), None):
        shared, trait, _ = found
        cause = Cause("shared-trait" if shared else "excluded-trait", trait=trait, **about)
    else:
        cause = Cause("automaton", states=states, **about)
        # A pattern this close to the target explains little alone, but shows where to look.
        hint = _written(_Accepted(accepted).outline(target, least_open=1))
        if hint and len(hint) <= _LONGEST_EXPRESSION:
            trait = Cause("matches", pattern=hint)
            cause = Cause("automaton-excludes", states=states, trait=trait, **about)
    return Unsolvable(cause, machine.as_evidence(forward, counters))


def _cause_for_all(machine: Machine, targets: Machine, about: dict[str, Any]) -> Cause:
    """Among what sets one target apart, the simplest that sets them all apart."""
    example = common_string(targets, targets, and_)
    if example is None:
        return Cause("matches-nothing", end="goal" if about["direction"] == "forward" else "start")
    for shared, trait, pattern in _traits(machine, example):
        with suppress(TooLarge):
            if pattern is None or _all_do(targets, pattern, not shared):
                code = "trait-of-no-target" if shared else "trait-of-every-target"
                return Cause(code, trait=trait, **about)
    return Cause("automaton-without-targets", states=len(machine.next), **about)


def _all_do(targets: Machine, pattern: _Outline, match: bool) -> bool:
    """Whether every target matches `pattern` or, without `match`, fails to."""
    if not match:
        return _Accepted(targets).lacks(pattern)

    def onward(places: Iterable[int]) -> frozenset[int]:
        found = set(places)
        return frozenset(found | {at + 1 for at in found if pattern[at : at + 1] == [None]})

    def after(places: frozenset[int], letter: str) -> frozenset[int]:
        fitting = (at for at in places - {len(pattern)} if pattern[at] in (None, letter))
        return onward(at + (pattern[at] is not None) for at in fitting)

    others = explore(
        targets.letters,
        onward([0]),
        lambda places: [after(places, letter) for letter in targets.letters],
        lambda places: int(len(pattern) not in places),
    )
    return common_string(targets, others, and_) is None


def _traits(machine: Machine, target: str) -> Iterator[tuple[bool, Cause, _Outline | None]]:
    """What all accepted strings do (True) and the target does not, or the other way round.

    Each comes with its pattern, or with None if it sets apart all that is not accepted.
    """
    language = _Accepted(machine)
    for letter in machine.letters if not machine.labels[0] else ():
        others = [other for other in machine.letters if other != letter]
        if not target.startswith(letter) and all(language.lacks([x, None]) for x in others):
            yield True, Cause("starts-with", string=format_string(letter)), [letter, None]
        if not target.endswith(letter) and all(language.lacks([None, x]) for x in others):
            yield True, Cause("ends-in", string=format_string(letter)), [None, letter]
    for size in range(1, min(len(target), _LONGEST_PIECE) + 1):
        head = target[:_LONGEST_TARGET]
        for piece in dict.fromkeys(head[at : at + size] for at in range(len(head) - size + 1)):
            if language.lacks(inside := [None, *piece, None]):
                yield False, Cause("contains", string=format_string(piece)), inside
        if language.lacks(front := [*target[:size], None]):
            yield False, Cause("starts-with", string=format_string(target[:size])), front
        if language.lacks(back := [None, *target[-size:]]):
            yield False, Cause("ends-in", string=format_string(target[-size:])), back
    outline = language.outline(target, least_open=len(target) // 2 + 1)
    patterns = [
        (True, expression(machine, 1), None),
        (False, expression(machine, 0), None),
        (False, _written(outline), outline),
    ]
    for shared, text, pattern in sorted(patterns, key=lambda pattern: len(pattern[1] or "")):
        if text and len(text) <= _LONGEST_EXPRESSION:
            yield shared, Cause("matches", pattern=text), pattern


class _Accepted:
    """Questions about outlines."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def lacks(self, pattern: _Outline) -> bool:
        machine, states = self.machine, {0}
        for item in pattern:
            if item is not None:
                states = {machine.read(item, state) for state in states}
                continue
            fresh = states
            while fresh := {target for state in fresh for target in machine.next[state]} - states:
                states = states | fresh
        return not any(machine.labels[state] for state in states)

    def outline(self, target: str, least_open: int) -> _Outline | None:
        """The target with as much as possible left open, if enough of its letters can be."""
        if len(target) ** 2 * len(self.machine.next) > 200_000:
            return None
        pattern: _Outline = list(target)
        for at, letter in enumerate(target):
            pattern[at] = None
            if not self.lacks(pattern):
                pattern[at] = letter
        if pattern.count(None) < least_open:
            return None
        return [x for at, x in enumerate(pattern) if x or at == 0 or pattern[at - 1]]


def _written(outline: _Outline | None) -> str:
    return "".join(".*" if item is None else literal(item) for item in outline or ())
