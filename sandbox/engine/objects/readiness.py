"""What keeps a pod whose containers run from being Ready."""

from typing import NamedTuple

from sandbox.engine.objects.annotations import parse_annotations
from sandbox.engine.records import Template


class Readiness(NamedTuple):
    passes_probes: bool
    conditions: dict[str, bool]  # those that some controller outside the sandbox would have set
    closed_gates: tuple[str, ...]

    @staticmethod
    def of(template: Template) -> Readiness:
        notes = parse_annotations("Pod", template.annotations)
        ready, conditions = notes.get("ready", True), notes.get("conditions", {})
        gates = [gate["conditionType"] for gate in template.spec.get("readinessGates", ())]
        return Readiness(ready, conditions, tuple([gate for gate in gates if not conditions.get(gate)]))

    @property
    def message(self) -> str:
        return ", ".join(
            f'the status of pod readiness gate "{gate}" is not "True", but False'
            if gate in self.conditions
            else f'corresponding condition of pod readiness gate "{gate}" does not exist.'
            for gate in self.closed_gates
        )
