import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, deployment, node, pod, region, segment, serious_findings, visit

COUNT_FLIGHTS = """() => {
  window.flights = 0;
  const isFlyer = (node) => node.className === "flyer";
  const count = ({ addedNodes }) => (flights += [...addedNodes].filter(isFlyer).length);
  new MutationObserver((changes) => changes.forEach(count)).observe(document.body, { childList: true });
}"""


@pytest.fixture
def motion():
    return "no-preference"


def asking(name, **amounts):
    manifest = pod(name)
    manifest["spec"]["containers"][0]["resources"]["limits"] = amounts
    return manifest


def gpu_node(name):
    manifest = node(name)
    manifest["status"]["capacity"]["nvidia.com/gpu"] = "4"
    return manifest


def row(page, name):
    return page.get_by_role("article", name=name, exact=True)


def waiting(page):
    return region(page, "Pending").locator("[data-pod]")


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def carry(page, to):
    waiting(page).hover()
    page.mouse.down()
    page.mouse.move(**centre(row(page, to)), steps=3)


def bound_to(box):
    return [each["spec"].get("nodeName") for each in box.objects("Pod")]


def test_the_bars_switch_to_cpu_while_the_pods_panel_stays_in_memory(page, box):
    visit(page, box, node(), asking("web", cpu="1500m"))
    segment(page, "web").click()
    page.get_by_role("radio", name="CPU").check()
    expect(page.locator(".headline")).to_contain_text("1.5 of 4 cores requested")
    expect(page.locator(".figure-used")).to_contain_text("1.5 cores")
    expect(page.locator(".threshold, .grip")).to_have_count(0)
    expect(page.locator(".side")).to_contain_text("Assumed to use 1 GiB")
    box.act(apply=[asking("api", cpu="500m")])
    box.run()
    expect(page.locator(".headline")).to_contain_text("2 of 4 cores requested")
    page.get_by_role("radio", name="Memory").check()
    expect(row(page, "node1")).to_contain_text("to eviction")


def test_gpus_are_drawn_as_requests_alone(page, box):
    visit(page, box, gpu_node("gpu1"), node("plain"), asking("trainer", **{"nvidia.com/gpu": "3"}))
    page.get_by_role("radio", name="nvidia.com/gpu").check()
    expect(button(page, "trainer requests 3 GPUs")).to_be_visible()
    expect(row(page, "plain")).to_contain_text("offers no nvidia.com/gpu")
    expect(region(page, "Nodes")).to_contain_text("usage is not modelled")
    expect(page.locator(".lane.used")).to_have_count(0)


def test_the_past_is_drawn_in_the_chosen_resource(page, box):
    visit(page, box, node(), asking("web", cpu="1500m"))
    page.get_by_role("radio", name="CPU").check()
    button(page, "History").click()
    page.get_by_role("button", name="Applied").click()
    expect(page.locator("[data-still=true] .headline")).to_contain_text("0 of 4 cores requested")


def test_a_filter_fades_other_pods_and_narrows_the_lists(page, box):
    visit(page, box, node(), deployment("web", 1), deployment("db", 1), pod("huge", "9Gi"))
    page.get_by_label("Namespace or workload").select_option(label="web (Deployment)")
    expect(segment(page, "db")).to_have_attribute("data-faded", "true")
    expect(segment(page, "web")).to_have_attribute("data-faded", "false")
    expect(region(page, "Workloads").get_by_role("listitem")).to_have_count(1)
    expect(region(page, "Pending")).to_contain_text("None matches the filter")
    page.get_by_label("Filter pods").fill("huge")
    expect(page.locator(".matches")).to_have_text("No pod matches")
    button(page, "Clear the filter").click()
    expect(waiting(page)).to_have_count(1)


def test_a_filter_finds_pods_in_closed_rows(page, box):
    visit(page, box, *(node(f"node{n}") for n in range(14)), pod("needle", nodeName="node7"), pod("hay"))
    page.get_by_label("Filter pods").fill("needle")
    expect(page.locator(".matches")).to_have_text("1 of 2 pods")
    expect(page.locator(".compact-node[data-faded=false] strong")).to_have_text(["node7"])


def test_dragging_a_pending_pod_binds_it_and_escape_cancels(page, box):
    visit(page, box, node("small", "1Gi"), node("large"), pod("web", "2Gi", schedulerName="mine"))
    carry(page, to="small")
    expect(page.locator(".landing")).to_have_text(["short of memory", "requests fit"])
    page.keyboard.press("Escape")
    expect(page.locator(".landing")).to_have_count(0)
    page.mouse.up()
    carry(page, to="large")
    page.mouse.up()
    expect(region(page, "Binding")).to_contain_text("kind: Binding")
    assert bound_to(box) == ["large"]


def test_a_finger_can_drag_a_pod(page, box):
    visit(page, box, node(), pod("web", schedulerName="mine"))
    touch = page.context.new_cdp_session(page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    start, end = centre(waiting(page)), centre(row(page, "node1"))
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(region(page, "Binding")).to_contain_text("You bound web to node1")


def test_the_keyboard_binds_a_pod_that_the_scheduler_could_not_place(page, box):
    visit(page, box, node(), pod("huge", "9Gi"))
    page.get_by_role("button", name="Bind by hand").press("Enter")
    expect(page.get_by_label("Node for huge")).to_contain_text("node1: short of memory")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(region(page, "Binding")).to_contain_text("expect the kubelet to reject it")
    box.run()
    assert box.objects("Pod")[0]["status"]["reason"] == "OutOfmemory"


def test_a_viewer_cannot_pick_a_pod_up(page, box):
    visit(page, box, node(), pod("web", schedulerName="mine"), token=box.view_token)
    carry(page, to="node1")
    expect(page.locator(".landing, .bind")).to_have_count(0)
    page.mouse.up()
    assert bound_to(box) == [None]


@pytest.mark.parametrize(("motion", "flights"), [("no-preference", 12), ("reduce", 0)])
def test_a_bounded_number_of_pods_fly_to_their_node(page, box, flights):
    visit(page, box, node())
    page.evaluate(COUNT_FLIGHTS)
    box.act(apply=[deployment("web", 30, "100Mi")])
    box.run()
    expect(page.locator(".headline")).to_contain_text("30 pods running")
    expect(page.locator(".flyer")).to_have_count(0)
    assert page.evaluate("flights") == flights


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_filtered_stage_has_no_serious_accessibility_finding(page, box, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    trainer = asking("trainer", cpu="1", **{"nvidia.com/gpu": "3"})
    visit(page, box, gpu_node("gpu1"), trainer, deployment("web", 4))
    page.get_by_label("Filter pods").fill("web")
    for title in ("Memory", "CPU", "nvidia.com/gpu"):
        page.get_by_role("radio", name=title).check()
        expect(page.locator(".axis-row > .hint")).to_have_text(title)
        assert serious_findings(page) == []
