"""Clients write to two sandboxes, one paused and one playing, while faults are inflicted."""

from contextlib import contextmanager

from tests.faults import checks
from tests.faults.clients import Follower, Writer
from tests.live import Client
from tests.manifests import crash_loop, deployment, node


class Table:
    """A sandbox, with those who write to it and follow it."""

    def __init__(self, name, urls, seed, *, playing, **habits):
        self.box, self.playing = Client.create(urls[0], seed=seed), playing
        crashers = [crash_loop(f"crasher-{number}") for number in range(10)]  # so that runs take some slices
        self.box.act(apply=[node("a"), node("b"), deployment(memory="1Gi"), *crashers])
        self.box.play(playing, speed=10)
        self._set_up = len(checks.history_of(self.box))
        self.writers = [Writer(f"{name}-{each}", self.box, urls, seed, **habits) for each in "xy"]
        self.followers = [Follower(f"{name}-follower-{each}", self.box, urls, seed) for each in "xy"]

    def history(self):
        return checks.history_of(self.box)[self._set_up :]

    def problems(self, deployment):
        yield from checks.work_finishes(self.box, self.writers)
        if not self.playing:
            yield from checks.each_run_once(self.box, self.writers)
        elif not (playback := self.box.get()["playback"])["playing"]:
            yield f"playback stopped: {playback}"
        self.box.play(False)
        yield from checks.converge(self.box, self.followers)
        yield from checks.each_action_once(self.history(), self.writers)
        yield from checks.each_fork_once(deployment, self.box, self.writers)
        yield from checks.equals_its_replay(self.box)
        yield from checks.no_surprises(deployment, self.writers, self.followers)


@contextmanager
def busy_tables(deployment, seed, *, asks_advice=False, sends_keys=True):
    habits = {"asks_advice": asks_advice, "sends_keys": sends_keys}
    tables = [
        Table(name, deployment.urls, seed, playing=name == "playing", **habits)
        for name in ("paused", "playing")
    ]
    actors = [actor for table in tables for actor in (*table.writers, *table.followers)]
    for actor in actors:
        actor.start()
    try:
        yield tables
    finally:
        _stop(actors)


def problems_of(deployment, tables):
    _stop([writer for table in tables for writer in table.writers])
    return list(dict.fromkeys(problem for table in tables for problem in table.problems(deployment)))


def _stop(actors):
    for actor in actors:
        actor.stopping.set()
    for actor in actors:
        actor.join()
