"""The jobs of a level designer.

`timeout` covers all the work on the level, with at most `jobs` cores and `max_memory` bytes. What
is not proved by then is marked as undecided. Each function works from any thread.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from chainproof.solver.core.budget import Budget

if TYPE_CHECKING:
    from chainproof.solver.jobs.design.compose import Composition
    from chainproof.solver.jobs.design.diff import Difference
    from chainproof.solver.jobs.design.difficulty import Difficulty
    from chainproof.solver.jobs.design.remarks import Review
    from chainproof.solver.jobs.design.repair import Repairs
    from chainproof.solver.jobs.design.tighten import Tightening


def compose(
    level: Level,
    *,
    count: int = 1,
    by: Literal["moves", "chance"] = "moves",
    require: str | Iterable[str] = (),
    must_use: str | Iterable[str] = (),
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Composition:
    """The `count` hardest solvable levels among the pairs of the level's starts and goals.

    Each passes `lint` with `require`, and needs the rules of `must_use`, which are in the notation
    and join the level's own. Raises LevelError if a pattern matches endlessly many strings.
    """
    from chainproof.solver.jobs.design.compose import find_hardest
    from chainproof.solver.jobs.design.remarks import required

    if not isinstance(count, int) or count < 1:
        raise ValueError("count must be 1 or more")
    if by not in ("moves", "chance"):
        raise ValueError('by must be "moves" or "chance"')
    texts = [must_use] if isinstance(must_use, str) else must_use
    rules = *_level(level).must_use, *(rule for text in texts for rule in parse_rules(text))
    level, budget = (
        replace(level, must_use=tuple(dict.fromkeys(rules))),
        Budget(timeout, jobs, max_memory),
    )
    return find_hardest(
        level, budget, count=count, by_chance=by == "chance", require=required(require)
    )


def diff(
    old: Level | None,
    new: Level | None,
    *,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Difference:
    """What the edits from `old` to `new` did to the level, and which of them are to blame.

    None stands for the missing side of a level that was added or removed.
    """
    from chainproof.solver.jobs.design.diff import compare

    if old is None and new is None:
        raise TypeError("diff() needs an old level or a new one")
    old, new = (None if level is None else _level(level) for level in (old, new))
    return compare(old, new, Budget(timeout, jobs, max_memory))


def lint(
    level: Level,
    *,
    require: str | Iterable[str] = (),
    quiet: bool = False,
    since: Level | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Review:
    """Shortcuts, wrong answers, dead, needed and optional rules, slack limits and difficulty.

    `require` holds "unique" or "needed". With `quiet` it looks for errors only. A level with no
    par and no answer must not be shorter than its earlier version, `since`. Without a
    `timeout`, errors are sought for 60 s, and any other question soon stays open.
    """
    from chainproof.solver.jobs.design.lint import review
    from chainproof.solver.jobs.design.remarks import required

    return review(
        _level(level),
        Budget(60 if timeout is None else timeout, jobs, max_memory),
        require=required(require),
        quiet=quiet,
        earlier=None if since is None else _level(since),
        is_brief=timeout is None,
    )


def difficulty(
    level: Level, *, timeout: float = 60, jobs: int | None = None, max_memory: int | None = None
) -> Difficulty | None:
    """The `difficulty` of `lint` alone, which is quicker. None if no chain is known."""
    from chainproof.solver.jobs.design.difficulty import find_difficulty

    return find_difficulty(_level(level), Budget(timeout, jobs, max_memory))


def repair(
    level: Level,
    *,
    edits: int = 1,
    timeout: float = 25,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Repairs:
    """The smallest edits that make an unsolvable level solvable. With `edits=2`, pairs too."""
    from chainproof.solver.jobs.design.repair import find_repairs

    if edits not in (1, 2):
        raise ValueError("edits must be 1 or 2")
    return find_repairs(_level(level), Budget(timeout, jobs, max_memory), edits=edits)


def tighten(
    level: Level,
    *,
    only: Literal["limits"] | None = None,
    unique: bool = False,
    timeout: float = 60,
    jobs: int | None = None,
    max_memory: int | None = None,
) -> Tightening:
    """The fewest edits after which the level's `answer`, or a chain of `par` moves, is shortest.

    Every chain then needs the rules of `must_use`. Raises LevelError if the level has none of the
    three, or if one is wrong.
    """
    from chainproof.solver.jobs.design.tighten import find_tightening

    if only not in (None, "limits"):
        raise ValueError('only must be "limits" or None')
    budget = Budget(timeout, jobs, max_memory)
    return find_tightening(_level(level), budget, only_limits=bool(only), unique=unique)


def _level(level: Level) -> Level:
    if not isinstance(level, Level):
        raise TypeError(f"a Level is needed, not {type(level).__name__}: use parse() or load()")
    return level
