"""An Inspect AI task: `inspect eval chainproof/rewriting -T tasks=tasks.jsonl --model ...`."""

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
from chainproof.puzzles.formats.sources import read_source
from chainproof.solver.core.budget import Budget, machine_cores
from chainproof.solver.jobs.scoring.prompts import PROMPT_VERSION
from chainproof.solver.jobs.scoring.study import levels_by_name

# Inspect puts the package before a scorer's name and takes it off again for the log, but `inspect
# score` loads a package only for a name that has it. So the scorer's own name has it too, and it is
# registered once more under just that name.
_LOGGED_NAME = "chainproof/referee"


@task
def rewriting(
    tasks: str,
    key: str | None = None,
    language: Literal["en", "ja"] = "en",
    timeout: float = 60,
    strict: bool = False,
) -> Task:
    """Poses each level of `tasks` as `chainproof prompt` does. No sample holds its answer."""
    levels = levels_by_name(read_source(tasks))
    samples = [Sample(prompt(levels[name], language=language), id=name) for name in levels]
    return Task(
        dataset=MemoryDataset(samples, name=Path(tasks).stem),
        solver=generate(),
        scorer=referee(tasks, key, timeout, strict),
        version=PROMPT_VERSION,
    )


@scorer(metrics=[accuracy(), stderr()], name=_LOGGED_NAME)
def referee(
    tasks: str, key: str | None = None, timeout: float = 60, strict: bool = False
) -> Scorer:
    """Marks the reply to the level that the sample's id names, as `chainproof score` does."""
    # Samples end in bursts, and each timeout must have a core to itself.
    mark = marker(levels_by_name(read_source(tasks)), key, strict, Budget(timeout, jobs=1))
    cores = anyio.CapacityLimiter(machine_cores())

    async def score(state: TaskState, target: Target) -> Score:
        name, reply = str(state.sample_id), state.output.completion
        marks = await anyio.to_thread.run_sync(mark, name, reply, limiter=cores)
        value = CORRECT if marks["correct"] else INCORRECT
        return Score(value=value, answer=reply, explanation=marks["message"], metadata=marks)

    return score


# The last name is the one that it keeps, so that a log that was scored again can be so once more.
for _name in _LOGGED_NAME, registry_info(referee).name:
    scorer_register(referee, _name, registry_info(referee).metadata)
