import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, deployment, headline, node, pod, region, segment, visit
from tests.live import Client, Server, eventually

GIB = 2**30


def usage_of(box, name):
    return box.get(f"pods/default/{name}/explain/")["pod"]["usage"]


def test_dragging_the_end_of_a_pod_sets_its_usage(page, box):
    visit(page, box, node(memory="4Gi"), pod("web"))
    expect(segment(page, "web")).to_have_attribute("data-assumed", "true")
    lane = page.locator(".lane.used").bounding_box()
    page.locator(".grip").hover()
    page.mouse.down()
    page.mouse.move(lane["x"] + lane["width"] / 2, lane["y"], steps=5)
    page.mouse.up()

    expect(page.locator(".figure-used")).not_to_contain_text("≈")
    expect(segment(page, "web")).to_have_attribute("data-assumed", "false")
    assert usage_of(box, "web")[-1][1] == pytest.approx(2 * GIB, rel=0.02)


def test_the_keyboard_can_grow_a_pod_gradually_until_it_is_evicted(page, box):
    visit(page, box, node(), pod("steady", usage="100Mi"), pod("greedy", usage="500Mi"))
    segment(page, "greedy").press("Enter")
    page.get_by_role("radio", name="Over 10 min").check()
    page.get_by_role("slider", name="Memory in use").press("End")
    (start, first), *_, (end, last) = eventually(lambda: len(curve := usage_of(box, "greedy")) > 1 and curve)
    assert (end - start, first, last) == (600_000, 500 * 2**20, 4 * GIB)

    page.keyboard.press("Escape")
    expect(segment(page, "greedy")).to_be_focused()
    button(page, "Run until settled").click()
    expect(region(page, "Ended pods")).to_contain_text("greedy")


def test_under_soft_pressure_the_grace_period_counts_down_and_the_next_victims_are_numbered(page, box):
    kubelet = "{evictionSoft: {memory.available: 1Gi}, evictionSoftGracePeriod: {memory.available: 5m}}"
    strict = node()
    strict["metadata"]["annotations"] = {"kubesandbox/kubelet": kubelet}
    box.act(apply=[strict, pod("modest", usage="900Mi"), pod("greedy", usage="2500Mi")])
    box.run(seconds=70)
    visit(page, box)
    expect(page.locator(".threshold.soft")).to_have_text("soft eviction in 4:00")
    expect(page.locator(".threshold.hard")).to_have_text("596 MiB to hard eviction")
    expect(segment(page, "greedy").locator(".rank")).to_have_text("1")
    expect(segment(page, "modest").locator(".rank")).to_have_text("2")


def test_slivers_are_merged_until_the_axis_is_zoomed_to_them(page, box):
    visit(page, box, node(memory="64Gi"), deployment("tiny", replicas=10, request="64Mi"))
    expect(page.locator(".lane.used .merged")).to_have_attribute("title", "+10 pods")
    button(page, "Zoom to pods").click()
    expect(segment(page, "tiny")).to_have_count(10)


def test_an_empty_cluster_gets_a_node_and_its_workload_is_scaled_drained_and_deleted(page, box):
    box.act(apply=[deployment("web", replicas=1)])
    visit(page, box)
    button(page, "Run until settled").click()
    expect(region(page, "Pending")).to_contain_text("web")

    button(page, "Add the first node").click()
    page.get_by_label("Memory in GiB").fill("8")
    button(page, "Add nodes").click()
    button(page, "Scale web up").click()
    button(page, "Scale web up").click()
    button(page, "Run until settled").click()
    expect(headline(page)).to_have_text("3 pods running")
    assert box.objects("Node")[0]["status"]["capacity"]["memory"] == "8Gi"

    button(page, box.names("Node")[0]).click()
    button(page, "Drain").click()
    button(page, "Run until settled").click()
    expect(headline(page)).to_have_text("0 pods running, 3 Pending")
    button(page, "Uncordon").click()
    button(page, "Run until settled").click()
    expect(headline(page)).to_have_text("3 pods running")

    button(page, "Delete web").click()
    button(page.get_by_role("dialog"), "Delete").click()
    button(page, "Run until settled").click()
    expect(headline(page)).to_have_text("No pods yet")


def test_a_pod_that_waits_for_another_scheduler_can_be_bound_by_hand(page, box):
    visit(page, box, node("node1"), node("node2"), pod("web", schedulerName="mine"))
    page.get_by_label("Node for web").select_option("node2")
    button(page, "Bind web").click()
    button(page, "Play").click()
    expect(segment(page.get_by_role("article", name="node2"), "web")).to_be_visible()


def test_a_selected_pod_is_explained_and_the_back_button_closes_its_panel(page, box):
    visit(page, box, node("node1"), node("node2", "8Gi"), pod("web"))
    segment(page, "web").click()
    scores = page.get_by_role("table", name="Weighted scores")
    expect(scores).to_contain_text("NodeResourcesFit")
    page.reload()
    expect(scores.get_by_role("columnheader")).to_have_text(["Plugin", "node2", "node1"])
    page.go_back()
    expect(scores).to_have_count(0)


def test_past_twelve_nodes_rows_are_compact_and_open_on_a_click(page, box):
    visit(page, box, *(node(f"n{number:03}") for number in range(200)), pod("web", nodeName="n007"))
    expect(page.locator(".compact-node")).to_have_count(200)
    expect(segment(page, "web")).to_have_count(0)
    region(page, "Nodes").get_by_role("button", name="n007").click()
    expect(segment(page, "web")).to_be_visible()


def test_a_view_link_follows_live_and_offers_no_way_to_edit(page, box):
    requests = []
    page.on("request", lambda request: requests.append(request.method))
    visit(page, box, node(), deployment("web", replicas=1), token=box.view_token)
    segment(page, "web").click()
    expect(page.locator(".verdict")).to_be_visible()
    expect(page.get_by_text("View only")).to_be_visible()
    edits = re.compile("Play|Step|Run until|^Add|^YAML|Delete|Scale")
    expect(page.get_by_role("button", name=edits)).to_have_count(0)
    expect(page.locator(".grip, [type=range]")).to_have_count(0)
    headline(page).click()
    page.keyboard.press("Space")

    box.act(apply=[deployment("web", replicas=2)])
    box.run()
    expect(headline(page)).to_have_text("2 pods running")
    button(page, "Share").click()
    expect(page.get_by_label("View link", exact=True)).to_have_value(re.compile(re.escape(box.view_token)))
    expect(page.get_by_label("Edit link")).to_have_count(0)
    assert set(requests) == {"GET"}


def test_the_shared_view_link_is_read_only_and_the_recent_list_still_edits(page):
    page.goto("/")
    button(page, "Start an empty cluster").click()
    button(page, "Share").click()
    page.goto(page.get_by_label("View link").input_value())
    expect(page.get_by_text("View only")).to_be_visible()

    page.get_by_role("link", name="kubesandbox").click()
    page.get_by_role("link", name="My cluster").click()
    expect(button(page, "Add")).to_be_visible()


def test_a_link_with_a_wrong_token_says_so(page, box, tolerated):
    tolerated.append("status of 40[134]")
    page.goto(f"/s/{box.id}/#token=wrong")
    expect(page.get_by_role("heading")).to_have_text("This link does not open a sandbox")


def test_a_dropped_connection_is_shown_and_resumes_by_itself(page, tmp_path, tolerated):
    tolerated += ["WebSocket connection", "ERR_CONNECTION_"]  # the timeline may be loading as it drops
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        visit(page, box, node(), pod("first"))
        server.stop()
        expect(page.get_by_text("Reconnecting")).to_be_visible()

        server.start("--port", server.url.rpartition(":")[2])
        box.act(apply=[pod("second")])
        box.run()
        expect(headline(page)).to_have_text("2 pods running")
        expect(page.get_by_text("Reconnecting")).to_have_count(0)


@pytest.mark.parametrize("width, height", [(1920, 1080), (1280, 720), (390, 844)])
def test_nothing_spills_sideways_and_the_controls_stay_in_view(page, box, width, height):
    page.set_viewport_size({"width": width, "height": height})
    long = "a-rather-long-name-" * 3
    visit(page, box, node(f"{long}node"), deployment(f"{long}x"[-40:].strip("-"), replicas=5))
    for area in ("html", ".stage", ".top-bar", ".transport"):
        assert page.locator(area).evaluate("area => area.scrollWidth <= area.clientWidth"), area
    expect(button(page, "Play")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("status", name="Latest event")).to_be_in_viewport(ratio=1)


def test_a_sandbox_that_drops_off_the_recent_list_takes_its_drafts_along(page, box):
    page.goto(box.server_url)
    page.evaluate("""() => {
      const older = Array.from({ length: 30 }, (_, n) => ({ id: `old${n}`, title: "", openedAt: 0 }));
      localStorage.setItem("kubesandbox:recent", JSON.stringify(older));
      for (const id of ["old28", "old29"]) localStorage.setItem(`kubesandbox:draft:${id}`, '"kind: Secret"');
    }""")
    visit(page, box, node())
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('draft:old'))") == [
        "kubesandbox:draft:old28"
    ]
