"""How well a random forest tells generated tasks apart by their looks. 50% is a guess.

python -m benchmarks.tells [--count N] [--steps A..B] [--family NAME]
"""

import argparse
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import mean

from rapidfuzz.distance import Levenshtein
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

import chainproof
from chainproof import Level
from chainproof.puzzles.level import Kind
from chainproof.puzzles.moves import predecessors, successors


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="tasks of each kind")
    parser.add_argument("--steps", default="3..30")
    parser.add_argument("--family", default="blockll")
    options = vars(parser.parse_args())
    plain = list(chainproof.generate(**options))
    mixed: dict[bool, list[Level]] = {False: [], True: []}
    for level in chainproof.generate(**options | {"count": 2 * len(plain)}, unsolvable=0.5):
        mixed[chainproof.solve(level).steps is None].append(level)
    print(f"solvable, in a mixed set or a plain one: {accuracy(mixed[False], plain):.1%}")
    print(f"solvable or not, in one set: {accuracy(mixed[False], mixed[True]):.1%}")


if __name__ == "__main__":
    main()
