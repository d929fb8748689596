import json
from dataclasses import replace

import pytest
from hypothesis import given, settings

from chainproof.api.authoring import diff
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.diff import compare
from chainproof.solver.jobs.design.edits import edited, edits_between
from tests.strategies import levels
from tests.support import json_lines, make_level, needs_shared, run, shared_cases

OLD = make_level("a→b, b→c[1], c→d", "a", "d")


def differ(new, old=OLD, timeout=120):
    return compare(old, new, Budget(timeout, jobs=1))


def blamed(difference):
    return [str(edit) for edit in difference.blame.edits]


def write_set(path, *levels):
    path.write_text("".join(json.dumps(level) + "\n" for level in levels), encoding="utf-8")
    return path


def entry(goal, **fields):
    return {"rules": ["a->b"], "start": "a", "goal": goal, **fields}


@pytest.mark.parametrize(
    ("rules", "change"),
    [
        ("a→b, b→c[0], c→d", "broken"),
        ("a→c, c→d", "shorter"),
        ("a→b, b→e, e→c, c→d", "longer"),
        ("a→b, b→c[2], c→d", "same"),
        ("c→d, a→b, b→c[1]", "same"),
    ],
)
def test_the_change_follows_the_shortest_length(rules, change):
    assert differ(make_level(rules, "a", "d")).change == change


def test_an_unsolvable_level_is_fixed_or_stays_the_same():
    broken = replace(OLD, goal="z")
    assert differ(OLD, broken).change == "fixed"
    assert differ(replace(OLD, goal="y"), broken).change == "same"


@settings(max_examples=120)
@given(levels(), levels())
def test_the_edits_between_two_levels_turn_one_into_the_other(old, new):
    made = edited(old, edits_between(old, new))
    assert sorted(map(repr, made.rules)) == sorted(map(repr, new.rules))
    assert (made.start, made.goal, made.match) == (new.start, new.goal, new.match)


def test_one_of_several_edits_is_blamed_and_the_old_solution_fails_there():
    difference = differ(make_level("a→b[3], b→c[0], c→d, x→y", "a", "d"))
    assert len(difference.edits) == 3
    assert blamed(difference) == ["lower the limit of b→c[1] to 0"]
    assert (difference.old_solution.fault, difference.old_solution.step) == ("over_limit", 2)


def test_edits_that_make_each_other_good_are_not_blamed():
    assert blamed(differ(make_level("x→b, b→c[1]", "x", "d"))) == ["remove rule c→d"]


def test_edits_that_each_break_the_level_are_all_blamed():
    difference = differ(make_level("b→c[2]", "a", "d"))
    assert blamed(difference) == ["remove rule a→b", "remove rule c→d"]
    assert not difference.blame.together


def test_edits_that_break_the_level_only_together_are_blamed_together():
    difference = differ(make_level("x→y", "a", "c"), make_level("a→c, a→c[1], z→z", "a", "c"))
    assert len(blamed(difference)) == 2
    assert difference.blame.together


def test_the_edit_that_opens_a_shortcut_is_blamed():
    difference = differ(make_level("a→b[1], b→c[1], c→d, b→d", "a", "d"))
    assert (difference.change, blamed(difference)) == ("shorter", ["add rule b→d"])


def test_sets_are_matched_by_name_and_a_broken_level_exits_3(tmp_path):
    old = write_set(tmp_path / "old.jsonl", *(entry("b", name=name) for name in "xyz"))
    new = [entry("c", name="y"), entry("b", name="x"), entry("b", name="w")]
    finished = run("diff", old, write_set(tmp_path / "new.jsonl", *new), "--json")
    lines = json_lines(finished)
    changes = [(line["name"], line["change"]) for line in lines]
    assert changes == [("y", "broken"), ("x", "same"), ("w", "added"), ("z", "removed")]
    assert (lines[0]["old"]["steps"], lines[0]["new"]["verdict"]) == (1, "unsolvable")
    assert finished.returncode == 3


def test_nameless_levels_are_matched_by_place(tmp_path):
    old = write_set(tmp_path / "old.jsonl", entry("b"), entry("b"))
    finished = run("diff", old, write_set(tmp_path / "new.jsonl", entry("b"), entry("c")))
    assert "new:2: broken (1 move → unsolvable)" in finished.stdout
    assert "change the goal from b to c" in finished.stdout
    assert finished.returncode == 3


def test_folders_are_matched_by_file(tmp_path):
    for folder, goal in (("old", "b"), ("new", "c")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "one.txt").write_text(f"rules: a->b\nstart: a\ngoal: {goal}\n")
    [line] = json_lines(run("diff", tmp_path / "old", tmp_path / "new", "--json"))
    assert (line["name"], line["change"]) == ("one", "broken")


def test_what_is_not_proved_in_time_is_no_pass():
    finished = run("diff", "blockll/19", "blockll/20", "--timeout", 0, "--json")
    assert (finished.returncode, json_lines(finished)[0]["change"]) == (5, "undecided")


def test_untitled_boards_are_matched_by_their_places(tmp_path):
    fine, broken = "######\n#@$ .#\n######\n", "######\n#$@ .#\n######\n"
    (tmp_path / "old.xsb").write_text(f"{fine}\n{fine}")
    (tmp_path / "new.xsb").write_text(f"{fine}\n{broken}")
    finished = run("diff", tmp_path / "old.xsb", tmp_path / "new.xsb", "--json")
    changes = [(line["name"], line["change"]) for line in json_lines(finished)]
    assert (finished.returncode, changes) == (3, [("new:1", "same"), ("new:2", "broken")])


def test_a_repeated_name_or_a_bad_level_is_an_error_and_the_others_go_on(tmp_path):
    old = write_set(tmp_path / "old.jsonl", *(entry("b", name=name) for name in "xxyz"))
    new = [entry("b", name="x"), entry("b", name="y", rules=["a"]), entry("b", name="z")]
    finished = run("diff", old, write_set(tmp_path / "new.jsonl", *new), "--json")
    outcomes = {line["name"]: line.get("change", "error") for line in json_lines(finished)}
    assert outcomes == {"x": "error", "y": "error", "z": "same"}
    assert finished.returncode == 2


@needs_shared
def test_the_change_is_right_on_a_sample_of_shared_edits():
    cases = {case["name"]: case for case in shared_cases("edits")}
    known = [c for c in cases.values() if "base" in c and c["expect"]["verdict"] != "open"]
    for case in known[::25]:
        base = cases[case["base"]]
        was, now = base["expect"]["steps"], case["expect"].get("steps")
        lengths = {-1: "shorter", 0: "same", 1: "longer"}
        expected = "broken" if now is None else lengths[(now > was) - (now < was)]
        assert differ(level_from_object(case), level_from_object(base)).change == expected


def test_an_edit_of_a_pattern_is_blamed_as_one():
    old = make_level("a→b, b→c", None, "cc", start_pattern="a+")
    shorter = differ(replace(old, start_pattern="[ab]+", rules=old.rules * 2), old)
    assert shorter.change == "shorter"
    assert blamed(shorter) == ["change the start from the pattern a+ to the pattern [ab]+"]
    broken = differ(replace(old, start="a+", start_pattern=None), old)
    assert broken.change == "broken"
    assert blamed(broken) == ["change the start from the pattern a+ to a+"]
    assert broken.old_solution.fault == "wrong_start"
    assert diff(old, old).to_json()["change"] == "same"
