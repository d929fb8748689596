"""What `solve` prints and writes for each outcome."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chainproof.commands.output import EXIT_OF_VERDICT, Exit, complain, print_json, printable, say
from chainproof.commands.screen import Phrase, Styled, print_lines
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level, Move, Rule
from chainproof.puzzles.notation import format_chain, format_rule, format_whole_number
from chainproof.solver.core.result import Result, Verdict, counted
from chainproof.solver.jobs.solve_sets import Faulty, Order, Outcome, Solved

_CONTEXT = 60  # Letters shown on each side of a change.
_STYLES = {
    Verdict.SHORTEST: "bold green",
    Verdict.SOLVABLE: "green",
    Verdict.UNSOLVABLE: "bold red",
    Verdict.BOUNDED: "yellow",
    Verdict.UNKNOWN: "yellow",
}
Record = dict[str, Any]


def describe(level: Level, result: Result) -> Iterator[Styled]:
    steps = "" if result.steps is None else f", {counted(result.steps, 'move')}"
    yield [
        Phrase(f"{result.name}: ", "bold"),
        Phrase(f"{result.verdict}{steps}", _STYLES[result.verdict]),
        Phrase(f" ({result.engine}, {result.seconds:.2f} s)", "dim"),
    ]
    yield [Phrase(result.reason[:1].upper() + result.reason[1:] + ".")]
    if result.chain is not None and result.moves is not None:
        yield [Phrase(f"答え：{format_chain(result.chain)}")]
        if result.moves:
            yield from _move_by_move(level, result.chain, result.moves)
            yield [Phrase(_uses(level, result.moves))]


def _move_by_move(level: Level, chain: list[str], moves: list[Move]) -> Iterator[Styled]:
    from rich.cells import cell_len

    names = {move.rule: printable(format_rule(level.rules[move.rule])) for move in moves}
    widest = max(map(cell_len, names.values()))
    yield [Phrase(f"{0:>4}  {'':{widest}}  ", "dim"), Phrase(_tail(chain[0]) or "ε")]
    for step, (move, string) in enumerate(zip(moves, chain[1:], strict=True), start=1):
        name = names[move.rule] + " " * (widest - cell_len(names[move.rule]))
        marked = _marked(level.rules[move.rule], move, string)
        yield [Phrase(f"{step:>4}  ", "dim"), Phrase(f"{name}  ", "cyan"), *marked]


def _marked(rule: Rule, move: Move, string: str) -> Styled:
    """The string with the letters that the move wrote in brackets, which need no colour."""
    start = move.position or 0
    end = len(string) if move.position is None else start + len(rule.right)
    head = string[:start] if start <= _CONTEXT else "…" + string[start - _CONTEXT : start]
    changed = Phrase(f"[{_tail(string[start:end])}]", "bold magenta")
    return [Phrase(head), changed, Phrase(_tail(string[end:]))]


def _tail(string: str) -> str:
    return string if len(string) <= 2 * _CONTEXT else string[:_CONTEXT] + "…"


def _uses(level: Level, moves: list[Move]) -> str:
    parts = []
    for number, uses in sorted(Counter(move.rule for move in moves).items()):
        rule = level.rules[number]
        limit = "" if rule.limit is None else f" of {format_whole_number(rule.limit)}"
        parts.append(f"{format_rule(Rule(rule.kind, rule.left, rule.right))} {uses}{limit}")
    return "Uses: " + ", ".join(parts)


class Reporter:
    def __init__(self, order: Order, as_json: bool, folder: Path | None, svg: Path | None) -> None:
        self._order, self._as_json, self._svg = order, as_json, svg
        self._folder = None
        self._first = True
        if folder:
            from chainproof.solver.portfolio.store import CertificateFolder

            self._folder = CertificateFolder(folder)

    def store(self, outcome: Outcome) -> Record:
        """Write the outcome's files, and give its JSON object."""
        if isinstance(outcome, LevelError):
            return {"name": outcome.name, "error": str(outcome)}
        if isinstance(outcome, Faulty):
            return {"name": outcome.name, "error": outcome.cause, "internal": True}
        record = outcome.result.to_json()
        if outcome.result.chain and "@" in outcome.level.start + outcome.level.goal:
            from chainproof.puzzles.formats.xsb import lurd

            if (walk := lurd(outcome.level, outcome.result.chain)) is not None:
                record["lurd"] = walk
        if self._folder:
            path = outcome.certificate and self._folder.write(outcome.certificate)
            record["certificate"] = path and str(path)
        if self._order.all_chains:
            found = outcome.all_chains
            record |= {"count": found and found.count, "chains": found and found.chains}
        if self._svg and outcome.result.chain:
            from chainproof.svg import draw_chain

            self._svg.write_text(draw_chain(outcome.level, outcome.result), encoding="utf-8")
        return record

    def show(self, record: Record, outcome: Outcome | None) -> Exit:
        """Print a record; one from an earlier run has no outcome. Returns its exit code."""
        if self._as_json:
            print_json(record)
        if "error" in record:
            internal = record.get("internal")
            complain(f"{record['name']}: {record['error']}" if internal else record["error"])
            return Exit.FAULT if internal else Exit.BAD_INPUT
        if not self._as_json:
            self._print_text(record, outcome)
        if self._folder and not record["certificate"]:
            cause = "the verdict is unknown"
            if record["verdict"] != Verdict.UNKNOWN:
                cause = "the budget ended before a checkable proof was found"
            complain(f"{record['name']}: no certificate, as {cause}.")
        if self._svg and not record["chain"]:
            complain(f"{record['name']}: no picture, as there is no chain to draw.")
        return EXIT_OF_VERDICT[Verdict(record["verdict"])]

    def _print_text(self, record: Record, outcome: Outcome | None) -> None:
        if not self._first:
            say()
        self._first = False
        if isinstance(outcome, Solved):
            print_lines([*describe(outcome.level, outcome.result), *_extras(record)])
        else:
            say(f"{record['name']}: {record['verdict']} (from an earlier run)")


def _extras(record: Record) -> Iterator[Styled]:
    if "lurd" in record:
        yield [Phrase(f"LURD: {record['lurd']}")]
    if record.get("chains") is not None:
        count, chains = record["count"], record["chains"]
        if count is None:
            yield [Phrase("The budget ended before the shortest solutions were counted.")]
        else:
            listed = "" if len(chains) == count else f", of which the first {len(chains):,} are"
            yield [Phrase(f"{counted(count, 'shortest solution')}{listed}:", "bold")]
        yield from ([Phrase(f"  {format_chain(chain)}")] for chain in chains)
    if record.get("certificate"):
        yield [Phrase(f"Certificate: {record['certificate']}")]
