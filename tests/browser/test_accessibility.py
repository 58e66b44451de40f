import pytest
from playwright.sync_api import expect

from tests.browser.driving import button, finish_chapter, open_lesson, region, serious_findings


def screens(page, new_student):
    """Leads through the page, and stops at each screen."""
    page.goto("/")
    expect(page.locator(".puzzles li").first).to_be_visible()
    yield "start", page
    open_lesson(page, "Who gets evicted?")
    button(page, "Teach").click()
    student = new_student()
    student.goto(page.get_by_label("Students' link", exact=True).input_value())
    expect(region(page, "Class")).to_contain_text("1 student")
    yield "class", page
    page.keyboard.press("Escape")
    button(page, "Next chapter").click()
    student.get_by_role("button", name="did not grow").click()
    yield "vote", student
    button(page, "Play this chapter").click()
    finish_chapter(page)
    yield "eviction", page
    button(page, "Skip to the challenge").click()
    button(page, "Check my work").click()
    expect(page.locator(".verdict")).to_have_text("Not yet")
    yield "challenge", page
    for tool in "YAML", "Import", "Advice", "What if", "History", "Console", "Share":
        button(page.locator(".top-bar"), tool).click()
        expect(page.locator(".loading")).to_have_count(0)
        yield tool, page
    page.get_by_text("As a lesson").click()
    button(page, "Record a lesson").click()
    expect(page.get_by_label("Lesson title")).to_be_visible()
    yield "recorder", page
    button(page, "Teach (1)").click()
    button(page, "Present").click()
    yield "presenter", page


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_screen_has_a_serious_accessibility_finding(new_person, theme):
    def person():
        return new_person(color_scheme=theme)

    findings = {name: found for name, page in screens(person(), person) if (found := serious_findings(page))}
    assert findings == {}


def test_a_button_without_a_name_is_a_serious_finding(page):
    page.goto("/")
    page.evaluate("document.body.append(document.createElement('button'))")
    assert [name for name, _ in serious_findings(page)] == ["button-name"]
