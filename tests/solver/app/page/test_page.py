"""Editing a level in a real browser."""

import json
import re
from itertools import pairwise

from .driving import PHONE, TWO_STEPS, expect, expect_uncovered, fits_its_width, move, press

JAPANESE_ONLY = re.compile(r"^(?![\s\S]*[A-Za-z]{4})")


def test_a_level_is_edited_broken_repaired_and_played_to_the_goal(editor):
    editor.open(TWO_STEPS).says("Solvable in 2 moves")
    editor.box("Limit of rule 0").fill("1")
    editor.says("Unsolvable")
    editor.page.locator(".repair", has_text="[2]").click()
    editor.says("Solvable in 2 moves")
    editor["#play-tab"].click()
    move(editor.page, 0, 3)
    move(editor.page, 0, 1)
    expect(editor["#forecast"]).to_have_text("You reached the goal in 2 moves!")


def test_an_edit_withdraws_the_verdict_and_cancels_its_solve(editor):
    editor.page.evaluate("""() => {
        const send = fetch;
        window.held = [];
        window.fetch = (path, options) => path === "api/solve" && options.body.includes('"z"')
            ? new Promise(() => held.push(options.signal)) : send(path, options);
    }""")
    editor.box("Goal").fill("z")
    editor.page.wait_for_function("() => held.length")
    assert editor["#verdict"].get_attribute("data-state") == "checking"
    assert editor["#chain li"].count() == 0
    editor.box("Goal").fill("bb")
    editor.says("Solvable in 1 move")
    assert editor.page.evaluate("held[0].aborted")


def test_blocks_and_text_edit_one_level_and_undo_survives_a_reload(editor):
    editor.box("Start").press("End")
    editor.page.get_by_role("button", name="Insert b").click()
    editor.says("Solvable in 2 moves")
    expect(editor.text()).to_have_value(re.compile("start: abb\n"))
    editor.text().fill("rules: a->b[2\nstart: a\ngoal: b")
    editor.says('Line 1: "a->b[2" has no closing')
    editor.page.reload()
    expect(editor["#source"]).to_have_value(re.compile(r"a->b\[2\n"))
    press(editor.page, "Control+z")
    editor.says("Solvable in 2 moves")
    press(editor.page, "Control+Shift+z")
    editor.says("No verdict")
    editor.text().fill("rules: x<=>y\nstart: xxy\ngoal: yyx")
    editor.says("Solvable in 1 move")
    editor["#blocks-tab"].click()
    expect(editor["#start .block"]).to_have_text(["x", "x", "y"])
    editor["#add-reverse"].click()
    editor.page.get_by_role("button", name="Remove rule 0").click()
    editor.says("Unsolvable")


def test_the_stepper_shows_one_move_and_marks_deletions_and_insertions(editor):
    editor.open("rules: ab->c[1], cx->c[1], d->[1], ->e[1]\nstart: abx\ngoal: c").says("2 moves")
    expect(editor["#chain .block.aimed"]).to_have_text(["a", "b"])
    expect(editor["#chain [aria-current] .via .block"]).to_have_text(["a", "b", "c"])
    expect(editor["#chain .block.written"]).to_have_text(["c"])
    expect(editor["#legend li"]).to_have_text(["taken", "written", "inserted here", "deleted here"])
    for start, goal, gap in ("cdc", "cc", "written"), ("cc", "cec", "aimed"):
        editor.box("Start").fill(start)
        editor.box("Goal").fill(goal)
        expect(editor["#chain li:last-child > .string"]).to_have_attribute("aria-label", goal)
        expect(editor[f"#chain .block:nth-child(1) + .gap.{gap}"]).to_have_count(1)


def test_a_shortcut_is_listed_and_closed_by_the_offer_beside_its_warning(editor):
    rules = ["a→b", "b→c", "a→c"]
    levels = [
        {"name": "cut", "rules": rules, "start": "a", "goal": "c", "answer": "a→b→c"},
        {"name": "stuck", "rules": rules, "start": "c", "goal": "a"},
        {"name": "fork", "rules": ["a→b", "a→d", "b→c"], "start": "a", "goal": "c"},
    ]
    editor.open("\n".join(map(json.dumps, levels)), "pack.jsonl").says("That is a shortcut")
    expect(editor["#rows .outcome"]).to_have_text(["! Shortcut", "✕ Unsolvable", "✓ 2 moves"])
    expect(editor["#row-2 .measures"]).to_have_text("1.5 choices · 33% lose · luck 50%")
    expect(editor["#verdict .badge"]).to_have_text("!")
    editor["#tightening .repair"].click()
    editor.says("Solvable in 2 moves")
    expect(editor.box("Limit of rule 2")).to_have_value("0")
    expect(editor["#row-0 .outcome"]).to_have_text("✓ 2 moves")
    expect(editor["#tightening"]).to_be_hidden()


def test_a_level_that_a_short_survey_leaves_undecided_gets_a_longer_one(editor):
    editor.page.evaluate("""() => {
        const send = fetch;
        window.fetch = async (path, options) => options.body?.endsWith?.('"seconds":3}')
            ? Response.json({ verdict: "unknown", complete: false }) : send(path, options);
    }""")
    editor.open(TWO_STEPS)
    expect(editor["#row-0 .outcome"]).to_have_text("✓ 2 moves")


def test_the_page_gives_reasons_and_errors_in_japanese_and_fits_a_phone(editor):
    editor.page.set_viewport_size(PHONE | {"width": 340})
    editor["#language"].click()
    editor.open("変換規則：ab→a\n元文字列：ab\n目的文字列：c\n", encoding="cp932").says(
        "解けません"
    )
    expect(editor["#verdict"]).to_have_text(JAPANESE_ONLY)
    assert fits_its_width(editor.page)
    editor.box("目的文字列").fill("😀")
    assert editor.save()[1].endswith("目的文字列：😀\n")
    expect(editor["#notice"]).to_contain_text("UTF-8 で保存しました")
    editor["#notice-close"].click()
    editor.text().fill("変換規則：ab→a[\n元文字列：ab\n目的文字列：c\n")
    editor.says("1 行目：「ab→a[」に閉じる「]」がありません。")
    editor["#language"].click()
    editor.says("has no closing")


def test_an_input_method_types_into_every_field(chromium, editor):
    method = editor.page.context.new_cdp_session(editor.page)

    def compose(field, steps, value):
        field.fill("")
        for text in steps:
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            method.send("Input.imeSetComposition", {"text": text, **caret})
            expect(field).to_have_value(text)
        method.send("Input.insertText", {"text": steps[-1]})
        expect(field).to_have_value(value)

    compose(editor.box("Start"), ["ｋ", "か", "火"], "火")
    compose(editor.box("Left side of rule 0"), ["ｋ", "か", "火"], "火")
    compose(editor.box("Right side of rule 0"), ["ｚ"], "z")
    compose(editor.box("Goal"), ["ｚ"], "z")
    compose(editor.box("Limit of rule 0"), ["１", "１２"], "12")
    compose(editor.box("Par"), ["３"], "3")
    compose(editor.box("Name"), ["ｎ", "な", "名"], "名")
    editor.says("par is 3")
    expect(editor.text()).to_have_value(re.compile(r"name: 名\nrules: 火→z\[12\]"))
    editor["#blocks-tab"].click()
    editor["#goal-is-pattern"].click()
    compose(editor.box("Goal pattern"), ["ｋ", "か", "火"], "火")
    editor.says("Solvable in 0 moves")
    compose(editor.text(), ["き", "規則"], "規則")


def test_patterns_are_shown_as_text_kept_edited_and_played(editor):
    text = "# Two tokens?\nrules: TN->NT, NT->TN\nstart pattern: N*TN*\ngoal pattern: .*T.*T.*\n"
    editor.open(text).says("Unsolvable")
    expect(editor.box("Start pattern")).to_have_value("N*TN*")
    expect(editor["#goal .block:visible"]).to_have_count(0)
    editor["#play-tab"].click()
    expect(editor["#no-game"]).to_contain_text("The start is a pattern")
    editor.box("Goal pattern").fill("(N*T")
    editor.says('"(" has no closing ")"')
    editor.box("Goal pattern").fill("N+T")
    assert editor.save()[1] == text.replace(".*T.*T.*", "N+T")
    editor["#start-is-pattern"].click()
    editor.box("Start").fill("TNN")
    editor.says("Solvable in 2 moves")
    assert "start: TNN\ngoal pattern: N+T\n" in editor.save()[1]
    expect(editor["#target code"]).to_have_text("N+T")
    move(editor.page, 0, 1)
    expect(editor["#forecast"]).to_have_text("The goal is 1 move away.")
    move(editor.page, 0, 2)
    expect(editor["#forecast"]).to_have_text("You reached the goal in 2 moves!")


def test_a_goal_that_looks_like_a_pattern_becomes_one_at_a_click(editor):
    editor.box("Goal").fill("b+")
    editor["#as-pattern"].click()
    expect(editor.box("Goal pattern")).to_have_value("b+")
    editor.says("Solvable in 1 move")


def test_switching_an_end_to_a_pattern_and_back_keeps_it(editor):
    editor.open("rules: a->?\nstart: aa\ngoal: ??\n").says("Solvable in 2 moves")
    editor["#goal-is-pattern"].click()
    expect(editor.box("Goal pattern")).to_have_value(r"\?\?")
    editor.says("Solvable in 2 moves")
    editor["#goal-is-pattern"].click()
    expect(editor.box("Goal")).to_have_value("??")
    editor.open("rules: a->b\nstart: aa\ngoal pattern: .*b\n", "pattern.txt")
    editor["#goal-is-pattern"].dblclick()
    expect(editor.box("Goal pattern")).to_have_value(".*b")


def test_a_rule_that_must_be_used_is_shown_checked_and_follows_its_edits(editor):
    editor.open("rules: a->b, a->bb, b->c\nstart: a\ngoal: c\n").says("Solvable in 2 moves")
    editor["#require"].select_option("1")
    editor.says("It can be won without a→bb")
    expect(editor["#row-0 .outcome"]).to_have_text("! Must use")
    for side in "b", "c":  # On the way, it is the same as rule 0.
        editor.box("Right side of rule 1").fill(side)
    expect(editor["#must-use .block"]).to_have_text(["a", "c"])
    editor["#tightening .repair"].click()
    expect(editor["#row-0 .outcome"]).to_have_text("✓ 1 move")
    assert "must_use: a→c\n" in editor.save()[1]
    editor.page.get_by_role("button", name="Remove rule 1").click()
    assert "must_use" not in editor.save()[1]


def test_a_harder_start_is_offered_and_brings_its_par(editor):
    editor.open("rules: ab->ba\nstart: baba\ngoal: bbaa\npar: 1\n").says("Solvable in 1 move")
    editor["#find-harder"].click()
    editor["#harder .repair"].first.click()
    editor.says("Solvable in 4 moves")
    assert editor.save()[1] == "rules: ab->ba\nstart: aabb\ngoal: bbaa\npar: 4\n"
    expect(editor["#harder"]).to_be_hidden()


def test_on_a_phone_the_current_step_and_the_focused_control_stay_in_view(editor):
    editor.page.set_viewport_size(PHONE)
    rules = ", ".join(f"{a}->{b}" for a, b in pairwise("abcdefghijklm"))
    editor.open(f"rules: {rules}\nstart: a\ngoal: m\npar: 13\n").says("That is a shortcut")
    editor["#add-rewrite"].focus()
    for key in ["Shift+Tab"] * 36 + ["Tab"] * 36:
        press(editor.page, key)
        expect_uncovered(editor.page, ":focus")
    editor["#step-on"].evaluate("(button) => button.scrollIntoView(false)")
    expect_uncovered(editor.page, "#step-on")
    for _ in range(11):
        editor["#step-on"].press("Enter")
        expect_uncovered(editor.page, "#chain [aria-current], #step-on")
