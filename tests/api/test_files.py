"""Files in, and out again."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from sandbox.engine.actions import Target
from sandbox.formats.yaml_out import to_yaml
from sandbox.store import journal
from tests.engine.importing.exports import busy_cluster, export_of, with_env
from tests.live import KUBESANDBOX, Client, Server
from tests.manifests import crash_loop, deployment, manifest, node, pod
from tests.replaying import replayed

KINDS = ("Pod", "Node", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "Namespace")
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def load(box, *files, **query):
    parts = [("file", (f"{number}.yaml", text)) for number, text in enumerate(files)]
    return box.call("POST", "files/", files=parts, params=query)


def as_list(objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


def test_an_export_and_its_usage_load_as_one_step_with_a_report(box):
    objects = export_of(busy_cluster())
    (report,) = load(box, "pod,memory\ndb-0,1Gi\nnobody,1Gi", as_list(objects).encode("utf-16"))["imports"]
    assert (
        report["loaded"]["Pod"] == len(box.objects("Pod")) == sum(each["kind"] == "Pod" for each in objects)
    )
    assert report["leftOut"][0]["examples"] == ["Pod nobody"]
    box.call("POST", "undo/")
    assert box.objects("Pod") == []


def test_a_namespace_that_is_assumed_is_offered_and_not_made(box):
    text = to_yaml(pod(namespace="shop"))
    first = load(box, text)
    assert (first["missingNamespaces"], first["results"][0]["code"]) == (["shop"], 404)
    assert [each["code"] for each in load(box, text, createNamespaces="true")["results"]] == [201, 201]


def test_a_file_that_cannot_be_read_loads_none_of_them(box):
    answer = box.request(
        "POST", "files/", files=[("file", ("a.yaml", to_yaml(node()))), ("file", ("b.yaml", "a: ["))]
    )
    assert answer.status_code == 400 and answer.json()["detail"].startswith("b.yaml, line")
    assert box.objects("Node") == []


def test_nothing_secret_reaches_the_data_folder_or_an_export(tmp_path):
    secret = manifest("v1", "Secret", "db", stringData={"password": "hunter2"})
    exported = [
        secret,
        manifest("v1", "ConfigMap", "db", data={"url": "hunter2"}),
        with_env(deployment(), PASSWORD="hunter2"),
        manifest("example.com/v1", "Database", "db", spec={"password": "hunter2"}),
    ]
    for each in exported:
        each["metadata"] |= {"uid": each["kind"], "annotations": {LAST_APPLIED: json.dumps(each)}}
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.act(**{"import": exported})
        box.act(**{"import": as_list(exported)})
        load(box, as_list(exported))
        box.act(apply=[secret])
        box.run()
        assert len(box.objects("Pod")) == 3
        exports = [box.fork().request("GET", f"export/?of={of}").text for of in ("scenario", "manifests")]
        stored = [file.read_bytes().decode("latin-1") for file in tmp_path.iterdir()]
    with closing(sqlite3.connect(tmp_path / "sandboxes.sqlite3")) as database:
        rows = database.execute("SELECT format, changes FROM sandbox_journalentry")
        stored += [journal.readable(*row).decode("latin-1") for row in rows]  # most are compressed
    assert not any("hunter2" in text for text in (*exports, *stored))


def wander(box, random):
    """Actions, runs that stop in mid-moment, playback, kubectl's verbs, undos and forks."""
    box.act(**{"import": export_of(busy_cluster())})
    for turn in range(25):
        match random.randrange(10):
            case 0:
                box.act(apply=to_yaml(deployment(f"app{turn % 3}", random.randint(1, 6), memory="1Gi")))
            case 1:
                box.act(use={"selector": "app=web", "memory": "7Gi", "cpu": "1", "over": "90s500ms"})
            case 2:
                box.act(**{random.choice(["drain", "fail", "recover"]): {"name": random.choice("ab")}})
            case 3:
                box.run(steps=random.randint(1, 4))
            case 4:
                box.run(**random.choice([{"seconds": 7.25}, {"until": "settled"}]))
            case 5:
                box.call("POST", "console/", json={"line": f"kubectl create deployment d{turn} --image=a"})
                box.call("POST", "console/", json={"line": "kubectl delete pod -l app=web --grace-period=5"})
            case 6:
                box.request("POST", "undo/")
            case 7:
                box = box.fork(now=random.randint(box.get("history/")["earliest"], box.get()["now"]))
            case 8:
                box.play(speed=1000)
                box.act(apply=[crash_loop(f"crasher{turn}")])
                box.play(False)
            case 9:
                load(box, f"pod,memory\ndb-0,{turn + 1}00Mi")
    box.play(False)  # kubectl sets the clock going
    return box


@pytest.mark.parametrize("seed", range(6))
def test_any_sandbox_exports_as_a_scenario_that_replays_to_the_same_state(server_url, seed):
    box = wander(Client.create(server_url, seed=seed), Random(seed))
    sim = replayed(box.request("GET", "export/").text)
    assert sim.now == box.get()["now"]
    for kind in KINDS:
        assert json.loads(json.dumps(sim.find(Target(kind)))) == box.objects(kind)


def test_manifests_make_the_same_workloads_in_an_empty_cluster(box, server_url):
    box.act(**{"import": export_of(busy_cluster())})
    other = Client.create(server_url)
    results = other.act(apply=box.request("GET", "export/?of=manifests").text)
    assert [each["message"] for each in results if each["code"] >= 400] == []
    other.run()
    assert [other.names(kind) for kind in ("Node", "Deployment", "Job")] == [
        box.names(kind) for kind in ("Node", "Deployment", "Job")
    ]
    assert len(other.objects("Pod")) == len(box.objects("Pod"))


def test_open_hands_a_run_to_the_server_that_has_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBESANDBOX_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("BROWSER", "true")
    with Server(tmp_path) as server:
        ran = subprocess.run(
            [KUBESANDBOX, "run", "-", "--open"], input=to_yaml(deployment()), capture_output=True, text=True
        )
        box = Client(server.url, *re.search(f"{server.url}/s/(.*)/#token=(.*)", ran.stderr).groups())
        assert (ran.returncode, box.phases()) == (0, ["Running"] * 3)
    exported = subprocess.run([KUBESANDBOX, "export"], capture_output=True, text=True, check=True).stdout
    assert len(replayed(exported).cluster.pods) == 3


@pytest.mark.parametrize(
    ("language", "program"), [("sh", ["bash", "-ec"]), ("python", [sys.executable, "-c"])]
)
def test_the_walkthrough_in_the_docs_runs(server_url, tmp_path, language, program):
    walkthrough = Path("docs/rest.md").read_text().partition("## Tokens")[0]
    (code,) = re.findall(f"```{language}\n(.*?)```", walkthrough, re.DOTALL)
    code = code.replace("http://127.0.0.1:8000", server_url)
    environment = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    ran = subprocess.run([*program, code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "requests.memory" in ran.stdout
    assert len(replayed((tmp_path / "story.yaml").read_text()).cluster.pods) == 1


def test_a_load_is_labelled_with_more_than_the_nodes_that_it_assumed(box):
    box.call("POST", "files/?defaultNodes=true", files={"file": ("web.json", json.dumps(deployment()))})
    assert "Deployment" in box.get("history/")["results"][0]["label"]
