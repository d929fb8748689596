"""Cuts out what a reply says of other problems: worked examples, and those that a model made up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .lexicon import Lexicon
from .prose import labels

_STRING = r"""[ *"`'「]*+(?P<{}>[^\s,;"`'」]*+)[*"`'」]*+"""
_IS = r"""(?:[ _][Ss]tring)?[*"]*+(?: is|[:：]| =|(?= ))"""
_POSED = re.compile(
    r"(?=[SsIi元UHQPpE例#][tnsur文x ：:題.$@\d])"
    rf"(?:(?:Start|start|Initial|initial|元文字列)(?:ing)?{_IS}{_STRING.format('start')}"
    r"(?:[\s,;*-]++(?:and )?|\n.{0,200}+\n[\s*-]*+)"
    rf"(?:[Gg]oal|[Tt]arget|目的文字列){_IS}{_STRING.format('goal')}(?=[,;]|[ \t\r]*+$)"
    r"|(?:User|Human|Q|Problem)\b.{0,20}?(?:[Tt]ransform|[Cc]onvert|[Tt]urn)"
    rf"{_STRING.format('source')} (?:in)?to "
    r"""|problem_id['"]?: ?['"]?(?P<id>[^\s,'"}]++)"""
    r"|(?:Example|例題?) ?\d*+[)）:*]*+[ \t\r]*+$|#[ .$]*+(?P<board>@))",
    re.MULTILINE,
)


def without_other_problems(lexicon: Lexicon, text: str) -> str:
    """Before this level is answered, another ends with its answer; after that, it runs on."""
    if not (cuts := list(_posed(lexicon, text))):
        return text
    kept, was_answered = list[str](), False
    for (start, kind), (end, _) in pairwise([(0, "own"), *cuts, (len(text), "")]):
        if kind == "record" or (kind != "own" and was_answered):
            continue
        part = text[start:end]
        if kind == "other":
            label = next(labels(part), None)
            answer, _, rest = part[label[1] if label else end :].lstrip("*` \n").partition("\n")
            part = part if lexicon.start and answer.startswith(lexicon.start) else f"\n{rest}"
        kept.append(part)
        was_answered = was_answered or any(labels(part))
    return "".join(kept)


def _posed(lexicon: Lexicon, text: str) -> Iterator[tuple[int, str]]:
    """Where each problem begins, and if it is the own, another, another's record, or a board."""
    posed = list(_POSED.finditer(text))
    names = [found["id"].lstrip("0") for found in posed if found["id"]]
    own_name = lexicon.level.name.lstrip("0")
    # A reply may spell the name otherwise, and then it answers the first.
    own_name = names[0] if names and own_name not in names else own_name
    end, is_example = 0, False
    for found in posed:
        at = max(end, text.rfind("{" if found["id"] else "\n", end, found.start()))
        if found["id"]:
            yield at, "own" if found["id"].lstrip("0") == own_name else "record"
        elif not found["board"]:
            said = found["start"] or found["source"], found["goal"]
            ends = zip(said, (lexicon.start, lexicon.goal), strict=True)
            are_own = [own in (given, given.strip("*.")) for given, own in ends if given and own]
            yield at, "own" if are_own and all(are_own) else "other"
        elif not is_example or any(labels(text[end:at])):
            yield at, "board"
        end, is_example = found.end(), not found.lastgroup
