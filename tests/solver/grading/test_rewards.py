"""The shaped reward against plain search, and the rewards as trainers call them."""

import pickle
import random
import re
from dataclasses import replace

import pytest

import chainproof
from chainproof import Level, compute_score, reward, trl_reward
from chainproof.puzzles.notation import format_chain, parse_rules
from chainproof.solver.grading.rewards import write_ground_truth
from tests import oracle
from tests.support import make_level, run

LEVEL = make_level("pq→r, rr→s[1], s→q, ⇔", "pqpq", "q")
CHAIN, TRUTH = "pqpq→rpq→rr→s→q", write_ground_truth(LEVEL, True, 4)


def shaped(reply, level=LEVEL, **options):
    return reward(level, f"Answer: {reply}", shaped=True, **options)


def test_the_shaped_reward_ranks_replies_by_how_good_they_are():
    loop = "pqpq→qpqp→" * 500
    ranked = [
        CHAIN,
        f"pqpq→qpqp→{CHAIN}",
        loop + CHAIN,
        f"{CHAIN}→x",
        "pqpq→rpq→rr→s",
        "pqpq→rpq→q",
    ]
    rewards = [*map(shaped, ranked), 0]
    assert rewards == sorted(set(rewards), reverse=True)
    assert rewards[0] == 1 and rewards[2] >= 0.5 > rewards[3]
    assert [shaped(reply) for reply in (f"{loop}pqpq", "rpq→rr→s→q", "no solution")] == [0, 0, 0]


def test_an_unsolvable_level_pays_only_for_saying_so():
    stuck = make_level("pq→r", "pqpq", "q")
    assert shaped("no solution", stuck, solvable=False) == 1
    assert shaped("pqpq→rpq→rr", stuck, solvable=False) == shaped("pqpq→rpq→rr", stuck) == 0


def test_a_string_is_only_as_near_as_the_uses_that_are_left_make_it():
    level = make_level("a→b[2], b→a, bbc→d, xx→c", "aaxx", "d")
    assert shaped("aaxx→baxx→bbxx", level) > 0
    assert shaped("aaxx→baxx→aaxx→baxx→bac", level) == 0


def test_the_shaped_reward_agrees_with_plain_search():
    rng, seen = random.Random(1), set()

    def word(least, most):
        return "".join(rng.choices("ab", k=rng.randint(least, most)))

    def walk(level, moves):
        chain = [level.start]
        for _ in range(moves):
            chain += rng.sample(
                results := oracle.results(level, rng.choice(level.rules), chain[-1]), bool(results)
            )
        return chain

    for _ in range(300):
        rules = parse_rules(", ".join(f"{word(1, 2)}→{word(0, 2)}" for _ in range(3)))
        level = Level(rules, word(3, 5), "", rng.choice(["any", "first"]))
        level = replace(level, goal=walk(level, 6)[-1])
        chain, depth = walk(level, rng.randint(1, 6)), oracle.distance(level, 6)
        left = oracle.distance(replace(level, start=chain[-1]), depth)
        if left == 0:
            expected = 1 if len(chain) - 1 == depth else (1 + depth / (len(chain) - 1)) / 2
        else:
            expected = (depth - left) / (2 * depth + 2) if isinstance(left, int) else 0
        assert shaped(format_chain(chain), level) == expected, (level, chain)
        seen.add((expected > 0) + (expected >= 0.5) + (expected == 1))
    assert seen == {0, 1, 2, 3}


def test_verl_gets_the_reward_by_the_names_that_it_uses():
    def score(reply, truth=TRUTH, **options):
        names = {"data_source": "chainproof", "extra_info": {"index": 0, "num_turns": None}}
        return compute_score(solution_str=reply, ground_truth=truth, **names, **options)

    assert (score(f"Answer: {CHAIN}<eos>"), score("Answer: no solution")) == (1, 0)
    assert score("Answer: no solution", write_ground_truth(LEVEL, False, 4)) == 1
    assert score("Answer: pqpq→rpq", shaped=True) == shaped("pqpq→rpq") > 0
    assert score(f"Try this.\nAnswer: {CHAIN}", opened_by="<think>") == 0
    assert score(f"Try this.</think>Answer: {CHAIN}", opened_by="<think>") == 1
    with pytest.raises(ValueError, match="not the ground_truth"):
        score("Answer: 42", "42")


class Tokenizer:
    """A token is a character or one of SPECIAL, and the template ends as a test chooses."""

    SPECIAL = ("<stop>", "<think>", "</think>", "[THINK]", "[/THINK]", "<|im_end|>")
    eos_token_id, pad_token_id = 0, None

    def __init__(self, opening):
        self.opening = opening

    def encode(self, text):
        tokens = re.findall("|".join([*map(re.escape, self.SPECIAL), "(?s:.)"]), text)
        return [self.SPECIAL.index(token) if token[1:] else ord(token) for token in tokens]

    def decode(self, ids, skip_special_tokens):
        special = [""] * len(self.SPECIAL) if skip_special_tokens else self.SPECIAL
        return "".join(special[n] if n < len(special) else chr(n) for n in ids)

    def apply_chat_template(self, messages, add_generation_prompt, tokenize, enable_thinking=True):
        return messages[0]["content"] + (self.opening if enable_thinking else "")


@pytest.mark.parametrize(
    ("opening", "completion", "expected"),
    [
        ("", f"Answer: {CHAIN}<stop>", 1),
        ("", f"Answer: {CHAIN}<|im_end|>", 1),
        ("", f"[THINK]Hm.[/THINK]Answer: {CHAIN}<stop>", 1),
        ("", f"[THINK]Perhaps\nAnswer: {CHAIN}", 0),
        ("", f"Answer: pqpq→q<stop>\nAnswer: {CHAIN}", 0),
        ("<think>\n", f"Hm.</think>Answer: {CHAIN}<stop>", 1),
        ("<think>\n", f"Perhaps\nAnswer: {CHAIN}", 0),
        ("<think>\n\n</think>\n\n", f"Answer: {CHAIN}<stop>", 1),
    ],
)
def test_trl_is_paid_by_the_token_ids_and_the_rendered_prompt(opening, completion, expected):
    tokenizer = Tokenizer(opening)
    ids, function = tokenizer.encode(completion), pickle.loads(pickle.dumps(trl_reward(tokenizer)))
    for prompt in [{"role": "user", "content": "Solve."}], f"Solve.{opening}":
        stripped = tokenizer.decode(ids, skip_special_tokens=True)
        columns = {"completions": [stripped], "ground_truth": [TRUTH], "trainer_state": None}
        assert function(prompts=[prompt], completion_ids=[ids], **columns) == [expected]


def test_the_template_is_rendered_with_the_trainers_options():
    tokenizer = Tokenizer("<think>")
    function = trl_reward(tokenizer, chat_template_kwargs={"enable_thinking": False})
    ids, prompt = tokenizer.encode(f"Answer: {CHAIN}"), [{"role": "user", "content": "Solve."}]
    assert function(prompts=[prompt], completion_ids=[ids], ground_truth=[TRUTH]) == [1]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("answer_format", ["line", "tags", "boxed"])
def test_the_worked_examples_are_answered_in_a_format_that_is_rewarded(answer_format, language):
    options = "--answer-format", answer_format, "--language", language
    _, _, *examples, _ = run("prompt", "blockll/ex2", *options).stdout.split("\n\n")
    assert examples
    for example in examples:
        _, *level, answer = example.splitlines()
        assert ("<answer>" in answer, "\\boxed" in answer) == (
            answer_format == "tags",
            answer_format == "boxed",
        )
        assert reward(chainproof.parse("\n".join(level)), answer) == 1
