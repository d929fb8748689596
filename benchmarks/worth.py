"""What each technique earns: `python -m benchmarks.worth`.

Every level is solved once with all techniques. Then each technique is left out, on the levels whose
verdict or chain came from it. It *earns* a level that is then lost, or takes three times as long.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.level_sets import OWN_CASES, available_sets, load_set
from benchmarks.limits import ROOT
from benchmarks.tables import markdown_table
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.knowledge import Knowledge
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import solve_level

VERSION = 1
_SLOWER = 3
_NOISE_SECONDS = 0.1
_MEMORY = 4 * 2**30
_STRENGTH = {"unknown": 0, "solvable": 1}  # Other verdicts are proved.
_MOST_NAMED = 3


class Trial(NamedTuple):
    verdict: str
    seconds: float
    credited: list[str]


class Trials:
    """Each is made once, and kept in a file, so that the same command resumes."""

    def __init__(self, file: Path, timeout: float) -> None:
        self._file, self._timeout = file, timeout
        lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
        self._made = {tuple(key): Trial(*trial) for key, trial in map(json.loads, lines)}

    def of(self, name: str, level: Level, without: str = "") -> Trial:
        key = VERSION, self._timeout, name, level.name, without
        if key not in self._made:
            self._made[key] = trial = self._solve(level, without)
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a", encoding="utf-8") as stream:
                print(json.dumps([key, trial]), file=stream)
            print(f"{level.name} without {without or 'none'}: {trial.verdict}", file=sys.stderr)
        return self._made[key]

    def _solve(self, level: Level, without: str) -> Trial:
        finders: set[str] = set()

        def note(known: Knowledge) -> None:
            finders.add(known.chain_by)

        budget = Budget(self._timeout, 1, _MEMORY)
        result = solve_level(level, budget, without=without.split(), on_progress=note)
        credited = {*finders, result.engine} if result.verdict != "unknown" else set()
        return Trial(result.verdict.value, result.seconds, sorted(credited & TECHNIQUES.keys()))


def loss(full: Trial, without: Trial) -> str | None:
    """What leaving a technique out has cost, if it counts."""
    if _STRENGTH.get(without.verdict, 2) < _STRENGTH.get(full.verdict, 2):
        return "lost"
    is_slower = without.seconds >= max(_SLOWER * full.seconds, full.seconds + _NOISE_SECONDS)
    return "slower" if is_slower and full.verdict not in _STRENGTH else None


def rows(
    trials: Trials, levels: Sequence[tuple[str, Level]], techniques: Sequence[str], enough: int
) -> Iterator[list[str]]:
    for technique in techniques:
        own = [entry for entry in levels if technique in trials.of(*entry).credited]
        own.sort(key=lambda entry: -trials.of(*entry).seconds)
        losses: list[tuple[str, str]] = []
        tried = 0
        for name, level in own:
            if len(losses) == enough > 0:
                break
            tried += 1
            if kind := loss(trials.of(name, level), trials.of(name, level, technique)):
                losses.append((kind, level.name))
        counts = [sum(kind == each for kind, _ in losses) for each in ("lost", "slower")]
        names = ", ".join(name for _, name in sorted(losses)[:_MOST_NAMED])
        yield [f"`{technique}`", *map(str, (len(own), tried, *counts)), names]


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.worth", description=__doc__)
    sets, techniques = available_sets(), [name for name in TECHNIQUES if name != "smt"]
    add = parser.add_argument
    add("--sets", nargs="+", choices=sets, default=sets, metavar="SET")
    add("--techniques", nargs="+", choices=techniques, default=techniques, metavar="NAME")
    add("--timeout", type=float, default=10.0, help="seconds for each run, on one core (10)")
    add("--enough", type=int, default=3, help="stop at so many levels earned; 0 for never (3)")
    add("--out", type=Path, default=ROOT / "build" / "worth.jsonl", help="the file of all runs")
    options = parser.parse_args(arguments)
    levels = [(s, case.level) for s in options.sets for case in load_set(s, OWN_CASES, 0).cases]
    found = rows(Trials(options.out, options.timeout), levels, options.techniques, options.enough)
    head = "Technique", "Credited", "Tried without it", "Lost", "Three times as slow", "Such as"
    print(markdown_table(head, found))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (LevelError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
