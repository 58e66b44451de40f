import json
from importlib.metadata import version
from pathlib import Path

import pytest
from click.testing import CliRunner

from sandbox.cli import main
from tests.cli.driving import NODE, in_a_new_process, kubesandbox, pod, scenario, write


def run(*arguments, **options):
    return kubesandbox("run", *arguments, **options)


def test_manifests_without_nodes_get_three_and_a_notice():
    result = run(write("app.yaml", pod("web")))
    assert result.exit_code == 0
    assert "The input has no Node, so 3 were added" in result.stdout
    assert "1 of 1 pod running on 3 nodes" in result.stdout


def test_each_node_gets_bars_of_its_memory():
    result = run("-", input=f"{NODE}\n---\n{pod('web')}")
    assert f"only  requested  {'█' * 6}{'░' * 18}    1.0 of 4.0 GiB" in result.stdout
    assert "no Node" not in result.stdout


def test_a_pending_pod_fails_the_run_with_the_schedulers_words():
    result = run(write("app.yaml", NODE, pod("whale", "5Gi")))
    assert result.exit_code == 1
    assert "0/1 nodes are available: 1 Insufficient memory." in result.stdout


def test_json_names_what_is_in_trouble():
    result = run(write("app.yaml", NODE, pod("whale", "5Gi")), "-o", "json")
    (trouble,) = json.loads(result.stdout)["troubles"]
    assert (trouble["kind"], trouble["name"]) == ("Pod", "whale")


def test_what_plays_no_part_is_said_to_play_none():
    result = run(write("app.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"))
    assert "ConfigMap settings: kept, but plays no part" in result.stdout


def test_the_scenario_in_the_docs_holds():
    page = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
    result = run("-", input=page.split("```yaml")[1].split("```")[0])
    assert "1 of 1 expectation met" in result.stdout


def test_a_pod_that_is_accepted_and_then_collected_fails_the_run():
    result = run(write("app.yaml", pod("web", more="nodeName: absent")))
    assert result.exit_code == 1
    assert "Pod default/web" in result.stdout


def test_a_refusal_fails_the_run():
    result = run(write("app.yaml", pod("web", more="priorityClassName: absent")))
    assert result.exit_code == 1
    assert "Refused with 403" in result.stdout


def test_a_later_file_that_preempts_what_was_running_fails_the_run():
    before = write("before.yaml", NODE, pod("old", "3Gi"))
    after = write("after.yaml", pod("new", "3Gi", "priorityClassName: system-cluster-critical"))
    result = run(before, after, "-o", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"], report["troubles"]) == (1, False, [])
    assert [(item["name"], item["ending"]) for item in report["steps"][1]["harmed"]] == [("old", "preempted")]


def test_a_folder_gives_its_yaml_and_json_files_at_any_depth():
    write("app/a.yml", pod("a"))
    write(
        "app/deeper/b.json", json.dumps({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "b"}})
    )
    write("app/README.md", "not a manifest")
    write("app/.github/workflow.yaml", "on: push")
    report = json.loads(run("app", "-o", "json").stdout)
    assert [result["name"] for result in report["steps"][-1]["results"]] == ["a", "b"]


@pytest.mark.parametrize(("phase", "code"), [("Pending", 0), ("Running", 1)])
def test_expectations_alone_decide_a_scenarios_exit_code(phase, code):
    steps = f"apply: [{NODE}, {pod('whale', '5Gi')}]", f"expect: {{has: {{status: {{phase: {phase}}}}}}}"
    result = run(write("story.yaml", scenario(*steps)))
    assert result.exit_code == code
    assert ("whale has status.phase=Pending" in result.stdout) == bool(code)


def test_a_puzzle_is_played_by_its_name_and_the_seed_decides_pod_names():
    first, again, other = (run("the-403", "-o", "json", "--seed", seed) for seed in "112")
    assert first.exit_code == 0
    assert first.stdout == again.stdout
    assert json.loads(first.stdout)["picture"] != json.loads(other.stdout)["picture"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["good.yaml", "broken.yaml"], "broken.yaml, line 2, column 4: not valid YAML"),
        (["absent.yaml"], "absent.yaml: No such file"),
        (["the-404"], "the lessons are requests-and-limits, "),
        (["empty.yaml"], "empty.yaml: there are no objects"),
        (["good.yaml", "story.yaml"], "story.yaml: a scenario is played by itself"),
        (["base"], "kubectl kustomize"),
    ],
)
def test_input_that_cannot_be_read_exits_with_2_and_names_the_file(arguments, said):
    write("good.yaml", pod("web"))
    write("broken.yaml", "a: 1\n  b: 2")
    write("empty.yaml", "# nothing")
    write("story.yaml", scenario("run: {steps: 1}"))
    write("base/kustomization.yaml", "resources: []")
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


def test_users_text_is_never_markup_or_a_terminal_code():
    result = run(write("story.yaml", scenario("run: {steps: 1}", title="[bold]a[/] :smile: \x1b[2J\x9b\nb")))
    assert result.stdout.splitlines()[0] == r"[bold]a[/] :smile: \x1b[2J\x9b\nb"


def test_the_report_prints_on_a_windows_code_page():
    story = write("story.yaml", scenario(f"apply: [{NODE}, {pod('web')}]", title="café 日本"))
    result = in_a_new_process("-m", "sandbox", "run", story, PYTHONIOENCODING="cp1252")
    assert result.returncode == 0, result.stderr
    report = result.stdout.decode("cp1252")
    assert r"café \u65e5\u672c" in report
    assert "######.........." in report


def test_run_never_imports_django():
    result = in_a_new_process("-X", "importtime", "-m", "sandbox", "run", "the-403")
    assert result.returncode == 0
    assert b"sandbox.engine" in result.stderr
    assert b"django" not in result.stderr


def test_the_version_is_the_packages():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"kubesandbox {version('kubesandbox')}\n"


def test_options_with_no_command_are_those_of_serve():
    result = CliRunner().invoke(main, ["--no-browser", "--help"], prog_name="kubesandbox")
    assert result.stdout.startswith("Usage: kubesandbox serve")
