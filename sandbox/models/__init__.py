"""The present of each sandbox as rows, and its past as a journal. Simulated times are milliseconds."""

from sandbox.models.access import Token
from sandbox.models.classroom import Lesson, Student
from sandbox.models.history import Checkpoint, JournalEntry, Prehistory, Step
from sandbox.models.objects import (
    Namespace,
    Node,
    ObjectRow,
    OtherObject,
    Pod,
    PodTemplate,
    Quota,
    ResourceRow,
    Workload,
)
from sandbox.models.receipts import Receipt
from sandbox.models.sandboxes import Part, Sandbox
from sandbox.models.work import Inquiry, Run, Work

__all__ = [
    "Checkpoint",
    "Inquiry",
    "JournalEntry",
    "Lesson",
    "Namespace",
    "Node",
    "ObjectRow",
    "OtherObject",
    "Part",
    "Pod",
    "PodTemplate",
    "Prehistory",
    "Quota",
    "Receipt",
    "ResourceRow",
    "Run",
    "Sandbox",
    "Step",
    "Student",
    "Token",
    "Work",
    "Workload",
]
