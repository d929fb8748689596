"""Several techniques taking turns on one core."""

import time
from collections.abc import Iterator, Sequence

from chainproof.solver.core.findings import Finding, Findings, GaveUp, InternalFault, Knowledge
from chainproof.solver.core.technique import Member


def take_turns(members: Sequence[Member], known: Knowledge) -> Iterator[tuple[str, Finding | None]]:
    """Give each turn to the member that is furthest below its share, and yield what it says."""
    running = {member: _guarded(member, known) for member in members}
    total_share = sum(member.share for member in members)
    charged = {member: member.delay / total_share for member in members}
    while running and not known.settled:
        member = min(running, key=charged.__getitem__)
        began = time.perf_counter()
        try:
            if member.only_without_chain and known.chain:
                raise StopIteration
            finding = next(running[member])
        except StopIteration:
            del running[member]
            continue
        charged[member] += (time.perf_counter() - began) / member.share
        yield member.name, finding


def _guarded(member: Member, known: Knowledge) -> Findings:
    """The member's findings. If it fails, the others go on without it."""
    try:
        yield from member.load()(known.task, known)
        return
    except InternalFault:
        raise
    except MemoryError:
        cause = f"{member.name} ran out of memory"
    except Exception as error:
        cause = f"{member.name} crashed: {type(error).__name__}: {error}"
    yield GaveUp(cause)
