"""Real browsers: Chromium, and Firefox through WebDriver BiDi. One that is missing is skipped."""

import shutil

import pytest

from tests.support import serving

PATIENCE_MS = 90_000
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
DESKTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="package")
def address():
    with serving("blockll/1", "--jobs", 1) as (address, _):
        yield address


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package", params=PROGRAMS)
def tab(request, downloads):
    """One for all the tests of a browser, since a new one costs as much as a test."""
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not path:
        pytest.skip(f"{request.param} is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    options = {"executable_path": path, "downloads_path": downloads}
    if request.param == "firefox":
        # Its panel of downloads would take the focus, and keep it.
        no_panel = {"browser.download.alwaysOpenPanel": False, "browser.download.panel.shown": True}
        options |= {"channel": "moz-firefox", "firefox_user_prefs": no_panel}
    with playwright.sync_playwright() as driver, driver[request.param].launch(**options) as browser:
        context = browser.new_context(locale="en", reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def page(tab, address):
    """The tab, with nothing stored. No page may raise an error."""
    faults = []

    def note(fault):
        faults.append(fault.error)

    tab.set_viewport_size(DESKTOP)
    tab.goto(f"{address}icon.svg")
    tab.evaluate("[localStorage, sessionStorage].forEach((each) => each.clear())")
    tab.context.on("weberror", note)
    yield tab
    tab.context.remove_listener("weberror", note)
    for other in tab.context.pages[1:]:
        other.close()
    assert not faults


@pytest.fixture
def chromium(tab):
    """For what only Chromium lets a test do: to drag, to touch, and to be the input method."""
    if tab.context.browser.browser_type.name != "chromium":
        pytest.skip("Firefox cannot be driven so")
    return tab.context.browser


@pytest.fixture
def visit(page, address, downloads):
    """Opens the editor."""
    from .driving import Editor

    def visit(address=address, tab=page):
        tab.goto(address)
        return Editor(tab, downloads)

    return visit


@pytest.fixture
def editor(visit):
    return visit().says("Solvable in 1 move")
