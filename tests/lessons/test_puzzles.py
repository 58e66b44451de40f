from dataclasses import replace
from itertools import islice

import pytest

from sandbox.advice.advise import advise
from sandbox.engine.render import render_events
from sandbox.engine.simulation import Simulation
from sandbox.formats.documents import read_documents
from sandbox.formats.player import play
from sandbox.formats.scenarios import scenario_of
from sandbox.lessons import lessons
from sandbox.picture import draw
from sandbox.report.outcome import outcome_of
from tests.lessons.playing import each_lesson, scenario


def after_each_chapter(slug):
    """The simulation, the chapter and its events, as each chapter ends."""
    lesson, sim = scenario(slug), Simulation.new(0)
    playing = play(lesson, sim)
    for chapter in lesson.chapters:
        yield sim, chapter, [event for step in islice(playing, chapter.steps) for event in step.events]


def after_chapter(slug, number):
    return next(islice(after_each_chapter(slug), number - 1, None))


def test_the_lessons_come_in_teaching_order():
    assert list(lessons()) == [
        "requests-and-limits",
        "qos-classes",
        "who-gets-evicted",
        "the-403",
        "limit-ranges",
        "my-numbers-fit",
        "no-room-for-six",
        "preemption",
        "affinity-and-spread",
        "your-own-scheduler",
        "drains-and-budgets",
        "node-loss",
        "autoscaling",
    ]


@each_lesson
def test_a_puzzle_plays_out_as_it_says_whatever_the_seed(slug):
    for seed in range(8):
        steps = outcome_of(replace(scenario(slug), seed=seed)).steps
        assert [step for step in steps if step.verdict and not step.verdict.holds] == []


@each_lesson
def test_each_chapter_ends_on_a_check_and_a_live_one_is_short(slug):
    lesson = lessons()[slug].scenario
    steps = iter(lesson["steps"])
    for chapter in lesson["chapters"]:
        covered = list(islice(steps, chapter["steps"]))
        assert "expect" in covered[-1]
        assert "expect" not in covered[0]
        if "speed" in chapter:
            assert (
                5 <= sum(step["run"]["seconds"] for step in covered if "run" in step) / chapter["speed"] <= 15
            )


@each_lesson
def test_the_pod_that_a_chapter_selects_exists(slug):
    for sim, chapter, _ in after_each_chapter(slug):
        picture = draw(sim)
        pods = [*picture.pending, *picture.ended, *(pod for node in picture.nodes for pod in node.pods)]
        assert any(f"{pod.namespace}/{pod.name}".startswith(chapter.select or "") for pod in pods)


@each_lesson
def test_a_lesson_asks_for_a_prediction_but_not_in_the_chapter_that_plays_by_itself(slug):
    first, *others = scenario(slug).chapters
    asking = [chapter for chapter in others if chapter.predict]
    assert first.predict is None
    assert asking
    assert all(chapter.outcome and 2 <= len(chapter.predict.choices) <= 4 for chapter in asking)


def test_no_position_holds_half_of_the_right_answers():
    answers = [each.predict.answer for slug in lessons() for each in scenario(slug).chapters if each.predict]
    assert max(map(answers.count, answers)) < len(answers) / 2


@each_lesson
def test_advice_can_be_asked_for_after_each_chapter(slug):
    for sim, _, _ in after_each_chapter(slug):
        advise(sim)


def test_four_spread_pods_land_two_and_one_and_one():
    sim, _, _ = after_chapter("affinity-and-spread", 4)
    counts = [sum(pod.name.startswith("api-") for pod in node.pods) for node in draw(sim).nodes]
    assert sorted(counts) == [1, 1, 2]


def test_the_countdown_has_over_a_minute_left_when_room_is_made():
    sim, _, _ = after_chapter("the-403", 3)
    (checkout,) = draw(sim).workloads
    assert 65_000 < checkout.blocked.retry_at - sim.now < 85_000


@pytest.mark.parametrize(("chapter", "words"), [(2, "must specify"), (3, "exceeded quota")])
def test_the_rollout_itself_meets_both_refusals(chapter, words):
    _, _, events = after_chapter("my-numbers-fit", chapter)
    assert any(e["reason"] == "FailedCreate" and words in e["message"] for e in render_events(events))


def test_ten_gib_are_free_and_no_node_has_more_than_three():
    sim, _, _ = after_chapter("no-room-for-six", 1)
    free = [(node.allocatable - node.requested) / 2**30 for node in draw(sim).nodes]
    assert sorted(free) == [1, 1, 1, 1, 3, 3]


@pytest.mark.parametrize(
    ("rule", "without_it", "victims"),
    [
        ("", "", ["batch", "thumbnails", "cache", "batch"]),
        ("minAvailable: 1", "minAvailable: 0", ["batch", "batch"]),
        ("maxSkew: 1", "maxSkew: 9", ["batch", "thumbnails", "thumbnails"]),
        ("operator: In", "operator: NotIn", ["batch", "thumbnails", "cache", "thumbnails"]),
    ],
)
def test_each_rule_changes_who_is_preempted(rule, without_it, victims):
    text = lessons()["no-room-for-six"].text.replace(rule, without_it)
    steps = outcome_of(scenario_of(read_documents(text))).steps
    assert [item.name.split("-")[0] for step in steps for item in step.harmed][: len(victims)] == victims


def test_slow_growth_evicts_and_fast_growth_oom_kills():
    steps = outcome_of(scenario("who-gets-evicted")).steps
    endings = [(item.name, item.ending) for step in steps for item in step.harmed]
    assert endings == [("freeloader", "evicted"), ("freeloader", "oom-killed"), ("freeloader", "oom-killed")]
