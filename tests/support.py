"""What tests share: the program, small levels, and the optional folder of cases."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROGRAM = [sys.executable, "-m", "chainproof"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is missing")


def shared_cases(name):
    lines = (SHARED / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def make_level(rules, start, goal, **fields):
    return Level(parse_rules(rules), start, goal, **fields)


def run(*arguments, stdin="", timeout=300, **options):
    """Run the real program."""
    return subprocess.run(
        [*PROGRAM, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )


def json_lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]
