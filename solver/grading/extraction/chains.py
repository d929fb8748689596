"""Puts the runs of a reply together into chains, sentence by sentence.

A quoted rule looks just like a move that is written with an arrow, and is told apart here.
"""

import re
from dataclasses import replace

from chainproof.puzzles.formats.fields import Field
from chainproof.puzzles.level import Level
from . import cues
from .drafts import Drafts, WrittenChain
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
    drafts, lists_rules = Drafts(lexicon, sentences), False
    for drafts.index, sentence in enumerate(sentences):
        if sentence.label and drafts.has_moves:
            drafts.close()
        runs = lexicon.runs(sentence.bare)
        runs = runs if sentence.is_row else _with_list_joined(lexicon.level, runs)
        only_rules = all(_is_rule(drafts, run) for run in runs)
        if sentence.field is Field.RULES and only_rules:
            lists_rules = not runs
            continue
        has_rule = bool(runs) or "⇔" in sentence.text
        lists_rules = lists_rules and only_rules and has_rule and not sentence.label
        if lists_rules or _take_arrow_moves(drafts, runs):
            continue
        take_plain_moves(drafts, runs)
        if drafts.draft and (_ONLY_DOTS.fullmatch(sentence.bare) or sentence.says(cues.OMISSION)):
            drafts.draft.has_omission = True
    drafts.close()
    return drafts.finished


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


def _is_rule(drafts: Drafts, run: Run) -> bool:
    """Whether the run reads exactly as one of the level's rules does."""
    return (*[""] * run.leads, *run.strings, *[""] * run.trails) in drafts.sides


def _take_arrow_moves(drafts: Drafts, runs: list[Run]) -> bool:
    """Add the moves among a sentence's runs to the drafts. Whether there were any."""
    arrows = [_without_rule(drafts, run) for run in runs if run.has_arrow]
    plain = [run for run in runs if not run.has_arrow]
    results = {r.first for r in plain if drafts.sentence.is_row or r.is_called(*cues.RESULT)}
    linking = [run for run in arrows if _links(drafts, run) and not _is_rule(drafts, run)]
    took = False
    for index, run in enumerate(arrows):
        has_result = len(results) > (_links(drafts, run) and run.strings[-1] in results)
        is_other, is_long = has_result or run.is_called(*cues.RULE), len(run.strings) > 2
        if _is_rule(drafts, run):
            # In "aaa→a: aaa → a", the first is the rule and the second the move.
            later = (r for r in arrows[index + 1 : index + 3] if not r.is_called(*cues.RULE))
            is_repeated = any(other.leads or other.strings[0] == run.strings[0] for other in later)
            is_beside_move = bool(linking) and not took and linking[0].strings[-1] != run.strings[0]
            is_move = not (is_other or is_repeated or is_beside_move)
            is_move = is_move and _may_be_move(drafts, run, took, len(runs) == 1)
        else:
            is_move = _links(drafts, run) or is_long or not (is_other or took or linking)
        if is_move:
            _take(drafts, run)
            took = True
    return took


def _links(drafts: Drafts, run: Run) -> bool:
    is_awaited = drafts.draft is not None and drafts.draft.awaits_string
    return run.leads or is_awaited or run.strings[0] in (drafts.current, drafts.start)


def _without_rule(drafts: Drafts, run: Run) -> Run:
    """In "bc→b ⇒ abab" the first arrow is the rule's."""
    if len(run.strings) != 3 or run.leads or tuple(run.strings[:2]) not in drafts.sides:
        return run
    is_quoted = cues.BEFORE_RULE.search(run.before[-30:])
    is_step = drafts.is_one_move_to(run.strings[2]) or drafts.sentence.number is not None
    if drafts.draft and (is_quoted or (is_step and not _links(drafts, run))):
        return replace(run, strings=run.strings[2:], leads=True)
    return run


def _may_be_move(drafts: Drafts, run: Run, follows_move: bool, is_only: bool) -> bool:
    """For a run that reads as a rule, when no word calls it one."""
    draft, first = drafts.draft, run.strings[0]
    if follows_move:
        is_next = not has_words(re.sub(r"and|then|finally|次に|最後に", "", run.before))
        return first == drafts.current and is_next and not drafts.is_at_goal
    if run.leads:
        return drafts.is_one_move_to(first)
    if draft and draft.awaits_string:
        return True
    is_alone = is_only and not has_words(run.before + run.after)
    if draft is None or not drafts.has_moves:
        return first == drafts.start
    if first != drafts.current:
        is_restart = first == drafts.start and not drafts.goes_on
        return is_restart or (drafts.is_next_number and is_alone and not drafts.is_at_goal)
    if drafts.is_at_goal or draft.is_inline:
        return is_alone and drafts.goes_on
    return True


def _take(drafts: Drafts, run: Run) -> None:
    draft, strings = _chain_for(drafts, run)
    if draft is None:
        return
    for at, string in enumerate(strings, start=len(run.strings) - len(strings)):
        draft.has_omission |= at in run.omissions
        drafts.append(draft, string)
    draft.is_story, draft.is_inline = False, len(run.strings) > 2
    draft.awaits_string = run.trails and not has_words(run.after)
    draft.has_omission |= bool(cues.OMISSION.search(run.after) or _TRAILING_DOTS.match(run.after))


def _chain_for(drafts: Drafts, run: Run) -> _Growth:
    draft, start, (first, *rest) = drafts.draft, drafts.start, run.strings
    if run.leads and not start and (draft is None or drafts.is_at_goal):
        return drafts.open([start]), run.strings
    if draft is None:
        return (None, []) if first is None else (drafts.open([first]), rest)
    is_new = first not in (drafts.current, start) or drafts.is_one_move_to(first)
    if run.leads or (draft.awaits_string and is_new) or first is None:
        is_remark = drafts.is_at_goal and not (drafts.is_adjacent and not has_words(run.before))
        if first == start and rest and (is_remark or not drafts.is_one_move_to(start)):
            return drafts.open([start]), rest
        return (None, []) if is_remark else (draft, run.strings)
    if first != drafts.current:
        return _branch(drafts, draft, first, rest)
    if not drafts.has_moves:
        draft.first = drafts.index
    elif first in (start, drafts.goal) and (not drafts.goes_on or drafts.was_retracted):
        return drafts.open([first]), rest
    return draft, rest


def _branch(drafts: Drafts, old: WrittenChain, first: str, rest: list[str | None]) -> _Growth:
    """For a run that does not go on from the last string: a gap, a slip, or a step back."""
    is_start = first == drafts.start
    if not drafts.has_moves or drafts.is_at_goal:
        return drafts.open([first]), rest
    if old.has_omission and first not in old.strings[-_LONGEST_BRANCHED:]:
        return old, [first, *rest]
    is_next = drafts.goes_on and not drafts.was_retracted
    if is_next and len(rest) == 1 and (drafts.is_next_number or not is_start):
        old.jump = old.jump or len(old.strings)
        return old, rest
    if is_start or first not in old.strings[:_LONGEST_BRANCHED]:
        return drafts.open([first]), rest
    draft = drafts.open(kept := old.strings[: old.strings.index(first) + 1])
    draft.first = old.first
    draft.gap, draft.jump = (n if n and n < len(kept) else None for n in (old.gap, old.jump))
    return draft, rest
