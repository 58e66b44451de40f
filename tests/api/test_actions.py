import json

import pytest

from tests.live import Client
from tests.manifests import deployment, manifest, node, pod


def test_a_new_sandbox_is_paused_and_has_the_built_in_namespaces(server_url):
    box = Client.create(server_url, title="Monday's class", lesson="the-403", seed=7)
    info = box.get()
    assert (info["title"], info["lesson"], info["seed"]) == ("Monday's class", "the-403", 7)
    assert (info["now"], info["canEdit"], info["playback"]["playing"]) == (0, True, False)
    assert {"default", "kube-system"} <= set(box.names("Namespace"))


def test_an_action_does_only_what_the_api_server_would_until_the_cluster_runs(box):
    assert [result["code"] for result in box.act(apply=[node(), deployment()])] == [201, 201]
    assert box.phases() == []
    box.run()
    assert box.phases() == ["Running"] * 3


def test_a_refusal_by_kubernetes_is_a_result_and_not_an_http_error(box):
    box.act(apply=[manifest("v1", "ResourceQuota", "one", spec={"hard": {"pods": "1"}})])
    box.run()
    results = box.act(apply=[pod("first"), pod("second")])
    assert [result["code"] for result in results] == [201, 403]
    assert "exceeded quota" in results[1]["message"]


def test_broken_yaml_names_its_line_and_changes_nothing(box):
    before = box.get()["revision"]
    text = "apiVersion: v1\nkind: Namespace\nmetadata: {name: fine}\n---\nkind: Pod\nmetadata: a: b\n"
    answer = box.request("POST", "actions/", json={"apply": text})
    assert (answer.status_code, answer.json()["line"], answer.json()["column"]) == (400, 6, 12)
    assert box.get()["revision"] == before


@pytest.mark.parametrize(
    ("method", "path", "body", "field"),
    [
        ("POST", "actions/", {"explode": {}}, "explode"),
        ("POST", "actions/", {"use": {"name": "web", "memory": "lots"}}, "use.memory"),
        ("POST", "run/", {"seconds": -1}, "seconds"),
        ("POST", "run/", {"steps": 1, "wait": "yes"}, "wait"),
        ("POST", "fork/", {"revision": 99}, "revision"),
        ("POST", "expect/", {"expect": {"count": -1}}, "expect.count"),
        ("PUT", "playback/", {"playing": True, "speed": 0}, "speed"),
        ("GET", "objects/", None, "kind"),
        ("GET", "objects/?kind=Pod&selector=a in (", None, "selector"),
        ("GET", "objects/?kind=Pod&limit=many", None, "limit"),
        ("GET", "objects/?kind=Pod&name=%00", None, "name"),
        ("GET", "objects/?kind=Pod&namspace=default", None, "namspace"),
    ],
)
def test_a_malformed_call_is_refused_with_the_field_at_fault(box, method, path, body, field):
    answer = box.request(method, path, json=body)
    assert (answer.status_code, answer.json()["field"]) == (400, field)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('{"apply": ', "truncated"),
        ('{"apply": ' + "[" * 200 + "]" * 200 + "}", "nested more than 100"),
        ('{"apply": ' + "[" * 100_000 + "]" * 100_000 + "}", "nested more than 100"),
    ],
    ids=["cut short", "deep", "very deep"],
)
def test_unreadable_json_is_refused_with_the_reason(box, body, words):
    answer = box.request("POST", "actions/", data=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400
    assert words in answer.json()["detail"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it_reads_like_a_clean_one(box, encoding):
    body = json.dumps({"apply": [node()]}).encode(encoding)
    box.call("POST", "actions/", data=body, headers={"Content-Type": "application/json"})
    assert box.names("Node") == ["node1"]


def test_a_fork_goes_its_own_way(box):
    box.act(apply=[node(), deployment()])
    box.run()
    fork = box.using(box.view_token).fork()
    assert fork.objects("Pod") == box.objects("Pod")
    assert fork.get("events/") == box.get("events/")
    fork.act(delete={"kind": "Deployment", "name": "web"})
    fork.run()
    assert (fork.phases(), box.phases()) == ([], ["Running"] * 3)


def test_a_fork_of_an_earlier_revision_has_the_same_future(box):
    box.act(apply=[node("a"), node("b"), deployment(replicas=7)])
    revision = box.get()["revision"]
    box.run()
    fork = box.fork(revision=revision)
    assert fork.phases() == []
    fork.run()
    assert fork.objects("Pod") == box.objects("Pod")


def test_names_that_a_database_could_not_hold_are_mended_or_refused(box):
    def custom(kind, name):
        return {"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": name}}

    box.act(apply=[custom("Thing", "a\0")])
    box.act(apply='apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: "b\\0"}')
    assert box.names("Thing") == ["a\ufffd", "b\ufffd"]
    too_long = [custom("T" * 3000, "a"), custom("Thing", "\U0001f600" * 900)]
    assert [each["code"] for each in box.act(apply=too_long)] == [422, 422]
