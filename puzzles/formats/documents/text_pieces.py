"""Level text as a document: an edit rewrites one value, or one rule, and no other line."""

import re
from collections.abc import Iterable

from chainproof.puzzles import notation
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats import text as level_text
from chainproof.puzzles.formats.extras import Extras, comments_in, from_text
from chainproof.puzzles.formats.fields import END_OF, PATTERN_OF, Field, format_name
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
from .pieces import Layout, Piece, aligned, changes, line_spans, relisted, rule_speller

_NOWHERE = Origin("", "")


class TextLayout(Layout):
    joint = ("", "\n\n")

    def __init__(self, text: str, origin: Origin) -> None:
        lines = classify_lines(text)
        blocks = find_blocks(lines)
        entries = level_text.read_blocks(lines, blocks, origin)
        spans = line_spans(text, zip(extents(lines, blocks), entries, strict=True))
        if len(spans) == 1:  # All that the file says is about this level.
            spans = [spans[0]._replace(start=0, end=len(text.rstrip("\n")))]
        super().__init__(text, spans)
        self.format = "japanese" if _is_japanese(text, blocks) else "text"

    def typed(self, piece: Piece) -> str:
        return piece.body + "\n"

    def with_text(self, piece: Piece | None, text: str, name: str, is_read: bool) -> str | None:
        blocks = find_blocks(classify_lines(text))
        if is_read and not blocks:
            return None  # A level in another format.
        # Without a heading, a lone field would be taken for part of the level before it.
        is_lone = any(block.required_count == 1 and not block.title for block in blocks[:1])
        return f"## {name}\n" * (is_lone and len(self.pieces) > 1) + text.rstrip("\n")

    def with_level(self, piece: Piece | None, level: Level, more: Extras, spell: Spell) -> str:
        japanese = self.format == "japanese"
        if piece and isinstance(piece.entry, Level) and not more:
            return _Lines(piece.body).revised(piece.entry, level, spell)
        extras = self.extras(piece) | more if piece else more
        return level_text.write_text(level, japanese, extras).rstrip("\n")

    def extras(self, piece: Piece) -> Extras:
        if isinstance(piece.entry, LevelError):
            return Extras()  # They stay in its text.
        return _Lines(piece.body).extras(piece.entry)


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

    def extras(self, level: Level) -> Extras:
        extras = Extras()
        used = {line.number: line for line in self.heads.values()}
        used |= {line.number: line for lines in self.values.values() for line in lines}
        for line in self.values.get(Field.ANSWER, ()):
            if not level.answer or re.search(r"（|\s\(", line.text):
                del used[line.number]  # It is, or holds, a remark.
        roles = {line.number: line for line in self.classified}
        for number, typed in enumerate(self.typed, start=1):
            role = roles[number].role
            if number in used:
                rest = self._around(used[number])[1]
                extras.comments += re.findall(r"\s(?:#|//)\s++(.+)", rest)
            elif role is LineKind.PROBLEM or typed.strip("#*` ") == level.name:
                continue
            elif role in (LineKind.OTHER, LineKind.NOTE) and (pair := key_and_value(typed)):
                extras.note(pair[0], from_text(pair[1]))
            elif role is not LineKind.RULED:
                extras |= comments_in(typed)
        return extras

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
    if entry.head.field is Field.RULES:
        return rule_lines(entry, _NOWHERE)[0]
    if entry.head.field in (Field.START, Field.GOAL):
        return [string_line(entry)[0]]
    if entry.head.field in (Field.MATCH, Field.PAR):
        return [setting_line(entry)]
    return answer_lines(entry) if entry.head.field is Field.ANSWER else [entry.head]
