import pytest

from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import read_documents
from sandbox.formats.errors import InputError
from sandbox.formats.expectations import contains
from sandbox.formats.player import play
from sandbox.formats.scenarios import read_scenario, scenario_of

HEAD = "apiVersion: kubesandbox/v1\nkind: Scenario\nsteps:\n"
TWO_PODS = """\
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 1, memory: 1Gi}}}
  - &pod {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}]}}
  - {<<: *pod, metadata: {name: b}}
"""


def verdicts(steps):
    scenario = scenario_of(read_documents(HEAD + TWO_PODS + steps))
    return [played.verdict for played in play(scenario, Simulation.new(0)) if played.verdict]


def test_a_checked_scenario_is_returned_as_it_was_written():
    assert read_scenario(HEAD + "- run: {steps: 1}")["steps"] == [{"run": {"steps": 1}}]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "the file is empty"),
        (
            "apiVersion: v1\nkind: Pod",
            "line 1, column 1: apiVersion: a scenario has `apiVersion: kubesandbox/v1`",
        ),
        (
            HEAD + "- run: {steps: 1}\n- use:\n    name: a\n    memory: lots",
            "line 7, column 5: steps[1].use.memory",
        ),
        (HEAD + "- expect: {name: a, haz: {}}", "line 4, column 21: steps[0].expect.haz: unknown field"),
        (HEAD + "- expect: {message: quota}", "steps[0].expect.refused: this field is required"),
        (HEAD + "- expect: {refused: 403, name: a}", "steps[0].expect.name: unknown field"),
        (HEAD + "- apply: |\n    a: 1\n     b: 2", "line 4, column 3: steps[0].apply: in its text, line 2"),
        (
            HEAD + "- run: {steps: 1}\nchapters: [{title: a, text: b, steps: 2}]",
            "cover 2 steps, but there are 1",
        ),
        (HEAD + "- run: {steps: 1}\n---\nkind: Pod", "line 6, column 1: a scenario is one document"),
    ],
)
def test_a_mistake_in_a_scenario_is_told_with_its_place(text, said):
    with pytest.raises(InputError) as caught:
        read_scenario(text)
    assert said in str(caught.value)


def test_texts_inside_a_scenario_share_one_allowance_for_aliases():
    text = f"{{apiVersion: v1, kind: Pod, a: &a [{'1,' * 300}], b: [{'*a,' * 300}]}}"
    with pytest.raises(InputError, match="aliases expand"):
        read_scenario(HEAD + f"- apply: '{text}'\n" * 3)


@pytest.mark.parametrize(
    ("wanted", "holds"),
    [
        ({}, True),
        ({"list": [{"b": 4}, {"a": 1}]}, True),
        ({"list": [{"a": 1, "b": 4}]}, False),
        ({"absent": None}, True),
        ({"text": 2}, False),
        ({"text": {"a": 1}}, False),
    ],
)
def test_an_object_contains_its_subsets(wanted, holds):
    assert contains({"text": "2", "list": [{"a": 1, "b": 2}, {"a": 3, "b": 4}]}, wanted) is holds


def test_the_cluster_settles_after_each_action_unless_the_scenario_runs_it():
    running = "- expect: {count: 2, has: {status: {phase: Running}}}\n"
    assert [verdict.holds for verdict in verdicts(running)] == [True]
    assert [verdict.holds for verdict in verdicts(running + "- run: {seconds: 5}\n" + running)] == [
        False,
        True,
    ]


def test_a_count_is_exact():
    assert [v.holds for v in verdicts("- expect: {}\n- expect: {count: 2}\n- expect: {count: 3}")] == [
        False,
        True,
        False,
    ]


def test_a_failed_expectation_says_what_is_there_instead():
    (verdict,) = verdicts("- expect: {name: a, has: {status: {phase: Failed}}}")
    assert verdict.wanted == "Pod a with status.phase=Failed"
    assert verdict.seen == "0 of 1 match; a has status.phase=Running"


def test_a_refusal_is_looked_for_in_the_latest_action_only():
    steps = """\
- delete: {name: ghost}
- run: {seconds: 1}
- expect: {refused: 404, message: not found}
- expect: {refused: 404, message: other words}
- expect: {refused: 403}
- delete: {name: a}
- expect: {refused: 404}
"""
    assert [verdict.holds for verdict in verdicts(steps)] == [True, False, False, False]
