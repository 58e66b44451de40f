"""Plays an exported scenario on a new engine."""

from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import read_documents
from sandbox.formats.player import play
from sandbox.formats.scenarios import scenario_of


def replayed(text):
    scenario = scenario_of(read_documents(text))
    sim = Simulation.new(scenario.seed)
    list(play(scenario, sim))
    return sim
