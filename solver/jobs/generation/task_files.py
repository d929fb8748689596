"""The task file and the key file of one run, written side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from chainproof.puzzles.formats.objects import level_from_object
from chainproof.solver.jobs.generation.generate import Made, Slot
from chainproof.solver.jobs.generation.likeness import fingerprint
from chainproof.solver.runtime.journal import Journal, to_line


def stream_set(made: Iterable[Made], key: Path | None) -> Iterator[dict[str, Any]]:
    """Each task, once its key line is written. An older key stays until there is a new one."""
    with ExitStack() as stack:
        keys = None
        for level in made:
            if key and level.key:
                keys = keys or stack.enter_context(key.open("wb"))
                keys.write(to_line(level.key))
                keys.flush()
            yield level.task


def resume_set(
    slots: Sequence[Slot],
    taken: set[bytes],
    run: Callable[[Sequence[Slot]], Iterable[Made]],
    output: Path,
    key: Path | None,
) -> Iterator[dict[str, Any]]:
    """Each task, from `output` or appended to it. A level that either file lacks is made again."""
    with ExitStack() as stack:
        tasks = stack.enter_context(Journal(output, "name"))
        keys = stack.enter_context(Journal(key, "name")) if key else None
        keys_done = sum(1 for _ in _recalled(keys, slots)) if keys else len(slots)
        tasks_done = 0
        for task in _recalled(tasks, slots):
            tasks_done += 1
            if tasks_done <= keys_done:
                taken.add(fingerprint(level_from_object(task)))
                yield task
        done = min(tasks_done, keys_done)
        for number, made in enumerate(run(slots[done:]), start=done):
            if keys and made.key and number >= keys_done:
                keys.append(made.key, made.slot.name)
            if number >= tasks_done:
                tasks.append(made.task, made.slot.name)
            yield made.task


def _recalled(journal: Journal, slots: Sequence[Slot]) -> Iterator[dict[str, Any]]:
    for slot in slots:
        if (record := journal.recall([slot.name])) is None:
            return
        yield record
    journal.recall([])
