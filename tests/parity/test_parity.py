import pytest

from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import read_documents
from sandbox.formats.player import play
from sandbox.formats.scenarios import scenario_of
from tests.parity.case import HERE, Case, cases
from tests.parity.simulated import differences


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_the_engine_does_what_kubernetes_was_recorded_doing(case):
    found = differences(case.steps, case.answer())
    assert not found, "\n".join(map(str, found))


@pytest.mark.parametrize("file", sorted(HERE.glob("scenarios/*.yaml")), ids=lambda file: file.stem)
def test_a_node_scenario_meets_its_expectations(file):
    scenario = scenario_of(read_documents(file.read_text()))
    played = enumerate(play(scenario, Simulation.new(scenario.seed)), 1)
    verdicts = {number: step.verdict for number, step in played if step.verdict}
    assert verdicts
    assert {number: verdict for number, verdict in verdicts.items() if not verdict.holds} == {}


def test_a_departure_from_the_recording_is_reported_with_its_step_and_fact():
    case = Case(HERE / "cases" / "preemption-cascade.yaml")
    answer, fact = case.answer(), "nodes default/Deployment/bottom"
    answer[3][fact] = {"large": 2}
    assert differences(case.steps, answer) == [(4, fact, {"large": 2}, {"small": 2})]
