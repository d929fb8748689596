"""Sokoban boards in the standard XSB notation, where they are one-box corridors."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.level import MAX_LETTERS, Level
from .corridor import BOX, PLAYER, Corridor, as_corridor
from .origin import Origin

Square = tuple[int, int]  # Row and column.

_ROW = re.compile(r"[-_ ]*#[-_ #@+$*.]*")
_WALLED = re.compile(r"[-_ ]*#\S.*#|#.#")
_TITLE = re.compile(r"\s*title\s*:\s*(\S.*)", re.IGNORECASE)
_COMMENT = re.compile(r"\s*;+\s*(\S.*)")
_LEVEL_TEXT = re.compile(r"^\W*(rules|変換規則)\W*[:：]", re.IGNORECASE | re.MULTILINE)
_PIECES = {"player": "@+", "box": "$*", "goal square": ".+*"}


@dataclass(slots=True)
class _Board:
    rows: list[str]
    line: int
    title: str


def looks_like_xsb(text: str) -> bool:
    if "#" not in text or _LEVEL_TEXT.search(text):
        return False
    return any(len(b.rows) >= 3 and re.search("[@+$*]", "".join(b.rows)) for b in _boards(text))


def read_xsb(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    """The boards in `text`. Each is named by a `Title:` line after it or a `;` line before it."""
    boards = _boards(text)
    if not boards:
        yield LevelError(Cause("no-board"), Place(origin.file))
    for number, board in enumerate(boards, start=1):
        name = board.title or origin.name(number, len(boards))
        try:
            yield _corridor(board, origin.file).to_level(name)
        except LevelError as error:
            yield error.spoiling(name)


def former_names(levels: Iterable[Level]) -> dict[str, str]:
    """Stored results and answers may know the untitled board `folder/set:2` as `set-2`."""
    named = {level.name: level for level in levels}
    boards = (name for name, level in named.items() if as_corridor(level))
    former = {re.sub(r":([0-9]+)$", r"-\1", name.rpartition("/")[2]): name for name in boards}
    return {old: new for old, new in former.items() if old not in named}


def under_every_name(level: Level) -> list[Level]:
    return [level, *(replace(level, name=name) for name in former_names([level]))]


def write_xsb(level: Level) -> str:
    """The level's board under a comment with its name. Raises LevelError if it is no corridor."""
    if (corridor := as_corridor(level)) is None:
        raise LevelError(Cause("no-board-for-level", name=level.name))
    return f"; {' '.join(level.name.split())}\n{draw(corridor)}\n"


def draw(corridor: Corridor) -> str:
    cells = [" "] * corridor.length
    cells[corridor.player], cells[corridor.box] = PLAYER, BOX
    cells[corridor.target] = {" ": ".", PLAYER: "+", BOX: "*"}[cells[corridor.target]]
    inside = cells if corridor.vertical else ["".join(cells)]
    wall = "#" * (len(inside[0]) + 2)
    return "\n".join([wall, *(f"#{row}#" for row in inside), wall])


def lurd(level: Level, chain: Sequence[str]) -> str | None:
    """A valid chain as LURD moves, with capitals for pushes; None if the level is no corridor."""
    if (corridor := as_corridor(level)) is None:
        return None
    moves = []
    for before, after in pairwise(chain):
        letter = corridor.directions[after.find(PLAYER) > before.find(PLAYER)]
        moves.append(letter if after.find(BOX) == before.find(BOX) else letter.upper())
    return "".join(moves)


def _boards(text: str) -> list[_Board]:
    boards: list[_Board] = []
    comment = ""
    lines = enumerate((line.rstrip() for line in text.replace("\xa0", " ").splitlines()), start=1)
    for is_board, group in groupby(lines, key=lambda entry: _is_row(entry[1])):
        numbers, rows = zip(*group, strict=True)
        if is_board:
            if len(rows) > 1 or rows[0].strip("# -"):  # A lone row of signs is decoration.
                boards.append(_Board(list(rows), numbers[0], comment))
            comment = ""
            continue
        for row in rows:
            if (title := _TITLE.fullmatch(row)) and boards:
                boards[-1].title = title[1]
            elif remark := _COMMENT.fullmatch(row):
                comment = remark[1]
    return boards


def _is_row(line: str) -> bool:
    """A row with a wrong sign between its walls counts, so that the sign can be reported."""
    return bool(_ROW.fullmatch(line) or _WALLED.fullmatch(line))


def _corridor(board: _Board, file: str) -> Corridor:
    def refuse(cause: Cause, cell: Square = (0, 0)) -> LevelError:
        return LevelError(cause, Place(file, board.line + cell[0], cell[1] + 1))

    signs = {(y, x): sign for y, row in enumerate(board.rows) for x, sign in enumerate(row)}
    for cell, sign in signs.items():
        if sign not in "-_ #@+$*.":
            raise refuse(Cause("bad-board-sign", sign=sign), cell)
    pieces = []
    for piece, its_signs in _PIECES.items():
        found = [cell for cell, sign in signs.items() if sign in its_signs]
        if len(found) != 1:
            raise refuse(Cause("piece-count", piece=piece, count=len(found)), *found[1:2])
        pieces.append(found[0])
    floor, frontier = {pieces[0]}, [pieces[0]]
    while frontier:
        y, x = here = frontier.pop()
        for cell in ((y, x - 1), (y, x + 1), (y - 1, x), (y + 1, x)):
            if cell not in signs:
                raise refuse(Cause("open-wall"), here)
            if signs[cell] != "#" and cell not in floor:
                floor.add(cell)
                frontier.append(cell)
    for cell in pieces:
        if cell not in floor:
            raise refuse(Cause("walled-off"), cell)
    rows, columns = ({cell[axis] for cell in floor} for axis in (0, 1))
    if len(rows) > 1 and len(columns) > 1:
        raise refuse(Cause("not-a-corridor"))
    if len(floor) > MAX_LETTERS:
        raise refuse(Cause("corridor-too-long", limit=MAX_LETTERS))
    player, box, target = map(sorted(floor).index, pieces)
    return Corridor(len(floor), player, box, target, vertical=len(rows) > 1)
