"""What the page may ask of the server. These routes are private to the page."""

import asyncio
import hashlib
import mimetypes
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.puzzles.formats.sources import read_bytes
from chainproof.puzzles.formats.text import level_to_text, write_text
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.repair import find_repairs
from chainproof.solver.portfolio.solve import solve_level
from chainproof.svg import PALETTE
from .models import PageLevel, describe_repair

Found = TypeVar("Found")

_AT_ONCE = 3  # A verdict or its repairs, a position in play, and one that is being cancelled.
_MOST_ERRORS = 5


class Solves:
    def __init__(self, whole: Budget) -> None:
        self._each = whole.part(whole.cores, whole.memory // _AT_ONCE)
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def run(
        self, request: Request, question: "SolveRequest", job: Callable[[Level, Budget], Found]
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


class SolveRequest(BaseModel):
    level: PageLevel
    seconds: Annotated[float, Field(gt=0)] = float("inf")


class TextRequest(BaseModel):
    level: PageLevel
    japanese: bool = False


class FileRequest(BaseModel):
    levels: Annotated[list[PageLevel], Field(min_length=1)]
    japanese: bool = False


def build_app(jobs: Solves, opening: Sequence[Level] = ()) -> FastAPI:
    """The server for the page, which begins with the levels of `opening`."""
    app = FastAPI(openapi_url=None)
    app.include_router(_file_routes(opening), prefix="/api")
    app.include_router(_solver_routes(jobs), prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain.
    app.mount("/", StaticFiles(directory=Path(__file__).resolve().parent / "static", html=True))
    for kind in (LevelError, InternalFault, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _file_routes(opening: Sequence[Level]) -> APIRouter:
    routes = APIRouter()
    # By this the page tells a new SOURCE from a reload, which must keep the user's edits.
    opening_id = hashlib.sha256(repr(opening).encode()).hexdigest() if opening else None

    @routes.get("/opening")
    def begin() -> Any:
        return {
            "palette": PALETTE,
            "examples": list(map(PageLevel.of, bundled_levels())),
            "id": opening_id,
            "levels": list(map(PageLevel.of, opening)),
        }

    @routes.post("/read")
    async def read(request: Request, name: str = "level") -> Any:
        entries = await run_in_threadpool(list, read_bytes(await request.body(), name))
        errors = [entry for entry in entries if isinstance(entry, LevelError)]
        return {
            "levels": [PageLevel.of(entry) for entry in entries if isinstance(entry, Level)],
            "errors": list(map(str, errors[:_MOST_ERRORS])),
            "unread": len(errors),
        }

    @routes.post("/write")
    def write(request: TextRequest) -> Any:
        return {"text": level_to_text(request.level.to_level(), request.japanese)}

    @routes.post("/file")
    def write_file(request: FileRequest) -> Any:
        levels = [draft.to_level() for draft in request.levels]
        if len(levels) == 1:
            return {"text": write_text(levels[0], request.japanese)}
        return {"text": "".join(f"{level_to_line(level)}\n" for level in levels)}

    return routes


def _solver_routes(jobs: Solves) -> APIRouter:
    routes = APIRouter()

    @routes.post("/solve")
    async def solve(question: SolveRequest, request: Request) -> Any:
        return (await jobs.run(request, question, solve_level)).to_json()

    @routes.post("/repair")
    async def repair(question: SolveRequest, request: Request) -> Any:
        found = await jobs.run(request, question, find_repairs)
        return {"repairs": list(map(describe_repair, found.repairs)), "complete": found.complete}

    return routes


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, InternalFault):
        return JSONResponse(LevelError(error.cause).to_json(), 500)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        error = LevelError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
    assert isinstance(error, LevelError)
    return JSONResponse(error.to_json(), 422)
