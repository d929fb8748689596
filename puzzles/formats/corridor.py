"""One-box Sokoban corridors as rewriting levels.

The string lists the cells from left to right, or from top to bottom: `@` is the player and `$` the
box. The floor is `_` in a row and `!` in a column, so a level keeps its rotation in every format.
The goal string is the corridor just after the push that puts the box on its target.
"""

from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Rule

PLAYER, BOX = "@", "$"
_ROW_FLOOR, _COLUMN_FLOOR = "_", "!"


@dataclass(frozen=True, slots=True)
class Corridor:
    """Its length in cells, and the cells, counted from 0, of what stands in it."""

    length: int
    player: int
    box: int
    target: int
    vertical: bool = False

    @property
    def directions(self) -> str:
        """The LURD letters for a step towards cell 0, and for one away from it."""
        return "ud" if self.vertical else "lr"

    @property
    def floor(self) -> str:
        return _COLUMN_FLOOR if self.vertical else _ROW_FLOOR

    def string(self, player: int, box: int) -> str:
        cells = [self.floor] * self.length
        cells[player], cells[box] = PLAYER, BOX
        return "".join(cells)

    def to_level(self, name: str) -> Level:
        start, floor = self.string(self.player, self.box), self.floor
        # The player can never pass the box, so every push goes the same way.
        way = 1 if self.player < self.box else -1
        push = (f"@${floor}"[::way], f"{floor}@$"[::way])
        sides = (push, (f"@{floor}", f"{floor}@"), (f"{floor}@", f"@{floor}"))
        rules = tuple(Rule(Kind.REWRITE, left, right) for left, right in sides)
        if self.box == self.target:
            return Level(rules, start, start, name=name)
        # With no cell behind the target no push ends there, so any place for the player will do.
        pusher = self.target - way if 0 <= self.target - way < self.length else self.target + way
        return Level(rules, start, self.string(pusher, self.target), name=name)


def as_corridor(level: Level) -> Corridor | None:
    """The corridor that `level` is, whatever the order of its rules; None if it is none."""
    if level.has_patterns:
        return None
    start, goal = level.start, level.goal
    if not start.count(PLAYER) == start.count(BOX) == goal.count(BOX) == 1:
        return None
    if len(start) != len(goal):
        return None
    vertical = _COLUMN_FLOOR in level.letters()
    corridor = Corridor(len(start), start.find(PLAYER), start.find(BOX), goal.find(BOX), vertical)
    twin = corridor.to_level(level.name)
    same = (twin.start, twin.goal, set(twin.rules)) == (start, goal, set(level.rules))
    return corridor if same else None
