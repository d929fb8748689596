"""Moves that are written without arrows: one string a line, a table, or a story."""

import re
from itertools import pairwise

from chainproof.puzzles.formats.fields import Field
from . import cues
from .drafts import Drafts
from .runs import Run, has_words

_NAMES_RULE = cues.words(r"⇔|rule|transition|規則|revers|swap|反転|入れ替|^\W*+[a-z]*+ ?#?\d++\W")


def take_plain_moves(drafts: Drafts, runs: list[Run]) -> None:
    sentence, draft, start = drafts.sentence, drafts.draft, drafts.start
    if not (singles := _singles(drafts, runs)):
        return
    strings = [run.first for run in singles]
    if sentence.field is Field.GOAL:  # It restates the level, unless it ends a list of strings.
        is_open = drafts.has_moves and drafts.is_adjacent and not drafts.is_at_goal
        if draft and not draft.is_inline and is_open and drafts.is_one_move_to(strings[0]):
            drafts.append(draft, strings[0])
    elif singles[0] is runs[0] and _is_listed(drafts, singles):
        _take_listed(drafts, strings[0])
    else:
        is_step = sentence.number is not None or sentence.is_row or len(singles) < len(runs)
        is_step = is_step or bool(_NAMES_RULE.search(sentence.bare))
        if start in strings and not (is_step and _is_under_way(drafts, strings[-1])):
            if drafts.current != start or drafts.has_moves:
                drafts.open([start])
            singles = singles[strings.index(start) + 1 :]
        if sentence.number is not None or not cues.TASK.search(sentence.text):
            _take_results(drafts, singles, is_step)


def _is_listed(drafts: Drafts, singles: list[Run]) -> bool:
    """Whether the first string has its line to itself, but for a note that stands apart."""
    run = singles[0]
    if drafts.sentence.is_row or has_words(run.before) or re.match(r"\s?[A-Za-zぁ-ん]", run.after):
        return False
    return len(singles) == 1 or (has_words(run.after) and drafts.is_one_move_to(run.first))


def _singles(drafts: Drafts, runs: list[Run]) -> list[Run]:
    """The strings on their own, without the sides in "replace bc with b"."""
    whole, sides = drafts.current or drafts.start, set[int]()
    for index, (left, right) in enumerate(pairwise(runs)):
        is_rule = (left.first, right.first) in drafts.sides
        if is_rule and cues.BETWEEN_SIDES.fullmatch(right.before) and left.first != whole:
            sides |= {index, index + 1}
    return [run for at, run in enumerate(runs) if not run.has_arrow and at not in sides]


def _is_under_way(drafts: Drafts, last: str) -> bool:
    """Whether a step that names the start belongs to the open chain, and opens no new one."""
    if not drafts.has_moves or drafts.is_at_goal or drafts.was_retracted:
        return False
    is_return = last == drafts.start and drafts.is_one_move_to(last)
    return drafts.current == drafts.start or is_return or drafts.is_next_number


def _take_listed(drafts: Drafts, string: str) -> None:
    draft, is_next = drafts.draft, drafts.goes_on and drafts.is_one_move_to(string)
    if draft is None:
        is_more = False
    elif string == drafts.current:
        # A reversal may leave a string as it was, but then both lines are items of the list.
        previous = drafts.sentences[draft.last].bare
        is_more = is_next and not has_words(previous.replace(string, "", 1))
        if not is_more and not drafts.is_at_goal:
            draft.first = draft.first if drafts.has_moves else drafts.index
            draft.last = drafts.index
            return
    elif string == drafts.start:
        is_more = is_next and not drafts.is_at_goal
    elif drafts.is_at_goal:
        is_more = drafts.goes_on
    else:
        is_more = draft.awaits_string or not draft.is_inline
    if draft and is_more:
        drafts.append(draft, string)
    else:
        draft = drafts.open([string])
    draft.is_story = False


def _take_results(drafts: Drafts, singles: list[Run], is_step: bool) -> None:
    sentence, draft = drafts.sentence, drafts.draft
    if draft and drafts.is_at_goal and drafts.has_moves and not drafts.is_next_number:
        return
    if draft and draft.is_inline and not draft.has_omission:
        return
    results = [run for run in singles if run.is_called(*cues.RESULT)]
    for run in results or (_likeliest_result(drafts, singles) if is_step else []):
        if draft is None and is_step and drafts.lexicon.is_move(drafts.start, run.first):
            draft = drafts.open([drafts.start])  # A first step implies the start.
        if draft is None:
            draft = drafts.open([run.first])
        elif run.first != drafts.current:
            draft.has_omission |= sentence.says(cues.OMISSION)
            drafts.append(draft, run.first)
            draft.is_story &= sentence.number is None and not sentence.is_row


def _likeliest_result(drafts: Drafts, singles: list[Run]) -> list[Run]:
    """A step also names the parts that it changes, so a string one move away goes first."""
    new = (run for run in singles if run.first != drafts.current)
    hinted = [r for r in new if not has_words(r.before) or cues.LEAD_IN.search(r.before[-12:])]
    legal = [run for run in hinted if drafts.is_one_move_to(run.first)]
    last = [run for run in hinted if drafts.sentence.is_row or not has_words(run.after)]
    whole = drafts.current or ""
    closing = [r for r in last if not (r.before.rstrip().endswith(" to") and r.first in whole)]
    return (legal or closing)[-1:]
