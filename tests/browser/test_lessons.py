import json
import re

import pytest
from playwright.sync_api import expect

from sandbox.lessons import lessons
from tests.browser.driving import (
    button,
    deployment,
    finish_chapter,
    headline,
    in_lesson,
    node,
    open_lesson,
    paste,
    pod,
    region,
    segment,
    start_next_chapter,
    type_command,
    visit,
)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def scenario(*steps, **fields):
    return json.dumps({"apiVersion": "kubesandbox/v1", "kind": "Scenario", "steps": steps, **fields})


def play_pasted(page, box, text):
    visit(page, box)
    button(page, "YAML").click()
    paste(page, text)
    button(page, "Play it in a fresh sandbox").click()
    finish_chapter(page)


def seconds_on(timer):
    minutes, seconds = timer.inner_text().split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.mark.parametrize("slug", lessons())
def test_a_lesson_plays_from_its_start_to_its_challenge_solved(page, slug):
    lesson = lessons()[slug].scenario
    open_lesson(page, lesson["title"])
    for index, chapter in enumerate(lesson["chapters"]):
        if index:
            start_next_chapter(page)
            finish_chapter(page)
        expect(page.locator(".lesson").get_by_role("heading")).to_have_text(chapter["title"])
        expect(page.locator(".outcome")).to_be_visible()  # which it is only if every check held

    in_lesson(page, "Next chapter").click()
    in_lesson(page, "Check my work").click()
    expect(page.locator(".verdict")).to_have_text("Not yet")
    for _ in lesson["challenge"]["hints"]:
        page.locator(".lesson").get_by_role("button", name=re.compile(r"^Hint \d")).click()
    in_lesson(page, "Show a solution").click()
    in_lesson(page, "Do it for me").click()
    expect(page.locator(".verdict")).to_have_text("Solved")


def test_one_click_on_the_start_page_shows_an_eviction(page):
    page.goto("/")
    button(page, "Watch an eviction").click()
    expect(page.locator(".ghost")).to_have_text(re.compile("freeloader.*evicted"))


def test_a_prediction_starts_the_chapter_and_is_marked_afterwards(page):
    open_lesson(page, "Who gets evicted?")
    in_lesson(page, "Next chapter").click()
    page.get_by_role("button", name="A database, since").click()
    finish_chapter(page)
    expect(page.get_by_role("button", name="A database, since")).to_have_accessible_name(re.compile("^Wrong"))
    expect(page.get_by_role("button", name="did not grow")).to_have_accessible_name(re.compile("^Right"))


def test_a_challenge_solved_by_hand_is_ticked_on_the_start_page(page):
    page.goto("/#lesson=who-gets-evicted")
    finish_chapter(page)
    button(page, "Skip to the challenge").click()
    expect(in_lesson(page, "Check my work")).to_be_visible()
    type_command(page, "kubectl set resources deployment freeloader --requests=memory=2Gi")
    expect(region(page, "Pending").or_(segment(page, "freeloader")).first).to_be_visible()
    in_lesson(page, "Check my work").click()
    expect(page.locator(".verdict")).to_have_text("Solved")

    page.goto("/")
    expect(page.locator(".puzzles").get_by_label("Solved")).to_have_count(1)


def test_a_recorded_lesson_opens_from_its_link_in_another_browser(page, box, new_person):
    visit(page, box, node(), deployment("web", 2, "3Gi"))
    box.act(apply=[node("node2")])
    box.run()
    expect(headline(page)).to_have_text("2 pods running")
    button(page, "Share").click()
    page.get_by_text("As a lesson").click()
    button(page, "Record a lesson").click()
    page.get_by_label("Lesson title").fill("Room for two")
    page.get_by_label("A question to predict").fill("How many run?")
    page.get_by_label("Choices, one on a line").fill("Both\n* One")
    page.get_by_label("Part 2").select_option("solution")
    page.get_by_label("The challenge").fill("Make room.")
    button(page, "Get its link or file").click()

    student = new_person()
    student.goto(page.get_by_label("Lesson link").input_value())
    student.get_by_role("button", name="B One").click()
    expect(button(student, "Right One")).to_be_visible()
    expect(headline(student)).to_have_text("1 pod running, 1 Pending")
    button(student, "Next chapter").click()
    button(student, "Check my work").click()
    expect(student.get_by_label("Not met")).to_have_count(2)
    button(student, "Show a solution").click()
    button(student, "Do it for me").click()
    expect(student.locator(".verdict")).to_have_text("Solved")


def test_a_lesson_link_that_was_cut_short_says_so(page):
    page.goto("/#scenario=eJxLLMg")
    expect(page.get_by_role("main")).to_contain_text("was cut short")


def test_puzzle_five_plays_live_through_to_the_eviction_even_across_a_reload(page):
    open_lesson(page, "Who gets evicted?")
    expect(segment(page, "freeloader")).to_be_visible()
    start_next_chapter(page)
    expect(button(page, "Pause")).to_be_visible()
    page.reload()

    expect(page.locator(".ghost")).to_have_text(re.compile("freeloader.*evicted"))
    expect(segment(page, "freeloader")).to_have_count(0)
    expect(headline(page)).to_have_text("2 pods running, 1 evicted")
    expect(page.get_by_role("article", name="node-1")).to_contain_text("MemoryPressure")
    ranking = page.get_by_role("table", name="Eviction ranking")
    expect(ranking.get_by_role("rowheader").first).to_have_text("1. freeloader")
    expect(region(page, "Lesson")).to_contain_text("3 checks held")
    expect(page.get_by_label("Simulated time")).to_have_text("1:10:00")


def test_the_first_puzzle_counts_down_to_the_retry_that_brings_the_pod(page):
    open_lesson(page, "The 403")
    quota = page.get_by_role("article", name="Quota two-pods")
    expect(quota.get_by_role("button", name="holds 1")).to_have_count(2)
    start_next_chapter(page)
    finish_chapter(page)
    expect(quota).to_contain_text("checkout was refused with 403")
    start_next_chapter(page)
    finish_chapter(page)

    countdown = quota.get_by_role("timer")
    wait = seconds_on(countdown)
    assert wait > 60
    button(page, "Play").click()
    expect(countdown).not_to_have_text(countdown.inner_text())
    assert seconds_on(countdown) < wait
    button(page, "Pause").click()

    quota.get_by_role("button", name="search holds").click()
    button(page, "Delete pod").click()
    page.get_by_label("Speed").select_option("60")
    button(page, "Play").click()
    expect(quota.get_by_role("button", name=re.compile("checkout.* holds"))).to_be_visible()
    expect(countdown).to_have_count(0)


def test_a_check_that_the_user_has_spoiled_is_shown_as_not_held(page):
    open_lesson(page, "The 403")
    segment(page, "cart").click()
    button(page, "Delete pod").click()
    button(page, "Run until settled").click()
    expect(headline(page)).to_have_text("1 pod running")
    start_next_chapter(page)
    expect(region(page, "Lesson")).to_contain_text("2 checks did not hold")
    expect(page.locator(".outcome")).to_have_count(0)

    button(page, "Restart the lesson").click()
    expect(region(page, "Lesson")).to_contain_text("1 check held")
    expect(segment(page, "cart")).to_be_visible()


def test_a_pasted_scenario_without_chapters_plays_and_can_be_changed_and_replayed(page, box):
    running = {"expect": {"name": "web", "has": {"status": {"phase": "Running"}}}}
    play_pasted(page, box, scenario({"apply": [node(), pod("web")]}, running))
    expect(region(page, "Lesson")).to_contain_text("1 check held")

    button(page, "Change the scenario").click()
    paste(page, scenario({"apply": [node(), pod("web", request="9Gi")]}, running))
    button(page, "Replay in a fresh sandbox").click()
    expect(region(page, "Lesson")).to_contain_text("1 check did not hold")
    expect(region(page, "Pending")).to_contain_text("web")

    page.go_back()
    expect(headline(page)).to_have_text("1 pod running")


def test_markup_in_names_and_lesson_text_stays_text(page, box):
    widget = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": "<b>bold"}}
    chapter = {"title": MARKUP, "text": f"{MARKUP} `{MARKUP}`", "outcome": MARKUP, "steps": 1}
    steps = {"apply": [node(), widget, pod(MARKUP)]}
    play_pasted(page, box, scenario(steps, title=MARKUP, chapters=[chapter]))

    expect(page.locator(".lesson").get_by_role("heading")).to_have_text(MARKUP)
    expect(region(page, "Lesson").locator("code")).to_have_text(MARKUP)
    expect(region(page, "Lesson").locator(".results")).to_contain_text("<b>bold")
    expect(page.locator(".sandbox-title")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    assert page.locator("b").filter(has_text=re.compile("^bold")).count() == 0
