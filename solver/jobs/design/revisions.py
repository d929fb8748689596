"""Levels as git holds them: staged, or in a commit."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.formats.sources import read_source, read_sources
from chainproof.puzzles.level import Level


def staged_levels(sources: Sequence[str], format: str | None) -> list[Level | LevelError]:
    """What the next commit would hold."""
    paths = list(map(os.path.relpath, sources))
    with _checked_out(paths, None):
        for path in paths:
            if not os.path.exists(path):
                raise LevelError(Cause("nothing-staged"), Place(path))
        return list(read_sources(paths, format))


def committed_levels(sources: Sequence[str], revision: str, format: str | None) -> list[Level]:
    """What can be read in `revision`, also in files of the same types that were since renamed."""
    _git("rev-parse", "--git-dir")
    try:
        tree = _git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").strip()
    except LevelError:
        if revision == "HEAD":  # Before the first commit.
            return []
        raise LevelError(Cause("unknown-revision", revision=revision)) from None
    paths = list(map(os.path.relpath, sources))
    types = {Path(path).suffix for path in paths} - {""}
    gone = _git("diff-index", "-z", "--name-only", "--relative", "--diff-filter=D", tree)
    paths += [path for path in gone.split("\0") if Path(path).suffix in types]
    with _checked_out(paths, tree):
        files = filter(os.path.exists, dict.fromkeys(paths))
        return [x for path in files for x in read_source(path, format) if isinstance(x, Level)]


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
