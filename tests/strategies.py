"""Random levels for property tests, with every kind of rule."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from chainproof.puzzles.level import Kind, Level, Match, Rule
from tests import oracle

LIMITS = st.sampled_from([None, None, None, None, 0, 1, 1, 2, 3])


@st.composite
def rules(draw, letters):
    kind = draw(st.sampled_from([Kind.REWRITE] * 6 + [Kind.REVERSE, Kind.SWAP]))
    if kind is Kind.REVERSE:
        return Rule(kind, limit=draw(LIMITS))
    sizes = st.just(1) if kind is Kind.SWAP else st.sampled_from([1, 2, 1, 2, 2, 3, 0])
    left, right = (draw(st.text(letters, min_size=n, max_size=n)) for n in draw_two(draw, sizes))
    return Rule(kind, left, right, draw(LIMITS))


def draw_two(draw, strategy):
    return draw(strategy), draw(strategy)


@st.composite
def levels(draw, max_rules=5, max_letters=5):
    """Any small level; most are unsolvable."""
    letters = draw(st.sampled_from(["ab", "abc"]))
    start, goal = draw_two(draw, st.text(letters, max_size=max_letters))
    return Level(
        tuple(draw(st.lists(rules(letters), min_size=1, max_size=max_rules))),
        start,
        goal,
        draw(st.sampled_from([Match.ANY, Match.ANY, Match.ANY, Match.FIRST])),
    )


@st.composite
def planted_levels(draw, max_steps=5, max_rules=5, max_letters=5):
    """A level whose goal is the end of a random legal walk of at most `max_steps` moves."""
    level = draw(levels(max_rules, max_letters))
    state = oracle.first_state(level)
    visited = {level.start}
    for _ in range(max_steps):
        options = [s for s in oracle.next_states(level, state) if s[0] not in visited]
        if not options:
            break
        state = draw(st.sampled_from(options))
        visited.add(state[0])
    return replace(level, goal=state[0])


def any_levels():
    return st.one_of(planted_levels(), levels())


def random_pattern(dice, letters, depth=2, finite=False):
    """With `finite`, it matches no string of more than 2**depth letters."""
    if depth == 0:
        some = "".join(dice.sample(letters, 2))
        return dice.choice([*letters, *letters, ".", f"[{some}]", f"[^{some[0]}]"])
    one, other = (random_pattern(dice, letters, depth - 1, finite) for _ in range(2))
    forms = [one + other] * 4 + [f"({one}|{other})", f"({one}|)", f"({one})?{other}"]
    forms += [f"({one}){{2}}", f"({one}){{{dice.randint(0, 1)},2}}"]
    if not finite:
        forms += [f"({one})*{other}", f"{one}({other})+", f"({one}){{2,}}", f".*{one}{other}.*"]
    return dice.choice(forms)


def pattern_levels(seed, count, finite_starts=False):
    """Seeded levels with a pattern at one end or both. Finite starts have at most 4 letters."""
    dice = random.Random(seed)

    def word(*sizes):
        return "".join(dice.choices(letters, k=dice.choice(sizes)))

    def rule():
        limit = dice.choice([None, None, None, None, 0, 1, 1, 2, 3])
        kind = dice.choice([Kind.REWRITE] * 10 + [Kind.REVERSE, Kind.SWAP])
        if kind is Kind.REWRITE:
            return Rule(kind, word(0, *[1, 2] * 4, 3), word(0, *[1, 2] * 3, 3), limit)
        return Rule(kind, *(dice.sample(letters, 2) if kind is Kind.SWAP else ()), limit=limit)

    while count:
        letters = dice.choice(["ab", "abc", "abc"])
        start = {"start_pattern": random_pattern(dice, letters, finite=finite_starts)}
        goal = {"goal_pattern": random_pattern(dice, letters)}
        plain_start, plain_goal = {"start": word(0, 2, 3, 4, 4)}, {"goal": word(0, 2, 3, 4, 4)}
        ends = dice.choice([start | goal, start | plain_goal, plain_start | goal])
        rules = [rule() for _ in range(dice.randint(2, 5))]
        level = Level(rules, match=dice.choice(["any", "any", "first"]), **ends)
        if oracle.distance(level, 0, 4) != 0 or dice.random() < 0.1:  # Few of no moves will do.
            count -= 1
            yield level


def turning_levels(seed, count):
    """Seeded levels with several reversals and swaps, each with a goal a few moves away."""
    dice = random.Random(seed)

    def word(*sizes):
        return "".join(dice.choices("abc", k=dice.choice(sizes)))

    def limit():
        return dice.choice([None, None, 1, 2])

    for _ in range(count):
        turns = [(Kind.REVERSE,), (Kind.SWAP, "a", "b"), (Kind.SWAP, "b", "c")]
        rules = [Rule(*turn, limit=limit()) for turn in dice.sample(turns, dice.randint(2, 3))]
        rules += [
            Rule(Kind.REWRITE, word(0, *[1, 2, 2] * 4), word(0, *[1, 2, 3] * 4), limit())
            for _ in range(dice.randint(1, 3))
        ]
        level = Level(rules, word(3, 4, 5), "")
        state = oracle.first_state(level)
        for _ in range(5):
            state = dice.choice([*oracle.next_states(level, state)] or [state])
        yield replace(level, goal=state[0])


def widened(level, dice):
    """With the ends between two runs of a new letter, so that the goal has many columns."""
    run = "z" * dice.choice([26, 28, 30, 60])
    return replace(level, start=run + level.start + run, goal=run + level.goal + run)


def random_prices(level, dice):
    limited = [n for n, rule in enumerate(level.rules) if rule.limit and rule.kind is Kind.REWRITE]
    return tuple((number, dice.randint(1, 5)) for number in limited if dice.random() < 0.6)
