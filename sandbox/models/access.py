"""Who may reach a sandbox."""

from django.db import models
from django.utils import timezone

from sandbox.models.sandboxes import Sandbox


class Token(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    sandbox = models.ForeignKey(Sandbox, models.CASCADE)
    can_edit = models.BooleanField()
    prefix = models.CharField(max_length=8, default="")  # its first characters, by which people know it
    label = models.TextField(blank=True, default="")
    created = models.DateTimeField(default=timezone.now)
    used = models.DateTimeField(null=True)  # to the hour
