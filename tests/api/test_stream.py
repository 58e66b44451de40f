from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.deployment import Deployment, lacking
from tests.live import Client, eventually
from tests.manifests import deployment, node, pod


def running(count):
    return lambda message: message["picture"].get("totals", {}).get("running") == count


def test_the_first_message_is_the_whole_picture(box):
    box.act(apply=[node(), deployment()])
    box.run()
    picture = box.get("picture/")
    with box.using(box.view_token).stream() as stream:
        first = stream.until()
    assert {**first["picture"], "nodes": first["changedNodes"]} == picture
    assert (first["nodeNames"], first["running"]) == (["node1"], False)
    assert first["feed"] == box.get("events/")["results"]


def test_later_messages_hold_only_what_changed(box):
    box.act(apply=[node("a"), node("b")])
    box.run()
    with box.stream() as stream:
        stream.until()
        box.act(apply=[pod(nodeName="b")])
        message = stream.until()
    assert [row["name"] for row in message["changedNodes"]] == ["b"]
    assert "nodeNames" not in message and "namespaces" not in message["picture"]


def test_merged_messages_add_up_to_the_present_and_miss_no_event(box):
    with box.stream() as stream:
        stream.until()
        box.act(apply=[node("a"), node("b"), deployment(replicas=4)])
        box.play(speed=20)
        stream.until(running(4))
        box.act(delete={"kind": "Node", "name": "b"})
        box.play(False)
        revision = box.get()["revision"]
        stream.until(lambda message: message["revision"] == revision)
    picture, rows, names, feed = {}, {}, [], []
    for message in stream.messages:
        picture |= message["picture"]
        rows |= {row["name"]: row for row in message["changedNodes"]}
        names = message.get("nodeNames", names)
        feed += message["feed"]
    assert {**picture, "nodes": [rows[name] for name in names]} == box.get("picture/")
    assert feed == box.get("events/")["results"]


def test_a_reconnecting_browser_gets_the_events_it_missed(box):
    box.act(apply=[node(), pod("seen")])
    box.run()
    since = box.get()["revision"]
    box.act(apply=[pod("missed")])
    box.run()
    with box.stream(since=since) as stream:
        assert {item["name"] for item in stream.until()["feed"]} == {"missed"}


def test_in_a_large_cluster_pods_are_sent_only_for_open_rows(box):
    box.act(apply=[node(f"node{number}") for number in range(20)])
    with box.stream(open=["node3"]) as stream:
        assert [row["name"] for row in stream.until()["changedNodes"] if row["pods"] is not None] == ["node3"]
        stream.send(open=["node4"])
        assert {row["name"]: row["pods"] for row in stream.until()["changedNodes"]} == {
            "node3": None,
            "node4": [],
        }


def test_a_stream_needs_one_of_the_sandboxs_own_tokens(box, server_url):
    for token in ("", "wrong", 7, Client.create(server_url).token):
        with box.using(token).stream() as stream, pytest.raises(ConnectionClosed) as closed:
            stream.until()
        assert closed.value.rcvd.code == 4403


def test_a_page_of_another_site_cannot_open_a_stream(box, server_url):
    with box.stream(origin=server_url) as stream:
        assert stream.until()["revision"] == 1
    with pytest.raises(InvalidStatus, match="403"), box.stream(origin="https://example.com"):
        pass


def rows_in(message):
    return {row["name"]: (row["requested"], row["pods"] is not None) for row in message["changedNodes"]}


def test_viewers_of_one_sandbox_each_get_what_they_asked_for_and_have_not_seen(box):
    box.act(apply=[node(f"node{number}") for number in range(20)])
    with box.stream() as plain, box.stream(open=["node3"], resource="cpu") as other:
        plain.until(), other.until()
        box.act(apply=[pod(nodeName="node3", cpu="250m", memory="1Ki")])
        assert rows_in(plain.until()) == {"node3": (1024, False)}
        assert rows_in(other.until()) == {"node3": (250, True)}
        with box.stream() as late:
            assert len(rows_in(late.until())) == 20
            box.act(apply=[pod("second", nodeName="node4", memory="2Ki")])
            assert rows_in(plain.until()) == rows_in(late.until()) == {"node4": (2048, False)}


def closing_code(stream):
    with pytest.raises(ConnectionClosed) as closed:
        stream.until(lambda message: False)
    return closed.value.rcvd.code


def test_revoking_a_token_closes_its_streams_alone_and_deleting_the_sandbox_closes_all(box):
    with box.stream() as owner, box.using(box.view_token).stream() as viewer:
        owner.until(), viewer.until()
        assert box.request("DELETE", f"tokens/{box.view_token[:8]}/").ok
        box.act(apply=[node("secret")])
        assert closing_code(viewer) == 4403
        assert "secret" not in str(viewer.messages)
        owner.until(lambda message: message.get("nodeNames") == ["secret"])
        assert box.request("DELETE", "").ok
        assert closing_code(owner) == 4403


def test_a_later_message_that_cannot_be_read_closes_the_stream(box):
    with box.stream() as stream:
        stream.until()
        stream.send(open=7)
        assert closing_code(stream) == 4400


@pytest.fixture(scope="module")
def shared():
    if reason := lacking():
        pytest.skip(reason)
    with Deployment(webs=1, workers=0) as deployment:
        yield deployment


def test_idle_streams_leave_the_databases_connections_to_others(shared):
    with ExitStack() as streams:
        for _ in range(20):  # more than the pool has
            box = Client.create(shared.urls[0])
            assert streams.enter_context(box.stream()).until()["revision"] == 1


def test_a_stream_goes_on_while_redis_is_down_and_once_it_is_back(shared):
    box = Client.create(shared.urls[0])
    with box.stream() as stream:
        stream.until()
        shared.redis.stop(kill=True)
        box.act(apply=[node("during")])
        stream.until(lambda message: "during" in rows_in(message))
        shared.redis.start()
        box.act(apply=[node("after")])
        stream.until(lambda message: "after" in rows_in(message))


def test_an_idle_stream_outlasts_a_restart_of_the_database(shared):
    box = Client.create(shared.urls[0])
    with box.stream() as stream:
        stream.until()
        shared.postgres.restart()
        eventually(lambda: box.request("POST", "actions/", json={"apply": [node("after")]}).ok)
        stream.until(lambda message: "after" in rows_in(message))
