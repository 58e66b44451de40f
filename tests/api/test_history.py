import pytest

from tests.live import Client, eventually
from tests.manifests import crash_loop, deployment, node, pod, quota

SCALE_UP = {"patch": {"kind": "Deployment", "name": "web", "patch": {"spec": {"replicas": 5}}}}
CORDON = {"patch": {"kind": "Node", "name": "node1", "patch": {"spec": {"unschedulable": True}}}}


def post(box, path, **body):
    return box.call("POST", path, json=body)


def labels(box):
    return [moment["label"] for moment in reversed(box.get("history/")["results"])]


@pytest.fixture
def web(box):
    """Three replicas that have run for a minute."""
    box.act(apply=[node(), deployment()])
    box.run(seconds=60)
    return box


def test_history_says_what_was_done_in_plain_words(web):
    web.run(seconds=30)
    for action in (
        SCALE_UP,
        CORDON,
        {"apply": [quota(memory="1Gi"), pod("big", memory="2Gi")]},
        {"delete": {"name": "no\x1bsuch"}},
        {"evict": {"selector": "app=none"}},
        {"apply": [node(f"more-{number}") for number in range(4)]},
    ):
        web.act(**action)
    assert labels(web) == [
        "Created the sandbox",
        "Applied Node node1 and Deployment web",
        "Ran for 1m30s",
        "Scaled Deployment web to 5",
        "Cordoned Node node1",
        "Applied ResourceQuota cap; 1 refused",
        "Could not delete Pod no such",
        "Found nothing to evict",
        "Applied 4 Nodes",
    ]
    first = web.get("history/", limit=6)
    assert [(each["revision"], each["now"]) for each in web.get(first["next"])["results"]][1:] == [
        (2, 0),
        (1, 0),
    ]


def test_each_undo_takes_back_one_more_action_with_what_followed_from_it(web):
    three = web.objects("Pod")
    web.act(**SCALE_UP)
    web.run()
    assert web.get("history/")["undo"] == "Scaled Deployment web to 5"
    assert post(web, "undo/")["label"] == "Undid: Scaled Deployment web to 5"
    assert (web.objects("Pod"), web.get()["now"]) == (three, 60_000)
    assert post(web, "undo/")["now"] == 0
    assert not web.objects("Pod") and not web.objects("Node")
    nothing = web.request("POST", "undo/")
    assert (nothing.status_code, nothing.json()["detail"]) == (409, "There is nothing to undo.")
    assert web.get("history/")["undo"] is None


def test_what_was_undone_is_marked_and_can_be_returned_to(web):
    pods = web.objects("Pod")
    post(web, "undo/")
    undone = [moment for moment in web.get("history/")["results"] if moment["undone"]]
    assert [moment["label"] for moment in undone] == ["Ran for 1m0s", "Applied Node node1 and Deployment web"]
    assert post(web, "rewind/", revision=undone[0]["revision"])["label"] == "Went back to 1m0s"
    assert web.objects("Pod") == pods


def test_events_are_those_of_the_surviving_line(web):
    feed, events = web.get("events/"), web.objects("Event")
    web.act(**SCALE_UP)
    web.run()
    assert web.get("events/") != feed and web.objects("Event") != events
    post(web, "undo/")
    assert (web.get("events/"), web.objects("Event")) == (feed, events)


def test_a_resource_version_is_never_given_out_twice(web):
    def version_of_a_new_pod():
        web.act(apply=[pod()])
        return int(web.objects("Pod", name="solo")[0]["metadata"]["resourceVersion"])

    first = version_of_a_new_pod()
    post(web, "undo/")
    assert version_of_a_new_pod() > first


def test_a_rewind_pauses_playback_and_ends_the_runs_that_are_under_way(box):
    box.act(apply=[node(), *(crash_loop(f"crasher-{number}") for number in range(50))])
    box.play()
    runs = [post(box, "run/", seconds=365 * 24 * 3600)["id"] for _ in range(2)]
    eventually(lambda: box.get(f"runs/{runs[0]}/")["state"] == "running")
    rewound = post(box, "rewind/", now=5000)
    assert [box.get(f"runs/{run}/")["state"] for run in runs] == ["cancelled"] * 2
    info = box.get()
    assert (info["revision"], info["now"], info["playback"]["playing"]) == (rewound["revision"], 5000, False)


def test_a_stream_is_told_of_a_rewind_and_gets_the_feed_afresh(web):
    web.act(apply=[pod()])
    web.run()
    with web.stream() as stream:
        before = stream.until()
        post(web, "undo/")
        message = stream.until()
        web.act(apply=[pod()])
        assert not before["rewound"] and message["rewound"] and not stream.until()["rewound"]
    assert (before["undo"], message["undo"]) == ("Applied Pod solo", "Applied Node node1 and Deployment web")
    assert before["acted"] < before["revision"] < message["acted"]
    assert message["picture"]["totals"]["running"] == 3
    assert message["feed"] == web.get("events/")["results"] != before["feed"]
    with web.stream(since=before["revision"]) as reconnected:
        assert reconnected.until()["rewound"]


def test_looking_at_the_past_changes_nothing(web):
    picture, revision = web.get("picture/"), web.get()["revision"]
    web.act(**SCALE_UP)
    web.run()
    info = web.get()
    assert web.get("picture/", revision=revision) == picture
    between = web.get("picture/", now=30_000)
    assert (between["now"], between["totals"]["running"]) == (30_000, 3)
    assert web.get() == info


def test_a_fork_at_a_time_starts_there_with_the_events_until_then(web):
    fork = web.fork(now=500)
    assert fork.phases() == ["Pending"] * 3
    assert fork.get("events/")["results"] == [
        item for item in web.get("events/")["results"] if item["at"] <= 500
    ]
    assert (labels(fork), fork.get("history/")["earliest"]) == (["Forked at 0s"], 500)
    fork.run(seconds=59.5)
    assert fork.objects("Pod") == web.objects("Pod")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({}, "give `revision` or `now`"),
        ({"revision": 1, "now": 0}, "not both"),
        ({"revision": 0}, "revision: this sandbox has revisions 1 to"),
        ({"revision": 99}, "revision: this sandbox has revisions 1 to"),
        ({"now": 60_001}, "now: this sandbox's history runs from 0 to 60000"),
        ({"now": "1m"}, "now: expected a whole number"),
    ],
)
def test_a_rewind_to_no_moment_is_refused(web, body, said):
    answer = web.request("POST", "rewind/", json=body)
    assert answer.status_code == 400 and said in answer.json()["detail"]


def test_a_preview_shows_what_the_fix_then_does_and_stores_nothing(web):
    actions, info = [{"apply": [node("node2")]}, {"drain": {"name": "node1"}}], web.get()
    preview = post(web.using(web.view_token), "preview/", actions=actions)
    assert web.get() == info and preview["refusals"] == []
    assert "3 pods were disrupted" in preview["comparison"]["verdict"]
    post(web, "fix/", actions=actions, revision=preview["revision"])
    assert web.get("picture/") == preview["picture"]


def test_a_fix_is_one_step_of_history(web):
    pods, before = web.objects("Pod"), labels(web)
    fixed = post(web, "fix/", actions=[SCALE_UP, CORDON], title="Grow, then close")
    assert [result["code"] for result in fixed["results"]] == [200, 200]
    assert (web.phases(), labels(web)) == (["Running"] * 5, [*before, "Grow, then close"])
    post(web, "undo/")
    assert web.objects("Pod") == pods and "unschedulable" not in web.objects("Node")[0].get("spec", {})


def test_a_fix_with_a_refused_action_does_nothing(web):
    actions, info = [CORDON, {"evict": {"name": "gone"}}], web.get()
    assert [result["code"] for result in post(web, "preview/", actions=actions)["refusals"]] == [404]
    answer = web.request("POST", "fix/", json={"actions": actions})
    assert answer.status_code == 409 and 'pods "gone" not found' in answer.json()["detail"]
    assert web.get() == info and not web.get("picture/")["nodes"][0]["cordoned"]


def test_a_fix_outlasts_the_passing_of_time_but_not_another_action(web):
    fix = {"actions": [SCALE_UP], "revision": web.get()["revision"]}
    web.run(seconds=60)
    assert web.request("POST", "fix/", json=fix).ok
    answer = web.request("POST", "fix/", json=fix)
    assert answer.status_code == 409 and "Scaled Deployment web to 5" in answer.json()["detail"]


@pytest.mark.parametrize("path", ["preview/", "fix/"])
def test_a_malformed_action_is_named_by_its_place(box, path):
    answer = box.request("POST", path, json={"actions": [CORDON, {"evict": {"nam": "x"}}]})
    assert (answer.status_code, answer.json()["field"]) == (400, "actions[1].evict.nam")


def test_two_revisions_are_compared(web):
    revision = web.get()["revision"]
    post(web, "fix/", actions=[SCALE_UP])
    answer = post(web, "compare/", left={"revision": revision, "name": "Three"}, right={})
    assert "Three: 3 pods run" in answer["verdict"] and "Now: 5 pods run" in answer["verdict"]


def test_a_fork_is_compared_from_where_it_parted_and_only_with_its_own_token(web, server_url):
    fork = web.fork(now=30_000)
    post(fork, "fix/", actions=[{"delete": {"kind": "Deployment", "name": "web"}}])
    answer = post(web, "compare/", right={"id": fork.id, "token": fork.view_token})
    assert "3 pods were disrupted" in answer["verdict"]
    for token in ("", web.token, Client.create(server_url).token):
        refused = web.request("POST", "compare/", json={"right": {"id": fork.id, "token": token}})
        assert (refused.status_code, refused.json()["field"]) == (400, "right.token")
