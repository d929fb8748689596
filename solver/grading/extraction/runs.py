"""Finds runs in a sentence: strings that arrows join, or a string on its own."""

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
from . import cues
from .cues import NOTE, OMISSION_NOTE

Tick = Callable[[], None]
_SCRIPTS = {"CJK": "\u4e00-\u9fff", "KATAKANA": "\u30a1-\u30fa", "LARGE": "\U0001f7e0-\U0001f7eb"}
_LINE = "[-—–─=]"
_LABELLED_ARROW = (
    rf"{_LINE}{{1,9}}+\s?[{NOTE}{OMISSION_NOTE}]\s?{_LINE}*+[>→⇒]"
    r"|(?:-{2,9}+|[—─]{1,9}+)(?![>→])[^,]{1,30}?(?:-{2,9}+>|[—─]{1,9}+[>→])"
    rf"|(?<=\s)-\w{{0,9}}(?:→\w{{0,9}}|⇔\w?)->"
    rf"|-(?:[rR]?[0-9]{{1,3}}|⇔)->|{_LINE}{{1,9}}+[>→]|⊢"
)


@dataclass(slots=True)
class Run:
    """None among `strings` is an ellipsis. `before` and `after` are the prose on either side."""

    strings: list[str | None] = field(default_factory=list)
    leads: bool = False  # An arrow comes first, so the run goes on from an earlier string.
    trails: bool = False
    before: str = ""
    after: str = ""
    omissions: set[int] = field(default_factory=set)  # Strings that follow a note like "(×3)".

    @property
    def first(self) -> str:
        return self.strings[0] or ""

    def is_called(self, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        """Whether the words beside it are these, such as those for a rule or for a result."""
        return bool(before.search(self.before[-40:]) or after.match(self.after))

    @property
    def has_arrow(self) -> bool:
        return self.leads or self.trails or len(self.strings) > 1


@dataclass(slots=True)
class _Token:
    kind: str
    text: str
    start: int
    end: int


class Lexicon:
    """A level as a reply writes of it. Where an end is a pattern, its text stands for it."""

    def __init__(self, level: Level, tick: Tick) -> None:
        self.level, self.tick, (self.start, self.goal) = level, tick, level.ends.values()
        self.is_goal = cache(level.is_goal)  # It is asked again and again of one string.
        self.sides = {(rule.left, rule.right): number for number, rule in enumerate(level.rules)}
        self.letters = letters = set(level.letters())
        scripts = {unicodedata.name(letter, "?").split()[0] for letter in letters}
        # A wrong string may hold letters that the level lacks, so whole scripts count.
        wider = "0-9A-Za-z" + "".join(_SCRIPTS.get(script, "") for script in sorted(scripts))
        own = re.escape("".join(sorted(letters - set(' \t\n"'))))
        arrow = ARROW if letters & set("-=") else f"{_LABELLED_ARROW}|{ARROW}"
        subscript = "" if letters & set("0123456789") else r"|[0-9]++(?=\s\w)"
        arrow = f"(?:{arrow})(?:[⁰¹²³⁴-⁹₀-₉]++{subscript})?"
        dots = "[…⋯⋮]++" if letters & set(".・") else cues.ELLIPSIS
        word = rf"(?>[0-9A-Za-z]++|(?!{arrow}|{SWAP_ARROW})[{wider}{own}])++"
        shorthand = rf"\^[0-9n]++|[²³⁴-⁹ⁿ]++|{dots}(?=[{own or 'a'}]++(?![0-9A-Za-z]))"
        is_spelled = re.search(cues.NOT_A_STRING, f"{self.start} {self.goal}")
        counted = cues.COUNTED + ("" if is_spelled else f"|{cues.NOT_A_STRING}(?![{wider}{own}])")
        self.token = re.compile(
            rf'(?P<quoted>(?<!\\)"(?>[^"\\]|\\.)*+")|(?P<swap>{SWAP_ARROW})|(?P<arrow>{arrow})'
            rf"|(?P<counted>{counted})|(?P<gap>{dots}|中略|省略|以下同様|etc\b\.?|and so on)"
            rf"|(?P<empty>(?:{cues.EMPTY})(?![{wider}{own}]))"
            rf"|(?P<word>{word})(?>(?:{shorthand})(?:{word})?(?P<gap_within>))*+"
        )

    def spells(self, text: str) -> bool:
        return self.letters.issuperset(text)

    def is_move(self, before: str | None, after: str | None) -> bool:
        return not (before is None or after is None or not fitting_rules(self.level, before, after))

    def runs(self, text: str) -> list[Run]:
        tokens, runs, end = self._tokens(text), list[Run](), 0
        for index, token in enumerate(tokens):
            is_arrow = token.kind == "arrow"
            if not is_arrow and not self._is_string(tokens, index, text):
                continue
            between, run = text[end : token.start], runs[-1] if runs else None
            touches = _is_blank(between) or (not is_arrow and between.strip() == ":")
            if run is None or not touches or not (is_arrow or run.trails):
                runs.append(run := Run(leads=is_arrow, before=between))
            if OMISSION_NOTE in between:
                run.omissions.add(len(run.strings))
            if not is_arrow:
                run.strings.append(None if token.kind == "gap" else token.text)
            run.trails, end = is_arrow, token.end
        for run, later in pairwise([*runs, Run(before=text[end:])]):
            run.after = later.before
        return [run for run in runs if run.strings]

    def _tokens(self, text: str) -> list[_Token]:
        tokens, offset = list[_Token](), 0
        while found := self.token.search(text, offset):
            self.tick()
            kind, content, offset = (found.lastgroup or "").split("_")[0], found[0], found.end()
            if kind == "quoted":
                kind = "string" if self.spells(content := _unquoted(content)) else "word"
                if kind == "word" and not re.fullmatch(r"\w+", content):
                    offset = found.start() + 1
                    continue
            elif kind == "empty":
                kind, content = "string", content if self.spells(content) else ""
            elif kind == "word":
                content = self._trimmed(content)
            tokens.append(_Token(kind, content, found.start(), offset))
        return self._with_swaps_read(tokens, text)

    def _trimmed(self, word: str) -> str:
        """The start or the goal without prose that is written right up against it."""
        for end in () if word.isascii() else filter(None, (self.start, self.goal)):
            rest = word.removeprefix(end) if word.startswith(end) else word.removesuffix(end)
            if 1 < len(rest) < len(word) and self.letters.isdisjoint(rest):
                return end
        return word

    def _with_swaps_read(self, tokens: list[_Token], text: str) -> list[_Token]:
        """Between two letters ⇔ names a rule; between longer strings it is a move's arrow."""
        for left, token, right in zip(tokens, tokens[1:], tokens[2:], strict=False):
            around = text[left.end : token.start] + text[token.end : right.start]
            if token.kind != "swap" or around.strip() or not self.spells(left.text + right.text):
                continue
            if len(left.text) == len(right.text) == 1:
                left.kind, left.text = right.kind, right.text = "counted", ""
            elif len(left.text) == len(right.text) and left.text != right.text:
                token.kind = "arrow"
        return tokens

    def _is_string(self, tokens: list[_Token], index: int, text: str) -> bool:
        token = tokens[index]
        if token.kind not in ("word", "gap"):
            return token.kind == "string"
        before, after = tokens[max(0, index - 1)], tokens[min(len(tokens) - 1, index + 1)]
        follows = before.kind == "arrow" and _is_blank(text[before.end : token.start])
        precedes = after.kind == "arrow" and _is_blank(text[token.end : after.start])
        if token.kind == "gap":
            return follows or precedes
        word, rest = token.text, text[token.end : token.end + 12]
        if self.spells(word):  # It may still be a word, like the "a" of "a move".
            is_english = cues.COMMON_WORD.fullmatch(word) and re.match(r"[ '’][a-z]", rest)
            return follows or precedes or not is_english or bool(cues.AFTER_STRING.match(rest))
        if word.isdigit() and not self.letters & set("01"):
            return False
        if follows and (precedes or not re.match(r"\s?[A-Za-z]", rest)):
            return True
        is_alone = len(tokens) == 1 and _is_blank(text[: token.start] + text[token.end :])
        known = sum(letter in self.letters or letter.swapcase() in self.letters for letter in word)
        return (precedes or is_alone) and known * 2 > len(word)


def has_words(text: str) -> bool:
    return re.search(r"[^\W_]", text) is not None


def _is_blank(text: str) -> bool:
    return not text.strip(f" \t\"'“”「」✓✔✅{NOTE}{OMISSION_NOTE}")


def _unquoted(quoted: str) -> str:
    try:
        return compose(json.loads(quoted, strict=False))
    except ValueError:
        return quoted[1:-1]
