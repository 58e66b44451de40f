import json

from playwright.sync_api import expect

from sandbox.formats.yaml_out import to_yaml
from tests.browser.driving import button, deployment, headline, node, paste, region, segment, visit
from tests.engine.importing.exports import busy_cluster, export_of

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_an_export_dropped_on_the_start_page_opens_with_its_report_and_usage(page):
    objects = [each for each in export_of(busy_cluster()) if each["kind"] != "DaemonSet"]
    export = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
    page.goto("/")
    expect(button(page, "Import a cluster")).to_be_visible()
    page.wait_for_timeout(200)  # listeners are attached after the first paint
    page.evaluate(DROP, {"cluster.json": export, "top.txt": "NAME CPU(cores) MEMORY(bytes)\ndb-0 5m 2048Mi"})
    expect(region(page, "Import report")).to_contain_text("DaemonSet default/logs")
    expect(segment(page, "db-0")).to_have_attribute("data-assumed", "false")
    expect(segment(page, "web").first).to_have_attribute("data-assumed", "true")

    button(page, "Share").click()
    page.get_by_role("dialog").get_by_text("Files").click()
    with page.expect_download() as saved:
        button(page, "Scenario").click()
    assert "kind: Scenario" in saved.value.path().read_text()


def test_a_namespace_that_pasted_manifests_assume_is_offered(page, box):
    web = deployment("web", 2)
    web["metadata"]["namespace"] = "shop"
    visit(page, box, node())
    button(page, "YAML").click()
    paste(page, to_yaml(web))
    button(page, "Apply").click()
    button(page, "Create it and apply again").click()
    button(page, "Now play").click()
    expect(headline(page)).to_have_text("2 pods running")
