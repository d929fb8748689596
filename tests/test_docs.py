"""The manual's examples work as printed, and it names the whole public surface."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest

import chainproof
from tests.support import PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text(encoding="utf-8"))
    return [(language, text) for language, text in found if language in languages]


def pages_with(*languages):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, *languages)]


@pytest.mark.parametrize("page", pages_with("python", "pycon"))
def test_the_python_examples_run_in_order_and_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page, "python", "pycon"):
        if language == "python":
            exec(text, names)
        else:
            session = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names = session.globs


def without_timing(text):
    """Which technique wins, and how fast, differs from run to run."""
    return re.sub(r"\([\w -]+, [0-9.]+ s\)", "", text).strip()


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", pages_with("console"))
def test_the_console_examples_print_what_is_shown(page, tmp_path):
    program = f'chainproof() {{ {shlex.join(PROGRAM)} "$@"; }}; exec 2>&1'
    for _, text in blocks(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            script = ["sh", "-c", f"{program}; {command}"]
            finished = subprocess.run(script, cwd=tmp_path, capture_output=True, encoding="utf-8")
            assert without_timing(finished.stdout) == without_timing(shown), command


def test_the_python_page_names_the_whole_public_surface_and_nothing_else():
    rows = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs" / "python.md").read_text("utf-8"))
    assert set(re.findall(r"`(\w+)", " ".join(rows))) == set(chainproof.__all__)


def test_the_reward_loads_no_solver_and_no_library():
    script = (
        "import sys; before = set(sys.modules); import chainproof; "
        "chainproof.reward(chainproof.load('blockll/1')[0], 'Answer: ab→a'); "
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"chainproof"}
    assert not [name for name in loaded if re.search("portfolio|engines|extraction", name)]
