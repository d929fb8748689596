"""`chainproof generate`: a fresh level set with proved depths."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from chainproof.commands.long_runs import Output, Scheduler, require_distinct, with_progress
from chainproof.commands.options import Jobs, read_sources
from chainproof.commands.output import interruptible, print_json
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.generation.request import Family, Request, Span


def _span(text: str) -> Span:
    found = re.fullmatch(r"(\d{1,9})(?:\.\.(\d{1,9}))?", text.strip())
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise typer.BadParameter(f"{text!r} is neither a number nor a rising range like 5..30.")
    return Span(int(found[1]), int(found[2] or found[1]))


def command(
    steps: Annotated[
        Span, typer.Option(parser=_span, metavar="K|A..B", help="Moves that each level needs.")
    ],
    count: Annotated[int, typer.Option(help="How many levels.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed and options give the same set.")] = 0,
    family: Annotated[Family, typer.Option(help="The kind of level.")] = Family.BLOCKLL,
    letters: Annotated[str | None, typer.Option(help="The alphabet, such as abcd.")] = None,
    rules: Annotated[
        Span | None, typer.Option(parser=_span, metavar="N|A..B", help="Rules in each level.")
    ] = None,
    distractors: Annotated[
        int | None, typer.Option(min=0, help="Rules that the key's chain does not use.")
    ] = None,
    limits: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Levels with limits, from 0 to 1.")
    ] = None,
    reversal: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Levels with a reversal, from 0 to 1.")
    ] = None,
    swaps: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Levels with a swap, from 0 to 1.")
    ] = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Each level has one shortest solution.")
    ] = False,
    unsolvable: Annotated[
        float, typer.Option(metavar="SHARE", help="Levels that only look solvable, from 0 to 1.")
    ] = 0.0,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Make no level like one of these.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write chains, depths and proofs here.")
    ] = None,
    output: Output = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Print a fresh level set in which every level is proved to need exactly K moves."""
    from chainproof.solver.jobs.generation.generate import Made, Slot, fill_slots, make_slots
    from chainproof.solver.jobs.generation.task_files import fingerprints, resume_set, stream_set

    require_distinct(exclude or (), (key, output))
    request = Request(
        steps=steps,
        count=count,
        seed=seed,
        family=family,
        letters=letters,
        rules=rules,
        distractors=distractors,
        limits=limits,
        reversal=reversal,
        swaps=swaps,
        unique=unique,
        unsolvable=unsolvable,
    )
    taken = fingerprints(read_sources(exclude or (), None))
    slots = make_slots(request, taken, wants_key=key is not None)
    with interruptible() as cancel:

        def run(rest: Sequence[Slot]) -> Iterator[Made]:
            return fill_slots(rest, taken, Budget(jobs=jobs), scheduler, cancel)

        tasks = (
            resume_set(slots, taken, run, output, key) if output else stream_set(run(slots), key)
        )
        for task in with_progress(tasks, "Generating", count):
            if not output:
                print_json(task)
