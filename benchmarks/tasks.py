"""Figures for training sets: the cost of tasks, rewards and reading, and what gives a task away.

python -m benchmarks.tasks [--count N] [--steps A..B] [--family NAME]
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from statistics import mean, median
from time import process_time
from typing import Any

from rapidfuzz.distance import Levenshtein
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

import chainproof
from benchmarks.tables import markdown_table
from chainproof import Level
from chainproof.puzzles.level import Kind
from chainproof.puzzles.moves import predecessors, successors
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.rewards import write_ground_truth

_SAMPLE = 200  # Of the tasks, for rewards and for search.
_SECONDS_TO_EXHAUST = 0.1
_MEGABYTE = 10**6
# What a long reply may be filled with. {a} and {b} are the level's start and goal.
_FILLERS = (
    "Let me try the first rule at another place, and then see what is left. ",
    "{a} → {b}? No, that is no move.\n",
    "{a} → ",
    "{a}\n",
    "Step 1: apply rule 2 to {a}, giving {b}.\n",
    "| 1 | {a} | {b} |\n",
    "[0, 1] ",
    '{{"problem_id": "7", "solution": [0, 1]}}\n',
    "Answer: ",
    "\\boxed{{{a} \\to {b}}} ",
    "<think>{a}</think>",
    "There is no solution. ",
    "規則をもう一度使うと、{a}になります。",
)


def features(level: Level) -> list[float]:
    """Sizes, counts and overlaps: what can be seen of a level without searching it."""
    start, goal = level.start, level.goal
    rewrites = [rule for rule in level.rules if rule.kind is Kind.REWRITE]
    lefts, rights = [rule.left for rule in rewrites], [rule.right for rule in rewrites]
    growths = [rule.growth for rule in rewrites]
    found: list[float] = [
        *(sum(rule.kind is kind for rule in level.rules) for kind in Kind),
        *(sum(rule.limit is not None for rule in level.rules), len(start) - len(goal)),
        *(min(growths), max(growths), mean(growths), growths.count(0)),
        *(sum(growth > 0 for growth in growths), sum(map(len, lefts)), sum(map(len, rights))),
        *(Levenshtein.distance(start, goal), start[:1] == goal[:1], start[-1:] == goal[-1:]),
        sum(abs(start.count(letter) - goal.count(letter)) for letter in level.letters()),
        sum(left in right for left in lefts for right in rights),
        sum(right[-1:] == left[:1] for left in lefts for right in rights),
        sum(right[:1] == left[-1:] for left in lefts for right in rights),
        sum(sorted(rule.left) == sorted(rule.right) for rule in rewrites),
        *(sum(r.left[at:][:1] == r.right[at:][:1] for r in rewrites) for at in (0, -1)),
    ]
    for end, other, sides in (start, goal, lefts), (goal, start, rights):
        pairs = {pair for string in (other, *sides) for pair in pairwise(string)}
        runs = [len(list(run)) for _, run in groupby(end)]
        found += [
            *(len(end), len(set(end)), len(runs), max(runs, default=0)),
            *(len(set(pairwise(end))), len(set(pairwise(end)) - pairs)),
            len(set(end) - set(other + "".join(sides))),
            *(sum(side in end for side in each) for each in (lefts, rights)),
            *(sum(map(test, sides)) for test in (end.startswith, end.endswith)),
            *(sum(side[at:][:1] == end[at:][:1] for side in sides) for at in (0, -1)),
            *(
                sum(1 for rule in level.rules for _ in step(rule, end, level.match))
                for step in (successors, predecessors)
            ),
        ]
    return found


def accuracy(ones: Sequence[Level], others: Sequence[Level]) -> float:
    """By five-fold cross-validation, on equally many of each."""
    size = min(len(ones), len(others))
    rows = [features(level) for level in (*ones[:size], *others[:size])]
    forest = RandomForestClassifier(300, min_samples_leaf=2, random_state=0)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return float(cross_val_score(forest, rows, [0] * size + [1] * size, cv=folds).mean())


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    """Its result, and its seconds of CPU."""
    began = process_time()
    return call(), process_time() - began


def wandering(level: Level, moves: int, chance: random.Random) -> str:
    """A reply that makes random moves, limits aside, and then jumps to the goal."""
    strings = [level.start]
    for _ in range(moves):
        nexts = [s for rule in level.rules for _, s in successors(rule, strings[-1], level.match)]
        strings += chance.sample(nexts, min(1, len(nexts)))
    return "Answer: " + "→".join([*strings, level.goal or "ε"])


def reward_seconds(levels: Sequence[Level]) -> Iterator[float]:
    chance = random.Random(0)
    for level in levels:
        depth = chainproof.solve(level, jobs=1).steps or 0
        reply = wandering(level, chance.randint(1, depth), chance)
        truth = write_ground_truth(level, True, depth)
        yield timed(partial(chainproof.compute_score, "", reply, truth, shaped=True))[1]


def reading_seconds(level: Level) -> Iterator[float]:
    for filler in (each.format(a=level.start, b=level.goal) for each in _FILLERS):
        reply = filler * (_MEGABYTE // len(filler.encode()))
        yield timed(partial(extract_answer, level, reply))[1]


def rows(count: int, **options: Any) -> Iterator[tuple[str, str]]:
    def generated(count: int, unsolvable: float) -> list[Level]:
        return list(chainproof.generate(count=count, unsolvable=unsolvable, jobs=1, **options))

    plain, seconds = timed(partial(generated, count, 0))
    yield "A solvable task", f"{seconds / count:.3f} s"
    mixed, seconds = timed(partial(generated, 2 * count, 0.5))
    yield "A task of a set that is half unsolvable", f"{seconds / len(mixed):.3f} s"
    solvable, twins = list[Level](), list[Level]()
    for level in mixed:
        (twins if chainproof.solve(level, jobs=1).steps is None else solvable).append(level)
    yield "A forest tells solvable tasks of two such sets apart", f"{accuracy(solvable, plain):.1%}"
    yield "It tells solvable from unsolvable, in one set", f"{accuracy(solvable, twins):.1%}"
    search = partial(chainproof.solve, engine="search", timeout=_SECONDS_TO_EXHAUST, jobs=1)
    endless = mean(search(level).verdict == "unknown" for level in twins[:_SAMPLE])
    yield f"Unsolvable tasks where no side runs out in {_SECONDS_TO_EXHAUST} s", f"{endless:.0%}"
    times = [1000 * seconds for seconds in reward_seconds(plain[:_SAMPLE])]
    yield "A shaped reward: median, most", f"{median(times):.1f}, {max(times):.0f} ms"
    times = list(reading_seconds(plain[0]))
    yield "Reading a megabyte: median, most", f"{median(times):.2f}, {max(times):.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="tasks of each kind")
    parser.add_argument("--steps", default="3..30")
    parser.add_argument("--family", default="blockll")
    print(markdown_table(("What", "Measured"), rows(**vars(parser.parse_args()))))


if __name__ == "__main__":
    main()
