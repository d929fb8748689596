"""Proofs in the frozen encoding: they prove their own claim, and never a false one."""

import json
import random
from dataclasses import replace
from itertools import count, islice

import pytest

from chainproof.encodings.step import Step
from chainproof.puzzles.checker import certified_v1
from chainproof.puzzles.checker.base import Meter, Rejected, unpacked
from chainproof.puzzles.checker.certificate import check_evidence
from chainproof.puzzles.level import Kind, Level
from chainproof.solver.core.budget import Budget
from chainproof.solver.core.findings import packed
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.engines import certified_sat, sat
from chainproof.solver.engines.sat_guide import Guide
from chainproof.solver.portfolio.certify import certify
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.race import run_here
from chainproof.solver.portfolio.solve import referee_for
from chainproof.solver.portfolio.store import CertificateFolder
from tests import oracle
from tests.certifying import FOUR_MOVES, drat_evidence
from tests.solver.engines.test_sat import REVERSE, SWAP, random_level
from tests.support import json_lines, make_level, run


@pytest.fixture(params=["drat", pytest.param("lrat", marks=pytest.mark.compiled)])
def kind(request, monkeypatch):
    most_lines = 0 if request.param == "lrat" else 10**9
    monkeypatch.setattr(certified_sat, "_MOST_LINES_WITHOUT_HINTS", most_lines)
    return request.param


def proved_levels(seed):
    """Levels of at least 3 moves, each with the evidence that no chain is shorter."""
    rng = random.Random(seed)
    for number in count():
        turns = rng.choice([[], [], [REVERSE], [SWAP]])
        match = "any" if number % 4 else "first"
        level = random_level(rng, turns, (1, 2, 2), (0, 1, 2, 2), match)
        if (steps := oracle.distance(level, 4)) in (3, 4):
            yield level, drat_evidence(level, steps - 1)


def falsified(level, steps):
    """Each slight edit of the level that gives it a chain of at most so many moves."""
    edits = [replace(level, match="any")]
    for letter in level.letters():
        for end, string in (("start", level.start), ("goal", level.goal)):
            for at in range(len(string)):
                edits.append(replace(level, **{end: string[:at] + letter + string[at + 1 :]}))
        for at, rule in enumerate(level.rules):
            if rule.kind is Kind.REWRITE:
                for other in replace(rule, limit=None), replace(rule, right=letter):
                    rules = *level.rules[:at], other, *level.rules[at + 1 :]
                    edits.append(replace(level, rules=rules))
    return [edit for edit in dict.fromkeys(edits) if isinstance(oracle.distance(edit, steps), int)]


def proves(level, evidence):
    try:
        return check_evidence(level, evidence, Meter())
    except Rejected:
        return 0


def lines_of(evidence):
    if evidence["kind"] == "drat":
        return evidence["proof"]["text"].splitlines()
    return b"".join(unpacked(evidence["proof"], "it", Meter())).decode().splitlines()


def with_lines(evidence, lines):
    text = "".join(line + "\n" for line in lines)
    proof = {"text": text} if evidence["kind"] == "drat" else packed([text.encode()])
    return evidence | {"proof": proof}


def test_a_proof_holds_for_its_bound_and_not_for_a_higher_one(kind):
    for level, evidence in islice(proved_levels(1), 30):
        steps = oracle.distance(level, 4)
        assert evidence["kind"] == kind
        assert proves(level, evidence) == steps, level
        assert not proves(level, evidence | {"max_steps": steps}), level


def test_the_conflicts_of_the_last_slice_are_counted(monkeypatch):
    monkeypatch.setattr(certified_sat, "solve_for_a_slice", lambda solver, _: solver.solve())
    task = Task(FOUR_MOVES, 3)
    *_, bound = certified_sat.refute(task, Knowledge(task))
    assert bound.evidence["max_steps"] == 3
    assert task.counters["conflicts"] > 0


def test_a_proof_is_rejected_for_a_level_with_a_shorter_chain_however_it_is_edited(kind):
    rng, tried = random.Random(2), 0
    for level, evidence in islice(proved_levels(2), 60):
        for other in falsified(level, evidence["max_steps"]):
            lines = lines_of(evidence)
            at = rng.randrange(len(lines))
            shortened = " ".join([*lines[at].split()[:-2], "0"])
            lines[at : at + 1] = rng.choice([[], [shortened], [rng.choice(lines), lines[at]]])
            assert not proves(other, evidence), other
            assert not proves(other, with_lines(evidence, lines)), (other, lines)
            tried += 1
    assert tried > 50


def test_every_part_of_the_evidence_is_needed(kind):
    evidence = drat_evidence(FOUR_MOVES, 3)
    lines = lines_of(evidence)
    assert proves(FOUR_MOVES, with_lines(evidence, lines)) == 4
    for edited in [
        *({name: part for name, part in evidence.items() if name != key} for key in evidence),
        evidence | {"kind": "lrat" if kind == "drat" else "drat"},
        evidence | {"encoding": "certified-v2"},
        with_lines(evidence, []),
        with_lines(evidence, lines[-1:]),
        with_lines(evidence, lines[: len(lines) // 4]),
    ]:
        assert not proves(FOUR_MOVES, edited), edited


@pytest.mark.parametrize("kind", [pytest.param("lrat", marks=pytest.mark.compiled)], indirect=True)
def test_every_lemma_of_a_trimmed_proof_is_needed(kind):
    evidence = drat_evidence(FOUR_MOVES, 3)
    lines = lines_of(evidence)
    lemmas = [at for at, line in enumerate(lines) if " d " not in line]
    for at in random.Random(3).sample(lemmas, 20):
        assert not proves(FOUR_MOVES, with_lines(evidence, lines[:at] + lines[at + 1 :])), at


def test_the_proof_for_a_formula_that_skips_a_move_is_rejected(kind, monkeypatch):
    level = make_level("a→b, b→c, c→d, a→c", "a", "d")
    clauses = certified_v1.Formula.clauses
    with monkeypatch.context() as faulty:
        faulty.setattr(
            certified_v1.Formula,
            "clauses",
            lambda formula: [*clauses(formula), [-formula.steps[0].uses[3]]],
        )
        evidence = drat_evidence(level, 2)
        assert proves(level, evidence) == 3
    assert not proves(level, evidence)


def skip_a_rule(monkeypatch):
    usable_rules = Level.usable_rules
    monkeypatch.setattr(Level, "usable_rules", lambda level: usable_rules(level)[:-1])


def skip_a_position(monkeypatch):
    monkeypatch.setattr(Step, "bound_length", lambda step: step.clauses.add(-step.at[0]))


def raise_the_chart_by_one(monkeypatch):
    bound = Guide.bound.fget
    monkeypatch.setattr(Guide, "bound", property(lambda guide: bound(guide) + 1))
    monkeypatch.setattr(sat, "_HEAD_START", -(10**12))


def confirmed_in_the_frozen_encoding(engine, level, max_steps=None, fault=lambda monkeypatch: None):
    """In this process, where a fault can be put in."""
    referee = referee_for(level, Budget(300), max_steps, needs_evidence=False)
    with pytest.MonkeyPatch.context() as monkeypatch:
        fault(monkeypatch)
        run_here(referee, [TECHNIQUES[engine]], slices=10**6)
    word = referee.result(engine)
    referee.insist_on_evidence()
    run_here(referee, [TECHNIQUES["drat"]], slices=10**6)
    return word, referee.result(engine)


@pytest.mark.parametrize(
    ("engine", "fault"),
    [
        ("sat", skip_a_rule),
        ("sat", skip_a_position),
        ("sat", raise_the_chart_by_one),
        ("smt", skip_a_rule),
    ],
)
def test_a_fault_in_an_engine_never_gets_a_certificate(engine, fault):
    level = make_level("a→b, b→c, c→d, a→c", "aa", "dd")
    word, result = confirmed_in_the_frozen_encoding(engine, level, 4, fault)
    assert (word.verdict, word.checked) == ("bounded", False)
    assert (result.verdict, result.steps) == ("solvable", 4)


@pytest.mark.parametrize("engine", ["sat", "smt"])
def test_an_engines_verdict_is_certified_and_verifies(engine, tmp_path):
    level = make_level("ab→c, c→ab, c→d, b→bb, bb→b", "abx" * 4, "dx" * 4)
    certificate = certify(level, confirmed_in_the_frozen_encoding(engine, level)[1], Budget())
    path = CertificateFolder(tmp_path).write(certificate)
    written = json.loads(path.read_text(encoding="utf-8"))
    assert written["evidence"]["kind"] == "lrat"
    (line,) = json_lines(run("verify", path, "--json"))
    assert (line["accepted"], line["verdict"], line["steps"]) == (True, "shortest", 8)
