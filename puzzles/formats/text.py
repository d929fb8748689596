"""Level text, in Japanese or English, with any prose around it."""

from collections.abc import Iterator

from chainproof.puzzles import notation
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Level, Match, Rule
from . import ambiguities, fields
from .fields import REQUIRED, Field
from .origin import Origin, level_or_error
from .text_blocks import Block, Entry, find_blocks
from .text_lines import Line, classify_lines
from .text_values import answer_text, rule_lines, string_line

_JAPANESE = {
    Field.NAME: "名前",
    Field.RULES: "変換規則",
    Field.START: "元文字列",
    Field.GOAL: "目的文字列",
    Field.ANSWER: "答え",
}
_SAMPLES = {Field.RULES: "ab→c, c→ba", Field.START: "abab", Field.GOAL: "cba"}


def read_levels(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    blocks = find_blocks(classify_lines(text))
    heading = _match_above_all(blocks)
    for number, block in enumerate(blocks, start=1):
        given = (e.head.text for e in block.entries if e.head.field is Field.NAME)
        title = block.title if len(blocks) > 1 else ""
        name = fields.parse_name(next(given, "")) or title or origin.name(number, len(blocks))
        if heading and number > 1 and Field.MATCH not in block.fields:
            cause = Cause("shared-match", line=heading.number)
            yield LevelError(cause, origin.at(block.entries[0].head.number, 1), name)
        else:
            yield level_or_error(name, _level, block, name, origin)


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
    for write in (notation.format_string, to_json):
        rules = ("、" if japanese else ", ").join(
            notation.format_rule(rule, write) for rule in level.rules
        )
        start, goal = write(level.start), write(level.goal)
        if not ambiguities.doubtful_sign(level, [rules, start, goal]):
            break
    values = {
        Field.NAME: None if level.name == "level" else fields.format_name(level.name),
        Field.RULES: rules,
        Field.START: start,
        Field.GOAL: goal,
        Field.MATCH: None if level.match is Match.ANY else level.match,
        Field.PAR: level.par,
        Field.ANSWER: fields.format_answer(level.answer) if level.answer else None,
    }
    return "".join(
        f"{_JAPANESE.get(field, field)}：{value}\n" if japanese else f"{field}: {value}\n"
        for field, value in values.items()
        if value is not None
    )


def write_text(level: Level, japanese: bool = False) -> str:
    """The same for a file, which also says its version."""
    version = f"{Field.VERSION}{'：' if japanese else ': '}{fields.FORMAT_VERSION}\n"
    return level_to_text(level, japanese) + version


def _level(block: Block, name: str, origin: Origin) -> Level:
    def value(line: Line) -> tuple[str, Place]:
        return line.text, origin.at(line.number, line.column)

    entries = _entry_of_field(block, origin)
    if Field.VERSION in entries:
        fields.check_version(*value(entries[Field.VERSION].head))
    listed = [rule_lines(e, origin) for e in block.entries if e.head.field is Field.RULES]
    lines = [line for found, _ in listed for line in found]
    rules: list[Rule] = []
    for line in lines:
        rules += notation.parse_rules(*value(line))
        notation.check_rule_count(len(rules), value(line)[1])
    if not rules and listed[0][1]:
        raise LevelError(Cause("no-rules"), value(lines[0])[1])
    strings = [string_line(entries[field]) for field in (Field.START, Field.GOAL)]
    ends = [ambiguities.without_quotation_marks(line, tuple(rules)) for line, _ in strings]
    start, goal = (notation.parse_string(*value(line)) for line in ends)
    match, par, answer = (entries.get(field) for field in (Field.MATCH, Field.PAR, Field.ANSWER))
    level = Level(
        tuple(rules),
        start,
        goal,
        fields.parse_match(*value(match.head)) if match else Match.ANY,
        name,
        fields.parse_par(*value(par.head)) if par else None,
        fields.parse_answer(answer_text(answer), start) if answer else None,
    )
    ambiguities.check_punctuation(level, lines + ends, origin)
    for _, leftovers in (*listed, *strings):
        ambiguities.check_leftovers(level, leftovers, origin)
    return level


def _entry_of_field(block: Block, origin: Origin) -> dict[Field | None, Entry]:
    """Each field's entry. None may be repeated, and no required one missing."""
    entries: dict[Field | None, Entry] = {}
    for entry in block.entries:
        head = entry.head
        first = entries.setdefault(head.field, entry)
        if first is not entry and not head.adds_rule and head.field is not Field.ANSWER:
            cause = Cause("second-field", field=str(head.field), line=first.head.number)
            raise LevelError(cause, origin.at(head.number, 1))
    for field in REQUIRED:
        if field not in entries:
            hints = {"sample": _SAMPLES[field], "japanese": _JAPANESE[field]}
            cause = Cause("missing-field", field=field.value, **hints)
            raise LevelError(cause, origin.at(block.entries[0].head.number, 1))
    return entries
