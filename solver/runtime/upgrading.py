"""Lines that any release stored (results, marks, keys, answers), as this one would write them."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Level


def upgrader(entries: Iterable[object]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    """The function that upgrades a stored line about one of the levels among `entries`."""
    from chainproof.puzzles.formats.corridor import as_corridor

    levels = {e.name: e for e in entries if isinstance(e, Level | LevelError)}
    # In 0.1, the untitled XSB board `folder/set:2` was `set-2`.
    names = {
        old: name
        for name, level in levels.items()
        if (old := re.sub(r":([0-9]+)$", r"-\1", name.rpartition("/")[2])) not in levels
        and isinstance(level, Level)
        and as_corridor(level)
    }

    def upgrade(stored: dict[str, Any]) -> dict[str, Any]:
        record = dict(stored)
        if isinstance(name := record.get("name"), str):
            record["name"] = names.get(name, name)
        sentence = record.get("reason", record.get("error"))
        if isinstance(sentence, str) and "cause" not in record:  # 0.1 had only sentences.
            cause = Cause("other", detail=sentence)
            if "crashed" in sentence and record.get("verdict") in ("solvable", "unknown"):
                cause = Cause("crashed", technique="a back end", detail=sentence)
            record["cause"] = cause.to_json()
        if record.get("certificate", "") is None:
            no_time = Cause("no-proof", why=Cause("out-of-time"))
            record.setdefault("certificate_cause", no_time.to_json())
        if "verdict" in record:
            record.setdefault("checked", False)  # Up to 0.2, it may rest on an engine's word.
        return record

    return upgrade
