"""A level's starts and its goals, each as the smallest automaton over the level's letters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from chainproof.puzzles.level import Level
from chainproof.puzzles.patterns import read_pattern


@dataclass(frozen=True, slots=True)
class Acceptor:
    """Deterministic, from state 0. A missing transition rejects: there is no dead state.

    If it accepts nothing, as `[^a]` where `a` is the only letter, state 0 is alone.
    """

    next: tuple[dict[str, int], ...]
    accepting: frozenset[int]
    shortest: int  # The length of its shortest string.
    longest: int | None  # None if it has ever longer ones.

    def strings(self) -> Iterator[str]:
        """All that it accepts, the shortest first. There may be no end to them."""
        ending = [self.accepting]  # The states that accept a string of each length.
        while ending[-1]:
            pending = [("", 0)] if 0 in ending[-1] else []
            while pending:
                string, state = pending.pop()
                if len(string) == len(ending) - 1:
                    yield string
                    continue
                onward, row = ending[-2 - len(string)], reversed(self.next[state].items())
                pending += [(string + letter, to) for letter, to in row if to in onward]
            rows = enumerate(self.next)
            ending.append(frozenset(q for q, row in rows if ending[-1].intersection(row.values())))


def starts_of(level: Level) -> Acceptor:
    if level.start_pattern is None:
        return _only(level.start)
    return _matching(level.start_pattern, "".join(level.letters()))


def goals_of(level: Level) -> Acceptor:
    if level.goal_pattern is None:
        return _only(level.goal)
    return _matching(level.goal_pattern, "".join(level.letters()))


def _only(string: str) -> Acceptor:
    rows = ({letter: at + 1} for at, letter in enumerate(string))
    return Acceptor((*rows, {}), frozenset([len(string)]), len(string), len(string))


@lru_cache(maxsize=16)
def _matching(text: str, letters: str) -> Acceptor:
    from automata.fa.dfa import DFA  # Slow to import, and only patterns need it.

    pattern = read_pattern(text)
    columns = {letter: pattern.columns.get(letter, 0) for letter in letters}
    # Letters that the pattern does not tell apart are one symbol, however many the level has.
    used = set(columns.values())
    dfa = DFA(
        states=set(range(len(pattern.next))),
        input_symbols=set(map(str, used)),
        transitions={q: {str(c): row[c] for c in used} for q, row in enumerate(pattern.next)},
        initial_state=0,
        final_states={q for q, accepts in enumerate(pattern.accepting) if accepts},
    )
    if dfa.isempty():
        return Acceptor(({},), frozenset(), 0, 0)
    dfa = dfa.to_partial(minify=True)
    # Numbered breadth first, so that a level's formula is the same on every run.
    states, numbers, rows = [dfa.initial_state], {dfa.initial_state: 0}, []
    for state in states:
        row = {}
        for letter, column in columns.items():
            if (target := dfa.transitions[state].get(str(column))) is not None:
                row[letter] = numbers.setdefault(target, len(states))
                if row[letter] == len(states):
                    states.append(target)
        rows.append(row)
    accepting = frozenset(numbers[state] for state in dfa.final_states)
    return Acceptor(tuple(rows), accepting, dfa.minimum_word_length(), dfa.maximum_word_length())
