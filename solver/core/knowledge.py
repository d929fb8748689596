"""What is asked about a level, and all that the techniques have found."""

from collections import Counter
from dataclasses import dataclass, field

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import ReplayError, replay
from .findings import Chain, Claim, Finding, GaveUp, LowerBound, Unsolvable, UpperBound

NO_CLAIM = LowerBound(0)


@dataclass(frozen=True, slots=True)
class Task:
    level: Level
    max_steps: int | None = None
    memory: int = 2**31  # Bytes that one technique may hold.
    needs_evidence: bool = False  # Whether a technique's word settles nothing.
    # Each technique gets its own, and counts there whatever `--stats` should show.
    counters: Counter[str] = field(default_factory=Counter, compare=False)

    def __post_init__(self) -> None:
        if self.max_steps is not None and self.max_steps < 0:
            raise ValueError("max_steps must be 0 or more")


class FalseFinding(InternalFault):
    """A chain does not replay, or disproves a claim."""

    def __init__(self, technique: str, detail: str) -> None:
        super().__init__(technique, detail)
        self.technique, self.detail = technique, detail

    def __str__(self) -> str:
        return f"{self.technique} is wrong: {self.detail}"


class Knowledge:
    """The chain has been replayed. No claim has been checked, so any may yet be withdrawn."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.chain: Chain | None = None
        self.upper_bound: UpperBound | None = None
        self.chain_by = self.upper_bound_by = ""
        self.claims: dict[str, Claim] = {}  # The strongest of each technique, in the order made.
        self.causes: list[Cause] = []
        self.compare_claims()

    def compare_claims(self) -> None:
        """Call this after a change of `task` or `claims`."""
        claims, needs_evidence = self.claims.items(), self.task.needs_evidence
        counting = [(by, claim) for by, claim in claims if claim.evidence or not needs_evidence]
        # The first of the strongest that count.
        self.claim_by, self.claim = max([("", NO_CLAIM), *counting], key=lambda c: c[1].steps)
        # With a technique's word too, so that no engine need refute a length twice.
        self.lower_bound = max((c.steps for _, c in claims if isinstance(c, LowerBound)), default=0)

    @property
    def bound(self) -> LowerBound:
        return self.claim if isinstance(self.claim, LowerBound) else NO_CLAIM

    @property
    def unsolvable(self) -> Unsolvable | None:
        return self.claim if isinstance(self.claim, Unsolvable) else None

    @property
    def horizon(self) -> int | None:
        """The most moves that still matter: a claim beyond them settles the task."""
        if self.chain:
            return len(self.chain.moves) - 1
        caps = self.task.max_steps, self.upper_bound.steps if self.upper_bound else None
        return min((cap for cap in caps if cap is not None), default=None)

    @property
    def settled(self) -> bool:
        return self.is_settled_by(self.claim)

    def is_settled_by(self, claim: Claim) -> bool:
        horizon = self.horizon
        return isinstance(claim, Unsolvable) or (horizon is not None and claim.steps > horizon)

    def add(self, finding: Finding, by: str = "") -> bool:
        """Take in a finding, and say whether it is news.

        Raises FalseFinding, and then changes nothing. It may be about an earlier finding.
        """
        match finding:
            case Chain() if self._is_shorter(finding):
                try:
                    replay(self.task.level, finding.moves, finding.start)
                except ReplayError as error:
                    raise FalseFinding(by, str(error)) from error
                _require_agreement(finding, by, self.claims)
                self.chain, self.chain_by = finding, by
            case LowerBound() | Unsolvable() if finding.steps > self.claims.get(by, NO_CLAIM).steps:
                if self.chain:
                    _require_agreement(self.chain, self.chain_by, {by: finding})
                self.claims.pop(by, None)
                self.claims[by] = finding
                self.compare_claims()
            case UpperBound() if self.upper_bound is None:
                self.upper_bound, self.upper_bound_by = finding, by
            case GaveUp(cause) if cause not in self.causes:
                self.causes.append(cause)
            case _:
                return False
        return True

    def _is_shorter(self, chain: Chain) -> bool:
        most = len(self.chain.moves) - 1 if self.chain else self.task.max_steps
        return most is None or len(chain.moves) <= most


def _require_agreement(chain: Chain, found_by: str, claims: dict[str, Claim]) -> None:
    for by, claim in claims.items():
        if len(chain.moves) < claim.steps:
            detail = f"it rules out the chain of {len(chain.moves)} moves that {found_by} found"
            raise FalseFinding(by, detail)
