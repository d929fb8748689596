"""Finds claims in a sentence: that there is no solution, or how long the shortest is."""

import re

from chainproof.solver.referee.answers import Assertion, Claim

_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_COUNT = rf"(?<![\w.-])(?P<count>[0-9]{{1,9}}|{'|'.join(_NUMBER_WORDS)})\b"
_COUNT_JA = r"(?<![0-9])(?P<count>[0-9]{1,9}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_MOVES = r"[ -](?:moves?|steps?|rewrites?|(?:rule )?applications?)"
_SOLUTION = r"(?:solutions?|answers?|chains?|sequences?|paths?|derivations?|transformations?|way)"
_NOT = r"(?:cannot|can not|can['’]t|can never|could never)"
_DONE = r"(?:solved|done|reached|transformed|converted|turned|derived|obtained|produced|rewritten)"


def _any_of(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


_NO_SOLUTION = _any_of(
    rf"\bno (?:(?:valid|such|possible|legal|finite) ){{0,2}}{_SOLUTION}\b",
    r"\b(?:un|in)sol[uv]a?ble\b|\bunreachable\b|\bnot (?:solvable|reachable)\b|n['’]t (?:solvable|reachable)",
    r"^\W*(?:impossible|not possible|unsat(?:isfiable)?|none)\W*$",
    r"\b(?:it|this|that|puzzle|problem|level|task|transformation|goal)(?: is|['’]s) (?:\w+ )?(?:impossible|not possible)",
    r"\b(?:impossible|not possible) to (?:solve|reach|transform|convert|turn|get|derive|obtain)",
    rf"\b{_NOT} (?:ever )?be {_DONE}|\b(?:you|one|we) {_NOT} (?:ever )?(?:reach|get to|transform|turn)\b",
    r"\b(?:solution|chain|sequence) (?:does not|doesn['’]t|cannot) exist",
    r"(?:does not|doesn['’]t) (?:have|admit) (?:a|any) solution|there is(?: not|n['’]t) (?:a|any) solution",
    r"(?:解|答え?|解答|解法|正解|手順|方法|過程|経路)[はがも]?、?(?:存在し(?:ない|ません|得)|ありません|な[いし]|無[いし])",
    r"不可能|解けない|解けません|解不能|(?:変換|到達|解くこと|すること|得ること|作ること)[はが]?でき(?:ない|ません)|たどり着け(?:ない|ません)",
)
_SHORTEST = _any_of(
    rf"\b(?:shortest|minimum|minimal|optimal|fewest)\b[^.;0-9]{{0,60}}?{_COUNT}{_MOVES}",
    r"\b(?:shortest|minimum|minimal|optimal|fewest)(?: (?:possible|number|of|moves|steps|length|chain"
    rf"|solution|path|needed|required|count)){{0,6}}(?: is| has length|:| =) ?(?:exactly )?{_COUNT}",
    rf"{_COUNT}{_MOVES},? (?:is |are |at |which is )?(?:the )?\(?(?:shortest|minimum|minimal|optimal)",
    rf"\b(?:needs?|takes?|requires?) exactly {_COUNT}{_MOVES}",
    rf"(?:最短|最小|最少)[^0-9。]{{0,12}}?{_COUNT_JA} ?(?:手|回|ステップ|です|$)",
    rf"{_COUNT_JA} ?(?:手|回|ステップ)[がで]最[短小少]",
)
_BOUND = _any_of(
    rf"\b(?:within|at most|in|of|up to|(?P<below>fewer than|less than|shorter than|under)) {_COUNT}{_MOVES}",
    rf"{_COUNT_JA} ?(?:手|回|ステップ)(?:以内|以下|では|(?P<below>未満))",
)
# These make a sentence a question, a condition, a denial, or a remark on one line of play.
_HEDGE = re.compile(
    r"\?\s*$|\b(?:if|unless|whether|without|otherwise|suppose|assum\w+|at first|initially|might"
    r"|not (?:sure|certain|true|unsolvable|impossible)|(?:don['’]t|do not) (?:think|know)"
    r"|(?:could ?n[o'’]t|can ?n?[o'’]t|did ?n[o'’]t|unable to|failed to) (?:find|prove|tell|say)"
    r"|found no|(?:was|been) found|thought|directly|from (?:here|there)|further|(?:this|that) (?:path|branch|route|way))\b"
    r"|かどうか|なければ|なしで|場合|ではな[いく]|ではありません|わけでは|とは限|見つ[かけ]|かもしれ|直接|ここから|これ以上|この(?:経路|ルート|方法)|思いきや|と思いましたが",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:shorter|fewer|other|better|faster)\b|より短|より少な|他[のに]", re.IGNORECASE
)
_NO_MOVES = re.compile(
    r"\b(?:no|zero|0) (?:moves?|steps?) (?:are |is )?(?:needed|required|necessary)|変換(?:は|の)?(?:不要|必要[はが]?(?:ありません|ない))",
    re.IGNORECASE,
)


def claim_in(sentence: str) -> Claim | None:
    for clause in reversed(
        re.split(
            r"(?i);|\b(?:so|therefore|hence|thus|but)\b|したがって|よって|ので|ため、", sentence
        )
    ):
        if not _HEDGE.search(clause) and (claim := _claim(clause)):
            return claim
    return None


def _claim(clause: str) -> Claim | None:
    if _NO_MOVES.search(clause):
        return Claim(Assertion.SHORTEST, 0)
    if (found := _search(_SHORTEST, clause)) and not re.search(
        r"at (?:least|most)|以[上下]", clause
    ):
        return Claim(Assertion.SHORTEST, _number(found["count"]))
    if not _search(_NO_SOLUTION, clause):
        return None
    if found := _search(_BOUND, clause):
        moves = _number(found["count"]) - bool(found["below"])
        return Claim(Assertion.NONE_WITHIN, moves) if moves >= 0 else None
    return None if _COMPARISON.search(clause) else Claim(Assertion.NO_SOLUTION)


def _search(patterns: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(text) for pattern in patterns)), None)


def _number(word: str) -> int:
    if word.isascii():
        return int(word) if word.isdigit() else _NUMBER_WORDS.index(word.lower())
    tens, ten, ones = word.rpartition("十")
    value = "〇一二三四五六七八九".find  # Of the empty string, 0.
    return (10 * (value(tens) or 1) if ten else 0) + value(ones)
