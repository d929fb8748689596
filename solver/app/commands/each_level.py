"""The loop that diff, lint and repair share: a job for each level, printed in order."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Generic, NoReturn, Protocol, TypeVar

from chainproof.commands.output import Exit, finish, interruptible, print_error, print_json, say
from chainproof.puzzles.errors import LevelError
from chainproof.solver.core.budget import Budget
from chainproof.solver.runtime.batch import map_in_order


class _HasJson(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Item = TypeVar("Item")
Outcome = TypeVar("Outcome", bound=_HasJson)


@dataclass(frozen=True)
class EachLevel(Generic[Item, Outcome]):
    job: Callable[[Item, Budget, threading.Event], Outcome]
    lines: Callable[[Outcome], Iterable[str]]
    exit_of: Callable[[Outcome], Exit]

    def run(self, items: Iterable[Item | LevelError], budget: Budget, as_json: bool) -> NoReturn:
        rest = iter(items)
        first = list(islice(rest, budget.cores))
        threads = max(1, len(first))
        share = budget.shared_by(threads)
        codes = set()
        with interruptible() as cancel:

            def job(item: Item | LevelError) -> Outcome | LevelError:
                return item if isinstance(item, LevelError) else self.job(item, share, cancel)

            for outcome in map_in_order(job, chain(first, rest), threads, cancel):
                codes.add(self._print(outcome, as_json))
        finish(codes)

    def _print(self, outcome: Outcome | LevelError, as_json: bool) -> Exit:
        if isinstance(outcome, LevelError):
            print_error(outcome, as_json)
            return Exit.BAD_INPUT
        if as_json:
            print_json(outcome.to_json())
        else:
            say("\n".join(self.lines(outcome)))
        return self.exit_of(outcome)
