"""Levels as the page holds them: with rules in parts, so that it needs no parser."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object, level_to_object
from chainproof.puzzles.level import Kind, Level, Match, Rule

_LISTS = "rules", "must_use"


class PageRule(BaseModel):
    kind: Kind
    left: str = ""
    right: str = ""
    # Digits, because a JavaScript number would round a large limit.
    limit: Annotated[str, Field(pattern=r"^[0-9]{1,4000}$")] | None = None

    @classmethod
    def of(cls, rule: Rule) -> Self:
        limit = None if rule.limit is None else str(rule.limit)
        return cls.model_construct(kind=rule.kind, left=rule.left, right=rule.right, limit=limit)

    def to_rule(self, number: int) -> Rule:
        try:
            return Rule(self.kind, self.left, self.right, int(self.limit) if self.limit else None)
        except ValueError as error:
            raise LevelError(Cause("bad-rule", number=number, detail=str(error))) from None


class PageLevel(BaseModel):
    """A pattern stands in place of its end, whose string the page keeps to switch back to."""

    name: str
    rules: list[PageRule]
    start: str
    goal: str
    start_pattern: str | None = None
    goal_pattern: str | None = None
    match: Match = Match.ANY
    par: int | None = None
    answer: tuple[str, ...] | None = None
    must_use: list[PageRule] = []

    @classmethod
    def of(cls, level: Level) -> Self:
        fields = {name: getattr(level, name) for name in cls.model_fields}
        fields |= {"start": "", "goal": "", **level.ends}
        fields |= {key: list(map(PageRule.of, fields[key])) for key in _LISTS}
        return cls.model_construct(**fields)

    def to_level(self) -> Level:
        """The level, held to all that a file's would be. Raises LevelError."""
        fields = self.model_dump(exclude=set(_LISTS))
        for key in _LISTS:
            fields[key] = [rule.to_rule(number) for number, rule in enumerate(getattr(self, key))]
        fields["name"] = self.name or "level"
        for end in ("start", "goal"):
            if fields[f"{end}_pattern"] is not None:
                del fields[end]
        return level_from_object(level_to_object(Level(**fields)))
