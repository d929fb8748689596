"""What the tests of the guided search and of its evidence share."""

import random
from dataclasses import replace

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.turns import turns_of
from tests import oracle
from tests.support import make_level

CAP = 6
# One move if rules matched anywhere. As it is, two letters must make way and come back.
BLOCKED = make_level("a→c, c→a, a→b", "aaa", "aab", match="first")
TURNS = Rule(Kind.REVERSE), Rule(Kind.SWAP, "a", "b"), Rule(Kind.SWAP, "b", "c")


def leftmost_levels(seed, count, turning=0.4):
    """Levels with many left sides of one letter, each with its distance, or None above the cap."""
    dice = random.Random(seed)

    def word(*sizes):
        return "".join(dice.choices(letters, k=dice.choice(sizes)))

    def rule():
        sides = word(0, *[1] * 8, *[2] * 5, 3), word(0, *[1, 2, 2] * 4, 3, 3, 5)
        return Rule(Kind.REWRITE, *sides, dice.choice([None] * 6 + [0, 1, 1, 2]))

    for _ in range(count):
        letters = dice.choice(["ab", "abc", "abc"])
        rules = [rule() for _ in range(dice.randint(2, 6))]
        for turn in dice.choices(TURNS, k=dice.randint(1, 3)) if dice.random() < turning else ():
            limit = dice.choice([None, None, 0, 1, 2])
            rules.insert(dice.randint(0, len(rules)), replace(turn, limit=limit))
        level = Level(rules, word(0, 2, 3, 4, 5, 6), word(0, 2, 4, 6), "first")
        if dice.random() < 0.85:
            state = oracle.first_state(level)
            for _ in range(CAP):
                state = dice.choice([*oracle.next_states(level, state)] or [state])
            level = replace(level, goal=state[0])
        steps = oracle.distance(level, CAP)
        yield level, steps if isinstance(steps, int) else None


def random_recipe(dice, level):
    first, last = dice.choice([(0, 1), (1, 1), (1, 0)])
    banning = "" if turns_of(level) else level.letters()
    return {
        "mirrored": dice.random() < 0.5,
        "height": dice.choice([1, 1, 2]),
        "first": first,
        "last": last,
        "bans": "".join(letter for letter in banning if dice.random() < 0.8),
        "ceiling": dice.choice([1, 3, 14, 14, 14, 127]),
    }
