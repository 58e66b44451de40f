"""The page beyond 200 nodes."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, node, pod, region, segment, serious_findings, visit
from tests.live import eventually
from tests.manifests import crash_loop


@pytest.fixture
def motion():
    return "no-preference"


@pytest.fixture
def large(box):
    box.act(apply=[*(node(f"n{number}") for number in range(300)), pod("web", "3Gi", nodeName="n150")])
    box.run(seconds=60)
    return box


def canvas(page):
    return page.get_by_role("img", name="A gauge for each of 300 nodes")


def painting(page):
    return canvas(page).evaluate("canvas => canvas.toDataURL()")


def row(page, name):
    return page.get_by_role("article", name=name, exact=True)


def in_bin(page, start):
    return page.locator(f".headroom [data-from='{start}']")


def test_a_long_run_that_a_script_started_shows_its_progress_and_can_be_stopped(page, box):
    visit(page, box, node(), *(crash_loop(f"crasher-{number}") for number in range(30)))
    run = box.call("POST", "run/", json={"seconds": 365 * 86400})
    expect(button(page, "Stop the run")).to_be_visible()
    clock = page.get_by_role("timer", name="Simulated time")
    expect(clock).not_to_have_text(clock.inner_text())
    expect(page.locator(".feed li").first).to_have_css("animation-name", "none")
    button(page, "Stop the run").click()
    expect(button(page, "Run until settled")).to_be_visible()
    assert box.get(f"runs/{run['id']}/")["state"] == "cancelled"


def test_the_summary_has_a_histogram_and_the_five_tightest_nodes(page, large):
    visit(page, large)
    rows = region(page, "Tightest nodes").get_by_role("article")
    expect(rows).to_have_count(5)
    expect(rows.first).to_have_accessible_name("n150")
    expect(segment(page, "web")).to_be_visible()
    expect(in_bin(page, "20%")).to_have_accessible_name("20% to 30% left: 1 node")
    expect(in_bin(page, "90%")).to_have_text("299")
    assert serious_findings(page) == []


def test_a_cell_tells_its_name_and_opens_into_its_row(page, large):
    visit(page, large)
    spot = {"x": 400, "y": 60}
    canvas(page).hover(position=spot)
    name = page.locator(".fleet-pointed b").inner_text()
    expect(row(page, name)).to_have_count(0)
    canvas(page).click(position=spot)
    expect(row(page, name)).to_be_in_viewport()
    button(row(page, name), "Close").click()
    expect(row(page, name)).to_have_count(0)


def test_the_keyboard_finds_a_node_in_trouble_and_opens_it(page, large):
    large.act(fail={"name": "n222"})
    large.run(seconds=120)
    visit(page, large)
    expect(page.locator(".headline")).to_contain_text("1 NotReady")
    page.get_by_role("searchbox", name="Find a node").fill("notready")
    expect(region(page, "Nodes")).to_contain_text("1 of 300 nodes")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(row(page, "n222")).to_contain_text("NotReady")
    assert serious_findings(page) == []


def test_the_gauges_follow_the_cluster_the_past_the_resource_and_the_theme(page, large):
    visit(page, large)
    expect(in_bin(page, "20%")).to_have_text("1")
    paintings = [painting(page)]

    def expect_a_new_painting():
        eventually(lambda: painting(page) not in paintings)
        paintings.append(painting(page))

    large.act(apply=[pod("late", "3Gi", nodeName="n9")])
    large.run(seconds=60)
    expect(in_bin(page, "20%")).to_have_text("2")
    expect_a_new_painting()

    timeline = page.get_by_role("slider", name="Timeline")
    timeline.press("Home")
    expect(region(page, "The past")).to_be_visible()
    expect(in_bin(page, "20%")).not_to_have_text("2")
    timeline.press("Escape")
    eventually(lambda: painting(page) == paintings[-1])

    region(page, "Nodes").get_by_text("CPU", exact=True).first.click()
    expect(in_bin(page, "90%")).to_have_text("300")
    expect_a_new_painting()
    page.emulate_media(color_scheme="dark")
    expect_a_new_painting()


def test_a_panel_tells_about_a_node_that_has_no_row_on_the_stage(page, large):
    large.act(fail={"name": "n222"})
    large.run(seconds=120)
    visit(page, large)
    page.locator(".feed").get_by_role("button", name="n222").first.click()
    expect(page.get_by_role("row", name="Memory capacity")).to_contain_text("4 GiB")
    expect(row(page, "n222")).to_have_count(0)


def test_it_fits_a_phone(new_person, large):
    page = new_person(viewport={"width": 390, "height": 844})
    visit(page, large)
    canvas(page).scroll_into_view_if_needed()
    expect(canvas(page)).to_be_in_viewport(ratio=0.99)
    assert page.locator(".stage").evaluate("stage => stage.scrollWidth <= stage.clientWidth")
