"""Reading is linear in the reply. CPU time is compared only with itself, at two sizes."""

import random
import time

import pytest

import chainproof
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.grade import grade
from chainproof.solver.grading.strict import strict_answer
from tests.support import make_level

LEVELS = [
    make_level("ab→b, aa→b, bb→aa[2], ⇔", "abab", "a"),
    make_level("01→, 1→10", "0101", ""),
    make_level('→(), "[]"→ε', "()[]", "(())"),
    chainproof.parse("#######\n#@ $ .#\n#######\n"),
]
PIECES = [
    *"ab01 \n\t[](){}\"'`*_|\\,.:;#<>→⇔-=…。、$~/",
    *("abab", " → ", "->", "[0, 1] ", "0, ", "// x", "/*", '{"a": ', '"solution": ', "1. "),
    *("Answer: ", "答え：", "Final answer", " or ", "no solution", "shortest ", "wait ", "rule 0 "),
    *("<think>", "</think>", "[THINK]", "<b>", "\\boxed{", "\\to ", "\\text{", "right ", "if "),
    *("Problem: ", "start: b", "abab→abb→aaa→a", "Apply 0", " and ", "3 moves ", "解なし", "R"),
]
SMALL, FACTOR = 1500, 12
SLACK = 4  # Quadratic reading would be FACTOR times over.


def shapes(count, seed=1):
    """A beginning, a part to repeat, and an end."""
    rng = random.Random(seed)
    for _ in range(count):
        yield tuple("".join(rng.choices(PIECES, k=rng.randint(n, 3))) for n in (0, 1, 0))


def seconds(level, shape, size):
    reply = shape[0] + shape[1] * (size // len(shape[1])) + shape[2]
    began = time.thread_time()
    extract_answer(level, reply), strict_answer(level, reply)
    return time.thread_time() - began


def is_linear(level, shape, small=SMALL):
    # A pause of the collector or of the machine does not come three times running.
    return any(
        seconds(level, shape, small * FACTOR)
        < (seconds(level, shape, small) + 2e-4) * FACTOR * SLACK
        for _ in range(3)
    )


@pytest.mark.parametrize("number", range(len(LEVELS)))
def test_reading_is_linear_in_replies_of_odd_shapes(number):
    odd = [("", "[0, 1] ", ""), *shapes(25, seed=number)]
    assert [shape for shape in odd if not is_linear(LEVELS[number], shape)] == []


def test_reading_stops_when_the_budget_is_cancelled():
    budget = Budget(jobs=1)
    budget.cancel()
    graded = grade(LEVELS[0], "[0, 1] " * 30_000, budget)
    assert (graded.correct, graded.message) == (None, "the budget ended before the reply was read")
