import csv
import json

import pytest

import chainproof
from chainproof.puzzles.formats.objects import level_to_object
from chainproof.puzzles.formats.origin import Origin
from chainproof.puzzles.formats.sources import read_text
from chainproof.puzzles.formats.xsb import read_xsb
from chainproof.puzzles.level import Match
from chainproof.solver.core.budget import Budget
from chainproof.solver.jobs.scoring.inference import wilson_interval
from chainproof.solver.jobs.scoring.marks import Submission, mark_task
from chainproof.solver.jobs.scoring.prompt_texts import AnswerFormat, Language
from chainproof.solver.jobs.scoring.prompts import write_prompt
from tests import oracle
from tests.support import json_lines, make_level, run

# Shortest: abx→cdx→efx→efy. Rule 3 leads to a dead end, and rules 4 and 5 make a detour.
LEVEL = make_level("ab→cd, cd→ef, x→y, cd→gg, ab→hh, hh→ab[1]", "abx", "efy")
CORRIDOR = chainproof.parse("###\n#.#\n# #\n#$#\n# #\n#@#\n###\n")


def marks(reply, level=LEVEL):
    return mark_task([Submission(level, reply)], Budget(jobs=1))[0]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def benchmark(tmp_path_factory):
    """Tasks, answers and key, where the answers are right up to 3 moves and then stop short."""
    folder = tmp_path_factory.mktemp("benchmark")
    tasks, key = folder / "tasks.jsonl", folder / "key.jsonl"
    options = ("--steps", "2..5", "--count", 20, "--unsolvable", 0.2, "--rules", "4..5")
    run("generate", *options, "--jobs", 1, "--output", tasks, "--key", key)
    lines = map(json.loads, key.read_text(encoding="utf-8").splitlines())
    answers = [
        {"name": line["name"], "answer": "Answer: " + "→".join(line["chain"][:4])}
        for line in lines
        if line["chain"]
    ]
    return tasks, write_lines(folder / "answers.jsonl", answers), key


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("abx→cdx→efx→efy", {"correct": True, "is_shortest": True, "moves_needed": 0}),
        ("abx→hhx→abx→cdx→efx→efy", {"correct": True, "is_shortest": False, "rule_choice": 1}),
        ("abx→hhx", {"fault": "wrong_goal", "valid_moves": 1, "moves_needed": 4}),
        ("abx→cdx→ggx", {"moves_needed": None, "dead_end": True, "rule_use": 1}),
        ("abx→hhx→abx→hhx", {"valid_moves": 3, "dead_end": True}),
        ("abx→cdx→exx→exy", {"valid_moves": 1, "rule_choice": 1, "rule_use": 0.6667}),
        ("abx→hhx→hhy", {"rule_choice": 0.4, "rule_use": 1}),
        ("Answer: [1, 0, 2]", {"correct": False, "rule_choice": 1, "rule_use": None}),
        ("", {"correct": False, "fault": "no_answer", "moves_needed": 3, "rule_choice": None}),
        ("Answer: no solution", {"correct": False, "fault": "false_claim"}),
        ("The shortest has 3 moves.", {"correct": False, "fault": "no_answer"}),
    ],
)
def test_a_reply_gets_its_marks(reply, expected):
    given = marks(reply)
    assert {key: given[key] for key in expected} == expected


def test_moves_needed_takes_the_best_use_of_the_limits():
    level = make_level("a→b[1], ax→bx[1]", "axa", "bxb")
    assert marks("axa→bxa", level)["moves_needed"] == 1


@pytest.mark.parametrize("reply", ["Answer: no solution", "答え：解なし"])
def test_the_prompts_words_for_no_solution_are_understood(reply):
    level = make_level("a→b", "a", "c")
    assert any(reply in write_prompt(level, language, AnswerFormat.LINE) for language in Language)
    assert marks(reply, level)["correct"] is True


@pytest.mark.parametrize(
    ("reply", "fault", "needed"),
    [
        ("Answer: uUU", None, 0),
        ("I walk up, then push twice.\n答え：U, U, U", None, 0),
        ("Answer: uU", "wrong_goal", 1),
        ("Answer: uUUU", "illegal_move", 0),
        ("Answer: uRU", "illegal_move", 2),
    ],
)
def test_lurd_answers_are_graded(reply, fault, needed):
    given = marks(reply, CORRIDOR)
    assert (given["correct"], given["fault"], given["moves_needed"]) == (not fault, fault, needed)


@pytest.mark.parametrize(
    ("correct", "tasks", "interval"),
    [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634)), (81, 263, (0.2553, 0.3662))],
)
def test_intervals_are_wilsons(correct, tasks, interval):
    assert wilson_interval(correct, tasks) == pytest.approx(interval, abs=1e-4)


def test_a_set_is_summed_up_by_depth_and_rule_count_as_json_csv_and_plot(benchmark, tmp_path):
    pytest.importorskip("matplotlib")
    tasks, answers, key = benchmark
    files = ("--csv", tmp_path / "s.csv", "--plot", tmp_path / "s.svg")
    finished = run("score", tasks, answers, "--key", key, "--json", *files)
    *lines, last = json_lines(finished)
    summary = last["summary"]
    assert (finished.returncode, len(lines), summary["all"]["accuracy"]) == (0, 20, 0.4)
    by_depth = [
        (r["depth"], r["tasks"], r["correct"], r["moves_needed"]) for r in summary["by_depth"]
    ]
    assert by_depth[:4] == [(2, 4, 4, None), (3, 4, 4, None), (4, 4, 0, 1), (5, 4, 0, 2)]
    assert by_depth[4:] == [("unsolvable", 4, 0, None)]
    assert [(row["rules"], row["tasks"]) for row in summary["by_rules"]] == [(4, 10), (5, 10)]
    with (tmp_path / "s.csv").open(encoding="utf-8-sig", newline="") as file:
        total = list(csv.DictReader(file))[-1]
    assert (total["group"], total["wrong_goal"], total["no_answer"]) == ("all", "8", "4")
    assert "Moves in the shortest chain" in (tmp_path / "s.svg").read_text(encoding="utf-8")


def test_the_key_changes_no_verdict(benchmark):
    tasks, answers, key = benchmark

    def verdicts(*options):
        lines = json_lines(run("score", tasks, answers, "--json", "--jobs", 1, *options))[:-1]
        return [(line["correct"], line["shortest"], line["unsolvable"]) for line in lines]

    assert verdicts() == verdicts("--key", key) != []


def test_a_cut_output_resumes_to_the_same_table(benchmark, tmp_path):
    output = tmp_path / "marks.jsonl"
    command = ("score", *benchmark[:2], "--key", benchmark[2], "--jobs", 1, "--output", output)
    table, whole = run(*command).stdout, output.read_bytes()
    output.write_bytes(whole[: len(whole) // 2])
    assert (run(*command).stdout, output.read_bytes()) == (table, whole)
    assert "Faults: no_answer 4, wrong_goal 8" in table


def test_a_spoilt_answer_counts_as_wrong_and_is_reported(tmp_path):
    tasks = [level_to_object(LEVEL) | {"name": name} for name in "abc"]
    answers = [{"name": name, "answer": "abx→cdx→efx→efy"} for name in "abbz"]
    files = write_lines(tmp_path / "t", tasks), write_lines(tmp_path / "a", answers)
    finished = run("score", *files, "--json", "--jobs", 1)
    assert [line["correct"] for line in json_lines(finished)[:-1]] == [True, False, False]
    assert (finished.returncode, len(finished.stderr.splitlines())) == (2, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"name": "other", "verdict": "unsolvable"}, "no line for level"),
        ({"name": "level", "verdict": "unsolvable"}, "the key is wrong"),
        ({"name": "level", "verdict": "shortest", "moves": []}, "does not fit"),
        ({"name": "level", "verdict": "shortest", "moves": 7}, "damaged"),
        (
            {
                "name": "level",
                "verdict": "unsolvable",
                "certificate": {"level": level_to_object(CORRIDOR)},
            },
            "another level",
        ),
    ],
)
def test_a_key_that_does_not_fit_is_refused(tmp_path, line, cause):
    tasks = write_lines(tmp_path / "tasks", [level_to_object(LEVEL)])
    key = write_lines(tmp_path / "key", [line])
    finished = run("score", tasks, "-", "--key", key, stdin="abx→cdx→efx→efy")
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("match", Match)
def test_worked_examples_are_right_and_a_prompt_reads_back_as_its_level(language, match):
    level = make_level('ab→[2], ⇔, a⇔b, "*"→a', "ab", "", match=match, name="secret", par=77)
    prompt = write_prompt(level, language, AnswerFormat.LINE)
    examples = prompt.split("\n\n")[2:-1]
    assert len(examples) == 4
    for example in examples:
        (posed,) = read_text(example.partition("\n")[2])
        assert posed.match is match
        assert oracle.is_solution(posed, posed.answer)
        assert oracle.distance(posed, 4) == len(posed.answer) - 1
    assert chainproof.parse(prompt).same_puzzle(level)
    assert "secret" not in prompt and "77" not in prompt


@pytest.mark.parametrize("language", Language)
def test_a_corridors_prompt_shows_boards_and_right_lurd_answers(language):
    *examples, problem = write_prompt(CORRIDOR, language, AnswerFormat.LINE).split("\n\n")[2:]
    assert next(read_xsb(problem, Origin.of(""))).same_puzzle(CORRIDOR)
    graded = [
        marks(text.splitlines()[-1], next(read_xsb(text, Origin.of("")))) for text in examples
    ]
    assert [given["is_shortest"] for given in graded] == [True, True]


def test_prompt_gives_each_task_a_line_and_survives_a_bad_one():
    tasks = f'{json.dumps(level_to_object(LEVEL))}\n{{"name": "bad", "rules": ["x"]}}\n'
    finished = run("prompt", "-", "--json", "--language", "ja", stdin=tasks)
    good, bad = json_lines(finished)
    assert good["prompt"].endswith("元文字列：abx\n目的文字列：efy")
    assert (finished.returncode, bad["name"], "error" in bad) == (2, "bad", True)
