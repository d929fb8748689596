"""The inputs of two contest problems: NOIP 2002 (Luogu P1032) and Advent of Code 2015, day 19.

Neither has a notation: strings are taken letter for letter.
"""

import re
from collections.abc import Iterator

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.notation import check_rule_count
from chainproof.puzzles.tokens import ANY_ARROW, checked_letters, excerpt, fold_all
from .doubts import suspects, weighed
from .fields import require_fit, require_plain_rewrites
from .origin import Origin

_ADVENT_START = "e"
_REPLACEMENT = re.compile(r"(\w++)\s*+(?:=>|->|[→⇒⟶])\s*+(\w++)")


def _filled_lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(fold_all(text).split("\n"), start=1)
    return [(number, line.strip()) for number, line in lines if line.strip()]


def _is_pair(line: str) -> bool:
    return len(line.split()) == 2 and not ANY_ARROW.search(line)


def looks_like_noip(text: str) -> bool:
    """Mostly pairs of words. One pair alone is more likely a remark than a level with no rules."""
    lines = [line for _, line in _filled_lines(text)]
    pairs = [line for line in lines if _is_pair(line) and not line.split()[0].endswith(":")]
    if len(pairs) < 2 or pairs[0] is not lines[0] or len(pairs) * 3 < len(lines) * 2:
        return False
    can_move = any(pair.split()[0] in pairs[0].split()[0] for pair in pairs[1:])
    return can_move or not any(re.match(r"[A-Z][a-z]{2}|.*[a-z][.,!?]$", pair) for pair in pairs)


def read_noip(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    pairs: list[list[str]] = []
    for number, line in (lines := _filled_lines(text)):
        place = origin.at(number, 1)
        check_rule_count(len(pairs), place)
        if len(line.split()) != 2:
            raise LevelError(Cause("bad-noip-line", text=excerpt(line)), place)
        pairs.append([checked_letters(word, place) for word in line.split()])
    if pairs:
        (start, goal), *sides = pairs
        rules = tuple(Rule(Kind.REWRITE, left, right) for left, right in sides)
        level, doubt = Level(rules, start, goal, name=origin.stem), None
        if _could_be_sizes(level):
            doubt = LevelError(
                Cause("sizes-line", text=excerpt(lines[0][1])), origin.at(lines[0][0], 1)
            )
        yield from weighed(level, doubt or _doubtful_word(level, lines, origin))


def _could_be_sizes(level: Level) -> bool:
    """Other contests open with the number of rules, and may give the ends in a later line."""
    numbers = [end for end in (level.start, level.goal) if end.isdecimal()]
    digits = set(re.findall(r"\d", "".join(rule.left + rule.right for rule in level.rules)))
    counts = {str(len(level.rules) - others) for others in range(3)}
    if len(numbers) == 2 and not digits:
        return True
    return not counts.isdisjoint(numbers) and not digits.issuperset("".join(numbers))


def _doubtful_word(level: Level, lines: list[tuple[int, str]], origin: Origin) -> LevelError | None:
    """Contests have no empty string, so a lone letter or digit does not stand for one."""
    signs = [sign for sign, _ in suspects(level) if not re.fullmatch("[0-9A-Za-z]", sign)]
    for sign in [*signs, *sorted({"ε", '""'}.intersection(rule.right for rule in level.rules))]:
        number = next((number for number, line in lines if sign in line), lines[0][0])
        return LevelError(Cause("doubtful-word", text=sign), origin.at(number, 1))
    return None


def write_noip(level: Level) -> str:
    require_plain_rewrites(level, "noip", Match.ANY)
    pairs = [(level.start, level.goal), *((rule.left, rule.right) for rule in level.rules)]
    text = "".join(f"{left} {right}\n" for left, right in pairs)
    is_plain = all(
        s.split() == [s] and s.isprintable() and fold_all(s) == s for p in pairs for s in p
    )
    require_fit(is_plain, level, "noip", Cause("not-a-word"))
    return text


def looks_like_advent(text: str) -> bool:
    lines = [line for _, line in _filled_lines(text)]
    return bool(lines) and "=>" in lines[0] and _REPLACEMENT.fullmatch(lines[0]) is not None


def read_advent(text: str, origin: Origin) -> Iterator[Level | LevelError]:
    lines = _filled_lines(text)
    if not lines:
        return
    *replacements, (last, goal) = lines
    rules = []
    for number, line in replacements:
        place = origin.at(number, 1)
        if not (sides := _REPLACEMENT.fullmatch(line)):
            raise LevelError(Cause("bad-advent-line", text=excerpt(line)), place)
        left, right = (checked_letters(side, place) for side in sides.groups())
        rules.append(Rule(Kind.REWRITE, left, right))
        check_rule_count(len(rules), place)
    if not re.fullmatch(r"\w+", goal):
        raise LevelError(Cause("no-advent-goal"), origin.at(last, 1))
    goal = checked_letters(goal, origin.at(last, 1))
    level, doubt = Level(tuple(rules), _ADVENT_START, goal, name=origin.stem), None
    if all(rule.left != _ADVENT_START for rule in rules):
        doubt = LevelError(Cause("no-advent-start"), origin.at(lines[0][0], 1))
    yield from weighed(level, doubt or _doubtful_word(level, lines, origin))


def write_advent(level: Level) -> str:
    require_plain_rewrites(level, "advent", Match.ANY)
    require_fit(level.start == _ADVENT_START, level, "advent", Cause("start-not-e"))
    strings = [level.goal, *(side for rule in level.rules for side in (rule.left, rule.right))]
    is_plain = all(
        re.fullmatch(r"\w+", string) and fold_all(string) == string for string in strings
    )
    require_fit(is_plain, level, "advent", Cause("not-alphanumeric"))
    return "".join(f"{rule.left} => {rule.right}\n" for rule in level.rules) + f"\n{level.goal}\n"
