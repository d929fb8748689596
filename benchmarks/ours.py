"""chainproof as a contestant."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.peers import puzzle as peers
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import play
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.knowledge import Knowledge
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.solve import solve_level


def as_puzzle(level: Level) -> peers.Puzzle:
    rules = [peers.Rule(r.kind.value, r.left, r.right, r.limit) for r in level.rules]
    return peers.Puzzle(rules, level.start, level.goal, level.match is Match.FIRST)


def as_level(puzzle: peers.Puzzle) -> Level:
    rules = tuple(Rule(Kind(r.kind), r.left, r.right, r.limit) for r in puzzle.rules)
    return Level(rules, puzzle.start, puzzle.goal, Match.FIRST if puzzle.first_only else Match.ANY)


@dataclass(frozen=True, slots=True)
class Ours:
    engine: str
    timeout: float
    jobs: int
    memory: int

    def solve(self, puzzle: peers.Puzzle, report: Callable[[peers.Claim], None]) -> None:
        level, bound, chain = as_level(puzzle), 0, None

        def report_bound(steps: int) -> None:
            nonlocal bound
            if steps > bound:
                report(peers.AtLeast(bound := steps))

        def on_progress(known: Knowledge) -> None:
            """The claims of `auto` count only in the result, once they have been checked."""
            nonlocal chain
            if not known.task.needs_evidence:
                report_bound(known.lower_bound)
            if known.chain and known.chain is not chain:
                chain = known.chain
                rules, strings = [move.rule for move in chain.moves], play(level, chain.moves)[1:]
                report(peers.Chain(list(zip(rules, strings, strict=True))))

        budget = Budget(self.timeout, self.jobs, self.memory)
        result = solve_level(level, budget, Engine(self.engine), on_progress=on_progress)
        if result.steps == 0:  # Settled before there was any progress to report.
            report(peers.Chain([]))
        if result.lower_bound is None:
            report(peers.NoChain())
        else:
            report_bound(result.lower_bound)
