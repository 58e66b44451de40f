from playwright.sync_api import expect

from tests.browser.driving import button, editor, headline, node, paste, pod, region, segment, visit

MANIFEST = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {kubesandbox/memory: "0s=200Mi,10m=2Gi"}
    spec:
      containers:
      - {name: web, image: nginx, resources: {requests: {memory: 1Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: front-door}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: sprocket}
"""

BROKEN = """\
apiVersion: v1
kind: Namespace
metadata: {name: fine}
---
kind: Pod
metadata: name: oops
"""


def test_a_pasted_manifest_lands_on_the_bars_over_the_websocket_with_no_reload(page):
    loads, frames, requests = [], [], []
    page.on("load", lambda _: loads.append(page.url))
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.goto("/")
    button(page, "Paste your YAML").click()
    expect(region(page, "Nodes").get_by_role("article")).to_have_count(3)

    paste(page, MANIFEST)
    button(page, "Apply").click()
    expect(region(page, "YAML editor")).to_contain_text("deployment.apps/web created")
    expect(region(page, "Kept, but they play no part")).to_contain_text("sprocket")
    expect(segment(page, "web")).to_have_count(0)

    button(page, "Now play").click()
    expect(headline(page)).to_have_text("3 pods running")
    expect(page.locator(".figure-requested")).to_have_text(["1 GiB requested"] * 3)

    small = segment(page, "web").first.bounding_box()["width"]
    page.get_by_label("Speed").select_option("600")
    expect(page.locator(".figure-used")).to_have_text(["2 GiB used"] * 3)
    assert segment(page, "web").first.bounding_box()["width"] > 3 * small
    assert len(loads) == 1
    assert any('"state":"running"' in frame for frame in frames)
    assert not any("/picture/" in url for url in requests)


def test_broken_yaml_is_marked_and_leaves_the_text_and_the_cluster_as_they_were(page, box, tolerated):
    tolerated.append("status of 400")
    visit(page, box, node())
    revision = box.get()["revision"]
    button(page, "YAML").click()
    paste(page, BROKEN)
    button(page, "Apply").click()

    expect(page.get_by_role("alert")).to_contain_text("line 6, column 15")
    expect(page.locator(".faulty-line")).to_have_text("metadata: name: oops")
    expect(page.locator(".cm-lintRange-error")).to_have_text(":")
    expect(editor(page).locator(".cm-line")).to_have_text(BROKEN.split("\n"))
    assert box.get()["revision"] == revision

    page.reload()
    expect(editor(page).locator(".cm-line")).to_have_text(BROKEN.split("\n"))


def test_an_object_opened_in_the_editor_can_be_applied_again(page, box):
    visit(page, box, node(), pod("web"))
    button(page, "node1").click()
    page.get_by_role("radio", name="YAML").check()
    button(page, "Edit").click()
    button(page, "Apply").click()
    expect(region(page, "YAML editor").get_by_role("status").first).to_contain_text("1 object applied")
    expect(page.get_by_label("Refused", exact=True)).to_have_count(0)


def complete(page, typed, wanted):
    page.keyboard.type(typed)
    expect(page.get_by_role("option", selected=True).locator(".cm-completionLabel")).to_have_text(wanted)
    page.wait_for_timeout(100)  # CodeMirror ignores keys for a moment after its list opens
    page.keyboard.press("Tab")


def test_kinds_versions_and_the_fields_at_the_cursor_are_completed(page, box):
    visit(page, box, node())
    button(page, "YAML").click()
    paste(page, "kind: Pod\n---\n")
    complete(page, "ki", "kind")
    complete(page, "Deplo", "Deployment")
    complete(page, "\napi", "apiVersion")
    complete(page, "a", "apps/v1")
    page.keyboard.insert_text(
        "\nspec:\n  template:\n    spec:\n      containers:\n      - image: a\n        "
    )
    complete(page, "imag", "imagePullPolicy")  # it has an image already
    page.keyboard.insert_text("Always\n      - ")
    complete(page, "imag", "image")
    page.keyboard.insert_text("b\n        resources: {limits: {cpu: 1}, ")
    complete(page, "requ", "requests")
    expect(editor(page)).to_contain_text("kind: DeploymentapiVersion: apps/v1spec:")
    expect(editor(page).locator(".cm-line").last).to_have_text("resources: {limits: {cpu: 1}, requests:")


def test_faults_are_marked_while_typing_and_go_once_they_are_mended(page, box):
    visit(page, box, node())
    revision = box.get()["revision"]
    button(page, "YAML").click()
    paste(page, MANIFEST.replace("memory: 1Gi", "memory: 1GB").replace("{name: front-door}", "{nmae: door}"))
    expect(page.locator(".cm-lintRange-error")).to_have_text(["memory", "nmae"])

    page.get_by_role("button", name='Line 17: unknown field "metadata.nmae"').click()
    for _ in "nmae":
        page.keyboard.press("Delete")
    page.keyboard.type("name")
    expect(page.locator(".cm-lintRange-error")).to_have_text(["memory"])
    expect(page.get_by_role("group", name="Faults in the text").get_by_role("button")).to_have_count(1)
    assert box.get()["revision"] == revision
