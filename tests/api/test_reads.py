import pytest
import yaml

from tests.live import Client, session
from tests.manifests import deployment, manifest, node, pod


@pytest.fixture(scope="module")
def shop(server_url):
    shop = Client.create(server_url)
    shop.act(
        apply=[
            node(),
            manifest("v1", "Namespace", "other"),
            deployment(replicas=5),
            pod("db", labels={"tier": "db"}, namespace="other"),
            pod("huge", memory="1Ti"),
            manifest("cert-manager.io/v1", "Certificate", "tls"),
        ]
    )
    shop.run()
    return shop


def test_pages_hold_each_object_once_and_keep_the_filter(shop):
    first = shop.get("objects/", kind="Pod", selector="app=web", limit=2)
    assert len(first["results"]) == 2 and first["next"]
    names = shop.names("Pod", selector="app=web", limit=2)
    assert len(set(names)) == 5 and names == sorted(names)
    assert shop.get("objects/", kind="Pod", selector="app=web", limit=5)["next"] is None


@pytest.mark.parametrize(
    ("kind", "query", "names"),
    [
        ("Pod", {"namespace": "other"}, ["db"]),
        ("pods", {"name": "huge"}, ["huge"]),
        ("Pod", {"selector": "tier in (db,cache)"}, ["db"]),
        ("Deployment", {}, ["web"]),
        ("Deployment", {"namespace": "other"}, []),
        ("Node", {"namespace": "default"}, ["node1"]),
        ("Certificate", {}, ["tls"]),
        ("Certificate.cert-manager.io", {}, ["tls"]),
        ("Job", {}, []),
    ],
)
def test_lists_are_filtered(shop, kind, query, names):
    assert shop.names(kind, **query) == names


def test_events_are_listed_in_kubernetes_form_for_an_hour(shop):
    fork = shop.fork()
    events = fork.objects("Event", limit=3)
    assert events == fork.objects("Event")
    scheduled = [event for event in events if event["reason"] == "Scheduled"]
    assert len(scheduled) == 6 and scheduled[0]["involvedObject"]["kind"] == "Pod"
    fork.run(seconds=3700)
    assert "Scheduled" not in {event["reason"] for event in fork.objects("Event")}


def test_the_feed_gives_the_latest_items_oldest_first(shop):
    whole = shop.get("events/")["results"]
    assert len(whole) > 3 and [item["at"] for item in whole] == sorted(item["at"] for item in whole)
    assert shop.get("events/", limit=3)["results"] == whole[-3:]
    about_db = shop.get("events/", namespace="other", name="db")["results"]
    assert about_db and about_db == [item for item in whole if item["name"] == "db"]


def test_the_picture_shows_pods_on_their_node_and_in_the_tray(shop):
    picture = shop.get("picture/", open="node1")
    assert len(picture["nodes"][0]["pods"]) == 6
    assert [mark["name"] for mark in picture["pending"]] == ["huge"]


def test_a_pending_pod_is_explained_node_by_node(shop):
    (verdict,) = shop.get("pods/default/huge/explain/")["nodes"]
    assert (verdict["name"], verdict["fits"], verdict["reasons"]) == ("node1", False, ["Insufficient memory"])


def test_an_objects_yaml_reads_back_as_the_object(shop):
    text = shop.get("yaml/", kind="Pod", namespace="other", name="db")["text"]
    assert yaml.safe_load(text) == shop.objects("Pod", name="db")[0]


@pytest.mark.parametrize(
    "path", ["pods/default/gone/explain/", "yaml/?kind=Pod&name=gone", "runs/0/", "picture"]
)
def test_what_does_not_exist_is_a_404_in_json(shop, path):
    answer = shop.request("GET", path)
    assert answer.status_code == 404 and answer.json()["detail"]


def test_expectations_are_judged_on_the_present_or_on_given_results(shop):
    def holds(**body):
        return shop.using(shop.view_token).call("POST", "expect/", json=body)["holds"]

    assert holds(expect={"selector": "app=web", "count": 5})
    assert not holds(expect={"name": "huge", "has": {"status": {"phase": "Running"}}})
    assert holds(expect={"refused": 403}, results=[{"code": 403, "message": "exceeded quota"}])
    assert not holds(expect={"refused": 403})


def test_each_lesson_is_served_as_json_and_as_text_that_reads_the_same(server_url):
    http, api = session(), f"{server_url}/api/v1"
    lessons = http.get(f"{api}/lessons/").json()["results"]
    assert len(lessons) >= 5
    for lesson in lessons:
        scenario = http.get(f"{api}/lessons/{lesson['slug']}/").json()
        text = http.get(f"{api}/lessons/{lesson['slug']}/text/").json()
        assert scenario["title"] == lesson["title"]
        assert http.post(f"{api}/scenarios/", json=text).json() == scenario
    assert http.get(f"{api}/lessons/none/").status_code == 404
