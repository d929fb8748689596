"""The notation for rules, strings and chains. What it prints reads back the same."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby

from .causes import Cause
from .checker.base import MOST_DIGITS
from .errors import LevelError, Place
from .escaping import to_json
from .level import MAX_RULES, Kind, Rule
from .tokens import ANY_ARROW, BARE, Sign, Token, excerpt, fold, letters_of, shifted, tokens

_COMMON_RULE = re.compile(r"(\w{0,99})(?:→|->)(\w{0,99})(?:\[(\d{1,9})\])?", re.ASCII)
# Ends that level text could take for a bullet, a comment, quotation marks or a full stop.
_DOUBTFUL_ENDS = re.compile(r"\A(?:[-+>#'“”‘’「『・•]|//)|[-=.。｡|\\]\Z")
# How people write the empty string elsewhere. Readers doubt these where they stand bare.
EMPTY_SPELLINGS = frozenset(
    r"""
    '' ‘’ ’’ “” ”” 「」 『』 «» λ Λ 𝜆 ɛ ϵ 𝜀 𝜖 ∅ ⌀ Ø ø 空文字 空文字列
    empty Empty EMPTY <empty> null NULL None eps <eps> epsilon Epsilon lambda
    \epsilon \varepsilon \lambda $\epsilon$ $\varepsilon$ $\lambda$
    """.split()  # noqa: SIM905
)

Spell = Callable[[str], str]  # Writes a string in the notation: bare where it can, or quoted.


def parse_rule(text: str, place: Place | None = None) -> Rule:
    """One rule, such as `bc→b[2]`."""
    if common := _COMMON_RULE.fullmatch(text):
        return Rule(Kind.REWRITE, common[1], common[2], int(common[3]) if common[3] else None)
    text = fold(text)
    found = list(tokens(text, place))
    if not found:
        raise LevelError(Cause("blank-rule"), place)
    for token in found:
        if token.sign is Sign.SEPARATOR:
            cause = Cause("several-rules", text=excerpt(text), sign=token.text)
            raise LevelError(cause, shifted(place, token.offset))
    return _rule(found, text, place)


def parse_rules(text: str, place: Place | None = None) -> tuple[Rule, ...]:
    """Rules with separators or line breaks between them."""
    text = fold(text)
    rules: list[Rule] = []
    pending: list[Token] = []
    for token in tokens(re.sub(r"\r\n?|\n", ",", text), place):
        if token.sign is not Sign.SEPARATOR:
            pending.append(token)
        elif pending:
            rules.append(_rule(pending, text, place))
            check_rule_count(len(rules), shifted(place, pending[0].offset))
            pending = []
    if pending:
        rules.append(_rule(pending, text, place))
    check_rule_count(len(rules), place)
    return tuple(rules)


def rule_spans(text: str) -> list[tuple[int, int]]:
    """Where each rule of a valid, folded list begins and ends."""
    groups = groupby(tokens(text.replace("\n", ","), None), lambda t: t.sign is Sign.SEPARATOR)
    rules = (list(group) for is_separator, group in groups if not is_separator)
    return [(found[0].offset, found[-1].end) for found in rules]


def check_rule_count(count: int, place: Place | None) -> None:
    if count > MAX_RULES:
        raise LevelError(Cause("too-many-rules", limit=MAX_RULES), place)


def _rule(found: list[Token], text: str, place: Place | None) -> Rule:
    """The rule that these tokens of `text` spell: [string] arrow [string] [limit]."""
    shown = excerpt(text[found[0].offset : found[-1].end])

    def error(token: Token, code: str) -> LevelError:
        return LevelError(Cause(code, text=shown), shifted(place, token.offset))

    strings = {token: letters_of(token, place) for token in found if token.sign is Sign.STRING}
    arrows = [token for token in found if token.sign in (Sign.ARROW, Sign.SWAP)]
    if not arrows and len(strings) == len(found) == 1 and ANY_ARROW.search(strings[found[0]]):
        return parse_rule(strings[found[0]], shifted(place, found[0].offset + 1))  # As in YAML.
    if not arrows:
        raise error(found[0], "no-arrow")
    if len(arrows) > 1:
        raise error(arrows[1], "second-arrow")
    limit = None
    if found[-1].sign is Sign.LIMIT:
        *found, last = found
        inside, closed, _ = last.text[1:].partition("]")
        if not closed:
            raise error(last, "open-limit")
        if not re.fullmatch("[0-9]+", inside.strip()):
            raise error(last, "bad-limit")
        if len(inside.strip()) > MOST_DIGITS:
            raise LevelError(
                Cause("too-many-digits", limit=MOST_DIGITS), shifted(place, last.offset)
            )
        limit = int(inside)
    at = found.index(arrows[0])
    sides = found[:at], found[at + 1 :]
    for side in sides:
        if brackets := [token for token in side if token.sign is Sign.LIMIT]:
            raise error(brackets[0], "misplaced-limit")
        if len(side) > 1:
            raise error(side[1], "two-strings")
    left, right = (strings[side[0]] if side else "" for side in sides)
    if arrows[0].sign is Sign.ARROW:
        return Rule(Kind.REWRITE, left, right, limit)
    if not any(sides):
        return Rule(Kind.REVERSE, limit=limit)
    if len(left) == len(right) == 1:
        return Rule(Kind.SWAP, left, right, limit)
    raise error(arrows[0], "bad-swap")


def parse_string(text: str, place: Place | None = None) -> str:
    """A start or a goal as level text writes it: bare, quoted, or ε."""
    text = fold(text)
    string = ""
    for count, token in enumerate(tokens(text, place)):
        if count or token.sign is not Sign.STRING:
            cause = Cause("not-one-string", text=excerpt(text))
            raise LevelError(cause, shifted(place, token.offset))
        string = letters_of(token, place)
    return string


def parse_chain(text: str, place: Place | None = None) -> tuple[str, ...]:
    """Strings with arrows between them, such as `abcab→abab→aab`."""
    text = fold(text)
    chain: list[str | None] = [None]
    for token in tokens(text, place):
        if token.sign is Sign.ARROW:
            chain.append(None)
        elif token.sign is Sign.STRING and chain[-1] is None:
            chain[-1] = letters_of(token, place)
        else:
            raise LevelError(Cause("not-a-chain", text=excerpt(text)), shifted(place, token.offset))
    return tuple(string or "" for string in chain)


def format_string(string: str) -> str:
    """`string` as level text writes it: bare, quoted, or ε."""
    if not string:
        return "ε"
    if string in EMPTY_SPELLINGS:
        return to_json(string)
    if string.isascii() and string.isalnum():
        return string
    is_bare = BARE.fullmatch(string) and string.isprintable() and fold(string) == string
    # A leading combining mark or variation selector would merge with the arrow before it.
    if is_bare and not _DOUBTFUL_ENDS.search(string) and unicodedata.category(string[0])[0] != "M":
        return string
    return to_json(string)


def format_rule(rule: Rule, write: Spell = format_string) -> str:
    limit = "" if rule.limit is None else f"[{rule.limit}]"
    if rule.kind is Kind.REVERSE:
        return f"⇔{limit}"
    arrow = "⇔" if rule.kind is Kind.SWAP else "→"
    return f"{write(rule.left)}{arrow}{write(rule.right)}{limit}"


def format_chain(chain: Iterable[str]) -> str:
    return "→".join(map(format_string, chain))
