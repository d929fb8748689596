"""Random levels for property tests, with every kind of rule."""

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
