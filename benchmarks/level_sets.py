"""The level sets: read from a folder of cases, or generated."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from random import Random

from benchmarks import generate
from benchmarks.judge import Case, Expect
from benchmarks.limits import ROOT
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.objects import level_from_object, level_to_object

SETS = (
    *("frontier", "hard", "outside", "dialects", "patterns"),
    *("classic", "article", "edits", "growth"),
    *("drafts", "mixed", "published"),
)
OWN_CASES = Path(__file__).with_name("cases")
# Others' problems, of which the project holds no copy.
_PUBLISHED = ROOT.parent / "shared" / "public" / "published.jsonl"
_GENERATORS = {"hard": generate.hard, "edits": generate.edits, "growth": generate.growth}


@dataclass(frozen=True, slots=True)
class LevelSet:
    name: str
    origin: str
    cases: tuple[Case, ...]  # Shuffled, so that every prefix is a fair sample.

    def digest(self) -> str:
        content = [level_to_object(case.level) for case in self.cases]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def available_sets() -> list[str]:
    return [name for name in SETS if name != "published" or _PUBLISHED.is_file()]


def load_set(name: str, folder: Path | None, seed: int) -> LevelSet:
    file = f"{name}.jsonl"
    if folder and (folder / file).is_file() and name != "growth":
        origin, cases = f"`{file}`", list(_read(folder / file))
    elif name == "growth" or (name in _GENERATORS and not folder):
        origin, cases = f"generated from seed {seed}", list(_GENERATORS[name](seed))
    else:
        origin, cases = (
            f"`{file}`",
            list(_read(_PUBLISHED if name == "published" else OWN_CASES / file)),
        )
    Random(seed).shuffle(cases)
    if name == "frontier":  # Its families take turns.
        turns: defaultdict[str, Iterator[int]] = defaultdict(count)
        cases.sort(key=lambda case: next(turns[family(case.level.name)]))
    return LevelSet(name, origin, tuple(cases))


def family(level: str) -> str:
    return level.rpartition("-")[0]


def _read(file: Path) -> Iterator[Case]:
    names = set()
    for number, line in enumerate(file.read_bytes().splitlines(), start=1):
        place = Place(str(file), number)
        if not line.strip():
            continue
        try:
            data = json.loads(line)
        except ValueError as error:
            raise LevelError(Cause("other", detail=f"this is not JSON: {error}"), place) from error
        level = level_from_object(data, f"{file.stem}-{number}", place)
        if level.name in names:
            raise LevelError(
                Cause("other", detail=f"a second level is named {level.name!r}."), place
            )
        names.add(level.name)
        yield Case(level, replace(Expect.read(data.get("expect", {})), family=data.get("family")))
