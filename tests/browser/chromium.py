"""Starts the Chromium on PATH. The screenshot script uses this too."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# The shell comes first: a whole browser spends seconds on its own toolbars for each new profile.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=list(flags))
        yield browser
        browser.close()
