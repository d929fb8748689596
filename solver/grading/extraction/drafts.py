"""The chains of a reply while it is being read: one is open, and the others are finished."""

from dataclasses import dataclass

from . import cues
from .prose import Sentence
from .runs import Lexicon

_SENTENCES_TO_LOOK_BACK = 20


@dataclass(slots=True)
class WrittenChain:
    """A chain as far as it has been read, with the indices of its first and last sentence."""

    strings: list[str]
    first: int
    last: int
    gap: int | None = None
    jump: int | None = None
    has_omission: bool = False  # After "and so on": a gap, unless the next string is a move away.
    number: int | None = None  # Of its last numbered item.
    is_story: bool = True  # No arrow or list sets any of its moves apart from prose.
    is_inline: bool = False  # Its last moves were written as one run.
    awaits_string: bool = False  # It ends in an arrow.

    def mark_gap(self) -> None:
        self.gap = self.gap or len(self.strings)


class Drafts:
    def __init__(self, lexicon: Lexicon, sentences: list[Sentence]) -> None:
        self.lexicon, self.sentences, self.index = lexicon, sentences, 0
        self.start, self.goal, self.sides = lexicon.start, lexicon.goal, lexicon.sides
        self.draft: WrittenChain | None = None
        self.finished: list[WrittenChain] = []

    @property
    def sentence(self) -> Sentence:
        return self.sentences[self.index]

    @property
    def current(self) -> str | None:
        return self.draft.strings[-1] if self.draft else None

    @property
    def has_moves(self) -> bool:
        return self.draft is not None and len(self.draft.strings) > 1

    @property
    def is_at_goal(self) -> bool:
        return self.current is not None and self.lexicon.is_goal(self.current)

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
        is_alike |= not self.has_moves
        return self.is_adjacent and is_alike and not self.draft.is_inline

    @property
    def was_retracted(self) -> bool:
        first = max(self.draft.last if self.draft else 0, self.index - _SENTENCES_TO_LOOK_BACK)
        return any(s.says(cues.RETRACTION) for s in self.sentences[first : self.index + 1])

    def is_one_move_to(self, string: str | None) -> bool:
        return self.lexicon.is_move(self.current, string)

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
            is_stopped = string.endswith(tuple(".!?,")) and string[:-1] == self.goal != ""
            string = self.goal if is_stopped and not self.is_one_move_to(string) else string
            if draft.has_omission and not self.is_one_move_to(string):
                draft.mark_gap()
            draft.strings.append(string)
            draft.has_omission = False
        draft.last, draft.awaits_string = self.index, False
        if self.sentence.number is not None:
            draft.number = self.sentence.number

    def close(self) -> None:
        if (draft := self.draft) is None:
            return
        is_cut_off = draft.awaits_string and draft.last == len(self.sentences) - 1 and self.goal
        if draft.awaits_string and not (self.goal or self.is_at_goal):
            draft.strings.append("")
        elif is_cut_off if self.is_at_goal else draft.has_omission and self.has_moves:
            draft.mark_gap()
        self.finished.append(draft)
        self.draft = None
