"""Evidence that the start cannot be respelled as the goal, letter by letter from the left.

Read the rules as equations. They must keep the length, and for two letters x and y there must be
at most one equation x·u = y·v, and none if x is y. Call strings equal if equations connect them.
The claim is: if x·X equals y·Y, then either x is y and X equals Y, or there is that equation, and
some S makes X equal u·S and Y equal v·S. So respelling never has a choice, and fails only if no
equal string begins as it should. This is Dehornoy's subword reversing.

The claim is plain for one move. It follows by induction on the length, and then on the moves, if it
carries over from x·X = z·Z and z·Z = y·Y. There Z has two beginnings, from z's equations with x and
with y. As the claim holds for shorter strings, Z equals a string that starts with the least common
continuation of both. So it is enough to test the claim on that, for each x, y and z.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import Any

from chainproof.puzzles.level import Level
from .base import Meter, require

Equations = dict[tuple[str, str], tuple[str, str]]  # Both ways round, by their first letters.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    equations = _read_equations(level)

    def continuations(string: str, target: str, longest: int) -> tuple[str, str] | None:
        """What both need at their ends to become equal, within `longest` letters."""
        letters = list(string)
        added = "".join(_respell(letters, target, equations, longest, meter))
        result = "".join(letters)
        return (added, result[len(target) :]) if result.startswith(target) else None

    require(not continuations(level.start, level.goal, 0), "the start can become the goal")
    for x, y, z in permutations(sorted({letter for letter, _ in equations}), 3):
        meter.tick()
        if (z, x) in equations and (z, y) in equations:
            (z_for_x, from_x), (z_for_y, from_y) = equations[z, x], equations[z, y]
            if ends := continuations(z_for_x, z_for_y, len(level.start)):
                carries_over = continuations(from_x + ends[0], from_y + ends[1], 0)
                require(carries_over, "respelling misses some equal strings")


def _read_equations(level: Level) -> Equations:
    equations: Equations = {}
    for number, rule in level.usable_rules():
        require(not rule.growth, f"rule {number} is no respelling")
        for old, new in {(rule.left, rule.right), (rule.right, rule.left)}:
            if old != new:
                only = equations.setdefault((old[0], new[0]), (old, new)) == (old, new)
                require(only, f"rule {number} is not the only equation for its first letters")
    return equations


def _respell(
    letters: list[str], target: str, equations: Equations, longest: int, meter: Meter
) -> Iterator[str]:
    """Make `letters` begin with `target`, as far as that goes.

    Where they run out, the letter that is needed is added and yielded, up to `longest` in all.
    """
    meter.tick(1 + (len(letters) + len(target)) // 4)
    wanted = list(enumerate(target))[::-1]
    while wanted:
        at, letter = wanted[-1]
        if at == len(letters) < longest:
            letters.append(letter)
            yield letter
        if at == len(letters):
            return
        if letters[at] == letter:
            wanted.pop()
            continue
        if (letters[at], letter) not in equations:
            return
        old, new = equations[letters[at], letter]
        meter.tick(2 + len(old))
        if letters[at : at + len(old)] == list(old):
            letters[at : at + len(old)] = new
        else:
            wanted += list(enumerate(old, at))[:0:-1]
