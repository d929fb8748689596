"""Cuts out what a reply says of other problems: worked examples, and those that a model made up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .lexicon import Lexicon
from .prose import labels

_STRING = r"""[ *"`'「]*+(?P<{}>[^\s,;"`'」]*+)[*"`'」]*+"""
_IS = r"""(?:[ _][Ss]tring)?[*"]*+(?: is|[:：]| =|(?= ))"""
_POSED = re.compile(
    rf"(?:Start|start|Initial|initial|元文字列)(?:ing)?{_IS}{_STRING.format('start')}"
    r"(?:[\s,;*-]++(?:and )?|\n.{0,200}+\n[\s*-]*+)"
    rf"(?:[Gg]oal|[Tt]arget|目的文字列){_IS}{_STRING.format('goal')}(?=[,;]|[ \t\r]*+$)"
    r"|(?:User|Human|Q|Problem)\b.{0,20}?(?:[Tt]ransform|[Cc]onvert|[Tt]urn)"
    rf"{_STRING.format('source')} (?:in)?to "
    r"""|problem_id['"]?: ?['"]?(?P<id>[^\s,'"}]++)"""
    r"|(?:Example|例題?) ?\d*+[)）:*]*+[ \t\r]*+$|#[ .$]*+(?P<board>@)",
    re.MULTILINE,
)
_REST_OF_LINE = re.compile(r"\s*+.*")


def without_other_problems(lexicon: Lexicon, text: str) -> str:
    """Before this level is answered, another ends with its answer; after that, it runs on."""
    kept, was_answered = list[str](), False
    cuts = [(0, "own"), *_posed(lexicon, text), (len(text), "")]
    for (start, kind), (end, _) in pairwise(cuts) if len(cuts) > 2 else ():
        if kind != "own" and was_answered:
            continue
        label = next(labels(text[start:end]), None)
        if kind == "other" and label and (line := _REST_OF_LINE.match(text, start + label[1], end)):
            start = start if line[0].strip("*` \n").startswith(lexicon.start or "\0") else line.end()
        elif kind in ("other", "record"):
            continue
        kept.append(text[start:end])
        was_answered = was_answered or any(labels(kept[-1]))
    return "".join(kept) if len(cuts) > 2 else text


def _posed(lexicon: Lexicon, text: str) -> Iterator[tuple[int, str]]:
    """Where each problem begins, and whether it is this one."""
    posed = list(_POSED.finditer(text))
    names = [found["id"].lstrip("0") for found in posed if found["id"]]
    # A reply may spell the name otherwise, and then it answers the first.
    own_name = next(name for name in (lexicon.level.name.lstrip("0"), *names) if name in names or not names)
    end, is_example = 0, False
    for found in posed:
        opening = "{" if found["id"] else "\n"
        before, at, end = end, max(end, text.rfind(opening, end, found.start())), found.end()
        if found["id"]:
            yield at, "own" if found["id"].lstrip("0") == own_name else "record"
        elif found["board"]:
            yield from [] if is_example and not any(labels(text[before:at])) else [(at, "board")]
        else:
            given = (found["start"] or found["source"], lexicon.start), (found["goal"], lexicon.goal)
            named = [(said, own) for said, own in given if said and own]
            is_own = named and all(own in (said, said.strip("*.")) for said, own in named)
            yield at, "own" if is_own else "other"
        is_example = not found.lastgroup
