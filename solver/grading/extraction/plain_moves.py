"""Moves that are written without arrows: one string a line, a table, or a story."""

import re
from itertools import pairwise

from chainproof.puzzles.formats.fields import Field
from chainproof.solver.grading.assignment import fitting_rules
from . import cues
from .drafts import Reading
from .runs import Run, has_words

_NAMES_RULE = re.compile(
    r"(?i)⇔|rule|transition|規則|revers|swap|反転|入れ替|^\W*+(?:apply|use) #?[0-9]"
)


def is_result(run: Run) -> bool:
    """Whether the words beside a string say that a move gave it."""
    return bool(cues.BEFORE_RESULT.search(run.before[-40:]) or cues.AFTER_RESULT.match(run.after))


def take_plain_moves(reading: Reading, runs: list[Run]) -> None:
    sentence, start = reading.sentence, reading.level.start
    singles = _singles(reading, runs)
    if not singles:
        return
    strings = [_string(run) for run in singles]
    if sentence.field is Field.GOAL:
        _take_goal(reading, strings[0])
    elif singles[0] is runs[0] and _is_listed(reading, singles):
        _take_listed(reading, strings[0])
    else:
        is_step = sentence.number is not None or sentence.is_row or len(singles) < len(runs)
        is_step = is_step or bool(_NAMES_RULE.search(sentence.bare))
        if start in strings and not (is_step and _is_under_way(reading, strings[-1])):
            if reading.current != start or (reading.draft and reading.draft.has_moves):
                reading.open([start])
            singles = singles[strings.index(start) + 1 :]
        if sentence.number is not None or not cues.TASK.search(sentence.text):
            _take_results(reading, singles, is_step)


def _string(run: Run) -> str:
    return run.strings[0] or ""


def _is_listed(reading: Reading, singles: list[Run]) -> bool:
    """Whether the first string has its line to itself, but for a note that stands apart."""
    run = singles[0]
    if reading.sentence.is_row or has_words(run.before) or re.match(r"\s?[A-Za-zぁ-ん]", run.after):
        return False
    return len(singles) == 1 or (has_words(run.after) and reading.is_one_move_to(_string(run)))


def _singles(reading: Reading, runs: list[Run]) -> list[Run]:
    """The strings on their own, without the sides in "replace bc with b"."""
    whole = reading.current or reading.level.start
    sides: set[int] = set()
    for index, (left, right) in enumerate(pairwise(runs)):
        is_rule = (_string(left), _string(right)) in reading.sides
        if is_rule and cues.BETWEEN_SIDES.fullmatch(right.before) and _string(left) != whole:
            sides |= {index, index + 1}
    return [run for at, run in enumerate(runs) if not run.has_arrow and at not in sides]


def _is_under_way(reading: Reading, last: str) -> bool:
    """Whether a step that names the start belongs to the open chain, and opens no new one."""
    if not (reading.draft and reading.draft.has_moves):
        return False
    if reading.is_at_goal or reading.was_retracted:
        return False
    start = reading.level.start
    is_return = last == start and reading.is_one_move_to(start)
    return reading.current == start or is_return or reading.is_next_number


def _take_goal(reading: Reading, string: str) -> None:
    """A line like "Goal: aab" restates the level, unless it ends a list of strings."""
    draft = reading.draft
    is_listed = draft and draft.has_moves and not draft.is_inline and reading.is_adjacent
    if draft and is_listed and not reading.is_at_goal and reading.is_one_move_to(string):
        reading.append(draft, string)


def _take_listed(reading: Reading, string: str) -> None:
    draft = reading.draft
    is_next = reading.goes_on and reading.is_one_move_to(string)
    if draft is None:
        is_more = False
    elif string == reading.current:
        # A reversal may leave a string as it was, but then both lines are items of the list.
        previous = reading.sentences[draft.last].bare
        is_more = is_next and not has_words(previous.replace(string, "", 1))
        if not is_more and not reading.is_at_goal:
            draft.first = draft.first if draft.has_moves else reading.index
            draft.last = reading.index
            return
    elif string == reading.level.start:
        is_more = is_next and not reading.is_at_goal
    elif reading.is_at_goal:
        is_more = reading.goes_on
    else:
        is_more = draft.awaits_string or not draft.is_inline
    if draft and is_more:
        reading.append(draft, string)
    else:
        draft = reading.open([string])
    draft.is_story = False


def _take_results(reading: Reading, singles: list[Run], is_step: bool) -> None:
    sentence, draft = reading.sentence, reading.draft
    if draft and reading.is_at_goal and draft.has_moves and not reading.is_next_number:
        return
    if draft and draft.is_inline and not draft.has_omission:
        return
    results = [run for run in singles if is_result(run)]
    if not results and is_step:
        results = _likeliest_result(reading, singles)
    for run in results:
        if (
            draft is None
            and is_step
            and fitting_rules(reading.level, reading.level.start, _string(run))
        ):
            draft = reading.open([reading.level.start])  # A first step implies the start.
        if draft is None:
            draft = reading.open([_string(run)])
        elif _string(run) != reading.current:
            if sentence.says(cues.OMISSION):
                draft.mark_omission()
            reading.append(draft, _string(run))
            draft.is_story &= sentence.number is None and not sentence.is_row


def _likeliest_result(reading: Reading, singles: list[Run]) -> list[Run]:
    """A step also names the parts that it changes, so a string one move away goes first."""
    hinted = [
        run
        for run in singles
        if _string(run) != reading.current
        if not has_words(run.before) or cues.MAY_PRECEDE_RESULT.search(run.before[-12:])
    ]
    legal = [run for run in hinted if reading.is_one_move_to(_string(run))]
    closing = [
        run
        for run in hinted
        if reading.sentence.is_row or not re.match(r"\W*+\w", run.after)
        if not (run.before.rstrip().endswith(" to") and _string(run) in (reading.current or ""))
    ]
    return (legal or closing)[-1:]
