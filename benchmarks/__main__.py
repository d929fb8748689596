"""The benchmark's command line."""

import argparse
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.contestant import CONTESTANTS, EXTRA_PACKAGES
from benchmarks.level_sets import OWN_CASES, SETS, available_sets, load_set
from benchmarks.limits import ROOT, Limits
from benchmarks.measure import Bench
from benchmarks.peers import cpp_search
from benchmarks.plan import Plan
from benchmarks.report import problems, publish, write_report
from benchmarks.results import Results
from benchmarks.session import carry_out
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.solver.core.budget import machine_cores


def _names(known: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(",")) <= set(known):
            raise argparse.ArgumentTypeError(f"choose from {','.join(known)}")
        return list(dict.fromkeys(text.split(",")))

    return parse


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Run chainproof beside its peers.", allow_abbrev=False
    )
    add = parser.add_argument
    add("--quick", action="store_true", help="--timeout 1 --sample 1 --levels 8 --minutes 4")
    add("--sets", type=_names(SETS), default=available_sets(), help=",".join(SETS))
    add("--contestants", type=_names(CONTESTANTS), help=",".join(CONTESTANTS))
    add("--timeout", type=float, default=10.0, help="wall seconds for each run (10)")
    add("--memory", type=int, default=4096, help="MiB for each run (4096)")
    add("--lanes", type=int, default=min(2, machine_cores()), help="runs at a time (2)")
    add("--minutes", type=float, default=36.0, help="stop after so many (36)")
    add("--sample", type=int, default=4, help="levels of a set for a slow peer; 0 for all (4)")
    add("--sample-only", action="store_true", help="--levels is the same as --sample")
    add("--more", action="store_true", help="add the peers in Python, and long streams of levels")
    add("--levels", type=int, default=0, help="levels of a set for anyone; 0 for all (0)")
    add("--seed", type=int, default=0, help="for samples and generated sets (0)")
    add("--cases", type=Path, help="the folder of level sets (benchmarks/cases)")
    add("--generate", action="store_true", help="generate hard and edits instead")
    add("--out", type=Path, default=ROOT / "build" / "benchmark", help="the folder for results")
    add("--redo", type=_names(CONTESTANTS), default=(), help="contestants to measure again")
    add("--report", action="store_true", help="run nothing; only write the report again")
    add("--publish", action="store_true", help="also put the summary into docs/speed.md")
    if "--quick" in arguments:
        out = ROOT / "build" / "benchmark-quick"
        parser.set_defaults(timeout=1.0, sample=1, levels=8, minutes=4.0, out=out)
    options = parser.parse_args(arguments)
    for fine, complaint in (
        (sys.platform == "linux", "pinning to a core and the memory readings need Linux"),
        (1 <= options.lanes <= machine_cores(), f"--lanes must be from 1 to {machine_cores()}"),
        (0 < options.timeout < 1e6, "--timeout must be positive"),
        (0 < options.minutes < 1e6, "--minutes must be positive"),
        (options.memory > 0, "--memory must be positive"),
        (min(options.sample, options.levels) >= 0, "--sample and --levels cannot be negative"),
        (not options.cases or options.cases.is_dir(), "--cases must be a folder"),
    ):
        if not fine:
            parser.error(complaint)
    return options


def _installed(asked: Sequence[str] | None) -> list[str]:
    missing = {
        name: f"{name} is not installed: it is in the dependency group `bench`."
        for name, package in EXTRA_PACKAGES.items()
        if not find_spec(package)
    }
    try:
        if "cpp" in (asked or CONTESTANTS):
            cpp_search.build()
    except (OSError, subprocess.CalledProcessError) as error:
        missing["cpp"] = f"cpp cannot be built: {error}."
    for name, advice in missing.items():
        if asked is None:
            print(f"{advice} Going on without it.", file=sys.stderr)
        elif name in asked:
            raise LevelError(Cause("other", detail=advice))
    return [name for name in asked or CONTESTANTS if name not in missing]


def _plan(options: argparse.Namespace, results: Results) -> Plan:
    folder = None if options.generate else options.cases or OWN_CASES
    return Plan(
        Bench(Limits(options.timeout, options.memory * 2**20), threading.Event()),
        results,
        contestants=_installed(options.contestants),
        sets={name: load_set(name, folder, options.seed) for name in options.sets},
        sample=options.sample or None,
        most_levels=(options.sample if options.sample_only else options.levels) or None,
        seed=options.seed,
        more=options.more,
    )


def main(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    results = Results(options.out / "results.jsonl")
    interrupted = False
    if not options.report:
        command = shlex.join(["python", "-m", "benchmarks", *arguments])
        try:
            carry_out(
                _plan(options, results), options.lanes, options.minutes, options.redo, command
            )
        except KeyboardInterrupt:
            print("Interrupted. The same command resumes.", file=sys.stderr)
            interrupted = True
    if results.invocations:
        report = write_report(results, options.out)
        (options.out / "report.md").write_text(report, encoding="utf-8")
        print(report, end="")
    elif not interrupted:
        raise LevelError(
            Cause("other", detail="holds no results to report."), Place(str(results.file))
        )
    if interrupted:
        return 130
    if options.publish:
        publish(results, ROOT / "docs" / "speed.md")
    return 1 if problems(results) else 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main(sys.argv[1:]))
    except (LevelError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
