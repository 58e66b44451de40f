import pytest
import yaml

from tests.live import Client
from tests.manifests import deployment, manifest, node, pod, quota

MIB = 2**20
ZONE = "topology.kubernetes.io/zone"
WEB = {"kind": "Deployment", "namespace": "default", "name": "web"}


@pytest.fixture(scope="module")
def shop(server_url):
    shop = Client.create(server_url)
    shop.act(
        apply=[
            *(node(name, labels={ZONE: name[0]}) for name in ("a1", "a2", "b1")),
            manifest("scheduling.k8s.io/v1", "PriorityClass", "high", value=1000),
            quota(pods="10"),
            deployment("web", replicas=2, priorityClassName="high", nodeName="a1"),
            deployment("web-api", replicas=1, nodeName="b1"),
        ]
    )
    shop.run()
    return shop


def test_a_workload_tells_of_its_pods_and_of_its_template(shop):
    story = shop.get("story/", **WEB)
    assert story["sentences"][1:] == [
        "It has 2 pods: 2 running.",
        "Its placed pods request 128 MiB of memory, and use 128 MiB.",
    ]
    assert (story["exists"], story["replicas"], story["podCount"]) == (True, 2, 2)
    container = {"name": "app", "image": "app:1", "requests": {"memory": "64Mi", "cpu": "10m"}, "limits": {}}
    assert story["template"] == {"containers": [container], "priority": 1000}


def test_a_namespace_tells_of_its_quota(shop):
    story = shop.get("story/", kind="Namespace", name="default")
    assert story["sentences"][0] == "The quota cap has pods at 3 of 10."


@pytest.mark.parametrize("kind", ["Node", "Namespace", "Deployment", "Pod", "Nonsense"])
def test_what_does_not_exist_has_a_story_that_says_so(shop, kind):
    assert not shop.get("story/", kind=kind, namespace="default", name="absent")["exists"]


def test_a_node_counts_the_silent_nodes_of_its_own_zone(shop):
    fork = shop.fork()
    fork.act(fail={"name": "a2"})
    stories = [fork.get("story/", kind="Node", name=name) for name in ("a1", "a2", "b1")]
    found = [(story["silent"], story["silentInZone"], story["zoneSize"]) for story in stories]
    assert found == [(False, 1, 2), (True, 1, 2), (False, 0, 1)]


def test_a_workloads_events_include_its_deleted_pods_but_not_a_namesakes(shop):
    fork = shop.fork()
    pods = set(fork.names("Pod", selector="app=web"))
    fork.act(patch={**WEB, "patch": {"spec": {"replicas": 0}}})
    fork.run()
    events = fork.get("story/events/", **WEB)["results"]
    assert {event["name"] for event in events if event["kind"] == "Pod"} == pods
    assert {event["kind"] for event in events} == {"Deployment", "ReplicaSet", "Pod"}
    assert not [event for event in events if event["name"].startswith("web-api")]


def test_a_nodes_events_include_what_happened_to_pods_on_it(box):
    box.act(apply=[node("one"), pod("here")])
    box.run()
    box.act(apply=[node("two")])
    assert "here" in {each["name"] for each in box.get("story/events/", kind="Node", name="one")["results"]}
    assert "here" not in {
        each["name"] for each in box.get("story/events/", kind="Node", name="two")["results"]
    }


def test_usage_follows_a_leak_and_outlives_the_pod(box):
    box.act(apply=[node(), pod("leaky", memory="100Mi")])
    box.run(seconds=100)
    box.act(use={"name": "leaky", "memory": "500Mi", "over": "400s"})
    box.run(seconds=400)
    box.act(delete={"name": "leaky"})
    box.run(seconds=100)
    samples = box.get("usage/", kind="Pod", namespace="default", name="leaky")["results"]
    by_second = {each["at"] // 1000: (each["used"] / MIB, each["requested"] / MIB) for each in samples}
    assert [by_second[second] for second in (50, 300, 490, 600)] == [
        (100, 100),
        (300, 100),
        (490, 100),
        (0, 0),
    ]


def test_usage_before_any_time_has_passed_is_one_sample(box):
    assert box.get("usage/", kind="Namespace", name="default")["results"] == [
        {"at": 0, "used": 0, "requested": 0}
    ]


def templated(template):
    return {"patch": {**WEB, "patch": {"spec": {"template": template}}}}


SPELLED = {
    "kubectl scale deployment web -n default --replicas=5": {
        "patch": {**WEB, "patch": {"spec": {"replicas": 5}}}
    },
    "kubectl set image deployment/web app=app:2 -n default": templated(
        {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}
    ),
    "kubectl rollout restart deployment/web -n default": templated(
        {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": "now"}}}
    ),
    """kubectl patch deployment web -n default -p '{"spec":{"template":{"spec":{"containers":"""
    """[{"name":"app","image":"app:2","tty":true}]}}}}'""": templated(
        {"spec": {"containers": [{"name": "app", "image": "app:2", "tty": True}]}}
    ),
    "kubectl drain a1 --ignore-daemonsets --force": {"drain": {"name": "a1", "force": True}},
    "# Stop the kubelet of the node b1, or cut its network.": {"fail": {"selector": f"{ZONE}=b"}},
}


@pytest.mark.parametrize("command", SPELLED)
def test_an_action_is_spelled_as_its_command(shop, command):
    assert shop.call("POST", "spell/", json={"actions": [SPELLED[command]]})["commands"] == [command]


def test_a_viewer_may_spell_and_nothing_is_applied(shop):
    leak = {"use": {"name": "solo", "memory": "1Gi"}}
    spelled = shop.using(shop.view_token).call("POST", "spell/", json={"actions": [{"apply": [pod()]}, leak]})
    assert list(yaml.safe_load_all(spelled["yaml"])) == [pod(), leak]
    assert [command.splitlines()[0] for command in spelled["commands"]] == ["kubectl apply -f - <<'EOF'"]
    assert "solo" not in shop.names("Pod")


@pytest.mark.parametrize("action", [{"explode": {}}, {"delete": {"kind": "Nonsense", "name": "x"}}])
def test_a_malformed_action_cannot_be_spelled(shop, action):
    assert shop.request("POST", "spell/", json={"actions": [action]}).status_code == 400
