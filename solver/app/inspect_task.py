"""An Inspect AI task: `inspect eval chainproof/rewriting -T tasks=tasks.jsonl --model ...`."""

import os
from pathlib import Path
from typing import Literal

from chainproof.puzzles.errors import require_extra

require_extra("inspect", "inspect_ai", "The Inspect AI task")

# ruff: noqa: E402
import anyio.to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.scorer._scorer import scorer_register
from inspect_ai.solver import TaskState, generate
from inspect_ai.util import registry_info

from chainproof.api.evaluating import marker, prompt
from chainproof.api.loading import load
from chainproof.solver.core.budget import Budget, machine_cores
from chainproof.solver.jobs.scoring.prompts import PROMPT_VERSION
from chainproof.solver.jobs.scoring.study import levels_by_name


@task
def rewriting(
    tasks: str,
    key: str | None = None,
    language: Literal["en", "ja"] = "en",
    timeout: float = 60,
    strict: bool = False,
    encoding: str | None = None,
) -> Task:
    """Poses each level of `tasks` as `chainproof prompt` does. No sample holds its answer."""
    levels = levels_by_name(load(tasks, encoding=encoding))
    samples = [Sample(prompt(levels[name], language=language), id=name) for name in levels]
    return Task(
        dataset=MemoryDataset(samples, name=Path(tasks).stem),
        solver=generate(),
        scorer=referee(_absolute(tasks), key and _absolute(key), timeout, strict, encoding),
        version=PROMPT_VERSION,
    )


def _absolute(source: str) -> str:
    """The log keeps it, and may be scored again from another folder."""
    return os.path.abspath(source) if os.path.exists(source) else source


@scorer(metrics=[accuracy(), stderr()])
def referee(
    tasks: str,
    key: str | None = None,
    timeout: float = 60,
    strict: bool = False,
    encoding: str | None = None,
) -> Scorer:
    """Marks the reply to the level that the sample's id names, as `chainproof score` does."""
    levels = levels_by_name(load(tasks, encoding=encoding))
    # Samples end in bursts, and each timeout must have a core to itself.
    mark = marker(levels, key, strict, Budget(timeout, jobs=1))
    cores = anyio.CapacityLimiter(machine_cores())

    async def score(state: TaskState, target: Target) -> Score:
        name, reply = str(state.sample_id), state.output.completion
        marks = await anyio.to_thread.run_sync(mark, name, reply, limiter=cores)
        value = CORRECT if marks["correct"] else INCORRECT
        return Score(value=value, answer=reply, explanation=marks["message"], metadata=marks)

    return score


# A log names the scorer without its package, and `inspect score` looks for just that name. The
# last name is the one that it keeps.
for _name in "referee", registry_info(referee).name:
    scorer_register(referee, _name, registry_info(referee).metadata)
