"""What a level's pack tells of it: a twin before it, its earlier version, slips in its file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import repeat

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, LevelWarning
from chainproof.puzzles.formats.sources import Warn, log_warning
from chainproof.puzzles.level import Kind, Level, Match
from chainproof.solver.jobs.generation.likeness import letter_colours
from .pairing import earlier_versions
from .remarks import Remark, Review, Topic

Reader = Callable[[Warn], Iterable[Level | LevelError]]


@dataclass(frozen=True, slots=True)
class Member:
    level: Level
    earlier: Level | None = None  # Its version from before some edits.
    duplicate_of: str | None = None  # The name of a level before it in the pack.
    slips: tuple[LevelWarning, ...] = ()  # Keys that look misspelt.

    def added_to(self, review: Review) -> Review:
        """The review of the level alone, with what only its pack tells."""
        remarks = list(review.remarks)
        for slip in self.slips:
            cause = Cause("doubtful-key", place=str(slip.place), detail=slip.cause)
            line = slip.place.line if slip.place else None
            remarks.append(Remark(Topic.MISSPELT_KEY, True, cause, value=line))
        if self.duplicate_of is not None:
            cause = Cause("duplicate-level", of=self.duplicate_of)
            remarks.append(Remark(Topic.DUPLICATE, True, cause))
        return replace(review, remarks=tuple(remarks), duplicate_of=self.duplicate_of)


def members(
    read: Reader, olds: Sequence[Level] = (), *, keep_slips: bool = False
) -> Iterator[Member | LevelError]:
    """Duplicates differ only in the names of letters, the order of rules, or mirroring.

    Slips that are not kept are logged.
    """
    entries = _with_warnings(read) if keep_slips else read(log_warning)
    versions: Iterator[Level | None] = repeat(None)
    if olds:
        entries = list(entries)
        versions = iter(earlier_versions(olds, [x for x in entries if isinstance(x, Level)]))
    names: dict[bytes, str] = {}
    slips: list[LevelWarning] = []
    for entry in entries:
        if isinstance(entry, LevelWarning):
            slips.append(entry)
            continue
        if isinstance(entry, LevelError):
            for slip in slips:  # It may be why the level cannot be read.
                log_warning(slip)
            yield entry
        else:
            form = normal_form(entry)
            yield Member(entry, next(versions), names.get(form), tuple(slips))
            names.setdefault(form, entry.name)
        slips.clear()


def _with_warnings(read: Reader) -> Iterable[Level | LevelError]:
    heard: list[LevelWarning] = []
    for entry in read(heard.append):
        yield from heard
        heard.clear()
        yield entry


def normal_form(level: Level) -> bytes:
    """It spells out the whole level, so it fits no other puzzle. Where two letters have one colour
    and yet different parts, a renamed copy may get another form."""
    if level.has_patterns:
        forms = [_spelled(level, 1, {})]
    else:
        forms = []
        # Leftmost matches have no mirror image.
        for way in (1, -1) if level.match is Match.ANY else (1,):
            colours = letter_colours(level, way)
            order = sorted(level.letters(), key=colours.__getitem__)
            forms.append(_spelled(level, way, {ord(x): n for n, x in enumerate(order)}))
    return blake2b(min(forms).encode()).digest()


def _spelled(level: Level, way: int, renaming: dict[int, int]) -> str:
    rules = []
    for rule in level.rules:
        sides = [side[::way].translate(renaming) for side in (rule.left, rule.right)]
        limit = rule.limit and hex(rule.limit)  # Python refuses to write a huge one in decimal.
        rules.append(ascii((rule.kind, limit, sorted(sides) if rule.kind is Kind.SWAP else sides)))
    ends = {end: text[::way].translate(renaming) for end, text in level.ends.items()}
    return ascii((level.match, ends, sorted(rules)))
