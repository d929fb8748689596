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
from chainproof.solver.referee import cues
from chainproof.solver.referee.answers import Answer, Assertion, RuleNumbers, Strings
from chainproof.solver.referee.assignment import fitting_rules
from chainproof.solver.referee.chains import Draft, find_chains
from chainproof.solver.referee.claims import claim_in
from chainproof.solver.referee.lurd import chain_of_lurd
from chainproof.solver.referee.numbers import find_number_lists
from chainproof.solver.referee.sentences import Label, Sentence, sentences_of
from chainproof.solver.referee.structured import answer_in_json


class _Weight(IntEnum):
    """How much a candidate looks like a whole answer."""

    UNRELATED = 0  # A chain with neither the start nor the goal.
    SUMMARY = 1  # Just "start → goal", which may only restate the task.
    LENGTH = 2
    FRAGMENT = 3
    ATTEMPT = 4  # From the start, but not to the goal.
    ABRIDGED = 5
    NUMBERS = 6
    ONE_RULE = 7  # From the start to the goal, but it may only quote a rule.
    WHOLE = 8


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
    for draft in find_chains(level, sentences):
        if (weight := _weigh(level, draft)) is not None:
            yield _Candidate(draft.to_answer(), weight, draft.first, draft.last)
    for first, last, numbers in find_number_lists(sentences):
        if not _spells_strings(level, sentences[first]):
            yield _Candidate(numbers, _Weight.NUMBERS, first, last)
    corridor = as_corridor(level)
    for index, sentence in enumerate(sentences):
        if claim := claim_in(sentence.text):
            is_final = claim.assertion is Assertion.NO_SOLUTION
            yield _Candidate(claim, _Weight.WHOLE if is_final else _Weight.LENGTH, index, index)
        if corridor and (chain := chain_of_lurd(corridor, sentence.bare)):
            yield _Candidate(chain, _Weight.WHOLE, index, index)


def _spells_strings(level: Level, sentence: Sentence) -> bool:
    """Where digits are letters, numbers are strings if they are long, or joined by arrows."""
    numbers = re.findall("[0-9]+", sentence.text)
    if not numbers or not set(numbers[0]) <= set(level.letters()):
        return False
    is_rule = all(str(int(n[:9])) == n and int(n) < len(level.rules) for n in numbers)
    is_chain = numbers[0] == level.start and "[" not in sentence.text
    return is_chain or (not is_rule and "[" not in sentence.text)


def _weigh(level: Level, draft: Draft) -> _Weight | None:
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
    if not ends:
        return _Weight.ATTEMPT
    if len(strings) > 2:
        return _Weight.WHOLE
    if not fitting_rules(level, *strings):
        return None if draft.is_story else _Weight.SUMMARY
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
            continue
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
        lead = sentences[max(0, candidate.first - 1) : candidate.first + 1]
        lead = [s for s in lead if s is lead[-1] or s.text.rstrip().endswith(":")]
        is_aside = any(cues.ASIDE.search(sentence.text) for sentence in lead)
        is_first = candidate is candidates[0]
        before = sentences[max(0, candidate.first - 3) : candidate.first + 1]
        is_retry = is_aside and any(cues.RETRACTION.search(s.text) for s in before)
        return candidate.weight, is_first or is_retry or not is_aside, candidate.last

    return max(candidates, key=rank)
