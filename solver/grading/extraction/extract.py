"""Finds the final answer in a reply.

The choice among several rests on what the reply says about them and on where they begin and end,
never on which of them is right: a wrong final answer is not saved by a right draft.
"""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ANY_ARROW
from chainproof.solver.grading.answers import NO_SOLUTION, Answer, Claim, RuleNumbers, Strings
from chainproof.solver.grading.assignment import fitting_rules
from chainproof.solver.grading.reasoning import without_reasoning
from . import cues
from .chains import find_chains
from .claims import claim_in
from .drafts import WrittenChain
from .move_lists import find_move_lists
from .prose import Label, Sentence, sentences_of
from .runs import RunFinder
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
    first: int
    last: int


def extract_answer(
    level: Level, reply: str, tick: Callable[[], None] = lambda: None
) -> Answer | None:
    """The final answer, unless it is hedged, withdrawn or cut off. `tick` may raise, to stop."""
    said = re.sub(r"\A```\w*\n|\n```\Z", "", without_reasoning(reply).strip())
    text, marks = with_json_read(level, said)
    finder = RunFinder(level, tick)

    def read(text: str) -> tuple[list[Sentence], list[_Candidate]]:
        sentences = [sentence for sentence in sentences_of(text, level) if not tick()]
        return sentences, sorted(_candidates(finder, sentences, marks), key=lambda c: c.last)

    sentences, candidates = read(text)
    if any(candidate.weight >= _Weight.ATTEMPT for candidate in candidates):
        candidates = [c for c in candidates if c.weight is not _Weight.UNRELATED]
    if not candidates or _is_left_open(level, sentences, candidates[-1].last):
        return None
    standing = [c for c in candidates if not _is_withdrawn(c, sentences)]
    chosen = _choose(candidates, sentences)
    if chosen not in standing:
        later = [c for c in standing if c.first > chosen.last or not sentences[chosen.first].label]
        if not later:
            return None
        chosen = _best(later, sentences)
    offered = {
        c.answer for piece in _alternatives(chosen, sentences) for c in _offered(*read(piece))
    }
    numbers = {answer for answer in offered if isinstance(answer, RuleNumbers)}
    is_hedged = max(len(numbers), len(offered - numbers)) > 1 or (
        numbers and NO_SOLUTION in offered
    )
    return None if is_hedged else chosen.answer


def _candidates(
    finder: RunFinder, sentences: list[Sentence], marks: dict[str, Answer]
) -> Iterator[_Candidate]:
    level = finder.level
    for draft in find_chains(level, sentences, finder):
        if (weight := _weigh(level, draft, sentences[draft.last])) is not None:
            answer = Strings(tuple(draft.strings), draft.gap, draft.jump)
            yield _Candidate(answer, weight, draft.first, draft.last)
    for first, last, moves in find_move_lists(level, sentences):
        weight = _Weight.NUMBERS if isinstance(moves, RuleNumbers) else _Weight.WHOLE
        yield _Candidate(moves, weight, first, last)
    for at, sentence in enumerate(sentences):
        finder.tick()
        if found := claim_in(level, sentence.text):
            yield _Candidate(found[0], _weigh_claim(finder, sentence, *found), at, at)
        for given in filter(None, map(marks.get, sentence.text if marks else "")):
            is_stray = isinstance(given, Strings) and given.strings[0] != level.start
            yield _Candidate(given, _Weight.FRAGMENT if is_stray else _Weight.WHOLE, at, at)


def _weigh_claim(finder: RunFinder, sentence: Sentence, claim: Claim, clause: str) -> _Weight:
    if claim != NO_SOLUTION:
        return _Weight.LENGTH
    strings = {string for run in finder.runs(clause) for string in run.strings}
    is_whole = strings <= {finder.level.start, finder.level.goal} and (
        strings or sentence.says(cues.VERDICT)
    )
    return _Weight.WHOLE if is_whole else _Weight.LOCAL_CLAIM


def _weigh(level: Level, draft: WrittenChain, closing: Sentence) -> _Weight | None:
    strings = draft.strings
    starts, ends = strings[0] == level.start, strings[-1] == level.goal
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
    if len(strings) > 2:
        return _Weight.WHOLE
    if not fitting_rules(level, *strings):
        is_task = len(re.findall(r"\b\w", closing.bare[:999])) > 6 and not closing.label
        return None if draft.is_story or is_task else _Weight.SUMMARY
    is_rule = any([rule.left, rule.right] == strings for rule in level.rules)
    return _Weight.ONE_RULE if is_rule else _Weight.WHOLE


def _choose(candidates: list[_Candidate], sentences: list[Sentence]) -> _Candidate:
    """What the firmest and last label announces, unless the reply then takes it back."""
    labels = [(s.label, at) for at, s in enumerate(sentences) if s.label]
    for label, at in sorted(labels, reverse=True)[:_LABELS_TRIED]:
        section = [candidate for candidate in candidates if candidate.first >= at]
        if any(c.weight >= _Weight.ATTEMPT for c in candidates):
            section = [c for c in section if c.weight is not _Weight.LENGTH]
        if not section:
            continue
        nearest = min(section, key=lambda candidate: (candidate.first, -candidate.weight))
        is_announced = sentences[nearest.first].line <= sentences[at].line + 1
        if is_announced and nearest.weight > _Weight.LENGTH and label > Label.SOLUTION:
            return _after_retraction(nearest, section, sentences)
        if (best := _best(section, sentences)).weight >= _Weight.ATTEMPT or is_announced:
            return best
    return _best(candidates, sentences)


def _after_retraction(
    chosen: _Candidate, section: list[_Candidate], sentences: list[Sentence]
) -> _Candidate:
    for at in range(chosen.last, len(sentences)):
        if sentences[at].says(cues.RETRACTION):
            later = [
                candidate
                for candidate in section
                if candidate.last >= at and candidate is not chosen
                if candidate.weight >= _Weight.NUMBERS or sentences[candidate.first].label
            ]
            return _best(later, sentences) if later else chosen
    chains = [c for c in section if isinstance(c.answer, Strings) and c.weight is _Weight.WHOLE]
    return chains[0] if chains and isinstance(chosen.answer, RuleNumbers) else chosen


def _best(candidates: list[_Candidate], sentences: list[Sentence]) -> _Candidate:
    """The last of the weightiest, passing over one that is offered as an aside."""

    def rank(candidate: _Candidate) -> tuple[_Weight, bool, int]:
        is_main = candidate is candidates[0] or not _is_aside(sentences, candidate.first)
        return candidate.weight, is_main, candidate.last

    return max(candidates, key=rank)


def _is_aside(sentences: list[Sentence], at: int) -> bool:
    """Words like "another way" offer an aside, unless the way before it has just been given up."""
    near = sentences[max(0, at - 3) : at + 1]
    leads = [lead for lead in near[-2:-1] if lead.text.endswith(":")]
    is_offered = any(sentence.says(cues.ASIDE) for sentence in (*leads, near[-1]))
    return is_offered and not any(sentence.says(cues.RETRACTION) for sentence in near)


def _is_left_open(level: Level, sentences: list[Sentence], last: int) -> bool:
    """Whether a label after every candidate gives up or is cut off, and sums no draft up."""
    labelled = [at for at in range(last + 1, len(sentences)) if sentences[at].label]
    if not labelled:
        return False
    said, before = sentences[labelled[-1]], sentences[labelled[-1] - 1]
    if said.label > Label.SOLUTION and said.says(cues.SURRENDER):
        return True
    text = said.text.strip(' "')
    is_firm = said.label is Label.FINAL or (said.label is Label.ANSWER and before.line < said.line)
    is_whole = sentences[-1].says(cues.SUMMARY) or text == level.goal != ""
    return not is_whole and (is_firm or level.start.startswith(text))


def _is_withdrawn(candidate: _Candidate, sentences: list[Sentence]) -> bool:
    """ "No solution" is also only a guess if the reply breaks off while it is still at work."""
    after, last = sentences[candidate.last + 1 : candidate.last + 3], sentences[-1]
    if candidate.answer == NO_SOLUTION and after and last.says(cues.STILL_AT_WORK):
        return not last.says(cues.SUMMARY)
    # "Wait." may stand between the two.
    return any(
        s.says(cues.WITHDRAWAL) for s in after[: 1 + (bool(after) and len(after[0].text) < 9)]
    )


def _alternatives(chosen: _Candidate, sentences: list[Sentence]) -> list[str]:
    """The text around the answer, in the pieces that words like "or" set against each other."""
    first, last = chosen.first, chosen.last

    def is_joined(at: int, cue: re.Pattern[str]) -> bool:
        return bool(
            cue.match(sentences[at].text.lstrip("( "))
            or cues.OR.fullmatch(sentences[at - 1].text.split()[-1])
        )

    while first > max(0, chosen.first - 3) and is_joined(first, cues.OR):
        first -= 1
    while last + 1 < min(len(sentences), chosen.last + 4) and is_joined(last + 1, cues.DOUBT):
        last += 1
    lines = [
        cues.DOUBT.sub(" or ", s.text) if at > chosen.last else s.text
        for at, s in enumerate(sentences[first : last + 1], first)
    ]
    pieces = cues.OR.split("\n".join(lines), maxsplit=9)
    return pieces if len(pieces) > 1 else []


def _offered(sentences: list[Sentence], candidates: list[_Candidate]) -> list[_Candidate]:
    """The answer that a piece gives. An unfinished chain is one only if it stands alone."""
    is_bare = not any(s.says(cues.PROSE) for s in sentences)
    least = _Weight.ATTEMPT if is_bare else _Weight.LOCAL_CLAIM
    return sorted((c for c in candidates if c.weight >= least), key=lambda c: c.weight)[-1:]
