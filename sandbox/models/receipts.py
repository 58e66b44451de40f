"""What was answered to calls that may be repeated."""

from django.db import models

from sandbox.models.sandboxes import Sandbox


class Receipt(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    sandbox = models.ForeignKey(Sandbox, models.CASCADE, null=True)  # none, for the call that creates one
    sealed = models.BinaryField()
    made_at = models.FloatField(db_index=True)
