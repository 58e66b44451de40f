"""A lecture hall on one server: its viewers, its students, and its memory over time."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from itertools import count, cycle, islice, starmap
from random import Random
from statistics import median

import aiohttp
import psutil
from uvicorn.loops.auto import auto_loop_factory

from benchmarks import tabs, workloads
from benchmarks.rows import Row, p95, require
from benchmarks.tabs import Link, Tab
from benchmarks.workloads import LARGEST, Json
from sandbox.lessons import lessons
from tests.deployment import Deployment, lacking
from tests.live import PATIENCE, Server
from tests.manifests import deployment, node

VIEWERS, STUDENTS = 300, 100
CLICK_SECONDS, CLICKS = 2, 20
VOTING_SECONDS = 3
SOAK_STUDENTS, SOAK_CLICKS, SOAK_SAMPLES = 50, 10, 120
SMALL = [node("node-0"), node("node-1"), node("node-2"), deployment(replicas=12)]


@dataclass
class Hall:
    """`processes` run kubesandbox, and `stores` are its PostgreSQL and Redis."""

    name: str
    urls: Iterator[str]
    processes: list[psutil.Process]
    stores: list[psutil.Process]
    random: Random
    http: aiohttp.ClientSession

    def cpu_seconds(self) -> float:
        backends = [child for store in self.stores for child in store.children()]
        return sum(sum(each.cpu_times()[:4]) for each in (*self.processes, *self.stores, *backends))

    def mebibytes(self) -> float:
        return sum(each.memory_info().rss for each in self.processes) / 2**20

    async def sandbox(self, objects: list[Json]) -> tuple[Tab, Link]:
        """Its owner's tab, and the link to view it."""
        url, seed = next(self.urls), self.random.getrandbits(32)
        async with self.http.post(f"{url}/api/v1/sandboxes/", json={"seed": seed}) as answer:
            require(answer.ok, f"no sandbox was made: {await answer.text()}")
            access = await answer.json()
        owner = Tab(self.http, Link(url, access["id"], access["token"]), self.random, can_edit=True)
        await owner.act({"apply": objects})
        await settle(owner)
        return owner, replace(owner.link, token=access["viewToken"])

    def viewer(self, link: Link) -> Tab:
        return Tab(self.http, replace(link, server_url=next(self.urls)), self.random, can_edit=False)


type Trial = Callable[[Hall], Awaitable[list[Row]]]
type Group = Callable[[Server, Random], Iterable[Row]]


async def settle(tab: Tab) -> None:
    run = await tab.call("POST", "run/", {"until": "settled", "wait": True})
    require(run["state"] == "finished", f"a run is {run['state']}: {run['error']}")


@asynccontextmanager
async def opened(crowd: Iterable[Tab]) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        for tab in crowd:
            await stack.enter_async_context(tab.open())
        yield


def usage_changes(random: Random) -> Iterator[Json]:
    for mebibytes in cycle(random.sample(range(100, 1000), 100)):
        yield {"use": {"selector": "app=web", "memory": f"{mebibytes}Mi"}}


def clicks(random: Random) -> Iterator[Json]:
    """Every other one scales the Deployment, which only shows once playback has got to it."""
    for change, replicas in zip(usage_changes(random), cycle((14, 11, 13, 12))):
        yield change
        yield {"patch": {"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": replicas}}}}


async def click(owner: Tab, action: Json, watching: list[Tab]) -> list[float]:
    """The time until each tab has a changed bar."""
    began, arrivals = time.perf_counter(), [tab.when_a_bar_changes() for tab in watching]
    async with asyncio.timeout(PATIENCE):
        await owner.act(action)
        return [await arrival - began for arrival in arrivals]


async def work(owner: Tab, actions: Iterable[Json], watching: list[Tab]) -> list[float]:
    """Play, and click at a steady pace. A late click's delay counts from when it was due."""
    await owner.call("PUT", "playback/", {"playing": True})
    delays: list[float] = []
    for due, action in zip(count(time.perf_counter() + CLICK_SECONDS, CLICK_SECONDS), actions):
        late = max(time.perf_counter() - due, 0)
        await asyncio.sleep(due - time.perf_counter())
        delays += [late + delay for delay in await click(owner, action, watching)]
    return delays


async def check(owner: Tab, watching: list[Tab]) -> None:
    await owner.call("PUT", "playback/", {"playing": False})
    await settle(owner)
    picture = await owner.call("GET", "picture/")
    require(picture["totals"]["running"] == picture["workloads"][0]["wanted"], "not every pod is Running")
    for tab in watching:
        await tab.shows(picture)


async def viewers(hall: Hall) -> list[Row]:
    presenter, link = await hall.sandbox(SMALL)
    crowd = [hall.viewer(link) for _ in range(VIEWERS)]
    async with opened([presenter, *crowd]):
        cpu, messages = hall.cpu_seconds(), sum(tab.messages for tab in crowd)
        delays = await work(presenter, islice(clicks(hall.random), CLICKS), crowd)
        cpu, messages = hall.cpu_seconds() - cpu, sum(tab.messages for tab in crowd) - messages
        await check(presenter, crowd)
    size = f"{VIEWERS} viewers, {hall.name}"
    return [
        Row(f"Presenter's click until a viewer's bar changes, p95: {size}", delays, target=0.25, pick=p95),
        Row(f"Server's CPU for each message sent: {size}", [cpu / messages * 1e6], unit="µs"),
    ]


async def votes(hall: Hall) -> list[Row]:
    teacher, link = await hall.sandbox(SMALL)
    await teacher.call("PUT", "lesson/", {"text": next(iter(lessons().values())).text})
    await teacher.call("PUT", "lesson/place/", {"chapter": 1, "phase": "ready"})
    crowd = {f"student-{number:016}": hall.viewer(link) for number in range(VIEWERS)}
    size = f"{VIEWERS} votes in {VOTING_SECONDS} s, {hall.name}"
    row = Row(f"A vote until it is answered, p95: {size}", pick=p95)

    async def vote(key: str, tab: Tab) -> None:
        await asyncio.sleep(hall.random.uniform(0, VOTING_SECONDS))
        with row.timing():
            await tab.call("POST", "students/", {"student": key, "vote": hall.random.randint(1, 3)})

    async with opened([teacher, *crowd.values()]):
        for key, tab in crowd.items():
            await tab.call("POST", "students/", {"student": key})
        counted = [
            tab.when(lambda message: message.classroom and sum(message.classroom.tally.values()) == VIEWERS)
            for tab in (teacher, *crowd.values())
        ]
        cpu, began = hall.cpu_seconds(), time.perf_counter()
        await asyncio.gather(*starmap(vote, crowd.items()))
        last = max(await asyncio.wait_for(asyncio.gather(*counted), PATIENCE))
        cpu = hall.cpu_seconds() - cpu
    return [
        row,
        Row(f"First vote until everyone has the whole tally: {size}", [last - began]),
        Row(f"Server's CPU for each vote: {size}", [cpu / VIEWERS * 1000], unit="ms"),
    ]


async def students(hall: Hall) -> list[Row]:
    crowd = [(await hall.sandbox(SMALL))[0] for _ in range(STUDENTS)]

    async def study(tab: Tab) -> list[float]:
        actions = list(islice(clicks(hall.random), offset := hall.random.randrange(2), offset + CLICKS))
        await asyncio.sleep(hall.random.uniform(0, CLICK_SECONDS))
        return await work(tab, actions, [tab])

    async with opened(crowd):
        cpu, messages = hall.cpu_seconds(), sum(tab.messages for tab in crowd)
        delays = [delay for each in await asyncio.gather(*map(study, crowd)) for delay in each]
        cpu, messages = hall.cpu_seconds() - cpu, sum(tab.messages for tab in crowd) - messages
        for tab in crowd:
            await check(tab, [tab])
    size = f"{STUDENTS} students, {hall.name}"
    return [
        Row(f"Click until the bar changes, p95: {size}", delays, target=0.3, pick=p95),
        Row(f"Server's CPU for each click: {size}", [cpu / len(delays) * 1000], unit="ms"),
        Row(
            f"Messages for each click, fewer if playback gave way: {size}", [messages / len(delays)], unit=""
        ),
    ]


async def soak(hall: Hall) -> list[Row]:
    """Students make a sandbox, work in it before two viewers who come and go, and leave it for a new one."""
    minutes = float(os.environ.get("SOAK_MINUTES", 20))
    end, made = time.monotonic() + minutes * 60, count()

    async def keep_starting_over() -> None:
        await asyncio.sleep(hall.random.uniform(0, CLICK_SECONDS * SOAK_CLICKS))
        while time.monotonic() < end:
            owner, link = await hall.sandbox(SMALL)
            actions = clicks(hall.random)
            async with owner.open():
                for _ in range(2):
                    async with hall.viewer(link).open() as guest:
                        await work(owner, islice(actions, SOAK_CLICKS // 2), [owner, guest])
                if next(made) % 10:  # the tenth is left playing
                    await check(owner, [owner])

    samples = []
    async with asyncio.TaskGroup() as group:
        for _ in range(SOAK_STUDENTS):
            group.create_task(keep_starting_over())
        for _ in range(SOAK_SAMPLES):
            await asyncio.sleep(minutes * 60 / SOAK_SAMPLES)
            samples.append(hall.mebibytes())
    size, length = f"{next(made):,} sandboxes, {hall.name}", SOAK_SAMPLES // 4
    quarters = [samples[start : start + length] for start in range(0, SOAK_SAMPLES, length)]
    growth = (median(quarters[3]) / median(quarters[1]) - 1) * 100  # the first quarter fills the caches
    return [
        *(
            Row(
                f"Memory in minutes {n * minutes / 4:g} to {(n + 1) * minutes / 4:g}: {size}",
                each,
                unit="MiB",
            )
            for n, each in enumerate(quarters)
        ),
        Row(f"Memory's growth from the second quarter to the last: {size}", [growth], target=5, unit="%"),
    ]


async def beside_a_large_run(hall: Hall) -> list[Row]:
    small, _ = await hall.sandbox(SMALL)
    large, _ = await hall.sandbox(workloads.nodes(hall.random, LARGEST.nodes))
    await large.act({"apply": workloads.deployments(hall.random, "plain", LARGEST.pods)})
    delays, actions = [], usage_changes(hall.random)
    async with opened([small, large]):
        run = asyncio.create_task(settle(large))
        while not (await asyncio.wait([run], timeout=0.2))[0]:
            delays += await click(small, next(actions), [small])
        await run
        await check(small, [small])
    require((await large.call("GET", "picture/"))["totals"]["running"] == LARGEST.pods, "the run lost pods")
    title = f"Click until the bar changes, while {LARGEST.pods:,} pods start in another sandbox: {hall.name}"
    return [Row(title, delays, target=0.15), Row(f"{title}, p95", delays, pick=p95)]


def _run(trial: Trial, name: str, urls: list[str], random: Random, *process_ids: list[int]) -> list[Row]:
    processes, stores = ([psutil.Process(each) for each in ids] for ids in process_ids)

    async def run() -> list[Row]:
        async with tabs.client() as http:
            return await trial(Hall(name, cycle(urls), processes, stores, random, http))

    try:
        return asyncio.run(run(), loop_factory=auto_loop_factory())  # uvloop leaves more CPU to the server
    except ExceptionGroup as group:
        raise _first_cause(group) from None


def _first_cause(error: Exception) -> Exception:
    """Each open tab wraps it once more, and a traceback shows only ten layers."""
    return _first_cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error


def on_one_process(trial: Trial) -> Group:
    return lambda server, random: _run(trial, "one process", [server.url], random, [server.process.pid], [])


def on_postgresql(trial: Trial) -> Group:
    def group(server: Server, random: Random) -> list[Row]:
        require(not lacking(), lacking())
        server.stop()
        with Deployment(webs=2, workers=2) as shared:
            ids = [part.process.pid for part in (*shared.webs, *shared.workers)]
            stores = [shared.postgres.process.pid, shared.redis.process.pid]
            return _run(trial, "PostgreSQL", shared.urls, random, ids, stores)

    return group


_TRIALS = {
    "viewers": viewers,
    "votes": votes,
    "students": students,
    "beside": beside_a_large_run,
    "soak": soak,
}
GROUPS = {name: on_one_process(trial) for name, trial in _TRIALS.items()} | {
    f"{name}-shared": on_postgresql(trial) for name, trial in _TRIALS.items()
}
