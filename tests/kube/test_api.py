"""The Kubernetes API as its official Python client sees it."""

from itertools import islice

import pytest
from kubernetes import client, config, watch

from tests.engine.builders import budget, deployment, node, pod
from tests.live import Client, session


@pytest.fixture
def api(kubeconfig):
    with config.new_client_from_config(str(kubeconfig)) as connection:
        yield connection


@pytest.fixture
def core(api):
    return client.CoreV1Api(api)


def refused(call, *arguments, **options):
    with pytest.raises(client.ApiException) as caught:
        call(*arguments, **options)
    return caught.value.status


def changes(core, count, **options):
    events = watch.Watch().stream(core.list_namespaced_pod, "default", timeout_seconds=30, **options)
    return [(event["type"], event["object"].metadata.name) for event in islice(events, count)]


def names(listing):
    return [each.metadata.name for each in listing.items]


def test_every_page_of_a_list_shows_the_same_moment(box, core):
    box.act(apply=[pod(name) for name in "abc"])
    first = core.list_namespaced_pod("default", limit=2)
    box.act(delete={"name": "c"})
    second = core.list_namespaced_pod("default", limit=2, _continue=first.metadata._continue)
    assert (names(first), names(second)) == (["a", "b"], ["c"])


def test_a_list_takes_label_and_field_selectors(box, core):
    box.act(apply=[node(), pod("a", labels={"app": "web"}), pod("b", nodeName="node1")])
    box.play(playing=False)
    assert names(core.list_pod_for_all_namespaces(label_selector="app in (web)")) == ["a"]
    assert names(core.list_pod_for_all_namespaces(field_selector="spec.nodeName=node1")) == ["b"]


def test_a_watch_resumes_from_a_version_and_follows_its_selector(box, core):
    box.play(playing=False)
    since = core.list_namespaced_pod("default").metadata.resource_version
    box.act(apply=[pod("a", labels={"app": "web"}), pod("b")])
    for name, app in (("b", "web"), ("a", "other")):
        core.patch_namespaced_pod(name, "default", {"metadata": {"labels": {"app": app}}})
    seen = changes(core, 3, resource_version=since, label_selector="app=web")
    assert seen == [("ADDED", "a"), ("ADDED", "b"), ("DELETED", "a")]


def test_a_watch_from_before_a_rewind_is_too_old(box, core):
    box.act(apply=[pod("a")])
    since = core.list_namespaced_pod("default").metadata.resource_version
    box.call("POST", "undo/", json={})
    assert refused(changes, core, 1, resource_version=since) == 410
    assert int(core.list_namespaced_pod("default").metadata.resource_version) > int(since)


def test_an_update_of_a_stale_version_conflicts(api):
    apps = client.AppsV1Api(api)
    stale = apps.create_namespaced_deployment("default", deployment())
    apps.patch_namespaced_deployment_scale("web", "default", {"spec": {"replicas": 2}})
    assert refused(apps.replace_namespaced_deployment, "web", "default", stale) == 409
    fresh = apps.read_namespaced_deployment("web", "default")
    assert apps.replace_namespaced_deployment("web", "default", fresh).metadata.generation == 2


def test_a_dry_run_admits_and_stores_nothing(box, core):
    made = core.create_namespaced_pod("default", pod("web", limit="1Gi"), dry_run="All")
    assert made.spec.containers[0].resources.requests == {"memory": "1Gi"}
    assert box.names("Pod") == []


def test_a_budget_refuses_an_eviction(box, core):
    box.act(apply=[node(), pod("web", labels={"app": "web"}), budget("web", minAvailable=1)])
    box.run()
    assert (
        refused(core.create_namespaced_pod_eviction, "web", "default", {"metadata": {"name": "web"}}) == 429
    )


def test_a_pod_is_resized_in_place(box, core):
    box.act(apply=[node(), pod("web", memory="1Gi")])
    box.run()
    larger = {"spec": {"containers": [{"name": "app", "resources": {"requests": {"memory": "2Gi"}}}]}}
    core.patch_namespaced_pod_resize("web", "default", larger)
    box.run()
    [status] = core.read_namespaced_pod("web", "default").status.container_statuses
    assert (status.resources.requests, status.restart_count) == ({"memory": "2Gi"}, 0)


def test_a_delete_can_leave_dependents_behind(box, api):
    box.act(apply=[node(), deployment()])
    box.run()
    client.AppsV1Api(api).delete_namespaced_deployment("web", "default", propagation_policy="Orphan")
    box.run()
    assert (box.names("Deployment"), box.phases()) == ([], ["Running"])


@pytest.mark.parametrize("path", ["version", "api", "api/v1/pods", "api/v1/pods?watch=true", "openapi/v2"])
def test_nothing_answers_without_one_of_the_sandboxs_own_tokens(box, server_url, path):
    url = f"{server_url}/k8s/{box.id}/{path}"
    stranger = box.using(Client.create(server_url).token)
    assert [session().get(url).status_code, stranger.request("GET", url).status_code] == [401, 401]
