"""Libraries that are installed only on request."""

from importlib.util import find_spec

from chainproof.puzzles.errors import LevelError


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say what to install if `module`, which the optional `extra` brings, is missing."""
    if find_spec(module) is None:
        raise LevelError(
            f'{purpose} needs the optional extra "{extra}". '
            f'In a clone of chainproof, run: pip install ".[{extra}]"'
        )
