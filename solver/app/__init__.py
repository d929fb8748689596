"""Proves string-rewriting puzzles shortest or unsolvable. `__all__` is the public API."""

# The names load on first use, so that a command or a worker imports only what it needs.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from chainproof.api import (
        InternalFault,
        Level,
        LevelError,
        Move,
        Result,
        Verdict,
        load,
        parse,
        solve,
    )

__all__ = [
    "InternalFault",
    "Level",
    "LevelError",
    "Move",
    "Result",
    "Verdict",
    "load",
    "parse",
    "solve",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from chainproof import api

    globals()[name] = value = getattr(api, name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
