"""Which replies deserve credit, kind by kind. Model-written and model-labelled."""

import json
from itertools import product

import pytest

import chainproof
from chainproof.solver.grading.answers import NO_SOLUTION, RuleNumbers, Strings
from chainproof.solver.grading.extraction.extract import extract_answer
from chainproof.solver.grading.strict import strict_answer
from tests.support import make_level, needs_shared, shared_cases

LEVEL = make_level("pq→r, rr→s[1], s→q", "pqpq", "q")
STUCK = make_level("pq→r", "pqpq", "q")
SED = make_level("xy→z, zz→w, w→", "xyxy", "", match="first")
ROW = chainproof.parse("#######\n#@ $ .#\n#######\n")
COLUMN = chainproof.parse("###\n#.#\n# #\n#$#\n# #\n#@#\n###\n")
CHAIN = "pqpq → rpq → rr → s → q"
RIGHT = Strings(("pqpq", "rpq", "rr", "s", "q"))
SED_ANSWERS = Strings(("xyxy", "zxy", "zz", "w", "")), RuleNumbers((0, 0, 1, 2))


def spelled(text):
    return text.replace("CHAIN", CHAIN)


REASONING = [
    ("<think>", "</think>"),
    ("<THINKING>", "</THINKING>"),
    ("[THINK]", "[/THINK]"),
    ("[think]", "[/think]"),
    ("Well. [THINKING]", "[/THINKING]"),
    ("<|think|>", "<|/think|>"),
    ("<analysis>", "</analysis>"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("<reasoning>\n", "\n</reasoning>\n"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
]


@pytest.mark.parametrize("read", [extract_answer, strict_answer])
@pytest.mark.parametrize(("opening", "closing"), REASONING)
def test_both_readers_see_only_what_follows_the_reasoning(read, opening, closing):
    thought = f"Try this.\nAnswer: {CHAIN}\n"
    assert read(LEVEL, f"{opening}{thought}{closing}Answer: pqpq → s") == Strings(("pqpq", "s"))
    assert read(LEVEL, f"{opening}Answer: no solution\n{closing}Answer: {CHAIN}") == RIGHT
    assert read(LEVEL, f"{thought}{closing}Answer: no solution") == NO_SOLUTION
    assert read(LEVEL, f"{thought}{closing}") is None
    assert read(LEVEL, f"{opening}{thought}{closing}") is None
    assert read(LEVEL, f"{opening}{thought}") is None


@pytest.mark.parametrize("read", [extract_answer, strict_answer])
@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("level", [LEVEL, STUCK, SED, ROW, make_level("⇔[1], x⇔y", "xyy", "zz")])
@pytest.mark.parametrize("answer_format", ["line", "tags", "boxed"])
def test_an_echo_of_the_prompt_is_no_answer(read, language, level, answer_format):
    prompt = chainproof.prompt(level, language=language, answer_format=answer_format)
    found = read(level, prompt)
    assert found is None or found.strings[0] != level.start
    lines = prompt.splitlines()
    for count, line in enumerate(lines, 1):
        assert NO_SOLUTION not in (read(level, line), read(level, "\n".join(lines[:count]))), line
    assert read(level, f"{prompt}\n\nAnswer: no solution") == NO_SOLUTION


HEDGES = [
    "Answer: CHAIN (or no solution)",
    "Answer: CHAIN or no solution",
    "Answer: CHAIN, or else there is no solution.",
    "Answer: no solution (or CHAIN)",
    "Answer: no solution, or CHAIN",
    "Answer: either CHAIN or no solution",
    "Answer: CHAIN / no solution",
    "Answer: CHAIN; otherwise no solution",
    "Answer: CHAIN\nOr no solution.",
    "Answer: CHAIN\nIf that is wrong, there is no solution.",
    "Answer: CHAIN\nAlternatively, there is no solution.",
    "Answer: CHAIN (or maybe it is unsolvable)",
    "Answer: CHAIN, or perhaps no solution",
    "Answer: CHAIN (possibly no solution)",
    "Answer: CHAIN (no solution)",
    "Answer: CHAIN, no solution",
    "Answer: CHAIN | no solution",
    "Answer: CHAIN, but it might be unsolvable",
    "Answer: CHAIN (if that fails: no solution)",
    "Answer: CHAIN; alternatively no solution",
    "Answer: CHAIN\n\nHowever, it may be that there is no solution.",
    "Answer: <chain> or no solution",
    "Answer: no solution, or there is a solution",
    "答え：CHAIN。ただし解なしかもしれません。",
    "Answer: no solution unless CHAIN works",
    "Answer: CHAIN or pqpq → rr → q",
    "Answer: pqpq → rr → q or CHAIN",
    "Answer: [0, 0, 1, 2] or [0, 1, 2]",
    "Answer: [0, 0, 1, 2] or no solution",
    "**Final answer:** `CHAIN` (or: impossible)",
    "答え：CHAIN（または解なし）",
    "答え：解なし、または CHAIN",
    "答え：CHAIN か 解なし",
    '{"solvable": false, "solution": [0, 0, 1, 2]}',
    '{"answer": "CHAIN or no solution"}',
]
UNFINISHED = [
    "Draft: CHAIN\nNo wait, that is wrong.\nFinal answer: pqpq → pqr →",
    "Draft: CHAIN\nFinal answer: pqpq → pq",
    "Draft: CHAIN\nFinal answer: pq",
    "Draft: CHAIN\nFinal answer:",
    "CHAIN\nHmm, let me redo it.\nAnswer: pqpq →",
    "CHAIN\nNo wait, that is wrong.",
    "Answer: CHAIN →",
    "[0, 0, 1, 2]\nActually no.\nAnswer: [0, 1,",
    "[0, 0, 1, 2]\nFinal answer: [0",
    "[0, 0, 1, 2]\nFinal answer: [",
    'First try: [0, 0, 1, 2]\n```json\n{"solution": [0, 1, 1',
    'First try: [0, 0, 1, 2]\n```json\n{"solution": [\n  0,\n  1,\n',
    '{"solution": [0, 0, 1, 2]}\nCorrection:\n{"solution": [0, 1,',
    'CHAIN\nAs JSON: {"chain": ["pqpq", "pqr", "r',
    "CHAIN\n\\boxed{pqpq \\to",
    "CHAIN\n<answer>pqpq → pq",
    "CHAIN\n最終的な答え：pqpq→",
    "Maybe there is no solution. But let me keep trying with",
    "So there is no solution. Wait, let me try pq→r on the",
    "It seems there is no solution. First, pqpq →",
    "<think>a</think>CHAIN<think>Or is it",
]


@pytest.mark.parametrize("reply", [spelled(text) for text in HEDGES + UNFINISHED])
def test_a_hedge_or_a_cut_off_answer_is_wrong_whichever_way_the_level_goes(reply):
    found = extract_answer(LEVEL, reply)
    assert found not in (RIGHT, NO_SOLUTION, RuleNumbers((0, 0, 1, 2)))
    assert chainproof.reward(LEVEL, reply) == chainproof.reward(LEVEL, reply, solvable=False) == 0


NO_HEDGES = [
    "Answer: CHAIN\nAlternatively, pqpq → pqr → rr → s → q.",
    "Answer: CHAIN\nAlternatively, pqpq → pqr → rr → s → q also works.",
    "Answer: CHAIN\nOr, as rule numbers, [0, 0, 1, 2].",
    "Either pair may go first or second.\nAnswer: CHAIN",
    "I must give a chain or say no solution.\nAnswer: CHAIN",
    "Answer: CHAIN\nLet me know if you need more or less detail.",
    "Answer: CHAIN\nThe final answer is above.",
    "Answer: CHAIN, and no solution is shorter.",
    "Answer: CHAIN, so it is not unsolvable.",
    "I thought that it might be unsolvable, but CHAIN works.",
    "Answer: CHAIN\nHowever, there may be a shorter one.",
    "Answer: CHAIN<|im_end|>",
]
OTHER_PROBLEMS = [
    "Answer: CHAIN\n\nProblem: rules mn→o, start mm, goal o\nAnswer: no solution",
    "Answer: CHAIN\n\n(Problem)\nrules: mn→o\nstart: mn\ngoal: o\nAnswer: mn→o",
    "Answer: CHAIN\n\nProblem 2:\nRules: pq→r\nStart: pq\nGoal: s\nFinal answer: no solution",
    "Answer: CHAIN\n\nrules: a→b\nstart: aa\ngoal: c\nAnswer: no solution",
    "Answer: CHAIN\n\n### Next puzzle\nStart: mm\nGoal: o\nRules: mn→o\nAnswer: no solution",
    "Answer: CHAIN\n\nUser: Transform mm into o with mn→o.\nAssistant: Answer: no solution",
    "Answer: CHAIN\n\nQ: rules mn→o, start mm, goal o\nA: no solution",
    "Answer: CHAIN\n\nNow try another one: start mm, goal o, rules mn→o.\nAnswer: no solution",
    "Answer: CHAIN\n\nStart: mm\nGoal: o\nAnswer: no solution",
    "CHAIN\n\nProblem: rules mn→o, start mm, goal o\nAnswer: no solution",
    "答え：CHAIN\n\n（問題）\n変換規則：mn→o\n元文字列：mm\n目的文字列：o\n答え：解なし",
    "(Example 1)\nrules: a→b\nstart: a\ngoal: c\nAnswer: no solution\n\n(Problem)\nCHAIN",
    "Problem: rules pq→r, start pqpq, goal q\nAnswer: CHAIN",
    "Answer: no solution\n\nWait.\nStart: pqpq\nGoal: q\nFinal answer: CHAIN",
]


@pytest.mark.parametrize("reply", [spelled(text) for text in NO_HEDGES + OTHER_PROBLEMS])
def test_remarks_and_other_problems_leave_the_answer_standing(reply):
    assert extract_answer(LEVEL, reply) == RIGHT


def steps(*keys):
    values = zip([0, 0, 1, 2], ["zxy", "zz", "w", ""], ["xyxy", "zxy", "zz", "w"], strict=True)
    return [dict(zip(keys, row, strict=False)) for row in values]


STEP_KEYS = [
    ("transition_index", "string"),
    ("rule", "result"),
    ("rule", "after", "before"),
    ("transition", "new_string", "current_string"),
    ("index", "state"),
    ("rule_index", "to", "from"),
    ("apply", "yields"),
    ("rule",),
    ("transition",),
]
SED_REPLIES = [
    *(
        json.dumps({key: steps(*keys)} if key else steps(*keys), indent=1)
        for key, keys in product(["solution", "trace", ""], STEP_KEYS)
    ),
    '{"steps": [{"step": 1, "rule": "xy->z", "result": "zxy"}, {"step": 2, "rule": "xy->z", '
    '"result": "zz"}, {"step": 3, "rule": "zz->w", "result": "w"}, {"step": 4, "rule": "w->", '
    '"result": ""}]}',
    json.dumps([{"src": a, "tgt": b} for a, b in [("xy", "z")] * 2 + [("zz", "w"), ("w", "")]]),
    '{"solution": [[0, "zxy"], [0, "zz"], [1, "w"], [2, ""]]}',
    '{"solution": [0, // xy -> z\n 0, // again, 2 left\n 1, // zz -> w\n 2 // w -> ""\n]}',
    "solution = [\n  0,  # xyxy -> zxy\n  0,  # zxy -> zz\n  1,  # it's w\n  2,  # done\n]",
    '{"solution": [0 /* first */, 0 /* second */, 1, 2 /* [end] */]}',
    '{"solution": [\n 0, // string[0:2]\n 0, // [zz]\n 1,\n 2\n]}',
    "[0 (xy->z), 0 (xy->z), 1 (zz->w), 2 (w->)]",
    "Answer: [\n0, -- first\n0, -- second\n1, -- merge\n2 -- done\n]",
    '{\n // my answer\n "solution": [0, 0, 1, 2,],\n}',
    "{'solution': [0, 0, 1, 2], 'solvable': True}",
    "{solution: [0, 0, 1, 2]}",
    *(
        json.dumps({"problem_id": "s1", key: [0, 0, 1, 2], "final_string": ""})
        for key in ("predicted_solution", "transitions", "Sequence", "rule_indices", "x")
    ),
    '{"result": {"order": [0, 0, 1, 2]}, "lengths": 4}',
    '{"applied": ["0", "0", "1", "2"]}',
    '{"solution_steps": [0, 0, 1, 2], "positions": [0, 1, 0, 0]}',
    '{"reasoning": "Try [1, 1].", "indices": [0, 0, 1, 2], "solvable": true}',
    'xyxy\nApply 0 (xy -> z): zxy\nApply 0 (xy -> z): zz\nApply 1 (zz -> w): w\nApply 2: ""',
    'Apply transition 0: zxy\nApply transition 0: zz\nApply transition 1: w\nApply 2: ""',
    'xyxy\nRule 0: zxy\nRule 0: zz\nRule 1: w\nRule 2: ""',
    'xyxy\nUse 0 -> zxy\nUse 0 -> zz\nUse 1 -> w\nUse 2 -> ""',
    'xyxy\nUsing 0 (xy -> z): zxy\nUsing 0 (xy -> z): zz\nUsing 1 (zz -> w): w\nUsing 2: ""',
    'xyxy\n0 (xy -> z): zxy\n0 (xy -> z): zz\n1 (zz -> w): w\n2 (w -> ""): ""',
    'xyxy\n0: zxy\n0: zz\n1: w\n2: ""',
    'xyxy\nT0: zxy\nT0: zz\nT1: w\nT2: ""',
    "Apply 0\nApply 0\nApply 1\nApply 2",
    "Step 1: transition 0\nStep 2: transition 0\nStep 3: transition 1\nStep 4: transition 2",
    '1. Apply rule 0 (xy -> z)\n2. Apply rule 0 (xy -> z)\n3. Apply rule 1\n4. Rule 2 (w -> "")',
]


@pytest.mark.parametrize("reply", SED_REPLIES)
def test_steps_are_read_under_any_key_and_among_comments(reply):
    assert extract_answer(SED, reply) in SED_ANSWERS


@pytest.mark.parametrize(
    "reply",
    [
        '{"explanation": "Two z are left.", "solvable": false, "solution": []}',
        '{"solvable": false}',
        '```json\n{"is_solvable": false, "solution": null}\n```',
        "{'solvable': False, 'steps': []}",
        '{"solvable": "no"}',
        '{"unsolvable": true}',
        '{"has_solution": false, "moves": []}',
        '{"solution_exists": false}',
        '{"status": "unsolvable", "solution": []}',
        '{"result": "no_solution"}',
        '{"verdict": "unsolvable"}',
        '{"result": {"solvable": false}}',
        '{"solution": "No solution exists"}',
        '{"solution": null, "reason": "The puzzle is unsolvable."}',
        'I looked at every case.\n{"problem_id": "s1", "solvable": false, "solution": []}',
        '{"can_be_solved": false}',
        'There is no solution.\n{"solution": []}',
        "solvable: false\nsolution: []",
        "solvable: false",
        "**Solvable:** No",
    ],
)
def test_a_program_may_say_that_there_is_no_solution(reply):
    assert extract_answer(SED, reply) == NO_SOLUTION


@pytest.mark.parametrize(
    "reply",
    [
        '{"solvable": true}',
        '{"unsolvable": false}',
        '{"solved": false, "solution": []}',
        '{"solution": []}',
        '{"solvable": null}',
    ],
)
def test_a_program_that_found_nothing_makes_no_claim(reply):
    assert extract_answer(SED, reply) != NO_SOLUTION


DIRECTIONS = [
    "<answer>Right, Right, Right</answer>",
    "right right right",
    "Answer: RIGHT → RIGHT → RIGHT",
    "Answer: right, then right, then right.",
    "1. Right\n2. Right (push)\n3. Right (push)",
    "- move right\n- push right\n- push right",
    "Move right three times.",
    "Answer: right x3",
    "Answer: 3 right",
    '["right", "right", "right"]',
    '{"moves": ["Right", "Right", "Right"]}',
    '{"actions": [{"direction": "right"}, {"direction": "right"}, {"direction": "right"}]}',
    "The box is to the right, so:\n\n**Answer:** Right, Right, Right",
    "Answer: Right-Right-Right",
    "<answer>Right || Right || Right</answer>",
    "\\boxed{\\text{Right, Right, Right}}",
    "The moves are right, right, right.",
    "答え：右、右、右",
    "答え：右に3回",
]


@pytest.mark.parametrize("reply", DIRECTIONS)
def test_directions_may_be_words(reply):
    upwards = reply.replace("right", "up").replace("Right", "Up").replace("RIGHT", "UP")
    for level, text in (ROW, reply), (COLUMN, upwards.replace("右", "上")):
        found = extract_answer(level, text)
        assert (len(found.strings), found.strings[-1], found.jump) == (4, level.goal, None)
    assert extract_answer(COLUMN, reply).jump == 1


@needs_shared
def test_every_shared_fault_of_a_reply_is_mended():
    cases = [case for case in shared_cases("faults") if case["args"][0] == "check"]
    assert cases
    for case in cases:
        level, reply = (case["files"][name] for name in case["args"][1:3])
        line = chainproof.check(chainproof.parse(level), reply, jobs=1).to_json()
        assert {key: line[key] for key in case["json"]} == case["json"], case["kind"]
