"""A result as text: the verdict, the chain as the article writes it, and then move by move."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from chainproof.commands.output import printable
from chainproof.puzzles.level import Level, Move, Rule
from chainproof.puzzles.notation import format_chain, format_rule, format_whole_number
from chainproof.solver.result import Result, Verdict, counted

_CONTEXT = 60  # Letters shown on each side of a change.
_STYLES = {
    Verdict.SHORTEST: "bold green",
    Verdict.SOLVABLE: "green",
    Verdict.UNSOLVABLE: "bold red",
    Verdict.BOUNDED: "yellow",
    Verdict.UNKNOWN: "yellow",
}


class Span(NamedTuple):
    text: str
    style: str = ""


Line = list[Span]


def describe(level: Level, result: Result) -> Iterator[Line]:
    steps = "" if result.steps is None else f", {counted(result.steps, 'move')}"
    yield [
        Span(f"{result.name}: ", "bold"),
        Span(f"{result.verdict}{steps}", _STYLES[result.verdict]),
        Span(f" ({result.engine}, {result.seconds:.2f} s)", "dim"),
    ]
    yield [Span(result.reason[:1].upper() + result.reason[1:] + ".")]
    if result.chain is not None and result.moves is not None:
        yield [Span(f"答え：{format_chain(result.chain)}")]
        if result.moves:
            yield from _move_by_move(level, result.chain, result.moves)
            yield [Span(_uses(level, result.moves))]


def _move_by_move(level: Level, chain: list[str], moves: list[Move]) -> Iterator[Line]:
    from rich.cells import cell_len

    names = {move.rule: printable(format_rule(level.rules[move.rule])) for move in moves}
    widest = max(map(cell_len, names.values()))
    yield [Span(f"{0:>4}  {'':{widest}}  ", "dim"), Span(_tail(chain[0]) or "ε")]
    for step, (move, string) in enumerate(zip(moves, chain[1:], strict=True), start=1):
        name = names[move.rule] + " " * (widest - cell_len(names[move.rule]))
        marked = _marked(level.rules[move.rule], move, string)
        yield [Span(f"{step:>4}  ", "dim"), Span(f"{name}  ", "cyan"), *marked]


def _marked(rule: Rule, move: Move, string: str) -> Line:
    """The string with the letters that the move wrote in brackets, which need no colour."""
    start = move.position or 0
    end = len(string) if move.position is None else start + len(rule.right)
    head = string[:start] if start <= _CONTEXT else "…" + string[start - _CONTEXT : start]
    changed = Span(f"[{_tail(string[start:end])}]", "bold magenta")
    return [Span(head), changed, Span(_tail(string[end:]))]


def _tail(string: str) -> str:
    return string if len(string) <= 2 * _CONTEXT else string[:_CONTEXT] + "…"


def _uses(level: Level, moves: list[Move]) -> str:
    parts = []
    for number, uses in sorted(Counter(move.rule for move in moves).items()):
        rule = level.rules[number]
        limit = "" if rule.limit is None else f" of {format_whole_number(rule.limit)}"
        parts.append(f"{format_rule(Rule(rule.kind, rule.left, rule.right))} {uses}{limit}")
    return "Uses: " + ", ".join(parts)
