"""A sandbox's past."""

from django.db import models

from sandbox.models.sandboxes import Part, Sandbox


class Step(models.Model):
    """One thing that a user did, which is the revisions from `first` to `last`."""

    sandbox = models.ForeignKey(Sandbox, models.CASCADE, db_index=False)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    label = models.TextField()
    undoable = models.BooleanField()

    class Meta:
        indexes = (models.Index(name="steps_in_order", fields=["sandbox", "first"]),)


class JournalEntry(Part):
    """One commit, or several that thinning has merged. The first entry holds the whole state."""

    pk = models.CompositePrimaryKey("sandbox", "revision")
    revision = models.BigIntegerField()
    format = models.SmallIntegerField()
    clock = models.BigIntegerField()
    version = models.BigIntegerField()  # the latest resourceVersion, which never falls
    turns = models.BigIntegerField(default=0)  # that the engine had taken
    busy = models.BooleanField(default=False)  # with more to do at this very moment
    restores = models.BigIntegerField(null=True)  # the revision that a rewind went back to
    follows = models.BigIntegerField(null=True)  # the revision before it, if those between were merged in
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
            models.Index(
                name="merges", fields=["sandbox", "revision"], condition=models.Q(follows__isnull=False)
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
    weight = models.BigIntegerField(default=0)  # bytes, with the entries since the last; 0 once thinned
    state = models.BinaryField()

    class Meta:
        indexes = (models.Index(name="unthinned", fields=["sandbox", "weight"]),)
