"""Nothing is lost between opening a file and saving it, in a real browser."""

import json
import re
from pathlib import Path

from tests.support import serving
from .driving import TWO_STEPS, expect, press, shows

MARKUP = "<img src=x>"
SET = (
    '{"id": 7, "name":"one", "rules":["a->b"], "start":"a", "goal":"b", "tags": ["easy"]}\r\n'
    '{"name": "typo", "rules": ["a->b"] "start": "a", "goal": "b"}\r\n'
    f'{{"name": "{MARKUP}", "author": "é", "rules": ["a->b"], "start": "aa", "goal": "bb"}}\r\n'
)
TEXT = """# My pack

name: one
author: me
# The first rule is a trap.
rules: ab->c[2], b->d
start: abab
goal: cc
answer: abab->cab->cc

name: two
rules: x->y
start: x
goal: y
"""


def test_a_set_with_foreign_keys_and_a_bad_line_differs_only_by_the_edit(editor):
    editor.open(SET, "my pack v1.2.jsonl")
    assert editor.save() == ("my pack v1.2.jsonl", SET)
    editor.pick(2)
    editor.box("Goal").fill("ab")
    editor.says("Solvable in 1 move")
    expect(editor["#row-2 .name"]).to_have_text(MARKUP)
    assert editor["main img"].count() == 0
    assert editor.save("#save-all") == ("my pack v1.2.jsonl", SET.replace('"bb"', '"ab"'))
    editor.pick(1)
    editor.text().fill(editor.text().input_value().replace("] ", "], "))
    expect(editor["#row-1 .outcome"]).to_have_text("✓ 1 move")
    lines = editor.save()[1].splitlines()
    assert [json.loads(line)["goal"] for line in lines] == ["b", "b", "ab"]


def test_level_text_keeps_its_comments_and_a_wrong_answer_is_not_saved_unseen(editor):
    editor.open(TEXT, "pack.txt").says("Solvable in 2 moves")
    editor.box("Goal").fill("cad")
    editor.says("The answer of one is wrong")
    assert editor.save() == ("pack.txt", TEXT.replace("goal: cc", "goal: cad"))
    expect(editor["#notice"]).to_contain_text("does not end on the goal")
    editor["#take-chain"].click()
    expect(editor["#row-0 .outcome"]).to_have_text("✓ 2 moves")
    editor.box("Name").fill("intro v1.2")
    name, text = editor.save("#save")
    assert name == "intro v1.2.txt"
    assert "author: me\n# The first rule is a trap.\n" in text


def test_unfinished_text_is_kept_and_a_typo_opens_marked_to_be_mended(editor):
    editor.open(TEXT, "pack.txt")
    editor.text().fill(editor.text().input_value().replace("b->d", "b->d, ca->bb[3"))
    editor.pick(1)
    expect(editor["#row-0 .outcome"]).to_have_text("! Unfinished")
    assert editor.save()[1] == TEXT.replace("b->d", "b->d, ca->bb[3")
    editor.open("name: x\nrules: a->b\nstart: a\ngaol: b\npar: 1\n", "typo.txt")
    editor.says(re.compile("Line 4: .*gaol.*goal"))
    expect(editor["#marks mark"]).to_have_text(["gaol: b"])
    editor.text().fill("rules: a->b\nstart: a\ngoal: b\npra: 2\n")
    editor.says(re.compile("Solvable in 1 move.*Line 4: .*pra.*par"))
    expect(editor["#marks mark"]).to_have_text(["pra: 2"])
    editor.text().fill("rules: a->b\nstart: a\ngoal: b\npar: 1\nmach: first\n")
    editor.says(re.compile("No verdict.*Line 5: .*mach.*match"))


def test_levels_are_added_moved_and_deleted_and_a_failed_save_names_its_level(editor):
    editor.open(SET, "pack.jsonl")
    editor["#new"].click()
    editor["#level-up"].click()
    editor.pick(2)
    editor["#delete-level"].click()
    expect(editor["#rows .name"]).to_have_text(["level 4", "one", MARKUP])
    added, *kept = editor.save()[1].splitlines(keepends=True)
    assert (json.loads(added)["name"], kept) == ("level 4", SET.splitlines(keepends=True)[::2])
    editor.pick(1)
    editor.box("Limit of rule 0").press_sequentially("1.5")
    expect(editor.box("Limit of rule 0")).to_have_value("1.5")
    editor.pick(0)
    press(editor.page, "Control+s")
    expect(editor["#notice"]).to_contain_text(re.compile("level 2, “one”.*not 1.5"))
    expect(editor["#notice"]).to_be_in_viewport(ratio=1)


def test_a_copy_keeps_foreign_keys_and_moves_by_keyboard_and_undo_brings_a_level_back(editor):
    first = SET.splitlines(keepends=True)[0]
    editor.open(first, "one.jsonl")
    editor["#copy-level"].click()
    editor["#shelf"].press("Alt+ArrowUp")
    assert editor.save()[1] == first.replace('"one"', '"one 2"') + first
    editor["#delete-level"].click()
    editor["#new"].click()
    expect(editor["#rows .name"]).to_have_text(["one", "level 2"])
    press(editor.page, "Control+z", "Control+z")
    expect(editor["#rows .name"]).to_have_text(["one 2", "one"])


def test_a_level_is_dragged_to_its_place(chromium, editor):
    editor.open(TEXT, "pack.txt")["#row-1"].drag_to(editor["#row-0"])
    expect(editor["#rows .name"]).to_have_text(["two", "one"])


def test_text_shows_a_records_own_keys_and_a_typo_comes_back_with_its_warning(editor):
    level = {"name": "a", "rules": ["a->b"], "start": "aa", "goal": "bb", "par": 2}
    editor.open(json.dumps(level | {"tags": ["easy"], "comment": "keep me"}), "set.jsonl")
    editor.retype('tags: ["easy"]\n// keep me\n', "tags: hard\n// keep me\n// and me\n")
    editor.retype("par: 2", "par 2")
    saved = editor.save()[1]
    assert (json.loads(saved)["tags"], json.loads(saved)["comment"]) == ("hard", "keep me\nand me")
    editor.open(saved, "again.jsonl").says('"par" has no colon')
    expect(editor["#marks mark"]).to_have_text(["par 2"])
    editor.retype("par 2", "answer: a-b-c")
    editor.says('"a-b-c" is no chain')
    editor.text().fill("rules: a->b[\nstart: a\ngoal: b\npar: two\n")
    expect(editor["#marks mark"]).to_have_text(["rules: a->b[", "par: two"])


def test_a_heading_is_renamed_a_pasted_level_is_added_and_an_emptied_one_is_kept(editor):
    text = f"## one\n{TWO_STEPS}\n## two\n{TWO_STEPS}"
    editor.open(text, "pack.md").box("Name").fill("first")
    editor.retype("goal: cc\n", "goal: cab\n")
    assert editor.save()[1] == text.replace("one", "first").replace("cc", "cab", 1)
    editor.retype("goal: cab\n", f"goal: cab\n\n## pasted\n{TWO_STEPS}")
    expect(editor["#rows .name"]).to_have_text(["first", "pasted", "two"])
    press(editor.page, "Control+z")
    expect(editor["#rows .name"]).not_to_contain_text(["pasted"])
    press(editor.page, "Control+y")
    expect(editor["#rows .name"]).to_have_text(["first", "pasted", "two"])
    editor.pick(1)
    editor.text().fill("")
    editor.open(editor.save()[1], "again.md")
    expect(editor["#rows .outcome"]).to_have_text(["✓ 1 move", "! Unfinished", "✓ 2 moves"])


def test_a_failed_save_names_the_right_one_of_two_levels_with_one_name(editor):
    editor.open(TEXT.replace("two", "one"), "pack.txt").box("Par").fill("2")
    editor.pick(1)
    editor["#goal-is-pattern"].click()
    editor.box("Goal pattern").fill("(y")
    editor.pick(0)
    press(editor.page, "Control+s")
    expect(editor["#notice"]).to_contain_text("because of level 2, “one”")


def test_undo_stops_at_the_start_of_its_file_and_a_large_pack_displaces_no_draft(editor):
    editor.open(TWO_STEPS, "kept.txt").open(TEXT, "pack.txt").box("Name").fill("first")
    line = json.dumps({"rules": ["a→b"], "start": "a", "goal": "b", "note": "x" * 100_000}) + "\n"
    editor.open(line * 17, "large.jsonl").box("Name").fill("edited")
    press(editor.page, *["Control+z"] * 3)
    expect(editor.box("Name")).to_have_value("large:1")
    expect(editor["#undo"]).to_be_disabled()
    editor.page.reload()
    expect(editor["#file-name"]).to_have_text("large.jsonl")
    editor.open(line * 50, "too large.jsonl").box("Name").fill("unstored")
    expect(editor["#notice"]).to_contain_text("cannot store this draft")
    editor.resume("kept.txt")
    expect(editor["#file-name"]).to_have_text("kept.txt")
    for draft, name in ("pack.txt", "first"), ("too large", "unstored"):
        editor.resume(draft)
        expect(editor.box("Name")).to_have_value(name)
    editor.resume("kept.txt")
    editor["#show-drafts"].click()
    editor.page.once("dialog", lambda dialog: dialog.accept())
    editor.page.get_by_role("button", name="Discard too large.jsonl").click()
    expect(editor[".draft"]).to_have_count(4)


def test_a_tab_stays_on_its_edited_level_when_another_deletes_one_above(editor, visit):
    editor.open(f"{TEXT}\nname: three\n{TWO_STEPS}", "pack.txt").pick(1)
    editor.box("Name").fill("second")
    other = visit(tab=editor.page.context.new_page()).says("Solvable in 1 move")
    other.resume("pack.txt")
    expect(other["#file-name"]).to_have_text("pack.txt")
    other["#delete-level"].click()
    expect(editor["#rows .name"]).to_have_text(["second", "three"])
    expect(editor.box("Name")).to_have_value("second")


def test_a_pack_of_2000_levels_opens_and_saves(editor):
    level = {"rules": ["ab→c[2]", "b→d", "⇔[1]"] * 4, "start": "abab", "goal": "cc"}
    lines = [json.dumps({"name": f"n{n}", "id": n} | level) + "\n" for n in range(2000)]
    editor.open("".join(lines), "large.jsonl")
    editor["#shelf"].press("End")
    expect(editor.box("Name")).to_have_value("n1999")
    editor.box("Name").fill("last")
    assert editor.save()[1] == "".join(lines).replace("n1999", "last")


def test_two_tabs_keep_each_others_work(editor, visit):
    editor.open(TEXT, "pack.txt")
    other = visit(tab=editor.page.context.new_page()).says("Solvable in 1 move")
    other.resume("pack.txt")
    other.pick(1)
    other.box("Name").fill("second")
    expect(editor["#row-1 .name"]).to_have_text("second")
    editor.box("Name").fill("first")
    expect(other["#row-0 .name"]).to_have_text("first")
    other.open(TWO_STEPS, "other.txt").box("Goal").fill("cab")
    other.says("Solvable in 1 move").page.close()
    editor.page.reload()
    editor.says("Solvable in 2 moves")
    assert editor.save()[1] == TEXT.replace(": one", ": first").replace(": two", ": second")
    editor.resume("other.txt")
    expect(editor.box("Goal")).to_have_value("cab")


def test_a_new_tab_opens_the_source_with_its_edits_whatever_was_opened_since(editor, visit):
    editor.box("Goal").fill("bb")
    editor.open(TWO_STEPS).says("Solvable in 2 moves")
    editor.page.evaluate("sessionStorage.clear()")
    expect(visit().box("Goal")).to_have_value("bb")


def test_a_draft_that_the_browser_cannot_store_says_so_and_still_saves(editor):
    editor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")
    editor.open(TEXT, "pack.txt")
    expect(editor["#notice"]).to_contain_text("cannot store this draft")
    editor.box("Name").fill("first")
    assert editor.save()[1] == TEXT.replace(": one", ": first")


def store_as_version(version, page, **changes):
    """What a release's page was recorded to store."""
    record = Path(__file__).with_name(f"storage-{version}.json")
    for name, value in json.loads(record.read_text(encoding="utf-8")).items():
        kept = value | changes if name.endswith("history") else value
        page.evaluate("(item) => localStorage.setItem(...item)", [name, json.dumps(kept)])


def test_version_2_of_the_storage_opens_with_all_that_its_texts_left_out(page, visit):
    store_as_version(2, page)
    editor = visit().says("Solvable in 1 move")
    editor.resume("old.txt")
    editor.pick(1)
    expect(editor.text()).to_have_value(re.compile("^// About y.*start: b.*// The end", re.S))
    editor.resume("old.jsonl")
    expect(editor["#rows .name"]).to_have_text(["p", "q", "r"])
    editor.pick(2)
    shows(page, "ba")
    page.reload()
    editor.says("Solvable in 2 moves")
    remark, *lines = editor.save()[1].splitlines()
    p, q, r = map(json.loads, lines)
    assert (remark, p["goal"], p["by"], p["tags"]) == ("// About p.", "ab", "Kim", ["easy"])
    assert (p["must_use"], q["comment"], r["id"], r["par"]) == (["a->b"], "keep me", 7, 2)
    assert "a→b[" in q["unfinished_text"]
    editor["#source"].focus()
    press(page, *["Control+z"] * 3)
    assert not re.search("Kim|par|unfinished", editor.save()[1])


def test_version_1_of_the_storage_opens_with_its_history_text_and_game(page, visit):
    store_as_version(1, page)
    editor = visit().says("No verdict")
    page.reload()
    expect(editor["#source"]).to_have_value("rules: a->b[")
    expect(editor["#rows .name"]).to_have_text(["p", "q"])
    editor["#undo"].click()
    shows(page, "aba")
    editor["#solution-tab"].click()
    editor.says("Solvable in 3 moves")
    press(page, "Control+z", "Control+z")
    editor.says("Solvable in 2 moves")


def test_a_source_that_version_1_held_unedited_opens_as_its_file(page, visit, tmp_path):
    text = (
        '{"id": 1, "name": "p", "rules": ["a->b"], "start": "aa", "goal": "bb"}\n'
        '{"id": 2, "name": "q", "rules": ["x->y"], "start": "x", "goal": "z"}\n'
    )
    (tmp_path / "pack.jsonl").write_text(text)
    with serving(tmp_path / "pack.jsonl", "--jobs", 1) as (address, _):
        page.goto(f"{address}icon.svg")
        store_as_version(1, page, present=1)
        assert visit(address).says("Solvable in 2 moves").save() == ("pack.jsonl", text)
