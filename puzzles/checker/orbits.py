"""A level without its reversals and swaps.

Rewriting and then reversing is the same as reversing and then using the mirrored rule, and likewise
for a swap. So all reversals and swaps of a chain can be moved to its front. What is left leads from
an image of the start to the goal by images of the rules, each rule used as often as before.

Writing one letter for all those that swaps connect ("merged") also turns chains into chains, and
leaves the swaps nothing to do. Both views let a rule match anywhere, which only adds chains.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import apply
from .base import Meter, as_bool, field


@dataclass(frozen=True, slots=True)
class Orbits:
    rewrites: list[tuple[int, str, str]]  # Rule number, left side, right side; sorted.
    starts: list[str]
    goal: str
    letters: list[str]


def orbits_of(level: Level, evidence: Mapping[str, Any], meter: Meter) -> Orbits:
    turns = {rule for _, rule in level.usable_rules() if rule.kind is not Kind.REWRITE}
    names: dict[int, str] = {}
    if as_bool(field(evidence, "merged"), '"merged"'):
        swaps = {rule for rule in turns if rule.kind is Kind.SWAP}
        turns -= swaps
        for letter in level.letters():
            if ord(letter) not in names:
                names |= {ord(other): letter for (other,) in images_of((letter,), swaps, meter)}

    def images(*strings: str) -> list[tuple[str, ...]]:
        return images_of(tuple(string.translate(names) for string in strings), turns, meter)

    rewrites = [
        (number, left, right)
        for number, rule in level.usable_rules()
        if rule.kind is Kind.REWRITE
        for left, right in images(rule.left, rule.right)
    ]
    starts = [start for (start,) in images(level.start)]
    letters = sorted({letter.translate(names) for letter in level.letters()})
    return Orbits(rewrites, starts, level.goal.translate(names), letters)


def images_of(strings: tuple[str, ...], turns: set[Rule], meter: Meter) -> list[tuple[str, ...]]:
    found, pending = {strings}, [strings]
    while pending:
        before = pending.pop()
        for turn in turns:
            meter.tick(2 + sum(map(len, before)) // 16)
            after = tuple(apply(turn, string) for string in before)
            if after not in found:
                found.add(after)
                pending.append(after)
    return sorted(found)
