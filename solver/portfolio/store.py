"""Writes certificates into a folder: atomically, and never over another level's file."""

import hashlib
import os
import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from chainproof.puzzles.checker.certificate import FORMAT, VERSIONS, checksum
from chainproof.puzzles.escaping import file_stem, json_pieces
from chainproof.solver.runtime.overwriting import written_at_once
from .certify import Certificate, drat_part

_PROOF_FILE = re.compile(r"(.*)\.[0-9a-f]{16}\.drat")


class CertificateFolder:
    """Creates the folder if it is missing. Any thread may write."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        names = os.listdir(self.path)
        self.was_empty = not any(name.endswith(".json") for name in names)
        self._spellings = {_folded(name): name for name in names}
        self._proofs: defaultdict[str, set[str]] = defaultdict(set)
        for found in filter(None, map(_PROOF_FILE.fullmatch, names)):
            self._proofs[found[1]].add(found[0])

    def write(self, certificate: Certificate) -> Path:
        """Store it as NAME.json or, if another level has that name, as NAME~HASH.json."""
        data = certificate.claim()
        # Every certificate of one level begins with one of these, and no other does.
        heads = [{"format": FORMAT, "version": v, "level": data["level"]} for v in VERSIONS]
        openings = [b"".join(_dump(head)).removesuffix(b"\n}\n") + b"," for head in heads]
        with self._lock:
            for stem in _stems(certificate.level.name, openings[0]):
                path = self.path / f"{stem}.json"
                if self._spellings.setdefault(_folded(path.name), path.name) != path.name:
                    continue  # It would be the same file wherever case is ignored.
                replacing = os.path.lexists(path)
                if replacing and not any(_begins_with(path, opening) for opening in openings):
                    continue
                if self._store(data, stem, replacing):
                    return path
        raise AssertionError("the stems never run out")

    def holds(self, file: str) -> bool:
        """Whether a path that `write` once gave, perhaps for another folder, names a file here."""
        return Path(file).is_file() and Path(file).parent.samefile(self.path)

    def _store(self, data: dict[str, Any], stem: str, replacing: bool) -> bool:
        """The proof goes first, under a name of its own, so a reader always sees a whole pair."""
        proofs = set()
        if part := drat_part(data["evidence"]):
            proof = part["proof"]["text"].encode("ascii")
            digest = hashlib.sha256(proof).hexdigest()
            proofs.add(name := f"{stem}.{digest[:16]}.drat")
            with written_at_once(self.path / name) as file:
                file.write(proof)
            filed = part | {"proof": {"file": name, "sha256": digest}}
            if part is not data["evidence"]:
                filed = data["evidence"] | {"refutation": filed}
            data = data | {"evidence": filed}
        try:
            with written_at_once(self.path / f"{stem}.json", replacing) as file:
                file.writelines(_dump(data | {"sha256": checksum(data)}))
        except FileExistsError:
            return False
        for stale in self._proofs.pop(stem, set()) - proofs:
            if replacing:
                (self.path / stale).unlink(missing_ok=True)
        if proofs:
            self._proofs[stem] = proofs
        return True


def _stems(name: str, opening: bytes) -> Iterator[str]:
    stem = file_stem(name)
    yield stem
    for attempt in count():
        yield f"{stem}~{hashlib.sha256(opening + bytes(attempt)).hexdigest()[:8]}"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _dump(data: dict[str, Any]) -> Iterator[bytes]:
    """One key a line."""
    for number, (key, value) in enumerate(data.items()):
        yield f'{"," if number else "{"}\n "{key}": '.encode()
        yield from map(str.encode, json_pieces(value, (",", ":")))
    yield b"\n}\n"


def _begins_with(path: Path, opening: bytes) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(opening)) == opening
