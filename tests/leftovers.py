"""Checks that a process is gone."""

import time

import psutil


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
