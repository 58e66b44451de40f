import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, deployment, node, pod, region, segment, serious_findings, visit


def open_tab(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def test_a_pods_panel_leads_to_its_workload_and_on_to_its_namespace(page, box):
    visit(page, box, node(), deployment("web", replicas=1))
    segment(page, "web").click()
    page.get_by_role("link", name="web", exact=True).click()
    workload = region(page, "Deployment web in detail")
    expect(workload).to_contain_text("It has 1 pod: 1 running.")
    open_tab(page, "Events")
    page.get_by_role("radio", name="Kubernetes").check()
    expect(workload).to_contain_text("Successfully assigned")

    workload.get_by_role("link", name="default").click()
    open_tab(page, "YAML")
    expect(region(page, "Namespace default in detail")).to_contain_text("kind: Namespace")


def test_the_chart_follows_usage_and_has_a_table(page, box):
    box.act(apply=[node(), pod("web", usage="0s=1Gi,1m=2Gi")])
    visit(page, box)
    button(page, "node1").click()
    open_tab(page, "Usage")
    expect(page.get_by_text("No time has passed yet")).to_be_visible()
    box.run(seconds=120)
    expect(page.get_by_role("img", name="Memory of node1 from 0:00 to 2:00")).to_be_visible()
    page.get_by_text("As a table").click()
    expect(page.get_by_role("row").last.locator("th, td")).to_have_text(["2:00", "2 GiB", "1 GiB"])


def test_a_deleted_workload_says_so_and_offers_nothing(page, box):
    visit(page, box, node(), deployment("web", replicas=1))
    button(page, "web").click()
    expect(button(page, "Scale")).to_be_visible()
    box.act(delete={"kind": "Deployment", "name": "web"})
    expect(page.get_by_text("It does not exist now.")).to_be_visible()
    expect(button(page, "Scale")).to_have_count(0)


def test_a_viewer_reads_every_panel_and_can_change_nothing(page, box):
    visit(page, box, node(), deployment("web", replicas=1), token=box.view_token)
    segment(page, "web").click()
    panel = page.locator(".panel")
    for link in (None, "web", "default", "node1"):
        if link:
            (button(page, link) if link == "node1" else panel.get_by_role("link", name=link)).click()
            expect(panel.get_by_role("heading")).to_have_text(link)
        expect(panel.locator(".verdict")).to_be_visible()
        expect(panel.locator(".button:not([aria-label='Close the panel']), [type=range]")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_panels_and_forms_have_no_serious_accessibility_finding(page, box, theme):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    visit(page, box, node(), deployment("web", replicas=1))
    for opener in (segment(page, "web"), button(page, "web"), button(page, "node1")):
        opener.click()
        expect(page.locator(".verdict")).to_be_visible()
        assert serious_findings(page) == []
    open_tab(page, "Usage")
    expect(page.locator(".chart")).to_be_visible()
    assert serious_findings(page) == []

    button(page, "Add").click()
    for tab in ("Nodes", "Workload", "Quota"):
        open_tab(page, tab)
        expect(page.locator(".spelling :is(pre, .hint)")).to_be_visible()
        assert serious_findings(page) == []
