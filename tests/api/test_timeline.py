from tests.live import eventually
from tests.manifests import node, pod


def leaking():
    """Outgrows its node after some minutes, and is killed."""
    return [node(memory="1Gi"), pod("leak", annotations={"kubesandbox/memory": "0s=100Mi,10m=100Mi,20m=2Gi"})]


def ticks(box, kind):
    return [tick for tick in box.get("timeline/")["ticks"] if tick["kind"] == kind]


def test_the_timeline_marks_steps_warnings_and_endings_at_their_times(box):
    box.act(apply=leaking())
    box.run(seconds=60)
    box.act(apply=[pod("huge", memory="8Gi")])
    box.run(seconds=1800)
    endings = [(item["at"], item["sentence"]) for item in box.get("events/")["results"] if item["ending"]]
    assert [(tick["at"], tick["text"]) for tick in ticks(box, "ending")] == endings != []
    assert ticks(box, "warning")[0]["at"] == 60_000
    assert [tick["at"] for tick in ticks(box, "step") if "huge" in tick["text"]] == [60_000]
    assert {tick["at"] for tick in ticks(box, "step")} == {0, 60_000}
    assert box.using(box.view_token).get("timeline/") == box.get("timeline/")


def test_a_rewind_takes_away_the_marks_that_it_left_behind(box):
    box.act(apply=leaking())
    box.run(seconds=1800)
    box.act(apply=[pod("late")])
    box.call("POST", "rewind/", json={"now": 30_000})
    assert max(tick["at"] for tick in box.get("timeline/")["ticks"]) <= 30_000


def test_the_timeline_of_a_fork_begins_where_it_was_forked(box):
    box.act(apply=leaking())
    box.run(seconds=1800)
    timeline = box.fork().get("timeline/")
    assert timeline["earliest"] == 1_800_000
    assert all(tick["at"] == 1_800_000 for tick in timeline["ticks"])


def test_the_next_event_is_foretold_without_moving_the_clock(box):
    box.act(apply=leaking())
    assert box.get("timeline/next/") == {"at": 0}
    box.run(seconds=60)
    known, at = len(box.get("events/")["results"]), box.get("timeline/next/")["at"]
    assert box.get()["now"] == 60_000
    box.run(seconds=1800)
    assert box.get("events/")["results"][known]["at"] == at > 600_000


def test_a_quiet_cluster_has_no_next_event(box):
    box.act(apply=[node(), pod()])
    box.run()
    assert box.get("timeline/next/") == {"at": None}


def test_play_pauses_at_the_instant_of_trouble_and_says_why(box):
    box.act(apply=leaking())
    box.play(speed=100_000, pauseOnTrouble=True)
    playback = eventually(lambda: (found := box.get()["playback"])["halted"] and found)
    trouble = next(item for item in box.get("events/")["results"] if item["warning"] or item["ending"])
    assert (playback["playing"], playback["now"]) == (False, trouble["at"])
    assert playback["halted"].startswith("Paused on trouble with leak")

    assert box.play()["pauseOnTrouble"]
    eventually(lambda: box.get()["playback"]["now"] > trouble["at"])


def test_a_rewind_forgets_the_trouble_that_paused_play(box):
    box.act(apply=leaking())
    box.play(speed=100_000, pauseOnTrouble=True)
    eventually(lambda: box.get()["playback"]["halted"])
    box.call("POST", "rewind/", json={"now": 30_000})
    assert box.get()["playback"]["halted"] == ""


def test_play_goes_through_trouble_unless_asked_to_pause(box):
    box.act(apply=leaking())
    box.play(speed=100_000, seconds=1800)
    eventually(lambda: box.get()["now"] == 1_800_000)
    assert ticks(box, "ending")
