"""Runs `chainproof serve` for tests."""

import re
import signal
import subprocess
from contextlib import contextmanager

from tests.support import PROGRAM


@contextmanager
def serving(*arguments):
    """The address of a new server, and its process."""
    command = [*PROGRAM, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
