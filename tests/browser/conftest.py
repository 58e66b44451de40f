import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import chromium, find_chromium

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


# Playwright holds an event loop while it is open, and Django refuses queries beside one.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("needs Chromium on PATH")
    with chromium("--disable-gpu") as browser:  # an emulated one is slower than none
        yield browser


@pytest.fixture
def tolerated():
    """Patterns of the console errors that a test provokes. Chromium logs each failed request as one."""
    return []


@pytest.fixture
def motion():
    """Without a GPU, animations take most of a test's time. A file that is about them overrides this."""
    return "reduce"


@pytest.fixture
def new_person(browser, server_url, tolerated, motion):
    """Makes a page in a fresh profile. Any other error in its console fails the test."""
    errors, contexts = [], []

    def new_page(**options):
        usual = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": motion}
        context = browser.new_context(base_url=server_url, **usual | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: errors.append(str(event.error)))
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert [error for error in errors if not any(re.search(pattern, error) for pattern in tolerated)] == []


@pytest.fixture
def page(new_person):
    return new_person()
