"""What the transcript cannot show, because a real control plane has no kubelet, tokens or pause."""

import json
import subprocess
from datetime import UTC, datetime

import pytest

from tests.engine.builders import deployment, node, notes, pod, thing
from tests.kube.programs import Kubectl, running
from tests.live import KUBESANDBOX, Client, Server


def test_a_call_sets_the_sandbox_playing_unless_it_was_paused_on_purpose(box, kubectl):
    kubectl.apply(node(), deployment())
    kubectl("rollout status deployment/web")
    box.play(playing=False)
    assert "this sandbox is paused" in kubectl.attempt("get pods").stderr
    assert not box.get()["playback"]["playing"]


def test_timestamps_are_as_far_from_wall_now_as_from_simulated_now(box, kubectl):
    box.act(apply=[pod("web")])
    box.run(seconds=7200)
    created = datetime.fromisoformat(kubectl.get("pod web")["metadata"]["creationTimestamp"])
    assert (datetime.now(UTC) - created).total_seconds() // 600 == 12
    assert kubectl("get pod web --no-headers").split()[-1] == "120m"


def test_get_with_watch_shows_a_pod_start(box, kubectl):
    kubectl.apply(pod("web"))
    command = [kubectl.path, "get", "pods", "-w", "--no-headers"]
    with running(command, kubectl.kubeconfig, stdout=subprocess.PIPE) as watching:
        states = [watching.stdout.readline().split()[2]]
        box.act(apply=[node()])
        while states[-1] != "Running":
            states.append(watching.stdout.readline().split()[2])
    assert states[0] == "Pending" and set(states) <= {"Pending", "ContainerCreating", "Running"}


def test_top_shows_the_simulated_usage(box, kubectl):
    box.act(apply=[node(), pod("web", annotations=notes(memory="300Mi", cpu="250m"))])
    box.run(seconds=60)
    assert kubectl("top pod --no-headers").split() == ["web", "250m", "300Mi"]
    assert kubectl("top node --no-headers").split()[:4] == ["node1", "250m", "3%", "300Mi"]


def test_an_oom_kill_shows_in_get_and_describe(box, kubectl):
    box.act(apply=[node(), pod("web", limit="1Gi", annotations=notes(memory="2Gi"), restartPolicy="Never")])
    box.run()
    assert "OOMKilled" in kubectl("get pods")
    assert "Exit Code:    137" in kubectl("describe pod web")


@pytest.mark.parametrize("line", ["logs web", "exec web -- sh"])
def test_no_container_really_runs(box, kubectl, line):
    box.act(apply=[node(), pod("web")])
    box.run()
    assert "no container really runs" in kubectl.refusal(line)


def test_an_apply_removes_what_the_pages_last_apply_set(box, kubectl):
    box.act(apply=json.dumps(deployment(nodeSelector={"disk": "ssd"})))
    kubectl.apply(deployment())
    assert "nodeSelector" not in kubectl.get("deployment web")["spec"]["template"]["spec"]


def test_a_second_pod_of_one_name_already_exists(kubectl):
    kubectl("run web --image=web:1")
    assert "Error from server (AlreadyExists)" in kubectl.refusal("run web --image=web:1")


def test_a_view_token_reads_and_cannot_write(box, kubectl, tmp_path):
    kubectl.apply(pod("web"))
    file = tmp_path / "view.kubeconfig"
    file.write_text(json.dumps(box.using(box.view_token).get("kubeconfig/")))
    viewer = Kubectl(file)
    assert viewer("get pods -o name") == "pod/web\n"
    assert "can only view" in viewer.refusal("delete pod web")
    assert viewer.attempt("auth can-i delete pods").stdout == "no\n"


def test_a_secret_is_written_with_a_warning_and_neither_it_nor_the_token_is_stored(tmp_path, capfd):
    data, file = tmp_path / "data", tmp_path / "sandbox.kubeconfig"
    with Server(data) as server:
        Client.create(server.url)
        file.write_bytes(subprocess.check_output([KUBESANDBOX, "kubeconfig", "--data-dir", data]))
        kubectl, secret = Kubectl(file), thing("Secret", "key", stringData={"word": "swordfish"})
        for line in ("apply -f -", "apply -f -", "apply --server-side -f -", "replace -f -"):
            assert "kept without its values" in kubectl.attempt(line, [secret]).stderr
        addition = json.dumps([{"op": "add", "path": "/data/b", "value": "c3dvcmRmaXNo"}])
        kubectl(f"patch secret key --type=json -p '{addition}'")
        kubectl.refusal("get --raw /nowhere")
    token = file.read_text().partition("token: ")[2].split()[0]
    kept = (
        b"".join(each.read_bytes() for each in data.iterdir() if each.is_file())
        + capfd.readouterr().err.encode()
    )
    assert not [text for text in ("swordfish", "c3dvcmRmaXNo", token) if text.encode() in kept]
