"""What a user does on the page, and small clusters to do it to."""

import re
from pathlib import Path

AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"


def node(name="node1", memory="4Gi"):
    status = {"capacity": {"cpu": "4", "memory": memory}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": status}


def pod(name, request="1Gi", usage=None, **spec):
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"memory": request}}}
    metadata = {"name": name, "annotations": {"kubesandbox/memory": usage} if usage else {}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"containers": [container], **spec},
    }


def deployment(name, replicas, request="1Gi"):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod(name, request)["spec"]}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def visit(page, box, *objects, token=None):
    """Open a sandbox, once these objects have settled in it."""
    if objects:
        assert all(result["code"] < 300 for result in box.act(apply=list(objects)))
        box.run()
    page.goto(f"{box.server_url}/s/{box.id}/#token={token or box.token}")
    headline(page).wait_for()


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def headline(page):
    return page.locator(".headline h1")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def segment(page, name):
    """A pod in the used lane, by the start of its name."""
    return page.locator(".lane.used").get_by_role("button", name=re.compile(rf"^{name}\S*: "))


def editor(page):
    return page.locator(".editor").get_by_role("textbox")


def paste(page, text):
    editor(page).click()
    page.keyboard.press("ControlOrMeta+a")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def open_lesson(page, title):
    page.goto("/")
    page.locator(".puzzles").get_by_text(title, exact=True).click()
    finish_chapter(page)


def in_lesson(page, name):
    """Finding a button by its role among all of the page's takes more time than the page does to play."""
    return button(page.locator(".lesson"), name)


def start_next_chapter(page):
    in_lesson(page, "Next chapter").click()
    in_lesson(page, "Play this chapter").click()


def finish_chapter(page):
    """Wait for the chapter's end, skipping whatever would be played live."""
    done, skip = (
        page.locator(".lesson[data-phase=done]"),
        page.locator(".lesson button", has_text="Skip ahead"),
    )
    while not done.is_visible():
        done.or_(skip).wait_for()  # `expect` would describe the whole page at each look that fails
        # In one call, since the run may end by itself between finding the button and pressing it.
        skip.evaluate_all("buttons => buttons.forEach(button => button.click())")
        page.wait_for_timeout(100)
        assert not page.locator(".lesson [role=alert]").count()


def serious_findings(page):
    """What axe-core holds against the page as it stands, once nothing on it is fading in."""
    page.evaluate("document.getAnimations().forEach(animation => animation.cancel())")
    page.evaluate(AXE.read_text())
    options = {"resultTypes": ["violations"], "preload": False}
    if page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches"):
        options["runOnly"] = ["color-contrast", "link-in-text-block"]  # all else is as on the light page
    violations = page.evaluate("options => axe.run(options).then(found => found.violations)", options)
    return [
        (violation["id"], [node["html"][:120] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]


def type_command(page, line):
    button(page, "Console").click()
    page.get_by_role("textbox", name="Command").fill(line)
    with page.expect_response("**/console/"):
        page.keyboard.press("Enter")
