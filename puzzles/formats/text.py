"""Level text, in Japanese or English, with any prose around it."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from typing import Any

from chainproof.puzzles import notation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Match, Rule
from chainproof.puzzles.tokens import split_lines
from . import ambiguities, doubts, fields, misspellings
from .extras import Extras, as_text
from .fields import END_OF, PATTERN_OF, REQUIRED, Field
from .origin import Origin
from .text_blocks import Block, Entry, extents, find_blocks
from .text_lines import Line, LineKind, classify_lines, key_and_value
from .text_values import answer_lines, rule_lines, setting_line, string_line

_JAPANESE: dict[str, str] = {
    Field.NAME: "名前",
    Field.RULES: "変換規則",
    Field.START: "元文字列",
    Field.GOAL: "目的文字列",
    Field.START_PATTERN: "元パターン",
    Field.GOAL_PATTERN: "目的パターン",
    Field.ANSWER: "答え",
    Field.MUST_USE: "必須規則",
}
_ENGLISH: dict[str, str] = {
    Field.START_PATTERN: "start pattern",
    Field.GOAL_PATTERN: "goal pattern",
}
_SAMPLES = {Field.RULES: "ab→c, c→ba", Field.START: "abab", Field.GOAL: "cba"}


def read_levels(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    lines = classify_lines(text)
    return chain.from_iterable(read_blocks(lines, find_blocks(lines), origin))


def read_blocks(
    lines: list[Line], blocks: list[Block], origin: Origin
) -> Iterator[list[Level | LevelError]]:
    """For each block its warnings, and then its level or its error."""
    heading = _match_above_all(blocks)
    has_version = any(Field.VERSION in block.fields for block in blocks)
    numbers = [line.number for line in lines]
    cuts = [0, *(bisect_left(numbers, e.start) for e in extents(lines, blocks)[1:]), len(lines)]
    for number, block in enumerate(blocks, start=1):
        given = (e.head.text for e in block.entries if e.head.field is Field.NAME)
        title = block.title if len(blocks) > 1 else ""
        name = fields.parse_name(next(given, "")) or title or origin.name(number, len(blocks))
        own = lines[cuts[number - 1] : cuts[number]]
        keys = {entry.head.key for entry in block.entries}
        misses = misspellings.in_lines(own, keys, origin.file)
        warnings = misspellings.warnings(misses, name)
        try:
            if refusal := misspellings.refusal(misses, keys):
                warnings = [each for each in warnings if each.place != refusal.place]
                raise refusal
            if heading and number > 1 and Field.MATCH not in block.fields:
                cause = Cause("shared-match", line=heading.number)
                raise LevelError(cause, origin.at(block.entries[0].head.number, 1))
            entries = _level(block, name, origin, has_version)
        except LevelError as error:
            entries = [error.spoiling(name)]
        yield [*warnings, *entries]


def _match_above_all(blocks: list[Block]) -> Line | None:
    """A `match:` line that stands apart at the top, as a setting for the whole file would."""
    for entry in blocks[0].entries if blocks else ():
        if entry.head.field in REQUIRED:
            break
        if entry.head.field is Field.MATCH and entry.is_followed_by_gap:
            return entry.head
    return None


def level_to_text(level: Level, japanese: bool = False) -> str:
    """Text that reads back as the same level, name and notes included."""
    for spell in (notation.format_string, to_json):
        values = values_of(level, japanese, spell)
        if not doubts.doubt_about(level, [(values.get(field, ""), Place()) for field in REQUIRED]):
            break
    del values[Field.VERSION]
    return "".join(write_line(field, value, japanese) + "\n" for field, value in values.items())


def write_text(level: Level, japanese: bool = False, extras: Extras | None = None) -> str:
    """The same for a file, which also says its version.

    Foreign keys and comments come below that line, where they cannot be taken for more of a value.
    """
    extras = extras or Extras()
    keyed = {key: write_line(key, as_text(value), japanese) for key, value in extras.keys.items()}
    keyed = {key: line for key, line in keyed.items() if _reads_as_foreign(key, line)}
    rest = Extras({k: v for k, v in extras.keys.items() if k not in keyed}, extras.comments)
    comments = (f"// {line}" for comment in rest.as_lines() for line in split_lines(comment))
    lines = [write_line(Field.VERSION, str(fields.version_of(level)), japanese), *keyed.values()]
    return level_to_text(level, japanese) + "".join(f"{line}\n" for line in [*lines, *comments])


def values_of(level: Level, japanese: bool, spell: notation.Spell) -> dict[Field, str]:
    def listed(rules: tuple[Rule, ...]) -> str:
        return ("、" if japanese else ", ").join(notation.format_rule(r, spell) for r in rules)

    values = {
        Field.NAME: None if level.name == "level" else fields.format_name(level.name),
        Field.RULES: listed(level.rules),
        **{
            Field(key): fields.format_pattern(text, level, "text") if key in END_OF else spell(text)
            for key, text in level.ends.items()
        },
        Field.MATCH: None if level.match is Match.ANY else level.match,
        Field.PAR: level.par,
        Field.ANSWER: fields.format_answer(level.answer) if level.answer else None,
        Field.MUST_USE: listed(level.must_use) or None,
        Field.VERSION: fields.version_of(level),
    }
    return {field: str(value) for field, value in values.items() if value is not None}


def write_line(key: str, value: str, japanese: bool) -> str:
    return (
        f"{_JAPANESE.get(key, key)}：{value}" if japanese else f"{_ENGLISH.get(key, key)}: {value}"
    )


def _reads_as_foreign(key: str, line: str) -> bool:
    pair = key_and_value(line)
    roles = [each.role for each in classify_lines(line)]
    return bool(pair and pair[0] == key) and roles in ([LineKind.OTHER], [LineKind.NOTE])


def _level(block: Block, name: str, origin: Origin, has_version: bool) -> list[Level | LevelError]:
    def value(line: Line) -> tuple[str, Place]:
        return line.text, origin.at(line.number, line.column)

    entries = _entry_of_field(block, origin)
    if Field.VERSION in entries:
        fields.check_level_version(*value(entries[Field.VERSION].head))
    listed = [rule_lines(e, origin) for e in block.entries if e.head.field is Field.RULES]
    lines = [line for found, _ in listed for line in found]
    rules: list[Rule] = []
    for line in lines:
        rules += notation.parse_rules(*value(line))
        notation.check_rule_count(len(rules), value(line)[1])
    if not rules and listed[0][1]:
        raise LevelError(Cause("no-rules"), value(lines[0])[1])
    strings = [string_line(entries[field]) for field in (Field.START, Field.GOAL)]
    ends: dict[str, Any] = {}
    for field, (line, _) in zip((Field.START, Field.GOAL), strings, strict=True):
        if line.is_pattern:
            ends[PATTERN_OF[field]] = fields.parse_pattern(line.text.strip(), value(line)[1])
        else:
            lines.append(ambiguities.without_quotation_marks(line, tuple(rules)))
            ends[field] = notation.parse_string(*value(lines[-1]))
    match, par, answer = (entries.get(field) for field in (Field.MATCH, Field.PAR, Field.ANSWER))
    intended = " ".join(line.text for line in answer_lines(answer)).strip() if answer else ""
    needed = rule_lines(entries[Field.MUST_USE], origin)[0] if Field.MUST_USE in entries else []
    level = Level(
        tuple(rules),
        **ends,
        match=fields.parse_match(*value(setting_line(match))) if match else Match.ANY,
        name=name,
        par=fields.parse_par(*value(setting_line(par))) if par else None,
        answer=fields.parse_answer(intended, ends.get(Field.START)) if answer else None,
        must_use=tuple(rule for line in needed for rule in fields.parse_must_use(*value(line))),
    )
    written = list(map(value, lines))
    doubts.check_punctuation(level, written, has_version)
    for _, leftovers in (*listed, *strings):
        ambiguities.check_leftovers(level, leftovers, origin)
    below = (line for entry in block.entries for line in entry.tail)
    bullet = ambiguities.doubtful_bullet(level, lines, below, origin)
    read = [level] if has_version and not bullet else doubts.judged(level, written, bullet)
    return [*ambiguities.check_patterns(level, [value(line)[1] for line, _ in strings]), *read]


def _entry_of_field(block: Block, origin: Origin) -> dict[Field | None, Entry]:
    """Each field's entry. None may be repeated, and no required one missing."""
    entries: dict[Field | None, Entry] = {}
    for entry in block.entries:
        head = entry.head
        first = entries.setdefault(head.field, entry)
        if first.head.is_pattern != head.is_pattern:
            cause = Cause("string-and-pattern", end=str(head.field))
            raise LevelError(cause, origin.at(head.number, 1))
        if first is not entry and not head.adds_rule and head.field is not Field.ANSWER:
            cause = Cause("second-field", field=str(head.field), line=first.head.number)
            raise LevelError(cause, origin.at(head.number, 1))
    for field in REQUIRED:
        if field not in entries:
            hints = {"sample": _SAMPLES[field], "japanese": _JAPANESE[field]}
            cause = Cause("missing-field", field=field.value, **hints)
            raise LevelError(cause, origin.at(block.entries[0].head.number, 1))
    return entries
