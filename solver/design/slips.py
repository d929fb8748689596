"""Every way to change, add or drop one letter of a level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.design.edits import Edit, Part, PartEdit, RuleEdit


def letter_edits(level: Level) -> Iterator[Edit]:
    """Each one-letter edit once, with the letters that the level already uses."""
    letters = level.letters()
    for part, string in ((Part.GOAL, level.goal), (Part.START, level.start)):
        for variant in _variants(string, letters):
            yield PartEdit(part, string, variant)
    for number, rule in level.usable_rules():
        for changed in _rule_variants(rule, letters):
            yield RuleEdit(number, rule, changed)


def _rule_variants(rule: Rule, letters: Sequence[str]) -> Iterator[Rule]:
    if rule.kind is Kind.REWRITE:
        yield from (replace(rule, left=left) for left in _variants(rule.left, letters))
        yield from (replace(rule, right=right) for right in _variants(rule.right, letters))
    elif rule.kind is Kind.SWAP:
        for letter in letters:
            if letter not in (rule.left, rule.right):
                yield replace(rule, left=letter)
                yield replace(rule, right=letter)


def _variants(string: str, letters: Sequence[str]) -> Iterator[str]:
    # Within a run of one letter, adding or dropping it is the same edit at every place.
    for position in range(len(string) + 1):
        head, here, tail = string[:position], string[position:][:1], string[position + 1 :]
        if here:
            yield from (head + letter + tail for letter in letters if letter != here)
            if not head.endswith(here):
                yield head + tail
        yield from (head + letter + here + tail for letter in letters if not head.endswith(letter))
