"""Reversals and swaps, together called turns, and what they make of strings and of rules.

Every technique takes these from here. The checker has its own copy, so that it shares no mistake.
"""

import math
from collections.abc import Iterator, Mapping

from .level import Kind, Level, Rule
from .moves import apply

Plan = tuple[int, ...]  # The numbers of some reversals and swaps, in order.


def turns_of(level: Level) -> dict[int, Rule]:
    """The different reversals and swaps that may be used, each by its first number."""
    numbers: dict[Rule, int] = {}
    for number, rule in level.usable_rules():
        if rule.kind is not Kind.REWRITE:
            numbers.setdefault(Rule(rule.kind, rule.left, rule.right), number)
    return {number: turn for turn, number in numbers.items()}


def images(
    strings: tuple[str, ...], turns: Mapping[int, Rule], most: float = math.inf
) -> dict[tuple[str, ...], Plan]:
    """All that the turns make of `strings`, each with a shortest plan that leads back from it.

    It stops short once it has more than `most`.
    """
    plans: dict[tuple[str, ...], Plan] = {strings: ()}
    found = [strings]
    for before in found:
        for number, turn in turns.items():
            if (after := tuple(apply(turn, string) for string in before)) not in plans:
                plans[after] = (number, *plans[before])
                found.append(after)
            if len(found) > most:
                return plans
    return plans


def probe_of(level: Level) -> str:
    """A word that tells all ways to turn apart: its reversal differs from every renaming of it."""
    letters = "".join(level.letters())
    return letters + letters[:1] * 2


def every_turn(level: Level, most: int) -> list[Plan] | None:
    """One plan for each way to turn the string, limits aside; None if there are over `most`."""
    plans = list(images((probe_of(level),), turns_of(level), most).values())
    return plans if len(plans) <= most else None


def unturned(level: Level, plan: Plan, word: str) -> str:
    """The word that becomes `word` through the turns of `plan`."""
    for number in reversed(plan):
        word = apply(level.rules[number], word)
    return word


def sides_after(level: Level, plan: Plan) -> Iterator[tuple[int, str, str]]:
    """Each rewrite's number and sides, as they act on the unturned string after `plan`."""
    for number, rule in level.usable_rules():
        if rule.kind is Kind.REWRITE:
            yield number, unturned(level, plan, rule.left), unturned(level, plan, rule.right)


def swap_classes(level: Level) -> dict[str, str]:
    """For each letter, the first of those that swaps can turn it into."""
    partners: dict[str, list[str]] = {letter: [] for letter in level.letters()}
    for _, rule in level.usable_rules():
        if rule.kind is Kind.SWAP:
            partners[rule.left].append(rule.right)
            partners[rule.right].append(rule.left)
    names: dict[str, str] = {}
    for first in partners:
        pending = [first]
        while pending:
            if (letter := pending.pop()) not in names:
                names[letter] = first
                pending += partners[letter]
    return names
