"""Does in a page what a person would."""

import re
import time

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

TWO_STEPS = "rules: ab->c[2], b->d\nstart: abab\ngoal: cc\n"
LAPTOP = {"width": 1280, "height": 650}
PHONE = {"width": 380, "height": 700}


def move(page, rule, block):
    page.locator("#choices button").nth(rule).click()
    page.get_by_role("button", name=f"Apply at block {block}").click()


def shows(page, string):
    expect(page.locator("#position")).to_have_attribute("aria-label", string)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_uncovered(page, selector):
    """All of it comes onto the screen, with nothing over it. Firefox may scroll a moment late."""
    is_uncovered = """(all) => all.length && all.every((each) => {
        const { left, right, top, bottom } = each.getBoundingClientRect();
        const at = (y) => document.elementFromPoint((left + right) / 2, y);
        return [top + 2, bottom - 2].every((y) => each.contains(at(y)));
    })"""
    for _ in range(60):
        page.evaluate("new Promise(requestAnimationFrame)")
        if page.locator(selector).evaluate_all(is_uncovered):
            return
    raise AssertionError(f"{selector} is covered, or off the screen")


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


class Editor:
    def __init__(self, page, downloads):
        self.page, self._downloads = page, downloads

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def says(self, text):
        expect(self["#verdict"]).to_contain_text(text)
        return self

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def open(self, text, name="level.txt", encoding="utf-8"):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
        self["#file"].set_input_files(file)
        expect(self["#file-name"]).to_have_text(name)
        return self

    def resume(self, name):
        self["#show-drafts"].click()
        self.page.locator(".draft", has_text=name).click()

    def pick(self, number):
        self[f"#row-{number}"].click()

    def text(self):
        """The Text view's box, once it can be typed in."""
        self["#text-tab"].click()
        expect(self["#source"]).to_be_editable()
        return self["#source"]

    def retype(self, old, new):
        expect(self.text()).to_have_value(re.compile(re.escape(old)))
        self.text().fill(self.text().input_value().replace(old, new))

    def save(self, button=None, encoding="utf-8"):
        """The name and the text of the file that Ctrl-S or `button` gives."""
        ask = self[button].click if button else lambda: press(self.page, "Control+s")
        if self.page.context.browser.browser_type.name == "chromium":
            with self.page.expect_download() as download:
                ask()
            name, path = download.value.suggested_filename, download.value.path()
        else:  # Playwright reports no download of Firefox.
            ask()
            path = _finished_file(self._downloads)
            name = path.name
        text = path.read_bytes().decode(encoding)
        path.unlink()
        return name, text


def _finished_file(folder):
    """Firefox keeps a file empty until its part is complete."""
    for _ in range(1800):
        for path in folder.iterdir():
            if path.suffix != ".part" and path.exists() and path.stat().st_size:
                return path
        time.sleep(0.05)
    pytest.fail("nothing was downloaded")
