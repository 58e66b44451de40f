"""A real `kubesandbox serve`, and a client for it. The benchmarks use them too."""

import json
import shutil
import subprocess
import sysconfig
import time
from contextlib import contextmanager

import requests
from websockets.sync.client import connect

KUBESANDBOX = shutil.which("kubesandbox", path=sysconfig.get_path("scripts"))
PATIENCE = 60  # seconds after which a wait is a hang


def eventually(condition, every=0.01):
    """Wait for something that must happen, and return what the condition then gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every)
    return value


class Server:
    """Serves a data folder on a free port, from `start` or `with` until `stop`."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *options):
        command = [
            KUBESANDBOX,
            "serve",
            "--data-dir",
            self.folder,
            "--no-browser",
            *(options or ["--port", "0"]),
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        greeting = self.process.stdout.readline()
        assert greeting.startswith("kubesandbox is at "), "the server did not start"
        self.url = greeting.split()[-1].rstrip("/")
        return self

    def stop(self, *, kill=False):
        (self.process.kill if kill else self.process.terminate)()
        self.process.communicate(timeout=PATIENCE)

    __enter__ = start

    def __exit__(self, *_error):
        if self.process.returncode is None:
            self.stop()


def session():
    http = requests.Session()
    http.trust_env = False  # no proxies between here and loopback
    return http


class Client:
    """One sandbox, reached with one token."""

    def __init__(self, server_url, id, token, viewToken=None):
        self.server_url, self.id, self.token, self.view_token = server_url, id, token, viewToken
        self.http = session()

    @classmethod
    def create(cls, server_url, **options):
        answer = session().post(f"{server_url}/api/v1/sandboxes/", json=options)
        answer.raise_for_status()
        return cls(server_url, **answer.json())

    @property
    def url(self):
        return f"{self.server_url}/api/v1/sandboxes/{self.id}/"

    def using(self, token):
        return Client(self.server_url, self.id, token)

    def request(self, method, path, headers=(), **options):
        headers = {"Authorization": f"Bearer {self.token}", **dict(headers)}
        return self.http.request(
            method, path if "://" in path else self.url + path, headers=headers, **options
        )

    def call(self, method, path, **options):
        answer = self.request(method, path, **options)
        assert answer.ok, f"{answer.status_code} {answer.text}"
        return answer.json()

    def get(self, path="", **query):
        return self.call("GET", path, params=query)

    def act(self, **action):
        return self.call("POST", "actions/", json=action)["results"]

    def run(self, **goal):
        run = self.call("POST", "run/", json={**(goal or {"until": "settled"}), "wait": True})
        assert run["state"] == "finished", run
        return run

    def play(self, playing=True, **options):
        return self.call("PUT", "playback/", json={"playing": playing, **options})

    def fork(self, **options):
        return Client(self.server_url, **self.call("POST", "fork/", json=options))

    def objects(self, kind, **query):
        page = self.get("objects/", kind=kind, **query)
        found = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            found += page["results"]
        return found

    def names(self, kind, **query):
        return [item["metadata"]["name"] for item in self.objects(kind, **query)]

    def phases(self):
        return [pod["status"]["phase"] for pod in self.objects("Pod")]

    @contextmanager
    def stream(self, origin=None, **greeting):
        with connect(
            f"ws{self.url.removeprefix('http')}stream/", origin=origin, proxy=None, max_size=None
        ) as socket:
            stream = Stream(socket)
            stream.send(token=self.token, **greeting)
            yield stream


class Stream:
    def __init__(self, socket):
        self.socket = socket
        self.messages = []

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def until(self, condition=lambda message: True):
        deadline = time.monotonic() + PATIENCE
        while True:
            self.messages.append(json.loads(self.socket.recv(deadline - time.monotonic())))
            if condition(self.messages[-1]):
                return self.messages[-1]
