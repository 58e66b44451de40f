from tests.kube.programs import shell_environment
from tests.kube.transcript.transcript import RECORDING, play


def test_a_script_of_the_five_puzzles_prints_what_it_printed_on_real_kubernetes(box, kubectl):
    printed = play(
        shell_environment(kubectl.path, kubectl.kubeconfig), lambda seconds: box.run(seconds=seconds)
    )
    assert "".join(printed).splitlines() == RECORDING.read_text().splitlines()
