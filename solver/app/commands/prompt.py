"""`chainproof prompt`: what to ask a model."""

from typing import Annotated

import typer

from chainproof.commands.options import AsJson, Format, Sources, read_sources
from chainproof.commands.output import Exit, finish, print_error, print_json, say
from chainproof.puzzles.errors import LevelError
from chainproof.solver.jobs.scoring.prompt_texts import Language


def command(
    sources: Sources,
    language: Annotated[Language, typer.Option(help="English or Japanese.")] = Language.ENGLISH,
    as_json: AsJson = False,
    format: Format = None,
) -> None:
    """Write each task's prompt for a language model, with worked examples."""
    from chainproof.solver.jobs.scoring.prompts import PROMPT_VERSION, write_prompt

    codes = set()
    for number, entry in enumerate(read_sources(sources, format)):
        if isinstance(entry, LevelError):
            print_error(entry, as_json)
            codes.add(Exit.BAD_INPUT)
            continue
        prompt = write_prompt(entry, language)
        if as_json:
            print_json({"name": entry.name, "prompt": prompt, "version": PROMPT_VERSION})
        else:
            say(f"\n{'=' * 20}\n\n{prompt}" if number else prompt)
    finish(codes)
