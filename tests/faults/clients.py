"""Clients that go on writing and watching while the servers fail, and note what they were told."""

import itertools
import json
import random
import threading
import time
import uuid
from contextlib import suppress

import requests
from websockets.exceptions import WebSocketException

from tests.live import PATIENCE, Client
from tests.manifests import pod

MOST_PODS = 4  # of each writer


class Actor(threading.Thread):
    """Takes a `step` again and again. What it raises is kept for the checker."""

    def __init__(self, name, box, urls, seed):
        super().__init__(name=name, daemon=True)
        self.box, self.random = box, random.Random(f"{seed} {name}")
        self.ways_in = [Client(url, box.id, box.token) for url in urls]
        self.stopping, self.error = threading.Event(), None

    def run(self):
        try:
            while not self.stopping.is_set():
                self.step()
        except Exception as error:
            self.error = error


class Writer(Actor):
    """Each action has a label in the history that no other has."""

    def __init__(self, name, box, urls, seed, *, asks_advice, sends_keys):
        super().__init__(name, box, urls, seed)
        self.acknowledged, self.in_doubt = [], []  # labels
        self.work, self.seconds_run, self.forks = [], 0, []
        self.retries, self.surprises = 0, []
        self._sends_keys = sends_keys
        self._pods, self._names = [], (f"{name}-{number}" for number in itertools.count())
        self._steps = {self._change: 20, self._try_once: 5, self._run: 6, self._fork: 0.3}
        if asks_advice:
            self._steps[self._ask_advice] = 0.2

    def step(self):
        self.random.choices(list(self._steps), self._steps.values())[0]()
        time.sleep(self.random.uniform(0, 0.1))

    def _change(self):
        if len(self._pods) < MOST_PODS:
            self._pods.append(name := next(self._names))
            action, label = {"apply": [pod(name, memory="1Gi")]}, f"Applied Pod {name}"
        else:
            name = self._pods.pop(0)
            action, label = {"delete": {"name": name}}, f"Deleted Pod {name}"
        self._insist("actions/", action)
        self.acknowledged.append(label)

    def _try_once(self):
        """With no key, and so no retry."""
        name = next(self._names)
        answer = self._send("POST", "actions/", json={"delete": {"name": name}})
        (self.in_doubt if answer is None else self.acknowledged).append(f"Could not delete Pod {name}")

    def _run(self):
        if self.work and (self._send("GET", self.work[-1]) or {}).get("state") in (None, "queued", "running"):
            return
        seconds = self.random.choice([1, 5, 60, 1800, 7200])
        run = self._insist("run/", {"seconds": seconds, "wait": self.random.random() < 0.05}, same="id")
        self.work.append(f"runs/{run['id']}/")
        self.seconds_run += seconds

    def _fork(self):
        self.forks.append(self._insist("fork/", {}))

    def _ask_advice(self):
        if answer := self._send("POST", "advice/", json={}):
            self.work.insert(0, f"inquiries/{answer['id']}/")

    def _insist(self, path, body, same=None):
        """Retry until it is acknowledged. Now and then do so again, as if the answer had been lost."""
        headers = {"Idempotency-Key": str(uuid.uuid4())} if self._sends_keys else {}
        answer = self._retry(path, body, headers)
        if self._sends_keys and self.random.random() < 0.1:
            again = self._retry(path, body, headers)
            if (again[same] != answer[same]) if same else (again != answer):
                self.surprises.append(f"{path} was answered {answer}, and its repeat {again}")
        return answer

    def _retry(self, path, body, headers):
        deadline = time.monotonic() + 5 * PATIENCE
        while (answer := self._send("POST", path, json=body, headers=headers)) is None:
            assert time.monotonic() < deadline, f"{path} was never acknowledged"
            self.retries += 1
            time.sleep(0.1)
        return answer

    def _send(self, method, path, **options):
        """None if it failed in a way that a client must expect."""
        with suppress(requests.RequestException):
            answer = self.random.choice(self.ways_in).request(method, path, timeout=PATIENCE, **options)
            if answer.ok:
                return answer.json()
            if answer.status_code not in (429, 503):
                self.surprises.append(f"{method} {path} was answered {answer.status_code} {answer.text}")
        return None


class Follower(Actor):
    """Adds up the stream's messages, and comes back when it drops, as the page does."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.revision, self.picture, self.connections = 0, None, 0
        self._fields, self._rows, self._names = {}, {}, []

    def step(self):
        way_in = self.random.choice(self.ways_in)
        with suppress(OSError, WebSocketException), way_in.stream(since=self.revision) as stream:
            self.connections += 1
            while not self.stopping.is_set():
                with suppress(TimeoutError):
                    self._take(json.loads(stream.socket.recv(0.2)))
        time.sleep(0.3)

    def _take(self, message):
        assert message["revision"] >= self.revision, "it was shown a revision that was later lost"
        self._fields |= message["picture"]
        self._rows |= {row["name"]: row for row in message["changedNodes"]}
        self._names = message.get("nodeNames", self._names)
        self.revision = message["revision"]
        self.picture = {**self._fields, "nodes": [self._rows[name] for name in self._names]}
