"""A level that grows around one marker and then cancels there, as a machine with a queue.

No regular set of its strings need be an invariant, since both sides of the marker must agree. But
the growing and the cancelling can be followed together, keeping level on the marker's left. What
one is ahead by on the right is then a queue. `checker/queues.py` has the argument.
"""

from collections.abc import Iterator
from typing import NamedTuple

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import format_rule
from chainproof.solver.core.findings import Unsolvable
from chainproof.solver.provers import shapes
from .machines import TooLarge
from .transducers import CAUGHT, ENDED, NONE, Transducer, Word

_OUTSIDE = ""  # It stands for a marker beyond the start, and beyond the goal.
_EDGE = (NONE,)  # It stands before every string.
_MOST_CONTROLS, _MOST_STEPS = 60, 5_000


class _Link(NamedTuple):
    source: str
    left: Word
    right: Word  # In the order of the queue.
    target: str


class _Control(NamedTuple):
    early: str
    late: str
    lead: Word  # What the late side is ahead by, on the left.
    owner: int  # The side that is ahead on the right: 0 is the early one.


def queues(level: Level) -> Iterator["Queue"]:
    """Inwards and outwards, if the level has the shape."""
    if not (markers := shapes.markers(level)):
        return
    rules = dict(level.usable_rules())
    early = {number for number, rule in rules.items() if rule.left in markers}
    late = [rule for number, rule in rules.items() if number not in early]
    strings = [level.start, level.goal, *(r.left for r in late), *(r.right for r in rules.values())]
    last = markers - {rules[number].left for number in early}
    if all(shapes.loss(string, "", markers) == 1 for string in strings) and all(
        rule.right in last and rule.left[0] not in markers for rule in late
    ):
        yield from (Queue(level, markers, early, inward) for inward in (True, False))


class Queue:
    """A state is a string: a letter for its control, and then the queue."""

    def __init__(self, level: Level, markers: set[str], early: set[int], inward: bool) -> None:
        self._level, self._markers, self._early, self._inward = level, markers, early, inward
        self._letters = level.letters()
        self._links = [self._link(_OUTSIDE, level.start)], [self._link(_OUTSIDE, level.goal)]
        for number, rule in level.usable_rules():
            sides = (rule.left, rule.right) if number in early else (rule.right, rule.left)
            self._links[number not in early].append(self._link(*sides))
        self._firsts = [_Control(m, m, (), 0) for m in ([_OUTSIDE] if inward else sorted(markers))]
        self._controls = list(self._firsts)

    def transducer(self) -> Transducer:
        """May raise TooLarge."""
        steps: list[tuple[_Control, _Control, Word, Word]] = []
        for control in self._controls:  # It grows on the way.
            for then, own, other in self._steps(control):
                steps.append((control, then, own, other))
                both = then, then._replace(owner=1 - then.owner)
                self._controls += [each for each in both if each not in self._controls]
                if len(self._controls) > _MOST_CONTROLS:
                    raise TooLarge
        name = {control: len(self._letters) + at for at, control in enumerate(self._controls)}
        made = Transducer(len(self._letters) + len(name))
        root, target, end = made.state(), made.state(), made.letters
        made.stages.append(([root], target))
        made.arc(ending := made.state(), NONE, end, ENDED)
        for control in self._firsts:
            made.rewrite(made.origin, (), (name[control],), ending)
        for control in self._controls:
            is_last = (control.early == _OUTSIDE) != self._inward
            if is_last and control.early == control.late and not control.lead:
                made.rewrite(target, (name[control], end), (), CAUGHT)
        appending = {}
        for control, then, own, other in steps:
            if own not in appending:
                appending[own] = made.loop(made.state(), range(len(self._letters)))
                made.rewrite(appending[own], (end,), own, ending)
            made.rewrite(root, (name[control], *other), (name[then],), appending[own])
            for short in (other[:size] for size in range(len(other))):
                shared = min(len(short + own), len(other))
                ahead, behind = (short + own)[shared:], other[shared:]
                if (short + own)[:shared] == other[:shared]:
                    owner = name[then._replace(owner=then.owner ^ bool(behind))]
                    made.rewrite(
                        root, (name[control], *short, end), (owner, *ahead, *behind), ending
                    )
        return made

    def refutation(self, rows: list[list[int]], accepting: list[bool]) -> Unsolvable:
        """From an invariant of the transducer."""
        size = len(self._letters)
        evidence: dict[str, object] = {
            "kind": "queue",
            "direction": "inward" if self._inward else "outward",
            "early": sorted(self._early),
            "markers": "".join(sorted(self._markers)),
            "letters": "".join(self._letters),
            "next": [row[:size] for row in rows],
            "uses": [[[]] * accepts for accepts in accepting],
            "entries": [
                [early, late, list(lead), owner, state]
                for (early, late, lead, owner), state in zip(
                    self._controls, rows[0][size:], strict=True
                )
            ],
        }
        rules = [format_rule(self._level.rules[number]) for number in sorted(self._early)]
        return Unsolvable(Cause("stages-never-meet", rules=rules), evidence)

    def _link(self, marker: str, string: str) -> _Link:
        numbers = tuple(map(self._letters.index, string))
        (at,) = (at for at, letter in enumerate(string) if letter in self._markers)
        left, right = _EDGE * (marker == _OUTSIDE) + numbers[:at], numbers[at + 1 :]
        if self._inward:
            return _Link(marker, left, right[::-1], string[at])
        return _Link(string[at], left[::-1], right, marker)

    def _steps(self, control: _Control) -> Iterator[tuple[_Control, Word, Word]]:
        """One early move, and late ones until they have caught up on the left.

        Each comes with what the queue's owner adds on the right, and what the other side does.
        """
        early, late = self._links
        pending: list[tuple[_Link, str, Word, Word]]
        pending = [
            (link, control.late, control.lead, ()) for link in early if link.source == control.early
        ]
        for link, marker, left, right in pending:  # It grows on the way.
            if len(pending) > _MOST_STEPS:
                raise TooLarge
            if left[: len(link.left)] == link.left:
                own, other = (right, link.right) if control.owner else (link.right, right)
                yield (
                    _Control(link.target, marker, left[len(link.left) :], control.owner),
                    own,
                    other,
                )
            elif link.left[: len(left)] == left:
                onward = (each for each in late if each.source == marker)
                pending += [(link, x.target, left + x.left, right + x.right) for x in onward]
