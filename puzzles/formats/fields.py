"""A level's fields: what people call them, how they are read and written, and where they fit."""

import json
import re
from collections.abc import Collection
from enum import StrEnum

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, Place
from chainproof.puzzles.escaping import to_json
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import format_chain, format_rule, parse_chain, parse_rules
from chainproof.puzzles.patterns import read_pattern
from chainproof.puzzles.tokens import (
    ANY_ARROW,
    checked_letters,
    compose,
    excerpt,
    fold,
    fold_all,
    shifted,
)

FORMAT_VERSION = 1
_VERSION_WITH_PATTERNS = 2


class Field(StrEnum):
    NAME = "name"
    RULES = "rules"
    START = "start"
    GOAL = "goal"
    START_PATTERN = "start_pattern"
    GOAL_PATTERN = "goal_pattern"
    MATCH = "match"
    PAR = "par"
    ANSWER = "answer"
    MUST_USE = "must_use"
    # Not plain "version": that may be the version of a user's own level, and is ignored.
    VERSION = "format_version"


REQUIRED = (Field.RULES, Field.START, Field.GOAL)
PATTERN_OF = {Field.START: Field.START_PATTERN, Field.GOAL: Field.GOAL_PATTERN}
END_OF: dict[str | None, Field] = {pattern: end for end, pattern in PATTERN_OF.items()}
# The key or column that keeps level text with a typo in it, in formats that are not level text.
UNFINISHED = "unfinished_text"

_OTHER_NAMES = {
    Field.NAME: "levelname 名前 名称 問題名 レベル名",
    Field.RULES: "rule rewriterules rewritingrules transformationrules conversionrules "
    "変換規則 規則 ルール 変換ルール 書き換え規則",
    Field.START: "startstring startingstring initial initialstring sourcestring originalstring "
    "元文字列 元の文字列 初期文字列 開始文字列 開始 スタート",
    Field.GOAL: "goalstring target targetstring 目的文字列 目的の文字列 目標文字列 ゴール",
    Field.START_PATTERN: "startpattern 元パターン 元文字列パターン 開始パターン",
    Field.GOAL_PATTERN: "goalpattern targetpattern 目的パターン 目的文字列パターン",
    Field.PAR: "パー 想定手数",
    Field.ANSWER: "solution 答え 答 解答 正解",
    Field.MUST_USE: "mustuse 必須規則",
    Field.VERSION: "formatversion",
}
FIELD_OF_NAME = {field.value: field for field in Field} | {
    name: field for field, names in _OTHER_NAMES.items() for name in names.split()
}
# How spreadsheets and data frames leave a value out.
_BLANKS = ("", "-", "nan", "n/a", "na", "null")
_NUMBERED_RULE = re.compile(r"(?:rule|r|規則|変換規則|ルール)#?[0-9]+")
# Plain brackets may be letters, so they make a note only after a space and around words.
_NOTE = re.compile(r"（[^（）]*+）|\s\((?=[^()]*?\w)[^()]*+\)|。$")


def plain_key(key: str) -> str:
    return re.sub(r"[-\s_*`:]", "", fold_all(key)).lower()


def field_named(key: str) -> Field | None:
    """The field that a key or a column heading names, in any case, width or emphasis."""
    if len(key) > 40:
        return None
    key = plain_key(key)
    return Field.RULES if _NUMBERED_RULE.fullmatch(key) else FIELD_OF_NAME.get(key)


def parse_match(text: str, place: Place | None) -> Match:
    word = fold_all(text).strip(' \t`*"').lower()
    if word in _BLANKS:
        return Match.ANY
    if word not in tuple(Match):
        raise LevelError(Cause("bad-match", text=excerpt(text)), place)
    return Match(word)


def parse_par(text: str, place: Place | None) -> int | None:
    text = fold_all(text).strip(" \t`*")
    if text.lower() in _BLANKS:
        return None
    number = re.fullmatch(r"([0-9]{1,18})(?:[.,]0+)?(?:E\+00)? ?(?:moves?|steps?|手)?", text)
    if not number:
        raise LevelError(Cause("bad-par", text=excerpt(text)), place)
    return int(number[1])


def parse_answer(text: str, start: str | None) -> tuple[str, ...] | None:
    """The intended chain. No verdict reads it, so a remark in its place spoils no level."""
    plain = text if '"' in text else _NOTE.sub("", text)
    try:
        chain = parse_chain(plain)
    except LevelError:
        chain = tuple(piece.strip() for piece in ANY_ARROW.split(fold(plain)))
        return chain if len(chain) > 1 else None
    is_chain = len(chain) > 1 or '"' in plain or (plain.strip() and chain == (start,))
    return chain if is_chain else None


def parse_must_use(text: str, place: Place | None) -> tuple[Rule, ...]:
    return () if fold_all(text).strip().lower() in _BLANKS else parse_rules(text, place)


def format_answer(chain: tuple[str, ...]) -> str:
    return to_json(chain[0]) if len(chain) == 1 else format_chain(chain)


def parse_name(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        try:
            return str(json.loads(text))
        except ValueError:
            return text
    return compose(text.strip("`* \u200b\ufeff"))


def format_name(name: str) -> str:
    return (
        name
        if name[:1].isalnum() and name.isprintable() and parse_name(name) == name
        else to_json(name)
    )


def parse_pattern(text: str, place: Place | None) -> str:
    """A pattern stands as it is: it has no quoting, and its letters keep their widths."""
    text = checked_letters(text, place)
    try:
        read_pattern(text)
    except LevelError as error:
        column = error.cause.values.get("column", 1)
        raise LevelError(error.cause, shifted(place, column - 1)) from None
    return text


def format_pattern(pattern: str, level: Level, format: str) -> str:
    """For a line or a cell. Those are read without spaces at their ends, so a group holds these."""
    require_fit(not re.search(r"[\x00-\x1f]", pattern), level, format, Cause("control-in-pattern"))
    return pattern if pattern == pattern.strip() else f"({pattern})"


def required_among(given: Collection[object]) -> list[Field]:
    """The required fields that are given, as strings or as patterns."""
    return [field for field in REQUIRED if field in given or PATTERN_OF.get(field, field) in given]


def version_of(level: Level) -> int:
    return _VERSION_WITH_PATTERNS if level.has_patterns else FORMAT_VERSION


def check_version(version: object, place: Place | None, newest: int = FORMAT_VERSION) -> None:
    # Spreadsheets and data frames write 1 as 1.0.
    written = "" if version is None else str(version).strip().removesuffix(".0")
    if written not in ("", *map(str, range(1, newest + 1))):
        raise LevelError(Cause("newer-version", found=excerpt(str(version)), known=newest), place)


def check_level_version(version: object, place: Place | None) -> None:
    check_version(version, place, _VERSION_WITH_PATTERNS)


def require_fit(fits: bool, level: Level, format: str, why_not: Cause) -> None:
    if not fits:
        cause = Cause("misfit", name=level.name, format=format, why=why_not)
        raise LevelError(cause, name=level.name)


def require_plain_rewrites(level: Level, format: str, match: Match) -> None:
    """For formats that have no limits, reversals or swaps, and one way to match."""
    require_fit(not level.has_patterns, level, format, Cause("has-a-pattern"))
    for rule in level.rules:
        is_plain = rule.kind is Kind.REWRITE and rule.limit is None
        require_fit(is_plain, level, format, Cause("unwritable-rule", rule=format_rule(rule)))
    require_fit(level.match is match, level, format, Cause("fixed-match", match=match.value))
