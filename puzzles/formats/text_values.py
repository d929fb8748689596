"""The value of a field in level text, which may go on over the lines below its key."""

import re
from dataclasses import replace

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.tokens import ANY_ARROW, QUOTED, SEPARATORS, excerpt
from .misspellings import could_be_setting, is_misspelt_field
from .origin import Origin
from .text_blocks import Entry
from .text_lines import BULLET, Line, LineKind

_QUOTED_OR_COMMENT = re.compile(rf"{QUOTED}|(?P<comment>\s(?:#|//)\s++(?!\[))")
_COMMENT_LINE = re.compile(r"\s*+(?:(?:#++|//)\s|<!--|※)")


def rule_lines(entry: Entry, origin: Origin) -> tuple[list[Line], list[Line]]:
    """The lines that list rules, without bullets and comments; and the lines left over."""
    listed: list[Line] = []
    is_open = not entry.head.text or entry.head.text[-1] in SEPARATORS
    is_adjacent = True
    for index, line in enumerate(entry.tail):
        if line.role in (LineKind.BLANK, LineKind.RULED, LineKind.TITLE) or _is_comment(line):
            is_adjacent = is_adjacent and line.role is not LineKind.BLANK
            continue
        if is_misspelt_field(line):
            return _cleaned(entry.head, listed), entry.tail[index:]
        if is_open and not listed and line.text.endswith(":") and not ANY_ARROW.search(line.text):
            continue  # A few words that lead into the list.
        if line.role is LineKind.OTHER and ANY_ARROW.search(line.text) and (is_adjacent or is_open):
            listed.append(line)
            is_adjacent = True
        elif line.role is LineKind.OTHER and is_open and (is_adjacent or _marker(line).strip()):
            cause = Cause("no-arrow", text=excerpt(line.text))
            raise LevelError(cause, origin.at(line.number, len(_marker(line)) + 1))
        else:
            return _cleaned(entry.head, listed), entry.tail[index:]
    return _cleaned(entry.head, listed), []


def string_line(entry: Entry) -> tuple[Line, list[Line]]:
    """The line that holds a start or a goal, and the lines left over."""
    if not entry.head.text:
        for index, line in enumerate(entry.tail):
            is_apart = index > 0 and entry.tail[index - 1].role is LineKind.BLANK
            if is_apart and re.fullmatch(r"[A-Z][a-z]{3,}[.!]?|以上。?", line.text.strip()):
                break  # A closing word below a goal that was left empty.
            if is_misspelt_field(line):
                break
            if line.role is LineKind.OTHER and entry.head.is_pattern:
                column = len(line.typed) - len(line.typed.lstrip()) + 1
                below = replace(
                    entry.head, number=line.number, text=line.typed.strip(), column=column
                )
                return below, entry.tail[index + 1 :]
            if line.role is LineKind.OTHER:
                return _without_comment(_after(line, len(_marker(line)))), entry.tail[index + 1 :]
            if line.role not in (LineKind.BLANK, LineKind.RULED):
                break
    return entry.head if entry.head.is_pattern else _without_comment(entry.head), entry.tail


def setting_line(entry: Entry) -> Line:
    """The line that holds a `match` or a `par`. Prose below a key without a value is none."""
    below = next((line for line in entry.tail if line.role is not LineKind.BLANK), None)
    if below and not entry.head.text:
        value = _without_comment(without_bullet(below))
        if could_be_setting(entry.head.field, value.text):
            return value
    return _without_comment(entry.head)


def answer_lines(entry: Entry) -> list[Line]:
    """A chain goes on where a line ends in an arrow or the next begins with one."""
    lines = [entry.head]
    for line in entry.tail:
        text = lines[-1].text
        if not text and line.role in (LineKind.BLANK, LineKind.RULED):
            continue
        more = line.typed.strip()
        goes_on = not text or ANY_ARROW.match(more) or text.endswith(("→", "->"))
        if line.role is not LineKind.OTHER or not goes_on:
            break
        lines.append(Line(line.role, line.number, more, field=entry.head.field))
    return lines


def without_bullet(line: Line) -> Line:
    return _after(line, len(_marker(line)))


def _is_comment(line: Line) -> bool:
    """In "# → a" the sign is a letter, and in "# a → b" it strikes the rule out."""
    opening = _COMMENT_LINE.match(line.text)
    return opening is not None and not ANY_ARROW.match(line.text[opening.end() :].lstrip())


def _marker(line: Line) -> str:
    bullet = BULLET.match(line.text)
    return bullet[0] if bullet else ""


def _after(line: Line, count: int) -> Line:
    return Line(line.role, line.number, line.text[count:], line.column + count, line.field)


def _cleaned(head: Line, listed: list[Line]) -> list[Line]:
    """In "- → a" the hyphen is a bullet only if every line has one; else it is a letter."""
    is_bulleted = all(_marker(line).strip() for line in listed)
    numbers = [re.match(r"\s*\(?([0-9]{1,5})[.):]", line.text) for line in listed]
    counted = [int(number[1]) if number else -1 for number in numbers]
    is_numbered = len(listed) > 1 and counted in (
        list(range(len(listed))),
        list(range(1, len(listed) + 1)),
    )
    lines = [head]
    for line, number in zip(listed, numbers, strict=True):
        rest = _after(line, number.end()) if number and is_numbered else without_bullet(line)
        is_letter = not is_bulleted and not is_numbered and ANY_ARROW.match(rest.text)
        lines.append(line if is_letter else rest)
    return [_without_comment(line) for line in lines]


def _without_comment(line: Line) -> Line:
    """A "#" between spaces opens a comment, unless it stands where a side of a rule could."""
    for found in _QUOTED_OR_COMMENT.finditer(line.text):
        before, after = line.text[: found.start()].rstrip(), line.text[found.end() :]
        is_side = before.endswith((">", "→", "⇒", "⟶", "⇔", "↔")) or ANY_ARROW.match(after)
        if found["comment"] and not is_side and not after.startswith(tuple(SEPARATORS)):
            return Line(line.role, line.number, before, line.column, line.field)
    return line
