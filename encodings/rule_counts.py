"""The integer program "some numbers of moves turn the start's counts into the goal's".

What is counted are features: letters (`a`) and, optionally, adjacent pairs (`ab`) and the ends
(`starts a`, `ends b`). What a rewrite does to pairs depends on its two neighbours, so each choice
of them is a kind of move. Any chain gives a solution: count its moves of each kind.

Where an end is a pattern, the chain also takes one path through its automaton. How often it takes
each edge is unknown too, and each state is a feature, which the path enters as often as it leaves.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, product

from .ends import End
from .relaxation import Relaxation

_STATE = "state of the "
_HIGHEST_LIMIT = 2**256  # A higher one is ignored, so that evidence keeps its numbers short.


@dataclass(frozen=True, slots=True)
class Unknown:
    """How often one rule is used with one effect on the counts; without a rule, one edge."""

    rule: int | None
    effect: dict[str, int]
    kinds: list[int]  # The kinds of move that it adds up, numbered as evidence numbers them.


@dataclass(frozen=True, slots=True)
class Cap:
    """The sum of factor × unknown is at most `bound`."""

    name: str
    factors: dict[int, int]
    bound: int


@dataclass(frozen=True, slots=True)
class Program:
    unknowns: tuple[Unknown, ...]
    caps: tuple[Cap, ...]
    needed: dict[str, int]

    @property
    def features(self) -> list[str]:
        return sorted(set(self.needed).union(*(unknown.effect for unknown in self.unknowns)))

    @property
    def moves(self) -> list[int]:
        return [index for index, unknown in enumerate(self.unknowns) if unknown.rule is not None]

    def capped(self, cap: Cap) -> "Program":
        return replace(self, caps=(*self.caps, cap))

    def shorter_than(self, steps: int) -> "Program":
        return self.capped(Cap("moves", dict.fromkeys(self.moves, 1), steps - 1))


def features_of(piece: str, pairs: bool, before: str = "", after: str = "") -> Counter[str]:
    """The features of a piece between two neighbours. "" is an end of the string."""
    features = Counter(piece)
    if pairs:
        for one, other in pairwise([before, *piece, after]):
            if one and other:
                features[one + other] += 1
            elif one or other:
                features[f"ends {one}" if one else f"starts {other}"] += 1
    return features


def count_kinds(relaxed: Relaxation, pairs: bool) -> int:
    return len(relaxed.rewrites) * ((len(relaxed.letters) + 1) ** 2 if pairs else 1)


def programs(relaxed: Relaxation, pairs: bool) -> dict[End, Program]:
    """The program for each image of the start. A chain solves at least one of them."""
    neighbours = ["", *relaxed.letters] if pairs else [""]
    alike: dict[tuple[int, object], Unknown] = {}
    for kind, (rewrite, *around) in enumerate(product(relaxed.rewrites, neighbours, neighbours)):
        effect = _difference(
            *(features_of(s, pairs, *around) for s in (rewrite.left, rewrite.right))
        )
        key = rewrite.rule, frozenset(effect.items())
        alike.setdefault(key, Unknown(rewrite.rule, effect, [])).kinds.append(kind)
    limits: dict[int, Cap] = {}
    for index, (number, _) in enumerate(alike):
        if (limit := relaxed.level.rules[number].limit) is not None and limit <= _HIGHEST_LIMIT:
            limits.setdefault(number, Cap(f"rule {number}", {}, limit)).factors[index] = 1
    goal, to_goal = _path(relaxed.goal, pairs, _STATE + "goal", sign=-1)
    by_start = {}
    for start in relaxed.starts:
        given, to_start = _path(start, pairs, _STATE + "start", sign=1)
        unknowns = *alike.values(), *to_start, *to_goal
        by_start[start] = Program(unknowns, tuple(limits.values()), _difference(given, goal))
    return by_start


def _path(end: End, pairs: bool, name: str, sign: int) -> tuple[Counter[str], list[Unknown]]:
    """The features that an end is known to have, and the unknowns that add to them."""
    if end.is_string:
        return features_of(end.string, pairs), []
    assert not pairs, "the pairs of a pattern are not counted"
    effects = [Counter({f"{name} {state}": sign, name: -sign}) for state in end.first]
    effects += [Counter({f"{name} {state}": -sign}) for state in end.last]
    for state, word, target in end.by_word.edges:
        effect = Counter({letter: sign * n for letter, n in Counter(word).items()})
        effect[f"{name} {target}"] += sign
        effect[f"{name} {state}"] -= sign
        effects.append(effect)
    return Counter([name]), [Unknown(None, dict(effect), []) for effect in effects]


def uses_formula(program: Program, sort: str) -> str:
    """SMT-LIB for the program, over `Int` or `Real`. Unknown number j is `x<j>`."""
    lines = []
    rows: dict[str, dict[str, int]] = {feature: {} for feature in program.features}
    for index, unknown in enumerate(program.unknowns):
        lines.append(f"(declare-const x{index} {sort}) (assert (>= x{index} 0))")
        for feature, change in unknown.effect.items():
            rows[feature][f"x{index}"] = change
    for feature, row in rows.items():
        lines.append(f"(assert (= {_sum(row.items())} {_number(program.needed.get(feature, 0))}))")
    for cap in program.caps:
        total = _sum((f"x{index}", factor) for index, factor in cap.factors.items())
        lines.append(f"(assert (<= {total} {_number(cap.bound)}))")
    return "\n".join(lines)


def weights_formula(program: Program) -> str:
    """SMT-LIB for the dual: the lightest weights that show that not even fractions solve it.

    Feature number i weighs `up<i>` − `down<i>`, and cap number k has the price `price<k>`.
    """
    places = {feature: place for place, feature in enumerate(program.features)}
    names = {f"{way}{place}": f for f, place in places.items() for way in ("up", "down")}
    names |= {f"price{place}": cap.name for place, cap in enumerate(program.caps)}
    shown = [name for name, of in names.items() if not of.startswith(_STATE)]  # In a reason.

    def weighed(change: Mapping[str, int]) -> list[tuple[str, int]]:
        ways = ("up", 1), ("down", -1)
        return [(f"{way}{places[f]}", sign * n) for f, n in change.items() for way, sign in ways]

    gains = [weighed(unknown.effect) for unknown in program.unknowns]
    gap = weighed(program.needed)
    for place, cap in enumerate(program.caps):
        gap.append((f"price{place}", -cap.bound))
        for index, factor in cap.factors.items():
            gains[index].append((f"price{place}", -factor))
    lines = [f"(declare-const {name} Real) (assert (>= {name} 0))" for name in names]
    lines += [f"(assert (<= {_sum(gain)} 0))" for gain in gains]
    lines += [f"(assert (>= {_sum(gap)} 1))", f"(minimize {_sum((name, 1) for name in shown)})"]
    return "\n".join(lines)


def _difference(before: Counter[str], after: Counter[str]) -> dict[str, int]:
    return {f: after[f] - before[f] for f in {**before, **after} if after[f] != before[f]}


def _sum(terms: Iterable[tuple[str, int]]) -> str:
    return f"(+ 0 0 {' '.join(f'(* {_number(factor)} {name})' for name, factor in terms)})"


def _number(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"
