"""A sandbox's present: its Kubernetes objects."""

from django.db import models

from sandbox.models.sandboxes import Part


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
