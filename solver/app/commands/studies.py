"""The commands for testing language models."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from chainproof.api import evaluating
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, require_extra
from chainproof.puzzles.formats.origin import STANDARD_INPUT
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
from . import options
from .checking import KeyFile, Strict
from .output import Exit, complain, finish, interruptible, print_error, print_json, say
from .terminal import ProgressBar

_ANSWERS = (
    'JSON Lines of {"name", "answer"}, with "model" and "sample" where there are several; or a '
    "folder with a file for each task."
)
PromptLanguage = Annotated[Language, Option(help="English or Japanese.")]
PromptFormat = Annotated[
    AnswerFormat, Option(help="Ask for an Answer: line, <answer> tags or \\boxed{}.")
]


def _file(help: str) -> Any:
    return Option(metavar="FILE", help=help)


def prompt(
    sources: options.Sources,
    language: PromptLanguage = Language.ENGLISH,
    answer_format: PromptFormat = AnswerFormat.LINE,
    as_json: options.AsJson = False,
    format: options.Format = None,
) -> None:
    """Write each task's prompt for a language model, with worked examples."""
    from chainproof.solver.jobs.scoring.prompts import PROMPT_VERSION

    codes = set()
    for number, entry in enumerate(read_sources(sources, format)):
        if isinstance(entry, LevelError):
            print_error(entry, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        text = evaluating.prompt(entry, language=language.value, answer_format=answer_format.value)
        if as_json:
            print_json({"name": entry.name, "prompt": text, "version": PROMPT_VERSION})
        else:
            say(f"\n{'=' * 20}\n\n{text}" if number else text)
    finish(codes)


def score(
    tasks: Annotated[str, Argument(metavar="TASKS", help="The level set.")],
    answers: Annotated[list[str], Argument(metavar="ANSWERS...", help=_ANSWERS)],
    strict: Strict = False,
    key: KeyFile = None,
    csv: Annotated[Path | None, _file("Write the summary as CSV.")] = None,
    plot: Annotated[Path | None, _file("Plot accuracy against depth.")] = None,
    output: options.OutputFile = None,
    as_json: options.AsJson = False,
    format: options.Format = None,
    timeout: options.Timeout = options.DEFAULT_TIMEOUT,
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Score answers: accuracy by depth and by rule count, pass@k, and models side by side."""
    from chainproof.solver.jobs.scoring.presentation import as_table
    from chainproof.solver.jobs.scoring.study import read_study

    if [tasks, *answers, key].count(STANDARD_INPUT) > 1:
        raise LevelError(Cause("stdin-twice"))
    study = read_study(list(read_source(tasks, format)), answers, key, strict)
    for error in study.errors:
        complain(str(error))
    if not study.attempts:
        finish([Exit.BAD_INPUT])
    with interruptible(budget := Budget(timeout, jobs, max_memory)):
        lines = evaluating.score_each(study, budget, scheduler, csv, plot, output)
        for line in ProgressBar("scoring", lambda: len(study.attempts) + 1).over(lines):
            if as_json:
                print_json({"name": tasks} | line)
            elif "summary" in line:
                say(as_table(line["summary"]))
    is_undecided = line["summary"]["all"]["undecided"]
    finish([Exit.BAD_INPUT if study.errors else Exit.UNKNOWN if is_undecided else Exit.OK])


def mcp(
    timeout: options.Timeout = 30,  # Its usual client gives up after 60 s.
    jobs: options.Jobs = None,
    max_memory: options.MaxMemory = None,
) -> None:
    """Offer solve, check and move as MCP tools, on standard input and output."""
    require_extra("mcp", "mcp", "chainproof mcp")
    from chainproof.mcp_server import build_server

    build_server(Budget(timeout, jobs, max_memory)).run("stdio")
