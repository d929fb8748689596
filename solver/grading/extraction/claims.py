"""Finds claims in a sentence: that there is no solution, or how long the shortest is."""

import re

from chainproof.solver.grading.answers import NO_SOLUTION, Assertion, Claim
from .cues import words
from .runs import Lexicon

_NUMBER_WORDS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen|twenty"
)
_COUNT = rf"(?<![\w.-])(?P<count>[0-9]{{1,9}}|{_NUMBER_WORDS})\b"
_DIGIT_JA = "[一二三四五六七八九]"
_COUNT_JA = rf"(?<![0-9])(?P<count>[0-9]{{1,9}}|{_DIGIT_JA}?十{_DIGIT_JA}?|{_DIGIT_JA})"
_MOVES = r"[ -](?:moves?|steps?|rewrites?|(?:rule )?applications?)"
_MOVES_JA = " ?(?:手|回|ステップ)"
_LEAST = r"(?:shortest|minimum|minimal|optimal|fewest)"
_SOLUTION = r"(?:solutions?|chains?|sequences?|paths?|derivations?|transformations?)"
_CANNOT = r"(?:cannot|can not|can['’]t|can never|could never)"
_DO = r"(?:solve|reach|transform|convert|turn|get (?:from|to)|derive|obtain|do (?:it|this))"
_DONE = r"(?:solved|done|reached|transformed|converted|turned|derived|obtained|produced|rewritten)"
_IMPOSSIBLE = r"(?:impossible|not possible)"
_NONE = r"(?:unsolvable|impossible|no[_ ]?solution)"
FLAG = words(  # As a program would say it.
    r"(?:is|has|goal|solution)?[_ ]?(?:solvable|possible|feasible|reachable|can[_ ]?be[_ ]?solved"
    rf"|solution(?:[_ ]?exists)?): (?:false|no)|(?:is)?[_ ]?{_NONE}: (?:true|yes)|\w++: {_NONE}"
)
_NO_SOLUTION = words(
    rf"\bno (?:(?:valid|such|possible|legal|finite) ){{0,2}}{_SOLUTION}\b",
    rf"\bno way to {_DO}|\bthere(?: is|['’]s) no (?:valid )?answer|\bno answer exists",
    rf"^\W*+(?:{FLAG.pattern})\W*+$",
    r"\b(?:un|in)sol(?:va|u)ble\b|\bunreachable\b|(?:\bnot|n['’]t) (?:solvable|reachable)\b",
    rf"^\W*(?:{_IMPOSSIBLE}|unsat(?:isfiable)?|none|no answer|no_solution|なし|無し|無理)\W*$",
    r"\b(?:it|this|that|puzzle|problem|level|task|transformation|goal)(?: is|['’]s) (?:\w+ )?"
    + _IMPOSSIBLE,
    rf"\b{_IMPOSSIBLE} to {_DO}|\b{_CANNOT} (?:ever )?be {_DONE}",
    rf"\b(?:you|one|we) {_CANNOT} (?:ever )?{_DO}\b",
    rf"\bdoes not exist an? (?:valid )?{_SOLUTION}|\bit is ?n['’]t possible",
    rf"\b{_SOLUTION} (?:does not|doesn['’]t|cannot) exist",
    r"(?:(?:does not|doesn['’]t) (?:have|admit)|there is(?: not|n['’]t)) (?:a|any) solution",
    r"(?:解|答え?|解答|解法|正解|手順|方法|過程|経路)[はがも]?、?"
    r"(?:存在し(?:ない|ません|得)|ありません|な[いし]|無[いし])",
    r"^\W*存在し(?:ない|ません)|不可能|解答?不能|(?:解け|たどり着け|作れ)(?:ない|ません)",
    r"(?:変換|到達|クリア|(?:解く|する|得る|作る)こと)[はが]?でき(?:ない|ません)",
)
_SHORTEST = (
    rf"\b{_LEAST}\b[^.;]{{0,80}}?{_COUNT}{_MOVES}",
    rf"\b{_LEAST}\b[^.;]{{0,80}}?(?: is| length(?: of)?|:| =) ?(?:exactly )?{_COUNT}\W*$",
    rf"{_COUNT}{_MOVES},? (?:is |are |at |which is )?(?:the )?\(?{_LEAST}",
    rf"\b(?:needs?|takes?|requires?) exactly {_COUNT}{_MOVES}",
    rf"最[短小少][^0-9。]{{0,12}}?{_COUNT_JA}(?:{_MOVES_JA}|です|。?$)",
    rf"{_COUNT_JA}{_MOVES_JA}[がで]最[短小少]",
)
_BOUND = (
    r"\b(?:within|at most|up to|in(?= \w+ \w+ or)|(?P<below>(?:fewer|less|shorter) than|under))"
    rf" {_COUNT}{_MOVES}",
    rf"{_COUNT_JA}{_MOVES_JA}(?:以内|以下|(?P<below>未満))",
)
_NO_MOVES = words(
    r"\b(?:no|zero|0) (?:moves?|steps?) (?:are |is )?(?:needed|required|necessary)",
    r"変換[はの]?(?:不要|必要[はが]?(?:ありません|ない))",
)
# These make a clause a question, a condition, a denial, or a remark on one line of play.
_HEDGE = words(
    r"\?\s*$|\b(?:if|unless|whether|otherwise|suppose|assum\w+|at first|initially|might|said)\b",
    r"\b(?:maybe|perhaps|possibly|may be|either|(?:end|reply|respond) with)\b|ときは|ください",
    r"\bsolvable or\b|\bor (?:not|solvable)\b|(?:unsolvable|impossible)\"?: (?:false|no\W*+$)",
    r"\bor no solution\W*+$|\bno solution[ ,(]++or (?!chain|path|sequence|way|rather)",
    r"\bwithout (?!exceeding|violating|breaking|going over)",
    r"\bnot (?:sure|certain|true|unsolvable|impossible)|\b(?:don['’]t|do not) (?:think|know)",
    rf"\b(?:could ?n[o'’]t|{_CANNOT}|did ?n[o'’]t|unable to|failed to) (?:find|prove|tell|say)",
    r"\b(?:found no|(?:was|been) found|no \w+ found|thought|directly|from t?here|further)\b",
    r"\b(?:this|that) (?:path|branch|route|way)\b",
    r"かどうか|なければ|なしで|場合|ではな[いく]|ではありません|わけでは|とは限|見つ[かけ]|かもしれ",
    r"直接|ここから|これ以上|この(?:経路|ルート|方法)|思いきや|と思いましたが",
)
# With these, what does not exist is a better chain, or one of some exact length.
_QUALIFIED = words(
    r"\b(?:shorter|fewer|other|better|faster)\b|より短|より少な|他[のに]",
    rf"\b(?:in|of|with) (?:exactly |a )?\w+{_MOVES}|[0-9]{_MOVES_JA}で",
)
_CLAUSE_END = words(
    r";| \((?=[a-z]+ )|\b(?:so(?! far)|therefore|hence|thus|but|because|since)\b",
    r"したがって|よって|ので|ため、",
)


def claim_in(lexicon: Lexicon, sentence: str) -> tuple[Claim, str] | None:
    """The last claim of the sentence, with the clause that makes it."""
    for clause in reversed(_CLAUSE_END.split(sentence)):
        lexicon.tick()
        if (claim := _claim(lexicon, clause)) and not _HEDGE.search(clause):
            return claim, clause
    return None


def _claim(lexicon: Lexicon, clause: str) -> Claim | None:
    if _NO_MOVES.search(clause):
        return Claim(Assertion.SHORTEST, 0)
    found = _search(_SHORTEST, clause)
    if found and not re.search(r"at (?:least|most)|以[上下]", clause):
        return Claim(Assertion.SHORTEST, _number(found["count"]))
    names_both = lexicon.start in clause and lexicon.goal in clause.replace(lexicon.start, "", 1)
    if not _NO_SOLUTION.search(clause) and not (names_both and "is impossible" in clause):
        return None
    if found := _search(_BOUND, clause):
        moves = _number(found["count"]) - bool(found["below"])
        return Claim(Assertion.NONE_WITHIN, moves) if moves >= 0 else None
    return None if _QUALIFIED.search(clause) else NO_SOLUTION


def _search(patterns: tuple[str, ...], text: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(pattern, text, re.I) for pattern in patterns)), None)


def _number(word: str) -> int:
    if word.isascii():
        return int(word) if word.isdigit() else _NUMBER_WORDS.split("|").index(word.lower())
    tens, ten, ones = word.rpartition("十")
    value = "〇一二三四五六七八九".find  # Of the empty string, 0.
    return (10 * (value(tens) or 1) if ten else 0) + value(ones)
