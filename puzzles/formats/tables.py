"""Level sets as tables: CSV and TSV as spreadsheets save them, and Markdown tables."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from chainproof.puzzles import notation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.tokens import (
    ANY_ARROW,
    Sign,
    checked_letters,
    excerpt,
    fold,
    fold_all,
    tokens,
)
from . import ambiguities, doubts, fields, misspellings
from .cells import as_cell, is_formula, is_text
from .decoding import MAX_BYTES
from .extras import as_text, from_text
from .fields import END_OF, PATTERN_OF, REQUIRED, UNFINISHED, Field, field_named
from .origin import Origin

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",\t;|，"
_HEADER_WITHIN_LINES = 200
_SPOILED = re.compile(r"#(?:NAME\?|REF!|VALUE!|N/A|ERROR!)|[0-9](?:[.,][0-9]+)?E\+[0-9]{2,3}")


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    headings: list[str]
    columns: list[Field | None]

    def is_repeated_in(self, row: list[str]) -> bool:
        """Also as it was before any columns were added at its end."""
        named = [column_named(cell) for cell in row]
        return named == self.columns[: len(row)] and len(fields.required_among(named)) > 1

    def unfinished_in(self, row: list[str]) -> str:
        cell = dict(zip(self.headings, row, strict=False)).get(UNFINISHED, "")
        return text if isinstance(text := from_text(cell), str) else cell


def looks_like_table(text: str) -> bool:
    """Whether a row names at least two of the required columns, and gives none a value."""
    return _find_header(text) is not None


def header_of(text: str, origin: Origin) -> Header:
    header = _find_header(text)
    if header is None:
        raise LevelError(Cause("no-header"), origin.at(1))
    place = origin.at(header.line)
    headings = [(heading, "") for heading in header.headings]
    misses = misspellings.in_keys(headings, header.columns, place)
    if refusal := misspellings.refusal(misses, header.columns):
        raise refusal
    _check_columns(header, place)
    return header


def read_table(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    for _, entries in read_rows(text, header_of(text, origin), origin):
        yield from entries


def read_rows(
    text: str, header: Header, origin: Origin
) -> Iterator[tuple[range, list[Level | LevelError]]]:
    """For each level the numbers of its lines; and its warnings, and then itself or its error."""
    rows = list(_rows(text, header))
    for number, (lines, row) in enumerate(rows, start=1):
        cells = dict(zip(header.columns, row, strict=False))
        name = fields.parse_name(cells.get(Field.NAME, "")) or origin.name(number, len(rows))
        pairs = zip(header.headings, row, strict=False)
        misses = misspellings.in_keys(pairs, header.columns, origin.at(header.line))
        try:
            if refusal := misspellings.refusal(misses, header.columns):
                raise refusal
            entries = _level(row, header, name, origin.at(lines.start))
            yield lines, [*misspellings.warnings(misses, name), *entries]
        except LevelError as error:
            yield lines, [error.spoiling(name)]


def values_of(level: Level, spell: notation.Spell = notation.format_string) -> dict[Field, str]:
    """Text that a spreadsheet would compute or take for a number is quoted in the notation."""

    def listed(rules: tuple[Rule, ...]) -> str:
        return guarded(", ".join(notation.format_rule(rule, spell) for rule in rules))

    return {
        Field.NAME: write_name(level.name),
        Field.RULES: listed(level.rules),
        **{
            Field(key): _write_pattern(text, level) if key in END_OF else as_cell(text, spell(text))
            for key, text in level.ends.items()
        },
        Field.MATCH: level.match,
        Field.PAR: "" if level.par is None else str(level.par),
        Field.ANSWER: guarded(fields.format_answer(level.answer)) if level.answer else "",
        Field.MUST_USE: listed(level.must_use),
        Field.VERSION: str(fields.version_of(level)),
    }


def write_name(name: str) -> str:
    return as_cell(name, fields.format_name(name))


def _write_pattern(pattern: str, level: Level) -> str:
    """A pattern has no quotes, so an apostrophe marks it as text."""
    written = fields.format_pattern(pattern, level, "table")
    return written if is_text(written.lstrip("'")) else "'" + written


def write_foreign(value: object) -> str:
    text = as_text(value)
    return text if is_text(text) else to_json(value)


def guarded(cell: str) -> str:
    """Rules or a chain, with the first string quoted if it would open a formula."""
    if not is_formula(cell):
        return cell
    first = next(tokens(cell, None))
    return to_json(first.text) + cell[first.end :] if first.sign is Sign.STRING else "ε" + cell


def _find_header(text: str) -> Header | None:
    lines = text.split("\n", _HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES]
    for number, line in enumerate(lines, start=1):
        for delimiter in _DELIMITERS:
            if delimiter in line and len(line) < 100_000:
                cells = next(cells_of(line, delimiter))
                columns = [column_named(cell) for cell in cells]
                if len(fields.required_among(columns)) >= 2:
                    return Header(number, delimiter, [cell.strip() for cell in cells], columns)
    return None


def column_named(heading: str) -> Field | None:
    heading = heading.strip(' "\ufeff#')
    return field_named(heading) or (Field.NAME if heading.lower() in ("level", "問題") else None)


def cells_of(text: str, delimiter: str) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    if delimiter == "|":
        lines = io.StringIO(re.sub(r"\\(?!\|)", r"\\\\", text))  # Markdown escapes only the bar.
        return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE, escapechar="\\")
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _check_columns(header: Header, place: Place) -> None:
    for field in Field:
        count = header.columns.count(field)
        if field in REQUIRED and field not in fields.required_among(header.columns):
            raise LevelError(Cause("missing-column", field=field.value), place)
        if count > 1 and field not in (Field.RULES, Field.NAME):
            raise LevelError(Cause("repeated-column", count=count, field=field.value), place)


def _rows(text: str, header: Header) -> Iterator[tuple[range, list[str]]]:
    """The rows below the header, without blank ones, notes and repeated headers."""
    reader = cells_of("".join(text.split("\n", header.line)[header.line :]), header.delimiter)
    line = header.line + 1
    for row in reader:
        filled = [cell for cell in row if fold_all(cell).strip()]
        is_note = len(filled) == 1 and not ANY_ARROW.search(filled[0]) and _is_note(row, header)
        is_ruled = header.delimiter == "|" and (len(row) < 2 or not "".join(row).strip("-: "))
        following = header.line + reader.line_num + 1
        if filled and not (is_note or is_ruled or header.is_repeated_in(row)):
            yield range(line, following), row
        line = following


def _is_note(row: list[str], header: Header) -> bool:
    """Whether a row's only cell is a remark, and not the beginning of a level."""
    cell = "".join(row).strip()
    is_first = bool(row[0].strip())
    return cell.startswith(("#", "※", "```")) or (is_first and len(cell.split()) > 2)


def _level(row: list[str], header: Header, name: str, place: Place) -> list[Level | LevelError]:
    if header.unfinished_in(row):
        raise LevelError(Cause("unfinished"), place)
    width = len(header.columns)
    if header.delimiter == "|" and len(row) > width:
        # The bar that closes a row makes a last, empty cell, which the split one would hide in.
        has_patterns = any(field in END_OF for field in header.columns)
        if has_patterns or "".join(row[width - (not header.headings[-1]) :]).strip():
            raise LevelError(Cause("bar-in-cell"), place)
    if any(cell.strip() for cell in row[width:]):
        cause = Cause("long-row", cells=len(row), columns=width, delimiter=header.delimiter)
        raise LevelError(cause, place)
    pairs = [(field, _typed(cell)) for field, cell in zip(header.columns, row, strict=False)]
    cells = dict(pairs)
    for field in REQUIRED:
        is_missing = field not in fields.required_among(cells)
        if is_missing and "\n" in row[-1]:
            raise LevelError(Cause("open-cell"), place)
        if is_missing:
            raise LevelError(Cause("short-row", field=field.value), place)
    if not any(cells.get(field) for field in (*PATTERN_OF, *PATTERN_OF.values())):
        raise LevelError(Cause("row-without-ends"), place)
    fields.check_level_version(cells.get(Field.VERSION), place)
    rules = tuple(
        r for f, cell in pairs if f is Field.RULES for r in notation.parse_rules(cell, place)
    )
    notation.check_rule_count(len(rules), place)
    if not rules and not cells.get(Field.VERSION):
        raise LevelError(Cause("row-without-rules"), place)
    ends: dict[str, Any] = dict(_end(cells, end, rules, place) for end in PATTERN_OF)
    level = Level(
        rules,
        **ends,
        match=fields.parse_match(cells.get(Field.MATCH, ""), place),
        name=name,
        par=fields.parse_par(cells.get(Field.PAR, ""), place),
        answer=fields.parse_answer(cells.get(Field.ANSWER, ""), ends.get(Field.START)),
        must_use=fields.parse_must_use(cells.get(Field.MUST_USE, ""), place),
    )
    warnings = ambiguities.check_patterns(level, [place, place])
    if cells.get(Field.VERSION):
        return [*warnings, level]
    notated = (cell for field, cell in pairs if field in REQUIRED)
    written = [(line.strip(), place) for cell in notated for line in fold(cell).split("\n")]
    doubts.check_punctuation(level, written)
    return [*warnings, *doubts.judged(level, written)]


def _end(
    cells: dict[Field | None, str], end: Field, rules: tuple[Rule, ...], place: Place
) -> tuple[Field, str]:
    """A table may have a column for each form of an end, and each row fills one of them."""
    field = PATTERN_OF[end]
    string, pattern = cells.get(end), cells.get(field)
    if string and pattern:
        raise LevelError(Cause("string-and-pattern", end=end.value), place)
    if string or pattern is None:
        return end, _string(string or "", rules, place)
    is_marked = not is_text(pattern.lstrip("'"))
    return field, fields.parse_pattern(pattern.removeprefix("'" * is_marked), place)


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
