"""The simplest reasons, each found in about one pass over the level.

All argue by induction over the moves, and let rules match anywhere. Letters that swaps
connect count as one, so swaps change nothing; a reversal changes only which end is which.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, compress
from math import gcd

from chainproof.encodings.ends import goals_of, most_edges
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Evidence, Unsolvable
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Findings
from .automata.machines import Counters, Machine
from .counting.letters import (
    MOST_EDGES_TO_BUILD,
    MOST_EDGES_TO_WEIGH,
    Count,
    Letters,
    Weights,
    keep_apart,
)
from .counting.remainders import remainders
from .reasons import strings

_MOST_LETTERS = 1_000_000
_LARGEST_MATRIX = 200
_MOST_CLASSES_TO_COMBINE = 4
_SMALL_MODULI = range(2, 13)


def prove(task: Task, known: Knowledge) -> Findings:
    level = task.level
    in_rules = sum(len(rule.left) + len(rule.right) for rule in level.rules)
    if in_rules > _MOST_LETTERS or most_edges(level) > MOST_EDGES_TO_BUILD:
        return
    letters = Letters(level)
    for argument in _missing_letters, _plain_counts, _summed_counts, _wrong_end:
        task.counters["passes"] += 1
        for found in argument(letters):
            yield found
            if found:
                return
        yield None


def _missing_letters(letters: Letters) -> Findings:
    """A rule can only fire once all letters of its left side can be there."""
    level, rewrites = letters.level, letters.rewrites
    for name, end in ("start", letters.starts), ("goal", letters.goals):
        if not end.last:  # Its pattern needs a letter that the level does not have.
            nothing = _automaton(letters, [[0] * len(letters.names)], None, name == "start")
            yield Unsolvable(Cause("matches-nothing", end=name), nothing)
    present = letters.starts.letters
    if len(present) == len(letters.classes):
        return
    lacking = {number: set(left) - present for number, (left, _) in rewrites.items()}
    waiting = defaultdict(list)
    for number, names in lacking.items():
        for name in names:
            waiting[name].append(number)
    ready = [number for number, names in lacking.items() if not names]
    while ready:
        for name in set(rewrites[ready.pop()][1]) - present:
            present.add(name)
            for number in waiting[name]:
                lacking[number].remove(name)
                if not lacking[number]:
                    ready.append(number)
    if letters.goals.can_be_spelt(present):
        return
    missing = {letter for letter, name in letters.names.items() if name not in present}
    if level.has_patterns:
        cause = Cause("missing-letters", letters=strings(goals_of(level).letters & missing))
    else:
        first = next(filter(missing.__contains__, level.goal))
        cause = Cause("missing-letter", letter=format_string(first))
    row = [int(letter in missing) for letter in sorted(letters.names)]
    yield Unsolvable(cause, _automaton(letters, [row, [1] * len(row)], accepting=0))


def _plain_counts(letters: Letters) -> Findings:
    """The length, and the number of each letter."""
    yield from _try_counts(letters, [letters.classes, *([name] for name in letters.classes)])


def _summed_counts(letters: Letters) -> Findings:
    """The numbers of several letters together.

    Between two strings, elimination finds those whose remainders differ. Patterns have no one
    difference to eliminate, so their few sums are tried.
    """
    classes, level = letters.classes, letters.level
    if level.has_patterns:
        sizes = range(2, len(classes)) if len(classes) <= _MOST_CLASSES_TO_COMBINE else ()
        yield from _try_counts(letters, [c for size in sizes for c in combinations(classes, size)])
    elif len(classes) * (len(classes) + len(letters.rewrites)) <= _LARGEST_MATRIX:
        start, goal = letters.starts.string, letters.goals.string
        gaps = [goal.count(name) - start.count(name) for name in classes]
        for weights, modulus in remainders(letters.columns(), gaps):
            if len(set(weights) - {0}) == 1 and gcd(max(weights), modulus) == 1:
                yield keep_apart(letters, [dict.fromkeys(compress(classes, weights), 1)], modulus)


def _try_counts(letters: Letters, sums: list[Iterable[str]]) -> Findings:
    """Strings are weighed at once, so the reason that rests on the fewest limits is chosen."""
    if letters.edges > MOST_EDGES_TO_WEIGH:
        return
    is_plain, work = not letters.level.has_patterns, 0
    all_weights = (dict.fromkeys(names, 1) for names in sums)
    counts: Iterable[Count] = (Count(letters, w) for w in all_weights if not _is_free(letters, w))
    if is_plain:
        counts = sorted((c for c in counts if c.way), key=lambda count: len(count.helpers))
    for count in counts:
        drift = count.drift()
        if not drift or (is_plain and count.helpers):
            # The largest modulus says most, but a pattern's work and reason grow with it.
            for modulus in [count.divisor] if is_plain else _SMALL_MODULI:
                is_kept = modulus > 1 and count.divisor % modulus == 0
                if is_kept and (found := keep_apart(letters, [count.weights], modulus)):
                    yield found
        if drift:
            yield drift
        if not is_plain and (work := work + letters.edges) > MOST_EDGES_TO_WEIGH:
            work = 0
            yield None


def _is_free(letters: Letters, weights: Weights) -> bool:
    """Whether moves can give a count any value. Most can, which saves weighing the ends."""
    gains, rules = letters.gains(weights), letters.level.rules
    unlimited = [0, *[gain for number, gain in gains.items() if rules[number].limit is None]]
    return min(unlimited) < 0 < max(unlimited) and gcd(*gains.values()) == 1


def _wrong_end(letters: Letters) -> Findings:
    """The letter at an end changes only by a rule that matches there."""
    level, names = letters.level, letters.names
    if level.has_patterns or not level.start:
        return
    reverses = any(rule.kind is Kind.REVERSE for _, rule in level.usable_rules())
    for end in 0, -1:
        possible = _letters_at(letters, (0, -1) if reverses else (end,))
        if possible is None or (level.goal and names[level.goal[end]] in possible):
            continue
        good = [names[letter] in possible for letter in sorted(names)]
        first = [ok or (end == -1 and not reverses) for ok in good]
        last = [ok or (end == 0 and not reverses) for ok in good]
        # States: nothing read; the last letter is good; it is not; the first letter was not.
        inner = [1 if ok else 2 for ok in last]
        rows = [[to if ok else 3 for ok, to in zip(first, inner, strict=True)], inner, inner]
        rows.append([3] * len(good))
        shown = strings(letter for letter, name in names.items() if name in possible)
        cause = Cause(
            "wrong-end", end="both" if reverses else "end" if end else "start", letters=shown
        )
        yield Unsolvable(cause, _automaton(letters, rows, accepting=1))


def _letters_at(letters: Letters, ends: tuple[int, ...]) -> set[str] | None:
    """The letters that can stand at these ends; None if a deletion there may uncover any."""
    becomes = defaultdict(list)
    for left, right in letters.rewrites.values():
        for end in ends if left or right else ():
            becomes[left and left[end]].append(right and right[end])
    possible: set[str] = set()
    pending = [letters.starts.string[end] for end in ends] + becomes[""]
    while pending:
        if not (letter := pending.pop()):
            return None
        if letter not in possible:
            possible.add(letter)
            pending += becomes[letter]
    return possible


def _automaton(
    letters: Letters, rows: list[list[int]], accepting: int | None, forward: bool = True
) -> Evidence:
    labels = [int(state == accepting) for state in range(len(rows))]
    machine = Machine("".join(sorted(letters.names)), list(map(tuple, rows)), labels)
    return machine.as_evidence(forward, Counters(letters.level))
