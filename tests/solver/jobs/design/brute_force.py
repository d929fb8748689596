"""What the designer's jobs compute, by listing everything. It shares no logic with them."""

import random
from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Match, Rule
from tests import oracle


def every_chain(level, steps):
    walks = {((level.start,), oracle.first_state(level))}
    for _ in range(steps):
        walks = {
            ((*chain, after[0]), after)
            for chain, state in walks
            for after in oracle.next_states(level, state)
        }
    return sorted({chain for chain, _ in walks if chain[-1] == level.goal})


def are_reorderings(level, chains):
    """Whether exchanging neighbours that don't touch leads from each chain to each other."""
    reached, rest = list(chains[:1]), set(chains[1:])
    for chain in reached:
        for other in list(rest):
            places = [i for i, (a, b) in enumerate(zip(chain, other, strict=True)) if a != b]
            if len(places) == 1:
                before, one, after = chain[places[0] - 1 : places[0] + 2]
                if _is_square(level, before, {one, other[places[0]]}, after):
                    rest.remove(other)
                    reached.append(other)
    return not rest


def _is_square(level, before, middles, after):
    rules = [rule for rule in level.rules if rule.limit != 0]
    for one in rules:
        for other in rules:
            if other.kind != "rewrite":
                if _is_kept(level, one, other):
                    [turned] = oracle.results(level, other, before)
                    for made in oracle.results(level, one, before):
                        if {made, turned} == middles and [after] == oracle.results(
                            level, other, made
                        ):
                            return True
            elif one.kind == "rewrite":
                for head, gap, tail in _around(before, one.left, other.left):
                    first = head + one.right + gap + other.left + tail
                    second = head + one.left + gap + other.right + tail
                    both = head + one.right + gap + other.right + tail
                    orders = (
                        [(one, head, before), (other, head + one.right + gap, first)],
                        [(other, head + one.left + gap, before), (one, head, second)],
                    )
                    is_legal = level.match == "any" or any(
                        all(string.find(rule.left) == len(left) for rule, left, string in order)
                        for order in orders
                    )
                    if is_legal and {first, second} == middles and both == after:
                        return True
    return False


def _is_kept(level, rule, turn):
    [left], [right] = (oracle.results(level, turn, side) for side in (rule.left, rule.right))
    return (left, right) == (rule.left, rule.right) or (
        rule.kind == "swap" and (right, left) == (rule.left, rule.right)
    )


def _around(string, one, other):
    for i in range(len(string) + 1):
        for j in range(i + len(one), len(string) + 1):
            if string.startswith(one, i) and string.startswith(other, j):
                yield string[:i], string[i + len(one) : j], string[j + len(other) :]


def walked_levels(seed, count, steps=(2, 4), rules=(2, 4)):
    """Small levels whose answer is a random walk, which need not be the shortest."""
    draw = random.Random(seed)
    while count:
        letters = draw.choice(["ab", "abc"])

        def word(*sizes, letters=letters):
            return "".join(draw.choices(letters, k=draw.choice(sizes)))

        def rule(letters=letters):
            limit = draw.choice([None, None, None, 1, 2])
            [kind] = draw.choices(list(Kind), [8, 1, 1])
            if kind is Kind.REWRITE:
                return Rule(kind, word(1, 1, 1, 2, 2, 0), word(1, 1, 2, 2, 0), limit)
            return Rule(kind, *(draw.sample(letters, 2) if kind is Kind.SWAP else ("", "")), limit)

        match = draw.choice([Match.ANY] * 3 + [Match.FIRST])
        level = Level([rule() for _ in range(draw.randint(*rules))], word(2, 3, 4), "", match)
        state, chain = oracle.first_state(level), [level.start]
        for _ in range(draw.randint(*steps)):
            if options := [s for s in oracle.next_states(level, state) if s[0] not in chain]:
                state = draw.choice(options)
                chain.append(state[0])
        if len(chain) > steps[0]:
            count -= 1
            yield replace(level, goal=chain[-1], answer=tuple(chain))
