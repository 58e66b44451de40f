import pytest

from sandbox.advice.reading import QUESTIONS
from tests.live import Client, eventually
from tests.manifests import deployment, node, pod, quota


def advice(box, **body):
    inquiry = box.call("POST", "advice/", json={"wait": True, **body})
    assert inquiry["state"] == "finished", inquiry
    return inquiry


def ask(box, question, **fields):
    return box.call("POST", "ask/", json={"question": question, "wait": True, **fields})


def stuck(inquiry):
    return [problem["object"]["name"] for problem in inquiry["problems"]]


@pytest.fixture
def over_quota(box):
    box.act(apply=[node(), quota(memory="2Gi"), deployment(memory="1Gi")])
    box.run()
    return box


def test_advice_has_the_shape_of_the_contract_and_changes_nothing(over_quota):
    info = over_quota.get()
    inquiry = advice(over_quota.using(over_quota.view_token))
    (problem,) = inquiry["problems"]
    assert problem["object"] == {"kind": "Deployment", "namespace": "default", "name": "web"}
    assert "cap" in problem["summary"]
    assert {"type", "title", "disrupted", "actions"} <= set(problem["fixes"][0])
    assert over_quota.get() == info and inquiry["revision"] == info["revision"]


def test_each_fix_that_is_offered_cures_the_workload_and_can_be_undone(over_quota):
    for fix in advice(over_quota)["problems"][0]["fixes"]:
        over_quota.call("POST", "fix/", json={"actions": fix["actions"], "title": fix["title"]})
        assert over_quota.phases() == ["Running"] * 3 and not stuck(advice(over_quota))
        over_quota.call("POST", "undo/")
        assert over_quota.phases() == ["Running"] * 2


def test_a_refused_pod_gets_advice_though_it_left_no_object(box):
    box.act(apply=[node(), quota(memory="1Gi")])
    box.run()
    assert box.act(apply=[pod("big", memory="2Gi")])[0]["code"] == 403
    inquiry = advice(box)
    assert stuck(inquiry) == ["big"]
    box.call("POST", "fix/", json={"actions": inquiry["problems"][0]["fixes"][0]["actions"]})
    assert box.phases() == ["Running"] and not stuck(advice(box))


def test_advice_can_be_about_one_object(box):
    box.act(apply=[node(), pod("huge", memory="20Gi"), deployment(memory="20Gi")])
    assert sorted(stuck(advice(box))) == ["huge", "web"]
    assert stuck(advice(box, about={"kind": "deployment", "name": "web"})) == ["web"]


def test_an_inquiry_can_be_followed_to_its_answer(over_quota):
    accepted = over_quota.request("POST", "ask/", json={"question": "node-loss"})
    assert accepted.status_code == 202 and "answer" not in accepted.json()
    address = accepted.headers["Location"]
    eventually(lambda: over_quota.get(address)["state"] == "finished")
    assert over_quota.get(address)["answer"]["holds"] is False
    assert over_quota.call("DELETE", address)["state"] == "finished"


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_question_is_answered(box, question):
    zoned = [node(name, labels={"topology.kubernetes.io/zone": name}) for name in "ab"]
    box.act(apply=[*zoned, deployment(memory="1Gi")])
    inquiry = ask(box, question, **({"name": "web"} if question == "replicas" else {}))
    assert (inquiry["state"], inquiry["error"]) == ("finished", "") and inquiry["answer"]["verdict"]


def test_a_question_about_what_is_not_there_fails_and_names_it(box):
    inquiry = ask(box, "replicas", name="nowhere")
    assert inquiry["state"] == "failed" and "nowhere" in inquiry["error"]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("ask/", {}, "question"),
        ("ask/", {"question": ["replicas"]}, "question"),
        ("ask/", {"question": "replicas"}, "name"),
        ("ask/", {"question": "replicas", "name": "a\x00"}, "name"),
        ("ask/", {"question": "node-loss", "name": "web"}, "name"),
        ("ask/", {"question": "node-loss", "wait": "yes"}, "wait"),
        ("advice/", {"about": {"kind": "Deploymnet", "name": "web"}}, "about.kind"),
        ("advice/", {"about": {"name": "web", "namspace": "shop"}}, "about.namspace"),
        ("advice/", {"about": {}}, "about.name"),
    ],
)
def test_a_malformed_inquiry_is_refused_at_once_and_names_the_field(box, path, body, field):
    answer = box.request("POST", path, json=body)
    assert (answer.status_code, answer.json()["field"]) == (400, field)


def test_an_inquiry_is_reached_only_through_its_sandbox_and_a_viewer_cancels_only_viewers(box, server_url):
    viewer = box.using(box.view_token)
    editors, viewers = (f"inquiries/{advice(each)['id']}/" for each in (box, viewer))
    assert Client.create(server_url).request("GET", editors).status_code == 404
    assert [viewer.request("DELETE", path).status_code for path in (editors, viewers)] == [403, 200]
