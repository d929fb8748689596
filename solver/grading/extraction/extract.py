"""Finds the final answer in a reply.

The choice among several rests on what the reply says about them and on where they begin and end,
never on which of them is right: a wrong final answer is not saved by a right draft.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ANY_ARROW
from chainproof.solver.grading.answers import NO_SOLUTION, Answer, RuleNumbers, Strings
from chainproof.solver.grading.reasoning import without_reasoning
from . import cues
from .chains import find_chains
from .claims import claim_in
from .drafts import WrittenChain
from .move_lists import find_move_lists
from .prose import Label, sentences_of
from .runs import Lexicon, Tick
from .structured import with_json_read

_LABELS_TRIED = 20


class _Weight(IntEnum):
    """How much a candidate looks like a whole answer."""

    UNRELATED = 0  # A chain with neither the start nor the goal.
    SUMMARY = 1  # Just "start → goal", which may only restate the task.
    LENGTH = 2
    FRAGMENT = 3
    ATTEMPT = 4  # From the start, but not to the goal.
    ABRIDGED = 5
    LOCAL_CLAIM = 6  # "No solution", but perhaps only from some other string.
    NUMBERS = 7
    ONE_RULE = 8  # From the start to the goal, but it may only quote a rule.
    WHOLE = 9


class _Candidate(NamedTuple):
    answer: Answer
    weight: _Weight
    first: int  # Its first and last sentence.
    last: int


def extract_answer(level: Level, reply: str, tick: Tick = lambda: None) -> Answer | None:
    """The final answer, unless it is hedged, withdrawn or cut off. `tick` may raise, to stop."""
    lexicon = Lexicon(level, tick)
    said = re.sub(r"\A```\w*\n|\n```\Z", "", without_reasoning(reply).strip())
    return _Passage(lexicon, *with_json_read(lexicon, said)).final_answer()


class _Passage:
    """A text's sentences, and the candidates in them. `marks` stand for answers in JSON."""

    def __init__(self, lexicon: Lexicon, text: str, marks: dict[str, Answer]) -> None:
        self.lexicon, self.level, self.marks = lexicon, lexicon.level, marks
        self.sentences = list(sentences_of(lexicon, text))
        self.labelled = {at for at, sentence in enumerate(self.sentences) if sentence.label}
        found = sorted(self._candidates(), key=lambda candidate: candidate.last)
        if (NO_SOLUTION, _Weight.WHOLE) in (candidate[:2] for candidate in found):
            found = [c for c in found if c.answer != RuleNumbers(())]  # "[]" only says so again.
        self.has_attempt = any(candidate.weight >= _Weight.ATTEMPT for candidate in found)
        self.candidates = [c for c in found if c.weight > _Weight.UNRELATED or not self.has_attempt]

    def final_answer(self) -> Answer | None:
        if not self.candidates or self._is_left_open():
            return None
        if self._is_withdrawn(chosen := self._announced() or self._best(self.candidates)):
            after = chosen.last if chosen.first in self.labelled else -1
            rest = [c for c in self.candidates if c.first > after and not self._is_withdrawn(c)]
            if not rest:
                return None
            chosen = self._best(rest)
        return None if self._is_hedged(chosen) else chosen.answer

    def _candidates(self) -> Iterator[_Candidate]:
        for draft in find_chains(self.lexicon, self.sentences):
            if (weight := self._weigh(draft)) is not None:
                answer = Strings(tuple(draft.strings), draft.gap, draft.jump)
                yield _Candidate(answer, weight, draft.first, draft.last)
        for first, last, moves in find_move_lists(self.lexicon, self.sentences):
            weight = _Weight.NUMBERS if isinstance(moves, RuleNumbers) else _Weight.WHOLE
            yield _Candidate(moves, weight, first, last)
        ends = {self.lexicon.start, self.lexicon.goal}
        for at, sentence in enumerate(self.sentences):
            if found := claim_in(self.lexicon, sentence.text):
                claim, clause = found
                named = {string for run in self.lexicon.runs(clause) for string in run.strings}
                is_whole = named <= ends and (named or sentence.says(cues.VERDICT))
                weight = _Weight.WHOLE if is_whole else _Weight.LOCAL_CLAIM
                yield _Candidate(claim, weight if claim == NO_SOLUTION else _Weight.LENGTH, at, at)
            for given in filter(None, map(self.marks.get, sentence.text if self.marks else "")):
                is_stray = isinstance(given, Strings) and not self.level.is_start(given.strings[0])
                yield _Candidate(given, _Weight.FRAGMENT if is_stray else _Weight.WHOLE, at, at)

    def _weigh(self, draft: WrittenChain) -> _Weight | None:
        strings, closing = draft.strings, self.sentences[draft.last]
        starts, ends = self.level.is_start(strings[0]), self.level.is_goal(strings[-1])
        if len(strings) == 1 and not draft.gap:
            return _Weight.ONE_RULE if starts and ends and not draft.is_story else None
        if draft.is_story and not (starts and (ends or draft.gap)):
            return None
        if not starts:
            return _Weight.FRAGMENT if ends else _Weight.UNRELATED
        if draft.gap:
            return _Weight.ABRIDGED
        if not ends or cues.REJECTION.search(ANY_ARROW.split(closing.text[-300:])[-1]):
            return _Weight.ATTEMPT
        if len(strings) == 2 and not self.lexicon.is_move(*strings):
            is_task = len(re.findall(r"\b\w", closing.bare[:999])) > 6 and not closing.label
            return None if draft.is_story or is_task else _Weight.SUMMARY
        return _Weight.ONE_RULE if tuple(strings) in self.lexicon.sides else _Weight.WHOLE

    def _announced(self) -> _Candidate | None:
        """What the firmest and last label announces, unless the reply then takes it back."""
        labels = [(s.label, at, s.line) for at, s in enumerate(self.sentences) if s.label]
        pool = [c for c in self.candidates if c.weight != _Weight.LENGTH or not self.has_attempt]
        for label, at, line in sorted(labels, reverse=True)[:_LABELS_TRIED]:
            if section := [candidate for candidate in pool if candidate.first >= at]:
                nearest = min(section, key=lambda candidate: (candidate.first, -candidate.weight))
                is_next = self.sentences[nearest.first].line <= line + 1
                if is_next and nearest.weight > _Weight.LENGTH and label > Label.SOLUTION:
                    return self._after_retraction(nearest, section)
                if (best := self._best(section)).weight >= _Weight.ATTEMPT or is_next:
                    return best
        return None

    def _after_retraction(self, chosen: _Candidate, section: list[_Candidate]) -> _Candidate:
        for at, sentence in enumerate(self.sentences[chosen.last :], chosen.last):
            if sentence.says(cues.RETRACTION):
                later = (c for c in section if c.last >= at and c is not chosen)
                firm = [c for c in later if c.weight >= _Weight.NUMBERS or c.first in self.labelled]
                return self._best(firm or [chosen])
        chains = [c for c in section if isinstance(c.answer, Strings) and c.weight is _Weight.WHOLE]
        return chains[0] if chains and isinstance(chosen.answer, RuleNumbers) else chosen

    def _best(self, pool: list[_Candidate]) -> _Candidate:
        """The last of the weightiest, passing over one that is offered as an aside."""
        return max(pool, key=lambda c: (c.weight, c is pool[0] or not self._is_aside(c), c.last))

    def _is_aside(self, candidate: _Candidate) -> bool:
        """Words like "another way" offer one, unless the way before it has just been given up."""
        near = self.sentences[max(0, candidate.first - 3) : candidate.first + 1]
        leads = [lead for lead in near[-2:-1] if lead.text.endswith(":")]
        is_offered = any(sentence.says(cues.ASIDE) for sentence in (*leads, near[-1]))
        return is_offered and not any(sentence.says(cues.RETRACTION) for sentence in near)

    def _is_left_open(self) -> bool:
        """Whether a label after every candidate gives up or is cut off, and sums no draft up."""
        for before, said in reversed(list(pairwise(self.sentences[self.candidates[-1].last :]))):
            if said.label > Label.SOLUTION and said.says(cues.SURRENDER):
                return True
            if said.label:
                text, begins_line = said.text.strip(' "'), before.line < said.line
                is_firm = said.label >= (Label.ANSWER if begins_line else Label.FINAL)
                is_sum = self.sentences[-1].says(cues.SUMMARY) or self.lexicon.goal == text != ""
                return not is_sum and (is_firm or self.lexicon.start.startswith(text))
        return False

    def _is_withdrawn(self, candidate: _Candidate) -> bool:
        """A claim is also only a guess if the reply breaks off while it is still at work."""
        after, last = self.sentences[candidate.last + 1 : candidate.last + 3], self.sentences[-1]
        if candidate.answer == NO_SOLUTION and after and last.says(cues.STILL_AT_WORK):
            return not last.says(cues.SUMMARY)
        is_pause = after and len(after[0].text) < 9  # Such as "Wait."
        return any(sentence.says(cues.WITHDRAWAL) for sentence in after[: 2 if is_pause else 1])

    def _is_hedged(self, chosen: _Candidate) -> bool:
        """Whether words like "or" set it against another answer. Rule numbers may restate it."""
        first, end, texts = chosen.first, chosen.last + 1, [s.text for s in self.sentences]

        def is_joined(at: int, cue: re.Pattern[str]) -> object:
            return cue.match(texts[at].lstrip("( ")) or cues.LAST_OR.search(texts[at - 1][-20:])

        *chain, rest = ANY_ARROW.split(texts[chosen.last])
        is_denied = chain and (found := claim_in(self.lexicon, rest)) and found[0] == NO_SOLUTION
        if is_denied and isinstance(chosen.answer, Strings) and chosen.weight > _Weight.NUMBERS:
            return True
        while first > max(0, chosen.first - 3) and is_joined(first, cues.OR):
            first -= 1
        while end < min(len(texts), chosen.last + 4) and is_joined(end, cues.DOUBT):
            texts[end], end = cues.DOUBT.sub(" or ", texts[end]), end + 1
        pieces = cues.BETWEEN_ANSWERS.split("\n".join(texts[first:end]), maxsplit=9)
        passages = (_Passage(self.lexicon, piece, self.marks) for piece in pieces if pieces[1:])
        offered = {candidate.answer for passage in passages for candidate in passage._offer()}
        others = {answer for answer in offered if not isinstance(answer, RuleNumbers)}
        return len(offered) > 1 and (NO_SOLUTION in others or (len(offered), len(others)) != (2, 1))

    def _offer(self) -> list[_Candidate]:
        """The weightiest candidate, if any. An unfinished chain is one only if it stands alone."""
        is_prose = any(sentence.says(cues.PROSE) for sentence in self.sentences)
        least = _Weight.LOCAL_CLAIM if is_prose else _Weight.ATTEMPT
        weightiest = sorted(self.candidates, key=lambda candidate: candidate.weight)[-1:]
        return [candidate for candidate in weightiest if candidate.weight >= least]
