"""Level text as a document: an edit rewrites one value, or one rule, and no other line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from chainproof.puzzles import notation
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats import text as level_text
from chainproof.puzzles.formats.extras import Extras
from chainproof.puzzles.formats.fields import END_OF, PATTERN_OF, REQUIRED, Field, format_name
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.text_blocks import Block, Entry, extents, find_blocks
from chainproof.puzzles.formats.text_lines import Line, LineKind, classify_lines, key_and_value
from chainproof.puzzles.formats.text_values import (
    answer_lines,
    rule_lines,
    setting_line,
    string_line,
)
from chainproof.puzzles.level import Level, Rule
from chainproof.puzzles.notation import Spell
from chainproof.puzzles.tokens import fold
from .notes import extras_in, holds_remark, with_notes
from .pieces import (
    Extent,
    Layout,
    Piece,
    Reading,
    aligned,
    changes,
    line_spans,
    piece_of,
    relisted,
    rule_speller,
)

_NOWHERE = Origin("", "")
_FENCES = "```", "~~~"


class TextLayout(Layout):
    """A level's text is its own lines. The last one's also has the file's closing words."""

    joint = ("", "\n\n")
    # Rules and fences between levels belong to neither.
    after_body = re.compile(
        r"(?P<comma>)(?P<trail>)(?P<gap>(?>[^\S\n]*+(?:```\w*+|~~~\w*+|[-=_*]{3,}+)? *+\n)*+)"
    )
    comment_signs = ("//", "<!--", "※")

    def __init__(self, text: str, origin: Origin, japanese: bool = False) -> None:
        lines = classify_lines(text)
        blocks = find_blocks(lines)
        entries = level_text.read_blocks(lines, blocks, origin)
        numbers = _with_closing_fences(extents(lines, blocks), lines)
        spans = line_spans(text, zip(numbers, entries, strict=True))
        if len(spans) == 1:  # All that the file says is about this level.
            spans = [spans[0]._replace(start=0, end=len(text.rstrip("\n")))]
        elif spans:
            *others, last = (_prose_below(text[s.start : s.end], s) for s in spans[-3:])
            # A level's last paragraphs are its own as far as the levels before it have such too.
            own = min(map(len, others)) if len(others) > 1 else 0
            spans[-1] = spans[-1]._replace(end=spans[-1].end - len("".join(last[own:])))
        super().__init__(text, spans)
        self.format = "japanese" if japanese or _is_japanese(text, blocks) else "text"
        self.title = blocks[0].title if blocks else ""
        self.has_whole_levels = all(block.required_count == len(REQUIRED) for block in blocks)

    def usual_joint(self) -> tuple[str, str]:
        joints = Counter(piece.joint for piece in self.pieces[:-1] if piece.joint[1] != "\n")
        return joints.most_common(1)[0][0] if joints else self.joint

    def _closing(self, piece: Piece | None) -> str:
        is_last = piece and self.tail.strip() and piece.line == self.pieces[-1].line
        return self.pieces[-1].joint[1] + self.tail.rstrip("\n") if is_last else ""

    def text_of(self, piece: Piece) -> str:
        return f"{piece.lead}{piece.body}{self._closing(piece)}\n"

    def with_text(self, piece: Piece | None, typed: Reading, cautious: bool) -> Piece:
        text = (typed.text or "").rstrip("\n")
        blocks = find_blocks(classify_lines(text))
        if typed.level and not blocks:  # It is in another format.
            text = with_notes(typed.level, typed.notes, self.format == "japanese", True)[:-1]
        if not text.endswith(closing := self._closing(piece)):
            self.pieces = [*self.pieces[:-1], replace(self.pieces[-1], joint=("", "\n"))]
            self.tail = closing = ""
        text = text.removesuffix(closing)
        if cautious and not typed.level:
            # Without a heading and two fields, it would be prose, or part of the level before it.
            heading = [] if blocks and blocks[0].title else [f"## {typed.name}"]
            fields = [] if blocks else ["start: ε", "goal: ε"]
            text = "\n".join([*heading, *fields, text]).rstrip("\n")
        return piece_of(typed, text)

    def join(self, pieces: Sequence[tuple[int | None, Piece]]) -> str:
        inner = set(map(id, self.pieces[:-1]))  # These have had a level below them before.
        closed = [
            (was, piece if id(piece) in inner else replace(piece, body=_closed_up(piece.body)))
            for was, piece in pieces[:-1]
        ]
        return super().join([*closed, *pieces[-1:]])

    def with_level(self, piece: Piece, level: Level, spell: Spell) -> str:
        assert isinstance(piece.entry, Level)
        return _Lines(piece.body).revised(piece.entry, level, spell)

    def notes(self, piece: Piece) -> list[str]:
        if isinstance(piece.entry, LevelError):
            return []  # They stay in its text.
        return list(_Lines(piece.body).notes(piece.entry))

    def extras(self, piece: Piece) -> Extras:
        return extras_in(self.notes(piece))


def _with_closing_fences(found: list[range], lines: list[Line]) -> Iterator[range]:
    """A level that opens a fence under its heading also has its end, and the prose below that."""
    numbered = {line.number: line for line in lines}
    stops = [*(each.start for each in found[1:]), len(lines) and lines[-1].number + 1]
    for numbers, stop in zip(found, stops, strict=False):
        fences = sum(numbered[n].text.startswith(_FENCES) for n in numbers if n in numbered)
        below = [numbered[n] for n in range(numbers.stop, stop) if n in numbered]
        below = [line for line in below if line.role is not LineKind.BLANK]
        if fences % 2 and below and below[0].text.startswith(_FENCES):
            last = below[0]
            for line in below[1:]:
                is_lead = line.text.startswith(("//", "<!--")) and line.number > last.number + 1
                if is_lead or line.role not in (LineKind.OTHER, LineKind.NOTE):
                    break
                last = line
            numbers = range(numbers.start, last.number + 1)
        yield numbers


def _prose_below(body: str, span: Extent) -> list[str]:
    """The last paragraphs, each with the gap above it, that hold no value and no key."""
    if isinstance(span.entry, LevelError) or span.warnings or "\n\n" not in body:
        return []
    lines = _Lines(body)
    keyed = (
        n for n, line in enumerate(lines.typed, 1) if key_and_value(line) or line[:3] in _FENCES
    )
    below = "".join(f"\n{line}" for line in lines.typed[max([*lines.used(), *keyed]) :])
    return re.split(r"(?<!\n)(?=\n\n)", below)[1:]


def _closed_up(text: str) -> str:
    """Its last comments would head the next level, if they had a "#" or stood below a gap."""
    fields = [line.number for line in classify_lines(text) if line.role is LineKind.FIELD]
    *lines, below = text.split("\n", max(fields, default=1) - 1)
    below = re.sub(r"\n#(?= )", "\n//", below)
    return "\n".join([*lines, re.sub(r"(?<!\n)\n\s*\n(?=//|<!--)", "\n", below)])


def _is_japanese(text: str, blocks: list[Block]) -> bool:
    heads = [e.head for block in blocks[:1] for e in block.entries if e.head.field is Field.RULES]
    if not heads:
        return False
    line = text.split("\n", heads[0].number)[heads[0].number - 1]
    return bool(re.search("規則|ルール", line[: heads[0].column]))


class _Lines:
    """The lines of one readable level, and where in them its values stand."""

    def __init__(self, body: str) -> None:
        self.typed = body.split("\n")
        self.classified = classify_lines(body)
        self.block = find_blocks(self.classified)[0]
        self.values: dict[Field | None, list[Line]] = {}
        self.heads: dict[Field | None, Line] = {}
        for entry in self.block.entries:
            field = entry.head.key
            if self.heads.setdefault(field, entry.head) is entry.head or field is Field.RULES:
                self.values.setdefault(field, []).extend(_value_lines(entry))
        self.japanese = _is_japanese(body, [self.block])
        self._edits: list[tuple[Line, str]] = []
        self._dropped: set[int] = set()
        self._added: dict[int, list[str]] = {}

    def used(self) -> dict[int, Line]:
        """The lines that hold a field, by their numbers."""
        used = {line.number: line for line in self.heads.values()}
        return used | {line.number: line for lines in self.values.values() for line in lines}

    def notes(self, level: Level) -> Iterator[str]:
        used = self.used()
        for line in self.values.get(Field.ANSWER, ()):
            if line.text and holds_remark(line.text, level):
                del used[line.number]
        roles = {line.number: line.role for line in self.classified}
        for number, typed in enumerate(self.typed, start=1):
            role = roles[number]
            if number in used:
                rest = self._around(used[number])[1]
                yield from (f"// {each}" for each in re.findall(r"\s(?:#|//)\s++(.+)", rest))
            elif role is LineKind.TITLE and typed.strip("#*` ") == level.name:
                continue
            elif role not in (LineKind.PROBLEM, LineKind.RULED, LineKind.BLANK):
                yield typed

    def revised(self, old: Level, new: Level, spell: Spell) -> str:
        before, after = (level_text.values_of(level, self.japanese, spell) for level in (old, new))
        if new.name != old.name:
            after[Field.NAME] = format_name(new.name)
        changed = changes(before, after)
        if Field.VERSION not in self.heads and not new.has_patterns:
            changed.pop(Field.VERSION, None)
        for field, value in changed.items():
            if field is Field.RULES:
                self._set_rules(old.rules, new.rules, spell)
            else:
                self._set(field, value, old.name)
        for line in self.values.get(Field.ANSWER, ()) if Field.ANSWER in changed else ():
            if line.text and holds_remark(line.text, old):
                self._added.setdefault(line.number, []).append(f"// {line.text}")
        return "\n".join(self._result())

    def _set(self, field: Field, value: str | None, old_name: str) -> None:
        lines = self.values.get(field, [])
        title = [t for t in self.classified if t.role is LineKind.TITLE and t.text == old_name]
        if value is None:
            self._dropped.update(line.number for line in [self.heads.get(field), *lines] if line)
        elif lines:
            if field is Field.ANSWER and "->" in lines[0].text and not re.search('["<=-]', value):
                value = value.replace("→", " -> " if " -> " in lines[0].text else "->")
            self._edits.append((lines[0], value))
            self._dropped.update(line.number for line in lines[1:])
        elif field is Field.NAME and title and self._is_heading(title[0], value):
            number = title[0].number
            column = fold(self.typed[number - 1]).index(old_name) + 1
            self._edits.append((Line(LineKind.TITLE, number, old_name, column), value))
        else:
            numbers = [line.number for lines in self.values.values() for line in lines]
            first = min(head.number for head in self.heads.values())
            replaced = self.heads.get(END_OF.get(field) or PATTERN_OF.get(field))
            below = (
                first - 1
                if field is Field.NAME
                else (replaced.number if replaced else max(numbers))
            )
            line = level_text.write_line(field, value, self.japanese)
            self._added.setdefault(below, []).append(line)

    def _is_heading(self, title: Line, name: str) -> bool:
        """Whether the title is Markdown's, and would still be a title with this name."""
        (renamed,) = classify_lines(f"# {name}")[:1]
        is_markdown = self.typed[title.number - 1].startswith("#")
        return is_markdown and (renamed.role, renamed.text) == (LineKind.TITLE, name)

    def _set_rules(self, old: tuple[Rule, ...], new: tuple[Rule, ...], spell: Spell) -> None:
        lines = self.values[Field.RULES]
        spans = [notation.rule_spans(line.text) for line in lines]
        homes = [index for index, found in enumerate(spans) for _ in found]
        texts = [line.text[i:j] for line, found in zip(lines, spans, strict=True) for i, j in found]
        write = rule_speller(dict(zip(old, texts, strict=True)), spell)
        listed: list[list[str]] = [[] for _ in lines]
        home = homes[0] if homes else 0
        for number, rule in aligned(old, new):
            home = home if number is None else homes[number]
            if rule:
                listed[home].append(
                    texts[number] if number is not None and old[number] == rule else write(rule)
                )
        is_one_a_line = len(set(homes)) == len(homes) and homes[-1:] > [0]
        for line, found, items in zip(lines, spans, listed, strict=True):
            if items == [line.text[i:j] for i, j in found]:
                continue
            is_head = any(entry.head.number == line.number for entry in self.block.entries)
            if is_one_a_line and not is_head:
                bullet = self._around(line)[0]
                more, items = [bullet + item for item in items[1:]], items[:1]
                self._added.setdefault(line.number, []).extend(more)
            if items or is_head:
                comma = "、" if self.japanese else ", "
                self._edits.append((line, relisted(line.text, found or [(0, 0)], items, comma)))
            else:
                self._dropped.add(line.number)

    def _around(self, value: Line) -> tuple[str, str]:
        """What stands before a value on its line, and what after it."""
        typed = self.typed[value.number - 1]
        is_as_typed = value.is_pattern or value.field in (Field.NAME, Field.ANSWER)
        if is_as_typed and value.text and value.text in typed:
            at = typed.rindex(value.text)
            return typed[:at], typed[at + len(value.text) :]
        line = typed if len(fold(typed)) == len(typed) else fold(typed)
        return line[: value.column - 1], line[value.column - 1 + len(value.text) :]

    def _result(self) -> Iterable[str]:
        for value, text in sorted(self._edits, key=lambda edit: -edit[0].column):
            before, after = self._around(value)
            space = " " if not value.text and before.endswith(":") else ""
            self.typed[value.number - 1] = before + space + text + after
        yield from self._added.get(0, ())
        for number, line in enumerate(self.typed, start=1):
            if number not in self._dropped:
                yield line
            elif comment := re.search(r"\s(?:#|//)\s++(.+)", line):
                yield f"// {comment[1]}"
            yield from self._added.get(number, ())


def _value_lines(entry: Entry) -> list[Line]:
    if entry.head.field in (Field.RULES, Field.MUST_USE):
        return rule_lines(entry, _NOWHERE)[0]
    if entry.head.field in (Field.START, Field.GOAL):
        return [string_line(entry)[0]]
    if entry.head.field in (Field.MATCH, Field.PAR):
        return [setting_line(entry)]
    return answer_lines(entry) if entry.head.field is Field.ANSWER else [entry.head]
