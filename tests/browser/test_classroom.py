import re
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driving import (
    button,
    deployment,
    finish_chapter,
    headline,
    node,
    open_lesson,
    pod,
    region,
    segment,
    type_command,
    visit,
)


@pytest.fixture
def teacher(page):
    open_lesson(page, "Who gets evicted?")
    return page


@pytest.fixture
def join(teacher, new_person):
    button(teacher, "Teach").click()
    link = teacher.get_by_label("Students' link", exact=True).input_value()
    teacher.keyboard.press("Escape")

    def student(name):
        page = new_person()
        page.goto(link)
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        return page

    return student


def choice(page, words):
    return page.locator(".prediction").get_by_role("button", name=words)


def test_two_students_follow_vote_and_one_solves_the_challenge_in_a_copy(teacher, join):
    first, second = join("First"), join("Second")
    button(teacher, "Next chapter").click()
    choice(first, "did not grow").click()
    choice(second, "None, since").click()
    choice(second, "A database").click()  # a change of mind
    expect(choice(teacher, "A database").locator(".amount")).to_have_text("1")
    expect(teacher.locator(".prediction .amount")).to_have_text(["1", "1", "0"])
    expect(first.locator(".prediction .amount")).to_have_count(0)

    button(teacher, "Play this chapter").click()
    finish_chapter(teacher)
    for student in first, second:
        expect(headline(student)).to_have_text("2 pods running, 1 evicted")
        expect(choice(student, "did not grow")).to_have_accessible_name(re.compile("^Right"))
    expect(choice(second, "A database")).to_have_accessible_name(re.compile("^Wrong"))

    button(teacher, "Skip to the challenge").click()
    expect(button(teacher, "Check my work")).to_be_visible()
    button(first, "Try it in my own copy").click()
    expect(button(first, "Check my work")).to_be_visible()
    type_command(first, "kubectl set resources deployment freeloader --requests=memory=2Gi")
    button(first, "Check my work").click()
    expect(first.locator(".verdict")).to_have_text("Solved")

    button(teacher, "Check my work").click()
    expect(teacher.locator(".verdict")).to_have_text("Not yet")
    button(teacher, "Teach (2)").click()
    expect(region(teacher, "Class")).to_contain_text("2 students, 1 solved")
    expect(teacher.locator(".roster li[data-solved=true]")).to_have_text("First")
    first.get_by_role("link", name="Back to the class").click()
    expect(first.get_by_text("View only")).to_be_visible()


def test_a_student_who_tries_to_edit_cannot(teacher, join, tolerated):
    tolerated.append("status of 403")
    student = join("Meddler")
    segment(student, "freeloader").click()
    expect(student.locator(".side")).to_contain_text("BestEffort")
    for name in "Delete pod", "Play", "YAML", "Next chapter":
        expect(button(student.locator(".top-bar, .lesson, .transport, .panel .buttons"), name)).to_have_count(
            0
        )
    type_command(student, "kubectl delete pod freeloader")
    expect(region(student, "Console")).to_contain_text(re.compile("forbidden|view", re.I))

    address = urlsplit(student.url)
    token = re.search("token=([^&]+)", address.fragment)[1]
    answer = student.request.post(
        f"/api/v1/sandboxes/{address.path.split('/')[2]}/actions/",
        data={"delete": {"name": "freeloader"}},
        headers={"Authorization": f"Bearer {token}"},
    )
    assert answer.status == 403
    teacher.reload()
    expect(headline(teacher)).to_have_text("3 pods running")


def test_a_clicker_leads_through_a_chapter_one_sentence_at_a_time(teacher):
    button(teacher, "Teach").click()
    button(teacher, "Present").click()
    assert "token" not in teacher.url  # which the room could read
    sentence = teacher.locator(".sentence")
    expect(sentence).to_have_text(re.compile(r"^Two databases request .* use 250\sMiB\.$"))
    teacher.keyboard.press("PageDown")
    expect(sentence).to_have_text(re.compile(r"freeloader requests nothing and uses 2\sGiB\."))
    teacher.keyboard.press("PageUp")
    expect(sentence).to_contain_text("Two databases")

    for words in "freeloader", "hour pass", "Nothing happens", "scheduler", "idle", "Over ten", "Watch":
        teacher.keyboard.press("PageDown")
        expect(sentence).to_contain_text(words)
    teacher.keyboard.press("PageDown")
    expect(teacher.get_by_role("group", name="Which pod has to go?")).to_be_visible()
    teacher.keyboard.press("PageDown")
    expect(button(teacher, "Pause")).to_be_visible()
    teacher.keyboard.press("PageDown")
    expect(choice(teacher, "did not grow")).to_have_accessible_name(re.compile("^Right"))

    teacher.keyboard.press("Escape")
    expect(region(teacher, "Lesson")).to_contain_text("The kubelet evicted")
    teacher.go_back()
    expect(region(teacher, "Presenter")).to_be_visible()


def test_an_embedded_view_follows_live_in_a_page_of_notes(page, box, tmp_path):
    visit(page, box, node(), deployment("web", 1))
    button(page, "Share").click()
    notes = tmp_path / "notes.html"
    notes.write_text(page.get_by_label("Embed", exact=True).input_value())
    page.goto(notes.as_uri())

    frame = page.frame_locator("iframe")
    expect(headline(frame)).to_have_text("1 pod running")
    box.act(apply=[deployment("api", 1)])
    box.run()
    expect(headline(frame)).to_have_text("2 pods running")


def test_an_embedded_view_has_no_controls_even_with_an_edit_token(page, box):
    page.goto(f"/embed/{box.id}/#token={box.token}")
    expect(headline(page)).to_be_visible()
    expect(button(page, "Play")).to_have_count(0)


def test_the_stage_is_saved_as_an_image_with_its_bars(page, box):
    visit(page, box, node(), pod("web", request="2Gi", usage="2Gi"))
    button(page, "Share").click()
    page.get_by_role("dialog").get_by_text("Files").click()
    with page.expect_download() as saving:
        button(page, "Image").click()
    with Image.open(saving.value.path()) as image:
        counts = {colour: count for count, colour in image.convert("RGB").getcolors(1 << 24)}
    burstable = (0x1B, 0x79, 0xBB)
    assert counts[burstable] > 10_000
