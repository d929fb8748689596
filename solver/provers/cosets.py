"""Actions of a finitely presented group on finitely many points, found in two ways.

Both fill in a table of where each generator takes each point. After each new entry they trace the
relators through it from both ends: a gap of one entry is filled, and two ends that meet must agree.
"""

from collections.abc import Iterable, Iterator, Sequence

GroupWord = tuple[int, ...]  # Of generators, each by its column.
CosetTable = list[list[int]]  # A row for each point.

_UNSET = -1
_WORK_PER_SLICE = 4_000  # Relators traced.


class Presentation:
    """The group in which the letters have inverses and the equations hold."""

    def __init__(self, letters: Sequence[str], equations: Iterable[tuple[str, str]]) -> None:
        self._columns = {letter: column for column, letter in enumerate(letters)}
        sides = sorted({tuple(sorted(map(self.word, equation))) for equation in equations})
        inverse: dict[int, int] = {}
        for short, long in sides:
            if not short and len(long) == 2 and inverse.keys().isdisjoint(long):
                inverse |= {long[0]: long[1], long[1]: long[0]}
        lacking = [column for column in range(len(letters)) if column not in inverse]
        for new, column in enumerate(lacking, len(letters)):
            inverse |= {column: new, new: column}
        self.inverse = [inverse[column] for column in range(len(inverse))]
        cycles = set()
        for one, other in sides:
            relator = self._reduced(one + self.inverted(other))
            for word in relator, self.inverted(relator):
                cycles |= {word[at:] + word[:at] for at in range(len(word))}
        # The rotations of the relators and of their inverses, by their first generator.
        self.cycles = [
            sorted((cycle for cycle in cycles if cycle[0] == column), key=lambda c: (len(c), c))
            for column in range(len(inverse))
        ]

    def word(self, string: str) -> GroupWord:
        return tuple(self._columns[letter] for letter in string)

    def inverted(self, word: GroupWord) -> GroupWord:
        return tuple(self.inverse[column] for column in reversed(word))

    def _reduced(self, word: GroupWord) -> GroupWord:
        kept: list[int] = []
        for column in word:
            if kept and kept[-1] == self.inverse[column]:
                kept.pop()
            else:
                kept.append(column)
        while len(kept) > 1 and kept[0] == self.inverse[kept[-1]]:
            kept = kept[1:-1]
        return tuple(kept)


class _Table:
    def __init__(self, group: Presentation) -> None:
        self.inverse, self.cycles = group.inverse, group.cycles
        self.rows: CosetTable = []
        self.entries: list[tuple[int, int]] = []  # A point and a column, in the order set.
        self.work = 0
        self.new_point()

    def new_point(self) -> int:
        self.rows.append([_UNSET] * len(self.inverse))
        return len(self.rows) - 1

    def link(self, point: int, column: int, target: int) -> None:
        self.rows[point][column] = target
        self.rows[target][self.inverse[column]] = point
        self.entries.append((point, column))

    def clashes(self, point: int, cycles: list[GroupWord]) -> Iterator[tuple[int, int]]:
        """Trace words that must lead from `point` to itself. Yields points that must be one."""
        rows, inverse = self.rows, self.inverse
        self.work += 1 + len(cycles)
        for cycle in cycles:
            ahead, first = point, 0
            for column in cycle:
                if (step := rows[ahead][column]) < 0:
                    break
                ahead = step
                first += 1
            behind, last = point, len(cycle) - 1
            while last >= first and (step := rows[behind][inverse[cycle[last]]]) >= 0:
                behind = step
                last -= 1
            if last == first:
                self.link(ahead, cycle[first], behind)
            elif last < first and ahead != behind:
                yield ahead, behind

    def is_tired(self) -> bool:
        if tired := self.work >= _WORK_PER_SLICE:
            self.work = 0
        return tired


def small_actions(group: Presentation, most: int) -> Iterator[CosetTable | None]:
    """Every transitive action on at most `most` points, by backtracking (Sims's low index)."""
    table = _Table(group)
    rows, entries = table.rows, table.entries

    def consistent(done: int) -> bool:
        while done < len(entries):
            point, column = entries[done]
            done += 1
            if next(table.clashes(point, group.cycles[column]), None):
                return False
        return True

    def fill(point: int) -> Iterator[CosetTable | None]:
        while point < len(rows) and _UNSET not in rows[point]:
            point += 1
        if point == len(rows):
            yield rows
            return
        if table.is_tired():
            yield None
        column, size, done = rows[point].index(_UNSET), len(rows), len(entries)
        for target in range(point, min(size + 1, most)):
            if target == size:
                table.new_point()
            if rows[target][group.inverse[column]] == _UNSET:
                table.link(point, column, target)
                if consistent(done):
                    yield from fill(point)
                for source, used in entries[done:]:
                    rows[rows[source][used]][group.inverse[used]] = _UNSET
                    rows[source][used] = _UNSET
                del entries[done:]
        del rows[size:]

    return fill(0)


class _Enumeration(_Table):
    """A table whose points may turn out to be the same."""

    def __init__(self, group: Presentation) -> None:
        super().__init__(group)
        self.merged: dict[int, int] = {}  # For each point that is gone, a lower one that it equals.

    def identify(self, one: int, other: int) -> None:
        rows, inverse = self.rows, self.inverse
        gone = self._merge(one, other)
        for point in gone:
            self.work += 1
            for column, target in enumerate(rows[point]):
                if target != _UNSET:
                    rows[target][inverse[column]] = _UNSET
                    source, target = self._survivor(point), self._survivor(target)
                    if rows[source][column] != _UNSET:
                        gone += self._merge(target, rows[source][column])
                    elif rows[target][inverse[column]] != _UNSET:
                        gone += self._merge(source, rows[target][inverse[column]])
                    else:
                        self.link(source, column, target)

    def _merge(self, one: int, other: int) -> list[int]:
        low, high = sorted((self._survivor(one), self._survivor(other)))
        if low == high:
            return []
        self.merged[high] = low
        return [high]

    def _survivor(self, point: int) -> int:
        while (lower := self.merged.get(point)) is not None:
            self.merged[point] = point = self.merged.get(lower, lower)
        return point


def enumerate_cosets(
    group: Presentation, subgroup: Iterable[int], most: int
) -> Iterator[CosetTable | None]:
    """The action on the cosets of the subgroup that some generators make, unless that takes over
    `most` points on the way (Todd–Coxeter, in Felsch's order)."""
    table = _Enumeration(group)
    rows, merged = table.rows, table.merged
    for column in subgroup:
        table.link(0, column, 0)
    point = 0
    while point < len(rows) <= most:
        if table.entries:
            source, column = table.entries.pop()
            if source not in merged:
                for pair in list(table.clashes(source, group.cycles[column])):
                    table.identify(*pair)
            if table.is_tired():
                yield None
        elif point in merged or _UNSET not in rows[point]:
            point += 1
        else:
            table.link(point, rows[point].index(_UNSET), table.new_point())
    if point == len(rows):
        kept = [point for point in range(len(rows)) if point not in merged]
        numbers = {point: number for number, point in enumerate(kept)}
        yield [[numbers[target] for target in rows[point]] for point in kept]
