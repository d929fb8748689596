"""The plans of turns within a level's limits, and the levels that stand for several of them.

A *frame* is what some turns make of every string together. Two plans that pass through the same
frames have the same rules in every phase, so one of them is enough.
"""

from collections import defaultdict
from typing import NamedTuple

from chainproof.puzzles.level import Kind, Level
from chainproof.puzzles.turns import Plan, every_turn, probe_of, unturned
from .phases import Unturned, in_any_of

_MOST_FRAMES = 48
_MOST_TURN_RULES = 8
_MOST_ROUTES = 70_000


class Route(NamedTuple):
    plan: Plan
    frames: tuple[int, ...]  # Of each phase.


class Plans:
    def __init__(self, level: Level, frames: list[Plan]) -> None:
        self.level, self._frames = level, frames
        self._limits = _turn_limits(level)
        probe = probe_of(level)
        numbers = {unturned(level, plan, probe): frame for frame, plan in enumerate(frames)}
        self._after = [
            {turn: numbers[unturned(level, (*plan, turn), probe)] for turn in self._limits}
            for plan in frames
        ]
        self._goals = [unturned(level, plan, level.goal) for plan in frames]
        # For each image of the goal, the fewest turns. The frames come in that order.
        self.goals = {self._goals[f]: len(frames[f]) for f in reversed(range(len(frames)))}
        self._by_turns = [[Route((), (0,))]]

    @classmethod
    def of(cls, level: Level) -> "Plans | None":
        """None if there are too many ways to turn a string."""
        if len(_turn_limits(level)) > _MOST_TURN_RULES:
            return None
        frames = every_turn(level, _MOST_FRAMES)
        return cls(level, frames) if frames else None

    def has_any(self, turns: int) -> bool:
        limits = self._limits.values()
        return None in limits or turns <= sum(filter(None, limits))

    def routes(self, turns: int, goal: str) -> list[Route] | None:
        """Those of so many turns that make the level's goal of `goal`. None if too many."""
        while len(self._by_turns) <= turns:
            if len(self._by_turns[-1]) * len(self._limits) > _MOST_ROUTES:
                return None
            self._by_turns.append(
                [
                    Route((*plan, turn), (*frames, frame))
                    for plan, frames in self._by_turns[-1]
                    for turn, frame in self._after[frames[-1]].items()
                    if plan.count(turn) != self._limits[turn]
                ]
            )
        routes = (route for route in self._by_turns[turns] if self._goals[route.frames[-1]] == goal)
        return list({route.frames: route for route in routes}.values())

    def unturned(self, goal: str, routes: list[Route] | None) -> Unturned:
        """A level with the chains of all these routes, or of any to this image of the goal."""
        phases = [self._frames]
        if routes is not None:
            columns = zip(*(route.frames for route in routes), strict=True)
            phases = [[self._frames[frame] for frame in set(column)] for column in columns]
        return in_any_of(self.level, self._frames[self._goals.index(goal)], phases)


def parts(routes: list[Route]) -> list[list[Route]]:
    """Two or more routes, grouped by their frames in one phase."""
    phases = range(len(routes[0].frames))
    open_phases = [p for p in phases if len({route.frames[p] for route in routes}) > 1]
    phase, groups = open_phases[len(open_phases) // 2], defaultdict(list)
    for route in routes:
        groups[route.frames[phase]].append(route)
    return list(groups.values())


def _turn_limits(level: Level) -> dict[int, int | None]:
    return {n: rule.limit for n, rule in level.usable_rules() if rule.kind is not Kind.REWRITE}
