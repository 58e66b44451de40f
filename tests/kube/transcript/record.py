"""`python -m tests.kube.transcript.record` plays puzzles.sh on a real control plane, and keeps the output."""

import time

from tests.kube.programs import shell_environment
from tests.kube.transcript.transcript import RECORDING, play
from tests.parity.api import MERGE, path_of
from tests.parity.control_plane import program
from tests.parity.real import real_cluster

_CONDITIONS = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")


def _report_containers(cluster):
    """The kubelets' stand-in only says that a pod runs. READY is counted from its containers."""
    for pod in cluster.objects("Pod"):
        status = pod["status"]
        if status["phase"] == "Running" and "containerStatuses" not in status:
            since = status["startTime"]
            running = {"ready": True, "started": True, "state": {"running": {"startedAt": since}}}
            report = {
                "containerStatuses": [
                    {"name": each["name"], "image": each["image"], "resources": each["resources"], **running}
                    for each in pod["spec"]["containers"]
                ],
                "conditions": [
                    {"type": name, "status": "True", "lastTransitionTime": since} for name in _CONDITIONS
                ],
            }
            cluster.call(
                "PATCH", f"{path_of('Pod', pod['metadata'])}/status", json={"status": report}, headers=MERGE
            )


def record():
    with real_cluster() as cluster:
        cluster.plane.run_extra_controllers("namespace")
        environment = shell_environment(program("kubectl"), cluster.plane.folder / "kubeconfig")

        def wait(seconds):
            time.sleep(seconds)
            _report_containers(cluster)

        return "".join(play(environment, wait))


if __name__ == "__main__":
    RECORDING.write_text(record())
