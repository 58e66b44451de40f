"""The same work after some history, and after ten times as much."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from benchmarks import workloads
from benchmarks.memory import peak_mebibytes
from benchmarks.rows import SLOW_REPEATS, Row, require
from tests.live import Client, Server
from tests.manifests import crash_loop, manifest, pod_spec

ROUNDS, GROWTH, MOST_GROWTH = 100, 10, 12
RUNS_PER_ROUND = 3
_REPEATS = 5


def _busy(server: Server, random: Random) -> Client:
    """Ten nodes and 100 pods, with a crash loop and three CronJobs that run every minute."""
    box = Client.create(server.url, seed=random.getrandbits(32))
    brief = {
        "metadata": {"annotations": {"kubesandbox/run-for": "20s"}},
        "spec": pod_spec(restartPolicy="Never"),
    }
    spec = {"schedule": "* * * * *", "jobTemplate": {"spec": {"template": brief}}}
    cron_jobs = [manifest("batch/v1", "CronJob", f"tick-{n}", spec=spec) for n in range(3)]
    steady = workloads.nodes(random, 10) + workloads.deployments(random, "plain", 100)
    box.act(apply=[*steady, *cron_jobs, crash_loop()])
    return box


def _scale(box: Client, random: Random) -> None:
    spec = {"replicas": random.randint(20, 40)}
    (result,) = box.act(patch={"kind": "Deployment", "name": "app-0", "patch": {"spec": spec}})
    require(result["code"] == 200, result["message"])


def _live(box: Client, random: Random, rounds: int) -> None:
    for _ in range(rounds):
        _scale(box, random)
        for _ in range(RUNS_PER_ROUND):
            box.run(seconds=30)


def _measure(server: Server, box: Client, random: Random) -> dict[str, Row]:
    now, node = box.get()["now"], {"kind": "Node", "name": "node-0"}
    works: dict[str, Callable[[], object]] = {
        "one action": lambda: _scale(box, random),
        "an undo": lambda: box.call("POST", "undo/"),
        "the picture": lambda: box.get("picture/"),
        "the list of steps": lambda: box.get("history/"),
        "the timeline": lambda: box.get("timeline/"),
        "scrubbing to any time": lambda: box.get("picture/", now=random.randint(0, now)),
        "a node's usage over time": lambda: box.get("usage/", **node),
        "a node's events": lambda: box.get("story/events/", **node),
        "comparing with a fork": lambda: box.call("POST", "compare/", json={"right": other}),
        "a fork": box.fork,
        "`export/` as a scenario": lambda: box.request("GET", "export/").raise_for_status(),
    }
    fork = box.fork(now=now // 2)
    other, rows = {"id": fork.id, "token": fork.token}, {}
    for name, work in works.items():
        rows[name] = Row(name)
        for _ in range(_REPEATS):
            with rows[name].timing():
                work()
    rows["memory"] = Row("the server's peak memory", [peak_mebibytes(server)], unit="MiB")
    rows["reopening"] = Row("the first picture after a restart")
    for _ in range(SLOW_REPEATS):
        server.stop()
        box.server_url = server.start().url
        with rows["reopening"].timing():
            box.get("picture/")
    return rows


def tenfold(server: Server, random: Random) -> Iterator[Row]:
    box = _busy(server, random)
    _live(box, random, ROUNDS)
    short = _measure(server, box, random)
    _live(box, random, ROUNDS * (GROWTH - 1))
    for name, row in _measure(server, box, random).items():
        growth = median(row.values) / median(short[name].values)
        yield Row(f"After {ROUNDS * GROWTH:,} steps and their runs: {row.work}", row.values, unit=row.unit)
        yield Row(f"Ten times the history: {row.work}", [growth], unit="times", target=MOST_GROWTH)
