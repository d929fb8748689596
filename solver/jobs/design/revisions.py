"""Levels as git holds them: staged, or in a commit."""

import errno
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning, Place
from chainproof.puzzles.formats.sources import Warn, ignore, log_warning, read_sources, split_source
from chainproof.puzzles.level import Level

_LINK, _SUBMODULE, _FOLDER = "120000", "160000", "040000"  # Git's modes.
_MOST_LINKS = 40  # In one path, as on Linux.


def staged_levels(
    sources: Sequence[str], format: str | None, warn: Warn
) -> Iterator[Level | LevelError]:
    """What the next commit would hold."""
    paths, sources = _relative(sources)
    entries: list[Level | LevelError] = []
    with _checked_out(paths, None):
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
    top, parts = _top(), []
    for pack, name in map(split_source, sources):
        places = os.path.abspath(pack), os.path.realpath(pack)
        if not any(Path(place).is_relative_to(top) for place in places):
            raise LevelError(Cause("outside-repository"), Place(pack))
        parts.append((os.path.relpath(pack), name))
    return [p for p, _ in parts], [p if name is None else f"{p}#{name}" for p, name in parts]


@contextmanager
def _checked_out(paths: Sequence[str], tree: str | None) -> Iterator[None]:
    """Work in a copy of these paths from `tree`, or the index, so that they keep their names.

    A link's place is taken by the file that it leads to.
    """
    with TemporaryDirectory() as scratch:
        index = {"GIT_INDEX_FILE": os.path.join(scratch, "index")} if tree else {}
        if tree:
            _git("read-tree", tree, **index)
        held, store = _Index(index), Path(scratch, "store")
        files = {name: file for path in paths for name, file in held.files(Path(path))}
        own = {file: file.relative_to(held.top) for file in files.values() if held.has(file)}
        names = "".join(f"{name.as_posix()}\0" for name in own.values())
        held.git("checkout-index", "-z", "--stdin", f"--prefix={store.as_posix()}/", stdin=names)
        # Deep enough for every path that begins with "..".
        here = Path(scratch, "copy", *"_" * max(Path(path).parts.count("..") for path in paths))
        here.mkdir(parents=True)
        for name, file in files.items():
            (here / name).parent.mkdir(parents=True, exist_ok=True)
            if file in own:
                shutil.copyfile(store / own[file], here / name)
            elif not held.covers(file) and tree:
                log_warning(LevelWarning(Cause("outside-repository"), Place(str(name))))
            elif not held.covers(file):  # The commit would lead to it as it is.
                (shutil.copytree if file.is_dir() else shutil.copyfile)(file, here / name)
            elif not tree and str(name) in paths:
                raise LevelError(Cause("nothing-staged"), Place(str(name)))
            elif not tree:  # Whether a broken link matters is for the folder's reader to say.
                (here / name).symlink_to(Path(scratch, "nothing"))
        with chdir(here):
            yield


class _Index:
    """The files that a commit of git's index would hold, by their absolute paths."""

    def __init__(self, environment: dict[str, str]) -> None:
        self.top, self._environment = _top(), environment
        self._modes, self._blobs = {self.top: _FOLDER}, dict[Path, str]()
        nothing = self.git("hash-object", "-t", "tree", "--stdin").strip()
        # Not ls-files, which also lists what `git add -N` has only announced.
        listed = self.git("diff-index", "-z", "--cached", "--ita-invisible-in-index", nothing)
        fields = iter(listed.split("\0"))
        for change, name in zip(fields, fields, strict=False):
            path = self.top / name
            _, self._modes[path], _, self._blobs[path], _ = change.split()
            while (path := path.parent) not in self._modes:
                self._modes[path] = _FOLDER

    def git(self, *arguments: str, stdin: str = "") -> str:
        return _git("-C", str(self.top), *arguments, stdin=stdin, **self._environment)

    def has(self, file: Path) -> bool:
        return self._modes.get(file) not in (None, _FOLDER, _SUBMODULE)

    def covers(self, path: Path) -> bool:
        """Whether it is this repository's to hold."""
        modes = map(self._modes.get, (path, *path.parents))
        return path.is_relative_to(self.top) and _SUBMODULE not in modes

    def files(self, path: Path) -> Iterator[tuple[Path, Path]]:
        """The names of the file, or of those in the folder, each with where it leads."""
        real = self._followed(Path.cwd() / path)
        names = [path]
        if self._modes.get(real) == _FOLDER:
            names = [path / file.relative_to(real) for file in self._blobs if real in file.parents]
        for name in names:
            file = self._followed(Path.cwd() / name)
            # A folder's reader follows no link to another folder.
            if name == path or not file.is_dir():
                yield name, file

    def _followed(self, path: Path) -> Path:
        """Through the links that git holds, and where it holds nothing, through the disk's."""
        done, rest, links = Path(), list(path.parts), 0
        while rest:
            step = done.parent if (part := rest.pop(0)) == ".." else done / part
            if self._modes.get(step) != _LINK:
                done = step if step in self._modes else Path(os.path.realpath(step))
            elif (links := links + 1) > _MOST_LINKS:
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), os.path.relpath(path))
            else:
                rest[:0] = Path(self.git("cat-file", "blob", self._blobs[step])).parts
        return done


def _top() -> Path:
    return Path(_git("rev-parse", "--show-toplevel").removesuffix("\n")).resolve()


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
