"""Advice, plans and what-ifs, over REST."""

from collections.abc import Iterator
from random import Random

from benchmarks.rows import SLOW_REPEATS, Row, require
from benchmarks.running import LARGE, fill
from benchmarks.workloads import Json
from sandbox.lessons import lessons
from tests.live import Client, Server, session
from tests.manifests import deployment, node

NODES, PODS, NODE_GIB = 500, 10_000, 64
_FULLNESS = 0.93
_QUESTIONS = ("node-loss", "zone-loss", "drain-each", "fewest-nodes", "at-limits", "quota-plan", "emptiable")


def _inquire(box: Client, path: str, row: Row, **fields: object) -> Json:
    with row.timing():
        found = box.call("POST", path, json={"wait": True, **fields})
    require(found["state"] == "finished", found["error"])
    return found


def chapters(server: Server, random: Random) -> Iterator[Row]:
    row = Row("Advice after each chapter of the lessons")
    for slug in lessons():
        lesson = session().get(f"{server.url}/api/v1/lessons/{slug}/").json()
        box, steps = Client.create(server.url), iter(lesson["steps"])
        for chapter in lesson["chapters"]:
            for step in (next(steps) for _ in range(chapter["steps"])):
                if "run" in step:
                    box.run(**step["run"])
                elif "expect" not in step:
                    box.act(**step)
            _inquire(box, "advice/", row)
    yield row


def _fragmented(server: Server, random: Random) -> Client:
    """Nearly full, with what is free spread evenly by the scheduler, and a pod that needs it in one place."""
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=[node(f"node-{n}", 64, f"{NODE_GIB}Gi") for n in range(NODES)])
    sizes = sorted((random.uniform(1, 6) for _ in range(PODS // 50)), reverse=True)
    mebibytes_each = NODES * NODE_GIB * 1024 * _FULLNESS / 50 / sum(sizes)
    box.act(
        apply=[
            deployment(f"app-{n}", 50, memory=f"{round(size * mebibytes_each)}Mi", cpu="100m")
            for n, size in enumerate(sizes)
        ]
    )
    box.run()
    box.act(apply=[deployment("large", 1, memory=f"{random.randint(12, 24)}Gi", cpu="1")])
    box.run()
    return box


def plans(server: Server, random: Random) -> Iterator[Row]:
    row = Row(f"Advice with a plan of moves: {NODES} nodes, {PODS:,} pods")
    for _ in range(SLOW_REPEATS):
        [problem] = _inquire(_fragmented(server, random), "advice/", row)["problems"]
        require(any(fix["type"] == "rearrange" for fix in problem["fixes"]), "there was no plan")
    yield row


def questions(server: Server, random: Random) -> Iterator[Row]:
    box = fill(server, random, "plain", Row("not reported"))
    for fields in ({"question": "replicas", "name": "app-0"}, *({"question": each} for each in _QUESTIONS)):
        row = Row(f"What if, `{fields['question']}`: {LARGE}")
        _inquire(box, "ask/", row, **fields)
        yield row
