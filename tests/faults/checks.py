"""What must hold once the faults are over. Each check yields what it finds wrong."""

import time
from collections import Counter

from sandbox.engine.actions import Target
from sandbox.formats.errors import InputError
from tests.live import PATIENCE, Client
from tests.replaying import replayed

KINDS = ("Pod", "Node", "Deployment", "ReplicaSet")
SILENT_WORKER_SECONDS = 60  # after which another takes its inquiry


def history_of(box):
    """The labels of its actions, oldest first."""
    labels, page = [], {"next": "history/"}
    while page["next"]:
        page = box.get(page["next"])
        labels += [moment["label"] for moment in page["results"]]
    return [label for label in reversed(labels) if not label.startswith("Ran for")]


def each_action_once(history, writers):
    """`history` is from after the sandbox was set up."""
    times, known = Counter(history), set()
    for writer in writers:
        known.update(writer.acknowledged, writer.in_doubt)
        yield from (f"lost: {label}" for label in writer.acknowledged if not times[label])
        own = set(writer.acknowledged)
        if own <= times.keys() and [label for label in times if label in own] != writer.acknowledged:
            yield f"out of order: the actions of {writer.name}"
    yield from (f"doubled: {label}" for label, count in times.items() if count > 1)
    yield from (f"never asked for: {label}" for label in times if label not in known)


def work_finishes(box, writers):
    deadline = time.monotonic() + PATIENCE + SILENT_WORKER_SECONDS
    for path in (path for writer in writers for path in writer.work):
        while (work := box.request("GET", path).json()).get("state") in ("queued", "running"):
            if time.monotonic() > deadline:
                break
            time.sleep(0.2)
        if work.get("state") != "finished":
            yield f"did not finish: {path} is {work}"


def each_run_once(box, writers):
    """For a sandbox that was never played, and whose clock started at 0."""
    asked, ran = sum(writer.seconds_run for writer in writers), box.get()["now"] / 1000
    if asked != ran:
        yield f"runs of {asked} s in all moved the clock by {ran} s"


def each_fork_once(deployment, box, writers):
    forks = [Client(box.server_url, **access) for writer in writers for access in writer.forks]
    yield from (f"lost: the fork {fork.id}" for fork in forks if not fork.request("GET", "").ok)
    stored = deployment.postgres.execute("SELECT id FROM sandbox_sandbox WHERE parent_id = %s", box.id)
    if len(stored) != len(forks):
        yield f"{len(forks)} forks were asked for, and {len(stored)} made"


def equals_its_replay(box):
    """The stored objects, against the same history on a new engine with no server."""
    try:
        sim = replayed(box.request("GET", "export/").text)
    except InputError as error:
        yield f"cannot be replayed: {box.id}, for {error}"
        return
    for kind in KINDS:
        again = sorted(sim.find(Target(kind)), key=lambda item: item["metadata"]["name"])
        if box.objects(kind) != again:
            yield f"differs from its replay: the {kind}s of {box.id}"


def converge(box, followers, patience=PATIENCE):
    present, deadline = (box.get()["revision"], box.get("picture/")), time.monotonic() + patience
    for follower in followers:
        while (follower.revision, follower.picture) != present:
            if time.monotonic() > deadline:
                yield f"did not converge: {follower.name} is at revision {follower.revision} of {present[0]}"
                break
            time.sleep(0.1)


def no_surprises(deployment, writers, followers):
    yield from (f"{actor.name} stopped: {actor.error!r}" for actor in (*writers, *followers) if actor.error)
    yield from (surprise for writer in writers for surprise in writer.surprises)
    yield from (f"{part.name} ended by itself" for part in deployment.parts if not part.running)
