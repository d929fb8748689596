import random
import re
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

import chainproof
from chainproof.puzzles.errors import LevelError
from chainproof.puzzles.formats.objects import level_from_object
from chainproof.puzzles.level import Level
from chainproof.puzzles.notation import parse_rules
from chainproof.puzzles.patterns import FiniteSet, pattern_for, read_pattern
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.design.compose import find_harder_start
from chainproof.solver.jobs.design.fan import Fan
from tests import oracle
from tests.finite import made_finite
from tests.strategies import random_pattern
from tests.support import json_lines, make_level, needs_shared, run, shared_cases
from .brute_force import are_reorderings, walked_levels

JOB = "chainproof.solver.jobs.design.compose"
ENDS = [
    {"start_pattern": ".{0,4}", "goal_pattern": "a"},
    {"start_pattern": "abab", "goal_pattern": ".{0,4}"},
    {"start_pattern": "[ab]{2,3}", "goal_pattern": ".?"},
    {"start_pattern": "aab|ba", "goal_pattern": "[^a]{0,2}a?"},
]
SHUFFLE = "ab->ba, ba->aab, aaa->c"


def games(level, start, most_moves=99):
    """For each string in reach: its distance, its shortest chains, and the chance of those."""
    found, seen = {}, set()
    layer = {oracle.first_state(level, start): [{(start,)}, 1.0]}
    for moves in range(most_moves + 1):
        for (string, _), (chains, chance) in layer.items():
            if (entry := found.setdefault(string, [moves, set(), 0]))[0] == moves:
                entry[1:] = entry[1] | chains, entry[2] + chance
        seen |= layer.keys()
        earlier, layer = layer, defaultdict(lambda: [set(), 0])
        for state, (chains, chance) in earlier.items():
            choices = []
            for number in range(len(level.rules)):
                only = tuple(left if n == number else 0 for n, left in enumerate(state[1]))
                for after, left in set(oracle.next_states(level, (state[0], only))):
                    choices.append(
                        (after, (*state[1][:number], left[number], *state[1][number + 1 :]))
                    )
            for choice in (choice for choice in choices if choice not in seen):
                layer[choice][0] |= {(*chain, choice[0]) for chain in chains}
                layer[choice][1] += chance / len(choices)
    return found


def every_level(level, by="moves", require=""):
    """The hardness of each pair of ends that will do. The level's states must run out."""
    needed = [[n] for n in range(len(level.rules))] if "needed" in require else []
    needed += [[n for n, r in enumerate(level.rules) if r == named] for named in level.must_use]
    stricter = [
        replace(
            level, rules=[replace(r, limit=0) if n in off else r for n, r in enumerate(level.rules)]
        )
        for off in needed
    ]
    found = {}
    for start in oracle.starts(level, 4):
        bypassed = {goal for each in stricter for goal in games(each, start)}
        for goal, (moves, chains, chance) in games(level, start).items():
            is_wanted = oracle.is_goal(level, goal) and goal not in bypassed
            if is_wanted and ("unique" not in require or are_reorderings(level, sorted(chains))):
                found[start, goal] = moves if by == "moves" else -chance
    return found


def finite_levels(seed, count):
    for number, level in enumerate(walked_levels(seed, count, rules=(2, 4))):
        yield Level(made_finite(level).rules, match=level.match, **ENDS[number % len(ENDS)])


@pytest.mark.parametrize("by", ["moves", "chance"])
@pytest.mark.parametrize("require", ["", "unique", "needed", "unique,needed", "must_use"])
@pytest.mark.parametrize("work", [None, 40], ids=["walks", "pair by pair"])
def test_the_hardest_levels_are_those_of_brute_force(by, require, work, monkeypatch):
    if work:  # The walks get nowhere, or only to the first cap.
        monkeypatch.setattr(f"{JOB}._Composer._work", work)
        monkeypatch.setattr(f"{JOB}._WORK_PER_END", 0.01)
    sizes = Counter()
    for level in finite_levels(len(require), 8 if work else 32):
        if require == "must_use":
            rules = [r for r in level.rules if len(level.numbers_of(r)) == 1]
            level = replace(level, must_use=rules[:1])
        asked = {"by": by, "require": require.removeprefix("must_use")}
        expected = every_level(level, **asked)
        found = chainproof.compose(level, count=3, jobs=1, timeout=600, **asked)
        assert found.complete
        hardest = sorted(expected.values(), reverse=True)[:3]
        assert [expected[x.start, x.goal] for x in found.levels] == pytest.approx(hardest), level
        assert len({(x.start, x.goal) for x in found.levels}) == len(hardest)
        for x in found.levels:
            assert (x.rules, x.match, x.must_use) == (level.rules, level.match, level.must_use)
            assert oracle.is_solution(x, x.answer)
            assert x.par == len(x.answer) - 1 == oracle.distance(x, x.par)
        sizes[len(hardest)] += 1
    assert sizes[3] or work


@pytest.mark.parametrize("forward", [True, False])
def test_where_rules_grow_without_end_a_fan_is_exact_when_it_says_so(forward):
    draw, seen = random.Random(0), Counter()
    for level in walked_levels(7, 60):
        hub, far = (level.start, level.goal) if forward else (level.goal, level.start)
        cap = max(len(hub), len(far)) + draw.randint(0, 2)
        fan = Fan(level, hub, forward, cap, 10**6, Budget(600).start())
        moves, chains, chance = games(level, level.start, len(level.answer) - 1)[level.goal]
        assert (fan.distance(far) or 99) >= moves
        if is_exact := fan.holds_all_chains(len(far), moves):
            assert (fan.distance(far), fan.chance(far, moves)) == (moves, pytest.approx(chance))
            assert not fan.has_rivals(far, moves) or not are_reorderings(level, sorted(chains))
        seen[is_exact] += 1
    assert seen[True] and seen[False]


def test_a_chain_may_pass_through_strings_far_longer_than_both_ends():
    level = Level(
        parse_rules(f"a→{'x' * 40}, x→, {'x' * 40}→c, b→c"), None, "c", start_pattern="a|b|d"
    )
    found = chainproof.compose(level, jobs=1)
    assert found.complete and [(x.start, x.par) for x in found.levels] == [("a", 2)]


def test_an_invariant_refutes_the_starts_that_no_walk_can():
    level = Level(parse_rules("a→ab, ab→a, aa→a, b→bb"), None, "a", start_pattern="[ab]{1,7}")
    found = chainproof.compose(level, jobs=1)
    assert found.complete and [x.par for x in found.levels] == [6]


def test_without_time_nothing_is_claimed():
    level = Level(parse_rules(SHUFFLE), None, "c", start_pattern="[abc]{1,6}")
    found = chainproof.compose(level, timeout=0)
    assert (found.levels, found.complete) == ((), False)


def test_distinct_levels_are_no_mirror_images():
    level = Level(parse_rules("⇔, ab→c, ba→c"), None, "c", start_pattern="ab|ba")
    assert len(chainproof.compose(level, count=2).levels) == 2
    assert len(chainproof.compose(level, count=2, require="distinct").levels) == 1


@needs_shared
def test_the_shared_rule_sets_get_their_longest_level_and_the_proof():
    for case in shared_cases("compose"):
        found = chainproof.compose(level_from_object(case), jobs=1, timeout=600)
        assert found.complete and found.levels[0].par == case["expect"]["longest"]


def test_a_finite_pattern_lists_counts_and_respells_its_strings():
    draw = random.Random(0)
    for _ in range(100):
        text = random_pattern(draw, "abc", finite=True)
        strings = FiniteSet(read_pattern(text), "abc")
        expected = [word for word in oracle.words("abc", 4) if re.fullmatch(text, word)]
        assert list(strings) == sorted(expected)
        assert (strings.count, strings.longest) == (len(expected), max(map(len, expected)))
        odd = sorted(word.translate(str.maketrans("abc", "^-]")) for word in expected)
        assert list(FiniteSet(read_pattern(pattern_for(odd)), "-]^x")) == odd


def test_a_harder_start_has_as_few_more_letters_as_can_be():
    level = make_level("ab→ba, ba→b", "ba", "b", name="mine")
    (harder,) = find_harder_start(level, Budget(), count=1).levels
    assert (harder.name, harder.start, harder.par) == ("mine", "ab", 2)
    assert [x.start for x in find_harder_start(harder, Budget()).levels] == ["aab", "aba"]
    none = find_harder_start(make_level("a→b", "a", "b"), Budget())
    assert (none.levels, none.complete) == ((), True)
    with pytest.raises(LevelError, match="pattern"):
        find_harder_start(replace(level, goal=None, goal_pattern="b"), Budget())


def test_where_the_starts_are_too_many_those_near_the_levels_own_are_tried(monkeypatch):
    monkeypatch.setattr(f"{JOB}._MOST_ROUNDS", 0)
    level = make_level("a→b, c→a", "a" * 5 + "b" * 15, "b" * 20)
    monkeypatch.setattr(f"{JOB}._Composer._work", 2000)
    monkeypatch.setattr(f"{JOB}._FIRST_SECONDS", 600)
    found = find_harder_start(level, Budget(600, 1), count=1)
    assert not found.complete and [x.par for x in found.levels] == [7]


def composed(*options, rules="ab->ba, ba->b, <=>[1]", starts="[ab]{1,4}"):
    return run("compose", "--rules", rules, "--start-pattern", starts, "--goal", "b", *options)


def test_the_command_prints_a_level_set_that_passes_lint():
    finished = composed("--count", 3, "--name", "ladder", "--must-use", "ba->b")
    lines = json_lines(finished)
    assert [(x["name"], x["complete"], x["must_use"]) for x in lines] == [
        (f"ladder-{n}", True, ["ba→b"]) for n in (1, 2, 3)
    ]
    assert run("lint", "-", "--quiet", "--require", "keys", stdin=finished.stdout).returncode == 0


@pytest.mark.parametrize(
    ("options", "starts", "code", "words"),
    [
        (["--must-use", "<=>"], "[ab]{1,4}", 3, "none of the 30 pairs"),
        (["--timeout", 0], "[ab]{1,4}", 5, "time ran out"),
        ([], "a+b", 2, "endlessly many"),
        (["--must-use", "a->c"], "ab", 2, "a→c"),
        (["--must-use", "a"], "ab", 2, "--must-use"),
    ],
)
def test_without_a_level_the_command_says_why(options, starts, code, words):
    finished = composed(*options, starts=starts)
    assert (finished.returncode, finished.stdout) == (code, "") and words in finished.stderr
