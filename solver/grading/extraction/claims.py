"""Reads a sentence as a claim: that there is no solution, or how long the shortest is.

A claim is one known phrase among words that only name the level. Any other word, whether it denies,
doubts or asks, makes the sentence no claim, so that no list of such words is needed.
"""

import re

from chainproof.solver.grading.answers import NO_SOLUTION, Assertion, Claim
from .lexicon import Lexicon, words

_NUMBER_WORDS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen"
    "|sixteen|seventeen|eighteen|nineteen|twenty"
)
_DIGIT = "[一二三四五六七八九]"
_COUNT = (
    rf"(?<![0-9.-])(?P<count>[0-9]{{1,9}}|\b(?:{_NUMBER_WORDS})\b|{_DIGIT}?十{_DIGIT}?|{_DIGIT})"
)
_MOVES = r"(?:[ -](?:moves?|steps?|rewrites?|(?:rule )?applications?)| ?(?:手|回|ステップ))"
_SOLUTION = r"(?:solutions?|chains?|sequences?|paths?|derivations?|transformations?)"
_CANNOT = r"(?:cannot|can not|can['’]t|can never)"
_DO = r"(?:solve|reach|transform|convert|turn|get|derive|obtain|reduce)"
_DONE = r"(?:solved|reached|transformed|converted|turned|derived|obtained|produced|reduced)"
FLAG = words(  # As a program would say it.
    r"(?:is|has|goal|solution)?[_ ]?(?:solvable|possible|feasible|reachable|can[_ ]?be[_ ]?solved"
    r"|solution(?:[_ ]?exists)?): (?:false|no)"
    r"|(?:is[_ ]?)?(?:unsolvable|impossible|no[_ ]?solution): (?:true|yes)"
    r"|(?:status|result|verdict|outcome): (?:unsolvable|impossible|no[_ ]?solution)"
)
_NONE = words(
    rf"\bno[ _](?:(?:valid|such|possible|legal|finite) ){{0,2}}{_SOLUTION}\b(?: is possible)?",
    rf"\bno way to {_DO}|\bthere(?: is|['’]s) no (?:valid )?answer|^\W*+unsat(?:isfiable)?",
    r"\b(?:(?:un|in)sol(?:va|u)ble|impossible)\b|(?:\bnot|n['’]t) (?:solvable|possible)\b",
    r"\b(?:goal|target)(?: string)?(?: \S++)? is(?: un| not |n['’]t )reachable",
    rf"\b{_CANNOT} (?:ever )?be {_DONE}|\b(?:you|one|we) {_CANNOT} (?!solve){_DO}\b",
    rf"\b{_SOLUTION} (?:does not|doesn['’]t|cannot) exist",
    rf"\b(?:does|is)(?: not|n['’]t) (?:have |admit |exist )?(?:a|any) (?:valid )?{_SOLUTION}",
    r"(?:解|答え?|解答|解法|正解|手順|方法|過程|経路)[はがも]?、?"
    r"(?:存在し(?:ない|ません)|ありません|な[いし]|無[いし])|不可能|解答?不能",
    r"(?:(?<=[題ル]は)解け|たどり着け|(?:変換|到達|クリア|(?:解く|する|得る|作る)こと)[はが]?でき)(?:ない|ません)",
)
_NONE_AFTER_A_LABEL = words(r"\W*+(?:none|なし|無し|無理|ありません|存在し(?:ない|ません))\W*+")
_BOUND = (
    words(
        r"\b(?:within|(?:in |with |of )?(?:at most|up to|(?P<below>(?:fewer|less) than|under)))"
        rf" {_COUNT}{_MOVES}"
    ),
    words(rf"{_COUNT}{_MOVES}(?:以内|以下|(?P<below>未満))"),
)
_LEAST = words(r"\b(?:shortest|minimum|minimal|optimal|fewest)\b(?: possible)?|最[短小少]")
_LENGTH = words(rf"{_COUNT}{_MOVES}?")
_LEVEL_WORDS = (
    r"\b(?:(?:given |provided |available |allowed |valid )?(?:rules?|transitions|transformations)"
    r"|(?:given |original |final )?(?:start|starting|initial|goal|target|empty)(?: string| state)?"
    r"|(?:the|given|original) string|without (?:exceeding|breaking)|(?:usage )?limits|that can"
    rf"|puzzle|problem|level|task|transformation|answer is|moves|steps|{_DO}s?|leads?|exists?"
    r"|has|is|are|s|the|an?|this|that|these|it|there|(?:i|we) (?:conclude|believe|think)"
    r"|of|to|into|from|for|with|under|within|using|by|applying"
    r"|at all|sadly|unfortunately|clearly|simply|indeed|in fact)\b"
    r"|(?:この|与えられた|これらの)?(?:問題|パズル|(?:変換)?規則|ルール)|(?:元|目的)の?文字列|変換"
    r"|する|残念ながら|から|まで|です|である|だ|[はがをにでへの]|[\s.,:!。、→\"'’「」]|->"
)
_ABOUT_THE_LEVEL = words(_LEVEL_WORDS)
_ABOUT_A_LENGTH = words(
    rf"\b(?:{_SOLUTION}|length|number|takes?|needs?|requires?|exactly|which)\b|手数|手順|解|[=()]",
    _LEVEL_WORDS,
)
# A reason may lead up to a claim, or follow it.
_UP_TO = words(
    r".*(?:(?:^|[,;] |\band )(?:so|therefore|thus|hence|consequently|in conclusion|(?:which|this)"
    r" means)\b|したがって|よって|以上より|(?:ので|ため|から)、)|(?:since|because|as|after)\b.*,"
)
_REASON = words(r"[:;(—]| - |(?P<why>,? (?:because|since|as|due to) )")
GIVES_A_REASON = words(
    r"\b(?:rule|transition|letter|character|string|limit|move|goal|count|number|length|parity"
    r"|invariant|reason|explanation|proof|because|why)|規則|文字|回数|個数|理由|解説|なぜ"
)
_LONGEST_CLAIM = 200


def claim_in(lexicon: Lexicon, sentence: str, is_labelled: bool = False) -> Claim | None:
    if FLAG.fullmatch(sentence.strip(' ."')) or (
        is_labelled and _NONE_AFTER_A_LABEL.fullmatch(sentence)
    ):
        return NO_SOLUTION
    for end in sorted((lexicon.start, lexicon.goal), key=len, reverse=True):
        if len(end) > 1 or end not in "aI":
            sentence = re.sub(rf"(?a)(?<!\w){re.escape(end)}(?!\w| moves?\b|手)", "it", sentence)
    leading = _UP_TO.match(sentence)
    for clause in sentence, sentence[leading.end() if leading else 0 :]:
        reason = _REASON.search(clause)
        is_reason = reason and (reason["why"] or GIVES_A_REASON.search(clause, reason.end()))
        for said in clause, clause[: reason.start()] if reason and is_reason else "":
            if len(said) < _LONGEST_CLAIM and (claim := _plain_claim(said.strip())):
                return claim
    return None


def _plain_claim(clause: str) -> Claim | None:
    rest, denials = _NONE.subn(" ", clause, count=1)
    if denials:
        bound = next(filter(None, (pattern.search(rest) for pattern in _BOUND)), None)
        if _ABOUT_THE_LEVEL.sub("", rest.replace(bound[0], " ") if bound else rest):
            return None
        moves = _number(bound["count"]) - bool(bound["below"]) if bound else 0
        return NO_SOLUTION if not bound else Claim(Assertion.NONE_WITHIN, moves)
    rest, superlatives = _LEAST.subn(" ", clause, count=1)
    length = _LENGTH.search(rest)
    if superlatives and length and not _ABOUT_A_LENGTH.sub("", rest.replace(length[0], " ", 1)):
        return Claim(Assertion.SHORTEST, _number(length["count"]))
    return None


def _number(word: str) -> int:
    if word.isascii():
        return int(word) if word.isdigit() else _NUMBER_WORDS.split("|").index(word.lower())
    tens, ten, ones = word.rpartition("十")
    value = "〇一二三四五六七八九".find  # Of the empty string, 0.
    return (10 * (value(tens) or 1) if ten else 0) + value(ones)
