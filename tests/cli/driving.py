"""Small files, and ways to run the command line on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from sandbox.cli import main

NODE = "{apiVersion: v1, kind: Node, metadata: {name: only}, status: {allocatable: {cpu: 4, memory: 4Gi}}}"


def pod(name, memory="1Gi", more=""):
    container = f"{{name: app, image: app, resources: {{requests: {{memory: {memory}}}}}}}"
    spec = f"{{containers: [{container}], {more}}}"
    return f"{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {spec}}}"


def scenario(*steps, title="t"):
    head = f"apiVersion: kubesandbox/v1\nkind: Scenario\ntitle: {json.dumps(title)}\nsteps:\n"
    return head + "".join(f"- {step}\n" for step in steps)


def write(name, *documents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n---\n".join(documents), encoding="utf-8")
    return name


def kubesandbox(*arguments, **options):
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


def in_a_new_process(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], capture_output=True, env=os.environ | environment)
