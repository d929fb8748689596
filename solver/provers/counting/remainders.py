"""Elimination: why some equations have no solution in whole numbers, even with negative ones.

Whole-number row and column operations make the matrix diagonal and keep its solvability. A row then
says "d × y = t", and it is a weighted sum of the original rows. If d does not divide t, those
weights make every column a multiple of d, but not the target.
"""

from collections.abc import Iterator, Sequence

Integers = list[int]


def remainders(columns: Sequence[Integers], target: Integers) -> Iterator[tuple[Integers, int]]:
    """Weights and a modulus that divides the weight of every column, but not the target's."""
    for weights, divisor in _diagonal(columns, range(len(target))):
        total = sum(weight * entry for weight, entry in zip(weights, target, strict=True))
        if divisor and total % divisor:
            small = (m for m in range(2, min(divisor, 100)) if divisor % m == 0 and total % m)
            modulus = next(small, divisor)
            yield [weight % modulus for weight in weights], modulus


def kept_modulo(prime: int, columns: Sequence[Integers], height: int) -> list[Integers]:
    """Weights that make every column a multiple of a prime. All others are sums of these."""
    found = _diagonal(columns, range(height)[::-1], prime)
    half = prime // 2  # Modulo 3, #a − #b reads better than #a + 2×#b.
    return [[w - prime * (w > half) for w in weights] for weights, divisor in found if not divisor]


def _diagonal(
    columns: Sequence[Integers], order: range, prime: int = 0
) -> Iterator[tuple[Integers, int]]:
    """The weights that make each row, the last of `order` first, and its one entry or 0."""
    width = len(columns)
    # Each row is followed by the weights that made it.
    rows = [
        [column[i] for column in columns] + [int(i == j) for j in range(len(order))] for i in order
    ]
    while rows:
        row = _isolate(rows, width, prime)
        yield row[width:], sum(map(abs, row[:width]))


def _isolate(rows: list[Integers], width: int, prime: int) -> Integers:
    """Remove a row that has at most one entry, in a column where no other row has one."""
    row = rows.pop()
    if prime:  # Then an entry can be made 1, and one step of Euclid's clears each other row.
        inverse = pow(next((entry for entry in row[:width] if entry % prime), 1), -1, prime)
        row = [entry * inverse % prime for entry in row]
    while entries := [j for j in range(width) if row[j]]:
        at = min(entries, key=lambda j: abs(row[j]))
        for index, other in enumerate(rows):
            while other[at]:  # Euclid's algorithm on two rows.
                times = other[at] // row[at]
                other = [a - times * b for a, b in zip(other, row, strict=True)]
                if other[at]:
                    row, other = other, row
            rows[index] = other
        # The column is now clear, so subtracting it from the others changes this row alone.
        row[:width] = [entry if j == at else entry % row[at] for j, entry in enumerate(row[:width])]
        if sum(map(bool, row[:width])) == 1:
            break
    return row
