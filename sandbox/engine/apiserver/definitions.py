"""CustomResourceDefinitions, which are established at once."""

import msgspec

from sandbox.engine.admission.validation.fields import Problems, dns_label, dns_subdomain
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import invalid
from sandbox.engine.objects.conditions import with_condition
from sandbox.engine.objects.custom import DEFINITION, Definition
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.records import Json


def defined_kinds(cluster: Cluster, group: str = "") -> dict[str, Kind]:
    definitions = [each for each in cluster.of_kind(DEFINITION) if each.name.endswith(group)]
    kinds = [Definition.of(each.spec).kind for each in definitions]
    return {kind.name: kind for kind in kinds}


def established(item: Json, status: Json, now: int) -> Json:
    """The status of a definition that is being stored. Raises ApiError."""
    name = item["metadata"]["name"]
    if problems := _problems(name, item.get("spec") or {}):
        raise invalid(KINDS[DEFINITION], name, problems)
    status = with_condition(status, now, "NamesAccepted", "True", "NoConflicts", "no conflicts found")
    accepted = "the initial names have been accepted"
    status = with_condition(status, now, "Established", "True", "InitialNamesAccepted", accepted)
    return status | {"acceptedNames": item["spec"]["names"]}


def _problems(name: str, spec: Json) -> Problems:
    problems = Problems()
    try:
        definition = Definition.of(spec)
    except msgspec.ValidationError as error:
        problems.required("spec", str(error))
        return problems
    group, names = definition.group, definition.names
    if name != f"{names.plural}.{group}":
        problems.invalid("metadata.name", name, 'must be spec.names.plural+"."+spec.group')
    problems.each("spec.group", group, dns_subdomain(group))
    if "." not in group:
        problems.invalid("spec.group", group, "should be a domain with at least one dot")
    problems.each("spec.names.kind", names.kind, dns_label(names.kind.lower()))
    problems.one_of("spec.scope", definition.scope, ("Cluster", "Namespaced"))
    if not definition.versions:
        problems.required("spec.versions", "must have exactly one version marked as storage version")
    for position, version in enumerate(definition.versions):
        problems.each(f"spec.versions[{position}].name", version.name, dns_label(version.name))
    return problems
