"""chainproof as a contestant."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.peers import puzzle as peers
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import play
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.technique import Engine, Knowledge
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
    memory: int

    def solve(self, puzzle: peers.Puzzle, report: Callable[[peers.Claim], None]) -> None:
        level = as_level(puzzle)
        reported: list[peers.Claim] = []

        def claim(news: peers.Claim) -> None:
            if news not in reported:
                reported.append(news)
                report(news)

        def on_progress(known: Knowledge) -> None:
            claim(peers.AtLeast(known.lower_bound))
            if known.chain:
                rules = [move.rule for move in known.chain.moves]
                strings = play(level, known.chain.moves)[1:]
                claim(peers.Chain(list(zip(rules, strings, strict=True))))
            if known.unsolvable:
                claim(peers.NoChain())

        budget = Budget(self.timeout, jobs=1, max_memory=self.memory)
        result = solve_level(level, budget, Engine(self.engine), on_progress=on_progress)
        if result.steps == 0:  # Settled before there was any progress to report.
            claim(peers.Chain([]))
