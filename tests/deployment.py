"""The shared deployment as plain processes: docker-compose.yml's commands, on real PostgreSQL and Redis.

with Deployment(webs=2, workers=2) as deployment:
    box = Client.create(deployment.urls[0])
    deployment.workers[0].restart(kill=True)
"""

import os
import random
import shlex
import shutil
import signal
import socket
import subprocess
import sysconfig
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import redis
import requests
import yaml

from tests.live import PATIENCE, eventually, session

SERVICES = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_text())["services"]
PORTS = range(20_000, 32_000)  # below those given to clients, which could take one while its server is down

_handed_out = set()


def find_program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", ""), *map(str, debians)]
    return shutil.which(name, path=os.pathsep.join(folders))


def lacking():
    """Why a deployment cannot be started here, or None."""
    if os.name != "posix":
        return "the shared deployment needs POSIX signals"
    missing = [name for name in ("initdb", "postgres", "redis-server") if not find_program(name)]
    if missing:
        return f"the shared deployment needs PostgreSQL and Redis; not found: {', '.join(missing)}"
    return None


def free_port():
    while True:
        port = random.SystemRandom().choice(PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _handed_out:
                _handed_out.add(port)
                return port


def command_of(service):
    command = SERVICES[service]["command"]
    name, *arguments = shlex.split(command) if isinstance(command, str) else command
    return [find_program(name), *arguments]


class Part:
    """A process that can be stopped or killed, and started again at the same address."""

    stop_signal, kill_signal = signal.SIGTERM, getattr(signal, "SIGKILL", None)

    def __init__(self, name, command, folder, **options):
        self.name, self.command, self.options = name, command, {"cwd": folder, **options}
        self.log = folder / f"{name}.log"
        self.process = None

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def answers(self):
        raise NotImplementedError

    def start(self, *, wait=True):
        with self.log.open("ab") as log:
            self._log_from = log.tell()
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        if wait:
            self.wait_until_up()

    def wait_until_up(self):
        eventually(lambda: not self.running or self.answers(), every=0.05)
        assert self.running, f"{self.name} did not start:\n{self.output()}"

    def output(self):
        """Since its latest start."""
        return self.log.read_bytes()[self._log_from :].decode(errors="replace")

    def stop(self, *, kill=False):
        if self.running:
            self.process.send_signal(self.kill_signal if kill else self.stop_signal)
            self.process.wait(PATIENCE)

    def restart(self, *, kill=False):
        self.stop(kill=kill)
        self.start()


class Postgres(Part):
    # SIGQUIT is its crash: every backend ends at once, and the next start recovers from the log.
    stop_signal, kill_signal = signal.SIGINT, getattr(signal, "SIGQUIT", None)

    def __init__(self, folder):
        port, data = free_port(), folder / "postgres"
        self.server_url = f"postgres://kubesandbox@127.0.0.1:{port}/postgres"
        self.url = f"{self.server_url.removesuffix('postgres')}kubesandbox"
        owner = {}
        data.mkdir()
        if os.geteuid() == 0:  # as which it will not run
            owner = {"user": "nobody"}
            folder.chmod(0o711)
            shutil.chown(data, **owner)
        initdb = [find_program("initdb"), "--no-sync", "--auth=trust", "--encoding=UTF8", "-U", "kubesandbox"]
        subprocess.run([*initdb, data], cwd=data, capture_output=True, check=True, **owner)
        command = [find_program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        super().__init__(
            "postgres", [*command, *SERVICES["postgres"].get("command", [])[1:]], folder, **owner
        )

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.server_url):
            return True
        return False

    def execute(self, statement, *values, url=None):
        with psycopg.connect(url or self.url, autocommit=True) as database:
            cursor = database.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None


class Redis(Part):
    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        super().__init__("redis", [*command_of("redis"), "--bind", "127.0.0.1", "--port", str(port)], folder)

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url, retry=None) as client:
            return client.ping()
        return False


class Web(Part):
    def __init__(self, name, folder, environment):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        command = [*command_of("web"), "--host", "127.0.0.1", "--port", str(port)]
        super().__init__(name, command, folder, env=environment)

    def answers(self):
        with suppress(requests.RequestException), session() as http:
            return http.get(f"{self.url}/healthz", timeout=PATIENCE).ok
        return False


class Worker(Part):
    def __init__(self, name, folder, environment):
        super().__init__(name, command_of("worker"), folder, env=environment)

    def answers(self):
        return "The worker is ready" in self.output()


class Deployment:
    """Runs within `with`. `variables` are added to the environment of the web processes and workers."""

    def __init__(self, webs=1, workers=1, **variables):
        self._counts, self._variables = (webs, workers), variables

    def __enter__(self):
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kubesandbox-")))
            self.postgres, self.redis = Postgres(self.folder), Redis(self.folder)
            self.environment = os.environ | {
                "DJANGO_SETTINGS_MODULE": "sandbox.settings",
                "PYTHONUNBUFFERED": "1",
                "DATABASE_URL": self.postgres.url,
                "REDIS_URL": self.redis.url,
                "KUBESANDBOX_DATA_DIR": str(self.folder / "data"),
                "KUBESANDBOX_LOG": SERVICES["web"]["environment"]["KUBESANDBOX_LOG"],
                **self._variables,
            }
            webs, workers = map(range, self._counts)
            self.webs = [Web(f"web-{number}", self.folder, self.environment) for number in webs]
            self.workers = [Worker(f"worker-{number}", self.folder, self.environment) for number in workers]
            for part in self.parts:
                stack.callback(part.stop, kill=True)
            self.postgres.start()
            self.postgres.execute("CREATE DATABASE kubesandbox", url=self.postgres.server_url)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_error):
        self._stack.close()

    @property
    def parts(self):
        return [self.postgres, self.redis, *self.webs, *self.workers]

    @property
    def urls(self):
        return [web.url for web in self.webs]

    def start(self):
        """Whatever is not running, in the order of `docker compose up`."""
        _start_together([self.postgres, self.redis])
        self.run(*command_of("migrate"))
        _start_together([*self.webs, *self.workers])

    def run(self, *command):
        """Run a command as a container would, and return what it printed."""
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def _start_together(parts):
    for part in parts:
        if not part.running:
            part.start(wait=False)
    for part in parts:
        part.wait_until_up()
