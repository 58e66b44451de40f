"""What a sandbox assumes about things that no Kubernetes object says. Applied like any other object."""

from __future__ import annotations

import msgspec

from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.records import Json


class Settings(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    unpullable_images: tuple[str, ...] = ()  # shell-style patterns
    crashing_images: tuple[str, ...] = ()
    job_run_time: str | None = None

    @staticmethod
    def parse(body: Json) -> Settings:
        """Raises ValueError."""
        settings = msgspec.convert(body, Settings)
        parse_duration(settings.job_run_time or "0")
        return settings
