"""A training set: splits of fresh tasks, each with its prompt and what a reward needs."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place, require_extra, without_errors
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.grading.rewards import read_ground_truth, write_ground_truth
from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
from chainproof.solver.jobs.scoring.prompts import write_prompt
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import Journal
from chainproof.solver.runtime.overwriting import written_at_once
from .explore import Draft
from .generate import Slot, fill_slots, key_line, make_slots
from .likeness import fingerprint
from .request import Recipe, Request

DATASET_VERSION = 1
_ROWS_AT_ONCE = 10_000

Row = dict[str, Any]


class Container(StrEnum):
    JSONL = "jsonl"
    PARQUET = "parquet"


@dataclass(frozen=True, slots=True)
class Dataset:
    """`request` is for each split, whatever its own count."""

    folder: Path
    sizes: Mapping[str, int]
    request: Request
    container: Container
    language: Language
    answer_format: AnswerFormat
    key: Path | None

    def file(self, split: str) -> Path:
        return self.folder / f"{split}.{self.container}"

    def journal(self, split: str) -> Path:
        """Parquet cannot be appended to, so its rows wait in a file that loaders pass over."""
        is_parquet = self.container is Container.PARQUET
        return self.folder / f".{split}.jsonl" if is_parquet else self.file(split)

    def row(self, level: Level, slot: Slot) -> Row:
        solvable, depth = not slot.recipe.unsolvable, slot.recipe.steps
        prompt = write_prompt(level, self.language, self.answer_format)
        return {
            "name": level.name,
            "prompt": [{"role": "user", "content": prompt}],
            "ground_truth": write_ground_truth(level, solvable, depth),
            "depth": depth,
            "solvable": solvable,
            "version": DATASET_VERSION,
        }


def parse_splits(splits: str | Mapping[str, int]) -> dict[str, int]:
    """From "train=5000,test=500". Raises LevelError."""
    text = splits if isinstance(splits, str) else ",".join(f"{k}={n}" for k, n in splits.items())
    parts = [re.fullmatch(r"(?a)\s*(\w{1,99}) ?= ?(\d{1,9})\s*", part) for part in text.split(",")]
    sizes = {part[1]: int(part[2]) for part in parts if part}
    # Some file systems ignore case.
    if len({name.lower() for name in sizes}) < len(parts) or not all(sizes.values()):
        raise LevelError(Cause("bad-split"))
    return sizes


def write_dataset(
    dataset: Dataset, taken: set[bytes], budget: Budget, scheduler: str | None
) -> Iterator[Row]:
    """Each row, once it is stored. `taken` has the fingerprints of levels to avoid."""
    if dataset.container is Container.PARQUET:
        require_extra("parquet", "pyarrow", "--to parquet")
    # A split avoids the levels of those before it, so all the splits go into each one's seed.
    plans = {
        split: make_slots(replace(dataset.request, count=size), taken, False, split, dataset.sizes)
        for split, size in sorted(dataset.sizes.items())
    }
    dataset.folder.mkdir(parents=True, exist_ok=True)
    for split in plans:
        if dataset.file(split).exists() and not dataset.journal(split).exists():
            raise LevelError(Cause("foreign-file"), Place(str(dataset.file(split))))
    with ExitStack() as stack:
        journals = {s: stack.enter_context(Journal(dataset.journal(s), "name")) for s in plans}
        # All that is stored is read first, so that another run's folder is refused untouched.
        for split, journal in journals.items():
            yield from _recalled(dataset, journal, plans[split], taken)
        for split, journal in journals.items():
            for made in fill_slots(plans[split][journal.lines :], taken, budget, scheduler):
                row = dataset.row(level_from_object(made.task), made.slot)
                journal.append(row, made.slot.name)
                yield row
            if budget.cancelled:
                return
    for split in plans if dataset.container is Container.PARQUET else ():
        _write_parquet(dataset, split)
    if dataset.key:
        _write_key(dataset, dataset.key, plans, budget, scheduler)


def _recalled(
    dataset: Dataset, journal: Journal, slots: list[Slot], taken: set[bytes]
) -> Iterator[Row]:
    for slot in slots:
        if (row := journal.recall([slot.name])) is None:
            return
        try:
            level = read_ground_truth(row.get("ground_truth"))[0]
        except (ValueError, TypeError):
            journal.refuse()
        if row != dataset.row(level, slot):  # Its prompt is in another language or format.
            journal.refuse()
        taken.add(fingerprint(level))
        yield row
    journal.recall([])


def _write_key(
    dataset: Dataset, key: Path, plans: dict[str, list[Slot]], budget: Budget, scheduler: str | None
) -> None:
    with Journal(key, "name") as keys:
        for split, slots in plans.items():
            with dataset.journal(split).open("rb") as lines:
                missing = (
                    (read_ground_truth(json.loads(line)["ground_truth"])[0], slot.recipe)
                    for slot, line in zip(slots, lines, strict=True)
                    if keys.recall([slot.name]) is None
                )
                made = run_batch(_key_of, [*missing], budget, processes=True, scheduler=scheduler)
            for answer in without_errors(made):
                keys.append(answer, answer["name"])


def _key_of(task: tuple[Level, Recipe], budget: Budget) -> Row:
    return key_line(Draft(task[0], None), task[1], budget.memory)


def _write_parquet(dataset: Dataset, split: str) -> None:
    import pyarrow
    from pyarrow import parquet

    def for_verl(number: int, row: Row) -> Row:
        return row | {
            "data_source": "chainproof",
            "ability": "rewriting",
            "reward_model": {"style": "rule", "ground_truth": row["ground_truth"]},
            "extra_info": {"split": split, "index": number, "name": row["name"]},
        }

    with dataset.journal(split).open("rb") as lines, written_at_once(dataset.file(split)) as file:
        rows = (for_verl(number, json.loads(line)) for number, line in enumerate(lines))
        lists = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
        batches = map(pyarrow.Table.from_pylist, lists)
        first = next(batches)
        with parquet.ParquetWriter(file, first.schema) as writer:
            for batch in chain([first], batches):
                writer.write_table(batch)
