"""The search in bidirectional.cpp, as a program that stays for the next puzzle."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from benchmarks.peers.puzzle import AtLeast, Claim, NoChain, Puzzle, SomeChain

SOURCE = Path(__file__).with_name("bidirectional.cpp")
COMPILER = shlex.split(os.environ.get("CXX", "c++"))
_KINDS = {"rewrite": "r", "reverse": "m", "swap": "s"}
_FIRST_BYTE = 33  # The program splits its input at white space.
_NO_LIMIT = "1000000"  # The harness keeps the time and the memory.


@cache
def build() -> Path:
    program = SOURCE.parents[2] / "build" / "bidirectional"
    if not program.exists() or program.stat().st_mtime < SOURCE.stat().st_mtime:
        program.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=program.parent) as folder:
            draft = Path(folder, program.name)
            subprocess.run([*COMPILER, "-O2", "-std=c++17", "-o", draft, SOURCE], check=True)
            draft.replace(program)
    return program


@cache
def _program() -> "subprocess.Popen[str]":
    command = [str(build()), _NO_LIMIT, _NO_LIMIT]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="latin-1"
    )


def search(puzzle: Puzzle) -> Iterator[Claim]:
    codes = {ord(letter): code for code, letter in enumerate(puzzle.letters(), _FIRST_BYTE)}
    if _FIRST_BYTE + len(codes) > 256:
        return

    def spell(*strings: str) -> str:
        return " ".join(f":{string.translate(codes)}" for string in strings)

    lines = [f"{puzzle.first_only:d} {len(puzzle.rules)} {spell(puzzle.start, puzzle.goal)}"]
    for kind, left, right, limit in puzzle.rules:
        lines.append(f"{_KINDS[kind]} {-1 if limit is None else limit} {spell(left, right)}")
    program = _program()
    assert program.stdin and program.stdout
    print(*lines, sep="\n", file=program.stdin, flush=True)
    verdict, moves, *_ = program.stdout.readline().split()
    if verdict == "unsolvable":
        yield NoChain()
    elif verdict == "shortest":
        yield AtLeast(int(moves))
        yield SomeChain(int(moves))
