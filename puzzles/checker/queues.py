"""Evidence that growing and cancelling around a marker never meet: a regular set of queues.

Every string has one marker. An early rule rewrites it alone, and a late rule leaves one alone that
no early rule takes. So a chain grows the start to some string, to which the late rules, undone,
also grow the goal. These are two walks from marker to marker, each of which spells the string's
left part and its right part: inwards from outside, or outwards from the marker that they share.

Follow both at once. After each early move, make late ones while they are behind on the left; each
adds a letter there, so none is left over at the end. What they are then ahead by is the lead. On
the right, either side may be ahead, by a string of any length: the queue. For the two markers, the
lead and the side that owns the queue, `entries` gives the state from which an automaton accepts
every queue that can occur. If none ends both walks, there is no chain. Limits and `match: first`
are ignored, which only adds chains.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from chainproof.puzzles.level import Level
from .automaton import Automaton, read_letters
from .base import Meter, as_choice, as_int, as_list, as_string, field, require

Left = tuple[int, ...]  # Letters by their numbers, and -1 for the edge of the string.
Walk = dict[str, list[tuple[Left, str, str]]]  # From a marker: both parts, and the next marker.
Control = tuple[str, str, Left, int]
_OUTSIDE = ""


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> None:
    inward = as_choice(field(evidence, "direction"), '"direction"', "inward", "outward") == "inward"
    markers = set(as_string(field(evidence, "markers"), '"markers"'))
    letters = read_letters(level, evidence)
    early, late = _walks(level, evidence, markers, inward, meter)
    automaton = Automaton(letters, evidence, 0, meter)
    entries: dict[Control, int] = {}
    for entry in as_list(field(evidence, "entries"), '"entries"'):
        one, other, lead, owner, state = as_list(entry, "an entry", 5)
        numbers = tuple(as_int(number, "a letter") for number in as_list(lead, "a lead"))
        meter.tick(4 + len(numbers))
        both = as_string(one, "a marker"), as_string(other, "a marker")
        control = (*both, numbers, as_int(owner, "an owner", 0, 1))
        entries[control] = as_int(state, "a state", 0, len(automaton.next) - 1)

    def holds(control: Control, queue: str) -> bool:
        return control in entries and bool(automaton.uses[automaton.read(queue, entries[control])])

    firsts, lasts = ({_OUTSIDE}, markers) if inward else (markers, {_OUTSIDE})
    require(all(holds((m, m, (), 0), "") for m in firsts), "the automaton rejects its origin")
    require(not any(holds((m, m, (), o), "") for m in lasts for o in (0, 1)), "the two stages meet")
    for control, state in entries.items():
        owner = control[3]
        for place, rights in _steps(control, early, late, meter):
            added, taken, then = rights[owner], rights[1 - owner], (*place, owner)
            # Queues that begin with all that is taken.
            require(then in entries, "an entry is missing")
            seed = automaton.read(taken, state), entries[then]
            for old, new in automaton.side_by_side(automaton, [seed], letters):
                is_kept = not automaton.uses[old] or bool(
                    automaton.uses[automaton.read(added, new)]
                )
                require(is_kept, "a move leads out of the automaton")
            # Shorter ones. Any other differs from what is taken, so that the walks cannot agree.
            for short in (taken[:size] for size in range(len(taken))):
                if not holds(control, short):
                    continue
                if (queue := short + added).startswith(taken):
                    require(holds(then, queue[len(taken) :]), "a move leads out of the automaton")
                elif taken.startswith(queue):
                    is_kept = holds((*place, 1 - owner), taken[len(queue) :])
                    require(is_kept, "a move leads out of the automaton")


def _walks(
    level: Level, evidence: Any, markers: set[str], inward: bool, meter: Meter
) -> tuple[Walk, Walk]:
    chosen = {as_int(n, "an early rule") for n in as_list(field(evidence, "early"), '"early"')}
    early = [(rule.left, rule.right) for n, rule in level.usable_rules() if n in chosen]
    late = [(rule.right, rule.left) for n, rule in level.usable_rules() if n not in chosen]
    require(all(old in markers for old, _ in early + late), "a rule does more than grow or cancel")
    require(not dict(early).keys() & dict(late), "a late move can prepare an early one")
    require(all(new[:1] not in markers for _, new in late), "a late rule takes nothing on the left")
    numbers = {letter: number for number, letter in enumerate(level.letters())}
    walks: tuple[Walk, Walk] = {}, {}
    for walk, end, rules in zip(walks, (level.start, level.goal), (early, late), strict=True):
        for old, new in (_OUTSIDE, end), *rules:
            meter.tick(1 + len(new))
            places = [at for at, letter in enumerate(new) if letter in markers]
            require(len(places) == 1, "a string has not just one marker")
            before, marker, right = new.partition(new[places[0]])
            left = (-1,) * (old == _OUTSIDE) + tuple(numbers[letter] for letter in before)
            if inward:
                walk.setdefault(old, []).append((left, right[::-1], marker))
            else:
                walk.setdefault(marker, []).append((left[::-1], right, old))
    return walks


def _steps(
    control: Control, early: Walk, late: Walk, meter: Meter
) -> Iterator[tuple[tuple[str, str, Left], tuple[str, str]]]:
    """The markers and the lead after one early move, and what each side has added on the right."""
    for wanted, right, marker in early.get(control[0], ()):
        pending = [(control[2], "", control[1])]
        while pending:
            left, late_right, late_marker = pending.pop()
            meter.tick(2 + len(left) + len(late_right) // 8)
            if left[: len(wanted)] == wanted:
                yield (marker, late_marker, left[len(wanted) :]), (right, late_right)
            elif wanted[: len(left)] == left:
                pending += [(left + x, late_right + y, z) for x, y, z in late.get(late_marker, ())]
