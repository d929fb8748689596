"""Levels as git holds them: staged, or in a commit."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.formats.sources import Warn, ignore, read_sources, split_source
from chainproof.puzzles.level import Level


def staged_levels(
    sources: Sequence[str], format: str | None, warn: Warn
) -> Iterator[Level | LevelError]:
    """What the next commit would hold."""
    paths, sources = _relative(sources)
    entries: list[Level | LevelError] = []
    with _checked_out(paths, None):
        for path in paths:
            if not os.path.exists(path):
                raise LevelError(Cause("nothing-staged"), Place(path))
        entries += read_sources(sources, format, entries.append)
    for entry in entries:  # Out here, where the working folder is the user's again.
        if isinstance(entry, LevelWarning):
            warn(entry)
        else:
            yield entry


def committed_levels(sources: Sequence[str], revision: str, format: str | None) -> list[Level]:
    """What can be read in `revision`, also in files of the same types that were since renamed."""
    _git("rev-parse", "--git-dir")
    try:
        tree = _git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").strip()
    except LevelError:
        if revision == "HEAD":  # Before the first commit.
            return []
        raise LevelError(Cause("unknown-revision", revision=revision)) from None
    paths, sources = _relative(sources)
    types = {Path(path).suffix for path in paths} - {""}
    gone = _git("diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", tree)
    renamed = [path for path in gone.split("\0") if Path(path).suffix in types]
    with _checked_out(paths + renamed, tree):
        held = (s for s in dict.fromkeys(sources + renamed) if os.path.exists(split_source(s)[0]))
        return [x for x in read_sources(held, format, ignore) if isinstance(x, Level)]


def _relative(sources: Sequence[str]) -> tuple[list[str], list[str]]:
    """The files and folders, and the sources that name them or one level of theirs."""
    parts = [(os.path.relpath(pack), name) for pack, name in map(split_source, sources)]
    return [p for p, _ in parts], [p if name is None else f"{p}#{name}" for p, name in parts]


@contextmanager
def _checked_out(paths: Sequence[str], tree: str | None) -> Iterator[None]:
    """Work in a copy of these paths from `tree`, or the index, so that they keep their names."""
    with TemporaryDirectory() as scratch:
        copy, index = Path(scratch, "copy"), {}
        if tree:
            index["GIT_INDEX_FILE"] = os.path.join(scratch, "index")
            _git("read-tree", tree, **index)
        files = _git("--literal-pathspecs", "ls-files", "-z", "--", *paths, **index)
        _git(
            "checkout-index", "-z", "--stdin", f"--prefix={copy.as_posix()}/", stdin=files, **index
        )
        here = copy / _git("rev-parse", "--show-prefix").rstrip("\n")
        here.mkdir(parents=True, exist_ok=True)
        with chdir(here):
            yield


def _git(*arguments: str, stdin: str = "", **environment: str) -> str:
    done = subprocess.run(
        ["git", *arguments],
        input=os.fsencode(stdin),
        capture_output=True,
        env=os.environ | environment,
    )
    if done.returncode:
        raise LevelError(Cause("git-failed", detail=done.stderr.decode(errors="replace").strip()))
    return os.fsdecode(done.stdout)
