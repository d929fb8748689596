"""A cross-check as text."""

from collections import Counter
from collections.abc import Iterator

from chainproof.puzzles.formats.text import level_to_text
from chainproof.solver.crosscheck.hearing import Hearing
from chainproof.solver.crosscheck.testimony import Status
from chainproof.solver.result import counted


def describe(hearing: Hearing) -> Iterator[str]:
    """One line, with the witnesses grouped by what they say; more for a disagreement."""
    groups: dict[str, list[str]] = {}
    for testimony in hearing.testimonies:
        groups.setdefault(testimony.describe(), []).append(testimony.witness)
    said = "; ".join(f"{words} ({', '.join(names)})" for words, names in groups.items())
    yield f"{hearing.level.name}: {hearing.status}: {said}"
    if hearing.conflict and (shrunk := hearing.shrunk):
        if len(hearing.conflict.witnesses) > 1:
            yield f"  {hearing.conflict.reason}"
        yield f"  Shrunk{'' if shrunk.minimal else ', as far as time allowed,'} to:"
        yield from (f"    {line}" for line in level_to_text(shrunk.level).splitlines())
        yield f"  There, {shrunk.reason}"
        if shrunk.file:
            yield f"  Saved as {shrunk.file}; give that file to crosscheck to replay it."


def summarize(statuses: Counter[Status]) -> str:
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in Status)
    return f"{counted(statuses.total(), 'level')}: {counts}"
