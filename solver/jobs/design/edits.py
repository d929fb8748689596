"""Edits of a level: those between two versions of it, and all that touch one letter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.puzzles.notation import format_rule, format_string

# Pairing each removed rule with its likest added one takes quadratic time.
_MOST_PAIRS = 10_000


class Part(StrEnum):
    START = "start"
    GOAL = "goal"
    MATCH = "match"


@dataclass(frozen=True, slots=True)
class PartEdit:
    part: Part
    before: str
    after: str
    was_pattern: bool = False
    is_pattern: bool = False

    def __str__(self) -> str:
        before, after = (
            f"the pattern {text or '()'}" if is_pattern else format_string(text)
            for text, is_pattern in ((self.before, self.was_pattern), (self.after, self.is_pattern))
        )
        subject = "match" if self.part is Part.MATCH else f"the {self.part}"
        return f"change {subject} from {before} to {after}"


@dataclass(frozen=True, slots=True)
class RuleEdit:
    """Changes rule `number`, or removes it (no `after`), or adds a rule (no `before`)."""

    number: int | None
    before: Rule | None
    after: Rule | None

    @property
    def changes_limit(self) -> bool:
        return bool(self.before and self.after and self.before.limit != self.after.limit)

    def __str__(self) -> str:
        before, after = (format_rule(rule) if rule else "" for rule in (self.before, self.after))
        if not self.before:
            return f"add rule {after}"
        if not self.after:
            return f"remove rule {before}"
        if replace(self.before, limit=self.after.limit) != self.after:
            return f"change rule {before} to {after}"
        old, new = self.before.limit, self.after.limit
        if new is None:
            return f"lift the limit of {before}"
        verb = "set" if old is None else "raise" if new > old else "lower"
        return f"{verb} the limit of {before} to {new}"


Edit = PartEdit | RuleEdit


def edited(level: Level, edits: Iterable[Edit]) -> Level:
    """`must_use` follows a rule that gets other letters."""
    rules: list[Rule | None] = list(level.rules)
    fields: dict[str, Any] = {}
    for edit in edits:
        if isinstance(edit, PartEdit):
            fields[edit.part.value] = None if edit.is_pattern else edit.after
            if edit.part is not Part.MATCH:
                fields[f"{edit.part}_pattern"] = edit.after if edit.is_pattern else None
        elif edit.number is None:
            rules.append(edit.after)
        else:
            rules[edit.number] = edit.after
    must_use = tuple(_become(named, level, rules) for named in level.must_use)
    return replace(level, rules=tuple(filter(None, rules)), must_use=must_use, **fields)


def _become(named: Rule, level: Level, rules: Sequence[Rule | None]) -> Rule:
    """What the level's rule of this name is called among the edited `rules`."""
    forms = [rule for number in level.numbers_of(named) if (rule := rules[number])]
    return named if not forms or any(map(named.makes_moves_of, forms)) else forms[0]


def limit_edit(level: Level, number: int, limit: int | None) -> RuleEdit:
    return RuleEdit(number, level.rules[number], replace(level.rules[number], limit=limit))


def with_limits(level: Level, limits: Mapping[int, int | None]) -> Level:
    return edited(level, [limit_edit(level, number, limit) for number, limit in limits.items()])


def without_rules(level: Level, numbers: Iterable[int]) -> Level:
    return with_limits(level, dict.fromkeys(numbers, 0))


def lessons(level: Level) -> list[list[int]]:
    """For each rule of `must_use`, the numbers under which it is listed. Raises LevelError."""
    for rule in level.must_use:
        if not level.numbers_of(rule):
            raise LevelError(Cause("no-rule-to-use", rule=format_rule(rule)), name=level.name)
    return list(map(level.numbers_of, level.must_use))


def edits_between(old: Level, new: Level) -> list[Edit]:
    """Edits that together turn `old` into `new`. The order of rules changes no chain: no edit."""
    edits: list[Edit] = [*_rule_edits(old, new)]
    olds, news = ((level.ends | {"match": level.match.value}).items() for level in (old, new))
    for part, (was, before), (now, after) in zip(Part, olds, news, strict=True):
        if (was, before) != (now, after):
            edits.append(PartEdit(part, before, after, was != part, now != part))
    return edits


def _rule_edits(old: Level, new: Level) -> list[RuleEdit]:
    unmatched: dict[Rule, list[int]] = {}
    for number, rule in enumerate(old.rules):
        unmatched.setdefault(rule, []).append(number)
    added = {}
    for number, rule in enumerate(new.rules):
        if twins := unmatched.get(rule):
            twins.remove(number if number in twins else twins[0])
        else:
            added[number] = rule
    removed = {number: rule for rule, numbers in unmatched.items() for number in numbers}
    changed = {}
    for was, now in _likely_pairs(removed, added):
        if was in removed and now in added:
            changed[was] = RuleEdit(was, removed.pop(was), added.pop(now))
    changed |= {number: RuleEdit(number, rule, None) for number, rule in removed.items()}
    additions = [RuleEdit(None, None, rule) for rule in added.values()]
    return [changed[number] for number in sorted(changed)] + additions


def _likely_pairs(removed: dict[int, Rule], added: dict[int, Rule]) -> list[tuple[int, int]]:
    """Numbers of an old and a new rule that share a side or a place, the likest first."""
    if len(removed) * len(added) > _MOST_PAIRS:
        return [(number, number) for number in removed]
    scored = [
        (2 * (old.left == new.left) + 2 * (old.right == new.right) + (was == now), was, now)
        for was, old in removed.items()
        for now, new in added.items()
    ]
    return [(was, now) for score, was, now in sorted(scored, key=lambda s: -s[0]) if score]


def letter_edits(level: Level, letters: Sequence[str]) -> Iterator[Edit]:
    """Each edit once that drops a letter, or puts in one of `letters`."""
    for part, string in ((Part.GOAL, level.goal), (Part.START, level.start)):
        for variant in variants(string, letters):
            yield PartEdit(part, string, variant)
    for number, rule in level.usable_rules():
        for changed in _rule_variants(rule, letters):
            yield RuleEdit(number, rule, changed)


def _rule_variants(rule: Rule, letters: Sequence[str]) -> Iterator[Rule]:
    if rule.kind is Kind.REWRITE:
        yield from (replace(rule, left=left) for left in variants(rule.left, letters))
        yield from (replace(rule, right=right) for right in variants(rule.right, letters))
    elif rule.kind is Kind.SWAP:
        for letter in letters:
            if letter not in (rule.left, rule.right):
                yield replace(rule, left=letter)
                yield replace(rule, right=letter)


def variants(string: str, letters: Sequence[str]) -> Iterator[str]:
    # Within a run of one letter, adding or dropping it is the same edit at every place.
    for position in range(len(string) + 1):
        head, here, tail = string[:position], string[position:][:1], string[position + 1 :]
        if here:
            yield from (head + letter + tail for letter in letters if letter != here)
            if not head.endswith(here):
                yield head + tail
        yield from (head + letter + here + tail for letter in letters if not head.endswith(letter))
