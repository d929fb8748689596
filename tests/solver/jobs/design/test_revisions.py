"""The hooks, in a real git repository."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, run

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is missing")

FAIR = {"rules": ["a->b", "b->c", "c->d"], "start": "a", "goal": "d"}
CHEAT = FAIR | {"rules": [*FAIR["rules"], "a->d"]}
OTHER = {"rules": ["x->y"], "start": "x", "goal": "y"}
FRAMEWORK = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")


def write(path, *levels):
    Path(path).write_text("".join(json.dumps(level) + "\n" for level in levels))


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8", timeout=300)


def commit(*options):
    return git("commit", "-m", "Edit", *options)


def save(*levels):
    write("levels/pack.jsonl", *levels)
    git("add", ".")


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    git("init")
    git("config", "user.name", "test")
    git("config", "user.email", "test@example.invalid")
    Path("levels").mkdir()


@pytest.fixture
def hook():
    manual = (ROOT / "docs" / "designing.md").read_text(encoding="utf-8")
    path = Path(".git/hooks/pre-commit")
    path.write_text(re.search(r"```sh\n(#!/bin/sh\n.*?)```", manual, re.DOTALL)[1])
    path.chmod(0o755)


def test_the_documented_hook_stops_a_first_commit_with_errors(hook):
    save(CHEAT | {"par": 3}, FAIR | {"answer": "a->c->d"}, FAIR | {"par": 2}, FAIR | {"goal": "z"})
    refused = commit()
    assert (refused.returncode, refused.stderr.count("  error  ")) == (1, 4)


def test_the_documented_hook_stops_a_cheat_rule_until_a_par_owns_up_to_it(hook):
    save(FAIR, OTHER)
    assert commit().returncode == 0
    save(OTHER, CHEAT)
    write("levels/pack.jsonl", FAIR, OTHER)  # What counts is what is staged.
    refused = commit()
    assert refused.returncode == 1
    assert "took 3 moves and now takes 1: a→d (add rule a→d)" in refused.stderr
    write("levels/pack.jsonl", OTHER, CHEAT | {"par": 1})
    assert commit("--all").returncode == 0


def test_the_frameworks_hook_follows_a_level_into_a_renamed_file():
    save(FAIR | {"name": "one"})
    commit()
    git("mv", "levels/pack.jsonl", "levels/new.jsonl")
    _, *command = shlex.split(re.search("entry: (.*)", FRAMEWORK)[1])
    assert run(*command, "levels/new.jsonl").returncode == 0
    write("levels/new.jsonl", CHEAT | {"name": "one"})
    assert run(*command, "levels/new.jsonl").returncode == 3


def test_the_frameworks_hook_takes_the_files_that_packs_are_kept_in():
    files = re.compile(re.search("files: (.*)", FRAMEWORK)[1])
    packs = "a.jsonl", "levels.txt", "levels/1.txt", "game/Pack-2.csv", "level3.json", "x/a.xsb"
    assert all(map(files.search, packs))
    assert not any(map(files.search, ("package.json", "requirements.txt", "levels/README.md")))


def test_one_level_of_a_pack_is_held_to_its_own_past_from_a_subfolder():
    save(FAIR | {"name": "one"}, OTHER | {"name": "two"})
    commit()
    save(CHEAT | {"name": "one"}, OTHER | {"name": "two"})
    options = "lint", "--quiet", "--staged", "--since", "HEAD"
    codes = [run(*options, f"pack.jsonl#{n}", cwd="levels").returncode for n in ("one", "two")]
    assert codes == [3, 0]


@pytest.mark.parametrize(
    ("options", "words"), [(["--staged"], "git add"), (["--since", "nowhere"], "no commit")]
)
def test_what_git_does_not_have_is_bad_input(options, words):
    write("levels/pack.jsonl", FAIR)
    finished = run("lint", "levels", *options)
    assert (finished.returncode, words in finished.stderr) == (2, True)


def link(name, target):
    Path(name).unlink(missing_ok=True)
    Path(name).symlink_to(target)


def lint(*arguments):
    finished = run("lint", "--quiet", "--jobs", 1, *arguments)
    return finished.returncode, finished.stdout + finished.stderr


@pytest.mark.parametrize("options", [(), ("--staged",)])
@pytest.mark.parametrize(
    "source", ["levels", "levels/near.jsonl", "absolute.jsonl", "folder/real.jsonl", "../door/kept"]
)
def test_a_level_behind_a_link_is_held_to_its_past(source, options, tmp_path, monkeypatch):
    git("init", "inner")
    link("door", "inner")  # One that git knows nothing of.
    monkeypatch.chdir("inner")
    git("config", "include.path", str(tmp_path / ".git" / "config"))
    for folder in "kept", "levels":
        Path(folder).mkdir()
    write("kept/real.jsonl", FAIR)
    link("folder", "kept")
    link("levels/near.jsonl", "../folder/real.jsonl")
    link("absolute.jsonl", tmp_path / "door/levels/near.jsonl")
    git("add", ".")
    commit()
    write("kept/real.jsonl", CHEAT)
    git("add", ".")
    if options:
        write("kept/real.jsonl", FAIR)
    code, printed = lint(source, "--since", "HEAD", *options)
    assert (code, "took 3 moves and now takes 1" in printed) == (3, True)


def test_a_link_is_held_to_where_it_led_before():
    write("old.jsonl", FAIR)
    link("levels/pack.jsonl", "../old.jsonl")
    git("add", ".")
    commit()
    write("new.jsonl", CHEAT)
    link("levels/pack.jsonl", "../new.jsonl")
    assert lint("levels", "--since", "HEAD")[0] == 3
    assert lint("levels", "--since", "HEAD", "--staged")[0] == 0


def test_a_link_out_of_the_repository_is_read_as_it_is_and_has_no_past(tmp_path_factory):
    write(outside := tmp_path_factory.mktemp("outside") / "pack.jsonl", FAIR | {"goal": "z"})
    link("levels/pack.jsonl", outside)
    git("add", ".")
    commit()
    code, printed = lint("levels", "--staged", "--since", "HEAD")
    assert (code, "levels/pack.jsonl: it leads out of" in printed) == (3, True)
    assert lint(outside, "--staged")[0] == 2


@pytest.mark.parametrize("target", ["nowhere.jsonl", "bad.jsonl"])
def test_a_staged_link_that_leads_to_no_file_is_bad_input(target):
    link("levels/bad.jsonl", target)
    save(FAIR)
    code, printed = lint("levels", "--staged")
    assert (code, "bad.jsonl" in printed) == (2, True)


def test_a_file_that_is_only_announced_is_not_staged():
    save(FAIR)
    write("levels/later.jsonl", FAIR | {"goal": "z"})
    git("add", "-N", ".")
    assert lint("levels", "--staged") == (0, "")
    assert "git add" in lint("levels/later.jsonl", "--staged")[1]
