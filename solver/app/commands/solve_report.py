"""What `solve` prints for each level."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import printable
from chainproof.puzzles.level import Level, Move, Rule
from chainproof.puzzles.notation import format_rule, format_string
from chainproof.solver.core.knowledge import Knowledge
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.jobs.solve_sets import Solved
from chainproof.solver.runtime.journal import Record
from .output import Exit, complain, print_json, say
from .terminal import Phrase, Styled, print_lines

_CONTEXT = 60  # Letters shown on each side of a change.
_MOST_LETTERS_DRAWN = 200_000  # Each takes 250 bytes of SVG.
_LAST_BOUNDS = 2  # JSON has the seconds for all of them.
_STYLES_AND_EXITS = {
    Verdict.SHORTEST: ("bold green", Exit.OK),
    Verdict.SOLVABLE: ("green", Exit.OK),
    Verdict.UNSOLVABLE: ("bold red", Exit.NO),
    Verdict.BOUNDED: ("yellow", Exit.BOUNDED),
    Verdict.UNKNOWN: ("yellow", Exit.UNKNOWN),
}


def progress_text(known: Knowledge) -> str:
    bound = known.lower_bound
    text = f"no chain within {counted(max(0, bound - 1), 'move')}, trying {bound}"
    if known.chain:
        text += f"; best so far {len(known.chain.moves)}"
    return f"{known.task.level.name}: {text}"


def describe(level: Level, result: Result) -> Iterator[Styled]:
    steps = "" if result.steps is None else f", {counted(result.steps, 'move')}"
    yield [
        Phrase(f"{result.name}: ", "bold"),
        Phrase(f"{result.verdict}{steps}", _STYLES_AND_EXITS[result.verdict][0]),
        Phrase(f" ({result.engine}, {result.seconds:.2f} s)", "dim"),
    ]
    reason = [Phrase(result.reason[:1].upper() + result.reason[1:] + ".")]
    if result.is_final and not result.checked:
        reason.append(Phrase(" This is the engine's word, and has not been checked.", "dim"))
    yield reason
    if result.chain is not None and result.moves is not None:
        yield _chain_line("答え：", result.chain)
        if result.moves:
            yield from _move_by_move(level, result.chain, result.moves)
            yield [Phrase(_uses(level, result.moves))]


def _chain_line(opening: str, strings: Iterable[str]) -> Styled:
    for step, string in enumerate(strings):
        yield Phrase(("→" if step else opening) + format_string(string))


def _move_by_move(level: Level, strings: Sequence[str], moves: list[Move]) -> Iterator[Styled]:
    from rich.cells import cell_len

    names = {move.rule: printable(format_rule(level.rules[move.rule])) for move in moves}
    widest = max(map(cell_len, names.values()))
    yield [Phrase(f"{0:>4}  {'':{widest}}  ", "dim"), Phrase(_tail(strings[0]) or "ε")]
    for step, (move, string) in enumerate(zip(moves, islice(strings, 1, None), strict=True), 1):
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
        limit = "" if rule.limit is None else f" of {rule.limit}"
        parts.append(f"{format_rule(Rule(rule.kind, rule.left, rule.right))} {uses}{limit}")
    return "Uses: " + ", ".join(parts)


class Printer:
    def __init__(self, as_json: bool, svg: Path | None) -> None:
        self._as_json, self._svg, self._is_first = as_json, svg, True

    def show(self, record: Record, solved: Solved | None) -> Exit:
        """Print a line; one from an earlier run is not `solved`. Returns its exit code."""
        name = record["name"]
        if self._as_json:
            print_json(record)
        if "error" in record:
            internal = record.get("internal")
            complain(f"{name}: {record['error']}" if internal else record["error"])
            return Exit.FAULT if internal else Exit.BAD_INPUT
        if not self._as_json:
            if not self._is_first:
                say()
            self._is_first = False
            if solved:
                print_lines(chain(describe(solved.level, solved.result), _extras(record)))
            else:
                say(f"{name}: {record['verdict']} (from an earlier run)")
        code = _STYLES_AND_EXITS[record["verdict"]][1]
        if "certificate_cause" in record:
            why = Cause.from_json(record["certificate_cause"])
            complain(f"{name}: no certificate, as {why}.")
            code = Exit.BAD_INPUT if why.code == "certificate-unwritable" else code
        if self._svg and solved and (solved.result.chain or _has_automaton(solved.result)):
            _draw(solved, self._svg)
        elif self._svg:
            complain(f"{name}: no picture, as this run found no chain or automaton to draw.")
        return code


def _has_automaton(result: Result) -> bool:
    is_refuted = result.verdict is Verdict.UNSOLVABLE
    return is_refuted and (result.evidence or {}).get("kind") == "automaton"


def _draw(solved: Solved, path: Path) -> None:
    from chainproof.svg import draw_automaton, draw_chain

    if sum(map(len, solved.result.chain or ())) > _MOST_LETTERS_DRAWN:
        raise LevelError(Cause("picture-too-large", limit=_MOST_LETTERS_DRAWN), Place(str(path)))
    draw = draw_chain if solved.result.chain else draw_automaton
    try:
        path.write_text(draw(solved.level, solved.result), encoding="utf-8")
    except OSError as error:
        raise LevelError(Cause("unwritable", detail=error.strerror), Place(str(path))) from error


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
        yield from (_chain_line("  ", strings) for strings in chains)
    if record.get("certificate"):
        yield [Phrase(f"Certificate: {record['certificate']}")]
    if "stats" in record:
        yield [
            Phrase(f"{'Technique':<16}{'outcome':<10}{'seconds':>8}{'bound':>7}  counters", "bold")
        ]
        yield from ([Phrase(_stats_row(**stats))] for stats in record["stats"])


def _stats_row(
    technique: str,
    outcome: str,
    seconds: float,
    lower_bound: int | None,
    bounds: list[Record],
    cause: Record | None,
    **counters: int,
) -> str:
    notes = [f"{count:,} {name}" for name, count in counters.items()]
    notes += [f"bound {b['lower_bound']} in {b['seconds']:.2f} s" for b in bounds[-_LAST_BOUNDS:]]
    notes += [Cause.from_json(cause)] if cause else []
    row = f"{technique:<16}{outcome:<10}{seconds:>8.3f}{lower_bound or '':>7}  {', '.join(notes)}"
    return row.rstrip()
