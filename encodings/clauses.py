"""Variables, clauses and small gates for the formulas of SAT."""

from collections.abc import Iterable, Sequence
from itertools import combinations

TRUE, FALSE = 1, -1
_PAIRWISE_UP_TO = 14


class Clauses:
    def __init__(self) -> None:
        self.last_variable = TRUE
        self.pending: list[list[int]] = [[TRUE]]

    def take(self) -> list[list[int]]:
        """The clauses added since the last call."""
        taken, self.pending = self.pending, []
        return taken

    def variable(self) -> int:
        self.last_variable += 1
        return self.last_variable

    def variables(self, count: int) -> list[int]:
        self.last_variable += count
        return list(range(self.last_variable - count + 1, self.last_variable + 1))

    def add(self, *literals: int) -> None:
        self.pending.append(list(literals))

    def extend(self, clauses: Iterable[list[int]]) -> None:
        self.pending.extend(clauses)

    def one_of(self, count: int) -> list[int]:
        """New variables of which exactly one is true."""
        options = self.variables(count)
        self.exactly_one(options)
        return options

    def exactly_one(self, options: Sequence[int]) -> None:
        self.add(*options)
        if len(options) <= _PAIRWISE_UP_TO:
            self.extend([-a, -b] for a, b in combinations(options, 2))
        else:
            earlier = options[0]
            for option in options[1:]:
                self.add(-earlier, -option)
                earlier = self.any([earlier, option])

    def any(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly when one of `literals` is."""
        literals = [literal for literal in literals if literal != FALSE]
        if TRUE in literals:
            return TRUE
        if len(literals) <= 1:
            return literals[0] if literals else FALSE
        gate = self.variable()
        self.extend([-literal, gate] for literal in literals)
        self.add(-gate, *literals)
        return gate

    def both(self, a: int, b: int) -> int:
        return -self.any([-a, -b])

    def equal_if(self, condition: int, these: Iterable[int], those: Iterable[int]) -> None:
        """Where `condition` holds, the literals agree in pairs."""
        for a, b in zip(these, those, strict=True):
            if a != b and condition != FALSE:
                self.pending += [-condition, -a, b], [-condition, a, -b]
