"""The present of each sandbox as rows, and its past as a journal. Simulated times are milliseconds."""

import secrets

from django.db import models
from django.utils import timezone


def new_id() -> str:
    return secrets.token_hex(6)


class Sandbox(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    title = models.TextField(blank=True)
    lesson = models.TextField(blank=True)
    seed = models.BigIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    parent = models.ForeignKey("self", models.SET_NULL, null=True)  # that it was forked from
    parent_revision = models.BigIntegerField(default=0)

    revision = models.BigIntegerField(default=0)
    clock = models.BigIntegerField(default=0)
    version = models.BigIntegerField(default=0)  # the latest resourceVersion
    checkpoint_bytes = models.BigIntegerField(default=0)
    journal_bytes = models.BigIntegerField(default=0)  # since that checkpoint

    # Playback. Wall times are seconds since the epoch.
    playing = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # paused on purpose, so that kubectl does not start it
    speed = models.FloatField(default=1)
    anchored_at = models.FloatField(default=0)  # the wall time that `clock` stands for
    until = models.BigIntegerField(null=True)
    wake_at = models.FloatField(null=True)  # when a playing sandbox next needs a slice
    seen_at = models.FloatField(default=0)  # when someone last watched or called
    pauses_on_trouble = models.BooleanField(default=False)
    halted = models.TextField(blank=True)  # why playback stopped by itself

    class Meta:
        verbose_name_plural = "sandboxes"
        indexes = (models.Index(name="playing", fields=["wake_at"], condition=models.Q(playing=True)),)

    def __str__(self) -> str:
        return self.title or self.id


class Token(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    sandbox = models.ForeignKey(Sandbox, models.CASCADE)
    can_edit = models.BooleanField()


class Lesson(models.Model):
    """The scenario that the page plays in a sandbox, and how far it has got."""

    sandbox = models.OneToOneField(Sandbox, models.CASCADE, primary_key=True, related_name="+")
    scenario = models.BinaryField()
    place = models.JSONField()


class Student(models.Model):
    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)
    key = models.CharField(max_length=64)
    name = models.TextField(blank=True)
    vote = models.SmallIntegerField(default=0)
    voted_in = models.IntegerField(default=0)  # the chapter
    copy = models.ForeignKey(Sandbox, models.SET_NULL, null=True, related_name="+")
    solved = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(name="one_seat_each", fields=["sandbox", "key"]),)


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
    slices = models.IntegerField(default=0)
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


class Step(models.Model):
    """One thing that a user did, which is the revisions from `first` to `last`."""

    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    label = models.TextField()
    undoable = models.BooleanField()

    class Meta:
        indexes = (models.Index(name="steps_in_order", fields=["sandbox", "first"]),)


class Part(models.Model):
    """A row whose primary key starts with its sandbox, and so needs no other index."""

    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)

    class Meta:
        abstract = True


class JournalEntry(Part):
    """One commit. Entries are only ever appended, and the first holds the whole state."""

    pk = models.CompositePrimaryKey("sandbox", "revision")
    revision = models.BigIntegerField()
    format = models.SmallIntegerField()
    clock = models.BigIntegerField()
    version = models.BigIntegerField()  # the latest resourceVersion, which never falls
    turns = models.BigIntegerField(default=0)  # that the engine had taken
    busy = models.BooleanField(default=False)  # with more to do at this very moment
    restores = models.BigIntegerField(null=True)  # the revision that a rewind went back to
    events = models.BinaryField(null=True)
    refused = models.BinaryField(null=True)  # the manifests that its action was refused for
    action = models.BinaryField(null=True)
    changes = models.BinaryField()

    class Meta:
        verbose_name_plural = "journal entries"
        indexes = (
            models.Index(name="entries_by_version", fields=["sandbox", "version", "revision"]),
            models.Index(
                name="rewinds", fields=["sandbox", "revision"], condition=models.Q(restores__isnull=False)
            ),
        )


class Prehistory(models.Model):
    """What was done to a fork's ancestors up to the fork, so that it can be exported as a scenario."""

    sandbox = models.OneToOneField(Sandbox, models.CASCADE, primary_key=True)
    format = models.SmallIntegerField()
    marks = models.BinaryField()

    class Meta:
        verbose_name_plural = "prehistories"


class Checkpoint(Part):
    pk = models.CompositePrimaryKey("sandbox", "revision")
    revision = models.BigIntegerField()
    format = models.SmallIntegerField()
    state = models.BinaryField()


class PodTemplate(Part):
    pk = models.CompositePrimaryKey("sandbox", "key")
    key = models.BigIntegerField()
    record = models.BinaryField()


class ObjectRow(Part):
    """A Kubernetes object: the columns it is found by, and the engine's encoded record."""

    pk = models.CompositePrimaryKey("sandbox", "key")
    key = models.TextField()
    namespace = models.TextField(blank=True)
    name = models.TextField()
    record = models.BinaryField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.key


class Pod(ObjectRow):
    template = models.BigIntegerField()  # a PodTemplate's key
    node = models.TextField(blank=True)
    phase = models.TextField()


class ResourceRow(ObjectRow):
    kind = models.TextField()

    class Meta:
        abstract = True


class Node(ResourceRow):
    pass


class Namespace(ResourceRow):
    pass


class Quota(ResourceRow):
    pass


class Workload(ResourceRow):
    """A controller of pods, such as a Deployment or a Job."""


class OtherObject(ResourceRow):
    pass
