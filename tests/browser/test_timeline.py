import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, headline, node, pod, region, visit

LEAK = "0s=100Mi,10m=100Mi,20m=2Gi"


def timeline(page):
    return page.get_by_role("slider", name="Timeline")


def past(page):
    return region(page, "The past")


def stopwatch(page):
    return page.get_by_role("timer", name="Simulated time")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def eventful(box):
    """Ten minutes, in which a pod is added at 2:00, and at 5:00 one that cannot be scheduled."""
    box.act(apply=[node(), pod("first")])
    box.run(seconds=120)
    box.act(apply=[pod("second")])
    box.run(seconds=180)
    box.act(apply=[pod("huge", "8Gi")])
    box.run(seconds=300)
    return box


@pytest.fixture
def leaking(box):
    box.act(apply=[node(memory="1Gi"), pod("leak", "100Mi", LEAK)])
    box.run(seconds=60)
    return box


def test_a_viewer_scrubs_with_the_keyboard_from_mark_to_mark_and_back_to_the_present(page, eventful):
    visit(page, eventful, token=eventful.view_token)
    expect(page.locator(".timeline-mark")).to_have_count(3)
    timeline(page).press("Shift+ArrowLeft")
    expect(past(page)).to_contain_text("At 5:00")
    expect(past(page)).to_contain_text("huge")
    expect(button(page, "Rewind to here")).to_have_count(0)

    button(page, "Previous mark").click()
    timeline(page).press("ArrowLeft")
    expect(past(page)).to_contain_text("At 1:54")
    expect(headline(page)).to_have_text("1 pod running")

    timeline(page).press("Escape")
    expect(past(page)).to_have_count(0)
    expect(timeline(page)).to_have_attribute("aria-valuetext", "The present")
    assert eventful.get()["now"] == 600_000


def test_dragging_asks_for_one_picture_at_a_time_and_the_latest_position_wins(page, eventful):
    visit(page, eventful)
    held = []
    page.route("**/picture/?now=*", lambda route: held.append(route))
    expect(page.locator(".timeline-mark")).to_have_count(3)
    page.mouse.move(*middle(page.locator(".timeline-thumb")))
    page.mouse.down()
    page.mouse.move(*middle(page.locator(".timeline-mark").nth(1)), steps=30)
    assert len(held) == 1

    with page.expect_request("**/picture/?now=120000&*"):
        held[0].continue_()
    page.unroute_all()
    expect(past(page)).to_contain_text("At 2:00")

    page.mouse.move(page.viewport_size["width"] - 1, 300)
    page.mouse.up()
    expect(past(page)).to_have_count(0)


def test_a_tap_on_a_phone_shows_the_past_and_it_can_be_rewound_to(browser, eventful):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as phone:
        page = phone.new_page()
        visit(page, eventful)
        expect(page.locator(".timeline-mark")).to_have_count(3)
        page.touchscreen.tap(*middle(page.locator(".timeline-mark").nth(1)))
        button(page, "Rewind to here").tap()
        expect(stopwatch(page)).to_have_text("2:00")
        expect(past(page)).to_have_count(0)
        expect(page.locator(".timeline-mark[data-kind=warning]")).to_have_count(0)


def test_next_event_skips_idle_time_and_leaves_the_past(page, leaking):
    visit(page, leaking)
    timeline(page).press("Home")
    expect(past(page)).to_be_visible()
    button(page, "Next event").click()
    expect(page.get_by_role("status", name="Latest event")).to_contain_text("leak was evicted")
    expect(page.locator(".timeline-mark[data-kind=ending]")).to_have_count(1)
    expect(past(page)).to_have_count(0)
    assert leaking.get()["now"] == leaking.get("events/")["results"][-1]["at"] > 600_000


def test_next_event_says_when_nothing_will_happen(page, box):
    visit(page, box, node(), pod("calm"))
    now = box.get()["now"]
    button(page, "Next event").click()
    expect(page.get_by_text("Nothing will happen")).to_be_visible()
    assert box.get()["now"] == now


def test_play_pauses_on_trouble_and_says_why(page, leaking):
    visit(page, leaking)
    page.get_by_label("Speed").select_option("600")
    page.get_by_role("switch", name="Pause on trouble").click()
    button(page, "Play").click()
    expect(page.get_by_role("status", name="Latest event")).to_contain_text("Paused on trouble with leak")
    expect(button(page, "Play")).to_be_visible()
    expect(page.get_by_role("switch", name="Pause on trouble")).to_be_checked()
