"""Work ends quietly when its sandbox is deleted."""

from contextlib import closing, suppress
from threading import Thread

import pytest
from django.db import IntegrityError, connection

from sandbox import classroom, deleting, inquiries, playback, runs, tasks
from sandbox.engine.simulation import Simulation
from sandbox.models import Run, Sandbox, Student
from sandbox.waiting import wait_for
from tests.manifests import deployment, node
from tests.store.driving import act, stored


def a_run(sandbox):
    run = runs.start(sandbox, {"until": "settled"})
    return lambda: tasks.advance_run.run(sandbox.id, run.id, 0)


def playing(sandbox):
    playback.set_playback(sandbox.id, playing=True)
    return lambda: tasks.play_slice.run(sandbox.id)


def an_inquiry(sandbox):
    inquiry = inquiries.start(stored(sandbox), inquiries.AdviceWanted(), by_editor=True)
    return lambda: tasks.work_on_inquiry.run(inquiry.id)


@pytest.mark.parametrize("ask", [a_run, playing, an_inquiry])
@pytest.mark.parametrize("midway", [False, True])
def test_a_task_neither_fails_nor_logs(sandbox, ask, midway, monkeypatch, caplog):
    run_normally, deleted = Simulation.run, []

    def delete_then_run(*arguments):
        deleted.append(Sandbox.objects.all().delete())
        return run_normally(*arguments)

    act(sandbox, apply=[node(), deployment()])
    task = ask(sandbox)
    if midway:
        monkeypatch.setattr(Simulation, "run", delete_then_run)
    else:
        deleted.append(Sandbox.objects.all().delete())
    task()
    # On PostgreSQL a real deleter waits for the lock. This one is inside the slice, and is undone with it.
    undone = midway and ask is not an_inquiry and connection.vendor == "postgresql"
    assert deleted and Sandbox.objects.exists() == undone and not caplog.records


def test_whoever_waits_for_its_run_stops_waiting(sandbox):
    run = runs.start(sandbox, {"seconds": 1})
    Sandbox.objects.all().delete()
    with pytest.raises(Run.DoesNotExist):
        wait_for(run)


def test_a_sandbox_is_deleted_although_a_student_arrives_meanwhile(sandbox):
    def attend():
        with suppress(IntegrityError), closing(connection):
            classroom.attend(sandbox, "key", "Ada", None)

    def let_one_in(execute, sql, *rest):
        if sql.startswith(f'DELETE FROM "{Sandbox._meta.db_table}"'):
            student.start()
            student.join(0.3)
        return execute(sql, *rest)

    student = Thread(target=attend)
    with connection.execute_wrapper(let_one_in):
        deleting.delete(sandbox.id)
    student.join()
    assert not Sandbox.objects.exists() and not Student.objects.exists()
