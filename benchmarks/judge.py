"""What a contestant's claims amount to, and whether they are true."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from benchmarks.peers.puzzle import Step
from chainproof.puzzles.level import Level, Move
from chainproof.puzzles.moves import ReplayError, replay, successors


@dataclass(frozen=True, slots=True)
class Expect:
    """What is known of a level beforehand. Contestants never see it."""

    at_least: int = 0
    at_most: int | None = None
    verdict: str | None = None  # It is "open" if a plain search gave up.
    family: str | None = None

    @staticmethod
    def read(data: dict[str, Any]) -> "Expect":
        steps = data.get("steps")
        bounds = data.get("at_least", steps or 0), data.get("at_most", steps)
        return Expect(*bounds, data.get("verdict"))


@dataclass(frozen=True, slots=True)
class Case:
    level: Level
    expect: Expect


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one contestant settled about one level, within the time limit."""

    bounds: tuple[tuple[int, float], ...] = ()  # Rising lower bounds, each with its time.
    steps: int | None = None  # Of its shortest chain.
    unsolvable: bool = False
    decided_at: float | None = None
    answered_at: float | None = None  # When it knew whether there is a chain.
    fault: str | None = None

    @property
    def lower_bound(self) -> int:
        return self.bounds[-1][0] if self.bounds else 0

    @property
    def decided(self) -> bool:
        return self.decided_at is not None and not self.fault

    def time_to_reach(self, bound: int) -> float | None:
        """When it knew that no chain has fewer than `bound` moves."""
        return next((at for reached, at in self.bounds if reached >= bound), self.decided_at)

    def denies_chain_of(self, steps: int) -> bool:
        return self.unsolvable or self.lower_bound > steps


def judge(case: Case, claims: Iterable[Sequence[Any]], timeout: float) -> Outcome:
    """Add up the claims that were made in time. Chains are replayed, the rest meets `expect`."""
    outcome = Outcome()
    for kind, seconds, *content in claims:
        if seconds > timeout:
            break
        if kind == "at_least" and content[0] > outcome.lower_bound:
            outcome = replace(outcome, bounds=(*outcome.bounds, (content[0], seconds)))
        elif kind == "no_chain":
            outcome = replace(outcome, unsolvable=True)
        elif kind in ("chain", "some_chain"):
            try:
                steps = _replayed(case.level, *content) if kind == "chain" else content[0]
            except ReplayError as error:
                return replace(outcome, fault=f"its chain does not replay: {error}")
            if outcome.steps is None or steps < outcome.steps:
                outcome = replace(outcome, steps=steps)
        if kind != "at_least" and outcome.answered_at is None:
            outcome = replace(outcome, answered_at=seconds)
        decided = outcome.unsolvable or outcome.steps == outcome.lower_bound
        if decided and outcome.decided_at is None:
            outcome = replace(outcome, decided_at=seconds)
    return replace(outcome, fault=_fault(outcome, case.expect))


def _replayed(level: Level, steps: Iterable[Step], start: str | None = None) -> int:
    """A chain names its start only where that is a pattern."""
    start = level.start if start is None else start
    return len(replay(level, list(_moves(level, start, steps)), start)) - 1


def _moves(level: Level, before: str, steps: Iterable[Step]) -> Iterator[Move]:
    for number, after in steps:
        rules = level.rules[number : number + 1]
        places = [p for r in rules for p, s in successors(r, before, level.match) if s == after]
        if not places:
            raise ReplayError(f"rule {number} does not turn {before!r} into {after!r}")
        yield Move(number, places[0])
        before = after


def _fault(outcome: Outcome, expect: Expect) -> str | None:
    for steps in (outcome.steps, expect.at_most):
        if steps is not None and outcome.denies_chain_of(steps):
            return f"it rules out a chain of at most {steps} moves, and there is one"
    if outcome.unsolvable:
        return "it denies that there is a chain" if expect.verdict == "solvable" else None
    too_short = outcome.steps is not None and outcome.steps < expect.at_least
    if too_short or (outcome.answered_at is not None and expect.verdict == "unsolvable"):
        return "it finds a chain that `expect` rules out"
    return None


def contestant_claims(lines: Iterable[str]) -> list[list[list[Any]]]:
    """The claims that `benchmarks.contestant` printed, for each puzzle in turn."""
    puzzles: list[list[list[Any]]] = []
    own = (line for line in lines if line.startswith('["'))  # A peer's library may print too.
    for claim in map(json.loads, own):
        if claim == ["ready"]:
            puzzles.append([])
        elif claim != ["done"]:
            puzzles[-1].append(claim)
    return puzzles


def solve_claims(result: dict[str, Any], timeout: float = inf) -> list[list[Any]]:
    """The claims in one line of `chainproof solve --json --timeout`."""
    seconds = result.get("seconds", 0)
    if result.get("verdict") in ("solvable", "unknown"):
        seconds = min(seconds, timeout)  # It prints just after the limit what it knew by then.
    claims: list[list[Any]] = [["at_least", seconds, result.get("lower_bound") or 0]]
    if result.get("verdict") == "unsolvable":
        claims.append(["no_chain", seconds])
    if result.get("chain"):
        rules = [move["rule"] for move in result["moves"]]
        start, *strings = result["chain"]
        claims.append(["chain", seconds, list(zip(rules, strings, strict=True)), start])
    return claims
