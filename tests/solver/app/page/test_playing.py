"""Play in the editor, in a real browser."""

import json
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from chainproof.page.models import PageLevel
from chainproof.page.playable import automaton_of
from chainproof.puzzles.level import Match
from tests import oracle
from tests.strategies import pattern_levels, turning_levels
from tests.support import make_level, serving
from .driving import (
    LAPTOP,
    PHONE,
    TWO_STEPS,
    expect,
    expect_uncovered,
    fits_its_width,
    move,
    press,
    shows,
)


def test_on_a_phone_the_keyboard_alone_loses_takes_back_and_wins_by_hints(editor):
    page = editor.page
    page.set_viewport_size(PHONE)
    editor.open(TWO_STEPS).says("Solvable in 2 moves")
    page.reload()
    editor.says("Solvable in 2 moves")
    press(page, "Tab", "Enter", "ArrowDown", "Enter", "ArrowRight", "Enter")
    shows(page, "abad")
    expect(editor["#forecast"]).to_have_text("This position can no longer be won.")
    editor.says("This game is lost")
    expect(editor["#position"]).to_be_in_viewport(ratio=1)
    verdict, string = (editor[part].bounding_box() for part in ("#verdict", "#position"))
    assert verdict["y"] + verdict["height"] <= string["y"]
    assert fits_its_width(page)
    page.press("#take-back", "Enter")
    for left in ("2 moves", "1 move"):
        expect(editor["#forecast"]).to_have_text(f"The goal is {left} away.")
        page.press("#hint", "Enter")
        press(page, "Enter")
    expect(editor["#forecast"]).to_contain_text("You reached the goal")


def test_undo_takes_back_a_move_and_a_game_survives_other_levels_and_stray_edits(editor):
    page = editor.page
    editor.open(f"{TWO_STEPS}\nrules: x->y\nstart: x\ngoal: y\n").says("Solvable in 2 moves")
    editor.box("Name").fill("edited")
    editor["#play-tab"].click()
    move(page, 0, 1)
    press(page, "Control+z")
    shows(page, "abab")
    press(page, "Control+z", "Control+Shift+z")
    shows(page, "cab")
    expect(editor.box("Name")).to_have_value("edited")
    editor.pick(1)
    shows(page, "x")
    editor.pick(0)
    shows(page, "cab")
    editor.box("Start").fill("ababb")
    shows(page, "ababb")
    editor["#undo"].click()
    shows(page, "cab")


def test_enter_plays_the_place_that_is_raised(editor):
    page = editor.page
    editor.open(TWO_STEPS).says("Solvable in 2 moves")
    editor["#play-tab"].click()
    editor["#choices button"].first.click()
    page.get_by_role("button", name="Apply at block 3").hover()
    expect(editor["#position .cell:nth-child(3) .aimed"]).to_have_count(1)
    press(page, "ArrowLeft")
    expect(editor["#position .cell:nth-child(-n+2) .aimed"]).to_have_count(2)
    expect(editor["#position .aimed"]).to_have_count(2)
    press(page, "Enter")
    shows(page, "cab")


def test_any_raised_block_makes_the_move_that_is_raised(editor):
    editor.open("rules: aa->b, <=>\nstart: aaac\ngoal: cba\n").says("Solvable in 2 moves")
    editor["#play-tab"].click()
    for rule, block, string in (0, 1, "bac"), (0, 2, "abc"), (1, 3, "caaa"):
        editor["#choices button"].nth(rule).click()
        editor["#position .block"].nth(block).click()
        shows(editor.page, string)
        editor["#take-back"].click()


def test_restart_is_undone_and_undo_in_a_game_changes_no_level(editor):
    page = editor.page
    editor.open(f"{TWO_STEPS}\n{TWO_STEPS}").box("Name").fill("edited")
    editor.pick(1)
    editor["#play-tab"].click()
    move(page, 0, 1)
    move(page, 0, 2)
    editor["#restart"].click()
    shows(page, "abab")
    editor["#undo"].click()
    shows(page, "cc")
    editor["#restart"].click()
    page.get_by_role("button", name="Undo restart").click()
    shows(page, "cc")
    editor["#restart"].click()
    page.evaluate("document.activeElement.blur()")
    press(page, *["Control+z"] * 6)
    shows(page, "abab")
    expect(editor["#undo"]).to_be_disabled()
    expect(editor["#row-0 .name"]).to_have_text("edited")


PLACES = """() => [...document.querySelectorAll("#game-tools button, #choices button")]
    .map((each) => each.getBoundingClientRect()).map(({ x, y, width }) => [x, y, width])"""


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_no_button_moves_as_the_string_wraps_and_the_game_is_lost_or_won(editor, screen):
    page = editor.page
    page.set_viewport_size(screen)
    long = "b" * 14
    editor.open(f"rules: a->{long}[10], {long}->c, a->d\nstart: a\ngoal: c\n").says("2 moves")
    editor["#go-play"].click()
    places = page.evaluate(PLACES)

    def click(selector, number=0, count=1):
        """With the mouse alone: a locator's click may scroll."""
        box = editor[selector].nth(number).bounding_box()
        page.mouse.click(box["x"] + 9, box["y"] + 9, click_count=count)

    for rule, string in (0, long), (1, "c"), (None, "a"), (2, "d"):
        if rule is None:
            click("#take-back", count=2)
        else:
            click("#choices button", rule)
            click("#position button")
        shows(page, string)
        assert page.evaluate(PLACES) == places
    editor.says("This game is lost")
    assert page.evaluate(PLACES) == places


def test_level_20_fits_a_laptop_with_all_its_buttons(editor):
    editor.page.set_viewport_size(LAPTOP)
    editor["#examples"].select_option("blockll/20")
    editor["#play-tab"].click()
    editor.says("Solvable in 16 moves")
    editor["#choices button:enabled"].first.click()
    assert editor.page.evaluate("scrollY") == 0
    expect_uncovered(editor.page, "#game button, #position, #target")


def test_play_goes_on_by_itself_when_the_server_is_back(visit):
    with serving("--jobs", 1) as (address, _):
        editor = visit(address).says("Solvable")
        editor.open(TWO_STEPS).says("Solvable in 2 moves")
        editor["#play-tab"].click()
    move(editor.page, 0, 1)
    expect(editor["#forecast"]).to_contain_text("The server does not answer")
    with serving("--jobs", 1, "--port", urlsplit(address).port):
        expect(editor["#forecast"]).to_have_text("The goal is 1 move away.")
        expect(editor["#hint"]).to_be_enabled()


POSITIONS = """async ([levels, goals]) => {
    const { afterMove, automata, isWon, places } = await import("./game.js");
    goals.forEach((entry) => automata.set(...entry));
    const next = (now) => now.rules.flatMap((_, rule) =>
        places(now, rule).map((position) => afterMove(now, { rule, position })));
    return JSON.stringify(levels.map((level) =>
        next(level).flatMap(next).map((now) => [now.start, Boolean(isWon(now))])));
}"""


def test_the_board_allows_the_moves_and_sees_the_wins_that_the_oracle_does(page):
    levels = [make_level("😀→, →😀[1], 😀⇔a", "a😀😀", "a"), *turning_levels(1, 20)]
    levels += [level for level in pattern_levels(1, 40) if level.start_pattern is None]
    levels += [replace(level, match=Match.FIRST) for level in levels]
    drafts = [PageLevel.of(level).model_dump(mode="json") for level in levels]
    goals = [[p, automaton_of(p)] for level in levels if (p := level.goal_pattern) is not None]
    found = json.loads(page.evaluate(POSITIONS, [drafts, goals]))
    assert {won for positions in found for _, won in positions} == {True, False}
    for level, positions in zip(levels, found, strict=True):
        after_one = oracle.next_states(level, oracle.first_state(level))
        strings = [after for state in after_one for after, _ in oracle.next_states(level, state)]
        assert positions == [[string, bool(oracle.is_goal(level, string))] for string in strings]
