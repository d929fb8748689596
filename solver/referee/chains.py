"""Puts the runs of a reply together into chains.

A chain may be one run, a list of `before → after` pairs, one string a line, a table, or a story
that names each string. Rules that the reply quotes look like moves, and are told from them here.
"""

import re
from dataclasses import dataclass, field, replace

from chainproof.puzzles.formats.fields import Field
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.referee import cues
from chainproof.solver.referee.answers import Strings
from chainproof.solver.referee.assignment import fitting_rules
from chainproof.solver.referee.notes import NOTE, OMISSION_NOTE
from chainproof.solver.referee.runs import Run, RunFinder
from chainproof.solver.referee.sentences import Sentence

_LIST_SIGNS = f" \t,;、/>\"'[]-–—↓{NOTE}"
_PUNCTUATION = f"{_LIST_SIGNS}.。!:|✓✔✅←{OMISSION_NOTE}"


@dataclass(slots=True)
class Draft:
    """A chain as far as it has been read, with the indices of its first and last sentence."""

    strings: list[str]
    first: int
    last: int
    gap: int | None = None
    jump: int | None = None
    omission: int | None = None  # Words like "and so on" came before this move.
    is_story: bool = False  # No arrow or list sets any of its moves apart from prose.
    is_inline: bool = False
    awaits_string: bool = False
    numbers: list[int] = field(default_factory=list)

    def to_answer(self) -> Strings:
        return Strings(tuple(self.strings), self.gap, self.jump)


def find_chains(level: Level, sentences: list[Sentence]) -> list[Draft]:
    reader = _Reader(level, sentences)
    for index in range(len(sentences)):
        reader.read(index)
    reader.close()
    return reader.drafts


class _Reader:
    def __init__(self, level: Level, sentences: list[Sentence]) -> None:
        self.level, self.sentences = level, sentences
        self.finder = RunFinder(level)
        self.sides = {(r.left, r.right) for r in level.rules if r.kind is Kind.REWRITE}
        self.drafts: list[Draft] = []
        self.draft: Draft | None = None
        self.index = 0
        self.lists_rules = False

    @property
    def sentence(self) -> Sentence:
        return self.sentences[self.index]

    @property
    def current(self) -> str | None:
        return self.draft.strings[-1] if self.draft else None

    def read(self, index: int) -> None:
        self.index = index
        if self.sentence.label and self.draft and len(self.draft.strings) > 1:
            self.close()
        runs = self._with_lists_joined(self.finder.runs(self.sentence.bare))
        if self._restates_rules(runs):
            return
        moves = self._moves_among(runs)
        for run in moves:
            self._take_run(run)
        if not moves:
            self._take_strings(runs)
        if self.draft and self.current != self.level.goal and not moves:
            self._note_omission(self.draft)

    def close(self) -> None:
        draft, self.draft = self.draft, None
        if draft is None:
            return
        if draft.strings[-1] != self.level.goal:
            if draft.awaits_string and not self.level.goal:
                draft.strings.append("")
            elif draft.omission == len(draft.strings) > 1:
                draft.gap = draft.gap or draft.omission
        self.drafts.append(draft)

    def _open(self, strings: list[str]) -> Draft:
        self.close()
        self.draft = Draft(strings, self.index, self.index, is_story=True)
        return self.draft

    def _is_legal(self, string: str | None) -> bool:
        if self.current is None or string is None:
            return False
        return bool(fitting_rules(self.level, self.current, string))

    def _append(self, draft: Draft, string: str | None) -> None:
        if string is None:
            draft.gap = draft.gap or len(draft.strings)
        else:
            if not self._is_legal(string):
                # Where "." or "?" is a letter, it may still end the sentence.
                if self.level.goal == string[:-1] and string[-1:] in tuple(".!?,"):
                    string = self.level.goal
                elif draft.omission == len(draft.strings):
                    draft.gap = draft.gap or draft.omission
            draft.strings.append(string)
        draft.last, draft.awaits_string = self.index, False
        if self.sentence.number is not None:
            draft.numbers.append(self.sentence.number)

    def _note_omission(self, draft: Draft) -> None:
        text = self.sentence.text
        if re.fullmatch(
            rf"\W*?{cues.ELLIPSIS}\W*|\W*(?:中略|省略)\W*", text[:80]
        ) or cues.OMISSION.search(text):
            draft.omission = len(draft.strings)

    def _goes_on(self) -> bool:
        """Whether the layout makes this sentence the next item of the open chain."""
        if self.draft is None or self.sentence.label:
            return False
        if self.sentence.number is not None and self.draft.numbers:
            return self.sentence.number == self.draft.numbers[-1] + 1
        last = self.sentences[self.draft.last]
        is_alike = (self.sentence.number is None) == (last.number is None) or len(
            self.draft.strings
        ) == 1
        return self.sentence.line - last.line <= 1 and is_alike and not self.draft.is_inline

    def _was_retracted(self) -> bool:
        since = self.sentences[self.draft.last : self.index + 1] if self.draft else []
        return any(cues.RETRACTION.search(sentence.text) for sentence in since[-20:])

    # Runs with arrows.

    def _with_lists_joined(self, runs: list[Run]) -> list[Run]:
        """ "abcab, abab, aab" is a chain, if it begins or ends as one must."""
        if len(runs) < 2 or self.sentence.is_row or any(run.has_arrow for run in runs):
            return runs
        strings = [run.strings[0] for run in runs]
        gaps = [run.before.strip(_LIST_SIGNS) for run in runs[1:]]
        if not all(re.fullmatch(f"(?:and )?(?:then)?|{cues.ELLIPSIS}", gap) for gap in gaps):
            return runs
        is_long = len(runs) > 2
        is_alone = not (runs[0].before + runs[-1].after).strip(_PUNCTUATION)
        if (
            strings[0] == self.level.start
            and (is_long or is_alone)
            or (is_long and strings[-1] == self.level.goal)
        ):
            joined = strings[:1]
            for gap, string in zip(gaps, strings[1:], strict=True):
                joined += [string] if not gap or gap[0].isalpha() else [None, string]
            return [Run(joined, before=runs[0].before, after=runs[-1].after)]
        return runs

    def _sides_of(self, run: Run) -> tuple[str | None, ...]:
        return (*[""] * run.leads, *run.strings, *[""] * run.trails)

    def _restates_rules(self, runs: list[Run]) -> bool:
        """Whether this is the level's list of rules, on its key's line or below it."""
        only_rules = all(self._sides_of(run) in self.sides for run in runs)
        if self.sentence.field is Field.RULES:
            self.lists_rules = not runs
            return only_rules
        has_rule = bool(runs) or "⇔" in self.sentence.text
        self.lists_rules = self.lists_rules and only_rules and has_rule and not self.sentence.label
        return self.lists_rules

    def _moves_among(self, runs: list[Run]) -> list[Run]:
        """The runs that are moves, and not rules that the reply quotes or invents."""
        arrows = [self._without_rule(run) for run in runs if run.has_arrow]
        others = [run for run in arrows if self._sides_of(run) not in self.sides]
        moves: list[Run] = []
        at = self.current
        for index, run in enumerate(arrows):
            first = run.strings[0]
            links = run.leads or first in (at, self.level.start)
            is_quoted = cues.BEFORE_RULE.search(run.before[-30:]) or cues.AFTER_RULE.match(
                run.after
            )
            if self._sides_of(run) in self.sides:
                later = arrows[index + 1 : index + 3]
                is_repeated = any(other.leads or other.strings[0] == first for other in later)
                is_beside_move = any(o.leads or o.strings[0] == at for o in others) and first != at
                is_move = links and not (is_quoted or is_repeated or is_beside_move)
                is_move = is_move and self._may_be_move(run, at, runs, bool(moves))
            elif links or len(run.strings) > 2:
                is_move = True
            else:
                has_link = any(o.leads or o.strings[0] in (at, self.level.start) for o in others)
                is_move = not (is_quoted or moves or has_link or self._has_result(runs))
            if is_move:
                moves.append(run)
                at = run.strings[-1]
        return moves

    def _without_rule(self, run: Run) -> Run:
        """In "bc→b ⇒ abab" the first arrow is the rule's."""
        is_rule = len(run.strings) == 3 and tuple(run.strings[:2]) in self.sides and not run.leads
        is_quoted = cues.BEFORE_RULE.search(run.before[-30:])
        if (
            is_rule
            and self.draft
            and (is_quoted or run.strings[0] not in (self.current, self.level.start))
        ):
            if is_quoted or self._is_legal(run.strings[2]) or self.sentence.number is not None:
                return replace(run, strings=run.strings[2:], leads=True)
        return run

    def _may_be_move(self, run: Run, at: str | None, runs: list[Run], follows_move: bool) -> bool:
        """For a run that reads exactly as a rule does, and could also be the next move."""
        if run.leads:
            return self._is_legal(run.strings[0]) and not follows_move
        if follows_move:
            return run.strings[0] == at != self.level.goal and run.before.strip(NOTE + " ") in (
                ",",
                "、",
                ";",
                ", then",
                "then",
            )
        if self.sentence.is_row and any(not other.has_arrow for other in runs):
            return False
        if self._has_result(runs[runs.index(run) + 1 :]):
            return False
        if run.strings[0] == at and self.draft and len(self.draft.strings) > 1:
            return self._goes_on() or (at != self.level.goal and not self.draft.is_inline)
        return not self._goes_on() or at == self.level.start

    def _has_result(self, runs: list[Run]) -> bool:
        return any(not run.has_arrow and self._cue(run) for run in runs)

    def _take_run(self, run: Run) -> None:
        strings = run.strings
        draft = self.draft
        is_awaited = draft and draft.awaits_string and self._awaited(strings[0])
        if draft and (run.leads or is_awaited or strings[0] is None):
            if (
                self.current == self.level.goal
                and self.sentence.line - self.sentences[draft.last].line > 1
            ):
                return
        elif draft and strings[0] == self.current and self._may_extend(draft):
            strings = strings[1:]
        else:
            draft, strings = self._branch(run)
        if draft is None:
            return
        skipped = len(run.strings) - len(strings)
        for at, string in enumerate(strings, start=skipped):
            if at in run.omissions:
                draft.omission = len(draft.strings)
            self._append(draft, string)
        draft.is_story, draft.awaits_string = (
            False,
            run.trails and not run.after.strip(_PUNCTUATION),
        )
        draft.is_inline = len(run.strings) > 2
        if self.current != self.level.goal and (
            OMISSION_NOTE in run.after
            or cues.OMISSION.search(run.after)
            or re.match(rf"\s*{cues.ELLIPSIS}\s*$", run.after)
        ):
            draft.omission = len(draft.strings)

    def _awaited(self, string: str | None) -> bool:
        return string not in (self.current, self.level.start) or self._is_legal(string)

    def _may_extend(self, draft: Draft) -> bool:
        if len(draft.strings) == 1:
            draft.first = self.index
            return True
        if self.current in (self.level.goal, self.level.start):
            return self._goes_on() and not self._was_retracted()
        return True

    def _branch(self, run: Run) -> tuple[Draft | None, list[str | None]]:
        """For a run that does not go on from the last string: its chain, and what to add."""
        first, *rest = run.strings
        old = self.draft
        if first is None:
            return None, []
        if old and len(old.strings) > 1 and self.current != self.level.goal:
            is_next = self._goes_on() and not self._was_retracted()
            is_listed = self.sentence.number is not None and bool(old.numbers)
            if old.omission == len(old.strings) and first not in old.strings:
                return old, run.strings
            if is_next and len(run.strings) == 2 and (is_listed or first != self.level.start):
                old.jump = old.jump or len(old.strings)
                return old, rest
            if first in old.strings[1:] and first != self.level.start and not self.sentence.label:
                kept = old.strings[: old.strings.index(first) + 1]
                draft = self._open(kept)
                draft.first = old.first
                draft.gap, draft.jump = (
                    n if n and n < len(kept) else None for n in (old.gap, old.jump)
                )
                return draft, rest
        return self._open([first]), rest

    # Strings without arrows.

    def _cue(self, run: Run) -> bool:
        return bool(
            cues.BEFORE_RESULT.search(run.before[-40:]) or cues.AFTER_RESULT.match(run.after)
        )

    def _take_strings(self, runs: list[Run]) -> None:
        sentence = self.sentence
        quotes_rule = any(run.has_arrow for run in runs) or bool(
            re.search(r"(?i)⇔|rule|規則|revers|swap|反転", sentence.bare)
        )
        singles = self._singles(runs)
        if not singles:
            return
        strings = [run.strings[0] or "" for run in singles]
        if sentence.field is Field.GOAL:
            if (
                self.draft
                and len(self.draft.strings) > 1
                and self._goes_on()
                and self._is_legal(strings[0])
                and self.current != self.level.goal
            ):
                self._append(self.draft, strings[0])
            return
        lead = runs[0].before.strip(_PUNCTUATION)
        is_bare = (
            len(singles) == 1
            and singles[0] is runs[0]
            and not lead
            and not re.match(r"\s?[A-Za-z]|[ぁ-ん]", singles[0].after)
        )
        if is_bare and not sentence.is_row:
            self._take_listed(strings[0])
            return
        is_step = sentence.number is not None or sentence.is_row or quotes_rule
        if self.level.start in strings and not self._returns_to_start(singles, is_step):
            self._open([self.level.start])
            singles = singles[strings.index(self.level.start) + 1 :]
        if not cues.TASK.search(sentence.text) or sentence.number is not None:
            self._take_results(singles, is_step)

    def _singles(self, runs: list[Run]) -> list[Run]:
        """The strings on their own, without the sides in "replace bc with b"."""
        dropped: set[int] = set()
        for index, (left, right) in enumerate(zip(runs, runs[1:], strict=False)):
            is_rule = (left.strings[0], right.strings[0]) in self.sides
            if is_rule and cues.BETWEEN_SIDES.fullmatch(right.before):
                is_whole = left.strings[0] == (self.current or self.level.start)
                dropped |= set() if is_whole else {index, index + 1}
        return [run for at, run in enumerate(runs) if not run.has_arrow and at not in dropped]

    def _returns_to_start(self, singles: list[Run], is_step: bool) -> bool:
        if self.draft is None or len(self.draft.strings) == 1 or not is_step:
            return False
        if self.current == self.level.goal or self._was_retracted():
            return False
        is_result = singles[-1].strings[0] == self.level.start and self._is_legal(self.level.start)
        return (
            self.current == self.level.start
            or is_result
            or (self.sentence.number is not None and self._goes_on())
        )

    def _take_listed(self, string: str) -> None:
        """A string that has its line to itself, but for notes."""
        draft = self.draft
        is_open = draft and (draft.awaits_string or not draft.is_inline)
        if draft and self.current == self.level.goal:
            is_open = is_open and self._goes_on() and string not in (self.current, self.level.start)
        elif draft and string == self.current:
            is_bare = self.sentences[draft.last].bare.strip(_PUNCTUATION) == string
            if not (is_bare and self._goes_on() and self._is_legal(string)):
                draft.first = self.index if len(draft.strings) == 1 else draft.first
                draft.last = self.index
                return
        elif string == self.level.start:
            is_open = is_open and self._goes_on() and self._is_legal(string)
        if draft and is_open:
            self._append(draft, string)
        else:
            draft = self._open([string])
        draft.is_story = False

    def _take_results(self, singles: list[Run], is_step: bool) -> None:
        """The strings that a sentence gives as the results of moves."""
        sentence = self.sentence
        if self.current == self.level.goal and not (sentence.number and self._goes_on()):
            return
        if self.draft and self.draft.is_inline and self.draft.omission is None:
            return
        hinted = [
            run
            for run in singles
            if self._cue(run)
            or cues.MAY_PRECEDE_RESULT.search(run.before[-12:])
            or not run.before.strip(_PUNCTUATION)
        ]
        results = [run for run in hinted if self._cue(run)]
        if not results and is_step:
            fresh = [run for run in hinted if run.strings[0] != self.current]
            legal = [run for run in fresh if self._is_legal(run.strings[0])]
            final = [
                run
                for run in fresh
                if not run.after.strip(_PUNCTUATION)[:1].isalpha() or sentence.is_row
            ]
            final = [
                run
                for run in final
                if not re.search(r"\bto\s*$", run.before)
                or run.strings[0] not in (self.current or "")
            ]
            results = (final if final and final[-1] in legal else legal or final)[-1:]
        for run in results:
            string = run.strings[0] or ""
            if self.draft is None:
                self._open([string])
            elif string != self.current:
                if cues.OMISSION.search(sentence.text):
                    self.draft.omission = len(self.draft.strings)
                self._append(self.draft, string)
                self.draft.is_story &= sentence.number is None and not sentence.is_row
