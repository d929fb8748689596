"""clingo, multi-shot: one more step is grounded for each bound, and what was learnt is kept."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from clingo import Control, Function, Number, Symbol

from benchmarks.peers.puzzle import AtLeast, Chain, Claim, Puzzle, Step

_PROGRAM = Path(__file__).with_name("rewriting.lp").read_text(encoding="utf-8")


def plan(puzzle: Puzzle) -> Iterator[Claim]:
    control = Control(["--warn=none", "--configuration=trendy"])
    control.add("base", [], "\n".join(_facts(puzzle)))
    control.add("base", [], _PROGRAM)
    for moves in count():
        bound = [Number(moves)]
        control.ground([("step", bound) if moves else ("base", []), ("check", bound)])
        control.assign_external(Function("query", bound), True)
        with control.solve(yield_=True) as models:
            atoms = next((model.symbols(atoms=True) for model in models), None)
        if atoms is not None:
            yield Chain(_steps(atoms))
            return
        yield AtLeast(moves + 1)
        control.release_external(Function("query", bound))
        control.cleanup()


def _facts(puzzle: Puzzle) -> Iterator[str]:
    yield f"length({len(puzzle.start)},0). goal_length({len(puzzle.goal)})."
    yield f"shrink({puzzle.longest_before(1) - len(puzzle.goal)})."
    yield from (f"holds({i},{ord(letter)},0)." for i, letter in enumerate(puzzle.start))
    yield from (f"goal({i},{ord(letter)})." for i, letter in enumerate(puzzle.goal))
    if puzzle.first_only:
        yield "first_only."
    for number, rule in enumerate(puzzle.rules):
        if rule.limit is not None:
            yield f"limit({number},{rule.limit})."
        if rule.kind == "rewrite":
            yield f"rewrite({number},{len(rule.left)},{rule.growth})."
            for side, letters in (("left", rule.left), ("right", rule.right)):
                yield from (f"{side}({number},{i},{ord(c)})." for i, c in enumerate(letters))
        else:
            yield f"{rule.kind}({number})."
        if rule.kind == "swap":
            other = {rule.left: rule.right, rule.right: rule.left}
            for letter in puzzle.letters():
                yield f"image({number},{ord(letter)},{ord(other.get(letter, letter))})."


def _steps(atoms: Sequence[Symbol]) -> list[Step]:
    def facts(name: str) -> list[list[int]]:
        return sorted([a.number for a in atom.arguments] for atom in atoms if atom.name == name)

    cells, rules = facts("holds"), {time: rule for rule, time in facts("use")}
    return [
        (rules[time], "".join(chr(letter) for _, letter, when in cells if when == time))
        for time in sorted(rules)
    ]
