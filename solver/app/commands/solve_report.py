"""What `solve` prints and writes for each outcome."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chainproof.commands.chain_view import Line, Span, describe
from chainproof.commands.exits import EXIT_OF_VERDICT, Exit
from chainproof.commands.output import complain, print_json, say
from chainproof.commands.screen import print_lines
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.notation import format_chain
from chainproof.solver.batch import Faulty, Order, Outcome, Solved
from chainproof.solver.result import Verdict, counted

Record = dict[str, Any]


class Reporter:
    def __init__(self, order: Order, as_json: bool, folder: Path | None, svg: Path | None) -> None:
        self._order, self._as_json, self._svg = order, as_json, svg
        self._folder = None
        self._first = True
        if folder:
            from chainproof.solver.certificates.store import CertificateFolder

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


def _extras(record: Record) -> Iterator[Line]:
    if "lurd" in record:
        yield [Span(f"LURD: {record['lurd']}")]
    if record.get("chains") is not None:
        count, chains = record["count"], record["chains"]
        if count is None:
            yield [Span("The budget ended before the shortest solutions were counted.")]
        else:
            listed = "" if len(chains) == count else f", of which the first {len(chains):,} are"
            yield [Span(f"{counted(count, 'shortest solution')}{listed}:", "bold")]
        yield from ([Span(f"  {format_chain(chain)}")] for chain in chains)
    if record.get("certificate"):
        yield [Span(f"Certificate: {record['certificate']}")]
