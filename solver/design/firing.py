"""Whether a rule can ever fire: whether some legal play reaches a string that it applies to."""

from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.design.inquiry import Inquiry, has_chain
from chainproof.solver.design.reach import Reach, unused_letter


def can_fire(level: Level, number: int, ahead: Reach, inquiry: Inquiry) -> bool | None:
    """None if undecided. The rule's own limit cannot be spent before its first use."""
    rule = level.rules[number]
    if rule.limit == 0:
        return False
    if rule.kind is not Kind.REWRITE or ahead.shows(rule.left):
        return True
    if ahead.complete:
        return False
    return has_chain(inquiry.any_chain(probe(level, number)))


def probe(level: Level, number: int) -> Level:
    """A level that can be solved just if rewrite `number` can fire.

    The rule writes a new letter instead. That letter can eat all others, and it is the goal.
    """
    marker = unused_letter(level)
    rules = list(level.rules)
    rules[number] = replace(rules[number], right=marker, limit=1)
    for letter in level.letters():
        rules += [Rule(Kind.REWRITE, pair, marker) for pair in (letter + marker, marker + letter)]
    return replace(level, rules=tuple(rules), goal=marker)
