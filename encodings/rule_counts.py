"""The integer program "some numbers of moves turn the start's counts into the goal's".

What is counted are features: letters (`a`) and, optionally, adjacent pairs (`ab`) and the ends
(`starts a`, `ends b`). What a rewrite does to pairs depends on its two neighbours, so each choice
of them is a kind of move. Any chain gives a solution: count its moves of each kind.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, product

from .relaxation import Relaxation


@dataclass(frozen=True, slots=True)
class Unknown:
    """How often one rule is used with one effect on the counts."""

    rule: int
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

    def capped(self, cap: Cap) -> "Program":
        return replace(self, caps=(*self.caps, cap))

    def shorter_than(self, steps: int) -> "Program":
        return self.capped(Cap("moves", dict.fromkeys(range(len(self.unknowns)), 1), steps - 1))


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


def programs(relaxed: Relaxation, pairs: bool) -> dict[str, Program]:
    """The program for each image of the start. A chain solves at least one of them."""
    neighbours = ["", *relaxed.letters] if pairs else [""]
    alike: dict[object, Unknown] = {}
    for kind, (rewrite, *around) in enumerate(product(relaxed.rewrites, neighbours, neighbours)):
        effect = _difference(
            *(features_of(s, pairs, *around) for s in (rewrite.left, rewrite.right))
        )
        key = rewrite.rule, frozenset(effect.items())
        alike.setdefault(key, Unknown(rewrite.rule, effect, [])).kinds.append(kind)
    unknowns = tuple(alike.values())
    limits: dict[int, Cap] = {}
    for index, unknown in enumerate(unknowns):
        if (limit := relaxed.level.rules[unknown.rule].limit) is not None:
            limits.setdefault(unknown.rule, Cap(f"rule {unknown.rule}", {}, limit)).factors[
                index
            ] = 1
    goal = features_of(relaxed.goal, pairs)
    return {
        start: Program(
            unknowns, tuple(limits.values()), _difference(features_of(start, pairs), goal)
        )
        for start in relaxed.starts
    }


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
    names = [f"{way}{place}" for place in places.values() for way in ("up", "down")]
    names += [f"price{place}" for place in range(len(program.caps))]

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
    lines += [f"(assert (>= {_sum(gap)} 1))", f"(minimize {_sum((name, 1) for name in names)})"]
    return "\n".join(lines)


def _difference(before: Counter[str], after: Counter[str]) -> dict[str, int]:
    return {f: after[f] - before[f] for f in {**before, **after} if after[f] != before[f]}


def _sum(terms: Iterable[tuple[str, int]]) -> str:
    return f"(+ 0 0 {' '.join(f'(* {_number(factor)} {name})' for name, factor in terms)})"


def _number(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"
