import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import chainproof
from chainproof import Level, check, reward
from chainproof.puzzles.notation import format_chain, parse_rules
from tests import oracle
from tests.support import json_lines, make_level, run

LEVEL = make_level("pq→r, rr→s[1], s→q", "pqpq", "q")
ROW = chainproof.parse("#######\n#@ $ .#\n#######\n")
CHAIN = "pqpq→rpq→rr→s→q"


@pytest.mark.parametrize(
    ("level", "reply", "expected"),
    [
        (LEVEL, f"Answer: {CHAIN}", 1),
        (LEVEL, f"答え：{CHAIN}。\r\n", 1),
        (LEVEL, "**Answer:** `pqpq -> pqr -> rr -> s -> q`.\nHope that helps!", 1),
        (LEVEL, f"Answer: no solution\nAnswer: {CHAIN}", 1),
        (LEVEL, f"Answer: {CHAIN}\n<think>Answer: no solution</think>", 1),
        (LEVEL, f"{'Try [0, 1], as x < y. ' * 2000}</think>Answer: {CHAIN}", 1),
        (LEVEL, f"Answer: {CHAIN}\nAnswer: pqpq→rpq", 0),
        (LEVEL, f"Answer: {CHAIN}\nAnswer:", 0),
        (LEVEL, f"Answer: {CHAIN}\nor no solution", 0),
        (LEVEL, f"The Answer: {CHAIN}", 0),
        (LEVEL, CHAIN, 0),
        (LEVEL, "Answer: pqpq→rr→s→q", 0),
        (LEVEL, "Answer: pqpq→…→q", 0),
        (LEVEL, "Answer: [0, 0, 1, 2]", 0),
        (LEVEL, "Answer: no solution", 0),
        (LEVEL, "", 0),
        (LEVEL, f"<answer>{CHAIN}</answer>", 1),
        (LEVEL, f"<think>Hm.</think> <answer>\n{CHAIN}\n</answer>\n", 1),
        (LEVEL, f"Both pairs shrink. <answer> {CHAIN} </answer>", 1),
        (LEVEL, f"\\boxed{{{CHAIN}}}", 1),
        (LEVEL, f"So the final answer is $\\boxed{{\\text{{{CHAIN}}}}}$.", 1),
        (LEVEL, "Answer:\n\\[\n\\boxed{pqpq \\to rpq \\to rr \\rightarrow s \\to q}\n\\]", 1),
        (LEVEL, f"<answer>\\boxed{{{CHAIN}}}</answer>", 1),
        (LEVEL, f"<answer>{CHAIN}", 0),
        (LEVEL, f"\\boxed{{{CHAIN}", 0),
        (LEVEL, f"Answer: {CHAIN}\n<answer>pqpq→", 0),
        (LEVEL, f"<answer>{CHAIN}</answer>\nAnswer: pqpq→q", 0),
        (LEVEL, f"<answer>pqpq→q</answer> or <answer>{CHAIN}</answer>", 0),
        (LEVEL, f"\\boxed{{pqpq→q}}\nor\n\\boxed{{{CHAIN}}}", 0),
        (LEVEL, f"\\boxed{{{CHAIN}}} (or no solution)", 0),
        (LEVEL, f"<answer>{CHAIN}</answer>\nWait, no.", 0),
        (LEVEL, f"It is not \\boxed{{{CHAIN}}}.", 0),
        (ROW, "<answer>RRR</answer>", 1),
        (ROW, "Answer: rRR", 1),
        (ROW, "Answer: R, R, R", 1),
        (ROW, "Answer: RR", 0),
        (ROW, "Answer: RRRR", 0),
        (ROW, "Answer: URRR", 0),
        (make_level("ab→", "aabb", ""), "Answer: aabb→ab→ε", 1),
        (make_level("ab→", "aabb", ""), "Answer: aabb→ab→", 0),
        (make_level("a→b", "a", "a"), "Answer: a", 1),
        (make_level('"a*"→.', "a*", "."), 'Answer: "a*"→.', 1),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_only_a_right_last_line_is_rewarded(level, reply, expected):
    assert reward(level, reply) == expected
    assert check(level, reply, strict=True, jobs=1).correct is bool(expected)


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: no solution",
        "Answer: No\xa0solution.",
        "答え：解なし",
        "<answer>解なし</answer>",
        "\\boxed{\\text{no solution}}",
    ],
)
def test_no_solution_is_rewarded_only_on_the_callers_word(reply):
    assert (reward(LEVEL, reply), reward(LEVEL, reply, solvable=False)) == (0, 1)
    for unclear in None, "false", chainproof.Verdict.UNSOLVABLE:
        with pytest.raises(TypeError, match="True or False"):
            reward(LEVEL, reply, solvable=unclear)


def random_cases(count):
    """Levels, some with patterns, and walks on them that heed no limit and sometimes slip."""
    rng = random.Random(1)

    def word(least, most):
        return "".join(rng.choices("ab", k=rng.randint(least, most)))

    for _ in range(count):
        rules = [*(f"{word(0, 2)}→{word(1, 2)}" for _ in range(3)), rng.choice(["⇔", "a⇔b"])]
        rules = parse_rules(", ".join(rule + rng.choice(["", "[1]", "[2]"]) for rule in rules))
        chain, match = [word(1, 4)], rng.choice(["any", "first"])
        walked = Level(rules, "", "", match)
        for _ in range(rng.randint(1, 5)):
            results = oracle.results(walked, rng.choice(rules), chain[-1])
            chain.append(rng.choice(results) if results and rng.random() < 0.95 else word(1, 4))
        start = rng.choice([{"start": chain[0]}, {"start_pattern": "a[ab]*"}])
        goal = rng.choice([{"goal": chain[-1]}, {"goal_pattern": ".*b"}])
        yield Level(rules, match=match, **start, **goal), chain


def test_the_reward_agrees_with_the_oracle_in_any_thread():
    cases = list(random_cases(1500))
    expected = [oracle.is_solution(level, chain) for level, chain in cases]
    with ThreadPoolExecutor(8) as threads:
        given = threads.map(lambda c: reward(c[0], f"Answer: {format_chain(c[1])}"), cases)
    assert list(given) == expected
    assert 200 < sum(expected) < 1300


@pytest.mark.parametrize("strict", [False, True])
def test_check_agrees_with_the_oracle(strict):
    for level, chain in random_cases(150):
        graded = check(level, f"Answer: {format_chain(chain)}", strict=strict, timeout=0, jobs=1)
        assert graded.correct is oracle.is_solution(level, chain), (level, chain)


def test_check_takes_strict_and_a_key(tmp_path):
    key = tmp_path / "key.jsonl"
    key.write_text(json.dumps(chainproof.solve(chainproof.load("blockll/4")[0]).to_json()))

    def line(reply, *options):
        finished = run("check", "blockll/4", "-", "--json", "--timeout", 0, *options, stdin=reply)
        return finished.returncode, json_lines(finished)[0]["fault"]

    assert line("abab→abb→aaa→a", "--strict") == (3, "no_answer")
    assert line("Answer: no solution", "--strict", "--key", key) == (3, "false_claim")
