"""A short regular expression for a small automaton, by removing its states one at a time."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice, permutations, product

from .machines import Machine

_MOST_STATES = 8
_MOST_ORDERS = 24
_BEGIN, _FINISH = -1, -2


class Binding(IntEnum):
    CHOICE = 0
    SEQUENCE = 1
    ATOM = 2


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    binding: Binding

    def inside(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


_NOTHING = Term("", Binding.SEQUENCE)  # Matches the empty string.


def literal(letter: str) -> str:
    if letter.isprintable():
        return re.escape(letter)
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"


def expression(machine: Machine, label: int) -> str | None:
    """An expression for the strings with this label; None if the machine is too large for one."""
    if len(machine.next) > _MOST_STATES:
        return None
    edges = {(_BEGIN, 0): _NOTHING}
    for source, row in enumerate(machine.next):
        if machine.labels[source] == label:
            edges[source, _FINISH] = _NOTHING
        for target in dict.fromkeys(row):
            letters = [x for x, to in zip(machine.letters, row, strict=True) if to == target]
            edges[source, target] = _any_of(letters, machine.letters)
    orders = islice(permutations(reversed(range(len(machine.next)))), _MOST_ORDERS)
    terms = [_eliminate(edges, order) for order in orders]
    return min((term.text for term in terms if term), key=len, default=None)


def _eliminate(edges: dict[tuple[int, int], Term], order: tuple[int, ...]) -> Term | None:
    edges = dict(edges)
    for state in order:
        loop = edges.pop((state, state), None)
        ins = {edge[0]: edges.pop(edge) for edge in list(edges) if edge[1] == state}
        outs = {edge[1]: edges.pop(edge) for edge in list(edges) if edge[0] == state}
        for edge in product(ins, outs):
            through = _through(ins[edge[0]], loop, outs[edge[1]])
            edges[edge] = _either(edges[edge], through) if edge in edges else through
    return edges.get((_BEGIN, _FINISH))


def _any_of(letters: list[str], alphabet: str) -> Term:
    if len(letters) == 1:
        return Term(literal(letters[0]), Binding.ATOM)
    others = [letter for letter in alphabet if letter not in letters]
    if not others:
        return Term(".", Binding.ATOM)
    sign, shown = ("^", others) if len(others) + 1 < len(letters) else ("", letters)
    return Term(f"[{sign}{''.join(map(literal, shown))}]", Binding.ATOM)


def _through(before: Term, loop: Term | None, after: Term) -> Term:
    parts = [before, after]
    if loop:
        sign = "+" if loop in parts else "*"
        parts.insert(1, Term(loop.inside(Binding.ATOM) + sign, Binding.SEQUENCE))
        if sign == "+":
            parts.remove(loop)
    parts = [part for part in parts if part.text]
    if len(parts) == 1:
        return parts[0]
    return Term("".join(part.inside(Binding.SEQUENCE) for part in parts), Binding.SEQUENCE)


def _either(one: Term, other: Term) -> Term:
    if one == other:
        return one
    if one.text and other.text:
        return Term(f"{one.text}|{other.text}", Binding.CHOICE)
    return Term((one if one.text else other).inside(Binding.ATOM) + "?", Binding.SEQUENCE)
