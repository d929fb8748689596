"""The rules of the game once more, as plainly as possible. Shares no logic with the product."""

import re
from itertools import product

UNSOLVABLE = "unsolvable"
OPEN = "open"


def results(level, rule, string):
    """Every string that one use of `rule` makes of `string`."""
    if rule.kind == "reverse":
        return ["".join(reversed(string))]
    if rule.kind == "swap":
        other = {rule.left: rule.right, rule.right: rule.left}
        return ["".join(other.get(letter, letter) for letter in string)]
    size = len(rule.left)
    found = [
        string[:i] + rule.right + string[i + size :]
        for i in range(len(string) - size + 1)
        if string[i : i + size] == rule.left
    ]
    return found[:1] if level.match == "first" else found


def next_states(level, state):
    string, left = state
    for number, rule in enumerate(level.rules):
        if left[number] == 0:
            continue
        now = list(left)
        if now[number] is not None:
            now[number] -= 1
        for after in results(level, rule, string):
            yield after, tuple(now)


def first_state(level, start=None):
    return level.start if start is None else start, tuple(rule.limit for rule in level.rules)


def alphabet(level):
    """Patterns must have no digits, commas or escapes as letters."""
    text = "".join(rule.left + rule.right for rule in level.rules)
    for string, pattern in (level.start, level.start_pattern), (level.goal, level.goal_pattern):
        text += string if pattern is None else re.sub(r"[][.^()|*+?{},0-9]", "", pattern)
    return sorted(set(text))


def is_start(level, string):
    if level.start_pattern is None:
        return string == level.start
    return set(string) <= set(alphabet(level)) and bool(re.fullmatch(level.start_pattern, string))


def is_goal(level, string):
    if level.goal_pattern is None:
        return string == level.goal
    return bool(re.fullmatch(level.goal_pattern, string))


def words(letters, longest):
    return ["".join(word) for n in range(longest + 1) for word in product(letters, repeat=n)]


def starts(level, longest):
    if level.start_pattern is None:
        return [level.start]
    return [w for w in words(alphabet(level), longest) if re.fullmatch(level.start_pattern, w)]


def distance(level, max_steps, longest_start=5):
    """The fewest moves to the goal; UNSOLVABLE; or OPEN if there is no chain within max_steps.

    Of a start pattern's strings, it tries only those of up to `longest_start` letters.
    """
    layer = {first_state(level, start) for start in starts(level, longest_start)}
    seen = set(layer)
    for steps in range(max_steps + 1):
        if any(is_goal(level, string) for string, _ in layer):
            return steps
        if steps < max_steps:
            layer = {after for state in layer for after in next_states(level, state)} - seen
            seen |= layer
        if not layer:
            return UNSOLVABLE
    return OPEN


def is_solution(level, chain):
    """Whether some choice of rules makes `chain` lead from the start to the goal."""
    states = {first_state(level, chain[0])} if is_start(level, chain[0]) else set()
    for string in chain[1:]:
        states = {s for state in states for s in next_states(level, state) if s[0] == string}
    return bool(states) and is_goal(level, chain[-1])
