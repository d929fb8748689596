"""Evidence from counting and search together: "potentials".

A *piece* is `span` adjacent letters of a string that has `span` - 1 blanks before and after it. A
*potential* weighs a string by its pieces. No image of a rewrite (see orbits.py) may lower that
weight by more than the `rate` and its rule's price, and only rules with a limit have a price. A
rewrite changes only the pieces that reach it, so few neighbours need trying.

A chain from a string to the goal gives one by such images from an image of that string. So that
image outweighs the goal by at most the rate for each move, and the price of each use that is left.
The checker plays all moves, layer by layer, and must not meet the goal. It drops a state that an
earlier one covers (see states.py), or each of whose images is too heavy by some potential.

With a `bound`, no chain has fewer moves. Otherwise all rates are 0, so the moves that are left do
not matter, and there is no chain. Then `longest` caps the strings, so that a false check ends too.
Backwards, the ends and each rule's sides trade places, and rules match anywhere.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from chainproof.puzzles.level import Kind, Level, Match
from chainproof.puzzles.moves import apply
from . import _compiled
from .base import Meter, as_int, as_list, field, read_direction, require
from .orbits import images_of

_MOST_SPAN, _MOST_PIECES, _MOST_LETTERS = 4, 2**16, 255
_LARGEST = 2**15 - 1  # Of a weight, a price and a rate.
_LONGEST = 2**32 - 1
_MOST_MOVES = 2**16 - 1  # A higher limit is ignored, which only adds chains.


def check(level: Level, evidence: Mapping[str, Any], meter: Meter) -> int | None:
    if read_direction(evidence) == "backward":
        undone = tuple(replace(rule, left=rule.right, right=rule.left) for rule in level.rules)
        level = Level(undone, level.goal, level.start)
    letters, span = (
        "".join(level.letters()),
        as_int(field(evidence, "span"), '"span"', 2, _MOST_SPAN),
    )
    base = len(letters) + 1
    require(1 < base <= _MOST_LETTERS and base**span <= _MOST_PIECES, "it has too many pieces")
    bound, longest = None, _LONGEST
    if "bound" in evidence:
        bound = as_int(evidence["bound"], '"bound"', 1, _MOST_MOVES)
    else:
        longest = as_int(field(evidence, "longest"), '"longest"', 0, longest)
    rules, digits = dict(level.usable_rules()), {ord(x): n for n, x in enumerate(letters, 1)}
    limits = {
        n: rule.limit for n, rule in rules.items() if rule.limit and rule.limit <= _MOST_MOVES
    }

    def spell(string: str) -> bytes:
        return string.translate(digits).encode("latin-1")

    def frame(image: str) -> tuple[bool, bytes]:
        """From an image of the probe. Only its last letter stands twice, so a mirror shows."""
        mirrors = image[0] == image[1]
        return mirrors, b"\0" + spell(image[:: -1 if mirrors else 1][:-1])

    def read(data: Any) -> tuple[list[int], list[int], int]:
        weights = as_list(field(data, "weights"), '"weights"', base**span)
        prices = as_list(field(data, "prices"), '"prices"', len(level.rules))
        meter.tick(len(weights) + len(prices))
        return (
            [as_int(weight, "a weight", -_LARGEST, _LARGEST) for weight in weights],
            [as_int(p, "a price", 0, _LARGEST * (n in limits)) for n, p in enumerate(prices)],
            as_int(field(data, "rate"), "a rate", 0, _LARGEST if bound else 0),
        )

    potentials = [*map(read, as_list(field(evidence, "potentials"), '"potentials"'))]
    pruning = _compiled.Pruning(potentials, base, span, spell(level.goal), meter.reserve)
    turns = {n: rule for n, rule in rules.items() if rule.kind is not Kind.REWRITE}
    sides = {n: (rule.left, rule.right) for n, rule in rules.items() if n not in turns}
    for number, both in sides.items():
        for left, right in images_of(both, {*turns.values()}, meter):
            is_allowed = pruning.allows((number, spell(left), spell(right)))
            require(is_allowed, "a move lowers a weight by more than its rate and price")
    probe = letters + letters[-1]
    runs_out = pruning.runs_out(
        spell(level.start),
        [(number, spell(left), spell(right)) for number, (left, right) in sides.items()],
        [(number, frame(apply(turn, probe))) for number, turn in turns.items()],
        [frame(image) for (image,) in images_of((probe,), {*turns.values()}, meter)],
        limits,
        level.match is Match.FIRST,
        bound,
        longest,
    )
    require(runs_out, "there is a shorter chain" if bound else "the search does not run out")
    return bound
