import pytest
import z3
from pysat.formula import CNF
from pysat.solvers import Solver

import chainproof
from chainproof.api.loading import encode
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_chain, parse_rules
from chainproof.solver.jobs.outside_models import smt_values, true_variables
from tests import oracle
from tests.strategies import pattern_levels
from tests.support import json_lines, make_level, run

LEVEL = make_level("ab→c, cc→ε[1]", "abab", "")
PATTERNS = Level(parse_rules("ab→c"), start_pattern="(ab)+", goal_pattern="c{3,}")


def solved(level, steps, format):
    """What a solver prints."""
    formula = encode(level, steps=steps, format=format)
    if format == "smt2":
        context = z3.Context()
        answer = z3.Z3_eval_smtlib2_string(context.ref(), formula)
        return answer + z3.Z3_eval_smtlib2_string(
            context.ref(), "(get-model)" * (answer == "sat\n")
        )
    with Solver(bootstrap_with=CNF(from_string=formula)) as solver:
        if not solver.solve():
            return "s UNSATISFIABLE\n"
        return f"c 12 34\ns SATISFIABLE\nv {' '.join(map(str, solver.get_model()))} 0\n"


@pytest.mark.parametrize("format", ["dimacs", "smt2"])
def test_a_model_becomes_a_chain(tmp_path, format):
    (model := tmp_path / "model").write_text(solved(LEVEL, 4, format))
    chain = encode(LEVEL, steps=4, model=model)
    assert chain.endswith("cc→ε\n") and oracle.is_solution(LEVEL, parse_chain(chain))


@pytest.mark.parametrize("format", ["dimacs", "smt2"])
def test_with_patterns_a_model_is_a_chain_and_there_is_one_if_a_chain_exists(tmp_path, format):
    model, answers = tmp_path / "model", set()
    for number, level in enumerate(pattern_levels(3, 40, finite_starts=True)):
        steps = number % 4
        model.write_text(solved(level, steps, format))
        answers.add(has_chain := isinstance(oracle.distance(level, steps, 4), int))
        if has_chain:
            chain = parse_chain(encode(level, steps=steps, model=model))
            assert oracle.is_solution(level, chain) and len(chain) <= steps + 1, level
        else:
            with pytest.raises(chainproof.LevelError, match="no model to read"):
                encode(level, steps=steps, model=model)
    assert answers == {True, False}


@pytest.mark.parametrize("format", ["dimacs", "smt2"])
def test_a_model_of_another_formula_is_refused(tmp_path, format):
    (model := tmp_path / "model").write_text(solved(LEVEL, 4, format))
    with pytest.raises(chainproof.LevelError, match="spells no chain"):
        encode(PATTERNS, steps=4, model=model)


def test_the_smt_formula_asks_for_models_before_it_sets_the_logic():
    assert "(set-option :produce-models true)\n(set-logic" in encode(LEVEL, steps=1, format="smt2")


@pytest.mark.parametrize(
    "text",
    [
        "sat\n(\n (define-fun at1 () (_ BitVec 8)\n  #x04)\n (define-fun use1_0 () Bool\n true))",
        "(model (define-fun |use1_0| () Bool true) (define-fun at1 () (_ BitVec 3) #b100))",
        "((use1_0 true) (at1 (_ bv4 8)))",
        "sat\n(= use1_0 true)\n(= at1 0b0100)",
    ],
)
def test_smt_models_are_read_as_each_solver_spells_them(text):
    assert smt_values(text) == {"at1": 4, "use1_0": 1}


@pytest.mark.parametrize("text", ["SAT\n1 -2 3 0\n", "c 7 8\ns SATISFIABLE\nv 1 -2\nv 3 0"])
def test_sat_models_are_read_as_each_solver_spells_them(text):
    assert true_variables(text) == {1, 3}


def test_the_command_picks_a_level_and_tells_a_wrong_model_from_none(tmp_path):
    pack = tmp_path / "pack.txt"
    rest = "rules: ab->c, cc->[1]\nstart: abab\ngoal:"
    pack.write_text(f"name: one\n{rest} ε\n\nname: two\n{rest} ab\n", encoding="utf-8")
    model, options = solved(LEVEL, 3, "dimacs"), ("--steps", 3, "--model", "-", "--json")

    def outcome(*source, stdin=model):
        finished = run("encode", *source, *options, stdin=stdin)
        (line,) = json_lines(finished)
        return finished.returncode, line.get("steps") or line["cause"]["code"]

    assert outcome(pack, "--name", "one") == (0, 3)
    assert outcome(f"{pack}#two") == (3, "wrong-model")
    assert outcome(f"{pack}#one", stdin="s UNSATISFIABLE\n") == (2, "solver-has-no-model")
    assert outcome(f"{pack}#one", stdin="sat\n") == (2, "no-model")
    assert run("encode", f"{pack}#one", "--steps", 1, "--output", pack).returncode == 2
    assert "name: two" in pack.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Level(rules=["a->b"], start="a", goal="b"),
        lambda: Level(rules="a->b", start="a", goal="b"),
        lambda: Level(LEVEL.rules, ["a"], "b"),
        lambda: Level(LEVEL.rules, "a", None),
        lambda: Level(LEVEL.rules, "a", "b", match="last"),
        lambda: Level(LEVEL.rules, "a", "b", par="3"),
        lambda: Level(LEVEL.rules, "a", "b", answer="a→b"),
        lambda: chainproof.parse(b"rules: a->b"),
        lambda: encode("blockll/1", steps=1),
        lambda: encode(LEVEL, steps=-1),
        lambda: encode(LEVEL, steps=1.5),
        lambda: encode(LEVEL, steps=1, format="cnf"),
    ],
)
def test_wrong_types_are_refused_at_once(call):
    with pytest.raises((TypeError, ValueError)):
        call()
