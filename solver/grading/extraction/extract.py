"""Finds the answer of a reply: its last labelled answer to this level, or else its last answer.

Two that are offered as alternatives are none, nor is one that the reply takes back. Which answer is
right never decides, so a wrong final answer is not saved by a right draft.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from chainproof.puzzles.level import Level
from chainproof.solver.grading.answers import NO_SOLUTION, Answer, Claim, RuleNumbers, Strings
from chainproof.solver.grading.assignment import is_solution
from chainproof.solver.grading.reasoning import visible
from .chains import WrittenChain, find_chains
from .claims import GIVES_A_REASON, claim_in
from .lexicon import Lexicon, Tick, has_words, words
from .move_lists import find_move_lists
from .other_problems import without_other_problems
from .prose import Label, labels, sentences_of
from .structured import is_one_value, with_json_read

# So many characters are read after the last label, or before the end; more if the answer runs on.
_REACH = 16_000
_NO_RULES = RuleNumbers(())
_OR = r"\b(?:or|otherwise|else|unless|if not)\b|または|あるいは|もしくは|それとも| / | か "
_MAYBE = r"\b(?:maybe|perhaps|possibly|alternatively|(?:may|might|could) be)\b|かもしれ\w*+"
_OFFERS = words(_OR, _MAYBE, r"\b(?:if (?:that|this|it|so)\b[^,:]{0,40}[,:]|failing that)")
_ENDS_OPEN = words(rf"(?:{_OR})\W?$")
_DOUBTS = words(rf"\W*+(?:(?:but|though|however),? )?(?:it |there )?(?:{_OFFERS.pattern}|ただし)")
_CLAUSE_END = words(_OFFERS.pattern, r"[,;:()|]|\b(?:but|however|either)\b|ただし")
_TAKES_BACK = words(
    r"^\W*+(?>(?:no|wait|oops|hmm+|sorry|actually|but)\W++)*+(?:scratch that|I was wrong|I take"
    r"|never mind|ignore th|just kidding|(?:or )?(?:maybe|perhaps) not\b|(?:(?:that|this|which)"
    r"(?: \w++){0,2}? ?)?(?:(?:is|was|would be|['’]s) (?:wrong|illegal|(?:in|not )(?:right|correct"
    r"|valid))|fails\b|does ?n[o'’]t work))",
    r"^\W*?[✗✘❌]|^(?:いや、?)?(?:[こそ]れ)?は(?:誤り|間違)|^間違え",
)
_RECONSIDERS = words(
    r"\W*+(?:but )?(?:no[,.!]|wait|oops|hmm|sorry|actually|correction|on second|let me (?!know)"
    r"|いや|待って|訂正|失礼)"
)
_POINTS_BACK = words(r"\b(?:above|shown|yes|solvable|possible|moves?|steps?)\b|上記|以上|可能|手")
_FAREWELL = words(r"(?:I )?hope (?:this|that) helps\W*+|let me know if.*|(?:\w++: )?(?:\[\]|null)")


class _Standing(IntEnum):
    """Only where a reply has no ANSWER does what it merely mentions count."""

    STRAY = 0  # A chain that does not begin on the start.
    LENGTH = 1  # A claim about it.
    WORKING = 2  # A chain that stops short, and that prose follows.
    SUMMARY = 3  # Just "start → goal".
    REMARK = 4  # Rule numbers in passing, or a chain that may only quote rules.
    ANSWER = 5


class _Candidate(NamedTuple):
    answer: Answer | None  # None if it is cut off.
    standing: _Standing
    first: int  # Its first and last sentence.
    last: int
    rest: str = ""  # What follows it there.


def extract_answer(level: Level, reply: str, tick: Tick = lambda: None) -> Answer | None:
    """`tick` may raise, to stop."""
    lexicon = Lexicon(level, tick)
    text = re.sub(r"\A```\w*\n|\n```\Z", "", visible(reply).strip())
    text = without_other_problems(lexicon, text)
    reach = len(text) if is_one_value(text) else _REACH
    label = next(labels(text, backwards=True), None) if len(text) > reach else None
    while label and label[0] + reach < len(text):
        passage = _Passage(lexicon, text[max(0, label[0] - _REACH // 8) : label[0] + reach])
        if not (chosen := passage.labelled()):
            break
        if chosen.last < len(passage.sentences) - 2:
            return passage.answer()
        reach = len(text)
    passage = _Passage(lexicon, text[-reach:])
    if reach < len(text) and passage.may_begin_earlier():
        passage = _Passage(lexicon, text)
    return passage.answer()


class _Passage:
    """A text's sentences, and the candidates in them, in the order in which they end."""

    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self.lexicon, (text, self.marks) = lexicon, with_json_read(lexicon, text)
        self.sentences = sentences_of(lexicon, text)
        found = [*self._chains(), *self._lists(), *self._claims()]
        if NO_SOLUTION in (candidate.answer for candidate in found):
            found = [c for c in found if c.answer != _NO_RULES]  # "[]" only says so again.
        self.candidates = sorted(found, key=lambda candidate: candidate.last)

    def answer(self) -> Answer | None:
        chosen = self.labelled() or self._last(self.candidates)
        return None if chosen is None or self._is_hedged(chosen) else chosen.answer

    def may_begin_earlier(self) -> bool:
        chosen = self.labelled() or self._last(self.candidates)
        return (
            chosen is not None
            and chosen.first < 2
            and any(c is chosen for c in self.candidates[:1])
        )

    def labelled(self) -> _Candidate | None:
        """What the last label stands before, or what the reply then puts in its place."""
        marked = [at for at, sentence in enumerate(self.sentences) if sentence.label]
        for at in reversed(marked[-20:]):
            sentence, later = self.sentences[at], [c for c in self.candidates if c.first >= at]
            is_promise = sentence.label is Label.ANSWER
            near = [c for c in later if self.sentences[c.first].line <= sentence.line + is_promise]
            near = [c for c in near if c.standing != _Standing.LENGTH]
            own = min(near, key=lambda c: (c.first, -c.standing), default=None)
            if own and (own.last == own.first or is_promise):
                return self._revised(own, later[later.index(own) + 1 :])
            if is_promise and (best := self._last(later)) and best.standing > _Standing.LENGTH:
                return best
            says_goal = sentence.text.strip('". ') == self.lexicon.goal and sentence.text
            if is_promise and not (later or says_goal or _POINTS_BACK.search(sentence.text)):
                return _Candidate(None, _Standing.ANSWER, at, at)
        return None

    def _revised(self, own: _Candidate, later: list[_Candidate]) -> _Candidate:
        """The labelled answer, unless the reply takes it back or works on to another."""
        after = enumerate(self.sentences[own.last + 1 :], own.last + 1)
        turn = next((at for at, sentence in after if _RECONSIDERS.match(sentence.text)), None)
        nothing = own._replace(answer=None)
        if self._is_taken_back(own):
            return self._last(later) or nothing
        if own.last > own.first:  # The label may head the working that a closing list sums up.
            closing = self._last([c for c in later if isinstance(c.answer, RuleNumbers)])
            own = closing if closing and closing.standing is _Standing.ANSWER else own
        if turn is None:
            return own
        new = self._last([c for c in later if c.last >= turn and c.standing is _Standing.ANSWER])
        return new or (nothing if isinstance(own.answer, Claim) else own)

    def _last(self, pool: list[_Candidate]) -> _Candidate | None:
        ranked = sorted(pool, key=lambda candidate: candidate.standing)
        return next((c for c in ranked[:-50:-1] if not self._is_taken_back(c)), None)

    def _is_taken_back(self, candidate: _Candidate) -> bool:
        """By the rest of its sentence, by the next two, or by the last of the reply."""
        at = candidate.last
        following = next((c.first for c in self.candidates if c.first > at), len(self.sentences))
        after = self.sentences[at + 1 : following]
        is_pause = after and len(after[0].text) < 9  # Such as "Wait."
        closing = after[-1:] if following == len(self.sentences) else []
        texts = (sentence.text for sentence in (*after[: 2 if is_pause else 1], *closing))
        return any(map(_TAKES_BACK.search, (candidate.rest, *texts)))

    def _is_hedged(self, chosen: _Candidate) -> bool:
        """Whether its sentence, or one that "or" joins to it, offers another answer beside it."""
        texts, first, last = [s.text[-2000:] for s in self.sentences], chosen.first, chosen.last

        def is_joined(at: int) -> object:
            before = texts[at - 1][-20:]
            return 0 < at < len(texts) and (_DOUBTS.match(texts[at]) or _ENDS_OPEN.search(before))

        while first > chosen.first - 2 and is_joined(first):
            first -= 1
        while last < chosen.last + 2 and is_joined(last + 1):
            last += 1
        said = "; ".join([*texts[first : chosen.first + 1], *texts[chosen.last : last + 1]])
        clauses = _CLAUSE_END.split(re.sub(_MAYBE, "", said))[:50]
        if isinstance(chosen.answer, Claim):
            return last > chosen.last
        if NO_SOLUTION in (claim_in(self.lexicon, clause) for clause in clauses):
            return True
        # Rule numbers may restate a chain, and two solutions are no guess.
        offered = {
            c.answer
            for c in self.candidates
            if first <= c.last and c.first <= last and type(c.answer) is type(chosen.answer)
            if c.standing >= _Standing.SUMMARY and not self._is_taken_back(c)
        }
        return (
            len(offered) > 1 and bool(_OFFERS.search(said)) and not all(map(self._solves, offered))
        )

    def _solves(self, answer: Answer | None) -> bool:
        if not isinstance(answer, Strings) or answer.gap or answer.jump:
            return False
        return is_solution(self.lexicon.level, answer.strings)

    def _chains(self) -> Iterator[_Candidate]:
        whole: list[str] = []
        for chain in find_chains(self.lexicon, self.sentences):
            if (standing := self._standing(chain, whole)) is not None:
                answer = Strings(tuple(chain.strings), chain.gap, chain.jump)
                rest = chain.latest.after if chain.latest else ""
                yield _Candidate(answer, standing, chain.first, chain.last, rest[:200])
                whole = chain.strings if standing is _Standing.ANSWER else whole

    def _standing(self, chain: WrittenChain, earlier: list[str]) -> _Standing | None:
        strings, lexicon, closing = chain.strings, self.lexicon, self.sentences[chain.last]
        starts, ends = lexicon.is_start(strings[0]), lexicon.is_goal(strings[-1])
        if chain.latest is None or not (chain.is_laid_out or (starts and ends and strings[2:])):
            return None
        is_in_prose = has_words(chain.latest.before[-12:].rpartition(":")[2] + chain.latest.after)
        if len(strings) == 1 and not (chain.gap or chain.awaits_string):
            return _Standing.REMARK if starts and ends else None
        if not starts:
            return None if chain.may_be_rules and is_in_prose else _Standing.STRAY
        if len(strings) == 2 and ends and (chain.gap or not lexicon.is_move(*strings)):
            is_task = is_in_prose and not closing.label
            return None if is_task else _Standing.SUMMARY
        if chain.may_be_rules and (is_in_prose or not ends):
            return _Standing.REMARK if ends else None if is_in_prose else _Standing.WORKING
        quotes = strings == earlier[: len(strings)] and not chain.awaits_string
        is_working = not ends and (quotes or has_words(chain.latest.after))
        return _Standing.WORKING if is_working else _Standing.ANSWER

    def _lists(self) -> Iterator[_Candidate]:
        for first, last, moves, is_offered in find_move_lists(self.lexicon, self.sentences):
            standing = _Standing.ANSWER if is_offered else _Standing.REMARK
            rest = self.sentences[last].text.rpartition("]")[2]
            yield _Candidate(moves, standing, first, last, rest[:200])
        for at, sentence in enumerate(self.sentences if self.marks else ()):
            for given in filter(None, map(self.marks.get, sentence.text)):
                starts = not isinstance(given, Strings) or self.lexicon.is_start(given.strings[0])
                yield _Candidate(given, _Standing.ANSWER if starts else _Standing.STRAY, at, at)

    def _claims(self) -> Iterator[_Candidate]:
        """A claim closes the reply, or has a label and is followed by its reason at most."""
        texts = [sentence.text for sentence in self.sentences]
        while texts and (_FAREWELL.fullmatch(texts[-1]) or self.marks.get(texts[-1]) == _NO_RULES):
            texts.pop()
        marked = [at for at, s in enumerate(self.sentences[: len(texts)]) if s.label][-20:]
        for at in sorted({*marked, len(texts) - 1} - {-1}):
            text, is_labelled, sign = texts[at], at in marked, texts[at - 1][-1] if at else "."
            is_whole = is_labelled or not (sign == ":" or (sign.isalpha() and text[:1].islower()))
            is_closing = at == len(texts) - 1 or GIVES_A_REASON.search(texts[at + 1])
            if is_whole and is_closing and (claim := claim_in(self.lexicon, text, is_labelled)):
                standing = _Standing.ANSWER if claim == NO_SOLUTION else _Standing.LENGTH
                yield _Candidate(claim, standing, at, at)
