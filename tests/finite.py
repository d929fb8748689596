"""Levels with few states, for which brute force knows everything."""

from dataclasses import replace

from tests import oracle


def made_finite(level):
    """With a limit on each rule that adds letters, the states run out."""
    rules = [
        replace(rule, limit=1) if rule.growth > 0 and rule.limit != 0 else rule
        for rule in level.rules
    ]
    return replace(level, rules=tuple(rules))


def reachable(level):
    states = {oracle.first_state(level)}
    pending = list(states)
    while pending:
        for state in oracle.next_states(level, pending.pop()):
            if state not in states:
                states.add(state)
                pending.append(state)
    return {string for string, _ in states}


def with_rule(level, number, **fields):
    rules = list(level.rules)
    rules[number] = replace(rules[number], **fields)
    return replace(level, rules=tuple(rules))
