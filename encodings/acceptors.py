"""The ends of a level are in `ends.py`."""

from .ends import goals_of, starts_of

__all__ = ["goals_of", "starts_of"]
