"""Makes docs/screenshot.png from the real page: `python -m scripts.screenshot`, after `make setup`."""

import tempfile
from pathlib import Path

from tests.browser.chromium import chromium
from tests.browser.driving import button, open_lesson, region
from tests.live import Server

PICTURE = Path(__file__).parent.parent / "docs" / "screenshot.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        page = browser.new_page(
            base_url=server.url, viewport={"width": 1920, "height": 1080}, reduced_motion="reduce"
        )
        open_lesson(page, "10 GiB free, and no room for 6")
        button(page, "Why, and fixes").first.click()
        button(page, "Preview").first.click()
        region(page, "Preview").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
