"""What each release stored. `python -m tests.releases.samples` adds this one's. Never change an older."""

import json
import lzma
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from sandbox.engine.objects.kinds import KINDS
from tests.engine.controllers.workloads import autoscaler, cron_job, daemon_set, stateful_set, utilization
from tests.live import Client, Server, session
from tests.manifests import crash_loop, deployment, node

HERE = Path(__file__).parent
DATABASE, SEEN = "sandboxes.sqlite3", "seen.json"
STORED_KINDS = [kind for kind in KINDS if kind != "Event"]


def packed(folder, name):
    return folder / f"{name}.xz"


def objects_in(box, kinds):
    return {kind: found for kind in kinds if (found := box.objects(kind))}


def past_of(box):
    """Each moment of its history, with how many pods ran then."""
    return [
        [each["revision"], each["label"], box.get("picture/", revision=each["revision"])["totals"]["running"]]
        for each in box.get("history/")["results"]
    ]


def _lessons(url):
    for lesson in session().get(f"{url}/api/v1/lessons/").json()["results"]:
        scenario = session().get(f"{url}/api/v1/lessons/{lesson['slug']}/").json()
        box, owns_time = Client.create(url), any("run" in step for step in scenario["steps"])
        for step in (step for step in scenario["steps"] if "expect" not in step):
            if "run" not in step:
                box.act(**step)
            if "run" in step or not owns_time:
                box.run(**step.get("run", {}))
        yield lesson["slug"], box


def _with_an_undo_and_a_fork(url):
    box = Client.create(url, seed=7)
    workloads = [
        deployment(),
        autoscaler(utilization(50), most=5),
        stateful_set(),
        daemon_set(),
        crash_loop(),
    ]
    box.act(apply=[node(), node("node2"), cron_job("*/5 * * * *"), *workloads])
    box.run(seconds=700)
    box.act(delete={"kind": "Deployment", "name": "web"})
    box.call("POST", "undo/")
    box.act(fail={"name": "node2"})
    box.run(seconds=100)
    yield from (("undone", box), ("forked", box.fork()))


def write(folder):
    folder.mkdir()
    with TemporaryDirectory() as data:
        with Server(data) as server:
            boxes, seen = dict([*_lessons(server.url), *_with_an_undo_and_a_fork(server.url)]), {}
            for name, box in boxes.items():
                seen[name] = {"id": box.id, "token": box.token, "past": past_of(box)}
                seen[name] |= {"objects": objects_in(box, STORED_KINDS), "events": len(box.objects("Event"))}
            for name in ("forked", *list(boxes)[:3]):
                (folder / f"{name}.yaml").write_bytes(boxes[name].request("GET", "export/").content)
        with closing(sqlite3.connect(Path(data, DATABASE))) as database:
            database.execute("VACUUM INTO ?", (f"{data}/copy",))
        packed(folder, DATABASE).write_bytes(lzma.compress(Path(data, "copy").read_bytes()))
    packed(folder, SEEN).write_bytes(lzma.compress(json.dumps(seen).encode()))


if __name__ == "__main__":
    write(HERE / version("kubesandbox"))
