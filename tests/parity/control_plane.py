"""Kubernetes' own programs, on loopback: etcd, API server, controller manager and scheduler."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import requests
import urllib3

from tests.kube.programs import shell_environment

urllib3.disable_warnings()  # the API server signs its own certificate

CONTROLLERS = (
    "deployment,replicaset,statefulset,daemonset,job,resourcequota,disruption,"
    "garbagecollector,nodelifecycle,taint-eviction-controller,ttl-after-finished"
)
_START_UP = 4  # seconds for a program without a health check to fill its caches


def program(name):
    found = shutil.which(name, path=os.environ.get("K8S_BIN"))
    if not found:
        raise SystemExit(f"{name} not found: set K8S_BIN, as docs/parity.md describes")
    return found


def wait_for(ready, seconds, what):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if ready():
                return
        except requests.ConnectionError:
            pass
        time.sleep(0.1)
    raise TimeoutError(f"{what}: not after {seconds} s")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class ControlPlane:
    def __init__(self, *, racing=False):
        """In a race it runs only the controllers that are needed, and logs no scores."""
        self._racing = racing
        self._port, self._token = _free_port(), secrets.token_hex(16)
        self._url = f"https://127.0.0.1:{self._port}"
        self._processes = {}
        self._local = threading.local()
        self._log_read = 0
        self._extra_controllers = ""
        self.scheduler_settings = None

    def __enter__(self):
        in_memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
        self.folder = Path(tempfile.mkdtemp(dir=in_memory))
        try:
            self._write_credentials()
            self._start_api_server()
            self._start_controllers("controllers", "deployment,replicaset" if self._racing else CONTROLLERS)
            self.configure_scheduler({})
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_error):
        for role in reversed(list(self._processes)):
            self._stop(role)
        shutil.rmtree(self.folder)

    def call(self, method, path, **options):
        if not hasattr(self._local, "http"):
            self._local.http = requests.Session()
            self._local.http.trust_env = False
            self._local.http.headers["Authorization"] = f"Bearer {self._token}"
        return self._local.http.request(method, f"{self._url}/{path}", verify=False, **options)

    def kubectl_apply(self, text):
        command = [program("kubectl"), "--kubeconfig=kubeconfig", "--cache-dir=cache", "apply", "-f", "-"]
        return subprocess.run(command, input=text, cwd=self.folder, capture_output=True, text=True)

    def shell(self, command):
        """Run a line that calls kubectl."""
        pointed_here = shell_environment(program("kubectl"), self.folder / "kubeconfig")
        return subprocess.run(["bash", "-c", command], env=pointed_here, capture_output=True, text=True)

    def configure_scheduler(self, settings):
        """Restart the scheduler with these fields of a KubeSchedulerConfiguration."""
        if settings == self.scheduler_settings:
            return
        self.scheduler_settings, self._log_read = settings, 0
        ours = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": "kubeconfig", "qps": 10000, "burst": 10000},
            "leaderElection": {"leaderElect": False},
            "podInitialBackoffSeconds": 1,
            "podMaxBackoffSeconds": 1,
        }
        (self.folder / "scheduler.json").write_text(json.dumps(settings | ours))
        flags = [
            "--config=scheduler.json",
            "--secure-port=0",
            *([] if self._racing else ["--vmodule=schedule_one=10"]),
        ]
        self._start("scheduler", "kube-scheduler", *flags)
        time.sleep(_START_UP)
        if self._processes["scheduler"].poll() is not None:
            raise RuntimeError(f"the scheduler refused its configuration:\n{self.new_scheduler_log()}")

    def run_extra_controllers(self, names):
        """These run beside the usual ones until others are asked for."""
        if names != self._extra_controllers:
            self._extra_controllers = names
            self._stop("extra")
            if names:
                self._start_controllers("extra", names)
                time.sleep(_START_UP)

    def new_scheduler_log(self):
        with (self.folder / "scheduler.log").open() as log:
            log.seek(self._log_read)
            text, self._log_read = log.read(), log.tell()
        return text

    def _start(self, role, name, *flags):
        self._stop(role)
        with (self.folder / f"{role}.log").open("w") as log:
            command = [program(name), *flags]
            self._processes[role] = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder)

    def _stop(self, role):
        if process := self._processes.pop(role, None):
            process.kill()
            process.wait()

    def _start_api_server(self):
        etcd, peer = (f"http://127.0.0.1:{_free_port()}" for _ in range(2))
        self._start(
            "etcd",
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--quota-backend-bytes=8000000000",
        )
        self._start(
            "api",
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self._port}",
            "--cert-dir=.",
            "--token-auth-file=tokens.csv",
            "--service-account-key-file=sa.key",
            "--service-account-signing-key-file=sa.key",
            "--service-account-issuer=parity",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            "--enable-priority-and-fairness=false",
        )
        wait_for(lambda: self.call("GET", "readyz").ok, 240, "kube-apiserver")

    def _start_controllers(self, role, names):
        self._start(
            role,
            "kube-controller-manager",
            "--kubeconfig=kubeconfig",
            "--leader-elect=false",
            "--secure-port=0",
            f"--controllers={names}",
            "--kube-api-qps=10000",
            "--kube-api-burst=10000",
            "--node-monitor-grace-period=24h",
            "--node-startup-grace-period=24h",
            "--pvclaimbinder-sync-period=1s",
        )

    def _write_credentials(self):
        key = ["openssl", "genrsa", "-out", self.folder / "sa.key", "2048"]
        subprocess.run(key, check=True, capture_output=True)
        (self.folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        server = {"server": self._url, "insecure-skip-tls-verify": True}
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "real",
            "clusters": [{"name": "real", "cluster": server}],
            "users": [{"name": "real", "user": {"token": self._token}}],
            "contexts": [{"name": "real", "context": {"cluster": "real", "user": "real"}}],
        }
        (self.folder / "kubeconfig").write_text(json.dumps(kubeconfig))
