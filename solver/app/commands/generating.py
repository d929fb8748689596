"""`chainproof generate` and `chainproof dataset`."""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from chainproof.api.generating import dataset_each, generate_each
from chainproof.puzzles.causes import counted
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Match
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.generation.dataset import Container, Dataset, parse_splits
from chainproof.solver.jobs.generation.request import Family, Request, Span
from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
from . import options
from .output import interruptible, print_json, say
from .studies import PromptFormat, PromptLanguage
from .terminal import ProgressBar

_Command = Callable[..., None]
_Exclude = Annotated[
    list[str] | None, Option(metavar="FILE", help="Make no level like one of these.")
]
_Key = Annotated[Path | None, Option(metavar="FILE", help="Write chains, depths and proofs here.")]


def _span(text: str) -> Span:
    try:
        return Span.of(text)
    except LevelError as error:
        raise typer.BadParameter(str(error)) from None


def _share(levels: str) -> Any:
    return Option(metavar="SHARE", help=f"Levels {levels}, from 0 to 1.")


def _level_options(
    steps: Annotated[
        Span, Option(parser=_span, metavar="K|A..B", help="Moves that each level needs.")
    ],
    seed: Annotated[int, Option(help="The same seed and options give the same set.")] = 0,
    family: Annotated[Family, Option(help="The kind of level.")] = Family.BLOCKLL,
    match: Annotated[Match | None, Option(help="first: rewrite only the leftmost match.")] = None,
    letters: Annotated[str | None, Option(help="The alphabet, such as abcd.")] = None,
    rules: Annotated[
        Span | None, Option(parser=_span, metavar="N|A..B", help="Rules in each level.")
    ] = None,
    distractors: Annotated[
        int | None, Option(min=0, help="Rules that the key's chain does not use.")
    ] = None,
    limits: Annotated[float | None, _share("with limits")] = None,
    reversal: Annotated[float | None, _share("with a reversal")] = None,
    swaps: Annotated[float | None, _share("with a swap")] = None,
    unique: Annotated[
        bool, Option("--unique", help="Each level has one shortest solution.")
    ] = False,
    unsolvable: Annotated[float, _share("that only look solvable")] = 0.0,
    require: Annotated[
        list[str] | None, Option(metavar="unique,needed", help="Each level passes lint with these.")
    ] = None,
    choices: Annotated[
        float | None, Option(metavar="N", help="At least so many choices a move, on average.")
    ] = None,
    goal_length: Annotated[
        Span | None, Option(parser=_span, metavar="N|A..B", help="Letters in each goal.")
    ] = None,
    max_length: Annotated[int | None, Option(help="The most letters in a start.")] = None,
) -> None:
    """Declares the options that describe the levels."""


def _with_level_options(command: _Command) -> _Command:
    """Typer reads a signature, so they take the place of the command's `**asked` in it."""
    *own, _ = signature(command).parameters.values()
    parameters = *signature(_level_options).parameters.values(), *own
    declared = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters])
    vars(command)["__signature__"] = declared
    return command


@_with_level_options
def generate(
    count: Annotated[int, Option(help="How many levels.")] = 1,
    exclude: _Exclude = None,
    key: _Key = None,
    output: options.OutputFile = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    **asked: Any,
) -> None:
    """Print a fresh level set in which every level is proved to need exactly K moves."""
    request = Request.of(count=count, **asked)
    with interruptible(budget := Budget(jobs=jobs)):
        tasks = generate_each(request, exclude or (), budget, scheduler, output, key)
        for task in ProgressBar("generating", lambda: count).over(tasks):
            if not output:
                print_json(task)


@_with_level_options
def dataset(
    folder: Annotated[Path, Argument(metavar="DIR", help="Gets a file for each split.")],
    split: Annotated[str, Option(metavar="train=N,test=M", help="The splits and their sizes.")],
    to: Annotated[Container, Option(help="Parquet also has verl's columns.")] = Container.JSONL,
    language: PromptLanguage = Language.ENGLISH,
    answer_format: PromptFormat = AnswerFormat.LINE,
    exclude: _Exclude = None,
    key: _Key = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    **asked: Any,
) -> None:
    """Write a training set, with prompts. Run the same command again to resume."""
    sizes, request = parse_splits(split), Request.of(**asked)
    plan = Dataset(folder, sizes, request, to, language, answer_format, key)
    with interruptible(budget := Budget(jobs=jobs)):
        rows = dataset_each(plan, exclude or (), budget, scheduler)
        for _ in ProgressBar("generating", lambda: sum(plan.sizes.values())).over(rows):
            pass
    for name, size in plan.sizes.items():
        say(f"{plan.file(name)}: {counted(size, 'task')}")
