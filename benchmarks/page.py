"""The page on Kubernetes' largest supported cluster, in Chromium."""

import time
from collections.abc import Iterator
from random import Random

from playwright.sync_api import Browser, Page

from benchmarks import workloads
from benchmarks.rows import SLOW_REPEATS, Row, require
from tests.browser.chromium import chromium, find_chromium
from tests.live import Client, Server

NODES, PODS = 5000, 150_000
SIZE = f"{NODES:,} nodes, {PODS:,} pods"
GROWING_APPS, PLAY_SECONDS, SPEED = 100, 10, 10

_GAPS_BETWEEN_FRAMES = """async (seconds) => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [await frame()];
  while (times.at(-1) - times[0] < seconds * 1000) times.push(await frame());
  return times.slice(1).map((time, n) => (time - times[n]) / 1000);
}"""


def _new_page(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1920, "height": 1080})


def _show(page: Page, box: Client) -> None:
    page.goto(f"{box.server_url}/s/{box.id}/#token={box.token}")
    page.locator(".fleet canvas").wait_for(timeout=120_000)


def first_picture(browser: Browser, box: Client) -> Row:
    row = Row(f"First picture in the browser: {SIZE}", target=2)
    for _ in range(SLOW_REPEATS):
        with _new_page(browser) as page, row.timing():
            _show(page, box)
    return row


def playback(browser: Browser, box: Client, resource: str, replicas: int) -> list[Row]:
    """Usage grows on most nodes, while a Deployment is scaled up each second."""
    sizes: list[int] = []
    with _new_page(browser) as page:
        page.on("websocket", lambda socket: socket.on("framereceived", lambda data: sizes.append(len(data))))
        _show(page, box)
        page.get_by_label("Bars measure").get_by_text(resource).filter(visible=True).click()
        page.locator(".nodes span.hint").get_by_text(resource, exact=True).wait_for(timeout=120_000)
        box.play(speed=SPEED)
        sizes.clear()
        began, gaps = time.perf_counter(), []
        for number in range(PLAY_SECONDS):
            scale = {"spec": {"replicas": replicas}}
            box.act(patch={"kind": "Deployment", "name": f"app-{number}", "patch": scale})
            gaps += page.evaluate(_GAPS_BETWEEN_FRAMES, 1)
        traffic = sum(sizes) / (time.perf_counter() - began) / 1000
        require(box.get()["playback"]["playing"], "playback stopped by itself")
        box.play(False)
    require(bool(sizes), "nothing came down the stream")
    work = f"Playback, with bars of {resource}: {SIZE}"
    return [
        Row(work, [len(gaps) / sum(gaps)], target=30, unit="frames/s"),
        Row(work, [traffic], target=200, unit="kB/s"),
    ]


def largest(server: Server, random: Random) -> Iterator[Row]:
    require(bool(find_chromium()), "there is no Chromium on PATH")
    box = Client.create(server.url, seed=random.getrandbits(32))
    for objects in (workloads.nodes(random, NODES), workloads.deployments(random, "plain", PODS)):
        box.act(apply=objects)
        box.run()
    require(box.get("picture/")["totals"]["running"] == PODS, "not every pod is Running")
    with chromium() as browser:
        rows = [first_picture(browser, box)]
        for number in range(GROWING_APPS):
            box.act(use={"selector": f"app=app-{number}", "memory": "4Gi", "over": "10m"})
        rows += playback(browser, box, "Memory", 200) + playback(browser, box, "CPU", 300)
    yield from rows
