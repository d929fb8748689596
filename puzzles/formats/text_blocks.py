"""Where one level of a text ends and the next begins."""

from dataclasses import dataclass, field
from itertools import takewhile

from chainproof.puzzles.tokens import ANY_ARROW
from .fields import REQUIRED, Field
from .text_lines import Line, LineKind

_HEADINGS = (LineKind.TITLE, LineKind.PROBLEM, LineKind.EXAMPLE)
_BREAKS = (LineKind.BLANK, LineKind.RULED)
_GAPS = (*_BREAKS, *_HEADINGS)


@dataclass(slots=True)
class Entry:
    """A field's line, and the lines after it up to the next field."""

    head: Line
    tail: list[Line] = field(default_factory=list)

    @property
    def is_followed_by_gap(self) -> bool:
        return any(line.role in _GAPS for line in self.tail)


@dataclass(slots=True)
class Block:
    """The fields of one level."""

    title: str
    role: LineKind | None  # PROBLEM or EXAMPLE, if it is marked as one.
    entries: list[Entry] = field(default_factory=list)
    fields: set[Field | None] = field(default_factory=set)
    opening: Field | None = None  # The required field that comes first.

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.fields.add(entry.head.field)
        if self.opening is None and entry.head.field in REQUIRED:
            self.opening = entry.head.field

    @property
    def required_count(self) -> int:
        return len(self.fields.intersection(REQUIRED))


def find_blocks(lines: list[Line]) -> list[Block]:
    """The levels to solve: where some are marked as problems, the examples are left out."""
    preamble, entries = _entries(lines)
    blocks: list[Block] = []
    title = ""
    for index, entry in enumerate(entries):
        before = entries[index - 1].tail if index else preamble
        if not blocks or _starts_level(blocks[-1], entries, index):
            block, title = _open_block(before, title)
            blocks.append(block)
        blocks[-1].add(entry)
    blocks = _rejoined([block for block in blocks if not _is_prose(block)])
    if any(block.role is LineKind.PROBLEM for block in blocks):
        return [block for block in blocks if block.role is not LineKind.EXAMPLE]
    return blocks


def extents(lines: list[Line], blocks: list[Block]) -> list[range]:
    """The numbers of the lines that go with each block: from its heading to the next section."""
    numbered = {line.number: line for line in lines}
    firsts: list[int] = []
    floor = 1
    for index, block in enumerate(blocks):
        # Above a first level that has a name, a lone heading is the title of the whole file.
        is_headed = Field.NAME not in block.fields or blocks[index or -1].title != ""
        firsts.append(_first_line(block, numbered, floor, is_headed))
        floor = block.entries[-1].head.number + 1
    ends = [*firsts[1:], lines[-1].number + 1]
    return [
        range(first, _last_line(block, numbered, end) + 1)
        for block, first, end in zip(blocks, firsts, ends, strict=False)
    ]


def _first_line(block: Block, lines: dict[int, Line], floor: int, is_headed: bool) -> int:
    first = block.entries[0].head.number
    above = [lines[n] for n in range(first - 1, floor - 1, -1) if n in lines]
    paragraph = list(takewhile(lambda line: line.role not in _BREAKS, above))
    if len(paragraph) == len(above) and floor > 1:  # No gap parts it from the level before.
        paragraph = [line for line in paragraph if line.role in _HEADINGS][:1]
    marks = [line for line in above if line.role is LineKind.PROBLEM and block.role][:1]
    titles = [line for line in above if line.role is LineKind.TITLE and line.text == block.title]
    return min([first, *(line.number for line in paragraph + marks + titles[:is_headed])])


def _last_line(block: Block, lines: dict[int, Line], end: int) -> int:
    last = block.entries[-1].head.number
    has_value = bool(block.entries[-1].head.text)
    for line in (lines[n] for n in range(last + 1, end) if n in lines):
        is_section = line.role in _HEADINGS or line.text.startswith(("//", "<!--"))
        if has_value and (line.role is LineKind.RULED or (is_section and line.number > last + 1)):
            break
        if line.role not in _BREAKS:
            last, has_value = line.number, True
    return last


def _entries(lines: list[Line]) -> tuple[list[Line], list[Entry]]:
    preamble: list[Line] = []
    entries: list[Entry] = []
    for line in lines:
        if line.role is LineKind.FIELD:
            entries.append(Entry(line))
        else:
            (entries[-1].tail if entries else preamble).append(line)
    return preamble, entries


def _open_block(before: list[Line], title: str) -> tuple[Block, str]:
    """A block under the headings `before` it, and the title that is still unused."""
    marker = None
    for line in before:
        if line.role is LineKind.TITLE:
            title, marker = line.text, None
        elif line.role in _HEADINGS:
            marker = line
    if marker and marker.role is LineKind.EXAMPLE:
        return Block(marker.text, LineKind.EXAMPLE), title
    return (Block(marker.text or title, marker.role) if marker else Block(title, None)), ""


def _starts_level(block: Block, entries: list[Entry], index: int) -> bool:
    head, previous = entries[index].head, entries[index - 1]
    roles = {line.role for line in previous.tail}
    is_complete = block.required_count == len(REQUIRED)
    if not block.required_count:
        return False
    if roles & {LineKind.PROBLEM, LineKind.EXAMPLE}:
        return head.field in REQUIRED or bool(_required_ahead(entries, index))
    if LineKind.TITLE in roles and (head.field in block.fields or is_complete):
        return head.field in REQUIRED or bool(_required_ahead(entries, index))
    if head.adds_rule and previous.head.field is Field.RULES:
        return False
    # A paragraph with all three fields is a level; after a whole level, two are enough.
    if previous.is_followed_by_gap and len(_required_ahead(entries, index)) + is_complete >= 3:
        return True
    if head.field is Field.NAME and is_complete:
        opens_with_name = block.entries[0].head.field is Field.NAME
        return opens_with_name or (previous.is_followed_by_gap and index + 1 < len(entries))
    return head.field is block.opening and block.required_count > 1


def _required_ahead(entries: list[Entry], index: int) -> set[Field | None]:
    """The required fields in the paragraph that starts at `index`, up to the first repeat."""
    found: set[Field | None] = set()
    for entry in entries[index : index + len(Field)]:
        if entry.head.field in found:
            break
        found.add(entry.head.field)
        if entry.is_followed_by_gap:
            break
    return found.intersection(REQUIRED)


def _is_prose(block: Block) -> bool:
    """A heading such as "## Rules" above an explanation, or notes with no level."""
    heads = [entry.head for entry in block.entries if entry.head.field in REQUIRED]
    if block.required_count <= 1 and not any(head.text for head in heads):
        return True
    return block.required_count < len(REQUIRED) and all(map(_is_sentence, heads))


def _is_sentence(head: Line) -> bool:
    is_wordy = len(head.text.split()) > 3 or head.text.endswith(("す。", "る。"))
    return is_wordy and not ANY_ARROW.search(head.text)


def _rejoined(blocks: list[Block]) -> list[Block]:
    """A lone field with no title is no level: it repeats a field of the level before it."""
    joined: list[Block] = []
    for block in blocks:
        if joined and block.required_count == 1 and not block.title and block.role is None:
            for entry in block.entries:
                joined[-1].add(entry)
        else:
            joined.append(block)
    return joined
