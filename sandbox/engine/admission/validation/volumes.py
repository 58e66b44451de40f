"""A pod's volumes, and its containers' mounts of them."""

from sandbox.engine.admission.validation.fields import Problems, check_own_name
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json

# The common sources, in the order that decides which of two is blamed, and the field each must have.
_SOURCES = {
    "emptyDir": "",
    "hostPath": "path",
    "secret": "secretName",
    "persistentVolumeClaim": "claimName",
    "configMap": "name",
}


def check_volumes(problems: Problems, path: str, volumes: list[Json]) -> set[str]:
    """The names of the sound ones: a mount of any other is "not found"."""
    sound: set[str] = set()
    for position, volume in enumerate(volumes):
        at, before = f"{path}[{position}]", len(problems)
        kinds = [kind for kind in _SOURCES | volume if kind in volume and kind != "name"]
        if kinds:
            _check_source(problems, f"{at}.{kinds[0]}", kinds[0], volume[kinds[0]])
        for kind in kinds[1:]:
            problems.forbidden(f"{at}.{kind}", "may not specify more than 1 volume type")
        check_own_name(problems, f"{at}.name", volume)
        if volume.get("name") in sound:
            problems.duplicate(f"{at}.name", volume["name"])
        if len(problems) == before:
            sound.add(volume["name"])
    return sound


def _check_source(problems: Problems, path: str, kind: str, source: Json) -> None:
    if (needed := _SOURCES.get(kind)) and needed not in source:
        problems.required(f"{path}.{needed}")
    if not 0 <= source.get("defaultMode", 0) <= 0o777:
        why = "must be a number between 0 and 0777 (octal), both inclusive"
        problems.invalid(f"{path}.defaultMode", source["defaultMode"], why)
    if Quantity.parse(source.get("sizeLimit", "0")).milli < 0:
        problems.forbidden(f"{path}.sizeLimit", "SizeLimit field must be a valid resource quantity")


def check_mounts(problems: Problems, path: str, mounts: list[Json], volumes: set[str]) -> None:
    taken = set()
    for position, mount in enumerate(mounts):
        at, place = f"{path}[{position}]", mount.get("mountPath", "")
        if "name" not in mount:
            problems.required(f"{at}.name")
        if mount.get("name") not in volumes:
            problems.missing(f"{at}.name", mount.get("name", ""))
        if not place:
            problems.required(f"{at}.mountPath")
        if place in taken:
            problems.invalid(f"{at}.mountPath", place, "must be unique")
        taken.add(place)
        if mount.get("subPath", "").startswith("/"):
            problems.invalid(f"{path}.subPath", mount["subPath"], "must be a relative path")
