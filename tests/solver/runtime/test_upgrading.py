import shutil

from chainproof.puzzles.formats.sources import read_text
from chainproof.solver.runtime.upgrading import upgrader
from tests.support import ROOT, json_lines, make_level, run

BOARDS = list(read_text("######\n#@$ .#\n######\n\n#####\n#@$.#\n#####\n", "set.xsb"))


def test_only_a_board_answers_to_its_old_name_and_only_if_no_level_has_that():
    others = [make_level("a→b", "a", "b", name=name) for name in ("set-1", "set:3")]
    upgrade = upgrader(BOARDS + others)
    names = [upgrade({"name": f"set-{number}"})["name"] for number in (1, 2, 3)]
    assert names == ["set-1", "set:2", "set-3"]


def test_a_line_that_lacks_nothing_stays_as_it_is():
    line = {"name": "set:1", "verdict": "shortest", "checked": True, "reason": "", "cause": {}}
    assert upgrader(BOARDS)(line) == line


def test_an_old_result_is_kept_and_marked_as_unchecked(tmp_path):
    files = shutil.copytree(ROOT / "tests" / "release" / "files", tmp_path / "files")
    command = "solve", "boards.xsb", "--output", "board-results.jsonl", "--json"
    line = json_lines(run(*command, cwd=files))[0]
    assert (line["name"], line["verdict"], line["checked"]) == ("boards:1", "shortest", False)
    assert line["cause"] == {"code": "other", "detail": line["reason"]}
