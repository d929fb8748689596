"""Fresh tasks, one by one or as a training set.

A function whose name ends in `_each` is for the commands: it gives results as they come, under a
budget that its caller can cancel.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from chainproof.puzzles.errors import without_errors
from chainproof.puzzles.formats.decoding import reading_as
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.generation.dataset import (
    Container,
    Dataset,
    parse_splits,
    write_dataset,
)
from chainproof.solver.jobs.generation.generate import generate_set, make_slots
from chainproof.solver.jobs.generation.likeness import fingerprint
from chainproof.solver.jobs.generation.request import Numbers, Request
from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
from chainproof.solver.runtime.overwriting import guarding
from .arguments import File, files_among, levels_of, listed, optional_path


def generate(
    *,
    steps: Numbers,
    count: int = 1,
    seed: int = 0,
    family: Literal["blockll", "chaining", "corridor", "sed"] = "blockll",
    match: Literal["any", "first"] | None = None,
    letters: str | None = None,
    rules: Numbers | None = None,
    distractors: int | None = None,
    limits: float | None = None,
    reversal: float | None = None,
    swaps: float | None = None,
    unique: bool = False,
    unsolvable: float = 0.0,
    require: str | Iterable[str] = (),
    choices: float | None = None,
    goal_length: Numbers | None = None,
    max_length: int | None = None,
    exclude: Iterable[Level | File] | File = (),
    encoding: str | None = None,
    key: File | None = None,
    output: File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Level]:
    """Fresh levels of proved depth, one by one: those that the command gives for these options.

    `steps`, `rules` and `goal_length` are a number, `"3..12"`, `(3, 12)` or `range(3, 13)`. A
    senseless request raises LevelError at once.
    """
    request = Request.of(
        *(steps, count, seed, rules, require, choices, goal_length, max_length),
        family=family,
        match=match,
        letters=letters,
        distractors=distractors,
        limits=limits,
        reversal=reversal,
        swaps=swaps,
        unique=unique,
        unsolvable=unsolvable,
    )
    files, excluded = (optional_path(output), optional_path(key)), listed(exclude)
    with reading_as(encoding), guarding(files_among(excluded), files[1:], files[:1]):
        tasks = generate_each(request, excluded, Budget(jobs=jobs), scheduler, *files)
    return (level_from_object(task) for task in tasks)


def generate_each(
    request: Request,
    exclude: Sequence[Level | str],
    budget: Budget,
    scheduler: str | None,
    output: Path | None,
    key: Path | None,
) -> Iterator[dict[str, Any]]:
    taken = _fingerprints(exclude)
    slots = make_slots(request, taken, wants_key=key is not None)
    return generate_set(slots, taken, budget, scheduler, output, key)


def dataset(
    folder: File,
    split: str | Mapping[str, int],
    *,
    to: Literal["jsonl", "parquet"] = "jsonl",
    language: Literal["en", "ja"] = "en",
    answer_format: Literal["line", "tags", "boxed"] = "line",
    exclude: Iterable[Level | File] | File = (),
    encoding: str | None = None,
    key: File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> dict[str, Path]:
    """Write or resume a training set, and give each split's file.

    `options` are those of `generate` that describe the levels, such as `steps`.
    """
    if "count" in options:
        raise TypeError("dataset() takes its counts from split")
    settings = Container(to), Language(language), AnswerFormat(answer_format), optional_path(key)
    plan = Dataset(Path(folder), parse_splits(split), Request.of(**options), *settings)
    with reading_as(encoding):
        rows = dataset_each(plan, listed(exclude), Budget(jobs=jobs), scheduler)
    deque(rows, maxlen=0)
    return {name: plan.file(name) for name in plan.sizes}


def dataset_each(
    plan: Dataset, exclude: Sequence[Level | str], budget: Budget, scheduler: str | None
) -> Iterator[dict[str, Any]]:
    stored = (file for file in (*map(plan.file, plan.sizes), plan.key) if file and file.exists())
    with guarding(files_among(exclude), resumed=stored):
        return write_dataset(plan, _fingerprints(exclude), budget, scheduler)


def _fingerprints(exclude: Sequence[Level | str]) -> set[bytes]:
    excluded = without_errors(levels_of(exclude))
    return {fingerprint(level) for level in excluded if not level.has_patterns}  # None has any.
