"""Whatever is done to a prover or to its evidence, the checker grants nothing false."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

import pytest

from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import FORMAT, check_certificate
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.level import Kind, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import LowerBound, Unsolvable, UpperBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Technique
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.referee import Referee
from chainproof.solver.portfolio.scheduler import share_a_core
from chainproof.solver.provers import termination
from tests import oracle
from tests.certifying import searched
from tests.solver.provers.specialists import (
    NO_CHAIN,
    cases,
    correspondence,
    distances,
    evidence_of,
    grammar,
    mutants,
    proved,
    respelling,
    run,
    shuffling,
    staged,
    undone_grammar,
    unruly,
    word,
)
from tests.support import make_level

# A kind of evidence, a prover that gives it, and levels on which it often does.
SOURCES = [
    ("automaton", "invariant", unruly),
    ("automaton", "automaton", unruly),
    ("automaton", "saturation", unruly),
    ("queue", "saturation", correspondence),
    ("normal-forms", "normal-forms", unruly),
    ("normal-forms", "normal-forms", respelling),
    ("end-weights", "invariant", unruly),
    ("weights", "counting", unruly),
    ("weights", "counting-bound", unruly),
    ("inversions", "counting-bound", shuffling),
    ("cancellation", "reversing", respelling),
    ("spans", "parsing", grammar),
    ("spans", "parsing", undone_grammar),
    ("stages", "overhangs", staged),
    ("length-bound", "length-bound", unruly),
]
each_source = pytest.mark.parametrize(
    "source", SOURCES, ids=lambda source: f"{source[0]}-{source[1]}-{source[2].__name__}"
)
SAMPLES = 10
TURNS = {"counting": 20, "counting-bound": 20, "automaton": 14, "saturation": 6}


def findings(prover, level):
    if prover != "length-bound":
        return run(TECHNIQUES[prover].load(), level, TURNS.get(prover, 4))
    known = run(termination.prove, level)
    if (most := known.task.counters["most_moves"]) in range(1, 6):
        upper, refutation = known.upper_bound, searched(level, most).bound.evidence
        known.add(Unsolvable(upper.cause, upper.evidence | {"refutation": refutation}))
    return known


@cache
def samples(kind, prover, make):
    """Levels, each with true evidence of that kind."""

    def found():
        for level, near, _ in cases(make, 1000):
            if prover == "length-bound" and level.goal in near:
                continue
            known = findings(prover, level)
            if known.unsolvable or known.lower_bound > 1:
                evidence = evidence_of(known)
                if evidence and evidence["kind"] == kind and proved(level, evidence):
                    yield level, evidence

    chosen = list(islice(found(), SAMPLES))
    assert len(chosen) == SAMPLES
    return chosen


def edits(level, rng):
    """The level with one thing changed."""
    letters, rules = level.letters(), level.rules
    yield level
    yield replace(level, match="any" if level.match == "first" else "first")
    yield replace(level, start=word(rng, letters, 0, 5))
    yield replace(level, start=level.start + rng.choice(letters))
    for rule in (
        Rule(Kind.REWRITE, level.start, level.goal, 1),
        Rule(Kind.REWRITE, "", rng.choice(letters)),
        Rule(Kind.REWRITE, rng.choice(letters), ""),
        Rule(Kind.REWRITE, word(rng, letters, 1, 2), word(rng, letters, 1, 2)),
        Rule(Kind.REVERSE),
        Rule(Kind.SWAP, letters[0], letters[-1]),
    ):
        yield replace(level, rules=(*rules, rule))
    for at, rule in enumerate(rules):
        changed = [replace(rule, left=rule.right, right=rule.left)]
        if rule.limit is not None:
            changed += [replace(rule, limit=rule.limit + 1), replace(rule, limit=None)]
        for other in changed:
            yield replace(level, rules=(*rules[:at], other, *rules[at + 1 :]))


@cache
def refutable(level, claim):
    """Levels close to this one with a chain of fewer than `claim` moves, and its length."""
    rng, found = random.Random(0), []
    for edit in edits(level, rng):
        near = {goal: steps for goal, steps in distances(edit, 60).items() if steps < claim}
        goal = level.goal if level.goal in near else rng.choice(sorted(near))
        found.append((replace(edit, goal=goal), near[goal]))
    return found


def accepts(level, evidence, bound):
    """Whether a certificate passes with this lower bound."""
    claim = {"verdict": "unsolvable", "max_steps": None, "lower_bound": None}
    if bound < NO_CHAIN:
        claim = {"verdict": "bounded", "max_steps": bound - 1, "lower_bound": bound}
    head = {"format": FORMAT, "version": 2, "level": level_to_object(level), "evidence": evidence}
    with suppress(Rejected):
        return bool(
            check_certificate(head | claim | dict.fromkeys(["steps", "chain", "moves"]), Meter())
        )
    return False


@each_source
def test_evidence_that_is_moved_to_another_level_proves_nothing_false(source):
    for level, evidence in samples(*source):
        for other, steps in refutable(level, proved(level, evidence)):
            assert proved(other, evidence) <= steps, (other, evidence)


@each_source
def test_a_certificate_cannot_claim_more_than_its_evidence_shows(source):
    for level, evidence in samples(*source):
        bound = proved(level, evidence)
        assert accepts(level, evidence, bound)
        for higher in (bound + 1, NO_CHAIN) if bound < NO_CHAIN else ():
            assert not accepts(level, evidence, higher)
        for other, steps in refutable(level, bound):
            assert not accepts(other, evidence, steps + 1), (other, evidence)


@each_source
def test_evidence_with_one_part_dropped_or_changed_proves_nothing_false(source):
    rng = random.Random(0)
    for level, evidence in samples(*source):
        solvable = refutable(level, proved(level, evidence))
        own = [(level, near[level.goal])] if level.goal in (near := distances(level)) else []
        for mutant in islice(mutants(evidence), 300):
            for other, steps in own + rng.sample(solvable, 2):
                assert proved(other, mutant) <= steps, (other, mutant)


@each_source
def test_evidence_about_strings_says_nothing_of_a_pattern_that_holds_more(source):
    for level, evidence in samples(*source):
        assert not proved(replace(level, goal=None, goal_pattern=".*"), evidence)


RUNS = "a→aa, aa→a, b→bb, bb→b"
# Without its last rule, each level has no chain, or only longer ones.
NEEDS_ITS_LAST_RULE = {
    "invariant": make_level("a→abb, bb→, a→ab", "ab", "abb"),
    "counting": make_level("a→bb, bb→a, a→ab", "a", "ab"),
    "counting-bound": make_level("a→aa, a→aaaa", "a", "aaaaa"),
    "automaton": make_level(f"{RUNS}, ab→ba", "ab", "ba"),
    "saturation": make_level(f"{RUNS}, ⇔", "ab", "ba"),
    "normal-forms": make_level("→(), ()→, ⇔", "()", ")("),
    "reversing": make_level("aba→bab, bab→aba, ac→ca", "abac", "abca"),
    "parsing": make_level("S→aS, S→b, S→aaS", "S", "aaaab"),
    "overhangs": make_level("?→a?b, ?→=, a=a→=, b=b→=, =→, ?→?a", "a?", ""),
    "length-bound": make_level("a→b[1], c→a[1], b→c[5]", "a", "c"),
}


def outcomes_with(fault, prover, level, monkeypatch):
    """Why the referee withdraws the prover once `fault` stands in for it."""
    technique = TECHNIQUES[prover]
    sound = technique.load()
    monkeypatch.setattr(Technique, "load", lambda *_: lambda task, _known: fault(sound, task))
    referee = Referee(Task(level, needs_evidence=True), Budget(300).start())
    for report in share_a_core(referee.enter([technique]), referee.known, lambda: False):
        referee.record(report)
    referee.decide()
    referee.check_a_bound()
    return [referee.stats[name].cause.code for name in referee.withdrawn]


@pytest.mark.parametrize(("prover", "level"), NEEDS_ITS_LAST_RULE.items())
def test_a_prover_that_skips_a_rule_is_caught(prover, level, monkeypatch):
    def blind(sound, task):
        *rules, last = level.rules
        task = replace(task, level=replace(level, rules=(*rules, replace(last, limit=0))))
        return sound(task, Knowledge(task))

    assert isinstance(oracle.distance(level, 5), int)
    assert outcomes_with(blind, prover, level, monkeypatch) == ["evidence-rejected"]


@pytest.mark.parametrize("prover", ["counting-bound", "parsing", "overhangs", "length-bound"])
def test_a_bound_that_is_off_by_one_is_caught(prover, monkeypatch):
    def bold(sound, task):
        for finding in sound(task, Knowledge(task)):
            if isinstance(finding, LowerBound | UpperBound):
                further = 1 if isinstance(finding, LowerBound) else -1
                yield replace(finding, steps=finding.steps + further)

    level = NEEDS_ITS_LAST_RULE[prover]
    assert outcomes_with(bold, prover, level, monkeypatch) == ["evidence-rejected"]
