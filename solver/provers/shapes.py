"""Quick tests of whether a level has the shape that a specialised technique needs.

The line-up asks them before it gives such a technique any time, so each is linear in the level, and
this module imports no technique.
"""

from collections import Counter

from chainproof.puzzles.level import Kind, Level, Match, Rule

_MOST_LETTERS, _LONG, _SHORT = 50_000, 32, 20
_MOST_SORTED_LETTERS, _MOST_SORTED_KINDS = 10_000, 30
_MOST_MARKED_LETTERS, _MOST_MARKERS = 2_000, 3


def is_short(level: Level) -> bool:
    """Search soon finds most chains between short ends, so an open level tends to have none."""
    return sum(map(len, level.ends.values())) <= _SHORT


def is_two_way(level: Level) -> bool:
    """Whether each rewrite can be undone by another: a word problem."""
    sides = {(r.left, r.right) for _, r in level.usable_rules() if r.kind is Kind.REWRITE}
    return (
        bool(sides)
        and not level.has_patterns
        and all((right, left) in sides for left, right in sides)
    )


def is_long(level: Level, match: Match) -> bool:
    """Whether its rules match so, and an end is so long that plain search gets nowhere."""
    is_plain = level.match is match and not level.has_patterns
    return is_plain and max(len(level.start), len(level.goal)) >= _LONG


def respells(level: Level) -> bool:
    """Whether all rules keep the length, and no two equations begin with the same two letters."""
    rules = _rewrites(level, _MOST_LETTERS)
    equations = {frozenset((r.left, r.right)) for r in rules if r.left != r.right}
    firsts = {frozenset(side[:1] for side in equation) for equation in equations}
    return (
        not any(rule.growth for rule in rules)
        and len(firsts) == len(equations) > 0
        and all(len(letters) == 2 for letters in firsts)
    )


def sorts(level: Level) -> bool:
    """Whether at least half of the rules only rearrange letters."""
    rules = _rewrites(level, _MOST_SORTED_LETTERS)
    rearranging = sum(sorted(rule.left) == sorted(rule.right) for rule in rules)
    return 2 * rearranging >= len(rules) > 0 and len(level.letters()) <= _MOST_SORTED_KINDS


def grammars(level: Level) -> list[tuple[int, bool]]:
    """The directions in which to parse (1 is forwards, -1 backwards), and whether that is exact.

    It is exact if no rule reads more than a letter. Otherwise it is worth a try if the whole origin
    is what some rule reads, as a grammar's start symbol is.
    """
    rules, found = _rewrites(level, _MOST_LETTERS), []
    for order, origin in ((1, level.start), (-1, level.goal)) if rules else ():
        read = {(rule.left, rule.right)[::order][0] for rule in rules}
        if all(len(side) <= 1 for side in read):
            return [(order, True)]
        if origin in read and all(order * rule.growth >= 0 for rule in rules):
            found.append((order, False))
    return found


def markers(level: Level) -> set[str]:
    """Letters whose total no rule raises, if they are rare, and yet each rule needs one.

    Some rules must also grow the string, and some shrink it.
    """
    rules = _rewrites(level, _MOST_MARKED_LETTERS)
    if not any(rule.growth > 0 for rule in rules) or not any(rule.growth < 0 for rule in rules):
        return set()
    kept = set(level.letters())
    # Letters that a rule makes for nothing are dropped first.
    rules.sort(key=lambda rule: not Counter(rule.left) <= Counter(rule.right))
    while rule := next((r for r in rules if loss(r.left, r.right, kept) < 0), None):
        kept -= set(Counter(rule.right) - Counter(rule.left))
        if any(kept.isdisjoint(rule.left) for rule in rules):
            return set()
    return kept if loss(level.start, "", kept) <= _MOST_MARKERS else set()


def loss(before: str, after: str, letters: set[str]) -> int:
    return sum(x in letters for x in before) - sum(x in letters for x in after)


def _rewrites(level: Level, most_letters: int) -> list[Rule]:
    """The usable rules; none if one of them is a turn, or the level has a pattern or is large."""
    if level.has_patterns:
        return []
    rules = [rule for _, rule in level.usable_rules()]
    size = len(level.start) + len(level.goal) + sum(1 + len(r.left + r.right) for r in rules)
    plain = all(rule.kind is Kind.REWRITE for rule in rules)
    return rules if plain and size <= most_letters else []
