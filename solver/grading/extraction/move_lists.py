"""Finds moves that are listed without strings: rule numbers, or a corridor's LURD letters."""

import re
from collections.abc import Iterator
from itertools import groupby

from chainproof.puzzles.formats.corridor import Corridor
from chainproof.puzzles.level import MAX_LETTERS
from chainproof.solver.grading.answers import RuleNumbers, Strings
from .prose import Sentence

_ITEM = r"(?:(?i:rules?|r|規則|ルール) ?#?)?-?[0-9]{1,18}+"
_GAP = r"(?:\s*+(?:,?\s*+(?:and then|then|and)\b|[,、;→⇒]|->|=>)\s*+|\s++)"
_LIST = rf"{_ITEM}(?:{_GAP}{_ITEM})*+"
_BRACKETED = re.compile(rf"(?<![\w\]⇔])\[\s*+(?P<list>{_LIST})?,?\s*+\]")
_WHOLE = re.compile(rf"\s*+\(?(?P<list>{_LIST})\)?[,.。]?\s*+(?:です。?)?")
_INTRODUCED = re.compile(
    r"(?:(?i:\b(?:appl\w+|use|order|sequence|numbers|indices|moves|solution"
    r"|rules used|rules applied))"
    rf"(?: is| are| the)?:?|(?i:\brules):|(?:順番?|番号|手順)[はに:]、?|^)\s*+(?P<list>{_LIST})"
    r"(?:[.。]?\s*+$|,? in (?:that|this) order| \(|\s?(?:の順|を順))"
)
_MOVES = re.compile(r"[\s\"']*+((?:[0-9]{0,5}[lurdLURD][ ,]*+)++)[\s\"'.。\ue000]*+")


def find_number_lists(sentences: list[Sentence]) -> Iterator[tuple[int, int, RuleNumbers]]:
    """Each list, with the indices of its first and last sentence."""
    for index, sentence in enumerate(sentences):
        is_alone = bool(sentence.label) or len(sentences) == 1
        text = sentence.text.strip()
        for found in _BRACKETED.finditer(text):
            numbers = _numbers(found["list"] or "")
            if len(numbers) > 1 or (is_alone and found.start() == 0):
                yield index, index, RuleNumbers(numbers)
        if (found_list := _INTRODUCED.search(text) or _WHOLE.fullmatch(text)) is not None:
            numbers = _numbers(found_list["list"])
            is_named = not found_list["list"][0].isdigit()
            if (
                len(numbers) > 1
                or (is_alone and is_named)
                or (text.isdigit() and len(sentences) == 1)
            ):
                yield index, index, RuleNumbers(numbers)
    yield from _one_a_line(sentences)


def _one_a_line(sentences: list[Sentence]) -> Iterator[tuple[int, int, RuleNumbers]]:
    items = [_lone_number(sentence) for sentence in sentences]
    for is_list, group in groupby(range(len(items)), key=lambda index: items[index] is not None):
        indices = list(group)
        if is_list and len(indices) > 1:
            yield indices[0], indices[-1], RuleNumbers(tuple(items[i] or 0 for i in indices))


def _lone_number(sentence: Sentence) -> int | None:
    found = re.fullmatch(rf"\s*(?i:apply |use )?({_ITEM})(?:を適用)?[\s,.。\ue000]*", sentence.bare)
    return _numbers(found[1])[0] if found else None


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("-?[0-9]+", text)))


def chain_of_lurd(corridor: Corridor, text: str) -> Strings | None:
    """The chain that `text` plays, if it is LURD moves alone. Case is not held against it."""
    written = _MOVES.fullmatch(text.rpartition(":")[2])
    if written is None:
        return None
    counted = re.findall("([0-9]*)([lurd])", written[1].lower())
    if sum(int(count or 1) for count, _ in counted) > MAX_LETTERS:
        return None
    letters = "".join(letter * int(count or 1) for count, letter in counted)
    player, box = corridor.player, corridor.box
    strings = [corridor.string(player, box)]
    for letter in letters:
        way = {corridor.directions[0]: -1, corridor.directions[1]: 1}.get(letter, 0)
        player += way
        box += way if player == box else 0
        if not way or not (0 <= player < corridor.length and 0 <= box < corridor.length):
            unplayed = len(letters) + 1 - len(strings)
            return Strings((*strings, *[strings[-1]] * unplayed), jump=len(strings))
        strings.append(corridor.string(player, box))
    return Strings(tuple(strings))
