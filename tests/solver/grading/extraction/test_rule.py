"""The reader's rule, clause by clause. Model-written and model-labelled."""

import json
from dataclasses import replace

import pytest

from chainproof.solver.grading.answers import NO_SOLUTION, RuleNumbers, Strings
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.strict import strict_answer
from tests.support import make_level

LEVEL = make_level("pq→r, rr→s[1], s→q", "pqpq", "q")
SED = replace(make_level("xy→z, zz→w, w→", "xyxy", "", match="first"), name="s1")
CHAIN, RIGHT = "pqpq → rpq → rr → s → q", Strings(("pqpq", "rpq", "rr", "s", "q"))
LIST = RuleNumbers((0, 0, 1, 2))

ENDS = [
    *("<eos>", "<EOS>", "</s>", "<|im_end|>", "<|endoftext|>", "<|end_of_text|>", "<|eot_id|>"),
    *("<|eot|>", "<|end|>", "<|return|>", "<end_of_turn>", "<turn|>", "<｜end▁of▁sentence｜>"),
    *("<|END_RESPONSE|><|END_OF_TURN_TOKEN|>", "<seed:eos>", "[|endofturn|]", "<pad><pad>"),
    *("<|im_start|>user", "<|user|>", "<start_of_turn>user", "<|turn>user", "<｜User｜>", "[INST]"),
    *("<|start_header_id|>user<|end_header_id|>", "<|im_start|>assistant", "<|start|>user"),
]


@pytest.mark.parametrize("read", [extract_answer, strict_answer])
@pytest.mark.parametrize("end", ENDS)
def test_a_reply_ends_at_its_end_token_or_at_another_turn(read, end):
    for sequel in "", "\nAnswer: no solution", "\n<think>Once more", "\n<think>a</think>Answer: q":
        assert read(LEVEL, f"Answer: {CHAIN}{end}{sequel}") == RIGHT
    assert read(LEVEL, f"I do not know.{end}\nAnswer: {CHAIN}") is None
    assert read(LEVEL, f"<think>Then {end} comes.</think>Answer: {CHAIN}") == RIGHT


@pytest.mark.parametrize("read", [extract_answer, strict_answer])
@pytest.mark.parametrize(
    "frame",
    [
        "<|im_start|>assistant\n{}<|im_end|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\n{}<|eot_id|>",
        "<|START_RESPONSE|>{}<|END_RESPONSE|>",
        "<|content_thinking|>Hm<|end_message|><|message_model|><|content_text|>{}<|end_message|>",
        " to=self<|message|>Hm<|eom|><|start|>assistant to=user<|message|>{}<|eot|>",
        "I end with <eos>.</think>{}",
    ],
)
def test_the_tokens_that_head_its_own_turn_do_not_end_a_reply(read, frame):
    assert read(LEVEL, frame.format(f"Answer: {CHAIN}")) == RIGHT


WORKING = '1. Rule 0: "xyxy" becomes "zxy".\n2. Rule 0: "zxy" becomes "{}".\n3. Rule 1: "{}" '
WORKING += 'becomes "w".\n4. Rule 2: "w" becomes "".\n'
CLOSINGS = [
    "So the list of rule numbers is [{}].",
    "The sequence is {}.",
    "[{}]",
    "{}",
    "Putting it together, we applied [{}] and reached the empty string.",
    '```json\n{{"problem_id": "s1", "solution": [{}]}}\n```',
    "**Solution:** [{}]",
    "したがって、手順は [{}] です。",
]


@pytest.mark.parametrize("heading", ["", "### Solution\n", "Answer:\n"])
@pytest.mark.parametrize("closing", CLOSINGS)
def test_a_closing_list_counts_whatever_the_working_says(heading, closing):
    for middle, numbers in ("zzy", (0, 0, 1, 2)), ("zz", (0, 1, 2)):
        listed = closing.format(", ".join(map(str, numbers)))
        reply = f"{heading}{WORKING.format(middle, middle)}\n{listed}"
        assert extract_answer(SED, reply) == RuleNumbers(numbers)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("[0, 1, 2]\nOr rather:\nFinal answer: [0, 0, 1, 2]", LIST),
        ("Final answer: [0, 1, 2]\nAnswer: [0, 0, 1, 2]", LIST),
        ("Answer: [0, 0, 1, 2]\nA list like [0, 1, 2] stops short.", LIST),
        ("Answer: [0, 0, 1, 2]\nThe shortest has 9 moves.", LIST),
        ("[0, 0, 1, 2]\nxyxy → zxy → w → ε", Strings(("xyxy", "zxy", "w", ""))),
        ("[0, 0, 1, 2]\nSo there is no solution.", NO_SOLUTION),
        ("There is no solution.\n[0, 0, 1, 2]", LIST),
        ("[0, 0, 1, 2]\nOnce more: [0, 0,", None),
        ("[0, 0, 1, 2]\nOnce more: xyxy → xyz", Strings(("xyxy", "xyz"))),
        ("[0, 1, 2] or [0, 0, 1, 2]", None),
        ("It is either [0, 1, 2]\nor\n[0, 0, 1, 2]", None),
        ("Answer: [0, 0, 1, 2]\nAlternatively, [0, 1, 2].", None),
        ("xyxy → w → ε\nAlternatively, xyxy → zxy → zz → w → ε", None),
        ("xyxy → zxy → zz → w → ε\nAlternatively, xyxy → w → ε", None),
        ("Answer: [0, 0, 1, 2]\nNo, that is wrong.", None),
        ("Answer: [0, 0, 1, 2]\nLet me check.\nIt has four moves.\nSorry, I take that back.", None),
        ("[0, 0, 1, 2] does not work.", None),
    ],
)
def test_the_last_labelled_answer_counts_or_else_the_last_of_any_kind(reply, expected):
    assert extract_answer(SED, reply) == expected


def record(name, numbers):
    return json.dumps({"problem_id": name, "solution": numbers})


@pytest.mark.parametrize("between", ["\n", "\n```\n\nNext:\n```json\n", ", "])
@pytest.mark.parametrize(
    "records",
    [
        [record("s1", [0, 0, 1, 2]), record("s2", [1])],
        [record("example", [1, 1]), record("s1", [0, 0, 1, 2]), record("s3", [2, 2])],
        [record("s1", [1, 1]), record("s2", [1]), record("s1", [0, 0, 1, 2])],
        [record("001", [0, 0, 1, 2]), record("002", [1]), record("003", [1, 0])],
        [record("s1", [0, 0, 1, 2]), json.dumps({"solution": [1, 1], "problem_id": "s2"})],
        [record("s1", [0, 0, 1, 2]), *(record(f"n{n}", [n, 1]) for n in range(2000))],
    ],
)
def test_a_record_for_another_problem_is_no_answer_to_this_one(records, between):
    assert extract_answer(SED, between.join(records)) == LIST


@pytest.mark.parametrize(
    "chain",
    [
        *("COAL GOAL GOAT", "STARS START SMART", "and end any", "rule role pole", "done dole dale"),
        *("yet yes yas", "go no or", "stack stuck stock", "wait bait bail", "swam swap snap"),
        *("ansmer answer answed", "empta empty emptq", "fail fall full", "sweep steep steps"),
    ],
)
@pytest.mark.parametrize("layout", ["Answer: {}", "{}", "So we have {}, as wanted."])
def test_no_word_is_special_in_a_chain(chain, layout):
    strings = chain.split()
    level = make_level(f"{strings[0]}→{strings[1]}x, x→", strings[0], strings[2])
    level = replace(level, rules=level.rules + make_level(f"{strings[2]}→", "", "").rules)
    assert extract_answer(level, layout.format(" → ".join(strings))) == Strings(tuple(strings))


@pytest.mark.parametrize(
    "reply",
    [
        "It would be wrong to say that there is no solution.",
        "Nobody should conclude that there is no solution.",
        "I doubt that the puzzle is unsolvable.",
        "It is false that\nthere is no solution.",
        "A lazy reply would be:\nNo solution.",
        "It is impossible that there is no solution.",
        "If every rule keeps a q, the answer is no solution.",
        "Unless I erred, no solution exists.",
        "Some say there is no solution.",
        "There is no solution? Hardly.",
        "There is no solution. Or maybe not.",
        "There is no solution. That is what I first believed.",
        "There is no solution (just kidding).",
        "There is no solution: that statement is false.",
        "There is no solution from rpq.",
        "There is no solution that I can find.",
        "Answer: no solution\nJust kidding!",
        "Answer: no solution. Or maybe not.",
        "Answer: no solution, I guess not",
        "Answer: no solution\nWait, the rules allow more. Let me try",
        "No solution is needed.",
        "I cannot solve this.",
        "I cannot reach the goal.",
        "Error: the server is unreachable.",
        "Error: no solution field in the response",
        "Error: impossible",
        "Unreachable",
        "No answer",
        "None",
        "null",
        '{"error": "The host is unreachable."}',
        '{"solution": null, "reason": "It would be wrong to call it unsolvable."}',
        "解がないとは言えません。",
        "解なしというのは誤りです。",
        "私には解けません。",
    ],
)
def test_what_is_not_a_plain_closing_statement_is_no_claim(reply):
    assert extract_answer(LEVEL, reply) is None


@pytest.mark.parametrize(
    "reply",
    [
        "Every rule keeps an r. Therefore, there is no solution.",
        "Since no rule removes an r, the goal cannot be reached.",
        "The puzzle is unsolvable because no rule removes an r.",
        "I conclude that no valid chain exists.",
        "There is no way to turn pqpq into q with the given rules.",
        "The goal q is unreachable from pqpq.",
        "It's impossible.",
        "Thus the answer is: **no solution**",
        "There is no solution. I hope this helps!",
        "Answer: no solution\n\nExplanation: every rule keeps an r. That is all.",
        "## Conclusion\nThe puzzle has no solution.",
        "Answer: no\xa0solution",
        "どの規則も r を残すので、解はありません。",
    ],
)
def test_a_plain_closing_statement_is_a_claim(reply):
    assert extract_answer(LEVEL, reply) == NO_SOLUTION


@pytest.mark.parametrize("filler", ["Try pqpq → pqr, which leads nowhere.\n", "Hmm, well. "])
def test_a_long_reply_is_read_as_a_short_one_is(filler):
    filler *= 5000
    assert extract_answer(LEVEL, f"{filler}\n{CHAIN}") == RIGHT
    assert extract_answer(LEVEL, f"{filler}\nAnswer: {CHAIN}\n{filler}") == RIGHT
    assert extract_answer(SED, f"Solution:\n{filler}\nSo the list is [0, 0, 1, 2].") == LIST


@pytest.mark.parametrize("frame", ["{}", "Here it is.\nAnswer:\n{}\nThat is all."])
@pytest.mark.parametrize("between", [" → ", "\n", ", "])
def test_a_long_answer_is_read_whole(frame, between):
    strings = ("b" * done + "a" * (300 - done) for done in range(301))
    level, chain = make_level("a→b", "a" * 300, "b" * 300), Strings(tuple(strings))
    assert extract_answer(level, frame.format(between.join(chain.strings))) == chain
    numbers = RuleNumbers((0,) * 20_000)
    assert extract_answer(level, frame.format(list(numbers.rules))) == numbers
