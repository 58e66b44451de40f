"""A lesson, and those who follow it."""

from django.db import models

from sandbox.models.sandboxes import Sandbox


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
