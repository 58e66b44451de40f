import subprocess
import sys
from pathlib import Path

from tests.engine.builders import condition, deployment, node, pod, priority_class
from tests.kube.programs import program, running
from tests.live import eventually

EXAMPLES = Path(__file__).parents[2] / "examples"


def placements(box):
    return sorted(each["spec"].get("nodeName", "") for each in box.objects("Pod"))


def test_the_example_scheduler_gives_a_deployment_requests_and_binds_its_pods(box, kubeconfig):
    box.act(apply=[node("large", "8Gi"), node("small", "1Gi"), deployment(replicas=2, schedulerName="tidy")])
    box.play(speed=20)
    with running([sys.executable, EXAMPLES / "scheduler.py"], kubeconfig) as scheduler:
        eventually(lambda: scheduler.poll() or box.phases() == ["Running"] * 2)
    assert placements(box) == ["small", "small"]
    assert {each["status"]["qosClass"] for each in box.objects("Pod")} == {"Burstable"}
    assert {mark["scheduler"] for row in box.get("picture/")["nodes"] for mark in row["pods"]} == {"tidy"}


def test_the_real_kube_scheduler_binds_preempts_and_says_why_not(box, kubeconfig):
    command = [program("kube-scheduler"), "--config", EXAMPLES / "second-scheduler.yaml", "--secure-port=0"]
    box.act(apply=[node(memory="4Gi"), priority_class("high", 100)])
    with running(command, kubeconfig, stderr=subprocess.DEVNULL):
        box.act(apply=[pod("low", memory="3Gi", schedulerName="second")])
        eventually(lambda: box.phases() == ["Running"])
        box.act(apply=[pod("high", memory="3Gi", schedulerName="second", priorityClassName="high")])
        eventually(lambda: (box.names("Pod"), box.phases()) == (["high"], ["Running"]))
        box.act(apply=[pod("late", memory="3Gi", schedulerName="second")])
        why = eventually(lambda: condition(box.objects("Pod", name="late")[0], "PodScheduled"))
        eventually(lambda: "Preempted" in [each["reason"] for each in box.objects("Event")])
    assert why["message"].startswith("0/1 nodes are available: 1 Insufficient memory.")
    assert box.get("pods/default/late/explain/")["message"] == why["message"]
