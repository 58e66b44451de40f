"""A sandbox, and what every row of one has in common."""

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


class Part(models.Model):
    """A row whose primary key starts with its sandbox, and so needs no other index."""

    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)

    class Meta:
        abstract = True
