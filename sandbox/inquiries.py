"""Advice and questions, each worked out by one Celery task on a fork and outside the sandbox's lock.

A task claims its inquiry by a conditional update, so a second delivery does nothing. It then writes its
progress under that claim, and stops when a write finds the inquiry cancelled or handed to another worker.
"""

import threading
import time
from typing import Any

import msgspec
from django.conf import settings
from django.db.models import F

from sandbox.advice.advise import advise
from sandbox.advice.questions import Question, Unanswerable, ask
from sandbox.advice.types import Advice, Answer, Subject
from sandbox.celery import ask_for
from sandbox.history import past
from sandbox.models import Inquiry, Sandbox
from sandbox.slices import LOST_SECONDS, cause_of, stopping
from sandbox.store import journal
from sandbox.waiting import wake_waiters

MOST_UNENDED = 8  # for a sandbox's editors, and as many again for its viewers
MOST_RUNNING = 2  # for one sandbox, so that it cannot take every thread
MOST_KEPT = 50
KEPT_SECONDS = 24 * 3600
MOST_SECONDS = 15 * 60
MOST_ATTEMPTS = 5
REPORT_SECONDS = 0.2
SILENT_SECONDS = 60  # a worker not heard from for this long is taken to have died

State = Inquiry.State
_claiming = threading.Lock()
_under_way: set[_Attempt] = set()  # in this process, a thread each


class AdviceWanted(msgspec.Struct, frozen=True, tag_field="question", tag="advice"):
    about: Subject | None = None


class TooMany(Exception):
    def __init__(self) -> None:
        super().__init__(f"{MOST_UNENDED} inquiries are already under way. Wait for one, or cancel one.")


class _Abandoned(Exception):
    """Cancelled, handed to another worker, or left for the server's next start."""


def start(sandbox: Sandbox, request: AdviceWanted | Question, *, by_editor: bool) -> Inquiry:
    own = Inquiry.objects.filter(sandbox=sandbox)
    if own.filter(state__in=Inquiry.UNENDED, by_editor=by_editor).count() >= MOST_UNENDED:
        raise TooMany
    inquiry = own.create(
        sandbox=sandbox, request=msgspec.to_builtins(request), by_editor=by_editor, queued_at=time.time()
    )
    _queue(inquiry.id)
    _prune(sandbox)
    return inquiry


def cancel(inquiry: Inquiry) -> Inquiry:
    """An inquiry that has ended stays as it is."""
    if Inquiry.objects.filter(id=inquiry.id, state__in=Inquiry.UNENDED).update(state=State.CANCELLED):
        wake_waiters()
    inquiry.refresh_from_db()
    return inquiry


def answer_of(inquiry: Inquiry) -> Advice | Answer | None:
    if inquiry.answer is None:
        return None
    if isinstance(_request_of(inquiry), AdviceWanted):
        return msgspec.msgpack.decode(inquiry.answer, type=Advice)
    return msgspec.msgpack.decode(inquiry.answer, type=Answer)


def work_on(inquiry_id: int) -> None:
    """With no thread to spare, leave it queued: whichever inquiry ends next asks for it again."""
    with _claiming:
        spare = len(_under_way) < settings.INQUIRY_THREADS
        inquiry = _claim(inquiry_id) if spare and not stopping.is_set() else None
        if not inquiry:
            return
        _under_way.add(attempt := _Attempt(inquiry))
    try:
        attempt.carry_out()
    finally:
        _under_way.remove(attempt)
    _hand_on()


def requeue(*, restarted: bool = False) -> None:
    """Ask again for inquiries whose messages or workers may have died."""
    wall = time.time()
    silent, lost = (wall, wall) if restarted else (wall - SILENT_SECONDS, wall - LOST_SECONDS)
    unended = Inquiry.objects.filter(state__in=Inquiry.UNENDED, queued_at__lte=lost).order_by("id")
    for inquiry in unended.exclude(state=State.RUNNING, queued_at__gt=silent):
        unchanged = unended.filter(id=inquiry.id, state=inquiry.state, attempt=inquiry.attempt)
        if inquiry.attempt >= MOST_ATTEMPTS:
            unchanged.update(state=State.FAILED, error="Its worker kept stopping before it had an answer.")
            wake_waiters()
        elif unchanged.update(state=State.QUEUED, queued_at=wall):
            _queue(inquiry.id)


class _Attempt:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._claimed = Inquiry.objects.filter(id=inquiry.id, state=State.RUNNING, attempt=inquiry.attempt)
        self._began = time.monotonic()
        self._next_report = 0.0

    def carry_out(self) -> None:
        try:
            answer = self._answer()
        except _Abandoned:
            self._claimed.update(state=State.QUEUED)
        except Unanswerable as error:
            self._claimed.update(state=State.FAILED, error=_storable(str(error)))
        except Exception as error:
            if self._claimed.exists():  # or else its sandbox was deleted under it
                self._claimed.update(state=State.FAILED, error=cause_of(error))
        else:
            encoded = msgspec.msgpack.encode(answer)
            self._claimed.update(state=State.FINISHED, answer=encoded, done=F("total"), doing="")
        wake_waiters()

    def _answer(self) -> Advice | Answer:
        sandbox_id, request = self._inquiry.sandbox_id, _request_of(self._inquiry)
        revision, sim = past.present(sandbox_id)
        self._write(revision=revision)
        if not isinstance(request, AdviceWanted):
            return ask(sim, request, self._report)
        refused = journal.refused_manifests(sandbox_id, revision, sim)
        return advise(sim, about=request.about, refused=refused, report=self._report)

    def _report(self, done: int, total: int, doing: str) -> None:
        now = time.monotonic()
        if stopping.is_set():
            raise _Abandoned
        if now - self._began > MOST_SECONDS:
            raise Unanswerable(f"There was no answer within {MOST_SECONDS // 60} minutes.")
        if now >= self._next_report:
            self._next_report = now + REPORT_SECONDS
            self._write(done=done, total=total, doing=_storable(doing))

    def _write(self, **columns: Any) -> None:
        if not self._claimed.update(queued_at=time.time(), **columns):
            raise _Abandoned


def _claim(inquiry_id: int) -> Inquiry | None:
    queued = Inquiry.objects.filter(id=inquiry_id, state=State.QUEUED)
    inquiry = queued.first()
    running = Inquiry.objects.filter(state=State.RUNNING)
    if inquiry is None or running.filter(sandbox=inquiry.sandbox_id).count() >= MOST_RUNNING:
        return None
    unclaimed = queued.filter(attempt=inquiry.attempt)
    inquiry.attempt += 1
    won = unclaimed.update(state=State.RUNNING, attempt=inquiry.attempt, queued_at=time.time())
    return inquiry if won else None


def _hand_on() -> None:
    for waiting in Inquiry.objects.filter(state=State.QUEUED).order_by("id").values_list("id", flat=True):
        _queue(waiting)


def _prune(sandbox: Sandbox) -> None:
    ended = Inquiry.objects.filter(state__in=Inquiry.ENDED)
    surplus = ended.filter(sandbox=sandbox).order_by("-id").values_list("id", flat=True)[MOST_KEPT:]
    (ended.filter(id__in=list(surplus)) | ended.filter(queued_at__lt=time.time() - KEPT_SECONDS)).delete()


def _request_of(inquiry: Inquiry) -> AdviceWanted | Question:
    request: AdviceWanted | Question = msgspec.convert(inquiry.request, AdviceWanted | Question)
    return request


def _storable(text: str) -> str:
    return text.replace("\x00", " ")  # which PostgreSQL refuses


def _queue(inquiry_id: int) -> None:
    ask_for("work_on_inquiry", inquiry_id)
