"""Finds the final answer in a reply.

The choice among several rests on what the reply says about them and on where they begin and end,
never on which of them is right: a wrong final answer is not saved by a right draft.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from chainproof.puzzles.formats.corridor import as_corridor
from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ANY_ARROW
from chainproof.solver.grading.answers import Answer, Assertion, Claim, RuleNumbers, Strings
from chainproof.solver.grading.assignment import fitting_rules
from . import cues
from .chains import find_chains
from .claims import claim_in
from .drafts import WrittenChain
from .move_lists import chain_of_lurd, find_number_lists
from .prose import Label, Sentence, sentences_of
from .runs import RunFinder
from .structured import answer_in_json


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


@dataclass(frozen=True, slots=True)
class _Candidate:
    answer: Answer
    weight: _Weight
    first: int
    last: int


def extract_answer(level: Level, reply: str) -> Answer | None:
    fenced = re.fullmatch(r"```\w*\n(.*)```", reply.strip(), re.DOTALL)
    text = (fenced[1] if fenced else reply).strip()
    if text.startswith(("{", "[", '"')) and not set(text) <= set(level.letters()):
        try:
            found = answer_in_json(level, json.loads(text))
        except (ValueError, RecursionError):
            pass
        else:
            if not isinstance(found, str):
                return found
            reply = reply if text.startswith('"') and "\\n" not in text else found
    sentences = sentences_of(reply, level)
    candidates = sorted(_candidates(level, sentences), key=lambda candidate: candidate.last)
    if any(candidate.weight >= _Weight.ATTEMPT for candidate in candidates):
        candidates = [c for c in candidates if c.weight is not _Weight.UNRELATED]
    chosen = _choose(candidates, sentences)
    return chosen.answer if chosen else None


def _candidates(level: Level, sentences: list[Sentence]) -> Iterator[_Candidate]:
    finder = RunFinder(level)
    for draft in find_chains(level, sentences, finder):
        if (weight := _weigh(level, draft, sentences[draft.last])) is not None:
            yield _Candidate(draft.to_answer(), weight, draft.first, draft.last)
    for first, last, numbers in find_number_lists(sentences):
        if not _spells_strings(level, sentences[first]):
            yield _Candidate(numbers, _Weight.NUMBERS, first, last)
    corridor = as_corridor(level)
    for index, sentence in enumerate(sentences):
        if found := claim_in(level, sentence.text):
            yield _Candidate(found[0], _weigh_claim(level, finder, sentence, *found), index, index)
        if corridor and (chain := chain_of_lurd(corridor, sentence.bare)):
            yield _Candidate(chain, _Weight.WHOLE, index, index)


def _weigh_claim(
    level: Level, finder: RunFinder, sentence: Sentence, claim: Claim, clause: str
) -> _Weight:
    if claim.assertion is not Assertion.NO_SOLUTION:
        return _Weight.LENGTH
    strings = {string for run in finder.runs(clause) for string in run.strings}
    is_whole = strings <= {level.start, level.goal} and (
        strings or cues.VERDICT.search(sentence.text)
    )
    return _Weight.WHOLE if is_whole else _Weight.LOCAL_CLAIM


def _spells_strings(level: Level, sentence: Sentence) -> bool:
    """Where digits are letters, numbers are strings if they are long, or joined by arrows."""
    numbers = re.findall("[0-9]+", sentence.text)
    if not numbers or not set(numbers[0]) <= set(level.letters()):
        return False
    is_rule = all(str(int(n[:9])) == n and int(n) < len(level.rules) for n in numbers)
    is_chain = numbers[0] == level.start and "[" not in sentence.text
    return is_chain or (not is_rule and "[" not in sentence.text)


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
    if not ends or cues.REJECTION.search(ANY_ARROW.split(closing.text)[-1]):
        return _Weight.ATTEMPT
    if len(strings) > 2:
        return _Weight.WHOLE
    if not fitting_rules(level, *strings):
        is_task = len(re.findall(r"\b\w", closing.bare)) > 6 and not closing.label
        return None if draft.is_story or is_task else _Weight.SUMMARY
    is_rule = any([rule.left, rule.right] == strings for rule in level.rules)
    return _Weight.ONE_RULE if is_rule else _Weight.WHOLE


def _choose(candidates: list[_Candidate], sentences: list[Sentence]) -> _Candidate | None:
    """What the firmest and last label announces, unless the reply then takes it back."""
    labels = [(s.label, at) for at, s in enumerate(sentences) if s.label]
    for _, at in sorted(labels, reverse=True):
        section = [candidate for candidate in candidates if candidate.first >= at]
        if any(c.weight >= _Weight.ATTEMPT for c in candidates):
            section = [c for c in section if c.weight is not _Weight.LENGTH]
        if not section:
            if sentences[at].label > Label.SOLUTION and cues.SURRENDER.search(sentences[at].text):
                return None
            continue
        nearest = min(section, key=lambda candidate: (candidate.first, -candidate.weight))
        is_announced = sentences[nearest.first].line <= sentences[at].line + 1
        if (
            not is_announced
            or nearest.weight <= _Weight.LENGTH
            or sentences[at].label is Label.SOLUTION
        ):
            best = _best(section, sentences)
            if is_announced or best.weight >= _Weight.ATTEMPT:
                return best
        else:
            return _after_retraction(nearest, section, sentences)
    return _best(candidates, sentences) if candidates else None


def _after_retraction(
    chosen: _Candidate, section: list[_Candidate], sentences: list[Sentence]
) -> _Candidate:
    for at in range(chosen.last, len(sentences)):
        if cues.RETRACTION.search(sentences[at].text):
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
    *before, own = (sentence.text for sentence in sentences[max(0, at - 3) : at + 1])
    lead = before[-1] if before and before[-1].rstrip().endswith(":") else ""
    is_offered = cues.ASIDE.search(f"{lead} {own}")
    return bool(is_offered) and not any(map(cues.RETRACTION.search, (*before, own)))
