"""Real browsers: Chromium, and Firefox through WebDriver BiDi. One that is missing is skipped."""

import shutil

import pytest

from tests.support import serving

PATIENCE_MS = 120_000
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="package")
def address():
    with serving("blockll/1", "--jobs", 1) as (address, _):
        yield address


@pytest.fixture(scope="package", params=PROGRAMS)
def browser(request):
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if not path:
        pytest.skip(f"{request.param} is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    channel = "moz-firefox" if request.param == "firefox" else None
    with (
        playwright.sync_playwright() as driver,
        driver[request.param].launch(executable_path=path, channel=channel) as browser,
    ):
        try:
            browser.new_context().close()
        except playwright.Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip(f"this Playwright is too new for {request.param} {browser.version}")
        yield browser


@pytest.fixture
def context(browser):
    """A fresh profile. No page of it may raise an error, or load anything from elsewhere."""
    faults = []
    own = "http://127.0.0.1:", "file:", "data:", "blob:"
    with browser.new_context(locale="en") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        yield context
    assert not faults


@pytest.fixture
def editor(context, address, tmp_path):
    from .driving import Editor

    return Editor(context, address, tmp_path).says("Solvable in 1 move")
