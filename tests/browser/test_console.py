import json

from playwright.sync_api import expect

from tests.browser.driving import button, deployment, editor, node, visit


def open_console(page, box):
    visit(page, box, node(), deployment("web", 1))
    button(page, "Console").click()
    return page.get_by_role("textbox", name="Command"), page.get_by_role("log", name="Output")


def test_a_line_is_completed_carried_out_and_recalled(page, box):
    prompt, output = open_console(page, box)
    prompt.fill("kubectl scale deployment w")
    prompt.press("Tab")
    expect(prompt).to_have_value("kubectl scale deployment web ")
    prompt.press_sequentially("--replicas=3\n")
    expect(output).to_contain_text("deployment.apps/web scaled")
    prompt.press("ArrowUp")
    expect(prompt).to_have_value("kubectl scale deployment web --replicas=3")


def test_edit_opens_the_editor(page, box):
    prompt, _ = open_console(page, box)
    prompt.press_sequentially("edit deploy/web\n")
    expect(editor(page)).to_contain_text("kind: Deployment")


def test_markup_stays_text(page, box):
    prompt, output = open_console(page, box)
    prompt.press_sequentially("get pod '<i>x'\n")
    expect(output).to_contain_text('pods "<i>x" not found')


def test_the_kubeconfig_is_a_download(page, box):
    open_console(page, box)
    button(page, "Use your own kubectl").click()
    with page.expect_download() as download:
        button(page, "Download the kubeconfig").click()
    assert json.loads(download.value.path().read_text()) == box.get("kubeconfig/")
