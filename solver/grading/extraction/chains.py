"""Puts the runs of a reply together into chains, sentence by sentence.

A quoted rule looks just like a move that is written with an arrow, and is told apart here.
"""

import re
from dataclasses import replace

from chainproof.puzzles.formats.fields import Field
from chainproof.puzzles.level import Level
from . import cues
from .drafts import Reading, WrittenChain
from .plain_moves import take_plain_moves
from .prose import Sentence
from .runs import Lexicon, Run, has_words

_Growth = tuple[WrittenChain | None, list[str | None]]  # A chain, and the strings that it gains.
_LONGEST_BRANCHED = 200  # A step back copies the chain so far.
_LIST_SIGNS = f" \t,;、/|>\"'[]-–—↓{cues.NOTE}"
_LIST_GAP = re.compile(rf"(?:and|to|(?:and )?then)?|(?P<dots>{cues.ELLIPSIS})")
_ONLY_DOTS = re.compile(rf"[\s(]*+{cues.ELLIPSIS}[\s)]*+")
_TRAILING_DOTS = re.compile(rf"\s*{cues.ELLIPSIS}\s*$")


def find_chains(lexicon: Lexicon, sentences: list[Sentence]) -> list[WrittenChain]:
    reading, lists_rules = Reading(lexicon, sentences), False
    for reading.index, sentence in enumerate(sentences):
        if sentence.label and reading.has_moves:
            reading.close()
        runs = lexicon.runs(sentence.bare)
        runs = runs if sentence.is_row else _with_list_joined(lexicon.level, runs)
        only_rules = all(_is_rule(reading, run) for run in runs)
        if sentence.field is Field.RULES and only_rules:
            lists_rules = not runs
            continue
        has_rule = bool(runs) or "⇔" in sentence.text
        lists_rules = lists_rules and only_rules and has_rule and not sentence.label
        if lists_rules or _take_arrow_moves(reading, runs):
            continue
        take_plain_moves(reading, runs)
        if reading.draft and (_ONLY_DOTS.fullmatch(sentence.bare) or sentence.says(cues.OMISSION)):
            reading.draft.has_omission = True
    reading.close()
    return reading.finished


def _with_list_joined(level: Level, runs: list[Run]) -> list[Run]:
    """A list like "abcab, abab, aab" is one run, if it begins or ends as a chain must."""
    if len(runs) < 2 or any(run.has_arrow for run in runs):
        return runs
    strings = runs[0].strings[:1]
    for run in runs[1:]:
        if not (gap := _LIST_GAP.fullmatch(run.before.strip(_LIST_SIGNS))):
            return runs
        strings += [None, *run.strings] if gap["dots"] else run.strings
    starts, ends = level.is_start(runs[0].first), level.is_goal(runs[-1].first)
    is_alone = not has_words(runs[0].before + runs[-1].after)
    if (starts or ends) if len(runs) > 2 else (starts and is_alone):
        return [Run(strings, before=runs[0].before, after=runs[-1].after)]
    return runs


def _is_rule(reading: Reading, run: Run) -> bool:
    """Whether the run reads exactly as one of the level's rules does."""
    return (*[""] * run.leads, *run.strings, *[""] * run.trails) in reading.sides


def _take_arrow_moves(reading: Reading, runs: list[Run]) -> bool:
    """Add the moves among a sentence's runs to the reading. Whether there were any."""
    arrows = [_without_rule(reading, run) for run in runs if run.has_arrow]
    plain = [run for run in runs if not run.has_arrow]
    results = {r.first for r in plain if reading.sentence.is_row or r.is_called(*cues.RESULT)}
    linking = [run for run in arrows if _links(reading, run) and not _is_rule(reading, run)]
    took = False
    for index, run in enumerate(arrows):
        has_result = len(results) > (_links(reading, run) and run.strings[-1] in results)
        is_other, is_long = has_result or run.is_called(*cues.RULE), len(run.strings) > 2
        if _is_rule(reading, run):
            # In "aaa→a: aaa → a", the first is the rule and the second the move.
            later = (r for r in arrows[index + 1 : index + 3] if not r.is_called(*cues.RULE))
            is_repeated = any(other.leads or other.strings[0] == run.strings[0] for other in later)
            is_beside_move = bool(linking) and not took and linking[0].strings[-1] != run.strings[0]
            is_move = not (is_other or is_repeated or is_beside_move)
            is_move = is_move and _may_be_move(reading, run, took, len(runs) == 1)
        else:
            is_move = _links(reading, run) or is_long or not (is_other or took or linking)
        if is_move:
            _take(reading, run)
            took = True
    return took


def _links(reading: Reading, run: Run) -> bool:
    is_awaited = reading.draft is not None and reading.draft.awaits_string
    return run.leads or is_awaited or run.strings[0] in (reading.current, reading.start)


def _without_rule(reading: Reading, run: Run) -> Run:
    """In "bc→b ⇒ abab" the first arrow is the rule's."""
    if len(run.strings) != 3 or run.leads or tuple(run.strings[:2]) not in reading.sides:
        return run
    is_quoted = cues.BEFORE_RULE.search(run.before[-30:])
    is_step = reading.is_one_move_to(run.strings[2]) or reading.sentence.number is not None
    if reading.draft and (is_quoted or (is_step and not _links(reading, run))):
        return replace(run, strings=run.strings[2:], leads=True)
    return run


def _may_be_move(reading: Reading, run: Run, follows_move: bool, is_only: bool) -> bool:
    """For a run that reads as a rule, when no word calls it one."""
    draft, first = reading.draft, run.strings[0]
    if follows_move:
        is_next = not has_words(re.sub(r"and|then|finally|次に|最後に", "", run.before))
        return first == reading.current and is_next and not reading.is_at_goal
    if run.leads:
        return reading.is_one_move_to(first)
    if draft and draft.awaits_string:
        return True
    is_alone = is_only and not has_words(run.before + run.after)
    if draft is None or not reading.has_moves:
        return first == reading.start
    if first != reading.current:
        is_restart = first == reading.start and not reading.goes_on
        return is_restart or (reading.is_next_number and is_alone and not reading.is_at_goal)
    if reading.is_at_goal or draft.is_inline:
        return is_alone and reading.goes_on
    return True


def _take(reading: Reading, run: Run) -> None:
    draft, strings = _chain_for(reading, run)
    if draft is None:
        return
    for at, string in enumerate(strings, start=len(run.strings) - len(strings)):
        draft.has_omission |= at in run.omissions
        reading.append(draft, string)
    draft.is_story, draft.is_inline = False, len(run.strings) > 2
    draft.awaits_string = run.trails and not has_words(run.after)
    draft.has_omission |= bool(cues.OMISSION.search(run.after) or _TRAILING_DOTS.match(run.after))


def _chain_for(reading: Reading, run: Run) -> _Growth:
    draft, start, (first, *rest) = reading.draft, reading.start, run.strings
    if run.leads and not start and (draft is None or reading.is_at_goal):
        return reading.open([start]), run.strings
    if draft is None:
        return (None, []) if first is None else (reading.open([first]), rest)
    is_new = first not in (reading.current, start) or reading.is_one_move_to(first)
    if run.leads or (draft.awaits_string and is_new) or first is None:
        is_remark = reading.is_at_goal and not (reading.is_adjacent and not has_words(run.before))
        if first == start and rest and (is_remark or not reading.is_one_move_to(start)):
            return reading.open([start]), rest
        return (None, []) if is_remark else (draft, run.strings)
    if first != reading.current:
        return _branch(reading, draft, first, rest)
    if not reading.has_moves:
        draft.first = reading.index
    elif first in (start, reading.goal) and (not reading.goes_on or reading.was_retracted):
        return reading.open([first]), rest
    return draft, rest


def _branch(reading: Reading, old: WrittenChain, first: str, rest: list[str | None]) -> _Growth:
    """For a run that does not go on from the last string: a gap, a slip, or a step back."""
    is_start = first == reading.start
    if not reading.has_moves or reading.is_at_goal:
        return reading.open([first]), rest
    if old.has_omission and first not in old.strings[-_LONGEST_BRANCHED:]:
        return old, [first, *rest]
    is_next = reading.goes_on and not reading.was_retracted
    if is_next and len(rest) == 1 and (reading.is_next_number or not is_start):
        old.jump = old.jump or len(old.strings)
        return old, rest
    if is_start or first not in old.strings[:_LONGEST_BRANCHED]:
        return reading.open([first]), rest
    draft = reading.open(kept := old.strings[: old.strings.index(first) + 1])
    draft.first = old.first
    draft.gap, draft.jump = (n if n and n < len(kept) else None for n in (old.gap, old.jump))
    return draft, rest
