"""Puts the runs of a reply together into chains, sentence by sentence."""

import re

from chainproof.puzzles.formats.fields import Field
from chainproof.puzzles.level import Level
from chainproof.solver.referee import cues
from chainproof.solver.referee.arrow_moves import is_rule, take_arrow_moves
from chainproof.solver.referee.drafts import Draft, Reading
from chainproof.solver.referee.notes import NOTE
from chainproof.solver.referee.plain_moves import take_plain_moves
from chainproof.solver.referee.runs import Run, RunFinder, has_words
from chainproof.solver.referee.sentences import Sentence

_LIST_SIGNS = f" \t,;、/|>\"'[]-–—↓{NOTE}"
_LIST_GAP = re.compile(rf"(?:and|to|(?:and )?then)?|(?P<dots>{cues.ELLIPSIS})")
_ONLY_DOTS = re.compile(rf"[\s(]*+{cues.ELLIPSIS}[\s)]*+")


def find_chains(level: Level, sentences: list[Sentence], finder: RunFinder) -> list[Draft]:
    reading = Reading(level, sentences)
    lists_rules = False
    for reading.index, sentence in enumerate(sentences):
        if sentence.label and reading.draft and reading.draft.has_moves:
            reading.close()
        runs = finder.runs(sentence.bare)
        runs = runs if sentence.is_row else _with_list_joined(level, runs)
        only_rules = all(is_rule(reading, run) for run in runs)
        if sentence.field is Field.RULES and only_rules:
            lists_rules = not runs
            continue
        has_rule = bool(runs) or "⇔" in sentence.text
        lists_rules = lists_rules and only_rules and has_rule and not sentence.label
        if lists_rules or take_arrow_moves(reading, runs):
            continue
        take_plain_moves(reading, runs)
        is_omission = _ONLY_DOTS.fullmatch(sentence.bare) or cues.OMISSION.search(sentence.text)
        if reading.draft and is_omission:
            reading.draft.mark_omission()
    reading.close()
    return reading.finished


def _with_list_joined(level: Level, runs: list[Run]) -> list[Run]:
    """A list like "abcab, abab, aab" is one run, if it begins or ends as a chain must."""
    if len(runs) < 2 or any(run.has_arrow for run in runs):
        return runs
    strings = runs[0].strings[:1]
    for run in runs[1:]:
        gap = _LIST_GAP.fullmatch(run.before.strip(_LIST_SIGNS))
        if gap is None:
            return runs
        strings += [None, *run.strings] if gap["dots"] else run.strings
    starts, ends = strings[0] == level.start, strings[-1] == level.goal
    is_alone = not has_words(runs[0].before + runs[-1].after)
    if (starts or ends) if len(runs) > 2 else (starts and is_alone):
        return [Run(strings, before=runs[0].before, after=runs[-1].after)]
    return runs
