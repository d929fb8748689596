"""The routes that open and save files. They keep nothing: a save sends back what was opened."""

import base64
import hashlib
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Self

from fastapi import APIRouter, Request
from pydantic import Base64Bytes, BaseModel, Field
from starlette.concurrency import run_in_threadpool

from chainproof.puzzles.bundled import COLLECTION, bundled_levels
from chainproof.puzzles.errors import LevelError, LevelWarning, without_errors
from chainproof.puzzles.formats.decoding import AUTO, named_encoding, reading_as
from chainproof.puzzles.formats.documents.conversion import convert_sources
from chainproof.puzzles.formats.documents.document import Document, EditError, LevelEdit
from chainproof.puzzles.formats.documents.pieces import Naming, Reading
from chainproof.puzzles.formats.documents.typed import read_several, write_typed
from chainproof.puzzles.formats.sources import open_source, read_sources
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import checked_letters
from chainproof.svg import PALETTE
from .models import PageLevel
from .playable import automaton_of
from .wording import describe_error, describe_problem, fault_of_answer, words_of

MOST_FILE_BYTES = 8 * 2**20
# The blocks that stand behind a text which does not read.
_NO_LEVEL = PageLevel.of(Level((), "", "")).model_dump()


@dataclass(frozen=True, slots=True)
class Opening:
    """What the page begins with: its levels, and the file that they are saved into."""

    readings: Sequence[Reading] = ()
    name: str = ""
    data: bytes | None = None
    format: str | None = None
    warnings: Sequence[LevelError] = ()
    encoding: str = AUTO

    @classmethod
    def of_file(
        cls, name: str, data: bytes, format: str | None = None, warnings: Sequence[LevelError] = ()
    ) -> Self:
        readings = Document.open(data, name, format).readings()
        return cls(readings, name, data, format, warnings, named_encoding.get())

    @classmethod
    def of_sources(cls, sources: Sequence[str], format: str | None) -> Self:
        """One file opens as it is, even with a typo. Several are joined into a new level set."""
        if len(sources) == 1 and os.path.isfile(sources[0]):
            name = os.path.basename(sources[0]).encode(errors="replace").decode()
            with open_source(sources[0]) as stream:
                return cls.of_file(name, stream.read(), format)
        if all(s.partition("/")[0] == COLLECTION and not os.path.lexists(s) for s in sources):
            levels = without_errors(read_sources(sources, format))
            return cls([Reading(level.name, level) for level in levels])
        parts = list(convert_sources(sources, "jsonl", format))
        warnings = [part for part in parts if isinstance(part, LevelWarning)]
        data = b"".join(without_errors(p for p in parts if not isinstance(p, LevelWarning)))
        with reading_as(AUTO):
            return cls.of_file("levels.jsonl", data, None, warnings)

    @property
    def size(self) -> int:
        return len(self.data or b"")

    def to_json(self) -> dict[str, Any]:
        has_file = self.data is not None
        levels = [
            _NO_LEVEL | _describe_reading(reading) | {"was": number if has_file else None}
            for number, reading in enumerate(self.readings)
        ]
        file = _describe_file(self.name, self.data or b"")
        file |= {"format": self.format, "encoding": self.encoding}
        notices = [describe_error(warning)["words"] for warning in self.warnings]
        return {"file": file if has_file else None, "levels": levels, "notices": notices}


class OpenedFile(BaseModel):
    name: str
    data: Base64Bytes
    format: str | None = None
    encoding: str = AUTO


class PagePiece(BaseModel):
    """A level to be written: which one it `was` in the file, its text, and its edited blocks."""

    was: Annotated[int, Field(ge=0)] | None = None
    naming: Naming | None = None
    text: str | None = None
    level: PageLevel | None = None

    def to_edit(self, at: int) -> LevelEdit:
        try:
            level = self.level.to_level() if self.level else None
            return LevelEdit(self.was, self.text, level, self.naming)
        except LevelError as error:
            raise EditError(error, at) from None


class SaveRequest(BaseModel):
    file: OpenedFile | None
    pieces: Annotated[list[PagePiece], Field(min_length=1)]
    alone: bool = False
    japanese: bool = False


class TypedRequest(BaseModel):
    text: str
    naming: Naming = Naming()


class TextRequest(BaseModel):
    level: PageLevel
    text: str | None = None
    naming: Naming = Naming()
    notes: list[str] = []
    japanese: bool = False


def file_routes(opening: Opening) -> APIRouter:
    routes = APIRouter()

    @routes.get("/alive")
    async def answer() -> Any:
        return {}

    @routes.get("/opening")
    def begin() -> Any:
        levels = [reading.level for reading in opening.readings if reading.level]
        # By this the page tells a new SOURCE from a reload, which must keep the user's edits.
        named = [opening.encoding] * (opening.encoding != AUTO)
        source = opening.name, opening.data or levels, *named
        return {
            "palette": PALETTE,
            "examples": list(map(PageLevel.of, bundled_levels())),
            "most_bytes": MOST_FILE_BYTES,
            "id": hashlib.sha256(repr(source).encode()).hexdigest() if opening.readings else None,
            "source": opening.to_json() if opening.readings else None,
        }

    @routes.post("/open")
    async def open_file(request: Request, name: str = "level") -> Any:
        data = await request.body()
        return await run_in_threadpool(lambda: Opening.of_file(name, data).to_json())

    @routes.post("/reopen")
    def open_again(file: OpenedFile) -> Any:
        with reading_as(file.encoding):
            return Opening.of_file(file.name, file.data, file.format).to_json()

    @routes.post("/text/read")
    def read_text(request: TypedRequest) -> Any:
        first, *others = map(_describe_reading, read_several(request.text, request.naming))
        return [first, *(_NO_LEVEL | other for other in others)]

    @routes.post("/text/write")
    def rewrite_text(request: TextRequest) -> Any:
        level, notes = request.level.to_level(), request.notes
        reading = write_typed(level, request.text, request.naming, notes, request.japanese)
        return {"text": reading.text, "problems": list(map(describe_problem, reading.problems))}

    @routes.post("/pattern")
    def compile_pattern(request: TypedRequest) -> Any:
        return automaton_of(checked_letters(request.text, None))

    routes.post("/save")(_save)
    return routes


def _save(request: SaveRequest) -> Any:
    file, edits = request.file, [piece.to_edit(at) for at, piece in enumerate(request.pieces)]
    with reading_as(file.encoding if file else AUTO):
        document = Document.open(file.data, file.name, file.format) if file else Document.new()
        if request.alone:
            saved = document.save_alone(edits[0], request.japanese)
        else:
            saved = document.save(edits, request.japanese)
    # An answer that an edit has made wrong must not be saved unseen.
    notices = [*filter(None, map(fault_of_answer, saved.edited)), *saved.notices]
    return {"file": _describe_file(saved.name, saved.data), "notices": list(map(words_of, notices))}


def _describe_reading(reading: Reading) -> dict[str, Any]:
    level = PageLevel.of(reading.level).model_dump() if reading.level else {}
    return level | {
        "name": reading.name,
        "text": reading.text,
        "notes": reading.notes,
        "naming": asdict(reading.naming),
        "unread": not level,
        "problems": list(map(describe_problem, reading.problems)),
    }


def _describe_file(name: str, data: bytes) -> dict[str, Any]:
    return {"name": name, "data": base64.b64encode(data).decode()}
