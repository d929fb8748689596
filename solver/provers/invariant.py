"""The simplest reasons, each found in about one pass over the level.

All argue by induction over the moves, and let rules match anywhere. Letters that swaps
connect count as one, so swaps change nothing; a reversal changes only which end is which.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import gcd

from chainproof.encodings.relaxation import Relaxation, relaxations
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.level import Kind
from chainproof.puzzles.notation import format_string
from chainproof.solver.core.findings import Evidence, Unsolvable
from chainproof.solver.core.technique import Findings, Knowledge, Task
from chainproof.solver.provers.automata.machines import Counters, Machine
from .reasons import drift_cause, number_of, remainder_cause, strings
from .remainders import remainders

_LENGTH = ""  # Stands for all letters together.
_MOST_LETTERS = 1_000_000
_LARGEST_MATRIX = 200


def prove(task: Task, known: Knowledge) -> Findings:
    if task.level.has_patterns:
        from .end_counts import glance as for_patterns

        yield from for_patterns(task, known)
        return
    if sum(len(rule.left) + len(rule.right) for rule in task.level.rules) > _MOST_LETTERS:
        return
    relaxed = next(relaxations(task.level))
    for reasons in _missing_letters, _counts, _joint_remainders, _ends:
        task.counters["passes"] += 1
        if found := next(reasons(relaxed), None):
            yield found
            return
        yield None


def _missing_letters(relaxed: Relaxation) -> Iterator[Unsolvable]:
    """A rule can only fire once all letters of its left side can be there."""
    present = set(relaxed.starts[0])
    lacking = [set(rewrite.left) - present for rewrite in relaxed.rewrites]
    waiting = defaultdict(list)
    for index, letters in enumerate(lacking):
        for letter in letters:
            waiting[letter].append(index)
    ready = [index for index, letters in enumerate(lacking) if not letters]
    while ready:
        for letter in set(relaxed.rewrites[ready.pop()].right) - present:
            present.add(letter)
            for index in waiting[letter]:
                lacking[index].remove(letter)
                if not lacking[index]:
                    ready.append(index)
    for letter in relaxed.level.goal:
        if relaxed.names[letter] not in present:
            rows = [[int(name not in present) for name in _columns(relaxed)]]
            rows.append([1] * len(rows[0]))
            cause = Cause("missing-letter", letter=format_string(letter))
            yield Unsolvable(cause, _automaton(relaxed, rows, accepting=0))


@dataclass(slots=True)
class _Count:
    """How one count has to change, and what the rules do to it."""

    gap: int
    modulus: int = 0
    helpers: dict[int, int] = field(default_factory=dict)  # Rules that close the gap, by how much.


def _counts(relaxed: Relaxation) -> Iterator[Unsolvable]:
    level = relaxed.level
    have, want = _tally(relaxed.starts[0]), _tally(relaxed.goal)
    names = [name for name in (_LENGTH, *relaxed.letters) if want[name] != have[name]]
    counts = {name: _Count(want[name] - have[name]) for name in names}
    for rewrite in relaxed.rewrites:
        for name in {_LENGTH, *rewrite.left, *rewrite.right} & counts.keys():
            # The empty string is counted once more than there are letters, on both sides.
            count, change = counts[name], rewrite.right.count(name) - rewrite.left.count(name)
            count.modulus = gcd(count.modulus, change)
            if change * count.gap > 0:
                count.helpers[rewrite.rule] = abs(change)
    for name, count in sorted(counts.items(), key=lambda item: len(item[1].helpers)):
        limits = [level.rules[number].limit for number in count.helpers]
        room = sum((n or 0) * gain for n, gain in zip(limits, count.helpers.values(), strict=True))
        out_of_reach = None not in limits and room < abs(count.gap)
        keeps_remainder = bool(count.helpers) and count.gap % count.modulus != 0
        if not out_of_reach and not keeps_remainder:
            continue
        counted = relaxed.letters if name == _LENGTH else [name]
        quantity = number_of(relaxed, counted)
        if keeps_remainder:
            cause = remainder_cause(quantity, count.modulus, have[name], want[name])
            leaf: Evidence = {"weights": dict.fromkeys(counted, 1), "modulus": count.modulus}
        else:
            cause = drift_cause(level, quantity, have[name], want[name], count.helpers, room)
            prices = {f"rule {number}": gain for number, gain in count.helpers.items()}
            leaf = {"weights": dict.fromkeys(counted, 1 if count.gap > 0 else -1), "prices": prices}
        yield Unsolvable(cause, _weights(relaxed, leaf))


def _joint_remainders(relaxed: Relaxation) -> Iterator[Unsolvable]:
    """The remainder of several letters' counts added up."""
    letters, start, goal = relaxed.letters, relaxed.starts[0], relaxed.goal
    if len(letters) * (len(letters) + len(relaxed.rewrites)) > _LARGEST_MATRIX:
        return
    changes = [[r.right.count(x) - r.left.count(x) for x in letters] for r in relaxed.rewrites]
    for weights, modulus in remainders(changes, [goal.count(x) - start.count(x) for x in letters]):
        if len(set(weights) - {0}) == 1 and gcd(max(weights), modulus) == 1:
            counted = [letter for letter, weight in zip(letters, weights, strict=True) if weight]
            have, want = (sum(map(string.count, counted)) for string in (start, goal))
            cause = remainder_cause(number_of(relaxed, counted), modulus, have, want)
            leaf = {"weights": dict.fromkeys(counted, 1), "modulus": modulus}
            yield Unsolvable(cause, _weights(relaxed, leaf))


def _weights(relaxed: Relaxation, leaf: Evidence) -> Evidence:
    cases = dict.fromkeys(relaxed.starts, leaf)
    return {"kind": "weights", "merged": True, "pairs": False, "cases": cases}


def _tally(string: str) -> Counter[str]:
    tally = Counter(string)
    tally[_LENGTH] = len(string)
    return tally


def _ends(relaxed: Relaxation) -> Iterator[Unsolvable]:
    """The letter at an end changes only by a rule that matches there."""
    level = relaxed.level
    if not level.start:
        return
    reverses = any(rule.kind is Kind.REVERSE for _, rule in level.usable_rules())
    for end in 0, -1:
        possible = _letters_at(relaxed, end)
        if possible is None or (relaxed.goal and relaxed.goal[end] in possible):
            continue
        good = [name in possible for name in _columns(relaxed)]
        first = [ok or (end == -1 and not reverses) for ok in good]
        last = [ok or (end == 0 and not reverses) for ok in good]
        # States: nothing read; the last letter is good; it is not; the first letter was not.
        inner = [1 if ok else 2 for ok in last]
        rows = [[to if ok else 3 for ok, to in zip(first, inner, strict=True)], inner, inner]
        rows.append([3] * len(good))
        letters = strings(x for x, name in relaxed.names.items() if name in possible)
        cause = Cause(
            "wrong-end", end="both" if reverses else "end" if end else "start", letters=letters
        )
        yield Unsolvable(cause, _automaton(relaxed, rows, accepting=1))


def _letters_at(relaxed: Relaxation, end: int) -> set[str] | None:
    """The letters that can stand at one end; None if a deletion there may uncover any."""
    becomes = defaultdict(list)
    for rewrite in relaxed.rewrites:
        if rewrite.left or rewrite.right:
            becomes[rewrite.left and rewrite.left[end]].append(rewrite.right and rewrite.right[end])
    possible: set[str] = set()
    pending = [start[end] for start in relaxed.starts] + becomes[""]
    while pending:
        if not (letter := pending.pop()):
            return None
        if letter not in possible:
            possible.add(letter)
            pending += becomes[letter]
    return possible


def _columns(relaxed: Relaxation) -> list[str]:
    return [relaxed.names[letter] for letter in sorted(relaxed.names)]


def _automaton(relaxed: Relaxation, rows: list[list[int]], accepting: int) -> Evidence:
    labels = [int(state == accepting) for state in range(len(rows))]
    machine = Machine("".join(sorted(relaxed.names)), list(map(tuple, rows)), labels)
    return machine.as_evidence(forward=True, counters=Counters(relaxed.level))
