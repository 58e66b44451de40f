"""Past a limit comes a clear refusal, from a server and a command that have little memory and time."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from api.gate import MOST_BYTES_HELD
from api.limits import Rate
from sandbox.formats.limits import MAX_REQUEST_BYTES
from tests.engine.builders import deployment, node, notes, pod, quota, thing, workload
from tests.engine.controllers.workloads import autoscaler, cron_job, job, stateful_set
from tests.kube.programs import Kubectl
from tests.live import KUBESANDBOX, PATIENCE, Client, Server, eventually, session

HUGE = 2_000_000_000
OURS = "a limit of kubesandbox, not of Kubernetes"
FLOODS = [
    deployment(replicas=HUGE),
    workload("ReplicaSet", "set", spec={"replicas": HUGE}),
    stateful_set(replicas=HUGE),
    # With selectors, without which they could not have come from a cluster.
    *(
        job(name, spec={field: HUGE, "manualSelector": True, "selector": {"matchLabels": {"app": name}}})
        for name, field in (("wide", "parallelism"), ("long", "completions"))
    ),
    autoscaler(most=HUGE),
    cron_job("@daily", "wide", of_job={"parallelism": HUGE}),
    cron_job("* * * * *", "often", of_job={"parallelism": 6000}),
]


def cap(process):
    if sys.platform == "linux":  # elsewhere, the patience of each call is the only cap
        import resource

        resource.prlimit(process.pid, resource.RLIMIT_DATA, (2**31, 2**31))
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (PATIENCE, PATIENCE))


@contextmanager
def serving(folder, **settings):
    """Always the one-process server, since limits and rates are counted in each process."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(f"KUBESANDBOX_{name}", str(value))
        with Server(folder) as server:
            patch.undo()
            cap(server.process)
            yield server.url


@pytest.fixture(scope="module")
def capped_url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("capped")) as url:
        yield url


@pytest.fixture
def box(capped_url):
    return Client.create(capped_url)


def are_ours(results):
    return [(each["code"], "a sandbox holds at most" in each["message"]) for each in results]


@pytest.mark.parametrize("verb", ["apply", "import"])
def test_a_huge_count_is_refused_even_if_a_quota_would_hold_it_down(box, verb):
    box.act(apply=[node(), quota(pods="3")])
    results = box.act(**{verb: FLOODS})
    assert are_ours(results) == [(403, True)] * len(FLOODS)
    assert "completions is 2,000,000,000" in results[4]["message"] and OURS in results[4]["message"]
    box.run(seconds=120)
    assert box.names("Pod") == []


def test_the_largest_count_is_held_down_by_a_quota_as_in_kubernetes(box):
    parallel = stateful_set("burst", 300_000, spec={"podManagementPolicy": "Parallel"})
    box.act(apply=[node(), quota(pods="3"), deployment(replicas=300_000), parallel])
    box.run()
    assert box.phases() == ["Running"] * 3
    assert box.objects("ReplicaSet")[0]["spec"]["replicas"] == 300_000


def test_a_huge_number_of_nodes_is_refused(box):
    answer = box.request("GET", f"nodes/?spec={HUGE}xkind")
    assert answer.status_code == 400 and "from 1 to 10,000" in answer.json()["detail"]


def test_a_workload_cannot_be_scaled_past_the_limit(box, tmp_path):
    box.act(apply=[deployment()])
    scaled = box.act(patch={"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": HUGE}}})
    assert are_ours(scaled) == [(403, True)]
    lines = [f"scale deploy web --replicas={HUGE}", f"create deployment more --image=a --replicas={HUGE}"]
    for line in lines:
        assert OURS in box.call("POST", "console/", json={"line": f"kubectl {line}"})["output"]
    (kubeconfig := tmp_path / "kubeconfig").write_text(json.dumps(box.get("kubeconfig/")))
    for line in lines:
        assert OURS in Kubectl(kubeconfig).refusal(line)
    assert Kubectl(kubeconfig).refusal("apply -f -", FLOODS).count(OURS) == len(FLOODS)
    assert [each["spec"]["replicas"] for each in box.objects("Deployment")] == [1]


def test_the_command_line_reports_floods_in_manifests_and_scenarios():
    def run(documents):
        command, pipe = [KUBESANDBOX, "run", "-", "-o", "json"], subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True
        ) as process:
            cap(process)
            printed, _ = process.communicate("\n".join(map(json.dumps, documents)), PATIENCE)
        return process.returncode, printed

    code, printed = run(FLOODS)
    assert code == 1 and printed.count(OURS) >= len(FLOODS)
    steps = [{"apply": FLOODS}, {"expect": {"refused": 403, "message": OURS}}]
    assert run([{"apiVersion": "kubesandbox/v1", "kind": "Scenario", "title": "t", "steps": steps}])[0] == 0


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))
BOMBS = {
    "aliases": ("actions/", lambda: json.dumps({"apply": LAUGHS}), "aliases expand"),
    "deep YAML": ("actions/", lambda: json.dumps({"apply": "[" * 100_000}), "100 levels deep"),
    "deep JSON": ("actions/", lambda: "[" * 100_000 + "]" * 100_000, "100 levels deep"),
    "dense JSON": ("actions/", lambda: "[" + "[]," * 3_000_000 + "0]", "too many for its size"),
    "dense YAML": ("actions/", lambda: json.dumps({"apply": "-\n" * 3_000_000}), "too many for its size"),
    "slow to spell": ("spell/", lambda: json.dumps({"actions": [{"a": "b" * 2**22}]}), "at most 4 MiB"),
    "selector": ("actions/", lambda: json.dumps({"delete": {"selector": f"a={' ' * 99_000}!"}}), "selector"),
    "long run": ("run/", lambda: json.dumps({"seconds": HUGE}), "seconds"),
}


@pytest.mark.parametrize(("path", "body", "words"), BOMBS.values(), ids=BOMBS)
def test_input_that_would_swell_is_refused(box, path, body, words):
    answer = box.request("POST", path, {"Content-Type": "application/json"}, data=body(), timeout=PATIENCE)
    assert answer.status_code == 400 and words in answer.json()["detail"]


def test_objects_that_would_be_slow_are_refused_briefly(box):
    curve = ",".join(f"{n}s=1Mi" for n in range(1001))
    results = box.act(
        apply=[
            thing("ConfigMap", "large", data={"a": "b" * 2**22}),
            pod("jagged", annotations=notes(memory=curve)),
            thing("ResourceQuota", "wrong", spec={"scopes": [f"s{n}" for n in range(20_000)]}),
        ]
    )
    assert [each["code"] for each in results] == [413, 422, 422]
    assert "at most 1,000 points" in results[1]["message"]
    assert len(results[2]["message"]) < 2**21


def test_large_uploads_wait_for_each_other_and_keep_nobody_else_out(box):
    def status_of(size):
        return box.request("POST", "actions/", data=b" " * size).status_code

    address, size = urlsplit(box.url), MAX_REQUEST_BYTES
    head = f"POST {address.path}actions/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
    with ExitStack() as stalled:
        for _ in range(3 * MOST_BYTES_HELD // size):  # more than enough, since a look may cost one its place
            upload = stalled.enter_context(socket.create_connection((address.hostname, address.port)))
            upload.sendall(head.encode() + bytes(size - 1))
            if (status := status_of(2**21)) == 429:
                break
        assert status == 429
        assert box.act(apply=[node()])[0]["code"] == 201
    eventually(lambda: status_of(2**21) != 429)


def test_the_operators_limits_hold_and_name_their_settings(tmp_path):
    def refusal(answer):
        assert answer.status_code == 429
        return answer.text, int(answer.headers.get("Retry-After", 0))

    with serving(tmp_path, MOST_SANDBOXES=2, SANDBOXES_PER_HOUR=4, REQUESTS_PER_MINUTE=30) as url:
        box = Client.create(url)
        fork = box.fork()
        assert "KUBESANDBOX_MOST_SANDBOXES" in refusal(box.request("POST", "fork/", json={}))[0]
        fork.request("DELETE", "")
        Client.create(url)
        words, wait = refusal(session().post(f"{url}/api/v1/sandboxes/"))
        assert "KUBESANDBOX_SANDBOXES_PER_HOUR" in words and 3000 < wait <= 3600

        assert [box.request("GET", "").status_code for _ in range(25)] == [200] * 24 + [429]
        words, wait = refusal(box.request("GET", f"{url}/k8s/{box.id}/version"))
        assert "KUBESANDBOX_REQUESTS_PER_MINUTE" in json.loads(words)["message"] and 0 < wait <= 60


def test_a_rate_counts_each_network_apart_and_starts_afresh(monkeypatch):
    monkeypatch.setattr("api.limits.monotonic", lambda: now)
    rate, now = Rate(1, 60), 100
    addresses = ["192.0.2.1", "192.0.2.2", "::ffff:192.0.2.1", "2001:db8::1", "2001:db8::2", "2001:db8:1::1"]
    assert list(map(rate.wait_for, addresses)) == [0, 0, 60, 0, 60, 0]
    now = 160
    assert rate.wait_for("192.0.2.1") == 0
