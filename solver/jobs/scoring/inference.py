"""What a study's outcomes say about its models. The task is the unit: its samples are related."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

_Z = 1.959964  # For 95% confidence.


def wilson_interval(correct: float, tasks: int) -> tuple[float, float]:
    """Unlike the normal approximation, it stays honest near 0 and 1 and for few tasks.

    A task may count as partly correct. Such scores vary less than all-or-nothing ones with the
    same mean, so the interval is then on the wide side.
    """
    if not tasks:
        return 0.0, 1.0
    centre = (correct + _Z**2 / 2) / (tasks + _Z**2)
    reach = _Z * math.sqrt(correct * (tasks - correct) / tasks + _Z**2 / 4) / (tasks + _Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def passed_within(outcomes: Iterable[tuple[int, int]], most: int) -> list[float]:
    """For k from 1 to `most`, how many tasks are expected to get a correct reply among k.

    Of a task with c correct samples among n, 1 − C(n − c, k) / C(n, k) is the unbiased estimate.
    """
    passed = [0.0] * most
    for (correct, samples), tasks in Counter(outcomes).items():
        all_wrong = 1.0
        for drawn in range(most if correct else 0):
            all_wrong *= max(0, samples - correct - drawn) / (samples - drawn)
            passed[drawn] += tasks * (1 - all_wrong)
    return passed


def difference_interval(differences: Sequence[float]) -> tuple[float, float]:
    """For the mean of paired differences from −1 to 1.

    Half a win, half a loss and a tie are added, so that it is never a point. With one sample of
    each task, this is Agresti and Min's interval for matched proportions.
    """
    count = len(differences) + 2
    mean = math.fsum(differences) / count
    variance = (math.fsum(difference**2 for difference in differences) + 1) / count - mean**2
    reach = _Z * math.sqrt(variance / count)
    return max(-1.0, mean - reach), min(1.0, mean + reach)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided chance of so uneven a split between equals: McNemar's exact test."""
    count = wins + losses
    scale = math.lgamma(count + 1) - count * math.log(2)
    tail = range(min(wins, losses) + 1)
    logs = (scale - math.lgamma(k + 1) - math.lgamma(count - k + 1) for k in tail)
    return min(1.0, 2 * math.fsum(map(math.exp, logs)))
