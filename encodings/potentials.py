"""The linear program whose solutions are potentials: weights that no move lowers by much.

A *piece* is `span` adjacent letters, with blanks before and after the string. A string weighs what
its pieces do. The program says that no rewrite, between any neighbours, lowers that by more than
`rate`, and the *price* of its rule if that has a limit.

After the two sides of a rule, the pieces differ for a few more letters. An unknown for each pair of
*contexts*, the last `span` - 1 letters, caps what the rest of the string can add to the difference.
So the program grows with the neighbours on one side, not with those on both.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import product

from .relaxation import Relaxation

Sum = Counter[str]  # The factor of each unknown.


class Program:
    def __init__(self, relaxed: Relaxation, span: int, priced: Collection[int]) -> None:
        self._relaxed, self.span, self._priced = relaxed, span, priced
        self._digits = {letter: digit for digit, letter in enumerate(relaxed.letters, 1)}
        self._base = len(self._digits) + 1
        self.pieces: int = self._base**span  # Each is a number, with the digit 0 for a blank.

    @property
    def size(self) -> int:
        """About as many as it has inequalities."""
        return len(self._relaxed.rewrites) * self.pieces

    def formula(self, word: str, room: Iterable[tuple[int, int]], moves: int) -> str:
        """For the potential by which `word` needs most moves, if that is more than `moves`.

        `room` has each priced rule, with the uses that are left. In SMT-LIB, the unknowns are
        `rate`, `w` with a piece's number, and `p` with a rule's.
        """
        excess: Sum = Counter({f"p{rule}": -uses for rule, uses in room})
        for string, sign in (word, 1), (self._relaxed.goal.string, -1):
            self._finish(self._read(0, string, excess, sign), excess, sign)
        wanted = f"(assert (= {_text_of(excess)} 1)) (assert (< (* {moves} rate) 1))"
        return f"{self._soundness}\n{wanted} (minimize rate)"

    @cached_property
    def _soundness(self) -> str:
        rows = list(self._inequalities())
        names = {name for terms in rows for name in terms} | {f"w{n}" for n in range(self.pieces)}
        lines = [f"(declare-const {name} Real)" for name in sorted(names)]
        return "\n".join(lines + [f"(assert (<= {_text_of(terms)} 0))" for terms in rows])

    def _inequalities(self) -> Iterator[Sum]:
        """Sums that must be at most 0."""
        pairs: dict[tuple[int, int], None] = {}

        def difference(contexts: Iterable[int], old: str, new: str) -> Sum:
            terms: Sum = Counter()
            one, other = contexts
            one, other = self._read(one, old, terms, 1), self._read(other, new, terms, -1)
            if one != other:
                terms[f"rest{one}_{other}"] += 1
                pairs[one, other] = None
            return terms

        yield from (Counter({name: -1}) for name in ("rate", *(f"p{n}" for n in self._priced)))
        words = (w for size in range(self.span) for w in product(self._digits, repeat=size))
        for word, rewrite in product(words, self._relaxed.rewrites):
            context = self._read(0, word, Counter(), 0)
            terms = difference((context, context), rewrite.left, rewrite.right)
            terms.subtract({"rate": 1, f"p{rewrite.rule}": rewrite.rule in self._priced})
            yield terms
        done: set[tuple[int, int]] = set()
        while waiting := [pair for pair in pairs if pair not in done]:
            done.update(waiting)
            for one, other in waiting:
                at_end: Sum = Counter()
                self._finish(one, at_end, 1)
                self._finish(other, at_end, -1)
                for terms in at_end, *(difference((one, other), x, x) for x in self._digits):
                    terms[f"rest{one}_{other}"] -= 1
                    yield terms

    def _read(self, context: int, word: Iterable[str], terms: Sum, sign: int) -> int:
        """Add the pieces that end in `word`. Returns the context after it."""
        for letter in word:
            piece = context * self._base + self._digits.get(letter, 0)
            terms[f"w{piece}"] += sign
            context = piece % (self.pieces // self._base)
        return context

    def _finish(self, context: int, terms: Sum, sign: int) -> None:
        self._read(context, [""] * (self.span - 1), terms, sign)


def _text_of(terms: Sum) -> str:
    return f"(+ 0 0 {' '.join(f'(* {n} {name})' for name, n in terms.items() if n)})"
