"""`convert --to html`: a pack that plays from disk."""

import json
import re

import pytest

from tests.support import run

MARKUP = '</script><img src=x onerror="alert(1)"><!-- $title'
LEVELS = [
    {"name": MARKUP, "rules": ["ab→c[2]", "b→d"], "start": "abab", "goal": "cc", "par": 2},
    {"name": "two", "rules": ["😀→q", "⇔[1]"], "start": "😀z", "goal": "zq", "answer": "😀z→qz→zq"},
]
PATTERNED = {"rules": ["→b", "a⇔c"], "start": "a" * 40, "goal_pattern": "(a*)*c|c+b"}


def convert(folder, levels, *options):
    source = folder / "<b>&pack.jsonl"
    source.write_text("\n".join(json.dumps(level | {"note": "spoiler"}) for level in levels))
    return run("convert", source, "--to", "html", *options)


def pack_in(html):
    return json.loads(re.search('type="application/json">(.*?)</script>', html)[1])


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    finished = convert(folder, LEVELS)
    assert (finished.returncode, finished.stderr) == (0, "")
    (folder / "pack.html").write_text(finished.stdout, encoding="utf-8")
    return folder / "pack.html"


def test_a_pack_holds_par_but_no_answer_and_no_note(pack):
    html = pack.read_text(encoding="utf-8")
    assert [(level["name"], level["par"]) for level in pack_in(html)["levels"]] == [
        (MARKUP, 2),
        ("two", 2),
    ]
    assert "qz" not in json.dumps(pack_in(html))
    assert "spoiler" not in html


def test_a_level_that_the_board_cannot_play_is_named_and_left_out(tmp_path):
    long = LEVELS[0] | {"name": "long", "start": "a" * 501}
    open_start = {"name": "open", "rules": ["a→b"], "start_pattern": "a+", "goal": "b"}
    finished = convert(tmp_path, [long, {"name": "typo"}, open_start, LEVELS[1]])
    assert finished.returncode == 2
    assert "long does not fit the html format" in finished.stderr
    assert "open does not fit the html format: its start is a pattern" in finished.stderr
    assert ':2: "rules" is missing' in finished.stderr
    assert [level["name"] for level in pack_in(finished.stdout)["levels"]] == ["two"]


def test_a_pack_is_played_from_disk_on_a_phone_and_keeps_its_progress(page, pack):
    from .driving import PHONE, expect, fits_its_width, move, press, shows

    page.set_viewport_size(PHONE)
    page.goto(pack.as_uri())
    expect(page.locator("#level-name")).to_have_text(MARKUP)
    expect(page).to_have_title("<b>&pack")
    assert page.locator("main img, h1 b").count() == 0
    move(page, 1, 2)
    press(page, "Control+z")
    move(page, 0, 3)
    move(page, 0, 1)
    expect(page.locator("#forecast")).to_contain_text("in 2 moves! That is par.")
    press(page, "Enter", "Enter", "Enter")
    shows(page, "qz")
    page.reload()
    shows(page, "qz")
    expect(page.locator("#solved")).to_have_text("1 of 2 solved")
    page.click("#language")
    page.locator("#choices button").last.click()
    page.get_by_role("button", name="全体に適用").click()
    expect(page.locator("#forecast")).to_contain_text("全問クリアです。")
    assert fits_its_width(page)
    assert page.evaluate("performance.getEntriesByType('resource')") == []
    page.click("#language")  # Pages on disk may share their storage.


def test_a_script_that_got_into_a_pack_would_not_run(tab, pack, tmp_path):
    from .driving import expect

    scripts = '<script>ran = 1</script><script src="data:text/javascript,ran = 1"></script>'
    spoilt = pack.read_text(encoding="utf-8").replace("<main>", f"<main>{scripts}")
    (tmp_path / "pack.html").write_text(spoilt, encoding="utf-8")
    tab.goto((tmp_path / "pack.html").as_uri())
    expect(tab.locator("#levels button")).to_have_count(2)
    assert tab.evaluate("typeof ran") == "undefined"


def test_a_goal_pattern_is_won_by_touch(chromium, tmp_path):
    from .driving import PHONE, expect, shows

    (tmp_path / "pack.html").write_text(convert(tmp_path, [PATTERNED]).stdout, encoding="utf-8")
    with chromium.new_context(locale="en", viewport=PHONE, has_touch=True) as phone:
        page = phone.new_page()
        page.goto((tmp_path / "pack.html").as_uri())
        expect(page.locator("#target code")).to_have_text(PATTERNED["goal_pattern"])
        for rule, string in (0, "a" * 40 + "b"), (1, "c" * 40 + "b"):
            expect(page.locator("#forecast")).not_to_contain_text("You reached")
            page.locator("#choices button").nth(rule).tap()
            page.locator("#position button").last.tap()
            shows(page, string)
        expect(page.locator("#forecast")).to_contain_text("You reached the goal in 2 moves!")


def test_hints_are_in_a_pack_only_if_asked_for_and_are_shown_on_request(page, tmp_path):
    from .driving import expect

    hinted = LEVELS[0] | {"hint": [MARKUP, "Mind the b."]}
    assert "Mind the b" not in convert(tmp_path, [hinted]).stdout
    html = convert(tmp_path, [hinted, LEVELS[1]], "--hints", "--title", "Ours").stdout
    (tmp_path / "pack.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "pack.html").as_uri())
    expect(page.locator("h1")).to_have_text("Ours")
    expect(page.locator("#help")).to_contain_text("Par is the number of moves")
    for count in range(3):
        expect(page.locator("#hints li")).to_have_text(hinted["hint"][:count])
        page.click("#hint" if count < 2 else "#next")
    expect(page.locator("#hint")).to_be_hidden()
    expect(page.locator("#hints li")).to_have_count(0)


def test_the_arrows_work_at_once_and_a_place_to_insert_fits_a_finger(page, tmp_path):
    from .driving import PHONE, press, shows

    level = {"rules": ["a→c", "→b"], "start": "aaa", "goal": "abaa"}
    (tmp_path / "pack.html").write_text(convert(tmp_path, [level]).stdout, encoding="utf-8")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "pack.html").as_uri())
    shows(page, "aaa")
    press(page, "ArrowDown", "Enter")
    boxes = [place.bounding_box() for place in page.locator("#position button").all()]
    assert [min(box["width"], box["height"]) >= 44 for box in boxes] == [True] * 4
    page.click("h1")
    press(page, "ArrowRight", "ArrowRight", "Enter")
    shows(page, "abaa")
