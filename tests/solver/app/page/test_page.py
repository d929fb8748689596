"""Drives the editor in a real browser."""

import json
import re
import shutil

import pytest

import chainproof
from tests.support import serving

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
PATIENCE_MS = 120_000
TWO_STEPS = "rules: ab->c[2], b->d\nstart: abab\ngoal: cc\n"


@pytest.fixture(scope="module")
def address():
    with serving("blockll/1", "--jobs", 1) as (address, _):
        yield address


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, address):
    """A fresh page. It may raise no error, and load nothing from elsewhere."""
    faults = []
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: address in r.url or faults.append(r.url))
        page.goto(address)
        says(page, "Solvable in 1 move")
        yield page
    assert not faults


def says(page, text):
    expect(page.locator("#verdict")).to_contain_text(text)


def open_file(page, text, name="level.txt", encoding="utf-8"):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
    page.set_input_files("#file", file)


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def test_a_level_is_edited_broken_repaired_and_played_to_the_goal(page):
    open_file(page, TWO_STEPS)
    says(page, "Solvable in 2 moves")
    box(page, "Limit of rule 0").fill("1")
    says(page, "Unsolvable")
    page.locator(".repair", has_text="[2]").click()
    says(page, "Solvable in 2 moves")
    page.click("#play-tab")
    for uses, block in (("2 left", 3), ("1 left", 1)):
        page.get_by_role("button", name=uses).click()
        page.get_by_role("button", name=f"Apply at block {block}").click()
    expect(page.locator("#forecast")).to_have_text("You reached the goal in 2 moves!")


def test_the_keyboard_alone_loses_takes_back_and_wins_by_hints(page):
    open_file(page, TWO_STEPS)
    says(page, "Solvable in 2 moves")
    page.press("#solution-tab", "ArrowRight")
    for key in ("Tab", "ArrowDown", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#position")).to_have_attribute("aria-label", "abad")
    expect(page.locator("#forecast")).to_have_text("This position can no longer be won.")
    page.press("#take-back", "Enter")
    for left in ("2 moves", "1 move"):
        expect(page.locator("#forecast")).to_have_text(f"The goal is {left} away.")
        page.press("#hint", "Enter")
        page.keyboard.press("Enter")
    expect(page.locator("#forecast")).to_contain_text("You reached the goal")


def test_an_edit_withdraws_the_verdict_and_cancels_its_solve(page):
    held = []
    page.route("**/api/solve", lambda route: held.append(route))
    with page.expect_request("**/api/solve"):
        box(page, "Goal").fill("z")
    assert page.get_attribute("#verdict", "data-state") == "checking"
    assert page.locator("#chain li").count() == 0
    with page.expect_event("requestfailed") as failed:
        box(page, "Goal").fill("b")
    assert failed.value.post_data_json["level"]["goal"] == "z"
    page.unroute("**/api/solve")
    box(page, "Goal").fill("bb")
    says(page, "Solvable in 1 move")


def test_blocks_and_text_edit_one_level_and_undo_survives_a_reload(page):
    box(page, "Start").press("End")
    page.get_by_role("button", name="Insert b").click()
    says(page, "Solvable in 2 moves")
    page.click("#text-tab")
    expect(page.locator("#source")).to_have_value(re.compile("start: abb\n"))
    page.fill("#source", "rules: a->b[2\nstart: a\ngoal: b")
    says(page, "level:1:")
    page.reload()
    expect(page.locator("#source")).to_have_value(re.compile(r"a->b\[2\n"))
    page.keyboard.press("Control+z")
    says(page, "Solvable in 2 moves")
    page.keyboard.press("Control+Shift+z")
    says(page, "No verdict")
    page.fill("#source", "rules: x<=>y\nstart: xxy\ngoal: yyx")
    says(page, "Solvable in 1 move")
    page.click("#blocks-tab")
    expect(page.locator("#start .block")).to_have_text(["x", "x", "y"])


def test_rules_are_added_and_removed_and_the_chain_is_stepped_through(page):
    box(page, "Goal").fill("ba")
    page.click("#add-reverse")
    says(page, "Solvable in 1 move")
    page.click("#step-on")
    expect(page.locator("#chain [aria-current] > .string .block")).to_have_text(["b", "a"])
    page.get_by_role("button", name="Remove rule 2").click()
    says(page, "Unsolvable")


def test_a_set_is_opened_edited_and_saved_and_its_text_is_never_html(page):
    markup = "<img src=x>"
    levels = [{"name": name, "rules": ["i->😀"], "start": markup, "goal": "a"} for name in "xy"]
    levels[1]["name"] = markup
    open_file(page, "\n".join(map(json.dumps, levels)), "set.jsonl")
    page.select_option("#shelf", label=markup)
    box(page, "Goal").fill("<😀mg src=x>")
    says(page, "Solvable in 1 move")
    assert page.locator("main img").count() == 0
    with page.expect_download() as download:
        page.click("#save-all")
    assert [each.goal for each in chainproof.load(download.value.path())] == ["a", "<😀mg src=x>"]
    with page.expect_download() as download:
        page.click("#save")
    [saved] = chainproof.load(download.value.path())
    assert (saved.name, saved.start) == (markup, markup)


def test_the_page_speaks_japanese_and_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.click("#language")
    open_file(page, "変換規則：ab→a\n元文字列：ab\n目的文字列：c\n", encoding="cp932")
    says(page, "解けません")
    says(page, "目的文字列")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    keys = "async (file) => Object.keys((await import(file)).default)"
    assert page.evaluate(keys, "./words-ja.js") == page.evaluate(keys, "./words-en.js")
