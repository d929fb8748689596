"""Finds a level's strings in a sentence by their letters: in runs that arrows join, or alone."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ARROW, SWAP_ARROW, compose
from chainproof.solver.grading.assignment import fitting_rules

Tick = Callable[[], None]
NOTE = "\ue000"  # Stands for a note in brackets, so that nothing in one is taken for a string.
ELLIPSIS = r"(?:\.{2,}+|\. \. \.|[…‥⋯⋮︙]++|[・·]{2,}+)"
EMPTY = (
    r"(?i:<empty>|(?:(?:the|an) )?empty(?: string| word)?\b|(?:epsilon|eps)\b|nothing\b(?! \w))"
    r"|空(?:の?文字列?|列)?|[εϵλΛ∅]"
)
# "rule 2" and "position 0" hold no string, even where digits are letters.
_COUNTED = (
    r"(?i:(?:rules?|transitions?|positions?|pos\.?|index|steps?|moves?)\s?#?[0-9]{1,4}\b"
    r"|[0-9]{1,4}\s(?:moves?|steps?|times?|uses?)\b)"
    r"|(?:規則|ルール|位置)[0-9]{1,4}+(?!→)|[0-9]{1,4}(?:手|回|文字|番目|つ目)"
)
_SCRIPTS = {"CJK": "\u4e00-\u9fff", "KATAKANA": "\u30a1-\u30fa", "LARGE": "\U0001f7e0-\U0001f7eb"}
_LINE = "[-—–─=]"
_LABELLED_ARROW = (
    rf"{_LINE}{{1,9}}+\s?{NOTE}\s?{_LINE}*+[>→⇒]"
    r"|(?:-{2,9}+|[—─]{1,9}+)(?![>→])[^,]{1,30}?(?:-{2,9}+>|[—─]{1,9}+[>→])"
    r"|(?<=\s)-\w{0,9}(?:→\w{0,9}|⇔\w?)->"
    rf"|-(?:[rR]?[0-9]{{1,3}}|⇔)->|{_LINE}{{1,9}}+[>→]|⊢"
)
_BLANKS = f" \t\"'“”「」✓✔✅{NOTE}"
_NEXT_WORD = re.compile(r"[ '’]([a-z]++)")


@dataclass(slots=True)
class Run:
    """None among `strings` is an ellipsis. `before` and `after` are the prose on either side."""

    strings: list[str | None] = field(default_factory=list)
    leads: bool = False  # An arrow comes first, so the run goes on from an earlier string.
    trails: bool = False
    before: str = ""
    after: str = ""

    @property
    def first(self) -> str:
        return self.strings[0] or ""

    @property
    def has_arrow(self) -> bool:
        return self.leads or self.trails or len(self.strings) > 1


class Lexicon:
    """A level as a reply writes of it. Where an end is a pattern, its text stands for it."""

    def __init__(self, level: Level, tick: Tick) -> None:
        self.level, self.tick, (self.start, self.goal) = level, tick, level.ends.values()
        self.sides = {(rule.left, rule.right): number for number, rule in enumerate(level.rules)}
        self.letters = letters = set(level.letters())
        # A reply that loops asks the same again and again.
        self.is_start, self.is_goal = cache(level.is_start), cache(level.is_goal)
        self.is_move = cache(lambda before, after: bool(fitting_rules(level, before, after)))
        self.runs = cache(self._runs)
        scripts = {unicodedata.name(letter, "?").split()[0] for letter in letters}
        # A wrong string may hold letters that the level lacks, so whole scripts count.
        wider = "0-9A-Za-z" + "".join(_SCRIPTS.get(script, "") for script in sorted(scripts))
        own = re.escape("".join(sorted(letters - set(' \t\n"'))))
        plain = "".join(sorted(filter(str.isalnum, letters))) or "a"
        arrow = ARROW if letters & set("-=") else f"{_LABELLED_ARROW}|{ARROW}"
        subscript = "" if letters & set("0123456789") else r"|_?[0-9]++(?=\s\w)"
        dots = "[…⋯⋮]++" if letters & set(".・") else ELLIPSIS
        word = rf"(?>[0-9A-Za-z]++|(?!{arrow}|{SWAP_ARROW})[{wider}{own}])++"
        shorthand = rf"\^[0-9n]++|[²³⁴-⁹ⁿ]++|{dots}(?=[{own or 'a'}]++(?![0-9A-Za-z]))"
        self._token = re.compile(
            rf'(?P<quoted>(?<!\\)"(?>[^"\\]|\\.)*+")'
            # Between two letters ⇔ names a rule; between longer strings it is a move's arrow.
            rf"|(?P<skipped>{_COUNTED}|(?<!\w)\w ?{SWAP_ARROW} ?\w(?!\w))"
            rf"|(?P<arrow>(?>{arrow}|(?<=[{plain}]) ?{SWAP_ARROW}(?= ?[{plain}]))"
            rf"(?:[⁰¹²³⁴-⁹₀-₉]++{subscript})?"
            # The middle of a long chain is one token, which is much quicker.
            rf"(?P<middle>(?> ?[{plain}]++ ?(?:→|->)(?= ?[{plain}]))*+))"
            rf"|(?P<empty>(?:{EMPTY})(?![{wider}{own}]))"
            rf"|(?P<gap>{dots}|{word}(?>(?:{shorthand})(?:{word})?)++)|(?P<word>{word})"
        )

    def spells(self, text: str) -> bool:
        return self.letters.issuperset(text)

    def is_rule(self, run: Run) -> bool:
        """Whether the run reads exactly as one of the level's rules does."""
        strings = *[""] * run.leads, *run.strings[:3], *[""] * run.trails
        return strings in self.sides

    def _runs(self, text: str) -> list[Run]:
        runs: list[Run] = []
        end = offset = 0
        while token := self._token.search(text, offset):
            self.tick()
            kind, string, offset = token.lastgroup, token[0], token.end()
            if kind == "quoted" and not self.spells(string := _unquoted(string)):
                if not string.isalnum():
                    offset = token.start() + 1
                    continue
                kind = "word"
            run = runs[-1] if runs else None
            between = text[end : min(token.start(), end + 200)].strip(_BLANKS)
            follows = bool(run and run.trails and between in ("", ":"))
            if kind == "empty":
                string = string if self.spells(string) else ""
            elif kind == "word":
                string = self._trimmed(string)
            if kind == "skipped" or not self._counts(token, kind, string, follows):
                continue
            if run is None or not (follows or (kind == "arrow" and not between)):
                runs.append(run := Run(leads=kind == "arrow", before=text[end : token.start()]))
            if kind == "arrow":
                run.strings += token["middle"].replace("->", " ").replace("→", " ").split()
            else:
                run.strings.append(None if kind == "gap" else string)
            run.trails, end = kind == "arrow", offset
        for run, later in pairwise([*runs, Run(before=text[end:])]):
            run.after = later.before
        return [run for run in runs if run.strings]

    def _counts(self, token: re.Match[str], kind: str | None, word: str, follows: bool) -> bool:
        """A word is a string if the level's letters spell it, or nearly do where one must stand."""
        if kind not in ("word", "gap"):
            return True
        text, end = token.string, token.end()
        then = _NEXT_WORD.match(text, end)
        goes_on = then and not self.spells(then[1])
        if kind == "word" and self.spells(word):
            return follows or not (goes_on and word in "aAI")
        known = sum(letter in self.letters or letter.swapcase() in self.letters for letter in word)
        is_digit = word.isdigit() and not self.letters & set("01")
        if kind == "word" and (is_digit or (2 * known <= len(word) and len(word) > 1)):
            return False
        later = self._token.match(text[end : end + 60].lstrip(_BLANKS))
        is_alone = kind == "word" and len(text) < end + 60 and text.strip(_BLANKS) == word
        return bool(
            (follows and not goes_on)
            or (later and later["arrow"] is not None)
            or (is_alone and known)
        )

    def _trimmed(self, word: str) -> str:
        """The start or the goal without prose that is written right up against it."""
        for end in () if word.isascii() else filter(None, (self.start, self.goal)):
            rest = word.removeprefix(end) if word.startswith(end) else word.removesuffix(end)
            if 1 < len(rest) < len(word) and self.letters.isdisjoint(rest):
                return end
        return word


def words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def has_words(text: str) -> bool:
    return re.search(r"[^\W_]", text) is not None


def _unquoted(quoted: str) -> str:
    try:
        return compose(json.loads(quoted, strict=False))
    except ValueError:
        return quoted[1:-1]
