"""Who may reach a sandbox."""

from django.db import models

from sandbox.models.sandboxes import Sandbox


class Token(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    sandbox = models.ForeignKey(Sandbox, models.CASCADE)
    can_edit = models.BooleanField()
