"""The strict reader: only the last answer in a format that a prompt asks for counts.

It reads no prose and solves nothing, so a reply has one answer at most, whatever else it says.
"""

import re

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.corridor import as_corridor
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_chain
from .answers import NO_SOLUTION, Claim, Strings, play_lurd
from .reasoning import visible

_LABEL = re.compile(r"[ \t#*\ufeff]*+(?:Answer|答え)(?:\*\*)?[:：](?:\*\*)?")
_TAG, _BOX = "<answer>", "\\boxed{"
_WRAPPED = re.compile(
    r"<answer>\s*+(?P<tags>.*)\s*</answer>|\\boxed\{(?P<boxed>.*)\}[$*]*+(?:\s*+\\[\])])?"
)
# Tags or a box begin their sentence, but for these words. So "it is not \boxed{…}" is no answer.
_LEAD_IN = re.compile(
    r"(?i)(?:^|[.!。]\s?)[\s#*]*+(?>(?:so|therefore|thus|hence|the|my|final)\b[ ,*]*+)*+"
    r"(?:(?:answer|答え)[ *]*+(?:is|は)?[:：]?)?(?>[\s$*]|\\[\[(])*+\Z"
)
_LATEX = (
    (r"\\(?:text|texttt|mathrm|mathtt)\{([^{}]*+)\}", r"\1"),
    (r"\\(?:to|(?:long)?rightarrow|Rightarrow)(?![A-Za-z])", "→"),
    (r"\\(?:var)?epsilon(?![A-Za-z])", "ε"),
    (r"\\[ ,;]", " "),
)
_NO_SOLUTION = re.compile(r"(?i:no\ssolution)|解なし")
_LURD = re.compile(r"[lurdLURD ,]++")
_PLAIN_CHAIN = re.compile(r"[0-9A-Za-z]++(?>→[0-9A-Za-z]++)*+")
# What follows the answer must not take it back, offer another, or pose a problem, as a prompt does.
_SEQUEL = re.compile(
    r"(?im)^\W*?(?:→|->|(?:or|unless|otherwise|alternatively|maybe|perhaps|but|no(?=[,.!])|wait"
    r"|actually|hmm+|oops|sorry|correction|let me (?!know)\w+|final answer)\b|[(（](?:problem"
    r"|example|問題|例)|または|あるいは|もしくは|いや|待って|訂正|最終)"
)
_OTHER_VERDICT = re.compile(r"(?i)no\ssolution(?! (?:with|in|is shorter))|unsolvable|解なし")
_ALTERNATIVE = re.compile(r"(?i)(?:\bor|または|あるいは|もしくは)\W*+\Z")
_NEARBY = 300


def strict_answer(level: Level, reply: str) -> Strings | Claim | None:
    """What the last `Answer:` line, `<answer>` tags or `\\boxed{}` give, if that is one answer."""
    said = visible(reply)
    label, wrapper = _last_label(said), max(said.rfind(_TAG), said.rfind(_BOX))
    if wrapper > (label.start() if label else -1):
        if not (found := _unwrapped(said, wrapper)):
            return None
        text, end = found
    elif label:
        end = said.find("\n", label.end()) % (len(said) + 1)
        text = said[label.end() : end]
    else:
        return None
    answer = _read_line(level, text)
    if sequel := said[end : end + _NEARBY].strip():
        is_doubted = answer is not NO_SOLUTION and _OTHER_VERDICT.search(sequel)
        return None if is_doubted or _SEQUEL.search(sequel) else answer
    return answer


def _last_label(said: str) -> re.Match[str] | None:
    """Only lines with a label's first letter are looked at, as `rfind` is fastest for one."""
    english, japanese = said.rfind("A"), said.rfind("答")
    while (at := max(english, japanese)) >= 0:
        start = said.rfind("\n", 0, at) + 1
        if label := _LABEL.match(said, start):
            return label
        english = said.rfind("Answer", 0, start) if english >= start else english
        japanese = said.rfind("答え", 0, start) if japanese >= start else japanese
    return None


def _unwrapped(said: str, at: int) -> tuple[str, int] | None:
    """What the tags or the box at that place hold, and where they end, if they stand alone."""
    before, found = said[max(0, at - _NEARBY) : at], _WRAPPED.match(said, at)
    if before.rstrip().endswith(_TAG):  # A box inside tags.
        before = before.rstrip().removesuffix(_TAG)
    line = before.rpartition("\n")[2]
    if not found or _ALTERNATIVE.search(before) or not _LEAD_IN.search(line):
        return None
    end = said.find("\n", found.end()) % (len(said) + 1)
    if (
        _TAG in line
        or _BOX in line
        or said[found.end() : end].strip(" .。\r") not in ("", "</answer>")
    ):
        return None
    if (text := found["boxed"]) is None:
        return found["tags"], end
    for pattern, plain in _LATEX:
        text = re.sub(pattern, plain, text)
    return text, end


def _read_line(level: Level, line: str) -> Strings | Claim | None:
    line = line.strip().strip("`* ")
    if line.endswith((".", "。")) and not _may_end_the_goal(level, line[-1]):
        line = line[:-1].rstrip("`*")
    if _PLAIN_CHAIN.fullmatch(plain := line.replace("->", "→").replace(" → ", "→")):
        strings = tuple(plain.split("→"))
    elif _NO_SOLUTION.fullmatch(line):
        return NO_SOLUTION
    else:
        strings = _in_notation(line)
    if len(strings) < 2 and _LURD.fullmatch(line) and (corridor := as_corridor(level)):
        return play_lurd(corridor, re.sub("[ ,]", "", line))
    return Strings(strings) if len(strings) > 1 or any(map(level.is_start, strings)) else None


def _may_end_the_goal(level: Level, sign: str) -> bool:
    return level.goal.endswith(sign) if level.goal_pattern is None else sign in level.letters()


def _in_notation(line: str) -> tuple[str, ...]:
    """The chain, or no strings. One that ends in an arrow was cut off: the empty string is ε."""
    try:
        strings = parse_chain(line)
    except LevelError:
        return ()
    return strings if strings[-1] or line.endswith(("ε", '""')) else ()
