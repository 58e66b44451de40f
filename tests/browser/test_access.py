import json

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    button,
    headline,
    node,
    pod,
    segment,
    serious_findings,
    type_command,
    visit,
)
from tests.live import Client, eventually

MARKUP = '<img src=x onerror="window.ran=1"><marquee>hi</marquee>'


def share(page, way):
    button(page, "Share").click()
    page.get_by_role("dialog").get_by_text(way, exact=True).click()


def test_an_owner_revokes_links_and_deletes_the_sandbox(page, new_person, box, tolerated):
    tolerated.append("401")
    visit(page, box, node())
    button(page, "Share").click()
    link = page.get_by_label("View link", exact=True).input_value()
    page.get_by_role("dialog").get_by_text("Access", exact=True).click()
    button(page, f"Revoke {link.partition('=')[2][:8]}").click()
    expect(page.locator(".tokens li")).to_have_count(2)
    assert serious_findings(page) == []

    viewer = new_person()
    viewer.goto(link)
    expect(viewer.get_by_text("This link does not open a sandbox")).to_be_visible()
    page.get_by_role("dialog").get_by_text("Links", exact=True).click()
    viewer.goto(page.get_by_label("View link", exact=True).input_value())
    expect(headline(viewer)).to_be_visible()

    page.get_by_role("dialog").get_by_text("Access", exact=True).click()
    button(page, f"Replace {box.token[:8]}").click()
    expect(page.get_by_text("The edit link was replaced")).to_be_visible()
    assert box.request("GET", "").status_code == 401
    box = box.using(page.url.partition("=")[2])

    share(page, "Access")
    button(page, "Delete sandbox…").click()
    button(page, "No, keep this sandbox").click()
    assert box.get()["canEdit"]
    button(page, "Delete sandbox…").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("The sandbox was deleted")).to_be_visible()
    expect(page.get_by_text("Recent sandboxes")).to_have_count(0)
    assert box.request("GET", "").status_code == 401


def test_markup_stays_text_and_the_token_is_in_no_address_or_referer(page, server_url):
    requests = []
    page.on("request", lambda request: requests.append(request))
    box = Client.create(server_url, title=MARKUP)
    chapter = {"title": MARKUP, "steps": 1, "text": f"`{MARKUP}` {MARKUP}"}
    chapter["predict"] = {"question": MARKUP, "choices": [MARKUP, "no"], "answer": 1}
    lesson = {"apiVersion": "kubesandbox/v1", "kind": "Scenario", "title": MARKUP, "chapters": [chapter]}
    box.call("PUT", "lesson/", json={"text": json.dumps(lesson | {"steps": [{"run": {"seconds": 1}}]})})
    box.call("POST", "students/", json={"student": "k" * 16, "name": MARKUP[-21:]})
    box.call("POST", "tokens/", json={"label": MARKUP})
    marked = pod("web")
    marked["metadata"]["annotations"] = {"note": MARKUP}
    marked["spec"]["containers"][0]["image"] = MARKUP
    refused = [pod(MARKUP), pod("x") | {"metadata": {"name": "x", "labels": {"app": MARKUP}}}]
    assert [each["code"] for each in box.act(apply=refused)] == [422, 422]
    visit(page, box, node(), marked)

    def shown_as_text(place):
        expect(page.locator(place).filter(has_text="<marquee>hi</marquee>").first).to_be_visible()
        assert page.locator("marquee, img[src=x]").count() == 0

    for place in (".sandbox-title", ".lesson", ".prediction"):
        shown_as_text(place)
    segment(page, "web").click()
    page.locator(".panel").get_by_text("YAML", exact=True).last.click()
    shown_as_text(".panel .cm-content")
    for tool in ("Events", "History", "Advice", "Teach (1)"):
        button(page.locator(".top-bar"), tool).click()
        shown_as_text(".side")
    type_command(page, "kubectl describe pod web")
    shown_as_text(".console")
    share(page, "Access")
    shown_as_text(".tokens")

    assert page.evaluate("window.ran") is None
    assert len(requests) > 10
    assert not [each.url for each in requests if box.token in each.url.partition("#")[0]]
    assert not [each.url for each in requests if each.headers.get("referer")]


@pytest.mark.parametrize("path", ["/", "/embed/abc/"])
def test_markup_that_did_get_into_the_page_could_not_run_or_call_out(page, path, tolerated):
    tolerated += ["Content Security Policy", "401"]
    page.goto(path)
    page.evaluate(
        """() => {
          window.blocked = [];
          addEventListener("securitypolicyviolation", (event) => blocked.push(event.effectiveDirective));
          document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran=1">');
          document.body.append(Object.assign(document.createElement("script"), {text: "window.ran=1"}));
          fetch(location.origin.replace("127.0.0.1", "localhost") + "/healthz").catch(() => {});
        }"""
    )
    blocked = eventually(lambda: len(seen := page.evaluate("blocked")) == 3 and seen)
    assert sorted(blocked) == ["connect-src", "script-src-attr", "script-src-elem"]
    assert page.evaluate("window.ran") is None
