"""A pack as one HTML file that plays from disk, with the editor's own board and no answers."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.formats.extras import Extras
from chainproof.puzzles.formats.fields import plain_key, require_fit
from chainproof.puzzles.formats.writing import Carried
from chainproof.puzzles.level import Level
from chainproof.puzzles.patterns import read_pattern
from chainproof.solver.grading.answers import Strings
from chainproof.solver.grading.judge import judge_strings
from chainproof.svg import PALETTE

STATIC = Path(__file__).resolve().parent / "static"

_VERSION = 1
_MOST_BLOCKS, _MOST_RULES = 500, 200  # What blocks.js draws.
_HINT_KEYS = "hint", "hints", "ヒント"
_STYLES = "base.css", "blocks.css", "board.css", "pack.css"
_MODULES = (
    "pack",
    "blocks",
    "board",
    "board-words",
    "dom",
    "game",
    "games",
    "pack-words",
    "storage",
    "words",
)


def write_playable(
    entries: Iterable[Carried | Level | LevelError], title: str, hints: bool = False
) -> Iterator[bytes | LevelError]:
    """An error for each level that is unreadable or cannot be played, then the others' page."""
    played = []
    for entry in entries:
        if isinstance(entry, LevelError):
            yield entry
            continue
        carried = entry if isinstance(entry, Carried) else Carried(entry)
        try:
            given: dict[str, Any] = {"hints": _hints_in(carried.extras)} if hints else {}
            played.append(_for_players(carried.level) | given)
        except LevelError as error:
            yield error
    if played:
        goals = [each["goal_pattern"] for each in played if "goal_pattern" in each]
        automata = [(goal, automaton_of(goal)) for goal in dict.fromkeys(goals)]
        pack = {"version": _VERSION, "palette": PALETTE, "levels": played, "automata": automata}
        yield _page(pack, title).encode()


def _for_players(level: Level) -> dict[str, Any]:
    require_fit(level.start_pattern is None, level, "html", Cause("no-start-to-play"))
    sides = [side for rule in level.rules for side in (rule.left, rule.right)]
    goal = level.ends.get("goal", "")
    longest = max(map(len, [level.start, goal, *sides]))
    fits = longest <= _MOST_BLOCKS and len(level.rules) <= _MOST_RULES
    too_large = Cause("board-too-small", letters=_MOST_BLOCKS, rules=_MOST_RULES)
    require_fit(fits, level, "html", too_large)
    par = level.par
    if par is None and level.answer and judge_strings(level, Strings(level.answer)).correct:
        par = len(level.answer) - 1
    rules = [
        {
            "kind": rule.kind,
            "left": rule.left,
            "right": rule.right,
            # A JavaScript number would round a large limit.
            "limit": None if rule.limit is None else str(rule.limit),
        }
        for rule in level.rules
    ]
    ends = {"goal": goal, **level.ends}
    return {"name": level.name, "rules": rules, **ends, "match": level.match, "par": par}


def _hints_in(extras: Extras) -> list[str]:
    """A list is given away one item at a time."""
    values = (value for key, value in extras.keys.items() if plain_key(key) in _HINT_KEYS)
    hints = (hint for value in values for hint in (value if isinstance(value, list) else [value]))
    return [h if isinstance(h, str) else to_json(h) for h in hints if h not in (None, "")]


def automaton_of(pattern: str) -> dict[str, Any]:
    """What game.js matches a pattern by. A page's own regular expressions could take for ever."""
    read = read_pattern(pattern)
    return {"columns": read.columns, "next": read.next, "accepting": read.accepting}


def _page(pack: dict[str, Any], title: str) -> str:
    # A page on disk can import only data: URLs, and those only by names that are not relative.
    sources = {name: _static(f"{name}.js").replace(' from "./', ' from "') for name in _MODULES}
    imports = {f"{name}.js": _data_url("text/javascript", text) for name, text in sources.items()}
    parts = {
        "title": html.escape(title),
        "icon": _data_url("image/svg+xml", _static("icon.svg")),
        "style": "".join(map(_static, _STYLES)),
        "imports": json.dumps({"imports": imports}),
        # Without a "<", no text can end the element that holds it.
        "data": json.dumps(pack, separators=(",", ":")).replace("<", "\\u003c"),
    }
    # Only what bears it may run. As a digest of the users' text, it cannot stand in that text.
    nonce = hashlib.sha256(json.dumps(parts).encode()).hexdigest()
    return Template(_static("pack.html")).substitute(parts, nonce=nonce)


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
