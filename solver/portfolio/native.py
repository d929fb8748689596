"""The optional native DRAT checker: `dratify`, with the Rust engine in `cdclkit-native`.

It cannot be interrupted and keeps no limits, so it runs in a process of its own: this file.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from chainproof.puzzles.checker.base import Limits, Rejected, Unfinished

# A smaller proof is checked in pure Python about as soon as a process has started.
_SMALL_PROOF_BYTES = 100_000
_POLL_SECONDS = 0.02
_BOOT = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as n; n.main(sys.argv[1])"
_ACCEPTED, _REJECTED = "accepted", "rejected: "


def installed() -> bool:
    return all(find_spec(module) for module in ("dratify", "cdclkit_native"))


def suits(proof_bytes: int) -> bool:
    return proof_bytes > _SMALL_PROOF_BYTES and installed()


def check_proof(formula: Iterable[Sequence[int]], proof: bytes, limits: Limits) -> None:
    """Return only if `proof` refutes `formula`."""
    with tempfile.TemporaryDirectory(prefix="chainproof-") as name:
        folder = Path(name)
        with (folder / "formula").open("w", encoding="ascii") as file:
            for clause in formula:
                limits.tick(4 + len(clause))
                print(*clause, 0, file=file)
        (folder / "proof").write_bytes(proof)
        answer = _run(folder, limits)
    if answer.startswith(_REJECTED):
        raise Rejected(f"the proof is wrong: {answer.removeprefix(_REJECTED):.200}")
    if answer != _ACCEPTED:
        raise Unfinished(f"the native checker crashed: {answer:.200}")


def _run(folder: Path, limits: Limits) -> str:
    """The last line that the checker prints."""
    import psutil

    with (folder / "answer").open("wb") as answer:
        process = psutil.Popen(
            [sys.executable, "-P", "-c", _BOOT, str(folder), *map(str, sys.path)],
            stdin=subprocess.DEVNULL,
            stdout=answer,
            stderr=answer,
            start_new_session=True,  # Ctrl-C is for the parent, which then ends it.
        )
    try:
        while process.poll() is None:
            try:
                limits.reserve(process.memory_info().rss)
                process.wait(_POLL_SECONDS)
            except psutil.Error:
                continue
    finally:
        if process.poll() is None:
            process.kill()
            process.wait()
    lines = (folder / "answer").read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return lines[-1] if lines else "it gave no answer"


def main(folder: str) -> None:
    dratify = import_module("dratify")
    dratify.register_native(import_module("cdclkit_native"))
    try:
        formula = dratify.parse_dimacs(Path(folder, "formula").read_text(encoding="ascii"))
        proof = Path(folder, "proof").read_text(encoding="ascii")
        result = dratify.check_proof(formula, proof, engine="native")
        answer = _ACCEPTED if result.ok and result.reached_empty else _REJECTED + result.reason
    except ValueError as error:
        answer = f"{_REJECTED}{error}"
    print(ascii(" ".join(answer.split()))[1:-1], flush=True)
    os._exit(0)  # Freeing millions of clauses one by one would take seconds.
