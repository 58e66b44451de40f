"""Repeating a call with its Idempotency-Key."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live import Client, Server, session
from tests.manifests import deployment, node, pod


def keyed(key=None):
    return {"Idempotency-Key": key or str(uuid.uuid4())}


def create(server_url, headers):
    return session().post(f"{server_url}/api/v1/sandboxes/", json={}, headers=headers)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "actions/", {"json": {"delete": {"name": "solo"}}}),
        ("POST", "run/", {"json": {"seconds": 5, "wait": True}}),
        ("POST", "fix/", {"json": {"actions": [{"delete": {"name": "solo"}}]}}),
        ("POST", "fork/", {"json": {}}),
        ("POST", "undo/", {}),
        ("POST", "rewind/", {"json": {"revision": 1}}),
        ("POST", "console/", {"json": {"line": "delete pod solo"}}),
        ("POST", "files/", {"files": {"file": ("web.json", json.dumps(deployment()))}}),
        ("PUT", "playback/", {"json": {"playing": False}}),
    ],
)
def test_a_repeat_gets_the_same_answer_and_changes_nothing(box, method, path, body):
    box.act(apply=[node(), pod()])
    box.play(False)
    key = keyed()
    first = box.request(method, path, key, **body)
    revision = box.get()["revision"]
    again = box.request(method, path, key, **body)
    assert first.ok and (again.status_code, again.json()) == (first.status_code, first.json())
    assert box.get()["revision"] == revision


@pytest.mark.parametrize(
    ("path", "body"),
    [("actions/", {"apply": [deployment()]}), ("run/", {"seconds": 5, "wait": True}), ("fork/", {})],
)
def test_repeats_that_race_are_done_once(box, path, body):
    key, before = keyed(), box.get()["revision"]
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda _: box.using(box.token).call("POST", path, headers=key, json=body), range(8))
        )
    assert all(answer == answers[0] for answer in answers)
    assert box.get()["revision"] == before + (path != "fork/")


def test_a_key_is_refused_with_another_request(box):
    box.request("POST", "actions/", key := keyed(), json={"apply": [pod("first")]})
    for path, body in (("actions/", {"apply": [pod("second")]}), ("run/", {"seconds": 1})):
        answer = box.request("POST", path, key, json=body)
        assert answer.status_code == 422 and "Idempotency-Key" in answer.json()["detail"]
    assert (box.names("Pod"), box.get()["now"]) == (["first"], 0)


def test_a_refused_call_does_not_use_up_its_key(box):
    assert box.request("POST", "actions/", key := keyed(), json={"aply": []}).status_code == 400
    assert box.request("POST", "actions/", key, json={"apply": [pod()]}).ok


def test_a_viewer_who_has_the_editors_key_does_not_get_the_editors_fork(box):
    key = keyed()
    forks = [each.call("POST", "fork/", headers=key, json={}) for each in (box, box.using(box.view_token))]
    assert forks[0]["id"] != forks[1]["id"]


def test_a_malformed_key_or_a_guessable_one_for_tokens_is_refused(box):
    for answer in (
        box.request("POST", "actions/", keyed("x" * 256), json={"apply": [pod()]}),
        box.request("POST", "fork/", keyed("1"), json={}),
        create(box.server_url, keyed("1")),
    ):
        assert (answer.status_code, answer.json()["field"]) == (400, "Idempotency-Key")


def test_a_receipt_outlives_the_server_and_shows_neither_key_nor_tokens(tmp_path):
    with Server(tmp_path) as server:
        access = create(server.url, key := keyed()).json()
        server.stop(kill=True)
        stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
        assert create(server.start().url, key).json() == access
        assert Client(server.url, **access).get()["canEdit"]
    for hidden in (access["token"], access["viewToken"], *key.values()):
        assert hidden.encode() not in stored


def test_a_repeated_call_for_a_token_mints_one(box):
    before = len(box.get("tokens/")["results"])
    first, again = (
        box.call("POST", "tokens/", json={}, headers={"Idempotency-Key": "once"}) for _ in range(2)
    )
    assert first == again and len(box.get("tokens/")["results"]) == before + 1


def test_a_viewers_console_line_is_answered_afresh_whatever_its_key(box):
    def nodes_seen():
        line, key = {"line": "get nodes"}, {"Idempotency-Key": "same"}
        return box.using(box.view_token).call("POST", "console/", json=line, headers=key)["output"]

    assert "node1" not in nodes_seen()
    box.act(apply=[node()])
    assert "node1" in nodes_seen()
