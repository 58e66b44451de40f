from playwright.sync_api import expect

from tests.browser.driving import button, deployment, headline, node, open_lesson, pod, region, segment, visit
from tests.engine.builders import quota, thing


def test_the_pending_six_gib_pod_is_previewed_fixed_and_undone(page):
    open_lesson(page, "10 GiB free, and no room for 6")
    button(page, "Why, and fixes").first.click()
    advice = region(page, "Advice")
    expect(advice).to_contain_text("10 GiB is free, but at most 3 GiB on any one node")
    fix = advice.locator(".fix").first
    expect(fix).to_contain_text("Proven minimal")

    button(fix, "Preview").click()
    expect(region(page, "Preview")).to_be_visible()
    expect(segment(page, "model-1")).to_be_visible()
    button(region(page, "Preview"), "Close").click()
    expect(segment(page, "model-1")).to_have_count(0)

    button(fix, "Apply").click()
    expect(advice).to_contain_text("Applied: Move batch")
    expect(headline(page)).to_contain_text("13 pods running")

    button(advice, "Undo the fix").click()
    expect(headline(page)).to_contain_text("1 Pending")
    expect(segment(page, "model-1")).to_have_count(0)


def test_a_viewer_can_preview_a_fix_and_not_apply_it(page, box):
    visit(page, box, node(), pod("big", "9Gi"), token=box.view_token)
    button(page, "Advice").click()
    button(page.locator(".fix").first, "Preview").click()
    expect(segment(page, "big")).to_be_visible()
    expect(button(page, "Apply")).to_have_count(0)


def test_switching_on_rearranging_keeps_the_other_settings(page, box):
    visit(page, box, node(), thing("Settings", "default", jobRunTime="5s"))
    button(page, "Advice").click()
    switch = page.get_by_role("switch", name="Rearrange automatically")
    switch.click()
    expect(switch).to_be_checked()
    assert box.objects("Settings")[0]["jobRunTime"] == "5s"


def test_pods_over_quota_are_seen_waiting_in_line(page, box):
    visit(page, box, node(), quota(pods="1"))
    switch = page.get_by_role("switch", name="Queue pods over quota")
    switch.click()
    expect(switch).to_be_checked()
    box.act(apply=[pod("first"), pod("second")])
    expect(page.get_by_role("list", name="Waiting for quota")).to_contain_text("1. second")


def test_a_what_if_is_answered(page, box):
    visit(page, box, node("a"), node("b"), deployment("web", 2, "3Gi"))
    button(page, "What if").click()
    button(page, "Do we survive losing any one node?").click()
    expect(region(page, "What if").locator(".verdict")).to_contain_text("without a, web has 1 of 2 ready")


def test_a_proposed_quota_is_applied(page, box):
    visit(page, box, node(), deployment("web", 2, "1Gi"))
    button(page, "What if").click()
    button(page, "Which quotas would fit?").click()
    what_if = region(page, "What if")
    button(what_if, "Apply").click()
    expect(what_if).to_contain_text("Applied: The proposed YAML")
    assert len(box.objects("ResourceQuota")) == 1


def test_a_past_moment_is_compared_with_the_present_and_rewound_to(page, box):
    visit(page, box, node(), pod("first"))
    box.act(apply=[pod("second")])
    box.run()
    button(page, "History").click()
    earlier = region(page, "History").get_by_role("button", name="first").first
    earlier.click()
    button(region(page, "The past"), "Compare").click()
    expect(region(page, "Differences")).to_contain_text("Pod second")
    button(region(page, "Comparison"), "Close").click()
    earlier.click()
    button(page, "Rewind to here").click()
    expect(region(page, "The past")).to_have_count(0)
    expect(segment(page, "second")).to_have_count(0)
    assert "second" not in box.names("Pod")
