"""The five verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NoReturn

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind, Level, Match, Move
from chainproof.puzzles.moves import replay, successors
from chainproof.puzzles.patterns import pattern_hint
from .findings import Claim, Evidence, LowerBound, Unsolvable
from .knowledge import Knowledge
from .technique import Outcome, Stats

RESULT_VERSION = 1


class Verdict(StrEnum):
    SHORTEST = "shortest"
    SOLVABLE = "solvable"
    UNSOLVABLE = "unsolvable"
    BOUNDED = "bounded"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Result:
    """What was proved about one level. The fields are those of `solve --json`."""

    name: str
    verdict: Verdict
    steps: int | None
    lower_bound: int | None
    chain: Sequence[str] | None  # A list, or a `LongChain`.
    moves: list[Move] | None
    engine: str
    cause: Cause
    seconds: float
    checked: bool = False
    stats: tuple[Stats, ...] = field(default=(), repr=False, compare=False)
    # What the checker accepted: why no chain exists, or none with fewer than `lower_bound` moves.
    evidence: Evidence | None = field(default=None, repr=False, compare=False)
    # The keys that options add to the line.
    extras: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def certificate(self) -> str | None:
        """The file that was written. If none was, `extras["certificate_cause"]` says why."""
        return self.extras.get("certificate")

    @property
    def count(self) -> int | None:
        """The number of shortest solutions, if it was asked for and found in time."""
        return self.extras.get("count")

    @property
    def chains(self) -> list[list[str]] | None:
        """Up to 1,000 of them."""
        return self.extras.get("chains")

    @property
    def reason(self) -> str:
        return str(self.cause)

    @property
    def has_chain(self) -> bool | None:
        """Whether a chain exists within the moves that were asked about; None if undecided."""
        return None if self.verdict is Verdict.UNKNOWN else self.chain is not None

    @property
    def is_final(self) -> bool:
        """Whether a larger budget could add nothing."""
        return self.verdict not in (Verdict.SOLVABLE, Verdict.UNKNOWN)

    def __bool__(self) -> NoReturn:
        raise TypeError("a result has no truth value: unknown is not unsolvable; test .verdict")

    def to_json(self) -> dict[str, Any]:
        return self.line() | {"chain": self.chain and list(self.chain)}

    def line(self) -> dict[str, Any]:
        """The same for `json_pieces`, which needs no list of a long chain."""
        moves = [{"rule": move.rule, "position": move.position} for move in self.moves or ()]
        return {
            "name": self.name,
            "verdict": self.verdict.value,
            "steps": self.steps,
            "lower_bound": self.lower_bound,
            "checked": self.checked,
            "chain": self.chain,
            "moves": None if self.moves is None else moves,
            "engine": self.engine,
            "reason": self.reason,
            "cause": self.cause.to_json(),
            "seconds": round(self.seconds, 4),
            "version": RESULT_VERSION,
            **self.extras,
        }


def conclude(
    known: Knowledge,
    claim: Claim,
    by: str,
    checked: Claim,
    seconds: float,
    stats: Sequence[Stats],
) -> Result:
    """The verdict that follows from `claim` and the chain. The checker has accepted `checked`.

    Raises the level's `doubt` in place of refuting it.
    """
    level, chain, checked = known.task.level, known.chain, _capped(checked, known)
    if (capped := _capped(claim, known)) is not claim:
        claim, by = capped, known.upper_bound_by
    decider = by
    bound = claim.steps if isinstance(claim, LowerBound) else None
    if isinstance(claim, Unsolvable):
        if level.doubt:
            raise level.doubt
        verdict, cause = Verdict.UNSOLVABLE, _plainest(level, claim.cause)
    elif not known.is_settled_by(claim):
        *also, last = known.causes or [Cause("no-progress")]
        cause, decider = Cause(last.code, **last.values, also=also, lower_bound=bound), ""
        verdict, by = (Verdict.SOLVABLE, known.chain_by) if chain else (Verdict.UNKNOWN, by)
    elif chain:
        verdict = Verdict.SHORTEST
        cause = Cause("no-shorter-chain", steps=bound) if bound else Cause("start-is-goal")
    else:
        # A technique may have proved more, but the answer should not depend on which was first.
        bound = (known.task.max_steps or 0) + 1
        verdict, cause = Verdict.BOUNDED, Cause("bounded", steps=bound)
    is_checked = checked.steps >= (claim.steps if bound is None else bound)
    return Result(
        name=level.name,
        verdict=verdict,
        steps=len(chain.moves) if chain else None,
        lower_bound=bound,
        chain=replay(level, chain.moves, chain.start) if chain else None,
        moves=list(chain.moves) if chain else None,
        engine=by,
        cause=cause,
        seconds=seconds,
        checked=is_checked and verdict is not Verdict.UNKNOWN,
        stats=tuple(
            replace(s, outcome=Outcome.DECIDED) if s.technique == decider else s for s in stats
        ),
        evidence=checked.evidence if is_checked else None,
    )


def _capped(claim: Claim, known: Knowledge) -> Claim:
    """A lower bound above the upper one refutes the level."""
    upper = known.upper_bound
    if upper and not known.chain and isinstance(claim, LowerBound) and claim.steps > upper.steps:
        return Unsolvable(upper.cause, upper.evidence | {"refutation": claim.evidence})
    return claim


def _plainest(level: Level, cause: Cause) -> Cause:
    """Whichever technique came first, a start that is stuck explains more, and so may a hint."""
    rules = [rule for _, rule in level.usable_rules()]
    if level.start_pattern is None and cause.code not in ("no-usable-rule", "matches-nothing"):
        moves = (move for rule in rules for move in successors(rule, level.start, Match.FIRST))
        if all(string == level.start for _, string in moves):
            cause = Cause("start-is-stuck" if rules else "no-usable-rule")
    swaps = (rule.left + rule.right for rule in level.rules if rule.kind is Kind.SWAP)
    made = (set(rule.right) - set(rule.left) for rule in level.rules)
    at_start = level.start if level.start_pattern is None else level.letters()
    absent = set().union(*(rule.left for rule in rules)).difference(at_start, *swaps, *made)
    hint = _pattern_hint(level)
    if absent and not hint:
        from chainproof.puzzles.notation import format_string  # `verify` must not load it.

        letters = list(map(format_string, sorted(absent)))
        hint = Cause("never-appears", letters=letters, many=len(letters) > 1)
    return Cause(cause.code, **cause.values, hint=hint) if hint else cause


def _pattern_hint(level: Level) -> Cause | None:
    """A goal such as `a|b` may be out of reach only because it was not given as a pattern."""
    if level.goal_pattern is not None:
        return None
    made = [rule.right + rule.left * (rule.kind is Kind.SWAP) for rule in level.rules]
    at_start = level.start if level.start_pattern is None else replace(level, goal="").letters()
    return pattern_hint(level.goal, set(at_start).union(*made))
