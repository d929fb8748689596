"""The program of one contestant: `python -m benchmarks.contestant NAME FILE TIMEOUT MEMORY`.

FILE holds one puzzle a line. For each, the program prints "ready", its claims with the seconds
since then, and "done". It imports little, since the search peers are also timed as whole programs.
"""

import gc
import json
import sys
import time
from collections.abc import Callable
from importlib import import_module

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, NoChain, Peer, Puzzle, Rule, SomeChain

ENGINES = ("auto", "sat", "smt", "search")
TWO_CORES, CERTIFIED = "two-cores", "certified"  # `auto` with `--jobs 2`, and with `--certificate`.
PYTHON_PEERS = {
    "bfs": "searches:breadth_first",
    "bidirectional": "searches:bidirectional",
    "maude": "maude_search:search",
    "clingo": "clingo_planning:plan",
    "z3-strings": "z3_strings:unroll",
    "textbook-sat": "textbook_sat:deepen",
}
PEERS = {"cpp": "cpp_search:search", "libsemigroups": "word_problem:decide", **PYTHON_PEERS}
CONTESTANTS = (*ENGINES, TWO_CORES, CERTIFIED, *PEERS)
EXTRA_PACKAGES = {"maude": "maude", "clingo": "clingo", "libsemigroups": "libsemigroups_pybind11"}
KINDS = {AtLeast: "at_least", Chain: "chain", SomeChain: "some_chain", NoChain: "no_chain"}

Solve = Callable[[Puzzle, Callable[[Claim], None]], None]
_WARM_UP = Puzzle([Rule("rewrite", "ab", "a", 2)], "abb", "a", first_only=False)
_WARM_UP_SECONDS = 30


def load_peer(name: str) -> Peer:
    module, function = PEERS[name].split(":")
    peer: Peer = getattr(import_module(f"benchmarks.peers.{module}"), function)
    return peer


def _load(name: str, timeout: float, memory: int) -> Solve:
    if name not in PEERS:
        from benchmarks.ours import Ours

        engine, jobs = ("auto", 2) if name == TWO_CORES else (name, 1)
        return Ours(engine, timeout, jobs, memory).solve
    peer = load_peer(name)
    # The searches hold millions of tuples without cycles, which the collector would rescan.
    gc.set_threshold(1_000_000, 50, 50)

    def solve(puzzle: Puzzle, report: Callable[[Claim], None]) -> None:
        for claim in peer(puzzle):
            report(claim)

    return solve


def _run(solve: Solve, puzzle: Puzzle) -> None:
    def report(claim: Claim) -> None:
        seconds = round(time.perf_counter() - began, 6)
        print(json.dumps([KINDS[type(claim)], seconds, *claim]), flush=True)

    print('["ready"]', flush=True)
    sys.stdin.readline()  # The harness reads the memory that start-up has taken.
    began = time.perf_counter()
    solve(puzzle, report)
    print('["done"]', flush=True)


def main(name: str, file: str, timeout: str, memory: str) -> None:
    # Loads what is loaded lazily.
    _load(name, _WARM_UP_SECONDS, int(memory))(_WARM_UP, lambda claim: None)
    solve = _load(name, float(timeout), int(memory))
    with open(file, encoding="utf-8") as lines:
        for line in lines:
            rules, *rest = json.loads(line)
            _run(solve, Puzzle([Rule(*rule) for rule in rules], *rest))
    sys.stdin.read()  # Stay until the harness has read the peak memory.


if __name__ == "__main__":
    main(*sys.argv[1:])
