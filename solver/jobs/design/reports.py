"""The outcomes of diff, lint, repair and tighten, as lines of text."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause, counted
from chainproof.puzzles.notation import format_chain, format_rule
from chainproof.solver.core.result import Result, Verdict
from .blame import Blame
from .diff import Change, Difference
from .difficulty import MEASURES, Difficulty, Measure
from .remarks import Remark, Review, Topic
from .repair import Repairs

if TYPE_CHECKING:  # It loads PySAT.
    from .tighten import Tightening

_MOST_PAIRS_SHOWN = 20


def difference_lines(difference: Difference) -> Iterator[str]:
    old, new, ruling = difference.old, difference.new, difference.old_solution
    results = [result for result in (old, new) if result is not None]
    if difference.change is Change.SAME:
        del results[0]
    yield f"{difference.name}: {difference.change} ({' → '.join(map(_length, results))})"
    if difference.blame:
        yield from _blame_lines(difference.blame, len(difference.edits))
    if difference.change is not Change.SAME or difference.edits:
        for when, result in (("before", old), ("now", new)):
            if result is not None and result.verdict is not Verdict.SHORTEST:
                yield f"  {when} {result.verdict}: {result.reason}"
    if old is not None and old.chain and ruling and not ruling.correct:
        yield f"  old solution: {format_chain(old.chain)}"
        yield f"  it now fails: {ruling.message}"
    elif ruling and difference.change is Change.UNDECIDED:
        yield "  the old solution still works"
    if new is not None and new.chain and difference.edits and not (ruling and ruling.correct):
        yield f"  new solution: {format_chain(new.chain)}"
    elif new is not None and new.chain and difference.change is Change.SHORTER:
        yield f"  shortcut: {format_chain(new.chain)}"


def _blame_lines(blame: Blame, edits: int) -> Iterator[str]:
    label = "edit" if edits == 1 else "to blame, together" if blame.together else "to blame"
    for edit in blame.edits:
        yield f"  {label}: {edit}"
    if not blame.complete:
        yield f"  undecided: the part of {'the other' if blame.edits else 'each of the'} edits"


def review_lines(review: Review) -> Iterator[str]:
    yield f"{review.result.name}: {_length(review.result)}"
    order = list(Topic)
    for remark in sorted(review.remarks, key=lambda remark: order.index(remark.topic)):
        yield f"  {_weight(remark, review):<9}  {remark.message}"
    if review.unique and any(r.topic is Topic.SOLUTIONS and r.value != 1 for r in review.remarks):
        yield f"  {'note':<9}  {Cause('only-reordered')}"
    slack = {
        r.rule for r in review.remarks if r.message.code in ("limit-can-fall", "rule-optional")
    }
    if len(slack) > 1:
        yield f"  {'note':<9}  {Cause('one-at-a-time')}"
    if review.difficulty:
        cells = zip(MEASURES, _cells(review.difficulty), strict=True)
        yield f"  {'measures':<9}  {', '.join(map(' '.join, cells))}"


def _weight(remark: Remark, review: Review) -> str:
    if not remark.proved:
        return "undecided"
    if review.is_fault(remark):
        return "error"
    return "warning" if remark.topic in (Topic.NEVER_FIRES, Topic.DUPLICATE) else "note"


def table_lines(reviews: Sequence[Review]) -> Iterator[str]:
    """A row for each level. Its name comes last, as names may be long, or wide in a terminal."""
    rows = [(*MEASURES, "errors", "level")]
    for review in reviews:
        cells = _cells(review.difficulty) if review.difficulty else ["-"] * len(MEASURES)
        errors = "?" if review.passed is None else str(sum(f.proved for f in review.faults))
        rows.append((*cells, errors, review.result.name))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    for row in rows:
        yield "  ".join([*map(str.rjust, row, widths), row[-1]])
    yield Cause("about-measures")


def _cells(difficulty: Difficulty) -> list[str]:
    return [
        _cell(difficulty.moves, "{:,}".format),
        _cell(difficulty.choices, "{:,.1f}".format),
        _cell(difficulty.losing, "{:.0%}".format),
        _cell(difficulty.chance, "{:.2g}".format),
    ]


def _cell(measure: Measure, written: Callable[[float], str]) -> str:
    if measure.value is None:
        return "?"
    ends = [measure.value] if measure.at_least is None else [measure.at_least, measure.value]
    return ("" if measure.exact else "~") + "–".join(dict.fromkeys(map(written, ends)))


def repair_lines(found: Repairs) -> Iterator[str]:
    result = found.result
    if result.chain is not None:
        yield f"{result.name}: needs no repair ({_length(result)})"
        return
    yield f"{result.name}: {result.verdict}: {result.reason}"
    if found.repairs:
        yield f"{counted(len(found.repairs), 'repair')}:"
    shown = sum(len(repair.edits) == 1 for repair in found.repairs) + _MOST_PAIRS_SHOWN
    for repair in found.repairs[:shown]:
        yield f"  {repair} ({_length(repair.result)})"
        yield f"    {format_chain(repair.result.chain or ())}"
    if rest := found.repairs[shown:]:
        yield f"  and {counted(len(rest), 'more pair')}, which --json lists"
    if not found.complete:
        yield "Some edits were not settled in time; a longer --timeout may find more."
    elif not found.repairs and found.edits == 1:
        yield "No edit of one letter or one limit makes it solvable. --edits 2 tries pairs."
    elif not found.repairs:
        yield "No two edits of a letter or a limit make it solvable."


def tightening_lines(found: "Tightening") -> Iterator[str]:
    yield f"{found.name}: {found.cause}"
    yield from (f"  {edit}" for edit in found.edits)
    if found.level and found.edits:
        yield f"  rules: {', '.join(map(format_rule, found.level.rules))}"
    if found.level and found.chain and found.level.par not in (None, len(found.chain) - 1):
        yield f"  note: {Cause('par-is-not-the-answers', par=found.level.par)}"
    if found.level and found.chain and not found.level.answer:
        yield f"  answer: {format_chain(found.chain)}"


def _length(result: Result) -> str:
    if result.steps is None:
        return result.verdict.value
    moves = counted(result.steps, "move")
    return moves if result.verdict is Verdict.SHORTEST else f"at most {moves}"
