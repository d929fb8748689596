"""The kinds of evidence that take patterns prove nothing false, however they are misused."""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest

from chainproof.encodings import bitvectors
from chainproof.puzzles.checker.automaton import Automaton
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import KINDS, check_evidence
from chainproof.puzzles.checker.ends import StringSet
from chainproof.puzzles.level import Kind, Level, Rule
from chainproof.solver.core.budget import OutOfBudget
from chainproof.solver.engines import search
from chainproof.solver.portfolio.certify import Certificate
from chainproof.solver.provers.automata import images, synthesis, transducers
from chainproof.solver.provers.counting import letters as counting
from tests import oracle
from tests.certifying import taken_on_trust, unsealed, verify_json
from tests.pattern_claims import NO_CHAIN, claim_of, granted, known_chain, level_of, outcome
from tests.solver.provers.specialists import mutants
from tests.strategies import pattern_levels, random_pattern

MAKERS = {
    "automaton": ("saturation",),
    "depths": ("search",),
    "closure": ("search",),
    "tested-strings": ("search",),
    "regular-layers": ("regular-search",),
    "end-weights": ("invariant", "counting-bound"),
}
each_kind = pytest.mark.parametrize("kind", MAKERS)


def as_tested_strings(level, evidence):
    """What stored certificates hold for a search from one end; None for any other evidence."""
    if not evidence or (evidence.get("forward") and evidence.get("backward")):
        return None
    direction = evidence.get("direction", "forward" if evidence.get("forward") else "backward")
    origins = search._listed(level, direction == "forward")
    about = {"direction": direction, "steps": evidence.get("depth", evidence.get(direction))}
    return {"kind": "tested-strings", "origins": origins, **about} if origins else None


@cache
def proofs(kind, count=130):
    """Seeded levels, each with evidence of this kind."""
    found = (
        (level, claim_of(outcome(name, level))[1])
        for level in pattern_levels(21, 1000)
        for name in MAKERS[kind]
    )
    if kind == "tested-strings":
        found = ((level, as_tested_strings(level, evidence)) for level, evidence in found)
    return list(islice(((level, e) for level, e in found if e and e["kind"] == kind), count))


def tight_bounds(kind):
    return [
        (level, evidence)
        for level, evidence in proofs(kind)
        if granted(level, evidence) == known_chain(level) < NO_CHAIN
    ]


def edits(level, dice):
    """Levels that differ a little, mostly so that they have more chains."""
    letters, rules = level.letters() or ["a"], level.rules

    def word():
        return "".join(dice.choices(letters, k=dice.randint(0, 2)))

    yield replace(level, match="any")
    for at, rule in enumerate(rules):
        for limit in () if rule.limit is None else (rule.limit + 1, None):
            yield replace(level, rules=(*rules[:at], replace(rule, limit=limit), *rules[at + 1 :]))
    more = [Rule(Kind.REWRITE, word(), word(), limit) for limit in (None, None, 1)]
    more += [Rule(Kind.REVERSE, limit=1), Rule(Kind.SWAP, letters[0], letters[-1], 1)]
    more += [Rule(Kind.REWRITE, "z", "z", 0)]  # It only adds a letter for "." to match.
    yield from (replace(level, rules=(*rules, rule)) for rule in more)
    for end in "start", "goal":
        text = level.ends.get(end, level.ends.get(f"{end}_pattern"))
        for wider in f"{text}|{word()}{word()}", f"({text}).?", f".?({text})", f"({text})+":
            yield replace(level, **{end: None, f"{end}_pattern": wider})


@cache
def false_claims(kind):
    """Edited levels, each with evidence for a claim that the oracle's chain refutes there."""
    dice = random.Random(kind)
    return [
        (edited, evidence)
        for level, evidence in proofs(kind)
        for claim in [granted(level, evidence)]
        for edited in edits(level, dice)
        if known_chain(edited) < claim
    ]


@each_kind
def test_evidence_moved_to_a_level_where_its_claim_is_false_does_not_prove_it(kind):
    assert len(false_claims(kind)) > 100
    for level, evidence in false_claims(kind):
        assert granted(level, evidence) <= known_chain(level), (level, evidence)


@each_kind
def test_no_part_can_be_dropped_or_changed_to_prove_a_false_claim(kind):
    dice = random.Random(1)
    for level, evidence in [*tight_bounds(kind)[:8], *dice.sample(false_claims(kind), 25)]:
        changed = [mutant for mutant in mutants(evidence) if isinstance(mutant, dict)]
        for mutant in dice.sample(changed, min(len(changed), 250)):
            assert granted(level, mutant) <= known_chain(level), (level, mutant)


def raised(evidence):
    """Evidence that would claim more, if the checker took its word."""
    if evidence["kind"] == "tested-strings":
        return [evidence | {"steps": evidence["steps"] + 1}]
    if evidence["kind"] == "depths":
        return [evidence | {side: evidence[side] + 1} for side in ("forward", "backward")]
    if evidence["kind"] == "regular-layers":
        nothing = {"next": [[0] * len(evidence["letters"])], "uses": [[]]}
        return [
            evidence | {side: [*evidence[side], layer]}
            for side in ("ahead", "behind")
            for layer in (evidence[side][-1], nothing)
        ]
    doubled = {letter: 2 * weight for letter, weight in evidence["weights"].items()}
    return [evidence | {"rate": evidence["rate"] - 1}, evidence | {"weights": doubled}]


@pytest.mark.parametrize("kind", ["depths", "tested-strings", "regular-layers", "end-weights"])
def test_a_bound_that_a_chain_meets_cannot_be_raised(kind):
    assert len(tight_bounds(kind)) >= 5
    for level, evidence in tight_bounds(kind):
        for forged in raised(evidence):
            assert granted(level, forged) <= known_chain(level), (level, forged)


def test_a_layer_must_keep_the_strings_of_the_one_before():
    level = level_of("a→b", start_pattern="a", goal_pattern="a")
    only_a, only_b = (
        {"next": [row, [2, 2], [2, 2]], "uses": [[], [[]], []]} for row in ([1, 2], [2, 1])
    )
    layers = {"ahead": [only_a, only_b], "behind": [only_a]}
    with pytest.raises(Rejected, match="lacks a string of the one before"):
        evidence = {"kind": "regular-layers", "letters": "ab", "tracked": [], **layers}
        check_evidence(level, evidence, Meter())


@pytest.mark.parametrize(
    ("rules", "uses", "cause"),
    [
        ("a→b[2]", [0, 1], "leads out"),
        ("a→b[1]", [0, 2], "leads out"),
        ("a→b[1]", [1, 1], "rejects its origin"),
        ("a→b", [0, 1], "has no limit"),
    ],
)
def test_an_automaton_may_count_only_on_the_limits_that_the_level_has(rules, uses, cause):
    ends = {"start_pattern": "a+", "goal_pattern": ".*b.*b.*"}
    about = {"kind": "automaton", "direction": "forward", "letters": "ab", "tracked": [[0]]}
    evidence = about | {"next": [[0, 1], [1, 2], [2, 2]], "uses": [[[0]], [[1]], []]}
    assert granted(level_of("a→b[1]", **ends), evidence) == NO_CHAIN
    evidence["uses"][:2] = [[[count]] for count in uses]
    with pytest.raises(Rejected, match=cause):
        check_evidence(level_of(rules, **ends), evidence, Meter())


def test_tested_strings_are_taken_up_again_if_reached_later_with_fewer_uses():
    level = level_of("a→b[1], sa→sc, sc→sb, sb→ta", start="sa", goal_pattern="tb+")
    evidence = {"kind": "tested-strings", "direction": "forward", "origins": ["sa"]}
    assert [granted(level, evidence | {"steps": steps}) for steps in (3, 4, 9)] == [4, 0, 0]


def test_tested_strings_must_list_every_origin():
    level = level_of("a→b", start_pattern="a|aa", goal_pattern="c+")
    evidence = {"kind": "tested-strings", "direction": "forward", "steps": 3}
    assert granted(level, evidence | {"origins": ["aa", "a"]}) == NO_CHAIN
    assert not granted(level, evidence | {"origins": ["a"]})


def test_a_loop_that_gains_weight_has_no_heaviest_string():
    weights = {"a": 2, "b": -1}
    assert StringSet("", "b(ab)*b", Meter()).heaviest(weights) is None
    assert StringSet("", "a(abb)*b*", Meter()).heaviest(weights) == 2


def skip_a_rule(side):
    def faulty(self, level, *arguments):
        first, *others = level.rules
        side(self, replace(level, rules=(replace(first, limit=0), *others)), *arguments)

    return faulty


def skip_an_origin(listed):
    return lambda *arguments, **keywords: listed(*arguments, **keywords)[-1:]


def forget_a_rewrite(finest):
    return lambda level: replace(relaxed := finest(level), rewrites=relaxed.rewrites[1:])


def forget_a_rule(rewritten):
    def faulty(machine, model):
        first, *others = model.level.rules
        level = replace(model.level, rules=(replace(first, limit=0), *others))
        return rewritten(machine, replace(model, level=level))

    return faulty


def weigh_too_little(extreme):
    return lambda *given: None if (most := extreme(*given)) is None else most - given[-1]


def forget_a_gain(gains):
    return lambda *arguments: dict(list(gains(*arguments).items())[1:])


@pytest.mark.parametrize(
    ("name", "owner", "part", "fault"),
    [
        ("search", search.Side, "__init__", skip_a_rule),
        ("search", search, "_listed", skip_an_origin),
        ("regular-search", images, "_rewritten", forget_a_rule),
        ("saturation", transducers, "_before_first", lambda f: lambda *a: (f(*a)[0], [])),
        ("automaton", synthesis, "finest", forget_a_rewrite),
        ("invariant", counting, "extreme", weigh_too_little),
        ("invariant", counting.Letters, "gains", forget_a_gain),
        ("counting", counting, "remainders_of", lambda f: lambda *a: set(sorted(f(*a))[:1])),
        ("counting-bound", counting, "extreme", weigh_too_little),
    ],
)
def test_the_checker_catches_a_fault_planted_in_a_technique(monkeypatch, name, owner, part, fault):
    monkeypatch.setattr(owner, part, fault(getattr(owner, part)))
    solvable = (level for level in pattern_levels(22, 600) if known_chain(level) < NO_CHAIN)
    caught = 0
    for level in solvable:
        claim, evidence = claim_of(outcome(name, level, known_chain(level), turns=20))
        if claim > known_chain(level):
            assert granted(level, evidence) < claim, level
            if (caught := caught + 1) == 5:
                return
    pytest.fail(f"the fault led to only {caught} false claims")


def test_an_smt_formula_that_is_too_narrow_gets_no_certificate(monkeypatch):
    monkeypatch.setattr(bitvectors, "_pumped_down", lambda *_: 2)
    level = level_of("a→b, aaa→bb", start_pattern="a{2,4}", goal_pattern="bb")
    result = taken_on_trust(outcome("smt", level))
    assert result.steps == 2
    evidence = {"kind": "depths", "tracked": [], "forward": 1, "backward": 0}
    with pytest.raises(Rejected, match="sides meet"):
        verify_json(unsealed(Certificate(level, result, evidence)))


@pytest.mark.parametrize("kind", sorted(set(KINDS) - set(MAKERS)))
def test_no_other_kind_takes_a_pattern(kind):
    for ends in {"start": "a", "goal_pattern": "a|b"}, {"start_pattern": "a|b", "goal": "b"}:
        with pytest.raises(Rejected, match="says nothing of patterns"):
            check_evidence(level_of("a→b", **ends), {"kind": kind}, Meter())


@pytest.mark.parametrize("name", ["search", "regular-search", "invariant"])
def test_a_proof_about_the_letters_of_a_pattern_says_nothing_of_the_pattern(name):
    level = level_of("a→b", start="a", goal="a|b")
    data = unsealed(
        Certificate(level, result := taken_on_trust(outcome(name, level)), result.evidence)
    )
    assert verify_json(data).verdict == "unsolvable"
    with pytest.raises(Rejected, match="another level"):
        verify_json(data, replace(level, goal=None, goal_pattern="a|b"))
    data["level"]["goal_pattern"] = "a|b"
    with pytest.raises(Rejected, match="must have the keys"):
        verify_json(data | {"version": 2})
    del data["level"]["goal"]
    with pytest.raises(Rejected):
        verify_json(data | {"version": 2})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"chain": ["aab", "bb"]}, "does not begin on the start"),
        ({"chain": ["aaz", "bz"]}, "does not begin on the start"),
        ({"chain": ["aaaa", "baa"]}, "does not end on the goal"),
        ({"chain": []}, "first string"),
        ({"version": 1}, "version 1 cannot"),
    ],
)
def test_a_chain_must_begin_and_end_within_the_patterns(change, cause):
    level = level_of("aa→b", start_pattern="aa[^b]*", goal_pattern="b.?")
    result = taken_on_trust(outcome("regular-search", level))
    data = unsealed(Certificate(level, result, result.evidence))
    assert verify_json(data).steps == 1
    with pytest.raises(Rejected, match=cause):
        verify_json(data | change)


def test_the_moves_between_two_automata_are_those_of_the_oracle():
    dice, words = random.Random(23), oracle.words("ab", 8)

    def automaton(size):
        rows = [dice.choices(range(size), k=2) for _ in range(size)]
        return Automaton(
            ["a", "b"], {"next": rows, "uses": [[[n]] for n in range(size)]}, 1, Meter()
        )

    sides = [*oracle.words("ab", 2), "aba", "aab"]
    rewrites = [Rule(Kind.REWRITE, left, dice.choice(sides)) for left in sides * 4]
    for rule in [*rewrites, *[Rule(Kind.REVERSE), Rule(Kind.SWAP, "a", "b")] * 8]:
        level = Level([rule], "", "", dice.choice(["any", "first"]))
        one, other = automaton(3), automaton(2)
        moves = [(word, result) for word in words for result in oracle.results(level, rule, word)]
        ahead = {(one.read(word), other.read(result)) for word, result in moves}
        behind = {(one.read(result), other.read(word)) for word, result in moves}
        assert one.moves(rule, level.match, other, forward=True) == ahead, level
        assert one.moves(rule, level.match, other, forward=False) == behind, level


def test_the_weights_of_a_patterns_strings_are_those_that_re_finds():
    dice, words = random.Random(24), oracle.words("abc", 5)
    for number in range(200):
        text = random_pattern(dice, "abc", finite=(is_finite := number % 2))
        weights = {letter: dice.randint(-3, 2) for letter in "abc"}
        found = {sum(map(weights.get, word)) for word in words if re.fullmatch(text, word)}
        strings = StringSet("", text, Meter())
        most = strings.heaviest(weights)
        rests = strings.fold(0, lambda rest, x, w=weights: (rest + w[x]) % 7, list("abc"))
        if is_finite:
            assert (most, rests) == (max(found), {weight % 7 for weight in found}), text
        else:
            assert most is None or all(weight <= most for weight in found), text
            assert rests >= {weight % 7 for weight in found}, text


def endless_checks():
    """Each would take minutes or gigabytes."""
    search = {"kind": "tested-strings", "direction": "forward", "origins": ["a"], "steps": 10**30}
    yield level_of("a→aa", start="a", goal_pattern="b"), search
    level = level_of("b→a", "first", start_pattern="c", goal=(goal := "a" * 100_000))
    yield level, search | {"direction": "backward", "origins": [goal]}
    level = Level([Rule(Kind.REWRITE, "a" * 100_000, "")], "b", goal_pattern="a", match="first")
    table = {"letters": "ab", "tracked": [], "next": [[0, 1], [1, 1]], "uses": [[], [[]]]}
    yield level, {"kind": "automaton", "direction": "forward", **table}
    level = level_of("a→b", start_pattern="(((a?)?)?){1900}a*", goal_pattern="b")
    yield level, {"kind": "end-weights", "weights": {"a": 1}, "rate": 0}


@pytest.mark.parametrize(("level", "evidence"), [*endless_checks()], ids=range(4))
def test_the_meter_can_end_a_check_of_any_size(level, evidence):
    looks = iter(range(40))

    def reserve(size):
        if next(looks, None) is None:
            raise OutOfBudget("enough")

    with pytest.raises(OutOfBudget):
        check_evidence(level, evidence, Meter(reserve))
