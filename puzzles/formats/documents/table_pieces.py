"""Tables as documents: an edit rewrites one cell, and a new key adds a column."""

import re
from dataclasses import replace
from typing import Any

from chainproof.puzzles import notation
from chainproof.puzzles.formats import tables
from chainproof.puzzles.formats.cells import quoted
from chainproof.puzzles.formats.extras import Extras, from_text
from chainproof.puzzles.formats.fields import UNFINISHED, Field
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell
from chainproof.puzzles.tokens import fold
from .notes import holds_remark
from .pieces import GONE, Piece, changes, line_spans, relisted, rule_speller
from .records import RecordLayout

_FORMATS = {"\t": "tsv", "|": "markdown"}


class TableLayout(RecordLayout):
    def __init__(self, text: str, origin: Origin) -> None:
        self._header = tables.header_of(text, origin)
        super().__init__(text, line_spans(text, tables.read_rows(text, self._header, origin)))
        self.format = _FORMATS.get(self._header.delimiter, "csv")

    def first_lead(self, head: str) -> str:
        below = head.split("\n", self._header.line)[-1]
        return re.sub(r"\A[-|: ]*+\n", "", below)

    def remarks(self, text: str) -> Extras:
        rows = tables.cells_of(text, self._header.delimiter)
        notes = (" ".join(row).strip() for row in rows if not self._header.is_repeated_in(row))
        return super().remarks("\n".join(notes))

    def _cells(self, piece: Piece) -> list[str]:
        return next(tables.cells_of(piece.body, self._header.delimiter))

    def _foreign(self) -> dict[str, int]:
        """The columns that no reader takes. One without a heading of its own has its number."""
        header, found = self._header, {}
        for number, (key, field) in enumerate(zip(header.headings, header.columns, strict=True)):
            if field is None or (field is Field.NAME and field in header.columns[number + 1 :]):
                found[key if key and key not in found else f"column {number + 1}"] = number
        return found

    def keys(self, piece: Piece) -> dict[str, Any]:
        cells = dict(enumerate(cell.strip() for cell in self._cells(piece)))
        keys = {key: from_text(cells[n]) for key, n in self._foreign().items() if cells.get(n)}
        if unfinished := self._header.unfinished_in(self._cells(piece)):
            keys[UNFINISHED] = unfinished
        if isinstance(piece.entry, Level) and Field.ANSWER in self._header.columns:
            answer = cells.get(self._column(Field.ANSWER))
            if answer and holds_remark(answer, piece.entry):
                keys[Field.ANSWER] = answer
        return keys

    def has_name(self, piece: Piece) -> bool:
        cells = dict(zip(self._header.columns, self._cells(piece), strict=False))
        return bool(cells.get(Field.NAME, "").strip())

    def is_own_key(self, key: str) -> bool:
        return key == UNFINISHED or tables.column_named(key) is not None

    def as_written(self, piece: Piece) -> str:
        """Level text, which can be read without the header."""
        cells, header = self._cells(piece), self._header
        pairs = zip(header.columns, cells, strict=False)
        lines = [f"{field}: {cell}" for field, cell in pairs if field and cell.strip()]
        lines += [*cells[len(header.columns) :], *self.notes(piece)]
        return "".join(f"{line}\n" for line in lines)

    def with_keys(self, body: str, keys: dict[str, Any]) -> str:
        cells = {}
        for key, value in keys.items():
            if key in self._foreign() or not (field := tables.column_named(key)):
                cells[self._column(key)] = "" if value is GONE else tables.write_foreign(value)
            else:
                write = tables.write_name if field is Field.NAME else tables.guarded
                cells[self._column(field)] = "" if value is GONE else write(value)
        return self._with_cells(body, cells)

    def with_level(self, piece: Piece | None, level: Level, spell: Spell) -> str:
        new, columns = tables.values_of(level, spell), self._header.columns
        old = piece.entry if piece else None
        if isinstance(old, Level):
            values = changes(tables.values_of(old, spell), new)
        else:
            unsaid = tables.values_of(Level((), "", "", name=old.name if old else "level"))
            said = (Field.RULES, *map(Field, level.ends), *columns)
            values = {f: cell for f, cell in changes(unsaid, new).items() if cell} | {
                f: new.get(f) for f in said if f
            }
        if not level.rules:  # Only beside a version is an empty cell known to be meant.
            values[Field.VERSION] = new[Field.VERSION]
        if not level.name:
            values.pop(Field.NAME, None)
            values |= {Field.NAME: ""} if Field.NAME in columns else {}
        has_new_rules = values.pop(Field.RULES, None) is not None
        cells = {self._column(field): value or "" for field, value in values.items()}
        if has_new_rules:
            cells |= self._rule_cells(piece if isinstance(old, Level) else None, level, spell)
        return self._with_cells(piece.body if piece else "", cells, not isinstance(old, Level))

    def _rule_cells(self, piece: Piece | None, level: Level, spell: Spell) -> dict[int, str]:
        """One rule to a column, if there are several; the last takes all that are left."""
        columns = [n for n, field in enumerate(self._header.columns) if field is Field.RULES]
        row = dict(enumerate(self._cells(piece))) if piece else {}
        cells = [fold(row.get(column, "")) for column in columns]
        spans = [notation.rule_spans(cell) for cell in cells]
        texts = [cell[i:j] for cell, found in zip(cells, spans, strict=True) for i, j in found]
        write = rule_speller({notation.parse_rule(text): text for text in texts}, spell)
        rules = list(map(write, level.rules))
        groups = [rules[n : n + 1] for n in range(len(columns) - 1)] + [rules[len(columns) - 1 :]]
        return {
            column: tables.guarded(relisted(cell, found or [(0, 0)], group, ", "))
            for column, cell, found, group in zip(columns, cells, spans, groups, strict=True)
            if group != [cell[i:j] for i, j in found] or not piece
        }

    def _column(self, key: str) -> int:
        """The column for a field or a foreign key, which is added if the table has none."""
        header = self._header
        if isinstance(key, Field) and key in header.columns:
            return len(header.columns) - 1 - header.columns[::-1].index(key)
        if key in self._foreign():
            return self._foreign()[key]
        lines = self.head.split("\n")
        is_boxed = header.delimiter == "|" and not header.headings[-1]
        at = len(header.columns) - is_boxed
        ruled = header.delimiter == "|" and re.fullmatch(r"[-|: ]++", lines[header.line])
        for number, cell in [(header.line - 1, key), *[(header.line, "---")] * bool(ruled)]:
            cells = self._split(lines[number])
            cells.insert(at, self._quoted(cell))
            lines[number] = header.delimiter.join(cells)
        self.head = "\n".join(lines)
        self._header = replace(
            header,
            headings=[*header.headings[:at], key, *header.headings[at:]],
            columns=[*header.columns[:at], tables.column_named(key), *header.columns[at:]],
        )
        return at

    def _split(self, row: str) -> list[str]:
        """The cells as they are written, quotes and all."""
        delimiter = self._header.delimiter
        if delimiter == "|":
            return re.split(r"(?<!\\)\|", row)
        cell = rf'(?:^|(?<={delimiter}))(?: *+"(?>[^"]++|"")*+"?)?[^{delimiter}]*+'
        return re.findall(cell, row)

    def _quoted(self, cell: str) -> str:
        if self._header.delimiter == "|":
            return " " + cell.replace("|", r"\|") + " "
        return quoted(cell, self._header.delimiter)

    def _with_cells(self, body: str, values: dict[int, str], is_mended: bool = False) -> str:
        cells, width = self._split(body) if body else [], len(self._header.columns)
        if is_mended:
            del cells[width:]
        if cells and cells[-1].lstrip().startswith('"') and cells[-1].count('"') % 2:
            cells[-1] += '"'
        if not body or max(values, default=0) >= len(cells) - (self._header.delimiter == "|"):
            cells += [""] * (width - len(cells))
        for column, value in values.items():
            if not value and not cells[column].strip():
                continue
            indent = cells[column][: len(cells[column]) - len(cells[column].lstrip(" "))]
            is_markdown = self._header.delimiter == "|"
            cells[column] = (
                self._quoted(value.strip()) if is_markdown else indent + self._quoted(value)
            )
        return self._header.delimiter.join(cells)
