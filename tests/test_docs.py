"""The manual's examples work as printed, its links lead somewhere, and it names the whole product.

A page's blocks run in order, in one folder. A block that opens with `file=NAME` is saved under that
name, as the reader is told to. In what a command prints, `...` stands for any text.
"""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import chainproof
from chainproof.commands.program import COMMANDS
from chainproof.puzzles.checker.base import Meter
from chainproof.puzzles.checker.certificate import KINDS
from chainproof.puzzles.checker.sweeps import View
from chainproof.solver.core.budget import Budget
from chainproof.solver.portfolio.lineup import TECHNIQUES
from chainproof.solver.portfolio.race import run_here
from chainproof.solver.portfolio.solve import referee_for
from tests.support import PROGRAM, ROOT, json_lines, make_level, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE, INTERNALS = ROOT / "docs" / "reference.md", ROOT / "docs" / "internals.md"
CERTIFICATES = ROOT / "tests" / "release" / "certificates"
COMMAND_NAMES = sorted(name for names in COMMANDS.values() for name in names)
BLOCK = re.compile(r"(?ms)^```(\w*)(?: file=(\S+))?\n(.*?)^```$")


def text_of(page):
    return page.read_text(encoding="utf-8")


def section(page, heading):
    """Up to the next heading of any rank."""
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#+ |\Z)", text_of(page))[1]


def first_cells(text):
    """The names in the first column of the tables."""
    return set(re.findall(r"`([\w-]+)[`(]", " ".join(re.findall(r"(?m)^\| (`.*?) \|", text))))


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text)) - {"--help", "--version"}


def without_timing(text):
    """Which technique wins, and how fast, differs from run to run."""
    return re.sub(r"\([^()]*, [0-9.]+ s\)", "", text)


def run_console(text):
    program, code = f'chainproof() {{ {shlex.join(PROGRAM)} "$@"; }}', 0
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
        script = f"{program}; exec 2>&1; (exit {code}); {command}"  # For `echo $?`.
        finished = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8")
        wanted, got, code = *map(without_timing, (shown, finished.stdout)), finished.returncode
        assert doctest.OutputChecker().check_output(wanted, got, doctest.ELLIPSIS), (command, got)
        assert shown or code == 0, command


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if re.search("```(console|py)", text_of(p))], ids=lambda p: p.name
)
def test_the_examples_run_in_order_and_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, file, text in BLOCK.findall(text_of(page)):
        if file:
            (tmp_path / file).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text)
        elif language == "python":
            exec(text, names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs


def test_the_tutorial_has_no_block_that_is_not_run():
    for language, file, text in BLOCK.findall(text_of(ROOT / "docs" / "tutorial.md")):
        assert file or language in ("console", "pycon"), text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    prose = BLOCK.sub("", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.*)", text_of(target).lower())
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings
        ]
    for path in re.findall(r"`((?:puzzles|encodings|solver|tests|benchmarks)/\S*)`", prose):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("command", COMMAND_NAMES)
def test_the_reference_gives_each_command_its_options_and_no_others(command):
    own, shared = (options_in(section(REFERENCE, name)) for name in (command, "Commands"))
    real = options_in(run(command, "--help").stdout)
    if command == "dataset":
        own |= options_in(section(REFERENCE, "generate")) - {"--count"}
    assert real - shared <= own <= real | shared


@pytest.mark.parametrize(
    "command",
    [
        "solve blockll/4 --all --certificate proofs",
        "verify proof.json",
        "check blockll/4 answers.jsonl",
        "lint blockll/4",
        "tighten level.txt",
        "repair level.txt",
        "diff blockll/4 level.txt",
        "crosscheck blockll/4 --engine search --engine sweep",
        "prompt blockll/4",
        "score blockll/4 answers.jsonl",
    ],
)
def test_the_reference_names_the_keys_that_a_command_prints(command, tmp_path):
    shutil.copy(CERTIFICATES / "v2-depths.json", tmp_path / "proof.json")
    (tmp_path / "level.txt").write_text("rules: a->b\nstart: a\ngoal: b\npar: 1")
    (tmp_path / "answers.jsonl").write_text('{"name": "blockll/4", "answer": "no solution"}')
    keys = {
        key for line in json_lines(run(*command.split(), "--json", cwd=tmp_path)) for key in line
    }
    described = section(REFERENCE, command.split()[0]) + section(REFERENCE, "Commands")
    assert "version" in keys and keys <= set(re.findall(r"`(\w+)`", described))


def test_the_reference_names_the_public_api_and_nothing_else():
    assert first_cells(section(REFERENCE, "Python")) == set(chainproof.__all__)


def test_the_reference_names_every_kind_of_evidence_and_no_other():
    assert first_cells(section(REFERENCE, "Kinds of evidence")) - {"kind"} == set(KINDS)


def test_the_reference_names_the_keys_of_stored_certificates():
    certificates = [json.loads(text_of(path)) for path in CERTIFICATES.glob("*.json")]
    keys = {key for data in certificates for key in (*data, *(data["evidence"] or ()))}
    described = section(REFERENCE, "Certificates") + section(REFERENCE, "Kinds of evidence")
    assert "kind" in keys and keys <= set(re.findall(r'[`"](\w+)[`"]', described))


def test_every_technique_is_named_in_the_reference_and_described_in_the_internals():
    assert set(TECHNIQUES) <= set(re.findall(r"`([\w-]+)`", section(REFERENCE, "solve")))
    assert first_cells(section(INTERNALS, "The techniques")) == set(TECHNIQUES)


def test_the_worked_example_is_a_run_of_the_checkers_sweep_with_its_heuristic():
    settings = {"direction": "forward", "height": 1, "top": 1, "ceiling": 12, "bound": 3}
    level = make_level("ab→c, cc→a", "abcab", "ac")

    def heuristic(committed, pending, unread):
        rest = replace(level, start=pending + unread, goal=level.goal.removeprefix(committed))
        view = View(rest, settings, False, Meter())
        return view.machine([view.table(view.steps(1, {}, view.last))], view.last, []).estimate()

    text = section(INTERNALS, "The sweep by example").replace("`", "")
    rows = re.findall(r"\| (\w*) ?\| (\w*) ?\| (\w*) ?\| (\d) \| (\d) \|", text)
    assert [heuristic(*row[:3]) for row in rows] == [int(row[4]) for row in rows]
    chain = {int(row[3]): "".join(row[:3]) for row in rows}
    assert chainproof.check(level, "→".join(chain.values())).steps == max(chain) == 3
    assert sum(map(int, re.findall(r"\. \| (\d) \|", text))) == 2 * heuristic("", "", "abcab")
    assert heuristic("a", "", "bcab") > 3


def test_the_example_of_a_technique_gives_a_checked_verdict(tmp_path, monkeypatch):
    ((_, _, source),) = BLOCK.findall(section(INTERNALS, "Adding a technique"))
    (tmp_path / "no_rules.py").write_text(source, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    referee = referee_for(make_level("a→b[0]", "a", "b"), Budget())
    run_here(referee, [replace(TECHNIQUES["invariant"], name="no-rules", path="no_rules:prove")])
    result = referee.result("auto")
    assert (result.verdict, result.engine, result.checked) == ("unsolvable", "no-rules", True)


def test_the_reward_loads_no_solver_and_no_library():
    script = (
        "import sys; before = set(sys.modules); import chainproof; "
        "chainproof.reward(chainproof.load('blockll/1')[0], 'Answer: ab→a'); "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"chainproof"}
    assert not [name for name in loaded if re.search("portfolio|engines|extraction", name)]
