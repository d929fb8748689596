"""The one way to start a process. None outlives this one, however this one ends.

A child cannot see to that itself: while a SAT back end runs, none of its Python threads does. So
on POSIX a tiny shell waits beside it for this process's pipe to close, and then kills the child's
group. On Windows, a job object does the same.
"""

import contextlib
import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Mapping, Sequence
from typing import IO

import psutil

Stream = IO[bytes] | int


def memory_of(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


class Child:
    """A running program. Call `kill` in the end, even if it has ended by itself."""

    def __init__(
        self,
        command: Sequence[str],
        stdin: Stream,
        stdout: Stream,
        stderr: Stream,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        # Ctrl-C is for the parent, so the child gets a session or a group of its own.
        self.process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._tether = _Tether(self.process.pid)

    def memory(self) -> int:
        """Its resident bytes and its descendants'. That reads the whole table of processes."""
        return sum(memory_of(member.pid) for member in self._family())

    def kill(self) -> None:
        """End its group, and the descendants that have left the group."""
        family = self._family()
        self._tether.cut()
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self.process.wait()

    def ending(self) -> str:
        """How it ended, in words."""
        code = self.process.wait()
        return signal.strsignal(-code) or f"signal {-code}" if code < 0 else f"exit code {code}"

    def _family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self.process.returncode is None:  # Or its id may be another's by now.
                head = psutil.Process(self.process.pid)
                return [head, *head.children(recursive=True)]
        return []


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class _Tether:
        """A job object that kills its processes when its one handle, this process's, is closed."""

        def __init__(self, pid: int) -> None:
            self._api = api = ctypes.WinDLL("kernel32")
            api.CreateJobObjectW.restype = api.OpenProcess.restype = wintypes.HANDLE
            self._job: wintypes.HANDLE | None = wintypes.HANDLE(api.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9), with KILL_ON_JOB_CLOSE as its flags.
            limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, 0x2000)
            api.SetInformationJobObject(self._job, 9, limits, ctypes.sizeof(limits))
            child = wintypes.HANDLE(api.OpenProcess(0x101, False, pid))  # SET_QUOTA and TERMINATE.
            api.AssignProcessToJobObject(self._job, child)
            api.CloseHandle(child)

        def cut(self) -> None:
            job, self._job = self._job, None
            if job:
                self._api.CloseHandle(job)

else:

    class _Tether:
        """A shell that kills the group `pid` once its standard input, this process's, is closed."""

        def __init__(self, pid: int) -> None:
            self.shell: subprocess.Popen[bytes] | None = None
            # Some images have no shell. A worker there still ends, after its slice.
            with contextlib.suppress(FileNotFoundError):
                self.shell = subprocess.Popen(
                    ["/bin/sh", "-c", f"read _; kill -s KILL -- -{pid}"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
                _tethers.add(self)

        def cut(self) -> None:
            shell, self.shell = self.shell, None
            if shell:
                shell.communicate()

    def _let_go() -> None:
        """A forked copy of this process must not hold the pipes open."""
        for tether in _tethers:
            if tether.shell and tether.shell.stdin:
                tether.shell.stdin.close()

    _tethers: weakref.WeakSet[_Tether] = weakref.WeakSet()
    os.register_at_fork(after_in_child=_let_go)
