"""The entry point of the `chainproof` program."""

import os
import signal


def main() -> None:
    # Before any slow import. Workers end with this process, so there is nothing to tidy up, and a
    # command that has something to save says so with `interruptible`.
    for ending in signal.SIGINT, signal.SIGTERM:
        signal.signal(ending, lambda number, frame: os._exit(128 + number))
    from chainproof.commands.program import run

    run()
