"""A relaxation whose start and goal may be regular sets."""

from dataclasses import dataclass, replace
from functools import reduce

from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.moves import apply
from chainproof.puzzles.turns import images, turns_of
from .acceptors import Acceptor, goals_of, starts_of
from .relaxation import Relaxation, Rewrite, relaxations, stages


@dataclass(frozen=True, slots=True)
class RegularSet:
    """A nondeterministic automaton, so that mirroring it or merging letters never enlarges it."""

    states: int
    first: tuple[int, ...]
    edges: tuple[tuple[int, str, int], ...]
    last: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.edges)


End = str | RegularSet


@dataclass(frozen=True, slots=True)
class Relaxed:
    """As a `Relaxation`: if the level has a chain, the rewrites lead from a start to the goal."""

    level: Level
    rewrites: tuple[Rewrite, ...]
    names: dict[str, str]
    starts: tuple[End, ...]
    goal: End

    @property
    def letters(self) -> list[str]:
        return sorted(set(self.names.values()))

    @property
    def merged(self) -> bool:
        return len(self.letters) < len(self.names)

    @property
    def size(self) -> int:
        sides = sum(1 + len(rewrite.left) + len(rewrite.right) for rewrite in self.rewrites)
        return sides + sum(map(len, self.starts)) + len(self.goal)

    def origins_and_targets(self, forward: bool) -> tuple[tuple[End, ...], tuple[End, ...]]:
        return (self.starts, (self.goal,)) if forward else ((self.goal,), self.starts)


def finest(level: Level) -> Relaxed:
    """The relaxation that merges the fewest letters."""
    *_, plain = relaxations(with_plain_ends(level))
    if not level.has_patterns:
        return _as_it_is(plain)
    turns = {
        number: turn
        for number, turn in turns_of(level).items()
        if turn.kind is Kind.REVERSE or not plain.merged
    }
    start, goal = _ends(level)
    # No two turns agree on the stand-in start, so its images give a plan for each.
    plans = images((plain.level.start,), turns).values()
    starts = [reduce(_turned, (level.rules[n] for n in plan), start) for plan in plans]
    renamed = dict.fromkeys(_renamed(image, plain.names) for image in starts)
    return Relaxed(level, plain.rewrites, plain.names, tuple(renamed), _renamed(goal, plain.names))


def in_stages(level: Level) -> tuple[int, tuple[Relaxed, ...]] | None:
    """What `relaxation.stages` gives."""
    if not (staged := stages(with_plain_ends(level))):
        return None
    turn, course = staged
    if not level.has_patterns:
        return turn, tuple(map(_as_it_is, course))
    (start, goal), relaxed = _ends(level), []
    for stage in course:
        relaxed.append(Relaxed(level, stage.rewrites, stage.names, (start,), goal))
        start, goal = _turned(start, level.rules[turn]), _turned(goal, level.rules[turn])
    return turn, tuple(relaxed)


def with_plain_ends(level: Level) -> Level:
    """A level with the same rules and letters, for what depends on nothing else."""
    if not level.has_patterns:
        return level
    letters = "".join(level.letters())
    start = letters + letters[:1] * 2
    return replace(level, start=start, goal="", start_pattern=None, goal_pattern=None)


def mirrored(end: End) -> End:
    if isinstance(end, str):
        return end[::-1]
    return RegularSet(end.states, end.last, tuple((q, x, p) for p, x, q in end.edges), end.first)


def _as_it_is(plain: Relaxation) -> Relaxed:
    return Relaxed(plain.level, plain.rewrites, plain.names, plain.starts, plain.goal)


def _ends(level: Level) -> tuple[End, End]:
    return (
        level.start if level.start_pattern is None else _language(starts_of(level)),
        level.goal if level.goal_pattern is None else _language(goals_of(level)),
    )


def _language(acceptor: Acceptor) -> RegularSet:
    edges = ((p, x, q) for p, row in enumerate(acceptor.next) for x, q in row.items())
    return RegularSet(len(acceptor.next), (0,), tuple(edges), tuple(sorted(acceptor.accepting)))


def _turned(end: End, turn: Rule) -> End:
    if isinstance(end, str):
        return apply(turn, end)
    if turn.kind is Kind.REVERSE:
        return mirrored(end)
    return _renamed(end, {turn.left: turn.right, turn.right: turn.left})


def _renamed(end: End, names: dict[str, str]) -> End:
    if isinstance(end, str):
        return end.translate(str.maketrans(names))
    edges = {(p, names.get(x, x), q) for p, x, q in end.edges}
    return replace(end, edges=tuple(sorted(edges)))
