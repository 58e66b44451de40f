"""Browser tabs by the hundred: each makes the page's calls and follows its stream, with little CPU."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

import aiohttp
import msgspec

from benchmarks.rows import require
from benchmarks.workloads import Json
from tests.live import PATIENCE

# In seconds, as frontend/src/timeline/scrubbing.ts spaces its calls.
FIRST_GAP, LONGEST_GAP, VIEWERS_SPREAD = 0.05, 10, 60


@dataclass(frozen=True)
class Link:
    server_url: str
    id: str
    token: str


class Bar(msgspec.Struct):
    name: str
    requested: int
    used: list[tuple[int, int]]


class Room(msgspec.Struct):
    students: int
    tally: dict[int, int]


class Message(msgspec.Struct, rename="camel"):
    revision: int = 0
    acted: int = 0
    changed_nodes: list[Bar] = []
    classroom: Room | None = None


_messages = msgspec.json.Decoder(Message)


class Tab:
    def __init__(self, http: aiohttp.ClientSession, link: Link, random: Random, *, can_edit: bool) -> None:
        self._http, self._random, self._can_edit = http, random, can_edit
        self.link, self._url = link, f"{link.server_url}/api/v1/sandboxes/{link.id}/"
        self.latest, self.messages = Message(), 0
        self.bars: dict[str, Bar] = {}
        self._waits: dict[asyncio.Future[float], Callable[[Message], object]] = {}
        self._timeline_is_stale = asyncio.Event()

    async def call(self, method: str, path: str, body: Json | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.link.token}"}
        async with self._http.request(method, self._url + path, json=body, headers=headers) as answer:
            content = await answer.read()
        require(answer.ok, f"{method} {path} was answered {answer.status} {content[:200]!r}")
        return msgspec.json.decode(content or b"null")

    async def act(self, action: Json) -> None:
        for result in (await self.call("POST", "actions/", action))["results"]:
            require(result["code"] < 300, result["message"])

    def when(self, condition: Callable[[Message], object]) -> asyncio.Future[float]:
        """The time at which the next such message arrives."""
        arrival = asyncio.get_running_loop().create_future()
        self._waits[arrival] = condition
        return arrival

    def when_a_bar_changes(self) -> asyncio.Future[float]:
        """Once someone has acted again."""
        acted = self.latest.acted
        return self.when(lambda message: message.acted > acted and message.changed_nodes)

    async def shows(self, picture: Json) -> None:
        """Wait until its bars are those of this picture."""
        wanted = {bar.name: bar for bar in msgspec.convert(picture["nodes"], list[Bar])}
        if self.bars != wanted:
            await asyncio.wait_for(self.when(lambda _: self.bars == wanted), PATIENCE)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Tab]:
        await self.call("GET", "")
        async with (
            self._http.ws_connect(f"{self._url}stream/", compress=15) as socket,
            asyncio.TaskGroup() as group,
        ):
            tasks = [group.create_task(self._follow(socket)), group.create_task(self._keep_timeline())]
            first = self.when(lambda _: True)
            await socket.send_json({"token": self.link.token})
            await asyncio.wait_for(first, PATIENCE)
            await self.call("GET", "timeline/")
            yield self
            for task in tasks:
                task.cancel()

    async def _follow(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for frame in socket:
            message = _messages.decode(frame.data)
            if message.acted != self.latest.acted:
                self._timeline_is_stale.set()
            self.latest, self.messages = message, self.messages + 1
            self.bars |= {bar.name: bar for bar in message.changed_nodes}
            for arrival in [each for each, condition in self._waits.items() if condition(message)]:
                del self._waits[arrival]
                if not arrival.done():
                    arrival.set_result(time.perf_counter())
        require(False, f"a stream was closed with {socket.close_code}")

    async def _keep_timeline(self) -> None:
        gap = FIRST_GAP
        while await self._timeline_is_stale.wait():
            if not self._can_edit:
                await asyncio.sleep(self._random.uniform(0, VIEWERS_SPREAD))
            self._timeline_is_stale.clear()
            await self.call("GET", "timeline/")
            if self._can_edit:
                await asyncio.sleep(gap := min(gap * 2, LONGEST_GAP))


def client() -> aiohttp.ClientSession:
    # It drops idle connections before the server does, which a browser makes up for by retrying.
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2))
