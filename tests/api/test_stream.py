import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.live import Client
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
