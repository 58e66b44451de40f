"""Kubernetes' own programs, pointed at a kubeconfig."""

import json
import os
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from tests.live import PATIENCE


@cache
def _version(path, name):
    asking = ["version", "--client"] if name == "kubectl" else ["--version"]
    return subprocess.run([path, *asking], capture_output=True, text=True).stdout


def program(name):
    """Another release words things differently."""
    found = shutil.which(name, path=os.environ.get("K8S_BIN"))
    if not found or " v1.34." not in _version(found, name):
        pytest.skip(f"needs {name} 1.34, on PATH or in the folder K8S_BIN")
    return found


def environment(kubeconfig):
    """With a home of its own, so that nothing of the user's is read or written."""
    own = {"KUBECONFIG": str(kubeconfig), "HOME": str(kubeconfig.parent), "NO_PROXY": "127.0.0.1"}
    return os.environ | own


def shell_environment(kubectl, kubeconfig):
    """In which `kubectl` is the one at this path."""
    return environment(kubeconfig) | {"PATH": f"{Path(kubectl).parent}{os.pathsep}{os.environ['PATH']}"}


@contextmanager
def running(command, kubeconfig, **options):
    with subprocess.Popen(
        command, env=environment(kubeconfig), cwd=kubeconfig.parent, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


class Kubectl:
    def __init__(self, kubeconfig):
        self.path, self.kubeconfig = program("kubectl"), kubeconfig

    def attempt(self, line, objects=()):
        return subprocess.run(
            [self.path, *shlex.split(line)],
            input="\n".join(map(json.dumps, objects)),
            env=environment(self.kubeconfig),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def __call__(self, line, objects=()):
        done = self.attempt(line, objects)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, line, objects=()):
        done = self.attempt(line, objects)
        assert done.returncode, done.stdout
        return done.stderr

    def apply(self, *objects):
        return self("apply -f -", objects)

    def get(self, what):
        return json.loads(self(f"get {what} -o json"))
