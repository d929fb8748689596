"""What the page may ask of the server. These routes are private to the page."""

import hashlib
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from chainproof.page.drafts import Draft, describe_repair
from chainproof.page.guard import Guard
from chainproof.page.jobs import Jobs
from chainproof.palette import PALETTE
from chainproof.puzzles.bundled import bundled_levels
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_to_line
from chainproof.puzzles.formats.text import level_to_text, write_english, write_japanese
from chainproof.puzzles.level import Level
from chainproof.puzzles.sources import read_bytes
from chainproof.solver.design.repair import find_repairs
from chainproof.solver.findings import InternalFault
from chainproof.solver.solve import solve_level

_MOST_ERRORS = 5


class Question(BaseModel):
    level: Draft
    seconds: Annotated[float, Field(gt=0)] = float("inf")


class Passage(BaseModel):
    level: Draft
    japanese: bool = False


class Manuscript(BaseModel):
    levels: Annotated[list[Draft], Field(min_length=1)]
    japanese: bool = False


def build_app(port: int, jobs: Jobs, opening: Sequence[Level] = ()) -> FastAPI:
    """The server for the page at `port`, which begins with the levels of `opening`."""
    app = FastAPI(openapi_url=None)
    app.include_router(_file_routes(opening), prefix="/api")
    app.include_router(_solver_routes(jobs), prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain.
    app.mount("/", StaticFiles(directory=Path(__file__).resolve().parent / "static", html=True))
    for kind in (LevelError, InternalFault, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, port=port)
    return app


def _file_routes(opening: Sequence[Level]) -> APIRouter:
    routes = APIRouter()
    # By this the page tells a new SOURCE from a reload, which must keep the user's edits.
    opening_id = hashlib.sha256(repr(opening).encode()).hexdigest() if opening else None

    @routes.get("/opening")
    def begin() -> Any:
        return {
            "palette": PALETTE,
            "examples": list(map(Draft.of, bundled_levels())),
            "id": opening_id,
            "levels": list(map(Draft.of, opening)),
        }

    @routes.post("/read")
    async def read(request: Request, name: str = "level") -> Any:
        entries = await run_in_threadpool(list, read_bytes(await request.body(), name))
        errors = [entry for entry in entries if isinstance(entry, LevelError)]
        return {
            "levels": [Draft.of(entry) for entry in entries if isinstance(entry, Level)],
            "errors": list(map(str, errors[:_MOST_ERRORS])),
            "unread": len(errors),
        }

    @routes.post("/write")
    def write(passage: Passage) -> Any:
        return {"text": level_to_text(passage.level.to_level(), passage.japanese)}

    @routes.post("/file")
    def write_file(manuscript: Manuscript) -> Any:
        levels = [draft.to_level() for draft in manuscript.levels]
        if len(levels) == 1:
            return {"text": (write_japanese if manuscript.japanese else write_english)(levels[0])}
        return {"text": "".join(f"{level_to_line(level)}\n" for level in levels)}

    return routes


def _solver_routes(jobs: Jobs) -> APIRouter:
    routes = APIRouter()

    @routes.post("/solve")
    async def solve(question: Question, request: Request) -> Any:
        result = await jobs.run(
            request,
            question.seconds,
            lambda budget, cancel: solve_level(question.level.to_level(), budget, cancel=cancel),
        )
        return result.to_json()

    @routes.post("/repair")
    async def repair(question: Question, request: Request) -> Any:
        found = await jobs.run(
            request,
            question.seconds,
            lambda budget, cancel: find_repairs(question.level.to_level(), budget, cancel),
        )
        return {"repairs": list(map(describe_repair, found.repairs)), "complete": found.complete}

    return routes


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)
    if isinstance(error, InternalFault):
        return JSONResponse({"error": f"internal fault: {error}"}, 500)
    return JSONResponse({"error": str(error)}, 422)
