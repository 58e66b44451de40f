"""All of a process's watches on a sandbox share one follower, so that a hint costs one read."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from channels.layers import channel_layers

from sandbox import playback
from sandbox.models import Sandbox, Token
from sandbox.store import hints, tokens
from sandbox.store.watch_cache import WatchCache, cache_of
from sandbox.threads import in_thread


class Follower:
    def __init__(self, sandbox: Sandbox, cache: WatchCache) -> None:
        self.sandbox, self.cache = sandbox, cache
        self.watches: Counter[str] = Counter()  # by the digest of their token
        self.revoked: set[str] = set()
        self.news = asyncio.Event()  # set, and replaced, whenever the cache has moved on
        self.task = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        layer, group = channel_layers["default"], hints.group_of(self.sandbox.id)
        channel = await layer.new_channel()
        try:
            while True:
                await layer.group_add(group, channel)  # each time, since membership expires
                await in_thread(partial(self._catch_up, set(self.watches)))
                self.news.set()
                self.news = asyncio.Event()
                # With no news, a look still keeps playback going and makes up for a lost hint.
                with suppress(TimeoutError):
                    async with asyncio.timeout(playback.SEEN_EVERY_SECONDS):
                        await layer.receive(channel)
        finally:
            await layer.group_discard(group, channel)

    def _catch_up(self, digests: set[str]) -> None:
        valid = tokens.in_use(digests)
        self.revoked |= digests - {token.digest for token in valid}
        if valid:
            self.sandbox = valid[0].sandbox
            self.cache = cache_of(self.sandbox)
            playback.note_seen(self.sandbox)


_followers: dict[str, Follower] = {}


@contextmanager
def following(sandbox: Sandbox, cache: WatchCache, token: Token) -> Iterator[Follower]:
    if sandbox.id not in _followers:
        _followers[sandbox.id] = Follower(sandbox, cache)
    follower = _followers[sandbox.id]
    follower.watches[token.digest] += 1
    try:
        yield follower
    finally:
        follower.watches -= Counter([token.digest])  # which drops it at 0
        if not follower.watches:
            _followers.pop(sandbox.id).task.cancel()
