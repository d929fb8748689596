"""Does in a page what a person would."""

from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

TWO_STEPS = "rules: ab->c[2], b->d\nstart: abab\ngoal: cc\n"
PHONE = {"width": 380, "height": 700}


def move(page, rule, block):
    page.locator("#choices button").nth(rule).click()
    page.get_by_role("button", name=f"Apply at block {block}").click()


def shows(page, string):
    expect(page.locator("#position")).to_have_attribute("aria-label", string)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


class Editor:
    def __init__(self, context, address, folder):
        self.page, self.folder = context.new_page(), folder
        self.page.goto(address)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def says(self, text):
        expect(self["#verdict"]).to_contain_text(text)
        return self

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def open(self, text, name="level.txt", encoding="utf-8"):
        (self.folder / name).write_bytes(text.encode(encoding))
        self["#file"].set_input_files(self.folder / name)
        expect(self["#file-name"]).to_have_text(name)
        return self

    def pick(self, number):
        self[f"#row-{number}"].click()

    def text(self):
        """The Text view's box, once it can be typed in."""
        self["#text-tab"].click()
        expect(self["#source"]).to_be_editable()
        return self["#source"]

    def save(self, button=None, encoding="utf-8"):
        """The name and the text of the file that Ctrl-S or `button` gives."""
        with self.page.expect_download() as download:
            self[button].click() if button else press(self.page, "Control+s")
        file = download.value
        return file.suggested_filename, Path(file.path()).read_bytes().decode(encoding)
