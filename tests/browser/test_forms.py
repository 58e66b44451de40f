import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, deployment, node, pod, segment, visit
from tests.live import eventually

GIB = 2**30


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_role("dialog").get_by_label(label, exact=True).fill(text)


def open_add(page, tab):
    button(page, "Add").click()
    page.get_by_role("radio", name=tab, exact=True).check()


def spelling(page):
    return page.get_by_role("dialog").locator("pre")


def submit(page, label):
    button(page.get_by_role("dialog"), label).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def pod_spec(box):
    return box.objects("Deployment")[0]["spec"]["template"]["spec"]


def test_a_workload_brings_its_namespace_and_priority_class_and_its_command_is_copied(page, box):
    visit(page, box, node())
    open_add(page, "Workload")
    fill(page, {"Name": "shop", "Namespace": "team", "Priority": "900", "Memory really used": "1Gi"})
    expect(spelling(page)).to_contain_text(re.compile("kubectl apply.*PriorityClass.*memory: 1Gi", re.DOTALL))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == spelling(page).text_content()

    submit(page, "Add Deployment")
    expect(button(page, "Add")).to_be_focused()
    box.run()
    pods = box.get("story/", kind="Deployment", namespace="team", name="shop")["pods"]
    assert [(each["priority"], each["usage"][-1][1]) for each in pods] == [(900, GIB)] * 2


@pytest.mark.parametrize(
    "kind, phases", [("StatefulSet", ["Running"] * 2), ("Job", ["Succeeded"] * 2), ("Pod", ["Running"])]
)
def test_each_kind_of_workload_runs_as_the_form_offers_it(page, box, kind, phases):
    visit(page, box, node())
    open_add(page, "Workload")
    page.get_by_label("Kind").select_option(kind)
    submit(page, f"Add {kind}")
    box.run()
    assert box.phases() == phases


def test_a_refusal_is_shown_in_kubernetes_words_and_the_form_can_be_corrected(page, box):
    visit(page, box, node())
    open_add(page, "Workload")
    fill(page, {"Memory request": "2Gi", "Memory limit": "1Gi"})
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("must be less than or equal to memory limit")
    fill(page, {"Memory limit": "2Gi"})
    submit(page, "Add Deployment")
    assert box.names("Deployment") == ["app"]


def test_a_quota_is_set_and_then_changed(page, box):
    visit(page, box, node())
    open_add(page, "Quota")
    fill(page, {"Namespace": "team", "Pods": "3", "Memory requests": "2Gi"})
    submit(page, "Set quota")
    open_add(page, "Quota")
    fill(page, {"Namespace": "team"})
    expect(page.get_by_role("dialog").get_by_label("Pods")).to_have_value("3")
    fill(page, {"Pods": "", "CPU limits": "4"})
    expect(spelling(page)).to_contain_text("kubectl patch resourcequota quota -n team")
    submit(page, "Set quota")
    (quota,) = box.objects("ResourceQuota", namespace="team")
    assert quota["spec"]["hard"] == {"requests.memory": "2Gi", "limits.cpu": "4"}


def test_many_nodes_are_added_though_only_a_few_are_spelled(page, box):
    visit(page, box, node())
    open_add(page, "Nodes")
    fill(page, {"How many": "8"})
    page.get_by_role("radio", name="YAML").check()
    eventually(lambda: spelling(page).text_content().count("kind: Node") == 5)
    submit(page, "Add nodes")
    assert len(box.names("Node")) == 9


def test_a_workload_is_scaled_given_resources_and_rolled_out(page, box):
    visit(page, box, node(), deployment("web", replicas=1))
    button(page, "web").click()
    button(page, "Scale").click()
    fill(page, {"Replicas": "3"})
    expect(spelling(page)).to_have_text("kubectl scale deployment web -n default --replicas=3")
    submit(page, "Scale")

    button(page, "Resources").click()
    expect(page.get_by_label("Memory request")).to_have_value("1Gi")
    fill(page, {"Memory request": "", "CPU limit": "1", "Priority": "-5"})
    submit(page, "Set resources")
    resources = pod_spec(box)["containers"][0]["resources"]
    assert (resources.get("requests", {}), resources["limits"]) == ({}, {"cpu": "1"})

    button(page, "Roll out").click()
    expect(spelling(page)).to_have_text("kubectl set image deployment/web app=app:2 -n default")
    submit(page, "Roll out")
    box.run()
    before = box.objects("Pod")
    assert [(each["spec"]["containers"][0]["image"], each["spec"]["priority"]) for each in before] == [
        ("app:2", -5)
    ] * 3

    button(page, "Roll out").click()
    page.get_by_role("radio", name="Restart").check()
    expect(spelling(page)).to_have_text("kubectl rollout restart deployment/web -n default")
    submit(page, "Roll out")
    box.run()
    assert len({*box.names("Pod")} - {each["metadata"]["name"] for each in before}) == 3


def test_memory_leaks_in_a_pod_or_in_every_pod_of_a_workload(page, box):
    visit(page, box, node(memory="8Gi"), deployment("web", replicas=2), pod("solo"))
    for opener, memory in ((segment(page, "solo"), "3Gi"), (button(page, "web"), "2Gi")):
        opener.click()
        button(page, "Leak memory").click()
        fill(page, {"Memory grows to": memory})
        expect(spelling(page)).to_contain_text("kubectl cannot do this")
        submit(page, "Start the leak")
    box.run(seconds=300)
    pods = box.get("story/", kind="Node", name="node1")["pods"]
    assert sorted(each["usage"][0][1] / GIB for each in pods) == [1.5, 1.5, 2]


def test_a_node_and_its_zone_fail_and_recover(page, box):
    nodes = [node(name) for name in ("a1", "a2", "b1")]
    for each in nodes:
        each["metadata"]["labels"] = {"topology.kubernetes.io/zone": each["metadata"]["name"][0]}
    visit(page, box, *nodes)

    def silent():
        return [name for name in box.names("Node") if box.get("story/", kind="Node", name=name)["silent"]]

    button(page, "a1").click()
    page.get_by_text("As kubectl").click()
    expect(page.get_by_role("figure", name="Cordon")).to_contain_text("kubectl cordon a1")
    for label, after in {
        "Fail node": ["a1"],
        "Recover node": [],
        "Fail zone": ["a1", "a2"],
        "Recover zone": [],
    }.items():
        button(page, label).click()
        eventually(lambda after=after: silent() == after)
