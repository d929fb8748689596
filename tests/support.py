"""What tests share: the program, its processes, small levels, and the optional cases."""

import contextlib
import json
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from chainproof.puzzles.formats.sources import log_warning, read_source
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROGRAM = [sys.executable, "-m", "chainproof"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is missing")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")

# Ctrl-C goes to a whole console, so a program that is to get it needs one of its own.
OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_PRESS_CTRL_C = """
import ctypes, sys
api = ctypes.windll.kernel32
api.FreeConsole()
assert api.AttachConsole(int(sys.argv[1])) and api.SetConsoleCtrlHandler(None, True)
assert api.GenerateConsoleCtrlEvent(0, 0)
"""

# `nohup` and `&` have these ignored, which every child would inherit. A handler is not inherited.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda number, frame: None)


def shared_cases(name):
    lines = (SHARED / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def make_level(rules, start, goal, **fields):
    return Level(parse_rules(rules), start, goal, **fields)


def read_bytes(data, file="level", format=None, warn=log_warning):
    """The entries of a file with this name and these bytes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path(file).write_bytes(data)
        return iter(list(read_source(file, format, warn)))


def run(*arguments, stdin="", timeout=300, encoding="utf-8", **options):
    """Run the real program."""
    return subprocess.run(
        [*PROGRAM, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding=encoding,
        timeout=timeout,
        **options,
    )


def start(*arguments, **options):
    """Start the real program, with its output in a pipe, so that `press_ctrl_c` works on it."""
    command = [*PROGRAM, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.Popen(command, creationflags=OWN_CONSOLE, **options)


def press_ctrl_c(process):
    if sys.platform != "win32":
        process.send_signal(signal.SIGINT)
    elif process.poll() is None:
        subprocess.run([sys.executable, "-c", _PRESS_CTRL_C, str(process.pid)], check=True)


def json_lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def has_ended(pid):
    """Whether the process ends soon. A killed orphan may stay a zombie until init gets to it."""
    for _ in range(600):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@contextlib.contextmanager
def serving(*arguments):
    """The address of a new server, and its process."""
    with start("serve", "--port", 0, *arguments) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            try:
                press_ctrl_c(process)
                process.wait(60)
            finally:
                process.kill()


def result_of(generator):
    while True:
        try:
            next(generator)
        except StopIteration as end:
            return end.value
