"""The routes that ask the public API about one level."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from chainproof.api.authoring import difficulty, repair, tighten
from chainproof.api.proving import solve
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.compose import find_harder_start
from chainproof.solver.jobs.design.edits import Edit, PartEdit
from chainproof.solver.jobs.design.lint import bypasses
from chainproof.solver.jobs.design.queries import Queries
from .models import PageLevel, PageRule
from .wording import fault_of_answer, words_of

Found = TypeVar("Found")

# A verdict or its repairs, a position in play, a level of the list, and one being cancelled.
_AT_ONCE = 4


class SolveRequest(BaseModel):
    level: PageLevel
    seconds: Annotated[float, Field(gt=0)] = float("inf")


class Solves:
    def __init__(self, whole: Budget) -> None:
        self._each = whole.part(whole.cores, whole.memory // _AT_ONCE)
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def run(
        self, request: Request, question: SolveRequest, job: Callable[[Level, Budget], Found]
    ) -> Found:
        """The question's seconds count from now, any wait for a slot included."""
        budget = self._each.start(at_most=question.seconds)
        # The body has been read, so the next message can only say that the page hung up.
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: budget.cancel())
        try:
            async with self._slots:
                return await asyncio.to_thread(lambda: job(question.level.to_level(), budget))
        finally:
            hang_up.cancel()


def solver_routes(solves: Solves) -> APIRouter:
    routes = APIRouter()

    def offer(path: str, job: Callable[[Level, Budget], dict[str, Any]]) -> None:
        @routes.post(path)
        async def answer(question: SolveRequest, request: Request) -> Any:
            return await solves.run(request, question, job)

    offer("/solve", _verdict)
    offer("/survey", _survey)
    offer("/repair", _repairs)
    offer("/tighten", _tightening)
    offer("/harder", _harder_starts)
    return routes


def ask(function: Callable[..., Found], level: Level, budget: Budget) -> Found:
    """Calls a function of the public API, which stops when `budget` ends."""
    with budget.enclosing():
        return function(
            level, timeout=budget.seconds_left, jobs=budget.cores, max_memory=budget.memory
        )


def _verdict(level: Level, budget: Budget) -> dict[str, Any]:
    """As for lint, the `intended` moves are par, or without one those of a right answer."""
    result, fault = ask(solve, level, budget), fault_of_answer(level)
    intended = level.par
    if intended is None and level.answer and not fault:
        intended = len(level.answer) - 1
    remarks = list(bypasses(level, Queries(budget))) if result.chain and level.must_use else []
    breaches = [remark for remark in remarks if remark.proved]
    return result.to_json() | {
        "proved": result.verdict in ("shortest", "unsolvable") and breaches == remarks,
        "breaches": [words_of(remark.message) for remark in breaches],
        "bypassed": any(remark.rule is not None for remark in breaches),
        "may_be_bypassed": breaches != remarks,
        "words": words_of(result.cause),
        "intended": intended,
        "wrong_answer": fault and words_of(fault),
    }


def _survey(level: Level, budget: Budget) -> dict[str, Any]:
    """It is `complete` if more time could prove nothing more, and fill in no measure."""
    budget = budget.part(1, budget.memory)  # The other cores are for the level that is edited.
    found = _verdict(level, budget)
    complete = found["proved"]
    if found["chain"] and not level.has_patterns:
        measures = ask(difficulty, level, budget)
        found["difficulty"] = values = measures.to_json() if measures else None
        complete &= values is not None and all(x["value"] is not None for x in values.values())
    return found | {"complete": complete}


def _repairs(level: Level, budget: Budget) -> dict[str, Any]:
    found = ask(repair, level, budget)
    repairs = [
        _change(each.edit) | {"steps": each.result.steps, "verdict": each.result.verdict}
        for each in found.repairs
    ]
    return {"repairs": repairs, "complete": found.complete}


def _tightening(level: Level, budget: Budget) -> dict[str, Any]:
    """It aims at what the warning names: par alone, if the answer is wrong or of another length."""
    if level.answer and (fault_of_answer(level) or level.par not in (None, len(level.answer) - 1)):
        level = replace(level, answer=None)
    found = ask(tighten, level, budget)
    return {
        "edits": None if found.level is None else list(map(_change, found.edits)),
        "steps": found.chain and len(found.chain) - 1,
        "verdict": "shortest",
        "complete": found.complete,
        "why_none": words_of(found.cause) if found.level is None else None,
    }


def _harder_starts(level: Level, budget: Budget) -> dict[str, Any]:
    found = find_harder_start(level, budget, count=3)
    starts = [{"start": x.start, "par": x.par, "answer": x.answer} for x in found.levels]
    return {"starts": starts, "words": words_of(found.cause)}


def _change(edit: Edit) -> dict[str, Any]:
    """What the page needs to draw the edit and to make it."""
    if isinstance(edit, PartEdit):
        return {"part": edit.part, "after": edit.after}
    assert edit.after
    return {"part": "rule", "number": edit.number, "after": PageRule.of(edit.after)}
