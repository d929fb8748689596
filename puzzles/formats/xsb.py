"""Sokoban boards in the standard XSB notation, where they are one-box corridors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import printable
from chainproof.puzzles.level import MAX_LETTERS, Level
from .corridor import BOX, PLAYER, Corridor, as_corridor
from .extras import Extras
from .origin import Origin

Square = tuple[int, int]  # Row and column.

_ROW = re.compile(r"[-_ ]*#[-_ #@+$*.]*")
_WALLED = re.compile(r"[-_ ]*#\S.*#|#.#")
_TITLE = re.compile(r"\s*title\s*[:：]\s*(\S.*)", re.IGNORECASE)
_COMMENT = re.compile(r"\s*;+\s*(\S.*)")
_NAMING = re.compile(r"\s*(?:title\s*[:：]|;+)\s*", re.IGNORECASE)
_RUN_LENGTH = re.compile(r"(?>[0-9]*+[-_ #@+$*.(]|[)|])++")
_MOST_SIGNS = 8 * MAX_LETTERS  # A corridor has three rows, and a group's signs count twice.
_LEVEL_TEXT = re.compile(r"^\W*(rules|変換規則)\W*[:：]", re.IGNORECASE | re.MULTILINE)
_PIECES = {"player": "@+", "box": "$*", "goal square": ".+*"}


@dataclass(slots=True)
class Board:
    written: list[str]  # Its lines, perhaps in run-length form.
    lines: range  # Their numbers.
    extent: range = range(0)  # With the title and the remarks that go with it.
    title: str = ""
    title_line: int = 0


def looks_like_xsb(text: str) -> bool:
    if "#" not in text or _LEVEL_TEXT.search(text):
        return False
    drawn = ("|".join(board.written) for board in find_boards(text))
    return any(rows.count("|") >= 2 and re.search("[@+$*]", rows) for rows in drawn)


def read_xsb(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    boards = find_boards(text)
    if not boards:
        yield LevelError(Cause("no-board"), Place(origin.file))
    for number, board in enumerate(boards, start=1):
        name = board.title or origin.name(number, len(boards))
        try:
            yield _corridor(board, origin.file).to_level(name)
        except LevelError as error:
            yield error.spoiling(name)


def write_xsb(level: Level, extras: Extras | None = None) -> str:
    """The level's board under a comment with its name. Raises LevelError if it is no corridor."""
    if (corridor := as_corridor(level)) is None:
        raise LevelError(Cause("no-board-for-level", name=level.name))
    lines = [*comment_lines(extras or Extras()), f"; {printable(' '.join(level.name.split()))}"]
    return "\n".join([*lines, draw(corridor), ""])


def comment_lines(extras: Extras) -> list[str]:
    """They stand above the name, since the last comment before a board names it."""
    return [f"; {line}" for comment in extras.as_lines() for line in comment.splitlines()]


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


def find_boards(text: str) -> list[Board]:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    boards: list[Board] = []
    for number, line in enumerate(lines, start=1):
        if not _is_row(line):
            continue
        if boards and boards[-1].lines.stop == number and not _is_whole(boards[-1].written[0]):
            boards[-1].written.append(line)
            boards[-1].lines = range(boards[-1].lines.start, number + 1)
        else:
            boards.append(Board([line], range(number, number + 1)))
    # A lone row of signs is decoration.
    boards = [board for board in boards if board.written[1:] or board.written[0].strip("# -")]
    _attach_titles(boards, lines)
    return boards


def _attach_titles(boards: list[Board], lines: list[str]) -> None:
    """A `;` line names the board below it. So does `Title:`, if the file begins with one.

    Otherwise `Title:` names the board above it, as it must if one follows the last board.
    """
    edges = [1, *(edge for b in boards for edge in (b.lines.start, b.lines.stop)), len(lines) + 1]
    gaps = [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    titles = [[n for n in gap if _TITLE.fullmatch(lines[n - 1])] for gap in gaps]
    titles_lead = bool(titles[0] and not titles[-1])
    all_have_titles = all(titles[:-1])
    floor = 1
    for index, board in enumerate(boards):
        above = [n for n in gaps[index] if _COMMENT.fullmatch(lines[n - 1])]
        below = [] if titles_lead else titles[index + 1]
        if titles_lead and titles[index]:
            # If only some boards have a title, it may be the collection's. Then a comment that
            # stands apart from it is the name.
            apart = [n for n in above if not all(lines[titles[index][-1] : n])]
            above = titles[index] if all_have_titles else apart or titles[index]
        if named := below or above:
            line = lines[named[-1] - 1]
            board.title_line, board.title = named[-1], _NAMING.sub("", line, count=1)
        first = min(board.lines.start, max(floor, board.title_line or board.lines.start))
        while first > floor and lines[first - 2]:
            first -= 1
        floor = max(board.lines.stop, board.title_line + 1)
        paragraph = list(takewhile(lambda n: lines[n - 1], range(floor, gaps[index + 1].stop)))
        if paragraph and (paragraph[-1] < gaps[index + 1][-1] or board is boards[-1]):
            floor = paragraph[-1] + 1
        board.extent = range(first, floor)


def _is_row(line: str) -> bool:
    """A row with a wrong sign between its walls counts, so that the sign can be reported."""
    return bool(_ROW.fullmatch(line) or _WALLED.fullmatch(line) or _is_run_length(line))


def _is_run_length(line: str) -> bool:
    return bool("#" in line and _RUN_LENGTH.fullmatch(line) and re.search("[0-9|]", line))


def _is_whole(line: str) -> bool:
    """Whether one line holds a board from its top wall to its bottom wall."""
    rows = line.rstrip("|").split("|")
    return len(rows) > 2 and not rows[-1].strip("0123456789#") and _is_run_length(line)


def _rows(board: Board, file: str) -> Iterator[tuple[str, int]]:
    """Each row with its line. In run-length form, `3#` is `###`, `2(#-)` is `#-#-`, `|` a break."""
    room = _MOST_SIGNS
    for number, line in zip(board.lines, board.written, strict=True):
        if not _is_run_length(line):
            yield line, number
            continue
        groups: list[tuple[int, list[str]]] = [(1, [])]
        for digits, sign in re.findall("([0-9]*)(.)", line.rstrip("|")):
            count = int(digits[:9] or 1)
            if sign == "(":
                groups.append((count, []))
                continue
            if sign == ")" and len(groups) > 1:
                count, signs = groups.pop()
                sign = "".join(signs)
            if (room := room - count * len(sign)) < 0:
                raise LevelError(Cause("corridor-too-long", limit=MAX_LETTERS), Place(file, number))
            groups[-1][1].append(count * sign)
        if len(groups) > 1:
            raise LevelError(Cause("bad-board-sign", sign="("), Place(file, number))
        yield from ((row, number) for row in "".join(groups[0][1]).split("|"))


def _corridor(board: Board, file: str) -> Corridor:
    def refuse(cause: Cause, cell: Square = (0, 0)) -> LevelError:
        row, line = drawn[cell[0]]
        is_as_written = row == board.written[line - board.lines.start]
        return LevelError(cause, Place(file, line, cell[1] + 1 if is_as_written else None))

    drawn = list(_rows(board, file))
    signs = {(y, x): sign for y, (row, _) in enumerate(drawn) for x, sign in enumerate(row)}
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
