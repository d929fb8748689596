import json
import os
import random
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import permutations

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Kind, Level, Match, Rule
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.generation.explore import is_unique
from chainproof.solver.jobs.generation.generate import fill_slots, make_slots
from chainproof.solver.jobs.generation.likeness import fingerprint
from chainproof.solver.jobs.generation.request import Family, Request, Span
from tests import oracle
from tests.certifying import verify_json
from tests.strategies import levels, planted_levels
from tests.support import json_lines, make_level, press_ctrl_c, run, start

SMALL = ("generate", "--steps", "3..6", "--count", "12", "--seed", "5", "--unsolvable", "0.25")


def generate(least, most, count, **options):
    """Each level with its key line."""
    slots = make_slots(Request(Span(least, most), count, 1, **options), (), wants_key=True)
    made = fill_slots(slots, set(), Budget(jobs=1), None)
    return [(level_from_object(each.task), each.key) for each in made]


def solutions(level, steps):
    """How many sequences of `steps` moves end on the goal."""
    layer = Counter([oracle.first_state(level)])
    for _ in range(steps):
        before, layer = layer, Counter()
        for state, ways in before.items():
            for after in oracle.next_states(level, state):
                layer[after] += ways
    return sum(ways for (string, _), ways in layer.items() if string == level.goal)


def disguised(level, letters, way):
    """The level with abc renamed to `letters`, and mirrored if `way` is -1."""

    def spell(string):
        return string.translate(str.maketrans("abc", letters))[::way]

    rules = [Rule(r.kind, spell(r.left), spell(r.right), r.limit) for r in level.rules]
    return Level(rules, spell(level.start), spell(level.goal))


def plain_form(level):
    def listed(twin):
        sides = [
            sorted((r.left, r.right)) if r.kind == "swap" else [r.left, r.right] for r in twin.rules
        ]
        rules = [(r.kind, pair, str(r.limit)) for r, pair in zip(twin.rules, sides, strict=True)]
        return repr((sorted(rules), twin.start, twin.goal))

    return min(
        listed(disguised(level, "".join(p), w)) for p in permutations("abc") for w in (1, -1)
    )


@pytest.mark.parametrize("family", Family)
def test_depths_are_spread_evenly_and_are_the_oracles(family):
    made = generate(2, 6, 20, family=family)
    assert Counter(key["steps"] for _, key in made) == dict.fromkeys(range(2, 7), 4)
    for level, key in made:
        assert oracle.distance(level, 6) == key["steps"] == len(key["chain"]) - 1
        assert oracle.is_solution(level, key["chain"])
        assert verify_json(json.loads(json.dumps(key["certificate"])), level).steps == key["steps"]


def test_fewer_levels_than_depths_reach_from_end_to_end():
    assert Span(5, 30).spread(6) == [5, 10, 15, 20, 25, 30]


def test_the_shares_asked_for_are_the_shares_delivered():
    made = generate(4, 4, 20, limits=0.3, reversal=0.5, swaps=0.1, unsolvable=0.4, letters="wxyz")
    kinds = Counter(rule.kind for level, _ in made for rule in level.rules)
    assert (kinds[Kind.REVERSE], kinds[Kind.SWAP]) == (10, 2)
    assert sum(any(rule.limit for rule in level.rules) for level, _ in made) == 6
    assert Counter(key["verdict"] for _, key in made) == {"shortest": 12, "unsolvable": 8}
    assert {letter for level, _ in made for letter in level.letters()} == set("wxyz")


@pytest.mark.parametrize("family", [Family.BLOCKLL, Family.CHAINING])
def test_unsolvable_levels_are_proved_so_and_have_moves_to_offer(family):
    made = generate(5, 5, 10, family=family, unsolvable=0.5)
    verdicts = [key["verdict"] for _, key in made]
    assert sorted(verdicts) not in (verdicts, verdicts[::-1])
    for level, key in made:
        assert verify_json(key["certificate"], level).verdict == key["verdict"]
        assert (oracle.distance(level, 6) == 5) == (key["verdict"] == "shortest")
        assert oracle.distance(level, 2) == oracle.OPEN


def test_a_unique_level_has_one_shortest_solution():
    assert [solutions(level, 5) for level, _ in generate(5, 5, 10, unique=True)] == [1] * 10


@pytest.mark.parametrize("family", [Family.BLOCKLL, Family.CHAINING])
def test_the_chain_uses_every_rule_but_the_distractors(family):
    for level, key in generate(5, 5, 8, family=family, distractors=3):
        assert len(level.rules) - len({move["rule"] for move in key["moves"]}) == 3
        assert oracle.distance(level, 5) == 5


def test_rule_counts_are_spread_evenly_and_rule_order_gives_nothing_away():
    made = generate(3, 3, 90, family=Family.CHAINING, rules=Span(4, 6))
    assert Counter(len(level.rules) for level, _ in made) == {4: 30, 5: 30, 6: 30}
    first_rules = Counter(key["moves"][0]["rule"] for _, key in made)
    assert len(first_rules) == 6
    assert max(first_rules.values()) < 30


def test_greedy_and_random_players_solve_under_a_tenth_of_ten_move_levels():
    from rapidfuzz.distance import Levenshtein

    def wins(level, choose):
        state, seen = oracle.first_state(level), {level.start}
        for _ in range(50):
            if options := [s for s in oracle.next_states(level, state) if s[0] not in seen]:
                state = choose(options, level.goal)
                seen.add(state[0])
        return level.goal in seen

    def greedy(options, goal):
        return min(options, key=lambda state: Levenshtein.distance(state[0], goal))

    dice = random.Random(1)
    made = [level for level, _ in generate(10, 10, 40)]
    assert sum(wins(level, greedy) for level in made) < 4
    assert sum(wins(level, lambda options, _: dice.choice(options)) for level in made) < 4


@given(planted_levels())
def test_a_solution_is_unique_just_if_the_oracle_counts_one(level):
    level = replace(level, match=Match.ANY)
    steps = oracle.distance(level, 4)
    if isinstance(steps, int):
        assert is_unique(level, steps, 10**6) == (solutions(level, steps) == 1)


@given(levels(), st.permutations("xyz"), st.sampled_from([1, -1]), st.randoms())
def test_a_fingerprint_sees_through_renaming_rule_order_and_mirroring(level, letters, way, dice):
    twin = disguised(level, "".join(letters), way)
    twin = replace(twin, rules=dice.sample(twin.rules, len(twin.rules)))
    assert fingerprint(twin) == fingerprint(level)
    assert fingerprint(replace(level, goal=level.goal + "a")) != fingerprint(level)


def test_a_swap_is_the_same_rule_either_way_round():
    one, other = (make_level(f"ab→c, {swap}", "ab", "a") for swap in ("a⇔c", "c⇔a"))
    assert fingerprint(one) == fingerprint(other)


def test_no_level_repeats_or_is_excluded_even_where_there_are_few(tmp_path):
    few = ("generate", "--steps", 1, "--count", 150, "--letters", "ab", "--rules", 1, "--jobs", 1)
    first = run(*few, "--limits", 0)
    (tmp_path / "first.jsonl").write_text(first.stdout, encoding="utf-8")
    second = run(*few, "--limits", 0, "--exclude", tmp_path / "first.jsonl")
    tasks = json_lines(first) + json_lines(second)
    assert len({plain_form(level_from_object(task)) for task in tasks}) == 300


def test_a_seed_gives_the_same_bytes_with_any_jobs_hash_seed_and_destination(tmp_path):
    def outcome(name, *options):
        environment = os.environ | {"PYTHONHASHSEED": name}
        finished = run(*SMALL, "--key", tmp_path / name, *options, env=environment)
        return finished.stdout.encode(), (tmp_path / name).read_bytes()

    tasks, key = outcome("1", "--jobs", 1)
    assert outcome("2", "--jobs", 2) == (tasks, key)
    assert outcome("3", "--jobs", 1, "--output", tmp_path / "tasks") == (b"", key)
    assert (tmp_path / "tasks").read_bytes() == tasks
    assert {frozenset(json.loads(line)) for line in tasks.splitlines()} == {
        frozenset(("name", "rules", "start", "goal", "match", "version"))
    }


def test_a_released_seed_keeps_its_levels():
    """If this fails on purpose, raise `generate.VERSION`."""
    (task,) = json_lines(run("generate", "--steps", 10, "--seed", 1))
    assert (task["rules"], task["start"], task["goal"]) == (
        ["bab→abc[1]", "ba→a", "acb→bcc", "bc→ab", "b→ac"],
        "bbacba",
        "aaaaaa",
    )


def test_neighbouring_seeds_share_no_level():
    sets = [json_lines(run(*SMALL, "--seed", seed, "--jobs", 1)) for seed in (1, 2)]
    assert len({tuple(sorted(task["rules"])) for tasks in sets for task in tasks}) == 24


@pytest.mark.parametrize(("task_share", "key_share"), [(0.3, 0.8), (0.8, 0.3), (1, 0)])
def test_task_and_key_files_cut_anywhere_resume_to_the_same_bytes(tmp_path, task_share, key_share):
    files = {tmp_path / "tasks": task_share, tmp_path / "key": key_share}
    command = (*SMALL, "--jobs", 1, "--output", tmp_path / "tasks", "--key", tmp_path / "key")
    run(*command)
    whole = {path: path.read_bytes() for path in files}
    for path, share in files.items():
        path.write_bytes(whole[path][: int(share * len(whole[path]))])
    assert run(*command).returncode == 0
    assert {path: path.read_bytes() for path in files} == whole
    assert run(*command, "--seed", 6).returncode == 2
    assert {path: path.read_bytes() for path in files} == whole


@pytest.mark.parametrize("end", [press_ctrl_c, subprocess.Popen.kill])
def test_an_interrupted_run_leaves_no_process(end):
    command = "generate", "--steps", 10, "--count", 5000, "--jobs", 2
    with start(*command, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["rules"]
        assert psutil.Process(process.pid).children()
        end(process)
        # The pipes close only when every process that inherited them is gone.
        _, errors = process.communicate(timeout=120)
    assert (process.returncode == 130) == (end is press_ctrl_c)
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--steps 9..3", "rising range"),
        ("--steps 0", "--steps must be from 1"),
        ("--steps 3 --count 0", "--count must be"),
        ("--steps 3 --unsolvable nan", "share"),
        ("--steps 3 --letters aa", "different letters"),
        ("--steps 3 --letters a→", "different letters"),
        ("--steps 3 --rules 9 --distractors 1", "cannot use 8 rules"),
        ("--steps 3 --rules 1 --reversal 1", "no rewrite"),
        ("--steps 9 --family chaining --rules 4", "9 moves need 9"),
        ("--steps 3 --family corridor --swaps 1", "has no --swaps"),
        ("--steps 9 --rules 1 --limits 1", "impossible"),
        ("--steps 3 --key same --output same", "two purposes"),
        ("--steps 3 --exclude missing.jsonl", "missing.jsonl"),
    ],
)
def test_an_impossible_request_ends_with_its_cause(tmp_path, options, cause):
    finished = run("generate", *options.split(), cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert "Traceback" not in finished.stderr
