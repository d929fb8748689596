"""The compiled loops. NAME.cpp is built as the module _NAME, which _NAME.pyi describes.

Each has a twin in plain Python that gives the same results. A caller asks `is_compiled()`, and
only then imports the module. Where the twins have the same names, `Twins` does that for it.
"""

import logging
import os
from functools import cache
from importlib import import_module
from pathlib import Path

from chainproof.puzzles.causes import Cause

PURE = "CHAINPROOF_PURE"  # The environment variable that forces the plain Python path.

log = logging.getLogger(__name__)


def is_compiled() -> bool:
    """Whether to use the compiled loops. Workers inherit the choice with the environment."""
    return os.environ.get(PURE, "") in ("", "0") and _is_built()


class Twins:
    """A compiled module or its twin, whichever path is in use when a name is looked up."""

    def __init__(self, compiled: str, plain: str) -> None:
        self._compiled, self._plain = compiled, plain

    def __getattr__(self, name: str) -> object:
        module = self._compiled if is_compiled() else self._plain
        return getattr(import_module(f"{__name__}.{module}"), name)


@cache
def _is_built() -> bool:
    """All modules or none, so that there are only two paths to test."""
    try:
        for stub in Path(__file__).parent.glob("_*.pyi"):
            import_module(f"{__name__}.{stub.stem}")
    except ImportError as error:
        log.warning("%s", Cause("not-compiled", detail=str(error)))
        os.environ[PURE] = "1"  # So that no worker says it again.
        return False
    return True
