"""A folder of certificates. Each appears whole, and gives way only to one that proves as much.

NAME.json is about the level that was last solved under that name, and is its strongest. Every other
certificate is kept as NAME~HASH.json.
"""

import hashlib
import os
import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from chainproof.puzzles.checker.base import Meter, Rejected, field, require
from chainproof.puzzles.checker.certificate import FORMAT, VERSIONS, check_claim, checksum
from chainproof.puzzles.checker.reader import read_certificate, read_level, read_proof
from chainproof.puzzles.escaping import file_stem, json_pieces
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Level
from chainproof.solver.runtime.overwriting import written_at_once
from .certify import Certificate, drat_part

_PROOF_FILE = re.compile(r"[^/\\:]+\.[0-9a-f]{16}\.drat")
_ASIDES_SEARCHED = 4  # A level has two certificates at most: a chain's, and a bound's.
_DAMAGED, _BOUND, _CHAIN, _SETTLED = range(4)


@dataclass(frozen=True, slots=True, order=True)
class _Strength:
    rank: int
    degree: int = 0

    @classmethod
    def of(cls, claim: dict[str, Any]) -> "_Strength":
        if claim["verdict"] == "bounded":
            return cls(_BOUND, claim["max_steps"])
        return cls(_CHAIN, -claim["steps"]) if claim["verdict"] == "solvable" else cls(_SETTLED)

    def implies(self, other: "_Strength") -> bool:
        """A chain says nothing of a bound."""
        return self >= other and (self.rank, other.rank) != (_CHAIN, _BOUND)


class CertificateFolder:
    """Creates the folder if it is missing. Any thread may write.

    No file that a run has named may change its level while that run lasts. So of namesakes,
    NAME.json goes to the last in `levels`, or if they were not told beforehand, to the first.
    """

    def __init__(self, path: str | os.PathLike[str], levels: Iterable[Level] = ()) -> None:
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        names = os.listdir(self.path)
        self.was_empty = not any(name.endswith(".json") for name in names)
        self._spellings = {_folded(name): name for name in names}
        self._owners = {level.name: _digest(level) for level in levels}

    def write(self, certificate: Certificate) -> Path:
        """The file that proves its claim: itself, or a stronger one that was there."""
        level, claim = certificate.level, certificate.claim()
        strength = _Strength.of(claim)
        with self._lock:
            while True:
                own = self._tidied(level)
                for path, theirs in own.items():
                    if theirs != strength and theirs.implies(strength):
                        return path
                outdated = [path for path, theirs in own.items() if strength.implies(theirs)]
                path = outdated[0] if outdated else self._free(level, *self._home(level))
                with suppress(FileExistsError):  # Another run has taken the name.
                    self._store(claim, level, path, replacing=bool(outdated))
                    break
            if own.keys() - {path}:
                return next(p for p, theirs in self._tidied(level).items() if theirs == strength)
        return path

    def note(self, level: Level) -> None:
        """For a level that gets no certificate: NAME.json must not be about its forerunner."""
        with self._lock:
            self._tidied(level)

    def holds(self, file: str, level: Level) -> bool:
        """Whether a path that `write` once gave, perhaps for another folder, still serves."""
        path = Path(file)
        return _is_about(path, level) and path.parent.samefile(self.path)

    def _tidied(self, level: Level) -> dict[Path, _Strength]:
        """The level's certificates, once the strongest is in NAME.json, if that is its due."""
        homes = self._home(level)
        paths = [*homes, *islice(self._asides(level), _ASIDES_SEARCHED)]
        own = {path: self._strength(path) for path in paths if _is_about(path, level)}
        best = max(own, key=own.__getitem__, default=None)
        for home in homes if best not in homes else ():
            if (former := _level_in(home)) and former.name == level.name:
                aside = home.rename(self._free(former))
                if home in own:
                    own[aside] = own.pop(home)
            if best and not os.path.lexists(home):
                own = {best.rename(home): own.pop(best)} | own
        return own

    def _home(self, level: Level) -> list[Path]:
        """NAME.json, unless a namesake has it, or a name that differs only in case."""
        name, digest = f"{file_stem(level.name)}.json", _digest(level)
        is_owner = self._owners.setdefault(level.name, digest) == digest
        is_spelt_so = self._spellings.setdefault(_folded(name), name) == name
        return [self.path / name] if is_owner and is_spelt_so else []

    def _asides(self, level: Level) -> Iterator[Path]:
        stem, opening = file_stem(level.name), _opening(level, VERSIONS[0])
        for attempt in count():
            digest = hashlib.sha256(opening + bytes(attempt)).hexdigest()
            yield self.path / f"{stem}~{digest[:8]}.json"

    def _free(self, level: Level, *rather: Path) -> Path:
        return next(p for p in chain(rather, self._asides(level)) if not os.path.lexists(p))

    def _strength(self, path: Path) -> _Strength:
        """Its evidence was accepted when it was stored, so it is enough that nothing was edited."""
        with suppress(Rejected, OSError, LookupError, TypeError):
            check_claim(data := read_certificate(path, Meter()), Meter(), None)
            if data["sha256"] == checksum(data):
                if part := drat_part(data["evidence"]):
                    read_proof(part["proof"], self.path, Meter())
                return _Strength.of(data)
        return _Strength(_DAMAGED)

    def _store(self, data: dict[str, Any], level: Level, path: Path, replacing: bool) -> None:
        """The proof goes first, under a name of its own, so a reader always sees a whole pair."""
        old_proof, name = _proof_of(path) if replacing else None, None
        if part := drat_part(data["evidence"]):
            proof = part["proof"]["text"].encode("ascii")
            digest = hashlib.sha256(proof).hexdigest()
            # Namesakes may have equal proofs, and must not share a file.
            tag = hashlib.sha256(_digest(level) + digest.encode()).hexdigest()[:16]
            name = f"{file_stem(level.name)}.{tag}.drat"
            with written_at_once(self.path / name) as file:
                file.write(proof)
            filed = part | {"proof": {"file": name, "sha256": digest}}
            if part is not data["evidence"]:
                filed = data["evidence"] | {"refutation": filed}
            data = data | {"evidence": filed}
        with written_at_once(path, replacing) as file:
            file.writelines(_dump(data | {"sha256": checksum(data)}))
        if old_proof and old_proof != name:
            (self.path / old_proof).unlink(missing_ok=True)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _dump(data: dict[str, Any]) -> Iterator[bytes]:
    """One key a line."""
    for number, (key, value) in enumerate(data.items()):
        yield f'{"," if number else "{"}\n "{key}": '.encode()
        yield from map(str.encode, json_pieces(value, (",", ":")))
    yield b"\n}\n"


def _opening(level: Level, version: int) -> bytes:
    """Every certificate of the level that chainproof stores begins so, and no other does."""
    written = level_to_object(level.without_intentions())
    head = {"format": FORMAT, "version": version, "level": written}
    return b"".join(_dump(head)).removesuffix(b"\n}\n") + b","


def _digest(level: Level) -> bytes:
    return hashlib.sha256(_opening(level, VERSIONS[0])).digest()


def _is_about(path: Path, level: Level) -> bool:
    if not path.is_file() or path.is_symlink():
        return False
    openings = tuple(_opening(level, version) for version in VERSIONS)
    with path.open("rb") as file:
        return file.read(max(map(len, openings))).startswith(openings)


def _stored(path: Path, key: str) -> Any:
    """What a certificate has under `key`. Raises Rejected for any other file."""
    if not path.is_file() or path.is_symlink():
        raise Rejected("it is no file")
    data = read_certificate(path, Meter())
    require(field(data, "format") == FORMAT, "it is not a certificate")
    return field(data, key)


def _level_in(path: Path) -> Level | None:
    with suppress(Rejected):
        return read_level(_stored(path, "level"))
    return None


def _proof_of(path: Path) -> str | None:
    with suppress(Rejected, LookupError, TypeError):
        name = (drat_part(_stored(path, "evidence")) or {})["proof"]["file"]
        return name if _PROOF_FILE.fullmatch(name) else None
    return None
