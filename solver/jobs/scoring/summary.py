"""The marks of a study, added up by depth, by rule count and by model, with what they rest on."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby
from operator import itemgetter
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.solver.grading.judge import Fault
from .inference import difference_interval, passed_within, sign_test, wilson_interval
from .marks import Marks

# The marks that are averaged, with the names of their means.
_MEANS = {
    "is_shortest": "shortest_share",
    "valid_moves": "valid_moves",
    "moves_needed": "moves_needed",
    "rule_choice": "rule_choice",
    "rule_use": "rule_use",
}
_OF_WRONG_REPLIES = ("valid_moves", "moves_needed")
# The counts of lines that are bad or undecided, each with the code of its caveat.
_DOUBTS = {
    "missing": "missing-replies",
    "undecided": "undecided-replies",
    "depth_undecided": "undecided-depths",
    "moves_needed_undecided": "undecided-moves-needed",
}

# A group's figures, as `score --json` gives them.
Figures = dict[str, Any]
Summary = dict[str, Any]


class _Tally:
    def __init__(self) -> None:
        self.outcomes: list[tuple[int, int]] = []  # Of each task: its correct replies, and all.
        self.faults: Counter[str] = Counter()
        self.sums: defaultdict[str, float] = defaultdict(float)
        self.counts: Counter[str] = Counter()

    def add(self, task: Sequence[Marks], depth: int | str) -> None:
        self.outcomes.append((sum(bool(marks["correct"]) for marks in task), len(task)))
        self.counts["depth_undecided"] += depth == "unknown"
        for marks in task:
            # How far a reply got says something only where it did not get all the way.
            fell_short = not (marks["correct"] or marks["unsolvable"])
            is_open = fell_short and marks["moves_needed"] is None and not marks["dead_end"]
            self.faults[marks["fault"]] += 1
            self.counts["dead_ends"] += bool(marks["dead_end"])
            self.counts["missing"] += marks["missing"]
            self.counts["undecided"] += marks["correct"] is None
            self.counts["moves_needed_undecided"] += is_open
            for key in _MEANS:
                if marks[key] is not None and (fell_short or key not in _OF_WRONG_REPLIES):
                    self.sums[key] += marks[key]
                    self.counts[key] += 1

    def rates(self) -> list[float]:
        return [correct / replies for correct, replies in self.outcomes]

    def row(self) -> Figures:
        tasks, passed = len(self.outcomes), math.fsum(self.rates())
        low, high = _rounded(wilson_interval(passed, tasks))
        means = {
            name: round(self.sums[key] / self.counts[key], 4) if self.counts[key] else None
            for key, name in _MEANS.items()
        }
        return {
            "tasks": tasks,
            "correct": sum(correct for correct, _ in self.outcomes),
            "undecided": self.counts["undecided"],
            "accuracy": round(passed / tasks, 4) if tasks else None,
            "low": low,
            "high": high,
            **means,
            "dead_ends": self.counts["dead_ends"],
            "faults": {fault.value: self.faults[fault.value] for fault in Fault},
            "replies": sum(replies for _, replies in self.outcomes),
            **{key: self.counts[key] for key in _DOUBTS},
        }


class _Breakdown:
    def __init__(self) -> None:
        self.whole = _Tally()
        self.by_depth: defaultdict[int | str, _Tally] = defaultdict(_Tally)
        self.by_rules: defaultdict[int, _Tally] = defaultdict(_Tally)
        self.samples: set[int] = set()  # How many a task has, unless it was left out.

    def add(self, task: Sequence[Marks], depth: int | str) -> None:
        for tally in (self.whole, self.by_depth[depth], self.by_rules[task[0]["rules"]]):
            tally.add(task, depth)
        if len(task) > 1 or not task[0]["missing"]:
            self.samples.add(len(task))

    def groups(self) -> Figures:
        depths = sorted(self.by_depth, key=lambda depth: (isinstance(depth, str), depth))
        return {
            "by_depth": [{"depth": depth, **self.by_depth[depth].row()} for depth in depths],
            "by_rules": [{"rules": n, **self.by_rules[n].row()} for n in sorted(self.by_rules)],
        }

    def pass_rates(self) -> Figures:
        samples, tasks = min(self.samples, default=1), len(self.whole.outcomes)
        passed = {str(k): n for k, n in enumerate(passed_within(self.whole.outcomes, samples), 1)}
        return {
            "samples": samples,
            "pass_at": {k: round(n / tasks, 4) for k, n in passed.items()},
            "pass_at_interval": {k: _rounded(wilson_interval(n, tasks)) for k, n in passed.items()},
        }


def summarise(all_marks: Iterable[Marks], bad_lines: int = 0, unmarked: int = 0) -> Summary:
    """The marks must come task by task. A depth may be "unsolvable" or "unknown"."""
    pooled = _Breakdown()
    models: defaultdict[str, _Breakdown] = defaultdict(_Breakdown)
    for _, lines in groupby(all_marks, itemgetter("name")):
        task = list(lines)
        depths = (marks["shortest"] for marks in task if marks["shortest"] is not None)
        depth = next(depths, "unsolvable" if task[0]["unsolvable"] else "unknown")
        pooled.add(task, depth)
        if "model" in task[0]:
            for model, own in groupby(task, itemgetter("model")):
                models[model].add(list(own), depth)
    summary: Summary = {"all": pooled.whole.row(), **pooled.groups()}
    if models:
        summary["by_model"] = [
            {"model": model, **own.whole.row(), **own.pass_rates(), **own.groups()}
            for model, own in models.items()
        ]
        summary["comparisons"] = [_compared(models, *pair) for pair in combinations(models, 2)]
    caveats = [Cause("unfinished-study", count=unmarked)] if unmarked else []
    caveats += _caveats(summary["all"], models, bad_lines)
    return summary | {"caveats": [cause.to_json() | {"message": str(cause)} for cause in caveats]}


def _compared(models: dict[str, _Breakdown], one: str, other: str) -> Figures:
    pairs = zip(models[one].whole.rates(), models[other].whole.rates(), strict=False)
    differences = [mine - theirs for mine, theirs in pairs]
    wins, losses = sum(d > 0 for d in differences), sum(d < 0 for d in differences)
    low, high = _rounded(difference_interval(differences))
    return {
        "models": [one, other],
        "difference": round(math.fsum(differences) / len(differences), 4),
        "low": low,
        "high": high,
        "wins": wins,
        "losses": losses,
        "ties": len(differences) - wins - losses,
        "p_value": float(f"{sign_test(wins, losses):.4g}"),
    }


def _caveats(whole: Figures, models: dict[str, _Breakdown], bad_lines: int) -> Iterator[Cause]:
    if bad_lines:
        yield Cause("bad-lines", count=bad_lines)
    yield from (Cause(code, count=whole[key]) for key, code in _DOUBTS.items() if whole[key])
    for model, own in models.items():
        if len(own.samples) > 1:
            yield Cause(
                "uneven-samples", model=model, least=min(own.samples), most=max(own.samples)
            )


def _rounded(ends: Iterable[float]) -> list[float]:
    return [round(end, 4) for end in ends]
