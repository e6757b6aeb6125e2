import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, chromium_path, new_tab
from tests.helpers import unavailable


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        unavailable("Chromium is not on the PATH, and PERSPECTIFY_CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def server(home):
    with Server(home) as server:
        yield server


@pytest.fixture
def tab(browser, server):
    with new_tab(browser, server) as tab:
        yield tab
