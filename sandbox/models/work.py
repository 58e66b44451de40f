"""What is asked of the workers."""

from django.db import models

from sandbox.models.sandboxes import Sandbox


class Work(models.Model):
    """What a Celery worker is asked to do, which can be followed and cancelled."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNENDED = (State.QUEUED, State.RUNNING)
    ENDED = (State.FINISHED, State.FAILED, State.CANCELLED)

    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)
    request = models.JSONField()
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    queued_at = models.FloatField()  # the wall time at which a worker was last asked, or last heard from

    class Meta:
        abstract = True


class Run(Work):
    slices = models.IntegerField(default=0)  # the work done so far, by which a stale task is also known
    remaining = models.BinaryField(null=True)  # the goal, from the first slice on
    clock = models.BigIntegerField(default=0)
    loops = models.JSONField(default=list)

    class Meta:
        indexes = (models.Index(name="runs_by_state", fields=["state", "sandbox"]),)


class Inquiry(Work):
    """A request for advice, or a question. It is worked out on a fork, and changes nothing."""

    by_editor = models.BooleanField()
    attempt = models.IntegerField(default=0)  # a worker may write only while this is the one it claimed
    revision = models.BigIntegerField(null=True)  # that it is worked out on, once begun
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    doing = models.TextField(blank=True)
    answer = models.BinaryField(null=True)

    class Meta:
        verbose_name_plural = "inquiries"
        indexes = (models.Index(name="inquiries_by_state", fields=["state", "sandbox"]),)
