"""Tables as documents: an edit rewrites one cell, and a new key adds a column."""

import re
from dataclasses import replace

from chainproof.puzzles import notation
from chainproof.puzzles.formats import tables
from chainproof.puzzles.formats.cells import quoted
from chainproof.puzzles.formats.extras import Extras, from_text
from chainproof.puzzles.formats.fields import UNFINISHED, Field
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import Spell
from chainproof.puzzles.tokens import fold
from .pieces import Layout, Piece, changes, line_spans, relisted, rule_speller

_FORMATS = {"\t": "tsv", "|": "markdown"}


class TableLayout(Layout):
    def __init__(self, text: str, origin: Origin) -> None:
        self._header = tables.header_of(text, origin)
        super().__init__(text, line_spans(text, tables.read_rows(text, self._header, origin)))
        self.format = _FORMATS.get(self._header.delimiter, "csv")

    def remarks(self, text: str) -> Extras:
        rows = tables.cells_of(text, self._header.delimiter)
        notes = (" ".join(row).strip() for row in rows if not self._header.is_repeated_in(row))
        return super().remarks("\n".join(notes))

    def _cells(self, piece: Piece) -> list[str]:
        return next(tables.cells_of(piece.body, self._header.delimiter))

    def extras(self, piece: Piece) -> Extras:
        extras, seen = Extras(), set()
        columns = zip(self._header.headings, self._header.columns, self._cells(piece), strict=False)
        for number, (heading, field, cell) in enumerate(columns, start=1):
            is_remark = field is Field.ANSWER and not getattr(piece.entry, "answer", True)
            is_foreign = field is None or is_remark or (field is Field.NAME and field in seen)
            if is_foreign and cell.strip() and heading != UNFINISHED:
                extras.note(heading or f"column {number}", from_text(cell))
            seen.add(field)
        return extras

    def typed(self, piece: Piece) -> str | None:
        """An unreadable row is shown as level text, which can be read without the header."""
        if isinstance(piece.entry, Level):
            return None
        cells, header = self._cells(piece), self._header
        if unfinished := header.unfinished_in(cells):
            return unfinished
        pairs = zip(header.columns, cells, strict=False)
        lines = [f"{field}: {cell}" for field, cell in pairs if field and cell.strip()]
        return "".join(f"{line}\n" for line in lines + cells[len(header.columns) :])

    def with_text(self, piece: Piece | None, text: str, name: str, is_read: bool) -> str | None:
        if is_read:
            return None
        cells = {self._column(UNFINISHED): tables.write_foreign(text)}
        if piece is None and Field.NAME in self._header.columns:
            cells[self._column(Field.NAME)] = tables.write_name(name)
        return self._with_cells(piece, cells)

    def with_level(self, piece: Piece | None, level: Level, more: Extras, spell: Spell) -> str:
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
        has_new_rules = values.pop(Field.RULES, None) is not None
        cells = {self._column(field): value or "" for field, value in values.items()}
        if has_new_rules:
            cells |= self._rule_cells(piece if isinstance(old, Level) else None, level, spell)
        for key, value in more.as_keys(tables.column_named).items():
            cells[self._column(key)] = tables.write_foreign(value)
        if UNFINISHED in self._header.headings:
            cells[self._column(UNFINISHED)] = ""
        return self._with_cells(piece, cells, is_mended=not isinstance(old, Level))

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
        known = header.columns if isinstance(key, Field) else header.headings
        if key in known:
            return len(known) - 1 - known[::-1].index(key)  # type: ignore[arg-type]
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

    def _with_cells(
        self, piece: Piece | None, values: dict[int, str], is_mended: bool = False
    ) -> str:
        cells, width = self._split(piece.body) if piece else [], len(self._header.columns)
        if is_mended:
            del cells[width:]
        if cells and cells[-1].lstrip().startswith('"') and cells[-1].count('"') % 2:
            cells[-1] += '"'
        if not piece or max(values, default=0) >= len(cells) - (self._header.delimiter == "|"):
            cells += [""] * (width - len(cells))
        for column, value in values.items():
            indent = cells[column][: len(cells[column]) - len(cells[column].lstrip(" "))]
            is_markdown = self._header.delimiter == "|"
            cells[column] = (
                self._quoted(value.strip()) if is_markdown else indent + self._quoted(value)
            )
        return self._header.delimiter.join(cells)
