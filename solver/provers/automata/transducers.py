"""A level as the transducer that `kernel/saturation.hpp` closes an automaton under.

Turns leave the stored string alone, and change the *frame* in which the rules and the targets see
it. Stage i has the frames that i limited turns lead to, with any number of the others, and grows
the automaton of the stage before.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.puzzles.moves import apply
from chainproof.puzzles.turns import every_turn
from .machines import Machine, TooLarge, ends_of

NONE = -1
COPY, ENDED, CAUGHT = range(3)
_MOST_FRAMES = 24
_MOST_STAGES = 9
_MOST_ARCS = 40_000

Word = tuple[int, ...]


class Transducer:
    """Letters are numbers. It reads a rule's old side whole before it writes any of the new one."""

    def __init__(self, letters: int) -> None:
        self.letters = letters
        self.arcs: list[list[tuple[int, int, int, int]]] = [[], [], []]
        self.stages: list[tuple[list[int], int]] = []
        self.limits: list[int] = []
        self.size = 0
        self._shared: dict[tuple[int, int, int], int] = {}
        self.origin = self.state()
        self.may_end(self.loop(COPY, range(letters)))

    def state(self) -> int:
        self.arcs.append([])
        return len(self.arcs) - 1

    def arc(self, source: int, old: int, new: int, target: int, counter: int = NONE) -> None:
        self.size += 1
        if self.size > _MOST_ARCS:
            raise TooLarge
        self.arcs[source].append((old, new, target, counter))

    def loop(self, state: int, letters: Iterable[int]) -> int:
        for letter in letters:
            self.arc(state, letter, letter, state)
        return state

    def may_end(self, state: int) -> int:
        self.arc(state, self.letters, self.letters, ENDED)
        return state

    def rewrite(self, source: int, old: Word, new: Word, target: int, counter: int = NONE) -> None:
        for letter in old:
            if (key := (source, letter, NONE)) not in self._shared:
                self._shared[key] = self.state()
                self.arc(source, letter, NONE, self._shared[key])
            source = self._shared[key]
        for letter in reversed(new[1:]):
            if (key := (target, NONE, letter)) not in self._shared:
                self._shared[key] = self.state()
                self.arc(self._shared[key], NONE, letter, target)
            target = self._shared[key]
        self.arc(source, NONE, new[0] if new else NONE, target, counter)

    def avoiding(self, word: Word) -> list[int]:
        """States that copy anything but `word`. In number i, its first i letters have just come."""
        states = [self.state() for _ in word]
        rows, shorter = [[0] * self.letters], 0  # Knuth, Morris and Pratt.
        for at, state in enumerate(states):
            rows[at][word[at]] = at + 1
            for letter, then in enumerate(rows[at]):
                if then < len(word):
                    self.arc(state, letter, letter, states[then])
            shorter = rows[shorter][word[at]] if at else 0
            rows.append(list(rows[shorter]))
        return states


@dataclass(frozen=True, slots=True, order=True)
class Frame:
    flipped: bool
    stored: Word  # For each of the level's letters.


class View:
    """One way to pose a level. With `staged`, the limits of turns count, as one sum."""

    def __init__(self, level: Level, forward: bool, mirrored: bool, staged: bool) -> None:
        self.level, self.forward, self.mirrored = level, forward, mirrored
        self._numbers = {letter: number for number, letter in enumerate(level.letters())}
        framed = _framed_turns(level)
        self.limited_turns = limited_turns(level) if staged else ()
        self.moves = [(n, rule) for n, rule in level.usable_rules() if n not in framed]
        self.counted = [number for number, rule in self.moves if rule.limit is not None]
        free = {rule for number, rule in framed.items() if number not in self.limited_turns}
        self.frames = [self._orbit({Frame(mirrored, tuple(self._numbers.values()))}, free)]
        limited = [framed[number] for number in self.limited_turns]
        for _ in range(sum(turn.limit or 0 for turn in limited)):
            turned = {self._turned(frame, turn) for frame in self.frames[-1] for turn in limited}
            self.frames.append(self._orbit(turned, free))

    def transducer(self) -> Transducer:
        """May raise TooLarge."""
        made = Transducer(len(self._numbers))
        # No counter is tracked that high, and the kernel takes no number of any size.
        made.limits = [min(self.level.rules[n].limit or 0, 2**20) for n in self.counted]
        origins, targets = ends_of(self.level, self.forward)
        first = Frame(self.mirrored, tuple(self._numbers.values()))
        _add_end(made, made.origin, origins, first, writes=True)
        stages: dict[tuple[Frame, ...], tuple[list[int], int]] = {}
        for frames in map(tuple, self.frames):
            if frames not in stages:
                stages[frames] = self._add_moves(made, frames), made.state()
                for frame in frames:
                    _add_end(made, stages[frames][1], targets, frame, writes=False)
            made.stages.append(stages[frames])
        return made

    def _turned(self, frame: Frame, turn: Rule) -> Frame:
        stored = (frame.stored[self._numbers[apply(turn, letter)]] for letter in self._numbers)
        return Frame(frame.flipped != (turn.kind is Kind.REVERSE), tuple(stored))

    def _orbit(self, frames: set[Frame], turns: set[Rule]) -> list[Frame]:
        while more := {self._turned(frame, turn) for frame in frames for turn in turns} - frames:
            frames = frames | more
        return sorted(frames)

    def _stored(self, string: str, frame: Frame) -> Word:
        return tuple(frame.stored[self._numbers[x]] for x in string[:: -1 if frame.flipped else 1])

    def _add_moves(self, made: Transducer, frames: tuple[Frame, ...]) -> list[int]:
        """Returns the states that they start from."""
        anywhere = made.loop(made.state(), range(made.letters))
        roots, first_places = [], dict[Word, list[int]]()
        counters = {number: counter for counter, number in enumerate(self.counted)}
        for number, rule in self.moves:
            counter = counters.get(number, NONE)
            if rule.kind is Kind.SWAP:
                roots.append(root := made.state())
                made.arc(root, NONE, NONE, swapping := made.may_end(made.state()), counter)
                for letter, read in self._numbers.items():
                    made.arc(swapping, read, self._numbers[apply(rule, letter)], swapping)
                continue
            seen = {
                (self._stored(rule.left, f), self._stored(rule.right, f), f.flipped) for f in frames
            }
            for left, right, flipped in sorted(seen):
                sources, target = [anywhere], COPY
                if self.level.match is Match.FIRST and not flipped:
                    if left not in first_places:
                        root, first_places[left] = _before_first(made, left)
                        roots.append(root)
                    sources = first_places[left]
                elif self.level.match is Match.FIRST:
                    target = _after_last(made, left)
                old, new = (left, right) if self.forward else (right, left)
                for source in sources:
                    made.rewrite(source, old, new, target, counter)
        return roots + [anywhere] * (len(made.arcs[anywhere]) > made.letters)


def limited_turns(level: Level) -> tuple[int, ...]:
    """The turns whose uses stages can count."""
    limits = {n: turn.limit for n, turn in _framed_turns(level).items() if turn.limit is not None}
    scarcest = sorted(limits, key=limits.__getitem__)
    while sum(map(limits.__getitem__, scarcest)) >= _MOST_STAGES:
        scarcest.pop()
    return tuple(sorted(scarcest))


def _framed_turns(level: Level) -> dict[int, Rule]:
    """Where swaps make too many frames, they change the stored string, as rewrites do."""
    kinds = {Kind.REVERSE, Kind.SWAP} if every_turn(level, _MOST_FRAMES) else {Kind.REVERSE}
    return {number: rule for number, rule in level.usable_rules() if rule.kind in kinds}


def _before_first(made: Transducer, left: Word) -> tuple[int, list[int]]:
    """Where a prefix starts, and where it is one after which `left` is the first of its kind."""
    states = made.avoiding(left) or [made.state()]
    text = "".join(map(chr, left))
    return states[0], [
        state for at, state in enumerate(states) if (text[:at] + text).find(text) == at
    ]


def _after_last(made: Transducer, left: Word) -> int:
    """Where the suffixes start before which `left` is the last of its kind."""
    states = list(map(made.may_end, made.avoiding(left) or [made.state()]))
    return states[max((at for at in range(1, len(left)) if left[:at] == left[-at:]), default=0)]


def _add_end(made: Transducer, root: int, end: Machine, frame: Frame, writes: bool) -> None:
    def spell(source: int, letter: int, target: int) -> None:
        made.arc(source, *((NONE, letter) if writes else (letter, NONE)), target)

    dead = end.dead_state()
    states = [made.state() for _ in end.next]
    firsts, lasts = [0], [state for state, label in enumerate(end.labels) if label]
    if frame.flipped:
        firsts, lasts = lasts, firsts
    for state in firsts:
        made.arc(root, NONE, NONE, states[state])
    for state, row in enumerate(end.next):
        for letter, then in zip(frame.stored, row, strict=True):
            if then != dead:
                source, target = (then, state) if frame.flipped else (state, then)
                spell(states[source], letter, states[target])
    for state in lasts:
        spell(states[state], made.letters, ENDED if writes else CAUGHT)
