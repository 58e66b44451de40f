import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from sandbox.advice.reading import QUESTIONS
from tests.cli.driving import NODE, in_a_new_process, kubesandbox, pod, scenario, write
from tests.manifests import deployment, node, quota


def files(**contents):
    return [
        write(f"{name}.json", json.dumps({"kind": "List", "items": items}))
        for name, items in contents.items()
    ]


def as_json(*arguments):
    result = kubesandbox(*arguments, "-o", "json")
    return result.exit_code, json.loads(result.stdout)


def stuck(advice):
    return [problem["object"]["name"] for problem in advice["problems"]]


def test_why_gives_the_cause_its_evidence_and_a_fix_with_its_diff_and_command():
    result = kubesandbox("why", *files(app=[quota(memory="2Gi"), deployment(memory="1Gi")]))
    lines = result.stdout.splitlines()
    assert result.exit_code == 1
    assert "✗ Deployment default/web" in lines and "  Quota cap" in lines
    assert "    -    memory: 2Gi" in lines and any(line.startswith("  Fix 1: ") for line in lines)
    assert any(line.startswith("kubectl patch resourcequota cap") for line in lines)


def test_why_exits_with_0_when_nothing_is_stuck():
    code, advice = as_json("why", write("app.yaml", pod("web")))
    assert (code, advice["problems"]) == (0, []) and "no Node" in advice["notices"][0]


def test_the_actions_of_a_fix_make_a_scenario_pass():
    steps = [f"apply: [{NODE}, {json.dumps(quota(memory='1Gi'))}]", f"apply: [{pod('big', '2Gi')}]"]
    code, advice = as_json("why", write("refused.yaml", scenario(*steps)))
    assert (code, stuck(advice)) == (1, ["big"])
    steps += map(json.dumps, advice["problems"][0]["fixes"][0]["actions"])
    fixed = write("fixed.yaml", scenario(*steps, "expect: {name: big, has: {status: {phase: Running}}}"))
    assert (kubesandbox("run", fixed).exit_code, kubesandbox("why", fixed).exit_code) == (0, 0)


def test_why_reports_a_refused_change_to_what_runs():
    changed = deployment()
    changed["spec"]["selector"]["matchLabels"] = changed["spec"]["template"]["metadata"]["labels"] = {
        "a": "b"
    }
    code, advice = as_json("why", *files(v1=[deployment()], v2=[changed]))
    assert code == 1 and "field is immutable" in advice["problems"][0]["message"]


def test_why_can_stop_in_the_middle_of_a_scenario():
    story = write("story.yaml", scenario(f"apply: [{pod('web')}]", f"apply: [{NODE}]"))
    assert [stuck(as_json("why", story, "--steps", steps)[1]) for steps in "12"] == [["web"], []]


def test_why_can_be_about_one_object():
    app = files(app=[deployment("a", memory="99Gi"), deployment("b", memory="99Gi"), deployment("well")])
    assert stuck(as_json("why", *app, "--about", "deployment/b")[1]) == ["b"]
    assert (
        "Nothing is wrong with Deployment default/well."
        in kubesandbox("why", *app, "--about", "deployments/well").stdout
    )


def test_run_points_to_why_only_when_something_is_stuck():
    assert "kubesandbox why" not in kubesandbox("run", write("fits.yaml", pod("web"))).stdout
    report = kubesandbox("run", write("too big.yaml", pod("web", "99Gi")), "--seed", "7").stdout
    assert report.endswith("kubesandbox why 'too big.yaml' --seed 7\n")


def test_a_command_can_be_pasted_whole_from_a_narrow_terminal():
    note = "it's “long” $(and) [bold]odd[/bold] " * 3
    big = deployment()["spec"]["template"] | {"apiVersion": "v1", "kind": "Pod"}
    big["metadata"] = {"name": "big", "annotations": {"note": note}}
    arguments = ["why", *files(app=[quota(memory="1Mi"), big])]
    commands = as_json(*arguments)[1]["problems"][0]["fixes"][0]["commands"]
    shown = in_a_new_process(
        "-m", "sandbox", *arguments, COLUMNS="40", TTY_COMPATIBLE="1", TERM="dumb", PYTHONUTF8="1"
    )
    assert "[bold]odd" in commands[-1] and "\n".join(["", *commands, ""]) in shown.stdout.decode()


@pytest.mark.parametrize(
    "arguments", [["why"], ["ask", "node-loss", "[red]\x1b[2J"], ["compare", "app.yaml"]]
)
def test_users_text_is_never_markup_or_a_terminal_code(arguments):
    write("app.yaml", NODE)
    result = kubesandbox(*arguments, write("[red]\x7f.yaml", pod('"[red]\\e[2J"')))
    assert "[red]\\x" in result.output and not {"\x1b", "\x7f"} & set(result.output)


def test_the_help_of_ask_lists_every_question():
    listed = kubesandbox("ask", "--help").stdout
    assert all(f"\n    {question} " in listed for question in QUESTIONS)


def test_ask_exits_with_1_when_the_answer_is_no():
    one, two, app = files(one=[node("a")], two=[node("a"), node("b")], app=[deployment()])
    assert [kubesandbox("ask", "node-loss", nodes, app).exit_code for nodes in (one, two)] == [1, 0]


def test_ask_takes_the_questions_fields_as_options():
    app = files(app=[node(memory="8Gi"), deployment(memory="1Gi")])
    assert as_json("ask", "replicas", "--about", "web", *app)[1]["count"] == 5
    assert as_json("ask", "fewest-nodes", "--memory", "1500Mi", *app)[1]["count"] == 3


def test_compare_counts_disruption_from_the_end_of_the_base():
    base, more, bigger = files(
        base=[deployment()], more=[deployment(replicas=4)], bigger=[deployment(memory="1Gi")]
    )
    code, answer = as_json("compare", "--base", base, more, bigger)
    assert code == 0 and ["Pods disrupted", "0", "3"] in answer["evidence"][0]["rows"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("why missing.yaml", "missing.yaml"),
        ("why app.json --about nobody", 'there is no Pod "nobody" in namespace "default"'),
        ("why app.json --about shop/web", "a namespace goes in --namespace"),
        ("why app.json --about deployment/", "expected NAME or KIND/NAME"),
        ("why", "Give a FILE, or --context"),
        ("why the-403 --steps 99", "--steps: the last step is number"),
        ("ask app.json node-loss", "QUESTION comes first"),
        ("ask replicas app.json", "replicas needs a workload"),
        ("ask replicas app.json --about nobody", "nobody"),
        ("ask node-loss app.json --cpu 2", "node-loss does not take --cpu"),
        ("ask fewest-nodes app.json --cpu lots", "lots"),
        ("compare app.json missing.yaml", "missing.yaml"),
        ("compare - -", "only once"),
    ],
)
def test_bad_input_exits_with_2_and_says_what_is_wrong(arguments, said):
    files(app=[deployment()])
    result = kubesandbox(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and said in result.stderr


def test_why_never_imports_django():
    result = in_a_new_process("-X", "importtime", "-m", "sandbox", "why", "the-403", "--steps", "6")
    assert b"sandbox.advice.advise" in result.stderr and b"django" not in result.stderr


def test_a_long_search_shows_progress_and_ctrl_c_ends_it_cleanly():
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    large = files(large=[*(node(f"n{number}") for number in range(500)), deployment(replicas=5000)])
    terminal, its_end = pty.openpty()
    command = [sys.executable, "-m", "sandbox", "ask", "drain-each", *large]
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # which a background job ignores
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=its_end, env=environment, preexec_fn=heed_ctrl_c
    ) as process:
        os.close(its_end)
        shown = b""
        while b"/500" not in shown:
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        while b"Interrupted." not in shown:
            shown += os.read(terminal, 4096)
    os.close(terminal)
    assert process.returncode == 130 and b"Traceback" not in shown
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")  # the cursor is shown again
