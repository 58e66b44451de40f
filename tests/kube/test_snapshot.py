"""`snapshot` and `why --context`, through the real kubectl, with a sandbox as the live cluster."""

import json
import subprocess

import pytest

from tests.engine.importing.exports import with_env
from tests.kube.programs import program, shell_environment
from tests.live import KUBESANDBOX, PATIENCE
from tests.manifests import deployment, manifest, node, quota

# Refuses what a developer's role would, and leaves the rest to kubectl.
RESTRICTED = """#!/bin/sh
case "$*" in *--all-namespaces*|*nodes*|*namespaces\\ *)
  echo 'Error from server (Forbidden): it is forbidden' >&2; exit 1
esac
exec {kubectl} "$@"
"""


@pytest.fixture
def shell(box, kubeconfig):
    secret = manifest("v1", "Secret", "db", stringData={"password": "hunter2"})
    box.act(apply=[node(), quota(pods="2", secrets="5"), secret, with_env(deployment(), PASSWORD="hunter2")])
    box.run()
    box.play(False)

    def run(line, kubectl=None):
        environment = shell_environment(kubectl or program("kubectl"), kubeconfig)
        command = [
            "bash",
            "-c",
            line.replace("kubesandbox ", f"{KUBESANDBOX} ", line.startswith("kubesandbox")),
        ]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE)

    return run


def test_a_snapshot_writes_nothing_and_holds_nothing_secret(box, shell):
    revision, taken = box.get()["revision"], shell("kubesandbox snapshot -o json")
    kinds = {each["kind"] for each in json.loads(taken.stdout)["items"]}
    assert kinds >= {"Node", "Pod", "Deployment", "ResourceQuota", "PodMetrics", "Secret"}
    assert "hunter2" not in taken.stdout and box.get()["revision"] == revision


def test_what_may_not_be_listed_is_read_by_namespace_and_named(shell, tmp_path):
    wrapper = tmp_path / "bin" / "kubectl"
    wrapper.parent.mkdir()
    wrapper.write_text(RESTRICTED.format(kubectl=program("kubectl")))
    wrapper.chmod(0o755)
    file = tmp_path / "snapshot.yaml"
    assert shell(f"kubesandbox snapshot -n default > {file}", wrapper).returncode == 0
    report = json.loads(shell(f"kubesandbox run {file} -o json").stdout)
    assert report["picture"]["totals"]["running"] == 2
    assert "namespaces and nodes: you may not list them." in " ".join(report["notices"])


def test_why_gives_a_fix_whose_commands_work_on_that_cluster(box, shell, kubeconfig):
    context = json.loads(kubeconfig.read_text())["current-context"]
    asked = shell(f"kubesandbox why {box.names('Pod')[0]} --context {context} -o json")
    (problem,) = json.loads(asked.stdout)["problems"]
    for command in problem["fixes"][0]["commands"]:
        assert f"--context={context}" in command and shell(command).returncode == 0
    box.run()
    assert (asked.returncode, box.phases()) == (1, ["Running"] * 3)


def test_a_cluster_that_cannot_be_reached_is_input_that_cannot_be_read(shell):
    asked = shell("kubesandbox why --context nowhere")
    assert asked.returncode == 2 and "nowhere" in asked.stderr
