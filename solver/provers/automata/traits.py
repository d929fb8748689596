"""Says plainly what an invariant automaton shows.

Each trait is checked against the automaton, so it holds for every string that it accepts. The
simplest one that sets the target apart is taken.
"""

from collections.abc import Iterator

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.provers.reasons import limits_of
from .expressions import expression, literal
from .machines import Counters, Machine, combine

_LONGEST_PIECE = 4
_LONGEST_EXPRESSION = 50
_LONGEST_TARGET = 200


def explain(level: Level, machine: Machine, forward: bool, counters: Counters) -> Unsolvable:
    """The finding for an invariant that holds the start (or, backwards, the goal) alone."""
    accepted = combine(machine, machine, lambda label, _: int(label != 0))
    target, states = level.goal if forward else level.start, len(accepted.next)
    limits = limits_of(level, (number for group in counters.groups for number in group))
    about = {"direction": "forward" if forward else "backward", "limits": limits}
    if found := next(_traits(accepted, target), None):
        shared, trait = found
        cause = Cause("shared-trait" if shared else "excluded-trait", trait=trait, **about)
    else:
        cause = Cause("automaton", states=states, **about)
        # A pattern this close to the target explains little alone, but shows where to look.
        hint = _Accepted(accepted).outline(target, least_open=1)
        if hint and len(hint) <= _LONGEST_EXPRESSION:
            trait = Cause("matches", pattern=hint)
            cause = Cause("automaton-excludes", states=states, trait=trait, **about)
    return Unsolvable(cause, machine.as_evidence(forward, counters))


def _traits(machine: Machine, target: str) -> Iterator[tuple[bool, Cause]]:
    """What all accepted strings do (True) and the target does not, or the other way round."""
    language = _Accepted(machine)
    if not target:
        yield False, Cause("is-empty")
    for letter in machine.letters if not machine.labels[0] else ():
        others = [other for other in machine.letters if other != letter]
        if not target.startswith(letter) and all(language.lacks([x, None]) for x in others):
            yield True, Cause("starts-with", string=format_string(letter))
        if not target.endswith(letter) and all(language.lacks([None, x]) for x in others):
            yield True, Cause("ends-in", string=format_string(letter))
    for size in range(1, min(len(target), _LONGEST_PIECE) + 1):
        head = target[:_LONGEST_TARGET]
        for piece in dict.fromkeys(head[at : at + size] for at in range(len(head) - size + 1)):
            if language.lacks([None, *piece, None]):
                yield False, Cause("contains", string=format_string(piece))
        if language.lacks([*target[:size], None]):
            yield False, Cause("starts-with", string=format_string(target[:size]))
        if language.lacks([None, *target[-size:]]):
            yield False, Cause("ends-in", string=format_string(target[-size:]))
    patterns = [(True, expression(machine, 1)), (False, expression(machine, 0))]
    patterns.append((False, language.outline(target, least_open=len(target) // 2 + 1)))
    for shared, text in sorted(patterns, key=lambda pattern: len(pattern[1] or "")):
        if text and len(text) <= _LONGEST_EXPRESSION:
            yield shared, Cause("matches", pattern=text)


class _Accepted:
    """Questions about patterns: lists of letters and of None, which stands for any string."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def lacks(self, pattern: list[str | None]) -> bool:
        machine, states = self.machine, {0}
        for item in pattern:
            if item is not None:
                states = {machine.read(item, state) for state in states}
                continue
            fresh = states
            while fresh := {target for state in fresh for target in machine.next[state]} - states:
                states = states | fresh
        return not any(machine.labels[state] for state in states)

    def outline(self, target: str, least_open: int) -> str | None:
        """The target with as much as possible left open, if enough of its letters can be."""
        if len(target) ** 2 * len(self.machine.next) > 200_000:
            return None
        pattern: list[str | None] = list(target)
        for at, letter in enumerate(target):
            pattern[at] = None
            if not self.lacks(pattern):
                pattern[at] = letter
        if pattern.count(None) < least_open:
            return None
        kept = [x for at, x in enumerate(pattern) if x or at == 0 or pattern[at - 1]]
        return "".join(".*" if item is None else literal(item) for item in kept)
