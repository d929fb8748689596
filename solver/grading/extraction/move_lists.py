"""Finds moves that are listed without strings: rule numbers, or a corridor's directions."""

import re
from collections.abc import Callable, Iterator
from itertools import cycle, pairwise
from typing import Any

from chainproof.puzzles.formats.corridor import as_corridor
from chainproof.puzzles.level import MAX_LETTERS
from chainproof.solver.grading.answers import Answer, RuleNumbers, play_lurd
from .lexicon import Lexicon
from .prose import Sentence

_Found = tuple[int, int, Any]  # A first and a last sentence, and what they hold.
_MoveList = tuple[int, int, Answer, bool]  # Likewise, and whether it is more than a remark.
_ITEM = r"(?:(?i:rules?|[rt]|transitions?|規則|ルール) ?#?)?-?[0-9]{1,18}+"
_GAP = r"(?:\s*+(?:,?\s*+(?:and then|then|and)\b|[,、;→⇒]|->|=>)\s*+|\s++)"
_LIST = rf"{_ITEM}(?>{_GAP}{_ITEM})*+"
_BRACKETED = re.compile(rf"(?<![\w\]⇔])\[\s*+(?P<list>{_LIST})?,?\s*+\]")
_WHOLE = re.compile(rf"\s*+\(?(?P<list>{_LIST})\)?[.。]?\s*+(?:です。?)?")
_CLOSING = re.compile(
    r"(?:(?P<offered>(?i:\b(?:list|order|sequence|numbers|indices|moves|solution)(?: is| are)?"
    r"|順番?|番号|手順)[はに:]?、?|^)|(?i:\b(?:appl\w++|used?|rules)(?: the)?:?))\s*+"
    rf"(?P<list>{_LIST})(?:[.。]?\s*+$|,? in (?:that|this) order| \(|\s?(?:の順|を順))"
)
_LONE = re.compile(rf"\s*+(?i:apply |use )?({_ITEM})(?:を適用)?[\s,.。\ue000]*+(?:(?:#|//).*)?")
_NAMES = "left", "up", "right", "down", "west", "north", "east", "south", *"左上右下←↑→↓lurd"
_WAYS = dict(zip(_NAMES, cycle("lurd")))
_TIMES = {"once": 1, "twice": 2, "thrice": 3, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_COUNT = rf"[0-9]{{1,5}}|{'|'.join(_TIMES)}"
_DIRECTION = re.compile(
    rf"(?:({_COUNT})#? ?)?({'|'.join(_WAYS)})(?: ?[x×] ?([0-9]{{1,5}})| ?({_COUNT})#)?"
)
_FILLER = re.compile(
    r"\b(?:move|go|walk|push|step|the|box|player|to|and|then|first|finally|again|by|are)s?\b"
    r"|[にへ]|移動|押す|進む|です|[\"'.。,、;|\[\]\ue000]|(?<=\w) ?(?:->?|→) ?(?=\w)"
)


def find_move_lists(lexicon: Lexicon, sentences: list[Sentence]) -> Iterator[_MoveList]:
    for index, sentence in enumerate(sentences):
        if not _spells_strings(lexicon, sentence.text):
            for numbers, is_offered in _lists_in(sentence, is_whole=len(sentences) == 1):
                yield index, index, RuleNumbers(numbers), is_offered
    for first, last, items in _one_a_line(sentences, lambda s: _LONE.fullmatch(s.bare)):
        if last > first and not _spells_strings(lexicon, sentences[first].text):
            yield first, last, RuleNumbers(tuple(_numbers(item[1])[0] for item in items)), True
    if corridor := as_corridor(lexicon.level):
        for first, last, items in _one_a_line(sentences, _directions):
            # Lines make one list if they are numbered or give one direction each.
            is_list = sentences[last].number is not None or all(len(item) == 1 for item in items)
            moves = [move for item in (items if is_list else items[-1:]) for move in item]
            if sum(n for _, n in moves) <= min(MAX_LETTERS, 2 * corridor.length * len(moves)):
                played = play_lurd(corridor, "".join(way * count for way, count in moves))
                yield first if is_list else last, last, played, True


def _one_a_line(sentences: list[Sentence], read: Callable[[Sentence], Any]) -> Iterator[_Found]:
    """Each stretch of sentences that `read` makes something of. A label begins a new one."""
    items = [*map(read, sentences), None]
    cuts = [n for n, item in enumerate(items) if not (item and items[n - 1]) or sentences[n].label]
    return ((first, end - 1, items[first:end]) for first, end in pairwise(cuts) if items[first])


def _lists_in(sentence: Sentence, is_whole: bool) -> Iterator[tuple[tuple[int, ...], bool]]:
    is_alone, text = sentence.label or is_whole, sentence.text
    for found in list(_BRACKETED.finditer(text))[-3:]:
        is_apart = text.endswith(("is ", ": "), 0, found.start()) or not found.start()
        if len(numbers := _numbers(found["list"] or "")) > 1 or is_apart:
            yield numbers, True
    if listed := _WHOLE.fullmatch(text) or _CLOSING.search(text):
        numbers, is_named = _numbers(listed["list"]), not listed["list"][0].isdigit()
        if len(numbers) > 1 or (is_alone and is_named) or (is_whole and text.isdigit()):
            yield numbers, listed.re is _WHOLE or listed["offered"] is not None


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("-?[0-9]+", text)))


def _spells_strings(lexicon: Lexicon, text: str) -> bool:
    """Where digits are letters, numbers are strings if they are long, or joined by arrows."""
    numbers = re.findall("[0-9]+", text)
    if not numbers:
        return "[" in lexicon.letters
    if not lexicon.spells(numbers[0]) or "[" in text:
        return False
    is_rule = all(str(int(n[:9])) == n and int(n) < len(lexicon.level.rules) for n in numbers)
    return lexicon.level.is_start(numbers[0]) or not is_rule


def _directions(sentence: Sentence) -> list[tuple[str, int]]:
    """Each direction and its count, if the sentence is directions alone. Case does not matter."""
    text = sentence.bare.rpartition(":")[2].lower()
    text = re.sub(r" ?(?:(?:time|cell|square|(?<=[0-9eo] )step)s?|回|マス)|(?<=[ni]ce)", "#", text)
    text = " ".join(_FILLER.sub(" ", text).split())
    if _DIRECTION.sub("", text).strip("# \t"):
        return []
    counted = ((way, a or b or c or "1") for a, way, b, c in _DIRECTION.findall(text))
    return [(_WAYS[way], _TIMES.get(count) or int(count)) for way, count in counted]
