"""Finds runs in a sentence: strings that arrows join, or a string on its own."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from chainproof.puzzles.level import Level
from chainproof.puzzles.tokens import ARROW, SWAP_ARROW, compose
from . import cues
from .notes import NOTE, OMISSION_NOTE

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
    def has_arrow(self) -> bool:
        return self.leads or self.trails or len(self.strings) > 1


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    text: str
    start: int
    end: int


class RunFinder:
    def __init__(self, level: Level, tick: Callable[[], None]) -> None:
        self.level, self.tick = level, tick
        self.letters = letters = set(level.letters())
        scripts = {unicodedata.name(letter, "?").split()[0] for letter in letters}
        # A wrong string may hold letters that the level lacks, so whole scripts count.
        wider = "0-9A-Za-z" + "".join(_SCRIPTS.get(script, "") for script in sorted(scripts))
        own = re.escape("".join(sorted(letters - set(' \t\n"'))))
        arrow = ARROW if letters & set("-=") else f"{_LABELLED_ARROW}|{ARROW}"
        subscript = "" if letters & set("0123456789") else r"|[0-9]++(?=\s\w)"
        arrow = f"(?:{arrow})(?:[⁰¹²³⁴-⁹₀-₉]++{subscript})?"
        dots = "[…⋯⋮]++" if letters & set(".・") else cues.ELLIPSIS
        word = rf"(?:[0-9A-Za-z]++|(?!{arrow}|{SWAP_ARROW})[{wider}{own}])++"
        shorthand = rf"\^[0-9n]++|[²³⁴-⁹ⁿ]++|{dots}(?=[{own or 'a'}]++(?![0-9A-Za-z]))"
        counted = f"{cues.COUNTED}|{cues.NOT_A_STRING}(?![{wider}{own}])"
        if re.search(cues.NOT_A_STRING, f"{level.start} {level.goal}"):
            counted = cues.COUNTED
        self.token = re.compile(
            rf'(?P<quoted>(?<!\\)"(?:[^"\\]|\\.)*+")|(?P<swap>{SWAP_ARROW})|(?P<arrow>{arrow})'
            rf"|(?P<counted>{counted})|(?P<gap>{dots}|中略|省略|以下同様|etc\b\.?|and so on)"
            rf"|(?P<empty>(?:{cues.EMPTY})(?![{wider}{own}]))"
            rf"|(?P<word>{word})(?P<short>(?:{shorthand})(?:{word})?)*+"
        )

    def runs(self, text: str) -> list[Run]:
        tokens = self._tokens(text)
        runs: list[Run] = []
        end = 0  # Where the last run ends.
        for index, token in enumerate(tokens):
            is_arrow = token.kind == "arrow"
            if not is_arrow and not self._is_string(tokens, index, text):
                continue
            between = text[end : token.start]
            run = runs[-1] if runs else None
            touches = _is_blank(between) or (not is_arrow and between.strip() == ":")
            if run is None or not touches or not (is_arrow or run.trails):
                if run:
                    run.after = between
                runs.append(run := Run(leads=is_arrow, before=between))
            if OMISSION_NOTE in between:
                run.omissions.add(len(run.strings))
            if not is_arrow:
                run.strings.append(None if token.kind == "gap" else token.text)
            run.trails, end = is_arrow, token.end
        if runs:
            runs[-1].after = text[end:]
        return [run for run in runs if run.strings]

    def _tokens(self, text: str) -> list[_Token]:
        tokens: list[_Token] = []
        offset = 0
        while found := self.token.search(text, offset):
            self.tick()
            kind, content, offset = found.lastgroup or "", found[0], found.end()
            if kind == "quoted":
                content = _unquoted(content)
                if not set(content) <= self.letters and not re.fullmatch(r"\w+", content):
                    offset = found.start() + 1
                    continue
                kind = "string" if set(content) <= self.letters else "word"
            elif kind == "empty":
                kind, content = "string", content if set(content) <= self.letters else ""
            elif kind == "short":
                kind = "gap"
            elif kind == "word":
                content = self._trimmed(content)
            tokens.append(_Token(kind, content, found.start(), offset))
        return self._with_swaps_read(tokens, text)

    def _trimmed(self, word: str) -> str:
        """The start or the goal without prose that is written right up against it."""
        if word.isascii() or set(word) <= self.letters:
            return word
        for string in (self.level.start, self.level.goal):
            rest = (
                word.removeprefix(string) if word.startswith(string) else word.removesuffix(string)
            )
            if string and len(rest) > 1 and not self.letters.intersection(rest):
                return string
        return word

    def _with_swaps_read(self, tokens: list[_Token], text: str) -> list[_Token]:
        """Between two letters ⇔ names a rule; between longer strings it is a move's arrow."""
        for index, token in enumerate(tokens[1:-1], start=1):
            left, right = tokens[index - 1], tokens[index + 1]
            sides = left.text + right.text
            around = text[left.end : token.start] + text[token.end : right.start]
            if token.kind != "swap" or around.strip() or not set(sides) <= self.letters:
                continue
            if len(left.text) == len(right.text) == 1:
                for at in (index - 1, index + 1):
                    tokens[at] = _Token("counted", "", tokens[at].start, tokens[at].end)
            elif len(left.text) == len(right.text) and left.text != right.text:
                tokens[index] = _Token("arrow", token.text, token.start, token.end)
        return tokens

    def _is_string(self, tokens: list[_Token], index: int, text: str) -> bool:
        token = tokens[index]
        if token.kind not in ("word", "gap"):
            return token.kind == "string"
        follows = index > 0 and self._touch(tokens[index - 1], token, text)
        precedes = index + 1 < len(tokens) and self._touch(token, tokens[index + 1], text)
        if token.kind == "gap":
            return follows or precedes
        word, rest = token.text, text[token.end : token.end + 12]
        if set(word) <= self.letters:
            return precedes or not _is_english(word, rest, follows)
        if word.isdigit() and not self.letters & set("01"):
            return False
        if follows and (precedes or not re.match(r"\s?[A-Za-z]", rest)):
            return True
        is_alone = len(tokens) == 1 and _is_blank(text[: token.start] + text[token.end :])
        known = sum(letter in self.letters or letter.swapcase() in self.letters for letter in word)
        return (precedes or is_alone) and known * 2 > len(word)

    def _touch(self, left: _Token, right: _Token, text: str) -> bool:
        """Whether one of two neighbours is an arrow, with nothing but notes between them."""
        has_arrow = "arrow" in (left.kind, right.kind)
        return has_arrow and _is_blank(text[left.end : right.start])


def has_words(text: str) -> bool:
    return re.search(r"[^\W_]", text) is not None


def _is_blank(text: str) -> bool:
    return not text.strip(f" \t\"'“”「」✓✔✅{NOTE}{OMISSION_NOTE}")


def _is_english(word: str, rest: str, follows_arrow: bool) -> bool:
    """Whether a string of the level's letters is really a word, like the "a" of "a move"."""
    if not cues.COMMON_WORD.fullmatch(word) or not re.match(r" [a-z]|['’][a-z]", rest):
        return False
    return not follows_arrow and not cues.AFTER_STRING.match(rest)


def _unquoted(quoted: str) -> str:
    try:
        return compose(json.loads(quoted, strict=False))
    except ValueError:
        return quoted[1:-1]
