"""Volumes, claims and their classes."""

from api.kube.tables.ages import Clock
from api.kube.tables.layout import (
    AGE,
    NAME,
    UNSET,
    Cells,
    Layout,
    age,
    columns,
    is_terminating,
    joined,
    name,
    parts,
    wide,
)
from sandbox.engine.records import Json

_MODES = {"ReadWriteOnce": "RWO", "ReadOnlyMany": "ROX", "ReadWriteMany": "RWX", "ReadWriteOncePod": "RWOP"}
_DEFAULT_MARKS = (
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
)


def _size_and_modes(holder: Json) -> Cells:
    modes = (short for mode, short in _MODES.items() if mode in holder.get("accessModes", ()))
    return [holder.get("capacity", {}).get("storage", "0"), joined(modes, "")]


def _phase(item: Json) -> str:
    return "Terminating" if is_terminating(item) else parts(item)[1].get("phase", "Pending")


def _classes(item: Json) -> Cells:
    spec, annotations = parts(item)[0], item["metadata"].get("annotations", {})
    return [
        annotations.get("volume.beta.kubernetes.io/storage-class", spec.get("storageClassName", "")),
        spec.get("volumeAttributesClassName", UNSET),
    ]


def _volume(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    claim = spec.get("claimRef")
    return [
        name(item),
        *_size_and_modes(spec),
        spec.get("persistentVolumeReclaimPolicy", "Retain"),
        _phase(item),
        f"{claim.get('namespace', '')}/{claim.get('name', '')}" if claim else "",
        *_classes(item),
        status.get("reason", ""),
        age(item, clock),
        spec.get("volumeMode", "Filesystem"),
    ]


def _claim(item: Json, clock: Clock) -> Cells:
    spec, status = parts(item)
    volume = spec.get("volumeName", "")
    return [
        name(item),
        _phase(item),
        volume,
        *(_size_and_modes(status) if volume else ["", ""]),
        *_classes(item),
        age(item, clock),
        spec.get("volumeMode", "Filesystem"),
    ]


def _storage_class(item: Json, clock: Clock) -> Cells:
    annotations = item["metadata"].get("annotations", {})
    is_default = any(annotations.get(mark) == "true" for mark in _DEFAULT_MARKS)
    return [
        name(item) + (" (default)" if is_default else ""),
        item.get("provisioner", ""),
        item.get("reclaimPolicy", "Delete"),
        item.get("volumeBindingMode", "Immediate"),
        item.get("allowVolumeExpansion", False),
        age(item, clock),
    ]


_SIZE_AND_MODES = columns("Capacity", "Access Modes")
_CLASSES = columns("StorageClass", "VolumeAttributesClass")
LAYOUTS = {
    "PersistentVolume": Layout(
        [
            NAME,
            *_SIZE_AND_MODES,
            *columns("Reclaim Policy", "Status", "Claim"),
            *_CLASSES,
            *columns("Reason"),
            AGE,
            *wide("VolumeMode"),
        ],
        _volume,
    ),
    "PersistentVolumeClaim": Layout(
        [NAME, *columns("Status", "Volume"), *_SIZE_AND_MODES, *_CLASSES, AGE, *wide("VolumeMode")], _claim
    ),
    "StorageClass": Layout(
        [NAME, *columns("Provisioner", "ReclaimPolicy", "VolumeBindingMode", "AllowVolumeExpansion"), AGE],
        _storage_class,
    ),
}
