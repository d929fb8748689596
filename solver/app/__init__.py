"""Proves string-rewriting puzzles shortest or unsolvable. `__all__` is the public API.

Its names stand in __init__.pyi. They load on first use, so that a command or a worker imports only
what it needs.
"""

import ast
from importlib import import_module
from pathlib import Path

_IMPORTS = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
_HOMES = {alias.name: line.module for line in _IMPORTS for alias in line.names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_HOMES[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
