import ast
import json
import pickle
import re
from string import Formatter

import pytest

import chainproof
from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import LevelError, require_extra
from chainproof.puzzles.sentences import SENTENCES
from tests.support import ROOT, json_lines, make_level, run

SOURCE = [
    ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("puzzles", "encodings", "solver")
    for path in (ROOT / folder).rglob("*.py")
    if path.parent.name != "sentences"
]


def values_of(code):
    return {name for _, name, _, _ in Formatter().parse(SENTENCES[code]) if name}


def test_every_cause_that_the_source_makes_has_a_sentence_and_all_its_values():
    calls = [
        node
        for tree in SOURCE
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "Cause"
        and isinstance(node.args[0], ast.Constant)
    ]
    assert len(calls) > 100
    for call in calls:
        needed, given = values_of(call.args[0].value), {word.arg for word in call.keywords}
        assert None in given or needed <= given, ast.unparse(call)


def test_every_code_is_used_and_listed_in_the_docs_with_its_values():
    constants = {n.value for tree in SOURCE for n in ast.walk(tree) if isinstance(n, ast.Constant)}
    assert SENTENCES.keys() - constants == set()
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    items = " ".join(re.findall(r"(?m)^(?:- |  )(.*)", page.split("## Cause codes")[1]))
    listed = dict(re.findall(r"`([a-z0-9-]+)`(?: \(([a-z_, ]+)\))?[,.]", items))
    assert listed.keys() == SENTENCES.keys()
    for code in SENTENCES:
        assert values_of(code) <= set(listed[code].split(", ")), code


@pytest.mark.parametrize(
    ("rules", "start", "goal", "options", "code"),
    [
        ("a→b", "a", "a", {}, "start-is-goal"),
        ("a→b", "a", "b", {}, "no-shorter-chain"),
        ("a→b", "aa", "bb", {"max_steps": 1}, "bounded"),
        ("a→b", "a", "c", {}, "missing-letter"),
        ("a→aaa, aaa→a", "a", "aa", {}, "parity"),
        ("a→b", "aa", "bb", {"timeout": 0, "engine": "sat"}, "out-of-time"),
    ],
)
def test_a_results_reason_is_made_from_its_cause(rules, start, goal, options, code):
    result = chainproof.solve(make_level(rules, start, goal), **options)
    line = json.loads(json.dumps(result.to_json()))
    assert result.cause.code == line["cause"]["code"] == code
    assert Cause.from_json(line["cause"]) == line["reason"] == result.reason


def test_an_error_keeps_its_cause_in_python_in_json_and_between_processes():
    text = "rules: a->b[2\nstart: a\ngoal: b"
    with pytest.raises(LevelError) as raised:
        chainproof.parse(text)
    cause = pickle.loads(pickle.dumps(raised.value)).cause
    assert (cause.code, cause.values) == ("open-limit", {"text": "a->b[2"})
    for command in "solve", "lint", "repair", "crosscheck", "prompt":
        assert json_lines(run(command, "-", "--json", stdin=text))[0]["cause"] == cause.to_json()


def test_a_missing_extra_says_how_to_install_it():
    with pytest.raises(LevelError, match=r'pip install "\.\[plot\]"'):
        require_extra("plot", "a_module_that_is_not_installed", "--plot")
