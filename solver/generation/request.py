"""What `generate` is asked for, and how that is shared out among the levels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from string import ascii_lowercase
from unicodedata import category, normalize

from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.notation import format_string
from chainproof.solver.generation.dice import Dice

MAX_COUNT = 1_000_000
ROTATIONS = 4


class Family(StrEnum):
    BLOCKLL = "blockll"
    CORRIDOR = "corridor"
    CHAINING = "chaining"


_MAX_STEPS = {Family.BLOCKLL: 60, Family.CORRIDOR: 250, Family.CHAINING: 500}
_MAX_RULES = {Family.BLOCKLL: 30, Family.CHAINING: 2000}
_NOT_OFFERED = {
    Family.BLOCKLL: (),
    Family.CHAINING: ("limits", "reversal", "swaps"),
    Family.CORRIDOR: ("letters", "rules", "distractors", "limits", "reversal", "swaps"),
}
_LETTER_KINDS = ("Ll", "Lu", "Lo", "Nd", "So")  # With digits, and signs like coloured squares.
_BLOCKLL_RULES = 5
_BLOCKLL_SHARES = {"limits": 0.5, "reversal": 0.25, "swaps": 0.25}


@dataclass(frozen=True, slots=True)
class Span:
    """Whole numbers from `least` to `most`, both included."""

    least: int
    most: int

    def spread(self, count: int) -> list[int]:
        """`count` values in rising order, as evenly apart and as equally often as can be."""
        size = self.most - self.least + 1
        if count >= size or count == 1:
            return [self.least + (2 * i + 1) * size // (2 * count) for i in range(count)]
        gaps = count - 1
        return [self.least + (2 * i * (size - 1) + gaps) // (2 * gaps) for i in range(count)]


@dataclass(frozen=True, slots=True)
class Request:
    """The options of `generate`. None means the family's default."""

    steps: Span
    count: int
    seed: int
    family: Family = Family.BLOCKLL
    letters: str | None = None
    rules: Span | None = None
    distractors: int | None = None
    limits: float | None = None
    reversal: float | None = None
    swaps: float | None = None
    unique: bool = False
    unsolvable: float = 0.0


@dataclass(frozen=True, slots=True)
class Order:
    """What one level must be like."""

    family: Family
    steps: int
    rules: int = 0
    letters: str = ""
    distractors: int | None = None
    limits: bool = False
    reversal: bool = False
    swaps: bool = False
    unique: bool = False
    # In a set with unsolvable levels, every level is one of two twins, of which one has no chain.
    twinned: bool = False
    unsolvable: bool = False
    rotation: int = 0
    plain: bool = False  # A corridor with no spare cell.


def plan(request: Request, dice: Dice) -> list[Order]:
    """An order for each level, in the set's order. Raises LevelError for a senseless request."""
    _check(request)
    if request.family is Family.CORRIDOR:
        return list(_corridors(request))
    unsolvable = _portion(request.unsolvable, request.count)
    orders = [
        replace(order, twinned=unsolvable > 0, unsolvable=no_chain)
        for no_chain, count in ((False, request.count - unsolvable), (True, unsolvable))
        for order in _sized(request, count, dice)
    ]
    if request.family is Family.BLOCKLL:
        limits, reversal, swaps = (_deal(request, option, dice) for option in _BLOCKLL_SHARES)
        orders = [
            replace(order, limits=limits[i], reversal=reversal[i], swaps=swaps[i])
            for i, order in enumerate(orders)
        ]
    for order in orders:
        _check_order(order)
    return dice.shuffled(orders)


def _portion(share: float, count: int) -> int:
    return int(share * count + 0.5)


def _deal(request: Request, option: str, dice: Dice) -> list[bool]:
    """Which levels get a feature, so that exactly its share of them do."""
    share = getattr(request, option)
    if share is None:
        # A default must not make a request impossible.
        cramped = _rule_span(request).least - (request.distractors or 0) < 4
        share = 0 if cramped and option != "limits" else _BLOCKLL_SHARES[option]
    chosen = _portion(share, request.count)
    return dice.shuffled(index < chosen for index in range(request.count))


def _rule_span(request: Request) -> Span:
    if request.family is Family.CHAINING:
        usual = 2 * request.steps.most
    elif request.distractors is None:
        usual = _BLOCKLL_RULES
    else:
        usual = min(_BLOCKLL_RULES - 1, request.steps.least) + request.distractors
    return request.rules or Span(usual, usual)


def _sized(request: Request, count: int, dice: Dice) -> Iterator[Order]:
    """Depths and rule counts, each spread evenly, and neither telling of the other."""
    blockll = request.family is Family.BLOCKLL
    # Many rules over few letters connect everything within a few moves.
    usual = ascii_lowercase[: 3 + _rule_span(request).most // 8] if blockll else ascii_lowercase
    letters = request.letters or usual
    rule_counts = dice.shuffled(_rule_span(request).spread(count))
    for steps, rules in zip(request.steps.spread(count), rule_counts, strict=True):
        if not blockll and request.distractors is not None:
            rules = steps + request.distractors
        yield Order(
            request.family, steps, rules, letters, request.distractors, unique=request.unique
        )


def _corridors(request: Request) -> Iterator[Order]:
    """Each depth in all four rotations. Only its first four boards can be the plain one."""
    depths = request.steps.spread(-(-request.count // ROTATIONS))
    made: Counter[int] = Counter()
    for index in range(request.count):
        steps = depths[index // ROTATIONS]
        plain = made[steps] < ROTATIONS
        yield Order(Family.CORRIDOR, steps, rotation=index % ROTATIONS, plain=plain)
        made[steps] += 1


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise LevelError(cause)


def _check(request: Request) -> None:
    family, letters = request.family, request.letters
    for option in _NOT_OFFERED[family]:
        _require(getattr(request, option) is None, f"the {family} family has no --{option}.")
    _require(1 <= request.count <= MAX_COUNT, f"--count must be from 1 to {MAX_COUNT:,}.")
    _require(
        1 <= request.steps.least <= request.steps.most <= _MAX_STEPS[family],
        f"--steps must be from 1 to {_MAX_STEPS[family]} for the {family} family.",
    )
    for option in ("limits", "reversal", "swaps", "unsolvable"):
        _require(0 <= (getattr(request, option) or 0) <= 1, f"--{option} is a share, from 0 to 1.")
    _require(
        family is not Family.CORRIDOR or not request.unsolvable,
        "an unsolvable corridor is plain to see, so the corridor family has no --unsolvable.",
    )
    _require(
        family is not Family.CHAINING or None in (request.rules, request.distractors),
        "in the chaining family, rules = steps + distractors. Give --rules or --distractors.",
    )
    if letters is not None:
        _require(
            len(set(letters)) == len(letters) >= 2 and all(map(_stands_alone, letters)),
            "--letters takes two or more different letters, such as abcd.",
        )


def _stands_alone(letter: str) -> bool:
    """Whether the notation writes it without quotes, and it never merges with a neighbour."""
    merges = "\u1100" <= letter <= "\u11ff"  # Hangul jamo.
    stable = normalize("NFKC", letter) == letter and not merges
    return stable and category(letter) in _LETTER_KINDS and format_string(letter) == letter


def _check_order(order: Order) -> None:
    steps, rules, most = order.steps, order.rules, _MAX_RULES[order.family]
    _require(1 <= rules <= most, f"a level of the {order.family} family has 1 to {most:,} rules.")
    if order.family is Family.CHAINING:
        _require(
            rules >= steps,
            f"a chaining task uses a new rule for each move: {steps} moves need {steps} --rules.",
        )
        return
    working = rules - (order.distractors or 0)
    _require(
        working > order.reversal + order.swaps,
        f"--rules {rules} leaves no rewrite beside the distractors, reversal and swap.",
    )
    _require(
        order.distractors is None or working <= steps,
        f"{steps} moves cannot use {working} rules. Raise --distractors or lower --rules.",
    )
