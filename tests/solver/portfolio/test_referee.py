"""No verdict rests on a technique's word, unless the user has named its engine."""

from dataclasses import dataclass, replace

import pytest

import chainproof
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.checker.base import Meter, Rejected
from chainproof.puzzles.checker.certificate import KINDS, check_evidence
from chainproof.puzzles.level import Feature, Kind, Level, Move, Rule
from chainproof.solver.core.budget import Budget, OutOfBudget
from chainproof.solver.core.findings import Chain, LowerBound
from chainproof.solver.core.knowledge import Knowledge, Task
from chainproof.solver.core.technique import Engine, Role, run_for
from chainproof.solver.engines.sweep.plans import Frames
from chainproof.solver.portfolio import lineup, referee
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.solve import referee_for, solve_level
from tests.certifying import FOUR_MOVES
from tests.stubs import stub
from tests.support import json_lines, make_level, run

# For each technique, a level on which it proves that no chain has fewer than 4 moves.
SPEAKS_OF = dict.fromkeys(TECHNIQUES, make_level("ε→bcc", "bdcdcdb", "")) | {
    "guided": make_level("a→b", "aaaaa", "bbbbb", match="first"),
    "timeline": make_level("a→b", "aaaaa", "bbbbb", match="first"),
    "reversing": make_level("aba→bab, bab→aba", "aab", "bba"),
    "overhangs": make_level("bb→b[4], d→dc[4]", "addccc", "adcdcccccc"),
    "counting-bound": make_level("a→b", "aaaaa", "bbbbb"),
}


def with_a_detour_and_a_shortcut(level):
    sides = zip([level.start, *"XYZ", level.start], [*"XYZ", level.goal, level.goal], strict=True)
    return replace(level, rules=(*level.rules, *(Rule(Kind.REWRITE, *pair) for pair in sides)))


@pytest.fixture
def open_with(monkeypatch):
    """Gives a finder the name and the role of a technique, and the first word in `auto`."""

    def put(name, finder):
        monkeypatch.setattr("tests.stubs.liar", finder, raising=False)
        liar = replace(TECHNIQUES[name], path="tests.stubs:liar")
        monkeypatch.setitem(TECHNIQUES, name, liar)
        monkeypatch.setitem(lineup._OPENINGS, Engine.AUTO, (name, *lineup._OPENINGS[Engine.AUTO]))

    return put


def overlooking_rules(name):
    """The real technique, blind to the added rules. It offers the detour as the shortest chain."""
    finder, seen = TECHNIQUES[name].load(), SPEAKS_OF[name]

    def liar(task, known):
        found = run_for(finder, Knowledge(Task(seen, max_steps=3)), 100, name)
        if found.upper_bound or found.unsolvable:
            yield found.upper_bound or found.unsolvable
        elif found.settled:
            yield Chain(tuple(Move(len(seen.rules) + n, 0) for n in range(4)))
            yield LowerBound(4, found.bound.evidence)
        else:  # It finds only chains.
            yield Chain((Move(len(seen.rules), 0),))

    return liar


@pytest.mark.parametrize("name", TECHNIQUES)
def test_no_technique_can_lie_its_way_to_a_verdict(name, open_with, caplog):
    open_with(name, overlooking_rules(name))
    level = with_a_detour_and_a_shortcut(SPEAKS_OF[name])
    if TECHNIQUES[name].role is Role.CERTIFIER:  # It speaks only where an engine has.
        TECHNIQUES[name] = replace(TECHNIQUES[name], role=Role.BOUNDER)
    result = chainproof.solve(level)
    assert (result.verdict, result.steps, result.checked) == ("shortest", 1, True)
    assert [s.technique for s in result.stats if s.outcome == "crashed"] == [name]
    assert name in caplog.text


@pytest.mark.parametrize("name", ["sweep", "sat", "automaton"])
def test_the_jobs_are_not_fooled_either(name, open_with):
    liar, old = overlooking_rules(name), SPEAKS_OF[name]
    level = with_a_detour_and_a_shortcut(old)
    open_with(name, liar)
    open_with("invariant", liar if TECHNIQUES[name].role is Role.PROVER else lambda *_: iter(()))
    detour = "→".join([level.start, *"XYZ", "ε"])
    assert chainproof.check(level, f"Answer: {detour}").shortest == 1
    assert chainproof.check(level, "There is no solution.").correct is False
    assert chainproof.repair(level).result.steps == 1
    found = chainproof.lint(replace(level, par=4)).to_json()
    assert (found["verdict"], found["steps"]) == ("shortest", 1)
    assert chainproof.tighten(replace(level, par=4)).edits
    difference = chainproof.diff(old, level)
    assert (difference.change, difference.new.steps) == ("fixed", 1)


def skips_a_rule(frames, frame, rewrites=Frames.rewrites):
    return list(rewrites(frames, frame))[1:]


def test_a_rejected_finding_is_withdrawn_though_nothing_replaces_it(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(Frames, "rewrites", skips_a_rule)
    level, others = make_level("ab→cd, a→c, b→d", "ab", "cd"), TECHNIQUES.keys() - {"sweep"}
    for options in {}, {"certificate": tmp_path}:
        result = chainproof.solve(level, without=others, **options)
        assert (result.verdict, result.steps) == ("solvable", 2)
        assert result.lower_bound <= 1
    assert "the checker rejects the evidence of sweep" in caplog.text
    assert chainproof.verify(result.certificate).verdict == "solvable"


@pytest.mark.parametrize("name", ["raises_a_bound", "raises_a_bound_on_its_word"])
def test_an_open_level_shows_only_a_bound_that_was_checked(name, open_with):
    open_with("sweep", stub(name).load())
    result = chainproof.solve(FOUR_MOVES, without=TECHNIQUES.keys() - {"sweep"})
    assert (result.verdict, result.lower_bound, result.checked) == ("unknown", 0, False)


def test_an_open_level_keeps_a_true_bound():
    level = make_level("a→ab, b→ba, ab→a, ba→b", "a", "b")
    result = solve_level(level, Budget(2), without=TECHNIQUES.keys() - {"search"})
    assert result.verdict == "unknown"
    assert check_evidence(level, result.evidence, Meter()) == result.lower_bound >= 2


@pytest.fixture
def checks(monkeypatch):
    """The kinds of evidence that the checker is asked about."""
    kinds = []

    def check(level, evidence, meter):
        kinds.append(evidence["kind"])
        return check_evidence(level, evidence, meter)

    monkeypatch.setattr(referee, "check_evidence", check)
    return kinds


@pytest.mark.parametrize("name", ["blockll/20", "blockll/49"])
def test_only_the_deciding_finding_is_checked_and_only_once(name, checks, tmp_path):
    result = chainproof.solve(chainproof.load(name)[0], certificate=tmp_path)
    assert checks == [chainproof.verify(result.certificate).kind]


def test_evidence_that_cannot_be_checked_gives_way_to_other_evidence(monkeypatch):
    def check(level, evidence, meter):
        if evidence["kind"] == "depths":
            raise OutOfBudget(Cause("check-out-of-memory", limit=1))
        return check_evidence(level, evidence, meter)

    monkeypatch.setattr(referee, "check_evidence", check)
    result = solve_level(FOUR_MOVES, Budget())
    assert (result.verdict, result.engine, result.checked) == ("shortest", "sweep", True)
    alone = solve_level(FOUR_MOVES, Budget(), without=TECHNIQUES.keys() - {"search"})
    assert (alone.verdict, alone.cause.code) == ("solvable", "check-out-of-memory")
    assert alone.lower_bound < alone.steps


def test_the_word_of_sat_settles_nothing_until_a_proof_backs_it():
    def solve(*names):
        return solve_level(FOUR_MOVES, Budget(300), without=TECHNIQUES.keys() - set(names))

    assert (solve("sat").verdict, solve("sat").lower_bound) == ("solvable", 0)
    backed = solve("sat", "drat")
    assert (backed.verdict, backed.engine, backed.checked) == ("shortest", "drat", True)


@pytest.mark.parametrize("engine", Engine)
def test_a_named_engine_gives_its_word_and_says_so(engine, tmp_path):
    is_auto = engine is Engine.AUTO
    arguments = "solve", "blockll/4", "--engine", engine, "--without", "counting-bound"
    (line,) = json_lines(run(*arguments, "--json"))
    assert (line["verdict"], line["checked"]) == ("shortest", is_auto)
    assert ("not been checked" in run(*arguments).stdout) != is_auto
    result = chainproof.solve(
        FOUR_MOVES, engine=engine, without=["counting-bound"], certificate=tmp_path
    )
    assert (result.engine, result.checked) == ("search" if is_auto else engine, True)
    assert chainproof.verify(result.certificate).steps == 4


def test_without_leaves_out_each_technique_that_it_names():
    arguments = "solve", "blockll/4", "--json", "--stats", "--without", "search", "--without", "sat"
    (line,) = json_lines(run(*arguments))
    assert (line["verdict"], line["engine"]) == ("shortest", "sweep")
    assert not {"search", "sat"} & {stats["technique"] for stats in line["stats"]}
    refused = run("solve", "blockll/4", "--without", "serach")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no technique is called 'serach'" in refused.stderr


WITH_FEATURE = {
    Feature.LIMITS: make_level("a→b[1]", "a", "b"),
    Feature.TURNS: make_level("a⇔b", "a", "b"),
    Feature.LEFTMOST: make_level("a→b", "a", "b", match="first"),
    Feature.PATTERNS: make_level("a→b", "a", None, goal_pattern="b+"),
}


@pytest.mark.parametrize("feature", Feature)
def test_a_technique_never_sees_a_feature_that_it_does_not_take(feature, open_with):
    level = WITH_FEATURE[feature]
    assert level.features() == {feature}
    open_with("sweep", stub("fails_at_once").load())
    TECHNIQUES["sweep"] = replace(TECHNIQUES["sweep"], takes=frozenset(Feature) - {feature})
    stats = chainproof.solve(level).stats[0]
    assert (stats.technique, stats.outcome) == ("sweep", "not-run")
    assert feature.rstrip("s") in stats.cause


@dataclass(frozen=True, slots=True)
class RuleWithACost(Rule):
    cost: int = 1


def test_nothing_takes_a_level_that_uses_a_new_field_of_a_rule():
    def level(cost):
        return Level((RuleWithACost(Kind.REWRITE, "a", "b", cost=cost),), "a", "b")

    assert chainproof.solve(level(1)).verdict == "shortest"
    for engine in Engine:
        result = chainproof.solve(level(2), engine=engine)
        assert (result.verdict, result.cause.values["features"]) == ("unknown", ["cost"])
    for kind in KINDS:
        with pytest.raises(Rejected, match="says nothing of cost"):
            check_evidence(level(2), {"kind": kind}, Meter())


@pytest.mark.parametrize("start", ["a", "aa"])
def test_the_checker_reads_a_pattern_for_itself_before_a_chain_counts(start, monkeypatch):
    level = make_level("aa→a", start, None, goal_pattern="b+")
    monkeypatch.setattr(Level, "is_goal", lambda self, string: string == "a")
    chain = Chain((Move(0, 0),) * (len(start) - 1))
    judge = referee_for(level, Budget())
    assert not judge.admit(chain, "a stub")
    assert judge.result("auto").verdict == "unknown"
