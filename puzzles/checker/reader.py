"""Reads a certificate and its proof file, within the limits and within its folder."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chainproof.puzzles.checker.base import Limits, Rejected, as_object, as_string, field, require

_BYTES_PER_READ = 2**20
_BYTES_PER_JSON_VALUE = 90


def read_certificate(path: Path, limits: Limits) -> Any:
    """The JSON in the file. Raises OSError if there is no file to read."""
    content = _read(path, limits)
    values = content.count(b",") + content.count(b"[") + 3 * content.count(b"{")
    limits.reserve(4 * len(content) + _BYTES_PER_JSON_VALUE * values)
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is cut short, or is not JSON: {error}") from error


def read_proof(proof: Any, folder: Path | None, limits: Limits) -> bytes:
    """The proof that `{"text"}` holds, or that `{"file", "sha256"}` names in `folder`."""
    if "text" in as_object(proof, "the proof"):
        return as_string(proof["text"], "the proof's text").encode("ascii", "replace")
    name = as_string(field(proof, "file"), "the proof's file name")
    if folder is None:
        raise Rejected("its proof is in a file, and there is no folder to look in")
    plain = name.isprintable() and not set(name) & set("/\\:")
    require(plain, f"the proof file {name!r:.80} is not in the certificate's folder")
    try:
        path = folder / name
        require(path.is_file() and not path.is_symlink(), f"the proof file {name!r} is missing")
        content = _read(path, limits)
    except OSError as error:
        raise Rejected(f"the proof file {name!r:.80} cannot be read: {error.strerror}") from error
    intact = hashlib.sha256(content).hexdigest() == field(proof, "sha256")
    require(intact, f"the proof file {name!r} is cut short or edited: its checksum does not match")
    return content


def _read(path: Path, limits: Limits) -> bytes:
    pieces: list[bytes] = []
    with path.open("rb") as file:
        while piece := file.read(_BYTES_PER_READ):
            limits.reserve(len(pieces) * _BYTES_PER_READ + len(piece))  # Joining copies them.
            pieces.append(piece)
    return b"".join(pieces)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Mapping[str, Any]:
    """Readers differ on which of two equal keys counts, so a person could see another claim."""
    data = dict(pairs)
    require(len(data) == len(pairs), "an object has the same key twice")
    return data
