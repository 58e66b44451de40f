import os
from pathlib import Path

from tests.kube.programs import environment
from tests.kube.transcript.transcript import RECORDING, play


def test_a_script_of_the_five_puzzles_prints_what_it_printed_on_real_kubernetes(box, kubectl):
    path = f"{Path(kubectl.path).parent}{os.pathsep}{os.environ['PATH']}"
    printed = play(environment(kubectl.kubeconfig) | {"PATH": path}, lambda seconds: box.run(seconds=seconds))
    assert "".join(printed).splitlines() == RECORDING.read_text().splitlines()
