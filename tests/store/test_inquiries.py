import threading
import time

import pytest
from django.conf import settings

from sandbox import inquiries, runs, sandboxes
from sandbox.advice.questions.types import NodeLoss
from sandbox.advice.types import Answer
from sandbox.background import background
from sandbox.celery import app
from sandbox.models import Inquiry
from sandbox.waiting import wait_for
from tests.live import PATIENCE, eventually
from tests.manifests import deployment, node
from tests.store.driving import act, stored


def start(sandbox, by_editor=True):
    return inquiries.start(sandbox, NodeLoss(), by_editor=by_editor)


def states():
    return list(Inquiry.objects.order_by("id").values_list("state", flat=True))


class Search:
    """Stands in for a search that lasts until the test lets it end, whatever the machine's speed."""

    def __init__(self):
        self.may_end = threading.Event()
        self.begun = self.ended = 0

    def __call__(self, sim, question, report):
        self.begun += 1
        try:
            deadline = time.monotonic() + PATIENCE
            while not self.may_end.wait(0.01) and time.monotonic() < deadline:
                report(1, 3, "Losing node1")
        finally:
            self.ended += 1
        return Answer("Well?", "Yes.")


@pytest.fixture(autouse=True)
def a_server_that_is_not_stopping():
    inquiries.stopping.clear()


@pytest.fixture
def search(monkeypatch):
    monkeypatch.setattr(inquiries, "ask", search := Search())
    return search


def test_an_inquiry_delivered_twice_is_worked_out_once(sandbox, search):
    search.may_end.set()
    inquiry = start(sandbox)
    inquiries.work_on(inquiry.id)
    inquiries.work_on(inquiry.id)
    assert (states(), search.begun) == (["finished"], 1)


def test_a_search_shows_progress_lets_actions_in_and_stops_when_cancelled(sandbox, search):
    with background():
        inquiry = start(sandbox)
        eventually(lambda: Inquiry.objects.filter(done=1, total=3, doing="Losing node1", revision=1).exists())
        assert act(sandbox, apply=[node()])[0].code == 201
        assert inquiries.cancel(inquiry).state == "cancelled"
        eventually(lambda: search.ended)
    assert states() == ["cancelled"] and inquiries.answer_of(Inquiry.objects.get()) is None


def test_searches_leave_threads_for_runs_and_for_other_sandboxes(sandbox, search):
    boxes = [sandbox, *(sandboxes.create() for _ in range(3))]
    with background():
        for _ in range(inquiries.MOST_UNENDED):
            start(sandbox)
        eventually(lambda: search.begun == inquiries.MOST_RUNNING)
        for other in boxes[1:] * 2:
            start(other)
        eventually(lambda: search.begun == settings.INQUIRY_THREADS)
        act(sandbox, apply=[node(), deployment()])
        assert wait_for(runs.start(sandbox, {"until": "settled"})).state == "finished"
        assert Inquiry.objects.filter(sandbox=sandbox, state="running").count() == inquiries.MOST_RUNNING
        assert search.begun == settings.INQUIRY_THREADS
        search.may_end.set()
        eventually(lambda: set(states()) == {"finished"})


def test_a_search_that_the_server_was_stopped_in_is_done_when_it_starts_again(sandbox, search):
    with background():
        inquiry = start(sandbox)
        eventually(lambda: search.begun)
    assert states() == ["queued"]
    search.may_end.set()
    with background():
        assert inquiries.answer_of(wait_for(inquiry)).verdict == "Yes."


def test_a_search_whose_worker_was_killed_is_done_again(sandbox):
    act(sandbox, apply=[node()])
    inquiry = start(sandbox)
    app.control.purge()
    Inquiry.objects.update(state="running", attempt=1)
    with background():
        assert wait_for(inquiry).state == "finished"
    assert inquiry.revision == stored(sandbox).revision


def test_only_a_silent_worker_loses_its_search_and_not_for_ever(sandbox):
    def after_silence(seconds, attempt):
        Inquiry.objects.update(state="running", attempt=attempt, queued_at=time.time() - seconds)
        inquiries.requeue()
        return states()[0]

    start(sandbox)
    assert after_silence(inquiries.SILENT_SECONDS / 2, 1) == "running"
    assert after_silence(inquiries.SILENT_SECONDS + 1, 1) == "queued"
    assert after_silence(inquiries.SILENT_SECONDS + 1, inquiries.MOST_ATTEMPTS) == "failed"


def test_a_worker_that_lost_its_search_to_another_writes_nothing(sandbox, monkeypatch):
    def overtaken(sim, question, report):
        Inquiry.objects.update(attempt=2)
        return Answer("Well?", "Late.")

    monkeypatch.setattr(inquiries, "ask", overtaken)
    inquiries.work_on(start(sandbox).id)
    assert Inquiry.objects.values_list("state", "answer").get() == ("running", None)


def test_a_search_that_crashes_or_never_ends_fails_and_says_so(sandbox, search, monkeypatch):
    monkeypatch.setattr(inquiries, "MOST_SECONDS", 0)
    inquiries.work_on(start(sandbox).id)
    monkeypatch.setattr(inquiries, "ask", lambda *arguments: {}["key"])
    inquiries.work_on(start(sandbox).id)
    endless, crashed = Inquiry.objects.filter(state="failed").order_by("id")
    assert "no answer within" in endless.error and "failed with KeyError" in crashed.error


def test_viewers_cannot_use_up_the_editors_share(sandbox):
    for _ in range(inquiries.MOST_UNENDED):
        start(sandbox, by_editor=False)
    with pytest.raises(inquiries.TooMany):
        start(sandbox, by_editor=False)
    assert start(sandbox).state == "queued"


def test_only_the_latest_ended_inquiries_are_kept_and_only_for_a_day(sandbox, monkeypatch):
    monkeypatch.setattr(inquiries, "MOST_KEPT", 2)
    inquiries.cancel(start(sandboxes.create()))
    Inquiry.objects.update(queued_at=time.time() - inquiries.KEPT_SECONDS - 1)
    waiting = start(sandbox)
    ended = [inquiries.cancel(start(sandbox)) for _ in range(4)]
    latest = start(sandbox)
    assert list(Inquiry.objects.order_by("id")) == [waiting, *ended[2:], latest]
