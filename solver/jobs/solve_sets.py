"""Solving a stream of levels with the extras that were ordered, and keeping their JSON lines."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.puzzles.level import Level
from chainproof.puzzles.moves import LongChain
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.result import Result, Verdict
from chainproof.solver.core.technique import Engine
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.referee import Progress
from chainproof.solver.portfolio.solve import solve_level
from chainproof.solver.runtime.batch import run_batch
from chainproof.solver.runtime.journal import Record, resume, stamp

if TYPE_CHECKING:
    from chainproof.solver.jobs.design.all_chains import AllChains
    from chainproof.solver.portfolio.certify import Certificate

# The portfolio has about this many members that are worth a core of their own.
_CORES_FOR_AUTO = 4
_MOST_BYTES_PER_LETTER = 4
_OPEN_VERDICTS = (Verdict.SOLVABLE, Verdict.UNKNOWN)
_NO_TIME_FOR_A_PROOF = Cause("no-proof", why=Cause("out-of-time"))


@dataclass(frozen=True, slots=True)
class Order:
    """What is wanted for each level."""

    engine: Engine = Engine.AUTO
    max_steps: int | None = None
    certificates: Path | None = None
    all_chains: bool = False
    stats: bool = False
    without: tuple[str, ...] = ()  # Techniques, by name.

    def __post_init__(self) -> None:
        for name in self.without:
            if name not in TECHNIQUES:
                raise LevelError(Cause("no-such-technique", name=name, names=sorted(TECHNIQUES)))


@dataclass(frozen=True, slots=True)
class Solved:
    level: Level
    result: Result
    certificate: "Certificate | Cause | None" = None  # Or why there is none.
    all_chains: "AllChains | None" = None


def solve_set(
    entries: Iterable[Level | LevelError],
    order: Order,
    budget: Budget,
    *,
    output: Path | None = None,
    scheduler: str | None = None,
    at_hand: bool = True,
    on_progress: Progress | None = None,
    preview: Iterable[Level | LevelError] = (),
) -> Iterator[tuple[Record, Solved | None]]:
    """Each entry's line, in order, with its solution unless `output` held the line already.

    `preview` is the entries once more, from which a certificate folder learns of namesakes.
    """
    lines = _Lines(order, preview)
    run: Callable[[Iterable[Level | LevelError]], Iterator[Solved | LevelError]] = partial(
        run_batch,
        partial(_solve_or_report, order, None if scheduler else on_progress),
        budget=budget,
        cores_each=_CORES_FOR_AUTO if order.engine is Engine.AUTO else 1,
        look_ahead=at_hand,
        at_hand=at_hand,
        scheduler=scheduler,
    )
    if output is None:
        yield from ((lines.record(s), s if isinstance(s, Solved) else None) for s in run(entries))
        return
    stored = resume(output, entries, lines.stamp, run, lines.renewed, budget, lines.is_stale)
    for record, solution in stored:
        solved = solution if isinstance(solution, Solved) else None
        yield record, solved if solved and solved.result.verdict == record["verdict"] else None


def solve_one(level: Level, order: Order, budget: Budget) -> Result:
    lines = _Lines(order)
    solved = _solve(order, None, level, budget)
    chain = solved.result.chain
    if isinstance(chain, LongChain) and _MOST_BYTES_PER_LETTER * chain.letters < budget.memory:
        chain = list(chain)
    return replace(solved.result, chain=chain, extras=lines.extras(solved))


def _solve_or_report(
    order: Order, on_progress: Progress | None, level: Level, budget: Budget
) -> Solved | LevelError:
    try:
        return _solve(order, on_progress, level, budget)
    except LevelError as error:
        return error
    except InternalFault as fault:
        return LevelError(fault.cause, name=level.name)


def _solve(order: Order, on_progress: Progress | None, level: Level, budget: Budget) -> Solved:
    """The verdict and its extras share the level's timeout."""
    if order.all_chains:
        level.require_strings("--all")
    budget, certificate, all_chains = budget.start(), None, None
    result = solve_level(
        level,
        budget,
        order.engine,
        max_steps=order.max_steps,
        without=order.without,
        confirm=order.certificates is not None,
        on_progress=on_progress,
    )
    if level.doubt and result.verdict is Verdict.BOUNDED:
        raise level.doubt
    if order.certificates:
        from chainproof.solver.portfolio.certify import certify

        certificate = certify(level, result, budget)
    if order.all_chains and result.verdict is Verdict.SHORTEST:
        from chainproof.solver.jobs.design.all_chains import all_shortest

        all_chains = all_shortest(level, result.steps or 0, budget)
    if result.evidence and result.evidence["kind"] != "automaton":  # Only that is small, and drawn.
        result = replace(result, evidence=None)
    return Solved(level, result, certificate, all_chains)


class _Lines:
    """Makes the lines of one order, and tells which stored ones still stand."""

    def __init__(self, order: Order, preview: Iterable[Level | LevelError] = ()) -> None:
        self._order, self._folder = order, None
        if order.certificates:
            from chainproof.solver.portfolio.store import CertificateFolder

            levels = (entry for entry in preview if isinstance(entry, Level))
            self._folder = CertificateFolder(order.certificates, levels)

    def record(self, solution: Solved | LevelError) -> Record:
        """Also writes the certificate."""
        if isinstance(solution, LevelError):
            is_internal = solution.cause.code == "internal-fault"
            return solution.to_json() | ({"internal": True} if is_internal else {})
        return solution.result.line() | self.extras(solution)

    def extras(self, solution: Solved) -> Record:
        level, result, found = solution.level, solution.result, solution.all_chains
        record: Record = {}
        if result.chain and not level.has_patterns and "@" in level.start + level.goal:
            from chainproof.puzzles.formats.xsb import lurd

            if (walk := lurd(level, result.chain)) is not None:
                record["lurd"] = walk
        if self._folder and solution.certificate:
            record |= self._filed(level, solution.certificate)
        if self._order.all_chains:
            record |= {"count": found and found.count, "chains": found and found.chains}
        if self._order.stats:
            record["stats"] = [stats.to_json() for stats in result.stats]
        return record

    def _filed(self, level: Level, certificate: "Certificate | Cause") -> Record:
        assert self._folder
        try:
            if isinstance(certificate, Cause):
                self._folder.note(level)
                return _without_certificate(certificate)
            return {"certificate": str(self._folder.write(certificate))}
        except OSError as error:
            return _without_certificate(Cause("certificate-unwritable", detail=error.strerror))

    def renewed(self, solution: Solved | LevelError, stale: Record | None) -> Record:
        """A verdict that was only solved again for its extras is not lost if time runs out."""
        record = self.record(solution)
        if not stale or stale.get("verdict") in (None, *_OPEN_VERDICTS):
            return record
        if record.get("verdict") not in _OPEN_VERDICTS:
            return record
        return stale | (_without_certificate(_NO_TIME_FOR_A_PROOF) if self._folder else {})

    def stamp(self, entry: Level | LevelError, name: str | None) -> str:
        """What a stored line must share with this run to stand for its entry."""
        from chainproof.puzzles.formats.objects import level_to_object

        order = self._order
        extras = order.certificates is not None, order.all_chains
        rest: tuple[object, ...] = order.engine, order.max_steps, extras
        rest += tuple(sorted(set(order.without)))
        if isinstance(entry, LevelError):
            return stamp("solve", str(entry.cause), *rest)
        return stamp("solve", level_to_object(entry) | {"name": name or entry.name}, *rest)

    def is_stale(self, record: Record, entry: Level | LevelError) -> bool:
        """Whether a fault cut the line short, or it lacks something that this run would add."""
        if "error" in record:
            return isinstance(entry, Level)
        if _tells_of_a_crash(record) or (self._order.stats and "stats" not in record):
            return True
        if not self._folder or record["verdict"] == Verdict.UNKNOWN:
            return False
        if record["certificate"]:
            return not (
                isinstance(entry, Level) and self._folder.holds(record["certificate"], entry)
            )
        code = record["certificate_cause"]["code"]
        return self._folder.was_empty or code == "certificate-unwritable"


def _without_certificate(why: Cause) -> Record:
    return {"certificate": None, "certificate_cause": why.to_json()}


def _tells_of_a_crash(record: Record) -> bool:
    causes = record["cause"], *record["cause"].get("also", ())
    return record["verdict"] in _OPEN_VERDICTS and any(c["code"] == "crashed" for c in causes)
