import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import CHROMIUM, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium isn't on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def tab(browser):
    """One for all tests of a file, since a new one costs more than most of them."""
    page = browser.new_page()
    page.troubles = []
    note = page.troubles.append
    page.on("console", lambda message: note(message.text))
    page.on("pageerror", lambda error: note(str(error)))
    page.on("dialog", lambda dialog: (note(dialog.message), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(("file:", "blob:")) or note(asked.url))
    return page


@pytest.fixture
def visit(tab):
    """Fails the test on any console message, error, dialog or request beyond the disk."""

    def go(folder, address=""):
        tab.goto((folder / "report.html").as_uri() + address)
        tab.locator("#filters select").first.wait_for(state="attached")
        return tab

    yield go
    tab.evaluate("localStorage.clear()")
    tab.goto("about:blank")
    troubles, tab.troubles[:] = list(tab.troubles), []
    assert troubles == []
