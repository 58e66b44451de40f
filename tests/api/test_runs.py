from tests.live import eventually
from tests.manifests import crash_loop, deployment, node

A_YEAR = 365 * 24 * 3600


def test_a_run_of_seconds_moves_the_clock_exactly(box):
    assert box.run(seconds=90.5)["now"] == box.get()["now"] == 90_500


def test_a_run_can_be_followed_to_its_end(box):
    box.act(apply=[node(), deployment()])
    answer = box.request("POST", "run/", json={"until": "settled"})
    assert answer.status_code == 202
    eventually(lambda: box.get(answer.headers["Location"])["state"] == "finished")
    assert box.phases() == ["Running"] * 3


def test_a_long_run_lets_actions_in_and_holds_up_later_runs_until_it_is_cancelled(box):
    box.act(apply=[node(), *(crash_loop(f"crasher-{number}") for number in range(50))])
    long = box.call("POST", "run/", json={"seconds": A_YEAR})
    later = box.call("POST", "run/", json={"seconds": 1})
    eventually(lambda: box.get(f"runs/{long['id']}/")["state"] == "running")
    assert box.act(apply=[node("node2")])[0]["code"] == 201
    assert box.get(f"runs/{later['id']}/")["state"] == "queued"

    cancelled = box.call("DELETE", f"runs/{long['id']}/")
    assert cancelled["state"] == "cancelled"
    eventually(lambda: box.get(f"runs/{later['id']}/")["state"] == "finished")
    assert box.get()["now"] == cancelled["now"] + 1000


def test_cancelling_a_finished_run_leaves_it_finished(box):
    assert box.call("DELETE", f"runs/{box.run()['id']}/")["state"] == "finished"


def test_playing_lets_the_cluster_react_to_actions(box):
    assert box.play(speed=100)["playing"]
    box.act(apply=[node(), deployment()])
    eventually(lambda: box.phases() == ["Running"] * 3)


def test_playing_for_some_seconds_pauses_exactly_then(box):
    box.run(seconds=5)
    assert box.play(speed=1000, seconds=60)["until"] == 65_000
    eventually(lambda: not box.get()["playback"]["playing"])
    assert box.get()["now"] == box.get()["playback"]["now"] == 65_000


def test_pausing_brings_the_clock_to_the_present(box):
    box.play(speed=1000)
    shown = eventually(lambda: box.get()["playback"]["now"])
    paused = box.play(False)
    assert box.get()["now"] == paused["now"] >= shown
    assert paused["speed"] == 1000


def test_an_action_while_playing_happens_in_the_present(box):
    box.play(speed=1000)
    shown = eventually(lambda: box.get()["playback"]["now"])
    box.act(apply=[node()])
    assert box.get()["now"] >= shown
