"""Puts the strings of a reply together into chains, by their layout and by the level's moves.

A run joins the open chain where it goes on from its last string. A lone string joins it where it
is one move on, or where the layout makes it the next item, right or wrong.
"""

import re
from dataclasses import dataclass, replace

from chainproof.puzzles.formats.fields import Field
from .lexicon import ELLIPSIS, NOTE, Lexicon, Run, has_words
from .prose import Sentence

_LONGEST_BRANCHED = 200  # A step back copies the chain so far.
_LIST_GAP = re.compile(rf"[\s,;、/|>\"'\[\]\-–—↓{NOTE}]*+(?:and )?({ELLIPSIS})?[\s,、]*+")
_OMISSION = re.compile(rf"[\s,(]*+{ELLIPSIS}")
_THEN = re.compile(r"(?>[\W\d①-⑳]|and|then|finally|次に|最後に)*+")
_NAMES_A_RULE = re.compile(r"(?i)⇔|rule|transition|規則|^\W*+[a-z]*+ ?#?\d++\W")


@dataclass(slots=True)
class WrittenChain:
    """A chain as far as it has been read, with the indices of its first and last sentence."""

    strings: list[str]
    first: int
    last: int
    gap: int | None = None
    jump: int | None = None
    number: int | None = None  # Of its last numbered item.
    latest: Run | None = None  # What it last grew by.
    has_omission: bool = False  # Dots follow it: a gap, unless the next string is a move away.
    is_laid_out: bool = False  # An arrow or a list sets some move apart from the prose.
    may_be_rules: bool = True  # Each of its moves reads just as a rule does.

    @property
    def is_inline(self) -> bool:
        return self.latest is not None and len(self.latest.strings) > 2 and not self.awaits_string

    @property
    def awaits_string(self) -> bool:
        return self.latest is not None and self.latest.trails and not has_words(self.latest.after)


def find_chains(lexicon: Lexicon, sentences: list[Sentence]) -> list[WrittenChain]:
    reader, lists_rules = _Reader(lexicon, sentences), False
    for reader.index, sentence in enumerate(sentences):
        runs = lexicon.runs(sentence.bare)
        if sentence.label and len(reader.chain.strings) > 1:
            reader.open()
        is_heading = sentence.field is Field.RULES
        has_rules = bool(runs) or "⇔" in sentence.text
        may_list = is_heading or (lists_rules and has_rules and not sentence.label)
        if may_list and all(map(lexicon.is_rule, runs)):  # It restates the level.
            lists_rules = not (is_heading and has_rules)
            continue
        lists_rules = False
        reader.read(sentence, runs if sentence.is_row else _with_list_joined(lexicon, runs))
    reader.open()
    return reader.finished


def _with_list_joined(lexicon: Lexicon, runs: list[Run]) -> list[Run]:
    """A list like "abcab, abab, aab" is one run, if it begins or ends as a chain must."""
    if len(runs) < 2 or any(run.has_arrow for run in runs):
        return runs
    strings = runs[0].strings[:1]
    for run in runs[1:]:
        if not (gap := _LIST_GAP.fullmatch(run.before)):
            return runs
        strings += [None, *run.strings] if gap[1] else run.strings
    starts, ends = lexicon.is_start(runs[0].first), lexicon.is_goal(runs[-1].first)
    is_alone = not has_words(runs[0].before + runs[-1].after)
    if (starts or ends) if len(runs) > 2 else (starts and is_alone):
        return [Run(strings, before=runs[0].before, after=runs[-1].after)]
    return runs


class _Reader:
    def __init__(self, lexicon: Lexicon, sentences: list[Sentence]) -> None:
        self.lexicon, self.sentences, self.index = lexicon, sentences, 0
        self.chain, self.finished = WrittenChain([], 0, 0), list[WrittenChain]()
        self.named_the_start = False  # Since the last move, so that the next may begin anew.

    @property
    def current(self) -> str | None:
        return self.chain.strings[-1] if self.chain.strings else None

    @property
    def is_finished(self) -> bool:
        return len(self.chain.strings) > 1 and self.lexicon.is_goal(self.chain.strings[-1])

    @property
    def is_next_number(self) -> bool:
        number = self.chain.number
        return number is not None and self.sentences[self.index].number == number + 1

    @property
    def is_next_item(self) -> bool:
        """Whether the layout makes this sentence the next item of the open chain."""
        here, last = self.sentences[self.index], self.sentences[self.chain.last]
        if here.number is not None and last.number is not None and here.line > last.line:
            return self.is_next_number
        is_alike = here.number == last.number or here.field is Field.GOAL
        return here.line <= last.line + 1 and is_alike

    def is_one_move_to(self, string: str) -> bool:
        return self.current is not None and self.lexicon.is_move(self.current, string)

    def open(self, *strings: str) -> None:
        """Close the open chain, and begin another."""
        old = self.chain
        is_cut_off = old.awaits_string and old.last == len(self.sentences) - 1
        if old.awaits_string and not (self.lexicon.goal or self.is_finished):
            old.strings.append("")
        elif is_cut_off and self.lexicon.goal if self.is_finished else old.has_omission:
            old.gap = old.gap or len(old.strings)
        self.finished += [old] if old.strings else []
        number = self.sentences[self.index].number if strings else None
        self.chain = WrittenChain(list(strings), self.index, self.index, number=number)

    def grow(self, run: Run, strings: list[str | None], is_laid_out: bool = True) -> None:
        chain, sentence = self.chain, self.sentences[self.index]
        if len(chain.strings) == 1 and (run.has_arrow > run.leads or chain.last < self.index - 1):
            chain.first = self.index
        if strings and strings[0] and chain.has_omission and not self.is_one_move_to(strings[0]):
            strings = [None, *strings]
        if None in strings:
            chain.gap = chain.gap or len(chain.strings) + strings.index(None)
        chain.strings += [string for string in strings if string is not None]
        chain.last, chain.latest, self.named_the_start = self.index, run, False
        chain.number = chain.number if sentence.number is None else sentence.number
        chain.has_omission = bool(_OMISSION.match(run.after))
        chain.is_laid_out |= is_laid_out
        chain.may_be_rules &= self.lexicon.is_rule(run)

    def read(self, sentence: Sentence, runs: list[Run]) -> None:
        moves = [run for run in runs if run.has_arrow and not self.lexicon.is_rule(run)]
        # A pair that links to nothing may quote a part of a string, so it is the last resort.
        took = False
        for run in runs:
            if run.has_arrow and not self.lexicon.is_rule(run):
                took |= self._take_run(run)
            elif took and run.has_arrow and _THEN.fullmatch(run.before) and not self.is_finished:
                self._take_rule(run, [])
        if took or self._take_singles(sentence, runs):
            return
        if moves:
            self._begin_elsewhere(moves[-1])
        elif len(runs) == 1 and runs[0].has_arrow and self.is_next_number:
            if self.lexicon.is_goal(runs[0].strings[-1] or "") and not has_words(runs[0].before):
                self._begin_elsewhere(runs[0])
        elif not runs and _OMISSION.match(sentence.bare) and len(self.chain.strings) > 1:
            self.chain.has_omission = True

    def _take_run(self, run: Run) -> bool:
        chain, start, (first, *rest) = self.chain, self.lexicon.start, run.strings
        is_new = first not in (self.current, start) or self.is_one_move_to(run.first)
        if run.leads or first is None or (chain.awaits_string and is_new):
            is_remark = self.is_finished and (has_words(run.before) or not self.is_next_item)
            if first == start and rest and (is_remark or not self.is_one_move_to(start)):
                self.open(start)
                self.grow(run, rest)
            elif not is_remark:
                self._imply_the_start(run.first, is_step=bool(first) and (not start or not rest))
                self.grow(run, run.strings)
        elif self._quotes_its_rule(run):
            self.grow(replace(run, strings=rest[1:]), rest[1:])  # As in "bc→b ⇒ abab".
        elif first == self.current and (self.is_next_item or not self._is_an_end(first)):
            self.grow(run, rest)
        elif len(rest) > 1 or self.lexicon.is_start(first):
            self._begin_elsewhere(run)
        else:
            return False
        return True

    def _quotes_its_rule(self, run: Run) -> bool:
        if len(run.strings) != 3 or tuple(run.strings[:2]) not in self.lexicon.sides:
            return False
        first, middle, last = run.strings
        is_chain = first == self.current and self.lexicon.is_move(middle, last or "")
        return self._may_be(last) and not is_chain

    def _is_an_end(self, string: str) -> bool:
        return len(self.chain.strings) > 1 and (string == self.lexicon.start or self.is_finished)

    def _may_be(self, string: str | None) -> bool:
        return string is not None and not self.is_finished and self.is_one_move_to(string)

    def _begin_elsewhere(self, run: Run) -> None:
        """For a run that does not go on from the last string: a gap, a slip, or a step back."""
        old, first, rest = self.chain, run.first, run.strings[1:]
        is_under_way = len(old.strings) > 1 and not self.is_finished
        earlier = old.strings[:_LONGEST_BRANCHED] if is_under_way else []
        if is_under_way and old.has_omission and first not in earlier:
            rest = run.strings
        elif is_under_way and self.is_next_number and len(rest) == 1:
            old.jump = old.jump or len(old.strings)
        elif first in earlier[1:] and first != self.lexicon.start:
            self.open(*(kept := earlier[: earlier.index(first) + 1]))
            self.chain.first = old.first
            faults = (at if at and at < len(kept) else None for at in (old.gap, old.jump))
            self.chain.gap, self.chain.jump = faults
        else:
            self.open(first)
        self.grow(run, rest)

    def _imply_the_start(self, string: str, is_step: bool) -> None:
        """A first step need not name the start, and one that follows its name begins anew."""
        start, is_first = self.lexicon.start, self.sentences[self.index].number == 1
        is_anew = self.named_the_start or (is_first and not self.is_next_number)
        if (is_anew or (is_step and self.current is None)) and self.lexicon.is_move(start, string):
            self.open(start)

    def _take_singles(self, sentence: Sentence, runs: list[Run]) -> bool:
        """Lone strings, and quoted rules that rewrite the whole string and so are moves too."""
        singles = [run for run in runs if not run.has_arrow]
        if sentence.field is Field.GOAL and not (self.is_next_item and self.chain.is_laid_out):
            return False  # It restates the level.
        if singles and singles[0] is runs[0] and self._is_listed(sentence, singles):
            self._take_listed(singles[0])
            return True
        is_step = sentence.number is not None or sentence.is_row or len(singles) < len(runs)
        is_step = is_step or bool(singles and _NAMES_A_RULE.search(sentence.bare))
        before, is_named = self.chain.latest, is_step
        for at, run in enumerate(runs):
            string = run.first
            if run.has_arrow:
                self._take_rule(run, runs[at + 1 : at + 4])
                continue
            if not self._is_a_part(string, runs[at + 1 : at + 4]):
                self._imply_the_start(string, is_step)
                # Any prose may name the goal, so it ends a chain only in what tells of a move.
                is_told = is_named or self._is_alike(run) or not self.lexicon.is_goal(string)
                is_told |= sentence.field is Field.GOAL
                is_open = self.is_next_number or not (self.chain.is_inline or self.is_finished)
                if is_told and is_open and string != self.current and self.is_one_move_to(string):
                    self.grow(run, [string], sentence.number is not None or sentence.is_row)
            is_named |= string == self.current
            if string == self.lexicon.start and self.chain.latest is None:
                self.open(string)
                is_named = True
            elif string == self.lexicon.start != self.current:
                self.named_the_start = True
        if self.chain.latest is before and singles and self._is_slip(singles[-1], is_step):
            self.grow(singles[-1], singles[-1].strings, sentence.number is not None)
        return self.chain.latest is not before

    def _take_rule(self, run: Run, later: list[Run]) -> None:
        left, right = (side or "" for side in [*[""] * run.leads, *run.strings, ""][:2])
        chain, move = self.chain, replace(run, trails=False)
        is_alone = not has_words(run.before + run.after)
        is_closed = (chain.is_inline or self.is_finished) and not (is_alone and self.is_next_item)
        leads_on = run.leads and not has_words(run.before) and all(r.has_arrow for r in later)
        if chain.awaits_string and self._may_be(left):
            self.grow(run, [left, right])
        elif not is_closed and (left == self.current or (leads_on and self._may_be(right))):
            self.grow(move, [right])
        elif self.lexicon.is_start(left) and (
            chain.latest is None or (is_closed and chain.last < self.index)
        ):
            self.open(left)
            self.grow(move, [right])

    def _is_a_part(self, string: str, later: list[Run]) -> bool:
        """Whether it is the side of a rule, as in "replace ab with b to get abb"."""
        results = (run.first for run in later if not run.has_arrow)
        is_side = any(string in sides for sides in self.lexicon.sides)
        return is_side and any(map(self.is_one_move_to, results))

    def _is_alike(self, run: Run) -> bool:
        """Whether the words that led to the last string lead to this one too."""
        latest = self.chain.latest
        leads = (re.sub(r"\d", "", each.before) for each in (run, latest or run))
        return latest is not None and not latest.has_arrow and next(leads) == next(leads)

    def _is_slip(self, run: Run, is_step: bool) -> bool:
        """Whether a string that no move gives stands where a step's result does."""
        current, sentence = self.current, self.sentences[self.index]
        if current is None or self.is_finished or self.chain.is_inline or run.first == current:
            return False
        is_part = run.first in current or any(run.first in sides for sides in self.lexicon.sides)
        is_apart = run.before.rstrip(' "').endswith((":", "|", "="))
        is_last = sentence.is_row or not has_words(run.after)
        is_due = self.is_next_number or (is_step and is_apart) or self._is_alike(run)
        return is_last and is_due and (is_apart or not is_part) and not self.named_the_start

    def _is_listed(self, sentence: Sentence, singles: list[Run]) -> bool:
        """Whether the first string has its line to itself, but for a note that stands apart."""
        run = singles[0]
        if sentence.is_row or has_words(run.before) or re.match(r"\s?[A-Za-zぁ-ん]", run.after):
            return False
        return len(singles) == 1 or (has_words(run.after) and self.is_one_move_to(run.first))

    def _take_listed(self, run: Run) -> None:
        chain, string, start = self.chain, run.first, self.lexicon.start
        is_next = self.is_next_item and self.is_one_move_to(string)
        # A reversal may leave a string as it was, but then both lines are items of the list.
        if string == self.current and not (is_next and self._is_alike(run)):
            if self.is_finished and chain.latest and not chain.latest.has_arrow:
                self.open(string)
            return
        is_start = self.lexicon.is_start(string) and (chain.may_be_rules or string == start)
        is_over = chain.is_inline or (self.is_finished and not self.is_next_item)
        if is_over or (is_start and (self.is_finished or not is_next)):
            self.open()
        self.grow(run, [string])
