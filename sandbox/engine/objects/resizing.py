"""A pod in the middle of a resize has three sets of resources: desired, allocated and actual."""

from msgspec.structs import replace

from sandbox.engine.identity import digest
from sandbox.engine.objects.containers import resources_by_name, with_resources
from sandbox.engine.objects.metadata import shared_metadata, template_of
from sandbox.engine.objects.quantity import Amounts, amounts, raise_to, spelled
from sandbox.engine.records import Json, Resizing, Template

DEFERRED, INFEASIBLE = "Deferred", "Infeasible"


def with_resizing(template: Template, resizing: Resizing | None) -> Template:
    """The resize is over, and leaves no trace, once all three agree."""
    plain = template_of(shared_metadata(template), template.spec) if template.resizing else template
    if not resizing or resizing.allocated == resizing.actual == resources_by_name(template.spec):
        return plain
    return replace(plain, id=digest((plain.id, resizing)), resizing=resizing)


def charged_spec(spec: Json, resizing: Resizing) -> Json:
    """What the scheduler and quota go by: the largest of the three, but never a wish that is Infeasible."""
    sources = [resizing.allocated, resizing.actual]
    if resizing.verdict != INFEASIBLE:
        sources.insert(0, resources_by_name(spec))
    return with_resources(
        spec, {name: _largest([each[name] for each in sources]) for name in resizing.actual}
    )


def _largest(candidates: list[Json]) -> Json:
    sides: dict[str, Amounts] = {"requests": {}, "limits": {}}
    for resources in candidates:
        for side, largest in sides.items():
            raise_to(largest, amounts(resources.get(side)))
    return {side: spelled(largest) for side, largest in sides.items() if largest}
