import asyncio
import gc
import json
import threading
import weakref

import pytest
from django.core.signals import request_finished

from sandbox import sandboxes, threads
from sandbox.handler import OneTripHandler
from sandbox.store import tokens
from tests.live import PATIENCE
from tests.manifests import node


async def post(path, token, *chunks):
    """The messages that answer it. A chunk of None is a caller who hangs up."""
    headers = [(b"content-type", b"application/json"), (b"authorization", f"Bearer {token}".encode())]
    headers += [
        (b"host", b"localhost"),
        (b"content-length", b"%d" % sum(len(each or b"") for each in chunks)),
    ]
    waiting, sent = list(chunks), []

    async def receive():
        chunk = waiting.pop(0)
        if chunk is None:
            return {"type": "http.disconnect"}
        return {"type": "http.request", "body": chunk, "more_body": bool(waiting)}

    async def send(message):
        sent.append(message)

    await OneTripHandler(None)(
        {"type": "http", "method": "POST", "path": path, "headers": headers}, receive, send
    )
    return sent


@pytest.fixture
def act(transactional_db):
    sandbox = sandboxes.create()
    token = tokens.mint(sandbox, can_edit=True)
    return lambda *chunks: asyncio.run(post(f"/api/v1/sandboxes/{sandbox.id}/actions/", token, *chunks))


BODY = json.dumps({"apply": [node()]}).encode()


def test_a_body_may_come_in_parts_and_one_that_is_cut_short_does_nothing(act):
    assert act(BODY, None) == []
    start, body = act(BODY[:9], BODY[9:])
    assert start["status"] == 200 and json.loads(body["body"])["results"][0]["code"] == 201


def test_a_request_is_freed_without_a_collection(act):
    seen = []

    def note_request(**_):
        seen.extend(weakref.ref(each) for each in gc.get_objects(0) if type(each).__name__ == "ASGIRequest")

    request_finished.connect(note_request)
    gc.disable()
    try:
        act(BODY)
        assert seen and not any(request() for request in seen)
    finally:
        gc.enable()
        request_finished.disconnect(note_request)


def test_work_whose_caller_has_left_keeps_its_thread_from_the_next():
    began, may_end = threading.Event(), threading.Event()

    async def one_after_the_other():
        left = asyncio.create_task(threads.in_own_thread(lambda: began.set() or may_end.wait(PATIENCE)))
        await asyncio.to_thread(began.wait)
        left.cancel()
        await asyncio.wait([left])
        return await asyncio.wait_for(threads.in_own_thread(lambda: "done"), PATIENCE / 2)

    try:
        assert asyncio.run(one_after_the_other()) == "done"
    finally:
        may_end.set()
