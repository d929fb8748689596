"""Level sets as tables: CSV and TSV as spreadsheets save them, and Markdown tables."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chainproof.puzzles import notation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.tokens import ANY_ARROW, checked_letters, excerpt, fold_all
from . import fields
from .decoding import MAX_BYTES
from .fields import REQUIRED, Field, field_named
from .origin import Origin, level_or_error

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",\t;|，"
_HEADER_WITHIN_LINES = 200
_SPOILED = re.compile(r"#(?:NAME\?|REF!|VALUE!|N/A|ERROR!)|[0-9](?:[.,][0-9]+)?E\+[0-9]{2,3}")


@dataclass(frozen=True, slots=True)
class _Header:
    line: int
    delimiter: str
    columns: list[Field | None]


def looks_like_table(text: str) -> bool:
    """Whether a row names at least two of the required columns, and gives none a value."""
    return _find_header(text) is not None


def read_table(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    header = _find_header(text)
    if header is None:
        raise LevelError(Cause("no-header"), origin.at(1))
    _check_columns(header, origin.at(header.line))
    rows = list(_rows(text, header, origin))
    for number, (place, row) in enumerate(rows, start=1):
        cells = dict(zip(header.columns, row, strict=False))
        name = fields.parse_name(cells.get(Field.NAME, "")) or origin.name(number, len(rows))
        yield level_or_error(name, _level, row, header, name, place)


def header_row(delimiter: str) -> str:
    return delimiter.join(Field) + "\n"


def write_row(level: Level, delimiter: str) -> str:
    """Text that a spreadsheet would compute or take for a number is quoted in the notation."""
    rules = [notation.format_rule(rule) for rule in level.rules]
    if rules and _is_formula(rules[0]):
        rules[0] = to_json(level.rules[0].left) + rules[0].removeprefix(level.rules[0].left)
    answer = fields.format_answer(level.answer) if level.answer else ""
    if level.answer and _is_formula(answer):
        answer = to_json(level.answer[0]) + answer.removeprefix(level.answer[0])
    name = _as_text(level.name, fields.format_name(level.name))
    start, goal = (
        _as_text(string, notation.format_string(string)) for string in (level.start, level.goal)
    )
    row = [name, ", ".join(rules), start, goal, level.match, level.par, answer]
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\n").writerow(
        [*row, fields.FORMAT_VERSION]
    )
    return line.getvalue()


def _is_formula(cell: str) -> bool:
    return cell.startswith(("=", "+", "-", "@"))


def _as_text(string: str, written: str) -> str:
    is_safe = written[0].isalpha() and string.lower() not in ("true", "false")
    return written if is_safe else to_json(string)


def _find_header(text: str) -> _Header | None:
    lines = text.split("\n", _HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES]
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            if delimiter in line and len(line) < 100_000:
                cells = next(_reader([line], delimiter))
                columns = [_column(cell) for cell in cells]
                if len(set(columns).intersection(REQUIRED)) >= 2:
                    return _Header(number, delimiter, columns)
    return None


def _column(heading: str) -> Field | None:
    heading = heading.strip(' "\ufeff#')
    return field_named(heading) or (Field.NAME if heading.lower() in ("level", "問題") else None)


def _reader(lines: list[str] | io.StringIO, delimiter: str) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    if delimiter == "|":
        return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _check_columns(header: _Header, place: Place) -> None:
    for field in Field:
        count = header.columns.count(field)
        if count == 0 and field in REQUIRED:
            raise LevelError(Cause("missing-column", field=field.value), place)
        if count > 1 and field not in (Field.RULES, Field.NAME):
            raise LevelError(Cause("repeated-column", count=count, field=field.value), place)


def _rows(text: str, header: _Header, origin: Origin) -> Iterator[tuple[Place, list[str]]]:
    """The rows below the header, without blank ones, notes and repeated headers."""
    body = "".join(text.split("\n", header.line)[header.line :])
    reader = _reader(io.StringIO(body), header.delimiter)
    line = header.line + 1
    for row in reader:
        filled = [cell for cell in row if fold_all(cell).strip()]
        is_note = len(filled) == 1 and not ANY_ARROW.search(filled[0]) and _is_note(row, header)
        is_ruled = header.delimiter == "|" and (len(row) < 2 or not "".join(row).strip("-: "))
        is_header = [_column(cell) for cell in row] == header.columns
        if filled and not (is_note or is_ruled or is_header):
            yield origin.at(line), row
        line = header.line + reader.line_num + 1


def _is_note(row: list[str], header: _Header) -> bool:
    """Whether a row's only cell is a remark, and not the beginning of a level."""
    cell = "".join(row).strip()
    is_first = bool(row[0].strip())
    return cell.startswith(("#", "※", "```")) or (is_first and len(cell.split()) > 2)


def _level(row: list[str], header: _Header, name: str, place: Place) -> Level:
    width = len(header.columns)
    if any(cell.strip() for cell in row[width:]):
        cause = Cause("long-row", cells=len(row), columns=width, delimiter=header.delimiter)
        raise LevelError(cause, place)
    pairs = [(field, _typed(cell)) for field, cell in zip(header.columns, row, strict=False)]
    cells = dict(pairs)
    for field in REQUIRED:
        if field not in cells and "\n" in row[-1]:
            raise LevelError(Cause("open-cell"), place)
        if field not in cells:
            raise LevelError(Cause("short-row", field=field.value), place)
    if not cells[Field.START] and not cells[Field.GOAL]:
        raise LevelError(Cause("row-without-ends"), place)
    fields.check_version(cells.get(Field.VERSION), place)
    rules = tuple(
        r for f, cell in pairs if f is Field.RULES for r in notation.parse_rules(cell, place)
    )
    notation.check_rule_count(len(rules), place)
    if not rules and not cells.get(Field.VERSION):
        raise LevelError(Cause("row-without-rules"), place)
    start, goal = (_string(cells[field], rules, place) for field in (Field.START, Field.GOAL))
    return Level(
        rules,
        start,
        goal,
        fields.parse_match(cells.get(Field.MATCH, ""), place),
        name,
        fields.parse_par(cells.get(Field.PAR, ""), place),
        fields.parse_answer(cells.get(Field.ANSWER, ""), start),
    )


def _typed(cell: str) -> str:
    """The cell without the ="0101" that keeps a spreadsheet from taking it for a number."""
    cell = cell.strip()
    return cell[1:] if re.fullmatch(r'="[^"]*"', cell) else cell


def _string(cell: str, rules: tuple[Rule, ...], place: Place) -> str:
    """Notation; or letter for letter, if it holds signs that the rules use as letters."""
    letters = {letter for rule in rules for letter in rule.left + rule.right}
    if _SPOILED.fullmatch(cell) and not set(cell) <= letters:
        raise LevelError(Cause("spoiled-cell", text=excerpt(cell)), place)
    if re.match(r"'[-=+@0-9]", cell) and "'" not in letters:
        cell = cell[1:]  # The apostrophe that marks a cell as text.
    try:
        return notation.parse_string(cell, place)
    except LevelError:
        if all(letter in letters or letter.isalnum() for letter in cell):
            return checked_letters(cell, place)
        raise
