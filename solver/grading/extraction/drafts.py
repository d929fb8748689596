"""The chains of a reply while it is being read: one is open, and the others are finished."""

from dataclasses import dataclass

from chainproof.puzzles.level import Level
from chainproof.solver.grading.assignment import fitting_rules
from . import cues
from .prose import Sentence

_SENTENCES_TO_LOOK_BACK = 20


@dataclass(slots=True)
class WrittenChain:
    """A chain as far as it has been read, with the indices of its first and last sentence."""

    strings: list[str]
    first: int
    last: int
    gap: int | None = None
    jump: int | None = None
    omission: int | None = None  # Words like "and so on" came before this move.
    number: int | None = None  # Of its last numbered item.
    is_story: bool = True  # No arrow or list sets any of its moves apart from prose.
    is_inline: bool = False  # Its last moves were written as one run.
    awaits_string: bool = False  # It ends in an arrow.

    @property
    def has_moves(self) -> bool:
        return len(self.strings) > 1

    @property
    def has_omission(self) -> bool:
        return self.omission == len(self.strings)

    def mark_omission(self) -> None:
        """It becomes a gap only if the next string is no move away, or none comes."""
        self.omission = len(self.strings)

    def mark_gap(self) -> None:
        self.gap = self.gap or len(self.strings)


class Reading:
    def __init__(self, level: Level, sentences: list[Sentence]) -> None:
        self.level, self.sentences = level, sentences
        self.sides = {(rule.left, rule.right) for rule in level.rules}
        self.index = 0
        self.draft: WrittenChain | None = None
        self.finished: list[WrittenChain] = []

    @property
    def sentence(self) -> Sentence:
        return self.sentences[self.index]

    @property
    def current(self) -> str | None:
        return self.draft.strings[-1] if self.draft else None

    @property
    def is_at_goal(self) -> bool:
        return self.current == self.level.goal

    @property
    def is_adjacent(self) -> bool:
        """Whether the open chain last grew on this line or the one before."""
        return bool(self.draft and self.sentence.line - self.sentences[self.draft.last].line <= 1)

    @property
    def is_next_number(self) -> bool:
        number = self.draft.number if self.draft else None
        return number is not None and self.sentence.number == number + 1

    @property
    def goes_on(self) -> bool:
        """Whether the layout makes this sentence the next item of the open chain."""
        if self.draft is None or self.sentence.label:
            return False
        if self.sentence.number is not None and self.draft.number is not None:
            return self.is_next_number
        is_alike = (self.sentence.number is None) == (self.draft.number is None)
        is_alike |= not self.draft.has_moves
        return self.is_adjacent and is_alike and not self.draft.is_inline

    @property
    def was_retracted(self) -> bool:
        first = max(self.draft.last if self.draft else 0, self.index - _SENTENCES_TO_LOOK_BACK)
        return any(s.says(cues.RETRACTION) for s in self.sentences[first : self.index + 1])

    def is_one_move_to(self, string: str | None) -> bool:
        last = self.current
        return (
            last is not None
            and string is not None
            and bool(fitting_rules(self.level, last, string))
        )

    def open(self, strings: list[str]) -> WrittenChain:
        self.close()
        self.draft = WrittenChain(strings, self.index, self.index, number=self.sentence.number)
        return self.draft

    def append(self, draft: WrittenChain, string: str | None) -> None:
        """Add a string to the open chain; None is an ellipsis."""
        if string is None:
            draft.mark_gap()
        else:
            # Where "." or "?" is a letter, it may still end the sentence.
            is_stopped = string.endswith(tuple(".!?,")) and string[:-1] == self.level.goal != ""
            if is_stopped and not self.is_one_move_to(string):
                string = self.level.goal
            if draft.has_omission and not self.is_one_move_to(string):
                draft.mark_gap()
            draft.strings.append(string)
        draft.last, draft.awaits_string = self.index, False
        if self.sentence.number is not None:
            draft.number = self.sentence.number

    def close(self) -> None:
        if (draft := self.draft) is None:
            return
        if not self.is_at_goal:
            if draft.awaits_string and not self.level.goal:
                draft.strings.append("")
            elif draft.has_omission and draft.has_moves:
                draft.mark_gap()
        elif draft.awaits_string and draft.last == len(self.sentences) - 1 and self.level.goal:
            draft.mark_gap()  # The reply was cut off after an arrow.
        self.finished.append(draft)
        self.draft = None
