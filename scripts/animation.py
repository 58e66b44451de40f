"""Films docs/animation.gif on the real page: `python -m scripts.animation`, after `make setup`."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page

from tests.browser.chromium import chromium
from tests.browser.driving import button, open_lesson, region
from tests.live import Server

ANIMATION = Path(__file__).parent.parent / "docs" / "animation.gif"
FRAME_MS = 100


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int = FRAME_MS) -> None:
        self.frames.append(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        self.durations.append(milliseconds)

    def roll_until(self, sight: Locator, *, then_hold: int, pace: float = 1) -> None:
        """`pace` is how much faster than life it plays."""
        self.page.mouse.move(0, 0)
        while not sight.is_visible():
            began = time.monotonic()
            self.shoot()
            time.sleep(max(0, FRAME_MS * pace / 1000 - (time.monotonic() - began)))
        for _ in range(8):  # what has just appeared is still moving
            self.shoot()
        self.shoot(then_hold)

    def save(self) -> None:
        """With one palette for all frames, a frame stores only what changed."""
        width, height = self.frames[0].size
        samples = self.frames[::4]
        strip = Image.new("RGB", (width, height * len(samples)))
        for index, frame in enumerate(samples):
            strip.paste(frame, (0, height * index))
        palette = strip.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(ANIMATION, save_all=True, append_images=rest, duration=self.durations, loop=0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, chromium() as browser:
        page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 720})
        film = Film(page)
        open_lesson(page, "Who gets evicted?")
        button(page, "Next chapter").click()
        film.roll_until(button(page, "Play this chapter"), then_hold=1500)
        page.get_by_role("button", name="did not grow").click()
        film.roll_until(page.locator(".outcome"), then_hold=2500, pace=3)

        open_lesson(page, "10 GiB free, and no room for 6")
        button(page, "Why, and fixes").first.click()
        film.roll_until(button(page, "Preview").first, then_hold=2000)
        button(page, "Preview").first.click()
        film.roll_until(region(page, "Preview"), then_hold=3000)
        film.save()


if __name__ == "__main__":
    main()
